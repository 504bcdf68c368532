"""What is said of an AUC's interval that cannot be relied on."""

import numpy as np
import pytest

import aurocs
from aurocs import InputError, ROCWarning
from aurocs._draw.canvas import offscreen
from oracles import binormal

LABELS = np.arange(10_000) >= 5000
HALVES = np.arange(10_000) % 2


@pytest.mark.parametrize("strays", [0, 2])
def test_a_large_sample_near_perfection_is_not_called_small(strays):
    scores = np.arange(10_000)
    scores[:strays] = 7000
    groups = aurocs.roc_by_group(LABELS, scores, by=HALVES)
    for call in (groups.pooled.auc_interval, groups.table, groups.homogeneity_test):
        with pytest.warns(ROCWarning) as caught:
            call()
        assert not any("small" in str(warning.message).replace("small_sample", "") for warning in caught)
    assert "the AUC is too near 1" in repr(groups)


def test_advice_to_use_the_score_interval_says_that_it_is_unpublished():
    groups = aurocs.roc_by_group([0, 1, 0, 1] * 2, [1, 2, 3, 4] * 2, by=[0] * 4 + [1] * 4)
    perfect = aurocs.roc([0, 0, 1, 1], [1, 2, 3, 4])
    for call in (groups.table, groups[0].auc_interval, groups[0].auc_test, perfect.auc_interval, perfect.auc_test):
        with pytest.warns(ROCWarning, match='method="score".*unpublished'):
            call()


@pytest.mark.filterwarnings("ignore:The interval is too narrow")
@pytest.mark.parametrize("options", [{}, {"method": "score", "confidence_level": 0.8}])
def test_the_plot_shows_the_intervals_of_the_table(options):
    groups = aurocs.roc_by_group(*binormal(200), by=np.arange(200) % 20 < 2)
    table = groups.table(**options)
    assert table["small_sample"].any()
    ax = groups.plot("auc", ax=offscreen(), **options)
    assert ("unreliable in 1 of 2" in ax.lines[0].get_label()) == (not options)
    bars = ax.collections[0].get_segments()
    np.testing.assert_array_equal(np.array(bars)[:, :, 1], np.c_[table["low"], table["high"]])
    assert repr(groups.table()) in repr(groups)


def test_curves_take_no_interval_options():
    with pytest.raises(InputError, match="for the kind 'auc'"):
        aurocs.roc_by_group(*binormal(200), by=np.arange(200) % 2).plot(method="score")
