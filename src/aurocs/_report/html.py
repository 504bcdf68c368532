"""The report as one page that needs nothing else."""

import warnings
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aurocs._analysis.charts.score_charts import FARTHEST
from aurocs._analysis.curve.roc import tally_of
from aurocs._base import text
from aurocs._draw import canvas
from aurocs._report import prose
from aurocs._report.entries import Entry
from aurocs._report.explorer import explorer_data
from aurocs._report.study import Model, Study

_SQUARE, _WIDE = (4.4, 4.4), (4.4, 3.7)


def render(study: Study, content: Entry) -> str:
    salts = count()

    def picture(plot: Callable[..., Any], *arguments: Any, wide: bool = False, **options: Any) -> Markup:
        ax = canvas.offscreen(_WIDE if wide else _SQUARE)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, in fonts of its own
            plot(*arguments, ax=ax, **options)
            return Markup(canvas.as_svg(ax, f"figure {next(salts)}"))

    environment = Environment(
        loader=PackageLoader("aurocs._report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: text.printable(value) if type(value) is str else value,
    )
    environment.filters.update(
        {name: getattr(text, name) for name in ("amount", "exact", "level", "percent", "rounded")}
    )
    settings = study.settings
    explorer = {
        "models": [explorer_data(model) for model in study.models],
        "prevalence": settings.prevalence,
        "costs": [1, 1] if settings.cost_fp is None else [float(settings.cost_fp), float(settings.cost_fn or 0)],
    }
    return environment.get_template("report.html").render(
        report=content,
        level=text.level(settings.confidence_level),
        models=[entry | {"live": model} for entry, model in zip(content["models"], study.models, strict=True)],
        comparison=study.comparison,
        explorer=explorer,
        picture=picture,
        has_axis=_has_axis,
        against_baseline=_against_baseline,
        prose=prose,
        asset=lambda name: Markup((files("aurocs._report") / "page" / name).read_text("utf-8")),
    )


def _has_axis(model: Model) -> bool:
    return bool((np.abs(tally_of(model.curve).scores.astype(np.float64, copy=False)) < FARTHEST).any())


def _against_baseline(model: Model, ax: Any) -> None:
    assert model.baseline is not None
    model.curve.plot(ax=ax, label="Current")
    model.baseline.plot(ax=ax, label="Baseline")
