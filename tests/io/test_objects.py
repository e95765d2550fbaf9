import networkx as nx
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import lnpc

ROWS = [("b", "a", 0.5), ("b", "c", 2.0)]
COLUMNS = ["source", "target", "weight"]
GRAPH = nx.Graph([(a, b, {"weight": weight}) for a, b, weight in ROWS])
PAIRS = [("a", "x"), ("a", "y"), ("b", "x")]


@pytest.mark.parametrize(
    "network",
    [
        ROWS,
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, columns=COLUMNS)[["weight", "target", "source"]],
        pl.DataFrame(ROWS, orient="row"),
        pl.DataFrame(ROWS, COLUMNS, orient="row").lazy(),
        GRAPH,
        nx.MultiDiGraph(GRAPH),
        nx.to_dict_of_dicts(GRAPH),
        {("b", "a"): 0.5, ("b", "c"): 2},
        {"b": {"a": 0.5, "c": 2}},
        {"mine": GRAPH},
        [GRAPH],
    ],
    ids=range(12),
)
def test_networks(links, network):
    assert links(lnpc.load(network)) == {("a", "b"): 0.5, ("b", "c"): 2}


@pytest.mark.parametrize(
    "annotations",
    [
        PAIRS,
        {"a": {"x", "y"}, "b": "x", "c": []},
        {"x": ["a", "b"], "y": ["a"]},
        pd.DataFrame(PAIRS, columns=["gene", "term"]),
        pd.DataFrame({"term": [["x", "y"], ["x"], None], "gene": ["a", "b", "c"]}),
        pd.DataFrame(PAIRS, columns=["gene", "term"]).set_index("gene"),
        pd.Series({"a": ["x", "y"], "b": ["x"]}),
        pl.DataFrame({"protein": ["a", "b"], "terms": [["x", "y"], ["x"]]}),
    ],
    ids=range(8),
)
def test_annotations(labels, annotations):
    assert labels(lnpc.load(ROWS, annotations)) == {"a": {"x", "y"}, "b": {"x"}}


def test_graphs_keep_lone_nodes_and_dictionaries_name_networks(network, left_out):
    graph = nx.path_graph(3)
    graph.add_node(9)
    assert lnpc.load(graph).proteins == ("0", "1", "2", "9")
    assert list(lnpc.load({"file": str(network), "pairs": [("AAA1", "X")]}).networks) == ["file", "pairs"]
    assert lnpc.load({"a": ["b", "c"], "b": ["c"]}).links == 3


def test_numbers_that_pandas_made_floats_are_still_identifiers(labels):
    annotations = pd.DataFrame({"gene": [7157, None, 4193], "term": ["x", "x", "y"]})
    assert labels(lnpc.load([(7157, 4193)], annotations)) == {"7157": {"x"}, "4193": {"y"}}


def test_a_frame_of_a_published_format_is_read_as_that_format(links):
    frame = pl.DataFrame({"protein1": ["9.A"], "protein2": ["9.B"], "fusion": [200], "combined_score": [900]})
    assert links(lnpc.load(frame)) == {("9.A", "9.B"): 0.2}


def test_what_cannot_be_read(refusal):
    assert "lnpc.Dataset takes matrices" in refusal(sparse.eye_array(3))
    assert "at least one network" in refusal([])
    assert "the weight" in refusal([("a", "b", 1), ("b", "c", float("nan"))])
