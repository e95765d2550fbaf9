"""Reading the user's files into a `Dataset`."""

from lnpc.io.loading import load

__all__ = ["load"]
