"""The choices that `load` passes on to the readers: checked once, and given to the right files."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from lnpc.base.errors import InputError

ASPECTS = {
    name: aspect
    for aspect, names in {
        "P": ["p", "bp", "bpo", "process", "go process", "biological process"],
        "F": ["f", "mf", "mfo", "function", "go function", "molecular function"],
        "C": ["c", "cc", "cco", "component", "go component", "cellular component"],
    }.items()
    for name in names
}


class Condition(NamedTuple):
    """As in `BFDR<=0.05`."""

    column: str
    sign: str
    value: str


@dataclass(frozen=True)
class Options:
    """See `load` for their meaning."""

    aspect: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    level: int | None = None
    min_proteins: int | None = None
    max_proteins: int | None = None
    taxon: str | None = None
    channels: tuple[str, ...] = ()
    min_score: float | None = None
    interactions: str = "physical"
    negative_weights: str | None = None
    columns: tuple[str, ...] = ()
    weight_column: str | None = None
    protein_column: str | None = None
    term_column: str | None = None
    where: tuple[Condition, ...] = ()
    network_format: str | None = None
    annotation_format: str | None = None


def aspect_named(name: str) -> str:
    """P, F or C for any usual spelling of a GO aspect; other namespaces keep their name."""
    return ASPECTS.get(name.lower().replace("_", " "), name)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split("[,;]", text) if part.strip())


def _condition(text: str) -> tuple[Condition]:
    return (Condition(*re.split(r"\s*([<>!]=|[<>]|=)=?\s*", text.strip(), maxsplit=1)),)


_NUMBER = r"(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_COUNT = r"[1-9]\d*(\.0)?", "a whole number, at least 1", lambda text: int(float(text))
_RULES: dict[str, tuple[str, str, Callable[[str], Any]]] = {  # what it must look like; in words; its value
    "aspect": (".*", "text", lambda text: tuple(map(aspect_named, _listed(text)))),
    "evidence": (".*", "text", _listed),
    "channels": (".*", "text", _listed),
    "level": _COUNT,
    "min_proteins": _COUNT,
    "max_proteins": _COUNT,
    "taxon": (r"\d+", "an NCBI taxon number such as 9606", str),
    "min_score": (_NUMBER, "a number, 0 or more", float),
    "interactions": ("physical|genetic|all", "physical, genetic or all", str),
    "negative_weights": ("absolute|drop", "absolute or drop", str),
    "columns": ("[^,;]+,[^,;]+", "two columns, as in bait,prey", _listed),
    "where": (
        rf"[^<>=]+([<>]=?\s*-?{_NUMBER}|=.+)",
        "a condition, as in 'BFDR<=0.05' or 'type=direct'",
        _condition,
    ),
}
_FOR_ALL = ("aspect", "level", "min_proteins", "max_proteins", "taxon")
_FOR_ANNOTATIONS = ("protein_column", "term_column", "annotation_format")


def options_for(given: Mapping[str, Any], role: str, own: Collection[str], every: Collection[str]) -> Options:
    """The options of the file that goes by the names `own`. `every` has the names of all the files.

    A value written `FILE:VALUE`, or `{FILE: VALUE}`, is for that file alone, and wins over one for all.

    >>> given = {"min_score": [0.4, "string.txt:700"]}
    >>> [options_for(given, "network", [name], ["string.txt"]).min_score for name in ("string.txt", "other")]
    [700.0, 0.4]
    """
    chosen: dict[str, Any] = {}
    for name, value in given.items():
        entries = _entries(name, value, () if name in _FOR_ALL else every)
        mine = [parsed for file, parsed in entries if file in own]
        inherits = name not in _FOR_ANNOTATIONS or role == "annotations"
        general = [parsed for file, parsed in entries if file is None and inherits]
        values = mine + general if name == "where" else mine or general
        if values and isinstance(values[0], tuple) and name != "columns":
            chosen[name] = sum(values, ())
        elif len(set(values)) > 1:
            raise InputError(f"{_spelt(name)} may be given only once for a file; FILE:VALUE is for one file")
        elif values:
            chosen[name] = values[0]
    return Options(**chosen)


def _entries(name: str, value: Any, files: Collection[str]) -> list[tuple[str | None, Any]]:
    """Each value of an option, with the file that it is for."""
    if isinstance(value, Mapping):
        for other in set(map(str, value)) - set(files):
            raise InputError(
                f"{_spelt(name)} cannot be for {other!r}; it can be for: {', '.join(files) or 'all'}"
            )
        return [(str(file), parsed) for file in value for _, parsed in _entries(name, value[file], ())]
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        if name == "columns" and not any("," in str(item) for item in value):
            return _entries(name, ",".join(map(str, value)), files)
        return [entry for item in value for entry in _entries(name, item, files)]
    if value is None:
        return []
    file = max((file for file in files if str(value).startswith(f"{file}:")), key=len, default=None)
    text = str(value).removeprefix(f"{file}:" if file else "").strip()
    shape, wanted, parse = _RULES.get(name, (".+", "a name or number", str))
    if not (re.fullmatch(shape, text) and (isinstance(value, str) or hasattr(value, "real"))):
        hint = f"; before a colon may stand {', '.join(files)}" if ":" in text and files else ""
        raise InputError(f"{_spelt(name)} must be {wanted}, not {value!r}{hint}")
    return [(file, parse(text))]


def _spelt(name: str) -> str:
    """As the command and as Python call it."""
    return f"--{name.replace('_', '-')}" + (f" ({name})" if "_" in name else "")
