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

from subspace_lab import GPDA, SDA, CompactSDA
from subspace_lab.experiments import run
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.notebook import Count, DataMode, Lab, NonNegative, Profile, Seed, Several, Splits, Whole
from subspace_lab.notebook.qiao import at_best_dimension, error_tasks, load_sets, one_label, unit_rows
from subspace_lab.report import COLOURS, misses, plot_mean, published
from subspace_lab.report.plots import plain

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
lab = Lab("qiao/3_3_semi_supervised", globals())
prepared = unit_rows if unit_length else lambda dataset: dataset
sets = [prepared(dataset) for dataset in load_sets(lab, datasets)]
faces = sets[0]
repeats = lab.n_splits(paper=30, quick=2)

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
methods = {
    "SDA": SDA(alpha=alpha, beta=beta, n_neighbors=n_neighbors),
    "compact SDA": CompactSDA(n_neighbors=n_neighbors),
    "GPDA": GPDA(),
}
unchanged = {"SDA": (alpha, beta, n_neighbors) == (0.1, 0.01, 2), "compact SDA": n_neighbors == 2, "GPDA": True}

tasks = []
for dataset in sets:
    splits = one_label(dataset, unlabelled, repeats, seed)
    for method, reducer in methods.items():
        same = unchanged[method] and unit_length and dataset.name == "pie-frontal"
        tasks += error_tasks(dataset, splits, {method: reducer}, as_published=same)
curves = run(tasks)

cell = ["method", "unlabelled_per_subject"]
best = at_best_dimension(curves, ["dataset", *cell]).assign(best_dimension_picked_on="test set")
scores = best[best.dataset == faces.name]

# %% [markdown]
# ## Table 3
#
# These are **errors**, so lower is better.

# %%
table3 = lab.score_table("table3", scores)
cells = scores.groupby(["dataset", "data", *cell], sort=False)
cells = cells.agg(error=("score", "mean"), sd=("score", "std"), dimensions=("dimensions", "first")).reset_index()
lab.save(cells.assign(dimension_picked_on="test set"), "table3_dimensions")

text = [f"{c.error:.1f}{f' ± {c.sd:.1f}' * (repeats > 1)} ({c.dimensions})" for c in cells.itertuples()]
layout = cells.assign(text=text).set_index(cell).text.unstack(sort=False).rename(columns="{} unlabelled".format)
caption = "Table 3. Error (%): mean ± standard deviation (best dimension, picked on the test set)."
lab.table(layout, caption, faces, values=cells)

# %%
lab.compare("table3", table3, column="unlabelled_per_subject")
if len(missed := misses("qiao/table3", table3)):
    lab.table(missed, "The cells that miss by more than 3 points.", faces)

# %%
judged = table3[table3.verdict.isin(["match", "close", "differs"])]
fig, axes = plt.subplots(1, len(sets), figsize=(2 + 4.6 * len(sets), 3.7), squeeze=False)
for ax, dataset in zip(axes[0], sets):
    for method, rows in best[best.dataset == dataset.name].groupby("method", sort=False):
        plot_mean(ax, rows, "unlabelled_per_subject", label=method)
    ax.set(title=plain(dataset.title), xlabel="unlabelled samples per class", ylabel="error (%)")
    ax.set_xticks(rows.unlabelled_per_subject.unique())
if len(judged):
    rims = [COLOURS[method] for method in judged.method]
    axes[0, 0].scatter(judged.unlabelled_per_subject, judged.published, 50, "none", marker="D", edgecolors=rims)
axes[0, 0].legend()
caption = "Table 3 as a picture: mean ± standard deviation." + " Diamonds are the paper's values." * bool(len(judged))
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
some = one_label(faces, unlabelled, min(repeats, 10), seed)
other = {"compact SDA": CompactSDA(n_neighbors=n_neighbors, pca_rows="labelled"), "GPDA": GPDA(pca_rows="labelled")}
readings = run(
    error_tasks(faces, some, {method: methods[method] for method in other}, reading="all training images")
    + error_tasks(faces, some, other, reading="labelled images")
)
readings = at_best_dimension(readings, ["reading", *cell]).groupby(["reading", *cell], sort=False)
readings = readings[["score", "dimensions"]].mean().reset_index()

printed = published("qiao/table3").merge(judged[cell]).rename(columns={"mean": "score"})
printed = printed[printed.method.isin(other)].assign(reading="the paper")

# %%
both = pd.concat([readings, printed[readings.columns]]) if len(printed) else readings
both = both.assign(text=[f"{row.score:.1f} ({row.dimensions:.0f})" for row in both.itertuples()])
layout = both.pivot(index=["method", "reading"], columns="unlabelled_per_subject", values="text").fillna("")
caption = "Error (%) and best dimension, by the images whose principal components are used."
lab.table(layout.rename(columns="{} unlabelled".format), caption, faces, values=both)
if len(printed):
    gaps = (readings.set_index(["reading", *cell]) - printed.set_index(cell)[["score", "dimensions"]]).abs()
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
lossless, compressed = prepared(lab.load("pie-lossless-10")), prepared(lab.load("pie-frontal"))
compressed = compressed.subset(np.isin(compressed.y, lossless.y))
assert np.array_equal(compressed.y, lossless.y)

splits = one_label(lossless, [max(unlabelled)], repeats, seed)
copies = run(
    error_tasks(compressed, splits, methods, copy="JPEG") + error_tasks(lossless, splits, methods, copy="lossless")
)
copies = at_best_dimension(copies, ["copy", "method"]).pivot(index=["method", "split"], columns="copy", values="score")
copies["cost of JPEG"] = copies.JPEG - copies.lossless
jpeg = copies.groupby("method").mean().assign(**{"its standard error": copies["cost of JPEG"].groupby("method").sem()})
caption = f"Error (%) among ten people, with {max(unlabelled)} unlabelled images each."
lab.table(jpeg.loc[list(methods)], caption, [compressed, lossless])

# %%
if len(at_most := judged[judged.unlabelled_per_subject == max(unlabelled)]):
    gaps = ", ".join(f"{row.method} {row.ours - row.published:+.1f}" for row in at_most.itertuples())
    lab.say(f"For comparison, our errors in that column of Table 3 minus the paper's are: {gaps}.")

# %% [markdown]
# Ten people are an easier task than 68, so this gives the direction and rough size of the effect, and cannot be used
# as a correction.
#
# ## What the table shows

# %%
error = cells.pivot(index="unlabelled_per_subject", columns="method", values="error").round(9)


def listed(gaps):
    return ", ".join(f"{gap:+.1f} with {count}" for count, gap in gaps.items()) + " unlabelled per class"


lead = error[["SDA", "compact SDA"]].min(axis=1) - error.GPDA
lab.claim(
    "GPDA tends to do better than SDA in either form.",
    np.mean(lead > 0) > 0.5,
    f"The error of the better SDA minus GPDA's: {listed(lead)}.",
    faces,
)
lab.claim(
    "Compact SDA is always better than the original.",
    np.all(error["compact SDA"] < error.SDA),
    f"SDA's error minus compact SDA's: {listed(error.SDA - error['compact SDA'])}.",
    faces,
)

# %%
if fewest < most:
    loss = error.loc[fewest] - error.loc[most]
    lab.claim(
        "With few unlabelled images SDA suffers (we ask for over 3 points) and GPDA is stable (under half as much).",
        loss.SDA > 3 and abs(loss.GPDA) < loss.SDA / 2,
        f"Going from {most} to {fewest} changes the error by {', '.join(f'{loss[m]:+.1f} for {m}' for m in methods)}.",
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
