import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize, scale

from lnpc.linalg.components import Whitening, whitened


def matrix(rows, columns):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns)) + 100


def cosines(rows):
    return rows @ rows.T


@pytest.mark.parametrize(("shape", "count"), [((60, 12), 5), ((10, 40), 5), ((10, 40), 9), ((2, 40), 1)])
def test_components_match_those_of_scikit_learn(shape, count):
    pca = PCA(count)
    expected = normalize(pca.fit_transform(scale(matrix(*shape))) * pca.explained_variance_**-0.25)
    found = whitened(matrix(*shape), count)
    assert found.dtype == np.float32
    assert np.allclose(cosines(found), cosines(expected), atol=1e-4)


def test_no_more_components_are_kept_than_the_rank():
    assert whitened(matrix(10, 40)).shape == (10, 9)
    assert whitened(np.tile(matrix(50, 3), 4)).shape == (50, 3)


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_rows_that_do_not_differ_have_no_direction(rows):
    assert whitened(np.full((rows, 4), 0.1)).tolist() == [[0]] * rows


def test_constant_and_blank_columns_change_nothing():
    plain = matrix(30, 4)
    padded = np.c_[plain, np.full(30, 0.1), np.full(30, np.nan), np.zeros(30)]
    assert np.allclose(cosines(whitened(padded)), cosines(whitened(plain)), atol=1e-4)


def test_a_blank_counts_as_the_mean_and_a_blank_row_is_zero():
    holed = matrix(30, 4)
    holed[0, 1] = holed[1] = np.nan
    whitening = Whitening.fit(holed)
    found = whitening.apply(holed)
    assert np.allclose(found, whitening.apply(np.where(np.isnan(holed), np.nanmean(holed, 0), holed)))
    assert not found[1].any()


def test_a_fit_applies_to_other_rows():
    whole = matrix(30, 4)
    assert np.allclose(Whitening.fit(whole).apply(whole[:2]), whitened(whole)[:2], atol=1e-6)
