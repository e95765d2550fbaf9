import csv

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lnpc.io.writing import write_tsv


def test_names_stay_text_and_numbers_stay_numbers(tmp_path):
    names = ["=1+1", "+a", "-a", "@a", " =a", "a-b", "a\tb\r\n", '"a', "", "NA"]
    write_tsv(pl.DataFrame({"=name": names, "value": [-1.5, float("nan")] * 5}), tmp_path / "t[1].tsv")
    assert (tmp_path / "t[1].tsv").read_text().split("\n") == [
        "'=name\tvalue",
        "'=1+1\t-1.5",
        "'+a\t",
        "'-a\t-1.5",
        "'@a\t",
        "' =a\t-1.5",
        "a-b\t",
        "a\\tb\\r\\n\t-1.5",
        '"""a"\t',
        "\t-1.5",
        "NA\t",
        "",
    ]


@given(st.lists(st.text("=+-@\t\r\n\"' a,\x00\x85\u2028é"), min_size=1))
def test_no_name_breaks_a_row_or_starts_a_formula(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.tsv"
    write_tsv(pl.DataFrame({"name": names}).with_row_index(), path)
    lines = path.read_text(encoding="utf-8").splitlines()[1:]
    assert [line.count("\t") for line in lines] == [1] * len(names)
    rows = list(csv.reader(lines, delimiter="\t"))
    assert [int(number) for number, _ in rows] == list(range(len(names)))
    assert not any(name.lstrip().startswith(tuple("=+-@")) for _, name in rows)
