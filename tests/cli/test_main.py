import os
import subprocess
import sys

import pytest

from lnpc.cli.main import COMMANDS
from lnpc.cli.terminal import plain


def python(code, **variables):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize("words", [[], *([command] for command in COMMANDS)])
def test_help_loads_no_numerical_library(words):
    code = (
        "import contextlib, sys; from lnpc.cli.main import main\n"
        f"with contextlib.suppress(SystemExit): main({[*words, '--help']})\n"
        "print('numpy' in sys.modules or 'polars' in sys.modules)"
    )
    assert python(code).stdout.endswith("False\n")


def test_one_limit_binds_blas_and_polars():
    code = (
        "import lnpc; lnpc.set_threads(1); import polars, scipy.linalg, threadpoolctl\n"
        "print(polars.thread_pool_size(), {pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    assert python(code).stdout == "1 {1}\n"


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    code = "import lnpc; lnpc.score(lnpc.example(50, 3), 'lnp')"
    assert "Compiling" in python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""


def test_names_cannot_steer_the_terminal():
    assert plain("a\x1b[2J\rb\n[bold]") == "a\\x1b[2J\\rb\n[bold]"
