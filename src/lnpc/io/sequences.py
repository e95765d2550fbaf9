"""Protein FASTA, with the names, symbols and taxa that its publishers put in the headers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from lnpc.io.names import ID, SYMBOL, names_from, without_isoform
from lnpc.io.objects import open_sheet
from lnpc.io.sheet import Sheet, split_lines
from lnpc.io.species import commonest

_NAMES = {
    "entry": (ID, r"^(?:sp|tr)\|[^|]+\|(\S+)"),  # UniProt
    "sgd": (ID, r"\bSGDID:(S\d+)"),
    "transcript": (ID, r"\b(?:transcript:|protein_id=)([^\s\]]+)"),  # Ensembl; NCBI
    "entrez": (ID, r"\bGeneID[:=](\d+)"),
    "uniprot": (ID, r"\b(?:uniprot=|UniProt(?:KB)?/Swiss-Prot:)(\w+)"),
    "symbol": (SYMBOL, r"(?: GN=|\bgene_symbol:|\[gene=| locus=| Symbols?: )([^\s\],]+)|^\S+ (\S+) SGDID:"),
}
_GENE = (
    r"(?: gene:|\[locus_tag=| gene=| parent=|\[GeneID=)([^\s\],;]+)",  # Ensembl, NCBI, WormBase, FlyBase
    # AUGUSTUS, MAKER, Trinity, funannotate, PomBase and TAIR number a gene's transcripts.
    r"^(\S+?)(?:\.t\d+|-mRNA-\d+|-[RP][A-Z]|_i\d+(?:\.p\d+)?|-T\d+|\.\d+:pep)(?:\s|$)",
    r"^(AT[\dCM]G\d{5})\.\d+",
)
_TAXON = r" OX=(\d+)", r"^(\d+)\.[A-Za-z]"  # UniProt; STRING
_SHORTEST_DNA = 40  # no real protein this long is spelt with A, C, G and T alone


class Sequences(NamedTuple):
    records: pl.DataFrame
    """`line`, `protein`, `gene` (shared by isoforms), `sequence`, `dubious`; a gene's main form first."""
    names: pl.DataFrame
    """The other names in the headers: `owner`, `name` and `kind`."""
    taxon: str | None


def recognises(sheet: Sheet) -> bool:
    return sheet.stated(r"\A(?:\s*[;#].*\n)*\s*(>).*\n") is not None


def open_fasta(given: Any) -> Sheet:
    """A path, or a dictionary of sequences by name."""
    rows = [(name, str(text)) for name, text in given.items()] if isinstance(given, Mapping) else given
    return open_sheet(rows, "sequences")


def read_fasta(given: Any) -> Sequences:
    """Read and check a FASTA file, or a dictionary of sequences by name.

    >>> read_fasta({"sp|P1|A_YEAST OX=4932 GN=ACT1": "mds*"}).records.select("protein", "sequence").rows()
    [('P1', 'MDS')]
    """
    sheet = given if isinstance(given, Sheet) else open_fasta(given)
    header, sequence = pl.col("header"), pl.col("sequence")
    rows = sheet.log.drop(_records(sheet), sequence == "Sequence unavailable", "records without a sequence")
    word = header.str.extract(r"^(\S+)")
    found = {name: header.str.extract_groups(shape).struct.unnest() for name, (_, shape) in _NAMES.items()}
    rows = rows.with_columns(
        **{name: pl.coalesce(groups) for name, groups in found.items()},
        protein=pl.coalesce(word.str.extract(r"^(?:sp|tr)\|([^|]+)\|"), word.str.strip_prefix("lcl|")),
        word=word,
        dubious=header.str.contains("Dubious ORF"),
        # Gaps and the numbers of residues mean nothing. Some gene callers write a stop as a full stop.
        sequence=sequence.str.replace_all(r"[\s\d-]+", "").str.to_uppercase().str.strip_chars_end("*."),
    )
    _check(sheet, rows)
    gene = pl.coalesce(*map(header.str.extract, _GENE), without_isoform(pl.col("protein")))
    rows = rows.with_columns(sequence.str.replace_all("[*.]", "X"), gene=gene)
    reviewed, length = header.str.starts_with("sp|"), sequence.str.len_bytes().cast(int)
    rows = rows.sort(pl.col("protein") != pl.col("gene"), ~reviewed, -length, "protein")
    yeast = pl.col("sgd").str.replace(".+", "559292")
    taxa = rows.select(pl.coalesce(*map(header.str.extract, _TAXON), yeast))
    sheet.log.format, sheet.log.taxon = "fasta", commonest(taxa.to_series())
    kinds = {"word": ID, "gene": ID} | {name: kind for name, (kind, _) in _NAMES.items()}
    names = names_from(rows, "protein", kinds, separator="\n").filter(pl.col("name") != pl.col("owner"))
    return Sequences(rows.select("line", "protein", "gene", "sequence", "dubious"), names, sheet.log.taxon)


def _records(sheet: Sheet) -> pl.DataFrame:
    """FASTA libraries do not give a record's line, for messages, nor read zip files or UTF-16."""
    if sheet.source.cells is not None:
        header = sheet.head[0] if sheet.named_columns else sheet.header("seq(uence)?")
        column = header and header.find("sequence", "seq")
        return sheet.read({"header": 0, "sequence": column or 1}, header).fill_null("")
    if not recognises(sheet):
        raise sheet.error("this is not FASTA, in which each protein starts with a line such as '>name'")
    text = pl.col("text").str.strip_chars()
    lines = split_lines("".join(sheet.source.blocks())).filter(~text.str.contains("^[;#]"))
    opens = text.str.starts_with(">")
    records = lines.with_columns(text, record=opens.cum_sum()).filter(pl.col("record") > 0)
    return records.group_by("record", maintain_order=True).agg(
        pl.first("line"), header=text.first().str.strip_chars_start("> "), sequence=text.slice(1).str.join("")
    )


def _check(sheet: Sheet, rows: pl.DataFrame) -> None:
    protein, sequence = pl.col("protein"), pl.col("sequence")
    if rows.is_empty():
        raise sheet.error(f"it has no sequences{sheet.log.reasons()}")
    bases = sequence.str.contains("^[ACGTUN]+$")
    long = sequence.str.len_bytes() >= _SHORTEST_DNA
    mixed = long & sequence.str.contains("C") & sequence.str.contains("[TU]")
    faults = {
        "a record has no identifier": protein.is_null(),
        "the record {} has no sequence": sequence == "",
        "{} is DNA or RNA, not protein; translate the genes first": bases & (mixed | bases.all()),
        "the sequence of {} has characters that are no amino acids": sequence.str.contains(r"[^A-Z*.]"),
        "the identifier {} is repeated; each record needs its own first word": ~protein.is_first_distinct(),
    }
    for cause, faulty in faults.items():
        sheet.refuse(rows, faulty, cause, "protein")
