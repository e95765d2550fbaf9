"""A list of genes, matched to a data set's proteins."""

from pathlib import Path
from typing import Any

import numpy as np

from lnpc.arrays import Ints
from lnpc.dataset import Dataset


def match_genes(data: Dataset, genes: Any, aliases: Any = None) -> tuple[Ints, list[tuple[str, str]]]:
    """The rows of the genes in a file or iterable, and each name that has none, with the reason."""
    names = Path(genes).read_text().split() if isinstance(genes, str | Path) else list(map(str, genes))
    row_of = {name: row for row, name in enumerate(data.proteins)}
    rows = np.array(sorted({row_of[name] for name in names if name in row_of}), np.int64)
    return rows, [(name, "not in the network") for name in names if name not in row_of]
