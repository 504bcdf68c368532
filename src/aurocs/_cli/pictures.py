"""The size and resolution of a plot that a command writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from typer import Option

from aurocs._base.checks import number
from aurocs._cli import options
from aurocs._draw.chart import Size
from aurocs._draw.saving import PICTURES, PictureFile

Width = Annotated[str | None, Option(metavar="LENGTH", help="The plot's width, such as 85mm, 8.5cm or 3.5in.")]
Height = Annotated[str | None, Option(metavar="LENGTH", help="Its height, by default what it needs.")]
Dpi = Annotated[float | None, Option(metavar="N", help="The dots per inch of a .tiff or .png.  [default: 300]")]
FontSize = Annotated[float | None, Option(metavar="PT", help="The size of its labels, in points.  [default: 10]")]


@dataclass(frozen=True)
class Picture:
    file: PictureFile
    font_size: float | None

    @classmethod
    def if_asked(
        cls, output: Path | None, width: str | None, height: str | None, dpi: float | None, font_size: float | None
    ) -> Self | None:
        if output is None or output.suffix.lower() not in PICTURES:
            options.refuse_with("without a plot in -o", width=width, height=height, dpi=dpi, font_size=font_size)
            return None
        points = None if font_size is None else number("font_size", font_size, 4, 40)
        return cls(PictureFile.checked(output, width, height, dpi), points)

    def save(self, usual_size: Size, draw: Callable[..., object]) -> None:
        """Write what ``draw(ax=...)`` draws."""
        from matplotlib import rc_context

        from aurocs._draw import canvas

        with rc_context({} if self.font_size is None else {"font.size": self.font_size}):
            ax = canvas.offscreen(usual_size)
            draw(ax=ax)
            self.file.write(canvas.figure_of(ax))
