import hashlib
import json
import subprocess
import sys

import pytest

import lnpc
from lnpc.cli.main import main
from lnpc.io.summary import describe


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "links.csv").write_text("A,B\nB,C\nC,C\n")
    (tmp_path / "labels.csv").write_text("A,x\nB,x\nB,y\nZ\x1b[2J,y\n")
    return ["-n", str(tmp_path / "links.csv"), "-a", str(tmp_path / "labels.csv")]


def test_json(inputs, capsys):
    assert main(["inspect", *inputs, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [found[key] for key in ("proteins", "links", "terms", "annotated")] == [3, 2, 2, 2]
    assert found["files"][0]["sha256"] == hashlib.sha256(b"A,B\nB,C\nC,C\n").hexdigest()
    assert found["unmatched"] == [
        {"identifier": "Z\x1b[2J", "file": "labels.csv", "reason": "not in the network"}
    ]


def test_text_says_what_matched_and_what_was_left_out(inputs, capsys):
    assert main(["inspect", *inputs, "--min-proteins", "2"]) == 0
    output = capsys.readouterr().out
    for words in ("2 of 3 identifiers matched", "to itself", "fewer than 2 proteins", "Z\\x1b[2J"):
        assert words in output


def test_a_network_alone(inputs, capsys):
    assert main(["inspect", *inputs[:2]]) == 0
    assert capsys.readouterr().out.startswith("3 proteins, 2 links\n")


def test_missing_and_repeated_options(inputs, capsys):
    assert main(["inspect", *inputs[2:]]) == 2
    assert "-n FILE" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        main(["inspect", *inputs, "--slim", "one", "--slim", "another"])
    assert "only once" in capsys.readouterr().err


def test_a_network_from_a_pipe():
    command = [sys.executable, "-m", "lnpc", "inspect", "-n", "/dev/stdin"]
    if sys.platform == "win32":
        pytest.skip("there is no /dev/stdin")
    assert subprocess.run(command, input=b"A\tB\n", capture_output=True).stdout.startswith(b"2 proteins")


def test_any_data_set_can_be_described():
    assert describe(lnpc.Dataset([[0, 1], [1, 0]], [[1], [0]]))[0].startswith("2 proteins, 1 link")
