"""The commands that are run to find the JSON's fields. An option that brings new fields needs a variant here."""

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
        Variant("costs", f"{CRP} --cost-fn 8 --cost-fp 1 {FEW}"),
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
    "compare --task": [
        Variant("", f"{WINES} --score 'new_*'"),
        Variant("`--fail-if-worse`", f"{WINES} --baseline 'new_*' --margin 0.01 --fail-if-worse"),
    ],
    "report --task": [Variant("", WINES), Variant("several scores", f"{WINES} --score 'new_*'")],
}

GROUP_COLUMNS = {"booked", "sex", "verification_status"}  # those of the examples, which the reference shows as COL
# The objects whose keys come from the data or the options, and what those keys are.
KEYED = {
    "corrected": "[rate](#the-rates)",
    "estimates": "name",
    "key": "column",
    "libraries": "library",
    "limits": "measure",
    "rates": "[rate](#the-rates)",
    "reference": "column",
    "table": "column",
    "values": "name",
}
