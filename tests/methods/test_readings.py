"""The readings of Huang & Yin that are arguments, each against its definition."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from subspace_lab import BlockPCA, CurvilinearCA, LapLDA, LapLDACV, NearestNeighbor, SoftKNN, TwoDPCA, ViSOM
from subspace_lab.data import Dataset
from subspace_lab.errors import UsageError
from subspace_lab.methods.blocks import sample_blocks

RANDOM = np.random.RandomState(0)
IMAGES = RANDOM.uniform(size=(12, 9, 13))
TRAIN, QUERIES = RANDOM.standard_normal((300, 8)), RANDOM.standard_normal((70, 8))
EACH_ITS_OWN = np.arange(300)
pytestmark = pytest.mark.filterwarnings("ignore:The number of unique classes")


def test_2dpca_of_the_width_is_that_of_the_height_on_transposed_images():
    wide = TwoDPCA(3, reduce="width").fit_transform(IMAGES)
    assert wide.shape == (12, 9 * 3)
    np.testing.assert_allclose(wide, TwoDPCA(3, reduce="height").fit_transform(IMAGES.transpose(0, 2, 1)), atol=1e-12)


def test_uncentred_block_pca_projects_the_blocks_themselves_on_the_axes_of_the_centred_ones():
    blocks = sample_blocks(IMAGES[:1]).reshape(-1, 25)
    features = BlockPCA(centre=False).fit_transform(IMAGES[:1]).reshape(-1, 2)
    np.testing.assert_allclose(np.abs(features), np.abs(blocks @ PCA(2).fit(blocks).components_.T), atol=1e-10)


def test_the_city_block_vote_is_scikit_learns_manhattan_neighbour():
    ours, theirs = SoftKNN(vote="city-block"), KNeighborsClassifier(1, p=1)
    assert np.array_equal(*(rule.fit(TRAIN, EACH_ITS_OWN).predict(QUERIES) for rule in (ours, theirs)))


def test_the_confidence_vote_follows_its_formula_also_where_a_block_matches_exactly():
    train, queries = np.round(4 * TRAIN), np.round(4 * QUERIES)
    logs = np.log1p(np.linalg.norm((queries[:, None] - train).reshape(70, 300, 4, 2), axis=3))
    best = logs.min(axis=1, keepdims=True)
    assert (best == 0).any() and (best > 0).any()
    totals = np.divide(best, logs, out=np.ones_like(logs), where=logs > 0).sum(axis=2)
    predicted = SoftKNN(2, vote="confidence").fit(train, EACH_ITS_OWN).predict(queries)
    np.testing.assert_allclose(totals[range(70), predicted], totals.max(axis=1))


def test_a_rotation_of_cca_moves_old_and_new_points_and_keeps_their_distances():
    plain, turned = (CurvilinearCA(3, 5, 0, rotate).fit(TRAIN[:60]) for rotate in (False, True))
    first, second = (np.vstack([cca.embedding_, cca.transform(QUERIES)]) for cca in (plain, turned))
    assert not np.allclose(first, second, atol=0.1)
    np.testing.assert_allclose(pdist(first), pdist(second), atol=1e-3)


def test_the_resize_picks_the_pixel_at_each_centre():
    ramp = Dataset("ramp", "Ramp", np.arange(24.0)[None], np.zeros(1), "user", image_shape=(4, 6))
    assert ramp.resized(2, 4, centres=True).X.tolist() == [[6, 8, 9, 11, 18, 20, 21, 23]]


def test_an_unknown_reading_is_refused():
    with pytest.raises(UsageError, match="Expected: width . height"):
        TwoDPCA(reduce="widht").fit(IMAGES)
    with pytest.raises(UsageError, match="Expected: city-block"):
        SoftKNN(vote="cityblock").fit(TRAIN, EACH_ITS_OWN % 2)


def test_the_graded_vote_counts_near_misses_where_there_is_an_exact_hit():
    # Each image hits one block exactly, and the second is nearer on the other.
    train, query = [[0, 0, 9, 0], [1, 0, 0, 0]], [[0, 0, 0, 0]]
    assert SoftKNN(2, vote="confidence").fit(train, [0, 1]).predict(query) == [0]  # a tie
    assert SoftKNN(2, vote="graded").fit(train, [0, 1]).predict(query) == [1]

    train, queries = np.random.RandomState(0).randint(9, size=(2, 40, 30, 2))
    logs = np.log(2 + np.linalg.norm(queries[:, None] - train, axis=3))
    expected = (logs.min(axis=1, keepdims=True) / logs).sum(axis=2).argmax(axis=1)
    vote = SoftKNN(2, vote="graded").fit(train.reshape(40, -1), np.arange(40))
    assert vote.predict(queries.reshape(40, -1)).tolist() == expected.tolist()


def test_rounding_a_place_between_nodes_gives_the_winner():
    X = np.random.RandomState(0).rand(500, 3)
    visom = ViSOM((6, 6), n_steps=2000, random_state=0).fit(X)
    between = visom.transform(X)
    assert (between % 1).any() and (between.round() == visom.set_params(interpolate=False).transform(X)).all()


def test_a_graph_within_classes_joins_each_sample_to_the_nearest_of_its_own():
    X, y = np.random.RandomState(0).rand(60, 4), np.arange(60) % 3
    D = np.where((y[:, None] == y) & ~np.eye(60, dtype=bool), np.linalg.norm(X[:, None] - X, axis=2), np.inf)
    is_near = np.sort(D)[:, [2]] >= D
    expected = np.where(is_near | is_near.T, np.exp(-(D**2) / (2 * D[is_near].mean() ** 2)), 0)
    assert np.allclose(LapLDA(n_neighbors=3, class_specific="within").fit(X, y).graph_.toarray(), expected)

    search = LapLDACV([0.1, 30], [3], class_specific="within").fit(X, y)
    model = make_pipeline(LapLDA(n_neighbors=3, class_specific="within"), NearestNeighbor())
    by_hand = GridSearchCV(model, {"laplda__alpha": [0.1, 30]}).fit(X, y).cv_results_["mean_test_score"]
    assert np.allclose(search.cv_scores_, by_hand)
