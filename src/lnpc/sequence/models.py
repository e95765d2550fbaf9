"""Find an ESM-2 model's files, in a folder or on Hugging Face."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lnpc.base import progress
from lnpc.base.errors import InputError
from lnpc.base.files import checksum

DEFAULT_MODEL = "8M"
SIZES = {
    "8M": "facebook/esm2_t6_8M_UR50D",
    "35M": "facebook/esm2_t12_35M_UR50D",
    "150M": "facebook/esm2_t30_150M_UR50D",
    "650M": "facebook/esm2_t33_650M_UR50D",
    "3B": "facebook/esm2_t36_3B_UR50D",
    "15B": "facebook/esm2_t48_15B_UR50D",
}
# What sets ESM-2 apart from ESM-1b and from models of DNA, which share its model_type.
ESM2 = {"model_type": "esm", "position_embedding_type": "rotary", "vocab_size": 33}


@dataclass(frozen=True)
class Model:
    name: str
    config: dict[str, Any]
    weight_files: list[Path]
    fingerprint: str  # of the files' content


def hub_name(model: str) -> str | None:
    """The model's name on Hugging Face, or None if it is a folder."""
    if model.upper() in SIZES:
        return SIZES[model.upper()]
    return None if Path(model).expanduser().is_dir() else model


def find(model: str) -> Model:
    """The model that a size, a hub name or a folder stands for, downloaded if need be."""
    name = hub_name(model)
    folder = _fetched(name, "config.json").parent if name else Path(model).expanduser()
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if not isinstance(config, dict) or any(config.get(key) != value for key, value in ESM2.items()):
            raise ValueError("its config.json describes another kind of model")
        # The weights come second, so that a wrong name costs no large download.
        weight_files = [_fetched(name, "model.safetensors")] if name else sorted(folder.glob("*.safetensors"))
        if not weight_files:
            raise ValueError("it has no .safetensors file")
        content = "".join(map(checksum, [folder / "config.json", *weight_files]))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise unusable(model, error) from error
    return Model(model, config, weight_files, hashlib.sha256(content.encode()).hexdigest()[:16])


def unusable(model: str, reason: object) -> InputError:
    return InputError(f"cannot use {model} as an ESM-2 model: {reason}")


def _fetched(name: str, file: str) -> Path:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(path := try_to_load_from_cache(name, file), str):
            return Path(path)
        with progress.step(f"Downloading {name}"):
            return Path(hf_hub_download(name, file))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise InputError(
            f"the model {name} is not a size ({', '.join(SIZES)}), a folder or a name on Hugging Face"
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        advice = "Save it to a folder with save_pretrained of transformers, and name that folder"
        raise unusable(name, f"Hugging Face has no {file} for it. {advice}") from error
    except Exception as error:  # the client's own, its HTTP library's, or the disk's
        raise InputError(
            f"cannot download the model {name} from Hugging Face: {str(error).strip().rstrip('.')}. Without "
            "a connection, copy its config.json and model.safetensors to a folder, and name that as the model"
        ) from error
