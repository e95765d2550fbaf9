"""A kind of evidence that is defined outside the package reaches predictions, the folder and the report."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import lnpc
from lnpc.runs import open_run, save_prediction


class Operons(lnpc.Evidence):
    def __init__(self, operons):
        self.operons = np.asarray(operons)
        super().__init__((self.operons[:, None] == self.operons) & (self.operons >= 0))

    def describe(self, first, second):
        return [f"both in operon {a}" * bool(a == b >= 0) for a, b in self.operons[np.c_[first, second]]]

    def arrays(self):
        return {"operons": self.operons}

    @classmethod
    def from_arrays(cls, arrays):
        return cls(arrays["operons"])


@pytest.fixture(scope="module")
def case():
    """Functions follow the operons, and the network is noise. Every tenth protein is in no operon."""
    random = np.random.default_rng(0)
    operons = random.integers(80, size=600)
    labels, network = np.eye(8)[operons % 8], lnpc.example(600, 5).adjacency
    operons[::10] = -1
    hidden = random.random(600) < 0.25
    data = lnpc.Dataset(network, labels, evidence={"operon": Operons(operons)}).hide(hidden)
    return lnpc.predict(data), labels, hidden & (operons >= 0)


def test_it_changes_predictions(case):
    result, labels, wanted = case
    without = lnpc.predict(lnpc.Dataset(result.data.adjacency, result.data.labels))
    assert average_precision_score(labels[wanted], without.probabilities[wanted]) < 0.3
    assert average_precision_score(labels[wanted], result.probabilities[wanted]) > 0.9


def test_it_is_stored_and_explained(case, tmp_path):
    result, _, wanted = case
    row, operons = wanted.argmax(), result.data.evidence["operon"].operons
    save_prediction(result, tmp_path)
    assert (open_run(tmp_path).data.evidence["operon"].operons == operons).all()
    answer = lnpc.explain(tmp_path, str(row))
    assert answer.terms[0].evidence[0][0] == "operon"
    assert f"operon: both in operon {operons[row]}" in str(answer)


def test_it_opens_where_its_class_is_unknown(case, tmp_path, monkeypatch):
    result, _, wanted = case
    save_prediction(result, tmp_path)
    monkeypatch.delitem(lnpc.Evidence.kinds, "Operons")
    assert "operon: similarity 1.00" in str(lnpc.explain(tmp_path, str(wanted.argmax())))
