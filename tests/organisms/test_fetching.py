import gzip
import hashlib

import pytest

import lnpc
from lnpc import InputError
from lnpc.organisms import transfer
from lnpc.organisms.catalogue import organism_named

GAF, OBO = "YEAST-mod.gaf.gz", "go-basic.obo"


def cached_names(tmp_path):
    return {path.name for path in (tmp_path / "cache").rglob("*") if path.is_file()}


def releases(downloads):
    return {record["publisher"]: record["release"] for record in downloads.records}


def test_each_file_is_recorded_with_its_address_release_and_checksum(publishers):
    downloads = lnpc.fetch("yeast")
    paths = [
        *downloads.networks,
        *downloads.aliases,
        downloads.annotations,
        downloads.ontology,
        downloads.sequences,
    ]
    assert paths[0].name == "4932.protein.physical.links.detailed.v12.5.txt.gz"
    assert releases(downloads) == {"STRING": "12.5", "GO": "2026-08-05"}
    for path, record in zip(paths, downloads.records, strict=True):
        published = publishers.files[record["address"].removeprefix(publishers.address)]
        assert path.read_bytes() == published
        assert record["sha256"] == hashlib.sha256(published).hexdigest()


def test_the_files_are_ready_for_load_as_the_manual_shows(scripts_in):
    exec(scripts_in("organisms.md")[0], names := {"lnpc": lnpc})
    assert names["data"].annotated.sum() > 100
    assert names["data"].provenance["downloads"] == names["files"].records


def test_the_cache_needs_no_server(publishers):
    first = lnpc.fetch("yeast")
    publishers.asked.clear()
    assert lnpc.fetch("Saccharomyces cerevisiae") == lnpc.fetch("yeast", go_release="2026-08-05") == first
    assert publishers.asked == []


def test_a_damaged_copy_is_downloaded_again(publishers):
    lnpc.fetch("yeast").annotations.write_bytes(b"damaged")
    assert lnpc.fetch("yeast").annotations.read_bytes() == publishers.gaf


def test_a_newer_release_is_taken_only_on_a_refresh_that_succeeds(publishers):
    lnpc.fetch("yeast")
    publishers.publish_go("2026-10-01", publishers.gaf, publishers.obo)
    publishers.faults[OBO] = [404]
    with pytest.raises(InputError, match="2026-10-01"):
        lnpc.fetch("yeast", refresh=True)
    assert releases(lnpc.fetch("yeast"))["GO"] == "2026-08-05"
    assert releases(lnpc.fetch("yeast", refresh=True))["GO"] == "2026-10-01"
    assert releases(lnpc.fetch("yeast"))["GO"] == "2026-10-01"


def test_a_pinned_release_from_before_the_renaming_has_the_earlier_name(publishers):
    publishers.publish_go("2026-01-23", publishers.gaf, publishers.obo, name="sgd")
    assert lnpc.fetch("yeast", go_release="2026-01-23").annotations.name == "sgd.gaf.gz"


def test_without_a_release_date_the_current_files_serve(publishers):
    del publishers.files["/current.geneontology.org/metadata/date.txt"]
    publishers.files[f"/current.geneontology.org/annotations/gaf/{GAF}"] = publishers.gaf
    publishers.files[f"/purl.obolibrary.org/obo/go/{OBO}"] = publishers.obo
    assert releases(lnpc.fetch("yeast"))["GO"] == "current"
    publishers.files[f"/purl.obolibrary.org/obo/go/{OBO}"] += b"! newer"
    assert lnpc.fetch("yeast").ontology.read_bytes() == publishers.obo
    assert lnpc.fetch("yeast", refresh=True).ontology.read_bytes().endswith(b"newer")


@pytest.mark.parametrize("fault", ["redirect", "cut", "cut without a length", "hang up", 429, 503, 522])
def test_redirects_and_passing_faults_end_in_the_whole_file(publishers, fault):
    publishers.faults = {GAF: [fault] * 3, OBO: [fault] * 3}
    if fault == "redirect":
        publishers.faults = {GAF: [fault, "encoded"], OBO: [fault]}
    downloads = lnpc.fetch("yeast")
    assert downloads.annotations.read_bytes() == publishers.gaf
    assert downloads.ontology.read_bytes() == publishers.obo


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (404, "404 Not Found", 1),
        (401, "401", 1),
        (403, "refuses this machine", 1),
        ("absent from storage", "--go-release", 1),
        (200, "a web page", 1),
        (gzip.compress(b"<!DOCTYPE html>", mtime=0), "a web page", 1),
        (b"", "not the expected file", 1),
        (b"Down for maintenance", "Down for maintenance", 1),
        (500, "500 Internal Server Error", 4),
        ("cut", "cut off", 4),
        ("cut without a length", "cut short", 4),
    ],
)
def test_a_lasting_fault_names_the_address_and_caches_nothing(publishers, tmp_path, fault, cause, attempts):
    publishers.faults[GAF] = [fault] * 10
    with pytest.raises(InputError, match=f"{publishers.address}/release.geneontology.org/.*{GAF}: .*{cause}"):
        lnpc.fetch("yeast")
    assert sum(path.endswith(GAF) for path in publishers.asked) == attempts
    assert not [name for name in cached_names(tmp_path) if GAF in name or "partial" in name]


def test_a_broken_transfer_is_resumed_for_as_long_as_it_gains(publishers):
    publishers.faults[GAF] = ["resumable"] * 20
    assert lnpc.fetch("yeast").annotations.read_bytes() == publishers.gaf
    assert sum(path.endswith(GAF) for path in publishers.asked) == 6


def test_a_file_that_changes_between_two_parts_is_fetched_afresh(publishers):
    publishers.faults[GAF] = ["resumable"]
    assert lnpc.fetch("yeast").annotations.read_bytes() == publishers.gaf


def test_a_server_that_asks_for_a_pause_gets_it(publishers, monkeypatch):
    pauses = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", pauses.append)
    publishers.faults[GAF] = ["wait"]
    lnpc.fetch("yeast")
    assert pauses == [7]


def test_an_unreachable_server_is_named(publishers):
    publishers.shutdown()
    publishers.server_close()
    with pytest.raises(InputError, match=f"{publishers.address}/stringdb.*could not be reached"):
        lnpc.fetch("yeast")


def test_a_file_that_unpacks_past_the_limit_is_refused(publishers, monkeypatch):
    monkeypatch.setattr(transfer, "LARGEST", 10**6)
    publishers.faults[GAF] = [gzip.compress(b"!gaf-version: 2.2\n" + b"\n" * 10**7)]
    with pytest.raises(InputError, match="larger than the limit"):
        lnpc.fetch("yeast")


def test_a_mirrors_password_is_in_no_record_or_message(publishers, monkeypatch):
    monkeypatch.setenv("LNPC_MIRROR", publishers.address.replace("//", "//me:secret@"))
    assert "secret" not in str(lnpc.fetch("yeast").records)
    with pytest.raises(InputError, match=f"download {publishers.address}/"):
        lnpc.fetch("worm")


def test_an_unusable_cache_is_named(monkeypatch, tmp_path):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("LNPC_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match="cannot write to the cache"):
        lnpc.fetch("yeast")


def test_any_taxon_has_functional_links_and_no_annotations():
    downloads = lnpc.fetch(224308)
    assert downloads.networks[0].name == "224308.protein.links.detailed.v12.5.txt.gz"
    assert downloads.annotations is None
    with pytest.raises(InputError, match=r"404.*Check that STRING 12\.5 has taxon 1423"):
        lnpc.fetch(1423)


@pytest.mark.parametrize(
    ("name", "taxon"),
    [
        ("Human", 9606),
        ("E. coli", 511145),
        ("pombe", 284812),
        ("fission yeast", 284812),
        ("Drosophila", 7227),
    ],
)
def test_organisms_are_known_by_their_usual_names(name, taxon):
    assert organism_named(name).taxon == taxon


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"organism": "yeats"}, "Did you mean yeast"),
        ({"organism": "yeast", "go_release": "../latest"}, "is a date"),
        ({"organism": "yeast", "string_release": "twelve"}, "is a number"),
        ({"organism": "yeast", "links": "all"}, "choose from physical"),
    ],
)
def test_bad_choices_are_refused_before_any_request(publishers, options, message):
    with pytest.raises(InputError, match=message):
        lnpc.fetch(**options)
    assert publishers.asked == []
