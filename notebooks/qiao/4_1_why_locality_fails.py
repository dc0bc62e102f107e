# %% [markdown]
# # Qiao, Zhang & Chen 4.1: why locality can fail (the first Figure 3)
#
# On the stripes of the [introduction](1_introduction.ipynb) a graph of neighbours works wonders, yet in Tables 2 and 3
# it loses to simpler methods. The paper offers three reasons, which it calls issues:
#
# 1. In many dimensions, no sample has neighbours that are really near.
# 2. The nearest neighbours are often of another class, so the graph has *wrong edges*.
# 3. The graph depends on $k$ and $\sigma$, which are hard to choose.
#
# It argues them in words and one picture, so **the experiments here are ours**. You need [LapLDA](2_methods.ipynb) and
# [compact SDA](3_3_semi_supervised.ipynb).

# %% [markdown] tags=["reference"]
# *In the reference run:* All three matter. On synthetic data the graph's advantage is gone by the third dimension. On
# the faces, deleting the wrong edges halves the error, and the choice of $k$ and $\sigma$ moves it by 40 points.

# %% tags=["hide-input"]
import warnings
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from scipy import linalg, sparse
from scipy.special import gamma
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors, kneighbors_graph
from sklearn.pipeline import make_pipeline

from subspace_lab.data import load
from subspace_lab.data import sheets as manifolds
from subspace_lab.experiments import (
    Split,
    Task,
    as_error,
    class_codes,
    nearest_is_right,
    per_split,
    run,
    trials,
)
from subspace_lab.methods import RDACV, LapLDA, LapLDACV, knn_graph, span
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Positive,
    Profile,
    Seed,
    Several,
    Splits,
    TableSets,
    check,
)
from subspace_lab.papers import qiao
from subspace_lab.report import (
    BLACK,
    COLOURS,
    GREY,
    MARKERS,
    ORANGE,
    SILVER,
    SKY,
    by_method,
    legend_above,
    listed,
    literal,
    panel_grid,
    plot_mean,
    show_image,
    show_mistakes,
)

# %% tags=["parameters"]
# Fixes the random partitions and the synthetic data.
seed: Seed = 0
# quick uses 2 partitions, not 10 (for the third issue 1, not 5).
profile: Profile = "paper"
# auto falls back on labelled stand-ins where the real data cannot be had.
data: DataMode = "auto"
# Names, or paths to your own table or folder of images.
datasets: TableSets = [
    "usps",
    "20newsgroups",
    "waveform",
    "satimage",
    "letter",
    "soybean",
]
# Random partitions per experiment; none leaves it to the profile.
n_splits: Splits = None
# Training samples on each of the four manifolds of the first issue.
n_per_sheet: Count = 150
# Unlabelled images per person in the experiments on faces, at most 29.
n_unlabelled: Count = 9
# LapLDA's α while k and σ vary.
alpha: Positive = 1.0
# The values of k tried.
neighbour_grid: Several[Count] = [1, 2, 5, 20]
# The values of σ tried, in mean neighbour distances.
sigma_grid: Several[Positive] = [0.25, 0.5, 1.0, 4.0]
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% tags=["hide-input"]
lab = LabBook("qiao/4_1_why_locality_fails", profile, out_dir)
check(Count, n_per_sheet=n_per_sheet, n_unlabelled=n_unlabelled)
check(Positive, alpha=alpha)
check(Seed, seed=seed)
# With one label per class, scikit-learn suspects a regression problem.
warnings.filterwarnings("ignore", "The number of unique classes")
lab.runs_with(n_per_sheet=n_per_sheet)
source = "four synthetic parallel manifolds"

# %% [markdown]
# ## Issue 1: the curse of dimensionality
#
# Widen each of the four stripes from a line into a square, a cube and so on: a flat *manifold* of $d$ dimensions, with
# sides of length 8. The manifolds stay stacked 1.5 apart, so a point's height still tells its class.
#
# ### How near is a neighbour?
#
# A ball of radius $r$ has the volume $V_d\, r^d$, where $V_1 = 2$, $V_2 = \pi$ and $V_3 = 4\pi/3$. Of $n$ points spread
# evenly over the volume $8^d$, it holds about $n V_d (r/8)^d$. Set that equal to $k$, and the distance to the $k$-th
# neighbour is
#
# $$r \approx 8 \left(\frac{k}{n V_d}\right)^{1/d}.$$
#
# The graph is safe only while $r$ is below the gap of 1.5. That takes $n > (k / V_d)(8/1.5)^d$ points, a number that
# grows exponentially with $d$. This is the *curse of dimensionality* [18]. We check the formula on one manifold.

# %%
k, rows = min(5, max(n_per_sheet - 1, 1)), {}
for d in (1, 2, 3, 4, 6, 12):
    ball = np.pi ** (d / 2) / gamma(d / 2 + 1)
    points = np.random.RandomState(seed).uniform(0, 8, (max(n_per_sheet, 2), d))
    distances, _ = NearestNeighbors(n_neighbors=k).fit(points).kneighbors()
    rows[d] = {
        "r by the formula": 8 * (k / (len(points) * ball)) ** (1 / d),
        "r measured": distances[:, -1].mean(),
        "points needed": round(k / ball * (8 / 1.5) ** d),
    }
radii = pd.DataFrame.from_dict(rows, orient="index").rename_axis("dimension")
caption = f"The distance r to neighbour {k} among {len(points)} points,"
lab.table(radii, f"{caption} and the points needed to bring it to 1.5.", source)

# %% [markdown]
# The formula tends to run low, because a point near a side has neighbours in fewer directions. It predicts that with
# 150 points and $k = 5$ the graph breaks between $d = 2$ and $d = 3$. For faces, the paper cites an estimate of at
# least a hundred dimensions [19].
#
# ### One draw by hand
#
# We fit LapLDA and RDA on one draw each for $d = 1$, 2 and 3. Both cross-validate $\alpha$, on a wide grid because
# short edges make LapLDA's penalty small.

# %%
alphas = [1e-6, 1e-4, 0.01, 1.0, 1e2, 1e4, 1e6]
for d in (1, 2, 3):
    train, test = manifolds(n_per_sheet, d, seed), manifolds(200, d, (seed + 1) % 2**31)
    rda = make_pipeline(RDACV(alphas), KNeighborsClassifier(1)).fit(*train)
    laplda = make_pipeline(LapLDACV(alphas), KNeighborsClassifier(1)).fit(*train)
    print(f"d = {d}: RDA {rda.score(*test):.0%}, LapLDA {laplda.score(*test):.0%}")

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 3, figsize=(7.2, 2.5), sharey=True)
for ax, d in zip(axes, (1, 2, 3)):
    X, y = manifolds(n_per_sheet, d, seed)
    side = X[:, [0, -1]]
    i, j = sparse.triu(knn_graph(X, 5)).nonzero()
    across = np.column_stack([i, j])[y[i] != y[j]]
    for label, colour, marker in [(0, SKY, "o"), (1, ORANGE, "^")]:
        style = dict(marker=marker, label=f"class {label}")
        ax.scatter(*side[y == label].T, 6, colour, **style)
    style = dict(colors=BLACK, linewidths=0.4, zorder=0, label="wrong edge")
    ax.add_collection(LineCollection(side[across], **style))
    ax.set(title=f"d = {d}: {len(across)} of {len(i)} wrong", xlabel="feature 1")
axes[0].set_ylabel("height")
legend_above(fig)
caption = "The training points from the side, with the edges that join two classes."
lab.figure(fig, caption, source)

# %% [markdown]
# An edge between two manifolds spans the whole gap in height, so it penalises the very direction that separates the
# classes.

# %% [markdown] tags=["reference"]
# *In the reference run:* LapLDA breaks at $d = 3$, as predicted, although most of its edges are still right.

# %% [markdown]
# ### Many draws, and a control
#
# We shifted the two classes 3 apart along feature 1, so that their means mislead. As a control we also run without the
# shift, and we count the wrong edges for three sample sizes.


# %%
def wrong_edges(graph, y):
    """The share (%) of a graph's edges that join two classes."""
    i, j = graph.nonzero()
    return 100 * np.mean(y[i] != y[j])


def wrong_on_manifolds(n, d, seed):
    X, y = manifolds(n, d, seed)
    return {"wrong": wrong_edges(knn_graph(X, 5), y)}


repeats = lab.repeats(n_splits, profile, paper=10, quick=2)
dimensions = [1, 2, 3, 4, 6, 8, 12]
sizes = [max(n_per_sheet // 3, 2), n_per_sheet, 3 * n_per_sheet]
rivals = {"RDA": RDACV(alphas), "LapLDA": LapLDACV(alphas)}
scores, counting = [], []
for d, i in product(dimensions, range(repeats)):
    draw = (seed + i) % 2**31
    for shift in (3.0, 0.0):
        X, y = manifolds(n_per_sheet + 200, d, draw, shift)  # 200 of each are tested
        trains = np.arange(len(y)) % (n_per_sheet + 200) < n_per_sheet
        split = Split(np.flatnonzero(trains), np.flatnonzero(~trains))
        scores += trials(X, y, [split], rivals, d=d, shift=shift)
    counting += [Task(wrong_on_manifolds, (n, d, draw), dict(n=n, d=d)) for n in sizes]
scores, counting = run(scores), run(counting)
print(f"{len(scores)} fits scored and {len(counting)} graphs counted")

# %% tags=["hide-input"]
shifted, aligned = scores[scores["shift"] > 0], scores[scores["shift"] == 0]
fig, (left, middle, right) = plt.subplots(1, 3, figsize=(7.4, 3), sharex=True)
for n, colour in zip(sizes, [SILVER, GREY, BLACK]):
    rows = counting[counting.n == n]
    plot_mean(left, rows, "d", "wrong", label=f"{n} points", color=colour)
left.set(title="the graph", ylabel="wrong edges (%)", xticks=dimensions)
for ax, title, part in [(middle, "with", shifted), (right, "without", aligned)]:
    plot_mean(ax, part[part.method == "LapLDA"], "d", label="LapLDA")
    plot_mean(ax, part[part.method == "RDA"], "d", label="RDA", linestyle="--")
    ax.set(title=f"{title} the shift", ylabel="test accuracy (%)", ylim=(45, 106))
for ax in fig.axes:
    ax.set_xlabel("dimension d")
legend_above(fig)
spread = "mean ± standard deviation" if repeats > 1 else "one draw"
caption = f"Wrong edges, and accuracy with {n_per_sheet} points per manifold, against"
lab.figure(fig, f"{caption} the dimension: {spread}.", source)

by_dimension = by_method(shifted, "d")[["LapLDA", "RDA"]]
control = by_method(aligned, "d")[["LapLDA", "RDA"]]
counted = counting[counting.n == n_per_sheet]
by_dimension["wrong_edges"] = counted.groupby("d").wrong.mean()
by_dimension = by_dimension.join(control.add_suffix(" without the shift"))
lab.save(by_dimension.rename_axis("dimension").reset_index(), "dimension")

gain, without = by_dimension.LapLDA - by_dimension.RDA, control.LapLDA - control.RDA
lab.say(
    f"With the shift, LapLDA's gain over RDA is {gain[2]:+.1f} points at dimension 2, "
    f"{gain[3]:+.1f} at 3 and {gain[12]:+.1f} at 12. Without it, the gain stays "
    f"between {without.min():+.1f} and {without.max():+.1f}.",
    sources=source,
)

# %% [markdown] tags=["reference"]
# *In the reference run:* On the left, tripling the sample buys only about one dimension. In the middle, LapLDA drops to
# RDA's level and stays there. The right panel adds something that the paper does not say: even in few dimensions, the
# graph pays only if the class means mislead.

# %% [markdown]
# The paper sees a paradox here: we reduce the dimension to escape its curse, with a graph that was built under that
# curse. Do the graphs of real data suffer too?
#
# ## Issue 2: wrong edges
#
# The paper speaks of noise and outliers, and its example is lighting. We choose three faces by a rule: the first image
# of the set, the same person's image at the median distance from it, and the nearest image of anybody else.
#
# ## Figure 3: is the stranger nearer?

# %% tags=["hide-input"]
pie = lab.use(load(qiao.FACES, data=data))
distance = pairwise_distances(pie.X[:1], pie.X)[0].round(9)
own, others = np.flatnonzero(pie.y == pie.y[0])[1:], np.flatnonzero(pie.y != pie.y[0])
same = own[np.argsort(distance[own], kind="stable")[len(own) // 2]]
stranger = others[distance[others].argmin()]

fig, axes = plt.subplots(1, 5, figsize=(7.2, 2.1), width_ratios=[1, 0.7, 1, 0.7, 1])
titles = ["the same person", "a face", "someone else"]
for ax, image, title in zip(axes[::2], [same, 0, stranger], titles):
    show_image(ax, pie.images[image], title)
for ax, image in zip(axes[1::2], [same, stranger]):
    ax.annotate("", (0, 0.5), (1, 0.5), arrowprops=dict(arrowstyle="<->"))
    ax.text(0.5, 0.55, f"{distance[image]:.2f}", ha="center", size=13)
    ax.set_axis_off()
caption = "Figure 3 (the first of two with that number). Euclidean distances"
caption += " between three images, with grey values from 0 to 1."
lab.figure(fig, caption, pie, save="figure3a")

# %% [markdown] tags=["reference"]
# *In the reference run:* A stranger under the same light is three times nearer than the same person under another.

# %% [markdown]
# If a graph joins an image to a stranger, SDA works to make the two indistinguishable.
#
# ### One partition by hand
#
# Now we build a whole graph on the faces. This is compact SDA (Eq. 8) in plain scikit-learn and SciPy, for any graph
# $S$.

# %%
lab.runs_with(n_unlabelled=n_unlabelled)
[example] = qiao.one_label_cases([pie], [n_unlabelled], 1, seed)
X, y, part = example.dataset.X, example.dataset.y, example.splits[0]  # unit length
seen = part.seen  # the labelled rows, then the unlabelled
Z = PCA(len(part.train) - 1, svd_solver="full").fit(X[seen]).transform(X)
St = np.cov(Z[part.train].T)


def nearest_labelled(S):
    """For each test image, the labelled one that is nearest after Eq. 8."""
    L = np.diag(S.sum(axis=1)) - S
    _, W = linalg.eigh(Z[seen].T @ L @ Z[seen], St)  # Eq. 8 upside down
    projected = Z @ (W / linalg.norm(W, axis=0))
    classifier = KNeighborsClassifier(1).fit(projected[part.train], y[part.train])
    return part.train[classifier.kneighbors(projected[part.test])[1][:, 0]]


joined = kneighbors_graph(X[seen], 2, metric="cosine").toarray()
S = np.maximum(joined, joined.T) * (X[seen] @ X[seen].T)  # the weights are cosines
taken = nearest_labelled(S)
print(f"{wrong_edges(S, y[seen]):.0f}% of the edges join two people")
print(f"{np.mean(y[taken] != y[part.test]):.1%} of the test images are wrong")

# %% tags=["hide-input"]
images = pie.images[part.test], pie.images[taken]
fig = show_mistakes(*images, y[part.test], y[taken], most=6)
caption = "Some of compact SDA's mistakes, each over the labelled image that lay"
lab.figure(fig, f"{caption} nearest. The numbers name the people.", pie)

# %% [markdown] tags=["reference"]
# *In the reference run:* Where a face is half in shadow, so is the stranger that it was taken for. A few evenly lit
# people, such as 9 and 47, attract several mistakes.

# %% [markdown]
# Are the wrong edges to blame, or is the task just hard? We look at the hidden labels, as no real method could, and
# delete every edge between two people.

# %%
same_person = np.equal.outer(y[seen], y[seen])
taken = nearest_labelled(S * same_person)
print(f"{np.mean(y[taken] != y[part.test]):.1%} wrong with the right edges alone")

# %% [markdown]
# ### Wrong edges in all the graphs
#
# Tables 2 and 3 use five Euclidean neighbours for LapLDA, and two cosine neighbours for SDA. The six data sets differ
# in their number of classes, so their bars are not directly comparable. The faces are one task, sampled more and more
# densely.


# %% tags=["hide-input"]
def as_laplda_sees(X, split, settings):
    """The training and test rows, after the paper's PCA step if the set has one."""
    if settings.energy is None:
        return X[split.train], X[split.test]
    mean = X[split.train].mean(axis=0)
    axes = span(X[split.train] - mean, settings.energy)
    return (X[split.train] - mean) @ axes, (X[split.test] - mean) @ axes


def wrong_in_table(X, y, split, settings):
    train, _ = as_laplda_sees(X, split, settings)
    graph = knn_graph(train, settings.n_neighbors)
    return {"wrong": wrong_edges(graph, y[split.train])}


def wrong_in_faces(X, y, split, settings):
    graph = knn_graph(X[split.seen], settings.n_neighbors, "cosine")
    return {"wrong": wrong_edges(graph, y[split.seen])}


lab.runs_with(datasets=datasets)
sets = lab.use(qiao.load_sets(datasets, data))
on_tables, on_faces = [], []
for case in qiao.cases(sets, repeats, seed):
    on_tables.append(case.tagged(graph=case.dataset.title))
for case in qiao.one_label_cases([pie], qiao.UNLABELLED, repeats, seed):
    count = case.keys["unlabelled_per_subject"]
    on_faces.append(case.tagged(graph=f"{pie.title}, {count} unlabelled"))
counts = [per_split(wrong_in_table, on_tables), per_split(wrong_in_faces, on_faces)]
wrong = pd.concat(counts).groupby(["dataset", "data", "graph"], sort=False).wrong
wrong = wrong.agg(wrong="mean", sd="std").reset_index()
lab.save(wrong, "wrong_edges")

fig, ax = plt.subplots(figsize=(6.5, 0.26 * len(wrong) + 0.8))
is_faces = wrong.index >= len(on_tables)
for method, rows in [("LapLDA", wrong[~is_faces]), ("SDA", wrong[is_faces])]:
    style = dict(color=COLOURS[method], ecolor=GREY, label=f"{method}'s graph")
    bars = ax.barh(rows.index, rows.wrong, xerr=rows.sd.fillna(0), **style)
    ax.bar_label(bars, fmt="%.0f", padding=3)
ax.set_yticks(wrong.index, map(literal, wrong.graph))
ax.set(xlabel="wrong edges (%)", xlim=(0, 100), ylim=(len(wrong) - 0.4, -0.6))
ax.legend(loc="upper right")
lab.figure(fig, f"The share of edges that join two classes: {spread}.")

# %% [markdown] tags=["reference"]
# *In the reference run:* On the six data sets, from a fifth to a half of the edges are wrong. On the faces, with one
# unlabelled image per person nine edges in ten are wrong, and with 29 fewer than one in ten. SDA's error in Table 3
# falls in step.

# %% [markdown]
# ### Do they cause the errors?
#
# Deleting the wrong edges also thins the graph, and perhaps any thinner graph would do as well. So a control deletes
# equally many at random. The gap between the two curves is the harm that the wrong edges do.


# %% tags=["hide-input"]
def with_edges_deleted(X, y, split, settings, seed):
    rows = split.seen
    graph = knn_graph(X[rows], settings.n_neighbors, "cosine")
    edges = sparse.triu(graph).tocsr().sorted_indices().tocoo()  # each edge once
    order = np.random.RandomState(seed).permutation(edges.nnz)
    is_wrong = y[rows][edges.row] != y[rows][edges.col]
    mistakes = [edge for edge in order if is_wrong[edge]]
    queues, graphs = {"wrong edges": mistakes, "edges at random": order}, {}
    for share, deleted in product((0, 25, 50, 75, 100), queues):
        gone = queues[deleted][: len(mistakes) * share // 100]
        kept = ~np.isin(np.arange(edges.nnz), gone)
        half = sparse.csr_array((edges.data * kept, edges.coords), edges.shape)
        graphs[deleted, share] = half + half.T
    return [
        {"method": deleted, "share": share, **as_error(split, right)}
        for (deleted, share), right in qiao.right_by_graph(X, y, split, graphs).items()
    ]


one_label = qiao.one_label_cases([pie], [n_unlabelled], repeats, seed)
pruning = per_split(with_edges_deleted, one_label, seed)
error = pruning.groupby(["method", "share"]).score.mean()
error = error.rename_axis(["deleted", "share"]).reset_index(name="error")
lab.save(error.assign(dataset=pie.name, data=pie.origin), "deleted_edges")
lab.record(pruning, "deleted_edges", ["share"])

fig, ax = plt.subplots(figsize=(6, 3.1))
look = dict(color=COLOURS["compact SDA"], marker=MARKERS["compact SDA"], markersize=6)
lines = {"edges at random": ":", "wrong edges": "-"}
for deleted, rows in pruning.groupby("method"):
    plot_mean(ax, rows, "share", label=f"deleting {deleted}", ls=lines[deleted], **look)
ax.set(xlabel="edges deleted, as a share of the number of wrong ones (%)")
ax.set(ylabel="error (%)", xticks=pruning.share.unique())
ax.legend(loc="lower left", handlelength=3.5)
caption = f"Compact SDA's error with {n_unlabelled} unlabelled images per person,"
lab.figure(fig, f"{caption} as edges are deleted: {spread}.", pie)
lab.judge("wrong_edges")

# %% [markdown] tags=["reference"]
# *In the reference run:* Thinning at random gains little. Deleting the wrong edges halves the error, to below every
# cell of Table 3. So SDA's idea is sound, and its graph lets it down.

# %% [markdown]
# [Section 4.2](4_2_remedies.ipynb) looks for better graphs that need no hidden labels.
#
# ## Issue 3: choosing $k$ and $\sigma$
#
# In Eq. 4, $k$ says which edges exist, and $\sigma$ how much they count, through the weight
# $\exp(-\text{length}^2 / 2\sigma^2)$. We measure $\sigma$ in mean neighbour distances. At $\sigma = 4$ all edges weigh
# nearly 1. At $\sigma = 0.25$ an average edge weighs $e^{-8}$, and one of half the length $e^{-2}$, or 400 times more.
#
# So with a small $\sigma$ only the shortest edges count. Are those the likeliest to be right?

# %%
for k, scale in product((2, 20), (0.25, 4)):
    S = knn_graph(X[seen], k, sigma_scale=scale).toarray()
    on_wrong = S[~same_person].sum() / S.sum()
    error = np.mean(y[nearest_labelled(S)] != y[part.test])
    print(
        f"k = {k:<2} σ = {scale:<4}  {on_wrong:.0%} of the weight on wrong edges, "
        f"error {error:.0%}"
    )

# %% [markdown] tags=["reference"]
# *In the reference run:* They are, and at either $k$ the error rises with the weight on wrong edges.

# %% [markdown]
# Now we run the whole grid: compact SDA on the faces, and LapLDA with a fixed $\alpha$ on the other sets. The numbers
# are test *accuracies*, which a user could not see while choosing.


# %% tags=["hide-input"]
def table_grid(X, y, split, settings, alpha):
    y, (train, test), rows = class_codes(y), as_laplda_sees(X, split, settings), []
    for k, scale in product(settings.neighbour_grid, settings.sigma_grid):
        laplda = LapLDA(alpha=alpha, n_neighbors=k, sigma_scale=scale)
        laplda.fit(train, y[split.train])
        known, unseen = laplda.transform(train), laplda.transform(test)
        right = nearest_is_right(known, unseen, y, split).sum()
        rows.append({"k": k, "sigma": scale, "score": 100 * right / len(test)})
    return rows


def face_grid(X, y, split, settings, grid):
    graphs = {
        (k, scale): knn_graph(X[split.seen], k, sigma_scale=scale) for k, scale in grid
    }
    errors = qiao.errors_by_graph(X, y, split, graphs)
    return [
        {"k": k, "sigma": scale, "score": 100 - error}
        for (k, scale), error in errors.items()
    ]


lab.runs_with(alpha=alpha, neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
few = lab.repeats(n_splits, profile, paper=5, quick=1)
given = dict(neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
in_tables = per_split(table_grid, qiao.cases(sets, few, seed, **given), alpha)
faces = qiao.one_label_cases([pie], [n_unlabelled], few, seed)
in_faces = per_split(face_grid, faces, list(product(neighbour_grid, sigma_grid)))
grids = pd.concat([in_tables, in_faces])
grids = grids.groupby(["dataset", "data", "k", "sigma"], sort=False).score.mean()
grids = grids.reset_index()
lab.save(grids, "sensitivity")

ranges = grids.groupby("dataset", sort=False).score.agg(np.ptp).round(9)
lab.say(
    f"Points of accuracy from the best graph to the worst: {listed(ranges, '.1f')}."
)

# %% tags=["hide-input"]
fig, axes = panel_grid(len(sets) + 1, width=1.85, height=2.15, columns=4)
for ax, dataset in zip(axes, [*sets, pie]):
    rows = grids[grids.dataset == dataset.name]
    accuracy = rows.pivot(index="k", columns="sigma", values="score")
    loss = accuracy.max(axis=None) - accuracy.to_numpy()
    shade = ax.imshow(loss, cmap="Oranges", vmin=0, vmax=15, aspect="auto")
    for (i, j), value in np.ndenumerate(accuracy):
        colour = "white" if loss[i, j] > 10 else BLACK
        ax.text(j, i, f"{value:.1f}", ha="center", va="center", size=8, color=colour)
    ax.set_xticks(range(loss.shape[1]), [f"{scale:g}" for scale in accuracy.columns])
    ax.set_yticks(range(loss.shape[0]), accuracy.index)
    ax.set(title=literal(dataset.title), xlabel="σ", ylabel="k")
label = "points below the set's best graph"
fig.colorbar(shade, ax=axes, label=label, location="top", shrink=0.5, extend="max")
caption = "Mean test accuracy (%) for each k and σ, the latter in mean neighbour"
lab.figure(fig, f"{caption} distances. The darker a cell, the more that choice costs.")

# %% [markdown]
# For LapLDA a small $\sigma$ also makes most weights tiny, which acts like a small $\alpha$ and moves the method
# towards plain LDA. Compact SDA has no $\alpha$, so the faces show the effect of the graph's shape alone. And just
# there nothing can be cross-validated: hold out a person's only label, and that person cannot be recognised.

# %% [markdown] tags=["reference"]
# *In the reference run:* Five of the six data sets hardly depend on the graph. Waveform does, largely because a small
# $\sigma$ switches the penalty off. On the faces, compact SDA ranges from about as good as GPDA to no better than the
# raw pixels. The choice matters most where it is hardest to make.

# %% [markdown]
# ## Things to try
#
# Each needs only the cells that work by hand. The answers are for the real data, with all else at its default.
#
# **1. Set `n_per_sheet = 450`,** the points per manifold. Predict from the table whether LapLDA copes with $d = 3$ and
# with $d = 4$. To check, add 4 to the loop of the draw by hand.
#
# <details><summary>Answer</summary>
#
# The formula asks for 181 points at $d = 3$ and 820 at $d = 4$, and LapLDA scores 100% and 72%. The formula is only a
# lower bound: 200 points still fail at $d = 3$, and 1000 at $d = 4$.
#
# </details>
#
# **2. Keep only mutual neighbours.** In the partition by hand, change `np.maximum` to `np.minimum`, so that an edge
# needs both ends to ask for it. Does it help?
#
# <details><summary>Answer</summary>
#
# Yes, without using a label. The wrong edges fall from 40% to 11%, and the error from 44.9% to 34.3%. A stranger who is
# near by accident usually has nearer neighbours of their own.
#
# </details>
#
# **3. Give it the perfect graph,** `nearest_labelled(1.0 * same_person)`, which joins all images of each person. How
# does that compare with deleting the wrong edges?
#
# <details><summary>Answer</summary>
#
# The error is 12.7%, against 23.4% with the wrong edges deleted. The most valuable edges join a person under very
# *different* lights, and a search for neighbours does not find those.
#
# </details>
#
# ## References
#
# The numbers are the paper's, which cites [23] for the second issue and [24] for the third.
#
# - [18] Bengio, Delalleau and Le Roux (2006). The curse of highly variable functions for local kernel machines. *NIPS*.
# - [19] Meytlis and Sirovich (2007). On the dimensionality of face space. *IEEE Transactions on Pattern Analysis and
#   Machine Intelligence* 29(7), 1262–1267.
# - [23] Chen, Chang and Liu (2005). Local discriminant embedding and its variants. *CVPR*.
# - [24] Wang and Zhang (2008). Label propagation through linear neighborhoods. *IEEE Transactions on Knowledge and Data
#   Engineering* 20(1), 55–67.
