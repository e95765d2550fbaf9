"""Which two columns of a table hold the ends of its links."""

import re
from itertools import combinations, permutations

from lnpc.io.tables.header import PROTEIN_WORDS, Knows
from lnpc.io.tables.table import MEASURE, Table, share_of

Pair = tuple[int, int]

_OPPOSITES = [("source", "target"), ("from", "to"), ("bait", "prey"), ("src", "dst"), ("tf", "target")]
_NO_PROTEINS = r"weight|score|type|tax|organism|species|pubmed|pmid"
_ABOUT_PROTEINS = r"count|len|size|degree|start|end\b|chr|descr"
_CLEAR_LEAD = 2  # how many times more the ends must have in common than any other two columns
_CHANCE = 0.2  # the share of their values that two unrelated columns may have in common


def ends(table: Table, knows: Knows) -> Pair:
    """The columns that the header pairs, else those that share their values, else the known proteins."""
    if asked := table.sheet.options.columns:
        return table.column_called(asked[0], "columns"), table.column_called(asked[1], "columns")
    if table.sheet.nodes is not None:
        return 0, 1
    possible = [i for i in table.columns if table.share(i, MEASURE) < 0.5]
    if len(possible) < 2:
        cause = "there is only one column" if len(table.columns) < 2 else "it has fractions"
        raise table.sheet.error(f"a link needs two identifiers, but {cause}", table.rows["line"][0])
    unlikely = table.named(_NO_PROTEINS, possible)
    possible = [i for i in possible if i not in unlikely or len(possible) - len(unlikely) < 2]
    if len(possible) == 2:
        return possible[0], possible[1]
    columns = _Columns(table, possible)
    for choose in (columns.by_header, columns.by_content):
        if (pair := choose()) and not columns.has_rival(pair):
            return pair
    # Any whole number may be an Entrez gene, so only names can tell.
    known = [i for i in columns.texts if share_of(knows(table.values(i).unique())) > _CHANCE]
    if len(known) == 2 and table.header and not table.are_synonyms(*known):
        return known[0], known[1]
    ranked = sorted(columns.shared, key=columns.unlikeness)
    options = [("columns", f"{table.title(a)},{table.title(b)}") for a, b in ranked[:6]]
    formats = [] if table.header else [("network-format", "adjacency"), ("network-format", "sif")]
    raise table.doubt("it is unclear which columns hold the proteins that are linked", options + formats)


class _Columns:
    """The ends of links are drawn from the same names, as a column of remarks or counts is not."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self.table, self.values = table, {i: set(table.values(i)) for i in columns}
        self.texts = {i for i in columns if not table.is_numeric(i)}
        self.shared = {
            (a, b): len(self.values[a] & self.values[b]) / max(self.size(a, b), 1)
            for a, b in combinations(columns, 2)
        }

    def size(self, *columns: int) -> int:
        return len(set().union(*(self.values[i] for i in columns)))

    def unlikeness(self, pair: Pair) -> tuple[float, ...]:
        openings = {self.table.values(i).str.slice(0, 2).mode().min() for i in pair}
        return -len(self.texts & {*pair}), -self.shared[pair], len(openings)

    def by_header(self) -> Pair | None:
        """Of pairs such as GeneA and GeneB, or Bait and PreyGene, the first with one kind of name."""

        def faults(pair: Pair) -> tuple[bool, ...]:
            accessions = {self.table.share(i, r"\d{4}") > 0.5 for i in pair}
            return bool(self.table.named(_ABOUT_PROTEINS, pair)), not self.shared[pair], len(accessions) > 1

        return min(
            (pair for pair in self.shared if _are_paired(*map(self.table.name, pair))),
            key=faults,
            default=None,
        )

    def by_content(self) -> Pair | None:
        """The two that have far the most in common, unless the others could be a larger network."""
        best, second = sorted(self.shared, key=lambda pair: -self.shared[pair])[:2]
        first = next(iter(self.shared))
        # Without a header, the custom is two ends and then a weight.
        numbered = not self.texts and len(self.values) == 3 and self.shared[first] >= self.shared[best] / 2
        if not self.table.header and (numbered or self.texts == {*first}):
            return first
        rest = sorted((i for i in self.values if i not in best), key=self.size)[-2:]
        larger = len(rest) == 2 and self.size(rest[0]) > 1 and self.size(*rest) > self.size(*best)
        numbers = not self.texts >= {*best}
        rivalled = numbers or 4 * self.size(rest[-1]) > self.size(*best)
        least = max(_CLEAR_LEAD * self.shared[second], _CHANCE * rivalled)
        return (
            best
            if self.shared[best] > least and not larger and not (numbers and len(self.texts) > 1)
            else None
        )

    def has_rival(self, pair: Pair) -> bool:
        """Whether other columns hold the same proteins, as in an adjacency list, or are more like links."""
        table = self.table
        others = sorted(self.texts - {*pair})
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
