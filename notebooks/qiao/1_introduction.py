# %% [markdown]
# # Qiao, Zhang & Chen 1: two things that LDA cannot do
#
# Linear discriminant analysis (LDA) looks for directions along which the class means lie far apart, compared with
# the spread of the data. The paper starts from its two known weaknesses:
#
# 1. With **few samples** and many features, it fits noise.
# 2. It sees only means and covariances, so it has **no sense of local shape**.
#
# An old and simple cure exists for the first: RDA. Two newer methods, LapLDA and SDA, cure the second with a graph
# of nearest neighbours. The paper asks whether, on real data, the graph gives anything that the simple cure does not.
#
# This notebook shows each weakness and its cure on data made for the purpose. The paper has no such pictures.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from subspace_lab import RDA, LapLDA, NearestNeighbor
from subspace_lab.data.manifolds import sheets
from subspace_lab.notebook import Count, DataMode, LabBook, Positive, Profile, Seed, check, pick
from subspace_lab.report import COLOURS, plot_mean
from subspace_lab.report.plots import BLACK, GREY, ORANGE, SKY

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the made-up data.
profile: Profile = "paper"  # quick averages over 5 draws, not 20.
data: DataMode = "auto"  # Has no effect here: all data is made up.
n_per_class: Count = 20  # Training samples per class in the first example.
ridge: Positive = 100.0  # RDA's α in the first example.
alpha: Positive = 100000.0  # LapLDA's α in the second example.
n_neighbors: Count = 3  # Neighbours per point in its graph.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/1_introduction", profile, out_dir)
check(Seed, seed=seed)
check(Count, n_per_class=n_per_class, n_neighbors=n_neighbors)
check(Positive, ridge=ridge, alpha=alpha)
lab.runs_with(n_per_class=n_per_class, ridge=ridge, alpha=alpha, n_neighbors=n_neighbors)
CLASSES = np.array([SKY, ORANGE])


def accuracy(reducer, train, test):
    """The paper's measure throughout: project, then ask the nearest training sample."""
    (X, y), (X_test, y_test) = train, test
    classifier = NearestNeighbor().fit(reducer.fit_transform(X, y), y)
    return 100 * classifier.score(reducer.transform(X_test), y_test)


# %% [markdown]
# ## Too few samples
#
# Two round Gaussian clouds differ in their first feature only. Every further feature is noise, and a method that
# knew this could ignore it. In this library plain LDA is `RDA(alpha=0)`.


# %%
def clouds(n, n_features, random):
    y = np.repeat([0, 1], n)
    X = random.standard_normal((2 * n, n_features))
    X[:, 0] += 4 * y
    return X, y


random = np.random.RandomState(seed)
n_features = max(2 * n_per_class - 1, 2)  # as many as the centred training samples can span
train, test = clouds(n_per_class, n_features, random), clouds(100, n_features, random)
cures = {"LDA": RDA(alpha=0), "RDA": RDA(alpha=ridge)}

# %%
fig, axes = plt.subplots(1, 2, figsize=(8.5, 2.6), sharey=True)
for ax, (name, reducer) in zip(axes, cures.items()):
    ax.set(title=f"{name}: {accuracy(reducer, train, test):.0f}% of test samples right", xlabel="projection")
    for height, (X, y) in enumerate([test, train]):
        heights = height + np.resize(np.linspace(-0.25, 0.25, 10), len(y))  # spread out only to be seen
        ax.scatter(reducer.transform(X)[:, 0], heights, 14, CLASSES[y], linewidths=0)
axes[0].set_yticks([0, 1], ["test", "training"])
lab.figure(fig, f"{2 * n_per_class} training samples with {n_features} features, on each method's one direction.")

# %% [markdown]
# With that many features there is always a direction on which each class's training samples fall on a single point.
# LDA finds it and thinks it perfect, but it is made of noise, and new samples do not follow. RDA charges a price for
# directions in which the training data barely vary. Here is the same contest for every number of features.

# %%
rows, n_draws = [], pick(profile, paper=20, quick=5)
for m in sorted({max(2, round(share * n_features)) for share in (0.05, 0.15, 0.3, 0.55, 0.8, 1, 1.25, 2, 4, 10)}):
    for _ in range(n_draws):
        train, test = clouds(n_per_class, m, random), clouds(100, m, random)
        rows += [{"method": name, "features": m, "score": accuracy(cure, train, test)} for name, cure in cures.items()]
scores = pd.DataFrame(rows)

fig, ax = plt.subplots(figsize=(6.5, 3.3))
plot_mean(ax, scores[scores.method == "LDA"], "features", label="LDA", color=BLACK)
plot_mean(ax, scores[scores.method == "RDA"], "features", label="RDA")
ax.axvline(n_features, color=GREY, linestyle=":", label="features = samples − 1")
ax.set(xscale="log", xlabel="number of features", ylabel="test accuracy (%)", xticks=[3, 10, 30, 100, 300])
ax.xaxis.set_major_formatter("{x:g}")
ax.legend(loc="lower left")
lab.figure(fig, f"Mean ± standard deviation over {n_draws} draws.")

# %%
means = scores.groupby(["method", "features"]).score.mean()
worst = means["LDA"].round(9).idxmin()
lab.say(
    f"LDA is at its worst with {worst} features, where it scores {means['LDA', worst]:.0f}% and RDA "
    f"{means['RDA', worst]:.0f}%. There are {2 * n_per_class} training samples."
)

# %% [markdown]
# To the right of the dotted line the textbook formula has no answer, because it inverts a singular matrix. Our LDA
# then keeps to the span of the samples, which is a mild regulariser of its own. The paper calls all this the *small
# sample size* problem.
#
# ## No sense of local shape
#
# Now there are many samples and only two features, but each class is a pair of thin stripes. The height of a point
# tells its class without fail. The class means, though, differ more from left to right, and means are what LDA sees.
#
# LapLDA joins each point to its nearest neighbours, and charges a price for directions that pull joined points apart.

# %%
train, test = sheets(60, 1, seed), sheets(200, 1, seed + 1)
cures = {"LDA": RDA(alpha=0), "LapLDA": LapLDA(alpha=alpha, n_neighbors=n_neighbors)}
right = {name: accuracy(reducer, train, test) for name, reducer in cures.items()}

# %%
fig, axes = plt.subplots(2, 2, figsize=(9, 4.5), height_ratios=[3, 1])
X, y = train
for (top, bottom), (name, reducer) in zip(axes.T, cures.items()):
    top.scatter(*X.T, 9, CLASSES[y], linewidths=0, zorder=2)
    top.axline(reducer.mean_, reducer.mean_ + reducer.components_[0], color=BLACK if name == "LDA" else COLOURS[name])
    top.set(title=f"{name}: {right[name]:.0f}% of test samples right", aspect="equal", ylim=(-3, 3))
    top.set(xlabel="feature 1", ylabel="feature 2")
    projected = reducer.transform(test[0])[:, 0]
    for label in (0, 1):
        bins = np.linspace(-5, 5, 61)
        bottom.hist(projected[test[1] == label], bins, color=CLASSES[label], alpha=0.7)
    bottom.set(xlabel="test samples, projected on the line", yticks=[])
edges = np.transpose(cures["LapLDA"].graph_.nonzero())
axes[0, 1].add_collection(LineCollection(X[edges], colors=GREY, linewidths=1.2, zorder=1))
lab.figure(fig, "Each method's direction, and what the test set looks like along it. LapLDA's graph is grey.")

# %%
lab.say(
    f"Of the graph's {len(edges) // 2} edges, {np.sum(y[edges[:, 0]] == y[edges[:, 1]]) // 2} stay within a class. "
    f"LapLDA scores {right['LapLDA'] - right['LDA']:+.0f} points against LDA."
)

# %% [markdown]
# Edges that run along the stripes make any sideways tilt expensive, so the direction stands up. This is the case for
# locality at its strongest, and it rests on one assumption: **near neighbours belong together**. These stripes have
# one dimension and are densely sampled. Digits, documents and faces are neither.
#
# ## The way through the paper
#
# | Notebook | Question |
# |---|---|
# | [2 Methods](2_methods.ipynb) | What exactly do RDA, LapLDA, SDA and GPDA compute? |
# | [3.1 Data](3_1_data.ipynb) | On what are they compared? |
# | [3.2 Supervised](3_2_supervised.ipynb) | With every label known, does LapLDA beat RDA? |
# | [3.3 Semi-supervised](3_3_semi_supervised.ipynb) | With one label per person, does SDA beat GPDA? |
# | [4.1 Why locality fails](4_1_why_locality_fails.ipynb) | What goes wrong with the graph? |
# | [4.2 Remedies](4_2_remedies.ipynb) | Can it be mended? |
# | [5 Conclusions](5_conclusions.ipynb) | Which of the paper's claims hold? |
#
# ## Things to try
#
# - Set `n_per_class = 50`. Where do you expect LDA's dip to move?
# - Lower `ridge` a hundredfold, and again. How small can the price be and still help?
# - Raise `n_neighbors` until edges jump between the stripes. What becomes of LapLDA's direction?
