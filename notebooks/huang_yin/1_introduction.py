# %% [markdown]
# # Huang & Yin 1: why anyone doubts the nonlinear methods
#
# Nonlinear methods made their name on clean, densely sampled surfaces. The paper's introduction grants that they
# win there, and argues that **noise, outliers and data in separate pieces take the advantage away**, and that
# faces have all three. It offers no experiment for this, so the one below is ours.

# %%
import warnings
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from subspace_lab import LLE, GrowingViSOM, Isomap
from subspace_lab.experiments import Task, run
from subspace_lab.notebook import Count, DataMode, LabBook, Profile, Seed, Splits, check
from subspace_lab.report import by_method, gain_over, plot_mean
from subspace_lab.report.plots import legend_above, panels
from subspace_lab.report.tables import listed

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random points.
profile: Profile = "paper"  # quick draws each case once, not 5 times.
data: DataMode = "auto"  # Not used here: the points are made up.
n_splits: Splits = None  # Random draws of each case; none leaves it to the profile.
n_samples: Count = 800  # Points on the roll.
n_neighbors: Count = 8  # K of LLE and Isomap.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/1_introduction", profile, out_dir)
ROLL = "a generated Swiss roll"
warnings.filterwarnings(
    "ignore", ".*(connected components|is arbitrary|other warnings)"
)  # we break the graph on purpose

# %% [markdown]
# ## The Swiss roll
#
# Take a flat sheet and roll it up. Each point keeps its two coordinates on the sheet, *along* and *across*, but a
# method sees only where it lies in space. We can spoil the roll in three ways: shake every point, scatter stray
# points through the box around it, or share the points among several rolls that lie apart.


# %%
def swiss_roll(draw, noise=0.0, outliers=0.0, sheets=1):
    random = np.random.RandomState([seed, draw])
    along, across = random.uniform(size=(2, n_samples))
    angle = np.pi * np.sqrt(1.5**2 + along * (4**2 - 1.5**2))  # so that the points spread evenly over the sheet
    X = np.c_[angle * np.cos(angle), 15 * across, angle * np.sin(angle)]
    X += noise * random.standard_normal(X.shape)
    sheet = np.arange(n_samples) % sheets
    X += 40 * np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]])[sheet]
    strays = random.uniform(X.min(axis=0), X.max(axis=0), (round(outliers * n_samples), 3))
    return np.vstack([X, strays]), np.c_[along, across], sheet


# %% [markdown]
# A map has unrolled a sheet if the two true coordinates can be read off it with a ruler: if they are *linear*
# functions of the map's. So we fit that function, one for each sheet, and average the shares of variance explained
# ($R^2$). The map is first rounded to what a picture can show, so that a collapsed map earns nothing from its sixth
# decimal.


# %%
def unroll(estimator, X, truth, sheet):
    Y = estimator.fit_transform(X)[: len(truth)]
    Y = np.round(500 * (Y - Y.min(axis=0)) / np.ptp(Y, axis=0).max() + 0.01)
    pieces = [sheet == number for number in np.unique(sheet)]
    fits = [LinearRegression().fit(Y[on], truth[on]).score(Y[on], truth[on]) for on in pieces]
    return {"score": np.mean(fits), "Y": Y}


check(Seed, seed=seed)
check(Count, n_samples=n_samples, n_neighbors=n_neighbors)
lab.runs_with(n_samples=n_samples, n_neighbors=n_neighbors)
methods = {
    "PCA": PCA(2),
    "LLE": LLE(2, n_neighbors),
    "ISOMAP": Isomap(2, n_neighbors),
    "gViSOM": GrowingViSOM((55, 55), resolution=1.3, n_steps=24_000, grow_every=300, random_state=seed),
}
levels = {"noise": [0.0, 0.5, 1.0, 1.5], "outliers": [0.0, 0.02, 0.1, 0.3], "sheets": [1, 2, 4]}
draws, tasks = range(lab.repeats(n_splits, profile, paper=5, quick=1)), []
for trouble in levels:
    for level, draw, name in product(levels[trouble], draws, methods):
        tags = dict(trouble=trouble, level=level, method=name, split=draw)
        tasks.append(Task(unroll, (methods[name], *swiss_roll(draw, **{trouble: level})), tags))
results = run(tasks)

# %% [markdown]
# ## What it looks like
#
# The colour runs along the sheet. In a good map it changes smoothly in one direction, over an area and not a line.

# %%
examples = {
    "clean": ("noise", 0.0),
    "noise of 1.5": ("noise", 1.5),
    "10% outliers": ("outliers", 0.1),
    "four sheets": ("sheets", 4),
}
fig = plt.figure(figsize=(11, 8.4))
grid = fig.add_gridspec(4, 5)
for i, (title, (trouble, level)) in enumerate(examples.items()):
    X, truth, _ = swiss_roll(0, **{trouble: level})
    ax = fig.add_subplot(grid[i, 0], projection="3d", elev=12, azim=-78)
    ax.scatter(*X[:n_samples].T, c=truth[:, 0], s=4, linewidths=0, depthshade=False)
    ax.scatter(*X[n_samples:].T, c="#D55E00", s=6, linewidths=0, depthshade=False)
    ax.set_box_aspect(None, zoom=1.35)
    ax.set(title=title, xticks=[], yticks=[], zticks=[])
    for j, row in enumerate(results.query("trouble == @trouble and level == @level and split == 0").itertuples()):
        ax = fig.add_subplot(grid[i, j + 1], xticks=[], yticks=[], title=f"{row.method}: {row.score:.2f}")
        ax.scatter(*np.transpose(row.Y), c=truth[:, 0], s=5, linewidths=0)
        ax.spines[:].set(visible=True, color="#BBBBBB")
lab.figure(fig, "The first draw of four cases, each method's map of it, and the map's score. Outliers are red.", ROLL)

# %% [markdown]
# PCA can only look at the roll from one side, so the layers stay wound whatever happens. The others trust that
# close points are close *on the sheet*. One stray point between two layers is enough to join them, and the
# shortest paths of Isomap all take that short cut. Between separate sheets there is no path at all, so nothing says
# how to lay them out together.
#
# ## What it measures

# %%
fig, axes = panels(3, sharey=True)
labels = ["noise (SD; the layers are 6.3 apart)", "outliers per point of the roll", "separate sheets"]
for ax, trouble, label in zip(axes, levels, labels):
    for method, rows in results[results.trouble == trouble].groupby("method", sort=False):
        plot_mean(ax, rows, "level", label=method)
    ax.set(xlabel=label)
axes[0].set_ylabel("sheet recovered (mean R²)")
axes[2].set_xticks(levels["sheets"])
legend_above(fig)
lab.figure(fig, "Mean and standard deviation over the draws.", ROLL)

# %%
lead = gain_over(by_method(results, ["trouble", "level"]), "PCA").sort_index(axis=1)
clean = lead.loc["noise", 0]
lab.say(f"On the clean roll the leads over PCA are {listed(clean)}.")
for trouble, values in levels.items():
    lab.say(f"At the highest level of {trouble} they are {listed(lead.loc[trouble, values[-1]])}.")
lab.save(results.drop(columns="Y"), "swiss_roll")

# %% [markdown]
# Which of these worlds do faces live in? That is the question of [section 3](3_1_data.ipynb). First,
# [section 2](2_methods.ipynb) explains the methods.
#
# ## Things to try
#
# - Set `n_neighbors = 20`. A larger neighbourhood averages noise away, but it also reaches the next layer. Which
#   effect wins?
# - Set `n_samples = 200`, the size of ORL's training set. Does the clean roll still unroll?
