"""The validation of one or more LGD or CCF models by their generalised AUCs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

from aurocs._base.errors import InputError, about_score
from aurocs._base.messages import Option
from aurocs._base.results import HypothesisTest, Named, Savable, write_up
from aurocs._base.types import ColumnLike, ColumnsLike, Missing, TableLike
from aurocs._inputs.arguments import Arguments, RowOptions
from aurocs._inputs.models import one_or_more_models
from aurocs._inputs.renaming import distinct_labels
from aurocs._inputs.sources import variable_labels
from aurocs.credit._backtests import auc_change_test
from aurocs.credit._gauc import Cut, GeneralisedAUC, ecb_gauc


@dataclass(frozen=True, repr=False, eq=False)
class GeneralisedAUCs(Savable):
    """The outcome of `ecb_validation`.

    Attributes
    ----------
    estimates : mapping of name to GeneralisedAUC
    initial_auc : float or None
        The AUC that the estimate is tested against.
    change : HypothesisTest or None
        The ECB's test. A small p-value means deterioration.
    """

    estimates: Named[GeneralisedAUC]
    initial_auc: float | None
    change: HypothesisTest | None
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return write_up(self).to_text()


def ecb_validation(
    realised: ColumnLike,
    estimates: ColumnsLike,
    *,
    initial_auc: float | None = None,
    data: TableLike | None = None,
    cut: Cut | Iterable[float] | None = None,
    counts: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
) -> GeneralisedAUCs:
    """Give each model's generalised AUC and the test for its fall, as ``aurocs concordance --ecb`` does.

    Parameters
    ----------
    realised : column
        As for `ecb_gauc`.
    estimates : column, or several
        One model's estimates, or several as for `aurocs.compare`. Each is judged on its own complete rows.
    initial_auc : float, optional
        For one model, its generalised AUC at the initial validation.
    data, cut, counts, missing, confidence_level
        As for `ecb_gauc`.

    Returns
    -------
    GeneralisedAUCs
        Which `save` writes as a document.

    Raises
    ------
    InputError
        As `ecb_gauc` does, and if `initial_auc` is given for several models.

    References
    ----------
    European Central Bank (2019).

    Examples
    --------
    >>> found = ecb_validation([0.0, 0.3, 0.1, 0.9], [0.2, 0.2, 0.6, 0.6], counts=[50, 30, 20, 60], initial_auc=0.9)
    >>> round(found.change.p_value, 3)
    0.017
    """
    models = [model._replace(role="estimates") for model in one_or_more_models(estimates, data, "higher", None)]
    if initial_auc is not None and len(models) > 1:
        raise InputError(Option("initial_auc"), " belongs to one model. Give one of ", Option("scores"), ".")
    data = Arguments({"realised": realised}, models, RowOptions(data=data, counts=counts)).read().data
    found = {}
    for model in models:
        with about_score(model.label, len(models)):
            found[model.label] = ecb_gauc(
                realised,
                cast(ColumnLike, model.scores),
                data=data,
                cut=cut,
                counts=counts,
                missing=missing,
                confidence_level=confidence_level,
            )
    change = None if initial_auc is None else auc_change_test(found[models[0].label], initial_auc=initial_auc)
    return GeneralisedAUCs(Named(found), initial_auc, change, distinct_labels(variable_labels(data)))
