"""The manual's examples run, its commands parse, and its links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from lnpc.cli.main import _parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(text):
    """The words after `lnpc` in each shell block, and in each whole command that the text quotes."""
    lines = [
        line.removeprefix("$ ")
        for language, block in FENCED.findall(text)
        if language in ("sh", "bash", "console")
        for line in block.replace("\\\n", " ").splitlines()
        if language != "console" or line.startswith("$ ")
    ]
    lines += re.findall(r"`(lnpc [^`…\[]* -o [^`…\[]+)`", FENCED.sub("", text))
    for line in lines:
        for found in re.findall(r"(?:^\s*|&& )(?:\w+=\S+ )*lnpc ([^|>&;]*)", line):
            words = shlex.split(found, comments=True)
            if not {"--help", "--version"} & {*words}:
                yield words


def broken_links(page):
    text = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^ *```.*$", "", page.read_text("utf-8"))  # a fence ends an example's output
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


@each_page
def test_the_commands_parse(page):
    for words in commands(page.read_text("utf-8")):
        try:
            _parser(words[0]).parse_args(words)
        except SystemExit:
            pytest.fail(f"lnpc {shlex.join(words)}")


@each_page
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


def test_these_checks_see_what_they_should(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A title\n[a](#a-title) [b](page.md#other) [c](absent.md) [d](https://example.org)\n"
        "`lnpc demo -o x`\n```sh\nA=1 lnpc rank \\\n  --genes 'my list' # why\n```\n"
    )
    assert list(broken_links(page)) == ["page.md#other", "absent.md"]
    assert list(commands(page.read_text())) == [["rank", "--genes", "my list"], ["demo", "-o", "x"]]
