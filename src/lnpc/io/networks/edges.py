"""Edge lists: two identifiers a row, perhaps with a weight, a header and other columns."""

import re
from dataclasses import replace

import polars as pl

from lnpc.io.names import ID, NO_NAMES, SYMBOL, names_from
from lnpc.io.networks import string
from lnpc.io.networks.links import Links, weighted
from lnpc.io.sheet import Row, Sheet
from lnpc.io.tables.ends import Pair, ends
from lnpc.io.tables.header import PROTEIN_WORDS, Knows
from lnpc.io.tables.table import Table, read_table

_LIST = r"^[\w.-]+([;,] ?\pL[\w.-]*)+$|^\d+(; ?\d+)+$"
"""Several names in a cell. The plant gene PIP1;2 is one."""
_CYTOSCAPE_EDGE = r"^(.+?) \([^()]+\) (.+)$"
_WEIGHTS = (
    r"^(edge )?weight$|^w$",
    r"^(combined |saint ?)?score$|^p ?int(eraction)?$",  # SAINT's and BioPlex's chance of a true link
    r"weight|score|confidence|probab|^prob$|strength|similarity|^corr",
)
"""From the most to the least telling."""
_NO_WEIGHTS = (
    r"pubmed|pmid|publication|referen|year|date|\b(su)?id\b|tax|organism|species"
    r"|\b(adj ?)?[pqe] ?val|^[pq]$|fdr|p ?adj|adj p|^pep$|dist|\brank|error|cost"
)
"""Labels, and measures of which less is better."""


def recognises(sheet: Sheet) -> bool:
    return True


def read(sheet: Sheet, knows: Knows) -> Links:
    table = _made_plain(read_table(sheet))
    _check_is_no_matrix(table)
    a, b = pair = ends(table, knows)
    if max(table.share(end, r"GO:\d{7}") for end in pair) > 0.5:
        raise sheet.error("it holds GO terms, not links; annotations go with -a, and networks with -n")
    rows = table.rows.with_columns(a=str(a), b=str(b))
    _check_ends(sheet, rows)
    names = _other_names(table, pair)
    others = [i for i in table.columns if i not in pair and not any(i in own for own in names)]
    table.check_no_verdicts(others, r"^(is )?(interact(s|ing|ion)?|binds?|label|link(ed)?|positive)$")
    if sheet.options.weight_column is None and (scores := string.scores_in(table)):
        table.chosen(a, b)
        links = scores.links(rows.with_columns(**{name: str(i) for name, i in scores.columns.items()}))
    elif (weight := _weight_column(table, pair, others)) is None:
        table.chosen(a, b)
        links = Links(rows.select("line", "a", "b", weight=1.0))
    else:
        table.chosen(a, b, weight)
        unset = None if sheet.nodes is None else "1"  # a graph's edges need not all have a weight
        links = weighted(
            sheet, rows.select("line", "a", "b", weight=pl.col(str(weight)).fill_null(pl.lit(unset)))
        )
        links.circular = string.is_circular([table.name(weight)])
    carried = (
        names_from(rows, end, {str(i): kind for i, kind in own.items()})
        for end, own in zip("ab", names, strict=True)
        if own
    )
    return replace(links, names=pl.concat([NO_NAMES, *carried]))


def _made_plain(table: Table) -> Table:
    """Undo what NetworkX, Cytoscape and pandas do to an edge list."""
    rows = table.rows
    if table.columns[:3] == [0, 1, 2] and table.share(2, r"^\{") == 1:  # A B {'weight': 0.5}
        attributes = pl.concat_str(map(str, table.columns[2:]), separator=" ", ignore_nulls=True)
        weight = attributes.str.extract(r"'weight': (?:np\.\w+\()?([^ ,})]+)")
        rows = rows.select(
            "line", "0", "1", pl.when(weight.count() > 0).then(weight.fill_null("1")).alias("2")
        )
        header = Row(0, ["source", "target", "weight"])
        return replace(table, rows=rows, columns=[0, 1, 2][: 2 + bool(rows["2"].count())], header=header)
    edges = [i for i in table.columns if table.share(i, _CYTOSCAPE_EDGE) == 1 and table.named("name$", [i])]
    if edges and table.header and table.sheet.nodes is None:  # A (pp) B
        a, b = rows.width - 1, rows.width
        rows = rows.with_columns(
            pl.col(str(edges[0])).str.extract(_CYTOSCAPE_EDGE, i - a + 1).alias(str(i)) for i in (a, b)
        )
        header = Row(table.header.line, [*map(table.header.cell, range(a)), "node 1", "node 2"])
        numbers = [i for i in table.columns if table.is_numeric(i)]
        return replace(table, rows=rows, columns=[a, b, *numbers], header=header)
    # pandas writes the Entrez gene 7157 as 7157.0 if its column ever had a gap.
    whole = [i for i in table.columns if table.share(i, r"^\d+(\.0)?$") == 1]
    floats = [str(i) for i in whole if len(whole) > 1 and table.share(i, r"\.0$")]
    return replace(table, rows=rows.with_columns(pl.col(floats).str.strip_suffix(".0"))) if floats else table


def _check_is_no_matrix(table: Table) -> None:
    first, *rest = table.columns
    smallest = len(table.rows) == len(table.columns) == 3 and table.share(first, "^[01]$") == 1
    if (
        (len(rest) < 3 and not smallest)
        or not all(map(table.is_numeric, rest))
        or table.sheet.options.columns
    ):
        return
    same_labels = table.header and set(table.values(first).tail(3)) <= set(table.header.cells)
    if same_labels or all(table.share(i, r"^[01]$|\.") == 1 for i in rest):
        raise table.sheet.error(
            "it looks like an adjacency matrix; give a row for each link", table.rows["line"][0]
        )


def _check_ends(sheet: Sheet, rows: pl.DataFrame) -> None:
    for line in rows.filter(pl.col("a").is_null() | pl.col("b").is_null())["line"].head(1):
        mark = {"\t": "a tab", " ": "spaces"}.get(sheet.separator, repr(sheet.separator))
        how = f", separated by {mark} as in the rest of the file" if sheet.source.head else ""
        raise sheet.error(f"a link needs two identifiers{how}", line)
    for end in "ab":
        for line, name in rows.filter(pl.col(end).str.contains(_LIST)).select("line", end).head(1).rows():
            raise sheet.error(f"{name[:60]!r} seems to list several proteins; give a row for each link", line)


def _other_names(table: Table, pair: Pair) -> list[dict[int, int]]:
    """For each end, the columns with other names for it, as SymbolA is for GeneA, and the kind of each."""

    def side(column: int) -> set[str]:
        return set(re.findall(r"[ab12]$|\b[ab12]\b|^(?:bait|prey|source|target)", table.name(column)))

    named = [i for i in table.named(f"{PROTEIN_WORDS}|name|^(bait|prey)$") if i not in pair]
    return [
        {
            i: ID if table.share(i, r"^\d+$|\d{4}|^[A-Z]\d\w{3}\d") > 0.5 else SYMBOL
            for i in named
            if side(i) & side(end)
            and table.are_synonyms(i, end)
            and not table.named("count|len|size|degree|descr", [i])
        }
        for end in pair
    ]


def _weight_column(table: Table, pair: Pair, others: list[int]) -> int | None:
    """A column of numbers is the weight if its heading says so, or if it has none and follows the ends."""
    if (asked := table.sheet.options.weight_column) is not None:
        return None if asked.lower() == "none" else table.column_called(asked, "weight-column")
    numeric = [i for i in others if table.is_numeric(i) and i not in table.named(_NO_WEIGHTS)]
    unnamed = [i for i in others if not table.name(i)]
    _check_unnamed_columns(table, unnamed)
    for pattern in _WEIGHTS:
        if named := table.named(pattern, others if pattern == _WEIGHTS[0] else numeric):
            break
    if len(named) == 1:
        return named[0]
    if not (named or (numeric and table.sheet.nodes is None)):
        return None
    first, *more = named or numeric
    in_place = first == others[0] and (first > max(pair) or not table.header)
    # Whole numbers of six digits or more are PubMed or gene identifiers.
    if first in unnamed and in_place and not more and table.share(first, r"^\d{6,}$") < 0.5:
        return first
    options = [("weight-column", title) for title in (*map(table.title, named or numeric), "none")]
    raise table.doubt("it is unclear which column, if any, holds weights (where more is better)", options)


def _check_unnamed_columns(table: Table, unnamed: list[int]) -> None:
    sheet, last = table.sheet, unnamed[-1] if unnamed else None
    if last is None:
        return
    longer = table.rows.drop_nulls(str(last))
    if sheet.separator == " " and 2 * len(longer) < len(table.rows) and not table.is_numeric(last):
        cause = "this line has more words than the others; start remarks with #, or use tabs"
        raise sheet.error(cause, longer["line"][0])
    if (
        sheet.separator == ","
        and last > 2
        and table.share(last - 1, r"^\d+$") == table.share(last, r"^\d+$") == 1
    ):
        cause = "the last two columns may be one weight with a decimal comma; use points, or name each column"
        raise sheet.error(cause, longer["line"][0])
