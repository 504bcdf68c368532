"""Capture and lift, by bins of the score."""

from functools import partial

from aurocs._analysis.curve.roc import ROC, named_tally_of
from aurocs._base.table import Table, records
from aurocs._report import cells
from aurocs._report.blocks import Block, Grid, Paragraph
from aurocs._report.section import Section
from aurocs._report.study import Study
from aurocs._report.words import capital


def section(study: Study) -> Section:
    gains = [(score.curve, score.curve.gains()) for score in study.scores]
    introduction = (
        f"{capital(study.words.cases)} in about ten bins, the riskiest first. Tied values stay together, so the bins "
        "can be fewer and uneven."
    )
    return Section(
        title="Gains",
        blocks=[Paragraph([introduction]), *study.under_names(gains, partial(_blocks, study))],
        score_content=[{"gains": records(table)} for _, table in gains],
    )


def _blocks(study: Study, gains: tuple[ROC, Table]) -> list[Block]:
    curve, table = gains
    words = study.words
    named = named_tally_of(curve)
    headings = [
        "Bin",
        "Up to" if curve.direction == "lower" else "Down to",
        capital(words.cases),
        study.class_headings[0],
        capital(words.observed_rate),
        "Lift",
        f"{capital(words.cases)} so far",
        f"{study.class_headings[0]} so far",
        "Lift so far",
        "KS",
    ]
    rows = [
        [
            cells.exact(row["bin"]),
            cells.threshold(row["threshold"], named.printed(row["threshold"])),
            cells.count(row["rows"]),
            cells.count(row["positives"]),
            cells.share(row["positive_rate"]),
            cells.decimal(row["lift"], 2),
            cells.share(row["flag_rate"]),
            cells.share(row["capture"]),
            cells.decimal(row["cumulative_lift"], 2),
            cells.decimal(row["ks"], 3),
        ]
        for row in records(table)
    ]
    caption = study.restated(f"{capital(words.observed_rate)} and lift, by bin")
    return [Grid(caption, headings, rows, notes=[*study.weighted_notes, *study.restated_notes], short_name="Gains")]
