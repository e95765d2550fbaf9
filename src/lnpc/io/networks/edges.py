"""Edge lists: two identifiers a row, perhaps with a weight, a header and other columns."""

import re
from itertools import combinations

import polars as pl

from lnpc.io.layout import Table, read_table
from lnpc.io.networks.exports import made_plain
from lnpc.io.networks.links import NUMBER, UNNAMED, Links, unweighted, weighted
from lnpc.io.options import Options
from lnpc.io.sheet import PLACEHOLDERS, Sheet

_FRACTION = r"^[+-]?\d*[.,]\d+([eE][+-]?\d+)?$"
_LIST = r"^[\w.-]+([;,] ?\pL[\w.-]*)+$|^\d+(; ?\d+)+$"
"""Several names in a cell. The plant gene PIP1;2 is one."""
_PAIRS = [("source", "target"), ("from", "to"), ("bait", "prey"), ("src", "dst"), ("tf", "target")]
_WEIGHTS = r"weight|^w$", r"^(combined )?score$", r"score|confidence|probab|^prob$|strength|similarity|^corr"
"""From the most to the least telling."""
_NO_WEIGHTS = (
    r"pubmed|pmid|publication|referen|year|date|\bid\b|tax|organism|species"
    r"|\b[pqe] ?val|^[pq]$|fdr|padj|distance|\brank"
)
_VERDICTS = r"^(is )?(interact(s|ing|ion)?|binds?|label|link(ed)?|positive)$"
_NO_ENDS = "|".join([*_WEIGHTS, r"^interaction( type)?$|type|relation|tax|organism|species|pubmed|pmid"])


def recognises(sheet: Sheet) -> bool:
    return True


def read(sheet: Sheet, options: Options) -> Links:
    table = made_plain(read_table(sheet))
    _check_is_no_matrix(sheet, table)
    a, b = _ends(sheet, table)
    _check_is_edge_list(sheet, table, a, b)
    weight = _weight_column(
        sheet, table, [i for i in table.columns if i not in (a, b)], options.weight_column
    )
    rows = table.rows.select("line", a=str(a), b=str(b), weight=None if weight is None else str(weight))
    for line in rows.filter(pl.col("a").is_null() | pl.col("b").is_null())["line"].head(1):
        raise sheet.error(f"a link needs two identifiers{_separated(sheet)}", line)
    for end in "ab":
        for line, name in rows.filter(pl.col(end).str.contains(_LIST)).select("line", end).head(1).rows():
            raise sheet.error(f"{name[:60]!r} seems to list several proteins; give a row for each link", line)
    rows = sheet.log.drop(rows, pl.any_horizontal(pl.col("a", "b").is_in(PLACEHOLDERS)), UNNAMED, lines=True)
    sheet.log.counts["columns"] = [table.title(i).strip("'") for i in (a, b, weight) if i is not None]
    return unweighted(rows) if weight is None else weighted(sheet, rows, options)


def _separated(sheet: Sheet) -> str:
    name = {"\t": "a tab", " ": "spaces"}.get(sheet.separator, repr(sheet.separator))
    return "" if sheet.source.tabular else f", separated by {name} as in the rest of the file"


def _ends(sheet: Sheet, table: Table) -> tuple[int, int]:
    """The two columns of identifiers."""
    if len(table.columns) < 2:
        raise sheet.error("a link needs two identifiers, but there is only one column", table.rows["line"][0])
    named = [i for i in table.columns if not re.search(_NO_ENDS, table.name(i))]
    for are_paired in (_numbered_alike, _opposites):
        for a, b in combinations(named, 2):
            if are_paired(table.name(a), table.name(b)):
                return a, b
    candidates = [i for i in named if table.share(i, _FRACTION) < 0.5]
    pairs = list(combinations(candidates if len(candidates) > 1 else table.columns, 2))
    # The ends of links share their values, as a column of row labels or remarks does not.
    if not table.overlap(*pairs[0]):
        for a, b in pairs[1:]:
            if table.overlap(a, b) > 0.2 and table.share(b, NUMBER) < 0.5:
                return a, b
    return pairs[0]


def _numbered_alike(one: str, other: str) -> bool:
    """As in `protein1` and `protein2`, or `Gene A symbol` and `Gene B symbol`."""
    return one != other and other in (
        one.replace("1", "2"),
        re.sub(r"a\b", "b", one),
        re.sub(r"\ba\b", "b", one),
    )


def _opposites(one: str, other: str) -> bool:
    words = set(one.split()), set(other.split())
    return any(x in words[0] and y in words[1] for pair in _PAIRS for x, y in (pair, pair[::-1]))


def _check_is_no_matrix(sheet: Sheet, table: Table) -> None:
    first, *rest = table.columns
    smallest = len(table.rows) == len(table.columns) == 3 and table.share(first, "^[01]$") == 1
    if (len(rest) < 3 and not smallest) or any(table.share(i, NUMBER) < 1 for i in rest):
        return
    same_labels = table.header and set(table.values(first).tail(3)) <= set(table.header.cells)
    if same_labels or all(table.share(i, r"^[01]$|\.") == 1 for i in rest):
        raise sheet.error(
            "it looks like an adjacency matrix; give a row for each link", table.rows["line"][0]
        )


def _check_is_edge_list(sheet: Sheet, table: Table, a: int, b: int) -> None:
    line = table.rows["line"][0]
    if max(table.share(end, r"GO:\d{7}") for end in (a, b)) > 0.5:
        raise sheet.error("it holds GO terms, not links; annotations go with -a, and networks with -n", line)
    others = [i for i in table.columns if i not in (a, b)]
    for end in (a, b):
        if table.share(end, _FRACTION) > 0.5:
            raise sheet.error(f"column {table.title(end)} holds fractions where proteins belong", line)
    for column in table.named(_VERDICTS):
        if column in others and table.share(column, "(?i)^(no|false)$"):
            raise sheet.error(
                f"column {table.title(column)} seems to mark some pairs as false; keep only the true ones",
                line,
            )
    _check_unnamed_columns(sheet, table, a, b, others)


def _check_unnamed_columns(sheet: Sheet, table: Table, a: int, b: int, others: list[int]) -> None:
    for column in others[:1] if table.header is None else ():
        repeats_ends = max(table.overlap(column, a), table.overlap(column, b)) > 0.5
        # In SIF, a few relations stand between the ends.
        like_sif = not table.overlap(a, b) and table.values(b).n_unique() < table.values(column).n_unique()
        if table.share(column, NUMBER) < 0.5 and (repeats_ends or like_sif):
            raise sheet.error(
                f"column {column + 1} may name proteins too; give a row for each link, "
                "add a header such as 'source target note', or use --network-format sif",
                table.rows.drop_nulls(str(column))["line"][0],
            )
    if sheet.separator == " " and others and not table.name(others[-1]):
        longer = table.rows.drop_nulls(str(others[-1]))
        if 2 * len(longer) < len(table.rows) and table.share(others[-1], NUMBER) < 1:
            raise sheet.error(
                "this line has more words than the others; start remarks with #, "
                "and use tabs if names have spaces",
                longer["line"][0],
            )
    if sheet.separator == "," and others and not table.name(others[-1]) and len(others) > 1:
        whole, fraction = others[-2:]
        if table.share(whole, r"^\d+$") == table.share(fraction, r"^\d+$") == 1:
            raise sheet.error(
                "the last two columns may be one weight with a decimal comma; use decimal points, "
                "or add a header that names each column",
                table.rows.drop_nulls(str(fraction))["line"][0],
            )


def _weight_column(sheet: Sheet, table: Table, others: list[int], asked: str | None) -> int | None:
    if asked is not None:
        return None if asked.lower() == "none" else table.column_called(sheet, asked, "--weight-column")
    numeric = [
        i for i in others if table.share(i, NUMBER) >= 0.5 and not re.search(_NO_WEIGHTS, table.name(i))
    ]
    for pattern in _WEIGHTS:
        named = [i for i in table.named(pattern) if i in (others if pattern == _WEIGHTS[0] else numeric)]
        if len(named) == 1:
            return named[0]
        if named:
            raise _unclear(sheet, table, named)
    if not numeric:
        return None
    first = numeric[0]
    if table.name(first):
        fractions = table.share(first, r"^(0?[.,]\d+|[01]([.,]0*)?|[\d.,]+[eE]-\d+)$") == 1
        clear = len(numeric) == 1 and (fractions or table.name(first) in ("value", "v3", "col3", "x3"))
    else:
        # Whole numbers of six digits or more are PubMed or gene identifiers.
        alone = len(numeric) == 1 and first > 1 and table.share(first, r"^\d{6,}$") < 0.5
        clear = first == others[0] and (alone or table.share(first, _FRACTION) > 0)
    if not clear:
        raise _unclear(sheet, table, numeric)
    return first


def _unclear(sheet: Sheet, table: Table, columns: list[int]) -> Exception:
    titles = " or ".join(map(table.title, columns))
    return sheet.error(
        f"column {titles} may or may not hold the links' weights; "
        f"give --weight-column {table.title(columns[0])} or --weight-column none",
        table.rows["line"][0],
    )
