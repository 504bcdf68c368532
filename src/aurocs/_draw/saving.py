"""A figure as the file that a journal asks for. matplotlib is imported only to write it."""

from contextlib import nullcontext
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from aurocs._base.atomic import PathLike, buffered
from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.messages import HAS_NO_EFFECT, Option
from aurocs._base.text import listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from PIL.Image import Image

RASTERS = (".png", ".tif", ".tiff")
PICTURES = (*RASTERS, ".pdf", ".svg")

_UNITS_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_LEAST_INCHES, _MOST_INCHES = 1.5, 50
_USUAL_DPI = 300
_MOST_PIXELS = 150_000_000
_PILLOW_OPTIONS = {"png": {"format": "png"}, "tif": {"format": "tiff", "compression": "tiff_lzw"}}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class PictureFile:
    """Where and how large to write a figure. Lengths are in inches."""

    path: PathLike
    width: float | None
    height: float | None
    dpi: float

    @classmethod
    def checked(
        cls, path: PathLike, width: float | str | None, height: float | str | None, dpi: float | None
    ) -> "PictureFile":
        suffix = Path(path).suffix.lower()
        if suffix not in PICTURES:
            raise InputError(f"{str(path)!r} names no format of a figure. End it with one of {listing(PICTURES)}.")
        if dpi is not None and suffix not in RASTERS:
            raise InputError(Option("dpi"), HAS_NO_EFFECT, f"on a {suffix} file, which has no pixels. Leave it out.")
        resolution = _USUAL_DPI if dpi is None else number("dpi", dpi, 50, 2400)
        return cls(path, _inches("width", width), _inches("height", height), resolution)

    def write(self, figure: "Figure") -> None:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        from aurocs._draw.layout import fit, resized, truetype_fonts

        kind = Path(self.path).suffix[1:4].lower()
        at_size = resized(figure, self.width, self.height) if self.width or self.height else nullcontext()
        # A user's own "tight" would change the size that was asked for, and with no salt an SVG's ids are random.
        settings = rc_context({"savefig.bbox": "standard", "svg.hashsalt": "aurocs"})
        with at_size, settings, buffered(self.path) as file, truetype_fonts(file):
            fit(figure)  # once, and not again in the `savefig` of a figure of ours
            if kind in _PILLOW_OPTIONS:
                _pixels(figure, self.dpi).save(file, dpi=(self.dpi, self.dpi), **_PILLOW_OPTIONS[kind])
            else:
                Figure.savefig(figure, file, format=kind, metadata=_UNDATED[kind])


def _pixels(figure: "Figure", dpi: float) -> "Image":
    """On white and without the alpha channel that matplotlib writes, which journals refuse."""
    from matplotlib.figure import Figure
    from PIL import Image

    count = figure.get_figwidth() * figure.get_figheight() * dpi**2
    if count > _MOST_PIXELS:
        raise InputError(
            f"The figure would have {count:,.0f} pixels, over the limit of {_MOST_PIXELS:,}. Give a smaller ",
            Option("dpi"),
            " or size.",
        )
    raw = BytesIO()
    Figure.savefig(figure, raw, format="rgba", dpi=dpi, facecolor="white", transparent=False)
    columns = int(figure.get_figwidth() * dpi + 1e-8)
    size = columns, raw.getbuffer().nbytes // (4 * columns)
    return Image.frombytes("RGB", size, raw.getvalue(), "raw", "RGBX")


def _inches(name: str, length: float | str | None) -> float | None:
    if length is None:
        return None
    inches = _parsed(name, length) if isinstance(length, str) else number(name, length)
    if not _LEAST_INCHES <= inches <= _MOST_INCHES:
        raise InputError(
            Option(name),
            f" is {inches:.4g} inches. Give from {_LEAST_INCHES} to {_MOST_INCHES} inches, or name a unit, as in 85mm.",
        )
    return inches


def _parsed(name: str, length: str) -> float:
    text = length.strip().lower()
    unit = text[-2:] if text[-2:] in _UNITS_PER_INCH else "in"
    try:
        return float(text.removesuffix(unit)) / _UNITS_PER_INCH[unit]
    except ValueError:
        raise InputError(Option(name), f" is {length!r}. Give a length such as 85mm, 8.5cm or 3.5in.") from None


def save_figure(
    figure: "Axes | Figure",
    path: PathLike,
    *,
    width: float | str | None = None,
    height: float | str | None = None,
    dpi: float | None = None,
) -> None:
    """Write a figure at the size and resolution that a journal asks for, and leave it as it was.

    Text keeps its size in points. A PDF has TrueType fonts and none of Type 3. A TIFF is RGB, with LZW compression.

    Parameters
    ----------
    figure : matplotlib Axes or Figure
        What a `plot` returned, or a figure of your own.
    path : str or path
        A ``.pdf``, ``.tif``, ``.tiff``, ``.png`` or ``.svg`` file, which is written whole or not at all.
    width, height : float or str, optional
        In inches, or with a unit, as in "85mm", "8.5cm" or "3.5in". With `width` alone the plot keeps its shape,
        and a figure that `plot` made gains the height that its legend needs.
    dpi : float, default 300
        The dots per inch of a TIFF or a PNG.

    Raises
    ------
    InputError
        If the format is none of those, a length or `dpi` is out of range, `dpi` is given for a PDF or an SVG,
        or the path's folder does not exist.

    Warns
    -----
    ROCWarning
        If the figure is too short to hold a legend.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from aurocs import roc
    >>> ax = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).plot()
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_figure(ax, pathlib.Path(folder, "roc.tiff"), width="85mm", dpi=600)
    """
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    whole = figure.get_figure(root=True) if isinstance(figure, Axes) else figure
    if not isinstance(whole, Figure):
        raise InputError(f"figure is a {type(figure).__name__}. Give what plot() returned, or a matplotlib Figure.")
    PictureFile.checked(path, width, height, dpi).write(whole)
