import json
from pathlib import Path

import numpy as np
import pytest

import aurocs
from oracles import LENIENT

CASES = json.loads((Path(__file__).parents[1] / "data/hard_cases.json").read_text())


def loaded(values, dtype=None):
    if not isinstance(values, list):
        return values
    values = [float(value) if value in ("nan", "inf", "-inf") else value for value in values]
    return values if dtype is None else np.array(values, dtype)


@pytest.mark.filterwarnings(LENIENT)
@pytest.mark.parametrize("function", [aurocs.roc_auc, lambda *a, **k: aurocs.roc(*a, **k).auc], ids=["roc_auc", "roc"])
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_hard_case(case, function, kernel):
    labels, scores = loaded(case["labels"], case.get("label_dtype")), loaded(case["scores"], case.get("score_dtype"))
    options = {name: loaded(value) for name, value in case.get("options", {}).items()}
    if "auc" in case["expect"]:
        assert function(labels, scores, **options) == pytest.approx(case["expect"]["auc"], rel=1e-14, abs=0)
    else:
        with pytest.raises(aurocs.InputError) as raised:
            function(labels, scores, **options)
        assert raised.type.__name__ == case["expect"]["error"]
