"""What each section gives a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TypeAlias

from aurocs._report.blocks import Block

SCHEMA_VERSION = 1

# Fields on their way to JSON. They are only ever written: code that needs a number takes the result that holds it.
Content: TypeAlias = Mapping[str, object]


class Topic(IntEnum):
    """What a finding is about, in the order in which a report tells them."""

    RANKING = 1
    WHOLE_SAMPLE = 2
    SEGMENTS = 3
    DECISION = 4


@dataclass(frozen=True)
class Finding:
    topic: Topic
    text: str


@dataclass(frozen=True, kw_only=True)
class Section:
    """One that has no blocks is not shown."""

    title: str = ""
    blocks: Sequence[Block] = ()
    findings: Sequence[Finding] = ()
    methods: Sequence[str] = ()
    sources: Sequence[str] = ()  # those that the methods cite, by their keys in `references`
    content: Content = field(default_factory=dict)  # for the top of the JSON
    score_content: Sequence[Content] = ()  # for each of the JSON's "models", in order
