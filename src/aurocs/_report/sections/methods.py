"""What a report closes with: each section's methods, in sentences that can be cited, and where the rows came from."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import asdict

import numpy as np

from aurocs._base.text import amount
from aurocs._base.version import __version__
from aurocs._inputs.sample import Sample
from aurocs._report.blocks import Block, Fact, Facts, Heading, Paragraph, References
from aurocs._report.references import REFERENCES
from aurocs._report.section import Content, Section
from aurocs._report.settings import Fingerprint
from aurocs._report.study import Study


def section(study: Study, body: Collection[Section]) -> Section:
    paragraphs: list[list[str]] = []
    sentences: list[str] = []
    for each in body:
        if unsaid := [sentence for sentence in each.methods if sentence not in sentences]:
            paragraphs.append(unsaid)
            sentences += unsaid
    paragraphs.append([f"All of it was computed with aurocs {__version__}."])
    sentences += paragraphs[-1]
    if study.audience == "clinical":
        paragraphs = [sentences]  # to go into a paper as it is
    references = sorted({REFERENCES[source] for each in body for source in each.sources}, key=str.casefold)
    inputs = _inputs(study)
    blocks: list[Block] = [*map(Paragraph, paragraphs), _facts(study, inputs)]
    if references:
        blocks += [Heading("References"), References(references)]
    return Section(
        title="Methods",
        blocks=blocks,
        content={"methods": sentences, "references": references, "provenance": _provenance(study, inputs)},
    )


def _inputs(study: Study) -> list[Fingerprint]:
    origin = study.origin
    if origin.source is None:
        return [Fingerprint("the rows used", _digest(study.sample))]
    return [*origin.source.files, *(origin.baseline_source.files if origin.baseline_source else ())]


def _facts(study: Study, inputs: Sequence[Fingerprint]) -> Facts:
    omitted = study.sample.omitted
    left_out = amount(sum(omitted))
    if any(omitted):
        kinds = ", ".join(f"{amount(cases)} {kind}" for kind, cases in omitted._asdict().items())
        left_out += f" ({kinds})"
    return Facts(
        [
            Fact("Rows used", amount(study.sample.positive.size)),
            Fact("Omitted for missing values", left_out),
            *(Fact(f"SHA-256 of {each.name}", each.sha256, is_code=True) for each in dict.fromkeys(inputs)),
            Fact("Version", f"aurocs {__version__}"),
            Fact("To reproduce", study.origin.command, is_code=True),
        ]
    )


def _provenance(study: Study, inputs: Sequence[Fingerprint]) -> Content:
    sample = study.sample
    return {
        "rows_used": sample.positive.size,
        "omitted": sum(sample.omitted),
        "omitted_by_class": sample.omitted._asdict(),
        "weights": sample.design.weights is not None,
        "counts": sample.design.counts is not None,
        "clusters": sample.design.clusters is not None,
        "inputs": [asdict(each) for each in inputs],
        "version": __version__,
        "command": study.origin.command,
    }


def _digest(sample: Sample) -> str:
    design = sample.design
    columns = [
        sample.positive,
        *(each.values for each in sample.scores),
        design.weights,
        design.counts,
        design.clusters,
    ]
    if design.follow_up is not None:
        columns += [design.follow_up.times, design.follow_up.has_event, design.follow_up.is_censored]
    columns += [column.values for column in sample.others.get("pd", ())]
    if sample.grouping:
        columns.append(sample.grouping.codes)
    digest = hashlib.sha256()
    for column in columns:
        if column is None:
            continue
        digest.update(repr(column.tolist()).encode() if column.dtype == object else np.ascontiguousarray(column).data)
    return digest.hexdigest()
