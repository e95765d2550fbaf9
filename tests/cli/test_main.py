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


FORKED = """
import multiprocessing, lnpc
from lnpc.runs import open_run, save_prediction

def outcome(task):
    try:
        TASKS[task]()
        return "works"
    except lnpc.LnpcError as error:
        return "refused" if "spawn" in str(error) else str(error)

def in_child(*tasks):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(*pool.map_async(outcome, tasks).get(100))

data = lnpc.example(200, 4)
result = lnpc.predict(data)
TASKS = {
    "predict": lambda: lnpc.predict(data).to_frame(),
    "load": lambda: lnpc.load([("a", "b")]),
    "evaluate": lambda: lnpc.evaluate(data, ["lnp"], 2),
    "explain": lambda: lnpc.explain(result, data.proteins[0]),
    "rank": lambda: lnpc.rank(data, data.proteins[:3]),
    "save": lambda: save_prediction(result, FOLDER),
    "open": lambda: open_run(FOLDER).predictions,
}
in_child("predict", "load")
TASKS["save"]()
in_child(*TASKS)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there do Python's pools fork")
def test_a_forked_child_works_or_is_told_why_it_cannot(tmp_path):
    said = python(f"FOLDER = {str(tmp_path)!r}{FORKED}").stdout
    assert said.splitlines() == ["works works", "works" + " refused" * 6]


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the address space limited")
@pytest.mark.parametrize("kilobytes", [500_000, 1_000_000, 1_500_000])
def test_a_run_past_the_limit_of_address_space_is_refused(tmp_path, kilobytes):
    """As many proteins, links and terms as in human."""
    links = (f"P{n % 20_000}\tP{n * n % 19_997}\n" for n in range(340_000))
    (tmp_path / "links.tsv").write_text("".join(links))
    (tmp_path / "labels.tsv").write_text("".join(f"P{n % 11_003}\tT{n % 4001}\n" for n in range(200_000)))
    command = f'ulimit -v {kilobytes}; "$0" -m lnpc predict -n links.tsv -a labels.tsv --threads 2 -o out'
    ended = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert ended.returncode == 2
    assert "GB of memory" in ended.stderr
