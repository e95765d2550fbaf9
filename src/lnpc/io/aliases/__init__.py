"""Alias formats. Each module has `recognises(sheet)` and `read(sheet) -> Aliases`."""

from lnpc.io.aliases import gene_info, gpi, sgd_features, string, table

FORMATS = {"string": string, "sgd-features": sgd_features, "gene_info": gene_info, "gpi": gpi, "table": table}
"""In the order in which they are tried. The last takes whatever is left."""
