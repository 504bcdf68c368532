"""The independent units of a sample, which are its cases or its clusters, and what each adds to a variance."""

import math
from dataclasses import replace

import numpy as np

from aurocs._base.types import Flags, Floats, Ints
from aurocs._inputs.sample import Design


def with_safe_weights(design: Design) -> tuple[Design, float]:
    """The design with weights whose products stay finite, and the power of two that they were divided by."""
    if design.weights is None or not design.weights.size or 1e-50 < design.weights.max() < 1e50:
        return design, 1.0
    unit = 2.0 ** (math.frexp(design.weights.max())[1] - 1)
    return replace(design, weights=design.weights / unit), unit


def row_masses(design: Design, rows: int) -> Floats:
    """As `Design.masses`, but always as floats."""
    masses = np.ones(rows) if design.weights is None else design.weights
    return masses if design.counts is None else masses * design.counts


def case_count(design: Design, rows: Flags) -> int:
    """These rows, each as often as its count says."""
    return int(np.count_nonzero(rows) if design.counts is None else design.counts[rows].sum())


def clusters_in_groups(clusters: Ints, codes: Ints, groups: int) -> Ints:
    """How many clusters have a row in each group."""
    return np.bincount(np.unique(clusters * groups + codes) % groups, minlength=groups)


def unit_count(design: Design, rows: int) -> int:
    if design.clusters is not None:
        return int(design.clusters.max()) + 1
    return rows if design.counts is None else int(design.counts.sum())


def by_unit(design: Design, parts: Floats) -> Floats:
    """From each row's part of a sum, a vector whose square is the sum of each unit's part squared."""
    if design.clusters is not None:
        sums: Floats = np.bincount(design.clusters, parts)  # type: ignore[assignment]
        return sums
    return parts if design.counts is None else parts / np.sqrt(design.counts)


def effective_count(design: Design, masses: Floats) -> float:
    """How many units of equal mass would be as informative (Kish's formula)."""
    parts = by_unit(design, masses)
    return float(masses.sum() ** 2 / sum_of_products(parts, parts))


def design_effect_of_sum(design: Design, parts: Floats, variance: float) -> float:
    """The variance of a sum of these parts, over the one that it would have without the clusters."""
    by_row = by_unit(replace(design, clusters=None), parts)
    of_rows = sum_of_products(by_row, by_row)
    return variance / of_rows if of_rows else 1.0


def sum_of_products(first: Floats, second: Floats) -> float:
    """With no array in between, and without BLAS, whose result depends on its thread count."""
    return float(np.einsum("i,i", first, second))


def matrix_product(first: Floats, second: Floats) -> Floats:
    """``first @ second`` where either is long, likewise without BLAS. At least one is a matrix."""
    rows, columns = "i" * (first.ndim - 1), "k" * (second.ndim - 1)
    product: Floats = np.einsum(f"{rows}j,j{columns}->{rows}{columns}", first, second)
    return product
