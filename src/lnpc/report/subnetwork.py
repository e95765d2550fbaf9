"""The picture of a gene list among its best candidates. templates/ranking.html draws it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csgraph

from lnpc.base.arrays import Floats, Ints
from lnpc.prediction.answers import Answers

CANDIDATES, MOST_LISTED = 20, 60
LINES = 3  # of each kind for each protein, the strongest: more would hide the names
CELL = 100, 44  # the room for one name
CELLS_PER_NAME, ROWS_PER_COLUMN = 2.2, 1.15
LAYOUT_STEPS = 200


class Subnetwork(NamedTuple):
    nodes: list[tuple[Any, ...]]
    """The identifier, the label, whether it is on the list, and the place."""
    lines: dict[str, list[list[float]]]
    """The two ends of each line, by kind of evidence."""
    width: float
    height: float


def subnetwork(answers: Answers, listed: Ints, weights: Mapping[str, float]) -> Subnetwork:
    """`listed` is in the order in which its genes deserve a place."""
    data, best = answers.data, np.flatnonzero(~answers.doubtful)[:CANDIDATES]
    supporting = np.isin(listed, answers.support.contributors[best])
    listed = listed[np.argsort(~supporting, kind="stable")[:MOST_LISTED]]
    rows, joined = np.append(listed, answers.rows[best]), {}
    for name, kind in data.evidence.items():
        if weights.get(name):
            near = kind.neighbours[rows][:, rows].toarray()
            near = np.maximum(near, near.T)
            near[len(listed) :, : len(listed)] *= 1e6  # a candidate's lines to the list come first
            strong = (near > 0) & (np.argsort(np.argsort(-near, kind="stable")) < LINES)
            joined[name] = np.triu(strong | strong.T)
    places = _on_a_grid(_by_stress(np.any([np.zeros((len(rows),) * 2), *joined.values()], axis=0)))
    places += np.divide(CELL, 2) - places.min(axis=0)
    nodes = [
        (data.proteins[row], data.symbols[row] or data.proteins[row], place < len(listed), *places[place])
        for place, row in enumerate(rows)
    ]
    lines = {name: places[np.argwhere(pairs)].reshape(-1, 4).tolist() for name, pairs in joined.items()}
    width, height = places.max(axis=0) + np.divide(CELL, 2)
    return Subnetwork(nodes, {name: own for name, own in lines.items() if own}, width, height)


def _by_stress(joined: Floats) -> Floats:
    """Points whose distances are close to those along the lines, by stress majorisation."""
    wanted = csgraph.shortest_path(joined, directed=False, unweighted=True)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.random.default_rng(0).normal(size=(len(joined), 2))
    for _ in range(LAYOUT_STEPS):
        pull = weights * wanted / np.linalg.norm(points[:, None] - points, axis=2).clip(1e-9)
        points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
    return points


def _on_a_grid(points: Floats) -> Floats:
    """Give each point a cell of its own in a wall of bricks, so that no name covers another."""
    from scipy.optimize import linear_sum_assignment

    across = int(np.ceil(np.sqrt(CELLS_PER_NAME * len(points) / ROWS_PER_COLUMN)))
    row, column = np.divmod(np.arange(across * int(np.ceil(across * ROWS_PER_COLUMN))), across)
    cells = np.column_stack([column + row % 2 / 2, row])
    # Halfway between a point's place and its rank, so that a stray gene does not squeeze the others together.
    both = points - points.min(axis=0), points.argsort(axis=0).argsort(axis=0)
    wanted = np.mean([own / own.max(axis=0).clip(1e-9) for own in both], axis=0) * cells.max(axis=0)
    return cells[linear_sum_assignment(np.square(wanted[:, None] - cells).sum(axis=2))[1]] * CELL
