import numpy as np
import pytest

import lnpc
from lnpc.report.correlation import SHOWN, heat_map


def test_the_heat_map_holds_pearsons_correlation_among_the_annotated():
    data = lnpc.example(proteins=300, terms=12)
    drawn = heat_map(data)
    columns = [data.term_names.index(name) for name in drawn.names]
    assert sorted(columns) == list(range(12))
    labels = data.labels.toarray()[data.annotated][:, columns]
    assert np.array(drawn.correlations) == pytest.approx(np.corrcoef(labels.T))


def test_of_many_terms_the_heat_map_shows_no_term_with_its_ancestor():
    data = lnpc.example(proteins=600, terms=150)
    columns = [data.term_names.index(name) for name in heat_map(data).names]
    assert len(columns) == SHOWN
    assert data.hierarchy.ancestors[columns][:, columns].nnz == 0
