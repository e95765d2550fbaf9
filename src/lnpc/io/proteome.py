"""The proteins of a run, gathered from inputs that name them in different ways."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from lnpc.base.errors import InputError
from lnpc.base.wording import many
from lnpc.io import matching
from lnpc.io.identifiers import CASELESS, Aliases, Index
from lnpc.io.log import Log
from lnpc.io.names import ID, NO_NAMES, SYMBOL, examples, without_isoform
from lnpc.io.sequences import Sequences
from lnpc.io.sheet import Sheet
from lnpc.io.species import species

_LARGE_ENOUGH_TO_OVERLAP = 20
_LEAST_SHARED = 0.5  # with fewer, most proteins would be in the run twice, under two names
_ROUTES = ["identifier", "alias file", "symbol", "case", "synonym"]


class Proteome:
    """A protein keeps the identifier that it has in the first input that holds it."""

    def __init__(self, aliases: Sequence[Aliases]) -> None:
        self.aliases, self.proteins, self.names = aliases, pl.Series([], dtype=pl.String), NO_NAMES
        self.first: Log | None = None
        self.dubious: set[str] = set()

    @cached_property
    def index(self) -> Index:
        return Index(self.proteins, self.names, self.aliases)

    def add(self, log: Log, identifiers: pl.Series, names: pl.DataFrame = NO_NAMES) -> pl.Series:
        """Take in a file's distinct identifiers, and give the protein that each stands for."""
        name = pl.col("name")
        first_spelling = name.min().over(name.str.to_uppercase())  # YAL034w-a and YAL034W-A are one protein
        spelt = identifiers.to_frame("name").select(without_isoform(name))
        proteins = spelt.select(
            pl.when(name.str.contains(CASELESS)).then(first_spelling).otherwise(name)
        ).to_series()
        names = names.with_columns(pl.col("owner").replace(identifiers, proteins))
        known = self._already_known(log, proteins.unique(), names) if self.first else {}
        self._extend(log, proteins.replace(known), names.with_columns(pl.col("owner").replace(known)))
        return proteins.replace(known)

    def add_sequences(
        self, sheet: Sheet, fasta: Sequences, bridges: Sequence[Aliases], advice: str
    ) -> dict[str, str]:
        """Each protein's sequence. A gene that is new enters once, by its main form.

        `bridges` are further names, as of an annotation file, by which a record may reach a protein.
        """
        records = fasta.records.rename({"protein": "owner"}).with_row_index("rank")
        found = pl.DataFrame(schema=dict.fromkeys(("owner", "protein", "route"), pl.String))
        if self.first:
            index = Index(self.proteins, self.names, [*self.aliases, *bridges]) if bridges else self.index
            setting = matching.Setting(sheet.options.taxon, self.first.taxon, advice, least=_LEAST_SHARED)
            matches = index.match(records["owner"], fasta.names)
            matching.check_enough(sheet, records["owner"], matches, index, setting)
            found = matches.found
            sheet.log.counts["shared"] = found["protein"].n_unique()
        records = records.join(found, on="owner", how="left")
        route, renamed = pl.col("route").cast(pl.Enum(_ROUTES)), pl.col("owner") != pl.col("protein")
        records = records.sort(route, renamed, "rank", "protein", nulls_last=True)
        main = pl.coalesce(pl.first("protein"), without_isoform(pl.first("owner"))).over("gene")
        records = records.with_columns(protein=pl.coalesce("protein", main))
        kept = records.unique("protein", keep="first", maintain_order=True)
        sheet.log.count("records of further isoforms", len(fasta.records) - kept["owner"].n_unique())
        sheet.log.counts["sequences"] = len(kept)
        own = records.select("owner", name="owner", kind=pl.lit(ID, pl.Int32)).unique()
        names = pl.concat([own, fasta.names]).join(
            records.select("owner", "protein"), on="owner", maintain_order="left"
        )
        # A record that stands for several genes has the symbol of only one.
        names = names.filter((pl.col("kind") != SYMBOL) | (pl.col("protein").n_unique().over("owner") == 1))
        self._extend(sheet.log, kept["protein"], names.select(owner="protein", name="name", kind="kind"))
        self.dubious |= set(kept.filter("dubious")["protein"])
        return dict(kept.select("protein", "sequence").iter_rows())

    def _extend(self, log: Log, proteins: pl.Series, names: pl.DataFrame) -> None:
        self.proteins = pl.concat([self.proteins, proteins]).unique().sort()
        self.names, self.first = pl.concat([self.names, names]), self.first or log
        self.__dict__.pop("index", None)

    def _already_known(self, log: Log, proteins: pl.Series, names: pl.DataFrame) -> dict[str, str]:
        """The proteins of a further file that are, beyond doubt, proteins of the earlier ones."""
        assert self.first
        found = self.index.match(proteins, names).found
        # Without a digit, another case may well be another gene, as with the fly's dl and Dl.
        doubtful = (pl.col("route") == "case") & ~pl.col("owner").str.contains(r"\d")
        found = found.filter(pl.col("owner").is_unique() & ~doubtful)
        smaller = min(len(proteins), len(self.proteins))
        taxa = {species(taxon) for taxon in (log.taxon, self.first.taxon) if taxon}
        if (found.is_empty() and smaller >= _LARGE_ENOUGH_TO_OVERLAP) or (
            len(taxa) > 1 and 2 * len(found) < smaller
        ):
            raise InputError(
                f"{log.name} ({examples(proteins)}) and {self.first.name} ({examples(self.proteins)}) "
                f"share {many(len(found), 'protein')}; if they are of one species, "
                "give --aliases to connect their identifiers"
            )
        log.counts["shared"] = len(found)
        return dict(found.select("owner", "protein").iter_rows())
