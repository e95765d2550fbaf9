"""What a prediction keeps for later questions, under `stored/`, and `Run`, which reads it back."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Floats, Mask, Sparse, packed, unpacked
from lnpc.base.errors import InputError
from lnpc.base.threads import blocks, in_parallel
from lnpc.calibration.quality import HeldOutQuality
from lnpc.core.dataset import PAIRS, Dataset
from lnpc.core.hierarchy import Hierarchy
from lnpc.evidence import Evidence, Networks
from lnpc.io.writing import unmatched_table
from lnpc.runs.archives import Arrays, reading, save_arrays
from lnpc.runs.record import folder_at, read_record

if TYPE_CHECKING:
    from lnpc.prediction.result import Prediction

PROTEINS = "stored/proteins.parquet"
TERMS = "stored/terms.parquet"
PREDICTIONS = "stored/predictions.parquet"
PROBABILITIES = "stored/probabilities.parquet"
UNMATCHED = "stored/unmatched.parquet"
SYNONYMS = "stored/synonyms.parquet"
LINK_SOURCES = "stored/link_sources.parquet"
MATRICES = "stored/matrices.npz"
QUALITY = "stored/quality.npz"
EVIDENCE = "stored/evidence.npz"
FILES = (
    PROTEINS,
    TERMS,
    PREDICTIONS,
    PROBABILITIES,
    UNMATCHED,
    SYNONYMS,
    LINK_SOURCES,
    MATRICES,
    QUALITY,
    EVIDENCE,
)

STEPS = 10_000  # probabilities are kept to four decimals, as whole numbers, which compress well


def store(folder: Path, prediction: Prediction, table: pl.DataFrame, evidence: Mapping[str, Any]) -> None:
    """Write the files that `Run` reads."""
    data = prediction.data
    (folder / PROTEINS).parent.mkdir()
    proteins = {"protein": data.proteins, "symbol": data.symbols, "dubious": data.dubious}
    proteins |= {f"annotated:{aspect}": mask for aspect, mask in data.annotated_in.items()}
    proteins |= {f"has_evidence:{aspect}": mask for aspect, mask in prediction.has_evidence.items()}
    terms = {"term": data.terms, "term_name": data.term_names, "aspect": data.aspects}
    tables = {
        PROTEINS: pl.DataFrame(proteins),
        TERMS: pl.DataFrame(terms, schema=dict.fromkeys(terms, pl.String)).with_columns(broad=data.broad),
        PREDICTIONS: table,
        UNMATCHED: unmatched_table(data),
        SYNONYMS: data.synonyms,
        LINK_SOURCES: data.link_sources,
    }
    archives = {EVIDENCE: evidence, MATRICES: _matrices(prediction), QUALITY: vars(prediction.quality)}

    def write(name: str) -> None:
        if name in archives:
            return save_arrays(folder / name, archives[name])
        frame = _in_steps(prediction.probabilities) if name == PROBABILITIES else tables[name]
        with (folder / name).open("wb") as file:
            frame.write_parquet(file, compression_level=1, statistics=False, row_group_size=1 << 19)

    in_parallel(write, [PROBABILITIES, *archives, *tables], "Storing the run")


def open_run(path: str | os.PathLike[str]) -> Run:
    """Open a saved prediction or ranking.

    Args:
        path: the folder that `lnpc predict`, `lnpc rank`, `lnpc demo` or `save_prediction` wrote.

    Returns:
        A `Run`, which reads each part when it is first used.

    Example:
        >>> open_run("out").predictions.filter("called", "specific")  # doctest: +SKIP
    """
    record = read_record(path)
    if PROBABILITIES not in record["outputs"]:
        raise InputError(
            f"{path} holds no predictions: it is not a folder that `lnpc predict` or `lnpc rank` wrote"
        )
    return Run(folder_at(path), record)


@dataclass(frozen=True, repr=False)
class Run:
    """A saved prediction, as `open_run` gives it. Each part is read when it is first used."""

    folder: Path
    record: Mapping[str, Any]
    """The content of `run.json`."""

    @cached_property
    def data(self) -> Dataset:
        """The data set that was predicted from."""
        proteins, terms = self._proteins, self._terms
        k, provenance = len(terms), self._provenance()
        optional = {"synonyms": SYNONYMS, "link_sources": LINK_SOURCES}  # format 1 has neither
        tables = {
            name: self._table(file) for name, file in optional.items() if file in self.record["outputs"]
        }
        with reading(self.folder / MATRICES) as path, np.load(path) as arrays:
            pairs = {name: unpacked(name, arrays, k) for name in PAIRS if f"{name}.indptr" in arrays}
            ancestors = unpacked("ancestors", arrays, k) if "ancestors.indptr" in arrays else None
            return Dataset(
                None,
                pairs.pop("labels"),
                proteins["protein"].to_list(),
                terms["term"].to_list(),
                evidence=self._kinds(arrays),
                aspects=terms["aspect"].to_list(),
                annotated=self._masks("annotated:"),
                hierarchy=None if ancestors is None else Hierarchy(ancestors),
                broad=terms.get_column("broad", default=None),
                **pairs,
                symbols=proteins["symbol"].to_list(),
                term_names=terms["term_name"].to_list(),
                **tables,
                dubious=proteins["dubious"].to_numpy(),
                provenance=provenance,
            )

    @cached_property
    def predictions(self) -> pl.DataFrame:
        """The rows of `predictions.tsv`, with exact names and probabilities."""
        return self._table(PREDICTIONS)

    @cached_property
    def calls(self) -> Sparse:
        """n × K: every call, also those of proteins that `--proteins` left out of the table."""
        with reading(self.folder / MATRICES) as path, np.load(path) as arrays:
            return unpacked("calls", arrays, len(self._terms))

    @cached_property
    def has_evidence(self) -> Mapping[str, Mask]:
        """For each aspect, the proteins that another protein's label can reach."""
        return self._masks("has_evidence:")

    @cached_property
    def quality(self) -> HeldOutQuality:
        """How the annotated proteins were predicted with their own labels hidden."""
        return HeldOutQuality(**Arrays(self.folder / QUALITY))

    @cached_property
    def evidence(self) -> Mapping[str, Any]:
        """The arrays from which predictions are explained."""
        return Arrays(self.folder / EVIDENCE)

    def probabilities_of(self, protein: str | int) -> Floats:
        """One protein's probabilities, read without those of the others.

        Args:
            protein: its identifier or row number.

        Returns:
            A probability for each term, to four decimals.

        Example:
            >>> open_run("out").probabilities_of("SYN0007").max()  # doctest: +SKIP
        """
        count = len(self._terms)
        row = self._proteins["protein"].index_of(protein) if isinstance(protein, str) else int(protein)
        if row is None or not 0 <= row < len(self._proteins):
            raise InputError(f"{self.folder} has no protein {protein!r}")
        with reading(self.folder / PROBABILITIES) as path:
            steps = _scan(path).slice(row * count, count).collect().to_series().to_numpy()
            return steps.reshape(count) / STEPS

    def probabilities_for(self, column: int) -> Floats:
        """Every protein's probability for the term of this number, to four decimals."""
        with reading(self.folder / PROBABILITIES) as path:
            steps = _scan(path).gather_every(len(self._terms), column).collect().to_series().to_numpy()
            return steps.reshape(len(self._proteins)) / STEPS

    @cached_property
    def _proteins(self) -> pl.DataFrame:
        return self._table(PROTEINS)

    @cached_property
    def _terms(self) -> pl.DataFrame:
        return self._table(TERMS)

    def _kinds(self, arrays: Mapping[str, Any]) -> dict[str, Evidence]:
        if self.record["format_version"] == 1:
            own = {name: arrays[name] for name in arrays if name.startswith("network")}
            return {"network": Networks.from_arrays(own | {"names": self.record["networks"]})}
        kinds = {}
        for number, (name, kind) in enumerate(self.record["evidence"].items()):
            own = {key.partition(".")[2]: arrays[key] for key in arrays if key.startswith(f"{number}.")}
            # A user's own kind opens as plain neighbours where its class has not been imported.
            kinds[name] = Evidence.kinds.get(kind, Evidence).from_arrays(own)
        return kinds

    def _masks(self, prefix: str) -> dict[str, Mask]:
        columns = self._proteins.select(pl.selectors.starts_with(prefix))
        return {column.name.removeprefix(prefix): column.to_numpy() for column in columns}

    def _provenance(self) -> dict[str, Any]:
        return {
            **self.record["reading"],
            "synthetic": self.record["synthetic"],
            "files": self.record["inputs"],
            "downloads": self.record["downloads"],
            "unmatched": self._table(UNMATCHED).to_dicts(),
        }

    def _table(self, name: str) -> pl.DataFrame:
        with reading(self.folder / name) as path:
            return _scan(path).collect()


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.absolute(), glob=False)


def _in_steps(probabilities: Floats) -> pl.DataFrame:
    steps = np.empty(probabilities.shape, np.uint16)
    for rows in blocks(len(steps)):
        steps[rows] = np.rint(probabilities[rows] * STEPS)
    return pl.DataFrame({"ten_thousandths": steps.ravel()})


def _matrices(prediction: Prediction) -> dict[str, Any]:
    """The labels and calls as compressed rows, and each kind of evidence after its number."""
    data = prediction.data
    pairs = {name: getattr(data, name) for name in PAIRS} | {"calls": sparse.csr_array(prediction.calls)}
    if data.hierarchy is not None:
        pairs["ancestors"] = data.hierarchy.ancestors
    arrays: dict[str, Any] = {}
    for name, matrix in pairs.items():
        arrays |= packed(name, matrix.astype(bool))
    for number, kind in enumerate(data.evidence.values()):
        # A user's own kind keeps its neighbours too, for a reader that has not imported its class.
        plain = {} if type(kind).__module__.startswith("lnpc.") else Evidence.arrays(kind)
        arrays |= {f"{number}.{name}": array for name, array in (plain | kind.arrays()).items()}
    return arrays
