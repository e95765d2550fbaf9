"""A row of numbers for each protein: expression matrices, and the embeddings of UniProt and STRING."""

import io
import re
from typing import NamedTuple

import numpy as np
import polars as pl

from lnpc.base.arrays import Floats
from lnpc.io.formats import check_role
from lnpc.io.networks.links import UNNAMED, numbers
from lnpc.io.sheet import MISSING, PLACEHOLDERS, Sheet
from lnpc.io.tables.columns import protein_column
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import NUMBER, read_table, share_of

_NO_MEASUREMENT = r"^(index|entrez.*|gene ?id|gweight|gorder|tax(on)? ?id|chr(om.*)?|start|end|stop|length)$"
_NETWORK_EMBEDDING_SIZE = 512  # STRING's embeddings of sequences have 1,024 numbers
_BLANKS = [*PLACEHOLDERS, *MISSING, "inf", "-inf", "Inf", "-Inf"]  # the logarithm of nothing is infinite


class Numbers(NamedTuple):
    proteins: pl.Series
    matrix: Floats
    """NaN for a blank."""
    circular: bool = False


def is_hdf5(sheet: Sheet) -> bool:
    return sheet.source.stored.startswith(b"\x89HDF")


def read_features(sheet: Sheet, knows: Knows) -> Numbers:
    found = _from_hdf5(sheet) if is_hdf5(sheet) else _from_table(sheet, knows)
    found.matrix[np.isinf(found.matrix)] = np.nan
    if np.isnan(found.matrix).all():
        raise sheet.error("it has no numbers")
    sheet.log.counts["features"] = found.matrix.shape[1]
    return found


def _from_table(sheet: Sheet, knows: Knows) -> Numbers:
    sheet.log.format = "table"
    check_role(sheet, "features")
    first = [cell for row in sheet.sample[:1] for cell in row.cells[1:] if not re.fullmatch(NUMBER, cell)]
    if len(first) > 3 and share_of(knows(pl.Series(first))) > 0.9:
        raise sheet.error("its proteins are in the header; give a row for each protein", sheet.sample[0].line)
    table = read_table(sheet, knows, widest=None)
    texts = [i for i in table.columns if len(table.values(i)) and not table.is_numeric(i)]
    numeric = [i for i in table.columns if i not in texts]
    labels = [*texts, *table.named("entrez|gene ?id", numeric)] or numeric[:1]
    protein, _ = protein_column(table, knows, labels)
    measured = [i for i in table.not_named(_NO_MEASUREMENT, numeric) if i != protein]
    if not measured:
        raise sheet.error("it has no column of numbers; tables of families or complexes go with --domains")
    table.chosen(protein)
    unnamed = pl.col(str(protein)).fill_null("-").is_in(PLACEHOLDERS)
    rows = sheet.log.drop(table.rows, unnamed, UNNAMED, lines=True)
    cast = rows.select(pl.col(map(str, measured)).cast(pl.Float32, strict=False))
    matrix = cast.to_numpy(writable=True)
    for place, i in enumerate(measured):
        if cast[str(i)].count() == rows[str(i)].count() and not sheet.has_decimal_commas:
            continue
        cells = rows.select("line", cell=str(i))
        filled = (~cells["cell"].is_in(_BLANKS)).fill_null(False)
        what = f"value in column {table.title(i)}"
        matrix[filled.to_numpy(), place] = numbers(sheet, cells.filter(filled), "cell", what, signed=True)
    return Numbers(rows[str(protein)], matrix)


def _from_hdf5(sheet: Sheet) -> Numbers:
    """STRING has the data sets `proteins` and `embeddings`; UniProt has one for each accession."""
    import h5py

    sheet.log.format = "hdf5"
    try:
        with h5py.File(io.BytesIO(sheet.source.stored)) as file:
            of_string = "embeddings" in file
            names = list(file["proteins"].asstr()) if of_string else [name.split(" ")[0] for name in file]
            vectors = file["embeddings"] if of_string else [file[name][()] for name in file]
            matrix = np.array(vectors, np.float32)
        if matrix.ndim != 2 or len(matrix) != len(names):
            raise ValueError(f"its shape is {matrix.shape}")
    except (OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise sheet.error(
            f"this HDF5 file is damaged, or lacks a vector for each protein ({error})"
        ) from None
    # STRING's embeddings of its network are made from all the channels.
    circular = of_string and matrix.shape[1] == _NETWORK_EMBEDDING_SIZE
    return Numbers(pl.Series(names, dtype=pl.String), matrix, circular)
