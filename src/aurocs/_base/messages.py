"""Errors and warnings as data, so that each front end can spell the options in them its own way.

A message is a row of parts. Plain text, and so all of the user's own text, is never looked into.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias


@dataclass(frozen=True)
class Option:
    """An option by its name: ``cost_fp`` in Python."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Keyword:
    """An option as it is passed: ``positive=`` in Python, or with a value ``method="score"``."""

    name: str
    value: str | float | None = None

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.name}="
        if isinstance(self.value, str):
            return f'{self.name}="{self.value}"'
        return f"{self.name}={self.value}" if isinstance(self.value, bool) else f"{self.name}={self.value:g}"


@dataclass(frozen=True)
class ForScore(Option):
    """An option with a value for one score: ``threshold={"a": 1.5}`` in Python."""

    score: str
    value: str

    def __str__(self) -> str:
        return f'{self.name}={{"{self.score}": {self.value}}}'


@dataclass(frozen=True)
class Role(Option):
    """The option that a faulty column was given as. It says where the fault lies, and is no way to mend it."""


@dataclass(frozen=True)
class Phrase:
    """Words that suit Python, under a key by which another front end can put in its own."""

    key: str
    words: "MessagePart"

    def __str__(self) -> str:
        return str(self.words)


# What follows this in a warning is for whoever can run the analysis again, and is kept out of its documents.
ADVICE = Phrase("advice", "")
# It follows an option that is to be left out.
HAS_NO_EFFECT = Phrase("has_no_effect", " has no effect ")
# A message that holds this is about the baseline, for whose rows a front end may have options of its own.
OF_THE_BASELINE = Phrase("of_the_baseline", "")
# What a document calls an option that the fact itself names.
_IN_PLAIN_WORDS = {"where": "the filter", "missing_values": "the list of codes for a missing value", "pd": "PDs"}


@dataclass(frozen=True, init=False)
class Message:
    parts: tuple[str | Option | Keyword | Phrase, ...]

    def __init__(self, *parts: "MessagePart") -> None:
        flat: list[str | Option | Keyword | Phrase] = []
        for part in parts:
            flat.extend(part.parts if isinstance(part, Message) else [part])
        object.__setattr__(self, "parts", tuple(flat))

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def __bool__(self) -> bool:
        return any(self.parts)

    def for_readers(self) -> str:
        """The fact alone, for those who have only the document."""
        parts = list(takewhile(lambda part: part != ADVICE, self.parts))
        text = Message(*parts).spelled(lambda option: _IN_PLAIN_WORDS.get(option.name, option.name.replace("_", " ")))
        return text[:1].upper() + text[1:] if parts and not isinstance(parts[0], str) else text

    def reworded(self, phrases: Mapping[str, "MessagePart"]) -> "Message":
        """With other words for the phrases that have these keys."""
        return Message(*(phrases.get(part.key, part) if isinstance(part, Phrase) else part for part in self.parts))

    def spelled(self, spell: Callable[[Option | Keyword], str]) -> str:
        """The text, with each option as `spell` writes it."""
        pieces = []
        for part in self.parts:
            if isinstance(part, str):
                pieces.append(part)
            elif isinstance(part, Phrase):
                pieces.append(Message(part.words).spelled(spell))
            else:
                pieces.append(spell(part))
        return "".join(pieces)


MessagePart: TypeAlias = str | Option | Keyword | Phrase | Message


def joined(parts: Iterable[MessagePart], separator: str) -> Message:
    """As `str.join`."""
    separated: list[MessagePart] = []
    for part in parts:
        if separated:
            separated.append(separator)
        separated.append(part)
    return Message(*separated)
