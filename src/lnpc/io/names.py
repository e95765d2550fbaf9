"""The table in which every file tells its names for things (`owner`, `name`, `kind`), and rules for names."""

import polars as pl

ID, SYMBOL, SYNONYM = 0, 1, 2
"""The kinds of name: an accession or systematic name, the official gene name, and any other."""

ISOFORM = r"^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})-(?:\d+|PRO_\d+)$"
"""A UniProt accession with the number of an isoform or chain. YAL034W-A is a gene of its own."""
NO_PROTEIN = (
    r"(?i)^((chebi|chembl|rnacentral|complex ?portal|pubchem)[^:]*:|CHEMBL\d|CID[ms]\d|CPX-\d|URS[\dA-F]{10})"
)
"""The identifiers of chemicals, RNAs and whole complexes."""

NO_NAMES = pl.DataFrame(schema={"owner": pl.String, "name": pl.String, "kind": pl.Int32})


def names_from(rows: pl.DataFrame, owner: str, kinds: dict[str, int], separator: str = "|") -> pl.DataFrame:
    """Gather the names in some columns, whose cells may hold lists."""
    wanted = rows.select(pl.col(owner).alias("owner"), *(column for column in kinds if column != "owner"))
    changed = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))  # runs go quicker than by hashing
    distinct = wanted.filter(changed).drop_nulls("owner").unique(maintain_order=True)
    lists = [
        distinct.select("owner", name=pl.col(column).str.split(separator), kind=pl.lit(kind, pl.Int32))
        for column, kind in kinds.items()
    ]
    names = pl.concat(lists).explode("name").with_columns(pl.col("name").str.strip_chars())
    return names.filter(~pl.col("name").is_in(["", "-", "N/A"])).unique(maintain_order=True)


def without_isoform(names: pl.Expr) -> pl.Expr:
    return names.str.replace(ISOFORM, "$1")


def examples(names: pl.Series) -> str:
    """A few names from all through a list."""
    distinct = names.drop_nulls().unique().sort()
    return ", ".join(name[:40] for name in distinct.gather_every(len(distinct) // 3 + 1, len(distinct) // 6))


def as_written(names: pl.Expr) -> pl.Expr:
    """Names without the apostrophe by which lnpc's own tables keep a spreadsheet from running them."""
    return names.str.replace(r"^'(\s*[=+\-@])", "$1")


def qualified(database: pl.Expr, identifier: pl.Expr) -> pl.Expr:
    """A bare number means an Entrez gene, so other databases' numbers keep their prefix."""
    foreign = identifier.str.contains(r"^\d+$") & ~database.str.contains("(?i)entrez|ncbi|geneid")
    return pl.when(foreign).then(database + ":" + identifier).otherwise(identifier)


def without_database(identifier: pl.Expr) -> pl.Expr:
    """`SGD:S000000001` as `S000000001`. MGI and HGNC identifiers include their prefix."""
    parts = identifier.str.splitn(":", 2)
    return pl.coalesce(qualified(parts.struct[0], parts.struct[1]), identifier)
