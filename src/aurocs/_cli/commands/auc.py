"""`aurocs auc`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from aurocs._base.checks import number, proportion
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError
from aurocs._base.types import Direction
from aurocs._cli import credit_options, options, terminal
from aurocs._cli.adjusting_options import Covariate, Residuals, Strata
from aurocs._cli.files import Files, TimedFiles
from aurocs._cli.runner import Output
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Sample
from aurocs._report.blocks import Block
from aurocs._report.section import Content
from aurocs._report.sections import ranking
from aurocs._report.sections.description import Description
from aurocs._report.sections.ranking import Ranking
from aurocs._stats.streaming.ranges import headline_of_rows
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty.auc_inference import checked_method, warn_if_backwards

# Imports are most of the time on a small file, so what plain rows do not need is imported where it is used.
if TYPE_CHECKING:
    from aurocs._cli.adjusting import Adjusting
    from aurocs._cli.credit_tests import CreditTests
    from aurocs._report.sections.segments import Segments


@dataclass(frozen=True)
class _Scored:
    pooled: Ranking
    segments: "Segments | None" = None
    credit: "CreditTests | None" = None

    def content(self) -> Content:
        content = {**self.pooled.content(), "segments": self.segments and self.segments.content()}
        return content if self.credit is None else {**content, **self.credit.content()}


def run(
    files: TimedFiles,
    by: options.By = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="The interval: delong (the default), score, logit or newcombe.")
    ] = None,
    confidence_level: options.Level = 0.95,
    pd: credit_options.PD = None,
    initial_auc: credit_options.InitialAUC = None,
    fail_under: Annotated[
        float | None, Option(metavar="X", help="Exit with status 1 if any score's pooled AUC is under X.")
    ] = None,
    memory_limit: Annotated[
        str | None,
        Option(metavar="SIZE", help="Stay near this much memory, such as 1GB, by working on disk. Still exact."),
    ] = None,
    strata: Strata = None,
    covariate: Covariate = None,
    distribution: Residuals = None,
    replicates: options.Replicates = None,
    seed: options.Seed = None,
) -> Output:
    """Show how well each score ranks: the AUC with its interval, Gini and KS.

    \b
    Examples:
      aurocs auc loans.csv --label status --positive bad --score pd --by region
      aurocs auc loans.csv --label bad --score fico --lower fico --fail-under 0.7
      aurocs auc loans.csv --label bad --score grade --pd grade_pd --initial-auc 0.75
      aurocs auc study.csv --label ill --score marker --covariate age --covariate site
      aurocs auc 'logs/*.parquet' --label click --score p --memory-limit 1GB
    """
    proportion("confidence_level", confidence_level)
    checked_method(method)
    interval = cast(AUCMethod | None, method)
    if not covariate:
        options.refuse_with("without --covariate", replicates=replicates, seed=seed)
    if adjusting := _adjusting(strata, covariate, distribution):
        adjusting.refuse(
            by=by or None, fail_under=fail_under, memory_limit=memory_limit, pd=pd, initial_auc=initial_auc
        )
        return adjusting.aucs(files, confidence_level, interval, replicates, seed)
    floor = None if fail_under is None else number("fail_under", fail_under, 0, 1)
    if memory_limit is not None:
        options.refuse_with("with --memory-limit", pd=pd, initial_auc=initial_auc)
    if pd or initial_auc:
        scores = _with_credit_tests(files, by, confidence_level, interval, pd, initial_auc)
    elif memory_limit is None:
        scores = _in_memory(files, by, confidence_level, interval)
    elif by or files.cluster:
        raise InputError("--memory-limit does not work with --by or --cluster. For a group at a time, use --where.")
    else:
        scores = _on_disk(files, memory_limit, confidence_level, interval)
    rankings = [score.pooled for score in scores]
    short = [each for each in rankings if floor is not None and each.auc.value < floor]

    def content() -> Content:
        gate = None if floor is None else {"passed": not short, "failed": [each.name for each in short]}
        return {"models": [score.content() for score in scores], "gate": gate}

    def blocks() -> list[Block]:
        segments = [score.segments.printed(score.pooled) for score in scores if score.segments]
        credit = [block for score in scores if score.credit for block in score.credit.printed()]
        return [ranking.printed(rankings), *segments, *credit]

    failure = " ".join(f"The AUC of {each.name} is {each.auc.value:.10g}, under {floor}." for each in short)
    return Output(content, blocks, failure)


def _adjusting(strata: list[str] | None, covariates: list[str] | None, distribution: str | None) -> "Adjusting | None":
    if not options.given(strata=strata, covariates=covariates, distribution=distribution):
        return None
    from aurocs._cli.adjusting import Adjusting

    return Adjusting.if_asked(strata, covariates, distribution)


def _in_memory(files: Files, by: list[str] | None, level: float, method: AUCMethod | None) -> list[_Scored]:
    with files.extract(files.request(by)) as extract:
        samples = list(extract.samples())
    scores = []
    for sample in samples:
        segments = _segments(sample, level, method)
        scores.append(_Scored(_ranking(sample, level, method), segments))
    return scores


def _segments(sample: Sample, level: float, method: AUCMethod | None) -> "Segments | None":
    if sample.grouping is None:
        return None
    from aurocs._analysis.groups.groups import groups_of
    from aurocs._report.sections.segments import Segments

    return Segments.of(groups_of(sample, sample.scores[0]), level, method)


def _ranking(sample: Sample, level: float, method: AUCMethod | None) -> Ranking:
    (score,) = sample.scores
    if sample.design.is_plain:
        headline = headline_of_rows(sample.positive, score)
        return _without_curve(score.name or "score", score.direction, headline, sample.omitted, level, method)
    from aurocs._analysis.curve.build import curve_of

    return Ranking.of(curve_of(sample, score), level, method)


def _without_curve(
    name: str, direction: Direction, headline: Headline, omitted: Omitted, level: float, method: AUCMethod | None
) -> Ranking:
    warn_if_backwards(headline.auc_variance, name, direction)
    description = Description(name, direction, headline.positives, headline.negatives, omitted)
    return Ranking.of_headline(description, headline, level, method)


def _with_credit_tests(
    files: Files,
    by: list[str] | None,
    level: float,
    method: AUCMethod | None,
    pd: list[str] | None,
    initial_auc: list[str] | None,
) -> list[_Scored]:
    from aurocs._analysis.curve.build import curve_of
    from aurocs._cli.credit_tests import CreditTests, samples_with_pds

    initial_aucs = credit_options.initial_aucs(files, initial_auc)
    samples = samples_with_pds(files, by, credit_options.pd_columns(files, pd))
    scores = []
    for name, sample in zip(files.score, samples, strict=True):
        curve = curve_of(sample, sample.scores[0])
        credit = CreditTests.of(sample, curve, initial_aucs.get(name), level)
        segments = _segments(sample, level, method)
        scores.append(_Scored(Ranking.of(curve, level, method), segments, credit))
    return scores


def _on_disk(files: Files, memory_limit: str, level: float, method: AUCMethod | None) -> list[_Scored]:
    from aurocs._files.out_of_core import parse_size, summarise_files

    request = files.request()
    found = summarise_files(files.paths, request, parse_size(memory_limit), terminal.progress)
    return [
        _Scored(_without_curve(score.name, score.direction, headline, omitted, level, method))
        for score, (headline, omitted) in zip(request.scores, found, strict=True)
    ]
