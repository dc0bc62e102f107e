"""What must not change a result: docs/python.md."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline

import subspace_lab as sl
from subspace_lab.methods import eigen

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MAPS = sl.SOM | sl.ViSOM | sl.GrowingViSOM | sl.BlockMap
ONE_OFFSET_FOR_ALL_COLUMNS = sl.LinearSVM | sl.BlockPCA | sl.BlockMap


def result(estimator, X, y, new):
    fitted = clone(estimator).fit(X, y)
    return fitted.predict(new) if is_classifier(fitted) else fitted.transform(new)


def assert_same(estimator, found, expected):
    if is_classifier(estimator):
        np.testing.assert_array_equal(found, expected)
    elif isinstance(estimator, MAPS):  # rounding may hand a sample to the next node
        assert np.mean(np.abs(found - expected) < 0.05) > 0.97
    else:
        tolerance = 1e-3 if isinstance(estimator, sl.CurvilinearCA | sl.SPP) else 1e-5
        np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize("size", [10, 1e9])
def test_an_offset(each, samples, size):
    X, y, new = samples
    offset = size if isinstance(each, ONE_OFFSET_FOR_ALL_COLUMNS) else size * np.cos(X[0])
    if isinstance(each, sl.SDA):
        each.set_params(weight="heat")
    if isinstance(each, sl.BlockPCA):
        each.set_params(centre=True)
    found, expected = result(each, X + offset, y, new + offset), result(each, X, y, new)
    if isinstance(each, sl.CompactSDA):  # its cosine graph is measured from the origin
        assert not np.allclose(found, expected, atol=0.01)
    else:
        assert_same(each, found, expected)


@pytest.mark.parametrize("factor", [1e-25, 255, 1e25])
def test_a_common_scale(each, samples, factor):
    X, y, new = samples
    expected = result(each, X, y, new)
    if isinstance(each, sl.SDA):
        each.set_params(beta=each.beta * factor**2)
    found = result(each, factor * X, y, factor * new)
    if is_classifier(each) or isinstance(each, MAPS | sl.LLE):
        assert_same(each, found, expected)
    else:
        assert_same(each, found / factor, expected)


def test_a_given_ridge_follows_the_square_of_the_scale():
    X, y = make_blobs(60, random_state=0)
    np.testing.assert_allclose(result(sl.RDA(alpha=900), 3 * X, y, 3 * X), 3 * result(sl.RDA(alpha=100), X, y, X))


def test_to_the_log_vote_the_scale_matters():
    X, y = make_blobs(145, n_features=5, cluster_std=8, random_state=0)
    found, expected = (result(sl.SoftKNN(vote="log"), c * X[:45], y[:45], c * X[45:]) for c in (255, 0.1))
    assert 0.5 < np.mean(found == expected) < 1
    with pytest.raises(ValueError, match="rescale them"):
        sl.SoftKNN(vote="log").fit(1e25 * X, y)


def test_the_order_of_the_rows(each, samples):
    X, y, new = samples
    order, folds = np.random.RandomState(1).permutation(len(X)), np.arange(len(X)) % 2
    shuffled = clone(each)
    if "cv" in each.get_params():
        each.set_params(cv=PredefinedSplit(folds))
        shuffled.set_params(cv=PredefinedSplit(folds[order]))
    found, expected = result(shuffled, X[order], y[order], new), result(each, X, y, new)
    if isinstance(each, MAPS | sl.CurvilinearCA):  # another order is like another seed
        assert np.corrcoef(pdist(found), pdist(expected))[0, 1] > 0.7
    else:
        assert_same(each, found, expected)


@pytest.mark.parametrize("names", [["z", "a", "m"], [7, -3, 0]], ids=["text", "numbers"])
def test_renamed_classes(each, samples, names):
    X, y, new = samples
    if isinstance(each, sl.LPP):
        each.set_params(supervised=True)
    names, expected = np.array(names), result(each, X, y, new)
    assert_same(each, result(each, X, names[y], new), names[expected] if is_classifier(each) else expected)


def with_noise_column(factor, constant=False):
    """Three classes in four features, and a fifth of pure noise in other units."""
    X, y = make_blobs(450, n_features=4, cluster_std=3, random_state=0)
    X = np.column_stack([X, factor * np.random.RandomState(0).standard_normal(450)])
    if constant:  # S_t is then singular in any units
        X = np.column_stack([X, np.full(450, 0.1), X[:, 0] + X[:, 1]])
    return X[:150], y[:150], X[150:], y[150:]


@pytest.mark.parametrize("factor", [1e-9, 1e6, 1e10])
@pytest.mark.parametrize("constant", [False, True], ids=["full rank", "singular"])
@pytest.mark.parametrize("lda", [sl.RDA(alpha=0), sl.LapLDA(alpha=0), sl.SDA(alpha=0, beta=0), sl.GPDA()], ids=repr)
def test_one_columns_units_only_stretch_the_coordinates_of_lda(lda, constant, factor):
    X, y, new, _ = with_noise_column(1)
    expected = LinearDiscriminantAnalysis().fit(X, y).transform(new)
    X, y, new, _ = with_noise_column(factor, constant)
    found = result(lda, X, y, new)
    found *= np.sum(found * expected, axis=0) / np.sum(found**2, axis=0)
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize(
    "reducer", [None, sl.RDA(), sl.LapLDA(), sl.SDA(), sl.LapLDACV(), sl.LPP(supervised=True)], ids=repr
)
def test_a_noise_column_in_large_units_does_not_hide_the_classes(reducer):
    X, y, new, truth = with_noise_column(1e6)
    model = sl.FisherNN() if reducer is None else make_pipeline(reducer, sl.NearestNeighbor())
    assert model.fit(X, y).score(new, truth) > 0.7  # chance is 1/3


@pytest.mark.parametrize("method", [sl.PrunedPCA, sl.OLPP, sl.ONPP, sl.SPP, sl.GoLPP, sl.CurvilinearCA])
def test_a_column_in_large_units_hides_no_dimension(method):
    X = with_noise_column(1e6)[0][:30]
    assert method(5).fit(X).n_components_ == 5


def test_wide_data_keeps_its_rank_too():
    X = np.random.RandomState(0).standard_normal((10, 30))[[*range(10), 0]]
    X[:, 3] *= 1e8
    axes = eigen.span(X - X.mean(axis=0))
    np.testing.assert_allclose(axes.T @ axes, np.eye(9), atol=1e-9)
    np.testing.assert_allclose((X - X[0]) @ axes @ axes.T, X - X[0], atol=1e-5)


def test_a_column_of_rounding_errors_is_not_a_feature():
    X = with_noise_column(1e-15)[0]
    assert eigen.span(X - X.mean(axis=0)).shape[1] == 4


@pytest.mark.parametrize("method", [sl.ViSOM, sl.GrowingViSOM])
def test_a_map_far_from_the_origin_keeps_its_nodes_in_the_datas_units(method):
    X = np.random.RandomState(0).uniform(0, 5000, (600, 2))

    def nodes(offset):
        fitted = method((7, 7), 700.0, n_steps=600, random_state=0)
        if method is sl.GrowingViSOM:
            fitted.set_params(grow_every=100)
        for batch in np.split(X + offset, 3):
            fitted.partial_fit(batch)
        return fitted.weights_ - offset

    np.testing.assert_allclose(nodes(1e12), nodes(0), atol=1)
