"""The ontology in which a file's terms are read, also where the user gives none."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.errors import InputError
from lnpc.base.wording import many
from lnpc.io.annotations.statements import GO_ID
from lnpc.io.log import Log
from lnpc.io.names import examples
from lnpc.io.objects import open_sheet
from lnpc.io.ontology import Ontology, funcat, ontology_in
from lnpc.io.ontology.terms import GO_ROOTS
from lnpc.io.options import Options, aspect_named
from lnpc.io.sheet import Sheet
from lnpc.io.source import is_path
from lnpc.io.tables.table import share_of

_GO_ADDRESS = "https://purl.obolibrary.org/obo/go/go-basic.obo"
_NESTED_SHARE = 0.8  # tables with ancestors have 0.95 or more; direct annotations, under 0.5
_TERMS_TRIED = 300


def are_go_terms(terms: pl.Series) -> bool:
    return share_of(terms.str.contains(f"^{GO_ID}$")) > 0.5


def implied_ontology(
    sheet: Sheet, rows: pl.DataFrame, options: Options, *, direct: bool, insisted: bool
) -> Ontology:
    """The terms as the file gives them. With `insisted`, the user has said that they need no ontology."""
    terms = rows["term"].unique().sort()
    if are_go_terms(terms) and not insisted and (direct or not includes_ancestors(rows)):
        raise sheet.error(
            "its GO terms need the ontology, so that each label implies its ancestors. "
            f"Download {_GO_ADDRESS} and give it with --ontology "
            "(or give --ontology none to take the terms as they stand)"
        )
    names = _first_for_each(rows, "term_name")
    if funcat.are_codes(terms):
        # Codes of one depth are a finished set of labels, and stay as they are.
        nested = options.level is not None or (terms.str.len_bytes().n_unique() > 1 and not insisted)
        return funcat.scheme_of({term: names.get(term, "") for term in terms}, prefixes=nested)
    if options.level is not None:
        raise InputError("--level needs --ontology")
    aspects = _first_for_each(rows, "aspect")
    return Ontology(
        terms.to_list(),
        [names.get(term, "") for term in terms],
        [aspect_named(aspects.get(term, "")) for term in terms],
        sparse.csr_array((len(terms), len(terms)), dtype=bool),
        uninformative=frozenset(GO_ROOTS),
    )


def includes_ancestors(rows: pl.DataFrame) -> bool:
    """Where labels were propagated, nearly every term's proteins all share some other term: its parent."""
    codes = [
        rows[name].cast(pl.Enum(rows[name].unique().sort())).to_physical().to_numpy()
        for name in ("protein", "term")
    ]
    members = sparse.csr_array((np.ones(len(rows), bool), (codes[1], codes[0]))).astype(np.float32)
    sizes = np.diff(members.indptr)
    # Small terms lie within others by chance.
    tried = np.flatnonzero(sizes >= (10 if np.count_nonzero(sizes >= 10) >= 50 else 3))
    tried = tried[:: len(tried) // _TERMS_TRIED + 1]
    shared = (members @ members[tried].T).toarray()
    nested = (shared == sizes[tried]).sum(axis=0) > 1
    return len(tried) >= 10 and bool(nested.mean() >= _NESTED_SHARE)


def current_terms(sheet: Sheet, rows: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Give each row the `column` of its term in the ontology, or of the term's successors."""
    given = rows["term"].unique().sort()
    _check_codes(sheet, rows, given, ontology)
    # Gene sets are often named like "DNA repair (GO:0006281)".
    ids = given.str.extract(rf"\(({GO_ID})\)$").fill_null("")
    found = [
        (term, ontology.position[now])
        for term, id_ in zip(given, ids, strict=True)
        for now in ontology.current(term) or ontology.current(id_)
    ]
    terms = pl.DataFrame(found, {"term": pl.String, "column": pl.Int32}, orient="row")
    lost = given.filter(~given.is_in(terms["term"].implode()))
    obsolete = [term for term in lost if term in ontology.alternatives]
    unknown = lost.filter(~lost.is_in([*obsolete, *ontology.uninformative]))
    release = f"the ontology{f' of {ontology.release}' if ontology.release else ''}"
    # An enrichment table has pathways beside its GO terms.
    mixed = are_go_terms(pl.Series(ontology.terms[:50])) and given.str.starts_with("GO:").any()
    tried, failed = (
        names.filter(names.str.starts_with("GO:")) if mixed else names for names in (given, unknown)
    )
    if len(failed) == len(tried) or len(failed) > max(20, len(tried) / 2):
        raise sheet.error(
            f"{len(unknown):,} of its {many(len(given), 'term')} ({examples(unknown)}) "
            f"are not in {release} ({examples(pl.Series(ontology.terms))}). "
            "Give the full ontology of these terms; a slim goes with --slim"
        )
    for dropped, why in (
        (obsolete, f"obsolete, with no successor, in {release}"),
        (unknown.to_list(), f"not in {release}"),
    ):
        what = f"annotations to {many(len(dropped), 'term')} {why}"
        sheet.log.count(what, int(rows["term"].is_in(dropped).sum()) if dropped else 0)
    if moved := sum(term in ontology.alternatives for term in given) - len(obsolete):
        sheet.log.note(f"{release} gave successors to {many(moved, 'old term')}")
    return rows.join(terms, on="term")


def slim_terms(slim: Any, ontology: Ontology, logs: list[Log]) -> list[str]:
    """The terms of a subset that the ontology defines, or of a file: a slim OBO or a list of terms."""
    if isinstance(slim, str) and slim in ontology.subsets:
        listed = ontology.subsets[slim]
    elif isinstance(slim, Iterable) and not is_path(slim):
        listed = list(map(str, slim))
    elif isinstance(slim, str) and slim.isidentifier() and ontology.subsets and not Path(slim).exists():
        raise InputError(f"the ontology has no subset {slim!r}, only {', '.join(sorted(ontology.subsets))}")
    else:
        sheet = open_sheet(slim, "slim")
        logs.append(sheet.log)
        sheet.log.format = "list"
        listed = ontology_in(sheet).terms if sheet.stated(r"^(\[Term\])") else sheet.cells()["cell"].to_list()
    terms = [term for old in listed for term in ontology.current(old)]
    if not terms:
        raise InputError("none of the slim's terms is in the ontology")
    return terms


def _first_for_each(rows: pl.DataFrame, column: str) -> dict[str, str]:
    if column not in rows.columns:
        return {}
    return dict(rows.drop_nulls(column).group_by("term").agg(pl.col(column).min()).iter_rows())


def _check_codes(sheet: Sheet, rows: pl.DataFrame, given: pl.Series, ontology: Ontology) -> None:
    """A spreadsheet makes the number 1.1 of the FunCat code 01.10."""
    if funcat.are_codes(pl.Series(ontology.terms[:50])):
        for code in given.filter(given.str.contains(r"^\d(\.\d+)?$")).head(1):
            line = rows.filter(pl.col("term") == code)["line"].sort()[0]
            raise sheet.error(f"the code {code!r} has lost its leading zero; save the column as text", line)
