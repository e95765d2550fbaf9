"""An organism's public data, downloaded from its publishers and cached."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lnpc.organisms.fetching import Downloads as Downloads
    from lnpc.organisms.fetching import fetch as fetch


def __getattr__(name: str) -> Any:
    """Import late, so that `--help` can list the catalogue without waiting."""
    if name not in ("Downloads", "fetch"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lnpc.organisms import fetching

    return getattr(fetching, name)
