import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lnpc
from lnpc.core import capacity

PATH = [[0, 1, 0], [1, 0, 2], [0, 2, 0]]
LABELS = [[1, 0], [0, 1], [0, 0]]


def test_keeps_order_and_takes_the_larger_of_two_directions():
    data = lnpc.Dataset(sparse.coo_matrix([[5, 1, 0], [3, 0, 2], [0, 0, 0]]), LABELS, "cba", "zy")
    assert (data.proteins, data.terms) == (("c", "b", "a"), ("z", "y"))
    assert data.adjacency.toarray().tolist() == [[0, 3, 0], [3, 0, 2], [0, 2, 0]]


def test_is_immutable_and_leaves_its_inputs_alone():
    links, labels = sparse.csr_array(PATH, dtype=float), sparse.csr_array(LABELS, dtype=np.float32)
    data = lnpc.Dataset(links, labels)
    links.data[:], labels.data[:] = 7, 0
    assert (data.adjacency.sum(), data.labels.sum()) == (6, 2)
    with pytest.raises(AttributeError):
        data.labels = labels
    for array in (data.adjacency.data, data.labels.data, data.annotated):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_several_networks_are_summed_at_equal_total_weight():
    data = lnpc.Dataset([sparse.csr_array(PATH), np.array([[0, 0, 900], [0, 0, 0], [0, 0, 0]])], LABELS)
    summed = data.adjacency.toarray()
    assert summed[0, 2] == pytest.approx(summed[0, 1] + summed[1, 2])


@pytest.mark.parametrize("chosen", [["a"], "a", [0], np.array([True, False, False])])
def test_hide_removes_all_that_is_known_of_a_protein(chosen):
    data = lnpc.Dataset(PATH, LABELS, "abc", excluded=[[0, 1], [0, 0], [0, 0]])
    hidden = data.hide(chosen)
    assert hidden.labels.toarray().tolist() == [[0, 0], [0, 1], [0, 0]]
    assert (hidden.annotated.tolist(), hidden.excluded.nnz) == ([False, True, False], 0)
    assert data.labels.nnz == 2


def test_each_aspect_has_its_own_negatives():
    parts = lnpc.Dataset(PATH, [[1, 0, 0], [0, 1, 0], [0, 0, 1]], aspects="PPC").parts()
    assert [part.data.annotated.tolist() for part in parts] == [[True, True, False], [True, True, True]]
    assert [(part.aspect, part.background) for part in parts] == [("P", False), ("C", True)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, -1], [0, 0]], [[1], [0]]), "negative"),
        (([[0, np.nan], [0, 0]], [[1], [0]]), "not a number"),
        (([[0, 1, 0], [1, 0, 0]], [[1], [0]]), "square"),
        ((PATH, [[1], [0]]), "2 rows"),
        ((PATH, [[1], [-1], [0]]), "zeros and ones"),
        ((PATH, LABELS, "aab"), "'a' is repeated"),
        (([np.eye(2), np.eye(3)], LABELS), "aligned"),
        (("links.tsv", LABELS), "lnpc.load"),
    ],
)
def test_bad_arrays_name_the_cause(arguments, cause):
    with pytest.raises(lnpc.InputError, match=cause):
        lnpc.Dataset(*arguments)


def test_a_cycle_is_refused():
    with pytest.raises(lnpc.InputError, match="cycle"):
        lnpc.Hierarchy([[0, 1], [1, 0]])


def test_a_job_that_cannot_fit_is_refused_with_its_size():
    size = 1_000_000
    data = lnpc.Dataset(sparse.csr_array((size, size)), sparse.eye_array(size, 400_000))
    assert capacity.bytes_allowed() < 5e12
    with pytest.raises(lnpc.InputError, match=r"need about 6,0\d\d\.\d GB"):
        lnpc.predict(data)


def test_the_example_is_seeded_and_has_hubs_and_a_hierarchy():
    data, again, other = lnpc.example(), lnpc.example(), lnpc.example(seed=1)
    assert (data.adjacency != again.adjacency).nnz == (data.labels != again.labels).nnz == 0
    assert (data.adjacency != other.adjacency).nnz
    assert data.graph.degrees.max() > 5 * np.median(data.graph.degrees)
    assert np.diff(data.hierarchy.ancestors.indptr).max() == 2
    assert data.graph.degrees[~data.annotated].mean() < data.graph.degrees[data.annotated].mean()


def test_unsorted_input_of_another_type_is_not_scrambled():
    given = sparse.csr_array(([1, 0, 1], [1, 0, 0], [0, 2, 3]), shape=(2, 2))
    lnpc.Dataset(given, given)
    assert given.toarray().tolist() == [[0, 1], [1, 0]]


def test_pandas_frames_are_matched_by_name():
    links = pd.DataFrame([[0, 0, 2], [0, 0, 0], [0, 1, 0]], index=[*"abc"], columns=[*"cab"])
    labels = pd.DataFrame({"kinase": [1, 0, 0]}, index=[*"cba"])
    data = lnpc.Dataset(links, labels)
    assert (data.proteins, data.terms) == (("c", "b", "a"), ("kinase",))
    assert data.adjacency.toarray().tolist() == [[0, 0, 1], [0, 0, 2], [1, 2, 0]]
    with pytest.raises(lnpc.InputError, match="same names"):
        lnpc.Dataset(links, labels.rename(index={"a": "x"}))
