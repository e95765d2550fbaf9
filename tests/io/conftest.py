import pytest

import lnpc
from lnpc.cli.main import main

ONTOLOGY = """format-version: 1.2
data-version: releases/2020-02-02

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0000010
name: repair
namespace: biological_process
subset: tiny_slim
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000011
name: excision repair
namespace: biological_process
alt_id: GO:0000091
alt_id: GO:0000092
def: "A definition with a broken reference." [ISBN: 0-12, , "unclosed
is_a: GO:0000010 {source="somewhere"} ! repair

[Term]
id: GO:0000020
name: transport
namespace: biological_process
subset: tiny_slim
is_a: GO:0008150

[Term]
id: GO:0000021
name: docking
namespace: biological_process
is_a: GO:0008150
relationship: part_of GO:0000020 ! transport
relationship: part_of GO:0000030 ! a component
relationship: regulates GO:0000010
relationship: has_part GO:0000011

[Term]
id: GO:0005575
name: cellular_component
namespace: cellular_component

[Term]
id: GO:0000030
name: nucleus
namespace: cellular_component
is_a: GO:0005575

[Term]
id: GO:0000080
name: obsolete, and replaced by an obsolete term
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000081

[Term]
id: GO:0000081
name: obsolete, and replaced
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000020

[Term]
id: GO:0000082
name: obsolete for good
namespace: biological_process
is_obsolete: true
consider: GO:0000020

[Typedef]
id: part_of
name: part of
is_a: GO:0000010
"""


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file."""

    def write(content, name=None):
        path = tmp_path / (name or f"file{len(list(tmp_path.iterdir()))}.txt")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def ontology(write):
    return write(ONTOLOGY, "go.obo")


@pytest.fixture
def network(write):
    return write("AAA1\tBBB2\nBBB2\tCCC3\nCCC3\tDDD4\n", "network.tsv")


@pytest.fixture(scope="session")
def links():
    """A data set's links, as a dictionary from pairs of names to weights."""

    def links(data, network=None):
        matrix = (data.networks[network] if network else data.adjacency).todok()
        return {(data.proteins[i], data.proteins[j]): round(w, 4) for (i, j), w in matrix.items() if i < j}

    return links


@pytest.fixture(scope="session")
def labels():
    """A data set's labels, or other pairs, as a dictionary from proteins to sets of terms."""

    def labels(data, field="labels"):
        found = {}
        for row, column in zip(*getattr(data, field).nonzero(), strict=True):
            found.setdefault(data.proteins[row], set()).add(data.terms[column])
        return found

    return labels


@pytest.fixture(scope="session")
def left_out():
    """How many things were left out for reasons that hold some words."""
    return lambda data, words: sum(e["count"] for e in data.provenance["left_out"] if words in e["what"])


@pytest.fixture(scope="session")
def gaf():
    """A GAF row."""

    def gaf(
        symbol, term, evidence="IDA", qualifier="", synonyms="", id_=None, taxon=9606, db="DB", columns=17
    ):
        id_ = f"ID_{symbol}" if id_ is None else id_
        cells = [
            db,
            id_,
            symbol,
            qualifier,
            term,
            "PMID:1",
            evidence,
            "",
            "P",
            'the "name',
            synonyms,
            "protein",
        ]
        return "\t".join([*cells, f"taxon:{taxon}", "20200101", "DB", "", ""][:columns]) + "\n"

    return gaf


@pytest.fixture
def refusal():
    """The message with which `load` refuses some inputs."""

    def refusal(*inputs, **options):
        with pytest.raises(lnpc.InputError) as caught:
            lnpc.load(*inputs, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def inspect(capsys):
    """Run `lnpc inspect`; give its exit status, output and messages."""

    def inspect(*words):
        status = main(["inspect", *map(str, words)])
        return status, *capsys.readouterr()

    return inspect
