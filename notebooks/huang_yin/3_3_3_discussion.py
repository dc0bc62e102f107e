# %% [markdown]
# # Huang & Yin 3.3.3: vectors or blocks, and at what cost?
#
# A [vector method](3_3_1_vectors.ipynb) reduces a whole image at once, and a [block method](3_3_2_blocks.ipynb) each
# small patch by itself. The paper makes four remarks on its two tables, and we test each with figures of our own.
#
# - Blocks do a little better than vectors, above all with soft k-NN, but keep far more dimensions.
# - The nonlinear methods depend on their settings.
# - They lose their advantage on data with noise and outliers.
# - They cost much more than PCA as the data grows, while the self-organising maps stay cheap.

# %% [markdown] tags=["reference"]
# *In the reference run:* Blocks lead on ORL with soft k-NN, where raw pixels do as well, and lose heavily on PIE. KPCA,
# LLE and Isomap do best where they are least local. Noise hurts LLE far more than it hurts PCA, but occlusion does not.
# The nonlinear methods' cost does grow faster.

# %% [markdown]
# Why might blocks suit soft k-NN? That classifier forgives a few large differences. A smile or a pair of glasses
# changes a few blocks by a lot, and is forgiven. But every principal component covers the whole face, so PCA spreads
# the same change over all its coordinates. If that is the reason, raw pixels should profit as much as blocks do.

# %% tags=["hide-input"]
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import NullLocator
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier

from subspace_lab import BlockMap, NearestNeighbor
from subspace_lab.data import load
from subspace_lab.experiments import evaluate
from subspace_lab.notebook import (
    BENCHMARKS,
    Count,
    DataMode,
    Folder,
    LabBook,
    NonNegative,
    Profile,
    Seed,
    Splits,
    check,
    require,
)
from subspace_lab.papers import huang_yin
from subspace_lab.papers.huang_yin import TABLE1
from subspace_lab.report import (
    COLOURS,
    GREY,
    MARKERS,
    NAMES,
    by_method,
    gain_over,
    legend_above,
    panels,
    plot_mean,
    show_mistakes,
    titled,
)

# %% tags=["parameters"]
# Fixes the random splits.
seed: Seed = 0
# quick uses 1 random split, not 5.
profile: Profile = "paper"
# auto falls back on labelled stand-ins where the real data cannot be had.
data: DataMode = "auto"
# Random splits of ORL; none leaves it to the profile.
n_splits: Splits = None
# Training images per person.
train_size: Count = 5
# Where Tables 1 and 2 are read; by default the reference results.
results_dir: Folder = ""
# Points that a method may gain and still count as not beating another.
claim_margin: NonNegative = 2.0
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% tags=["hide-input"]
lab = LabBook("huang_yin/3_3_3_discussion", profile, out_dir, results_dir)

# %% [markdown]
# ## Vectors against blocks
#
# Tables 1 and 2 share their splits and three classifiers. In each row we subtract the mean of the six vector methods
# from that of the five block methods, since comparing the two winners would reward luck.


# %% tags=["hide-input"]
def row_means(table):
    cells = lab.result(f"huang_yin/{table}").dropna(subset="published")
    return by_method(cells, TABLE1.row, "ours").mean(axis=1)


with lab.optional():
    lead = (row_means("table2") - row_means("table1")).dropna()
    require(len(lead), "rows that both of the paper's tables have")
    lead = lead.groupby(["dataset", "classifier"], sort=False).mean().unstack()
    lead = lead.rename(NAMES).reindex(columns=["NN", "soft kNN", "SVM"])
    caption = "Blocks minus vectors (points), averaged over ORL's training sizes."
    lab.table(lead.rename_axis(None), caption, digits=1)

# %% [markdown] tags=["reference"]
# *In the reference run:* On ORL and Yale blocks are about a point ahead, and four on ORL with soft k-NN. On PIE, whose
# small images leave few blocks, they lose more than they gain elsewhere.

# %% [markdown]
# The paper's general claim rests on the AR faces: on the other three sets its own cells have blocks behind on average.
# Without AR, [our rule](../../docs/claims.md) therefore cannot contradict it.

# %%
lab.judge("blocks", "blocks_with_soft_vote", margin=claim_margin)

# %% [markdown]
# ### One split by hand
#
# The paper says that blocks capture better features. To test that, we describe the faces of one split of ORL by
# whole-image PCA, by a PCA of the blocks, and by the raw pixels.

# %% tags=["hide-input"]
check(Count, train_size=train_size)
lab.runs_with(train_size=train_size)
orl = lab.use(load("orl", data=data))
repeats = lab.repeats(n_splits, profile, paper=5, quick=1)
[on_vectors] = huang_yin.cases(huang_yin.shrunk(orl), [train_size], repeats, seed)
[on_blocks] = huang_yin.cases(orl, [train_size], repeats, seed)
X, images, y = on_vectors.dataset.X, orl.images, orl.y
train, test = on_vectors.splits[0].train, on_vectors.splits[0].test
d = min(50, len(train) - 1)
lab.say(
    f"The split has {len(train)} images in `train` and {len(test)} in `test`. As in "
    "the paper, `images` have their full size, and the rows of `X` half of each side.",
    sources=orl,
)

# %% [markdown]
# Here soft k-NN is the nearest neighbour (NN) with the city-block distance. `BlockMap` fits any reduction to the blocks
# of the training images.

# %%
whole = PCA(d, svd_solver="full").fit(X[train])
local = BlockMap(PCA(2, svd_solver="covariance_eigh")).fit(images[train])
features = {"PCA": whole.transform(X), "blocks": local.transform(images), "pixels": X}

wrong = {}
for name, Y in features.items():
    wrong[name] = {"dimensions": Y.shape[1]}
    for rule, metric in {"NN": "euclidean", "soft kNN": "manhattan"}.items():
        classifier = KNeighborsClassifier(1, metric=metric).fit(Y[train], y[train])
        wrong[name][rule] = np.sum(classifier.predict(Y[test]) != y[test])
lab.table(pd.DataFrame(wrong).T, f"Mistakes among the {len(test)} test images.", orl)

# %% [markdown] tags=["reference"]
# *In the reference run:* With NN the three descriptions do about equally well. Soft k-NN hardly helps PCA, but it helps
# both the blocks and the raw pixels.

# %% [markdown]
# Which faces do the blocks still get wrong?

# %% tags=["hide-input"]
Y = features["blocks"]
classifier = KNeighborsClassifier(1, metric="manhattan").fit(Y[train], y[train])
nearest = train[classifier.kneighbors(Y[test], return_distance=False)[:, 0]]
fig = show_mistakes(images[test], images[nearest], y[test], y[nearest])
lab.figure(fig, "The mistakes of blocks with soft k-NN. Numbers name the people.", orl)

# %% [markdown] tags=["reference"]
# *In the reference run:* Most of these pairs agree in pose and outline, so there is no small misleading part for the
# classifier to forgive.

# %% [markdown]
# One split is weak evidence, so we look up the raw pixels in Table 1.

# %% tags=["hide-input"]
with lab.optional():
    vectors = lab.result("huang_yin/table1").query("method in ['PCA', 'no reduction']")
    blocks = lab.result("huang_yin/table2").dropna(subset="published")
    both = pd.concat([vectors, blocks.query("method != 'ViSOM'")])
    both = both.query("dataset == 'orl' and classifier in ['NN', 'soft kNN']")
    require("no reduction" in set(both.method), "Table 1's baselines on ORL")
    means = by_method(both, "classifier", "ours").rename_axis(None)
    lab.table(means, "Accuracy (%) on ORL, over all training sizes.", both, digits=1)

# %% [markdown] tags=["reference"]
# *In the reference run:* From NN to soft k-NN, PCA loses a little, while the raw pixels and the block methods gain and
# end about level. So the merit of blocks seems to be that they stay local, as pixels do.

# %% [markdown]
# ## What the extra dimensions buy
#
# Blocks keep over a thousand numbers of an ORL face, and PCA keeps 50. Is that a fair contest? A block method keeps
# fewer when its blocks are larger, and 2DPCA when it keeps less of each row, so we can put both families on one axis.
# The function `sweep` varies one setting of one method.


# %%
def classifiers(reducer):
    three = huang_yin.block_classifiers(reducer)
    return {name: three[name] for name in ("NN", "soft kNN")}


def sweep(method, setting, values):
    if method in huang_yin.vector_methods(on_vectors.settings):
        case, family = on_vectors, huang_yin.vector_methods
    else:
        case, family = on_blocks, huang_yin.block_methods
    cases = [case.varied(**{setting: v}).tagged(value=v) for v in values]
    return evaluate(cases, lambda s: {method: family(s)[method]}, classifiers)


kept = [count for count in (5, 10, 20, 50, 100, 190) if count < len(train)]
by_pca = sweep("PCA", "n_components", kept)
means = by_pca.pivot_table("score", "classifier", "dimensions").rename_axis(None)
lab.table(means, "PCA's accuracy (%), by the dimensions kept.", orl, digits=1)

# %% [markdown]
# PCA's curve must end early, because $N$ training images span at most $N - 1$ directions. Here are three block methods
# beside it.

# %% tags=["hide-input"]
sizes = [4, 5, 9, 13, 21]
by_2dpca = sweep("2DPCA", "n_rows", [1, 2, 5, 15])
by_gvisom = sweep("gViSOM", "block_size", sizes)
sweeps = [by_pca, by_2dpca, sweep("BPCA", "block_size", sizes), by_gvisom]
fig, axes = panels(2, width=3.4, height=3.2, sharey=True)
for ax, (name, part) in zip(axes, pd.concat(sweeps).groupby("classifier")):
    for method, rows in part.groupby("method", sort=False):
        plot_mean(ax, rows, "dimensions", label=method)
    ax.set(title=name, xscale="log", xlabel="dimensions kept")
    ax.xaxis.set_major_formatter("{x:g}")
axes[0].set_ylabel("accuracy (%)")
legend_above(fig)
spread = "mean ± standard deviation over splits" if repeats > 1 else "one split"
caption = f"Accuracy against the dimensions kept: {spread}."
lab.figure(fig, caption, orl)

# %% [markdown] tags=["reference"]
# *In the reference run:* With NN the extra dimensions buy nothing: the block methods need hundreds to reach the level
# that PCA has with 50. With soft k-NN, gViSOM is above PCA even with about as few numbers, and gains three more points
# with a few hundred.

# %% [markdown]
# ## How much do the settings matter?
#
# PCA has nothing to set but its dimension. What happens if you guess another method's setting badly? We vary seven, one
# at a time.

# %% tags=["hide-input"]
neighbours = [k for k in (3, 6, 12, 24, 48, 96) if k < len(train)]
settings = {
    "KPCA": ("sigma", "kernel width σ", [2, 4, 8, 15, 60]),
    "LLE": ("n_neighbors", "neighbours K", neighbours),
    "ISOMAP": ("radius", "radius ε", [8, 10, 12, 14, 17, 20]),
    "CCA": ("n_epochs", "epochs", [1, 3, 10, 30, 100]),
    "gViSOM": ("block_size", "block size (pixels)", sizes),
    "SOM": ("map_size", "nodes along a side", [3, 5, 10, 30, 50]),
    "ViSOM": ("visom_resolution", "resolution λ", [0.1, 0.2, 0.35, 0.7, 1.4]),
}
STYLES = {"NN": dict(linestyle="-"), "soft kNN": dict(linestyle="--", mfc="white")}
baseline = means.loc["NN", :50].iloc[-1]

fig, axes = plt.subplots(2, 4, figsize=(7.4, 5), sharey=True)
moved = {"gViSOM": by_gvisom}
for ax, (method, (setting, label, values)) in zip(axes.flat, settings.items()):
    with warnings.catch_warnings(action="ignore"):  # a small K or ε breaks the graph
        if method not in moved:
            moved[method] = sweep(method, setting, values)
    for name, rows in moved[method].groupby("classifier"):
        plot_mean(ax, rows, "value", label=method, **STYLES[name])
    pca_line = ax.axhline(baseline, color=COLOURS["PCA"], linewidth=0.8)
    paper_line = ax.axvline(huang_yin.PAPER["orl"][setting], color=GREY, linestyle=":")
    ax.set(title=method, xlabel=label, xscale="log")
    ax.set_xticks(values, map(str, values), fontsize=8)
    ax.xaxis.set_minor_locator(NullLocator())
for ax in axes[:, 0]:
    ax.set(ylabel="accuracy (%)", ylim=(baseline - 22, min(baseline + 15, 100)))
key = {
    name: plt.Line2D([], [], color=GREY, marker="o", **style)
    for name, style in STYLES.items()
}
key |= {"PCA with NN": pca_line, "paper's setting": paper_line}
axes[1, 3].axis("off")
axes[1, 3].legend(key.values(), key.keys(), loc="center")
caption = f"Accuracy against one setting at a time: {spread}. "
caption += "Scores far below PCA's are cut off."
lab.figure(fig, caption, orl, save="sensitivity")

# %% [markdown]
# In the first three panels the method is least *local* at the right, and there two of them turn into PCA. Isomap does
# so once its radius joins all pairs. For KPCA, a width $\sigma$ much larger than the distances makes the kernel
#
# $$
# \exp\left(-\frac{\|\mathbf{x} - \mathbf{x}'\|^2}{2\sigma^2}\right)
# \approx 1 - \frac{\|\mathbf{x}\|^2 + \|\mathbf{x}'\|^2}{2\sigma^2} + \frac{\mathbf{x}^T\mathbf{x}'}{\sigma^2}.
# $$
#
# Centring the kernel matrix removes every term that depends on one image alone, and leaves PCA's dot product. The table
# gives each curve's extremes.

# %% tags=["hide-input"]
ends = {}
for method in settings:
    rows = moved[method]
    curve = rows[rows.classifier == "NN"].groupby("value").score.mean() - baseline
    ends[f"{method}: {settings[method][1]}"] = curve.min(), curve.max()
ends = pd.DataFrame(ends, ["worst value", "best value"]).T.round(6) + 0
lab.table(ends, "Gain over PCA (points), with NN.", orl, digits=1)

# %% [markdown] tags=["reference"]
# *In the reference run:* A bad guess can lose most of the accuracy, and the best gains little more than a point. The
# first three curves approach PCA's line from below, so **on these faces, tuning KPCA or Isomap means turning its
# nonlinearity off**. CCA hardly depends on its setting.

# %% [markdown]
# The table's best values were picked on the test images. The [second look](../beyond/second_look.ipynb) chooses
# settings on the training images alone.
#
# ## Do noise and outliers take the advantage away?
#
# A method that follows neighbours should suffer most when the neighbours are wrong. We
# [corrupt the faces](3_3_1_vectors.ipynb) in three ways, with a black patch standing for outliers. Besides ORL we take
# eight people of PIE, where the paper's nonlinear methods have a lead to lose. Whitened PCA and the raw pixels are the
# controls.

# %%
LEVELS = {"noise": [0.1, 0.2, 0.4], "occlusion": [0.1, 0.2, 0.33], "shift": [1, 2, 4]}
pie = lab.use(load("pie", data=data))
people = np.random.RandomState(seed).choice(np.unique(pie.y), 8, replace=False)
sets = [huang_yin.shrunk(orl), pie.subset(np.isin(pie.y, people))]

cases = []
for faces, count in zip(sets, [repeats, min(repeats, 3)]):
    protocol = faces, [train_size], count, seed
    cases.append(huang_yin.cases(*protocol)[0].tagged(trouble="none", level=0))
    for trouble, levels in LEVELS.items():
        for level in levels:
            [case] = huang_yin.cases(*protocol, **{trouble: level})
            cases.append(case.tagged(trouble=trouble, level=level))

with warnings.catch_warnings(action="ignore"):  # a few images may have no neighbour
    spoiled = TABLE1.run(
        cases,
        classifiers={"NN": NearestNeighbor()},
        only=["PCA", *huang_yin.NONLINEAR, "whitened PCA", "no reduction"],
    )
lab.record(spoiled, "spoiled", ["trouble", "level"])

# %% tags=["hide-input"]
LABELS = ["SD of the noise", "share that is covered", "largest shift (pixels)"]
fig, axes = plt.subplots(2, 3, figsize=(7.4, 5.2), sharex="col", sharey=True)
for row, (name, own) in zip(axes, spoiled.groupby("dataset", sort=False)):
    for ax, trouble, label in zip(row, LEVELS, LABELS):
        curves = own[own.trouble.isin(["none", trouble])].groupby("method", sort=False)
        for method, rows in curves:
            on_top = dict(zorder=3, linewidth=1) if method == "PCA" else {}
            plot_mean(ax, rows, "level", label=method, **on_top)
        ax.set(title=f"{NAMES[name]}, {trouble}", xlabel=label, ylabel="accuracy (%)")
        ax.set_xticks([0, *LEVELS[trouble]], map(str, [0, *LEVELS[trouble]]))
        ax.label_outer()
legend_above(fig, columns=4)
caption = f"The nearest neighbour on corrupted faces: {spread}."
lab.figure(fig, caption, sets, save="spoiled")

means = by_method(spoiled, ["dataset", "trouble", "level"])
saved = means.stack().reset_index(name="ours")
lab.save(saved.merge(spoiled[["dataset", "data"]].drop_duplicates()), "spoiled")
lead = gain_over(by_method(spoiled, ["dataset", "trouble"]), "PCA")
lead = lead.rename_axis(index={"trouble": "corruption"})
lab.table(titled(lead), "Gain over PCA (points), over the levels.", sets, digits=1)

# %% [markdown]
# The first two claims compare losses, so their gain is how much more the nonlinear methods lose than PCA does.

# %%
lab.judge("noise_takes_lead", "patches_take_lead", margin=claim_margin)
lab.judge("pca_when_spoiled", margin=claim_margin)

# %% [markdown] tags=["reference"]
# *In the reference run:* The abstract is right about noise on average, but that is nearly all LLE, which ends up to 27
# points behind PCA. Whitened PCA loses as much. Both give weak, noisy directions an equal say, so curvature need not be
# the cause.
#
# CCA even gains on noisy ORL, though the raw pixels gain twice as much. A black patch ruins all these methods, and LLE
# on PIE a little less, again like whitened PCA.

# %% [markdown]
# ## Cost
#
# The paper counts operations for $N$ images of a fixed size.
#
# - PCA and a self-organising map pass through the images a few times, which grows like $N$.
# - LLE compares all pairs to find the neighbours, which grows like $N^2$.
# - Isomap's search for all shortest paths, by Floyd's algorithm, grows like $N^3$.
#
# If the time is $t = cN^p$, then $\log t = \log c + p \log N$. So on logarithmic axes each method should follow a line
# of slope $p$. We plot timings that `make bench` stored.

# %% tags=["hide-input"]
growth = pd.read_csv(BENCHMARKS / "growth.csv")
timings = f"timings on PIE; {growth.hardware.iloc[0]}"
timed = ["PCA", "KPCA", "LPP", "LLE", "ISOMAP", "CCA", "SOM", "ViSOM"]
fig, ax = plt.subplots(figsize=(6.5, 3.8))
for method in timed:
    rows = growth[growth.method == method]
    style = dict(color=COLOURS[method], marker=MARKERS[method], label=method)
    ax.loglog(rows.n_samples, rows.seconds, **style)
ax.set(xlabel="training images N", ylabel="time to fit and reduce them (s)")
ax.set_xticks(rows.n_samples, map(str, rows.n_samples))
ax.xaxis.set_minor_locator(NullLocator())
ax.yaxis.set_major_formatter("{x:g}")
fig.legend(loc="outside right center")
lab.figure(fig, "Time against the number of images, on logarithmic axes.", timings)

# %% [markdown]
# The differences come with size, so we fit a slope to each method's last three points.

# %%
cost = {}
for method in timed:
    rows = growth[growth.method == method].tail(3)
    slope, _ = np.polyfit(np.log(rows.n_samples), np.log(rows.seconds), 1)
    cost[method] = {"exponent p": slope, "seconds on all of PIE": rows.seconds.iloc[-1]}
lab.table(pd.DataFrame(cost).T, "How the time grows.", timings, digits=1)

# %% [markdown]
# PCA grows roughly like $N$, and KPCA, LLE, Isomap and CCA roughly like $N^2$. Isomap falls short of $N^3$ because the
# paper's radius joins nearly every pair, and ours searches for paths only between the others. Two kinds of method grow
# more slowly than $N$ here: the self-organising maps learn for a fixed number of steps, and LPP's eigenproblem is never
# larger than the number of pixels.
#
# ## Things to try
#
# Our answers are for the real data, with all else at its default.
#
# **1. Set `seed` to 1 and to 2,** and look at the split by hand. With soft k-NN, do pixels or blocks win?
#
# <details><summary>Answer</summary>
#
# That is down to luck. Blocks and pixels make 6 and 5 mistakes with one seed, and 4 and 6 with the other. PCA makes 14
# and 11.
#
# </details>
#
# **2. Set `train_size = 2`.** With so few images to match, does staying local still pay?
#
# <details><summary>Answer</summary>
#
# It does. Of 320 test images, soft k-NN gets 50 wrong on blocks and 49 on pixels, against 56 each with NN. On PCA it
# makes things worse, from 60 to 67.
#
# </details>
#
# ## References
#
# As listed in the paper, under its numbers.
#
# - [7] Schölkopf, Smola and Müller (1998). Nonlinear component analysis as a kernel eigenvalue problem. *Neural
#   Computation* 10, 1299–1319. KPCA.
# - [8] Roweis and Saul (2000). Nonlinear dimensionality reduction by locally linear embedding. *Science* 290,
#   2323–2326.
# - [9] Tenenbaum, de Silva and Langford (2000). A global geometric framework for nonlinear dimensionality reduction.
#   *Science* 290, 2319–2323. Isomap.
# - [29] Tan, Chen, Zhou and Zhang (2005). Recognizing partially occluded, expression variant faces from single training
#   image per person with SOM and soft k-NN ensemble. *IEEE Transactions on Neural Networks* 16, 875–886.
