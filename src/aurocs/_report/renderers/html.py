"""A document as one page that needs nothing else."""

import warnings
from importlib.resources import files
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aurocs._base.text import printable
from aurocs._draw import canvas
from aurocs._report.blocks import Document, Explorer, Figure
from aurocs._report.cells import text_of

_SQUARE = (4.4, 4.4)
_WIDE = (4.4, 3.7)


def render(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    figure_numbers = count()
    return environment.get_template("report.html").render(
        document=document,
        explorers=[block for each in document.chapters for block in each.blocks if isinstance(block, Explorer)],
        kind_of=lambda block: type(block).__name__,
        text_of=text_of,
        svg_of=lambda figure: _svg(figure, next(figure_numbers)),
        data_of=_explorer_data,
        asset=_asset,
    )


def _svg(figure: Figure, number: int) -> Markup:
    ax = canvas.offscreen(_WIDE if figure.is_wide else _SQUARE)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, in fonts of its own
        figure.draw(ax=ax)
        return Markup(canvas.as_svg(ax, f"figure {number}"))


def _explorer_data(explorer: Explorer) -> dict[str, object]:
    curves = [make() for make in explorer.curves]
    return {
        "models": [
            {
                "name": curve.name,
                "rules": curve.rules,
                "tp": curve.tp,
                "fp": curve.fp,
                "start": curve.start,
                "isComplete": curve.is_complete,
            }
            for curve in curves
        ],
        "prevalence": explorer.prevalence,
        "costs": explorer.costs,
    }


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "page" / name).read_text("utf-8"))
