"""A loopback server that stands in for the publishers, with files under their real paths."""

import gzip
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from scipy import sparse

import lnpc
from lnpc.organisms import transfer


class Publishers(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = {}  # the end of a path → what goes wrong on its next requests
        self.asked = []

    def publish_string(self, taxon, kind, body):
        ending = "fa" if kind == "protein.sequences" else "txt"
        self.files[f"/stringdb-downloads.org/download/{kind}.v12.5/{taxon}.{kind}.v12.5.{ending}.gz"] = body

    def publish_go(self, date, gaf, obo, name="gaf/YEAST-mod"):
        self.files["/current.geneontology.org/metadata/date.txt"] = f"{date}\n".encode()
        self.files[f"/release.geneontology.org/{date}/annotations/{name}.gaf.gz"] = gaf
        self.files[f"/release.geneontology.org/{date}/ontology/go-basic.obo"] = obo


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path.removeprefix("/moved"))
        queues = [queue for end, queue in self.server.faults.items() if self.path.endswith(end) and queue]
        match queues[0].pop(0) if queues else None:
            case None:
                self.answer(404 if body is None else 200, body or b"")
            case "redirect":
                self.answer(302, b"", {"Location": f"/moved{self.path}"})
            case "encoded":
                self.answer(200, body, {"Content-Encoding": "gzip"})
            case "cut":
                self.answer(200, body[: len(body) // 2], {"Content-Length": len(body)})
            case "cut without a length":
                self.answer(200, body[: len(body) // 2], {"Content-Length": None})
            case "resumable":
                start = int(self.headers.get("Range", "bytes=0-")[6:-1])
                headers = {"ETag": '"1"', "Content-Length": len(body) - start}
                headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}" if start else None
                self.answer(206 if start else 200, body[start : start + len(body) // 6 + 1], headers)
            case "wait":
                self.answer(429, b"", {"Retry-After": 7})
            case "absent from storage":
                self.answer(403, b"<Error><Code>AccessDenied</Code></Error>")
            case "hang up":
                pass
            case int(status):
                self.answer(status, b"<html>Sorry</html>")
            case bytes(other):
                self.answer(200, other)

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *words):
        pass


def packed(lines):
    return gzip.compress("".join(f"{line}\n" for line in lines).encode())


def publish_example(server):
    """A generated organism in the publishers' formats, as yeast and as a bacterium."""
    data = lnpc.example(proteins=150, terms=6)
    links = list(zip(*sparse.find(data.adjacency)[:2], strict=True))
    channels = {
        "protein.physical.links.detailed": "experimental",
        "protein.links.detailed": "neighborhood fusion cooccurence coexpression experimental",
    }
    for taxon in (4932, 224308):
        names = [f"{taxon}.{name}" for name in data.proteins]
        for kind, columns in channels.items():
            rows = (f"{names[a]} {names[b]} 700{' 0' * len(columns.split())} 0 700" for a, b in links)
            header = f"protein1 protein2 {columns} database textmining combined_score"
            server.publish_string(taxon, kind, packed([header, *rows]))
        rows = (f"{name}\tSYM{row}\t100\tA protein." for row, name in enumerate(names))
        header = "#string_protein_id\tpreferred_name\tprotein_size\tannotation"
        server.publish_string(taxon, "protein.info", packed([header, *rows]))
        chance = random.Random(0)
        rows = (f">{name}\nM{''.join(chance.choices('ADEFGHIKLPRSVW', k=30))}" for name in names)
        server.publish_string(taxon, "protein.sequences", packed(rows))
        rows = (f"{name}\tS{row:09}\tSGD_ID" for row, name in enumerate(names))
        server.publish_string(taxon, "protein.aliases", packed(["#string_protein_id\talias\tsource", *rows]))
    rows = (
        f"SGD\tS{row:09}\tSYM{row}\tinvolved_in\tGO:900000{term}\tPMID:1\tIDA\t\tP\t\t\tprotein\ttaxon:559292\t20260101\tSGD\t\t"
        for row, term in zip(*data.labels.nonzero(), strict=True)
    )
    stanzas = (f"[Term]\nid: GO:900000{n}\nname: process {n}\nis_a: GO:0008150\n\n" for n in range(6))
    obo = (
        "format-version: 1.2\ndata-version: releases/2026-07-26\ndefault-namespace: biological_process\n\n"
        f"[Term]\nid: GO:0008150\nname: biological_process\n\n{''.join(stanzas)}[Typedef]\nid: part_of\n"
    )
    server.gaf, server.obo = packed(["!gaf-version: 2.2", *rows]), obo.encode()
    server.publish_go("2026-08-05", server.gaf, server.obo)


@pytest.fixture(autouse=True)
def publishers(monkeypatch, tmp_path):
    with Publishers() as server:
        publish_example(server)
        monkeypatch.setenv("LNPC_MIRROR", server.address)
        monkeypatch.setenv("LNPC_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(transfer, "RETRY", transfer.RETRY.new(backoff_factor=0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
