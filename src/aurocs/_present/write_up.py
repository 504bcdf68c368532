"""One result in each of its forms: a document, JSON, lines for a terminal, a table and a plot."""

import datetime
import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeAlias, TypeVar

from aurocs._base.atomic import PathLike, expanded, require_writable
from aurocs._base.checks import given, number, refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.results import Savable, lazy, plain, to_json
from aurocs._base.table import Table
from aurocs._base.text import listing
from aurocs._documents import formats, terminal
from aurocs._documents.blocks import Block, Document, Figure, Heading, Notice
from aurocs._draw.saving import PICTURES, RASTERS, PictureFile

if TYPE_CHECKING:
    from aurocs._documents.word_template import Template

Shown = TypeVar("Shown", bound=Savable)

# Fields on their way to JSON. They are only ever written: code that needs a number takes the result that holds it.
Content: TypeAlias = Mapping[str, object]

SCHEMA_VERSION = 1
FORMATS = (*formats.DOCUMENTS, ".json")
_LONGEST_LINE = 200  # of the title block
# By the name of a result's class or of one of its bases, the module and the class that write it up.
_WRITE_UPS = {
    "Accuracy": "rates.AccuracyWriteUp",
    "AUCPrecision": "power.PlanWriteUp",
    "ClassComparison": "class_write_ups.ClassComparisonWriteUp",
    "ClassCurves": "class_write_ups.ClassCurvesWriteUp",
    "ClassEvaluation": "class_write_ups.ClassEvaluationWriteUp",
    "ClassReport": "class_write_ups.ClassReportWriteUp",
    "Comparison": "comparison.ComparisonWriteUp",
    "Concordance": "concordance.ConcordanceWriteUp",
    "Curves": "curve_write_up.CurvesWriteUp",
    "DecisionComparison": "paired_decisions.DecisionsWriteUp",
    "Discrimination": "ranking.DiscriminationWriteUp",
    "GeneralisedAUCs": "concordance.GeneralisedAUCsWriteUp",
    "Monitoring": "monitoring.MonitoringWriteUp",
    "Power": "power.PlanWriteUp",
    "RatePrecision": "power.PlanWriteUp",
    "ReaderStudy": "readers.ReadersWriteUp",
    "Report": "report.ReportWriteUp",
    "Summary": "summary.SummaryWriteUp",
    "Table": "tables.TableWriteUp",
    "Thresholds": "threshold_write_up.ThresholdsWriteUp",
}


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """What a front end adds to a result."""

    spell: Callable[[Message], str] = str  # puts the options in a warning in the front end's own terms
    warnings: Sequence[Message] = ()
    command: str | None = None  # which gives the result again
    digits: int | None = None
    plot: Mapping[str, Any] = field(default_factory=dict)  # options of the result's `plot`
    width: float | str | None = None
    height: float | str | None = None
    dpi: float | None = None
    font_size: float | None = None
    template: "Template | None" = None
    author: str | None = None
    date: str | None = None

    def with_title_block(
        self,
        paths: Sequence[PathLike],
        template: PathLike | None,
        author: object,
        date: object,
        prints_json: bool = False,
    ) -> "Presentation":
        """With the user's template and title block, which are checked against the files that will be written."""
        suffixes = {Path(path).suffix.lower() for path in paths}
        if ".docx" not in suffixes:
            refuse_given("unless a .docx file is written", template=template)
        if suffixes.isdisjoint(FORMATS) and not prints_json:
            refuse_given("unless a .html, .docx, .xlsx or .json file is written", author=author, date=date)
        day = str(date) if isinstance(date, datetime.date) else date
        own = None if template is None else _template(template, paths)
        return replace(self, template=own, author=_line("author", author), date=_line("date", day))


def _template(path: PathLike, outputs: Sequence[PathLike]) -> "Template":
    from aurocs._documents.word_template import Template

    template = Template.read(path)
    for output in outputs:
        if expanded(output).exists() and expanded(output).samefile(template.path):
            raise InputError(f"{str(output)!r} is an input, which is never overwritten. Write to another name.")
    return template


def _line(name: str, text: object) -> str | None:
    if text is None or (isinstance(text, str) and 0 < len(text.strip()) <= _LONGEST_LINE):
        return text and text.strip()
    found = f"has {len(text.strip()):,} characters" if isinstance(text, str) else f"is {text!r}"
    raise InputError(Option(name), f" {found}. Give text of 1 to {_LONGEST_LINE} characters, or leave it out.")


@dataclass(frozen=True)
class WriteUp(ABC, Generic[Shown]):
    result: Shown
    presentation: Presentation

    extra_formats: ClassVar[tuple[str, ...]] = ()  # ".csv" if it has a `table`, and `PICTURES` if it has a `figure`
    workbook_is_table: ClassVar[bool] = False

    @abstractmethod
    def write(self) -> Document:
        """The result as blocks."""

    @abstractmethod
    def content(self) -> Content:
        """The result as the fields of its JSON."""

    def table(self) -> Table:
        raise NotImplementedError

    def figure(self) -> Figure:
        raise NotImplementedError

    def findings(self) -> Sequence[str]:
        return ()

    def failure(self) -> str | None:
        """Why its gate failed, if it did."""
        return None

    def printed(self, *, is_saved: bool = False) -> Iterable[Block]:
        """What a terminal shows: the document, but for its title and its methods."""
        shown = [chapter for chapter in self.document.chapters if chapter.name != "methods"]
        for place, chapter in enumerate(shown):
            if place and chapter.title:
                yield Heading(chapter.title)
            yield from chapter.blocks

    def printed_content(self, outputs: Sequence[str]) -> Content:
        """The JSON that a command prints, once it has written these files."""
        content = self.to_dict()
        return content | {"output": outputs[0]} if outputs and "output" in content else content

    @lazy
    def document(self) -> Document:
        return replace(self.write(), author=self.presentation.author, date=self.presentation.date)

    @lazy
    def labelled(self) -> Self:
        """For a file that people read, in which variable labels name the columns."""
        if not (labels := self.result.variable_labels):
            return self
        from aurocs._present.variable_labels import labelled

        return replace(self, result=labelled(self.result, labels))

    @property
    def saved_document(self) -> Document:
        return self.with_warnings(self.document)

    def with_warnings(self, document: Document) -> Document:
        """A terminal gets them on their own, and a file's reader would otherwise never see them."""
        if not self.notice:
            return document
        *others, last = [chapter for chapter in document.chapters if chapter.name != "methods"]
        methods = [chapter for chapter in document.chapters if chapter.name == "methods"]
        return replace(document, chapters=[*others, replace(last, blocks=[*last.blocks, *self.notice]), *methods])

    @property
    def messages(self) -> Sequence[Message]:
        return self.presentation.warnings

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(map(self.presentation.spell, self.messages)))

    @property
    def notice(self) -> list[Block]:
        """The warnings, as a document gives them."""
        facts = list(dict.fromkeys(message.for_readers() for message in self.messages))
        return [Notice("Warnings", facts)] if facts else []

    def to_dict(self) -> dict[str, Any]:
        return self.as_json(self.content())

    def as_json(self, content: Content) -> dict[str, Any]:
        byline = given(author=self.presentation.author, date=self.presentation.date)
        return {"schema_version": SCHEMA_VERSION, "warnings": self.warnings, **byline, **plain(content)}

    def to_html(self) -> str:
        return formats.page_of(self.labelled.saved_document)

    def to_text(self) -> str:
        text = io.StringIO()
        terminal.write(self.printed(), text)
        return text.getvalue().rstrip()

    def with_title_block(self, path: PathLike, template: PathLike | None, author: object, date: object) -> Self:
        """For saving to this file."""
        checked_suffix(path, self.extra_formats)
        return replace(self, presentation=self.presentation.with_title_block([path], template, author, date))

    def save(self, path: PathLike) -> None:
        suffix = checked_suffix(path, self.extra_formats)
        if suffix == ".json":
            formats.write_text(to_json(self.to_dict()) + "\n", path)
        elif suffix == ".csv":
            self.table().to_csv(path)
        elif suffix == ".xlsx" and self.workbook_is_table:
            from aurocs._documents import excel

            excel.save_table(self.table(), path, self.presentation.author, self.presentation.date)
        elif suffix in PICTURES:
            self.save_figure(self.labelled.figure(), path)
        else:
            formats.save(self.labelled.saved_document, path, self.presentation.template)

    def save_figure(self, figure: Figure, path: PathLike) -> None:
        from matplotlib import rc_context

        from aurocs._draw.canvas import figure_of

        options = self.presentation
        dpi = options.dpi if Path(path).suffix.lower() in RASTERS else None
        file = PictureFile.checked(path, options.width, options.height, dpi)
        sizes: dict[Any, float] = (
            {} if options.font_size is None else {"font.size": number("font_size", options.font_size, 4, 40)}
        )
        with rc_context(sizes):
            file.write(figure_of(figure.drawn()))


def checked_suffix(path: PathLike, extra_formats: Sequence[str]) -> str:
    """Of a file that can be written."""
    suffix, known = Path(path).suffix.lower(), (*FORMATS, *extra_formats)
    if suffix not in known:
        shown = listing(known, most=len(known))
        raise InputError(f"{str(path)!r} does not say which format to write. End its name in one of {shown}.")
    require_writable(path)
    return suffix


def write_up_of(result: Savable, presentation: Presentation | None = None) -> WriteUp[Any]:
    """Only the module that it needs is loaded."""
    name = next(_WRITE_UPS[kind.__name__] for kind in type(result).__mro__ if kind.__name__ in _WRITE_UPS)
    module, _, kind = name.partition(".")
    found: WriteUp[Any] = getattr(import_module(f"{__package__}.{module}"), kind)(
        result, presentation or Presentation()
    )
    return found
