# %% [markdown]
# # Qiao, Zhang & Chen 4.2: remedies (Table 4, the second Figure 3)
#
# If [wrong edges](4_1_why_locality_fails.ipynb) are the trouble, there are two ways out. **Use what you know** to mend
# the graph: the labels, or the physics of lighting. Or **stop relying on nearest neighbours** to build it. The paper
# tests the first way, and only sketches the second. We run both.
#
# **What the paper leaves open, and what we chose**
#
# - Table 4 uses the settings of [Table 2](3_2_supervised.ipynb), with the PCA step on the same two sets.
# - Pruned SDA keeps 100 principal components after those it discards, and builds its graph there.
# - The two non-local graphs come from other papers by the same authors, which we implement from memory. There are no
#   published numbers here to compare them with.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import pairwise_distances

from subspace_lab import GPDA, LPP, SDA, SPP, GoLPP, LapLDACV, PrunedPCA
from subspace_lab.experiments import Task, run, trials
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.methods.learned_graphs import sparse_weights
from subspace_lab.notebook import (
    Count,
    DataMode,
    Lab,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    Whole,
)
from subspace_lab.notebook.qiao import (
    PCA_FIRST,
    error_curve,
    error_tasks,
    errors_by_dimension,
    errors_by_graph,
    listed,
    load_sets,
    one_label,
    partitions,
    possible,
    training_rows,
    unit_rows,
)
from subspace_lab.report import COLOURS, misses, montage, paper_layout, plot_mean, show_image, verdict
from subspace_lab.report.plots import BLACK, GREY

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random partitions.
profile: Profile = "paper"  # quick uses 3 partitions for Table 4 and 2 for the figure, not 30; and 1 for SPP, not 5.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
# For Table 4: names, or paths to your own table or folder of images.
datasets: TableSets = ["usps", "20newsgroups", "waveform", "satimage", "letter", "soybean"]
n_splits: Splits = None  # Random partitions per cell; none leaves it to the profile. SPP gets at most 5.
n_folds: Count = 5  # Folds of the cross-validation inside each training set.
alphas: Several[Positive] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]  # LapLDA's grid for α.
n_neighbors: Count = 5  # LapLDA's k.
energy: Share = 0.98  # Variance kept before LapLDA, on 20 Newsgroups and Satimage.
discarded: Several[Whole] = [0, 1, 2, 3, 4, 6, 10]  # Leading principal components that pruned SDA drops.
n_kept: Count = 100  # Principal components kept, for pruned SDA and for the non-local graphs.
n_unlabelled: Count = 4  # Unlabelled images per person for the non-local graphs.
tolerance: Positive = 0.05  # The error that SPP may leave, as a share of the samples' spread.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = Lab("qiao/4_2_remedies", globals())
sets, faces = load_sets(lab, datasets), unit_rows(lab.load("pie-frontal"))

# %% [markdown]
# ## Use the labels: Table 4
#
# When every sample has a label, the wrong edges are known. Class-specific LapLDA builds the graph of Eq. 4, and then
# deletes every edge between two classes.

# %%
tasks = []
search = n_folds == 5 and n_neighbors == 5 and np.array_equal(alphas, LapLDACV().alphas)
for dataset in sets:
    folds, k = possible(dataset, n_folds, [n_neighbors])
    kept = energy if dataset.name in PCA_FIRST else None
    methods = {
        "LapLDA": LapLDACV(alphas, k, energy=kept, cv=folds),
        "class-specific LapLDA": LapLDACV(alphas, k, class_specific=True, energy=kept, cv=folds),
    }
    tags = dict(dataset=dataset.name, data=dataset.origin, as_published=search and kept in (None, 0.98))
    tasks += trials(dataset.X, dataset.y, partitions(dataset, lab.n_splits(paper=30, quick=3), seed), methods, **tags)
scores = run(tasks)

# %%
table4 = lab.score_table("table4", scores)
caption = "Table 4. Accuracy (%): mean ± standard deviation over the partitions."
lab.table(paper_layout("qiao/table4", table4), caption, sets, values=table4)
lab.compare("table4", table4)
if len(missed := misses("qiao/table4", table4)):
    lab.table(missed, "The cells that miss by more than 3 points.", sets)

# %% [markdown]
# The first column is Table 2's. Both columns share its doubt about how 20 Newsgroups was prepared, which
# [section 3.2](3_2_supervised.ipynb) tests.

# %%
means = scores.pivot_table("score", "dataset", "method", sort=False)
gain = (means["class-specific LapLDA"] - means.LapLDA).round(9)
wide = [dataset.name for dataset in sets if dataset.X.shape[1] > 100]
lab.claim(
    "Deleting the wrong edges helps on high-dimensional sets (we ask for a gain wherever features exceed 100).",
    gain[wide].min() > 0 if wide else "No such set was run",
    f"The gains in points: {listed(gain)}.",
    sets,
)
printed = table4[table4.verdict != "not comparable"].pivot(index="dataset", columns="method", values="published")
if len(printed := printed.loc[[name for name in gain.index if name in printed.index]]):
    lab.say(f"The paper's gains: {listed(printed['class-specific LapLDA'] - printed.LapLDA)}.")

# %% [markdown]
# The paper does not give its $k$. A denser graph has more wrong edges, so deleting them should gain more. We test that
# on the high-dimensional sets, with the first five partitions (one in the quick profile).

# %%
tasks, wide_sets = [], [dataset for dataset in sets if dataset.name in wide]
for dataset in wide_sets:
    some, kept = partitions(dataset, lab.pick(paper=5, quick=1), seed), energy if dataset.name in PCA_FIRST else None
    folds, grid = possible(dataset, n_folds, [5, 20, 60])
    for k in grid:
        pair = {str(mend): LapLDACV(alphas, [k], class_specific=mend, energy=kept, cv=folds) for mend in (False, True)}
        tasks += trials(dataset.X, dataset.y, some, pair, dataset=dataset.title, k=k)
if tasks:
    denser = run(tasks).pivot_table("score", ["dataset", "k"], "method", sort=False)
    denser = denser.set_axis(["LapLDA", "class-specific LapLDA"], axis=1).assign(gain=denser["True"] - denser["False"])
    lab.table(denser.rename_axis(["data set", "k"]), "Accuracy (%) by the number of neighbours.", wide_sets)
    if len(printed) and len(theirs := (printed["class-specific LapLDA"] - printed.LapLDA).filter(wide)):
        enough = denser.gain.max() >= theirs.min()
        reading = "k could explain a shortfall" if enough else "k does not explain our shortfall: its cause is unknown"
        lab.say(
            f"The largest gain here is {denser.gain.max():.2f} points, and the paper's least on these sets is "
            f"{theirs.min():.2f}. So {reading}."
        )

# %% [markdown]
# ## Use what is known about light: the second Figure 3
#
# With one label per person there is nothing to prune the graph by. But we know what varies most in these images: the
# lamp. The leading principal components should therefore be patterns of light, and can be thrown away.

# %%
[splits] = one_label(faces, [29], lab.n_splits(paper=30, quick=2), seed).values()
pca = PrunedPCA(10).fit(faces.X[training_rows(splits[0])])
shown = faces.X[faces.y == faces.y[0]][::4][:10] - pca.mean_
without = shown - shown @ pca.components_[:3].T @ pca.components_[:3]

fig, axes = plt.subplots(3, figsize=(8.5, 3.5))
strips = {
    "The first ten principal components": pca.components_,
    "One person": shown + pca.mean_,
    "The same images without the first three components": without + pca.mean_,
}
for ax, (title, rows) in zip(axes, strips.items()):
    show_image(ax, montage(rows.reshape(-1, *faces.image_shape)), stretch=True)
    ax.set_title(title, loc="left")
lab.figure(fig, "What pruning removes.", faces)

# %% [markdown]
# Now SDA, with the paper's settings and all 29 unlabelled images per person, on the components that remain. The
# errors are for all 67 directions.


# %%
def pruned_sda(X, y, split, windows):
    """SDA's error in each window of principal components, given as (discarded, kept)."""
    Z = PrunedPCA(max(map(sum, windows))).fit(X[training_rows(split)]).transform(X)
    last = [errors_by_dimension(Z[:, a : a + b], y, split, SDA())[-1] for a, b in windows]
    return [{"discarded": a, "kept": b, "score": row["score"]} for (a, b), row in zip(windows, last)]


windows = [(count, n_kept) for count in discarded]
pruned = run(Task(pruned_sda, (faces.X, faces.y, split, windows), {"split": i}) for i, split in enumerate(splits))
original = run(error_tasks(faces, {29: splits}, {"SDA": SDA()})).groupby("split").score.last()

curve = pruned.groupby("discarded").score.agg(error="mean", sd="std")
best = curve.error.round(9).idxmin()
lab.save(curve.reset_index().assign(original=original.mean(), dataset=faces.name, data=faces.origin), "figure3b")

# %%
PRINTED = {"SDA": 40.5, "pruned SDA": 27.8}
fig, ax = plt.subplots(figsize=(7, 3.6))
flat = pd.DataFrame([{"discarded": count, "score": error} for count in curve.index[[0, -1]] for error in original])
plot_mean(ax, flat, "discarded", label="SDA", marker="")
plot_mean(ax, pruned, "discarded", label="pruned SDA")
if faces.origin == "real":
    ax.axhline(PRINTED["SDA"], color=COLOURS["SDA"], linestyle=":", label="the paper's SDA")
    ax.axhline(PRINTED["pruned SDA"], color=COLOURS["pruned SDA"], linestyle=":", label="the paper's best pruned")
ax.set(xlabel="leading principal components discarded", ylabel="error (%)", xticks=curve.index)
fig.legend(loc="outside right upper")
caption = "Figure 3 (the second). SDA on the pixels and on pruned subspaces: mean ± standard deviation."
lab.figure(fig, caption, faces, save="figure3b")

# %%
gap = curve.error[best] - PRINTED["pruned SDA"]
lab.claim(
    "Discarding the leading components lowers SDA's error markedly (we ask for over 3 points).",
    curve.error[best] < original.mean() - 3,
    f"It goes from {original.mean():.1f}% to {curve.error[best]:.1f}% with {best} discarded, a number picked on the "
    f"test set. The paper goes from {PRINTED['SDA']}% to {PRINTED['pruned SDA']}%.",
    faces,
)
if faces.origin == "real" and n_kept == 100:
    word = verdict(gap, curve.sd[best], len(splits), 30)
    lab.say(f"Our lowest error minus the paper's is {gap:+.1f} points. By the rule for table cells: **{word}**.")

# %% [markdown]
# The curve's value at 0 discarded is not the original SDA: the images there are already centred and cut down to the
# leading components. So the gain has two parts, and only the drop along the curve is owed to the lighting.
#
# The paper does not say how many components it keeps after the discarded ones, so that is the first suspect for any
# gap. We vary it on the first five partitions (one in the quick profile).

# %%
windows = [(best, kept) for kept in (50, 100, 200, 400, 800)]
widths = run(Task(pruned_sda, (faces.X, faces.y, split, windows)) for split in splits[: lab.pick(paper=5, quick=1)])
widths = widths.groupby("kept").score.mean()
lab.table(
    widths.rename("{} kept".format).to_frame("error (%)").T, f"Pruned SDA with {best} discarded.", faces, digits=1
)
if faces.origin == "real":
    gaps = (widths - PRINTED["pruned SDA"]).abs().round(9)
    reading = "this one open choice can explain the gap" if gaps.min() <= 1 else "the cause of the gap is unknown"
    lab.say(f"With {gaps.idxmin()} kept we come within {gaps.min():.1f} points of the paper, so {reading}.")

# %% [markdown]
# ## Graphs without nearest neighbours
#
# ### The sparse graph (SPP)
#
# Write each sample as a mix of all the others, with as little total weight as possible:
#
# $$\min_{\mathbf{s}_i} \lVert \mathbf{s}_i \rVert_1 \quad \text{such that} \quad
# \Bigl\lVert \mathbf{x}_i - \sum_{j \ne i} s_{ij} \mathbf{x}_j \Bigr\rVert \le \varepsilon, \quad \sum_j s_{ij} = 1 .$$
#
# The weights are the graph. They may join samples that lie far apart, and that suits faces: light adds up, so a face
# lit from the front is a mix of the same face lit from either side. In this toy case the nearest sample, a stranger,
# is passed over for the two distant ones that add up to the target.

# %%
target = np.array([1.0, 1.0, 0.0])
others = np.array([[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [1.0, 1.0, 0.5]])  # lit from the left, the right; a stranger

assert np.linalg.norm(others - target, axis=1).argmin() == 2
assert np.allclose(sparse_weights(target, others, tolerance=1e-4), [0.5, 0.5, 0], atol=1e-3)

# %% [markdown]
# SPP then keeps the directions along which those mixes remain most accurate.
#
# ### The learned graph (GoLPP)
#
# Neighbours are poor in the original space, so find them in the projected one. GoLPP minimises over both
#
# $$\sum_{ij} s_{ij} \lVert W^\top(\mathbf{x}_i - \mathbf{x}_j) \rVert^2 + \eta \sum_{ij} s_{ij} \ln s_{ij},
# \qquad \sum_j s_{ij} = 1, \quad W^\top X^\top X W = I .$$
#
# For a fixed graph the best $W$ solves an eigenproblem, and for a fixed $W$ each row of the best graph is a softmax
# of the projected distances. Taking turns can only lower the objective, though not always to its least value.

# %%
X, eta = np.random.RandomState(seed).standard_normal((40, 5)), 0.01
Y = GoLPP(2, eta, max_iter=1).fit_transform(X)  # W after one round
squared = pairwise_distances(Y / np.linalg.norm(Y, axis=0)) ** 2 + np.diag(np.full(40, np.inf))

assert np.allclose(GoLPP(2, eta, max_iter=2).fit(X).graph_, softmax(-squared / eta, axis=1))
assert np.all(np.diff(GoLPP(2, eta).fit(X).objective_) <= 1e-12)

# %% [markdown]
# ### Three graphs on the same faces
#
# SPP solves one optimisation per image, so this experiment is small: few unlabelled images and five partitions, the
# same for every graph. All three graphs are built without labels, in the leading principal components. For each we ask:
#
# - Is an image's heaviest edge to the right person?
# - How good is compact SDA (Eq. 8) with this graph, its weights made positive and symmetric?
# - How good is the unsupervised projection that belongs to the graph: LPP, SPP or GoLPP?


# %%
def judge_graph(X, y, split, method, n_kept):
    rows = training_rows(split)
    Z = PrunedPCA(n_kept).fit(X[rows]).transform(X)
    method.fit(Z[rows])
    S = knn_graph(Z[rows], method.n_neighbors).toarray() if isinstance(method, LPP) else np.abs(method.graph_)
    return {
        "heaviest edge right (%)": 100 * np.mean(y[rows][S.argmax(axis=1)] == y[rows]),
        "error of Eq. 8 (%)": errors_by_graph(Z, y, split, {"S": S + S.T})["S"],
        "error of its own projection (%)": error_curve(
            method.transform(Z[split.train]), method.transform(Z[split.test]), y, split
        )[-1],
    }


# %%
d = min(len(np.unique(faces.y)) - 1, n_kept)
graphs = {"k-NN graph": LPP(d, n_neighbors=2), "sparse graph": SPP(d, tolerance), "learned graph": GoLPP(d)}
few = one_label(faces, [n_unlabelled], min(lab.n_splits(paper=5, quick=1), 5), seed)
judged = run(
    Task(judge_graph, (faces.X, faces.y, split, method, n_kept), {"graph": name, "split": i})
    for name, method in graphs.items()
    for i, split in enumerate(few[n_unlabelled])
)
no_graph = run(error_tasks(faces, few, {"GPDA": GPDA()})).groupby("split").score.last().mean()
lab.save(judged.assign(gpda_error=no_graph, dataset=faces.name, data=faces.origin), "graphs")
average = judged.drop(columns="split").groupby("graph", sort=False).mean()

# %%
fig, axes = plt.subplots(1, 3, figsize=(9.5, 2.4), sharey=True, sharex=True)
for ax, measure in zip(axes, average):
    ax.barh(average.index, average[measure], color=[COLOURS[name] for name in ("LPP", "SPP", "GoLPP")])
    ax.scatter(judged[measure], judged.graph, 8, BLACK, zorder=3)
    for name, value in average[measure].items():
        ax.text(2, name, f"{value:.1f}", va="center", color=BLACK)
    if measure.startswith("error"):
        ax.axvline(no_graph, color=GREY, linestyle="--")
    ax.set(xlabel=measure, xlim=(0, 100))
axes[0].invert_yaxis()
caption = f"With {n_unlabelled} unlabelled images per person, in {d} directions."
lab.figure(fig, f"{caption} Dots are partitions, and the dashed line is GPDA's error.", faces, save="graphs")

# %%
eq8, own = average["error of Eq. 8 (%)"], average["error of its own projection (%)"]
for name in ("sparse graph", "learned graph"):
    lab.claim(
        f"The {name} is a better regulariser than the k-NN graph.",
        eq8[name] < eq8["k-NN graph"],
        f"In Eq. 8 it gives {eq8[name]:.1f}% error against {eq8['k-NN graph']:.1f}%; GPDA, with no graph, gives "
        f"{no_graph:.1f}%. Its own projection gives {own[name]:.1f}%, and LPP {own['k-NN graph']:.1f}%.",
        faces,
    )

# %% [markdown]
# A good graph need not give a good projection. With more images than components, the sparse mixes are accurate in
# *every* direction, which leaves SPP's own criterion little to choose by. And neither method is free of settings:
# $k$ and $\sigma$ have become $\varepsilon$ and $\eta$, which we left at the library's defaults.
#
# ## Things to try
#
# Set `n_splits = 2` first.
#
# - `n_neighbors = 20` makes more wrong edges. Does deleting them now gain more in Table 4?
# - `discarded = [0, 3, 10, 30, 60]` goes further. Where does pruning begin to remove the person with the light?
# - `tolerance = 0.3` allows rougher mixes of fewer images. What happens to the sparse graph's three scores?
