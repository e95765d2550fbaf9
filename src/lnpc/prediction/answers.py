"""`Answers`: some pairs of protein and term, with what a reader needs to judge each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lnpc.base.arrays import Floats, Ints, Mask, Sparse
from lnpc.core.dataset import Dataset
from lnpc.linalg.picking import NONE, entries
from lnpc.prediction.influence import Influence
from lnpc.prediction.support import CONTRIBUTORS, Support, support

SOLVER_STEPS = 4e9  # for the models that need a solve for each protein: a few seconds
LEAST_KIND = 0.05  # a kind of evidence with a smaller share is not named as support
MOSTLY = 0.5  # of the support; an answer is thin if that much of it comes from thin evidence


@dataclass(frozen=True, eq=False)
class Answers:
    """The table, `explain` and the report all read these. Each part is worked out on first use."""

    data: Dataset
    calls: Sparse
    has_evidence: Mapping[str, Mask]
    stored: Mapping[str, Any]
    """What `stored_evidence` gives."""
    rows: Ints
    columns: Ints
    probabilities: Floats
    ranks: Ints
    contributors: int = CONTRIBUTORS

    def only(self, places: Ints) -> Answers:
        """Some of the pairs, ranked in that order."""
        chosen = {name: getattr(self, name)[places] for name in ("rows", "columns", "probabilities")}
        return replace(self, ranks=np.arange(1, len(places) + 1), **chosen)

    @cached_property
    def called(self) -> Mask:
        return entries(self.calls, self.rows, self.columns) > 0

    @cached_property
    def specific(self) -> Mask:
        """No called term lies below it."""
        if self.data.hierarchy is None:
            return np.ones(len(self.rows), bool)
        return entries(self.calls @ self.data.hierarchy.ancestors, self.rows, self.columns) == 0

    @cached_property
    def annotated(self) -> Mask:
        """The protein has some other term of the same aspect."""
        return self._in_aspect(self.data.annotated_in)

    @cached_property
    def reached(self) -> Mask:
        return self._in_aspect(self.has_evidence)

    @cached_property
    def kinds(self) -> Floats:
        """Each kind of evidence's share. Where the models use only one, nothing needs tracing."""
        weights = (influence.evidence_weights for _, influence in self._influences)
        used = sum(weights, np.zeros(len(self.data.evidence))) > 0
        several = used.sum() > 1 or any(influence.optional_shares for _, influence in self._influences)
        return self.support.kinds if several else (self.reached[:, None] & used).astype(np.float32)

    @cached_property
    def thin(self) -> Mask:
        thin = np.column_stack([kind.thin for kind in self.data.evidence.values()])
        on_thin = (self.kinds * thin[self.rows]).sum(axis=1) >= MOSTLY
        return self.reached & (on_thin | only_thin_evidence(self.data)[self.rows])

    @cached_property
    def doubtful(self) -> Mask:
        """The answers that must not lead a list."""
        return self.thin | self.data.dubious[self.rows] | ~self.reached

    @cached_property
    def worth(self) -> Floats:
        """The bits that a reader can expect to learn, weighted towards best terms and unknown proteins."""
        bits = -np.log2(self.data.base_rates.clip(1e-6, 0.99))[self.columns]
        return self.probabilities * bits / self.ranks * (2 - self.annotated)

    @cached_property
    def notes(self) -> pl.Series:
        marks = {
            out_of_reach(self.data): ~self.reached,
            "already stated": entries(self.data.stated, self.rows, self.columns) > 0,
            "dubious ORF": self.data.dubious[self.rows],
            "thin evidence": self.thin,
        }
        flags = np.column_stack(list(marks.values()))
        return _joined(np.where(flags, np.arange(len(marks)), NONE), list(marks), "; ")

    @cached_property
    def from_model(self) -> Mask:
        """Where the contributors are the model's own. Elsewhere they are neighbours, given as context."""
        traced = np.zeros(len(self.rows), bool)
        for columns, influence in self._influences:
            own = np.flatnonzero(np.isin(self.columns, columns) & self.reached)
            if influence.steps_per_protein:
                affordable = SOLVER_STEPS * len(own) / max(len(traced), 1) / influence.steps_per_protein
                count = max(
                    int(affordable), len(columns) // 2, 1
                )  # little beside the prediction's own solves
                in_order = self.rows[own[np.argsort(-self.worth[own], kind="stable")]]
                first = np.sort(np.unique(in_order, return_index=True)[1])
                own = own[np.isin(self.rows[own], in_order[first[:count]])]
            traced[own] = influence.kind != "context"
        return traced

    @cached_property
    def support(self) -> Support:
        shape, kinds = (len(self.rows), self.contributors), len(self.data.evidence)
        zeros = (np.zeros(size, np.float32) for size in (shape, shape[0], (shape[0], kinds)))
        whole = Support(np.full(shape, NONE, np.int32), *zeros)
        for columns, influence in self._influences:
            own = np.isin(self.columns, columns) & self.reached
            context = replace(influence, kind="context")
            for source, mask in ((influence, own & self.from_model), (context, own & ~self.from_model)):
                if mask.any():
                    terms = columns.searchsorted(self.columns[mask])
                    found = support(source, self.rows[mask], terms, self.contributors)
                    for target, piece in zip(whole, found, strict=True):
                        target[mask] = piece
        return whole

    def further_reasons(self, places: Ints) -> dict[str, pl.Series]:
        """For each kind outside the kernel, how it joins these answers to their main contributors.

        Such a kind may differ by aspect, as other labels do, and says nothing where it has no share.
        """
        rows, main, found = self.rows[places], self.support.contributors[places, 0], {}
        for number, (name, kind) in enumerate(self.data.evidence.items()):
            if not kind.in_kernel:
                texts, counts = np.full(len(places), "", object), self.kinds[places, number] >= LEAST_KIND
                for columns, influence in self._influences:
                    if (own := counts & (main != NONE) & np.isin(self.columns[places], columns)).any():
                        texts[own] = influence.data.evidence[name].describe(rows[own], main[own])
                found[name] = pl.Series(texts.tolist(), dtype=pl.String)
        return found

    def supporters(self) -> pl.Series:
        """The names of the contributors, in one text."""
        names = [symbol or name for symbol, name in zip(self.data.symbols, self.data.proteins, strict=True)]
        return _joined(self.support.contributors, names, ", ")

    def to_frame(self) -> pl.DataFrame:
        """The columns of `predictions.tsv`."""
        data, rows, columns = self.data, self.rows, self.columns
        strongest = np.argsort(-self.kinds, axis=1, kind="stable")
        strongest[np.take_along_axis(self.kinds, strongest, axis=1) < LEAST_KIND] = NONE
        return pl.DataFrame(
            {
                "protein": pl.Series(data.proteins).gather(rows),
                "symbol": pl.Series(data.symbols).gather(rows),
                "term": pl.Series(data.terms).gather(columns),
                "term_name": pl.Series(data.term_names).gather(columns),
                "aspect": pl.Series(data.aspects).gather(columns),
                "probability": self.probabilities,
                "called": self.called,
                "rank": self.ranks,
                "note": self.notes,
                "annotated": self.annotated,
                "specific": self.specific,
                "chance": data.base_rates[columns],
                "evidence": _joined(strongest, list(data.evidence), ", "),
            }
        )

    @cached_property
    def _influences(self) -> list[tuple[Ints, Influence]]:
        parts = (part for part in self.data.parts() if np.isin(part.columns, self.columns).any())
        return [(part.columns, Influence.stored_for(part, self.stored)) for part in parts]

    def _in_aspect(self, masks: Mapping[str, Mask]) -> Mask:
        aspects, aspect_of = np.unique(self.data.aspects, return_inverse=True)
        return np.stack([masks[aspect] for aspect in aspects])[aspect_of[self.columns], self.rows]


def only_thin_evidence(data: Dataset) -> Mask:
    return np.all([kind.thin | ~kind.covered for kind in data.evidence.values()], axis=0)


def out_of_reach(data: Dataset) -> str:
    return "no network evidence" if data.networks else "no evidence"


def _joined(choices: Ints, names: list[str], separator: str) -> pl.Series:
    """For each row of numbers, their names in one text. Rows repeat, so each text is made once."""
    keys = np.zeros(len(choices), np.int64)
    for column in choices.T:
        keys = keys if keys.max(initial=0) < 2**31 else np.unique(keys, return_inverse=True)[1]
        keys = keys * (len(names) + 1) + column + 1
    _, examples, text_of = np.unique(keys, return_index=True, return_inverse=True)
    texts = [separator.join(names[one] for one in row if one != NONE) for row in choices[examples].tolist()]
    return pl.Series(texts, dtype=pl.String).gather(text_of)
