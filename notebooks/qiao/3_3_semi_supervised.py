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
#   training images. That was chosen among four readings because it fits Table 3; its main rival is shown
#   [below](#whose-principal-components).
# - We read the dimension in brackets as the best one **on the test set**. We pick it in that way too, which flatters
#   every cell. The [second look](../beyond/second_look.ipynb) picks it on validation images instead.
#
# Our images also went through JPEG compression. The partitions are explained in [3.1](3_1_data.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg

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
    require,
)
from subspace_lab.papers import published, qiao
from subspace_lab.papers.agreement import JUDGED, comparable
from subspace_lab.papers.qiao import TABLE3
from subspace_lab.report import COLOURS, by_method, plot_mean
from subspace_lab.report.plots import plain
from subspace_lab.report.tables import with_spread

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


# %%
def methods(settings):
    reducers = qiao.one_label_methods(settings)
    # To add a method, give it a line like the next. It is fitted with the label -1 on the unlabelled images.
    # reducers["GPDA, other reading"] = GPDA(pca_rows="labelled")
    return reducers


sets, repeats = lab.use(qiao.load_sets(datasets, data)), lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2)
chosen = dict(alpha=alpha, beta=beta, n_neighbors=n_neighbors, unit_length=unit_length)
cases = qiao.one_label_cases(sets, unlabelled, repeats, seed, **chosen)
curves = TABLE3.run(cases, methods)

faces, cell = sets[0], ["method", "unlabelled_per_subject"]
best = at_best_dimension(curves, ["dataset", *cell]).assign(best_dimension_picked_on="test set")
scores = best[best.dataset == faces.name]

# %% [markdown]
# ## Table 3
#
# These are **errors**, so lower is better.

# %%
table3 = lab.score_table(TABLE3, scores)
cells = scores.groupby(["dataset", "data", *cell], sort=False)
cells = cells.agg(error=("score", "mean"), sd=("score", "std"), dimensions=("dimensions", "first")).reset_index()
lab.save(cells.assign(dimension_picked_on="test set"), "table3_dimensions")

text = [f"{with_spread(row.error, row.sd, digits=1)} ({row.dimensions})" for row in cells.itertuples()]
layout = cells.assign(text=text).set_index(cell).text.unstack(sort=False).rename(columns="{} unlabelled".format)
caption = "Table 3. Error (%): mean ± standard deviation (best dimension, picked on the test set)."
lab.table(lab.with_changes(TABLE3, layout), caption, faces, values=cells)

# %%
lab.compare(TABLE3, table3, column="unlabelled_per_subject", sources=faces)
lab.show_misses(TABLE3, table3)

# %%
judged = table3[table3.verdict.isin(JUDGED)]
fig, axes = plt.subplots(1, len(sets), figsize=(2 + 4.6 * len(sets), 3.7), squeeze=False)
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
axes[0, 0].legend()
lab.figure(fig, caption, sets, save="table3_curves")

# %% [markdown]
# How much does the choice of dimension matter? Here are the curves from which it was made.

# %%
fewest, most = scores.unlabelled_per_subject.min(), scores.unlabelled_per_subject.max()
fig, axes = plt.subplots(1, 2, figsize=(8.5, 3.2), sharey=True)
for ax, count in zip(axes, (fewest, most)):
    shown = curves[(curves.dataset == faces.name) & (curves.unlabelled_per_subject == count)]
    for method, rows in shown.groupby("method", sort=False):
        plot_mean(ax, rows, "dimensions", label=method, marker="")
    picked = cells[cells.unlabelled_per_subject == count]
    ax.scatter(picked.dimensions, picked.error, 30, [COLOURS[method] for method in picked.method], zorder=3)
    ax.set(title=f"{count} unlabelled per class", xlabel="directions kept")
axes[0].set_ylabel("error (%)")
axes[0].legend(loc="lower left")
lab.figure(fig, "Test error against dimension, ± one standard deviation. Dots mark the table's cells.", faces)

# %% [markdown]
# ## Two reasons to differ from the paper
#
# ### Whose principal components?
#
# To make $S_t$ invertible, the paper reduces to $l - 1$ principal components, where $l$ counts the labelled images.
# That number suggests the components *of the labelled images*, which is what we tried first. They could also be those
# of all training images. We run both readings on at most ten partitions.


# %%
def in_components_of(pca_rows):
    return {"compact SDA": CompactSDA(n_neighbors=n_neighbors, pca_rows=pca_rows), "GPDA": GPDA(pca_rows=pca_rows)}


some = [case.first(10) for case in cases if case.dataset.name == faces.name]
of_all = error_curves(some, in_components_of("all")).assign(reading="all training images")
of_labelled = error_curves(some, in_components_of("labelled")).assign(reading="labelled images")
readings = at_best_dimension(pd.concat([of_all, of_labelled]), ["reading", *cell])
readings = readings.groupby(["reading", *cell], sort=False)[["score", "dimensions"]].mean().reset_index()

printed = published("qiao/table3").merge(judged[cell]).rename(columns={"mean": "score"})
printed = printed[printed.method.isin(readings.method)].assign(reading="the paper")

# %%
both = pd.concat([readings, printed[readings.columns]]) if len(printed) else readings
both = both.assign(text=[f"{row.score:.1f} ({row.dimensions:.0f})" for row in both.itertuples()])
layout = both.pivot(index=["method", "reading"], columns="unlabelled_per_subject", values="text").fillna("")
caption = "Error (%) and best dimension, by the images whose principal components are used."
lab.table(layout.rename(columns="{} unlabelled".format), caption, faces, values=both)
if len(printed):
    gaps = (readings.set_index(["reading", *cell]) - printed.set_index(cell)[["score", "dimensions"]]).abs().dropna()
    gaps = gaps.groupby(["method", "reading"]).mean().set_axis(["error (points)", "best dimension"], axis=1)
    lab.table(gaps, "Mean distance of each reading from the paper.", faces, digits=1)

# %% [markdown]
# We use one reading for both methods, and it was GPDA's row that decided: the paper's errors fall as unlabelled
# images are added, and its best dimensions lie well below 67. This is an inference from numbers. Since we chose by
# it, the agreement of those two rows of Table 3 is not an independent confirmation.
#
# ### What JPEG costs
#
# Ten of the 68 people also exist as lossless images. We run the same partitions on both copies of them.

# %%
lossless, compressed = lab.use([load("pie-lossless-10", data=data), load(qiao.FACES, data=data)])
compressed = compressed.subset(np.isin(compressed.y, lossless.y))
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
# Ten people are an easier task than 68, so this gives the direction and rough size of the effect, and cannot be used
# as a correction.
#
# ## What the table shows

# %%
error = by_method(cells, "unlabelled_per_subject", "error").round(9)


def by_count(gaps):
    return ", ".join(f"{gap:+.1f} with {count}" for count, gap in gaps.items()) + " unlabelled per class"


lead = error[["SDA", "compact SDA"]].min(axis=1) - error.GPDA
lab.claim(
    "GPDA tends to do better than SDA in either form.",
    np.mean(lead > 0) > 0.5,
    f"The error of the better SDA minus GPDA's: {by_count(lead)}.",
    faces,
)
lab.claim(
    "Compact SDA is always better than the original.",
    np.all(error["compact SDA"] < error.SDA),
    f"SDA's error minus compact SDA's: {by_count(error.SDA - error['compact SDA'])}.",
    faces,
)

# %%
with lab.optional():
    require(fewest < most, "two numbers of unlabelled images")
    loss = error.loc[fewest] - error.loc[most]
    each = ", ".join(f"{change:+.1f} for {method}" for method, change in loss.items())
    lab.claim(
        "With few unlabelled images SDA suffers (we ask for over 3 points) and GPDA is stable (under half as much).",
        loss.SDA > 3 and abs(loss.GPDA) < loss.SDA / 2,
        f"Going from {most} to {fewest} changes the error by {each}.",
        faces,
    )

# %% [markdown]
# A graph can only join a face to its owner's other faces if some of those are nearby, and with few unlabelled images
# they are not. [Section 4.1](4_1_why_locality_fails.ipynb) counts the wrong edges.
#
# ## Things to try
#
# Set `n_splits = 3` first.
#
# - `alpha = 0` removes the graph from SDA. With how many unlabelled images does the graph begin to pay?
# - `n_neighbors = 10` makes a denser graph. Do more neighbours help?
# - `unit_length = False` leaves each image its brightness. Which method minds most?
