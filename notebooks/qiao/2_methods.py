# %% [markdown]
# # Qiao, Zhang & Chen 2: five methods, one eigenproblem (Eqs. 1 to 7)
#
# Linear discriminant analysis (LDA) and its four variants RDA, LapLDA, SDA and GPDA have one form. Each looks for
# directions $\mathbf{w}$ that make the quotient
#
# $$J(\mathbf{w}) = \frac{\mathbf{w}^\top A\, \mathbf{w}}{\mathbf{w}^\top B\, \mathbf{w}}$$
#
# large, where the matrix $A$ measures what is wanted and $B$ what is penalised. For each method we draw the idea,
# derive $A$ and $B$, compute them for six points that you can check on paper, and then make the method fail. On the way
# we find that with every sample labelled, the paper's new method GPDA is plain LDA.
#
# You need eigenvectors and the gradient of a quadratic form. Samples are the rows of $X$ here, and its columns in the
# paper.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from scipy import linalg
from scipy.spatial.distance import cdist

from subspace_lab import GPDA, RDA, SDA, LapLDA, NearestNeighbor
from subspace_lab.data import sheets as stripes
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Positive,
    Profile,
    Seed,
    Width,
    check,
)
from subspace_lab.report import (
    BLACK,
    COLOURS,
    INDIGO,
    MARKERS,
    ORANGE,
    SILVER,
    SKY,
    legend_above,
)

# %% tags=["parameters"]
# Fixes the synthetic data.
seed: Seed = 0
# This notebook is the same in both profiles.
profile: Profile = "paper"
# Has no effect here: all data is synthetic.
data: DataMode = "auto"
# α in the worked examples.
alpha: Positive = 2.0
# SDA's β.
beta: Positive = 0.5
# k of the graph, as far as there are enough points.
n_neighbors: Count = 3
# σ of the graph.
sigma: Width = 1.5
# Labels per class for SDA and GPDA on the stripes.
n_labelled: Count = 4
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% [markdown]
# The next cell defines `show`, which prints matrices, `draw`, which plots directions, and `accuracy`, which scores them
# as in the [introduction](1_introduction.ipynb).

# %% tags=["hide-input"]
lab = LabBook("qiao/2_methods", profile, out_dir)
check(Seed, seed=seed)
check(Count, n_neighbors=n_neighbors, n_labelled=n_labelled)
check(Positive, alpha=alpha, beta=beta)
check(Width, sigma=sigma)
lab.runs_with(alpha=alpha, beta=beta, n_labelled=n_labelled)
lab.runs_with(n_neighbors=n_neighbors, sigma=sigma)
KINDS = {
    -1: dict(color=SILVER, marker="s", label="no label"),
    0: dict(color=SKY, marker="o", label="class 0"),
    1: dict(color=ORANGE, marker="^", label="class 1"),
}


def show(**arrays):
    for name, array in arrays.items():
        rounded = np.round(array, 2) + 0.0  # adding 0 turns -0 into 0
        print(name, "=", np.array2string(rounded, prefix=f"{name} = "))


def accuracy(fitted, X, y, X_test, y_test):
    classifier = NearestNeighbor().fit(fitted.transform(X[y >= 0]), y[y >= 0])
    return 100 * classifier.score(fitted.transform(X_test), y_test)


def panel(ax, name, fitted, X, y, test=()):
    for label in np.unique(y):
        size = 36 if np.sum(y == label) <= 10 else 7
        ax.scatter(*X[y == label].T, size, zorder=3, **KINDS[label])
    w, centre = fitted.components_[0], X.mean(axis=0)
    ax.axline(centre, centre + w, color=BLACK, label="direction")
    if hasattr(fitted, "graph_"):
        S = np.triu(fitted.graph_.toarray())
        style = dict(colors=INDIGO, linewidths=0.3 + 2 * S[S > 0], label="edge")
        if len(X) > 50:  # the points would hide their short edges
            style |= dict(linewidths=0.8, zorder=4)
        ax.add_collection(LineCollection(X[np.argwhere(S)], **style))
    title = f"{name}: {round(np.degrees(np.arctan2(w[1], w[0]))) % 180}°"
    if test:
        title += f", {accuracy(fitted, X, y, *test):.0f}% right"
    else:
        feet = np.outer(X @ w, w)
        style = dict(colors=BLACK, linestyles=":", linewidths=0.8, label="projection")
        ax.add_collection(LineCollection(np.stack([X, feet], axis=1), **style))
    width, height = np.abs(X).max(axis=0) + 1
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal")
    ax.set(xlim=(-max(width, height), max(width, height)), ylim=(-height, height))


def draw(methods, X, y, caption, test=()):
    fig, axes = plt.subplots(1, len(methods), figsize=(7.2, 2.9 if test else 3.2))
    for ax, (name, fitted) in zip(axes, methods.items()):
        panel(ax, name, fitted, X, y, test)
    legend_above(fig)
    lab.figure(fig, caption)


# %% [markdown]
# ## LDA (Eq. 1)
#
# ### The idea
#
# Take six points in the plane, three in each class. They are *centred*: their mean is zero, as all the formulas below
# assume.
#
# To project a point $\mathbf{x}$ on a direction $\mathbf{w}$ is to keep the number $z = \mathbf{w}^\top \mathbf{x}$.
# Which direction keeps the classes apart? The obvious one runs through the two class means. LDA [1] also asks that each
# class land in a tight group.

# %%
X = np.array([[1, 1], [2, 4], [3, 4], [-1, -1], [-2, -4], [-3, -4]], dtype=float)
y = np.array([1, 1, 1, 0, 0, 0])

lda = RDA(alpha=0).fit(X, y)  # the library's LDA
through_means = RDA(alpha=1e9).fit(X, y)  # the section on RDA says why
caption = "The six points, projected on two directions. Angles are from feature 1."
draw({"through the means": through_means, "LDA": lda}, X, y, caption)

# %% [markdown]
# On the left the means are far apart, but the two inner points land 2.8 from each other and 3.1 from the nearest of
# their own class. On the right they land nearer to their own.
#
# ### From the objective to the eigenproblem
#
# The spread of the projected points is $\sum_i z_i^2 = \mathbf{w}^\top S_t \mathbf{w}$. If each point were replaced by
# the mean $\boldsymbol\mu_c$ of its class, the spread would be $\mathbf{w}^\top S_b \mathbf{w}$. With $n_c$ points in
# class $c$, these *total* and *between-class scatter matrices* are
#
# $$S_t = \sum_i \mathbf{x}_i \mathbf{x}_i^\top = X^\top X, \qquad
# S_b = \sum_c n_c\, \boldsymbol\mu_c \boldsymbol\mu_c^\top .$$
#
# They are sums and not averages, which matters for the size of the penalties below. Their difference,
# $S_w = S_t - S_b$, is the scatter *within* the classes. Fisher's criterion, for directions that are the columns of
# $W$, is
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}{\operatorname{tr}(W^\top S_t W)}. \tag{1}$$
#
# The trace adds up the spreads of several directions, but until the last section we need only one. Then this is $J$
# with $A = S_b$ and $B = S_t$: the share of the spread that lies between the classes, from 0 to 1. To maximise any such
# quotient, set its gradient to zero:
#
# $$\nabla J = \frac{2}{\mathbf{w}^\top B \mathbf{w}} \bigl(A\mathbf{w} - J B\mathbf{w}\bigr) = 0.$$
#
# Writing $\lambda$ for the value of $J$ there gives the *generalised eigenproblem*
#
# $$A\mathbf{w} = \lambda B\mathbf{w}.$$
#
# So every eigenvalue is the quotient that its eigenvector reaches, and the best direction has the largest $\lambda$.
# This step serves all five methods.
#
# ### In NumPy


# %%
def scatters(X, y):
    """Sb and St of the rows, about the origin."""
    class_means = np.array([X[y == label].mean(axis=0) for label in y])  # one per row
    return class_means.T @ class_means, X.T @ X


def solve(A, B):
    """All λ of A w = λ B w, largest first, and the first w at unit length."""
    values, vectors = linalg.eigh(A, B)
    w = vectors[:, -1] / linalg.norm(vectors[:, -1])
    return values[::-1], w * np.sign(w[np.abs(w).argmax()])  # the sign is arbitrary


Sb, St = scatters(X, y)
values, w = solve(Sb, St)
show(Sb=Sb, St=St, eigenvalues=values, w=w, z=X @ w)

# %% [markdown]
# The class means are $\pm(2, 3)$, so the first entry of $S_b$ is $6 \cdot 2^2$. Along $\mathbf{w} = (1, 0)$ the
# quotient is $24/28$, the first eigenvalue. The second is zero, because $S_b$ has rank 1.
#
# That gives a short cut for two classes. With the means $\pm\boldsymbol\mu$,
# $S_b\mathbf{w}=6(\boldsymbol\mu^\top\mathbf{w})\boldsymbol\mu$ for any $\mathbf{w}$. So the eigenproblem makes
# $B\mathbf{w}$ a multiple of $\boldsymbol\mu$:
#
# $$\mathbf{w} \propto B^{-1} \boldsymbol\mu .$$
#
# Indeed $S_t$ times $(1, 0)$ is $(28, 42)$, a multiple of $(2, 3)$. The library's LDA, which is `RDA` with `alpha=0`,
# finds the same.


# %%
def against(fitted, values, w):
    """Print an estimator's λ and w, and their largest difference from ours."""
    theirs = np.append(fitted.eigenvalues_[0], fitted.components_[0])
    gap = np.abs(theirs - np.append(values[0], w)).max()
    show(library_eigenvalue=theirs[0], library_w=theirs[1:])
    print(f"largest difference from NumPy: {gap:.8f}")


against(lda, values, w)

# %% [markdown]
# ### Where it fails
#
# LDA is blind if the classes have the same mean, as a ring and its centre do. The paper is concerned with the opposite
# failure, overfitting. Give the six points further features that are pure noise.

# %%
noise = np.random.RandomState(seed).standard_normal((6, 3))
for count in range(4):
    noisy = RDA(alpha=0).fit(np.hstack([X, noise[:, :count]]), y)
    on_noise = np.sum(noisy.components_[0, 2:] ** 2)
    print(
        f"{2 + count} features: λ = {noisy.eigenvalues_[0]:.3f}, "
        f"and {on_noise:.0%} of the squared length of w is on noise"
    )

# %% [markdown]
# Each useless feature makes the criterion look better. With five features it reaches 1: each class has collapsed on a
# single value, which new points will not share. With six, $S_t$ would have no inverse. **Expect LDA to fail when the
# number of features approaches the number of samples.**
#
# ## RDA (Eq. 2)
#
# ### The idea
#
# The factor $S_t^{-1}$ magnifies the directions in which the training points vary least, and a small sample makes those
# look narrower than they are. Regularised discriminant analysis (RDA) [5] pretends that the points spread a little
# more, equally in all directions. The more it adds, the less the shape of the cloud counts.

# %%
rda = RDA(alpha=alpha).fit(X, y)
methods = {"LDA": lda, f"RDA, α = {alpha:g}": rda, "RDA, huge α": through_means}
draw(methods, X, y, "The six points, with RDA's direction for three values of α.")

# %% [markdown]
# ### From the objective to the eigenproblem
#
# RDA adds the squared length of the directions to the denominator, with a weight $\alpha$. This is called a *ridge*, or
# Tikhonov, penalty [11].
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}
# {\operatorname{tr}(W^\top S_t W) + \alpha \operatorname{tr}(W^\top W)} \tag{2}$$
#
# Since $\mathbf{w}^\top \mathbf{w} = \mathbf{w}^\top I \mathbf{w}$, the two terms merge into one matrix:
#
# $$S_b \mathbf{w} = \lambda (S_t + \alpha I) \mathbf{w}.$$
#
# Adding $\alpha I$ raises each eigenvalue $t$ of $S_t$ to $t + \alpha$, so $B$ always has an inverse. A direction with
# $t \gg \alpha$ hardly changes, and none is magnified by more than $1/\alpha$. For a huge $\alpha$, $B$ is nearly a
# multiple of $I$, and $\mathbf{w} \propto \boldsymbol\mu$.
#
# ### In NumPy

# %%
B = St + alpha * np.eye(2)
values, w = solve(Sb, B)
show(B=B, spectrum_of_St=linalg.eigvalsh(St), spectrum_of_B=linalg.eigvalsh(B))
show(eigenvalues=values, w=w)
against(rda, values, w)

# %% [markdown]
# Compare $\alpha$ with the *smallest* eigenvalue of $S_t$. An $\alpha$ of 2 looks small beside the entries of $S_t$,
# yet it more than triples that eigenvalue, and turns the direction a long way. By hand, $S_t + 2I$ times $(5, 3)$ is
# $(276, 414)$, again a multiple of $(2, 3)$.
#
# ### Where it fails
#
# RDA bets that directions of little variance are noise, and a mere change of units can make it lose. The
# [introduction](1_introduction.ipynb) has four horizontal stripes whose classes alternate. Take the middle two, which
# differ in feature 2, their height, and shrink that feature.

# %%
P, classes = stripes(60, 1, seed)  # all four, for training
test = stripes(200, 1, seed + 1)
middle, middle_test = np.abs(P[:, 1]) < 1, np.abs(test[0][:, 1]) < 1

for factor in (1, 0.1, 0.01):
    known = P[middle] * [1, factor], classes[middle]
    new = test[0][middle_test] * [1, factor], test[1][middle_test]
    plain = accuracy(RDA(alpha=0).fit(*known), *known, *new)
    ridged = accuracy(RDA(alpha=alpha).fit(*known), *known, *new)
    print(f"height × {factor:<4}  LDA {plain:.0f}% right, RDA {ridged:.0f}% right")

# %% [markdown]
# LDA does not depend on units, but RDA ignores the shrunken feature once its scatter sinks far below $\alpha$. **Expect
# RDA to fail when the useful features vary much less than the useless ones.** It suits pixels, which share one unit,
# but mixed measurements should be standardised first.
#
# ## LapLDA (Eqs. 3 to 5)
#
# ### The idea
#
# Laplacian LDA (LapLDA) [7] takes its penalty from the data: neighbours should stay close after the projection. Join
# each point to its nearest neighbours by *edges*, of which the shortest weigh most. A direction is penalised for the
# length that the edges have along it, so it turns to lie *across* the heavy ones.

# %%
k = min(n_neighbors, len(X) - 1)
laplda = LapLDA(alpha=alpha, n_neighbors=k, sigma=sigma).fit(X, y)
limit = LapLDA(alpha=1e9, n_neighbors=k, sigma=sigma).fit(X, y)
methods = {"LDA": lda, f"LapLDA, α = {alpha:g}": laplda, "LapLDA, huge α": limit}
caption = "The six points, with their graph and LapLDA's direction."
draw(methods, X, y, f"{caption} A thicker edge has a larger weight.")

# %% [markdown]
# The two shortest edges are horizontal, and LDA's direction keeps their whole length. To bring their ends together,
# LapLDA turns upwards.
#
# ### From the objective to the eigenproblem
#
# Two points are joined if either is among the other's $k$ nearest. Their edge has the *heat kernel* weight
#
# $$s_{ij} = \exp\bigl(-\lVert \mathbf{x}_i - \mathbf{x}_j \rVert^2 / 2\sigma^2\bigr), \tag{4}$$
#
# which fades once they are more than about $\sigma$ apart. All other pairs have $s_{ij} = 0$. The penalty adds up the
# squared projected lengths of the edges. Expand the square, and write $d_i = \sum_j s_{ij}$ for the total weight at a
# point:
#
# $$\begin{aligned}
# \tfrac12 \sum_{ij} s_{ij} (z_i - z_j)^2 &= \sum_i d_i z_i^2 - \sum_{ij} s_{ij} z_i z_j \\
# &= \mathbf{z}^\top (D - S)\, \mathbf{z}.
# \end{aligned}$$
#
# Here $D$ is diagonal and holds the $d_i$, and $L = D - S$ is the graph's *Laplacian*. As $\mathbf{z} = X\mathbf{w}$,
# the penalty is $\mathbf{w}^\top X^\top L X \mathbf{w}$, and it takes the place of the ridge:
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}
# {\operatorname{tr}(W^\top S_t W) + \alpha \operatorname{tr}(W^\top X^\top L X W)} \tag{5}$$
#
# The paper misprints $S_b$ for $S_t$ in this denominator and in Eq. 6's. The terms merge as before:
#
# $$S_b \mathbf{w} = \lambda (S_t + \alpha X^\top L X) \mathbf{w}.$$
#
# ### In NumPy

# %%
squared = cdist(X, X, "sqeuclidean")
rank = squared.argsort(axis=1, kind="stable").argsort(axis=1)  # 0 for the point itself
near = (rank >= 1) & (rank <= k)
S = np.where(near | near.T, np.exp(-squared / (2 * sigma**2)), 0)  # Eq. 4
L = np.diag(S.sum(axis=1)) - S
show(squared=squared, S=S, L=L)

# %% [markdown]
# The second and third points lie 1 apart, so with $\sigma = 1.5$ their weight is $e^{-1/4.5} \approx 0.8$. The graph
# never looks at a label, so it can join the first and fourth points, whose classes differ. The longest edges in the
# picture weigh so little that they print as 0.
#
# We compute the penalty on LDA's direction edge by edge and through $L$, and then solve.

# %%
z = X @ lda.components_[0]
show(edge_by_edge=np.sum(S * np.subtract.outer(z, z) ** 2) / 2, through_L=z @ L @ z)

R = X.T @ L @ X
values, w = solve(Sb, St + alpha * R)
show(R=R, eigenvalues=values, w=w)
against(laplda, values, w)

# %% [markdown]
# The two sums agree. The method sees the graph only through $R = X^\top L X$, the scatter matrix of the edges. If they
# pointed equally in all directions, $R$ would be a multiple of $I$ and `LapLDA` would be `RDA`.
#
# ### The same as a regression (Eq. 3)
#
# LapLDA's inventors wrote it as least squares [7, 12], on a matrix $Y$ whose column $c$ is $1/\sqrt{n_c}$ for the
# members of class $c$ and 0 elsewhere. The norm is the root of the sum of all squared entries:
#
# $$\min_W \lVert XW - Y \rVert_F^2 + \alpha \operatorname{tr}(W^\top X^\top L X W). \tag{3}$$
#
# The gradient is zero where $X^\top XW-X^\top Y+\alpha RW=0$. So $W=B^{-1}X^\top Y$, with the same $B$ as in Eq. 5.
# Column $c$ of $X^\top Y$ adds up the members of class $c$, so it is a multiple of $\boldsymbol\mu_c$. An eigenvector
# $\mathbf{w} = B^{-1} S_b \mathbf{w} / \lambda$ is also $B^{-1}$ times a mix of the class means. There are as many such
# eigenvectors as independent means, so the two forms span the same space.

# %%
Y = np.equal.outer(y, [0, 1]) / np.sqrt(np.bincount(y))
W = linalg.solve(St + alpha * R, X.T @ Y)
show(columns_at_unit_length=W / linalg.norm(W, axis=0), w=laplda.components_[0])

# %% [markdown]
# Both columns are $\mathbf{w}$, up to sign. With more classes the two forms give different coordinates in that space,
# so a nearest-neighbour classifier can answer differently. We use Eq. 5.
#
# ### Where it fails
#
# On the four stripes of the introduction, the vertical direction separates the classes. Can LapLDA find it from only
# four points per stripe?

# %%
sparse = stripes(4, 1, seed)
strong = LapLDA(alpha=1000, n_neighbors=min(n_neighbors, 15), sigma=sigma)
methods = {"LDA": RDA(alpha=0).fit(*sparse), "LapLDA, α = 1000": strong.fit(*sparse)}
caption = "Four stripes with four points each. The titles give the test accuracy."
draw(methods, *sparse, caption, test)

# %% [markdown]
# It cannot if a point's nearest neighbours are often in the next stripe, because such edges penalise the vertical
# direction. **Expect LapLDA to fail when the gaps within a class are as wide as the gaps between classes.** In many
# dimensions that [happens easily](4_1_why_locality_fails.ipynb).
#
# ## Explore: from LDA to RDA and to LapLDA
#
# At $\alpha = 0$ both methods are LDA. Predict which way each direction will turn on the well-filled stripes, and then
# move the slider.


# %% tags=["hide-input"]
def frame(a):
    fig, axes = plt.subplots(2, 2, figsize=(7.2, 3.9), height_ratios=[2.3, 1])
    both = {"RDA": RDA(alpha=a), "LapLDA": LapLDA(None, a, n_neighbors, sigma)}
    for (top, bottom), (name, method) in zip(axes.T, both.items()):
        panel(top, f"{name}, α = {a}", method.fit(P, classes), P, classes, test)
        z = method.transform(test[0])[:, 0]
        for label in (0, 1):
            counts = np.histogram(z[test[1] == label], np.linspace(-6, 6, 49))
            bottom.stairs(*counts, fill=True, color=KINDS[label]["color"], alpha=0.7)
        bottom.set(xlabel="position along the direction", ylabel="test samples")
        bottom.set(ylim=(0, 210), yticks=[0, 100, 200])
    legend_above(fig)
    return fig


caption = "RDA's and LapLDA's directions on the stripes, over the projected test set."
lab.explore(frame, [0, 10, 30, 100, 300, 1000, 10000], "α", caption, start=1000)

# %% [markdown]
# RDA turns towards the line through the class means, and its histograms stay mixed. LapLDA turns to cross its edges at
# a right angle. If those run along the stripes and weigh enough, the stripes come apart as four peaks.
#
# ## SDA (Eq. 6)
#
# ### The idea
#
# Learning from a few labelled samples and many unlabelled ones is called *semi-supervised*. Semi-supervised
# discriminant analysis (SDA) [8] divides the work: the labels say which classes must be kept apart, and a graph over
# all samples says which way the data run.
#
# Here are the stripes with only `n_labelled` labels per class. As in scikit-learn, −1 means "unlabelled".


# %%
def hide(labels):
    """Keep `n_labelled` labels per class, at least two, and set the others to -1."""
    order, few = np.random.RandomState(seed).permutation(len(labels)), labels.copy()
    for label in (0, 1):
        few[order[labels[order] == label][max(n_labelled, 2) :]] = -1
    return few


def with_and_without_graph(few):
    alone = RDA(alpha=beta).fit(P[few >= 0], few[few >= 0])
    sda = SDA(alpha=100, beta=beta, n_neighbors=n_neighbors, weight="heat", sigma=sigma)
    return {"RDA, labels alone": alone, "SDA, α = 100": sda.fit(P, few)}


few = hide(classes)
caption = f"The stripes with {np.sum(few >= 0)} labels, without and with a graph"
caption += " over all points."
draw(with_and_without_graph(few), P, few, caption, test)

# %% [markdown]
# The unlabelled points can reveal the stripes, but only a label can say which class a stripe is.

# %% [markdown] tags=["reference"]
# *In the reference run:* SDA finds the vertical direction. It still gets a quarter wrong, because no label fell on the
# top stripe.

# %% [markdown]
# ### From the objective to the eigenproblem
#
# SDA uses both penalties, the graph with the weight $\alpha$ and the ridge, whose weight was $\alpha$ in RDA, with
# $\beta$:
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}
# {\operatorname{tr}\bigl(W^\top (S_t + \alpha X^\top L X + \beta I)\, W\bigr)} \tag{6}$$
#
# We have merged the paper's three traces in the denominator, so the eigenproblem can be read off:
#
# $$S_b \mathbf{w} = \lambda (S_t + \alpha X^\top L X + \beta I) \mathbf{w}.$$
#
# $S_b$ and $S_t$ come from the *labelled* rows only, taken about the mean of all rows, which is our reading of the
# paper. $X$ and $L$ cover *all* rows.
#
# ### In NumPy
#
# We hide the labels of the two outermost points. The graph, and with it $R$, stays as it was.

# %%
y_few = np.array([1, 1, -1, 0, 0, -1])
labelled = y_few >= 0
Sb_few, St_few = scatters(X[labelled], y[labelled])
B = St_few + alpha * R + beta * np.eye(2)
values, w = solve(Sb_few, B)
show(Sb=Sb_few, St=St_few, B=B, eigenvalues=values, w=w)

sda = SDA(alpha=alpha, beta=beta, n_neighbors=k, weight="heat", sigma=sigma)
against(sda.fit(X, y_few), values, w)

# %% [markdown]
# The labelled class means are now $\pm(1.5, 2.5)$, so $S_b$ starts with $4 \cdot 1.5^2$. The hidden points appear in
# neither scatter, but they steer the direction as ends of the heaviest edges. (By default `SDA` picks and weights
# neighbours by the cosine of the angle between them, as the paper does on faces.)
#
# Give SDA every label and switch off one penalty or both, and the earlier methods come back.

# %%
for name, a, b, earlier in [
    ("LDA", 0, 0, lda),
    ("RDA", 0, alpha, rda),
    ("LapLDA", alpha, 0, laplda),
]:
    sda.set_params(alpha=a, beta=b).fit(X, y)
    gap = np.abs(sda.components_ - earlier.components_).max()
    print(f"SDA with α = {a:g} and β = {b:g} differs from {name} by {gap:.8f}")

# %% [markdown]
# ### Where it fails
#
# SDA needs dense samples, as LapLDA does. But even a clean graph misleads if the groups that it finds are not the
# classes. Keep the same points, and let the classes be left and right.

# %%
sides = hide((P[:, 0] > 0).astype(int))
sides_test = test[0], (test[0][:, 0] > 0).astype(int)
caption = "The same stripes and graph, but the classes are the left and the right half."
draw(with_and_without_graph(sides), P, sides, caption, sides_test)

# %% [markdown] tags=["reference"]
# *In the reference run:* SDA gives nearly the same direction as before, and now does worse than the labels alone.

# %% [markdown]
# **Expect SDA to fail when neighbours share something other than their class.** Faces are such a case: the nearest
# image often shows another person under the same light.
#
# ## GPDA (Eq. 7)
#
# ### The idea
#
# If SDA does well, is that the graph's merit, or would any use of the unlabelled samples do? To find out, the authors
# made globality preserving discriminant analysis (GPDA). It has no graph, and rewards variance as principal component
# analysis (PCA) does [13]. It favours directions in which *all* samples spread widely compared with the *labelled*
# ones.

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.2, 3.3))
panel(ax, f"GPDA, α = {alpha:g}", GPDA(alpha=alpha).fit(P, few), P, few, test)
circle = np.column_stack([f(np.linspace(0, 2 * np.pi, 100)) for f in (np.cos, np.sin)])
for name, rows, line in [("all", P, "-"), ("labelled", P[few >= 0], "--")]:
    ellipse = 1.5 * circle @ linalg.cholesky(np.cov(rows.T, bias=True))
    ax.plot(*ellipse.T, line, color=COLOURS["GPDA"], label=f"spread of {name}")
fig.legend(loc="outside right upper")
caption = "GPDA on the stripes with the same labels as before. The ellipses show"
lab.figure(fig, f"{caption} 1.5 standard deviations of all points and of the labelled.")

# %% [markdown]
# Project both ellipses on a line. The reward is largest where the solid one's shadow is longest, relative to the dashed
# one's. That depends on which points got a label, and not on the stripes.

# %% [markdown] tags=["reference"]
# *In the reference run:* The labels missed the top stripe, so by luck GPDA's direction is steep. But it is still tilted
# enough to mix the stripes.

# %% [markdown]
# ### From the objective to the eigenproblem
#
# A reward goes in the numerator. With the centred rows of all samples in $X$, and the scatters from the labelled rows
# about their own mean,
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W) + \alpha \operatorname{tr}(W^\top X^\top X W)}
# {\operatorname{tr}(W^\top S_t W)} \tag{7}$$
#
# This time it is the numerator's terms that merge:
#
# $$(S_b + \alpha X^\top X) \mathbf{w} = \lambda S_t \mathbf{w}.$$
#
# With $l$ labelled rows, $S_t$ has a rank of at most $l - 1$. To make it invertible, GPDA first reduces the data to at
# most $l-1$ principal components of all rows [14].
#
# ### In NumPy

# %%
Sb_few, St_few = scatters(X[labelled] - X[labelled].mean(axis=0), y[labelled])
A = Sb_few + alpha * X.T @ X
values, w = solve(A, St_few)
show(A=A, B=St_few, eigenvalues=values, w=w, z=X @ w)
against(GPDA(alpha=alpha).fit(X, y_few), values, w)

# %% [markdown]
# In `z` the two hidden points, the third and the sixth, lie further out than the labelled four, as the reward asks. The
# eigenvalues are no longer shares, and may exceed 1.
#
# What if no label is hidden? Then $X^\top X = S_t$, and the eigenproblem becomes
#
# $$S_b \mathbf{w} = (\lambda - \alpha) S_t \mathbf{w}.$$
#
# This is LDA's, with $\alpha$ added to every eigenvalue and no eigenvector moved.

# %%
for a in (0, 1, 100):
    gpda = GPDA(alpha=a).fit(X, y)
    print(f"α = {a:<3}  λ = {gpda.eigenvalues_[0]:6.2f}", end="  ")
    show(w=gpda.components_[0])

# %% [markdown]
# **With every sample labelled, `GPDA` is plain LDA for every $\alpha$.** The paper does not say so. In its [Table
# 2](3_2_supervised.ipynb) all samples are labelled, so the GPDA column there shows LDA, and says nothing about the
# reward.
#
# ### Where it fails
#
# Here two clouds differ in feature 1 alone, and the labelled samples happen to be nearly alike in feature 2.

# %%
cloud = np.repeat([0, 1], 200)
C = np.random.RandomState(seed).standard_normal((400, 2))
C[:, 0] += 4 * cloud - 2
(C, C_test), cloud = (C[::2], C[1::2]), cloud[::2]

level = np.abs(C[:, 1]) < 0.1  # only these get a label
some = np.where(level, cloud, -1)
methods = {
    "RDA, labels alone": RDA(alpha=beta).fit(C[level], cloud[level]),
    f"GPDA, α = {alpha:g}": GPDA(alpha=alpha).fit(C, some),
}
caption = "Two clouds side by side, with labels only on points at mid-height."
draw(methods, C, some, caption, (C_test, cloud))

# %% [markdown]
# All points vary in feature 2 and the labelled ones hardly do. So unless $\alpha$ is tiny, GPDA picks that useless
# direction. **Expect GPDA to fail when the labelled samples miss a source of variation that is not the class.**
#
# ## Side by side
#
# | Method | Wanted, $A$ | Penalised, $B$ | Fails when |
# |---|---|---|---|
# | LDA | $S_b$ | $S_t$ | samples are few for the features |
# | RDA | $S_b$ | $S_t + \alpha I$ | the useful features vary little |
# | LapLDA | $S_b$ | $S_t + \alpha X^\top L X$ | edges join different classes |
# | SDA | $S_b$ | $S_t + \alpha X^\top L X + \beta I$ | the graph's groups are not the classes |
# | GPDA | $S_b + \alpha X^\top X$ | $S_t$ | the labelled samples are untypical |
#
# The picture follows all four directions on the stripes as $\alpha$ grows.

# %% tags=["hide-input"]
cases = {
    "RDA": (RDA(), classes, "-"),
    "LapLDA": (LapLDA(n_neighbors=n_neighbors, sigma=sigma), classes, "-"),
    "SDA": (
        SDA(beta=beta, n_neighbors=n_neighbors, weight="heat", sigma=sigma),
        few,
        "--",
    ),
    "GPDA": (GPDA(), few, "--"),
}
fig, ax = plt.subplots(figsize=(6.5, 3.2))
alphas, ends = np.logspace(-3, 5, 25), []
for name, (method, labels, line) in cases.items():
    path = [method.set_params(alpha=a).fit(P, labels).components_[0, 0] for a in alphas]
    tilts = np.degrees(np.arcsin(np.abs(path)))
    style = dict(color=COLOURS[name], marker=MARKERS[name], markevery=3, label=name)
    ax.plot(alphas, tilts, line, **style)
    ends.append(f"{name} {tilts[-1]:.0f}°")
ax.set(xscale="log", xlabel="α", ylabel="tilt from vertical (degrees)", ylim=(-3, 93))
fig.legend(loc="outside right upper")
caption = "How far each direction is from the best one, against α."
lab.figure(fig, f"{caption} The dashed methods have {np.sum(few >= 0)} labels.")
lab.say(f"At the largest α the tilts are: {', '.join(ends)}.")

# %% [markdown]
# The two methods with a graph end vertical if its edges run along the stripes and weigh enough. Each penalty starts to
# matter at a different $\alpha$, because their matrices differ in scale. So the experiments choose $\alpha$ for each
# method separately.
#
# ## More classes and more features
#
# With $C$ classes, $S_b$ is made of $C$ means whose weighted sum is zero, so its rank is at most $C-1$. We keep the
# leading $C-1$ eigenvectors, each at unit length, as the columns of $W$; the paper leaves both number and length open.
# Strictly, these vectors maximise $\operatorname{tr}\bigl[(W^\top B W)^{-1} W^\top A W\bigr]$, which equals the ratio
# of traces only for one direction. Like the paper, we write the ratio and compute the eigenvectors.
#
# With the 8298 features of the paper's text data, each scatter matrix would take half a gigabyte. But a part of
# $\mathbf{w}$ at right angles to all samples adds nothing to the numerator, and cannot lower the denominator. So the
# solution lies in the span of the samples: rotate into it, solve a small problem, and rotate back. Here is RDA on three
# classes of ten points with 200 features.

# %%
three = np.repeat([0, 1, 2], 10)
wide = np.random.RandomState(seed).standard_normal((30, 200)) + three[:, None]
wide -= wide.mean(axis=0)

Q = linalg.orth(wide.T, rcond=1e-9)  # axes of the span, as columns
Sb_small, St_small = scatters(wide @ Q, three)
values, w_small = solve(Sb_small, St_small + alpha * np.eye(len(St_small)))
Sb_full, St_full = scatters(wide, three)
_, w_full = solve(Sb_full, St_full + alpha * np.eye(200))

print(f"a problem of size {len(St_small)} in place of {len(St_full)}")
show(first_eigenvalues=values[:4], cosine_with_full=abs(Q @ w_small @ w_full))
show(cosine_with_library=abs(RDA(alpha=alpha).fit(wide, three).components_[0] @ w_full))

# %% [markdown]
# Three classes give two eigenvalues above zero. A cosine of 1 means the same first direction as the full problem's.
#
# ## Things to try
#
# All other parameters stay at their defaults.
#
# **1. Divide by the within-class scatter,** as many books do. Try `solve(Sb, St - Sb)` on the six points. What changes?
#
# <details><summary>Answer</summary>
#
# The direction is again (1, 0), and the eigenvalue is 6 instead of 6/7. Each $\lambda$ becomes
# $\lambda / (1 - \lambda)$, which grows with $\lambda$, so the eigenvectors keep their order.
#
# </details>
#
# **2. Set `sigma = 0.3`, and then `100`.** Where does LapLDA's direction on the six points go?
#
# <details><summary>Answer</summary>
#
# With 0.3 it falls from 48° back to LDA's 0°, since even the shortest edge weighs only 0.004. With 100 all edges weigh
# nearly 1, and it turns to 63°. So $\sigma$ both weighs the edges against each other and scales the penalty, as
# $\alpha$ does.
#
# </details>
#
# **3. Set `n_labelled = 6`.** Does SDA get all the stripes right?
#
# <details><summary>Answer</summary>
#
# Yes, every stripe now has a label. SDA goes from 75% to 100%, and RDA only from 63% to 73%.
#
# </details>
#
# ## References
#
# The numbers are those of the paper's own list.
#
# - [1] Belhumeur, Hespanha and Kriegman (1997). Eigenfaces vs. Fisherfaces: recognition using class specific linear
#   projection. *IEEE Transactions on Pattern Analysis and Machine Intelligence* 19(7), 711–720.
# - [5] Friedman (1989). Regularized discriminant analysis. *Journal of the American Statistical Association* 84(405),
#   165–175.
# - [7] Chen, Ye and Li (2007). Integrating global and local structures: a least squares framework for dimensionality
#   reduction. *CVPR*.
# - [8] Cai, He and Han (2007). Semi-supervised discriminant analysis. *ICCV*.
# - [11] Tikhonov et al. (1977). *Solution of Ill-posed Problems*. Winston & Sons.
# - [12] Ye (2007). Least squares linear discriminant analysis. *ICML*.
# - [13] Turk and Pentland (1991). Eigenfaces for recognition. *Journal of Cognitive Neuroscience* 3(1), 71–86.
# - [14] Yang and Yang (2003). Why can LDA be performed in PCA transformed space? *Pattern Recognition* 36(2), 563–566.
