"""What the reference of JSON cannot take from the code: the commands to run, and the write-ups' own fields' meanings.

An option that brings new fields needs a variant here.
"""

from typing import NamedTuple


class Variant(NamedTuple):
    """The reference says that a field needs the `condition` of the first variant in which it is not null."""

    condition: str
    words: str  # the file, in examples/data, and the flags


CRP = "patients.csv --label status --positive infection --omit-missing --score crp"
GRADES = "--order grade=A,B,C,D,E,F,G"
RATING = f"loans_2024.csv --label status --positive bad --score grade {GRADES}"
TIMED = "follow_up.csv --label status --positive default --competing repaid --time months --score pd_new"
LGD = "follow_up.csv --where status=default --label lgd --score lgd_estimate"
READS = "reads.csv --label truth --score rating --reader reader --case case"
MONITORED = f"{RATING} --by booked --period year --baseline loans_2023.csv"
COUNTS = "--tp 90 --fn 10 --fp 50 --tn 950"
WINES = "wines.csv --task multiclass --label cultivar --score 'old_*'"
FEW = "--replicates 200"

# By the command, and any option that gives it another kind of result.
EXAMPLES = {
    "auc": [
        Variant("", CRP),
        Variant("`--by`", f"{CRP} --by sex"),
        Variant("`--subgroup`", f"{CRP} --subgroup sex"),
        Variant("`--pd`", f"{RATING} --pd pd"),
        Variant("`--pd` and `--by`", f"{RATING} --pd pd --by verification_status"),
        Variant("`--initial-auc`", f"{CRP} --initial-auc 0.8"),
        Variant("`--strata` or `--covariate`", f"{CRP} --covariate age {FEW}"),
        Variant("`--time`", f"{TIMED} --horizon 12"),
        Variant("`--metric`", f"{CRP} --by sex --metric tpr --fpr 0.1"),
        Variant("`--fail-under` or `--fail-over`", f"{CRP} --fail-under 0.5"),
    ],
    "curve": [
        Variant("", CRP),
        Variant("`--strata` or `--covariate`", f"{CRP} --covariate age"),
        Variant("`--time`", f"{TIMED} --horizon 12"),
    ],
    "threshold": [
        Variant("", CRP),
        Variant("`--bootstrap`", f"{CRP} --bootstrap {FEW}"),
        Variant("costs", f"{CRP} --cost-fn 8 --cost-fp 1"),
        Variant("`--prevalence`", f"{CRP} --prevalence 0.1"),
        Variant("`--by`", f"{CRP} --by sex"),
        Variant("`--for credit`", f"{RATING} --score pd_new --max-flag-rate 0.25 --for credit"),
        Variant("`--time`", f"{TIMED} --horizon 12"),
    ],
    "compare": [
        Variant("", f"{CRP} --score wbc"),
        Variant("`--fail-if-worse`", f"{CRP} --baseline wbc --margin 0.01 --fail-if-worse"),
        Variant("`--at`", f"{CRP} --score wbc --at crp=20 --at wbc=9"),
        Variant("`--time`", f"{TIMED} --score pd_old --horizon 12"),
    ],
    "concordance": [
        Variant("", TIMED),
        Variant("several scores", f"{TIMED} --score pd_old"),
        Variant("`--ecb`", f"{LGD} --ecb --initial-auc 0.7"),
    ],
    "summary": [
        Variant("", CRP),
        Variant("a cut-off", f"{CRP} --at 10"),
        Variant("`--by`", f"{CRP} --by sex"),
        Variant("`--subgroup`", f"{CRP} --subgroup sex"),
        Variant("`--cluster`", f"{CRP} --cluster age"),
        Variant("`--all-scores`", f"{CRP} --all-scores"),
        Variant("`--time`", f"{TIMED} --horizon 12"),
    ],
    "readers": [
        Variant("", f"{READS} --modality modality"),
        Variant("`--model`", f"{READS} --where modality=unaided --model ai"),
    ],
    "report": [
        Variant("", f"{CRP.replace('crp', 'wbc')} {FEW}"),
        Variant("several scores", f"{CRP} --score wbc {FEW}"),
        Variant("`--by`", f"{CRP} --by sex {FEW}"),
        Variant("`--subgroup`", f"{CRP} --subgroup sex {FEW}"),
        Variant("`--for clinical`", f"{CRP} --score wbc --at crp=10 --at wbc=9 --for clinical {FEW}"),
        Variant("`--probability`", f"loans_2024.csv --label status --positive bad --score pd --probability pd {FEW}"),
        Variant("`--pd`", f"{RATING} --pd pd {FEW}"),
        Variant("`--baseline`", f"{RATING} --baseline loans_2023.csv {FEW}"),
        Variant("`--initial-auc`", f"{CRP} --initial-auc 0.8 {FEW}"),
        Variant("`--limits`", f"{CRP} --limits limits.toml {FEW}"),
        Variant("`--fail-on`", f"{CRP} --limits limits.toml --fail-on red {FEW}"),
        Variant(
            "`--for credit`",
            f"{RATING} --score pd_new --by verification_status --max-flag-rate 0.25 --for credit {FEW}",
        ),
        Variant("`--time`", f"{TIMED} --horizon 12 {FEW}"),
        Variant("several horizons", f"{TIMED} --score pd_old --horizon 12 --horizon 24 {FEW}"),
    ],
    "monitor": [
        Variant("", MONITORED),
        Variant("`--characteristic`", f"{MONITORED} --characteristic term"),
        Variant("`--limits`", f"{MONITORED} --limits limits.toml"),
        Variant("`--fail-on`", f"{MONITORED} --limits limits.toml --fail-on red"),
    ],
    "confusion": [Variant("", COUNTS), Variant("`--prevalence`", f"{COUNTS} --prevalence 0.01")],
    "power": [
        Variant("", "--auc 0.75 --power 0.9"),
        Variant("`--auc` and `--width`", "--auc 0.8 --width 0.1"),
        Variant("`--rate`", "--rate 0.9 --width 0.1"),
        Variant("`--prevalence`", "--rate 0.9 --width 0.1 --prevalence 0.2"),
    ],
    "auc --task": [Variant("", WINES), Variant("a gate", f"{WINES} --fail-under 0.5")],
    "curve --task": [Variant("", WINES)],
    "compare --task": [Variant("", f"{WINES} --score 'new_*'")],
    "report --task": [Variant("", WINES), Variant("several scores", f"{WINES} --score 'new_*'")],
}

GROUP_COLUMNS = {"booked", "sex", "verification_status"}  # those of the examples, which the reference shows as COL
# The objects whose keys come from the data or the options, and what those keys are.
KEYED = {
    "estimates": "name",
    "key": "column",
    "libraries": "library",
    "limits": "measure",
    "reference": "column",
    "table": "column",
    "values": "name",
}
# By the end of a field's path. A meaning here comes before a docstring's, and one that fits no field is an error.
MEANINGS = {
    "Description.name": "The score's name.",
    "Description.direction": '"higher" or "lower": the end of the scale that means positive.',
    "Description.omitted": "The rows that were left out for a missing value.",
    "Estimate.method": "The name of the interval's method.",
    "Decision.rule": "The rule as it is printed, such as `crp >= 10`.",
    "Decision.cost": "The expected cost of a case.",
    "Decision.tied_thresholds": "All the thresholds that are equally good.",
    "curve.models[].operator": "`>=` or `<=`. An adjusted curve has none.",
    "curve.models[].table": "A row for each threshold, unless `-o` is given. Adjusted, only `fpr` and `tpr`.",
    "threshold.models[].bootstrap": "The threshold's interval, and its rates corrected for optimism.",
    "compare.decisions": "The comparison at the cut-offs, which stands in place of `models` and `comparison`.",
    "report.models[].threshold": "The first of `thresholds`.",
    "report.models[].thresholds": "One for each cut-off.",
    "report.comparisons": "One for each horizon that has two or more scores.",
    "report.data": "The label and its classes, the filters, the costs, and the rows that were left out.",
    "report.notes": "The paragraphs of `--notes`.",
    "monitor.rows": "A row for each score and period, with the columns of `aurocs.credit.Monitoring`.",
    "readers.aucs": "Each reader's AUC.",
    "summary.rows": "A row for each score, group and cut-off.",
    "models": "One for each score.",
    "models[].absent": "The classes that have no curve, and are left out of the means.",
    "models[].auc": "The area under the ROC curve.",
    "models[].gini": "Twice the AUC, less 1.",
    "models[].cutoff": "The cut-off as a lender sees it, among the other approval rates.",
    "findings": "The sentences that the document leads with: at most six, with the worst news first.",
    "further_findings": "The rest of the findings.",
    "methods": "The sentences of the methods section.",
    "output": "With `--json`, the first file that `-o` wrote.",
    "provenance": "[The record](../guides/documents.md#the-record) of the command, its inputs and the versions.",
    "set_prevalence": "The prevalence that was set, if it is not the sample's.",
}
