"""The accuracy table of a paper as users hold it, and its forest plot."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts.rate_charts import forest_numbers
from aurocs._analysis.studies.summary_rows import PValueAdjustment
from aurocs._base.atomic import PathLike
from aurocs._base.checks import refuse_given
from aurocs._base.choices import AUCMethod
from aurocs._base.results import write_up
from aurocs._base.table import Table
from aurocs._base.text import exact, level
from aurocs._draw.chart import MOST_NAMES, Forest, ForestSeries
from aurocs._inputs.follow_up import Controls
from aurocs._inputs.subgroups import OVERALL
from aurocs._stats.decisions.best_threshold import Goal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 40  # of a screen's many scores


@dataclass(frozen=True, kw_only=True)
class SummarySetting:
    """What the table's caption and notes need to know of the study."""

    conditions: Sequence[str]  # each row's rule without the score's name, such as ">= 37"
    rate_methods: Mapping[str, Sequence[str]]
    goal: Goal | None
    outcome: str | None
    positive_labels: Sequence[str]  # unless the author has named the cases
    class_names: tuple[str | None, str | None]
    has_weights: bool
    has_clusters: bool
    horizon: float | None
    controls: Controls | None
    has_subgroups: bool  # whether the keys are a column and its level, after an overall row
    shares_rows: bool  # whether a gap in one score left the row out for all
    is_screen: bool  # whether the scores were not picked beforehand
    variable_labels: Mapping[str, str]


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Table):
    """The `Table` that `summary` gives, which also knows its form in a paper.

    Attributes
    ----------
    confidence_level : float
        The level of the intervals.
    method : str or None
        The method that was named for the AUCs' intervals and tests. The column `method` has each row's.
    adjustment : {"holm", "fdr"}
        How the column `adjusted_p_value` allows for the number of tests.
    prevalence : float or None
        The prevalence that the predictive values are given for, if it is not the sample's.
    """

    confidence_level: float
    method: AUCMethod | None
    adjustment: PValueAdjustment
    prevalence: float | None
    setting: SummarySetting

    @property
    def variable_labels(self) -> Mapping[str, str]:
        return self.setting.variable_labels

    def save(
        self,
        path: PathLike,
        *,
        digits: int | None = None,
        template: PathLike | None = None,
        author: str | None = None,
        date: str | datetime.date | None = None,
    ) -> None:
        """Write the table as a paper prints it, with its caption and footnotes, or as data at full precision.

        Parameters
        ----------
        path : str or path
            Ending in ``.docx`` or ``.html`` for the first, in ``.csv``, ``.xlsx`` or ``.json`` for the second, or in
            ``.png``, ``.tiff``, ``.svg`` or ``.pdf`` for the plot. The file is written whole or not at all.
        digits : int, optional
            For a paper, the decimals of every rate and AUC, as in "0.86 (0.80 to 0.92)". By default the numbers look
            as they do in a clinical report.
        template : str or path, optional
            For a ``.docx``, a Word file of your own whose styles, page, header and footer are used. Its text and its
            properties are not.
        author : str, optional
        date : str or datetime.date, optional
            For the title block, as they are given. Without `date` the file holds none, so the same result always gives
            the same bytes.

        Raises
        ------
        InputError
            If the format is none of these, or cannot hold so many rows. If the template is no sound Word file, or an
            option has no effect on the format.
        """
        if Path(path).suffix.lower() not in (".docx", ".html"):
            refuse_given("on a format that keeps every digit", digits=digits)
        write_up(self, digits=digits).with_title_block(path, template, author, date).save(path)

    def plot(self, *, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw each AUC with its interval, as a forest plot. Of over 120 (a screen's 40), those with the smallest p.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            By default a new figure's.
        **style
            Passed on to matplotlib, such as ``color``.

        Returns
        -------
        matplotlib Axes
        """
        from aurocs._draw.forest import draw_forest

        return draw_forest(forest_of(self), ax, **style)


def first_rows(table: Summary) -> list[int]:
    """The first row of each score in each group. Those at its other cut-offs repeat its AUC."""
    keys = list(zip(*(table[name].tolist() for name in table.key_columns), strict=True))
    return [row for row, key in enumerate(keys) if row == 0 or key != keys[row - 1]]


def forest_of(table: Summary) -> Forest:
    rows = np.array(first_rows(table))
    legend = f"AUC with its {level(table.confidence_level)} interval"
    is_screen = table.setting.is_screen or len(set(table["score"].tolist())) > _MOST_DRAWN
    most = _MOST_DRAWN if is_screen else MOST_NAMES
    if rows.size > most:
        legend = f"{legend}: the {most} of {rows.size:,} with the smallest p"
        rows = rows[np.argsort(table["p_value"][rows], kind="stable")[:most]]
    sizes = table["clusters" if table.setting.has_clusters else "size"]
    names = [
        row_name(table, row) + ("" if sizes[row] is None or np.isnan(sizes[row]) else f" (n = {sizes[row]:,.0f})")
        for row in rows
    ]
    estimates = table["auc"][rows], table["auc_low"][rows], table["auc_high"][rows]
    totals = np.flatnonzero(table["level"][rows] == "").tolist() if table.setting.has_subgroups else []
    series = ForestSeries(legend, *estimates)
    return Forest(names, [series], "AUC", reference=(0.5, "Chance"), numbers=forest_numbers(*estimates), totals=totals)


def row_name(table: Summary, row: int) -> str:
    keys = [exact(table[column][row]) for column in table.key_columns]
    if table.setting.has_subgroups:
        score, column, value = keys
        return f"{score}, {column} = {value}" if value else f"{score}, {OVERALL.lower()}"
    return ", ".join(keys)
