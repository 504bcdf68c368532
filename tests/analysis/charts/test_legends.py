"""Legends and names, measured on the page."""

import io
import pickle
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.special import expit

import aurocs
from aurocs._analysis.charts.kinds import KINDS
from aurocs._draw.canvas import offscreen
from oracles import LENIENT, binormal

pytestmark = pytest.mark.filterwarnings(LENIENT)

LABELS, SCORES = binormal(400)
COLUMN = (3.35, 3.35)
LONG = "Small and medium enterprises with a turnover of under five million, in region {} of the northern division"


def curve(sign=1, name="marker"):
    return aurocs.roc(LABELS, expit(sign * SCORES), name=name)


def groups(count, name="{:02}"):
    labels, scores = binormal(100 * count)
    return aurocs.roc_by_group(
        labels, scores, by=[name.format(row) for row in np.arange(labels.size) * 7919 // 13 % count]
    )


def pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[::-1, :, :3]


def assert_legend_is_clear(ax):
    """With the legend made transparent, its place on the page is blank, and all of it is on the page."""
    figure = ax.figure
    ax.grid(False)
    figure.savefig(io.BytesIO(), format="rgba")
    legend = ax.get_legend()
    for part in (legend.get_frame(), *legend.get_texts(), *legend.findobj(lambda artist: hasattr(artist, "get_path"))):
        part.set_visible(False)
    for text in legend.get_texts():
        text.set(visible=True, alpha=0)  # so that the legend keeps its size
    page = pixels(figure)
    left, bottom, right, top = legend.get_window_extent().extents.round().astype(int)
    assert 0 <= left < right <= page.shape[1]
    assert 0 <= bottom < top <= page.shape[0]
    assert (page[bottom + 1 : top - 1, left + 1 : right - 1] == 255).all()
    assert page.min() < 100


def assert_apart(texts):
    assert len({text.get_text() for text in texts}) == len(texts)
    for first, second in combinations([text.get_window_extent() for text in texts], 2):
        assert not first.padded(-1).overlaps(second.padded(-1))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("sign", "size"), [(1, COLUMN), (-1, (5, 5))], ids=["column", "backwards"])
def test_a_legend_covers_nothing(kind, sign, size):
    assert_legend_is_clear(curve(sign).plot(kind, ax=offscreen(size), points=0.5))


def test_a_legend_stays_inside_where_a_corner_is_free():
    ax = curve().plot(ax=offscreen())
    assert_legend_is_clear(ax)
    assert ax.bbox.contains(*ax.get_legend().get_window_extent().min)
    assert ax.figure.get_figheight() == 5


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_on_the_users_own_figure_with_curves_on_both_sides_of_the_diagonal(layout):
    left, right = Figure(figsize=(8, 4), layout=layout).subplots(1, 2)
    for ax in (left, right):
        curve().plot(ax=ax, band=curve().bootstrap(replicates=200).band())
        curve(-1, "backwards").plot(ax=ax).set_title("A title")
    assert_legend_is_clear(right)
    assert right.title.get_window_extent().y1 <= right.figure.bbox.y1


def test_a_legend_makes_way_for_what_the_user_does_later():
    ax = curve().plot()
    ax.plot([0.5, 1], [0.1, 0.1], color="red")
    ax.figure.set_size_inches(3.5, 4.5)
    plt.close(ax.figure)
    assert_legend_is_clear(pickle.loads(pickle.dumps(ax)))


def test_twin_axes_give_up_the_same_room():
    ax = Figure(figsize=(3, 3)).subplots()
    earlier, whole = ax.twinx(), ax.bbox.height
    later = curve().plot("rates", ax=ax).twinx()
    ax.figure.subplots_adjust(left=0.2)
    assert earlier.bbox.bounds == later.bbox.bounds == ax.bbox.bounds
    assert ax.bbox.height < whole


def test_a_later_tight_layout_keeps_the_legend_on_the_page():
    ax = curve().plot(ax=Figure(figsize=(4, 4)).subplots())
    curve(-1, "backwards").plot(ax=ax).figure.tight_layout()
    assert ax.get_legend().get_window_extent().y1 < ax.bbox.y0
    assert_legend_is_clear(ax)


def test_a_long_name_on_an_axis_stays_on_the_page():
    ax = curve(name="serum_c_reactive_protein_on_admission_in_milligrams_per_litre").plot("ks", ax=offscreen(COLUMN))
    assert_legend_is_clear(ax)
    label = ax.xaxis.label.get_window_extent()
    assert 0 < label.x0 < label.x1 < ax.figure.bbox.x1


def test_the_users_own_legend_and_wording_are_kept():
    ax = curve().plot(ax=offscreen(COLUMN), interval=True)
    ax.get_legend().get_texts()[1].set_text("Chance")
    ax.get_legend().set_title("Markers")
    ax.figure.savefig(io.BytesIO(), format="rgba")
    assert ax.get_legend().get_texts()[1].get_text() == "Chance"
    assert ax.get_legend().get_title().get_text() == "Markers"
    own = ax.legend(loc="center", fontsize=6)
    ax.figure.savefig(io.BytesIO(), format="rgba")
    assert ax.get_legend() is own
    np.testing.assert_allclose(own.get_window_extent().corners().mean(0), ax.bbox.corners().mean(0), atol=1)


@pytest.mark.parametrize("name", ["{:02}", LONG], ids=["short", "long"])
def test_24_curves_are_named_and_differ_without_colour(name):
    ax = groups(24, name).plot(ax=offscreen(COLUMN))
    assert_legend_is_clear(ax)
    texts = ax.get_legend().get_texts()
    assert_apart(texts)
    assert sum(text.get_text().endswith(")") and "AUC" in text.get_text() for text in texts) == 26
    assert (
        len(
            {
                (line._unscaled_dash_pattern[1] and tuple(line._unscaled_dash_pattern[1]), line.get_marker())
                for line in ax.lines[:24]
            }
        )
        == 24
    )
    assert ax.bbox.width > 2.4 * ax.figure.dpi


@pytest.mark.parametrize("name", ["2010-{:02}", LONG], ids=["short", "long"])
def test_24_aucs_each_keep_their_name(name):
    ax = groups(24, name).plot("auc", ax=offscreen((3.35, 2.5)))
    assert_legend_is_clear(ax)
    names = max(ax.get_xticklabels(), ax.get_yticklabels(), key=len)
    assert len(names) == 24
    assert_apart(names)
    assert all(ax.figure.bbox.contains(*text.get_window_extent().min) for text in names)


def named_plots(count):
    labels, scores = binormal(40 * count)
    by = np.resize([f"R{number:03}" for number in range(count)], labels.size)
    return {
        "groups": lambda **options: aurocs.roc_by_group(labels, scores, by=by).plot("auc", **options),
        "summary": lambda **options: aurocs.summary(labels, scores, by=by).plot(**options),
        "trend": lambda **options: aurocs.credit.monitor(
            labels, scores, by=by, baseline=aurocs.roc(labels, scores)
        ).plot("auc", **options),
    }


@pytest.mark.parametrize("count", [50, 120])
@pytest.mark.parametrize("kind", ["groups", "summary", "trend"])
def test_a_figure_grows_to_name_every_group(kind, count):
    ax = named_plots(count)[kind](ax=offscreen())
    ax.figure.savefig(io.BytesIO(), format="rgba")
    names = max(ax.get_xticklabels(), ax.get_yticklabels(), key=len)
    assert len(names) == count
    assert min(name.get_fontsize() for name in names) >= 8
    assert_apart(names)


def test_a_width_that_was_asked_for_is_kept_however_many_names_there_are(tmp_path):
    aurocs.save_figure(named_plots(120)["trend"](ax=offscreen()), tmp_path / "a.png", width=4, dpi=100)
    assert plt.imread(tmp_path / "a.png").shape[1] == 400


def test_a_legend_stands_beside_a_square_plot_that_leaves_room_for_it():
    ax = groups(8).plot(ax=offscreen((7.5, 3.5)))
    assert_legend_is_clear(ax)
    assert ax.get_legend().get_window_extent().x0 > ax.bbox.x1
    assert ax.figure.get_figheight() == 3.5


def test_a_corner_is_judged_at_the_size_that_the_other_plots_legends_leave(tmp_path):
    figure = Figure(figsize=(8.5, 4.4), layout="constrained")
    crowded, plain = figure.subplots(1, 2)
    groups(16).plot(ax=crowded)
    curve().plot("cap", ax=plain)
    aurocs.save_figure(figure, tmp_path / "both.png", dpi=50)
    assert_legend_is_clear(plain)
