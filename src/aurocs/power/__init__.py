"""Planning a study. Each function solves for whichever of the size and the power, or width, is left out."""

from aurocs.power._power import Power, one_auc, two_aucs
from aurocs.power._precision import AUCPrecision, RatePrecision, auc_precision, rate_precision

__all__ = ["AUCPrecision", "Power", "RatePrecision", "auc_precision", "one_auc", "rate_precision", "two_aucs"]
