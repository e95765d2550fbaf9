"""Matching names to proteins, once for annotations, further networks, alias files and gene lists.

The best route wins: exact spelling before any other case; official names before synonyms; identifiers
before symbols; the network's own names before those of alias files.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lnpc.core.dataset import Dataset
from lnpc.io.names import ID, ISOFORM, NO_NAMES, SYMBOL, SYNONYM, names_from

_OWN, _CARRIED, _ALIASED = 0, 1, 2  # where a protein's name came from
_MOST_GENES = 50  # for one name; histone H4, at 14, is the most that real accessions reach
_WRAPPINGS = (
    r"^\d+\.(.*[A-Za-z].*)$",  # STRING's taxon prefix
    r"^(?i:UniProt(?:KB)?|SGD|FB|FlyBase|WB|WormBase|PomBase|ZFIN|TAIR|Ensembl|NCBIGene|GeneID|Entrez):(.+)$",
    r"^(?:sp|tr)\|([^|-]+)[|-]",  # a UniProt FASTA header
    r"^(ENS[A-Z]*\d+|[NXW][MP]_\d+)\.\d+$",  # a sequence version
    ISOFORM,
    r"^(\d+)\.0$",  # a number that passed through a column of floats
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
DATE = (
    rf"(?i)^(?:\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|"
    r"\d+/\d\d?/\d+|\d{4}-\d\d-\d\d.*|\d([.,]\d+)?E\+\d+)$"
)
"""What a spreadsheet makes of SEPT2, MARCH1 or 2310009E13."""
CASELESS = r"\d{3}"
"""Case means nothing in a numbered name like YAL034w-a, whereas the fly's dl and Dl are two genes."""
CHANGED_BY_SPREADSHEET = "probably changed by a spreadsheet into a date or number"

_name, _kind = pl.col("name"), pl.col("kind")


class Aliases(NamedTuple):
    """An alias file: names that belong together, and the owners that are dubious ORFs."""

    names: pl.DataFrame
    dubious: Sequence[str] = ()


class Matches(NamedTuple):
    found: pl.DataFrame
    """`owner`, `protein`, and `route`: "identifier", "symbol", "alias file", "synonym" or "case"."""
    missing: pl.DataFrame
    """`owner` and `reason`."""


class Index:
    """Every name by which some proteins go."""

    def __init__(self, proteins: pl.Series, carried: pl.DataFrame, aliases: Sequence[Aliases] = ()) -> None:
        self.proteins, self.aliases, self._renamed = proteins, aliases, False
        self.dubious: set[str] = set()
        self.unlinked = list(range(len(aliases)))
        """The alias files that name none of the proteins."""
        own = _with_own_names(proteins, carried)
        self._names = own.rename({"owner": "protein"})
        # One alias file may reach the network only through another.
        while linked := [i for i in self.unlinked if self._adopt(aliases[i])]:
            self.unlinked = [i for i in self.unlinked if i not in linked]
        official = pl.concat([names.filter(_kind != SYNONYM)["name"] for names in self._all_names()])
        self._names = self._names.filter((_kind != SYNONYM) | ~_name.is_in(official.implode()))

    @classmethod
    def of(cls, data: Dataset, aliases: Sequence[Aliases] = ()) -> "Index":
        """The names that a data set knows."""
        proteins = pl.Series(data.proteins, dtype=pl.String)
        symbols = names_from(pl.DataFrame({"id": proteins, "symbol": data.symbols}), "id", {"symbol": SYMBOL})
        return cls(proteins, pl.concat([symbols, data.synonyms.rename({"protein": "owner"})]), aliases)

    def rename(self, found: pl.DataFrame, names: pl.DataFrame) -> None:
        """Adopt an annotation file's names. The first such file's symbols win; others become synonyms."""
        names = _with_own_names(found["owner"].unique(), names).join(found, on="owner")
        # An entry that stands for several genes, as calmodulin's accession does, names only one of them.
        wins = (pl.col("protein").n_unique().over("owner") == 1) & (not self._renamed)
        symbols = names.filter(
            _kind == SYMBOL, wins | ~pl.col("protein").is_in(self.symbols["protein"].implode())
        )
        votes = pl.len().over("protein", "name").cast(int)
        best = pl.concat(
            [
                symbols.sort(pl.col("route") == "synonym", -votes, "name").select("protein", "name"),
                self.symbols,
            ]
        )
        best = best.unique("protein", keep="first").rename({"name": "current"})
        self._renamed = True
        self.__dict__.pop("_keys", None)
        gained = names.select("protein", "name", "kind", origin=pl.lit(_ALIASED))
        names = pl.concat([self._names, gained]).join(best, on="protein", how="left", maintain_order="left")
        former = (_kind == SYMBOL) & (_name != pl.col("current"))
        self._names = names.with_columns(kind=pl.when(former).then(SYNONYM).otherwise(_kind)).drop("current")

    @property
    def synonyms(self) -> pl.DataFrame:
        """`Dataset.synonyms`."""
        others = self._names.filter(_name != pl.col("protein"))
        return others.group_by("protein", "name").agg(_kind.min()).sort("protein", "kind", "name")

    @property
    def symbols(self) -> pl.DataFrame:
        """`protein` and `name`, for those that have an official gene name."""
        symbols = self._names.filter(_kind == SYMBOL).sort(
            "origin", _name == pl.col("protein"), maintain_order=True
        )
        return symbols.unique("protein", keep="first").select("protein", "name")

    def knows(self, names: pl.Series) -> pl.Series:
        """Whether each name is some protein's, in any case."""
        return pl.select(_unwrapped(pl.lit(names)).str.to_uppercase().is_in(self._keys)).to_series()

    def match(self, owners: pl.Series, names: pl.DataFrame = NO_NAMES) -> Matches:
        """Find the proteins for some identifiers, which may come with further names."""
        return _match(owners, _with_own_names(owners, names), self._names)

    @cached_property
    def _keys(self) -> pl.Series:
        return self._names["name"].str.to_uppercase().unique().implode()

    def _all_names(self) -> list[pl.DataFrame]:
        return [self._names, *(file.names for file in self.aliases)]

    def _adopt(self, file: Aliases) -> bool:
        """Give the proteins the names that an alias file has for them."""
        names = _usable(file.names.with_columns(origin=pl.lit(_CARRIED)))
        # Names from other alias files are a last resort, lest two files chain one gene to another.
        for origin in (_CARRIED, _ALIASED):
            known = self._names.filter(_kind != SYNONYM, pl.col("origin") <= origin)
            links = _match(names["owner"].unique(), names, known).found
            if len(links):
                gained = names.join(links, on="owner", maintain_order="left")
                gained = gained.select("protein", "name", "kind", origin=pl.lit(_ALIASED))
                self._names = pl.concat([self._names, gained.unique(maintain_order=True)])
                self.dubious.update(links.filter(pl.col("owner").is_in(list(file.dubious)))["protein"])
                return True
        return False


def _with_own_names(owners: pl.Series, names: pl.DataFrame) -> pl.DataFrame:
    names = names.filter(pl.col("owner").is_in(owners.implode()))
    own = owners.to_frame("owner").with_columns(name="owner", kind=pl.lit(ID), origin=pl.lit(_OWN))
    return _usable(pl.concat([own, names.with_columns(origin=pl.lit(_CARRIED))]))


def _usable(names: pl.DataFrame) -> pl.DataFrame:
    """Add identifiers without their wrappings; drop numeric synonyms, which would pass for Entrez genes."""
    bare = names.filter(_kind == ID, _name.str.contains("[.:|-]")).with_columns(
        bare=_unwrapped(_name), origin=pl.lit(_CARRIED)
    )
    bare = bare.filter(pl.col("bare") != _name).select(
        "owner", pl.col("bare").alias("name"), "kind", "origin"
    )
    return pl.concat([names.filter((_kind == ID) | ~_name.str.contains(r"^\d+$")), bare])


def _unwrapped(name: pl.Expr) -> pl.Expr:
    return pl.coalesce(*(name.str.extract(wrapping) for wrapping in _WRAPPINGS), name)


def _match(owners: pl.Series, asked: pl.DataFrame, known: pl.DataFrame) -> Matches:
    routes = _routes(asked, known)
    # Alias files give twins, such as HHT1 and HHT2, each other's names. The protein's own name settles it.
    own = (pl.col("origin_known") != _ALIASED) & (pl.col("kind_known") == ID) & pl.col("exact")
    best = routes.with_columns(own=own.any().over("owner", "protein"))
    best = best.filter(pl.col("rank") == pl.col("rank").min().over("owner"))
    best = best.filter(pl.col("own") == pl.col("own").any().over("owner"))
    # An official name may stand for several genes, as calmodulin's accession does. No other name may.
    targets = pl.col("protein").n_unique().over("owner")
    one_spelling = pl.col("name_known").n_unique().over("owner") == 1
    several_allowed = ~pl.col("by_synonym") & (pl.col("exact") | one_spelling) & (targets <= _MOST_GENES)
    clear = best.filter(((targets == 1) | several_allowed) & ~pl.col("shared"))
    found = (
        _without_rivals(clear).select("owner", "protein", route=_route_name()).unique(["owner", "protein"])
    )
    missing = owners.to_frame("owner").join(found, on="owner", how="anti")
    near = best.group_by("owner").agg(near=pl.col("protein").unique().sort().head(4).str.join(", "))
    reason = (
        pl.when(pl.col("near").is_not_null())
        .then(pl.format("ambiguous: the name fits more than one gene ({} in the network)", "near"))
        .when(pl.col("owner").str.contains(DATE))
        .then(pl.lit(CHANGED_BY_SPREADSHEET))
        .otherwise(pl.lit("not in the network"))
    )
    return Matches(
        found, missing.join(near, on="owner", how="left").select("owner", reason=reason).sort("owner")
    )


def _routes(asked: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Every way from an owner to a protein, with its rank."""
    key = _name.str.to_uppercase().alias("key")
    official = asked.filter(_kind != SYNONYM)["name"].implode()
    asked = asked.filter((_kind != SYNONYM) | ~_name.is_in(official))
    # Entries with one symbol are one gene, so they may share their synonyms.
    genes = asked.filter(_kind == SYMBOL).group_by("owner").agg(gene=_name.min())
    asked = asked.with_columns(key).join(known.select(key).unique(), on="key", how="semi")
    asked = asked.join(genes, on="owner", how="left").with_columns(
        shared=(_kind == SYNONYM) & (pl.coalesce("gene", "owner").n_unique().over("name") > 1)
    )
    routes = asked.join(known.with_columns(key), on="key", suffix="_known")
    routes = routes.filter((_kind != SYNONYM) | (pl.col("kind_known") != SYNONYM)).with_columns(
        exact=_name == pl.col("name_known"), by_synonym=pl.max_horizontal("kind", "kind_known") == SYNONYM
    )
    order = ~pl.col("exact"), "by_synonym", "shared", "kind", "origin_known", "origin", "kind_known"
    places = [(pl.col(step) if isinstance(step, str) else step).cast(pl.Int32) for step in order]
    return routes.with_columns(rank=pl.sum_horizontal(step * 3**i for i, step in enumerate(reversed(places))))


def _without_rivals(routes: pl.DataFrame) -> pl.DataFrame:
    """Drop weak routes to a protein that another gene of the same file reaches by its official name."""
    strong = pl.col("exact") & ~pl.col("by_synonym")
    claimed = strong.any().over("protein")
    other_case = ~pl.col("exact") & ~_name.str.contains(CASELESS)
    other_gene = pl.col("by_synonym") & (_kind != ID)
    return routes.filter(~(claimed & (other_case | other_gene)))


def _route_name() -> pl.Expr:
    return (
        pl.when(~pl.col("exact"))
        .then(pl.lit("case"))
        .when("by_synonym")
        .then(pl.lit("synonym"))
        .when(pl.col("origin_known") == _ALIASED)
        .then(pl.lit("alias file"))
        .when(pl.max_horizontal("kind", "kind_known") == SYMBOL)
        .then(pl.lit("symbol"))
        .otherwise(pl.lit("identifier"))
    )
