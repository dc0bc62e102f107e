# %% [markdown]
# # Qiao, Zhang & Chen 2: four methods, one eigenproblem (Eqs. 1 to 7)
#
# RDA, LapLDA, SDA and GPDA have four names and one form. Each looks for directions $\mathbf{w}$ that make a quotient
# $\mathbf{w}^\top A \mathbf{w} \,/\, \mathbf{w}^\top B \mathbf{w}$ large: $A$ holds what is wanted, and $B$ what is
# paid for. Those directions are the leading solutions of
#
# $$A\mathbf{w} = \lambda B\mathbf{w}.$$
#
# We build each $A$ and $B$ in NumPy, and check that the library's estimator finds the same directions.
#
# **Where we depart from the paper**
#
# - Samples are rows here and columns there, so its $XLX^\top$ is our `X.T @ L @ X`.
# - Eqs. 5 and 6 print $S_b$ in the denominator. The text around them shows that $S_t$ is meant.
# - The paper does not say how many directions it keeps, or at what length. We keep one fewer than there are
#   classes, each at unit length.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm
from scipy import linalg
from sklearn.metrics import pairwise_distances

from subspace_lab import GPDA, RDA, SDA, LapLDA
from subspace_lab.data.manifolds import sheets
from subspace_lab.notebook import Count, DataMode, LabBook, Positive, Profile, Seed, Width, check
from subspace_lab.report import COLOURS
from subspace_lab.report.plots import BLACK, GREY, ORANGE, SKY

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the made-up data.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Has no effect here: all data is made up.
alpha: Positive = 2.0  # α in the worked examples.
beta: Positive = 0.5  # SDA's β.
n_neighbors: Count = 3  # k of the graph.
sigma: Width = 1.5  # σ of the graph.
n_labelled: Count = 4  # Labels per class for SDA and GPDA in the last picture.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %% [markdown]
# The toy case is three classes of ten points in five dimensions, centred as the paper assumes.

# %%
lab = LabBook("qiao/2_methods", profile, out_dir)
check(Seed, seed=seed)
check(Count, n_neighbors=n_neighbors, n_labelled=n_labelled)
check(Positive, alpha=alpha, beta=beta)
check(Width, sigma=sigma)
lab.runs_with(alpha=alpha, beta=beta, n_neighbors=n_neighbors, sigma=sigma, n_labelled=n_labelled)

random = np.random.RandomState(seed)
y = np.repeat([0, 1, 2], 10)
X = 1.5 * random.standard_normal((3, 5))[y] + random.standard_normal((30, 5))
X -= X.mean(axis=0)
n, m = X.shape

# %% [markdown]
# ## LDA (Eq. 1)
#
# With class means $\boldsymbol\mu_c$ and class sizes $n_c$, the between-class and total scatter are
#
# $$S_b = \sum_c n_c\, \boldsymbol\mu_c \boldsymbol\mu_c^\top, \qquad S_t = \sum_i \mathbf{x}_i \mathbf{x}_i^\top .$$
#
# They are sums and not averages, which matters for the size of $\alpha$ below. Fisher's criterion is
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}{\operatorname{tr}(W^\top S_t W)}. \tag{1}$$


# %%
def scatters(X, y):
    Sb = sum(np.sum(y == c) * np.outer(X[y == c].mean(axis=0), X[y == c].mean(axis=0)) for c in np.unique(y))
    return Sb, X.T @ X


def solve(A, B, d=2):
    """The d leading solutions of A w = λ B w, as columns of unit length."""
    W = linalg.eigh(A, B)[1][:, ::-1][:, :d]
    return W / np.linalg.norm(W, axis=0)


def agrees(W, estimator):
    """The same directions in the same order, up to sign."""
    return np.allclose(np.abs(np.sum(W * estimator.components_.T, axis=0)), 1)


# %%
Sb, St = scatters(X, y)
assert agrees(solve(Sb, St), RDA(alpha=0).fit(X, y))
assert np.linalg.matrix_rank(Sb) == 2  # three centred means span a plane, so only two λ are above zero

# %% [markdown]
# For one direction the eigenvector maximises Eq. 1 exactly. For several, the eigenvectors maximise the closely
# related $\operatorname{tr}\bigl[(W^\top B W)^{-1} W^\top A W\bigr]$. The paper writes the first and computes the
# second, as is usual, and so do we.
#
# ## RDA (Eq. 2)
#
# Add a price on the length of $\mathbf{w}$. It weighs most where the data vary least, and it makes $B$ invertible.
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}
# {\operatorname{tr}(W^\top S_t W) + \alpha \operatorname{tr}(W^\top W)} \tag{2}$$

# %%
assert agrees(solve(Sb, St + alpha * np.eye(m)), RDA(alpha=alpha).fit(X, y))

# %% [markdown]
# ## LapLDA (Eqs. 3 to 5)
#
# First a graph. Two points are joined if either is among the other's $k$ nearest, with the weight
#
# $$s_{ij} = \exp\bigl(-\lVert \mathbf{x}_i - \mathbf{x}_j \rVert^2 / 2\sigma^2\bigr). \tag{4}$$

# %%
distance = pairwise_distances(X)
rank = distance.argsort(axis=1).argsort(axis=1)  # a point has rank 0 in its own row
near = (rank >= 1) & (rank <= n_neighbors)
S = np.where(near | near.T, np.exp(-(distance**2) / (2 * sigma**2)), 0)
L = np.diag(S.sum(axis=1)) - S

# %% [markdown]
# The Laplacian $L = D - S$ is a way of adding up how far a projection pulls joined points apart:
#
# $$\mathbf{w}^\top X^\top L X \mathbf{w} =
# \tfrac12 \sum_{ij} s_{ij} (\mathbf{w}^\top \mathbf{x}_i - \mathbf{w}^\top \mathbf{x}_j)^2 .$$

# %%
z = X @ random.standard_normal(m)  # any projection
assert np.isclose(z @ L @ z, np.sum(S * (z[:, None] - z) ** 2) / 2)

# %% [markdown]
# LapLDA puts that sum where RDA has the length:
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}
# {\operatorname{tr}(W^\top S_t W) + \alpha \operatorname{tr}(W^\top X^\top L X W)} \tag{5}$$

# %%
laplda = LapLDA(alpha=alpha, n_neighbors=n_neighbors, sigma=sigma).fit(X, y)
assert np.allclose(laplda.graph_.toarray(), S)
assert agrees(solve(Sb, St + alpha * X.T @ L @ X), laplda)

# %% [markdown]
# Its inventors wrote it as a regression instead, on a matrix $Y$ with one column per class:
#
# $$\min_W \lVert XW - Y \rVert_F^2 + \alpha \operatorname{tr}(W^\top X^\top L X W). \tag{3}$$
#
# The minimum is at $W = B^{-1} X^\top Y$, with the same $B$ as in Eq. 5. If column $c$ of $Y$ marks the members of
# class $c$, then column $c$ of $X^\top Y$ is a multiple of $\boldsymbol\mu_c$. An eigenvector
# $\mathbf{w} = B^{-1} S_b \mathbf{w} / \lambda$ is also $B^{-1}$ times a mix of the class means, so **the two forms
# span the same space**.

# %%
Y = (y[:, None] == np.unique(y)) / np.sqrt(np.bincount(y))
W_regression = np.linalg.solve(X.T @ X + alpha * X.T @ L @ X, X.T @ Y)

assert np.linalg.matrix_rank(W_regression, rtol=1e-9) == 2
assert np.allclose(linalg.subspace_angles(W_regression[:, :2], laplda.components_.T), 0, atol=1e-6)

# %% [markdown]
# The same space is not the same axes. The two forms stretch it differently, so a nearest neighbour in one need not
# be nearest in the other. All our results use Eq. 5.
#
# ## SDA (Eq. 6)
#
# A graph needs no labels. So when most samples have none, SDA takes $S_b$ and $S_t$ from the few that do, the graph
# from all, and pays both prices:
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W)}{\operatorname{tr}(W^\top S_t W)
# + \alpha \operatorname{tr}(W^\top X^\top L X W) + \beta \operatorname{tr}(W^\top W)} \tag{6}$$
#
# As in scikit-learn, the label −1 means "unlabelled". We keep three labels per class. SDA takes its scatters about
# the mean of *all* rows, which here is the origin.

# %%
labelled = np.arange(n) % 10 < 3
y_few = np.where(labelled, y, -1)
graph = dict(n_neighbors=n_neighbors, weight="heat", sigma=sigma)

Sb_few, St_few = scatters(X[labelled], y[labelled])
B = St_few + alpha * X.T @ L @ X + beta * np.eye(m)
assert agrees(solve(Sb_few, B), SDA(alpha=alpha, beta=beta, **graph).fit(X, y_few))

# %% [markdown]
# Switch off one price or the other, and the earlier methods come back.

# %%
assert agrees(RDA(alpha=beta).fit(X, y).components_.T, SDA(alpha=0, beta=beta, **graph).fit(X, y))
assert agrees(laplda.components_.T, SDA(alpha=alpha, beta=0, **graph).fit(X, y))

# %% [markdown]
# ## GPDA (Eq. 7)
#
# The authors made this method as a yardstick for SDA. It uses the unlabelled samples in the plainest way there is,
# by rewarding variance as PCA does. It has no graph.
#
# $$\max_W \frac{\operatorname{tr}(W^\top S_b W) + \alpha \operatorname{tr}(W^\top X^\top X W)}
# {\operatorname{tr}(W^\top S_t W)} \tag{7}$$
#
# Here the labelled rows are centred on their own mean.

# %%
Sb_few, St_few = scatters(X[labelled] - X[labelled].mean(axis=0), y[labelled])
assert agrees(solve(Sb_few + alpha * X.T @ X, St_few), GPDA(alpha=alpha).fit(X, y_few))

# %% [markdown]
# One consequence goes unmentioned in the paper. If every sample has a label, then $X^\top X = S_t$, and the problem
# reads $(S_b + \alpha S_t)\mathbf{w} = \lambda S_t \mathbf{w}$. That adds $\alpha$ to every eigenvalue and moves no
# eigenvector. **Fully supervised, GPDA is plain LDA for every $\alpha$.**

# %%
for a in (0.01, 1, 100):
    assert agrees(solve(Sb, St), GPDA(alpha=a).fit(X, y))

# %% [markdown]
# ## Side by side
#
# | Method | Wanted, $A$ | Paid for, $B$ | As $\alpha$ grows, it turns towards |
# |---|---|---|---|
# | LDA | $S_b$ | $S_t$ | |
# | RDA | $S_b$ | $S_t + \alpha I$ | the line through the class means |
# | LapLDA | $S_b$ | $S_t + \alpha X^\top L X$ | directions that cross the graph's edges |
# | SDA | $S_b$ | $S_t + \alpha X^\top L X + \beta I$ | the same, with a graph over all samples |
# | GPDA | $S_b + \alpha X^\top X$ | $S_t$ | where all samples spread most, relative to the labelled ones |
#
# The last column can be watched. These are the stripes of the [introduction](1_introduction.ipynb), where the best
# direction is upright. RDA and LapLDA get every label, and SDA and GPDA only a few.

# %%
P, classes = sheets(60, 1, seed)
shown = np.concatenate([random.permutation(np.flatnonzero(classes == c))[: max(n_labelled, 2)] for c in (0, 1)])
few = np.where(np.isin(np.arange(len(P)), shown), classes, -1)
cases = {
    "RDA": (RDA(), classes),
    "LapLDA": (LapLDA(n_neighbors=n_neighbors, sigma=sigma), classes),
    "SDA": (SDA(beta=beta, **graph), few),
    "GPDA": (GPDA(), few),
}
alphas = np.logspace(-3, 5, 33)
paths = {
    name: np.array([estimator.set_params(alpha=a).fit(P, labels).components_[0] for a in alphas])
    for name, (estimator, labels) in cases.items()
}

# %%
fig, axes = plt.subplots(2, 2, figsize=(9, 5.4), sharex=True, sharey=True)
for ax, (name, (_, labels)) in zip(axes.flat, cases.items()):
    sizes = np.where(labels < 0, 4, 55 if labels is few else 9)
    ax.scatter(*P.T, sizes, np.array([SKY, ORANGE, "#BBBBBB"])[labels], linewidths=0, zorder=3)
    lines = LineCollection(3.2 * np.stack([-paths[name], paths[name]], axis=1), array=alphas, norm=LogNorm())
    ax.add_collection(lines)
    ax.set(title=name, aspect="equal", ylim=(-3.4, 3.4))
fig.supxlabel("feature 1", size=9.5)
fig.supylabel("feature 2", size=9.5)
fig.colorbar(lines, ax=axes, label="α", shrink=0.7)
lab.figure(fig, "Each method's direction as α grows from dark to light. Grey points have no label.")

# %%
fig, ax = plt.subplots(figsize=(6.5, 3.2))
tilts = pd.DataFrame({name: np.degrees(np.arcsin(np.abs(W[:, 0]))) for name, W in paths.items()}, alphas)
for name, style in zip(tilts, ["-", "-", "--", "--"]):
    ax.plot(tilts[name], style, color=COLOURS[name], label=name)
ax.axhline(np.degrees(np.arcsin(abs(RDA(alpha=0).fit(P, classes).components_[0, 0]))), color=BLACK, linewidth=0.8)
ax.axhline(0, color=GREY, linewidth=0.8, linestyle=":")
ax.set(xscale="log", xlabel="α", ylabel="tilt from the best direction (degrees)")
fig.legend(loc="outside right upper")
lab.figure(
    fig, "The same paths as angles. The thin black line is LDA with every label; dashed methods have only a few."
)
lab.say(f"At the largest α the tilts are: {', '.join(f'{name} {t:.0f}°' for name, t in tilts.iloc[-1].items())}.")

# %% [markdown]
# These data were made for a graph. Nothing in RDA or GPDA can see a stripe, so where GPDA ends is the luck of which
# points got a label. Note also that the methods wake up at different $\alpha$: their extra terms have different
# sizes, so one value does not serve them all.
#
# ## More features than samples
#
# 20 Newsgroups has 8298 features, and each of the matrices above would take half a gigabyte. But every term is made
# of the samples, and a part of $\mathbf{w}$ at right angles to all of them adds nothing to $A$. So the solution lies
# in their span: rotate into it, solve a small problem, and rotate back. The library does this for every wide set.

# %%
wide = random.standard_normal((n, 200)) + y[:, None]
wide -= wide.mean(axis=0)
Sb_wide, St_wide = scatters(wide, y)
W_full = solve(Sb_wide, St_wide + alpha * np.eye(200))  # 200 × 200

Q = linalg.orth(wide.T, rcond=1e-9)  # 200 × 29
Sb_small, St_small = scatters(wide @ Q, y)
W_small = Q @ solve(Sb_small, St_small + alpha * np.eye(n - 1))  # 29 × 29

rda = RDA(alpha=alpha).fit(wide, y)
assert agrees(W_full, rda) and agrees(W_small, rda)

# %% [markdown]
# ## Things to try
#
# - Change `seed` a few times. Which depends more on where its few labels fall, SDA or GPDA?
# - Set `n_labelled = 120`, so that every point has a label. What is left of GPDA's fan?
# - Set `n_neighbors = 29` and `sigma = 5.0`. The graph now joins the stripes: where does LapLDA's path end?
