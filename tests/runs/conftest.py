import numpy as np
import pytest
from scipy import sparse

import lnpc
from lnpc.runs import save_prediction

AWKWARD = ["=1+1", "a\tb\nc", '"quoted', "<b>&amp;", "two words", "nan", "naïve"]


@pytest.fixture(scope="session")
def prediction():
    """With every optional part of a data set, and names that trouble file formats."""
    plain = lnpc.example(proteins=200, terms=12)
    unknown = np.flatnonzero(~plain.annotated)
    data = lnpc.Dataset(
        {"physical": plain.adjacency, "other/kind": lnpc.example(proteins=200, terms=3, seed=1).adjacency},
        plain.labels,
        [*AWKWARD, *plain.proteins[len(AWKWARD) :]],
        plain.terms,
        aspects=["P"] * 12,
        annotated=np.arange(200) == unknown[0],
        excluded=sparse.coo_array(([1], ([unknown[1]], [0])), shape=(200, 12)),
        stated=sparse.coo_array(([1], ([unknown[2]], [1])), shape=(200, 12)),
        hierarchy=plain.hierarchy,
        symbols=[f"S{row}" if row % 2 else "" for row in range(200)],
        term_names=["-minus", *plain.term_names[1:]],
        dubious=np.arange(200) == 9,
        provenance={"unmatched": [{"identifier": "=lost", "file": "a.gaf", "reason": "not in the network"}]},
    )
    return lnpc.predict(data, "lnpc")


@pytest.fixture(scope="session")
def run(prediction, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "out [1]"
    return save_prediction(prediction, folder, top=3, exports="cafa,parquet,cytoscape")
