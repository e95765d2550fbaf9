"""Edge lists: two identifiers a row, perhaps with a weight, a header and other columns."""

import re
from dataclasses import replace

import polars as pl

from lnpc.io.networks import string
from lnpc.io.networks.links import Links
from lnpc.io.sheet import Row, Sheet
from lnpc.io.tables.columns import names_beside
from lnpc.io.tables.ends import Pair, ends
from lnpc.io.tables.header import Knows
from lnpc.io.tables.table import Table, read_table

_LIST = r"^[\w.-]+([;,] ?\pL[\w.-]*)+$|^\d+(; ?\d+)+$"  # several names; the plant gene PIP1;2 is one
_CYTOSCAPE_EDGE = r"^(.+?) \([^()]+\) (.+)$"
_WEIGHTS = (  # from the most to the least telling
    r"^(edge )?weight$|^w$",
    r"^(combined |saint ?)?score$|^p ?int(eraction)?$",  # SAINT's and BioPlex's chance of a true link
    r"weight|score|confidence|probab|^prob$|strength|similarity|^corr",
)
_NO_WEIGHTS = (  # labels, and measures of which less is better
    r"pubmed|pmid|publication|referen|year|date|\b(su)?id\b|tax|organism|species"
    r"|\b(adj ?)?[pqe] ?val|^[pq]$|fdr|p ?adj|adj p|^pep$|dist|\brank|error|cost"
)


def read(sheet: Sheet, knows: Knows) -> Links:
    table = read_table(sheet) if sheet.nodes is not None else _made_plain(read_table(sheet))
    _check_is_no_matrix(table)
    a, b = pair = (0, 1) if sheet.nodes is not None else ends(table, knows)
    if len(table.without(r"GO:\d{7}", pair)) < 2:
        raise table.error("it holds GO terms, not links; annotations go with -a, and networks with -n")
    rows, names = table.rows.with_columns(a=str(a), b=str(b)), pl.col("a", "b")
    mark = {"\t": "a tab", " ": "spaces"}.get(sheet.separator, repr(sheet.separator))
    how = f", separated by {mark} as in the rest of the file" if sheet.source.head else ""
    sheet.refuse(rows, pl.any_horizontal(names.is_null()), f"a link needs two identifiers{how}")
    for end in "ab":
        sheet.refuse(rows, pl.col(end).str.contains(_LIST), "{} seems to list several proteins", end)
    others = [i for i in table.columns if i not in pair]
    table.check_no_verdicts(others, r"^(is )?(interact(s|ing|ion)?|binds?|label|link(ed)?|positive)$")
    # SymbolA is another name for GeneA, and Prey for PreyGene.
    side = {i: set(re.findall(r"[ab12]$|\b[ab12]\b|^(?:bait|prey)", table.name(i))) for i in table.columns}
    beside = {end: [i for i in others if side[i] & side[end]] for end in pair}
    carried = pl.concat(names_beside(table, end, own) for end, own in beside.items())
    if sheet.options.weight_column is None and (scores := string.scores_in(table)):
        table.chosen(a, b)
        return scores.links(
            scores.weighted(rows.rename({str(i): f for f, i in scores.columns.items()})), carried
        )
    weight = _weight_column(table, pair, others)
    table.chosen(a, b, weight)
    if weight is None:
        return Links(rows.select("line", names, weight=1.0), carried)
    # A graph's edges need not all have a weight.
    texts = pl.col(str(weight)) if sheet.nodes is None else pl.col(str(weight)).fill_null("1")
    circular = string.is_circular([table.name(weight)])
    return Links(rows.select("line", names, weight=texts), carried, scored=True, circular=circular)


def _made_plain(table: Table) -> Table:
    """Undo what NetworkX, Cytoscape and pandas do to an edge list."""
    rows = table.rows
    if table.columns[:3] == [0, 1, 2] and table.share(2, r"^\{") == 1:  # A B {'weight': 0.5}
        attributes = pl.concat_str(map(str, table.columns[2:]), separator=" ", ignore_nulls=True)
        weights = rows.select(attributes.str.extract(r"'weight': (?:np\.\w+\()?([^ ,})]+)")).to_series()
        rows, columns = rows.with_columns(weights.fill_null("1")), [0, 1, 2] if weights.count() else [0, 1]
        return replace(table, rows=rows, columns=columns, header=Row(0, ["source", "target", "weight"]))
    edges = [i for i in table.named("name$") if table.share(i, _CYTOSCAPE_EDGE) == 1]  # A (pp) B
    if edges and table.header:
        a, b, cell = rows.width - 1, rows.width, pl.col(str(edges[0]))
        rows = rows.with_columns(cell.str.extract(_CYTOSCAPE_EDGE, i - a + 1).alias(str(i)) for i in (a, b))
        header = Row(table.header.line, [*map(table.header.cell, range(a)), "node 1", "node 2"])
        return replace(
            table, rows=rows, columns=[a, b, *filter(table.is_numeric, table.columns)], header=header
        )
    # pandas writes the Entrez gene 7157 as 7157.0 if its column ever had a gap.
    whole = [i for i in table.columns if table.share(i, r"^\d+(\.0)?$") == 1]
    floats = [str(i) for i in whole if len(whole) > 1 and table.share(i, r"\.0$")]
    return replace(table, rows=rows.with_columns(pl.col(floats).str.strip_suffix(".0"))) if floats else table


def _check_is_no_matrix(table: Table) -> None:
    first, *rest = table.columns
    smallest = len(table.rows) == len(table.columns) == 3 and table.share(first, "^[01]$") == 1
    if (len(rest) > 2 or smallest) and all(map(table.is_numeric, rest)) and not table.sheet.options.columns:
        same_labels = table.header and set(table.values(first).tail(3)) <= set(table.header.cells)
        if same_labels or all(table.share(i, r"^[01]$|\.") == 1 for i in rest):
            raise table.error("it looks like an adjacency matrix; give a row for each link")


def _weight_column(table: Table, pair: Pair, others: list[int]) -> int | None:
    """A column of numbers is the weight if its heading says so, or if it has none and follows the ends."""
    if (asked := table.sheet.options.weight_column) is not None:
        return None if asked.lower() == "none" else table.column_called(asked, "weight-column")
    for last in table.named("^$", others)[-1:]:
        _check_last_column(table, last)
    numeric = list(filter(table.is_numeric, table.not_named(_NO_WEIGHTS + "|^(gene|entrez)", others)))
    found = [table.named(_WEIGHTS[0], others), *(table.named(pattern, numeric) for pattern in _WEIGHTS[1:])]
    named = next(filter(None, found), [])
    if len(named) == 1 or not (named or (numeric and table.sheet.nodes is None)):
        return min(named, default=None)
    # Whole numbers of six digits or more are PubMed or gene identifiers.
    follows = numeric == others[:1] and (others[0] > max(pair) or not table.header)
    if follows and not table.name(others[0]) and table.without(r"^\d{6,}$", numeric):
        return others[0]
    options = [("weight-column", title) for title in (*map(table.title, named or numeric), "none")]
    raise table.doubt("it is unclear which column, if any, holds weights (where more is better)", options)


def _check_last_column(table: Table, last: int) -> None:
    """One without a heading may be there by mistake."""
    sheet, filled = table.sheet, pl.col(str(last)).is_not_null()
    if (
        sheet.separator == " "
        and 2 * table.rows[str(last)].count() < len(table.rows)
        and not table.is_numeric(last)
    ):
        sheet.refuse(table.rows, filled, "this line has more words than the others; start remarks with #")
    if (
        sheet.separator == ","
        and last > 2
        and table.share(last - 1, r"^\d+$") == table.share(last, r"^\d+$") == 1
    ):
        sheet.refuse(
            table.rows, filled, "the weight may have a decimal comma; use points, or name each column"
        )
