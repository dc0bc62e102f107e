# %% [markdown]
# # Assignment 1: eigenfaces, reconstruction and the nonlinearity rate
#
# A face of a few thousand pixels can be redrawn from a few dozen numbers. You will find those numbers, measure what
# they leave out, and decide whether that measure deserves the name that Huang & Yin give it.
#
# **It teaches** PCA from the singular value decomposition, reconstruction, the nonlinearity rate, and why a method is
# judged on data that it has not seen.
#
# **It assumes** NumPy's broadcasting, eigenvectors and the SVD; the PCA part of the notebook `huang_yin/2_methods`; and
# `huang_yin/4_nonlinearity`. Equation numbers are Huang & Yin's, but our samples are *rows*.
#
# **How it works.** Allow about two hours. Fill in each function, and leave its arguments unchanged. The cell below it
# gives a hint if something is wrong; for the marks, hidden checks then try other inputs. Build your answers from NumPy
# and SciPy: the finished methods of scikit-learn and `subspace_lab` draw the picture to aim for, but earn no marks.
# There are 16 marks for code and 4 for the written question. Before you hand in, restart the kernel and run all cells.

# %% tags=["parameters"]
seed: int = 0  # The course seed: it varies the data.
profile: str = "paper"  # quick draws the curves through fewer points.
data: str = "standin"  # real uses the ORL faces.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np

from subspace_lab.classroom import ask, close, new_figure, same_span, show

# %% [markdown]
# ## The picture to aim for
#
# We learn from 30 people and keep 10 others aside as strangers. Each row of `known` and `strangers` is one image.

# %% tags=["picture"]
from sklearn.decomposition import PCA
from sklearn.metrics import mean_squared_error

from subspace_lab.data import load, make_heads
from subspace_lab.report import montage, show_image

faces = make_heads(40, 6, (42, 35), seed=seed) if data == "standin" else load("orl", data=data).resized(42, 35)
aside = np.isin(faces.y, np.random.default_rng(seed).choice(np.unique(faces.y), 10, replace=False))
known, strangers = faces.X[~aside], faces.X[aside]
sizes = [1, 10, 50, 150] if profile == "quick" else [1, 5, 10, 20, 50, 100, 150]


def draw_eigenfaces(caption, mean, axes, redrawn, on_known, on_strangers):
    fig, ax = new_figure("AC;BC", 10, 3.1, width_ratios=[2, 1])
    patterns = [0.5 + v / (2 * np.abs(v).max()) for v in axes.T[:7]]
    for letter, rows, title in [
        ("A", [mean, *patterns], "The mean face and the first seven eigenfaces"),
        ("B", [strangers[0], *redrawn], f"A stranger, and the same redrawn with d = {', '.join(map(str, sizes))}"),
    ]:
        show_image(ax[letter], montage(np.reshape(rows, (-1, *faces.image_shape))), title)
    ax["C"].plot(sizes, on_known, "o-", label="known faces (nonlinearity rate)")
    ax["C"].plot(sizes, on_strangers, "s-", label="strangers")
    ax["C"].set(xscale="log", xlabel="dimensions kept, d", ylabel="share of the scatter left out", ylim=(0, 1.1))
    ax["C"].legend(loc="upper right")
    show(fig, caption, faces)


# %% tags=["picture"]
pca = PCA(max(sizes), svd_solver="full").fit(known)
copies = [pca.inverse_transform(pca.transform(strangers) * (np.arange(max(sizes)) < d)) for d in sizes]
worst = mean_squared_error(strangers, np.tile(pca.mean_, (len(strangers), 1)))
draw_eigenfaces(
    "The aim, drawn with scikit-learn's PCA.",
    pca.mean_,
    pca.components_.T,
    [copy[0] for copy in copies],
    [1 - pca.explained_variance_ratio_[:d].sum() for d in sizes],
    [mean_squared_error(strangers, copy) / worst for copy in copies],
)

# %% [markdown]
# ## 1. Centre the faces (2 marks)
#
# All faces look much alike, so what tells them apart is how each departs from the mean face,
# $\bar{\mathbf{x}} = \frac{1}{N} \sum_i \mathbf{x}_i$. Return that mean, and the rows with the mean taken away.


# %% nbgrader={"grade": false, "grade_id": "centre", "locked": false, "schema_version": 3, "solution": true}
def centre(X):
    """X is (samples, features). Return the mean (features,) and the centred rows (samples, features)."""
    # BEGIN SOLUTION
    mean = X.mean(axis=0)
    return mean, X - mean
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_centre", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    mean, centred = ask(centre, np.array([[1.0, 10], [2, 20], [6, 30]]))
    assert mean.shape == (2,), "The mean face has one value per pixel. Over which axis did you average?"
    assert close(mean, [3, 20]), "The mean of these three rows is (3, 20)."
    assert close(centred, [[-2, -10], [-1, 0], [3, 10]]), "Subtract the mean from each row, and do not rescale."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 1])
    for shape in [(7, 7), (3, 12)]:
        X = rng.normal(5, 2, shape)
        mean, centred = ask(centre, X)
        assert close(centred.sum(axis=0), np.zeros(shape[1])) and close(centred + mean, X)
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 2. Find the eigenfaces (4 marks)
#
# Eq. 1 asks for the $d$ orthonormal directions that keep most of the centred data. They are the eigenvectors of the
# scatter matrix $\mathbf{S} = \sum_i (\mathbf{x}_i - \bar{\mathbf{x}})(\mathbf{x}_i - \bar{\mathbf{x}})^T$ with the
# largest eigenvalues.
#
# $\mathbf{S}$ has a row and a column for every pixel, and you can do without it. If the centred rows have the SVD
# $\mathbf{U} \boldsymbol{\Sigma} \mathbf{V}^T$, write $\mathbf{S}$ in terms of these three. Where are its eigenvectors,
# and what are its eigenvalues? See `np.linalg.svd` and its argument `full_matrices`.
#
# Put the most important direction first, or your picture will differ. The checks look only at the subspace.


# %% nbgrader={"grade": false, "grade_id": "principal_axes", "locked": false, "schema_version": 3, "solution": true}
def principal_axes(X, d):
    """X is not yet centred. Return V (features, d), whose orthonormal columns are the first d principal axes."""
    # BEGIN SOLUTION
    _, _, Vt = np.linalg.svd(centre(X)[1], full_matrices=False)
    return Vt[:d].T
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_principal_axes", "locked": true, "points": 4, "schema_version": 3, "solution": false}
def check():
    # A cross far from the origin: long in the first coordinate, short in the second, flat in the third.
    X = np.array([[3.0, 0, 50], [-3, 0, 50], [0, 1, 50], [0, -1, 50]])
    V = ask(principal_axes, X, 1)
    assert V.shape == (3, 1), f"Expected one column of 3 features, but the shape is {V.shape}."
    assert not same_span(V, [[0], [0], [1]]), (
        "That is the flat direction. Did you centre? Does your solver sort upwards?"
    )
    assert same_span(V, [[1], [0], [0]]), "The first axis should lie along the long arm of the cross."
    assert close(V.T @ V, [[1]]), "Each axis should have length 1."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 2])
    for n, features, d in [(30, 6, 2), (9, 40, 4)]:
        scores = np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 6))]))[0][:, 1:]  # centred, orthonormal
        planted = np.linalg.qr(rng.normal(size=(features, 6)))[0]
        V = ask(principal_axes, scores * [9, 7, 5, 3, 2, 1] @ planted.T + rng.normal(0, 5, features), d)
        assert same_span(V, planted[:, :d]) and close(V.T @ V, np.eye(d))
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 3. Redraw a face (3 marks)
#
# Eq. 2 turns a face into $d$ numbers and Eq. 3 turns them back. The paper takes its data to be centred already. With
# the mean written out,
#
# $$\mathbf{y} = \mathbf{V}^T (\mathbf{x} - \bar{\mathbf{x}}), \qquad \mathbf{x}' = \bar{\mathbf{x}} + \mathbf{V}
# \mathbf{y}.$$
#
# Do this for all rows at once. The rows need not be those from which the mean and the axes came.


# %% nbgrader={"grade": false, "grade_id": "reconstruct", "locked": false, "schema_version": 3, "solution": true}
def reconstruct(X, mean, V):
    """Return each row of X redrawn from its coordinates along the columns of V: (samples, features)."""
    # BEGIN SOLUTION
    return mean + (X - mean) @ V @ V.T
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_reconstruct", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    # The line through (1, 2) along the first coordinate.
    redrawn = ask(reconstruct, np.array([[4.0, 7], [0, 1]]), np.array([1.0, 2]), np.array([[1.0], [0]]))
    assert not close(redrawn, [[3, 0], [-1, 0]]), "Add the mean back at the end."
    assert not close(redrawn, [[4, 0], [0, 0]]), "The line passes through the mean, not through the origin."
    assert not close(redrawn, [[4, 4], [0, 4]]), "Use the mean that you are given, not the mean of these rows."
    assert close(redrawn, [[4, 2], [0, 2]]), "Each point should land on the nearest point of the line."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 3])
    basis, mean = np.linalg.qr(rng.normal(size=(8, 8)))[0], rng.normal(3, 1, 8)
    inside, outside = mean + rng.normal(size=(5, 3)) @ basis[:, :3].T, rng.normal(size=(5, 5)) @ basis[:, 3:].T
    assert close(ask(reconstruct, inside + outside, mean, basis[:, :3]), inside)
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 4. The nonlinearity rate (3 marks)
#
# With the eigenvalues $\lambda_1 \ge \lambda_2 \ge \dots$ of $\mathbf{S}$, Eq. 18 is the share of the scatter that $d$
# axes leave out:
#
# $$\mathrm{NLR} = 1 - \frac{\lambda_1 + \dots + \lambda_d}{\lambda_1 + \dots + \lambda_n}.$$
#
# Work out the rate of step 2's cross at $d = 1$ on paper first.


# %% nbgrader={"grade": false, "grade_id": "nonlinearity_rate", "locked": false, "schema_version": 3, "solution": true}
def nonlinearity_rate(X, d):
    """Return Eq. 18 for the rows of X, which are not yet centred: a number from 0 to 1."""
    # BEGIN SOLUTION
    eigenvalues = np.linalg.svd(centre(X)[1], compute_uv=False) ** 2
    return 1 - eigenvalues[:d].sum() / eigenvalues.sum()
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_nonlinearity_rate", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    rate = ask(nonlinearity_rate, np.array([[3.0, 0, 50], [-3, 0, 50], [0, 1, 50], [0, -1, 50]]), 1)
    assert not close(rate, 0.9), "That is the share that is kept."
    assert not close(rate, 0.25), "Singular values are not eigenvalues of the scatter matrix."
    assert not close(rate, 1), "Nothing is kept. Did you take the smallest eigenvalues?"
    assert close(rate, 0.1), "The cross has the eigenvalues 18, 2 and 0. Did you centre it?"
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    for n, features, d in [(25, 5, 2), (8, 30, 3), (8, 30, 5)]:
        scores = np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 5))]))[0][:, 1:]
        shares = np.sort(rng.dirichlet(np.full(5, 8)))[::-1]
        X = 7 * scores * np.sqrt(shares) @ np.linalg.qr(rng.normal(size=(features, 5)))[0].T + rng.normal(
            0, 5, features
        )
        assert close(ask(nonlinearity_rate, X, d), shares[d:].sum())
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 5. Try it on strangers (4 marks)
#
# The rate describes the very faces that chose the axes, and $N$ faces always fit into $N - 1$ dimensions. A fairer
# question is how much of *other* faces is left out:
#
# $$\frac{\sum_{\text{test}} \lVert \mathbf{x} - \mathbf{x}' \rVert^2}{\sum_{\text{test}} \lVert
# \mathbf{x} - \bar{\mathbf{x}} \rVert^2}.$$
#
# The axes and the mean $\bar{\mathbf{x}}$ come from the training rows alone. Use your functions above. You can test
# yourself: what must this equal when the test rows are the training rows?


# %% nbgrader={"grade": false, "grade_id": "held_out_error", "locked": false, "schema_version": 3, "solution": true}
def held_out_error(X_train, X_test, d):
    """Return the share of the test rows' scatter about the training mean that d training axes leave out."""
    # BEGIN SOLUTION
    mean, _ = centre(X_train)
    redrawn = reconstruct(X_test, mean, principal_axes(X_train, d))
    return np.sum((X_test - redrawn) ** 2) / np.sum((X_test - mean) ** 2)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_held_out_error", "locked": true, "points": 4, "schema_version": 3, "solution": false}
def check():
    # The training rows lie on a level line through (0, 5). The test rows are 3 along it, and 4 above or below.
    error = ask(held_out_error, np.array([[-1.0, 5], [1, 5]]), np.array([[3.0, 9], [3, 1]]), 1)
    assert not (close(error, 0) or close(error, 0.36)), "Too good to be true: were the axes fitted on the test rows?"
    assert not close(error, 1), "Measure the scatter about the training mean, not the test mean."
    assert not close(error, 0.8), "Square the distances."
    assert close(error, 0.64), "Each test row is 5 from the mean and 4 from the line. Fit on the training rows only."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for d in (1, 3):
        basis, mean = np.linalg.qr(rng.normal(size=(6, 6)))[0], rng.normal(0, 5, 6)
        arms = np.diag([6.0, 5, 4, 3, 2, 1])
        coordinates = rng.normal(1, 1, (9, 6)) * [1, 1, 1, 9, 9, 9]  # the test rows spread in other directions
        error = ask(held_out_error, mean + np.vstack([arms, -arms]) @ basis.T, mean + coordinates @ basis.T, d)
        assert close(error, np.sum(coordinates[:, d:] ** 2) / np.sum(coordinates**2))
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## Your picture
#
# It should match the one at the top, except that an eigenface may come out as its negative.

# %% tags=["picture"]
mean_face, eigenfaces = centre(known)[0], principal_axes(known, max(sizes))
draw_eigenfaces(
    "The same picture from your functions.",
    mean_face,
    eigenfaces,
    [reconstruct(strangers[:1], mean_face, eigenfaces[:, :d])[0] for d in sizes],
    [nonlinearity_rate(known, d) for d in sizes],
    [held_out_error(known, strangers, d) for d in sizes],
)

# %% [markdown]
# Now two sets whose shape we know, both with ten features. One is a circle, which is curved everywhere. The other is a
# round Gaussian cloud, which is not curved at all.

# %% tags=["picture"]
generator = np.random.default_rng(seed)
angle = generator.uniform(0, 2 * np.pi, 500)
circle = np.column_stack([np.cos(angle), np.sin(angle)]) @ np.linalg.qr(generator.normal(size=(10, 2)))[0].T
for name, points in {"circle": circle, "cloud": generator.normal(size=(500, 10))}.items():
    print(
        f"{name:>6}: the rate is", ", ".join(f"{abs(nonlinearity_rate(points, d)):.2f} at d = {d}" for d in (1, 2, 5))
    )

# %% [markdown]
# ## 6. Written question (4 marks)
#
# Huang & Yin call a data set highly nonlinear when its rate is above 0.3. In at most 150 words:
#
# 1. Use the circle and the cloud to say what the rate measures, and what it does not. (2 marks)
# 2. Why does the strangers' curve end above the other, and which of the two would you use to choose $d$ for a system
#    that will meet new people? (2 marks)

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 4, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - The rate is the variance outside the best flat subspace of $d$ dimensions, whatever its cause.
# - It does not measure curvature, shown with both examples: the circle is curved but scores 0 at $d = 2$, and the cloud
#   has no curvature but scores far above 0.3 there.
# - The axes were chosen to fit the known faces, their noise and personal traits included, so that curve must reach 0 by
#   $d = N - 1$. Strangers have components outside the span of the known faces.
# - The strangers' curve, because it estimates the error on new people. Accept a separate validation set of people.
