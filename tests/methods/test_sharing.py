import numpy as np
import pytest
from sklearn.decomposition import PCA, KernelPCA

from subspace_lab.methods import LLE, LPP, RDA, CurvilinearCA, Isomap, eigen, sharing
from subspace_lab.methods.shared_pca import SharedKPCA, SharedPCA


@pytest.fixture(autouse=True)
def even_small_arrays(monkeypatch):
    monkeypatch.setattr(sharing, "FEWEST_ENTRIES", 0)
    monkeypatch.setattr(sharing, "_kept", {})


@pytest.fixture
def doubled():
    def function(X):
        function.calls += 1
        return 2 * X

    function.calls = 0
    return sharing.shared(function), function


def test_equal_input_is_computed_once_and_only_while_sharing(doubled):
    shared, plain = doubled
    with sharing.sharing():
        first, second = shared(np.ones(4)), shared(np.ones(4))
    assert plain.calls == 1 and second is first and not first.flags.writeable
    shared(np.ones(4))
    assert plain.calls == 2


def test_input_that_differs_in_any_way_gets_its_own_result(doubled):
    X = np.arange(4.0).reshape(2, 2)
    with sharing.sharing():
        for other in (X, X.T, X.ravel(), X.view(np.int64), X[::-1]):
            assert np.array_equal(doubled[0](other), 2 * other)
        X[1, 1] = 9
        assert doubled[0](X)[1, 1] == 18


def test_the_result_that_was_used_longest_ago_makes_room(doubled, monkeypatch):
    monkeypatch.setattr(sharing, "MOST_BYTES", 2 * 8)
    with sharing.sharing():
        for value in (1.0, 2.0, 1.0, 3.0):
            doubled[0](np.array([value]))
    assert [result.item() for result in sharing._kept.values()] == [2, 6]


def test_methods_give_the_same_bits_whatever_ran_before_them():
    X, y = np.random.RandomState(0).standard_normal((90, 8)), np.arange(60) % 3
    methods = [LLE(3, 9), Isomap(3, 9), CurvilinearCA(3, n_epochs=2, random_state=0), LPP(3), RDA()]
    methods += [SharedPCA(3), SharedKPCA(3, 2.0)]
    alone = [method.fit(X[:60], y).transform(X[60:]) for method in methods]
    with sharing.sharing():
        for method, expected in zip(2 * methods, 2 * alone):
            assert np.array_equal(method.fit(X[:60], y).transform(X[60:]), expected)
    assert len(sharing._kept) >= 3


@pytest.mark.parametrize("shape", [(40, 9), (20, 60), (eigen.DENSE + 10, 9)], ids=["tall", "wide", "by Lanczos"])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SharedPCA(5), PCA(5, svd_solver="full")),
        (SharedPCA(5, whiten=True), PCA(5, whiten=True, svd_solver="full")),
        (SharedKPCA(5, sigma=4.0), KernelPCA(5, kernel="rbf", gamma=1 / 32, eigen_solver="dense")),
    ],
)
def test_the_tables_pca_and_kpca_give_scikit_learns_coordinates(ours, theirs, shape):
    X, new = 3 + np.random.RandomState(0).standard_normal((2, *shape))
    found, expected = (np.vstack([method.fit_transform(X), method.transform(new)]) for method in (ours, theirs))
    np.testing.assert_allclose(eigen.fix_signs(found), eigen.fix_signs(expected), atol=1e-7)


def test_kpca_with_a_very_wide_kernel_is_pca_divided_by_the_width():
    X = np.random.RandomState(0).standard_normal((30, 4))
    found, expected = 1e9 * SharedKPCA(3, sigma=1e9).fit_transform(X), PCA(3).fit_transform(X)
    np.testing.assert_allclose(found, eigen.fix_signs(expected), atol=1e-9)


def test_whitening_does_not_blow_up_a_direction_without_variance():
    X = np.random.RandomState(0).standard_normal((30, 2)) @ [[1, 0, 1], [0, 1, 1]]
    with pytest.warns(UserWarning, match="only 2 directions"):
        Y = SharedPCA(3, whiten=True).fit_transform(X)
    np.testing.assert_allclose(np.cov(Y.T), np.eye(2), atol=1e-12)
