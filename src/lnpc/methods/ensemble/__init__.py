"""The default method. `model.py` puts its parts together."""

from lnpc.methods.ensemble.model import fit

__all__ = ["fit"]
