"""Network formats. Each module has `recognises(sheet)` and `read(sheet, options) -> Links`."""

from lnpc.io.networks import biogrid, edges, graphml, mitab, sif, string

FORMATS = {
    "graphml": graphml,
    "biogrid": biogrid,
    "string": string,
    "mitab": mitab,
    "sif": sif,
    "edges": edges,
}
"""In the order in which they are tried. The last takes whatever is left."""
