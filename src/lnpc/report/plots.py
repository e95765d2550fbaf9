"""The geometry of the small plots. templates/figures.html draws them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = 46, 346, 10, 220  # the frame, in a picture of 360 × 264
MOST_DOTS = 2500
LEAST_COUNT = 30  # a rate among fewer is noise, and is not drawn


class Axis(NamedTuple):
    """A labelled range. Values and ticks are on its own scale."""

    label: str
    low: float
    high: float
    ticks: Mapping[float, str]


class Series(NamedTuple):
    name: str
    style: int
    """Picks a colour, and with it a dash and a marker, so that colour is never the only sign."""
    points: list[tuple[float, float]]


class Plot(NamedTuple):
    """Everything in the picture's own coordinates."""

    kind: str
    """"line", "marked" (a line with markers) or "dots"."""
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[Series]


def share_axis(label: str) -> Axis:
    return Axis(label, 0, 1, {fifth / 5: f"{fifth / 5:g}" for fifth in range(6)})


def category_axis(label: str, names: Sequence[str]) -> Axis:
    """Ranges such as "5 to 16", at 0, 1, 2 and so on."""
    short = [name.replace(" to ", "–").replace(" or more", "+") for name in names]
    return Axis(label, -0.5, max(len(names), 1) - 0.5, dict(enumerate(short)))


def log_axis(label: str, counts: Any) -> Axis:
    """For the common logarithms of these counts."""
    low, high = math.log10(min(counts, default=1)) - 0.1, math.log10(max(counts, default=1)) + 0.1
    steps = (1, 3) if high - low < 4 else (1,)
    ticks = {math.log10(step * 10**power): f"{step * 10**power:,}" for power in range(9) for step in steps}
    return Axis(label, low, high, {place: text for place, text in ticks.items() if low <= place <= high})


def plot(kind: str, x: Axis, y: Axis, series: Mapping[str, tuple[Any, Any]]) -> Plot:
    """Place named series of x and y values. Points with a missing value are left out.

    >>> plot("line", share_axis("x"), share_axis("y"), {"a": ([0, 1, 1], [0, 1, None])}).series[0].points
    [(46.0, 220.0), (346.0, 10.0)]
    """
    placed = []
    for style, (name, (xs, ys)) in enumerate(series.items()):
        points = np.column_stack([_place(xs, x, LEFT, RIGHT), _place(ys, y, BOTTOM, TOP)])
        points = points[np.isfinite(points).all(axis=1)]
        placed.append(Series(name, style, [*map(tuple, points[:: len(points) // MOST_DOTS + 1].tolist())]))
    x_ticks = zip(_place(list(x.ticks), x, LEFT, RIGHT).tolist(), x.ticks.values(), strict=True)
    y_ticks = zip(_place(list(y.ticks), y, BOTTOM, TOP).tolist(), y.ticks.values(), strict=True)
    return Plot(kind, x.label, y.label, list(x_ticks), list(y_ticks), placed)


def precision_recall(series: Mapping[str, tuple[Any, Any]], kind: str = "line") -> Plot:
    return plot(kind, share_axis("Recall"), share_axis("Precision"), series)


def calibration(series: Mapping[str, tuple[Any, Any]]) -> Plot:
    return plot("marked", share_axis("Stated probability"), share_axis("Share that was true"), series)


def _place(values: Any, axis: Axis, start: float, end: float) -> Any:
    return (start + (np.array(values, float) - axis.low) / (axis.high - axis.low) * (end - start)).round(1)
