"""What the write-ups of reports and of monitoring share: sections, whose findings come first, and a record."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from aurocs._base.messages import Message
from aurocs._base.results import lazy
from aurocs._documents.blocks import Chapter, Document
from aurocs._inputs.sources import Fingerprint
from aurocs._present.section import Findings, Section
from aurocs._present.write_up import WriteUp

if TYPE_CHECKING:
    from aurocs._evaluation.class_report import ClassReport
    from aurocs._evaluation.report import Report
    from aurocs.credit._monitoring_table import Monitoring

Sectioned = TypeVar("Sectioned", bound="Report | ClassReport | Monitoring")
Reported = TypeVar("Reported", bound="Report | ClassReport")


class SectionedWriteUp(WriteUp[Sectioned]):
    @abstractmethod
    def _write_sections(self) -> dict[str, Section]:
        """By name, in their order."""

    @lazy
    def _sections(self) -> dict[str, Section]:
        return self._write_sections()

    @lazy
    def _findings(self) -> Findings:
        return Findings(self._sections.values())

    def findings(self) -> list[str]:
        return self._findings.leading

    def _chapters(self, *, with_findings: bool = True) -> list[Chapter]:
        """One for each section that has something to show."""
        chapters = []
        for name, section in self._sections.items():
            if blocks := (self._findings.with_the_rest(section) if with_findings else section).blocks:
                chapters.append(Chapter(name, section.title, blocks))
        return chapters

    @property
    def _command(self) -> str:
        return self.presentation.command or self.result.call

    def _with_template(self, inputs: Iterable[Fingerprint]) -> tuple[Fingerprint, ...]:
        """That is the one input that a result does not know of."""
        template = self.presentation.template
        return tuple(inputs) if template is None else (*inputs, Fingerprint(template.name, template.sha256))


class AnyReportWriteUp(SectionedWriteUp[Reported]):
    """A report keeps its own warnings, and opens with them and its findings unless those are left out."""

    def _body(self) -> list[Chapter]:
        """All but the methods."""
        shown = self.result.sections
        opening = self._findings.blocks if "findings" in shown else []
        if "warnings" in shown:
            opening += self.notice
        chapters = self._chapters(with_findings="findings" in shown)
        return [Chapter("findings", "Findings", opening), *chapters] if opening else chapters

    @property
    def messages(self) -> Sequence[Message]:
        return (*self.result.messages, *self.presentation.warnings)

    @property
    def saved_document(self) -> Document:
        return self.document
