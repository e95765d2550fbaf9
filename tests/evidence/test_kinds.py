"""Every kind keeps the protocol's promises."""

import pickle

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import lnpc
from lnpc.evidence import Domains, Features, Homology, Training
from lnpc.runs import save_prediction

N, TERMS = 400, 8
FAMILY = np.arange(N) % 40
LABELS = np.eye(TERMS)[FAMILY % TERMS]
COVERED = np.arange(N) < 360


def features(random):
    matrix = random.normal(size=(40, 30))[FAMILY] + random.normal(size=(N, 30))
    matrix[random.random(matrix.shape) < 0.1], matrix[~COVERED] = np.nan, np.nan
    return Features(matrix)


def domains(random):
    membership = np.hstack([np.eye(40)[FAMILY], random.random((N, 30)) < 0.05]) * COVERED[:, None]
    return Domains(membership, [f"PF{number}" for number in range(70)])


def homology(random):
    queries, targets = np.nonzero(np.triu(FAMILY[:, None] == FAMILY) & COVERED & COVERED[:, None])
    identity = np.where(queries == targets, 1, random.uniform(0.3, 0.6, len(queries)))
    return Homology(N, queries, targets, 500 * identity, identity, np.full(len(queries), 0.9))


@pytest.fixture(params=[features, domains, homology])
def kind(request):
    return request.param(np.random.default_rng(0))


def test_the_kernel_is_a_kernel_and_silent_where_not_covered(kind):
    kernel = kind.kernel(np.arange(N))
    assert (kind.covered == COVERED).all()
    assert kernel == pytest.approx(kernel.T, abs=1e-5)
    assert np.linalg.eigvalsh(kernel).min() > -1e-4
    assert not kernel[~COVERED].any()
    assert (kind.informs(np.ones(N, bool)) == COVERED).all()
    assert not kind.informs(np.arange(N) == 0)[0]


def test_it_survives_storage_and_pickling(kind):
    pairs = np.arange(80), np.arange(80) + 40
    for again in (type(kind).from_arrays(kind.arrays()), pickle.loads(pickle.dumps(kind))):
        assert again.similarity(*pairs) == pytest.approx(kind.similarity(*pairs), abs=2e-3)
        assert list(map(bool, again.describe(*pairs))) == list(map(bool, kind.describe(*pairs)))


def test_no_protein_votes_for_itself(kind):
    data = lnpc.Dataset(None, LABELS, evidence={"kind": kind})
    fitted, labels = (
        kind.fit(Training(data.labels, data.annotated, np.arange(N))),
        data.label_block(slice(None)),
    )
    before = np.array([*fitted.features(labels, data.priors).of_pairs.values()])
    labels[3] = 1 - labels[3]
    after = np.array([*fitted.features(labels, data.priors).of_pairs.values()])
    assert after[:, 3] == pytest.approx(before[:, 3], abs=1e-4)
    assert (after != before).any()


def test_it_predicts_and_explains_without_a_network(kind, tmp_path):
    hidden = np.random.default_rng(1).random(N) < 0.25
    result = lnpc.predict(lnpc.Dataset(None, LABELS, evidence={"mine": kind}).hide(hidden))
    assert average_precision_score(LABELS[hidden & COVERED], result.probabilities[hidden & COVERED]) > 0.9
    assert not result.calls[~COVERED].any()
    save_prediction(result, tmp_path, exports=["cytoscape"])
    (case,) = lnpc.explain(tmp_path, str(hidden.argmax()), top=1).terms
    assert case.evidence == (("mine", 1),)
    assert case.contributors[0].reasons[0][0] == "mine"


def test_a_hit_is_described_from_either_end():
    one = [np.array([value]) for value in (0, 1, 80.0, 0.42, 0.9)]
    words = Homology(3, *one).describe(np.array([0, 1, 0]), np.array([1, 0, 2]))
    assert words == ["42% identical over 90% of its length", "42% identical", ""]


def test_evidence_must_be_about_the_same_proteins():
    with pytest.raises(lnpc.InputError, match="has 2 proteins"):
        lnpc.Dataset(None, LABELS, evidence={"expression": Features(np.eye(2))})
    with pytest.raises(lnpc.InputError, match="some other evidence"):
        lnpc.Dataset(None, LABELS)
