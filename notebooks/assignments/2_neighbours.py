# %% [markdown]
# # Assignment 2: neighbour graphs, LLE and Isomap, and how to break them
#
# A rolled-up surface, a *manifold*, is flat if you look closely enough. Isomap and LLE both unroll it by trusting only
# each point's nearest neighbours. You will build both on one graph, and then spoil the graph.
#
# **It teaches** neighbour graphs, distances along a graph, classical scaling, the two steps of LLE, and the two ways in
# which the number of neighbours can be wrong.
#
# **It assumes** assignment 1, linear systems, and the notebook `huang_yin/2_methods_manifolds`.
# Equation numbers are Huang & Yin's, but our samples are *rows*.
#
# **How it works.** Allow about two hours. Fill in each function, and leave its arguments unchanged. The cell below it
# says "Passed." or gives a hint. For the marks, hidden checks then ask the same of other inputs. Build your answers
# from NumPy and SciPy: the finished methods of scikit-learn and `subspace_lab` draw the picture to aim for, but earn no
# marks. There are 16 marks for code and 4 for the written question. Before you hand in, restart the kernel and run all
# cells.

# %% tags=["parameters"]
# The course seed: it varies the data.
seed: int = 0
# quick uses fewer images of the turning head.
profile: str = "paper"
# real uses the paper's single-person images.
data: str = "standin"

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial.distance import cdist, pdist

from subspace_lab.classroom import ask, close, new_figure, run_check, same_span, show

# %% [markdown]
# ## The picture to aim for
#
# `flat` holds each point's true place on a flat rectangle, and `roll` its place once that is rolled up in three
# dimensions. The methods see only `roll`.

# %% tags=["picture"]
from sklearn import manifold

generator = np.random.default_rng(seed)
# One point in each square of a grid.
along, across = np.indices((50, 12)).reshape(2, -1) + generator.uniform(size=(2, 600))
turn, height = np.sqrt(25 + 2.9 * along), 1.6 * across
roll = np.column_stack([turn * np.cos(turn), turn * np.sin(turn), height])
length = (turn * np.hypot(1, turn) + np.arcsinh(turn)) / 2  # along the spiral
flat = np.column_stack([length, height])


def draw_unrolled(caption, by_isomap, by_lle):
    fig, ax = new_figure("ABC", 7.4, 2.5, width_ratios=[1, 2, 1.2])
    panels = {"The roll, end on": roll, "Isomap": by_isomap, "LLE": by_lle}
    for axis, (title, points) in zip(ax.values(), panels.items()):
        dots = axis.scatter(points[:, 0], points[:, 1], 6, length, linewidths=0)
        axis.set(title=title, xticks=[], yticks=[], aspect="equal")
    fig.colorbar(dots, ax=fig.axes, label="true place along the roll")
    show(fig, caption, "a generated Swiss roll")


draw_unrolled(
    "The aim, drawn with scikit-learn and 10 neighbours.",
    manifold.Isomap(n_neighbors=10).fit_transform(roll),
    manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense").fit_transform(
        roll
    ),
)

# %% [markdown]
# ## 1. Find the neighbours (2 marks)
#
# For each row, list the $k$ nearest *other* rows by Euclidean distance, in any order. `cdist(X, X)` gives all
# distances.
#
# It is tempting to sort each row of distances and drop the first entry. But the Yale faces contain identical images,
# and among equal distances a point need not come first in its own list.


# %% nbgrader={"grade": false, "grade_id": "nearest", "locked": false, "schema_version": 3, "solution": true}
def nearest(X, k):
    """Return row numbers (samples, k): in row i, the k nearest points other than i."""
    # BEGIN SOLUTION
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    return np.argsort(distances, axis=1)[:, :k]
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_nearest", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    index = ask(nearest, np.array([[0.0], [1], [3], [7]]), 2, shape=(4, 2))
    assert 0 not in index[0], "A point is not its own neighbour. Leave it out."
    assert close(np.sort(index), [[1, 2], [0, 2], [0, 1], [1, 2]]), (
        "Return row numbers, of the nearest points."
    )
    index = ask(nearest, np.array([[0.0], [0], [5], [5]]), 1, shape=(4, 1))
    assert close(index, [[1], [0], [3], [2]]), (
        "A point's duplicate is its neighbour. Leave a point out by its row number."
    )
    index = ask(nearest, np.array([[0.0, 0], [3, 3], [0, 5], [1, 9]]), 1, shape=(4, 1))
    assert close(index[0], [1]), (
        "(3, 3) is nearer to the origin than (0, 5). Use the Euclidean distance, over "
        "all features."
    )
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng([seed, 1]).normal(size=(20, 4))
    X = np.vstack([X, X[:8]])
    index = ask(nearest, X, 5, shape=(28, 5)).astype(int)
    for i, (row, distances) in enumerate(zip(index, cdist(X, X))):
        assert len(set(row) - {i}) == 5, (
            "With k = 5 a row lists itself, or a point twice. Leave each point out by "
            "its row number."
        )
        assert distances[row].max() <= np.delete(distances, [i, *row]).min() + 1e-6, (
            "With k = 5 a nearer point was passed over. Sort each row of Euclidean "
            "distances upwards."
        )
    # END HIDDEN TESTS


run_check(check, "nearest")

# %% [markdown]
# ## 2. Walk along the graph (3 marks)
#
# Join two points if *either* lists the other, by an edge as long as the distance between them. Isomap's distance
# between any two points is then the length of the shortest path, or infinity if there is none.
#
# You may write Floyd's algorithm, as the paper does, or prepare a matrix for SciPy's `shortest_path`; read what it
# makes of zeros and of `directed`. From here on, no two points coincide.


# %% nbgrader={"grade": false, "grade_id": "geodesics", "locked": false, "schema_version": 3, "solution": true}
def geodesics(X, index):
    """index is as from `nearest`. Return the paths' lengths: (samples, samples)."""
    # BEGIN SOLUTION
    edges, rows = np.zeros((len(X), len(X))), np.arange(len(X))[:, None]
    edges[rows, index] = cdist(X, X)[rows, index]
    return shortest_path(edges, directed=False)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_geodesics", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # A corner: 0 and 1 list each other, and 2 lists 1.
    corner = np.array([[0.0, 0], [3, 0], [3, 4]])
    D = ask(geodesics, corner, np.array([[1], [0], [1]]), shape=(3, 3))
    assert close(D, D.T), (
        "An edge can be walked both ways, even if only one end lists the other."
    )
    assert not close(D[0, 2], 5), (
        "That is the straight line from 0 to 2, but they share no edge. Follow the "
        "edges."
    )
    assert not close(D[0, 2], 2), "Add up the lengths of the edges, not their number."
    assert close(D, [[0, 3, 7], [3, 0, 4], [7, 4, 0]]), (
        "From 0 to 2 is 3 + 4, and from a point to itself is 0."
    )
    D = ask(geodesics, corner, np.array([[1, 2], [0, 2], [1, 0]]), shape=(3, 3))
    assert close(D[0, 2], 5), (
        "Every neighbour in `index` gets an edge, as long as the Euclidean distance."
    )
    # A chain 0-3-4-2-1, and apart from it the pair 5-6.
    X = np.array([[0.0], [10], [6], [1], [3], [30], [32]])
    D = ask(geodesics, X, np.array([[3], [2], [4], [0], [3], [6], [5]]), shape=(7, 7))
    assert close(D[0, :5], [0, 10, 6, 1, 3]), (
        "A path of four edges was missed. In Floyd's algorithm, the point to go by is "
        "the outer loop."
    )
    assert np.isinf(D[:5, 5:]).all(), "Where there is no path, return `np.inf`."
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng([seed, 2]).normal(size=(14, 3))
    # A ring of 9, in which each lists the next, and apart from it a ring of 5.
    index = np.array([*range(1, 9), 0, *range(10, 14), 9])[:, None]
    expected = np.full((14, 14), np.inf)
    for ring in (slice(0, 9), slice(9, 14)):
        along = np.cumsum([0, *np.linalg.norm(X[ring] - X[index[ring, 0]], axis=1)])
        one_way = np.abs(along[:-1, None] - along[:-1])
        expected[ring, ring] = np.minimum(one_way, along[-1] - one_way)
    assert close(ask(geodesics, X, index, shape=(14, 14)), expected), (
        "On two separate rings the distances are wrong. Take the shorter way round, "
        "and infinity between the rings."
    )
    everyone = np.array([np.delete(np.arange(14), i) for i in range(14)])
    assert close(ask(geodesics, X, everyone, shape=(14, 14)), cdist(X, X)), (
        "When all points are neighbours, the paths are straight lines. Use every "
        "column of `index`."
    )
    # END HIDDEN TESTS


run_check(check, "geodesics")

# %% [markdown]
# ## 3. From distances to coordinates (3 marks)
#
# Classical multidimensional scaling (MDS) finds points that have given distances. Square each entry of $\mathbf{D}$,
# and centre the rows and the columns with $\mathbf{H} = \mathbf{I} - \frac{1}{N} \mathbf{1} \mathbf{1}^T$:
#
# $$\mathbf{B} = -\tfrac{1}{2} \mathbf{H} (\mathbf{D} \circ \mathbf{D}) \mathbf{H}.$$
#
# If the distances are Euclidean, $\mathbf{B}$ holds the inner products of the centred points, so
# $\mathbf{B} = \mathbf{Y} \mathbf{Y}^T$. Build $\mathbf{Y}$ from the $d$ largest eigenvalues and their eigenvectors.
# Distances along a graph also give negative eigenvalues; those are of no use, however large their size.


# %% nbgrader={"grade": false, "grade_id": "classical_scaling", "locked": false, "schema_version": 3, "solution": true}
def classical_scaling(D, d):
    """D is (samples, samples). Return points (samples, d) with such distances."""
    # BEGIN SOLUTION
    H = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-0.5 * H @ D**2 @ H)
    return vectors[:, ::-1][:, :d] * np.sqrt(values[::-1][:d])
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_classical_scaling", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    D = np.array([[0.0, 3, 7], [3, 0, 4], [7, 4, 0]])  # step 2's corner, straightened
    Y = ask(classical_scaling, D, 1, shape=(3, 1))
    assert np.ptp(Y) > 1e-4, (
        "All points coincide, or are NaN. Check the sign of B, and which end of the "
        "spectrum you took."
    )
    assert not close(np.linalg.norm(Y), 1), (
        "An eigenvector has length 1. What must it be multiplied by?"
    )
    assert close(pdist(Y), [3, 7, 4]), (
        "Did you square D, centre on both sides, and take the root of the eigenvalue?"
    )
    D = np.array([[0.0, 3, 5], [3, 0, 4], [5, 4, 0]])
    assert close(pdist(ask(classical_scaling, D, 2, shape=(3, 2))), [3, 5, 4]), (
        "A triangle does not come back with d = 2. Scale each column by the root of "
        "its own eigenvalue."
    )
    # Paths round a ring of 12 are not Euclidean.
    steps = np.abs(np.arange(12.0)[:, None] - np.arange(12))
    Y = ask(classical_scaling, np.minimum(steps, 12 - steps), 4, shape=(12, 4))
    waves = 2 * np.pi * np.arange(12)[:, None] / 12 * [1, 3]
    assert same_span(Y - Y.mean(axis=0), np.c_[np.cos(waves), np.sin(waves)]), (
        "You kept a negative eigenvalue. Sort by value and not by size, which rules "
        "out the SVD."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 3])
    points = np.linalg.qr(np.c_[np.ones(15), rng.normal(size=(15, 5))]).Q[:, 1:]
    points *= [9, 7, 5, 2, 1]
    for d in (2, 3):
        Y = ask(classical_scaling, cdist(points, points), d, shape=(15, d))
        assert close(pdist(Y), pdist(points[:, :d])), (
            f"For 15 points and d = {d}, the result should have the distances of their "
            "first d principal components. Use the d largest eigenvalues."
        )
    # END HIDDEN TESTS


run_check(check, "classical_scaling")

# %% [markdown]
# Steps 1 to 3 are Isomap. LLE uses the same neighbours in another way.
#
# ## 4. Rebuild each point from its neighbours (3 marks)
#
# Eq. 8 asks for the weights, summing to 1, with which a point's neighbours come closest to it. For point $i$, let
# $G_{ab} = (\mathbf{x}_a - \mathbf{x}_i) \cdot (\mathbf{x}_b - \mathbf{x}_i)$ over its neighbours $a$ and $b$. The
# error is $\mathbf{w}^T \mathbf{G} \mathbf{w}$, and a Lagrange multiplier shows that the best $\mathbf{w}$ is
# proportional to the solution of $\mathbf{G} \mathbf{w} = \mathbf{1}$.
#
# With more neighbours than features, $\mathbf{G}$ is singular. So always add `reg` times its trace to its diagonal.


# %% nbgrader={"grade": false, "grade_id": "lle_weights", "locked": false, "schema_version": 3, "solution": true}
def lle_weights(X, index, reg):
    """Return W (samples, samples). Row i sums to 1, and is 0 outside index[i]."""
    # BEGIN SOLUTION
    W = np.zeros((len(X), len(X)))
    for i, around in enumerate(index):
        offsets = X[around] - X[i]
        G = offsets @ offsets.T
        w = np.linalg.solve(G + reg * np.trace(G) * np.eye(len(G)), np.ones(len(G)))
        W[i, around] = w / w.sum()
    return W
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_lle_weights", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    X, index = np.array([[10.0], [11], [14]]), np.array([[1, 2], [0, 2], [0, 1]])
    W = ask(lle_weights, X, index, 1e-9, shape=(3, 3))
    assert close(W.sum(axis=1), [1, 1, 1]), "Scale each row to sum to 1."
    assert close(W[1], [0.75, 0, 0.25]), (
        "11 is 3/4 of 10 plus 1/4 of 14. Did you subtract the point from its "
        "neighbours?"
    )
    assert close(W[0], [0, 4 / 3, -1 / 3]), (
        "10 is 4/3 of 11 minus 1/3 of 14. Weights may be negative: keep their signs."
    )
    assert close(ask(lle_weights, X, index, 0.1)[1], [13 / 18, 0, 5 / 18]), (
        "Add reg times the trace to the diagonal."
    )
    X = np.array([[0.0, 0], [1, 0], [0, 2], [-1, -1]])
    index = np.array([[3, 1, 2], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
    assert close(ask(lle_weights, X, index, 1e-9)[0], [0, 0.4, 0.2, 0.4]), (
        "With three neighbours in a plane the weights are wrong. G has a row for each "
        "neighbour, in the order of `index`."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    for features, k, reg in [(3, 6, 1e-3), (8, 3, 0.05)]:
        X = rng.normal(4, 3, (12, features))
        others = [np.delete(np.arange(12), i) for i in range(12)]
        index = rng.permuted(others, axis=1)[:, :k]
        W = ask(lle_weights, X, index, reg, shape=(12, 12))
        for i, around in enumerate(index):
            offsets, w = X[around] - X[i], W[i, around]
            assert close([w.sum(), np.abs(W[i]).sum()], [1, np.abs(w).sum()]), (
                "Only the columns `index[i]` may have a weight, and those must sum to "
                "1."
            )
            slope = offsets @ (w @ offsets) + reg * np.sum(offsets**2) * w
            assert close(slope / slope[0], np.ones(k)), (
                f"With {k} neighbours and {features} features the weights are not the "
                "best. Always add reg times the trace, and then solve G w = 1."
            )
    # END HIDDEN TESTS


run_check(check, "lle_weights")

# %% [markdown]
# ## 5. Keep the weights, move the points (3 marks)
#
# Eq. 9 holds the weights fixed and looks for new coordinates that they rebuild well. For one column $\mathbf{y}$ of
# coordinates the cost is $\lVert \mathbf{y} - \mathbf{W} \mathbf{y} \rVert^2 = \mathbf{y}^T \mathbf{M} \mathbf{y}$.
# Find $\mathbf{M}$, and take the eigenvectors of least cost.
#
# The cheapest of all costs nothing and tells you nothing. Which is it, given that each row of $\mathbf{W}$ sums to 1?
# Leave it out.


# %% nbgrader={"grade": false, "grade_id": "lle_embedding", "locked": false, "schema_version": 3, "solution": true}
def lle_embedding(W, d):
    """Return the d useful eigenvectors of least cost, as columns: (samples, d)."""
    # BEGIN SOLUTION
    residual = np.eye(len(W)) - W
    return np.linalg.eigh(residual.T @ residual)[1][:, 1 : d + 1]
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_lle_embedding", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # Eight points, each halfway between its neighbours, should come out as a circle.
    W = (np.roll(np.eye(8), 1, axis=1) + np.roll(np.eye(8), -1, axis=1)) / 2
    Y, angle = ask(lle_embedding, W, 2, shape=(8, 2)), np.arange(8) * np.pi / 4
    assert np.ptp(Y, axis=0).min() > 1e-6, (
        "One column is the same for all points. Leave that eigenvector out."
    )
    assert same_span(Y, np.c_[np.cos(angle), np.sin(angle)]), (
        "Take the smallest eigenvalues, not the largest."
    )
    W = np.array([[0, 1, 0], [0.9, 0, 0.1], [0, 1, 0]])
    Y = ask(lle_embedding, W, 1, shape=(3, 1))
    assert close(Y.sum(), 0), (
        "Y should be orthogonal to the constant vector. W is not symmetric: check M's "
        "two factors."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for n, d in [(10, 2), (16, 3)]:
        basis = np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, n - 1))]).Q
        left = np.linalg.qr(rng.normal(size=(n, n))).Q
        W = (
            np.eye(n) - left * np.linspace(0, 2, n) @ basis.T
        )  # costs rise along `basis`
        assert same_span(ask(lle_embedding, W, d, shape=(n, d)), basis[:, 1 : d + 1]), (
            f"For {n} points and a W that is not symmetric, those are not the cheapest "
            "vectors. M is (I - W) transposed, times (I - W)."
        )
    # END HIDDEN TESTS


run_check(check, "lle_embedding")

# %% [markdown]
# ## Your picture
#
# It should match the one at the top, up to reflections.

# %% tags=["picture"]
around = nearest(roll, 10)
draw_unrolled(
    "The same picture from your functions.",
    classical_scaling(geodesics(roll, around), 2),
    lle_embedding(lle_weights(roll, around, 1e-3), 2),
)

# %% [markdown]
# The same three lines work on images. Here one head turns and nods, so its images lie near a curved manifold in the
# space of pixels.

# %% tags=["picture"]
from subspace_lab.data import load, make_heads
from subspace_lab.report import thumbnails

n_images = 150 if profile == "quick" else 400
if data == "standin":
    faces = make_heads(1, n_images, (32, 32), seed=seed, pose=0.9, light=0, jitter=0)
else:
    faces = load("isomap-faces", data=data)
    faces = faces.subset(
        np.random.default_rng(seed).permutation(len(faces.X))[:n_images]
    )
places = classical_scaling(geodesics(faces.X, nearest(faces.X, 8)), 2)

fig, ax = new_figure("A", 7, 4.4)
ax["A"].scatter(places[:, 0], places[:, 1], 6, "0.7", linewidths=0)
ax["A"].set(xlabel="coordinate 1", ylabel="coordinate 2")
thumbnails(ax["A"], places, faces.images)
show(fig, "Your Isomap of one head, with 8 neighbours.", faces)

# %% [markdown]
# ## 6. Break them (2 marks)
#
# A graph can fail in two ways. It can fall into **pieces**, with no path from one to another. Or it can have **short
# cuts**: edges between points that are close in the roll but far apart along it.
#
# Count both. Edges are as in step 2, so one that is listed from both ends counts once. You may use SciPy's
# `connected_components`.


# %% nbgrader={"grade": false, "grade_id": "diagnose", "locked": false, "schema_version": 3, "solution": true}
def diagnose(index, flat, limit):
    """Return the number of pieces, and that of edges longer than `limit` in `flat`."""
    # BEGIN SOLUTION
    joined = np.zeros((len(index), len(index)), dtype=bool)
    joined[np.arange(len(index))[:, None], index] = True
    joined |= joined.T
    too_long = joined & (cdist(flat, flat) > limit)
    return connected_components(joined)[0], np.sum(too_long) // 2
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_diagnose", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    parts = {"the pieces": (), "the short cuts": ()}
    # The edges are 0-1, 1-2 and 3-4, with the true lengths 1, 8 and 10.
    index, flat = np.array([[1], [0], [1], [4], [3]]), np.c_[[0.0, 1, 9, 20, 30]]
    pieces, cuts = ask(diagnose, index, flat, 5, shape=parts)
    assert pieces == 2, (
        "The pieces are {0, 1, 2} and {3, 4}. An edge joins its ends whichever of "
        "them lists it."
    )
    assert cuts == 2, (
        "1-2 and 3-4 are short cuts. Count each once, whether one end lists it or both."
    )
    index = np.array([[1, 2], [2, 3], [1, 3], [1, 2]])
    flat = np.array([[0.0, 0], [0, 9], [2, 11], [0, 15]])
    pieces, cuts = ask(diagnose, index, flat, 3.5, shape=parts)
    assert pieces == 1, "These four points are one piece. That number comes first."
    assert cuts == 4, (
        "Of five edges only 1-2 is within the limit. Use every column of `index`, and "
        "the Euclidean distance."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 6])
    for groups in (1, 4):  # rings of 7, in which some edges are listed twice
        first = np.repeat(np.arange(groups) * 7, 7)
        index = first[:, None] + (np.arange(7 * groups)[:, None] + [1, 2, 6]) % 7
        flat = rng.uniform(0, 10, (7 * groups, 2))
        edges = {frozenset((i, int(j))) for i, row in enumerate(index) for j in row}
        pieces, cuts = ask(diagnose, index, flat, 4, shape=parts)
        assert pieces == groups, (
            f"You count {pieces} pieces among {groups} separate rings. Follow every "
            "edge both ways."
        )
        assert cuts == sum(pdist(flat[list(edge)])[0] > 4 for edge in edges), (
            "With three neighbours each, the count of short cuts is wrong. Count each "
            "edge once."
        )
    # END HIDDEN TESTS


run_check(check, "diagnose")

# %% [markdown]
# Now try too few neighbours, too many, and a good number with four stray points between two layers of the roll.

# %% tags=["picture"]
strays = np.array(
    [[radius, 0, 9.6] for radius in np.linspace(2 * np.pi, 4 * np.pi, 6)[1:-1]]
)
cases = {
    "k = 2": (roll, 2),
    "k = 10": (roll, 10),
    "k = 40": (roll, 40),
    "k = 10 and 4 strays": (np.vstack([roll, strays]), 10),
}
fig, ax = new_figure("ABCD;EFGH", 7.4, 4)
for top, bottom, (title, (points, k)) in zip("ABCD", "EFGH", cases.items()):
    around = nearest(points, k)
    # A stray counts as its nearest point of the roll.
    true_places = flat[cdist(points, roll).argmin(axis=1)]
    pieces, cuts = diagnose(around, true_places, 25)
    ax[top].set_title(f"{title}\npieces: {pieces}\nshort cuts: {cuts}")
    embeddings = {bottom: lle_embedding(lle_weights(points, around, 1e-3), 2)}
    if pieces == 1:
        embeddings[top] = classical_scaling(geodesics(points, around), 2)
    else:
        ax[top].text(
            0.5, 0.5, "infinite distances", ha="center", transform=ax[top].transAxes
        )
    for letter, places in embeddings.items():
        dots = ax[letter].scatter(*places.T, 5, true_places[:, 0], linewidths=0)
for letter, axis in ax.items():
    axis.set(xticks=[], yticks=[], ylabel={"A": "Isomap", "E": "LLE"}.get(letter, ""))
fig.colorbar(dots, ax=fig.axes, label="true place along the roll")
show(fig, "Embeddings from one good graph and three bad.", "a generated Swiss roll")

# %% [markdown]
# ## 7. Written question (4 marks)
#
# In at most 150 words:
#
# 1. Explain LLE's picture at $k = 2$ from the eigenvalues of $\mathbf{M}$. (1 mark)
# 2. Why can four stray points among 600 bend the whole of Isomap's picture? (1 mark)
# 3. A face set has 40 people with 5 images each. What would you expect of its graph at $k = 3$ and at $k = 150$, and
#    what does Isomap turn into as $k$ reaches 199? (2 marks)

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 4, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - A vector that is constant on each piece costs nothing, so there are at least as many zero eigenvalues as pieces. The
#   chosen eigenvectors come from these, so they put each piece in an arbitrary place and say nothing of the roll.
# - Shortest paths seek out the bridge, so a few edges shorten the distances of a large share of all pairs, and
#   classical scaling fits all pairs at once.
# - At $k = 3$ most edges stay within a person, so the graph is likely to fall into pieces. At $k = 150$ most edges join
#   different people, and nothing about the graph is local.
# - With all pairs joined, the shortest path is the straight line, and classical scaling of Euclidean distances is PCA.
