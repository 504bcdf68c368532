"""Obuchowski and Rockette's (1995) analysis of readers' AUCs, with Hillis's (2007) degrees of freedom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from aurocs._base.types import Flags, Floats
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc
from aurocs._stats.tally.units import case_count
from aurocs._stats.uncertainty.differences import auc_influences
from aurocs._stats.uncertainty.variance import PlainTerms

Fixed: TypeAlias = Literal["readers", "cases"]
Covariance: TypeAlias = Literal["jackknife", "delong"]

# A variance that is this small a share of those that it was taken from is only rounding.
_ROUNDING = 1e-13
_EQUAL_AUCS = 1e-15
_ENOUGH_READERS = 4


def auc_covariances(
    positive: Flags, scores: Sequence[Scores], design: Design, covariance: Covariance
) -> tuple[Floats, Floats]:
    """Each score's AUC, and their covariance matrix. The jackknife takes no weights or clusters."""
    if design.is_plain:
        aucs, terms = PlainTerms(positive).of(scores)
    else:
        tallies, terms = auc_influences(positive, scores, design)
        aucs = [auc(tally) for tally in tallies]
    if covariance == "jackknife":
        terms *= _jackknife_scale(positive, design)
    return np.array(aucs), terms @ terms.T


def _jackknife_scale(positive: Flags, design: Design) -> Floats:
    """On DeLong's terms. Leaving a case out moves an AUC by its centred placement over the rest of its class."""
    positives, negatives = (case_count(design, members) for members in (positive, ~positive))
    shrink = 1 - 1 / (positives + negatives)
    on_positives, on_negatives = (math.sqrt(shrink * size / (size - 1)) for size in (positives, negatives))
    return np.where(positive, on_positives, on_negatives)


class MeanCovariances(NamedTuple):
    """The covariances between AUCs that come from the cases, averaged by kind. NaN where there is no such pair."""

    variance: float
    cov1: float  # one reader, two modalities
    cov2: float  # one modality, two readers
    cov3: float  # both differ


class ErrorTerm(NamedTuple):
    """The number of readers times the variance of a mean over them, or half that of a difference of two means."""

    size: float
    degrees_of_freedom: float  # infinite for the normal distribution
    is_capped: bool = False  # whether those are fewer than Hillis's


@dataclass(frozen=True, eq=False)
class ReaderPanel:
    """The AUCs of every reader under every modality."""

    aucs: Floats  # by modality and reader
    covariances: Floats  # by modality and reader, and by modality and reader again
    fixed: Fixed | None
    noise: float  # the size under which a variance is 0
    textbook: bool  # whether Hillis's degrees of freedom stand with few readers too

    @classmethod
    def of(
        cls, aucs: Floats, covariances: Floats, readers: int, fixed: Fixed | None, *, textbook: bool
    ) -> "ReaderPanel":
        """From the AUCs in a row, one modality after another."""
        shape = (aucs.size // readers, readers)
        noise = _ROUNDING * readers * float(covariances.diagonal().max())
        return cls(aucs.reshape(shape), covariances.reshape(*shape, *shape), fixed, noise, textbook)

    @property
    def readers(self) -> int:
        return int(self.aucs.shape[1])

    def mean_covariances(self) -> MeanCovariances:
        same_modality = np.eye(len(self.aucs), dtype=bool)[:, None, :, None]
        same_reader = np.eye(self.readers, dtype=bool)[None, :, None, :]

        def mean(pairs: Flags) -> float:
            return float(self.covariances[pairs].mean()) if pairs.any() else math.nan

        return MeanCovariances(
            variance=mean(same_modality & same_reader),
            cov1=mean(~same_modality & same_reader),
            cov2=mean(same_modality & ~same_reader),
            cov3=mean(~same_modality & ~same_reader),
        )

    def error_of_mean(self, modality: int) -> ErrorTerm:
        """From that modality's reads alone."""
        return self._error(np.eye(len(self.aucs))[[modality]])

    def error_of_differences(self) -> ErrorTerm:
        """Pooled over all the modalities."""
        modalities = len(self.aucs)
        # Helmert's contrasts: each modality against the mean of those before it, scaled to length 1.
        steps = np.arange(1, modalities)[:, None]
        contrasts = np.tri(modalities - 1, modalities) - steps * np.eye(modalities)[1:]
        return self._error(contrasts / np.sqrt(steps * (steps + 1)))

    def _error(self, contrasts: Floats) -> ErrorTerm:
        """For orthonormal combinations of the modalities, whose terms are averaged."""
        readers = self.readers
        between_readers = np.einsum("ci,ijkl,ck->jl", contrasts, self.covariances, contrasts) / len(contrasts)
        of_sum = self._denoised(float(between_readers.sum()) / readers)
        if self.fixed == "readers":
            return ErrorTerm(of_sum, math.inf)

        mean_square = float((contrasts @ self.aucs).var(axis=1, ddof=1).mean())
        if mean_square < _EQUAL_AUCS**2:
            mean_square = 0.0
        reader_df = len(contrasts) * (readers - 1)
        if self.fixed == "cases":
            return ErrorTerm(mean_square, reader_df)

        of_one = float(between_readers.trace()) / readers
        shared = (of_sum - of_one) / (readers - 1)
        size = mean_square + readers * self._denoised(shared)
        df = reader_df * (size / mean_square) ** 2 if mean_square else math.inf
        readers_differ = self._denoised(of_one - shared) > 0  # a model's copies do not
        if readers < _ENOUGH_READERS and readers_differ and not self.textbook and df > 2 * reader_df:
            # Two or three readers often agree by chance, and Hillis's formula then takes them for many.
            return ErrorTerm(size, 2 * reader_df, is_capped=True)
        return ErrorTerm(size, df)

    def _denoised(self, variance: float) -> float:
        return 0.0 if variance <= self.noise else variance

    def equality_test(self) -> tuple[float, float]:
        """The statistic and p-value of equal modalities: an F, or with fixed readers a chi-square."""
        from scipy.special import chdtrc, fdtrc

        means = self.aucs.mean(axis=1)
        error, rank = self.error_of_differences(), len(means) - 1
        if not error.size > 0:
            return (0.0, 1.0) if np.ptp(means) == 0 else (math.nan, math.nan)
        ratio = self.readers * float(means.var(ddof=1)) / error.size
        if math.isinf(error.degrees_of_freedom):
            statistic = rank * ratio if self.fixed == "readers" else ratio
            return statistic, float(chdtrc(rank, rank * ratio))
        return ratio, float(fdtrc(rank, error.degrees_of_freedom, ratio))
