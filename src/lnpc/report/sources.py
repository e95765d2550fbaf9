"""What a run was made from: the organism, the files with their releases, and a Methods paragraph."""

from collections.abc import Iterator, Mapping
from typing import Any

from lnpc.base.wording import many
from lnpc.calibration import BOUNDARIES, POPULATIONS
from lnpc.core.dataset import Dataset
from lnpc.io.species import species
from lnpc.methods import METHODS
from lnpc.organisms.catalogue import ORGANISMS

_FORMATS = {"string": "STRING", "biogrid": "BioGRID", "mitab": "PSI-MITAB", "gaf": "GAF", "gpad": "GPAD"}
_SETTINGS = (
    "population",
    "folds",
    "repeats",
    "aspect",
    "evidence",
    "level",
    "slim",
    "min_proteins",
    "max_proteins",
    "min_score",
    "interactions",
    "seed",
)
_WANG = (
    "Wang H, Huang H, Ding C (2013) Protein function prediction via Laplacian network partitioning "
    "incorporating function category correlations. IJCAI 2013, 2049–2055."
)
# What to cite, by a word that the paragraph holds.
_REFERENCES = {
    "Wang 2013": [_WANG],
    "STRING": [
        "Szklarczyk D et al. (2023) The STRING database in 2023. Nucleic Acids Res 51:D638–D646. "
        "doi:10.1093/nar/gkac1000"
    ],
    "BioGRID": [
        "Oughtred R et al. (2021) The BioGRID database. Protein Sci 30:187–200. doi:10.1002/pro.3978"
    ],
    "Gene Ontology": [
        "Ashburner M et al. (2000) Gene Ontology: tool for the unification of biology. Nat Genet 25:25–29.",
        "The Gene Ontology Consortium (2023) The Gene Ontology knowledgebase in 2023. Genetics 224:iyad031. "
        "doi:10.1093/genetics/iyad031",
    ],
    "ESM-2": [
        "Lin Z et al. (2023) Evolutionary-scale prediction of atomic-level protein structure with a language "
        "model. Science 379:1123–1130. doi:10.1126/science.ade2574"
    ],
}


def taxon(data: Dataset) -> str | None:
    """The NCBI taxon that the input files state. That of the annotations is the one that GO uses."""
    own = (file for file in data.provenance.get("files", ()) if not file["role"].startswith("reference"))
    files = sorted(own, key=lambda file: file["role"] != "annotations")
    return next((file["taxon"] for file in files if file.get("taxon")), data.provenance.get("taxon"))


def organism(data: Dataset) -> str | None:
    """The species' name if lnpc knows it, and otherwise its taxon."""
    known, number = {species(str(one.taxon)): one.species for one in ORGANISMS}, taxon(data)
    return number and known.get(species(number), f"taxon {number}")


def sources(data: Dataset) -> list[tuple[str, str, str]]:
    """The role and name of each file that the result rests on, and its format and release."""
    fetched = {download["name"]: download["release"] for download in data.provenance.get("downloads", ())}
    listed = []
    for file in data.provenance.get("files", ()):
        release = file.get("release") or fetched.get(file["name"]) or ""
        facts = [f"{_FORMATS.get(file['format'], '')} {release.removeprefix('releases/')}".strip()]
        facts += [file.get("model"), *file.get("channels", ())]
        if not file["role"].endswith("aliases"):
            listed.append((file["role"], file["name"], ", ".join(filter(None, facts))))
    return listed


def methods_text(data: Dataset, record: Mapping[str, Any]) -> str:
    """A paragraph for a paper, and below it what to cite."""
    sentences = list(_sentences(data, record))
    if inputs := [f"{role} {name}" + f" ({facts})" * bool(facts) for role, name, facts in sources(data)]:
        sentences.append(f"The inputs were: {'; '.join(inputs)}.")
    options = {**record.get("options", {}), "seed": record["seed"]}
    chosen = (
        f"{name.replace('_', '-')} {options[name]}" for name in _SETTINGS if options.get(name) is not None
    )
    paragraph = " ".join([*sentences, f"Settings: {', '.join(chosen)}."])
    cited = [line for word, lines in _REFERENCES.items() if word in paragraph for line in lines]
    return "\n\n".join([paragraph, *["Please cite:"] * bool(cited), *cited]) + "\n"


def _sentences(data: Dataset, record: Mapping[str, Any]) -> Iterator[str]:
    whose = f" of {name}" if (name := organism(data)) else " (synthetic)" * record["synthetic"]
    proteins, tool = f"{many(len(data.proteins), 'protein')}{whose}", f"lnpc {record['versions']['lnpc']}"
    terms = many(len(data.terms), "Gene Ontology term" if "".join(data.terms[:1])[:3] == "GO:" else "term")
    names = record.get("methods") or [record["method"]]
    methods = "; ".join(f"{name}, {METHODS[name]}" if name in METHODS else name for name in names)
    if record["command"] == "rank":
        genes = many(record["counts"]["genes"], "gene")
        yield f"{proteins} were ranked by their similarity to a list of {genes} with {tool}."
        yield f"Its method was {methods}."
        if data.terms:
            yield (
                f"The list was tested for enrichment in {terms} with a one-sided hypergeometric test against "
                "the proteins annotated in the same aspect. The false discovery rate was controlled within "
                "each aspect by the Benjamini–Hochberg procedure."
            )
    elif record["command"] == "evaluate":
        split = "annotations added later" if "later" in record else "held-out proteins, in the same folds"
        yield f"With {tool}, these methods predicted {terms} for {proteins}: {methods}."
        yield f"They were scored on {split}."
    else:
        yield f"Functions were predicted for {proteins} with {tool}. Its method was {methods}."
        if data.annotated.any():
            yield f"It learned {terms} from {many(int(data.annotated.sum()), 'annotated protein')}."
            meaning = POPULATIONS[record["population"]]
            yield f"Probabilities were calibrated on held-out proteins, as {meaning}."
        if brought := record.get("transferred_terms"):
            yield (
                f"For {many(brought, 'term')}, probabilities were transferred from the references by "
                "homology and ESM-2 embeddings, and calibrated on held-out reference proteins."
            )
        yield f"The boundary for a call was {BOUNDARIES[record['boundary']]}."
    weights = record.get("evidence_weights") or dict.fromkeys(data.evidence, 1)
    used = [name for name in weights if weights[name] or name in record.get("further_evidence", ())]
    yield f"The kinds of evidence used were: {', '.join(used)}."
