"""Fill a template, with its style, scripts and data inside it."""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from lnpc.base import __version__
from lnpc.base.wording import ASPECTS, many
from lnpc.core.dataset import Dataset
from lnpc.explanation.answer import percent
from lnpc.io.summary import describe
from lnpc.report.sources import methods_text, organism, sources

SCRIPTS = "common.js", "view.js", "search.js", "table.js", "databases.js"
LONGEST_NAME = 200  # characters; the tables keep names whole


def render(
    template: str,
    scripts: Sequence[str],
    data: Dataset,
    record: Mapping[str, Any],
    notes: Sequence[str] = (),
    **values: Any,
) -> str:
    """The page. Its security policy lets only this one script run, and lets nothing be fetched."""
    assets = files("lnpc.report") / "assets"
    script = "\n".join((assets / name).read_text("utf-8") for name in (*SCRIPTS, *scripts))
    page = _environment().get_template(template)
    return page.render(
        style=(assets / "page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        record=record,
        data=data,
        reading=[*describe(data), *notes],
        organism=organism(data),
        sources=sources(data),
        methods_text=methods_text(data, record) if record else "",
        **values,
    )


def pack(values: Mapping[str, Any], numbers: Mapping[str, Any]) -> str:
    """JSON values and arrays of whole numbers from −1 up, as base64 text that `unpack` in common.js reads.

    Each array is split into planes of equally significant bytes, which compress far better than numbers.
    """
    layout, planes = [], []
    for name, array in numbers.items():
        raised = (np.ravel(array).astype(np.int64) + 1).astype("<u4")
        width = max(1, (int(raised.max(initial=0)).bit_length() + 7) // 8)
        layout.append((name, len(raised), width))
        planes.append(raised.view(np.uint8).reshape(-1, 4).T[:width].tobytes())
    heading = json.dumps({"values": values, "layout": layout}, separators=(",", ":")).encode()
    return base64.b64encode(gzip.compress(b"".join([heading, b"\n", *planes]), 2, mtime=0)).decode()


def thousandths(shares: Any) -> Any:
    """Shares as whole numbers for `pack`, cut short so that the page rounds only once. NaN becomes −1."""
    return np.nan_to_num(np.floor(np.asarray(shares, np.float64) * 1000 + 1e-4), nan=-1)


def names(texts: Sequence[str]) -> list[str]:
    """Names cut to a length that a page can show."""
    return [text if len(text) <= LONGEST_NAME else text[:LONGEST_NAME] + "…" for text in texts]


def term_values(data: Dataset) -> dict[str, Any]:
    """What both pages' scripts know of the terms."""
    synthetic = bool(data.provenance.get("synthetic"))
    return {"terms": names(data.terms), "termNames": names(data.term_names), "synthetic": synthetic}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lnpc.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "number": "{:,}".format,
        "many": many,
    }
    environment.globals["ASPECTS"] = ASPECTS
    return environment
