"""OBO 1.2 and 1.4. Only the tags that bear on labels are parsed, so a fault in any other is harmless."""

from collections.abc import Mapping, Sequence

import polars as pl

from lnpc.base.wording import many
from lnpc.io.ontology.terms import Ontology, parent_matrix, roots_of
from lnpc.io.options import aspect_named
from lnpc.io.sheet import Sheet, split_lines

_TAGS = ["id", "name", "namespace", "is_a", "relationship", "alt_id", "is_obsolete", "replaced_by", "subset"]
_value = pl.col("value")
_word = _value.str.extract(r"^([^\s!{]+)")


def recognises(sheet: Sheet) -> bool:
    return sheet.stated(r"^(\[Term\] *$|format-version:)") is not None


def read(sheet: Sheet) -> Ontology:
    tags = _tags(sheet)
    stanzas = tags["id"].select("term").unique(maintain_order=True)
    obsolete = tags["is_obsolete"].filter(_word == "true")["term"]
    default = sheet.stated(r"^default-namespace: *(\S+)") or ""
    # A comment or a list of modifiers may end any line; a backslash escapes the next character.
    name = _value.str.replace(r"\s+!(\s.*)?$|\s+\{[^{}]*=[^{}]*\}.*$", "").str.replace_all(r"\\(.)", "$1")
    live = (
        stanzas.filter(~pl.col("term").is_in(obsolete.implode()))
        .join(tags["name"].select("term", name=name).unique("term"), on="term", how="left")
        .join(tags["namespace"].select("term", space=_word).unique("term"), on="term", how="left")
        .with_columns(pl.col("name").fill_null(""), pl.col("space").fill_null(default))
        .sort("term")
    )
    if live.is_empty():
        raise sheet.error("the ontology has no terms")
    terms, aspects = live["term"].to_list(), _aspects(live["space"])
    parents = parent_matrix(terms, _links(tags, live))
    named = tags["is_a"].select("term", parent=_word)
    orphans = named.filter(
        ~pl.col("parent").is_in(
            pl.concat([stanzas["term"], tags["alt_id"].select(term=_word)["term"]]).implode()
        )
    )
    for term, parent in orphans.head(1).rows():
        sheet.log.note(
            f"{term} names the parent {parent}, which the file lacks, so its labels reach no ancestors "
            f"that way ({many(len(orphans), 'such link')})"
        )
    successors: dict[str, list[str]] = {term: [] for term in obsolete} | _lists(
        tags["replaced_by"], pl.col("term"), _word
    )
    successors |= _lists(tags["alt_id"], _word, pl.col("term"))
    return Ontology(
        terms,
        live["name"].to_list(),
        aspects,
        parents,
        uninformative=roots_of(terms, aspects, parents),
        alternatives=_followed(successors, set(terms)),
        subsets=_lists(tags["subset"], _word, pl.col("term")),
        release=sheet.stated(r"^data-version: *(\S+)"),
    )


def _tags(sheet: Sheet) -> dict[str, pl.DataFrame]:
    """For each tag, its values and the term whose stanza each stands in."""
    text = pl.col("text")
    wanted = rf"^\s*(\[|({'|'.join(_TAGS)})\s*:)"
    lines = pl.concat(split_lines(block).filter(text.str.contains(wanted)) for block in sheet.source.blocks())
    lines = lines.select(text.str.strip_chars())
    opens = text.str.starts_with("[")
    parts = text.str.splitn(":", 2)
    tags = lines.select(
        stanza=opens.cum_sum(),
        is_term=pl.when(opens).then(text.str.starts_with("[Term]")).forward_fill(),
        tag=parts.struct[0].str.strip_chars(),
        value=parts.struct[1].str.strip_chars(),
    ).filter("is_term")
    ids = tags.filter(pl.col("tag") == "id").select("stanza", term=_word).drop_nulls()
    tags = tags.join(ids, on="stanza", maintain_order="left")
    return {tag: tags.filter(pl.col("tag") == tag).select("term", "value") for tag in _TAGS}


def _aspects(spaces: pl.Series) -> list[str]:
    """GO's namespaces are P, F and C. Any other ontology has aspects only if it has several namespaces."""
    aspects = {space: aspect_named(space) for space in spaces.unique()}
    if len(aspects) == 1 and not set(aspects.values()) & set("PFC"):
        return [""] * len(spaces)
    return spaces.replace(aspects).to_list()


def _links(tags: dict[str, pl.DataFrame], live: pl.DataFrame) -> pl.DataFrame:
    """`is_a` and `part_of`, within a namespace."""
    whole = _value.str.extract(r"^(?:part_of|BFO:0000050)\s+([^\s!{]+)")
    links = pl.concat(
        [tags["is_a"].select("term", parent=_word), tags["relationship"].select("term", parent=whole)]
    )
    spaces = live.select("term", "space")
    within = links.join(spaces, on="term").join(spaces.rename({"term": "parent"}), on=["parent", "space"])
    return within.select("term", "parent")


def _lists(tags: pl.DataFrame, key: pl.Expr, item: pl.Expr) -> dict[str, list[str]]:
    return dict(tags.select(key=key, item=item).drop_nulls().group_by("key").agg("item").iter_rows())


def _followed(successors: Mapping[str, Sequence[str]], live: set[str]) -> dict[str, list[str]]:
    """Follow each old identifier to current terms, through successors that are obsolete in turn."""
    followed = {}
    for old in successors.keys() - live:
        seen, queue = {old}, [old]
        while queue:
            fresh = set(successors.get(queue.pop(), ())) - seen
            seen |= fresh
            queue += fresh - live
        followed[old] = sorted(seen & live)
    return followed
