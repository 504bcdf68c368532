"""Where each field stands in a job's form. One that is not named here goes by its group in the job's model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from aurocs._jobs.job import FIGURE_FIELDS


class JobPage(NamedTuple):
    tab: str
    title: str
    first: Sequence[str] = ()  # the fields that are always in view


_FILE = ("files", "sheet", "table")
_COLUMNS = (*_FILE, "labels", "positive", "negative", "scores")

PAGES: Mapping[str, JobPage] = {
    "report": JobPage("Report", "A full report", _COLUMNS),
    "auc": JobPage("AUC", "How well does it rank?", _COLUMNS),
    "curve": JobPage("Curves", "Draw a curve", (*_COLUMNS, "kind", "band", "interval")),
    "threshold": JobPage("Cut-off", "Where should the cut-off go?", (*_COLUMNS, "criterion", "threshold")),
    "compare": JobPage("Compare", "Is one score better?", (*_COLUMNS, "metric", "baseline")),
    "summary": JobPage("Accuracy table", "The accuracy table", (*_COLUMNS, "all_scores", "thresholds", "criterion")),
    "readers": JobPage("Readers", "A reader study", (*_COLUMNS, "readers", "cases", "modalities", "model")),
    "monitor": JobPage("Monitoring", "Monitor a model", (*_COLUMNS, "by", "period", "baseline", "baseline_where")),
    "concordance": JobPage("C index", "Rank times or grades", (*_COLUMNS, "time", "outcome_order")),
    "confusion": JobPage("2 × 2 table", "Rates from four counts", ("tp", "fp", "fn", "tn", "prevalence")),
    "power": JobPage("Sample size", "Plan a study", ("auc", "power", "width", "positives", "prevalence")),
}

OTHER_OPTIONS = "More options"
_CUT_OFFS, _CENSORING, _BASELINE = "Cut-offs", "Follow-up and censoring", "Baseline"
_FIGURES, _DOCUMENT, _READING = "Figures", "The document", "How the file is read"

# In their order on the page.
SECTIONS: Mapping[str, Sequence[str]] = {
    "About the scores": ("lower", "probabilities", "order", "pd", "obligors"),
    _CUT_OFFS: ("threshold", "thresholds", "criterion", "guarantee", "bootstrap"),
    "Groups": ("by", "period", "subgroups", "characteristics"),
    "Filters": ("where",),
    "Missing values": ("omit_missing", "complete_cases", "missing_values", "not_missing", "detection_limits"),
    "Weights and clusters": ("weights", "counts", "clusters", "prevalence"),
    _CENSORING: ("time", "horizon"),
    _BASELINE: ("baseline", "baseline_where", "initial_auc", "psi_bins", "psi_floor"),
    "Limits": ("limits", "fail_on", "fail_under", "fail_over", "fail_if_worse", "margin"),
    "Many classes or labels": ("task", "average", "classes", "ignore"),
    "Adjusting for covariates": (),
    "Intervals and tests": ("confidence_level", "method", "rate_method", "alternative", "replicates", "seed"),
    OTHER_OPTIONS: (),
    _FIGURES: FIGURE_FIELDS,
    _DOCUMENT: ("title", "author", "date", "names", "notes", "skip", "template", "digits"),
    "Add a second file's columns": ("join", "id", "join_sheet", "join_table"),
    _READING: (),
}
# The sections for the groups of the models.
GROUPS: Mapping[str, str] = {
    "Choosing a threshold": _CUT_OFFS,
    "An outcome that takes time": _CENSORING,
    "The baseline": _BASELINE,
    "The plot": _FIGURES,
    "Output": _DOCUMENT,
    "Reading": _READING,
    "Columns": OTHER_OPTIONS,
    "Options": OTHER_OPTIONS,
}
# Cut-offs make a comparison one of decisions and not of curves, so those of the other jobs must not come by themselves.
ENTERED_APART = (("compare", "thresholds"),)
# The page has controls of its own for these.
NOT_IN_THE_FORM = ("audience", "output", "as_json")
# Other names for a field. They are shown only if a loaded job has them.
SYNONYMS = ("min_sensitivity", "min_recall", "min_precision")
