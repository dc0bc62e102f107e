"""The loops and solvers against the plain arithmetic."""

import numpy as np
import pytest
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn.linear_model import lars_path

from subspace_lab.errors import UsageError
from subspace_lab.methods import classifiers, curvilinear, eigen, map_loops
from subspace_lab.methods.graphs import smallest
from subspace_lab.methods.lasso_loop import lasso_within
from subspace_lab.methods.lle import local_weights

SIZES = [1, 7, 32, 33, 50]


@pytest.fixture
def normal():
    return np.random.RandomState(0).standard_normal


@pytest.mark.parametrize("n", SIZES)
def test_city_block_sums(normal, n):
    queries, train = normal((n % 6 + 1, 5)), normal((n, 5))
    sums = classifiers._city_blocks(train, queries.T.copy()).T
    np.testing.assert_allclose(sums, cdist(queries, train, "cityblock"))


@pytest.mark.parametrize("n_features", [1, 4, 7])
@pytest.mark.parametrize("n_nodes", [*SIZES, 900])
def test_the_pruned_search_finds_the_first_of_the_nearest_nodes(normal, n_nodes, n_features):
    """Whole numbers make exact ties, and many of them."""
    nodes, X = (np.rint(3 * normal((n, n_features))).astype(np.float32) for n in (n_nodes, 300))
    assert np.array_equal(map_loops.winners(nodes.T.copy(), X), cdist(X, nodes, "sqeuclidean").argmin(axis=1))


def test_the_search_also_works_uncompiled_with_a_browsers_32_bit_indices():
    W, X = np.float32([[0, 10, 20]]), np.float32([[12], [19]])
    found = map_loops._search.py_func(W, np.arange(3, dtype=np.int32), W[0].astype(float), X, X[:, 0].astype(float))
    assert found.tolist() == [1, 2]


@pytest.mark.parametrize(("n", "k"), [(3, 1), (8, 2), (17, 9), (40, 30)])
def test_lles_weights_solve_each_local_gram_matrix(normal, n, k):
    X, ridge = normal((n, 6)), 1e-3
    D = cdist(X, X, "sqeuclidean")
    index = smallest(D, k, np.arange(n))
    for x, around, weights in zip(X, X[index], np.take_along_axis(local_weights(D, k, ridge).toarray(), index, 1)):
        gram = (around - x) @ (around - x).T
        expected = linalg.solve(gram + ridge * np.trace(gram) * np.eye(k), np.ones(k))
        np.testing.assert_allclose(weights, expected / expected.sum(), atol=1e-9)


def test_a_ridge_that_leaves_a_gram_matrix_singular_is_named():
    X = np.array([[0.0], [1], [1], [1]])
    with pytest.raises(UsageError, match="reg=1e-300 is too small"):
        local_weights(cdist(X, X, "sqeuclidean"), 3, 1e-300)


def test_the_moves_of_new_points_in_cca(normal):
    new, fixed, wanted = normal((130, 3)), normal((21, 3)), np.abs(normal((130, 21)))
    expected = new
    for radius in np.geomspace(*curvilinear.RADII, curvilinear.PLACING_STEPS):
        distance = cdist(expected, fixed) + 1e-6
        F = (1 + distance / 16 / radius) ** -16
        moves = np.einsum("ij,ijd->id", F * (wanted / distance - 1), expected[:, None] - fixed)
        expected = expected + moves / F.sum(axis=1)[:, None]
    np.testing.assert_allclose(curvilinear._placed(new, fixed, wanted), expected, atol=1e-9)


SPECTRA = {
    "falling": 1 / np.arange(1, 301),
    "flat": np.linspace(2, 1, 300),
    "repeated": np.r_[[5.0] * 8, np.linspace(1, 0, 292)],
    "low rank": np.r_[3.0, 2, 1, np.zeros(297)],
    "larger below zero": np.r_[np.linspace(1, 0, 290), [-50.0] * 10],
    "one copy near the cut": np.sort(np.r_[np.linspace(2, 1, 299), 2 - 7 / 298])[::-1],
    "pairs, as on a ring": np.repeat(1 / np.arange(1, 151), 2),
    "repeated across the cut": np.r_[np.linspace(9, 6, 5), [5.0] * 20, np.linspace(4.9, 0, 275)],
    "all equal": np.ones(300),
    "zero": np.zeros(300),
}


@pytest.mark.parametrize("spectrum", SPECTRA.values(), ids=SPECTRA)
def test_lanczos_finds_a_planted_spectrum(normal, spectrum, monkeypatch):
    monkeypatch.setattr(eigen, "DENSE", 0)
    n = len(spectrum)
    Q = linalg.qr(normal((n, n)))[0]
    A = Q * spectrum @ Q.T
    values, V = eigen.largest_eigenpairs(np.triu(A), 10)
    np.testing.assert_allclose(values, spectrum[:10], atol=1e-11)
    np.testing.assert_allclose(A @ V, V * values, atol=1e-8)
    np.testing.assert_allclose(V.T @ V, np.eye(10), atol=1e-10)


def test_a_spectrum_without_repeats_needs_no_full_decomposition_and_gives_the_same_bits(monkeypatch):
    monkeypatch.setattr(eigen, "DENSE", 0)
    monkeypatch.delattr(eigen.linalg, "eigh")
    first, second = (eigen.largest_eigenpairs(np.diag(SPECTRA["falling"]), 10)[1] for _ in range(2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("shape", [(8, 30), (30, 12)])
def test_the_lasso_passes_through_every_corner_of_scikit_learns_path(normal, shape):
    A, b = normal(shape), normal(shape[0])
    corners = lars_path(A, b, method="lasso")[2].T[1:-1]
    assert len(corners) > 5
    for expected in corners:
        found = lasso_within(A.T.copy(), b, np.linalg.norm(A @ expected - b))
        np.testing.assert_allclose(found, expected, atol=1e-7)


@pytest.mark.parametrize("k", [1, 2, 7, 16, 39])
def test_the_smallest_are_those_of_a_stable_sort_even_if_rounding_parts_the_ties(normal, k):
    D = np.abs(np.round(3 * normal((40, 40))))
    expected = np.argsort(np.where(np.eye(40), np.inf, D), axis=1, kind="stable")[:, :k]
    assert np.array_equal(smallest(D + 1e-15 * normal(D.shape), k, np.arange(40)), np.sort(expected))


@pytest.mark.parametrize("shape", [(60, 200), (200, 60)])
@pytest.mark.parametrize("dense", [0, 800])
def test_the_leading_principal_axes_alone_are_the_first_of_all(normal, shape, dense, monkeypatch):
    monkeypatch.setattr(eigen, "DENSE", dense)
    X = normal(shape) * np.linspace(1, 5, shape[1])
    _, singular, rows = linalg.svd(X - X.mean(axis=0))
    values, axes = eigen.principal_axes(X - X.mean(axis=0), most=4)
    np.testing.assert_allclose(values, singular[:4] ** 2)
    np.testing.assert_allclose(axes, eigen.fix_signs(rows[:4].T), atol=1e-8)


def test_no_copy_of_a_repeated_eigenvalue_is_lost():
    """Samples that are all equally far apart, such as one-hot rows. Asked for a few, LAPACK often returns fewer."""
    for n in range(20, 130):
        centring = np.eye(n) - 1 / n
        values, V = eigen.largest_eigenpairs(centring, 3)
        np.testing.assert_allclose(values, [1, 1, 1])
        np.testing.assert_allclose(V.T @ centring @ V, np.eye(3), atol=1e-10)
