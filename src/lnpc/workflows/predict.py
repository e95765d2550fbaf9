"""One prediction from files to a folder, as `lnpc predict` and each job of a batch make it."""

import os
from collections.abc import Mapping
from typing import Any

from lnpc.base.errors import InputError
from lnpc.calibration import DEFAULT_BOUNDARY
from lnpc.core.dataset import Dataset
from lnpc.io import load
from lnpc.io.genes import match_genes
from lnpc.methods import DEFAULT_METHOD
from lnpc.runs.folder import check_writable
from lnpc.runs.inputs import check_readable, recorded
from lnpc.runs.saving import output_names, save_prediction
from lnpc.runs.stored import Run


def predict_into(
    path: str | os.PathLike[str],
    inputs: Mapping[str, Any] | Dataset,
    *,
    method: str = DEFAULT_METHOD,
    boundary: str = DEFAULT_BOUNDARY,
    seed: int = 0,
    top: int = 10,
    order: str = "informative",
    proteins: Any = None,
    exports: str | list[str] = "",
    fingerprint: str | None = None,
) -> Run:
    """Read, predict and save. Whatever can be refused is refused before the long work.

    Args:
        inputs: the keywords of `lnpc.load`, or a data set.
        proteins: a file or list of the proteins to list, by any name that the inputs know.
        fingerprint: kept with the options, for a batch to recognise finished work.
    """
    from lnpc.prediction.pipeline import predict

    if top < 0:
        raise InputError(f"--top must be 0 or more, not {top}")
    check_request(path, inputs, proteins, exports)
    data, reading = (inputs, {}) if isinstance(inputs, Dataset) else (load(**inputs), recorded(inputs))
    if not data.terms:
        raise InputError("there is nothing to predict from: give annotations with -a FILE, or use --organism")
    rows, missing = (None, []) if proteins is None else match_genes(data, proteins)
    prediction = predict(data, method, boundary=boundary, seed=seed)
    options = {**reading, "method": method, "boundary": boundary, "seed": seed, "proteins": proteins}
    options |= {"exports": exports, **({"fingerprint": fingerprint} if fingerprint else {})}
    return save_prediction(
        prediction,
        path,
        top=top,
        order=order,
        proteins=rows,
        exports=exports,
        options=options,
        missing=missing,
    )


def check_request(path: str | os.PathLike[str], inputs: Any, proteins: Any, exports: str | list[str]) -> None:
    """Refuse a bad output folder, export or file of proteins, without reading any other input."""
    check_writable(path, output_names(exports), [inputs, proteins])
    check_readable(proteins)
