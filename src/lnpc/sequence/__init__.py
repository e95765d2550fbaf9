"""What protein sequences say of each other: ESM-2 embeddings, and homology by alignment."""

from lnpc.sequence.embedding import embed
from lnpc.sequence.homology import Hits, homologues
from lnpc.sequence.models import DEFAULT_MODEL

__all__ = ["DEFAULT_MODEL", "Hits", "embed", "homologues"]
