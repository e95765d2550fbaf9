"""The choices that `load` passes on to the readers, checked once."""

import re
from dataclasses import dataclass
from typing import Any

from lnpc.base.errors import InputError

ASPECTS = {
    name: aspect
    for aspect, names in {
        "P": ["p", "bp", "bpo", "process", "go process", "biological process"],
        "F": ["f", "mf", "mfo", "function", "go function", "molecular function"],
        "C": ["c", "cc", "cco", "component", "go component", "cellular component"],
    }.items()
    for name in names
}


@dataclass(frozen=True)
class Options:
    """See `load` for their meaning."""

    aspects: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    level: int | None = None
    min_proteins: int | None = None
    max_proteins: int | None = None
    channels: tuple[str, ...] = ()
    min_score: float | None = None
    interactions: str = "physical"
    taxon: str | None = None
    weight_column: str | None = None
    term_column: str | None = None
    network_format: str | None = None
    annotation_format: str | None = None

    def __post_init__(self) -> None:
        for name in ("level", "min_proteins", "max_proteins"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"--{name.replace('_', '-')} must be at least 1, not {value}")
        if self.min_score is not None and not self.min_score >= 0:
            raise InputError(f"--min-score must be 0 or more, not {self.min_score}")
        if self.interactions not in ("physical", "genetic", "all"):
            raise InputError(f"--interactions must be physical, genetic or all, not {self.interactions!r}")
        if self.taxon is not None and not self.taxon.isdecimal():
            raise InputError(f"--taxon must be an NCBI taxon number such as 9606, not {self.taxon!r}")


def listed(given: Any) -> tuple[str, ...]:
    """The items of `"a,b"` or of `["a", "b"]`."""
    items = [] if given is None else [given] if isinstance(given, str) else given
    return tuple(part.strip() for item in items for part in re.split("[,;]", str(item)) if part.strip())


def aspect_named(name: str) -> str:
    """P, F or C for any usual spelling of a GO aspect; other namespaces keep their name."""
    return ASPECTS.get(name.lower().replace("_", " "), name)
