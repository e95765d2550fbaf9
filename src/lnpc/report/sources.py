"""What a run was made from: the organism, the files with their releases, and a Methods paragraph."""

import re
from collections.abc import Mapping
from typing import Any

from lnpc.calibration import BOUNDARIES
from lnpc.io.species import species
from lnpc.methods import METHODS
from lnpc.organisms.catalogue import ORGANISMS

Record = Mapping[str, Any]

_FORMATS = {"string": "STRING", "biogrid": "BioGRID", "mitab": "PSI-MITAB", "gaf": "GAF", "gpad": "GPAD"}
_FILTERS = "aspect", "evidence", "level", "slim", "min_proteins", "max_proteins", "min_score", "interactions"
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
    "esm2": [
        "Lin Z et al. (2023) Evolutionary-scale prediction of atomic-level protein structure with a language "
        "model. Science 379:1123–1130. doi:10.1126/science.ade2574"
    ],
}


def taxon(files: Any) -> str | None:
    """The NCBI taxon that the input files state. That of the annotations is the one that GO uses."""
    stated = sorted(
        (file for file in files if file.get("taxon")), key=lambda file: file["role"] != "annotations"
    )
    return stated[0]["taxon"] if stated else None


def organism(record: Record) -> str | None:
    """The species' name if lnpc knows it, and otherwise its taxon."""
    if (number := taxon(record.get("inputs", ()))) is None:
        return None
    known = {species(str(one.taxon)): one.species for one in ORGANISMS}
    return known.get(species(number), f"taxon {number}")


def sources(record: Record) -> list[tuple[str, str]]:
    """The role of each file that the result rests on, and its name with its format and release."""
    fetched = {download["name"]: download["release"] for download in record.get("downloads", ())}
    listed = []
    for file in record.get("inputs", ()):
        in_name = re.search(r"\.v(\d+\.\d+)\.", file["name"])  # where STRING states it
        release = file.get("release") or fetched.get(file["name"]) or (in_name and in_name[1])
        facts = " ".join(filter(None, [_FORMATS.get(file["format"]), release and f"release {release}"]))
        facts += f"; channels: {', '.join(file['channels'])}" if "channels" in file else ""
        if file["role"] != "aliases":
            listed.append((file["role"], f"{file['name']} ({facts})" if facts else file["name"]))
    return listed


def methods_text(record: Record, terms: Any) -> str:
    """A paragraph for a paper, and below it what to cite. `terms` are the data set's."""
    counts, options, method = record["counts"], record.get("options", {}), record["method"]
    vocabulary = "Gene Ontology terms" if any(term.startswith("GO:") for term in terms) else "terms"
    whose = f" of {name}" if (name := organism(record)) else " (synthetic)" if record["synthetic"] else ""
    tool = f"lnpc {record['versions']['lnpc']}, method {method}"
    tool += f" ({METHODS[method]})" if method in METHODS else ""
    if record["command"] == "rank":
        sentences = [f"{counts['proteins']:,} proteins{whose} were ranked by their likeness to a list of "]
        sentences[0] += f"{counts['genes']:,} genes with {tool}."
        if counts["terms"]:
            sentences.append(
                f"The list was tested for enrichment in {counts['terms']:,} {vocabulary} with a one-sided "
                "hypergeometric test against the proteins annotated in the same aspect, and the false "
                "discovery rate was controlled within each aspect by the Benjamini–Hochberg procedure."
            )
    else:
        sentences = [
            f"Functions were predicted for {counts['proteins']:,} proteins{whose} with {tool}, learning "
            f"{counts['terms']:,} {vocabulary} from {counts['annotated']:,} annotated proteins.",
            "Probabilities were calibrated on held-out proteins. The boundary for a call was "
            f"{BOUNDARIES[record['boundary']]}.",
        ]
    if inputs := [f"{role} {title}" for role, title in sources(record)]:
        sentences.append(f"The inputs were: {', '.join(inputs)}.")
    chosen = {name: options[name] for name in (*_FILTERS, "population") if options.get(name) is not None}
    settings = [
        f"{name.replace('_', '-')} {value}" for name, value in (chosen | {"seed": record["seed"]}).items()
    ]
    paragraph = " ".join([*sentences, f"Settings were the defaults, with {', '.join(settings)}."])
    cited = [line for word, lines in _REFERENCES.items() if word in paragraph for line in lines]
    return "\n\n".join([paragraph, *["Please cite:"] * bool(cited), *cited]) + "\n"
