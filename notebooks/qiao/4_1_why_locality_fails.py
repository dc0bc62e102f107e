# %% [markdown]
# # Qiao, Zhang & Chen 4.1: why locality can fail (the first Figure 3)
#
# In the [introduction](1_introduction.ipynb) a graph worked wonders, and in Tables 2 and 3 it lost to simpler
# methods. The paper offers three reasons:
#
# 1. In many dimensions, no sample has neighbours that are really near.
# 2. The nearest neighbours are often of another class, so the graph has wrong edges.
# 3. The graph depends on $k$ and $\sigma$, which are hard to choose.
#
# It argues them in words and with one picture. **The three experiments here are ours**, so there are no published
# numbers to compare with. They use fewer partitions than the tables do.

# %%
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances

from subspace_lab import RDACV, LapLDA, LapLDACV
from subspace_lab.data import load
from subspace_lab.data.manifolds import sheets
from subspace_lab.experiments import Split, Task, run, trials
from subspace_lab.experiments.cases import per_split
from subspace_lab.experiments.curves import as_error
from subspace_lab.experiments.evaluation import class_codes, count_right
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.notebook import Count, DataMode, LabBook, Positive, Profile, Seed, Several, Splits, TableSets, check
from subspace_lab.papers import qiao
from subspace_lab.report import COLOURS, by_method, plot_mean, show_image
from subspace_lab.report.plots import BLACK, BLUE, GREY, ORANGE, RED, SKY, panels, plain
from subspace_lab.report.tables import listed

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random partitions and the made-up data.
profile: Profile = "paper"  # quick uses 2 partitions, not 10 (for the third issue 1, not 5).
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
# Names, or paths to your own table or folder of images.
datasets: TableSets = ["usps", "20newsgroups", "waveform", "satimage", "letter", "soybean"]
n_splits: Splits = None  # Random partitions per experiment; none leaves it to the profile.
n_per_sheet: Count = 150  # Training samples on each of the four sheets of the first issue.
n_unlabelled: Count = 9  # Unlabelled images per person in the experiments on faces, at most 29.
alpha: Positive = 1.0  # LapLDA's α while k and σ vary.
neighbour_grid: Several[Count] = [1, 2, 5, 20]  # The values of k tried.
sigma_grid: Several[Positive] = [0.25, 0.5, 1.0, 4.0]  # The values of σ tried, in mean neighbour distances.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/4_1_why_locality_fails", profile, out_dir)
check(Count, n_per_sheet=n_per_sheet, n_unlabelled=n_unlabelled)
check(Positive, alpha=alpha)
check(Seed, seed=seed)

# %% [markdown]
# ## Issue 1: dimension
#
# Take the stripes of the introduction, and widen each into a flat sheet of $d$ dimensions. The sheets keep their
# distance, and a point's height still tells its class. Only the room inside a sheet grows. With $n$ points on it, the
# distance to a neighbour on the same sheet goes as $n^{-1/d}$, and soon exceeds the gap to the next sheet.
#
# As in the introduction, the two classes are also shifted 3 apart along the first feature. That is a bait: it makes
# their means differ most in a direction that separates them poorly. We run the contest with it and without.


# %%
def wrong_edges(graph, y):
    """The share (%) of a graph's edges that join two classes."""
    i, j = graph.nonzero()
    return 100 * np.mean(y[i] != y[j])


def wrong_on_sheets(n, d, seed):
    X, y = sheets(n, d, seed)
    return {"wrong": wrong_edges(knn_graph(X, 5), y)}


# %%
lab.runs_with(n_per_sheet=n_per_sheet)
repeats = lab.repeats(n_splits, profile, paper=10, quick=2)
dimensions, sizes = [1, 2, 3, 4, 6, 8, 12], [max(n_per_sheet // 3, 2), n_per_sheet, 3 * n_per_sheet]
alphas = [1e-6, 1e-4, 0.01, 1.0, 1e2, 1e4, 1e6]  # wide: short edges make LapLDA's penalty small
contest, counting = [], []
for d, i in product(dimensions, range(repeats)):
    for shift in (3.0, 0.0):
        X, y = sheets(n_per_sheet + 200, d, (seed + i) % 2**31, shift)
        first = np.arange(len(y)) % (n_per_sheet + 200) < n_per_sheet
        split = Split(np.flatnonzero(first), np.flatnonzero(~first))
        contest += trials(X, y, [split], {"RDA": RDACV(alphas), "LapLDA": LapLDACV(alphas)}, d=d, shift=shift)
    counting += [Task(wrong_on_sheets, (n, d, (seed + i) % 2**31), dict(n=n, d=d)) for n in sizes]
contest, counting = run(contest), run(counting)
shifted, aligned = contest[contest["shift"] > 0], contest[contest["shift"] == 0]

# %%
fig, (left, middle, right) = panels(3, height=3.2, sharex=True)
for n, colour in zip(sizes, [SKY, BLACK, ORANGE]):
    plot_mean(left, counting[counting.n == n], "d", "wrong", label=f"{n} points per sheet", color=colour)
left.set(title="the graph, with the shift", ylabel="edges between classes (%)", xticks=dimensions)
for ax, title, part in [(middle, "with the shift", shifted), (right, "without it", aligned)]:
    for method, rows in part.groupby("method"):
        plot_mean(ax, rows, "d", label=method)
    ax.set(title=title, ylabel="test accuracy (%)", ylim=(45, 102))
for ax in fig.axes:
    ax.set_xlabel("dimension of a sheet")
    ax.legend()
made_up = "four made-up parallel sheets"
caption = f"The 5-NN graph, and its worth with {n_per_sheet} points per sheet: mean ± standard deviation."
lab.figure(fig, f"{caption} Both methods cross-validate α.", made_up)

# %%
by_dimension = by_method(shifted, "d")[["LapLDA", "RDA"]]
by_dimension["wrong_edges"] = counting[counting.n == n_per_sheet].groupby("d").wrong.mean()
by_dimension = by_dimension.join(by_method(aligned, "d")[["LapLDA", "RDA"]].add_suffix(" without the shift"))
lab.save(by_dimension.rename_axis("dimension").reset_index(), "dimension")
gain = by_dimension.LapLDA - by_dimension.RDA
without = by_dimension["LapLDA without the shift"] - by_dimension["RDA without the shift"]
lab.say(
    f"With the shift, LapLDA's gain over RDA is {gain.iloc[0]:+.1f} points on sheets of dimension {gain.index[0]}, and "
    f"{gain.iloc[-1]:+.1f} at dimension {gain.index[-1]}. Without it, the gain stays between {without.min():+.1f} and "
    f"{without.max():+.1f}.",
    sources=made_up,
)

# %% [markdown]
# So few degrees of freedom are not enough for the graph to pay. The class means must also mislead, and we built these
# data so that they do. This shows a mechanism, and not that it is at work in the real sets.
#
# On the left, tripling the sample buys only a little more dimension. This is the paper's paradox. We reduce the
# dimension to escape its curse, with a graph that was built under that curse.
#
# ## Issue 2: wrong edges
#
# The paper makes this point with three faces. We choose ours by a rule: the first image of the set, the same person's
# image at the median distance from it, and the nearest image of anybody else.

# %%
pie = lab.use(load(qiao.FACES, data=data))
distance = pairwise_distances(pie.X[:1], pie.X)[0].round(9)
own, others = np.flatnonzero(pie.y == pie.y[0])[1:], np.flatnonzero(pie.y != pie.y[0])
same, stranger = own[np.argsort(distance[own], kind="stable")[len(own) // 2]], others[distance[others].argmin()]

fig, axes = plt.subplots(1, 5, figsize=(7.5, 2.2), width_ratios=[1, 0.7, 1, 0.7, 1])
for ax, image, title in zip(axes[::2], [same, 0, stranger], ["the same person", "a face", "someone else"]):
    show_image(ax, pie.images[image], title)
for ax, image, colour in zip(axes[1::2], [same, stranger], [BLUE, RED]):
    ax.annotate("", (0, 0.5), (1, 0.5), arrowprops=dict(arrowstyle="<->", color=colour, linewidth=1.5))
    ax.text(0.5, 0.55, f"{distance[image]:.2f}", color=colour, ha="center", size=13)
    ax.set_axis_off()
caption = "Figure 3 (the first). Euclidean distances between three images, with grey values from 0 to 1."
lab.figure(fig, caption, pie, save="figure3a")

# %% [markdown]
# One triple proves little, so we count. These are the graphs that the methods were given: five Euclidean neighbours
# for the tables, and two cosine neighbours for the faces.


# %%
def as_laplda_sees(X, split, settings):
    """The training and test rows, after the paper's PCA step if the set has one."""
    if settings.energy is None:
        return X[split.train], X[split.test]
    pca = PCA(settings.energy, svd_solver="full").fit(X[split.train])
    return pca.transform(X[split.train]), pca.transform(X[split.test])


def wrong_in_table(X, y, split, settings):
    train, _ = as_laplda_sees(X, split, settings)
    return {"wrong": wrong_edges(knn_graph(train, settings.n_neighbors), y[split.train])}


def wrong_in_faces(X, y, split, settings):
    return {"wrong": wrong_edges(knn_graph(X[split.seen], settings.n_neighbors, "cosine"), y[split.seen])}


# %%
lab.runs_with(datasets=datasets)
sets, repeats = lab.use(qiao.load_sets(datasets, data)), lab.repeats(n_splits, profile, paper=10, quick=2)
on_tables = [case.tagged(graph=case.dataset.title) for case in qiao.cases(sets, repeats, seed)]
on_faces = [
    case.tagged(graph=f"{pie.title}, {case.keys['unlabelled_per_subject']} unlabelled")
    for case in qiao.one_label_cases([pie], qiao.UNLABELLED, repeats, seed)
]
wrong = pd.concat([per_split(wrong_in_table, on_tables), per_split(wrong_in_faces, on_faces)])
wrong = wrong.groupby(["dataset", "data", "graph"], sort=False).wrong.agg(wrong="mean", sd="std").reset_index()
lab.save(wrong, "wrong_edges")

fig, ax = plt.subplots(figsize=(6.5, 0.28 * len(wrong) + 0.7))
colours = [COLOURS["SDA" if name == pie.name else "LapLDA"] for name in wrong.dataset]
bars = ax.barh(np.arange(len(wrong)), wrong.wrong, xerr=wrong.sd.fillna(0), color=colours, ecolor=GREY)
ax.bar_label(bars, fmt="%.0f", padding=3)
ax.set_yticks(np.arange(len(wrong)), map(plain, wrong.graph))
ax.set(xlabel="edges between classes (%)", xlim=(0, 100), ylim=(len(wrong) - 0.4, -0.6))
lab.figure(fig, "Wrong edges in LapLDA's graphs (top) and SDA's (bottom), ± one standard deviation.")

# %% [markdown]
# The sets differ in their number of classes, so compare the bars of the faces with each other: it is the same task,
# sampled more and more densely.
#
# A count does not show that these edges do the harm. For that we intervene: we peek at the hidden labels, delete a
# share of the wrong edges, and refit compact SDA. No real method could do this. As a control, we delete equally many
# edges at random.


# %%
def with_edges_deleted(X, y, split, settings, seed):
    rows = split.seen
    edges = sparse.triu(knn_graph(X[rows], settings.n_neighbors, "cosine")).tocsr().sorted_indices().tocoo()
    order = np.random.RandomState(seed).permutation(edges.nnz)
    is_wrong = y[rows][edges.row] != y[rows][edges.col]
    mistakes = [edge for edge in order if is_wrong[edge]]
    graphs = {}
    for share in (0, 25, 50, 75, 100):
        for deleted, queue in {"wrong edges": mistakes, "edges at random": order}.items():
            kept = ~np.isin(np.arange(edges.nnz), queue[: len(mistakes) * share // 100])
            half = sparse.csr_array((edges.data * kept, edges.coords), edges.shape)
            graphs[deleted, share] = half + half.T
    found = qiao.right_by_graph(X, y, split, graphs).items()
    return [{"method": deleted, "share": share, **as_error(split, right)} for (deleted, share), right in found]


lab.runs_with(n_unlabelled=n_unlabelled)
one_label = qiao.one_label_cases([pie], [n_unlabelled], lab.repeats(n_splits, profile, paper=10, quick=2), seed)
pruning = per_split(with_edges_deleted, one_label, seed)

# %%
fig, ax = plt.subplots(figsize=(6, 3.3))
for (deleted, rows), colour in zip(pruning.groupby("method"), [GREY, COLOURS["compact SDA"]]):
    plot_mean(ax, rows, "share", label=f"deleting {deleted}", color=colour)
ax.set(xlabel="edges deleted, as a share of the wrong ones (%)", ylabel="error (%)", xticks=pruning.share.unique())
ax.legend(loc="lower left")
lab.figure(fig, f"Compact SDA with {n_unlabelled} unlabelled images per person, ± one standard deviation.", pie)

error = pruning.groupby(["method", "share"]).score.mean().rename_axis(["deleted", "share"])
lab.save(error.reset_index(name="error").assign(dataset=pie.name, data=pie.origin), "deleted_edges")
lab.record(pruning, "deleted_edges", ["share"])
lab.judge("wrong_edges")

# %% [markdown]
# ## Issue 3: choosing $k$ and $\sigma$
#
# We hold $\alpha$ still and try a grid of graphs: in LapLDA on the tables, and in compact SDA on the faces, there with
# Eq. 4's weights. Each number is a test accuracy, which a user could not see while choosing.


# %%
def table_grid(X, y, split, settings, alpha):
    y, (train, test), rows = class_codes(y), as_laplda_sees(X, split, settings), []
    for k, scale in product(settings.neighbour_grid, settings.sigma_grid):
        laplda = LapLDA(alpha=alpha, n_neighbors=k, sigma_scale=scale).fit(train, y[split.train])
        right = count_right(laplda.transform(train), laplda.transform(test), y, split)
        rows.append({"k": k, "sigma": scale, "score": 100 * right / len(test)})
    return rows


def face_grid(X, y, split, settings, grid):
    graphs = {(k, scale): knn_graph(X[split.seen], k, sigma_scale=scale) for k, scale in grid}
    errors = qiao.errors_by_graph(X, y, split, graphs)
    return [{"k": k, "sigma": scale, "score": 100 - error} for (k, scale), error in errors.items()]


# %%
lab.runs_with(datasets=datasets, n_unlabelled=n_unlabelled)
lab.runs_with(alpha=alpha, neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
sets, few = lab.use(qiao.load_sets(datasets, data)), lab.repeats(n_splits, profile, paper=5, quick=1)
tables = qiao.cases(sets, few, seed, neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
in_tables = per_split(table_grid, tables, alpha)
faces = qiao.one_label_cases([pie], [n_unlabelled], few, seed)
in_faces = per_split(face_grid, faces, list(product(neighbour_grid, sigma_grid)))
grids = pd.concat([in_tables, in_faces]).groupby(["dataset", "data", "k", "sigma"], sort=False).score.mean()
grids = grids.reset_index()
lab.save(grids, "sensitivity")

# %%
n_columns = min(4, len(sets) + 1)
n_rows = len(sets) // n_columns + 1
fig, axes = plt.subplots(n_rows, n_columns, figsize=(2.4 * n_columns + 0.8, 2.4 * n_rows), squeeze=False)
for ax, dataset in zip(axes.flat, [*sets, pie]):
    accuracy = grids[grids.dataset == dataset.name].pivot(index="k", columns="sigma", values="score")
    shade = ax.imshow(accuracy.max(axis=None) - accuracy, cmap="Oranges", vmin=0, vmax=15, aspect="auto")
    for (i, j), value in np.ndenumerate(accuracy):
        dark = accuracy.max(axis=None) - value > 10
        ax.text(j, i, f"{value:.1f}", ha="center", va="center", size=8, color="white" if dark else BLACK)
    ax.set_xticks(range(accuracy.shape[1]), [f"{scale:g}" for scale in accuracy.columns])
    ax.set_yticks(range(accuracy.shape[0]), accuracy.index)
    ax.set(title=plain(dataset.title), xlabel="σ / mean neighbour distance", ylabel="k")
fig.colorbar(shade, ax=axes, label="points below the set's best graph", shrink=0.7, extend="max")
for ax in axes.flat[len(sets) + 1 :]:
    ax.set_axis_off()
lab.figure(fig, "Mean test accuracy (%) for each graph. The darker, the more a choice costs.")

# %%
span = grids.groupby("dataset", sort=False).score.agg(np.ptp).round(9)
lab.say(f"From the best graph to the worst, accuracy falls by these points: {listed(span, '.1f')}.")

# %% [markdown]
# On the tables, part of this is $\alpha$ in disguise: more neighbours or a wider $\sigma$ make the whole penalty
# heavier. The gap between LapLDA and LapLDAcv in [Table 2](3_2_supervised.ipynb) shows what is left once $\alpha$ is
# tuned. Compact SDA has no $\alpha$, so on the faces it is the graph's shape alone. And there nothing can be
# cross-validated: hold out a person's only label, and that person cannot be recognised at all.
#
# ## Things to try
#
# - Set `n_per_sheet = 450`. Up to which dimension does LapLDA now keep a lead?
# - Set `n_unlabelled = 2`. When the wrong edges are gone, are enough right ones left?
# - Set `alpha = 100.0`. Does the best $k$ stay where it was?
