"""The manual's examples run, its commands parse, and its links lead somewhere."""

import doctest
import gzip
import re
import shlex
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import lnpc
from lnpc.cli.main import _parser, main

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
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


def test_no_script_is_without_a_test(scripts_in):
    """These need a cluster or a server, so tests/batch and tests/organisms run them."""
    counts = {page.name: count for page in PAGES if (count := len(scripts_in(page)))}
    assert counts == {"cluster.md": 2, "organisms.md": 1}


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


def write_small_yeast(guide):
    """The guide's files in miniature: synthetic, but with the genes and functions that it names."""
    data, random = lnpc.example(300, 12), np.random.default_rng(0)
    listed = re.search(r"\$ cat genes.txt\n(.*)", guide)[1]
    names = ["MIY3", "TEL1", "RPN1", "RPN2", "groL", *listed.split()[:-1]]
    names += data.proteins[len(names) :]
    terms = [f"GO:{number:07}" for number in range(1, 14)]
    titles = ["protein deubiquitination", "protein folding", *data.term_names[2:], "biological_process"]
    links = zip(*sparse.triu(data.adjacency).nonzero(), strict=True)
    families = random.choice(list("ACDEFGHIKLMNPQRSTVWY"), (12, 60))[data.labels.argmax(axis=1)]
    files = {
        "links.txt.gz": ["protein1 protein2 experimental database textmining combined_score"]
        + [f"4932.Y{first} 4932.Y{second} 800 0 0 800" for first, second in links],
        "info.txt.gz": ["#string_protein_id\tpreferred_name\tprotein_size\tannotation"]
        + [f"4932.Y{row}\t{name}\t100\tA protein" for row, name in enumerate(names)],
        "yeast.fasta.gz": [
            f">Y{row}\n{''.join([*family, *random.permutation(family)])}"
            for row, family in enumerate(families)
        ],
        "sgd.gaf.gz": ["!gaf-version: 2.2"]
        + [
            f"SGD\tS{row:09}\t{names[row]}\tinvolved_in\t{terms[term]}\tPMID:1\tIDA\t\tP\t\tY{row}\tprotein"
            "\ttaxon:559292\t20260127\tSGD\t\t"
            for row, term in zip(*data.labels.nonzero(), strict=True)
        ],
        "go.obo.gz": ["format-version: 1.2"]
        + [
            f"\n[Term]\nid: {term}\nname: {title}\nnamespace: biological_process\nsubset: goslim_yeast"
            + f"\nis_a: {terms[-1]}" * (term != terms[-1])
            for term, title in zip(terms, titles, strict=True)
        ],
    }
    records = (record.partition("\n") for record in files["yeast.fasta.gz"])
    constraint = ["defined_class\tlabel\ttaxon", "GO:9999999\tnucleus\tNCBITaxon:2759"]
    files |= {
        "ecoli.fasta.gz": [
            f">{name} OX=83333\n{sequence}" for name, (_, _, sequence) in zip(names, records, strict=True)
        ],
        "human.fasta.gz": files["yeast.fasta.gz"],
        "goa_human.gaf.gz": [line.replace("taxon:559292", "taxon:9606") for line in files["sgd.gaf.gz"]],
        "only_in_taxon.tsv.gz": constraint,
        "never_in_taxon.tsv.gz": constraint,
        "ncbitaxon_import.obo.gz": ["format-version: 1.2", "[Term]", "id: NCBITaxon:83333", "name: E. coli"],
        "go-taxon-groupings.obo.gz": ["format-version: 1.2"],
    }
    for name, lines in files.items():
        Path(name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
    Path("genes.txt").write_text(listed)
    Path("saint.tsv").write_text(re.search(r"\$ head -3 saint.tsv\n([^$]*)", guide)[1])


def test_the_guides_runs_work_on_small_files(tmp_path, monkeypatch, tiny_model):
    monkeypatch.chdir(tmp_path)
    guide = (ROOT / "docs" / "guide.md").read_text("utf-8")
    write_small_yeast(guide)
    runs = list(commands("".join(f"```console\n{block}```\n" for _, block in FENCED.findall(guide))))
    assert {words[0] for words in runs} == {"predict", "candidates", "explain", "rank", "evaluate"}
    for words in runs:
        assert main([*words, *["--model", tiny_model] * ("--sequences" in words)]) == 0, words


def test_the_layers_and_the_version_are_current():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ][0]
    table = (ROOT / "CONTRIBUTING.md").read_text("utf-8").partition("## Layers")[2]
    layers = [" | ".join(re.findall(r"\w+", cell)) for cell in re.findall(r"(?m)^\| (`.*?) \|", table)]
    assert ["__main__", *layers] == contract["layers"]
    assert f"version: {lnpc.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_these_checks_see_what_they_should(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A title\n[a](#a-title) [b](page.md#other) [c](absent.md) [d](https://example.org)\n"
        "`lnpc demo -o x`\n```sh\nA=1 lnpc rank \\\n  --genes 'my list' # why\n```\n"
    )
    assert list(broken_links(page)) == ["page.md#other", "absent.md"]
    assert list(commands(page.read_text())) == [["rank", "--genes", "my list"], ["demo", "-o", "x"]]
