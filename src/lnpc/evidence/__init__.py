"""The kinds of evidence. A new kind is one file with a subclass of `Evidence`, and one line here."""

from lnpc.evidence.aspects import OtherLabels
from lnpc.evidence.domains import Domains
from lnpc.evidence.homology import Homology
from lnpc.evidence.network import Networks
from lnpc.evidence.protocol import Evidence, Fitted, NamedFeatures, Training
from lnpc.evidence.references import References
from lnpc.evidence.vectors import Embeddings, Features

__all__ = [
    "Domains",
    "Embeddings",
    "Evidence",
    "Features",
    "Fitted",
    "Homology",
    "NamedFeatures",
    "Networks",
    "OtherLabels",
    "References",
    "Training",
]
