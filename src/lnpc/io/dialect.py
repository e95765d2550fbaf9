"""How the lines of a text divide into cells.

CleverCSV is not used: it takes a hundred times as long, and parts Enrichr's gene sets at their spaces.
"""

import re
from collections import Counter

import numpy as np
import polars as pl

COMMENT = r"^(?:!|```|%(?: |$)|#(?:$|[^A-Z]|[A-Z](?:$|[^A-Z/]))|#[A-Z][A-Za-z]*(?:$|[^A-Za-z/!?]))"
"""Starts with !, %, # or Markdown's fence, but is no spreadsheet error such as #N/A or #REF!."""
_WRAPPED = r'"[^"]*"|\{.*\}'  # in quotes, or in the dictionary with which NetworkX ends a row
PADDING = " \t\u200b\u202f\u3000\x1a"
SINGLE_QUOTED = r"^[(\[]*'([^']*)'[)\]]*$"
"""A whole cell in single quotes, perhaps at the end of a printed tuple. A prime, as in beta'COP, is not."""
HIDDEN_SEPARATOR, HIDDEN_BREAK = "\x1f", "\x1e"


def separator_of(head: str) -> str:
    """A tab, semicolon, comma or bar; or a space, which stands for any run of blanks."""
    lines = [line for line in head.split("\n")[:1000] if line.strip(PADDING + '",;')]
    lines = [line.strip(" \t") for line in lines if not re.match(COMMENT, line.lstrip(PADDING + '"'))]
    # Titles and preambles come first, so the later lines decide.
    lines = lines[len(lines) // 3 :]
    if not lines or "\t" in lines[-1] or 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    bare = [_without_content(line[:2000]) for line in lines[-200:]]
    first_marks = Counter(found[0] for line in bare if (found := re.search("[;,]", line)))
    # Lists and decimal commas come and go from row to row. If both marks are steady, the earlier one divides.
    mark = max(",;", key=lambda mark: (_is_steady(bare, mark), first_marks[mark]))
    for separator in (mark, "|"):
        if _divides(bare, separator):
            return separator
    return "\t" if any("\t" in line for line in lines) and not any(" " in line for line in lines) else " "


def _without_content(line: str) -> str:
    """Remove the commas and spaces that cannot be separators."""
    line = re.sub(r" *([;,]) *", r"\1", re.sub(_WRAPPED, "x", line))
    return re.sub(r"^([^;,]* )(\d+,\d+$|GO:\d.*)", r"\1x", line)


def _divides(lines: list[str], mark: str) -> bool:
    marked = [line for line in lines if mark in line]
    if 2 * len(marked) < len(lines):
        return False
    # In `P1 a,b`, the space divides the cells and the comma a list.
    spaced = sum(" " in line.partition(mark)[0] for line in marked)
    return spaced < len(marked) or _is_steady(lines, mark)


def _is_steady(lines: list[str], mark: str) -> bool:
    """Nearly every line has the mark equally often."""
    count, alike = Counter(line.count(mark) for line in lines).most_common(1)[0]
    return count > 0 and alike >= 0.9 * len(lines)


def regular(text: str, separator: str) -> str:
    """Rewrite a block so that every separator divides cells and every line feed ends a row."""
    if '"' in text:
        text = _quoted_cell(separator).sub(lambda cell: _hide(cell[0], separator), text)
    if separator != " ":
        return text
    codes = np.frombuffer(f"\n{text}".encode(), np.uint8)
    spare_space = ((codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))).any()
    if not (spare_space or "\t" in text or "#" in text):
        return text
    single = pl.Series([text]).str.replace_all("[ \t]+", " ").str.replace_all("(?m)^ ", "")
    return str(single.str.replace_all("(?m) #( .*)?$", "")[0])


def _quoted_cell(separator: str) -> re.Pattern[str]:
    """A whole quoted cell that holds a separator or a line break. A stray quote matches nothing."""
    mark = re.escape(separator)
    opening = rf'"(?<![^\n {mark}]")(?=(?:[^"\n{mark}]|"")*+[\n{mark}])'
    # Published files are tab-separated and unquoted: there a quote must never swallow a row.
    inside = r'(?:(?:[^"\n]|"")*+|(?:[^"\t]|"")*+)' if separator in "\t " else r'(?:[^"]|"")*+'
    return re.compile(rf'{opening}{inside}"(?= *[\n{mark}])')


def _hide(cell: str, separator: str) -> str:
    return cell.replace(separator, HIDDEN_SEPARATOR).replace("\n", HIDDEN_BREAK)
