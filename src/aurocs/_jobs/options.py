"""Options that several jobs have, so that each is spelled and explained once."""

from typing import Annotated, Literal, TypeAlias

from aurocs._base import choices, types
from aurocs._jobs.job import Job
from aurocs._jobs.values import BinsByScore, ByScore, Flag, RateOrRange, Renamings, Several, Value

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
PART_OPTIONS = ("sheet", "table", "query")
JOIN_OPTIONS = ("join", "join_sheet", "join_table", "join_query")
# The options of reading that a baseline has too, each with "baseline_" before it.
BASELINES_OWN = ("where", *PART_OPTIONS, *JOIN_OPTIONS)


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
