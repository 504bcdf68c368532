"""The report as users hold it."""

import copy
import html
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aurocs._analysis.curve.roc import ROC
from aurocs._base.atomic import PathLike, replacing
from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import Message
from aurocs._base.results import Result, lazy, to_json
from aurocs._base.types import ColumnLike, Direction, Missing
from aurocs._inputs.models import one_or_more_models
from aurocs._inputs.sample import Sample, read_sample

if TYPE_CHECKING:
    from aurocs._report.study import Origin, Settings, Study

SUFFIXES = (".html", ".htm", ".json")


@dataclass(frozen=True, repr=False, eq=False)
class Report(Result):
    """The outcome of `report`. A notebook shows it as the page."""

    _study: "Study"
    _content: dict[str, Any]

    @property
    def findings(self) -> tuple[str, ...]:
        """The sentences that the page leads with."""
        return tuple(self._content["findings"])

    @property
    def warnings(self) -> tuple[str, ...]:
        """Every warning that arose, as the page lists them."""
        return tuple(self._content["warnings"])

    @lazy
    def _page(self) -> str:
        from aurocs._report.html import render

        with collecting_warnings():  # the content already holds them
            return render(self._study, self._content)

    def to_html(self) -> str:
        """The page, which works offline and needs no other file."""
        return self._page

    def to_dict(self) -> dict[str, Any]:
        """The content, as in the JSON file."""
        return copy.deepcopy(self._content)

    def save(self, path: PathLike) -> None:
        """Write the page to a ``.html`` file, or its content to a ``.json`` file."""
        suffix = Path(path).suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"{str(path)!r} does not say which format to write. End its name in .html or .json.")
        with replacing(path) as scratch:
            scratch.write_text(
                to_json(self._content) + "\n" if suffix == ".json" else self._page, "utf-8", "xmlcharrefreplace"
            )

    def __repr__(self) -> str:
        return "\n".join([f"<Report {self._content['title']!r}>", *self.findings])

    def _repr_html_(self) -> str:
        frame = 'title="Report" sandbox="allow-scripts" style="width: 100%; height: 80vh; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self._page)}"></iframe>'


def report(
    labels: ColumnLike,
    scores: Any,
    *,
    data: Any = None,
    positive: Any = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Any] | Mapping[Any, Iterable[Any]] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
    by: Any = None,
    threshold: Any = None,
    prevalence: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    baseline: ROC | Mapping[Any, ROC] | None = None,
    title: str | None = None,
    confidence_level: float = 0.95,
    replicates: int = 2000,
    seed: int = 0,
) -> Report:
    """Analyse one score or several, for a page that can be handed in.

    Arguments that are not listed here are those of `compare`, `roc_by_group` and `ROC.best_threshold`.

    Parameters
    ----------
    scores : one column, or several as for `compare`
    threshold : optional
        The first score's threshold, or a mapping by name. By default the cheapest for the costs, or
        without costs the one with the best Youden's index.
    baseline : ROC, optional
        The first score's earlier curve, such as the development sample's, or a mapping by name.
    title : str, optional
    replicates, seed : int
        For the curves' confidence bands.

    Examples
    --------
    >>> page = report([1, 1, 0, 0], [2, 1, 2, 1], counts=[70, 30, 200, 800])
    >>> page.findings[-1]
    'Flagging score >= 2 catches 70.0% of the positives, and wrongly flags 20.0% of the negatives.'
    """
    command = _as_call(locals())
    from aurocs._report.study import Origin, Settings

    settings = Settings(
        threshold=threshold,
        prevalence=prevalence,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        baseline=baseline,
        title=title,
        confidence_level=confidence_level,
        replicates=replicates,
        seed=seed,
    )
    models, design = (
        one_or_more_models(scores, data, direction, order),
        {"weights": weights, "counts": counts, "clusters": clusters},
    )
    if not models:
        raise InputError("scores is empty. Give at least one score.")
    sample = read_sample(labels, models, data=data, positive=positive, by=by, missing=missing, **design)
    return report_of(sample, settings, Origin(command))


def report_of(
    sample: Sample,
    settings: "Settings",
    origin: "Origin",
    earlier_warnings: Iterable[Message] = (),
    reword: Callable[[Message], str] = str,
) -> Report:
    from aurocs._report.content import content
    from aurocs._report.entries import both_intervals_shown
    from aurocs._report.study import study

    with collecting_warnings() as warnings, both_intervals_shown():
        warnings += earlier_warnings
        results = study(sample, settings, origin)
        texts: list[str] = []
        finished = Report(results, content(results, texts))
    for message in warnings:
        warn(message)
    texts[:] = map(reword, warnings)
    return finished


def _as_call(arguments: dict[str, Any]) -> str:
    """The call to `report`, with each argument's own name standing for any data."""

    def is_option(value: Any, depth: int = 0) -> bool:
        if isinstance(value, list | tuple | dict) and len(value) <= 100 and depth < 2:
            return all(is_option(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value))
        return isinstance(value, str | int | float)

    def shown(name: str) -> str:
        is_column = name in ("labels", "scores", "weights", "counts", "clusters", "by") and arguments["data"] is None
        return repr(arguments[name]) if is_option(arguments[name]) and not is_column and name != "data" else name

    defaults = report.__kwdefaults__ or {}
    given = [
        name for name, default in defaults.items() if arguments[name] is not default and shown(name) != repr(default)
    ]
    return (
        f"aurocs.report({', '.join([shown('labels'), shown('scores'), *(f'{name}={shown(name)}' for name in given)])})"
    )
