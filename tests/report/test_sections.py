import pickle

import numpy as np
from scipy.special import expit

import aurocs
from oracles import binormal


def test_a_report_survives_pickling_with_every_section():
    labels, scores = binormal(600)
    chances = expit(scores - 1)
    baseline = aurocs.roc(labels, chances)
    report = aurocs.report(labels, chances, by=np.arange(600) % 2, baseline=baseline, replicates=20)
    copy = pickle.loads(pickle.dumps(report))
    assert copy.findings == report.findings
    assert copy.to_html().count("<figure>") == 9
