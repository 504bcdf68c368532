"""What the write-ups of all reports share: sections, whose findings come first."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from aurocs._base.messages import Message
from aurocs._base.results import lazy
from aurocs._documents.blocks import Document
from aurocs._present.section import Findings, Section
from aurocs._present.write_up import WriteUp

if TYPE_CHECKING:
    from aurocs._evaluation.class_report import ClassReport
    from aurocs._evaluation.report import Report

Reported = TypeVar("Reported", bound="Report | ClassReport")


class SectionedWriteUp(WriteUp[Reported]):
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

    @property
    def messages(self) -> Sequence[Message]:
        return (*self.result.messages, *self.presentation.warnings)

    @property
    def saved_document(self) -> Document:
        """It has its warnings already."""
        return self.document
