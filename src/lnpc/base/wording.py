"""Numbers as they stand in a sentence."""


def many(count: int, noun: str) -> str:
    """A count with its noun.

    >>> many(1, "link"), many(1200, "link")
    ('1 link', '1,200 links')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
