"""From matched statements to a data set's labels: choose the evidence, propagate, and choose the terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from lnpc.base.arrays import Ints, Mask, Sparse
from lnpc.base.errors import InputError
from lnpc.core.dataset import OTHER_ASPECTS
from lnpc.evidence import OtherLabels
from lnpc.io.annotations import evidence
from lnpc.io.ontology import Ontology
from lnpc.io.options import Options
from lnpc.io.sheet import Sheet

_USUAL_MIN_PROTEINS = 10


def judged(sheet: Sheet, rows: pl.DataFrame, *, genetic_links: bool) -> pl.DataFrame:
    """Mark each row's evidence as `trusted` or not, and as `inferred` or not."""
    if "evidence" not in rows.columns:
        return rows.with_columns(trusted=True, inferred=False, evidence=pl.lit(""))
    code, asked = pl.col("evidence"), sheet.options.evidence
    rows = rows.with_columns(code.fill_null("-").str.to_uppercase())
    if rows["evidence"].str.starts_with("ECO:").any():
        rows = rows.with_columns(code.replace(evidence.code_of_eco()))
    rows = sheet.log.drop(rows, code == "ND", "annotations of 'no data' (ND)")
    held = set(rows["evidence"].unique())
    codes = evidence.accepted(asked, held, genetic_links=genetic_links)
    # An ECO term without a GO code may be any kind of inference.
    rows = rows.with_columns(
        trusted=code.is_in(list(codes)), inferred=code.is_in(evidence.INFERRED) | code.str.starts_with("ECO:")
    )
    why = "not chosen by --evidence" if asked else "inferred from interactions, and so circular"
    what = f"annotations with evidence {why} ({', '.join(sorted(held - codes))})"
    sheet.log.count(what, len(rows.filter(~pl.col("trusted") & ~pl.col("negated"))))
    return rows


def labelled(
    sheet: Sheet,
    rows: pl.DataFrame,
    size: int,
    ontology: Ontology,
    options: Options,
    slim: Sequence[str] | None,
    brought: Sequence[str] = (),
) -> dict[str, Any]:
    """The arguments of `Dataset` that concern terms. `rows` has `row`, `column`, `negated` and `trusted`.

    The terms that are `brought` from other organisms are kept however few proteins have them here.
    """
    log = sheet.log
    other_aspects = (
        {OTHER_ASPECTS: _every_label(rows, size, ontology)} if options.aspect and len(rows) else {}
    )
    rows = _informative(sheet, rows, ontology, options)
    wanted = [ontology.position[term] for term in brought]
    wanted = [own for own in wanted if ontology.aspects[own] in (options.aspect or [ontology.aspects[own]])]
    used = ontology.with_ancestors(np.union1d(rows["column"].unique().to_numpy(), np.array(wanted, int)))
    terms, names, aspects = (
        np.array([texts[i] for i in used], str)
        for texts in (ontology.terms, ontology.names, ontology.aspects)
    )
    hierarchy = ontology.hierarchy(terms)

    def pairs(chosen: pl.Expr) -> Sparse:
        row, column = rows.filter(chosen).select("row", "column").to_numpy().T
        return sparse.csr_array(
            (np.ones(len(row), bool), (row, np.searchsorted(used, column))), (size, len(used))
        )

    negated, trusted = pl.col("negated"), pl.col("trusted")
    log.count("annotations with NOT, kept as pairs never to predict", int(rows["negated"].sum()))
    claimed = hierarchy.with_ancestors(pairs(trusted & ~negated))
    labels = claimed > hierarchy.with_descendants(pairs(trusted & negated))
    log.count("labels against which there is a NOT annotation", claimed.nnz - labels.nnz)
    inferred = labels > hierarchy.with_ancestors(pairs(trusted & ~negated & ~pl.col("inferred")))
    excluded = hierarchy.with_descendants(pairs(negated)) > labels
    stated = hierarchy.with_ancestors(pairs(~trusted & ~negated)) > excluded

    eligible = ~np.isin(terms, list(ontology.uninformative))
    if options.level is not None:
        eligible &= ontology.at_level(options.level)[used]
    annotated = {str(aspect): labels @ (eligible & (aspects == aspect)) for aspect in np.unique(aspects)}
    if slim is not None:
        eligible &= np.isin(terms, slim)
    kept = np.flatnonzero(
        eligible & np.isin(used, wanted) & (labels.sum(axis=0) <= (options.max_proteins or size))
    )
    if labels.nnz or not len(kept):
        kept = np.union1d(kept, _of_usable_size(sheet, labels, eligible, sum(annotated.values()), options))
    kept = kept[np.lexsort((terms[kept], aspects[kept]))]
    return {
        "evidence": {name: kind for name, kind in other_aspects.items() if {*kind.aspects} - {*aspects}},
        "labels": labels[:, kept],
        "excluded": excluded[:, kept],
        "stated": stated[:, kept],
        "inferred": inferred[:, kept],
        "broad": np.isin(terms[kept], ontology.broad),
        "terms": terms[kept].tolist(),
        "term_names": names[kept].tolist(),
        "aspects": aspects[kept].tolist(),
        "annotated": annotated,
        "hierarchy": hierarchy.among(kept) if ontology.parents.nnz else None,
    }


def _every_label(rows: pl.DataFrame, size: int, ontology: Ontology) -> OtherLabels:
    """The labels of all aspects, since those that are not to be predicted are still evidence."""
    row, column = rows.filter(pl.col("trusted") & ~pl.col("negated")).select("row", "column").to_numpy().T
    used = ontology.with_ancestors(np.unique(column))
    direct = sparse.csr_array(
        (np.ones(len(row), bool), (row, np.searchsorted(used, column))), (size, len(used))
    )
    terms = np.array(ontology.terms)[used]
    labels = ontology.hierarchy(terms).with_ancestors(direct)
    kept = np.flatnonzero((labels.sum(axis=0) > 1) & ~np.isin(terms, list(ontology.uninformative)))
    names = [ontology.names[i] or ontology.terms[i] for i in used[kept]]
    return OtherLabels(labels[:, kept], names, [ontology.aspects[i] for i in used[kept]])


def _informative(sheet: Sheet, rows: pl.DataFrame, ontology: Ontology, options: Options) -> pl.DataFrame:
    column = pl.col("column")
    vacuous = [ontology.position[term] for term in ontology.uninformative if term in ontology.position]
    rows = sheet.log.drop(rows, column.is_in(vacuous), "annotations to a root, or to 'unclassified'")
    if not options.aspect:
        return rows
    held = sorted(set(ontology.aspects) - {""})
    if not held:
        raise InputError("--aspect needs the Gene Ontology as --ontology, or a column of aspects")
    for aspect in sorted(set(options.aspect) - {*held, *"PFC"}):
        raise InputError(f"there is no aspect {aspect!r}; choose from {', '.join(held)}")
    wanted = np.flatnonzero(np.isin(ontology.aspects, options.aspect)).tolist()
    return sheet.log.drop(
        rows, ~column.is_in(wanted), "annotations of other aspects, which serve only as evidence"
    )


def _of_usable_size(sheet: Sheet, labels: Sparse, eligible: Mask, annotated: Any, options: Options) -> Ints:
    sizes = np.bincount(labels.indices, minlength=labels.shape[1]) * eligible
    if not sizes.any():
        raise sheet.error(f"no label remains for the run's proteins with these options{sheet.log.reasons()}")
    least, most = options.min_proteins, options.max_proteins or len(annotated)
    if least is None:
        tenth = max(1, int(np.count_nonzero(annotated)) // 10)
        least = min(_USUAL_MIN_PROTEINS, tenth, int(sizes.max()), most)
    sheet.log.counts["min_proteins"] = least
    sheet.log.count(
        f"terms with fewer than {least} proteins (see --min-proteins)",
        np.count_nonzero((sizes > 0) & (sizes < least)),
    )
    sheet.log.count(f"terms with more than {most} proteins", np.count_nonzero(sizes > most))
    kept = np.flatnonzero((sizes >= least) & (sizes <= most))
    if not len(kept):
        raise sheet.error(
            f"no term has from {least:,} to {most:,} of the run's proteins "
            f"(the largest has {sizes.max():,}); change --min-proteins or --max-proteins"
        )
    return kept
