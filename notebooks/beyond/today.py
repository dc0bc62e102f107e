# %% [markdown]
# # And today? UMAP, t-SNE, NCA and a pretrained network
#
# The two papers tested the methods of their day. Today one would reach for UMAP or t-SNE, for a learned metric, or for
# the features of a large network. Do those beat the simple projections where the older ones did not?
#
# ANSWER_TEXT
#
# Read [Table 1](../huang_yin/3_3_1_vectors.ipynb) first: the splits, the nearest-neighbour classifier and
# [the rule for claims](../../docs/claims.md) are the same here. UMAP and t-SNE need the extra `modern`, and the network
# needs `pretrained`; see [installing](../../docs/installing.md#extras). Without them the rest still runs.

# %%
import warnings
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import StratifiedKFold

from subspace_lab import LLE, RDA, CurvilinearCA, Isomap, NearestNeighbor
from subspace_lab.data import load
from subspace_lab.errors import UsageError
from subspace_lab.experiments import Case, Split, Task, evaluate, random_splits, run
from subspace_lab.experiments.cases import per_method
from subspace_lab.experiments.evaluation import class_codes, reduce_split, seeded
from subspace_lab.experiments.features import embedded, features_of
from subspace_lab.experiments.outcomes import right_text
from subspace_lab.methods.eigen import span
from subspace_lab.methods.extras import lacking
from subspace_lab.methods.modern import NCA, TSNE, UMAP
from subspace_lab.methods.pretrained import PretrainedFeatures
from subspace_lab.notebook import Count, DataMode, LabBook, NonNegative, Profile, Seed, Several, Splits, pick, require
from subspace_lab.papers import huang_yin, qiao
from subspace_lab.papers.claims import NONLINEAR, TODAYS_SETS
from subspace_lab.report import COLOURS, NAMES, by_method, plot_mean, show_image, thumbnails
from subspace_lab.report.plots import BLACK, BLUE, CYCLE, GREEN, GREY, ORANGE, legend_above, panel_grid, panels, plain
from subspace_lab.report.tables import titled

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits, and the methods that use chance.
profile: Profile = "paper"  # quick uses 1 split of ORL, Waveform and frontal PIE, and the network on ORL alone.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: list[str] = []  # Names, or paths to your own data; none leaves it to the profile.
n_splits: Splits = None  # Random splits; none means 5, and twice as many on ORL.
dimensions: Several[Count] = [2, 10, 50]  # Those that a set has room for are tried.
model: str = "facebook/dinov2-small"  # The network: a name on Hugging Face, or a folder.
image_size: Count = 112  # Pixels along each side of the image that the network gets.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("beyond/today", profile, out_dir)
lab.runs_with(datasets=datasets, dimensions=dimensions, model=model, image_size=image_size)
warnings.filterwarnings("ignore", ".*(keeping those|connected|is arbitrary|other warnings)")  # of the smallest graphs
WOBBLE = 10.0  # points by which a score of UMAP, t-SNE or NCA may move on another processor

newer = ["NCA"] if lacking("modern") else ["t-SNE", "UMAP", "NCA"]
if lacking("modern"):
    lab.say(f"**Left out:** UMAP and t-SNE. Each {lacking('modern')}.", sources="")
try:
    network = PretrainedFeatures(model, size=image_size).fit()
    loaded = {"model": model, "revision": network.revision_}
except UsageError as error:
    network, loaded = None, {"left out": str(error)}
lab.table(pd.DataFrame({"": loaded}), "The pretrained network.", "")

# %% [markdown]
# ## What each method optimises
#
# ### t-SNE: keep who is whose neighbour
#
# PCA keeps large distances, and Isomap all of them. t-SNE gives up on distances altogether. It turns those between the
# samples into probabilities $p_{ij}$ that $i$ and $j$ are neighbours, with a Gaussian around each sample that is just
# wide enough to cover a set number of others, the *perplexity*. Points $\mathbf{y}_i$ in the plane get probabilities
# too, $q_{ij} \propto 1 / (1 + \lVert \mathbf{y}_i - \mathbf{y}_j \rVert^2)$, and are moved until the two agree, by
# minimising
#
# $$\sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}} .$$
#
# Parting two neighbours (large $p$, small $q$) costs much, while a wrong distance between strangers costs almost
# nothing.

# %%
distance = np.linspace(0, 6, 200)
fig, ax = plt.subplots(figsize=(5.6, 2.8))
ax.plot(distance, np.exp(-(distance**2) / 2), color=BLACK, label="between samples: a Gaussian")
ax.plot(distance, 1 / (1 + distance**2), color=COLOURS["t-SNE"], label="in the plane: Student's t")
ax.annotate("", (4.36, 0.05), (2.45, 0.05), arrowprops=dict(arrowstyle="->", color=ORANGE, linewidth=2))
ax.set(xlabel="distance", ylabel="similarity")
ax.legend()
lab.figure(fig, "To keep a low similarity, a pair must move further apart in the plane (arrow).", "two formulas")

# %% [markdown]
# That heavy tail is the trick. A plane has too little room for all the samples that lie at a middling distance in many
# dimensions, and the tail lets them spread out. So clusters stand apart, but the gaps between them mean little.
#
# ### UMAP: draw a graph of neighbours
#
# UMAP joins each sample to its $k$ nearest. An edge weighs $w_{ij} = e^{-(d_{ij} - \rho_i) / \sigma_i}$, where $\rho_i$
# is the distance to the nearest of them and $\sigma_i$ follows their spread. So every sample has an edge of weight 1,
# however lonely it is. With $v_{ij}$ a heavy-tailed similarity of the embedded points, as in t-SNE, it then minimises
#
# $$-\sum_{i \ne j} w_{ij} \ln v_{ij} + (1 - w_{ij}) \ln (1 - v_{ij}) .$$
#
# The first term pulls the ends of an edge together, and the second pushes all other pairs apart. Here are the weights
# for a tight and a loose cluster, with the mean excess over $\rho_i$ standing in for $\sigma_i$.

# %%
random = np.random.RandomState(0)
X = np.vstack([0.25 * random.standard_normal((15, 2)), random.standard_normal((15, 2)) + [4, 0]])
D = pairwise_distances(X)
nearest = np.argsort(D, axis=1)[:, 1:5]
d = np.take_along_axis(D, nearest, axis=1)
excess = d - d[:, :1]
w = np.exp(-excess / excess.mean(axis=1, keepdims=True))

fig, ax = plt.subplots(figsize=(5.6, 3))
edges = [(X[i], X[j]) for i, others in enumerate(nearest) for j in others]
ax.add_collection(LineCollection(edges, linewidths=2.5 * w.ravel(), color=COLOURS["UMAP"], alpha=0.6))
ax.scatter(*X.T, 12, BLACK, zorder=3)
ax.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
lab.figure(fig, "Each point's four edges. The thicker, the heavier.", "a toy case")

# %% [markdown]
# The long edges of the loose cluster weigh as much as the short ones of the tight cluster. Only this graph is passed
# on, so the embedding cannot know which cluster was the larger. And an edge to the wrong person pulls as hard as any
# other: the weakness that [Qiao, Zhang & Chen](../qiao/4_1_why_locality_fails.ipynb) found in LapLDA.
#
# ### NCA: learn the metric for the nearest neighbour
#
# Neighbourhood components analysis is linear, $\mathbf{y} = A\mathbf{x}$, and uses the labels. It would like to
# maximise the nearest neighbour's accuracy, but a count has no gradient. So it lets sample $i$ pick its neighbour $j$
# at random, with $p_{ij} \propto e^{-\lVert A\mathbf{x}_i - A\mathbf{x}_j \rVert^2}$, and maximises the chance that the
# pick has its class:
#
# $$\frac{1}{N} \sum_i \; \sum_{j \ne i,\; \text{same class}} p_{ij} .$$
#
# Unlike LDA it never looks at a class's mean. In this toy case both classes have the same one.


# %%
def chance_of_own_class(Y, y):
    p = softmax(-(pairwise_distances(Y) ** 2) - np.diag(np.full(len(Y), np.inf)), axis=1)
    return np.mean(np.sum(p * (y[:, None] == y), axis=1))


stripe = np.tile([-1, 0, 0, 1], 20)
X, y = np.column_stack([6 * random.standard_normal(80), stripe + 0.15 * random.standard_normal(80)]), np.abs(stripe)
fig, axes = panels(2, width=3.4, height=2.5)
for ax, (title, Y) in zip(axes, {"the data": X, "after NCA": NCA(2, width=2).fit_transform(X, y)}.items()):
    for label, colour, marker in [(0, BLUE, "o"), (1, ORANGE, "s")]:
        ax.scatter(*Y[y == label].T, 12, colour, marker=marker, label=f"class {label + 1}")
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(title=f"{title}: chance {chance_of_own_class(Y, y):.0%}", xticks=[], yticks=[])
legend_above(fig)
lab.figure(fig, "NCA stretches the direction that tells the classes apart.", "a toy case", tolerance=WOBBLE)

# %% [markdown]
# The objective has many local maxima, and with few samples in many dimensions it is easy to make it 100% on the
# training set. Both will matter below.
#
# ## One split, by hand
#
# Take ten people from ORL, with five images each for training. Every method is fitted on those, and then places the
# other five. UMAP and t-SNE have no formula for a new image. They look up its nearest training images *in the pixels*,
# start it among their points, and let it settle while the map stays still.


# %%
def on_the_plane(X, y, split, reducer):
    known = reducer.fit_transform(X[split.train], y[split.train])
    unseen = reducer.transform(X[split.test])
    predicted = NearestNeighbor().fit(known, y[split.train]).predict(unseen)
    points = np.vstack([known, unseen])
    return {"points": (points - points.mean(axis=0)) / points.std(), "right": predicted == y[split.test]}


orl = lab.use(huang_yin.shrunk(load("orl", data=data)))
ten = orl.subset(np.isin(orl.y, np.unique(orl.y)[:10]))
[split] = random_splits(ten.y, 5, 1, seed)
reducers = {
    "PCA": PCA(2, svd_solver="full"),
    "t-SNE": TSNE(2, perplexity=10, random_state=seed),
    "UMAP": UMAP(2, n_neighbors=5, random_state=seed),
    "NCA": NCA(2),
}
planes = run(Task(on_the_plane, (ten.X, ten.y, split, reducers[name]), {"method": name}) for name in ["PCA", *newer])

# %%
shown = ten.subset(np.concatenate([split.train, split.test]))
colours = np.array(CYCLE)[class_codes(shown.y)]
fig, axes = panel_grid(len(planes), 4.2, 4.0, columns=2, subplot_kw=dict(xticks=[], yticks=[]))
for ax, plane in zip(axes, planes.itertuples()):
    known, unseen = np.split(np.array(plane.points), [len(split.train)])
    ax.scatter(*known.T, 22, colours[: len(known)], zorder=5, label="training image")
    ax.scatter(*unseen.T, 26, colours[len(known) :], marker="x", zorder=5, label="test image")
    ax.set_title(f"{plane.method}: {np.mean(plane.right):.0%} of the test images right")
legend_above(fig)
_, first = np.unique(shown.y, return_index=True)
for ax, plane in zip(axes, planes.itertuples()):
    above = np.array(plane.points)[first] + [0, 0.11 * np.ptp(ax.get_ylim())]
    ax.update_datalim(above)
    thumbnails(ax, above, shown.images[first], size=0.14, colours=colours[first])
caption = "Ten people on a plane. Each has a colour, which also frames one of their faces, drawn just above its point."
lab.figure(fig, caption, ten, save="today_planes", tolerance=4 * WOBBLE)

# %% [markdown]
# PLANES_TEXT
#
# ## The experiment
#
# Every method with a setting gets the same budget: three values, tried on one fifth of the training set that is held
# out. Those without labels are held against PCA, and NCA against RDA. RDA cannot give more directions than one fewer
# than there are classes, and then keeps those. t-SNE stays in two dimensions, as its cost doubles with each further
# one.


# %%
def three_tries(method, d, X, y):
    """The middle one is the usual choice."""
    variance, ks = X.var(axis=0).sum(), [min(k, len(X) // 4) for k in (5, 15, 45)]
    if method == "KPCA":
        return [KernelPCA(d, kernel="rbf", gamma=g / variance, eigen_solver="dense") for g in (0.1, 0.5, 2.5)]
    if method == "RDA":
        mean_eigenvalue = len(X) * variance / min(X.shape)
        return [RDA(min(d, y.max()), alpha=a * mean_eigenvalue) for a in (0.03, 1, 30)]
    return {
        "no reduction": [None],
        "PCA": [PCA(d, svd_solver="arpack")],
        "whitened PCA": [PCA(d, whiten=True, svd_solver="arpack")],
        "LLE": [LLE(d, k) for k in ks],
        "ISOMAP": [Isomap(d, k) for k in ks],
        "CCA": [CurvilinearCA(d, epochs, random_state=seed) for epochs in (3, 10, 30)],
        "t-SNE": [TSNE(d, perplexity=k, random_state=seed) for k in ks],
        "UMAP": [UMAP(d, n_neighbors=k, random_state=seed) for k in (3, 5, ks[1])],
        "NCA": [NCA(d, width=0.5), NCA(d, width=1.5), NCA(d, start="lda")],
    }[method]


def right_on(X, y, split, reducer):
    known, unseen = reduce_split(X, y, split, reducer and seeded(reducer, split))
    return NearestNeighbor().fit(known, y[split.train]).predict(unseen) == y[split.test]


def tuned_trial(X, y, split, method_and_dimensions):
    (method, d), y, train = method_and_dimensions, class_codes(y), split.train
    tries = three_tries(method, d, X[split.seen], y[train])
    best, fewest = tries[len(tries) // 2], np.bincount(y[train]).min()
    if len(tries) > 1 and fewest > 1:
        fitted, held = next(StratifiedKFold(min(5, fewest), shuffle=True, random_state=0).split(train, y[train]))
        best = max(tries, key=lambda reducer: right_on(X, y, Split(train[fitted], train[held]), reducer).sum())
    right = right_on(X, y, split, best)
    return {"method": method, "dimensions": d, "score": 100 * right.mean(), "right": right_text(split, right)}


# %% [markdown]
# The splits are the first of those in the papers' tables: ten on ORL, with five training images, all eleven on Yale,
# and five on the others. PIE is cut down to 40 images of each person, half of them for training, or the network and
# t-SNE would take an hour. Frontal PIE has one label and four unlabelled images per person. That leaves nothing to hold
# out, so each method takes its middle value there, and those that need labels sit out.
#
# Each set of faces enters twice: as pixels, and as the 384 features that the network computes from the full-sized
# image.


# %%
def case_of(name, repeats):
    """Its splits, and the images at their full size if it has any."""
    if name == qiao.FACES:
        [faces] = qiao.load_sets([name], data)
        return qiao.one_label_cases([faces], [4], repeats, seed)[0], faces
    if name not in ("orl", "yale", "pie"):
        [table] = qiao.load_sets([name], data)
        return qiao.cases([table], repeats, seed)[0], table if table.origin == "user" else None
    [faces] = huang_yin.load_faces([name], data)
    if name == "pie":
        faces = faces.subset(np.sort(random_splits(faces.y, 40, 1, seed)[0].train))
        return Case(faces, random_splits(faces.y, 20, repeats, seed)), faces
    return huang_yin.cases(huang_yin.shrunk(faces), [5], pick(profile, paper=2 * repeats, quick=repeats), seed)[
        0
    ], faces


def as_input(case, dataset, kind):
    """More features than samples are rotated into the samples' span. That changes no distance, and saves time."""
    X = dataset.X @ span(dataset.X) if dataset.X.shape[1] > len(dataset.X) else dataset.X
    keys = {"input": kind, "train_per_class": len(case.splits[0].train) // len(np.unique(dataset.y))}
    return replace(case, dataset=replace(dataset, X=X, image_shape=None), keys=keys)


names = datasets or pick(profile, paper=[*TODAYS_SETS, qiao.FACES], quick=["orl", "waveform", qiao.FACES])
repeats, cases, originals = lab.repeats(n_splits, profile, paper=5, quick=1), [], {}
for name in names:
    case, faces = case_of(name, repeats)
    cases.append(as_input(case, lab.use(case.dataset), "table" if case.dataset.images is None else "pixels"))
    if network and faces and faces.image_shape and pick(profile, paper=True, quick=len(faces.y) <= 400):
        cases.append(as_input(case, embedded(faces, network), "features"))
        originals[name] = replace(case, dataset=faces)


# %%
def trials_on(case):
    room = min(case.dataset.X.shape[1], len(case.splits[0].seen) // 2)
    methods = ["PCA", "whitened PCA", *NONLINEAR, *newer, "RDA"]
    if case.keys["train_per_class"] == 1:
        methods = [method for method in methods if method not in ("NCA", "RDA")]
    pairs = [(method, d) for method in methods for d in dimensions if d < room and (method != "t-SNE" or d <= 3)]
    return {f"{method}, {d}": (method, d) for method, d in [("no reduction", case.dataset.X.shape[1]), *pairs]}


scores = pd.concat([per_method(tuned_trial, [case], trials_on(case)) for case in cases], ignore_index=True)
lab.record(scores, "today", ["input", "dimensions"])
keys = ["dataset", "input", "method", "dimensions", "train_per_class", "data"]
cells = scores.groupby(keys, sort=False).score.agg(ours="mean", sd="std", n_splits="count").reset_index()
lab.save(cells[[*keys[:-1], "ours", "sd", "n_splits", "data"]], "today")

# %% [markdown]
# ## Accuracy against dimension
#
# One curve stands for the papers' four nonlinear methods: the best of them at each point. It is picked on the test
# images, which flatters them. The claims below hold against each of the four.


# %%
def curves(ax, rows):
    ax.axhline(rows[rows.method == "no reduction"].score.mean(), color=GREY, linestyle=":", label="no reduction")
    older = rows[rows.method.isin(NONLINEAR)]
    winners = by_method(older, "dimensions").round(9).idxmax(axis=1)
    best = older[older.method == older.dimensions.map(winners)]
    plot_mean(ax, best, "dimensions", label="best of KPCA, LLE, Isomap, CCA", spread="sem", color=GREEN, marker="v")
    markers = {"PCA": "o", "whitened PCA": "s", "UMAP": "D", "t-SNE": "*", "RDA": "o", "NCA": "^"}
    for method, own in rows[rows.method.isin(markers)].groupby("method", sort=False):
        style = dict(marker=markers[method], markersize=11 if method == "t-SNE" else 4)
        with_labels = method in ("RDA", "NCA")
        label = f"{method} (uses labels)" if with_labels else method
        plot_mean(
            ax,
            own,
            "dimensions",
            label=label,
            spread="sem",
            color=COLOURS[method],
            ls="--" if with_labels else "-",
            **style,
        )
    ax.set(
        xscale="log", xlabel="dimensions", ylabel="accuracy (%)", xlim=(min(dimensions) / 1.2, 1.2 * max(dimensions))
    )
    ax.set_xticks(dimensions, map(str, dimensions))
    ax.minorticks_off()


def drawn(rows, columns, **options):
    groups = rows.groupby(["input", "dataset"] if options else ["dataset", "input"], sort=False)
    fig, axes = panel_grid(len(groups), 2.9, 2.7, columns=columns, **options)
    for ax, (_, own) in zip(axes, groups):
        curves(ax, own)
        name, kind = own.dataset.iloc[0], own.input.iloc[0]
        ax.set_title(plain(NAMES.get(name, name)) + (f": {kind}" if options else ""))
    legend_above(fig, columns=4)
    return fig


with lab.optional():
    as_given = scores[(scores.input != "features") & (scores.dataset != qiao.FACES)]
    require(len(as_given), "a set other than frontal PIE")
    caption = "The nearest neighbour's accuracy after each reduction: mean ± standard error over the splits."
    lab.figure(drawn(as_given, columns=3), caption, as_given, save="today", tolerance=WOBBLE)

# %%
lab.judge("plane_and_pca", "plane_and_nonlinear", margin=claim_margin, tolerance=WOBBLE)

# %% [markdown]
# PLANE_TEXT

# %%
lab.judge("umap_in_10", "umap_in_50", "nothing_gained", margin=claim_margin, tolerance=WOBBLE)

# %% [markdown]
# ROOM_TEXT

# %%
lab.judge("nca_and_rda", margin=claim_margin, tolerance=WOBBLE)

# %% [markdown]
# NCA_TEXT
#
# ## A pretrained network
#
# DINOv2 is a vision transformer. It cuts an image into patches of 14 × 14 pixels, lets them exchange information
# through a dozen layers, and sums the image up in one vector. It was trained on photographs of all kinds, without
# labels, to give different crops and colourings of one photograph the same vector. Nothing in that asks it to tell one
# *person* from another: **a general image model is not a face recogniser**, and these results say nothing about
# networks that are.
#
# What does it take to be alike? Here is one image from each set, with its nearest other images by either measure.


# %%
def show_neighbours(axes, faces, rows, title):
    query = np.argsort(faces.X.mean(axis=1), kind="stable")[len(rows) // 10]  # one of the darker images
    nearest = np.argsort(pairwise_distances(rows[[query]], rows)[0], kind="stable")[1:5]
    show_image(axes[0], faces.images[query], title)
    for ax, other in zip(axes[1:], nearest):
        show_image(ax, faces.images[other], "same" if faces.y[other] == faces.y[query] else "other")


with lab.optional():
    require(originals, "the network, and a set of faces")
    some = [case.dataset for case in originals.values()][:3]
    fig, axes = plt.subplots(len(some), 11, figsize=(9.5, 1.25 * len(some)), squeeze=False)
    for row, faces in zip(axes, some):
        show_neighbours(row[:5], faces, faces.X, "by pixels")
        row[5].set_axis_off()
        show_neighbours(row[6:], faces, embedded(faces, network).X, "by features")
    lab.figure(fig, "A dark image and its four nearest, marked as the same person or another.", some)

# %%
with lab.optional():
    require(originals, "the network, and a set of faces")
    both = scores[scores.dataset.isin(originals)]
    caption = (
        "Pixels above, and the network's features below: mean ± standard error. Frontal PIE has one label per person."
    )
    fig = drawn(both.sort_values("input", ascending=False, kind="stable"), columns=len(originals), sharey="col")
    lab.figure(fig, caption, both, save="today_features", tolerance=WOBBLE)

# %%
on_each = ["network_on_orl", "network_on_yale", "network_on_pie", "network_with_one_label"]
lab.judge(*on_each, margin=claim_margin, tolerance=1)

# %% [markdown]
# NETWORK_TEXT
#
# ### The dull explanations
#
# Before blaming the network, we should suspect what we feed it. It was trained on large colour photographs. We give it
# small grey ones, and PIE's have only 32 × 32 pixels and deep shadows. So we change one thing at a time, on Yale and on
# ten people of PIE: the size of the input, a skin-coloured tint, equalised grey levels, and the detail of the original.


# %%
def equalised(images):
    ranks = rankdata(images.reshape(len(images), -1), axis=1)
    return (ranks / ranks.shape[1]).reshape(images.shape)


def variants(faces):
    """The rows for each way of feeding the network."""
    images, (height, width) = faces.images, faces.image_shape
    sized = {size: PretrainedFeatures(model, size=size).fit() for size in (image_size // 2, 2 * image_size)}
    return {
        "pixels": huang_yin.shrunk(faces).X,
        "features": features_of(images, network),
        "input half as large": features_of(images, sized[image_size // 2]),
        "input twice as large": features_of(images, sized[2 * image_size]),
        "tinted like skin": features_of(images[..., None] * [1.0, 0.8, 0.65], network),
        "grey levels equalised": features_of(equalised(images), network),
        "original cut to 32 × 32": features_of(faces.resized(min(height, 32), min(width, 32)).images, network),
    }


with lab.optional():
    require(originals, "the network, and a set of faces")
    fed = []
    for name in [name for name in ("yale", "pie") if name in originals] or list(originals)[:1]:
        faces = originals[name].dataset
        n_people = pick(profile, paper=15 if name == "yale" else 10, quick=3)
        faces = faces.subset(np.isin(faces.y, np.unique(faces.y)[:n_people]))
        half = np.unique(faces.y, return_counts=True)[1].min() // 2
        case = (
            huang_yin.cases(faces, [half], repeats, seed)[0]
            if name != "pie"
            else Case(faces, random_splits(faces.y, half, repeats, seed))
        )
        for variant, X in variants(faces).items():
            fed.append(evaluate([replace(case, dataset=replace(faces, X=X, image_shape=None))], {variant: None}))
    fed = pd.concat(fed)
    lab.table(titled(by_method(fed, "dataset")).T, "Accuracy (%) with no reduction.", fed, digits=1, tolerance=1)

# %% [markdown]
# DULL_TEXT
#
# ## Things to try
#
# TRY_TEXT
#
# ## Sources
#
# We worked from the documentation and code of the libraries that implement these methods.
#
# - t-SNE is by van der Maaten and Hinton (2008); we use [openTSNE](https://github.com/pavlin-policar/openTSNE).
# - UMAP is by McInnes, Healy and Melville (2018); we use [umap-learn](https://github.com/lmcinnes/umap).
# - NCA is by Goldberger, Roweis, Hinton and Salakhutdinov (2005); we use scikit-learn's.
# - DINOv2 is by Oquab and others (2023); we use it through
#   [transformers](https://huggingface.co/docs/transformers/model_doc/dinov2).
