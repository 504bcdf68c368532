"""A multi-reader, multi-case study: modalities against each other, or a model against the readers."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from aurocs._analysis.comparison.difference import Difference, Hypothesis, with_holm
from aurocs._analysis.comparison.joint import clearest_pair_test
from aurocs._analysis.studies.reader_result import ReaderStudy
from aurocs._base.checks import one_of, refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.results import Estimate, Named
from aurocs._base.text import exact, listing
from aurocs._base.types import Alternative, ColumnLike, Direction, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.models import ScoreArgument, one_or_more_models
from aurocs._inputs.outcomes.reads import ReadCases, Reads
from aurocs._inputs.renaming import labels_of_scores
from aurocs._inputs.rows import read_rows
from aurocs._inputs.sample import Sample
from aurocs._inputs.sources import matching_name
from aurocs._stats.studies.readers import Covariance, ErrorTerm, Fixed, ReaderPanel, auc_covariances
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import case_count
from aurocs._stats.uncertainty.auc_inference import AUCVariance, marginal, score_method, warn_if_backwards
from aurocs._stats.uncertainty.distributions import quantile
from aurocs._stats.uncertainty.mover import Marginal, Mover, shrunk
from aurocs._stats.uncertainty.variance import effective_sizes

_METHOD = "obuchowski_rockette"
_ENOUGH_CASES = 20


def reader_study(
    labels: ColumnLike,
    scores: ColumnLike | TableLike,
    *,
    readers: ColumnLike | None = None,
    cases: ColumnLike | None = None,
    modalities: ColumnLike | None = None,
    model: ColumnLike | None = None,
    fixed: Fixed | None = None,
    covariance: Covariance = "jackknife",
    method: Literal["obuchowski_rockette"] | None = None,
    margin: float = 0.0,
    alternative: Alternative | None = None,
    confidence_level: float = 0.95,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    model_direction: Direction | None = None,
    model_order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> ReaderStudy:
    """Compare modalities by their readers' mean AUC, or a standalone model with a panel of readers.

    Every reader must read every case under every modality. The intervals and tests allow for the choice of both
    the readers and the cases.

    Parameters
    ----------
    labels, scores : column
        With a row for each read: the case's true class, and the reader's rating. Where the table instead has a
        column for each reader, give those columns as `scores`, as for `compare`, and leave out `readers`.
    readers, cases : column
        Who read, and which case. With a column for each reader, `cases` is needed only with `modalities`.
    modalities : column, optional
        The conditions to compare, such as aided and unaided. They are taken in sorted order, or in that of an
        ordered categorical.
    model : column, optional
        A standalone model's score for the case, to compare with the readers of one modality. It comes first.
    fixed : {"readers", "cases"}, optional
        What the conclusion is not to generalise over. By default it holds for new readers and new cases.
    covariance : {"jackknife", "delong"}, default "jackknife"
        How the covariances between AUCs are estimated. Weights and clusters need "delong".
    method : {"obuchowski_rockette"}, optional
        By default Obuchowski and Rockette's where the cases support it. Where they are few for the AUC, a mean has
        the score interval, and a difference combines two of those ("mover"). With under four readers the degrees
        of freedom are at most twice the readers' own. Name the method to have it as published, at any size.
    margin : float, default 0
        For non-inferiority, how much lower the first's AUC may be.
    alternative : {"two-sided", "greater", "less"}, optional
        As for `compare`. By default "greater" with a margin, and otherwise "two-sided".
    confidence_level : float, default 0.95
    model_direction : {"higher", "lower"}, optional
        The model's direction. By default it is `direction`.
    model_order : list, optional
        Its grades from the lowest to the highest, if it gives text.
    data, positive, negative, direction, order
        As for `roc`. `order` is that of the readers' ratings.
    weights, counts, clusters
        As for `roc`. They belong to the case, so each must be the same in all its rows.
    missing : {"raise", "omit"}, default "raise"
        With "omit", a case that lacks any read is left out altogether.

    Returns
    -------
    ReaderStudy

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If a read is missing or repeated, or a case has two truths. The message names the rows.

    Warns
    -----
    ROCWarning
        If a reader ranks backwards.

    References
    ----------
    Obuchowski and Rockette (1995).
    Hillis (2007).

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> truth = np.arange(200) % 2
    >>> signal = 1.5 * truth + rng.normal(size=200)
    >>> panel = {reader: signal + rng.normal(size=200) for reader in "ABCDE"}
    >>> study = reader_study(truth, panel, model=signal + rng.normal(size=200), margin=0.05)
    >>> gap = study.differences[0]
    >>> round(gap.value, 3), round(gap.low, 3), round(gap.p_value, 2)  # not shown to be within the margin
    (-0.033, -0.073, 0.24)
    """
    hypothesis = Hypothesis.checked(alternative, margin, confidence_level)
    if fixed is not None:
        one_of("fixed", fixed, get_args(Fixed))
    one_of("covariance", covariance, get_args(Covariance))
    if method is not None:
        one_of("method", method, (_METHOD,))
    if isinstance(model, str):
        _require_model_apart(model, scores)
    ratings = one_or_more_models(scores, data, direction, order)
    _check_layout(len(ratings), readers is not None, cases is not None, modalities is not None)
    if model is None:
        refuse_given(Message("without ", Keyword("model")), model_direction=model_direction, model_order=model_order)
    elif isinstance(direction, Mapping) and model_direction is None:
        raise InputError(Option("direction"), " goes by reader, so give ", Keyword("model_direction"), " too.")
    else:
        ratings.append(ScoreArgument(model, model_direction or direction, model_order, role="model"))
    options = RowOptions.of_call(locals())
    reads = read_rows(Reads(labels, readers, cases, modalities, model is not None), ratings, options)
    return _study_of(reads, fixed, covariance, hypothesis, textbook=method is not None)


def _require_model_apart(model: str, scores: object) -> None:
    given = scores if isinstance(scores, list | tuple | Mapping) else getattr(scores, "columns", [scores])
    names = [name for name in given if isinstance(name, str)]
    if matching_name(model, names) in names:
        raise InputError(
            f"{model!r} is both a reader and the ",
            Option("model"),
            ". Give only the readers' ratings as ",
            Option("scores"),
            ".",
        )


def _check_layout(score_columns: int, has_readers: bool, has_cases: bool, has_modalities: bool) -> None:
    if has_readers == (score_columns > 1) or not score_columns:
        raise InputError(
            "Give one column of ",
            Option("scores"),
            " with ",
            Keyword("readers"),
            ", or a column for each reader without it.",
        )
    if (has_readers or has_modalities) and not has_cases:
        raise InputError("Say which case each row is a read of, with ", Keyword("cases"), ".")


def _study_of(
    reads: ReadCases, fixed: Fixed | None, covariance: Covariance, hypothesis: Hypothesis, *, textbook: bool
) -> ReaderStudy:
    _require_analysable(reads, fixed, covariance, hypothesis)
    sample, readers = reads.sample, len(reads.readers)
    scores = sample.scores if reads.model is None else [reads.model, *sample.scores]
    aucs, covariances = auc_covariances(sample.positive, scores, sample.design, covariance)
    places = np.arange(len(scores))
    if reads.model is not None:  # as a modality under which every reader gives the model's scores
        places = np.concatenate([np.zeros(readers - 1, np.int64), places])
    panel = ReaderPanel.of(aucs[places], covariances[np.ix_(places, places)], readers, fixed, textbook=textbook)
    names = _names(reads)
    tally = tally_rows(sample.positive, scores[0], sample.design)  # for the classes' sizes
    _warn_of_backwards(reads, names, panel, tally)

    aucs_of_means = panel.aucs.mean(axis=1)
    if reads.model is not None:
        aucs_of_means[0] = aucs[0]  # exactly
    may_give_way = not textbook and fixed != "cases"  # fixed cases add no error, however few they are
    errors = [panel.error_of_mean(index) for index in range(len(names))]
    means = [
        _Mean.of(name, area, own_error, readers, tally, may_give_way)
        for name, area, own_error in zip(names, aucs_of_means.tolist(), errors, strict=True)
    ]
    values = [mean.estimate(hypothesis.confidence_level) for mean in means]
    statistic = p_value = freedom = math.nan
    method = _METHOD
    differences: tuple[Difference, ...] = ()
    if len(names) > 1:
        error = panel.error_of_differences()
        errors.append(error)
        # Near an AUC of 1 the means are skewed, which cancels only in a test of equal modalities.
        skew_cancels = reads.model is None and all(mean.has_enough_cases for mean in means) and error.size > 0
        differences = with_holm(_differences(means, error, readers, hypothesis, skew_cancels and not hypothesis.margin))
        if skew_cancels or not any(mean.is_small for mean in means):
            statistic, p_value = panel.equality_test()
            freedom = error.degrees_of_freedom
        else:
            overall = clearest_pair_test(_differences(means, error, readers, hypothesis.of_equality, False), "mover")
            statistic, p_value, method, freedom = overall.statistic, overall.p_value, overall.method, math.inf
    return ReaderStudy(
        values=Named(dict(zip(names, values, strict=True))),
        differences=differences,
        statistic=statistic,
        p_value=p_value,
        method=method,
        degrees_of_freedom=freedom,
        is_capped=any(each.is_capped for each in errors),
        covariances=Named(panel.mean_covariances()._asdict()),
        readers=tuple(reads.readers),
        model=None if reads.model is None else names[0],
        positives=tally.positives.size,
        negatives=tally.negatives.size,
        omitted=reads.omitted,
        fixed=fixed,
        covariance=covariance,
        _sample=Sample(sample.positive, scores, sample.design),
        _aucs=aucs,
        _standard_errors=np.sqrt(covariances.diagonal()),
        _variable_labels=labels_of_scores(scores),
    )


def _require_analysable(reads: ReadCases, fixed: Fixed | None, covariance: Covariance, hypothesis: Hypothesis) -> None:
    sample = reads.sample
    sample.require_both_classes()
    if len(reads.readers) < 2 and fixed != "readers":
        raise InputError(
            "One reader says nothing of how readers differ. For a conclusion about this reader alone, pass ",
            Keyword("fixed", "readers"),
            ".",
        )
    if reads.model is not None and len(reads.modalities) > 1:
        raise InputError(
            Option("model"),
            f" is compared with the readers of one modality, but there are {listing(reads.modalities)}. "
            "Keep the rows of one.",
        )
    if reads.model is None and len(reads.modalities) < 2 and hypothesis.alternative != "two-sided":
        raise InputError(
            "A margin or a one-sided test needs two things to compare. Give ",
            Keyword("modalities"),
            " or ",
            Keyword("model"),
            ".",
        )
    design = sample.design
    if covariance == "jackknife" and (design.weights is not None or design.clusters is not None):
        raise InputError(
            "The jackknife leaves out one plain case at a time, so it cannot allow for weights or clusters. Pass ",
            Keyword("covariance", "delong"),
            ", which does.",
        )
    for members, kind in ((sample.positive, "positive"), (~sample.positive, "negative")):
        units = case_count(design, members)
        if design.clusters is not None:
            units = np.unique(design.clusters[members]).size
        if units < 2:
            raise InputError(f"There is one independent {kind} case, and the variances need two of each class.")


def _names(reads: ReadCases) -> list[Any]:
    names = ["readers" if name is None else name for name in reads.modalities]
    if reads.model is None:
        return names
    model = reads.model.name or "model"
    return [f"{model} (model)" if model in names else model, *names]


def _finite(freedom: float) -> float | None:
    return None if math.isinf(freedom) else freedom


class _Mean(NamedTuple):
    """One modality's mean AUC over the readers."""

    name: Any
    sample: AUCVariance
    df: float | None
    is_small: bool  # whether Obuchowski and Rockette's interval gives way to the score interval

    @classmethod
    def of(cls, name: Any, auc: float, error: ErrorTerm, readers: int, tally: Tally, may_give_way: bool) -> "_Mean":
        sample = AUCVariance.on_design_of(tally, auc, error.size / readers)
        return cls(name, sample, _finite(error.degrees_of_freedom), may_give_way and sample.is_small)

    @property
    def has_enough_cases(self) -> bool:
        return self.sample.smaller_class >= _ENOUGH_CASES and self.sample.variance > 0

    @property
    def marginal(self) -> Marginal:
        return marginal(self.sample, self.df)

    def estimate(self, confidence_level: float) -> Estimate:
        """Two-sided, whatever is asked of the differences."""
        auc, error, tail = self.sample.auc, math.sqrt(self.sample.variance), (1 - confidence_level) / 2
        half = -quantile(tail, self.df) * error
        low, high = self.marginal.limits(tail) if self.is_small else (max(auc - half, 0.0), min(auc + half, 1.0))
        method = score_method(self.sample) if self.is_small else _METHOD
        return Estimate(
            value=auc, low=low, high=high, standard_error=error, confidence_level=confidence_level, method=method
        )


def _differences(
    means: Sequence[_Mean], error: ErrorTerm, readers: int, hypothesis: Hypothesis, skew_cancels: bool
) -> list[Difference]:
    variance = 2 * error.size / readers

    def difference(first: _Mean, second: _Mean) -> Difference:
        names, standard_error = (first.name, second.name), math.sqrt(variance)
        if skew_cancels or not (first.is_small or second.is_small):
            gap = first.sample.auc - second.sample.auc
            return hypothesis.test(names, gap, standard_error, _METHOD, df=_finite(error.degrees_of_freedom))
        one, other = first.sample.variance, second.sample.variance
        correlation = (one + other - variance) / (2 * math.sqrt(one * other)) if one * other > 0 else 0.0
        correlation = shrunk(min(max(correlation, -1.0), 1.0), first.sample.smaller_class)
        return hypothesis.combined(names, Mover(first.marginal, second.marginal, correlation), standard_error)

    return [difference(*pair) for pair in combinations(means, 2)]


def _warn_of_backwards(reads: ReadCases, names: Sequence[Any], panel: ReaderPanel, tally: Tally) -> None:
    """Of the worst reader under each modality, who may have used the scale the wrong way round."""
    sizes = effective_sizes(tally)
    for modality, own in enumerate(panel.aucs):
        reader = int(own.argmin())
        name = f"reader {exact(reads.readers[reader])}"
        direction = reads.sample.scores[0].direction
        if reads.model is not None and modality == 0:
            name = exact(names[0])
            direction = reads.model.direction
        elif len(reads.modalities) > 1:
            name += f" under {exact(names[modality])}"
        variance = float(panel.covariances[modality, reader, modality, reader])
        warn_if_backwards(AUCVariance(float(own[reader]), variance, *sizes), name, direction)
