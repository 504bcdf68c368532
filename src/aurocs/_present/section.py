"""A document's sections, what they are written from, and how they are put together."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TypeVar

from aurocs._analysis.curve.ranking import Description
from aurocs._base.text import amount, capital, exact, percent, printable
from aurocs._base.version import __version__
from aurocs._documents.blocks import Block, Bullets, Chapter, Document, Heading, Paragraph, References, about, flattened
from aurocs._evaluation.results import Assessment, Study
from aurocs._present import prose
from aurocs._present.references import cited_in
from aurocs._present.words import GENERAL, WORDS, Words

Part = TypeVar("Part")

RESTATED = "†"
MOST_FINDINGS = 6
_MOST_ANSWERS = 3  # so that half of the places are always open to bad news


class News(IntEnum):
    """How bad a finding is for the score, the worst first."""

    BAD = 1  # a red light, or a test that it failed
    DOUBT = 2  # an amber light, a check that could not be made, or a reason to distrust the other findings
    PLAIN = 3  # a figure that is neither good nor bad
    GOOD = 4  # a check that it passed


class Topic(IntEnum):
    """What a finding is about, in the order in which a report tells news that is equally bad."""

    RANKING = 1
    WHOLE_SAMPLE = 2
    SEGMENTS = 3
    DECISION = 4


@dataclass(frozen=True)
class Finding:
    topic: Topic
    text: str
    news: News = News.PLAIN
    is_answer: bool = False  # to what the reader asked, so that no other news can push it off the first page


@dataclass(frozen=True, kw_only=True)
class Section:
    """One that has no blocks is not shown."""

    title: str = ""
    blocks: Sequence[Block] = ()
    findings: Sequence[Finding] = ()
    methods: Sequence[str] = ()


class Findings:
    """The few findings that a document leads with. Each of the others opens its own section, so none is lost."""

    def __init__(self, sections: Iterable[Section]) -> None:
        self._sections = list(sections)
        answers = [finding for section in self._sections for finding in section.findings if finding.is_answer]
        # Where news is equally bad, each section has one say before any has a second.
        claims = [
            ((finding not in answers[:_MOST_ANSWERS], finding.news, turn, finding.topic), finding)
            for section in self._sections
            for turn, finding in enumerate(sorted(section.findings, key=lambda finding: finding.news))
        ]
        ranked = list(dict.fromkeys(finding for _, finding in sorted(claims, key=lambda claim: claim[0])))
        self._further = ranked[MOST_FINDINGS:]
        leading = [each for section in self._sections for each in section.findings if each not in self._further]
        self.leading = [each.text for each in sorted(dict.fromkeys(leading), key=lambda each: (each.news, each.topic))]

    @property
    def further(self) -> list[str]:
        return [finding.text for finding in self._further]

    @property
    def signpost(self) -> list[str]:
        """A sentence that says where the bad news goes on, if it does."""
        concerns = [finding for finding in self._further if finding.news <= News.DOUBT]
        titles = [f"“{each.title}”" for each in self._sections if any(finding in concerns for finding in each.findings)]
        if not titles:
            return []
        count = "One more point of concern is" if len(concerns) == 1 else f"{len(concerns)} more points of concern are"
        return [f"{count} under {prose.series(titles, 'and', most=len(titles))}."]

    @property
    def blocks(self) -> list[Block]:
        if not self.leading:
            return []
        return [Bullets(self.leading), Paragraph(self.signpost)] if self.signpost else [Bullets(self.leading)]

    def with_the_rest(self, section: Section) -> Section:
        """The section, opened by those of its findings that neither lead the document nor stand in it already."""
        said = " ".join(
            sentence
            for block in flattened(section.blocks)
            for sentence in (block.sentences if isinstance(block, Paragraph) else getattr(block, "notes", ()))
        )
        unsaid = [each.text for each in section.findings if each in self._further and each.text not in said]
        return replace(section, blocks=[Paragraph(unsaid), *section.blocks]) if unsaid else section


@dataclass(frozen=True)
class Context:
    """The scores that a section is about, and the words that it has for them."""

    models: Sequence[Assessment]
    study: Study
    sections: Collection[str] = ()  # of a report, the others that are shown

    @property
    def words(self) -> Words:
        return WORDS[self.study.audience]

    @property
    def is_censored(self) -> bool:
        return self.models[0].description.follow_up is not None

    @property
    def horizons(self) -> list[float]:
        return sorted({model.horizon for model in self.models if model.horizon is not None})

    def at(self, horizon: float) -> "Context":
        return replace(self, models=[model for model in self.models if model.horizon == horizon])

    @property
    def estimator(self) -> str:
        """Of a risk under censoring."""
        follow_up = self.models[0].description.follow_up
        return "Aalen-Johansen" if follow_up and follow_up.competing else "Kaplan-Meier"

    @property
    def cited_estimator(self) -> str:
        return "Kaplan and Meier's (1958)" if self.estimator == "Kaplan-Meier" else "Aalen and Johansen's (1978)"

    def censoring_methods(self, horizon: str | None = None) -> list[str]:
        """`horizon` says until when the rows were followed, if more is known than the number."""
        follow_up, words = self.models[0].description.follow_up, self.words
        if follow_up is None:
            return []
        times = prose.series([exact(time) for time in self.horizons], "or", most=len(self.horizons))
        return [
            f"The outcome is the event by {horizon or f'time {times}'}. For the AUC, the curves and "
            f"the rates at a {words.threshold}, censoring before then was allowed for by weighting the other rows by "
            "the inverse of Kaplan and Meier's (1958) chance of remaining uncensored (Uno, Cai, Tian and Wei 2007), "
            f"which assumes that it is unrelated to the {words.score} and to the outcome. Variances come from "
            "influence functions that allow for those weights being estimated (Blanche, Dartigues and Jacqmin-Gadda "
            "2013)."
        ]

    @property
    def class_headings(self) -> tuple[str, str]:
        """Of the positives and the negatives: the author's name for the class's label, or else the field's word."""
        positive, negative = self.study.class_names
        return positive or capital(self.words.positives), negative or capital(self.words.negatives)

    @property
    def weighted_notes(self) -> list[str]:
        return [f"Numbers of {self.words.cases} are weighted."] if self.study.has_weights else []

    def with_size(self, caption: str) -> str:
        size = self.models[0].description.size
        if size is not None and self.study.clusters and self.study.audience == "clinical":
            return f"{caption} ({size:,} observations of {self.study.clusters:,} participants)"
        return caption if size is None else f"{caption} (n = {size:,})"

    @property
    def at_prevalence(self) -> str:
        """As in "at a default rate of 2.0%". It is empty unless that was set."""
        prevalence = self.study.prevalence
        return "" if prevalence is None else f"at a {self.words.prevalence} of {percent(prevalence)}"

    def restated(self, text: str) -> str:
        """The name or caption of a figure that depends on the prevalence, marked if that was set."""
        return text if self.study.prevalence is None else f"{text}{RESTATED}"

    @property
    def restated_notes(self) -> list[str]:
        """What the mark of `restated` means, to go under a table or after a caption."""
        if self.study.prevalence is None:
            return []
        return [f"{RESTATED} Restated for a {self.words.prevalence} of {percent(self.study.prevalence)}."]

    def restated_caption(self, caption: str) -> str:
        return " ".join([caption, *self.restated_notes])

    def name_of(self, model: Assessment) -> str:
        """One that tells it from the others, which may be the same score at another horizon."""
        return printable(model.name_with_horizon if len(self.horizons) > 1 else model.name)

    def having(self, part_of: Callable[[Assessment], Part | None]) -> list[tuple[Assessment, Part]]:
        """Each score that has this part, with it."""
        return [(model, part) for model in self.models if (part := part_of(model)) is not None]

    def under_names(
        self, found: Iterable[tuple[Assessment, Part]], blocks_of: Callable[[Assessment, Part], list[Block]]
    ) -> list[Block]:
        """Each score's blocks, under its name where there are several."""
        blocks: list[Block] = []
        for model, part in found:
            if len(self.models) > 1:
                blocks += [Heading(model.name), *(about(model.name, block) for block in blocks_of(model, part))]
            else:
                blocks += blocks_of(model, part)
        return blocks


def sizes(description: Description, words: Words = GENERAL) -> str:
    if description.follow_up is not None:
        text = description.follow_up.describe()
    else:
        positives = words.positive if description.positives == 1 else words.positives
        negatives = words.negative if description.negatives == 1 else words.negatives
        text = f"{amount(description.positives)} {positives}, {amount(description.negatives)} {negatives}"
        if not (isinstance(description.positives, int) and isinstance(description.negatives, int)):
            text += " by weight"
    omitted = description.omitted
    if not any(omitted):
        return text
    return f"{text}, {omitted.describe() if words is GENERAL else f'{sum(omitted):,} left out for missing values'}"


def methods_of(sections: Iterable[Section]) -> list[list[str]]:
    """A paragraph for each section that has anything new to say."""
    paragraphs: list[list[str]] = []
    said: set[str] = set()
    for section in sections:
        if unsaid := [sentence for sentence in dict.fromkeys(section.methods) if sentence not in said]:
            paragraphs.append(unsaid)
            said.update(unsaid)
    return [*paragraphs, [f"The results were computed with aurocs {__version__}."]]


def references_of(sections: Collection[Section]) -> list[str]:
    return cited_in(" ".join(sentence for section in sections for sentence in section.methods))


def methods_chapter(
    sections: Collection[Section], further: Sequence[Block] = (), *, is_joined: bool = False
) -> Chapter:
    """`is_joined` makes one paragraph of it, to go into a paper as it is."""
    paragraphs = methods_of(sections)
    if is_joined:
        paragraphs = [[sentence for paragraph in paragraphs for sentence in paragraph]]
    blocks: list[Block] = [*map(Paragraph, paragraphs), *further]
    if references := references_of(sections):
        blocks += [Heading("References"), References(references)]
    return Chapter("methods", "Methods", blocks)


def document_of(title: str, subtitle: str, sections: Sequence[Section]) -> Document:
    """A short one, with a chapter for each section and then their methods."""
    shown = [section for section in sections if section.blocks]
    chapters = [Chapter(f"section-{place}", each.title, each.blocks) for place, each in enumerate(shown, 1)]
    return Document(title, subtitle, [*chapters, methods_chapter(sections)])
