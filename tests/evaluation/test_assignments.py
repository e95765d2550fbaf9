"""Folds and groups that the user gives."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lnpc
from lnpc.evaluation.folds import make_folds

NAMES = ["a", "b", "c", "d", "e", "=f", "g", "h"]


def chain(names):
    return lnpc.Dataset(np.eye(8, k=1), np.eye(2)[[0, 1] * 4], names)


def written(tmp_path, text):
    (tmp_path / "given.txt").write_text(text)
    return tmp_path / "given.txt"


@pytest.mark.parametrize(
    "text",
    [
        "a\tX\nb\tX\nc\tX\ng\tY\nh\tY\n",
        "family,gene\nX,a\nX,b\nX,c\nY,g\nY,h\nZ,elsewhere\n",
        "a b 0.9\nb c 0.9\ng h 0.9\n",
        "a\telsewhere\nelsewhere\tb\nc\tb\nh\tg\n",
        "a\tb\tc\ng\th\n",
    ],
)
def test_groups_stay_in_one_fold(tmp_path, text):
    folds = make_folds(chain(NAMES), 2, 20, written(tmp_path, text), 0)
    assert (folds[:, 0] == folds[:, 1]).all()
    assert (folds[:, 0] == folds[:, 2]).all()
    assert (folds[:, 6] == folds[:, 7]).all()
    assert (folds[:, 0] != folds[:, 6]).all()
    assert ((folds == 1).sum(axis=1) == 4).all()


@pytest.mark.parametrize("as_mapping", [True, False])
def test_group_numbers_are_not_taken_for_proteins(as_mapping):
    data, groups = chain(range(1, 9)), [2, 2, 3, 3, 4, 4, 1, 1]
    given = dict(zip(data.proteins, groups, strict=True)) if as_mapping else groups
    folds = make_folds(data, 4, 1, given, 0)[0]
    assert sorted(folds[::2]) == [1, 2, 3, 4]
    assert (folds[::2] == folds[1::2]).all()


def test_folds_are_read_with_or_without_a_header(tmp_path):
    wanted = [[2, 2, 1, 0, 0, 1, 0, 0]]
    for text in ("a\t10\nb\t10\nc\t9\n=f\t9\n", "Fold,Protein\r\ny,a\r\ny,b\r\nx,c\r\nx,'=f\r\n"):
        assert make_folds(chain(NAMES), written(tmp_path, text), 1, None, 0).tolist() == wanted


def test_an_evaluations_own_folds_repeat_it():
    data = lnpc.example(proteins=200, terms=5)
    first = lnpc.evaluate(data, [], folds=3, repeats=2, seed=4)
    assert_frame_equal(lnpc.evaluate(data, [], folds=first.folds).by_fold, first.by_fold)


def test_proteins_in_no_fold_only_train():
    data = lnpc.example(proteins=200, terms=5, annotated=1)
    found = lnpc.evaluate(data, [], folds=dict.fromkeys(data.proteins[:80], "test"))
    assert found.by_degree.filter(method="naive")["proteins"].sum() == 80
    assert found.differences.filter(pl.col("metric") == "map")["low"].is_not_null().all()


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("folds", "a\t1\nb\t2\na\t2\n", "line 3: a is in two folds"),
        ("folds", "a\t1\nb\nc\t2\n", "line 2: each line needs"),
        ("folds", "x\t1\ny\t2\na\t1\n", "1 of its 3 names match"),
        ("folds", "".join(f"{name}\t1\n" for name in NAMES), "leave some"),
        ("groups", "a\nb\n", "each line needs"),
        ("groups", "x\tX\ny\tX\n", "0 of its 3 names match"),
        ("groups", "".join(f"{name}\tX\n" for name in NAMES), "groups number 1"),
    ],
)
def test_unusable_files_are_refused(tmp_path, option, text, message):
    with pytest.raises(lnpc.InputError, match=message):
        lnpc.evaluate(chain(NAMES), [], **{"folds": 2, option: written(tmp_path, text)})


@pytest.mark.parametrize(
    ("text", "unmatched"),
    [
        ("a\tX\nb\tX\nz\tY\n", ["z"]),
        ("family,gene\nX,a\nX,b\nY,z\n", ["z"]),
        ("a b 0.9\nc y 0.9\nz d 0.8\n", ["y", "z"]),
        ("a\t1\nb\t1\nc\t2\n", []),
    ],
)
def test_only_names_meant_as_proteins_count_as_unmatched(tmp_path, text, unmatched):
    found = lnpc.evaluate(chain(NAMES), [], folds=2, groups=written(tmp_path, text))
    assert [entry["identifier"] for entry in found.provenance["unmatched"]] == unmatched
