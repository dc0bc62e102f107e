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
from sklearn.base import clone
from sklearn.metrics import pairwise_distances

from subspace_lab import GPDA, LPP, SPP, GoLPP, PrunedPCA
from subspace_lab.data import load
from subspace_lab.experiments import evaluate
from subspace_lab.experiments.cases import per_method, per_split
from subspace_lab.experiments.curves import error_curve, error_curves, in_all_dimensions
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.methods.learned_graphs import sparse_weights
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    Whole,
    check,
    pick,
)
from subspace_lab.papers import qiao, verdict
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.qiao import PRINTED_ERRORS, TABLE4
from subspace_lab.report import COLOURS, by_method, montage, plot_mean, show_image
from subspace_lab.report.plots import BLACK, GREY
from subspace_lab.report.tables import listed, titled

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
lab = LabBook("qiao/4_2_remedies", profile, out_dir)
check(Several[Whole], discarded=discarded)
check(Count, n_kept=n_kept, n_unlabelled=n_unlabelled)
check(Positive, tolerance=tolerance)

# %% [markdown]
# ## Use the labels: Table 4
#
# When every sample has a label, the wrong edges are known. Class-specific LapLDA builds the graph of Eq. 4, and then
# deletes every edge between two classes.

# %%
lab.show_source(qiao.class_specific_methods)


# %%
def methods(settings):
    reducers = qiao.class_specific_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["LDA"] = GPDA(energy=settings.energy)
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
chosen = dict(n_folds=n_folds, alphas=alphas, n_neighbors=n_neighbors, energy=energy)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, **chosen)
scores = TABLE4.run(cases, methods)

# %%
table4 = lab.score_table(TABLE4, scores)
lab.show_scores(TABLE4, table4, "Table 4. Accuracy (%): mean ± standard deviation over the partitions.")
lab.compare(TABLE4, table4)
lab.show_misses(TABLE4, table4)

# %% [markdown]
# The first column is Table 2's. Both columns share its doubt about how 20 Newsgroups was prepared, which
# [section 3.2](3_2_supervised.ipynb) tests.


# %%
def gain_from_labels(rows, keys, value="score"):
    means = by_method(rows, keys, value)
    return (means["class-specific LapLDA"] - means.LapLDA).round(9)


gain = gain_from_labels(scores, "dataset")
wide = [dataset.name for dataset in sets if dataset.X.shape[1] > 100]
lab.claim(
    "Deleting the wrong edges helps on high-dimensional sets (we ask for a gain wherever features exceed 100).",
    gain[wide].min() > 0 if wide else "No such set was run",
    f"The gains in points: {listed(gain)}.",
    sets,
)
with lab.optional():
    lab.say(f"The paper's gains: {listed(gain_from_labels(comparable(table4), 'dataset', 'published'))}.")

# %% [markdown]
# The paper does not give its $k$. A denser graph has more wrong edges, so deleting them should gain more. We test that
# on the high-dimensional sets, with the first five partitions (one in the quick profile).

# %%
with lab.optional():
    denser = []
    for case in [case.first(pick(profile, paper=5, quick=1)) for case in cases if case.dataset.name in wide]:
        _, sizes = qiao.possible(case.dataset, n_folds, [5, 20, 60])
        denser += [case.varied(n_neighbors=k).tagged(k=k) for k in sizes]
    tried = evaluate(denser, qiao.class_specific_methods)
    by_k = by_method(tried, ["dataset", "k"]).assign(gain=gain_from_labels(tried, ["dataset", "k"]))
    lab.table(titled(by_k), "Accuracy (%) by the number of neighbours.", tried)

    theirs = gain_from_labels(comparable(table4, dataset=wide), "dataset", "published").min()
    enough = by_k.gain.max() >= theirs
    reading = "k could explain a shortfall" if enough else "k does not explain our shortfall: its cause is unknown"
    lab.say(
        f"The largest gain here is {by_k.gain.max():.2f} points, and the paper's least on these sets is "
        f"{theirs:.2f}. So {reading}."
    )

# %% [markdown]
# ## Use what is known about light: the second Figure 3
#
# With one label per person there is nothing to prune the graph by. But we know what varies most in these images: the
# lamp. The leading principal components should therefore be patterns of light, and can be thrown away.

# %%
pie = lab.use(load(qiao.FACES, data=data))
[example] = qiao.one_label_cases([pie], [29], n_splits=1, seed=seed)
faces = example.dataset  # scaled to unit length
pca = PrunedPCA(10).fit(faces.X[example.splits[0].seen])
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
lab.show_source(qiao.pruned_sda)

# %%
lab.runs_with(discarded=discarded, n_kept=n_kept)
[whole_pool] = qiao.one_label_cases([pie], [29], lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2), seed)
pruned = per_split(qiao.pruned_sda, [whole_pool], [(count, n_kept) for count in discarded])
original = in_all_dimensions(error_curves([whole_pool], {"SDA": qiao.one_label_methods(whole_pool.settings)["SDA"]}))

curve = pruned.groupby("discarded").score.agg(error="mean", sd="std")
best = curve.error.round(9).idxmin()
lab.save(curve.reset_index().assign(original=original.mean(), dataset=faces.name, data=faces.origin), "figure3b")

# %%
fig, ax = plt.subplots(figsize=(7, 3.6))
flat = pd.DataFrame([{"discarded": count, "score": error} for count in curve.index[[0, -1]] for error in original])
plot_mean(ax, flat, "discarded", label="SDA", marker="")
plot_mean(ax, pruned, "discarded", label="pruned SDA")
if faces.origin == "real":
    for method, label in {"SDA": "the paper's SDA", "pruned SDA": "the paper's best pruned"}.items():
        ax.axhline(PRINTED_ERRORS[method], color=COLOURS[method], linestyle=":", label=label)
ax.set(xlabel="leading principal components discarded", ylabel="error (%)", xticks=curve.index)
fig.legend(loc="outside right upper")
caption = "Figure 3 (the second). SDA on the pixels and on pruned subspaces: mean ± standard deviation."
lab.figure(fig, caption, faces, save="figure3b")

# %%
gap = curve.error[best] - PRINTED_ERRORS["pruned SDA"]
lab.claim(
    "Discarding the leading components lowers SDA's error markedly (we ask for over 3 points).",
    curve.error[best] < original.mean() - 3,
    f"It goes from {original.mean():.1f}% to {curve.error[best]:.1f}% with {best} discarded, a number picked on the "
    f"test set. The paper goes from {PRINTED_ERRORS['SDA']}% to {PRINTED_ERRORS['pruned SDA']}%.",
    faces,
)
if not lab.no_verdict:
    word = verdict(gap, curve.sd[best], len(whole_pool.splits), qiao.N_SPLITS)
    lab.say(f"Our lowest error minus the paper's is {gap:+.1f} points. By the rule for table cells: **{word}**.")

# %% [markdown]
# The curve's value at 0 discarded is not the original SDA: the images there are already centred and cut down to the
# leading components. So the gain has two parts, and only the drop along the curve is owed to the lighting.
#
# The paper does not say how many components it keeps after the discarded ones, so that is the first suspect for any
# gap. We vary it on the first five partitions (one in the quick profile).

# %%
windows = [(best, kept) for kept in (50, 100, 200, 400, 800)]
widths = per_split(qiao.pruned_sda, [whole_pool.first(pick(profile, paper=5, quick=1))], windows)
widths = widths.groupby("kept").score.mean()
lab.table(
    widths.rename("{} kept".format).to_frame("error (%)").T, f"Pruned SDA with {best} discarded.", faces, digits=1
)
if not lab.no_verdict:
    gaps = (widths - PRINTED_ERRORS["pruned SDA"]).abs().round(9)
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
def judge_graph(X, y, split, method):
    rows = split.seen
    Z = PrunedPCA(n_kept).fit(X[rows]).transform(X)
    method = clone(method).fit(Z[rows])
    S = knn_graph(Z[rows], method.n_neighbors).toarray() if isinstance(method, LPP) else np.abs(method.graph_)
    own_errors = error_curve(method.transform(Z[split.train]), method.transform(Z[split.test]), y, split)
    return {
        "heaviest edge right (%)": 100 * np.mean(y[rows][S.argmax(axis=1)] == y[rows]),
        "error of Eq. 8 (%)": qiao.errors_by_graph(Z, y, split, {"S": S + S.T})["S"],
        "error of its own projection (%)": own_errors[-1],
    }


# %%
lab.runs_with(n_kept=n_kept, n_unlabelled=n_unlabelled, tolerance=tolerance)
d = min(len(np.unique(faces.y)) - 1, n_kept)
graphs = {"k-NN graph": LPP(d, n_neighbors=2), "sparse graph": SPP(d, tolerance), "learned graph": GoLPP(d)}
few = qiao.one_label_cases([pie], [n_unlabelled], min(lab.repeats(n_splits, profile, paper=5, quick=1), 5), seed)
judged = per_method(judge_graph, few, graphs).rename(columns={"method": "graph"})
judged = judged.drop(columns=["dataset", "data", "unlabelled_per_subject"])
no_graph = in_all_dimensions(error_curves(few, {"GPDA": GPDA()})).mean()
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
