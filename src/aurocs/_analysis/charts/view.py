"""What a chart is drawn from: a curve, and what the user asked to see of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, get_args

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import given, number, one_of, proportion
from aurocs._base.choices import AUCMethod, ReferenceLines
from aurocs._base.errors import InputError
from aurocs._base.messages import HAS_NO_EFFECT, Option
from aurocs._base.types import Floats
from aurocs._stats.areas.points import Points
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance, check_method


@dataclass(frozen=True, eq=False)
class PlottedCurve:
    """A tally, with what the user's curve computes of it once, and only if a plot needs it."""

    named: NamedTally
    auc: float
    points: Callable[[], Points]
    outline: Callable[[], Points]  # enough of the points for a ROC or a CAP curve
    auc_variance: Callable[[], AUCVariance]
    hull: Callable[[], Tally]

    @property
    def tally(self) -> Tally:
        return self.named.tally

    @property
    def fpr(self) -> Floats:
        return self.points()[0]

    @property
    def tpr(self) -> Floats:
        return self.points()[1]

    @property
    def prevalence(self) -> float:
        return self.tally.class_shares[0]


@dataclass(frozen=True)
class View:
    """Each field but `name` is the option of `ROC.plot` of that name, and holds its default unless it was given."""

    name: str = ""  # the curve's, in the legend
    band: bool | None = None
    interval: bool = False
    confidence_level: float | None = None
    method: AUCMethod | None = None
    clip: float | None = None
    log_fpr: bool = False
    log_score: bool = False
    class_names: tuple[str, str] | None = None
    binned: bool = False
    grid: bool = True
    reference_lines: ReferenceLines = "all"
    sizes: bool = False
    risk_range: Sequence[float] | None = None

    @classmethod
    def of_call(cls, arguments: Mapping[str, Any]) -> Self:
        """From a plot method's `locals()`, those that it has."""
        options = (field.name for field in fields(cls) if field.name != "name")
        return cls(**{name: arguments[name] for name in options if name in arguments})

    def given(self) -> Mapping[str, object]:
        """The options that were given, by name."""
        options = [field.name for field in fields(self) if field.name not in ("name", "grid", "reference_lines")]
        chosen = given(**{name: getattr(self, name) for name in options})
        return chosen if self.reference_lines == "all" else chosen | {"reference_lines": self.reference_lines}

    def check(self, kind: str) -> None:
        has_band = self.band or (kind == "calibration" and self.band is None)
        proportion("confidence_level", self.level)
        if self.confidence_level is not None and not (self.interval or has_band):
            raise InputError(
                Option("confidence_level"), HAS_NO_EFFECT, "without ", Option("interval"), " or a band. Leave it out."
            )
        if self.method is not None and not self.interval:
            raise InputError(Option("method"), HAS_NO_EFFECT, "without ", Option("interval"), ". Leave it out.")
        if self.clip is not None and self.binned:
            raise InputError(Option("clip"), HAS_NO_EFFECT, "with ", Option("binned"), ". Leave it out.")
        if self.clip is not None and not has_band:
            raise InputError(Option("clip"), HAS_NO_EFFECT, "without ", Option("band"), ". Leave it out.")
        if self.clip is not None and not 0 < number("clip", self.clip) < 0.5:
            raise InputError(Option("clip"), f" is {self.clip}. Give a number above 0 and under 0.5, such as 0.001.")
        check_method(self.method)
        one_of("reference_lines", self.reference_lines, get_args(ReferenceLines))
        checked_risk_range(self.risk_range)
        names = self.class_names
        if names is not None and not (isinstance(names, tuple | list) and len(names) == 2):
            raise InputError(Option("class_names"), f" is {names!r}. Give two names, the positives' first.")

    @property
    def level(self) -> float:
        return 0.95 if self.confidence_level is None else self.confidence_level

    @property
    def classes(self) -> tuple[str, str]:
        return self.class_names or ("Positives", "Negatives")


def checked_risk_range(risks: Sequence[float] | None) -> tuple[float, float] | None:
    if risks is None:
        return None
    if isinstance(risks, tuple | list) and len(risks) == 2:
        low, high = (number("risk_range", risk) for risk in risks)
        if 0 <= low < high < 1:
            return low, high
    raise InputError(
        Option("risk_range"),
        f" is {risks!r}. Give the lowest and the highest risk, from 0 to under 1, such as 0.05 and 0.5.",
    )
