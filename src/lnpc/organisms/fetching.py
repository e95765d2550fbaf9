"""`fetch`: choose an organism's files and releases, and get them from the cache."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lnpc.base.cache import cache_folder
from lnpc.base.errors import InputError
from lnpc.organisms import catalogue
from lnpc.organisms.cache import cached, replacing
from lnpc.organisms.catalogue import GO_CURRENT, LINKS, STRING_RELEASE, Organism
from lnpc.organisms.transfer import NotPublished

_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"


@dataclass(frozen=True)
class Downloads:
    """An organism's files in the cache, ready for `lnpc.load`."""

    networks: tuple[Path, ...]
    aliases: tuple[Path, ...]
    annotations: Path | None
    ontology: Path | None
    sequences: Path | None
    records: list[dict[str, Any]]
    """For each file: its role, name, publisher, release, address, sha256 and when it was retrieved."""
    advice: str
    """What to do if the user's annotations match none of the network's proteins."""


def fetch(
    organism: str | int,
    *,
    links: str | None = None,
    string_release: str | None = None,
    go_release: str | None = None,
    refresh: bool = False,
    annotations: bool = True,
    ontology: bool = True,
    sequences: bool = True,
) -> Downloads:
    """Get an organism's STRING network, aliases and sequences, and its GO annotations and ontology.

    Args:
        organism: a name such as "yeast", a species, or any STRING taxon number.
        links: "physical" or "functional"; by default functional for E. coli and for taxon numbers.
        string_release: such as "12.0"; by default the current one.
        go_release: a date such as "2026-08-05"; by default the newest when the organism was first fetched.
        refresh: look for a newer GO release.
        annotations, ontology, sequences: whether to get these. Only the named organisms have annotations.

    Returns:
        The files in the cache. Once they are there, no connection is needed.

    >>> files = fetch("yeast")  # doctest: +SKIP
    >>> lnpc.load(files.networks, files.annotations, files.ontology, files.aliases)  # doctest: +SKIP
    """
    chosen = catalogue.organism_named(organism)
    links = links or chosen.links
    string_release = str(string_release or STRING_RELEASE).removeprefix("v")
    _check(links, string_release, go_release)
    files = _Files(chosen, refresh)
    network = files.from_string("network", LINKS[links], string_release, "protein1 protein2 ")
    aliases = files.aliases(string_release)
    gaf, obo = files.from_go(go_release and str(go_release), annotations and bool(chosen.gaf), ontology)
    fasta = files.from_string("sequences", "protein.sequences", string_release, ">") if sequences else None
    address = catalogue.string_address("protein.sequences", chosen.taxon, string_release)
    advice = (
        f"The surest match is to annotate STRING's own sequences ({address}), "
        "for example with eggNOG-mapper or InterProScan, and give that output with -a."
    )
    return Downloads((network,), aliases, gaf, obo, fasta, files.records, advice)


def fetch_reference(
    organism: str, string_release: str | None, go_release: str | None, refresh: bool
) -> Downloads:
    """What it takes to learn from an organism: as `fetch`, but without its network."""
    chosen = catalogue.organism_named(organism)
    if not chosen.gaf:
        names = ", ".join(own.name for own in catalogue.ORGANISMS)
        raise InputError(
            f"lnpc knows of no annotations for taxon {organism}; as a reference, choose from {names}"
        )
    release, files = str(string_release or STRING_RELEASE).removeprefix("v"), _Files(chosen, refresh)
    _check(chosen.links, release, go_release)
    gaf, obo = files.from_go(go_release, annotations=True, ontology=True)
    aliases, fasta = files.aliases(release), files.from_string("sequences", "protein.sequences", release, ">")
    return Downloads((), aliases, gaf, obo, fasta, files.records, "")


def _check(links: str, string_release: str, go_release: str | None) -> None:
    if str(links) not in LINKS:
        raise InputError(f"there are no {links!r} links; choose from {', '.join(LINKS)}")
    if not re.fullmatch(r"[0-9]+\.[0-9]+", string_release):
        raise InputError(f"a STRING release is a number such as {STRING_RELEASE}, not {string_release!r}")
    if go_release is not None and not re.fullmatch(_DATE, str(go_release)):
        raise InputError(f"a GO release is a date such as 2026-08-05, not {go_release!r}")


class _Files:
    """Gets one organism's files, and keeps a record of each."""

    def __init__(self, organism: Organism, refresh: bool) -> None:
        self.organism, self.refresh = organism, refresh
        self.records: list[dict[str, Any]] = []

    def from_string(self, role: str, kind: str, release: str, opening: str) -> Path:
        address = catalogue.string_address(kind, self.organism.taxon, release)
        advice = f"Check that STRING {release} has taxon {self.organism.taxon}, which is often a strain's."
        return self._get(role, "STRING", release, address, opening, advice)

    def aliases(self, release: str) -> tuple[Path, ...]:
        kinds = "protein.info", "protein.aliases"
        return tuple(self.from_string("aliases", kind, release, "#|protein_external_id") for kind in kinds)

    def from_go(
        self, pinned: str | None, annotations: bool, ontology: bool
    ) -> tuple[Path | None, Path | None]:
        """The annotations and the ontology, of one release."""
        if not (annotations or ontology):
            return None, None
        # Each organism stays on its release until a refresh, so that it keeps working offline.
        memo = cache_folder() / "go-releases" / f"{self.organism.taxon}.txt"
        remembered = None if self.refresh else _remembered(memo)
        release = pinned or remembered or _newest_go_release()
        advice = "--go-release takes the date of a folder at release.geneontology.org."
        gaf = obo = None
        if annotations:
            address = catalogue.gaf_address(self.organism, release)
            gaf = self._get("annotations", "GO", release, address, "!gaf.version", advice)
        if ontology:
            address = catalogue.ontology_address(release)
            obo = self._get("ontology", "GO", release, address, "format-version:", advice)
        if not (pinned or remembered):
            with replacing(memo) as partial:
                partial.write_text(release, encoding="ascii")
        return gaf, obo

    def _get(self, role: str, publisher: str, release: str, address: str, opening: str, advice: str) -> Path:
        try:
            path, receipt = cached(address, opening, refresh=self.refresh and release == GO_CURRENT)
        except NotPublished as error:
            raise NotPublished(error.address, error.cause, advice) from None
        self.records.append(
            {"role": role, "name": path.name, "publisher": publisher, "release": release, **receipt}
        )
        return path


def _remembered(memo: Path) -> str | None:
    with suppress(OSError, ValueError):
        release = memo.read_text(encoding="ascii")
        if re.fullmatch(f"{_DATE}|{GO_CURRENT}", release):
            return release
    return None


def _newest_go_release() -> str:
    """Its date, by which it can be pinned later. A server that gives no date still has the current files."""
    try:
        path, _ = cached(catalogue.GO_DATE_ADDRESS, _DATE, refresh=True)
    except NotPublished:
        return GO_CURRENT
    return re.findall(_DATE, path.read_text(encoding="utf-8"))[0]
