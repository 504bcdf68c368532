"""What the curve command reads of the former table of kinds, until it has moved to the charts' own."""

from aurocs._draw.chart import Frame

KINDS = {name: Frame("", "") for name in ("roc", "pr", "cap", "det", "calibration")} | {
    name: Frame("", "", square=False) for name in ("ks", "lift", "rates", "scores", "net_benefit")
}
