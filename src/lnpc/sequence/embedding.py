"""ESM-2 embeddings of proteins, each computed once and then kept in the cache."""

from collections.abc import Sequence

import numpy as np

from lnpc.base.arrays import Floats
from lnpc.base.errors import InputError
from lnpc.base.threads import in_parallel
from lnpc.sequence import models, store

RECIPE = 1  # raise it with any change to the numbers that `Encoder` gives
STORED = np.dtype("<f2")  # its rounding is far below that of the quantised weights


def embed(sequences: Sequence[str], model: str = models.DEFAULT_MODEL) -> Floats:
    """Embed proteins with ESM-2. A row depends on nothing but its sequence and the model.

    Args:
        sequences: Amino acids, in capitals. A letter that ESM-2 does not know counts as X.
        model: A size ("8M", "35M", "150M", "650M"), a name on Hugging Face, or a folder.

    Returns:
        A float32 row for each sequence, four times as wide as the model.

    Example:
        >>> embed(["MKTAYIAKQR", "MSDNE"]).shape  # doctest: +SKIP
        (2, 1280)
    """
    if not all(sequences):
        raise InputError("an empty sequence cannot be embedded")
    keys = [store.digest(sequence) for sequence in sequences]
    rows = _recalled(set(keys), model) or _computed(dict(zip(keys, sequences, strict=True)), model)
    if not keys:
        return np.zeros((0, 4 * models.find(model).config["hidden_size"]), np.float32)
    return np.frombuffer(b"".join(rows[key] for key in keys), STORED).reshape(len(keys), -1).astype("f4")


def _recalled(keys: set[bytes], model: str) -> dict[bytes, bytes]:
    """Every key's row, or none. With them all in the cache, a hub model's files are not needed."""
    name = (models.hub_name(model) or "").encode()
    with store.opened("models") as fingerprints:
        fingerprint = fingerprints.get([name]).get(name)
    if not fingerprint:
        return {}
    with store.opened(_store_name(fingerprint.decode())) as embeddings:
        rows = embeddings.get(keys)
    return rows if len(rows) == len(keys) else {}


def _computed(sequences: dict[bytes, str], model: str) -> dict[bytes, bytes]:
    found = models.find(model)
    if name := models.hub_name(model):
        with store.opened("models") as fingerprints:
            fingerprints.put(name.encode(), found.fingerprint.encode())
    with store.opened(_store_name(found.fingerprint)) as embeddings:
        rows = embeddings.get(sequences)
        # The keys' order mixes long and short proteins, so the time left follows from the count.
        if missing := sorted(sequences.keys() - rows.keys()):
            from lnpc.sequence.esm import Encoder

            encoder = Encoder(found)

            def add(key: bytes) -> None:
                rows[key] = encoder(sequences[key]).astype(STORED).tobytes()
                embeddings.put(key, rows[key])

            in_parallel(add, missing, f"Embedding {len(missing):,} sequences")
    return rows


def _store_name(fingerprint: str) -> str:
    return f"embeddings-{RECIPE}-{fingerprint}"
