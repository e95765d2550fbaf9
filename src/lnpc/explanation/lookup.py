"""Find a protein or a term by what a person typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

import polars as pl

from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.io.names import as_written

SUGGESTIONS = 5


def find(typed: str, noun: str, identifiers: Sequence[str], names: Sequence[str]) -> int:
    """The place of an identifier or a readable name: exact first, then in any case.

    >>> find("rad51", "protein", ["YER095W", "YML032C"], ["RAD51", "RAD52"])
    0
    >>> find("'=x", "term", ["y", "=x"], ["", ""])
    1
    """
    if not typed.strip():
        raise InputError(f"the name of the {noun} is empty")
    folded = pl.select(as_written(pl.lit(typed.strip()))).item().casefold()
    for wanted, form in ((typed, str), (folded, str.casefold)):
        for texts in (identifiers, names):
            places = [place for place, text in enumerate(texts) if form(text) == wanted]
            if len(places) == 1:
                return places[0]
            if places:
                choices = _listed(places, identifiers, names)
                raise InputError(f"{typed!r} names {len(places)} {noun}s; give one identifier: {choices}")
    if noun == "term" and re.fullmatch(r"[a-z]+:\d+", folded):  # a term of a similar number is not similar
        raise InputError(
            f"this run has no term {typed!r}. A term is left out if it has too few proteins (--min-proteins) "
            "or is of another aspect; terms.tsv lists those that were kept"
        )
    near = _near(folded, identifiers, names)
    if near:
        raise InputError(
            f"this run has no {noun} {typed!r}. Did you mean {_listed(near, identifiers, names)}?"
        )
    examples = _listed(range(min(len(identifiers), 3)), identifiers, names)
    raise InputError(f"this run has no {noun} {typed!r}. Its {noun}s are named like {examples}")


def find_protein(typed: str, data: Dataset) -> int:
    """As `find`, and then as a gene list would be matched, which knows YAL001C for 4932.YAL001C."""
    try:
        return find(typed, "protein", data.proteins, data.symbols)
    except InputError:
        from lnpc.io.genes import match_genes

        with suppress(InputError):
            if len(rows := match_genes(data, [typed])[0]) == 1:
                return int(rows[0])
        raise


def titled(identifier: str, name: str) -> str:
    """A readable name with its identifier.

    >>> titled("YER095W", "RAD51"), titled("YER095W", "")
    ('RAD51 (YER095W)', 'YER095W')
    """
    return f"{name} ({identifier})" if name and name != identifier else identifier


def _near(folded: str, identifiers: Sequence[str], names: Sequence[str]) -> list[int]:
    """Those that contain what was typed, shortest first, and then those that are spelt like it."""
    place_of = {text.casefold(): place for texts in (names, identifiers) for place, text in enumerate(texts)}
    texts = sorted((text for text in place_of if folded in text), key=len)
    if len(texts) < SUGGESTIONS:
        texts += get_close_matches(folded, place_of, SUGGESTIONS, cutoff=0.7)
    return list(dict.fromkeys(place_of[text] for text in texts))


def _listed(places: Sequence[int], identifiers: Sequence[str], names: Sequence[str]) -> str:
    return ", ".join(titled(identifiers[place], names[place]) for place in places[:SUGGESTIONS])
