"""Kriging: the weighted mean of some stations that has the least expected error.

Unlike inverse distance, it allows for the correlation between the stations themselves.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from coolant.core.checks import Array
from coolant.core.threads import one_thread
from coolant.weather.geometry import separations

KERNELS: dict[str, Callable[[Array], Array]] = {
    "exponential": lambda r: np.exp(-r),
    "matern": lambda r: (1 + r) * np.exp(-r),
    "gaussian": lambda r: np.exp(-(r**2)),
}
GRID: dict[str, list] = {  # the values that `fit_kriging` tries
    "angle": list(range(0, 180, 15)),
    "range_km": [12.5 * 2 ** (k / 2) for k in range(19)],
    "nugget": [1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100],
    "trend": [0, 0.1, 1, 10, 100],
    "relief": [0, 0.01, 0.1, 1, 10, 100],
    "stretch": [1, 1.25, 1.5, 2, 2.5, 3],
}
# The prior of the lapse rate, in °C per km. Its mean is that of the standard atmosphere.
LAPSE_MEAN = -6.5
LAPSE_SD = 3.0
HEIGHT = 3  # the column of a point that holds its height
TINY = 1e-9  # keeps a constant field from giving log(0) or 0/0


@dataclass(frozen=True)
class Kriging:
    """A model of the covariance between the temperatures of two places.

    Places are rows of `Split.points`: km east, north and up from the region's middle, then height.
    """

    kernel: str = "exponential"
    range_km: float = 400.0
    """The distance over which the correlation fades."""
    stretch: float = 1.5
    """How many times further it reaches along `angle` than across, as it does along mountains."""
    angle: float = 0.0
    """Degrees anticlockwise from east."""
    nugget: float = 0.03
    """The variance that is each station's own, shared with no neighbour."""
    trend: float = 0.0
    """The variance of a day's temperature gradient across the whole region, per 1,000 km."""
    relief: float = 0.0
    """The variance of a day's own lapse rate, per km of height."""
    lapse: float = 0.0
    """The usual change of temperature with height, in °C per km."""

    def covariance(self, a: Array, b: Array) -> Array:
        """With a row for each of the points `a`, and a column for each of `b`."""
        cos = np.cos(np.radians(self.angle))
        sin = np.sin(np.radians(self.angle))
        rotation = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        to_ranges = rotation * [self.stretch**-0.5, self.stretch**0.5, 1] / self.range_km
        ranges_apart = separations(a[:, :HEIGHT] @ to_ranges, b[:, :HEIGHT] @ to_ranges)
        trend_per_km = self.trend / 1000**2
        variances = np.array([trend_per_km, trend_per_km, trend_per_km, self.relief])
        return KERNELS[self.kernel](ranges_apart) + (a * variances) @ b.T

    def system(self, sources: Array) -> Array:
        """The sources' covariance, bordered by the ones that make the weights add up to 1."""
        system = np.ones((len(sources) + 1, len(sources) + 1))
        system[:-1, :-1] = self.covariance(sources, sources) + self.nugget * np.eye(len(sources))
        system[-1, -1] = 0
        return system

    def weights(self, sources: Array, targets: Array) -> Array:
        """A row for each source, and a column for each target."""
        wanted = np.vstack([self.covariance(sources, targets), np.ones(len(targets))])
        return np.linalg.solve(self.system(sources), wanted)[:-1]

    def estimate(self, readings: Array, sources: Array, targets: Array) -> Array:
        """Bring the readings down to sea level, take their weighted mean, and go up again."""
        with one_thread():
            at_sea_level = readings - self.lapse * sources[:, HEIGHT]
            return at_sea_level @ self.weights(sources, targets) + self.lapse * targets[:, HEIGHT]


def fit_kriging(points: Array, temperatures: Array) -> Kriging:
    """The hyperparameters under which `temperatures`, of shape (days, points), are most likely.

    This is restricted maximum likelihood, maximised by coordinate descent over `GRID`.
    """
    heights = points[:, HEIGHT]
    degrees_of_freedom = len(points) - 1
    contrasts = temperatures - temperatures.mean(axis=1, keepdims=True)
    means = contrasts.mean(axis=0)
    with one_thread():
        day_to_day = np.cov(contrasts, rowvar=False, bias=True)

    def best_lapse(precision: np.ndarray) -> float:
        """Generalised least squares. Where the heights say little, it stays near the prior."""
        prior_weight = means @ precision @ means / degrees_of_freedom / LAPSE_SD**2 + TINY
        numerator = means @ precision @ heights + prior_weight * LAPSE_MEAN
        return float(numerator / (heights @ precision @ heights + prior_weight))

    @cache
    def deviance(kriging: Kriging) -> float:
        """−2 times the log-likelihood, up to a constant."""
        system = kriging.system(points)
        precision = np.linalg.inv(system)[:-1, :-1]
        residuals = means - best_lapse(precision) * heights
        variance = np.vdot(precision, day_to_day) + residuals @ precision @ residuals
        value = degrees_of_freedom * np.log(variance + TINY) + np.linalg.slogdet(system)[1]
        return round(float(value), 5)  # so that a tie is a tie on any processor

    def coordinate_descent(kriging: Kriging) -> Kriging:
        while True:
            before = kriging
            for name, values in GRID.items():
                changed = [replace(kriging, **{name: value}) for value in values]
                kriging = min([kriging, *changed], key=deviance)
            if kriging == before:
                return kriging

    with one_thread():
        best = min((coordinate_descent(Kriging(kernel)) for kernel in KERNELS), key=deviance)
        return replace(best, lapse=best_lapse(np.linalg.inv(best.system(points))[:-1, :-1]))
