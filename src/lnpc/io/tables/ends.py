"""Which two columns of a table hold the ends of its links."""

import re
from itertools import combinations, permutations

from lnpc.io.tables.header import PROTEIN_WORDS, Knows
from lnpc.io.tables.table import MEASURE, Table, share_of

Pair = tuple[int, int]

_STYLES = r"^\d+$", r"\d{4}", r"\d$"  # by which kinds of identifier differ
_OPPOSITES = [("source", "target"), ("from", "to"), ("bait", "prey"), ("src", "dst"), ("tf", "target")]
_NO_PROTEINS = r"weight|score|type|tax|organism|species|pubmed|pmid|count|length|size|degree"
_CLEAR_LEAD = 2  # how many times more the ends must have in common than any other two columns
_CHANCE = 0.2  # the share of their values that two unrelated columns may have in common


def ends(table: Table, knows: Knows) -> Pair:
    """The columns that the header pairs, else those that share their values, else the known proteins."""
    if asked := table.sheet.options.columns:
        return table.column_called(asked[0], "columns"), table.column_called(asked[1], "columns")
    possible = table.without(MEASURE, table.columns)
    if len(possible) < 2:
        cause = "there is only one column" if len(table.columns) < 2 else "it has fractions"
        raise table.error(f"a link needs two identifiers, but {cause}")
    likely = table.not_named(_NO_PROTEINS, possible)
    possible = likely if len(likely) > 1 else possible
    if len(possible) == 2:
        return possible[0], possible[1]
    columns = _Columns(table, possible)
    for choose in (columns.by_header, columns.by_content):
        if (pair := choose()) and not columns.has_rival(pair):
            return pair
    # Any whole number may be an Entrez gene, so only names can tell.
    known = [i for i in sorted(columns.texts) if share_of(knows(table.values(i).unique())) > _CHANCE]
    if len(known) == 2 and table.header and not table.are_synonyms(*known):
        return known[0], known[1]
    ranked = sorted(columns.shared, key=lambda pair: (len({*pair} - columns.texts), columns.unlikeness(pair)))
    options = [("columns", f"{table.title(a)},{table.title(b)}") for a, b in ranked[:6]]
    listed = not table.header or sum(map(bool, columns.shared.values())) > 2
    formats = [("network-format", "adjacency")] * listed + [("network-format", "sif")] * (not table.header)
    raise table.doubt("it is unclear which columns hold the proteins that are linked", options + formats)


class _Columns:
    """The ends of links are drawn from the same names, as a column of remarks or counts is not."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self.table, self.texts = table, {i for i in columns if not table.is_numeric(i)}
        self.values = values = {i: set(table.values(i)) for i in columns}
        self.shared = {
            (a, b): len(values[a] & values[b]) / self.size(a, b) for a, b in combinations(columns, 2)
        }

    def size(self, *columns: int) -> int:
        return len(set().union(*(self.values[i] for i in columns))) or 1

    def unlikeness(self, pair: Pair) -> tuple[bool, ...]:
        styles = (len({self.table.share(i, style) > 0.5 for i in pair}) > 1 for style in _STYLES)
        return not self.shared[pair], *styles

    def by_header(self) -> Pair | None:
        """The first pair such as GeneA and GeneB. Bait goes with Prey or PreyGene, whichever is like it."""
        paired = [pair for pair in self.shared if _are_paired(*map(self.table.name, pair))]
        varied = [pair for pair in paired if self.size(*pair) > 2] or paired
        return min(varied, key=lambda pair: (pair[0], self.unlikeness(pair)), default=None)

    def by_content(self) -> Pair | None:
        """The two that have far the most in common, unless the others could be links as well."""
        first, (best, second, *_) = (
            next(iter(self.shared)),
            sorted(self.shared, key=lambda p: -self.shared[p]),
        )
        # Without a header, the custom is two ends and then a weight.
        numbered = not self.texts and len(self.values) == 3 and self.shared[first] >= self.shared[best] / 2
        if not self.table.header and (numbered or self.texts == {*first}):
            return first
        rest = sorted((i for i in self.values if i not in best and self.size(i) > 1), key=self.size)[-2:]
        numbers = not self.texts >= {*best}
        if (len(rest) == 2 and self.size(*rest) > self.size(*best)) or (numbers and len(self.texts) > 1):
            return None
        contested = numbers or len(rest) == 2 or 4 * self.size(*rest) > self.size(*best)
        return (
            best if self.shared[best] > max(_CLEAR_LEAD * self.shared[second], _CHANCE * contested) else None
        )

    def has_rival(self, pair: Pair) -> bool:
        """Whether other columns hold the same proteins, as in an adjacency list, or are more like links."""
        table, others = self.table, sorted(self.texts - {*pair})
        others = [i for i in others if not (table.header and any(table.are_synonyms(i, end) for end in pair))]
        return any(table.overlap(i, end) > _CHANCE for i in others for end in pair) or any(
            self.shared[other] > self.shared[pair] and self.size(*other) > self.size(*pair)
            for other in combinations(others, 2)
        )


def _are_paired(*names: str) -> bool:
    for one, other in permutations(names):
        second = one.replace("1", "2"), re.sub(r"a\b", "b", one), re.sub(r"\ba\b", "b", one)
        if one != other and other in second and re.search(f"{PROTEIN_WORDS}|id|name", one):
            return True
        if any(re.search(rf"\b{x}", one) and re.search(rf"\b{y}", other) for x, y in _OPPOSITES):
            return True
    return False
