"""What was read, matched and left out, in sentences."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from lnpc.base.wording import many
from lnpc.core.dataset import Dataset
from lnpc.io import log

_LINES_SHOWN = 10


def counts(data: Dataset) -> dict[str, Any]:
    """The sizes of a data set, as plain JSON values."""
    terms = Counter(data.aspects)
    return {
        "proteins": len(data.proteins),
        "links": data.links,
        "terms": len(data.terms),
        "annotated": int(data.annotated.sum()),
        "labels": int(data.labels.nnz),
        "isolated": int((np.diff(data.adjacency.indptr) == 0).sum()) if data.links else 0,
        "dubious": int(data.dubious.sum()),
        "aspects": {
            aspect: {"terms": terms[aspect], "annotated": int(mask.sum())}
            for aspect, mask in data.annotated_in.items()
            if aspect
        },
    }


def describe(data: Dataset) -> list[str]:
    """The lines that `inspect`, run summaries and reports show."""
    sizes, provenance = counts(data), data.provenance
    lines = [
        many(sizes["proteins"], "protein") + (f", {many(sizes['links'], 'link')}" if sizes["links"] else "")
    ]
    if data.terms:
        lines[0] += f", {_terms(sizes)}"
    if provenance.get("synthetic"):
        lines[0] += " (synthetic)"
    for aspect, size in sizes["aspects"].items():
        lines.append(f"  aspect {aspect}: {_terms(size)}")
    for key, what in (("isolated", "proteins without a link"), ("dubious", "dubious ORFs")):
        if sizes[key]:
            lines.append(f"  {what}: {sizes[key]:,}")
    left_out = list(provenance.get("left_out", ()))
    for file in provenance.get("files", ()):
        lines.append(_file_line(file))
        lines += _unmatched_lines(file, provenance.get("unmatched", ()))
        lines += [_left_out_line(entry) for entry in left_out if entry["file"] == file["name"]]
        left_out = [entry for entry in left_out if entry["file"] != file["name"]]
    return lines + [f"Note: {note}" for note in provenance.get("notes", ())]


def _terms(sizes: Mapping[str, Any]) -> str:
    return f"{many(sizes['terms'], 'term')}, {many(sizes['annotated'], 'annotated protein')}"


def _file_line(file: Mapping[str, Any]) -> str:
    kind = ", ".join(
        filter(None, [file["format"], file.get("release"), file.get("taxon") and f"taxon {file['taxon']}"])
    )
    facts = []
    if "links" in file:
        facts.append(f"{many(file['links'], 'link')} among {file['proteins']:,} proteins")
    facts += [
        many(file[key], key[:-1]) for key in ("sequences", "hits", "domains", "features") if key in file
    ]
    if "covered" in file:
        facts[-1] += f" for {many(file['covered'], 'protein')}"
    if file.get("repeats"):
        facts.append(f"{many(file['repeats'], 'repeat')} merged")
    if "shared" in file:
        facts.append(f"{many(file['shared'], 'protein')} shared with earlier files")
    if "matched" in file:
        routes = ", ".join(f"{count:,} by {route}" for route, count in file["routes"].items())
        facts.append(f"{file['matched']:,} of {many(file['identifiers'], 'identifier')} matched ({routes})")
    facts += [f"{key} {', '.join(file[key])}" for key in ("channels", "columns") if key in file]
    return f"{file['role'].capitalize()} {file['name']} ({kind}){': ' if facts else ''}{'; '.join(facts)}"


def _unmatched_lines(file: Mapping[str, Any], unmatched: Any) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for entry in (entry for entry in unmatched if entry["file"] == file["name"]):
        by_reason.setdefault(entry["reason"].partition(":")[0], []).append(entry["identifier"])
    return [
        f"  unmatched: {len(names):,} {reason} ({', '.join(names[:3])}{', …' if len(names) > 3 else ''})"
        for reason, names in by_reason.items()
    ]


def _left_out_line(entry: Mapping[str, Any]) -> str:
    lines = entry["lines"][:_LINES_SHOWN]
    more = ", …" if entry["count"] > len(lines) else ""
    where = f" (line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines))}{more})" if lines else ""
    return f"  left out: {log.left_out(entry)}{where}"
