# %% [markdown]
# # Assignment 5: one labelled face per person, SDA against GPDA
#
# You have one named photograph of each person, and a heap of photographs without names. Can the heap help? SDA uses it
# to learn which images are neighbours. GPDA only asks how it is spread. You will build both, and find out what a
# neighbour graph really joins when the light varies.
#
# **It teaches** semi-supervised protocols, the cosine graph, the compact forms of SDA and GPDA, and how to test the
# assumption on which a method rests.
#
# **It assumes** assignments 1 and 4, whose code you may copy, and the notebooks `qiao/3_3_semi_supervised` and
# `qiao/4_1_why_locality_fails`. Equation numbers are Qiao, Zhang & Chen's, but our samples are *rows*.
#
# **How it works.** Allow about two hours. Fill in each function, and leave its arguments unchanged. The cell below it
# says "Passed." or gives a hint. For the marks, hidden checks then ask the same of other inputs. Build your answers
# from NumPy and SciPy: the finished methods of scikit-learn and `subspace_lab` draw the picture to aim for, but earn no
# marks. There are 16 marks for code and 4 for the written question. Before you hand in, restart the kernel and run all
# cells.

# %% tags=["parameters"]
# The course seed: it varies the data.
seed: int = 0
# quick uses 2 random splits, not 5.
profile: str = "paper"
# real uses 20 people of the frontal PIE faces.
data: str = "standin"

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np
from scipy.linalg import eigh

from subspace_lab.classroom import ask, close, new_figure, run_check, same_span, show

# %% [markdown]
# ## The picture to aim for
#
# Twenty people are lit from many sides. Each image is scaled to length 1, which removes its overall brightness.
# `draw_errors` takes a function that runs both methods once, with a given number of unlabelled images per person.

# %% tags=["picture"]
from sklearn.metrics import zero_one_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

from subspace_lab import GPDA, CompactSDA
from subspace_lab.data import load, make_heads
from subspace_lab.experiments import one_label_splits
from subspace_lab.papers import published
from subspace_lab.report import COLOURS, montage, show_image

if data == "standin":
    faces = make_heads(
        20, 30, (24, 24), seed=seed, pose=0.02, light=1.3, jitter=0.012, zoom=1.45
    )
else:
    faces = load("pie-frontal", data=data)
    chosen = np.random.default_rng(seed).choice(np.unique(faces.y), 20, replace=False)
    faces = faces.subset(np.isin(faces.y, chosen))
pixels, people = normalize(faces.X), faces.y
amounts, repeats = [1, 4, 9, 19], 2 if profile == "quick" else 5


def error_rate(projected, labelled, test):
    classifier = KNeighborsClassifier(1).fit(projected[labelled], people[labelled])
    return 1 - classifier.score(projected[test], people[test])


def draw_errors(caption, experiment):
    runs = [[experiment(amount, i) for amount in amounts] for i in range(repeats)]
    results = 100 * np.array(runs)
    mean, sd = results.mean(axis=0).T, results.std(axis=0, ddof=1).T
    fig, ax = new_figure("FFF;ABC", 7.4, 3.9, height_ratios=[1, 4])
    show_image(ax["F"], montage(faces.images[people == people[0]][:14]), "One person")
    paper = published("qiao/table3")
    for i, (name, marker) in enumerate([("compact SDA", "s"), ("GPDA", "o")]):
        style = dict(color=COLOURS[name], marker=marker, capsize=2, label=name)
        rows = paper[paper.method == name]
        ax["A"].errorbar(amounts, mean[i], sd[i], **style)
        ax["C"].errorbar(
            rows.unlabelled_per_subject.to_numpy(int),
            rows["mean"],
            rows.plus_minus,
            **style,
        )
    ax["B"].errorbar(amounts, mean[2], sd[2], color="0.3", marker="o", capsize=2)
    titles = {
        "A": "Test error here",
        "B": "The graph here",
        "C": "Table 3: 68 people of PIE",
    }
    for letter, title in titles.items():
        what = "weight that joins two people (%)" if letter == "B" else "error (%)"
        ax[letter].set(
            title=title,
            xlabel="unlabelled per person",
            ylabel=what,
            ylim=(0, 100),
            xticks=amounts,
        )
    ax["C"].set_xticks([*amounts, 29])
    ax["A"].legend()
    show(fig, f"{caption} Ours are means ± SD over {repeats} splits.", faces)


# %% tags=["picture"]
def library_experiment(amount, repeat):
    split = one_label_splits(people, amount, repeats, seed, pool=20)[repeat]
    seen = np.concatenate([split.train, split.unlabelled])
    labels = np.where(np.isin(seen, split.train), people[seen], -1)
    sda, other = (
        CompactSDA().fit(pixels[seen], labels),
        GPDA().fit(pixels[seen], labels),
    )
    edges = sda.graph_.tocoo()
    wrong = zero_one_loss(
        people[seen][edges.row], people[seen][edges.col], sample_weight=edges.data
    )
    projected = [model.transform(pixels) for model in (sda, other)]
    return *(error_rate(Y, split.train, split.test) for Y in projected), wrong


draw_errors("The aim, drawn with the library's estimators.", library_experiment)

# %% [markdown]
# ## 1. Three kinds of image (3 marks)
#
# For each person, draw at random one labelled image, `n_unlabelled` unlabelled ones and `n_test` for testing. No image
# may have two roles: a test image that also serves as an unlabelled one has helped to shape the projection.
#
# Take all randomness from `rng`, a NumPy `Generator`, so that a split can be repeated. The rows are not sorted by
# person.


# %% nbgrader={"grade": false, "grade_id": "split_roles", "locked": false, "schema_version": 3, "solution": true}
def split_roles(y, n_unlabelled, n_test, rng):
    """Return three flat arrays of row numbers: labelled, unlabelled and test."""
    # BEGIN SOLUTION
    shuffled = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    drawn = np.array([rows[: 1 + n_unlabelled + n_test] for rows in shuffled])
    unlabelled, test = drawn[:, 1 : 1 + n_unlabelled], drawn[:, 1 + n_unlabelled :]
    return drawn[:, 0], unlabelled.ravel(), test.ravel()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_split_roles", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    y = np.array([3, 8] * 7 + [8, 8] + [5] * 8)
    parts = {"the labelled": (3,), "the unlabelled": (6,), "the test rows": (9,)}
    draws = [
        ask(split_roles, y, 2, 3, np.random.default_rng(i), shape=parts)
        for i in range(10)
    ]
    for roles in draws:
        assert all(rows.dtype.kind in "iu" for rows in roles), (
            "Row numbers are whole numbers. Convert yours with `.astype(int)`."
        )
        for rows, n in zip(roles, (1, 2, 3)):
            assert close(np.sort(y[rows]), np.repeat([3, 5, 8], n)), (
                "Draw for each person apart, and return row numbers of y."
            )
        assert len(set(np.concatenate(roles))) == 18, (
            "An image has two roles. Shuffle once, and cut the result in three."
        )
    for name, role in zip(parts, zip(*draws)):
        assert len({tuple(sorted(rows)) for rows in role}) > 5, (
            f"Draw {name} at random too."
        )
    again = ask(split_roles, y, 2, 3, np.random.default_rng(0))
    assert all(map(close, again, draws[0])), "Take all randomness from rng."
    # BEGIN HIDDEN TESTS
    people = [2, 5, 6, 40]
    y = np.random.default_rng([seed, 1]).permutation(np.repeat(people, [9, 12, 8, 10]))
    parts = {"the labelled": (4,), "the unlabelled": (16,), "the test rows": (8,)}
    for i in range(20):
        roles = ask(split_roles, y, 4, 2, np.random.default_rng([seed, i]), shape=parts)
        assert len(set(np.concatenate(roles))) == 28, (
            "With 4 unlabelled and 2 test images, one has two roles. Cut one shuffle "
            "in three."
        )
        for rows, n in zip(roles, (1, 4, 2)):
            assert close(np.sort(y[rows]), np.repeat(people, n)), (
                "When the rows are in mixed order, someone gets too many images. Find "
                "each person's rows by their label."
            )
    # END HIDDEN TESTS


run_check(check, "split_roles")

# %% [markdown]
# ## 2. The cosine graph (3 marks)
#
# SDA measures likeness by the cosine of the angle between two images, taken as they are and not centred. Each image
# lists the $k$ others with the *largest* cosine. Two images are joined if either lists the other, and the weight is
# their cosine. All other entries are zero, those of the diagonal too.
#
# Pixels are never negative, so neither are the cosines. Do not count on the rows having length 1.


# %% nbgrader={"grade": false, "grade_id": "cosine_graph", "locked": false, "schema_version": 3, "solution": true}
def cosine_graph(X, k):
    """Return the symmetric matrix of weights S: (samples, samples)."""
    # BEGIN SOLUTION
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, -1)
    listed = np.zeros(cosines.shape, dtype=bool)
    np.put_along_axis(listed, np.argsort(-cosines, axis=1)[:, :k], True, axis=1)
    return np.where(listed | listed.T, cosines, 0)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_cosine_graph", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # The cosines are 0.8 (0-1), 0.6 (1-2) and 0 (0-2).
    S = ask(cosine_graph, np.array([[1.0, 0], [40, 30], [0, 2]]), 1, shape=(3, 3))
    assert close(np.diag(S), [0, 0, 0]), (
        "An image is not its own neighbour. List the largest cosines, without its own."
    )
    assert S.max() <= 1, (
        "A cosine is at most 1. Divide by both lengths, and do not add the two ends "
        "of an edge."
    )
    assert close(S[0, 1], 0.8), (
        "Image 0 lists image 1, which is far away but has the largest cosine. Do not "
        "centre."
    )
    assert close(S, [[0, 0.8, 0], [0.8, 0, 0.6], [0, 0.6, 0]]), (
        "One end listing the other gives the full weight, both ways."
    )
    X = np.array([[1.0, 0], [24, 7], [4, 3], [3, 4], [0, 2]])
    S = ask(cosine_graph, X, 2, shape=(5, 5))
    assert close(S[0], [0, 0.96, 0.8, 0, 0]), (
        "With k = 2, image 0 lists images 1 and 2, and no more. Use exactly k "
        "neighbours."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 2])
    for k in (2, 4):
        angles = rng.uniform(0, np.pi / 2, 14)
        X = np.c_[np.cos(angles), 0.6 * np.sin(angles), 0.8 * np.sin(angles)]
        S = ask(cosine_graph, X * rng.uniform(1, 9, (14, 1)), k, shape=(14, 14))
        apart = np.abs(angles[:, None] - angles)
        reach = np.sort(apart)[:, k]
        edges = (apart > 0) & (apart <= np.maximum.outer(reach, reach))
        assert close(S, np.cos(apart) * edges), (
            f"With k = {k} and rows of unequal length, the graph is wrong. Scale each "
            "row to length 1, and join two if either lists the other."
        )
    # END HIDDEN TESTS


run_check(check, "cosine_graph")

# %% [markdown]
# ## 3. The space of the labelled images (2 marks)
#
# With one image per class, each image is its own class mean. So $S_b = S_t$, and LDA's quotient is 1 wherever it is
# defined: the labels alone prefer no direction.
#
# About their mean, $l$ labelled images span only $l - 1$ dimensions, and outside these $S_t$ is zero. Both methods
# therefore work inside that span. Return the mean and any orthonormal basis of it.


# %% nbgrader={"grade": false, "grade_id": "labelled_frame", "locked": false, "schema_version": 3, "solution": true}
def labelled_frame(X_labelled):
    """From l rows, return the mean (features,) and the axes (features, l - 1)."""
    # BEGIN SOLUTION
    mean = X_labelled.mean(axis=0)
    return mean, np.linalg.svd(X_labelled - mean, full_matrices=False)[2][:-1].T
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_labelled_frame", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    X = np.array([[1.0, 5, 5], [3, 5, 5]])
    mean, axes = ask(labelled_frame, X, shape={"the mean": (3,), "the axes": (3, 1)})
    assert close(mean, [2, 5, 5]), (
        "The mean has one value per feature. Average down the rows."
    )
    assert same_span(axes, [[1], [0], [0]]), (
        "These two differ only in the first feature. Did you centre them?"
    )
    X = np.array([[1.0, 1, 0, 5], [2, 3, 2, 5], [0, 8, 1, 5]])
    mean, axes = ask(labelled_frame, X, shape={"the mean": (4,), "the axes": (4, 2)})
    assert close(mean, [1, 4, 1, 5]), "Return the mean of the rows, and nothing else."
    assert same_span(axes, [[1, -1], [2, 7], [2, 1], [0, 0]]), (
        "For three images, the axes miss their plane. `svd` returns V transposed, so "
        "its axes are rows."
    )
    assert close(axes.T @ axes, np.eye(2)), (
        "Each axis should have length 1, and be at right angles to the others."
    )
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng([seed, 3]).normal(4, 1, (6, 15))
    mean, axes = ask(labelled_frame, X, shape={"the mean": (15,), "the axes": (15, 5)})
    assert close(6 * mean, X.sum(axis=0)), (
        "For six images the mean is wrong. Average down the rows."
    )
    assert same_span(axes, (X[1:] - X[0]).T) and close(axes.T @ axes, np.eye(5)), (
        "For six images, the axes are no orthonormal basis of their span. Take the "
        "first five right singular vectors of the centred rows."
    )
    # END HIDDEN TESTS


run_check(check, "labelled_frame")

# %% [markdown]
# ## 4. Compact SDA (3 marks)
#
# From here on, `Z` holds all training images, labelled or not, in the coordinates of step 3. Eq. 8 looks for directions
# that spread the labelled images and keep the graph's neighbours together:
#
# $$\max_{\mathbf{v}} \; \frac{\mathbf{v}^T S_t \, \mathbf{v}}{\mathbf{v}^T Z^T L Z \, \mathbf{v}}.$$
#
# $S_t$ is the scatter of the *labelled* rows about their mean, and $L = D - S$ is the Laplacian of the graph on *all*
# rows. Solve it as in assignment 4.


# %% nbgrader={"grade": false, "grade_id": "compact_sda", "locked": false, "schema_version": 3, "solution": true}
def compact_sda(Z, labelled, S, d):
    """labelled holds row numbers of Z. Return d directions, as columns of length 1."""
    # BEGIN SOLUTION
    known = Z[labelled] - Z[labelled].mean(axis=0)
    V = eigh(known.T @ known, Z.T @ (np.diag(S.sum(axis=1)) - S) @ Z)[1][:, ::-1][:, :d]
    return V / np.linalg.norm(V, axis=0)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_compact_sda", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # Four labelled points on a cross.
    # One edge runs 4 along the first axis, and another 2 along the second.
    Z = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1], [5, 0], [0, 3]])
    S = np.zeros((6, 6))
    S[[0, 4, 2, 5], [4, 0, 5, 2]] = 1
    V = ask(compact_sda, Z, np.arange(4), S, 1, shape=(2, 1))
    assert not same_span(V, [[1], [0]]), (
        "That direction parts the neighbours most. Which end of the spectrum did you "
        "take?"
    )
    assert same_span(V, [[0], [1]]), (
        "S_t comes from the labelled rows only, and L from all of them."
    )
    Z = np.array(
        [[1.0, 4, -2, 0, 0, 3, 1], [0, 1, 1, 5, -2, 3, 1], [2, 0, -1, 1, 1, 4, -2]]
    ).T
    S = np.zeros((7, 7))
    S[[0, 1, 2, 3, 4], [1, 3, 5, 6, 5]] = [1, 0.5, 0.25, 2, 1]
    V = ask(compact_sda, Z, np.array([6, 0, 2, 4]), S + S.T, 2, shape=(3, 2))
    assert close(np.linalg.norm(V, axis=0), [1, 1]), (
        "Scale each direction, which is a column, to length 1."
    )
    assert same_span(V, [[1, 0], [0, 1], [-0.05547, -1.4135]]), (
        "On a case without symmetry the directions are wrong. S_t comes from the rows "
        "that `labelled` names, and from no others. L is D - S, with the weights. "
        "Give `eigh` both matrices."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    for d in (1, 3):
        Z, labelled = rng.normal(size=(20, 5)), rng.permutation(20)[:6]
        S = np.triu(rng.uniform(size=(20, 20)) ** 4, 1)
        Z -= Z[labelled].mean(axis=0)
        pairs = np.ndindex(20, 20)
        penalty = sum(S[i, j] * np.outer(Z[i] - Z[j], Z[i] - Z[j]) for i, j in pairs)
        V = ask(compact_sda, Z, labelled, S + S.T, d, shape=(5, d))
        assert same_span(V, eigh(np.cov(Z[labelled].T), penalty)[1][:, -d:]), (
            f"With 5 features, those are not the {d} best directions. Solve Eq. 8 as "
            "it stands, with no ridge."
        )
        assert close(np.linalg.norm(V, axis=0), np.ones(d)), (
            "Scale each direction, which is a column, to length 1."
        )
    # END HIDDEN TESTS


run_check(check, "compact_sda")

# %% [markdown]
# ## 5. GPDA (3 marks)
#
# Eq. 9 needs no graph. It looks for directions in which all the images spread widely, compared with the labelled ones:
#
# $$\max_{\mathbf{v}} \; \frac{\mathbf{v}^T S_{\text{all}} \, \mathbf{v}}{\mathbf{v}^T S_t \, \mathbf{v}}.$$
#
# $S_{\text{all}}$, which the paper writes $XX^T$, is the scatter of all rows of `Z` about *their own* mean. That is not
# the mean of the labelled rows. Note that $S_t$ has moved to the denominator.


# %% nbgrader={"grade": false, "grade_id": "gpda", "locked": false, "schema_version": 3, "solution": true}
def gpda(Z, labelled, d):
    """Return the d best directions, as columns of length 1: (features, d)."""
    # BEGIN SOLUTION
    known, everyone = Z[labelled] - Z[labelled].mean(axis=0), Z - Z.mean(axis=0)
    V = eigh(everyone.T @ everyone, known.T @ known)[1][:, ::-1][:, :d]
    return V / np.linalg.norm(V, axis=0)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_gpda", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    cross = [[1.0, 0], [-1, 0], [0, 1], [0, -1]]  # the labelled rows
    V = ask(gpda, np.array([*cross, [0, 3], [0, -3]]), np.arange(4), 1, shape=(2, 1))
    assert same_span(V, [[0], [1]]), (
        "The unlabelled rows spread along the second axis. Is your quotient upside "
        "down?"
    )
    V = ask(gpda, np.array([*cross, *[[4, 3], [4, -3]] * 4]), np.arange(4), 1)
    assert same_span(V, [[0], [1]]), (
        "A shift is not a spread. Centre all the rows on their own mean."
    )
    Z = np.array(
        [[1.0, 4, -2, 0, 0, 3, 1], [0, 1, 1, 5, -2, 3, 1], [2, 0, -1, 1, 1, 4, -2]]
    ).T
    V = ask(gpda, Z, np.array([6, 0, 2, 4]), 2, shape=(3, 2))
    assert close(np.linalg.norm(V, axis=0), [1, 1]), (
        "Scale each direction, which is a column, to length 1."
    )
    assert same_span(V, [[1, 0], [0, 1], [-0.09589, 0.66193]]), (
        "On a case without symmetry the directions are wrong. The numerator has all "
        "rows, and the denominator those that `labelled` names, about their own mean. "
        "Give `eigh` both matrices."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for d in (1, 3):
        Z, labelled = rng.normal(size=(20, 5)), rng.permutation(20)[:6]
        Z[labelled] += 2
        Z -= Z[labelled].mean(axis=0)
        V = ask(gpda, Z, labelled, d, shape=(5, d))
        assert same_span(V, eigh(np.cov(Z.T), np.cov(Z[labelled].T))[1][:, -d:]), (
            f"With 5 features, those are not the {d} best directions. Solve Eq. 9 as "
            "it stands, with no ridge."
        )
        assert close(np.linalg.norm(V, axis=0), np.ones(d)), (
            "Scale each direction, which is a column, to length 1."
        )
    # END HIDDEN TESTS


run_check(check, "gpda")

# %% [markdown]
# ## 6. Is the graph telling the truth? (2 marks)
#
# SDA rests on one assumption: that neighbours are the same person. In an experiment we know the hidden names, so we can
# check. Return the share of the graph's total weight that lies on edges between two different people.


# %% nbgrader={"grade": false, "grade_id": "wrong_share", "locked": false, "schema_version": 3, "solution": true}
def wrong_share(S, y):
    """y holds the true person of every row of S. Return a number from 0 to 1."""
    # BEGIN SOLUTION
    return S[y[:, None] != y].sum() / S.sum()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_wrong_share", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    S = np.array([[0, 0.9, 0], [0.9, 0, 0.3], [0, 0.3, 0]])
    share = ask(wrong_share, S, np.array([4, 4, 7]), shape=())
    assert not close(share, 0.5), "Add up weights; do not count edges."
    assert not close(share, 0.75), "That is the share within a person. Take the rest."
    assert close(share, 0.25), (
        "0.3 of the total 1.2 joins two people. Count both in the same way: once, or "
        "twice."
    )
    S = np.array([[0, 1, 2, 0], [1, 0, 3, 4], [2, 3, 0, 0], [0, 4, 0, 0]]) / 4
    assert close(ask(wrong_share, S, np.array([7, 4, 7, 2])), 0.8), (
        "With three people in mixed order, 2 of the total 2.5 is wrong. Compare the "
        "labels of every pair."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 6])
    for n in (8, 15):
        S = np.triu(rng.uniform(size=(n, n)), 1)
        y = rng.permutation(np.arange(n) % 3 + 2)
        within = sum(S[np.ix_(y == label, y == label)].sum() for label in set(y))
        assert close(ask(wrong_share, S + S.T, y, shape=()), 1 - within / S.sum()), (
            f"On a graph of {n} images the share is wrong. Divide the weight between "
            "different people by all the weight."
        )
    # END HIDDEN TESTS


run_check(check, "wrong_share")

# %% [markdown]
# ## Your picture
#
# Your splits are not the library's, and much depends on which image gets the label. So expect the trends of the picture
# at the top, but not its numbers. Both methods keep all 19 directions here. They differ only in how those directions
# are slanted, which changes the distances.


# %% tags=["picture"]
def my_experiment(amount, repeat):
    labelled, unlabelled, test = split_roles(
        people, amount, 10, np.random.default_rng([seed, repeat])
    )
    seen, first = np.concatenate([labelled, unlabelled]), np.arange(len(labelled))
    mean, axes = labelled_frame(pixels[labelled])
    Z, S = (pixels - mean) @ axes, cosine_graph(pixels[seen], 2)
    both = compact_sda(Z[seen], first, S, 19), gpda(Z[seen], first, 19)
    return *(error_rate(Z @ V, labelled, test) for V in both), wrong_share(
        S, people[seen]
    )


draw_errors("The same picture from your functions.", my_experiment)

# %% [markdown]
# Here is what the graph joins when each person has two images.

# %% tags=["picture"]
few = np.concatenate(split_roles(people, 1, 1, np.random.default_rng(seed))[:2])
partners = few[cosine_graph(pixels[few], 2).argmax(axis=1)]
fig, ax = new_figure("A", 7.4, 1.8)
show_image(
    ax["A"], montage(faces.images[np.concatenate([few[:12], partners[:12]])], 12)
)
same = np.where(people[few[:12]] == people[partners[:12]], "same", "other")
ax["A"].set_xticks((np.arange(12) + 0.5) * (faces.image_shape[1] + 2) - 1.5, same)
show(fig, "Twelve images above their nearest: the same person, or another.", faces)

# %% [markdown]
# ## 7. Written question (4 marks)
#
# In at most 150 words:
#
# 1. When unlabelled images are few, what do the graph's neighbours have in common, and what does Eq. 8 then do with
#    them? (2 marks)
# 2. How does the middle panel bear on the slope of compact SDA's curve? (1 mark)
# 3. Give one reason why your left panel neither confirms nor refutes the numbers of Table 3. (1 mark)

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 4, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - Mostly their lighting, not their person: the share of wrong weight is high, and the pairs of images show it.
# - Eq. 8 keeps joined images close, so it plays down differences between people and keeps those of lighting.
# - More images give each one a neighbour of the same person in similar light, so the wrong share falls, and SDA's error
#   tends to fall with it. GPDA has no graph to repair. Accept any reading that is true to the student's own curves.
# - Any one of: stand-in faces, if they were used; 20 people and not 68, which is an easier task; far fewer splits than
#   30; all directions kept, where the paper reports the best number of them.
