# %% [markdown]
# # Qiao, Zhang & Chen 3.3: one labelled face per person (Eqs. 8 and 9, Table 3)
#
# SDA was made for this task: recognise 68 people from **one** labelled image each, with the help of unlabelled ones.
# The paper finds that **GPDA, which has no graph, does at least as well, and far better when unlabelled images are
# few**.
#
# **What the paper leaves open, and what we chose**
#
# - Every image is scaled to unit length.
# - Compact SDA and GPDA work in 67 principal components, and the paper does not say of which images. We take all
#   training images. That was chosen among four readings because it fits Table 3; its main rival is in
#   [other readings](../beyond/readings.ipynb).
# - We read the dimension in brackets as the best one **on the test set**. We pick it in that way too, which flatters
#   every cell. The [second look](../beyond/second_look.ipynb) picks it on validation images instead.
#
# Our images also went through JPEG compression. The partitions are explained in [3.1](3_1_data.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import linalg
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline

from subspace_lab import GPDA, CompactSDA
from subspace_lab.data import load
from subspace_lab.experiments.curves import at_best_dimension, error_curves
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    NonNegative,
    Profile,
    Seed,
    Several,
    Splits,
    Whole,
    check,
)
from subspace_lab.papers import qiao
from subspace_lab.papers.agreement import JUDGED, OUR_BASELINES, comparable
from subspace_lab.papers.qiao import TABLE3
from subspace_lab.report import COLOURS, by_method, plot_mean
from subspace_lab.report.plots import plain
from subspace_lab.report.tables import titled, with_spread

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random partitions.
profile: Profile = "paper"  # quick uses 2 partitions, not 30.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: Several[str] = ["pie-frontal"]  # Names, or paths to your own data. Table 3 is made from the first.
n_splits: Splits = None  # Random partitions per cell; none leaves it to the profile.
unlabelled: Several[Whole] = [1, 4, 9, 19, 29]  # Unlabelled images per person, at most 29.
alpha: NonNegative = 0.1  # SDA's weight on the graph.
beta: NonNegative = 0.01  # SDA's weight on the length of a direction.
n_neighbors: Count = 2  # k of the cosine graph.
unit_length: bool = True  # Scale every image to unit length.
own_methods: list[str] = []  # Further methods, each as "NAME=SOURCE:OBJECT".
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/3_3_semi_supervised", profile, out_dir)
check(Seed, seed=seed)

# %% [markdown]
# ## With one label per class, LDA has nothing to say
#
# Each labelled sample is its own class mean, so $S_b = S_t$ and Fisher's quotient is 1 in every direction. Here are
# six classes in five dimensions, and 24 samples without a label.

# %%
X = np.random.RandomState(seed).standard_normal((30, 5)) + 2
y = np.where(np.arange(30) < 6, np.arange(30), -1)
labelled, centred = X[:6] - X[:6].mean(axis=0), X - X.mean(axis=0)

St = labelled.T @ labelled
Sb = sum(np.outer(mean, mean) for mean in labelled)
assert np.allclose(linalg.eigvalsh(Sb, St), 1)

# %% [markdown]
# So the regulariser alone decides. Put $S_b = S_t$ into Eqs. 6 (with $\beta = 0$) and 7, and $\alpha$ drops out:
#
# $$W^{\text{SDA}} = \arg\max_W \frac{\operatorname{tr}(W^\top S_t W)}{\operatorname{tr}(W^\top X^\top L X W)} \tag{8}$$
#
# $$W^{\text{GPDA}} = \arg\max_W \frac{\operatorname{tr}(W^\top X^\top X W)}{\operatorname{tr}(W^\top S_t W)} \tag{9}$$
#
# The paper calls the first *compact SDA*.


# %%
def agrees(A, B, estimator):
    W = linalg.eigh(A, B)[1][:, ::-1]
    return np.allclose(np.abs(np.sum(W * estimator.fit(X, y).components_.T, axis=0)), np.linalg.norm(W, axis=0))


S = knn_graph(X, 2, "cosine").toarray()
L = np.diag(S.sum(axis=1)) - S
assert agrees(St, X.T @ L @ X, CompactSDA(n_neighbors=2))  # Eq. 8
assert agrees(centred.T @ centred, St, GPDA(alpha=0.1)) and agrees(centred.T @ centred, St, GPDA(alpha=10))  # Eq. 9

# %% [markdown]
# ## The experiment
#
# One task fits one method on one partition, and measures the error of the nearest labelled image in the first
# 1, 2, ... 67 directions. Then each cell keeps the number of directions with the least mean error.

# %%
lab.show_source(qiao.one_label_methods)

# %% [markdown]
# We add three baselines that never see an unlabelled image. *Whitened* PCA scales every component to unit variance.

# %%
lab.show_source(qiao.one_label_baselines)


# %% tags=["experiment"]
def methods(settings):
    reducers = qiao.one_label_methods(settings)
    # To add a method, give it a line like the next. It is fitted with the label -1 on the unlabelled images.
    # reducers["GPDA, other reading"] = GPDA(pca_rows="labelled")
    return reducers


sets, repeats = lab.use(qiao.load_sets(datasets, data)), lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2)
chosen = dict(alpha=alpha, beta=beta, n_neighbors=n_neighbors, unit_length=unit_length)
cases = qiao.one_label_cases(sets, unlabelled, repeats, seed, **chosen)
curves = TABLE3.run(cases, methods, own=own_methods)

faces, cell = sets[0], ["method", "unlabelled_per_subject"]
best = at_best_dimension(curves, ["dataset", *cell]).assign(best_dimension_picked_on="test set")
scores = best[best.dataset == faces.name]
table3 = lab.score_table(TABLE3, scores)

# %% [markdown]
# ## Table 3
#
# These are **errors**, so lower is better.

# %%
cells = scores.groupby(["dataset", "data", *cell], sort=False)
cells = cells.agg(error=("score", "mean"), sd=("score", "std"), dimensions=("dimensions", "first")).reset_index()
lab.save(cells.assign(dimension_picked_on="test set"), "table3_dimensions")

text = [f"{with_spread(row.error, row.sd, digits=1)} ({row.dimensions})" for row in cells.itertuples()]
layout = cells.assign(text=text).set_index(cell).text.unstack(sort=False).rename(columns="{} unlabelled".format)
layout = layout.rename({name: f"{name} (ours)" for name in OUR_BASELINES})
caption = "Table 3. Error (%): mean ± standard deviation (best dimension, picked on the test set)."
lab.table(lab.with_changes(TABLE3, layout), caption, faces, values=cells, export="table3")

# %%
lab.compare(TABLE3, table3, column="unlabelled_per_subject", sources=faces)
lab.show_misses(TABLE3, table3)

# %%
judged = table3[table3.verdict.isin(JUDGED)]
fig, axes = plt.subplots(1, len(sets), figsize=(2.4 + 4.6 * len(sets), 3.7), squeeze=False)
for ax, dataset in zip(axes[0], sets):
    for method, rows in best[best.dataset == dataset.name].groupby("method", sort=False):
        plot_mean(ax, rows, "unlabelled_per_subject", label=method)
    ax.set(title=plain(dataset.title), xlabel="unlabelled samples per class", ylabel="error (%)")
    ax.set_xticks(rows.unlabelled_per_subject.unique())
caption = "Table 3 as a picture: mean ± standard deviation."
if len(judged):
    rims = [COLOURS[method] for method in judged.method]
    axes[0, 0].scatter(judged.unlabelled_per_subject, judged.published, 50, "none", marker="D", edgecolors=rims)
    caption += " Diamonds are the paper's values."
fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right upper")
lab.figure(fig, caption, sets, save="table3_curves")

# %% [markdown]
# How much does the choice of dimension matter? Here are the curves from which it was made.

# %%
fewest, most = scores.unlabelled_per_subject.min(), scores.unlabelled_per_subject.max()
fig, axes = plt.subplots(1, 2, figsize=(8.5, 3.2), sharey=True)
for ax, count in zip(axes, (fewest, most)):
    shown = curves[(curves.dataset == faces.name) & (curves.unlabelled_per_subject == count)]
    shown = shown[~shown.method.isin(["no reduction", "random projection"])]
    for method, rows in shown.groupby("method", sort=False):
        plot_mean(ax, rows, "dimensions", label=method, marker="")
    picked = cells[(cells.unlabelled_per_subject == count) & cells.method.isin(shown.method)]
    ax.scatter(picked.dimensions, picked.error, 30, [COLOURS[method] for method in picked.method], zorder=3)
    ax.set(title=f"{count} unlabelled per class", xlabel="directions kept")
axes[0].set_ylabel("error (%)")
axes[0].legend(loc="lower left")
lab.figure(fig, "Test error against dimension, ± one standard deviation. Dots mark the table's cells.", faces)

# %% [markdown]
# ## What the table shows
#
# Gains are in points of accuracy, so a gain is a lower error. They are judged by [one rule](../../docs/claims.md).

# %%
lab.judge("gpda_and_sda", "compact_sda", "sda_needs_images", "gpda_is_stable", margin=claim_margin)

# %% [markdown]
# A graph can only join a face to its owner's other faces if some of those are nearby, and with few unlabelled images
# they are not. [Section 4.1](4_1_why_locality_fails.ipynb) counts the wrong edges.
#
# ## Is GPDA's lead just whitening?
#
# The paper takes that lead as a victory of global over local structure. But the plainest of our baselines, with no
# unlabelled image and nothing to tune, does better still.

# %%
lab.show_gains(TABLE3, scores)
lab.judge("whitening", margin=claim_margin)

# %% [markdown]
# So we take GPDA apart. It does two things: it keeps the 67 leading principal components of all training images, and
# it lays new axes through them. Those axes are not at right angles, so they change the distances between faces. If
# they do no more than even out the components' variances, then PCA alone should fail, whitened PCA of the same images
# should equal GPDA, and whitening SDA's output should close SDA's gap. None of this uses a further label.


# %%
def taken_apart(settings):
    papers, d = qiao.one_label_methods(settings), qiao.n_directions(cases[0])
    return {
        "PCA": PCA(d, svd_solver="covariance_eigh"),
        "PCA, whitened": PCA(d, whiten=True, svd_solver="covariance_eigh"),
        "GPDA": papers["GPDA"],
        "SDA": papers["SDA"],
        "SDA, whitened": make_pipeline(papers["SDA"], PCA(whiten=True, svd_solver="full")),
    }


on_faces = [case for case in cases if case.dataset.name == faces.name]
parts = at_best_dimension(error_curves([on_faces[0], *on_faces[1:][-1:]], taken_apart), cell)
lab.record(parts, "whitening", ["unlabelled_per_subject"])
error = by_method(parts, "unlabelled_per_subject")
lab.table(titled(error), "Error (%), each at its best dimension on the test set.", faces, digits=1)
for count, row in error.iterrows():
    lab.say(
        f"With {count} unlabelled, GPDA leads SDA by {row.SDA - row.GPDA:.1f} points, and whitening alone leads it by "
        f"{row.SDA - row['PCA, whitened']:.1f}. Of GPDA's lead, {row['SDA, whitened'] - row.GPDA:.1f} points are left "
        "once SDA is whitened too.",
        sources=faces,
    )

# %%
lab.judge("only_whitening", margin=claim_margin)

# %% [markdown]
# Whitening does nearly all of GPDA's work. Without it, the same components are no better than the pixels. With it, they
# come within a few points of GPDA. Those few points are real, so GPDA is not *only* whitening.
#
# How much of its lead over SDA that explains depends on the unlabelled images. With few it is nearly all, and whitening
# SDA's own output closes the gap. With many, SDA's graph has enough to go on, and whitening its output adds nothing;
# the lead is then far smaller, and whitening accounts for over half of it. So Table 3 shows that the strong directions
# of these images must be turned down, and says little about global against local structure.
#
# ## Ten people: JPEG, and a reversal
#
# Our images went through JPEG compression. Ten of the 68 people also exist as lossless images, so we run the same
# partitions on both copies of them.

# %%
lossless, everyone = lab.use([load("pie-lossless-10", data=data), load(qiao.FACES, data=data)])
compressed = everyone.subset(np.isin(everyone.y, lossless.y))
assert np.array_equal(compressed.y, lossless.y)

on_jpeg, on_lossless = qiao.one_label_cases([compressed, lossless], [max(unlabelled)], repeats, seed, **chosen)
copies = error_curves([on_jpeg.tagged(copy="JPEG"), on_lossless.tagged(copy="lossless")], qiao.one_label_methods)
copies = at_best_dimension(copies, ["copy", "method"]).pivot(index=["method", "split"], columns="copy", values="score")
copies["cost of JPEG"] = copies.JPEG - copies.lossless
jpeg = copies.groupby("method").mean()
jpeg["its standard error"] = copies["cost of JPEG"].groupby("method").sem()
caption = f"Error (%) among ten people, with {max(unlabelled)} unlabelled images each."
lab.table(jpeg.loc[["SDA", "compact SDA", "GPDA"]], caption, [compressed, lossless])

# %%
with lab.optional():
    at_most = comparable(table3, unlabelled_per_subject=max(unlabelled))
    gaps = ", ".join(f"{row.method} {row.ours - row.published:+.1f}" for row in at_most.itertuples())
    lab.say(f"For comparison, our errors in that column of Table 3 minus the paper's are: {gaps}.")

# %% [markdown]
# That gives the direction and rough size of JPEG's effect, and cannot be used as a correction. It also holds a
# surprise. One would expect ten people to be easier to tell apart than 68, but **GPDA errs more, and the order of the
# methods is reversed**. The dull explanation is that these ten are unusual, so we try other tens. The other suspect
# is the PCA step: with ten labels it keeps only nine components, whereas SDA works on all pixels. So we also give
# GPDA's likeness, whitened PCA, nine components and then twenty.


# %%
def with_more_room(settings):
    whitened = {f"whitened PCA, {d}": PCA(d, whiten=True, svd_solver="full") for d in (9, 20)}
    return qiao.one_label_methods(settings) | whitened


tens = []
for number, people in enumerate(np.split(np.unique(everyone.y)[:60], 6), 1):
    some = everyone.subset(np.isin(everyone.y, people))
    [case] = qiao.one_label_cases([some], [max(unlabelled)], min(repeats, 5), seed, **chosen)
    tens.append(case.tagged(group=number))
by_group = by_method(at_best_dimension(error_curves(tens, with_more_room), ["group", "method"]), "group")
by_group.loc["mean"] = by_group.mean()
lab.table(by_group, "Error (%) in six groups of ten people, on at most five partitions each.", everyone, digits=1)

# %% [markdown]
# The ten are not unusual: GPDA is behind compact SDA in every group. It again follows whitened PCA with nine
# components, and with twenty that beats all three. So the reversal comes from the PCA step, whose size is tied to the
# number of labels. Nine components are too few for these images. Table 3's ranking is one for 68 people,
# and does not carry over to ten.
#
# ## Things to try
#
# Set `n_splits = 3` first.
#
# - `alpha = 0` removes the graph from SDA. With how many unlabelled images does the graph begin to pay?
# - `n_neighbors = 10` makes a denser graph. Do more neighbours help?
# - `unit_length = False` leaves each image its brightness. Which method minds most?
