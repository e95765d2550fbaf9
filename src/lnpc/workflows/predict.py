"""One prediction from files to a folder, as `lnpc predict` and each job of a batch make it."""

import os
from collections.abc import Mapping
from typing import Any

from lnpc.base.errors import InputError
from lnpc.core.dataset import Dataset
from lnpc.io import load
from lnpc.io.genes import match_genes
from lnpc.methods import method_named
from lnpc.runs.exports import exports_named
from lnpc.runs.folder import check_writable
from lnpc.runs.inputs import check_readable, recorded
from lnpc.runs.saving import output_names, save_prediction
from lnpc.runs.stored import Run

_FOR_SAVING = "top", "order", "exports"  # but for `proteins`, the other settings are keywords of `predict`


def check_request(
    path: str | os.PathLike[str], inputs: Any, settings: Mapping[str, Any], command: str = "predict"
) -> None:
    """Refuse a bad request before any download or long work. `inputs` are the options that name files."""
    if settings.get("top", 0) < 0:
        raise InputError(f"--top must be 0 or more, not {settings['top']}")
    if isinstance(method := settings.get("method"), str):
        method_named(method)
    check_writable(path, command, output_names(settings.get("exports", ())), [inputs, settings])
    check_readable(settings.get("proteins"))


def predict_into(
    path: str | os.PathLike[str],
    inputs: Mapping[str, Any] | Dataset,
    settings: Mapping[str, Any],
    fingerprint: str | None = None,
) -> tuple[Dataset, Run]:
    """Read, predict and save a request that has passed `check_request`.

    Args:
        inputs: the keywords of `lnpc.load`, or a data set.
        settings: keywords of `lnpc.predict` and `save_prediction`. `proteins` may be a file, and may use any
            name that the inputs know.
        fingerprint: kept with the options, for a batch to recognise finished work.
    """
    from lnpc.prediction.pipeline import predict

    data, reading = (inputs, {}) if isinstance(inputs, Dataset) else (load(**inputs), recorded(inputs))
    if not data.terms:
        raise InputError("there is nothing to predict from: give annotations with -a FILE, or use --organism")
    exports_named(settings.get("exports", ()), data)
    options = {**reading, **settings, **({"fingerprint": fingerprint} if fingerprint else {})}
    fitting = dict(settings)
    saving = {name: fitting.pop(name) for name in _FOR_SAVING if name in fitting}
    if (proteins := fitting.pop("proteins", None)) is not None:
        saving["proteins"], saving["missing"] = match_genes(data, proteins)
    return data, save_prediction(predict(data, **fitting), path, options=options, **saving)
