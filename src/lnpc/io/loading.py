"""`load`: from files to a `Dataset`."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.dataset import Dataset
from lnpc.io.source import read_rows


def load(
    networks: Any,
    annotations: Any = None,
    ontology: Any = None,
    aliases: Any = None,
    *,
    aspect: Any = None,
    evidence: Any = None,
    level: int | None = None,
    min_proteins: int | None = None,
) -> Dataset:
    """Read edge lists and a table of proteins and terms."""
    tables, files = {}, []

    def read(path: Any, role: str) -> pl.DataFrame:
        rows, sha256 = read_rows(path)
        files.append(dict(role=role, name=Path(path).name, format="table", sha256=sha256, release=None))
        return rows

    for path in networks if isinstance(networks, list | tuple) else [networks]:
        tables[Path(path).name.split(".")[0]] = read(path, "network")
    proteins = pl.concat([table[end] for table in tables.values() for end in "ab"]).unique().sort()
    row = pl.Enum(proteins)
    n = len(proteins)
    matrices = {}
    for name, table in tables.items():
        links = table.group_by("a", "b").agg(pl.col("c").cast(float).fill_null(1).max())
        ends = tuple(links[end].cast(row).to_physical().to_numpy() for end in "ab")
        matrices[name] = sparse.csr_array((links["c"].to_numpy(), ends), shape=(n, n))
    if annotations is None:
        return Dataset(matrices, sparse.csr_array((n, 0)), proteins, provenance={"files": files})
    pairs = read(annotations, "annotations").filter(pl.col("a").is_in(proteins.implode())).unique(["a", "b"])
    terms = pairs["b"].unique().sort()
    at = pairs["a"].cast(row).to_physical(), pairs["b"].cast(pl.Enum(terms)).to_physical()
    labels = sparse.csr_array((np.ones(len(pairs)), at), shape=(n, len(terms)))
    data = Dataset(matrices, labels, proteins, terms, provenance={"files": files})
    return data.select_terms(np.flatnonzero(data.term_sizes >= (min_proteins or min(10, n // 20))))
