"""Where downloads and costly results are kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    named = os.environ.get("LNPC_CACHE")
    return Path(named or user_cache_path("lnpc", appauthor=False)).expanduser().absolute()
