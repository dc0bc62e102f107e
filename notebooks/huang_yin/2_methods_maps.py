# %% [markdown]
# # Huang & Yin 2.7 and 2.8: self-organising maps
#
# The [other methods](2_methods.ipynb) solve for all samples at once. A map is a net of nodes, each with a place on
# a grid and a weight $\mathbf{w}$ in the data's space, that is pulled into the data one sample at a time. The paper
# says that **the SOM keeps only the order of things, that ViSOM keeps distances too, and that a growing ViSOM copes
# with sheets too curved for a map of fixed size**.
#
# **Where we depart from it.** As printed, Eq. 15 lacks a bracket and Eq. 16 adds a number to a vector; we mend both.
# For the growing map the paper refers to another, which we did not have, so ours is rebuilt from memory of it.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import pdist

from subspace_lab import SOM, GrowingViSOM, ViSOM
from subspace_lab.methods import map_loops
from subspace_lab.notebook import DataMode, LabBook, Positive, Profile, Seed, check
from subspace_lab.report import COLOURS
from subspace_lab.report.plots import panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the made-up points and the order of learning.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Not used here: the points are made up.
resolution: Positive = 1.5  # λ, the spacing of the nodes on the rolled sheet.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/2_methods_maps", profile, out_dir)
check(Seed, seed=seed)
TOY = "generated points"
random = np.random.RandomState(seed)


def draw_net(ax, weights, method):
    for line in [*weights, *weights.transpose(1, 0, 2)]:
        ax.plot(*line.T, color=COLOURS[method], linewidth=0.7)


# %% [markdown]
# ## 2.7 The SOM
#
# The node $u$ nearest to the sample wins. Every node $l$ then moves towards the sample, the more the closer it is
# to the winner *on the grid*:
#
# $$\Delta\mathbf{w}_l = \alpha\, \eta(u, l)\, [\mathbf{x} - \mathbf{w}_l], \qquad
# \eta(u, l) = e^{-d_{ul}^2 / 2\sigma^2}. \tag{14}$$

# %%
grid = np.indices((4, 4)).reshape(2, -1).T


def winner_and_pull(W, x, alpha, sigma):
    u = np.linalg.norm(x - W, axis=1).argmin()
    d = np.linalg.norm(grid - grid[u], axis=1, keepdims=True)
    return u, d, alpha * np.exp(-(d**2) / (2 * sigma**2))


def som_step(W, x, alpha=0.3, sigma=1.0):
    _, _, alpha_eta = winner_and_pull(W, x, alpha, sigma)
    return W + alpha_eta * (x - W)


# %% [markdown]
# ## 2.8 ViSOM
#
# Split that pull in two: $\mathbf{x} - \mathbf{w}_l = (\mathbf{x} - \mathbf{w}_u) + (\mathbf{w}_u - \mathbf{w}_l)$.
# The first part carries the whole neighbourhood along. The second contracts it, and that is what distorts distances.
# ViSOM turns the second part into a spring whose rest length is $\lambda$ per grid step:
#
# $$\Delta\mathbf{w}_l = \alpha\, \eta(u, l)\,
# \bigl([\mathbf{x} - \mathbf{w}_u] + \beta\, [\mathbf{w}_u - \mathbf{w}_l]\bigr),
# \qquad \beta = \frac{\|\mathbf{w}_u - \mathbf{w}_l\|}{\lambda\, d_{ul}} - 1. \tag{15}$$


# %%
def visom_step(W, x, alpha=0.3, sigma=1.0, lam=1.0):
    u, d, alpha_eta = winner_and_pull(W, x, alpha, sigma)
    beta = np.linalg.norm(W[u] - W, axis=1, keepdims=True) / (lam * np.maximum(d, 1)) - 1
    return W + alpha_eta * ((x - W[u]) + beta * (W[u] - W))


# %% [markdown]
# The library runs these same steps in compiled loops. One step of each, from a square net:

# %%
W, x = grid.astype(float), np.array([1.4, 2.3])
one_step = (4, np.float32([x]), np.array([0]), np.array([0.9]), np.array([1.0]))  # columns, samples, order, α, σ
by_som, by_visom = np.float32(W.T.copy()), np.float32(W.T.copy())
map_loops.train_som(by_som, *one_step)
map_loops.train_visom(by_visom, *one_step, 1.0, np.inf)
assert np.allclose(by_som.T, som_step(W, x, alpha=0.9), atol=1e-5)
assert np.allclose(by_visom.T, visom_step(W, x, alpha=0.9), atol=1e-5)

fig, axes = panels(2, width=2.9, height=3)
for ax, (method, moved) in zip(axes, {"SOM": by_som, "ViSOM": by_visom}.items()):
    draw_net(ax, W.reshape(4, 4, 2), "before")
    draw_net(ax, moved.T.reshape(4, 4, 2), method)
    ax.plot(*x, "k*", markersize=11)
    ax.set(title=method, aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
lab.figure(fig, "One large step towards the star, from the grey net. The SOM contracts; ViSOM shifts.", TOY)

# %% [markdown]
# Thousands of such steps, with $\alpha$ and $\sigma$ shrinking, make a map. Give both a square of points with one
# crowded corner.

# %%
square = np.vstack([random.uniform(0, 10, (600, 2)), random.normal(2.5, 0.8, (900, 2))])
trained = {"SOM": SOM((14, 14), random_state=seed), "ViSOM": ViSOM((14, 14), 1.0, random_state=seed)}
fig, axes = panels(2, width=3.4, height=3.6, sharex=True, sharey=True)
fidelity = {}
for ax, (method, estimator) in zip(axes, trained.items()):
    on_map = estimator.set_params(interpolate=True).fit_transform(square)
    fidelity[method] = np.corrcoef(pdist(on_map[::5]), pdist(square[::5]))[0, 1]
    ax.scatter(*square.T, 3, "#BBBBBB", linewidths=0)
    draw_net(ax, estimator.weights_, method)
    ax.set(title=method, aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
lab.figure(fig, "The SOM spends its nodes where the data is. ViSOM stays a ruler.", TOY)
words = "Distances on the map and in the data correlate by {SOM:.3f} for the SOM and {ViSOM:.3f} for ViSOM."
lab.say(words.format(**fidelity))

# %% [markdown]
# The spring has a price. $\beta$ has no upper limit, and once $\alpha\eta\beta > 2$ each correction overshoots by
# more than the error it corrects. The library stops and says so.

# %%
try:
    ViSOM((14, 14), resolution=0.001, random_state=seed).fit(square)
except ValueError as error:
    lab.say(f"`ValueError`: {error}")

# %% [markdown]
# ### Between the nodes
#
# A winner's grid position is a coarse coordinate. *Local linear projection* refines it: along each grid axis, move
# towards the neighbour $u'$ for which
#
# $$t = \frac{(\mathbf{x} - \mathbf{w}_u) \cdot (\mathbf{w}_{u'} - \mathbf{w}_u)}
# {\|\mathbf{w}_{u'} - \mathbf{w}_u\|^2} \tag{16}$$
#
# is larger, by $\max(t, 0)$ of a grid step.

# %%
visom, x = trained["ViSOM"], np.array([5.2, 4.6])
w = visom.weights_
u = np.array(np.unravel_index(np.linalg.norm(x - w, axis=2).argmin(), w.shape[:2]))
place = u.astype(float)
for axis in np.eye(2, dtype=int):
    edges = {sign: w[*(u + sign * axis)] - w[*u] for sign in (1, -1)}
    t, sign = max(((x - w[*u]) @ edge / (edge @ edge), sign) for sign, edge in edges.items())
    place += sign * axis * max(t, 0)
assert np.allclose(place, visom.transform([x])[0])

# %% [markdown]
# ## The growing ViSOM
#
# A net that starts as one large plane cuts through every layer of a roll, and never recovers. The growing map starts
# as a 5 × 5 patch *on* the sheet, learns only from samples within its reach, and adds a row or column wherever
# samples lie just beyond its border. `partial_fit` lets us feed it a stream and watch.

# %%
check(Positive, resolution=resolution)
lab.runs_with(resolution=resolution)
angle, height = np.sqrt(random.uniform((1.5 * np.pi) ** 2, (4 * np.pi) ** 2, 2000)), random.uniform(0, 15, 2000)
roll, flat = np.c_[angle * np.cos(angle), height, angle * np.sin(angle)], np.c_[angle**2 / 2, height]
growing = GrowingViSOM((60, 60), resolution, n_steps=40_000, grow_every=400, random_state=seed)

fig, axes = plt.subplots(1, 5, figsize=(12, 2.9), subplot_kw=dict(projection="3d", elev=18, azim=-72))
for ax, passes in zip(axes, [1, 3, 5, 11, 0]):
    for _ in range(passes):
        growing.partial_fit(roll[random.permutation(2000)])
    net = growing if passes else ViSOM((50, 50), resolution, n_steps=40_000, random_state=seed).fit(roll)
    ax.scatter(*roll[::3].T, s=2, c="#999999", linewidths=0)
    inside = np.all(
        (net.weights_ > roll.min(axis=0) - 5) & (net.weights_ < roll.max(axis=0) + 5), axis=2, keepdims=True
    )
    draw_net(ax, np.where(inside, net.weights_, np.nan), "gViSOM" if passes else "ViSOM")
    title = "{} steps: {} × {}".format(net.n_steps_seen_, *net.weights_.shape) if passes else "a fixed ViSOM"
    ax.set(title=title, xticks=[], yticks=[], zticks=[], xlim=(-13, 14), ylim=(-3, 18), zlim=(-13, 13))
    ax.set_box_aspect(None, zoom=1.15)
lab.figure(fig, "The growing map spreads along the roll. On the right, the part of a fixed map that lies near it.", TOY)

# %%
grown, fixed = (np.corrcoef(pdist(som.transform(roll[:400])), pdist(flat[:400]))[0, 1] for som in (growing, net))
lab.say(
    f"Distances on the map correlate with those along the sheet by {grown:.2f} for gViSOM and {fixed:.2f} for ViSOM."
)

# %% [markdown]
# ## Things to try
#
# - Set `resolution = 3`. The map's reach, two spacings and a little, now spans the gap between the layers. What
#   happens?
# - Set `resolution = 0.7`. How far along the sheet can 60 nodes reach?
