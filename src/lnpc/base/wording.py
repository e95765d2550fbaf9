"""Numbers and names as they stand in a sentence."""

from collections.abc import Sequence

ASPECTS = {"F": "molecular function", "P": "biological process", "C": "cellular component"}


def many(count: int, noun: str) -> str:
    """A count with its noun.

    >>> many(1, "link"), many(1200, "link")
    ('1 link', '1,200 links')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int, total: int | None = None) -> str:
    """The first of some names, and the number of the others.

    >>> some(["a", "b", "c"], 2), some(["a"], 2)
    ('a, b and 1 more', 'a')
    """
    others = (total or len(names)) - most
    return ", ".join(names[:most]) + f" and {others:,} more" * (others > 0)
