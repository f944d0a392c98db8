"""Places on a round Earth. A table of places has a `latitude` and a `longitude`, in degrees."""

import numpy as np
import pandas as pd

from coolant.core.checks import Array, Indices

EARTH_RADIUS_KM = 6371.0


def positions(places: pd.DataFrame) -> Array:
    """Each place as (x, y, z) in km from the Earth's centre, where no meridian is an edge."""
    latitude, longitude = np.radians([places["latitude"], places["longitude"]])
    across = np.cos(latitude)
    directions = [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
    return EARTH_RADIUS_KM * np.column_stack(directions)


def local_positions(places: pd.DataFrame, around: pd.DataFrame) -> Array:
    """The same, turned and shifted: km east, north and up from the middle of `around`."""
    middle = positions(around).mean(axis=0)
    longitude = np.arctan2(middle[1], middle[0])
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    up = middle / np.linalg.norm(middle)
    north = np.cross(up, east)
    return (positions(places) - middle) @ np.column_stack([east, north, up])


def longitudes(places: pd.DataFrame, around: pd.DataFrame) -> Array:
    """Longitudes that run on past 180°, so that none jumps within the region of `around`."""
    east = places["longitude"].to_numpy()
    return east + 360 * np.round((around["longitude"].iloc[0] - east) / 360)


def separations(a: Array, b: Array) -> Array:
    """The straight-line distance from each (x, y, z) in `a` to each in `b`."""
    return np.sqrt(sum(np.subtract.outer(a[:, k], b[:, k]) ** 2 for k in range(3)))


def distances(places: pd.DataFrame, others: pd.DataFrame) -> Array:
    """Kilometres along the ground, with a row for each place and a column for each other."""
    chords = separations(positions(places), positions(others))
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS_KM), 1))


def km_to_nearest(places: pd.DataFrame, others: pd.DataFrame) -> Array:
    """The least of each row of `distances`, without holding them all at once."""
    here = positions(places) / EARTH_RADIUS_KM
    cosines = np.full(len(places), -1.0)  # of the angle at the Earth's centre
    for other in positions(others) / EARTH_RADIUS_KM:
        cosines = np.maximum(cosines, here @ other)
    return EARTH_RADIUS_KM * np.arccos(cosines.clip(-1, 1))


def farthest_points(km: Array, count: int) -> Indices:
    """Start at the most remote place; then keep taking the one farthest from all taken so far."""
    taken = [km.mean(axis=1).argmax()]
    while len(taken) < count:
        taken.append(km[taken].min(axis=0).argmax())
    return np.array(taken)


def sites(km: Array, twin_km: float) -> Indices:
    """A label for each place. Places closer than `twin_km` share one, and so do chains of them."""
    labels = np.arange(len(km))
    for place, near in enumerate(km < twin_km):
        labels[np.isin(labels, labels[near])] = labels[place]
    return labels
