# %% [markdown]
# # Qiao, Zhang & Chen 4.2: remedies (Table 4, the second Figure 3)
#
# [Section 4.1](4_1_why_locality_fails.ipynb) traced the trouble to *wrong edges*, which join different classes. The
# paper suggests two ways out. **Use what you know** to mend the graph: the labels, or the physics of lighting. Or
# **build it without nearest neighbours**.
#
# | Remedy | The paper reports |
# |---|---|
# | Delete the edges between classes | A gain of about 2 points on the two high-dimensional sets |
# | Discard the leading principal components | SDA's error falls by 13 points |
# | Build a sparse graph, or learn the graph | No experiment |

# %% [markdown] tags=["reference"]
# *In the reference run:* Deleting edges gains nothing clear on those two sets, while discarding components gains 13
# points. Both new graphs beat the plain one, but so does a graph of nearest neighbours on *whitened* components.
# Locality pays once the distances are sensible.

# %% [markdown]
# You need [LapLDA and SDA](2_methods.ipynb) and [the one-label task](3_3_semi_supervised.ipynb).
# [Departures](../../docs/departures.md) lists the settings that we had to choose.

# %% tags=["hide-input"]
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from subspace_lab.data import load
from subspace_lab.experiments import (
    as_error,
    chosen_on_half,
    error_curve,
    error_curves,
    gains,
    in_all_dimensions,
    per_split,
)
from subspace_lab.methods import (
    GPDA,  # noqa: F401
    LPP,
    SPP,
    GoLPP,
    LapLDACV,
    PrunedPCA,
    knn_graph,
    neighbours,
    sparse_weights,
)
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Names,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    Whole,
    check,
    checked,
    require,
)
from subspace_lab.papers import agreement_by_reading, agreement_summary, qiao, verdict
from subspace_lab.papers.qiao import PRINTED_ERRORS, TABLE4
from subspace_lab.report import (
    BLACK,
    COLOURS,
    ORANGE,
    SKY,
    by_method,
    forest,
    legend_above,
    montage,
    panels,
    plot_mean,
    show_image,
    titled,
)

# %% tags=["parameters"]
# Fixes the random partitions.
seed: Seed = 0
# quick uses 3 partitions for Table 4, 2 for the figure and 1 for SPP.
profile: Profile = "paper"
# auto falls back on labelled stand-ins where the real data cannot be had.
data: DataMode = "auto"
# For Table 4: names, or paths to your own table or folder of images.
datasets: TableSets = [
    "usps",
    "20newsgroups",
    "waveform",
    "satimage",
    "letter",
    "soybean",
]
# Random partitions per cell; none leaves it to the profile. SPP gets at most 5.
n_splits: Splits = None
# Folds of the cross-validation inside each training set.
n_folds: Count = 5
# LapLDA's grid for α.
alphas: Several[Positive] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]
# LapLDA's k.
n_neighbors: Count = 5
# Variance kept before LapLDA, on 20 Newsgroups and Satimage.
energy: Share = 0.98
# Leading principal components that pruned SDA drops.
discarded: Several[Whole] = [0, 1, 2, 3, 4, 6, 10]
# Principal components kept, for pruned SDA and for the non-local graphs.
n_kept: Count = 100
# Unlabelled images per person for the non-local graphs.
n_unlabelled: Count = 4
# The most error that SPP may leave, as a share of the samples' spread.
tolerance: Positive = 0.05
# Further methods, each as "NAME=SOURCE:OBJECT".
own_methods: list[str] = []
# The table's columns, from all the library's methods; empty means the usual ones.
only: Names = []
# The method that gains are measured against; empty means LapLDA.
baseline: str = ""
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% tags=["hide-input"]
lab = LabBook("qiao/4_2_remedies", profile, out_dir)
# With 0 comes the control, against which the discarding is judged.
discarded = sorted({0, *checked(Several[Whole], "discarded", discarded)})
check(Count, n_kept=n_kept, n_unlabelled=n_unlabelled)
check(Positive, tolerance=tolerance)
# A very narrow σ leaves LPP few directions, and it says so.
warnings.filterwarnings("ignore", ".*(keeping those|other warnings)")
TOY = "a toy case"

# %% [markdown]
# ## Table 4: use the labels
#
# When every sample has a label, the wrong edges are known. *Class-specific* LapLDA [23, 26] builds the graph of Eq. 4,
# and then sets $s_{ij} = 0$ wherever $i$ and $j$ belong to different classes.
#
# ### One partition by hand
#
# We count the wrong edges on the first partition, and score `LapLDACV` with and without them.

# %%
sets = lab.use(qiao.load_sets(datasets, data))
chosen = dict(n_folds=n_folds, alphas=alphas, n_neighbors=n_neighbors, energy=energy)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, **chosen)
X, y = cases[0].dataset.X, cases[0].dataset.y
split, ours = cases[0].splits[0], cases[0].settings

i, j = knn_graph(X[split.train], ours.n_neighbors).nonzero()
print(f"{np.mean(y[split.train][i] != y[split.train][j]):.0%} of the edges are wrong")

laplda = LapLDACV(ours.alphas, [ours.n_neighbors], energy=ours.energy, cv=ours.n_folds)
for deleted in (False, True):
    laplda.set_params(class_specific=deleted)
    model = make_pipeline(laplda, KNeighborsClassifier(1))
    model.fit(X[split.train], y[split.train])
    accuracy = model.score(X[split.test], y[split.test])
    print(f"with them {'deleted' if deleted else 'kept'}: {accuracy:.1%}")

# %% [markdown] tags=["reference"]
# *In the reference run:* A fifth of the graph was wrong, and removing it mends about three test digits in a thousand.

# %% [markdown]
# ### Every set
#
# One partition cannot settle a small difference, so Table 4 averages many, with the settings of
# [Table 2](3_2_supervised.ipynb).


# %% tags=["experiment"]
def methods(settings):
    reducers = qiao.class_specific_methods(settings)
    # Add any scikit-learn transformer with a line like this:
    # reducers["LDA"] = GPDA(energy=settings.energy)
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
chosen = dict(n_folds=n_folds, alphas=alphas, n_neighbors=n_neighbors, energy=energy)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, **chosen)
scores = TABLE4.run(cases, methods, own=own_methods, only=only, baseline=baseline)
table4 = lab.score_table(TABLE4, scores)
lab.show_scores(TABLE4, table4)
lab.show_gains(TABLE4, scores)

# %% [markdown] tags=["reference"]
# *In the reference run:* Our two columns lie a whole point apart only on Letter. The paper's lie two points apart on
# USPS and 20 Newsgroups.

# %% tags=["hide-input"]
lab.say(agreement_summary(table4), sources=sets)

# %% [markdown]
# The paper claims a gain, which we judge by [one rule](../../docs/claims.md).

# %% tags=["hide-input"]
with lab.optional():
    gain = gains(scores, "LapLDA").query("method == 'class-specific LapLDA'")
    require(len(gain), "both columns of Table 4")
    fig, ax = plt.subplots(figsize=(5, 2.6))
    forest(ax, gain, "class-specific minus plain LapLDA", by="dataset")
    ax.set_xlabel("gain (points)")
    lab.figure(fig, "Gains with 95% intervals, hollow where those include 0.", sets)

# %%
lab.judge("class_specific")

# %% [markdown] tags=["reference"]
# *In the reference run:* On neither high-dimensional set does the interval reach the gain that the paper reports.

# %% [markdown]
# A small gain is to be expected: LDA's own objective already keeps the classes apart, and cross-validation turns a
# harmful penalty down.
#
# ### Table 4 as it may have been run
#
# Two changes fit the printed gains better: seeking all $k$ neighbours within a sample's class, and allowing only large
# $\alpha$. We found both by looking at the printed numbers, so no verdict uses them; [the audit](../beyond/the_audit.ipynb)
# gives the evidence and the cells that miss. The *relative error* is 0 if our gains equal the printed ones, and 1 if
# they are no nearer than gains of zero. The last column is how far the method that we rank first trails the best one in
# the printed table, on average.

# %%
lab.show_source(qiao.as_run_methods)
as_run = None
with lab.optional():
    versions = {"our Table 4": scores, "as run": qiao.table4_as_run(cases, scores)}
    as_run = lab.as_run(TABLE4, versions["as run"])
    caption = "Agreement with the printed table."
    lab.table(agreement_by_reading(TABLE4.table, versions), caption, sets)

# %% tags=["hide-input"]
with lab.optional():
    require(as_run is not None, "the table as run")
    sides = {
        "paper": by_method(as_run, "dataset", "published"),
        "as run": by_method(as_run, "dataset", "ours"),
        "ours": by_method(table4, "dataset", "ours"),
    }
    shown = {f"LapLDA, {name}": means.LapLDA for name, means in sides.items()}
    for name, means in sides.items():
        shown[f"gain, {name}"] = means["class-specific LapLDA"] - means.LapLDA
    caption = "Plain LapLDA's accuracy (%), and the class-specific form's gain over it."
    lab.table(titled(pd.DataFrame(shown).dropna()), caption, sets)

# %% [markdown] tags=["reference"]
# *In the reference run:* The two large gains now come back. But on 20 Newsgroups that is because plain LapLDA has
# *fallen*, and the class-specific form only undoes the harm.

# %% [markdown]
# ## Figure 3 (the second): use what is known about light
#
# With one label per person we cannot tell which edges are wrong. But we know that the light varies most, so the leading
# principal components should be patterns of light. *Pruning* discards those before the graph is built. If $V$ holds
# them as columns, a centred image $\mathbf{x}$ becomes $\mathbf{x} - VV^\top\mathbf{x}$.

# %%
pie = lab.use(load(qiao.FACES, data=data))
[example] = qiao.one_label_cases([pie], [29], n_splits=1, seed=seed)
faces = example.dataset  # scaled to unit length
pca = PrunedPCA(10).fit(faces.X[example.splits[0].seen])
shown = faces.X[faces.y == faces.y[0]][::4][:10] - pca.mean_
without = shown - shown @ pca.components_[:3].T @ pca.components_[:3]

# The graph joins each training image to its two nearest.
seen = example.splits[0].seen
centred = faces.X[seen] - pca.mean_
for count in (0, 3):
    V = pca.components_[:count].T
    nearest = neighbours(centred - centred @ V @ V.T, 2)[0]
    wrong = np.mean(faces.y[seen][nearest] != faces.y[seen][:, None])
    lab.say(f"With {count} discarded, {wrong:.1%} of edges are wrong.", sources=faces)

# %% tags=["hide-input"]
fig, axes = plt.subplots(3, figsize=(7.2, 3.1))
strips = {
    "The first ten principal components": pca.components_,
    "One person": shown + pca.mean_,
    "The same images without the first three components": without + pca.mean_,
}
for ax, (title, rows) in zip(axes, strips.items()):
    show_image(ax, montage(rows.reshape(-1, *faces.image_shape)), stretch=True)
    ax.set_title(title, loc="left")
lab.figure(fig, "What pruning removes.", faces)

# %% [markdown] tags=["reference"]
# *In the reference run:* The first component lights one side of a face against the other, and the next two set the
# middle against the sides. Without them one person's images look much more alike, and the graph is almost free of wrong
# edges.

# %% [markdown]
# Now we run SDA on the next `n_kept` components, which `PrunedPCA` provides. It has the paper's settings and 29
# unlabelled images per person, and keeps all its directions.

# %%
lab.runs_with(discarded=discarded, n_kept=n_kept)
repeats = lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2)
[whole_pool] = qiao.one_label_cases([pie], [29], repeats, seed)
windows = [(count, n_kept) for count in discarded]
pruned = per_split(qiao.pruned_sda, [whole_pool], windows)
unpruned = {"SDA": qiao.one_label_methods(whole_pool.settings)["SDA"]}
sda = in_all_dimensions(error_curves([whole_pool], unpruned))
# The claim holds pruning against SDA on as many components, with none discarded.
names = np.where(pruned.discarded > 0, "pruned SDA", "SDA")
both = pruned.assign(method=names, discarded=pruned.discarded.replace(0, np.nan))
lab.record(both, "figure3b", ["discarded"])
original = sda.score

curve = pruned.groupby("discarded").score.agg(error="mean", sd="std")
best = curve.error.round(9).idxmin()
about = dict(original=original.mean(), dataset=faces.name, data=faces.origin)
lab.save(curve.reset_index().assign(**about), "figure3b")
lab.table(curve.T, "Error (%) by the number of components discarded.", faces, digits=1)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(7, 3.6))
flat = pd.concat([sda.assign(discarded=count) for count in curve.index[[0, -1]]])
plot_mean(ax, flat, "discarded", label="SDA", marker="")
plot_mean(ax, pruned, "discarded", label="pruned SDA")
if faces.origin == "real":
    labels = {"SDA": "the paper's SDA", "pruned SDA": "the paper's best pruned"}
    for method, label in labels.items():
        ax.axhline(
            PRINTED_ERRORS[method], color=COLOURS[method], linestyle=":", label=label
        )
ax.set(xlabel="leading principal components discarded", ylabel="error (%)")
ax.set_xticks(curve.index)
legend_above(fig)
spread = "mean ± standard deviation" if repeats > 1 else "one partition"
caption = "Figure 3 (the second). SDA on the pixels and on pruned subspaces:"
lab.figure(fig, f"{caption} {spread}.", faces, save="figure3b")

# %% [markdown]
# The curve need not start at SDA's line, since with nothing discarded the images are already centred and cut down to
# `n_kept` components. So we judge only the drop along the curve.

# %% [markdown] tags=["reference"]
# *In the reference run:* That first step is worth seven points, and discarding the first component another twelve. Past
# two or three the error climbs again, as components that describe people go too.

# %% tags=["hide-input"]
gap = curve.error[best] - PRINTED_ERRORS["pruned SDA"]
lab.say(
    f"The error goes from {original.mean():.1f}% to {curve.error[best]:.1f}% with "
    f"{best} discarded, a number picked on the test set. The paper goes from "
    f"{PRINTED_ERRORS['SDA']}% to {PRINTED_ERRORS['pruned SDA']}%.",
    sources=faces,
)
lab.judge("pruning")
if not lab.no_verdict:
    word = verdict(gap, curve.sd[best], len(whole_pool.splits), qiao.N_SPLITS)
    lab.say(f"Our lowest error minus the paper's is {gap:+.1f} points: **{word}**.")

# %% [markdown]
# The paper does not say how many components it keeps, which [can account for a gap](../beyond/readings.ipynb). Pruning
# fails where the largest variation *is* the class, as with digits.
#
# ## Graphs without nearest neighbours
#
# The paper gives no equations for these two graphs, and we did not have its sources, so what follows is our reading.
#
# ### SPP: the sparse graph
#
# Light adds up: a face lit from both sides is the sum of the same face lit from each. So the images that explain a face
# best may lie far from it. *Sparsity preserving projection* [29] writes each sample as a combination of the others,
# with as little total weight as possible:
#
# $$
# \min_{\mathbf{s}_i} \lVert \mathbf{s}_i \rVert_1, \quad
# \Bigl\lVert \mathbf{x}_i - \sum_{j \ne i} s_{ij} \mathbf{x}_j \Bigr\rVert \le \varepsilon, \quad \sum_j s_{ij} = 1 .
# $$
#
# The sum of absolute values, $\lVert \cdot \rVert_1$, tends to make most weights exactly zero. The others are the
# edges, and nobody has to choose a $k$. In this toy case of three pixels, the target is lit from both sides and its
# nearest image shows a stranger.

# %%
target = np.array([1, 1, 0])
others = np.array([[2, 0, 0], [0, 2, 0], [1, 1, 0.5]])
found = {
    "distance": np.linalg.norm(others - target, axis=1),
    "sparse weight": sparse_weights(target, others, tolerance=1e-4),
}
names = ["lit from the left", "lit from the right", "a stranger"]
lab.table(pd.DataFrame(found, names), "Three images, as seen from the target.", TOY)

# %% [markdown]
# The stranger gets no weight, since nothing could cancel that third pixel. `SPP` then keeps the directions in which the
# combinations stay most accurate. It minimises $\lVert (I - S)X\mathbf{w} \rVert^2$ at a fixed
# $\lVert X\mathbf{w} \rVert^2$, which takes the smallest eigenvalues of
#
# $$
# X^\top (I - S)^\top (I - S) X \mathbf{w} = \lambda\, X^\top X \mathbf{w}.
# $$
#
# The graph fails where samples far outnumber dimensions, because almost any few samples can then rebuild a given one.
#
# ### GoLPP: the learned graph
#
# Neighbours are poor in the original space, so why not find them in the projected one? As the projection itself comes
# from the graph, *graph-optimised LPP* puts both into one objective:
#
# $$
# \sum_{ij} s_{ij} \lVert W^\top(\mathbf{x}_i - \mathbf{x}_j) \rVert^2 + \eta \sum_{ij} s_{ij} \ln s_{ij},
# $$
#
# with $\sum_j s_{ij} = 1$ and $W^\top X^\top X W = I$. The first term is LapLDA's penalty; minimising it for a fixed
# graph is *locality preserving projection* ([LPP](../huang_yin/2_methods.ipynb)). The second term keeps a row's weight
# from all going to one neighbour. We alternate two steps.
#
# 1. **Hold $W$.** With $d_{ij}$ the projected distance and a Lagrange multiplier $\mu_i$ for the row's sum, the
#    derivative by $s_{ij}$ is $d_{ij}^2 + \eta(\ln s_{ij} + 1) - \mu_i$. It vanishes at
#    $s_{ij} \propto e^{-d_{ij}^2/\eta}$, a *softmax*.
# 2. **Hold $S$.** What is left is LPP's eigenproblem, with the Laplacian of $S + S^\top$.
#
# Our toy case is two slanting stripes, whitened so that $X^\top X = I$ and the eigenproblem is an ordinary one. The
# first graph comes from the first principal component, along which the stripes overlap.

# %%
side = np.arange(60) % 2
points = np.random.RandomState(seed).standard_normal((60, 2))
points[:, 0] = 0.15 * points[:, 0] + 2 * side
points[:, 1] += 0.6 * points[:, 0]
Z = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).U

Y, eta, wrong = Z[:, :1], 0.01, []
for _ in range(10):
    squared = pairwise_distances(Y) ** 2 + np.diag(np.full(60, np.inf))
    S = softmax(-squared / eta, axis=1)
    L = np.diag((S + S.T).sum(axis=1)) - (S + S.T)
    Y = Z @ np.linalg.eigh(Z.T @ L @ Z).eigenvectors[:, :1]
    wrong.append(f"{S[side[:, None] != side].sum() / 60:.0%}")
lab.say(f"Weight on wrong edges, by iteration: {', '.join(wrong)}.", sources=TOY)

# %% [markdown]
# A better graph gives a better direction, and that a better graph. The library's `GoLPP` should end with the same
# coordinates.

# %% tags=["hide-input"]
by_library = GoLPP(1, eta, max_iter=10).fit_transform(points)
fig, axes = panels(2, width=3.1, height=2.1, sharey=True)
for ax, title, y in zip(axes, ["at the start", "after ten iterations"], [Z.T[0], *Y.T]):
    y = y * np.sign(y @ side)
    style = dict(color=[SKY, ORANGE], label=["class 0", "class 1"], stacked=True)
    ax.hist([y[side == 0], y[side == 1]], 20, **style)
    ax.set(title=title, xlabel="coordinate", ylabel="points")
legend_above(fig)
lab.figure(fig, "Histograms of the two stripes along GoLPP's direction.", TOY)
correlation = abs(np.corrcoef(Y.T, by_library.T)[0, 1])
lab.say(f"Ours and the library's correlate by {correlation:.4f}.", sources=TOY)

# %% [markdown]
# No iteration raises the objective, but where they end depends on the first graph. If that follows the light and not
# the class, they reinforce the light.
#
# ### Four graphs on the same faces
#
# SPP solves one optimisation per image, so we use few unlabelled images and at most five partitions. All graphs are
# built without labels, in the leading principal components. GoLPP starts by whitening, which
# [alone does much](3_3_semi_supervised.ipynb) on these faces. So beside the plain graph of $k$ nearest neighbours
# (k-NN) we add one on whitened components, as a control.
#
# Each graph has one *width*, $\sigma$, $\varepsilon$ or $\eta$, and gets five tries: its default, halved up to four
# times. We ask:
#
# - How often does an image's heaviest edge lead to another person?
# - How good is compact SDA (Eq. 8) with this graph, its weights made positive and symmetric?
# - How good is the graph's own unsupervised projection: LPP, SPP or GoLPP?


# %%
def nearest_graph(Z, d, scale, whiten):
    front = StandardScaler(with_std=whiten)  # on principal components, that whitens
    Y = front.fit_transform(Z)
    sigma = scale * neighbours(Y, 2)[1].mean()
    lpp = LPP(d, n_neighbors=2, sigma=sigma, n_principal=None).fit(Y)
    return knn_graph(Y, 2, sigma=sigma).toarray(), make_pipeline(front, lpp)


def fitted_graphs(Z, d, scale):
    """Each graph with its own projection, at a multiple of its default width."""
    spp = SPP(d, scale * tolerance).fit(Z)
    golpp = GoLPP(d, eta=scale * 0.2 * d / (len(Z) - 1), n_principal=None).fit(Z)
    return {
        "k-NN graph": nearest_graph(Z, d, scale, whiten=False),
        "whitened k-NN graph": nearest_graph(Z, d, scale, whiten=True),
        "sparse graph": (np.abs(spp.graph_), spp),
        "learned graph": (golpp.graph_, golpp),
    }


# %% tags=["hide-input"]
def try_graphs(X, y, split, settings, d, scale):
    Z = PrunedPCA(n_kept).fit(X[split.seen]).transform(X)
    people, rows = y[split.seen], []
    for name, (S, projection) in fitted_graphs(Z[split.seen], d, scale).items():
        known = projection.transform(Z[split.train])
        own = error_curve(known, projection.transform(Z[split.test]), y, split)
        partners = people[S.argmax(axis=1)]
        measures = {
            "heaviest edge right (%)": 100 * np.mean(partners == people),
            "error of its own projection (%)": own[-1],
        }
        right = qiao.right_by_graph(Z, y, split, {name: S + S.T})[name]
        rows.append(
            {"method": name, "scale": scale, **measures, **as_error(split, right)}
        )
    return rows


lab.runs_with(n_kept=n_kept, n_unlabelled=n_unlabelled, tolerance=tolerance)
d = min(len(np.unique(faces.y)) - 1, n_kept)
repeats = min(lab.repeats(n_splits, profile, paper=5, quick=1), 5)
few = qiao.one_label_cases([pie], [n_unlabelled], repeats, seed)
tried = pd.concat(per_split(try_graphs, few, d, 0.5**step) for step in range(5))
caption = "Error (%) of Eq. 8 on all test images, by the graph and its width."
by_width = by_method(tried, "scale").rename("default × {:g}".format).rename_axis(None)
lab.table(by_width, caption, faces, digits=1)

# %% [markdown] tags=["reference"]
# *In the reference run:* The k-NN graph looks hopeless at its default width, but at a quarter of it comes near the
# sparse graph. The sparse graph's merit is that its width hardly matters.

# %% [markdown]
# One label per person leaves nothing to cross-validate, so half of the test images choose each width and the other half
# score it. Two rivals without a graph choose their dimension in the same way.

# %% tags=["hide-input"]
tuned = chosen_on_half(tried, ["method"])
rivals = chosen_on_half(qiao.TABLE3.run(few, only=["GPDA", "whitened PCA"]), ["method"])
lab.record(pd.concat([tuned, rivals]), "graphs")
no_graph = rivals.groupby("method").score.mean()
measures = [
    "heaviest edge right (%)",
    "error of Eq. 8 (%)",
    "error of its own projection (%)",
]
judged = tuned.rename(columns={"method": "graph", "score": measures[1]})
judged = judged[["graph", "split", *measures, "scale"]]
about = dict(gpda_error=no_graph.GPDA, dataset=faces.name, data=faces.origin)
lab.save(judged.assign(**about), "graphs")
judged["heaviest edge wrong (%)"] = 100 - judged[measures[0]]
panel_measures = ["heaviest edge wrong (%)", *measures[1:]]
average = judged.groupby("graph", sort=False)[panel_measures].mean()

fig, axes = panels(3, width=2.3, height=2.8, sharey=True, sharex=True)
colours = [COLOURS[name] for name in ("LPP", "LPP", "SPP", "GoLPP")]
for ax, measure in zip(axes, average):
    ax.barh(average.index, average[measure], 0.6, color=colours, alpha=0.6)
    ax.scatter(judged[measure], judged.graph, 8, BLACK, zorder=3, label="one partition")
    for name, value in average[measure].items():
        ax.text(100, name, f"{value:.0f}", ha="right", va="center", color=BLACK)
    if measure.startswith("error"):
        for (name, error), dashes in zip(no_graph.items(), ["--", ":"]):
            ax.axvline(error, color=COLOURS[name], ls=dashes, label=f"{name}, no graph")
    ax.set(xlabel=measure.replace("its own", "its own\n"), xlim=(0, 110))
    ax.set_xticks([0, 25, 50, 75, 100])
axes[0].invert_yaxis()
legend_above(fig)
caption = f"Four graphs, with {n_unlabelled} unlabelled per person and {d} directions."
caption += " Bars and numbers are means, and shorter is better."
lab.figure(fig, caption, faces, save="graphs")

# %%
lab.judge("sparse_graph", "learned_graph", "only_whitened", "locality_pays")

# %% [markdown] tags=["reference"]
# *In the reference run:* Both new graphs beat the plain one, as the paper expected. But so does whitening: it cuts the
# wrong heaviest edges from 44% to 9%, and the learned graph shows no gain over it. With those edges compact SDA also
# beats both methods that have no graph. **So it was the distance that failed, and not locality.**
#
# This rests on one set of faces and five partitions, and choosing a width spent labels that the task does not have. We
# also refined the grid of widths after a first look: on a grid of three, the learned graph came out ahead of the
# whitened one.

# %% [markdown]
# A good graph need not give a good projection. With more images than components, the sparse combinations are accurate
# in *every* direction, which leaves SPP little to choose by.
#
# ## Things to try
#
# Set `n_splits = 3` first. The answers are for the real data, with all else at its default.
#
# **1. Set `n_neighbors = 20`** and `datasets = ["usps"]`. A denser graph has more wrong edges. Does deleting them now
# gain more?
#
# <details><summary>Answer</summary>
#
# Hardly. The wrong edges rise from 19% to 35%, and the gain from 0.2 points to 0.4. On USPS LapLDA's trouble is
# [the pixels that hardly vary](3_2_supervised.ipynb), and no choice of edges reaches those.
#
# </details>
#
# **2. Set `discarded = [0, 3, 10, 30, 60]`.** When has pruning lost all that it gained?
#
# <details><summary>Answer</summary>
#
# At 30. The errors are 35%, 22%, 29%, 43% and 56%, and plain SDA has 43%. The light takes up only the first few
# components, and the people differ in the next few dozen.
#
# </details>
#
# ## References
#
# The numbers are the paper's. It cites nothing for the learned graph, which appears to be that of the last entry, a
# paper that we have not seen.
#
# - [23] Chen, Chang and Liu (2005). Local discriminant embedding and its variants. *CVPR*.
# - [26] Xu, Yan, Tao, Lin and Zhang (2007). Marginal Fisher analysis and its variants for human gait recognition and
#   content-based image retrieval. *IEEE Transactions on Image Processing* 16(11), 2811–2821.
# - [29] Qiao, Chen and Tan (2010). Sparsity preserving projections with applications to face recognition. *Pattern
#   Recognition* 43(1), 331–341.
# - Zhang, Qiao and Chen (2010). Graph-optimized locality preserving projections. *Pattern Recognition* 43(6),
#   1993–2002.
