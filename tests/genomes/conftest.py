"""A small world: families of related proteins in three species, with GO's files for it."""

from types import SimpleNamespace

import numpy as np
import pytest

import lnpc

FAMILIES, TERMS = 60, 6
NUCLEUS, NUCLEOLUS = "GO:9000004", "GO:9000005"
LETTERS = list("ACDEFGHIKLMNPQRSTVWY")
PARENTS = {
    131567: 1,
    2: 131567,
    562: 2,
    1423: 2,
    2759: 131567,
    4751: 2759,
    4932: 4751,
    4896: 4751,
    33208: 2759,
}
PARENTS |= dict.fromkeys((9606, 10090, 10116, 7955, 7227, 6239), 33208) | {3702: 2759}


def term_of(family):
    return f"GO:900000{family % TERMS}"


def taxon_files():
    header = "defined_class\tdefined_class_label\ttaxon\ttaxon_label\tsource\n"
    taxa = (
        f"[Term]\nid: NCBITaxon:{n}\nname: Taxon {n}\nis_a: NCBITaxon:{up} ! x\n" for n, up in PARENTS.items()
    )
    union = (
        "[Term]\nid: NCBITaxon_Union:0000020\nname: Either\nunion_of: NCBITaxon:2\nunion_of: NCBITaxon:4751\n"
    )
    only = f"{NUCLEUS}\tnucleus\tNCBITaxon:2759\tx\t\nGO:9000000\twall\tNCBITaxon:Union_0000020\tx\t\n"
    return {
        "only_in_taxon.tsv": header + only,
        "never_in_taxon.tsv": header + "GO:9000001\tx\tNCBITaxon:33208\tx\t\n",
        "ncbitaxon_import.obo": "format-version: 1.2\n\n" + "\n".join(taxa),
        "go-taxon-groupings.obo": "format-version: 1.2\n\n" + union,
    }


@pytest.fixture(scope="session")
def world(tmp_path_factory, tiny_model):
    folder, random = tmp_path_factory.mktemp("world"), np.random.default_rng(0)
    ancestors = random.choice(LETTERS, (FAMILIES, 90))

    def organism(name, taxon, copies):
        fasta, gaf = [], ["!gaf-version: 2.2"]
        for family, copy in np.ndindex(FAMILIES, copies):
            sequence = np.where(random.random(90) < 0.2, random.choice(LETTERS, 90), ancestors[family])
            protein = f"{name}{family}x{copy}"
            fasta.append(f">{protein}{f' OX={taxon}' if name != 'new' else ''}\n{''.join(sequence)}")
            cells = "DB", protein, protein, "involved_in", term_of(family), "PMID:1", "IDA", "", "P", "", ""
            gaf.append("\t".join([*cells, "protein", f"taxon:{taxon}", "20260101", "DB", "", ""]))
        (folder / f"{name}.fasta").write_text("\n".join(fasta) + "\n")
        (folder / f"{name}.gaf").write_text("\n".join(gaf) + "\n")
        return folder / f"{name}.fasta", folder / f"{name}.gaf"

    stanzas = (
        f"[Term]\nid: {term_of(n)}\nname: process {n}\nis_a: {NUCLEUS if n == 5 else 'GO:0008150'}\n\n"
        for n in range(TERMS)
    )
    (folder / "go.obo").write_text(
        "format-version: 1.2\ndefault-namespace: biological_process\n\n"
        f"[Term]\nid: GO:0008150\nname: biological_process\n\n{''.join(stanzas)}"
    )
    for name, text in taxon_files().items():
        (folder / name).write_text(text)
    references, (fasta, gaf) = [organism("one", 4932, 2), organism("two", 4896, 2)], organism("new", 4751, 1)
    usual = {"sequences": fasta, "ontology": folder / "go.obo", "references": references, "model": tiny_model}
    words = ["--sequences", fasta, "--ontology", folder / "go.obo", "--model", tiny_model]
    return SimpleNamespace(
        **usual,
        folder=folder,
        annotations=gaf,
        taxon_files=taxon_files(),
        load=lambda **changes: lnpc.load(**usual | {"taxon": 4751} | changes),
        words=list(map(str, words)),
        reference_words=[str(word) for pair in references for word in ("--reference", *pair)],
    )
