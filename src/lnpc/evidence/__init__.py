"""The kinds of evidence. A new kind is one file with a subclass of `Evidence`, and one line here."""

from lnpc.evidence.network import Networks
from lnpc.evidence.protocol import Evidence, Fitted, NamedFeatures, Training

__all__ = ["Evidence", "Fitted", "NamedFeatures", "Networks", "Training"]
