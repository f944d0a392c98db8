import numpy as np
import pytest

from coolant.widgets import threshold_explorer
from coolant.widgets.threshold import THRESHOLDS


@pytest.mark.libraries
def test_it_counts_as_scikit_learn_does():
    from sklearn.metrics import confusion_matrix

    random = np.random.default_rng(0)
    p = random.random(90).round(1)  # so that some rows lie on the lines
    outlet = random.integers(20, 40, 90)
    explorer = threshold_explorer(p, outlet, 30)
    for threshold in THRESHOLDS:
        (quiet, false), (missed, caught) = confusion_matrix(outlet > 30, p > threshold)
        assert explorer.set(threshold=threshold).words.endswith(
            f"Misses: {missed} of the {missed + caught} hot rows. False alarms: {false}. "
            f"Accuracy: {(quiet + caught) / 90:.1%}."
        )


def test_a_column_of_probabilities_is_refused():
    with pytest.raises(ValueError, match="one number for each row"):
        threshold_explorer([[0.1], [0.9]], [22, 35], 30)
