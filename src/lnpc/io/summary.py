"""What was read, matched and left out, in sentences."""

from lnpc.dataset import Dataset


def describe(data: Dataset) -> list[str]:
    """The lines that `inspect`, run summaries and reports show."""
    return [
        f"{len(data.proteins):,} proteins, {data.links:,} links, {len(data.terms):,} terms, "
        f"{data.annotated.sum():,} annotated proteins",
        *data.provenance.get("notes", []),
    ]
