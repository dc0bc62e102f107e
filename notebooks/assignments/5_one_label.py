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
# gives a hint if something is wrong; for the marks, hidden checks then try other inputs. Build your answers from NumPy
# and SciPy: the finished methods of scikit-learn and `subspace_lab` draw the picture to aim for, but earn no marks.
# There are 16 marks for code and 4 for the written question. Before you hand in, restart the kernel and run all cells.

# %% tags=["parameters"]
seed: int = 0  # The course seed: it varies the data.
profile: str = "paper"  # quick uses 2 random splits, not 5.
data: str = "standin"  # real uses 20 people of the frontal PIE faces.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np
from scipy.linalg import eigh

from subspace_lab.classroom import ask, close, new_figure, same_span, show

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
    faces = make_heads(20, 30, (24, 24), seed=seed, pose=0.02, light=1.3, jitter=0.012, zoom=1.45)
else:
    faces = load("pie-frontal", data=data)
    faces = faces.subset(np.isin(faces.y, np.random.default_rng(seed).choice(np.unique(faces.y), 20, replace=False)))
pixels, people = normalize(faces.X), faces.y
amounts, repeats = [1, 4, 9, 19], 2 if profile == "quick" else 5


def error_rate(projected, labelled, test):
    return 1 - KNeighborsClassifier(1).fit(projected[labelled], people[labelled]).score(projected[test], people[test])


def draw_errors(caption, experiment):
    results = 100 * np.array([[experiment(amount, repeat) for amount in amounts] for repeat in range(repeats)])
    mean, sd = results.mean(axis=0).T, results.std(axis=0, ddof=1).T
    fig, ax = new_figure("FFF;ABC", 10, 4.2, height_ratios=[1, 3.6])
    show_image(ax["F"], montage(faces.images[people == people[0]][:14]), "One person")
    paper = published("qiao/table3")
    for i, (name, marker) in enumerate([("compact SDA", "s"), ("GPDA", "o")]):
        style = dict(color=COLOURS[name], marker=marker, capsize=2, label=name)
        rows = paper[paper.method == name]
        ax["A"].errorbar(amounts, mean[i], sd[i], **style)
        ax["C"].errorbar(rows.unlabelled_per_subject.to_numpy(int), rows["mean"], rows.plus_minus, **style)
    ax["B"].errorbar(amounts, mean[2], sd[2], color="0.3", marker="o", capsize=2)
    titles = {"A": "Test error here", "B": "The graph here", "C": "Published: Table 3, 68 people of PIE"}
    for letter, title in titles.items():
        what = "weight that joins two people (%)" if letter == "B" else "error (%)"
        ax[letter].set(title=title, xlabel="unlabelled images per person", ylabel=what, ylim=(0, 100), xticks=amounts)
    ax["C"].set_xticks([*amounts, 29])
    ax["A"].legend()
    show(fig, f"{caption} Ours are means ± SD over {repeats} splits.", faces)


# %% tags=["picture"]
def library_experiment(amount, repeat):
    split = one_label_splits(people, amount, repeats, seed, pool=20)[repeat]
    seen = np.concatenate([split.train, split.unlabelled])
    labels = np.where(np.isin(seen, split.train), people[seen], -1)
    sda, other = CompactSDA().fit(pixels[seen], labels), GPDA().fit(pixels[seen], labels)
    edges = sda.graph_.tocoo()
    wrong = zero_one_loss(people[seen][edges.row], people[seen][edges.col], sample_weight=edges.data)
    return *(error_rate(model.transform(pixels), split.train, split.test) for model in (sda, other)), wrong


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
    """Return three flat arrays of row numbers: the labelled, the unlabelled and the test images."""
    # BEGIN SOLUTION
    drawn = np.array(
        [rng.permutation(np.flatnonzero(y == label))[: 1 + n_unlabelled + n_test] for label in np.unique(y)]
    )
    return drawn[:, 0], drawn[:, 1 : 1 + n_unlabelled].ravel(), drawn[:, 1 + n_unlabelled :].ravel()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_split_roles", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    y = np.array([3, 8] * 7)
    draws = [ask(split_roles, y, 2, 3, np.random.default_rng(i)) for i in range(10)]
    for roles in draws:
        assert [np.shape(rows) for rows in roles] == [(2,), (4,), (6,)], (
            "Two people give 2, 4 and 6 rows, in flat arrays."
        )
        assert all(np.mean(y[rows] == 3) == 0.5 for rows in roles), (
            "Draw for each person apart, and return row numbers."
        )
        assert len(set(np.concatenate(roles))) == 12, (
            "An image has two roles. Shuffle once, and cut the result in three."
        )
    assert len({tuple(sorted(roles[0])) for roles in draws}) > 1, "The labelled images should be drawn at random too."
    assert close(ask(split_roles, y, 2, 3, np.random.default_rng(0))[2], draws[0][2]), "Take all randomness from rng."
    # BEGIN HIDDEN TESTS
    y = np.random.default_rng([seed, 1]).permutation(np.repeat([2, 5, 6, 40], [9, 12, 8, 10]))
    draws = [ask(split_roles, y, 4, 2, np.random.default_rng([seed, i])) for i in range(20)]
    for roles in draws:
        assert len(set(np.concatenate(roles))) == 28
        assert all(close(np.sort(y[rows]), np.repeat([2, 5, 6, 40], n)) for rows, n in zip(roles, (1, 4, 2)))
    assert all(len({tuple(sorted(rows)) for rows in role}) > 5 for role in zip(*draws))
    # END HIDDEN TESTS
    print("Passed.")


check()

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
    S = ask(cosine_graph, np.array([[1.0, 0], [40, 30], [0, 2]]), 1)  # the cosines are 0.8 (0-1), 0.6 (1-2) and 0 (0-2)
    assert close(np.diag(S), [0, 0, 0]), "An image is not its own neighbour."
    assert S.max() <= 1, "A cosine is at most 1. Divide by both lengths, and do not add the two ends of an edge."
    assert close(S[0, 1], 0.8), "Image 0 lists image 1, which is far away but has the largest cosine. Do not centre."
    assert close(S, [[0, 0.8, 0], [0.8, 0, 0.6], [0, 0.6, 0]]), (
        "One end listing the other gives the full weight, both ways."
    )
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 2])
    for k in (2, 4):
        angles = rng.uniform(0, np.pi / 2, 14)
        X = rng.uniform(1, 9, (14, 1)) * np.column_stack([np.cos(angles), 0.6 * np.sin(angles), 0.8 * np.sin(angles)])
        apart = np.abs(angles[:, None] - angles)
        reach = np.sort(apart)[:, k]
        assert close(ask(cosine_graph, X, k), np.cos(apart) * ((apart > 0) & (apart <= np.maximum.outer(reach, reach))))
    # END HIDDEN TESTS
    print("Passed.")


check()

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
    """From l rows, return their mean (features,) and orthonormal axes (features, l - 1) that span them about it."""
    # BEGIN SOLUTION
    mean = X_labelled.mean(axis=0)
    return mean, np.linalg.svd(X_labelled - mean, full_matrices=False)[2][:-1].T
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_labelled_frame", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    mean, axes = ask(labelled_frame, np.array([[1.0, 5, 5], [3, 5, 5]]))
    assert close(mean, [2, 5, 5]), "The mean has one value per feature."
    assert axes.shape == (3, 1), f"Two images span one direction, as a column, but the shape is {axes.shape}."
    assert same_span(axes, [[1], [0], [0]]), "These two differ only in the first feature. Did you centre them?"
    assert close(axes.T @ axes, [[1]]), "Each axis should have length 1."
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng([seed, 3]).normal(4, 1, (6, 15))
    mean, axes = ask(labelled_frame, X)
    assert close(6 * mean, X.sum(axis=0)) and same_span(axes, (X[1:] - X[0]).T) and close(axes.T @ axes, np.eye(5))
    # END HIDDEN TESTS
    print("Passed.")


check()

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
    """labelled holds row numbers of Z. Return the d best directions, as columns of length 1: (features, d)."""
    # BEGIN SOLUTION
    known = Z[labelled] - Z[labelled].mean(axis=0)
    V = eigh(known.T @ known, Z.T @ (np.diag(S.sum(axis=1)) - S) @ Z)[1][:, ::-1][:, :d]
    return V / np.linalg.norm(V, axis=0)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_compact_sda", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # Four labelled points on a cross. One edge runs 4 along the first axis, and another 2 along the second.
    Z = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1], [5, 0], [0, 3]])
    S = np.zeros((6, 6))
    S[[0, 4, 2, 5], [4, 0, 5, 2]] = 1
    V = ask(compact_sda, Z, np.arange(4), S, 1)
    assert V.shape == (2, 1), f"Expected one column of 2 features, but the shape is {V.shape}."
    assert not same_span(V, [[1], [0]]), (
        "That direction parts the neighbours most. Which end of the spectrum did you take?"
    )
    assert same_span(V, [[0], [1]]), "S_t comes from the labelled rows only, and L from all of them."
    assert close(np.linalg.norm(V), 1), "Scale each direction to length 1."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    for d in (1, 3):
        Z, labelled, upper = (
            rng.normal(size=(20, 5)),
            rng.permutation(20)[:6],
            np.triu(rng.uniform(size=(20, 20)) ** 4, 1),
        )
        Z -= Z[labelled].mean(axis=0)
        price = sum(upper[i, j] * np.outer(Z[i] - Z[j], Z[i] - Z[j]) for i, j in np.ndindex(20, 20))
        V = ask(compact_sda, Z, labelled, upper + upper.T, d)
        assert same_span(V, eigh(np.cov(Z[labelled].T), price)[1][:, -d:]) and close(
            np.linalg.norm(V, axis=0), np.ones(d)
        )
    # END HIDDEN TESTS
    print("Passed.")


check()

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
    V = ask(gpda, np.array([*cross, [0, 3], [0, -3]]), np.arange(4), 1)
    assert V.shape == (2, 1), f"Expected one column of 2 features, but the shape is {V.shape}."
    assert same_span(V, [[0], [1]]), "The unlabelled rows spread along the second axis. Is your quotient upside down?"
    assert close(np.linalg.norm(V), 1), "Scale each direction to length 1."
    V = ask(gpda, np.array([*cross, *[[4, 3], [4, -3]] * 4]), np.arange(4), 1)
    assert same_span(V, [[0], [1]]), "A shift is not a spread. Centre all the rows on their own mean."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for d in (1, 3):
        Z, labelled = rng.normal(size=(20, 5)), rng.permutation(20)[:6]
        Z[labelled] += 2
        Z -= Z[labelled].mean(axis=0)
        V = ask(gpda, Z, labelled, d)
        assert same_span(V, eigh(np.cov(Z.T), np.cov(Z[labelled].T))[1][:, -d:])
        assert close(np.linalg.norm(V, axis=0), np.ones(d))
    # END HIDDEN TESTS
    print("Passed.")


check()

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
    share = ask(wrong_share, np.array([[0, 0.9, 0], [0.9, 0, 0.3], [0, 0.3, 0]]), np.array([4, 4, 7]))
    assert not close(share, 0.5), "Add up weights; do not count edges."
    assert not close(share, 0.75), "That is the share within a person."
    assert close(share, 0.25), "0.3 of the total 1.2 joins two people. Count both in the same way: once, or twice."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 6])
    for n in (8, 15):
        upper, y = np.triu(rng.uniform(size=(n, n)), 1), rng.permutation(np.arange(n) % 3 + 2)
        within = sum(upper[np.ix_(y == label, y == label)].sum() for label in set(y))
        assert close(ask(wrong_share, upper + upper.T, y), 1 - within / upper.sum())
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## Your picture
#
# Your splits are not the library's, and much depends on which image gets the label. So expect the trends of the picture
# at the top, but not its numbers. Both methods keep all 19 directions here. They differ only in how those directions
# are slanted, which changes the distances.


# %% tags=["picture"]
def my_experiment(amount, repeat):
    labelled, unlabelled, test = split_roles(people, amount, 10, np.random.default_rng([seed, repeat]))
    seen, first = np.concatenate([labelled, unlabelled]), np.arange(len(labelled))
    mean, axes = labelled_frame(pixels[labelled])
    Z, S = (pixels - mean) @ axes, cosine_graph(pixels[seen], 2)
    both = compact_sda(Z[seen], first, S, 19), gpda(Z[seen], first, 19)
    return *(error_rate(Z @ V, labelled, test) for V in both), wrong_share(S, people[seen])


draw_errors("The same picture from your functions.", my_experiment)

# %% [markdown]
# Here is what the graph joins when each person has two images.

# %% tags=["picture"]
few = np.concatenate(split_roles(people, 1, 1, np.random.default_rng(seed))[:2])
partners = few[cosine_graph(pixels[few], 2).argmax(axis=1)]
fig, ax = new_figure("A", 10, 2)
show_image(ax["A"], montage(faces.images[np.concatenate([few[:12], partners[:12]])], 12))
same = np.where(people[few[:12]] == people[partners[:12]], "same", "other")
ax["A"].set_xticks((np.arange(12) + 0.5) * (faces.image_shape[1] + 2) - 1.5, same)
show(fig, "Twelve images above their nearest neighbours, which show the same person or another.", faces)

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
