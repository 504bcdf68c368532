"""Which sections a report has, and in what order."""

from collections.abc import Mapping, Sequence
from typing import get_args

from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._evaluation.results import Audience
from aurocs._inputs.models import listed

# Each field's sections, in its order. One with nothing to show is left out.
SECTIONS: Mapping[Audience | None, Sequence[str]] = {
    None: (
        *("findings", "warnings", "ranking", "data", "notes", "lights", "horizons", "comparison", "curves"),
        *("threshold", "explorer", "gains", "calibration", "net_benefit", "backtest", "segments", "baseline"),
        "methods",
    ),
    "credit": (
        *("findings", "warnings", "notes", "lights", "data", "ranking", "horizons", "comparison", "curves", "gains"),
        *("calibration", "backtest", "baseline", "segments", "threshold", "explorer", "methods"),
    ),
    "clinical": (
        *("findings", "warnings", "ranking", "notes", "lights", "data", "flow", "horizons", "comparison", "curves"),
        *("distributions", "threshold", "paired_accuracy", "explorer", "calibration", "net_benefit", "backtest"),
        *("segments", "baseline", "methods"),
    ),
}
# The titles by which an author may know a section.
_OTHER_NAMES = {
    **dict.fromkeys(("accuracy", "cut_off", "cutoff"), "threshold"),
    **dict.fromkeys(("back_test", "calibration_by_grade"), "backtest"),
    **dict.fromkeys(("summary", "summary_of_lights"), "lights"),
    "discrimination": "ranking",
    "flow_diagram": "flow",
    "performance_over_time": "horizons",
    "participants": "data",
    "stability": "baseline",
    "subgroups": "segments",
}


def sections_for(audience: Audience | None, skip: str | Sequence[str] | None) -> tuple[str, ...]:
    if audience is not None:
        one_of("audience", audience, get_args(Audience))
    known = SECTIONS[audience]
    skipped = []
    for title in listed(skip):
        if not isinstance(title, str):
            raise InputError(Option("skip"), f" holds {title!r}. Give the names of sections.")
        name = title.lower().replace("-", "_").replace(" ", "_")
        name = _OTHER_NAMES.get(name, name)
        skipped.append(name if name in known else one_of("skip", title, known))
    return tuple(name for name in known if name not in skipped)
