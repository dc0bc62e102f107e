import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from subspace_lab import (
    SOM,
    BlockMap,
    BlockPCA,
    GrowingViSOM,
    LinearSVM,
    NearestNeighbor,
    SoftKNN,
    TwoDPCA,
    ViSOM,
    nonlinearity_rate,
)
from subspace_lab.data import make_heads
from subspace_lab.methods import fix_signs, map_loops
from subspace_lab.methods.blocks import sample_blocks


def rolled_sheet(n=2000, seed=0):
    """Points on a sheet that is rolled more than a full turn, and their coordinates on the flat sheet."""
    random = np.random.RandomState(seed)
    t, height = np.sqrt(random.uniform((1.5 * np.pi) ** 2, (4 * np.pi) ** 2, n)), random.uniform(0, 15, n)
    return np.c_[t * np.cos(t), height, t * np.sin(t)], np.c_[t**2 / 2, height]


def spacings(weights):
    return np.concatenate([np.linalg.norm(np.diff(weights, axis=a), axis=2).ravel() for a in (0, 1)])


@pytest.mark.parametrize("resolution", [None, 0.4], ids=["Eq. 14", "Eq. 15"])
def test_the_compiled_loops_equal_the_equations(resolution):
    random = np.random.RandomState(0)
    X, start = random.rand(200, 7).astype("f4"), random.rand(4 * 6, 7).astype("f4")
    rates, radii = np.geomspace(0.2, 0.02, 200), np.geomspace(3, 1.5, 200)
    grid, W = np.indices((4, 6)).reshape(2, -1).T, start.astype(float)
    for x, alpha, sigma in zip(X, rates, radii):
        u = np.linalg.norm(x - W, axis=1).argmin()
        d = np.linalg.norm(grid - grid[u], axis=1)[:, None]
        eta = np.exp(-(d**2) / (2 * sigma**2))
        if resolution is None:
            W = W + alpha * eta * (x - W)
        else:
            beta = np.linalg.norm(W[u] - W, axis=1)[:, None] / (resolution * np.maximum(d, 1)) - 1
            W = W + alpha * eta * ((x - W[u]) + beta * (W[u] - W))
    ours = start.T.copy()
    if resolution is None:
        map_loops.train_som(ours, 6, X, np.arange(200), rates, radii)
    else:
        assert map_loops.train_visom(ours, 6, X, np.arange(200), rates, radii, resolution, np.inf) == 0
    np.testing.assert_allclose(ours.T, W, atol=1e-5)


@pytest.mark.parametrize("method", [ViSOM, GrowingViSOM])
def test_neighbouring_nodes_end_lambda_apart(method):
    x, y = np.random.RandomState(0).uniform(-3, 3, (2, 3000))
    fitted = method((20, 20), 0.5, random_state=0).fit(np.c_[x, y, np.sin(x)])
    assert np.mean(np.abs(spacings(fitted.weights_) / 0.5 - 1) < 0.1) > 0.95  # a few stretch at the border
    assert fitted.weights_[..., 2].std() > 0.3  # it has left the plane it started on


def test_on_orls_blocks_too(real):
    blocks = sample_blocks(real("orl").images[::4]).reshape(-1, 25)
    np.testing.assert_allclose(spacings(ViSOM((30, 30), 0.35, random_state=0).fit(blocks).weights_), 0.35, rtol=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_the_growing_map_unrolls_a_sheet_that_the_fixed_one_does_not(seed):
    X, flat = rolled_sheet(seed=seed)

    def fidelity(method, **options):
        Y = method((50, 50), 1.5, n_steps=40_000, random_state=seed, **options).fit_transform(X)
        return np.corrcoef(pdist(Y[:400]), pdist(flat[:400]))[0, 1]

    assert fidelity(GrowingViSOM, grow_every=400) > 0.97
    assert fidelity(ViSOM) < 0.8


def test_a_diverging_map_names_the_cause():
    with pytest.raises(ValueError, match=r"diverged.*resolution=0.001.*learning_rate"):
        ViSOM((8, 8), 0.001, random_state=0).fit(100 * rolled_sheet()[0])
    with pytest.raises(ValueError, match="learning_rate=50"):
        SOM(learning_rate=50, random_state=0).fit(rolled_sheet()[0])


def test_local_projection_is_exact_on_a_flat_map():
    fitted = ViSOM((4, 5), 2.0, n_steps=1).fit(np.eye(3))
    fitted.weights_ = np.dstack([*2.0 * np.indices((4, 5)), np.zeros((4, 5))])
    X = np.random.RandomState(0).uniform(0, 6, (50, 3))
    np.testing.assert_allclose(fitted.transform(X), X[:, :2] / 2)
    np.testing.assert_array_equal(fitted.set_params(interpolate=False).transform(X), np.round(X[:, :2] / 2))


@pytest.mark.parametrize("method", [SOM((8, 8)), ViSOM((12, 12), 2.0), GrowingViSOM((30, 30), 2.0)], ids=repr)
def test_learning_from_a_stream_brings_the_nodes_to_the_data(method):
    X = rolled_sheet(12_000)[0]
    method.set_params(n_steps=12_000, random_state=0).partial_fit(X[:300])
    before = cdist(X[:500], method.weights_.reshape(-1, 3)).min(axis=1).mean()
    for batch in np.array_split(X[300:], 17):
        method.partial_fit(batch)
    assert method.n_steps_seen_ == 12_000
    assert cdist(X[:500], method.weights_.reshape(-1, 3)).min(axis=1).mean() < 0.85 * before


@pytest.mark.parametrize(
    ("shape", "count"), [((112, 92), 1288), ((243, 320), 9760), ((165, 120), 2520), ((32, 32), 128)]
)
def test_equation_17(shape, count):
    images = np.random.RandomState(0).rand(2, *shape)
    assert BlockPCA().fit_transform(images).shape == (2, count)
    assert BlockMap(SOM((3, 3), n_steps=10)).fit_transform(images).shape == (2, count)


def test_blocks_overlap_by_one_pixel_and_repeat_the_edge():
    image = np.arange(8 * 10.0).reshape(8, 10)
    blocks = sample_blocks(image[None])[0]
    np.testing.assert_array_equal(blocks[0, 1], image[:5, 4:9].ravel())
    np.testing.assert_array_equal(blocks[1, 2], image[np.ix_([4, 5, 6, 7, 7], [8, 9, 9, 9, 9])].ravel())


def test_block_pca_is_a_pca_of_each_image():
    images = make_heads(1, 2).images
    expected = PCA(2).fit_transform(sample_blocks(images)[1].reshape(-1, 25))
    np.testing.assert_allclose(
        np.abs(BlockPCA(centre=True).fit_transform(images)[1]), np.abs(expected).ravel(), atol=1e-9
    )


def test_2dpca_is_a_pca_of_the_centred_columns():
    images = make_heads(2, 4).images
    columns = (images - images.mean(axis=0)).transpose(0, 2, 1).reshape(-1, 56)
    expected = PCA(3).fit_transform(columns).reshape(8, 46 * 3)
    np.testing.assert_allclose(np.abs(TwoDPCA(3, reduce="height").fit_transform(images)), np.abs(expected), atol=1e-9)


@pytest.mark.parametrize(("group", "voters"), [(1, 7), (2, 3000), (5, 4)])
def test_soft_knn_is_the_least_sum_of_logarithms(group, voters):
    random = np.random.RandomState(0)
    X, new = 30 * random.rand(300, voters, group), 30 * random.rand(8, voters, group)
    expected = [np.log1p(np.linalg.norm(X - x, axis=2)).sum(axis=1).argmin() for x in new]
    fitted = SoftKNN(group, "log").fit(X.reshape(300, -1), np.arange(300))
    assert fitted.predict(new.reshape(8, -1)).tolist() == expected


@pytest.mark.parametrize("offset", [0, 0.01])
def test_soft_knn_gives_a_tie_to_the_first_sample_however_it_is_rounded(offset):
    random = np.random.RandomState(0)
    points = random.rand(20, 6)
    X = np.tile(points, (20, 1)) + 1e-13 * random.randn(400, 6)
    assert SoftKNN(vote="log").fit(X, np.arange(400)).predict(points + offset).tolist() == list(range(20))


@pytest.mark.parametrize("classes", [2, 5])
def test_nn_and_svm_agree_with_scikit_learn(classes):
    random = np.random.RandomState(0)
    y = np.arange(300) % classes
    X = 4 * (random.randn(300, 9) + random.randn(classes, 9)[y])
    Z = X / X[:100].std()
    for ours, theirs in [
        (NearestNeighbor(), KNeighborsClassifier(1)),
        (LinearSVM(), SVC(kernel="linear", C=100, tol=1e-6)),
    ]:
        np.testing.assert_array_equal(ours.fit(X[:100], y[:100]).predict(X), theirs.fit(Z[:100], y[:100]).predict(Z))


def test_the_nonlinearity_rate_is_what_pca_leaves_unexplained():
    X = make_heads(4, 5).X
    left = 1 - np.cumsum(PCA().fit(X).explained_variance_ratio_)
    np.testing.assert_allclose(nonlinearity_rate(X, [0, 1, 7, 500]), [1, left[0], left[6], 0], atol=1e-10)


def test_the_nonlinearity_rate_of_orl(real):
    assert nonlinearity_rate(real("orl").resized(56, 46).X, [40, 50]).round(2).tolist() == [0.21, 0.18]


@pytest.mark.parametrize("block_size", [3, 9])
def test_an_images_own_axes_are_its_blocks_singular_vectors_whether_blocks_are_many_or_few(block_size):
    images = np.random.RandomState(0).rand(2, 20, 17)
    for image, found in zip(images, BlockPCA(block_size).fit_transform(images)):
        blocks = sample_blocks(image[None], block_size).reshape(-1, block_size**2)
        axes = fix_signs(np.linalg.svd(blocks - blocks.mean(axis=0))[2][:2].T)
        np.testing.assert_allclose(found, (blocks @ axes).ravel(), atol=1e-10)
