"""Annotation formats. Each module has `recognises(sheet, index)` and `read(sheet, options, index)`.

The index of the network's names lets the formats without a standard tell proteins from terms.
"""

from lnpc.io.annotations import (
    cafa,
    eggnog,
    funcat,
    gaf,
    gene2go,
    gmt,
    gpad,
    interproscan,
    sgd_slim,
    string,
    table,
    uniprot,
)

FORMATS = {
    "gaf": gaf,
    "gpad": gpad,
    "gene2go": gene2go,
    "eggnog": eggnog,
    "interproscan": interproscan,
    "sgd-slim": sgd_slim,
    "uniprot": uniprot,
    "string": string,
    "cafa": cafa,
    "funcat": funcat,
    "gmt": gmt,
    "table": table,
}
"""In the order in which they are tried. The last takes whatever is left."""
