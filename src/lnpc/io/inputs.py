"""The files of one call of `load`: opened, named, and given their options."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import polars as pl

from lnpc.base.errors import InputError
from lnpc.io.features import is_hdf5
from lnpc.io.identifiers import Index
from lnpc.io.names import NO_NAMES
from lnpc.io.networks import graphml
from lnpc.io.objects import is_table, open_sheet, several
from lnpc.io.options import Condition, options_for
from lnpc.io.sequences import open_fasta
from lnpc.io.sheet import Sheet
from lnpc.io.source import is_path

_SUFFIXES = r"(?i)(\.(gz|zip|txt|tsv|csv|tab\d?|xlsx?|sif|graphml|xml|mitab|network|edges|edgelist|h5|gmt))+$"
_RESERVED = ["embedding", "homology", "references"]  # the names of the evidence from sequences


class Inputs:
    """`sheets[role]` has the files of a role by name: their key in a dictionary, or that of the file."""

    def __init__(self, given: Mapping[str, Any], options: Mapping[str, Any]) -> None:
        opened = [entry for role, items in given.items() for entry in _opened(role, items)]
        kinds = Counter(
            name for name, sheet in opened if sheet.log.role in ("network", "domains", "features")
        )
        kinds.update(_RESERVED)
        self.sheets: dict[str, dict[str, Sheet]] = {role: {} for role in given}
        labels = [{name, sheet.log.name, sheet.source.name} for name, sheet in opened]
        every = sorted(set().union(*labels))
        self.options = options_for(options, "", (), every)
        met: Counter[Condition] = Counter()
        for number, ((name, sheet), own) in enumerate(zip(opened, labels, strict=True), 1):
            role = sheet.log.role
            sheet.options = options_for(options, role, own, every)
            named = sheet.options.network_format
            if role == "network" and (named == "graphml" or (not named and graphml.recognises(sheet))):
                sheet = graphml.as_table(sheet)
            for condition in sheet.options.where:
                met[condition] += role != "sequences" and not is_hdf5(sheet) and sheet.keep_where(condition)
            self.sheets[role][
                f"{name} {number}" if kinds[name] > 1 or name in self.sheets[role] else name
            ] = sheet
        for column in (condition.column for condition, files in met.items() if not files):
            raise InputError(f"--where needs the column {column!r}, and no file that it is for has one")

    def all(self, *roles: str) -> list[Sheet]:
        return [sheet for role in roles or self.sheets for sheet in self.sheets[role].values()]

    def in_annotations(self, names: pl.Series) -> pl.Series:
        """Whether each name occurs in an annotation file. This tells a column before any protein is known."""
        return self._words.knows(names)

    @cached_property
    def _words(self) -> Index:
        cells = [sheet.cells()["cell"].unique() for sheet in self.all("annotations")]
        words = pl.concat([pl.Series([], dtype=pl.String), *cells]).str.extract_all(r"[^\s,;|]+").explode()
        return Index(words.drop_nulls().unique(), NO_NAMES)


def _opened(role: str, given: Any) -> list[tuple[str, Sheet]]:
    if given is not None and role in ("sequences", "hits"):
        if isinstance(given, list | tuple) and given and all(map(is_path, given)):
            raise InputError(f"{role} must be one file, not a list")
        return [(role, open_fasta(given) if role == "sequences" else open_sheet(given, role))]
    if role != "annotations" and isinstance(given, Mapping) and given and all(map(_is_input, given.values())):
        return [(str(name), open_sheet(item, role)) for name, item in given.items()]
    sheets = [open_sheet(item, role) for item in several(given)]
    return [(re.sub(_SUFFIXES, "", sheet.log.name) or role, sheet) for sheet in sheets]


def _is_input(value: Any) -> bool:
    """Tells a dictionary of inputs from one of each protein's partners or domains."""
    if isinstance(value, str):
        return "/" in value or re.search(_SUFFIXES, value) is not None
    if isinstance(value, Mapping):
        return any(isinstance(key, tuple) or isinstance(item, list | set) for key, item in value.items())
    return is_table(value)
