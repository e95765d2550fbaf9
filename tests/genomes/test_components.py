import numpy as np

import lnpc
from lnpc.io.references import _without_foreign_components


def test_a_component_known_only_through_impossible_ones_is_not_transferred():
    """An organelle (1) is nearly always the nucleus (2), and the cell (0) is more than that."""
    hierarchy = lnpc.Hierarchy([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    labels = lnpc.Dataset(np.eye(20), np.eye(3)[[0] * 10 + [1] + [2] * 9], hierarchy=hierarchy).labels
    found, possible = {"labels": labels, "hierarchy": hierarchy}, np.array([True, True, False])
    for aspect, kept in (("C", [True, False, False]), ("P", [True, True, False])):
        assert _without_foreign_components(found | {"aspects": [aspect] * 3}, possible).tolist() == kept
