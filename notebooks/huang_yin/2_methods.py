# %% [markdown]
# # Huang & Yin 2.1 to 2.6: projections and embeddings
#
# The paper reviews its methods in a paragraph each. Here each goes from its equation to a few lines of NumPy, then
# to an `assert` that the library's estimator gives the same, and to a picture. The self-organising maps of sections
# 2.7 and 2.8 have [a notebook of their own](2_methods_maps.ipynb).
#
# One difference in notation runs throughout: the paper's $\mathbf{X}$ has samples as columns, and ours has them as
# rows. So its $\mathbf{X L X}^T$ is our `X.T @ L @ X`.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles, make_s_curve
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import LocallyLinearEmbedding, SpectralEmbedding

from subspace_lab import LLE, LPP, OLPP, ONPP, BlockPCA, CurvilinearCA, Isomap, TwoDPCA
from subspace_lab.data import load
from subspace_lab.methods.blocks import sample_blocks
from subspace_lab.notebook import Count, DataMode, LabBook, Profile, Seed, Width, check
from subspace_lab.papers import huang_yin
from subspace_lab.report import COLOURS, montage, show_image
from subspace_lab.report.plots import BLUE, GREY, ORANGE, RED, panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the made-up points.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_neighbors: Count = 10  # K of the neighbourhood methods; Hessian LLE needs at least 6.
sigma: Width = 0.3  # Width of the Gaussian kernel on the two rings.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/2_methods", profile, out_dir)
check(Seed, seed=seed)
check(Count, n_neighbors=n_neighbors)
check(Width, sigma=sigma)
lab.runs_with(n_neighbors=n_neighbors, sigma=sigma)
orl = lab.use(load("orl", data=data))
TOY = "generated points"


def same(A, B):
    """Equal but for the sign of each column, which no eigenproblem fixes."""
    return np.allclose(A * np.sign(np.sum(A * B, axis=0)), B, atol=1e-5)


# %% [markdown]
# ## 2.1 PCA and eigenfaces
#
# PCA looks for $d$ orthonormal directions $\mathbf{V}$ that lose least when each centred sample is replaced by its
# projection:
#
# $$\min_{\mathbf{V}} \sum_i \|\mathbf{x}_i - \mathbf{V}\mathbf{y}_i\|^2, \qquad
# \mathbf{y}_i = \mathbf{V}^T \mathbf{x}_i, \qquad \mathbf{x}'_i = \mathbf{V}\mathbf{V}^T\mathbf{x}_i. \tag{1 to 3}$$
#
# The answer is the leading right singular vectors. We hold back the last person, to have a stranger to try them on.

# %%
small = huang_yin.shrunk(orl)
known, stranger = small.X[:390], small.X[-1]
mean = known.mean(axis=0)
V = np.linalg.svd(known - mean, full_matrices=False).Vh.T

assert same((known - mean) @ V[:, :5], PCA(5, svd_solver="full").fit_transform(known))

# %% [markdown]
# Each direction has one entry per pixel, so it is itself an image: an *eigenface*. A reconstruction is the mean face
# plus a weighted sum of the first $d$.

# %%
eigenfaces = V[:, :7].T * np.sign(V[:, :7].T @ mean)[:, None]
kept = [1, 5, 10, 25, 50, 150, 389]
fig, axes = plt.subplots(3, 8, figsize=(9.5, 4.7))
for ax, image, title in zip(axes[0], [mean, *eigenfaces], ["mean", *(f"eigenface {k}" for k in range(1, 8))]):
    show_image(ax, image.reshape(56, 46), title, stretch=True)
for row, x, who in zip(axes[1:], [known[0], stranger], ["in training", "a stranger"]):
    show_image(row[0], x.reshape(56, 46), who)
    for ax, d in zip(row[1:], kept):
        show_image(ax, (mean + V[:, :d] @ V[:, :d].T @ (x - mean)).reshape(56, 46), f"d = {d}")
lab.figure(fig, "Eigenfaces, and two faces rebuilt from the first d of them (Eq. 3).", orl)

# %% [markdown]
# With all 389 directions a training face comes back exactly, because 390 points span no more. The stranger never
# does.
#
# ### Two variants that keep the picture's shape
#
# **2DPCA** never flattens the image. It takes the scatter of the image matrices $\mathbf{A}_i$ themselves,
#
# $$\mathbf{G} = \frac{1}{N}\sum_i (\mathbf{A}_i - \bar{\mathbf{A}})^T(\mathbf{A}_i - \bar{\mathbf{A}}), \tag{4, 5}$$
#
# which is PCA with every row of every image as a sample, and so reduces the width. **Block PCA** cuts one image into
# 5 × 5 blocks and takes those as the samples. We project the blocks without subtracting their mean.

# %%
A = orl.images - orl.images.mean(axis=0)
G = np.mean(A.transpose(0, 2, 1) @ A, axis=0)
U = np.linalg.eigh(G).eigenvectors[:, :-6:-1]
assert same(A[0] @ U, TwoDPCA(5, reduce="width").fit_transform(orl.images)[0].reshape(112, 5))

blocks = sample_blocks(orl.images[:1]).reshape(-1, 25)
block_pca = PCA(2).fit(blocks)
features = BlockPCA(5, 2, centre=False).fit_transform(orl.images[:1]).reshape(-1, 2)
assert same(blocks @ block_pca.components_.T, features)

# %%
fig, axes = panels(5, width=1.8, height=2.3)
show_image(axes[0], orl.images[0], "original")
show_image(axes[1], orl.images.mean(axis=0) + A[0] @ U @ U.T, "2DPCA, from 5 columns")
show_image(axes[2], montage(block_pca.components_.reshape(2, 5, 5), 1, gap=1), "two block directions", stretch=True)
for k in (0, 1):
    show_image(axes[3 + k], features[:, k].reshape(28, 23), f"block feature {k + 1}", stretch=True)
lab.figure(fig, "2DPCA rebuilds each row from five numbers. Block PCA finds a block's brightness, then its slope.", orl)

# %% [markdown]
# ## 2.2 Kernel PCA
#
# PCA needs only inner products. Replace them by a kernel and it runs in a space $\Phi$ that is never written down:
#
# $$K_{ij} = \Phi(\mathbf{x}_i) \cdot \Phi(\mathbf{x}_j) = e^{-\|\mathbf{x}_i - \mathbf{x}_j\|^2 / 2\sigma^2},
# \qquad \mathbf{v}_k \cdot \Phi(\mathbf{x}) = \boldsymbol{\alpha}_k^T \mathbf{z}. \tag{6, 7}$$
#
# The paper assumes that the data is centred in that space. The matrix `H` makes it so. We keep the last step as a
# function, because Isomap will need it again.


# %%
def coordinates(K, d=2):
    """Points whose inner products, about their mean, are as close to K as d dimensions allow."""
    H = np.eye(len(K)) - 1 / len(K)
    values, alpha = np.linalg.eigh(H @ K @ H)
    return alpha[:, : -d - 1 : -1] * np.sqrt(values[: -d - 1 : -1])


rings, ring = make_circles(300, factor=0.3, noise=0.06, random_state=seed)
K = np.exp(-cdist(rings, rings, "sqeuclidean") / (2 * sigma**2))
by_kernel = KernelPCA(2, kernel="rbf", gamma=1 / (2 * sigma**2), eigen_solver="dense").fit_transform(rings)
assert same(coordinates(K), by_kernel)

# %%
fig, axes = panels(3, width=2.7, height=2.7)
for ax, Y, title in zip(axes, [rings, PCA(2).fit_transform(rings), by_kernel], ["two rings", "PCA", "kernel PCA"]):
    ax.scatter(*Y.T, 8, np.where(ring, ORANGE, BLUE), linewidths=0)
    ax.set(title=title, xlabel="first coordinate")
axes[0].set_ylabel("second coordinate")
lab.figure(fig, "PCA can only turn the rings. The kernel pulls the dense inner ring out of the outer one.", TOY)

# %% [markdown]
# ## 2.3 Locally linear embedding
#
# On a smooth surface each point is close to a weighted mean of its $K$ neighbours. LLE finds those weights, and
# then looks for points in the plane that the *same* weights rebuild:
#
# $$\min_\omega \sum_i \Bigl\|\mathbf{x}_i - \sum_j \omega_{ij}\mathbf{x}_j\Bigr\|^2, \qquad
# \min_{\mathbf{y}} \sum_i \Bigl\|\mathbf{y}_i - \sum_j \omega_{ij}\mathbf{y}_j\Bigr\|^2. \tag{8, 9}$$
#
# With more neighbours than dimensions, many sets of weights fit exactly, so a small ridge picks one. The second
# problem is solved by the lowest eigenvectors of $(I - \omega)^T(I - \omega)$, after the constant one.

# %%
X, position = make_s_curve(600, random_state=seed)
X[:, 1] *= 3  # a wider sheet
N, distance = len(X), cdist(X, X)
near = np.argsort(distance, axis=1)[:, 1 : n_neighbors + 1]

omega = np.zeros((N, N))
for i in range(N):
    gram = (X[near[i]] - X[i]) @ (X[near[i]] - X[i]).T
    w = np.linalg.solve(gram + 1e-3 * np.trace(gram) * np.eye(n_neighbors), np.ones(n_neighbors))
    omega[i, near[i]] = w / w.sum()
M = (np.eye(N) - omega).T @ (np.eye(N) - omega)

by_lle = LLE(2, n_neighbors).fit_transform(X)
assert same(np.linalg.eigh(M).eigenvectors[:, 1:3], by_lle)

# %% [markdown]
# The paper names three relatives. **ONPP** minimises Eq. 9 over linear maps $\mathbf{y} = \mathbf{V}^T\mathbf{x}$
# with orthonormal $\mathbf{V}$. The **spectral embedding** swaps `M` for the Laplacian $L = D - \zeta$ of the
# neighbour graph $\zeta$, solving $L\mathbf{y} = \lambda D \mathbf{y}$. **Hessian LLE** swaps it for a measure of
# curvature: in each neighbourhood's own plane, the part of a function that is quadratic rather than linear. It needs
# $K > d(d+3)/2$, which rules it out for 50 dimensions.

# %%
centred = X - X.mean(axis=0)
by_onpp = ONPP(2, n_neighbors).fit_transform(X)
assert same(centred @ np.linalg.eigh(centred.T @ M @ centred).eigenvectors[:, :2], by_onpp)

joined = (omega != 0) | (omega != 0).T
D = np.diag(joined.sum(axis=1))
by_spectrum = SpectralEmbedding(2, affinity="precomputed", random_state=seed).fit_transform(1.0 * joined)
assert same(linalg.eigh(D - joined, D)[1][:, 1:3], by_spectrum)

curvature = np.zeros((N, N))
for i in range(N):
    u, v = np.linalg.svd(X[near[i]] - X[near[i]].mean(axis=0)).U[:, :2].T
    bent = np.linalg.qr(np.c_[np.ones(n_neighbors), u, v, u * u, u * v, v * v]).Q[:, 3:]
    curvature[np.ix_(near[i], near[i])] += bent @ bent.T
hessian = LocallyLinearEmbedding(n_neighbors=n_neighbors, method="hessian", eigen_solver="dense")
by_hessian = hessian.fit_transform(X)
angle = linalg.subspace_angles(np.linalg.eigh(curvature).eigenvectors[:, 1:3], by_hessian).max()
lab.say(f"Our Hessian LLE and scikit-learn's differ in detail: their planes lie {np.degrees(angle):.1f}° apart.")


# %%
def show_sheet(maps, caption):
    fig = plt.figure(figsize=(2.3 * (len(maps) + 1), 2.5))
    ax = fig.add_subplot(1, len(maps) + 1, 1, projection="3d", elev=8, azim=-70)
    ax.scatter(*X.T, c=position, s=5, linewidths=0, depthshade=False)
    ax.set(title="the sheet", xticks=[], yticks=[], zticks=[])
    for place, (name, Y) in enumerate(maps.items(), start=2):
        ax = fig.add_subplot(1, len(maps) + 1, place, title=name, xticks=[], yticks=[])
        ax.scatter(*Y.T, c=position, s=6, linewidths=0)
    lab.figure(fig, caption, TOY)


show_sheet(
    {"LLE": by_lle, "Hessian LLE": by_hessian, "spectral": by_spectrum, "ONPP": by_onpp},
    "LLE and its relatives on a bent sheet. ONPP is linear, so it can only choose a side to look from.",
)

# %% [markdown]
# ## 2.4 Locality preserving projection
#
# LPP is the spectral embedding restricted to linear maps. It penalises a direction for separating neighbours, with
# weights $\zeta_{ij}$ on the edges of the graph:
#
# $$\min_{\mathbf{v}} \sum_{ij} \zeta_{ij} (\mathbf{v}^T\mathbf{x}_i - \mathbf{v}^T\mathbf{x}_j)^2
# \quad\Longrightarrow\quad \mathbf{X L X}^T \mathbf{v} = \lambda\, \mathbf{X D X}^T \mathbf{v}. \tag{10 to 12}$$
#
# Two long, thin clusters show how that differs from keeping variance.

# %%
side = np.arange(200) % 2
P = np.random.RandomState(seed).standard_normal((200, 2)) * [2.0, 0.06] + np.c_[np.zeros(200), 2.0 * side]
P -= P.mean(axis=0)
squared = cdist(P, P, "sqeuclidean")
edges = squared <= np.sort(squared, axis=1)[:, [n_neighbors]]
zeta = (edges | edges.T) * np.exp(-squared / 2) - np.eye(200)
D = np.diag(zeta.sum(axis=1))
v = linalg.eigh(P.T @ (D - zeta) @ P, P.T @ D @ P)[1][:, :1]

lpp = LPP(1, n_neighbors, sigma=1.0).fit(P)
assert same(v / np.linalg.norm(v), lpp.components_.T)

# %% [markdown]
# LPP's directions need not be at right angles. **OLPP** takes the same first direction, and then each time the best
# one among those orthogonal to all before it. In the plane that leaves no choice for the second.

# %%
assert same(np.c_[lpp.components_.T, linalg.null_space(v.T)], OLPP(2, n_neighbors, sigma=1.0).fit(P).components_.T)

fig, axes = plt.subplots(1, 3, figsize=(10, 2.7), width_ratios=[2, 1, 1])
axes[0].scatter(*P.T, 8, np.where(side, ORANGE, BLUE), linewidths=0)
for ax, (name, fitted) in zip(axes[1:], {"PCA": PCA(1).fit(P), "LPP": lpp}.items()):
    tip = 2 * fitted.components_[0]
    axes[0].annotate(name, (0, 0), tip, ha="center", va="center", arrowprops=dict(arrowstyle="<-", color=COLOURS[name]))
    y = fitted.transform(P)[:, 0]
    ax.hist([y[side == 0], y[side == 1]], 25, color=[BLUE, ORANGE], stacked=True)
    ax.set(xlabel=f"projection by {name}", ylabel="points")
axes[0].set(aspect="equal", ylim=(-2, 2.5), xlabel="$x_1$", ylabel="$x_2$")
lab.figure(fig, "PCA follows the spread and mixes the clusters. LPP keeps neighbours together and so parts them.", TOY)

# %% [markdown]
# ## 2.5 Isomap
#
# Isomap measures distance *along* the sheet, as the shortest path through the neighbour graph (Floyd's algorithm is
# the two-line loop). Squared distances times $-\frac12$ are inner products up to centring, so kernel PCA's last step
# turns them into coordinates.

# %%
geodesic = np.where(joined | np.eye(N, dtype=bool), distance, np.inf)
for k in range(N):
    geodesic = np.minimum(geodesic, geodesic[:, [k]] + geodesic[k])

by_isomap = Isomap(2, n_neighbors).fit_transform(X)
assert same(coordinates(-(geodesic**2) / 2), by_isomap)

# %% [markdown]
# ## 2.6 Curvilinear component analysis
#
# CCA keeps plain distances, but cares most for the pairs that end up close in the *output*, so it may tear the
# sheet to flatten it:
#
# $$E = \frac12 \sum_i \sum_{j \ne i} (I_{ij} - O_{ij})^2\, \varphi(O_{ij}). \tag{13}$$
#
# There is no eigenproblem. We start from PCA, hold one point at a time, and move all others along their line to it.
# Step size and the reach of $\varphi$ shrink as we go. Our $\varphi$ is a cheap, close relative of $e^{-O / r}$.

# %%
random = np.random.RandomState(seed)
order = np.concatenate([random.permutation(N) for _ in range(20)])
rates = np.geomspace(0.5, 0.005, len(order))
reaches = np.geomspace(1, 0.05, len(order)) * distance.sum() / (N * (N - 1))

Y = PCA(2).fit_transform(X)
for i, rate, r in zip(order, rates, reaches):
    O = np.linalg.norm(Y - Y[i], axis=1) + 1e-9
    Y += (rate * (1 + O / (16 * r)) ** -16 * (distance[i] / O - 1))[:, None] * (Y - Y[i])

by_cca = CurvilinearCA(2, n_epochs=20, random_state=seed).fit_transform(X)
assert np.median(np.abs(cdist(Y, Y) - cdist(by_cca, by_cca))) < 0.01  # the library works in single precision

# %%
maps = {"PCA": PCA(2).fit_transform(X), "ISOMAP": by_isomap, "CCA": by_cca}
show_sheet(maps, "Three ways to keep distances: all of them, those along the sheet, and the short ones.")

fig, axes = panels(3, width=2.7, height=2.8, sharey=True)
for ax, (name, Y) in zip(axes, maps.items()):
    ax.scatter(distance[:8], cdist(Y[:8], Y), 2, COLOURS[name], alpha=0.4, linewidths=0)
    ax.axline((0, 0), slope=1, color=RED, linewidth=1)
    ax.set(title=name, xlabel="distance in space")
    ax.grid(color=GREY, alpha=0.2)
axes[0].set_ylabel("distance on the map")
lab.figure(fig, "A projection can only shorten a distance. To unroll the sheet, long distances have to grow.", TOY)

# %% [markdown]
# ## Things to try
#
# - Set `n_neighbors = 60`. The neighbourhoods now reach across the bends. Which maps fold first?
# - Set `sigma = 3`. Why does kernel PCA turn into PCA?
# - In the eigenface figure, how many directions do *you* need to recognise the stranger? The paper gives the
#   classifiers 50.
