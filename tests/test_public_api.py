"""What programs may rely on. No line of the snapshot may ever go or change.

To add the lines for something new, run `python tests/test_public_api.py`.
"""

import dataclasses
import inspect
import json
import tempfile
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from typer.testing import CliRunner

import aurocs
from aurocs._cli.app import app
from oracles import binormal

SNAPSHOT = Path(__file__).parent / "data/public_api.txt"
MODULES = ["aurocs", "aurocs.credit", "aurocs.metrics", "aurocs.power"]
if find_spec("pyspark"):
    MODULES.append("aurocs.spark")


def parameters(name, function):
    yield f"{name}()"
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        default = "" if each.default is each.empty else f"={each.default!r}"
        where = {each.POSITIONAL_OR_KEYWORD: f"{place}: ", each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(
            each.kind, ""
        )
        if each.name != "self" and not each.name.startswith("_"):
            yield f"{name}({where}{each.name}{default})"


def members(name, kind):
    yield from (
        f"{name} is a {base.__name__}"
        for base in kind.__mro__[1:]
        if base.__name__ in (*aurocs.__all__, "Mapping", "ValueError", "UserWarning", "float")
    )
    if kind in (
        aurocs.Censored,
        aurocs.Confusion,
        aurocs.ROCAccumulator,
        aurocs.MulticlassAccumulator,
        aurocs.MultilabelAccumulator,
    ):
        yield from parameters(name, kind)
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    own = {member for base in kind.__mro__ if base.__module__.startswith("aurocs") for member in vars(base)}
    for member in (member for member in own.union(fields) if not member.startswith("_")):
        value = getattr(kind, member, None)
        yield from parameters(f"{name}.{member}", value) if inspect.isfunction(value) else [f"{name}.{member}"]


def python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield from (
                members(path, value)
                if inspect.isclass(value)
                else parameters(path, value)
                if callable(value)
                else [path]
            )


def flags():
    root = typer.main.get_command(app)
    for name, command in {"": root, **root.commands}.items():
        for option in command.params:
            required = ["required"] if option.required else []
            default = [f"default {option.default}"] if option.default else []
            for spelling in option.opts:
                # A flag that may be repeated can also be given once, so becoming repeatable breaks nothing.
                yield " ".join(["flag", "aurocs", name, spelling, *required, *default])
                if option.multiple:
                    yield " ".join(["flag", "aurocs", name, spelling, *required, "repeatable", *default])


def paths(prefix, value):
    if isinstance(value, dict) and not prefix.endswith(
        (".key", ".values", "concordance.table")
    ):  # those keys are the user's names
        for key, item in value.items():
            yield f"{prefix}.{key}"
            yield from paths(f"{prefix}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from paths(f"{prefix}[]", item)


def json_fields(folder):
    labels, scores = binormal(40)
    path = folder / "data.csv"
    np.savetxt(
        path,
        np.c_[labels, 1 / (1 + np.exp(-scores)), scores.round(), np.arange(40) % 2],
        delimiter=",",
        header="y,a,b,g",
        comments="",
    )
    source = [str(path), "--label", "y", "--score", "a"]
    loans = folder / "loans.csv"
    frame = pd.read_csv(Path(__file__).parents[1] / "examples/data/follow_up.csv")
    frame.assign(term=frame.index % 2).to_csv(loans)
    followed = [str(loans), "--label", "status", "--positive", "default", "--competing", "repaid", "--score", "pd_new"]
    followed += ["--time", "months", "--horizon", "12"]
    losses = [str(loans), "--where", "status=default", "--label", "lgd", "--score", "lgd_estimate"]
    limits = folder / "limits.toml"
    limits.write_text("psi = { amber = 0.1, red = 0.25 }")
    credit = ["--pd", "a", "--initial-auc", "0.7"]
    earlier = ["--baseline", str(path), "--limits", str(limits)]
    for arguments in (
        ["auc", *source, *credit],
        ["threshold", *source, "--score", "b", "--for", "credit"],
        ["monitor", *source, *credit, *earlier, "--by", "g"],
        ["report", *source, *credit, *earlier, "--score", "b", "--for", "credit", "--replicates", "20"],
        ["auc", *source, "--by", "g", "--fail-under", "0.5"],
        ["curve", *source],
        ["threshold", *source, "--bootstrap", "--replicates", "20"],
        ["compare", *source, "--baseline", "b", "--fail-if-worse"],
        ["report", *source, "--score", "b", "--by", "g", "--baseline", str(path), "--replicates", "20"],
        ["report", *source, "--probability", "a", "--for", "clinical", "--skip", "curves"],
        ["report", *followed, "--omit-missing", "--skip", "curves"],
        ["auc", *followed, "--by", "term"],
        ["concordance", *followed, "--score", "pd_old"],
        ["concordance", *losses, "--ecb", "--initial-auc", "0.7"],
        ["summary", *source, "--all-scores", "--criterion", "youden"],
        ["compare", *source, "--score", "b", "--at", "0.5"],
        ["readers", *source, "--score", "b", "--model", "g"],
        ["auc", *source, "--covariate", "g", "--replicates", "20"],
        ["confusion", "--tp", "1", "--fp", "2", "--fn", "3", "--tn", "4"],
        *(
            ["power", *plan, "0.8"]
            for plan in (["--auc", "0.7", "--power"], ["--auc", "0.7", "--width"], ["--rate", "0.7", "--width"])
        ),
    ):
        yield from paths(f"json {arguments[0]} ", json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout))


def table_columns():
    labels, scores = binormal(100)
    curve, groups = (
        aurocs.roc(labels, 1 / (1 + np.exp(-scores))),
        aurocs.roc_by_group(labels, scores, by=np.arange(100) % 2),
    )
    resampled, point = curve.bootstrap(replicates=20), curve.at(0.5)
    results = [
        curve,
        point,
        groups,
        groups.average(),
        curve.calibration(),
        resampled.best_threshold(),
        aurocs.credit.psi(scores, scores),
        aurocs.credit.information_value(labels, scores),
    ]
    results += [
        aurocs.compare(labels, {"a": scores, "b": -scores}),
        aurocs.roc_multiclass(labels, np.c_[-scores, scores]),
        aurocs.roc_multilabel(np.c_[labels, labels], np.c_[-scores, scores]),
    ]
    two = {"a": scores, "b": scores.round()}
    decisions = aurocs.compare_decisions(labels, two, thresholds=0.5)
    results += [decisions, aurocs.reader_study(labels, two), aurocs.adjusted_roc(labels, scores, strata=scores > 0)]
    tables = {f"{type(result).__name__}.table": result.table() for result in results}
    tables |= {
        method.__qualname__: method() for method in (curve.gains, curve.net_benefit, point.bayes, resampled.band)
    }
    outcome = aurocs.Censored(np.arange(100) % 9, labels)
    tables["auc_over_time"] = aurocs.auc_over_time(outcome, scores, horizons=[4])
    tables["Calibration.table(bins)"] = curve.calibration().table(bins=4)
    tables["Calibration.smooth"] = curve.calibration().smooth()
    tables["summary"] = aurocs.summary(labels, two, thresholds=0.5)
    tables["DecisionComparison.swaps"] = decisions.swaps()
    tables["auc_by_group"] = aurocs.auc_by_group(labels, scores, by=np.arange(100) % 2)
    tables["monitor"] = aurocs.credit.monitor(labels, scores, by=np.arange(100) % 2, baseline=curve)
    for name, table in (tables | {"grade_table": aurocs.credit.grade_table(labels, scores > 0)}).items():
        yield from (f"column {name} {column}" for column in table)
    for result in results:
        yield from (f"key {type(result).__name__}.to_dict {key}" for key in result.to_dict())


def surface():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        return {*python_names(), *flags(), *json_fields(Path(folder)), *table_columns()}


def test_nothing_public_is_removed_changed_or_added_unseen():
    promised = {
        line
        for line in SNAPSHOT.read_text().splitlines()
        if "aurocs.spark" in MODULES or not line.startswith("aurocs.spark")
    }
    found = surface()
    assert sorted(promised - found) == [], "these were released, and must keep working"
    assert sorted(found - promised) == [], "these would be promised for good; if that is meant, update the snapshot"


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(surface().union(SNAPSHOT.read_text().splitlines()))))
