"""Folds and groups that the user gives, as a file, a frame or a mapping."""

from typing import Any

from lnpc.arrays import Ints
from lnpc.dataset import Dataset
from lnpc.errors import InputError


def given_folds(data: Dataset, given: Any) -> Ints:
    raise InputError("not yet")


def given_groups(data: Dataset, given: Any) -> Ints:
    raise InputError("not yet")
