import io

import matplotlib as mpl
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.special import expit

import aurocs
from aurocs import InputError
from aurocs._draw.canvas import offscreen
from oracles import LENIENT, binormal

KINDS = ["roc", "pr", "cap", "ks", "lift", "det", "rates", "scores", "calibration", "net_benefit"]


def pixels(ax):
    buffer = io.BytesIO()
    ax.figure.savefig(buffer, format="rgba", dpi=100)
    return np.frombuffer(buffer.getvalue(), np.uint8).astype(int)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.filterwarnings(LENIENT)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "scores", [expit(binormal(300)[1]), np.full(300, 0.5), binormal(300)[0]], ids=["usual", "constant", "perfect"]
)
def test_every_kind_draws_with_its_point_and_changes_no_setting(kind, scores):
    curve, settings = aurocs.roc(binormal(300)[0], scores, name=r"$a_$ \frac"), mpl.rcParams.copy()
    ax = curve.plot(kind, ax=offscreen(), points=[0.5, curve.best_threshold(max_fpr=0)])
    assert pixels(ax).min() < 50
    assert r"\$a_\$ \frac >= 0.5" in legend(ax)
    assert dict.items(mpl.rcParams) == dict.items(settings)


@pytest.mark.parametrize("kind", KINDS[:8])
def test_grades_and_infinite_scores_draw(kind):
    graded = aurocs.roc_from_counts(list("ABC"), positives=[1, 5, 9], negatives=[9, 5, 1], order=list("ABC"))
    assert "grade in {B, C}" in legend(graded.plot(kind, ax=offscreen(), points="B"))
    assert pixels(aurocs.roc([0, 0, 1, 1], [-np.inf, 2, 1, np.inf]).plot(kind, ax=offscreen())).min() < 50


def test_overlaid_curves_share_their_references():
    labels, scores = binormal(300)
    curve = aurocs.roc(labels, scores, name="_first")
    ax = curve.plot(band=curve.bootstrap(replicates=50, confidence_level=0.9).band())
    assert curve.hull().plot(ax=ax, label="second", color="red") is ax
    assert [text.lstrip("\u200b").partition(" (")[0] for text in legend(ax)] == [
        "_first",
        "90% simultaneous bootstrap band",
        "second",
        "Random classifier",
        "Perfect classifier",
    ]
    np.testing.assert_array_equal(ax.lines[0].get_data(), [curve.fpr, curve.tpr])


@pytest.mark.parametrize("options", [{}, {"log_fpr": True}, {"kind": "det"}, {"kind": "pr"}])
def test_thinning_is_not_visible(monkeypatch, options):
    curve = aurocs.roc(*binormal(300_000))
    thinned = curve.plot(ax=offscreen(), **options)
    monkeypatch.setattr("aurocs._draw.render.visible_points", lambda x, y: slice(None))
    for module in ("areas.points", "tally.stretches"):
        monkeypatch.setattr(f"aurocs._stats.{module}.BLOCK", 300_000)
    whole = aurocs.roc(*binormal(300_000)).plot(ax=offscreen(), **options)
    kept, every = (ax.transData.transform(ax.lines[0].get_xydata()) for ax in (thinned, whole))
    assert len(kept) < 30_000 < 300_000 < len(every)
    visible = every[(every >= whole.bbox.min).all(axis=1) & (every <= whole.bbox.max).all(axis=1)]
    # A run of one class is drawn as one straight stretch, so the distance is to the line and not to its corners.
    kept = kept[np.isfinite(kept).all(axis=1)].clip(whole.bbox.min - 1, whole.bbox.max + 1)
    along = np.append(0, np.hypot(*np.diff(kept, axis=0).T).cumsum())
    steps = np.arange(0, along[-1] + 0.02, 0.02)
    line = np.column_stack([np.interp(steps, along, values) for values in kept.T])
    assert KDTree(line).query(visible)[0].max() < 0.15  # of a pixel


def test_other_results_draw(loans):
    groups = aurocs.roc_by_group("status", "int_rate", by="sub_grade", data=loans, positive="bad")
    assert f"{len(groups)} curves" in legend(groups.plot())
    np.testing.assert_array_equal(groups.plot("auc").lines[0].get_ydata(), groups.table(method="score")["auc"])
    assert {"1,234", "75.0% of positives"} <= {
        text.get_text() for text in aurocs.Confusion(tp=3, fn=1, fp=0, tn=1234).plot().texts
    }
    comparison = aurocs.compare("status", ["int_rate", "revol_util"], data=loans, positive="bad")
    assert len(legend(comparison.plot("pr"))) == 3
    assert legend(comparison.curves["int_rate"].binormal().plot())[0].startswith("Binormal")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "Use one of"),
        ({"kind": "pr", "log_fpr": True}, "kind 'roc'"),
        ({"band": True}, r"bootstrap\(\)"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        aurocs.roc([0, 1], [1, 2]).plot(**options)
