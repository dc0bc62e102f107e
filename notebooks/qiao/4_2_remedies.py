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
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import pairwise_distances

from subspace_lab import GPDA, LPP, SPP, GoLPP, PrunedPCA
from subspace_lab.data import load
from subspace_lab.experiments import gains
from subspace_lab.experiments.cases import per_split
from subspace_lab.experiments.curves import as_error, error_curve, error_curves, in_all_dimensions
from subspace_lab.experiments.halves import chosen_on_half
from subspace_lab.methods.graphs import knn_graph, neighbours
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
)
from subspace_lab.papers import qiao, verdict
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.qiao import PRINTED_ERRORS, TABLE4
from subspace_lab.report import COLOURS, by_method, montage, plot_mean, show_image
from subspace_lab.report.plots import BLACK, GREY, forest
from subspace_lab.report.tables import listed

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
tolerance: Positive = 0.05  # The most error that SPP may leave, as a share of the samples' spread.
own_methods: list[str] = []  # Further methods, each as "NAME=SOURCE:OBJECT".
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/4_2_remedies", profile, out_dir)
check(Several[Whole], discarded=discarded)
check(Count, n_kept=n_kept, n_unlabelled=n_unlabelled)
check(Positive, tolerance=tolerance)
warnings.filterwarnings("ignore", ".*(keeping those|other warnings)")  # a very narrow σ leaves LPP few directions

# %% [markdown]
# ## Use the labels: Table 4
#
# When every sample has a label, the wrong edges are known. Class-specific LapLDA builds the graph of Eq. 4, and then
# deletes every edge between two classes.

# %%
lab.show_source(qiao.class_specific_methods)


# %% tags=["experiment"]
def methods(settings):
    reducers = qiao.class_specific_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["LDA"] = GPDA(energy=settings.energy)
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
chosen = dict(n_folds=n_folds, alphas=alphas, n_neighbors=n_neighbors, energy=energy)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, **chosen)
scores = TABLE4.run(cases, methods, own=own_methods)
table4 = lab.score_table(TABLE4, scores)

# %%
lab.show_scores(TABLE4, table4, "Table 4. Accuracy (%): mean ± standard deviation over the partitions.")
lab.show_gains(TABLE4, scores)
lab.compare(TABLE4, table4)
lab.show_misses(TABLE4, table4)

# %% [markdown]
# The first column is Table 2's. What matters is the gain of the second over it.

# %%
with lab.optional():
    gain = gains(scores, "LapLDA").query("method == 'class-specific LapLDA'")
    fig, ax = plt.subplots(figsize=(5, 2.6))
    forest(ax, gain, "class-specific minus plain LapLDA", by="dataset")
    ax.set_xlabel("gain (points)")
    lab.figure(fig, "Gains with 95% intervals, hollow where those include 0.", sets)
    printed = by_method(comparable(table4), "dataset", "published")
    lab.say(f"The paper's gains: {listed(printed['class-specific LapLDA'] - printed.LapLDA)}.")

# %%
lab.judge("class_specific")

# %% [markdown]
# The cells come back, but the gain that the paper finds in them does not. It does not give its $k$, and a denser graph
# has more wrong edges to delete; [other readings](../beyond/readings.ipynb) tries that.
#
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
sda = in_all_dimensions(error_curves([whole_pool], {"SDA": qiao.one_label_methods(whole_pool.settings)["SDA"]}))
lab.record(pd.concat([sda, pruned[pruned.discarded > 0].assign(method="pruned SDA")]), "figure3b", ["discarded"])
original = sda.score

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
lab.say(
    f"The error goes from {original.mean():.1f}% to {curve.error[best]:.1f}% with {best} discarded, a number picked on "
    f"the test set. The paper goes from {PRINTED_ERRORS['SDA']}% to {PRINTED_ERRORS['pruned SDA']}%.",
    sources=faces,
)
lab.judge("pruning")
if not lab.no_verdict:
    word = verdict(gap, curve.sd[best], len(whole_pool.splits), qiao.N_SPLITS)
    lab.say(f"Our lowest error minus the paper's is {gap:+.1f} points. By the rule for table cells: **{word}**.")

# %% [markdown]
# The curve's value at 0 discarded is not the original SDA: the images there are already centred and cut down to the
# leading components. So the gain has two parts, and only the drop along the curve is owed to the lighting.
#
# The paper does not say how many components it keeps after the discarded ones, so that is the first suspect for any
# gap; [other readings](../beyond/readings.ipynb) varies it.
#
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
# same for every graph. All three graphs are built without labels, in the leading principal components.
#
# Each has one width: $\sigma$, $\varepsilon$ or $\eta$. A ranking at the defaults would mostly rank our defaults, so
# each gets the same three tries: its default, a quarter of that, and a sixteenth. One label per person leaves nothing
# to cross-validate, so half of the test images choose the width and the other half score it. For each graph we ask:
#
# - Is an image's heaviest edge to the right person?
# - How good is compact SDA (Eq. 8) with this graph, its weights made positive and symmetric?
# - How good is the unsupervised projection that belongs to the graph: LPP, SPP or GoLPP?


# %%
def fitted_graphs(Z, d, scale):
    """Each graph on the rows Z with its own projection, at a multiple of its default width."""
    sigma = scale * neighbours(Z, 2)[1].mean()
    lpp = LPP(d, n_neighbors=2, sigma=sigma).fit(Z)
    spp = SPP(d, scale * tolerance).fit(Z)
    golpp = GoLPP(d, eta=scale * 0.2 * d / (len(Z) - 1)).fit(Z)
    return {
        "k-NN graph": (knn_graph(Z, 2, sigma=sigma).toarray(), lpp),
        "sparse graph": (np.abs(spp.graph_), spp),
        "learned graph": (golpp.graph_, golpp),
    }


def try_graphs(X, y, split, settings, d, scale):
    Z, people, rows = PrunedPCA(n_kept).fit(X[split.seen]).transform(X), y[split.seen], []
    for name, (S, projection) in fitted_graphs(Z[split.seen], d, scale).items():
        own = error_curve(projection.transform(Z[split.train]), projection.transform(Z[split.test]), y, split)
        measures = {
            "heaviest edge right (%)": 100 * np.mean(people[S.argmax(axis=1)] == people),
            "error of its own projection (%)": own[-1],
        }
        right = qiao.right_by_graph(Z, y, split, {name: S + S.T})[name]
        rows.append({"method": name, "scale": scale, **measures, **as_error(split, right)})
    return rows


# %%
lab.runs_with(n_kept=n_kept, n_unlabelled=n_unlabelled, tolerance=tolerance)
d = min(len(np.unique(faces.y)) - 1, n_kept)
few = qiao.one_label_cases([pie], [n_unlabelled], min(lab.repeats(n_splits, profile, paper=5, quick=1), 5), seed)
tried = pd.concat(per_split(try_graphs, few, d, scale) for scale in (1, 1 / 4, 1 / 16))
caption = "Error (%) of Eq. 8 on all test images, by the graph and its width."
lab.table(by_method(tried, "scale").rename("default × {:g}".format).rename_axis(None), caption, faces, digits=1)

# %%
tuned = chosen_on_half(tried, ["method"])
lab.record(tuned, "graphs")
no_graph = chosen_on_half(in_all_dimensions(error_curves(few, {"GPDA": GPDA()})), ["method"]).score.mean()
measures = ["heaviest edge right (%)", "error of Eq. 8 (%)", "error of its own projection (%)"]
judged = tuned.rename(columns={"method": "graph", "score": measures[1]})[["graph", "split", *measures, "scale"]]
lab.save(judged.assign(gpda_error=no_graph, dataset=faces.name, data=faces.origin), "graphs")
average = judged.groupby("graph", sort=False)[measures].mean()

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
caption = f"At the width chosen for Eq. 8, with {n_unlabelled} unlabelled images per person, in {d} directions."
lab.figure(fig, f"{caption} Dots are partitions, and the dashed line is GPDA's error.", faces, save="graphs")

# %%
lab.judge("sparse_graph", "learned_graph")

# %% [markdown]
# At the defaults the k-NN graph looks hopeless, but that was its width: at a quarter of it most of the gap to the
# sparse graph is gone. The sparse graph's merit is that its own setting hardly matters. The learned graph does best,
# and lies well ahead of GPDA, which has no graph. It finds its neighbours after whitening, by the
# constraint on $W$. Three widths are a coarse search, and choosing among them spent labels that this task does not
# really have.
#
# A good graph need not give a good projection. With more images than components, the sparse mixes are accurate in
# *every* direction, which leaves SPP's own criterion little to choose by.
#
# ## Things to try
#
# Set `n_splits = 2` first.
#
# - `n_neighbors = 20` makes more wrong edges. Does deleting them now gain more in Table 4?
# - `discarded = [0, 3, 10, 30, 60]` goes further. Where does pruning begin to remove the person with the light?
# - `tolerance = 0.3` allows rougher mixes of fewer images. What happens to the sparse graph's three scores?
