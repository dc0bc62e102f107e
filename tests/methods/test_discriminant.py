import tracemalloc

import numpy as np
import pytest
from scipy import linalg
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from subspace_lab import GPDA, RDA, RDACV, SDA, CompactSDA, LapLDA, LapLDACV, NearestNeighbor, PrunedPCA
from subspace_lab.experiments import random_splits, run, trials

SHAPES = pytest.mark.parametrize("n_features", [8, 90], ids=["tall", "wide"])


def blobs(n_features=8, sizes=(14, 10, 12, 12), seed=0):
    """Overlapping classes of unequal size, off the origin, with correlated features."""
    random, y = np.random.RandomState(seed), np.repeat(np.arange(len(sizes)), sizes)
    X = random.standard_normal((len(sizes), n_features))[y] * 2 / n_features**0.5
    X = (X + random.standard_normal(X.shape)) @ random.standard_normal((n_features, n_features))
    return X / n_features**0.5 + 3, y


def hide(y, per_class):
    place = np.array([np.sum(y[:i] == label) for i, label in enumerate(y)])
    return np.where(place < per_class, y, -1)


def scatters(X, y, origin):
    X, y = X[y >= 0] - origin, y[y >= 0]
    means = np.array([X[y == label].mean(axis=0) for label in y])
    return means.T @ means, X.T @ X


def graph_scatter(X, graph):
    S = graph.toarray()
    return X.T @ (np.diag(S.sum(axis=1)) - S) @ X


def leading(A, B, count):
    W = linalg.eigh(A, B)[1][:, ::-1][:, :count]
    return (W / np.linalg.norm(W, axis=0)).T


def assert_same_directions(a, b):
    assert a.shape == b.shape
    np.testing.assert_allclose(a * np.sign(np.sum(a * b, axis=1, keepdims=True)), b, atol=1e-6)


def assert_same_space(a, b):
    assert a.shape == b.shape
    assert linalg.subspace_angles(a.T, b.T).max() < 1e-5


@SHAPES
def test_sda_without_its_graph_is_rda(n_features):
    X, y = blobs(n_features)
    assert_same_directions(SDA(alpha=0, beta=3).fit(X, y).components_, RDA(alpha=3).fit(X, y).components_)


@SHAPES
def test_sda_without_its_ridge_and_with_every_label_is_laplda(n_features):
    X, y = blobs(n_features)
    sda = SDA(alpha=0.7, beta=0, n_neighbors=4, weight="heat", sigma=3).fit(X, y)
    laplda = LapLDA(alpha=0.7, n_neighbors=4, sigma=3).fit(X, y)
    np.testing.assert_allclose(sda.graph_.toarray(), laplda.graph_.toarray())
    assert_same_directions(sda.components_, laplda.components_)


@SHAPES
@pytest.mark.parametrize("alpha", [0, 0.01, 1, 100])
def test_supervised_gpda_is_lda(n_features, alpha):
    X, y = blobs(n_features)
    assert_same_directions(GPDA(alpha=alpha).fit(X, y).components_, RDA(alpha=0).fit(X, y).components_)


@pytest.mark.parametrize("alpha", [0, 1e-9])
def test_rda_without_a_ridge_spans_scikit_learns_lda(alpha):
    X, y = blobs()
    assert_same_space(RDA(alpha=alpha).fit(X, y).components_, LinearDiscriminantAnalysis().fit(X, y).scalings_.T)


@SHAPES
def test_rda_in_the_span_equals_the_full_solution(n_features):
    X, y = blobs(n_features)
    Sb, St = scatters(X, y, X.mean(axis=0))
    assert_same_directions(RDA(alpha=2).fit(X, y).components_, leading(Sb, St + 2 * np.eye(n_features), 3))


@SHAPES
@pytest.mark.parametrize("per_class", [1, 3])
def test_sda_in_the_span_equals_the_full_solution(n_features, per_class):
    X, y = blobs(n_features)
    y = hide(y, per_class)
    sda = SDA(alpha=0.5, beta=0.2).fit(X, y)
    Sb, St = scatters(X, y, X.mean(axis=0))
    B = St + 0.5 * graph_scatter(X, sda.graph_) + 0.2 * np.eye(n_features)
    assert_same_directions(sda.components_, leading(Sb, B, 3))


@SHAPES
def test_laplda_spans_the_least_squares_solution_of_equation_3(n_features):
    X, y = blobs(n_features)
    laplda, X = LapLDA(alpha=2).fit(X, y), X - X.mean(axis=0)
    B = X.T @ X + 2 * graph_scatter(X, laplda.graph_)
    W = np.linalg.pinv(B, rcond=1e-10, hermitian=True) @ X.T @ np.eye(4)[y]
    assert_same_space(laplda.components_, W[:, :3].T)


@pytest.mark.parametrize("estimator", [RDA(), LapLDA(), SDA(), GPDA(), CompactSDA(), RDACV(), LapLDACV()], ids=repr)
def test_wide_data_meets_no_matrix_of_features_by_features(estimator):
    X, y = np.random.RandomState(0).standard_normal((40, 8298)), np.arange(40) % 4
    tracemalloc.start()
    try:
        clone(estimator).fit(X, y)
        assert tracemalloc.get_traced_memory()[1] < 8298**2 * 8 / 10
    finally:
        tracemalloc.stop()


def test_the_graph_is_equation_4_and_class_specific_only_deletes_edges():
    X, y = blobs()
    distance = np.linalg.norm(X[:, None] - X, axis=2)
    near = np.isin(distance.argsort(axis=1).argsort(axis=1), [1, 2, 3])
    S = (near | near.T) * np.exp(-(distance**2) / 8)
    np.testing.assert_allclose(LapLDA(n_neighbors=3, sigma=2).fit(X, y).graph_.toarray(), S)
    specific = LapLDA(n_neighbors=3, sigma=2, class_specific=True).fit(X, y)
    np.testing.assert_allclose(specific.graph_.toarray(), S * (y[:, None] == y))


@pytest.mark.parametrize("estimator", [SDA(), CompactSDA(), GPDA(), GPDA(pca_rows="labelled")], ids=repr)
def test_one_label_per_class_is_enough(estimator):
    random, y = np.random.RandomState(0), np.repeat(np.arange(5), 8)
    X = 3 * random.standard_normal((5, 60))[y] + random.standard_normal((40, 60))
    few = hide(y, 1)
    Z = clone(estimator).fit_transform(X, few)
    assert Z.shape == (40, 4)
    assert NearestNeighbor().fit(Z[few >= 0], y[few >= 0]).score(Z, y) == 1


@pytest.mark.parametrize("pca_rows", ["all", "labelled"])
def test_equations_8_and_9_in_the_principal_components(pca_rows):
    X, y = blobs(90)
    y = hide(y, 1)
    rows = X if pca_rows == "all" else X[y >= 0]
    axes = np.linalg.svd(rows - rows.mean(axis=0))[2][:3]
    Z = (X - X.mean(axis=0)) @ axes.T
    St = scatters(Z, y, Z[y >= 0].mean(axis=0))[1]
    compact = CompactSDA(pca_rows=pca_rows).fit(X, y)
    assert_same_directions(compact.components_, leading(St, graph_scatter(Z, compact.graph_), 3) @ axes)
    assert_same_directions(GPDA(pca_rows=pca_rows).fit(X, y).components_, leading(Z.T @ Z, St, 3) @ axes)


def test_pruned_pca_skips_the_leading_components():
    X = blobs()[0]
    assert_same_directions(PrunedPCA(3, n_discarded=2).fit(X).components_, np.linalg.svd(X - X.mean(axis=0))[2][2:5])


def searched(reducer, grid, X, y):
    """GridSearchCV over a list of settings, so that they are tried in the order given."""
    pipeline = Pipeline([("reduce", reducer), ("classify", NearestNeighbor())])
    grid = [{f"reduce__{name}": [value] for name, value in setting.items()} for setting in grid]
    return GridSearchCV(pipeline, grid, cv=4, error_score="raise").fit(X, y)


def assert_same_search(fast, slow):
    np.testing.assert_allclose(fast.cv_scores_.ravel(), slow.cv_results_["mean_test_score"])
    assert {f"reduce__{name}": value for name, value in fast.best_params_.items()} == pytest.approx(slow.best_params_)
    assert_same_directions(fast.components_, slow.best_estimator_["reduce"].components_)


@SHAPES
def test_rdacv_equals_a_grid_search(n_features):
    X, y = blobs(n_features)
    values = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[: len(X) - 1] ** 2
    alphas = [0.001, 0.1, 1, 10]
    slow = searched(RDA(), [{"alpha": alpha * values.mean()} for alpha in alphas], X, y)
    assert_same_search(RDACV(alphas, cv=4).fit(X, y), slow)


@SHAPES
@pytest.mark.parametrize("options", [{}, {"class_specific": True}, {"energy": 0.9}], ids=str)
def test_lapldacv_equals_a_grid_search(n_features, options):
    X, y = blobs(n_features)
    alphas, ks, scales = [0.01, 1, 100], [3, 8], [0.5, 2]
    grid = [{"n_neighbors": k, "sigma_scale": s, "alpha": a} for k in ks for s in scales for a in alphas]
    assert_same_search(LapLDACV(alphas, ks, scales, cv=4, **options).fit(X, y), searched(LapLDA(**options), grid, X, y))


def test_test_labels_change_no_selected_parameter():
    X, y = blobs(sizes=(40, 40, 40))
    [split] = random_splits(y, 20, 1)
    scrambled = y.copy()
    scrambled[split.test] = (y[split.test] + 1) % 3
    methods = {"RDA": RDACV(), "LapLDAcv": LapLDACV(n_neighbors=(3, 8), sigma_scales=(0.5, 2))}
    before, after = (run(trials(X, labels, [split], methods)) for labels in (y, scrambled))
    assert before.filter(like="best_").shape == (2, 3)
    assert before.filter(like="best_").equals(after.filter(like="best_"))
    assert (before.score > after.score).all()


def test_labels_may_be_text():
    X, y = blobs()
    assert_same_directions(RDA().fit(X, np.array(list("abcd"))[y]).components_, RDA().fit(X, y).components_)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (RDA(alpha=-1), "alpha=-1"),
        (SDA(beta=float("nan")), "beta=nan"),
        (LapLDA(n_neighbors=84), "n_neighbors=84.*n_samples=48.*1 to 47"),
        (LapLDA(sigma=0), "sigma=0"),
        (GPDA(energy=98), "energy=98"),
        (CompactSDA(pca_rows="some"), "pca_rows='some'"),
        (RDA(n_components=50), "n_components=50.*n_samples=48"),
        (RDACV(alphas=[]), "at least 1 item"),
    ],
)
def test_impossible_settings_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*blobs())


def test_data_with_nothing_to_learn_is_refused():
    X, y = blobs()
    with pytest.raises(ValueError, match="Two labelled classes"):
        SDA().fit(X, np.where(y == 0, 0, -1))
    with pytest.raises(ValueError, match="All samples are equal"):
        SDA().fit(np.ones_like(X), y)


def test_more_directions_than_exist_are_cut_with_a_warning():
    with pytest.warns(UserWarning, match="only 3 discriminant directions"):
        assert RDA(n_components=6).fit(*blobs()).n_components_ == 3
