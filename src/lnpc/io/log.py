"""The account of one file: what it was, and what was left out of it and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.wording import many

_LINES_KEPT = 20


@dataclass
class Log:
    name: str
    sha256: str | None
    role: str
    format: str = ""
    release: str | None = None
    taxon: str | None = None
    left_out: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unmatched: list[dict[str, str]] = field(default_factory=list)
    counts: dict[str, Any] = field(default_factory=dict)

    def count(self, what: str, number: int | np.integer[Any], lines: list[int] | None = None) -> None:
        """Record things left out. `what` starts with a plural noun, and has no verb that agrees with it."""
        if number:
            entry = self.left_out.setdefault(what, {"count": 0, "lines": []})
            entry["count"] += int(number)
            entry["lines"] = (entry["lines"] + (lines or []))[:_LINES_KEPT]

    def drop(self, rows: pl.DataFrame, unwanted: pl.Expr, what: str, *, lines: bool = False) -> pl.DataFrame:
        """Leave out some rows and count them; faulty ones also get their line numbers recorded."""
        mask = rows.select(unwanted.fill_null(False)).to_series()
        if not mask.any():
            return rows
        numbers = rows["line"].filter(mask).unique().sort().head(_LINES_KEPT).to_list() if lines else None
        self.count(what, int(mask.sum()), numbers)
        return rows.filter(~mask)

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self.name}: {sentence}")

    def reasons(self) -> str:
        """What was left out, for the message that nothing remains."""
        listed = "; ".join(left_out({"what": what, **entry}) for what, entry in self.left_out.items())
        return f" (left out: {listed})" if listed else ""


def left_out(entry: Mapping[str, Any]) -> str:
    """A count of things left out, as a phrase."""
    noun, space, rest = entry["what"].partition(" ")
    return (
        many(entry["count"], noun[:-1]) + space + rest
        if noun.endswith("s")
        else f"{entry['count']:,} {entry['what']}"
    )


def provenance_of(logs: list[Log]) -> dict[str, Any]:
    """The accounts of all the files, as plain JSON values."""
    facts = "role", "name", "format", "sha256", "release", "taxon"
    return {
        "files": [{fact: getattr(log, fact) for fact in facts} | log.counts for log in logs],
        "left_out": [
            {"file": log.name, "what": what, **entry} for log in logs for what, entry in log.left_out.items()
        ],
        "notes": [note for log in logs for note in log.notes],
        "unmatched": [entry for log in logs for entry in log.unmatched],
    }
