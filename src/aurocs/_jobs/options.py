"""Options that several jobs have, so that each is spelled and explained once."""

import os
from typing import Annotated, Any, Literal, TypeAlias

from aurocs._base import choices, types
from aurocs._base.atomic import expanded
from aurocs._base.checks import given, refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import OF_THE_BASELINE, Message, Option
from aurocs._base.urls import is_url, shown_name
from aurocs._files.formats.numpy_archive import is_saved_curve
from aurocs._files.paths import expand
from aurocs._jobs.inputs import ScoresJob
from aurocs._jobs.job import Job
from aurocs._jobs.values import BinsByScore, ByScore, Conditions, Flag, RateOrRange, Renamings, Several, Value

Level: TypeAlias = Annotated[float, Flag("P", "The level of every interval, by default 0.95.")]
Prevalence: TypeAlias = Annotated[
    float | None, Flag("P", "The base rate where the score will be used, if not the sample's.")
]
Replicates: TypeAlias = Annotated[int | None, Flag("N", "How many resamples to draw, by default 2000.")]
Seed: TypeAlias = Annotated[int | None, Flag("N", "The seed of the resampling, by default 0.")]
Alternative: TypeAlias = Annotated[
    types.Alternative | None, Flag("NAME", "The test's alternative hypothesis: two-sided, greater or less.")
]
Margin: TypeAlias = Annotated[float, Flag("M", "Test that the first is not worse by this margin or more.")]
AUCMethod: TypeAlias = Annotated[
    choices.AUCMethod | None,
    Flag("NAME", "The AUC's interval: delong, score, logit or newcombe. By default, the one that holds in the sample."),
]
METRIC_NAMES = (
    "auc, gini, ks, average_precision, eer, partial_auc (over a range of FPR or TPR), tpr, sensitivity, recall or fnr "
    "(at an FPR), or fpr, tnr, specificity, ppv or precision (at a TPR)"
)
FPR: TypeAlias = Annotated[
    RateOrRange | None, Flag("P", "The FPR at which the metric is read, or for partial_auc a range such as 0,0.1.")
]
TPR: TypeAlias = Annotated[
    RateOrRange | None, Flag("P", "The TPR at which the metric is read, or for partial_auc a range such as 0.9,1.")
]
Scale: TypeAlias = Annotated[choices.Scale | None, Flag("NAME", "For partial_auc: raw (the default), mean or mcclish.")]
RateMethod: TypeAlias = Annotated[
    choices.RateMethod | None, Flag("NAME", "The interval of a proportion: wilson or clopper_pearson.")
]
By: TypeAlias = Annotated[
    Several[str], Flag("COL", "Also give the results in each group of this column.", repeats=True)
]
Subgroups: TypeAlias = Annotated[
    Several[str], Flag("COL", "Show each group of this column, under an overall row.", ("subgroup",), True)
]
Period: TypeAlias = Annotated[
    Literal["month", "quarter", "year"] | None,
    Flag("NAME", "How to group the dates of --by: by month, quarter or year."),
]
Rename: TypeAlias = Annotated[
    Renamings, Flag("NAME=TEXT", "What to call a column, a label or a group.", keys=("rename",), repeats=True)
]
RiskRange: TypeAlias = Annotated[
    RateOrRange | None, Flag("LOW,HIGH", "The risk thresholds that the decision curve spans, such as 0.05,0.5.")
]
Probabilities: TypeAlias = Annotated[
    Several[str],
    Flag("COL", "A score that is a probability. If all are, one threshold serves them all.", ("probability",), True),
]
Obligors: TypeAlias = Annotated[
    str | None, Flag("COL", "For a table with a row for each grade, its obligors. --label is then its defaults.")
]
PDs: TypeAlias = Annotated[
    ByScore[str], Flag("[SCORE=]COL", "Each row's PD, to test against its defaults.", repeats=True)
]
InitialAUC: TypeAlias = Annotated[
    ByScore[float],
    Flag("[COL=]X", "The documented AUC to test against, for the first or the named score.", repeats=True),
]
Limits: TypeAlias = Annotated[
    str | None, Flag("FILE", "A TOML file of your amber and red limits, for the lights.", path="input")
]
FailOn: TypeAlias = Annotated[
    Literal["amber", "red"] | None,
    Flag("LIGHT", "Write the files, then exit with status 1 at this light or worse: amber or red."),
]
Title: TypeAlias = Annotated[str | None, Flag("TEXT", "The document's heading.")]
PSIBins: TypeAlias = Annotated[
    BinsByScore,
    Flag("[COL=]N|A,B,C", "The number of the PSI's bins, by default 10, or their edges.", ("psi_bins",), True),
]
PSIFloor: TypeAlias = Annotated[
    float | None,
    Flag("P", "The share that an empty bin counts as in the PSI, by default half a case's.", ("psi_floor",)),
]
_PART = ("sheet", "table", "query")
_JOIN = ("join", "join_sheet", "join_table", "join_query")
BASELINES_OWN = ("where", *_PART, *_JOIN)  # the options of reading that it has too, each with "baseline_" before it
BASELINE = Flag(
    "FILE",
    "An earlier sample: a file or a database with the same columns, or a saved .npz curve.",
    path="input",
    takes_url=True,
)


class GoalFields(Job):
    group = "Choosing a threshold"

    criterion: Annotated[
        choices.Criterion | None,
        Flag(
            "NAME",
            "What to optimise: youden, corner, eer, mcc, f1, cost, tpr or tnr. The other options set the default.",
        ),
    ] = None
    cost_fp: Annotated[float | None, Flag("X", "The cost of a false positive.")] = None
    cost_fn: Annotated[float | None, Flag("X", "The cost of a false negative.")] = None
    max_fpr: Annotated[float | None, Flag("P", "Flag at most this share of the negatives.")] = None
    min_specificity: Annotated[float | None, Flag("P", "Leave at least this share of the negatives unflagged.")] = None
    min_tpr: Annotated[float | None, Flag("P", "Catch at least this share of the positives.")] = None
    min_sensitivity: Annotated[float | None, Flag("P", "The same as --min-tpr.")] = None
    min_recall: Annotated[float | None, Flag("P", "The same as --min-tpr.")] = None
    min_ppv: Annotated[float | None, Flag("P", "At least this share of the flagged must be positive.")] = None
    min_precision: Annotated[float | None, Flag("P", "The same as --min-ppv.")] = None
    min_npv: Annotated[
        float | None, Flag("P", "At least this share of the unflagged must be negative, as in a rule-out test.")
    ] = None
    max_flag_rate: Annotated[
        float | None, Flag("P", "Flag at most this share of all cases, as in a rejection rate.")
    ] = None


class TaskFields(Job):
    group = "Many classes or labels"

    task: Annotated[
        choices.Task | None,
        Flag(
            "NAME",
            "multiclass or multilabel. Each score is then a pattern such as 'p_*', where * stands for the class, a "
            "list of columns with commas, or a column of vectors. For multilabel, so is the label.",
        ),
    ] = None
    classes: Annotated[
        Several[Value],
        Flag("VALUE", "Each column's class, in order, where their names don't say.", keys=("class",), repeats=True),
    ] = []
    ignore: Annotated[Value | None, Flag("VALUE", "A label, such as -100, that marks the cases to leave out.")] = None


class AveragedTaskFields(TaskFields):
    group = TaskFields.group

    average: Annotated[
        choices.ClassAverage | None, Flag("NAME", "The mean over the classes: macro (the default), weighted or micro.")
    ] = None


class AdjustmentFields(Job):
    group = "Adjusting for covariates"

    strata: Annotated[Several[str], Flag("COL", "Compare only within each value of this column.", repeats=True)] = []
    covariates: Annotated[
        Several[str],
        Flag("COL", "Adjust by a linear model on this column, fitted on the negatives.", ("covariate",), True),
    ] = []
    distribution: Annotated[
        Literal["empirical", "normal"] | None,
        Flag("NAME", "The distribution of the linear model's residuals: empirical (the default) or normal."),
    ] = None


class BaselineFields(ScoresJob):
    group = "The baseline"

    baseline: Annotated[str | None, BASELINE] = None
    baseline_where: Annotated[
        Conditions | None, Flag("COL=VALUE", "As --where, which does not apply to the baseline.", repeats=True)
    ] = None
    baseline_sheet: Annotated[str | None, Flag("NAME", "As --sheet, for the baseline.")] = None
    baseline_table: Annotated[str | None, Flag("NAME", "The baseline's table: in --baseline, or else in FILE.")] = None
    baseline_query: Annotated[str | None, Flag("SQL", "A SELECT that gives the baseline's rows.")] = None
    baseline_join: Annotated[
        str | None,
        Flag(
            "FILE",
            "As --join, which applies to the baseline only if that is the same table.",
            path="input",
            takes_url=True,
        ),
    ] = None
    baseline_join_sheet: Annotated[str | None, Flag("NAME", "As --join-sheet, for the baseline.")] = None
    baseline_join_table: Annotated[str | None, Flag("NAME", "As --join-table, for the baseline.")] = None
    baseline_join_query: Annotated[str | None, Flag("SQL", "As --join-query, for the baseline.")] = None
    baseline_weights: Annotated[
        str | None, Flag("COL", "The baseline's own weights, in place of --weight.", keys=("baseline_weight",))
    ] = None
    baseline_unweighted: Annotated[
        bool, Flag(None, "The baseline has no --weight column; without --weight, no --count.")
    ] = False

    def keywords(self) -> dict[str, Any]:
        keywords = super().keywords()
        own = given(**{name: keywords.pop(f"baseline_{name}", None) for name in BASELINES_OWN})
        if not self.has_baseline or self._is_saved_curve():
            without_rows = Message("without a ", Option("baseline"), " file of rows")
            refuse_given(without_rows, **{f"baseline_{name}": value for name, value in own.items()})
            return keywords
        reading = self.dataset(**self._baseline_reading(own))
        try:
            reading.result  # noqa: B018  (now, so that a refusal names the baseline's own options)
        except InputError as error:
            raise InputError(OF_THE_BASELINE, error.message) from None
        return keywords | {"baseline": reading}

    @property
    def has_baseline(self) -> bool:
        return any(name is not None for name in (self.baseline, self.baseline_table, self.baseline_query))

    def _baseline_reading(self, own: dict[str, Any]) -> dict[str, Any]:
        """How its rows are read otherwise than the current ones.

        The same ids may well be in both samples, so only other rows of the same table may share its join. Otherwise
        earlier scores would meet today's outcomes.
        """
        changes = {"files": self.baseline or self.files, **dict.fromkeys(BASELINES_OWN), **own}
        if self._is_same_source() and not own.keys() & {"table", "query"}:
            changes |= {"table": self.table, "query": self.query}
        has_own_join, has_join = bool(own.keys() & _JOIN), any(getattr(self, name) is not None for name in _JOIN)
        if has_join and not has_own_join:
            if self._is_same_source() and not own.keys() & _PART:
                return changes | {name: getattr(self, name) for name in ("sheet", *_JOIN)}
            return changes | {"id": None}  # it has both sides' columns already, and may not have kept their id
        return changes

    def _is_saved_curve(self) -> bool:
        return self.baseline is not None and not is_url(self.baseline) and is_saved_curve(expanded(self.baseline))

    def _is_same_source(self) -> bool:
        def places(names: list[str]) -> list[str]:
            return [shown_name(name) if is_url(name) else os.path.realpath(name) for name in expand(names)]

        return self.baseline is None or places([self.baseline]) == places(self.files)
