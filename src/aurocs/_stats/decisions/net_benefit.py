"""Decision curves (Vickers and Elkin 2006)."""

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas.points import points
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.tally.tally import Tally


def net_benefit(tally: Tally, risks: Floats) -> dict[str, Floats]:
    fpr, tpr = (rate[points_at(tally, risks.tolist())] for rate in points(tally))
    (prevalence, rest), odds = tally.class_shares, risks / (1 - risks)
    return {
        "threshold": risks,
        "model": prevalence * tpr - rest * fpr * odds,
        "treat_all": prevalence - rest * odds,
        "treat_none": np.zeros(risks.size),
    }
