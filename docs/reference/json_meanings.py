"""Where each JSON field's meaning is written, if the field is not simply an attribute of the result that holds it.

Each key is the end of a field's path, which starts with its command or its class. The first key that fits counts, and
one that fits no field is an error.
"""

from docstrings import Entry, entry_of

from aurocs import (
    ROC,
    Accuracy,
    AdjustedROC,
    Assessment,
    Calibration,
    ChosenThreshold,
    ClassMetric,
    Comparison,
    Concordance,
    Confusion,
    Decision,
    DecisionComparison,
    Difference,
    GroupRates,
    Groups,
    Multiclass,
    OperatingPoint,
    Report,
    Subgroups,
    credit,
    summary,
)
from aurocs._analysis.curve.ranking import Description, MetricEstimate
from aurocs._evaluation.curve_views import CurveBand
from aurocs._evaluation.origin import RowFlow
from aurocs._evaluation.segments import Segments
from aurocs.credit._monitoring_table import MonitoredModel
from aurocs.credit._strategy import Cutoff

# The objects that a write-up puts together, and the classes whose attributes their fields are.
ASSEMBLED_FROM = {
    "--task.models[]": [Multiclass, Assessment, ROC],
    "concordance.models[]": [Concordance],
    "monitor.models[]": [MonitoredModel, credit.Monitoring],
    "models[]": [Assessment, ROC],
    "adjusted": [AdjustedROC],
    "bootstrap": [ChosenThreshold],
    "calibration": [Calibration],
    "columns[]": [Segments, Subgroups],
    "compare.decisions": [DecisionComparison],
    "confusion": [Confusion, Accuracy],
    "report": [Report],
    "models[].baseline": [credit.Baseline, credit.BaselineComparison, credit.AUCChange],
    "models[].concordance": [Concordance],
    "report.data": [RowFlow],
    "Decision": [Decision, OperatingPoint, Accuracy],
    "MetricEstimate": [MetricEstimate],
    "PairedAccuracy": [Difference],
    "Strategy": [OperatingPoint, Cutoff],
}

# The fields that hold an attribute of another name.
RENAMED = {
    "auc.models[].adjusted.auc": entry_of(Assessment, "adjusted_auc"),
    "auc_change_test": entry_of(credit.AUCChange, "test"),
    "calibration": entry_of(Assessment, "probability"),
    "concordance.models[].change_test": entry_of(credit.GeneralisedAUCs, "change"),
    "concordance.models[].initial_auc": entry_of(credit.GeneralisedAUCs, "initial_auc"),
    "CurveBand.points": entry_of(CurveBand, "points"),
    "cutoff": entry_of(Assessment, "strategy"),
    "data.rows_read": entry_of(RowFlow, "read"),
    "data.rows_selected": entry_of(RowFlow, "selected"),
    "findings": entry_of(Report, "findings"),
    "GroupRates.groups": entry_of(GroupRates, "table"),
    "initial_auc.auc": entry_of(credit.AUCChange, "earlier_auc"),
    "auc.models[].initial_auc": entry_of(Assessment, "change"),
    "report.models[].initial_auc": entry_of(Assessment, "change"),
    "models[].threshold": entry_of(Assessment, "decision"),
    "models[].thresholds": entry_of(Assessment, "decisions"),
    "Description.omitted_by_class": entry_of(Description, "omitted"),
    "provenance.omitted_by_class": entry_of(Description, "omitted"),
    "provenance.rows_used": entry_of(RowFlow, "used"),
    **dict.fromkeys(["macro", "auc.weighted", "average_precision.weighted", "micro"], entry_of(ClassMetric, "means")),
    "Strategy.strategy": Entry(entry_of(credit.Strategy, "cutoffs").meaning + " Each has the fields above."),
    "disagreements": Entry(
        entry_of(Comparison, "disagreements").meaning, "list of [Disagreement](../api.md#aurocs.Disagreement)"
    ),
}

# The fields that only the JSON has. What one holds is given too where no example fills it.
OWN = {
    "--task.models": "One for each model.",
    "models": "One for each score.",
    "output": Entry("With `--json`, the first file that `-o` wrote.", "text"),
    "title": "The document's title.",
    "further_findings": Entry("The rest of the findings.", "list of text"),
    "notes": Entry("The paragraphs of `--notes`.", "list of text"),
    "methods": "The sentences of the methods section.",
    "references": "The works that the methods cite.",
    "by": "The columns that make the groups.",
    "set_prevalence": Entry("The prevalence that was set, if it is not the sample's.", "number"),
    "auc.by_class": "A row for each `class`.",
    "average_precision.by_class": "A row for each `class`, with its `average_precision`.",
    "absent": Entry("The classes that have no curve, and are left out of the means.", "list of text"),
    "power.method": "Whose variance or interval was used.",
    "--task.models[].name": "The model's name.",
    "Description.omitted": "The rows that were left out for a missing value.",
    # Curves, thresholds and comparisons
    "curve.models[].operator": "`>=` or `<=`. An adjusted curve has none.",
    "curve.models[].auc": "The area under the ROC curve, as its `value`.",
    "curve.models[].table": "A row for each threshold, unless `-o` is given. Adjusted, only `fpr` and `tpr`.",
    "curve.models[].adjusted.auc": "The area under the adjusted curve, as its `value`.",
    "adjusted.coefficients": "The linear model's intercept and slopes, each as its `term` and its `value`.",
    "macro_curve": "The classes' mean `tpr` at each `fpr`, unless `-o` is given.",
    "models[].curves": "One for each class that has a curve.",
    "curves[].class": "The class.",
    "curves[].auc": "The area under its curve.",
    "curves[].table": "A row for each threshold, unless `-o` is given.",
    "threshold.models[].bootstrap": "The threshold's interval, and its rates corrected for optimism.",
    **dict.fromkeys(["compare.comparison", "compare --task.comparison"], "The paired tests."),
    "compare.decisions": "The comparison at the cut-offs, which stands in place of `models` and `comparison`.",
    "decisions.matrices": "Each test's `name`, its `omitted` rows and [its rates](#the-rates). `rule`, `threshold`, "
    "`tied_thresholds`, `cost`, `tp`, `fp`, `fn` and `tn` are as in a [Decision](#decision).",
    "decisions.comparisons": "A row for each rate's difference, and for each ratio.",
    "decisions.swaps": "Who is flagged by both, by one or by neither.",
    "models[].concordance": "The C index or the generalised AUC. With `--ecb`, it is the ECB's.",
    "concordance.pairs": "The shares of the comparable pairs that are `concordant`, `tied` and `discordant`, and the "
    "`reason` if they are `null`.",
    "concordance.comparison": "The paired tests.",
    "GeneralisedAUC.table": "The ECB's table. `estimate` names its rows, and each other column counts a range of the "
    "realised values.",
    "readers.aucs": "Each `reader`'s `auc` under each `modality`, with its `standard_error` over cases.",
    "summary.rows": "A row for each score, group and cut-off.",
    # Groups
    "Segments.groups": "A row for each group. Its `key` maps each column of `by` to its value, and `size` is its n.",
    "GroupRates.reference": "The group with the highest approval rate.",
    "Subgroups.overall": "The row of all the cases.",
    "Subgroups.columns": "One for each column of `--subgroup`.",
    "columns[].groups": "A row for each group, with its `key` and `size`, as in [Segments](#segments).",
    "columns[].decomposition": "Always `null` here.",
    "columns[].missing": "The cases that have no value in this column, and so count only overall.",
    # Calibration
    "calibration.of": "The name of the probabilities that were checked.",
    "calibration.reliability": "The steps of the isotonic fit.",
    "calibration.bins": "The observed rate in each bin of the probabilities.",
    "calibration.brier_interval": "The Brier score, with its interval.",
    "calibration.observed_to_expected_interval": "Observed over expected, with its interval.",
    "calibration.spiegelhalter": "Spiegelhalter's test. A small p-value means that the probabilities are off.",
    "calibration.hosmer_lemeshow": "Hosmer and Lemeshow's test of the same, where the rows allow it.",
    # Credit
    "monitor.rows": "A row for each score, period and segment.",
    **dict.fromkeys(["baseline.positives", "baseline.negatives"], "The earlier sample's cases of each class."),
    "baseline.weighted": "Whether the earlier sample has weights.",
    "psi.floor": Entry(entry_of(credit.PSI, "floor").meaning, "number"),
    "psi.value": "The index.",
    "psi.bins": "A row for each bin.",
    "lights.measures": "Each one's `value` and `light`. `column` is its name in a limits file, and `measure` in words.",
    "Backtest.grades": "A row for each grade. For a band of the score, `range` gives the scores in it.",
    "Backtest.portfolio": "The same for all the grades together.",
    "Strategy.bad_rate": "The share of the accepted that default.",
    **dict.fromkeys(["Strategy.bad_rate_low", "Strategy.bad_rate_high"], "The limits of its interval."),
    "Strategy.rejected_bad_rate": "The share of the rejected that default.",
    **dict.fromkeys(
        ["Strategy.defaults_rejected", "Strategy.non_defaults_rejected"], "The share of each class that is rejected."
    ),
    **dict.fromkeys(
        ["SwapSet.first", "SwapSet.second"],
        "Each score's `name`, with its `rule`, `threshold`, `approval_rate` and `bad_rate`. See [Strategy](#strategy).",
    ),
    "SwapSet.swaps": "Who is rejected by both, by one or by neither. `rows` is each set's size.",
    # A report's data and its record
    "report.data": "The label and its classes, the filters, the costs, and the rows that were left out.",
    **dict.fromkeys(["data.positive", "data.negative"], "The labels of each class that occur."),
    "data.competing": "The labels of the competing events that occur.",
    "data.filters": Entry("The conditions of `--where`, in words.", "list of text"),
    "data.baseline_filters": Entry("Those of `--baseline-where`.", "list of text"),
    "data.id": Entry("The column of `--id`.", "text"),
    "data.join": Entry(
        "The `first` and the `second` source, and the numbers of rows `in_both`, `only_in_first` and `only_in_second`.",
        "object",
    ),
    "data.missing": "For each `column` with missing values, the `cases` that lack one.",
    **dict.fromkeys(["data.cost_fp", "data.cost_fn"], "The cost of a false positive, and of a false negative."),
    "provenance": "[The record](../guides/documents.md#the-record) of how the document was made.",
    "provenance.omitted": "The rows that were left out for a missing value.",
    **dict.fromkeys(["provenance.weights", "provenance.counts", "provenance.clusters"], "Whether the rows have any."),
    "provenance.assumed": Entry("The names that were given to `--assume`.", "list of text"),
    "provenance.queries": Entry("Each database's `source`, the `sql` that was run, and its `rows`.", "list of objects"),
    "provenance.inputs": "Each input's `name` and its `sha256` hash.",
    "provenance.version": "The version of aurocs.",
    "provenance.libraries": "The versions of Python and of the libraries.",
    "provenance.command": "The command or the Python call, without its output files.",
}

# The tables and other small objects whose columns a docstring explains: each one's heading, and what has the docstring.
TABLES = {
    "bayes": ("Bayes' rule", Confusion.bayes),
    "Backtest.grades": ("Grades", credit.GradeTable),
    "Backtest.portfolio": ("Grades", credit.GradeTable),
    "Backtest.segments": ("Grades", credit.GradeTable),
    "calibration.bins": ("Calibration bins", Calibration.table),
    "calibration.reliability": ("Calibration bins", Calibration.table),
    "ClassComparison.by_class": ("Tests by class", Comparison.table),
    "by_class": ("Metrics by group", Groups.table),
    "columns[].groups": ("Metrics by group", Groups.table),
    "MetricEstimate.groups": ("Metrics by group", Groups.table),
    "Segments.groups": ("Metrics by group", Groups.table),
    "curve.models[].table": ("Thresholds", ROC.table),
    "curves[].table": ("Thresholds", ROC.table),
    "decisions.comparisons": ("Paired decisions", DecisionComparison.table),
    "follow_up": ("Follow-up", ROC.follow_up),
    "gains": ("Gains", ROC.gains),
    "monitor.rows": ("Periods and segments", credit.Monitoring),
    "net_benefit": ("Net benefit", ROC.net_benefit),
    "psi.bins": ("PSI bins", credit.PSI),
    "segment_checks": ("Periods and segments", credit.Monitoring),
    "Subgroups.overall": ("Subgroups' rows", Subgroups.table),
    "summary.rows": ("The accuracy table", summary),
    "swaps": ("Swaps", DecisionComparison.swaps),
}
