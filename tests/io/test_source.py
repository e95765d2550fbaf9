import gzip
import io
import zipfile

import pytest
import xlsxwriter

import lnpc
from lnpc.io import limits, source

TEXT = b"AAA1\tBBB2\nBBB2\tCCC3\n"
LINKS = {("AAA1", "BBB2"): 1, ("BBB2", "CCC3"): 1}


def zipped(files):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stored.getvalue()


def workbook(sheets, top=0, left=0):
    stored = io.BytesIO()
    with xlsxwriter.Workbook(stored) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(top + number, left, row)
    return stored.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT),
        gzip.compress(TEXT[:10]) + gzip.compress(TEXT[10:]),
        zipped(
            {"a/links.txt": TEXT, "README": "x", "__MACOSX/._links.txt": "x", "links_negative.txt": "A\tZ"}
        ),
        b"\xef\xbb\xbf" + TEXT,
        TEXT.replace(b"\n", b"\r"),
        TEXT.replace(b"\n", b"\r\n"),
        TEXT.rstrip(),
        b"source\ttarget\tnote\nAAA1\tBBB2\t5 \xb5M\nBBB2\tCCC3\t\n",
        workbook({"About": [["Made in May"]], "Links": [["AAA1", "BBB2"], ["BBB2", "CCC3"]]}, top=2, left=1),
    ],
    ids=range(9),
)
def test_containers_and_line_ends_change_nothing(write, links, content):
    assert links(lnpc.load(write(content))) == LINKS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_character_is_kept(write, encoding):
    data = lnpc.load([("A", "B")], write("A\tMüllerian duct – µ\n".encode(encoding)))
    assert data.terms == ("Müllerian duct – µ",)


def test_a_name_with_brackets_is_no_pattern(write, links):
    write("X\tY\n", "x1.tsv")
    assert links(lnpc.load(write(TEXT, "x[1].tsv"))) == LINKS


def test_a_workbook_keeps_numbers_and_text_in_one_column(write, links):
    rows = [["from", "to", "weight"], *([i, i + 1, 0.5] for i in range(1, 1500)), ["TP53", 7157, 2]]
    found = links(lnpc.load(write(workbook({"S": rows}))))
    assert (len(found), found["1", "2"], found["7157", "TP53"]) == (1500, 0.5, 2)


def test_a_workbook_reports_its_own_row_numbers(write, refusal):
    assert "line 5:" in refusal(write(workbook({"S": [["A", "B", 1], ["B", "C", -1]]}, top=3)))


@pytest.mark.parametrize("pack", [zipped, workbook])
def test_one_of_several_parts_must_be_chosen(write, links, refusal, pack):
    parts = {"yeast-1": [["X", "Y"], ["Y", "Z"]], "human-1": [["AAA1", "BBB2"], ["BBB2", "CCC3"]]}
    if pack is zipped:
        parts = {name: "\n".join(map("\t".join, rows)) for name, rows in parts.items()}
    path = write(pack(parts))
    assert "yeast-1, human-1" in refusal(path)
    assert links(lnpc.load(path / "human")) == LINKS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"# only a comment\n", "no data"),
        (b"<!DOCTYPE html>\n<html><body>404 Not Found</body></html>", "web page"),
        (gzip.compress(TEXT * 1000)[:-20], "cut short"),
        (zipped({"a": TEXT})[:-20], "cut short"),
        (gzip.compress(gzip.compress(TEXT)), "not UTF-8"),
        (TEXT + b"\x81\x8d\tAAA1\n", "not UTF-8"),
        (zipped({"xl/workbook.xml": "nonsense"}), "workbook cannot be read"),
        (b'{"nodes": [1, 2]}', "JSON"),
    ],
    ids=range(10),
)
def test_unreadable_files_are_named_with_the_cause(write, inspect, content, cause):
    status, _, message = inspect("-n", write(content, "download.gz"))
    assert status == 2
    assert "download.gz" in message
    assert cause in message


def test_missing_files_and_folders(tmp_path, refusal):
    assert "no such file" in refusal(tmp_path / "absent")
    assert "cannot be read" in refusal(tmp_path)


@pytest.mark.parametrize("pack", [gzip.compress, lambda text: zipped({"links": text})])
def test_a_decompression_bomb_is_refused(write, refusal, pack):
    assert "times its compressed size" in refusal(write(pack((b"A\tB" + b" " * 1020 + b"\n") * 40_000)))


def test_a_workbook_with_a_far_flung_cell_is_refused(write, refusal):
    stored = io.BytesIO()
    with xlsxwriter.Workbook(stored) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "A")
        sheet.write("XFD1048576", "B")
    assert "spans more than" in refusal(write(stored.getvalue()))


@pytest.mark.parametrize(("limit", "value"), [("ROWS", 1), ("TEXT_BYTES", 10), ("LINE_BYTES", 1000)])
def test_limits(write, refusal, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert "limit" in refusal(write(TEXT + b"X" * 600_000 + b"\tY\n"))


def test_line_numbers_run_on_across_blocks(write, refusal, monkeypatch):
    monkeypatch.setattr(source.Source.blocks, "__defaults__", (64,))
    assert "line 201:" in refusal(write("A\tB\t1\n\n" * 100 + "B\tC\t-1\n"))
