"""NCBI taxa. Databases file the same organism under its species or under its reference strain."""

import polars as pl

_SPECIES_OF_STRAIN = {
    "559292": "4932",  # Saccharomyces cerevisiae S288C
    "284812": "4896",  # Schizosaccharomyces pombe 972h-
    "83333": "562",  # Escherichia coli K-12
    "511145": "562",  # its substrain MG1655
    "316407": "562",  # its substrain W3110
}


def species(taxon: str) -> str:
    return _SPECIES_OF_STRAIN.get(taxon, taxon)


def species_in(column: str) -> pl.Expr:
    return pl.col(column).replace(_SPECIES_OF_STRAIN)


def commonest(taxa: pl.Series) -> str | None:
    modes = taxa.drop_nulls().mode().sort()
    return modes[0] if len(modes) else None
