"""How far to trust a variance that was estimated from few clusters, or from a few heavy rows."""

from aurocs._stats.uncertainty.distributions import critical_value

TRUSTED_UNITS = 30


def cautious_variance(variance: float, reference: float, units: float) -> float:
    """The variance, raised towards that of a simpler design unless many units say that it is the smaller.

    The clusters or heavy rows that would make a variance large are often missing from a small sample.
    """
    if not reference > variance:
        return variance
    return variance + (reference - variance) * TRUSTED_UNITS / max(units, TRUSTED_UNITS)


def independent_rows(
    clusters: tuple[float, float], rows: tuple[float, float], design_effect: float
) -> tuple[float, float]:
    """How many independent rows each class is worth: no more than its rows, and no fewer than its clusters.

    A model's variance is taken at these sizes. A sample that lacks the hard cases shows too little variance, but
    its design effect still shows how alike a cluster's rows are.
    """
    positives, negatives = (max(own / max(design_effect, 1), least) for least, own in zip(clusters, rows, strict=True))
    return positives, negatives


def cluster_correction(clusters: float, rows: float) -> tuple[float, float | None]:
    """Bessel's factor and Student's degrees of freedom, from the effective numbers of clusters and of rows.

    Both fade as the clusters shrink to one row each, where there is nothing about them to estimate.
    """
    doubt = (1 - clusters / rows) / max(clusters - 1, 1)
    return (1 + doubt, 1 / doubt) if doubt > 1e-9 else (1.0, None)


def size_factor(confidence_level: float, df: float | None) -> float:
    """What an effective size is multiplied by, for a normal interval to reach as far as Student's t would."""
    t = critical_value(confidence_level, df)
    return (critical_value(confidence_level) / t) ** 2 if t else 1.0
