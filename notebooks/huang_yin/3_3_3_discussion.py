# %% [markdown]
# # Huang & Yin 3.3.3: vectors or blocks, and at what cost?
#
# The paper closes its experiments with three remarks. **Blocks do a little better than vectors, above all with the
# soft vote, but keep far more dimensions. The nonlinear methods depend on their settings. And they cost much more
# than PCA as the data grows, while the maps stay cheap.** It shows no figure for any of these, so all below are ours.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import NullLocator

from subspace_lab import NearestNeighbor
from subspace_lab.data import load
from subspace_lab.experiments import evaluate
from subspace_lab.notebook import Count, DataMode, Folder, LabBook, NonNegative, Profile, Seed, Splits, check
from subspace_lab.papers import huang_yin
from subspace_lab.papers.huang_yin import TABLE1
from subspace_lab.places import BENCHMARKS
from subspace_lab.report import COLOURS, NAMES, by_method, plot_mean
from subspace_lab.report.plots import GREY, legend_above, panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits.
profile: Profile = "paper"  # quick uses 1 random split, not 5.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_splits: Splits = None  # Random splits of ORL; none leaves it to the profile.
train_size: Count = 5  # Training images per person.
results_dir: Folder = ""  # Where Tables 1 and 2 are read; by default the reference results.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_3_3_discussion", profile, out_dir, results_dir)

# %% [markdown]
# ## Vectors against blocks
#
# Tables 1 and 2 share their splits and three classifiers. For each row we set the mean of the five block methods
# against the mean of the six vector methods. (Comparing the two winners would reward luck.)

# %%
with lab.optional():
    vectors = by_method(lab.result("huang_yin/table1").dropna(subset="published"), TABLE1.row, "ours").mean(axis=1)
    blocks = by_method(lab.result("huang_yin/table2").dropna(subset="published"), TABLE1.row, "ours").mean(axis=1)
    lead = (blocks - vectors).dropna().groupby(["dataset", "classifier"]).mean().unstack()
    shown = lead.rename(NAMES).rename_axis(None).reindex(columns=["NN", "soft kNN", "SVM"])
    lab.table(shown, "Blocks minus vectors (points), averaged over ORL's training sizes.")

# %%
lab.judge("blocks", "blocks_with_soft_vote", margin=claim_margin)

# %% [markdown]
# Blocks lead where the paper says that they lead most. But on PIE, whose small images leave few blocks, they lose more
# than they gain elsewhere. The paper's own tables show the same loss.
#
# ## What the extra dimensions buy
#
# A block method keeps fewer dimensions when its blocks are larger, and 2DPCA when it keeps less of each row. That lets
# us put both families on one axis. `sweep` changes one setting of one method and leaves the rest as in the paper.

# %%
check(Count, train_size=train_size)
lab.runs_with(train_size=train_size)
orl, repeats = lab.use(load("orl", data=data)), lab.repeats(n_splits, profile, paper=5, quick=1)
[on_vectors] = huang_yin.cases(huang_yin.shrunk(orl), [train_size], repeats, seed)
[on_blocks] = huang_yin.cases(orl, [train_size], repeats, seed)
n_train = len(on_vectors.splits[0].train)


def classifiers(reducer):
    return {"NN": NearestNeighbor(), "soft kNN": huang_yin.soft_vote(reducer)}


def sweep(method, setting, values):
    if method in huang_yin.vector_methods(on_vectors.settings):
        case, family = on_vectors, huang_yin.vector_methods
    else:
        case, family = on_blocks, huang_yin.block_methods
    varied = [case.varied(**{setting: value}).tagged(setting=setting, value=value) for value in values]
    return evaluate(varied, lambda settings: {method: family(settings)[method]}, classifiers)


# %%
sizes, kept = [4, 5, 9, 13, 21], [d for d in (5, 10, 20, 50, 100, 190) if d < n_train]
sweeps = [
    sweep("PCA", "n_components", kept),
    sweep("2DPCA", "n_rows", [1, 2, 5, 15]),
    sweep("BPCA", "block_size", sizes),
    sweep("gViSOM", "block_size", sizes),
]
scores = pd.concat(sweeps)
fig, axes = panels(2, width=4.2, height=3.4, sharey=True)
for ax, (classifier, part) in zip(axes, scores.groupby("classifier")):
    for method, rows in part.groupby("method", sort=False):
        plot_mean(ax, rows, "dimensions", label=method)
    ax.set(title=classifier, xscale="log", xlabel="dimensions kept")
axes[0].set_ylabel("accuracy (%)")
legend_above(fig)
lab.figure(fig, "Accuracy against retained dimensions on ORL: mean and standard deviation over the splits.", orl)

# %%
means = scores.groupby(["classifier", "method", "dimensions"]).score.mean().round(9)
for classifier in ("NN", "soft kNN"):
    pca, gvisom = means[classifier, "PCA"], means[classifier, "gViSOM"]
    lab.say(
        f"With {classifier}, PCA peaks at {pca.max():.1f}% in {pca.idxmax()} dimensions. gViSOM has "
        f"{gvisom.iloc[0]:.1f}% in {gvisom.index[0]}, and peaks at {gvisom.max():.1f}% in {gvisom.idxmax()}."
    )

# %% [markdown]
# ## How much do the settings matter?
#
# The paper tuned seven settings, on the test results as far as one can tell. Here each moves alone.

# %%
knobs = {
    "sigma": ("KPCA", "kernel width σ", [2, 4, 8, 15, 60]),
    "n_neighbors": ("LLE", "neighbours K", [k for k in (3, 6, 12, 24, 48, 96) if k < n_train]),
    "radius": ("ISOMAP", "radius ε", [8, 10, 12, 14, 17, 20]),
    "n_epochs": ("CCA", "epochs", [1, 3, 10, 30, 100]),
    "block_size": ("gViSOM", "block size (pixels)", sizes),
    "map_size": ("SOM", "nodes along a side", [3, 5, 10, 30, 50]),
    "visom_resolution": ("ViSOM", "resolution λ", [0.1, 0.2, 0.35, 0.7, 1.4]),
}
with warnings.catch_warnings(action="ignore"):  # the smallest K and ε break the graph, and that is the point
    moved = pd.concat([sweep(method, setting, values) for setting, (method, _, values) in knobs.items()])
baseline = scores.query("method == 'PCA' and classifier == 'NN'").groupby("value").score.mean().loc[:50].iloc[-1]

# %%
fig, axes = plt.subplots(2, 4, figsize=(11, 5.4), sharey=True)
for ax, (setting, (method, label, values)) in zip(axes.flat, knobs.items()):
    for classifier, line in {"NN": "-", "soft kNN": ":"}.items():
        rows = moved[(moved.setting == setting) & (moved.classifier == classifier)]
        plot_mean(ax, rows, "value", label=classifier, color=COLOURS[method], linestyle=line)
    ax.axhline(baseline, color="black", linewidth=0.8, label="PCA with NN")
    ax.axvline(huang_yin.PAPER["orl"][setting], color=GREY, linestyle="--", linewidth=1, label="the paper's setting")
    ax.set(title=method, xlabel=label, xscale="log")
    ax.set_xticks(values, map(str, values))
    ax.xaxis.set_minor_locator(NullLocator())
for ax in axes[:, 0]:
    ax.set(ylabel="accuracy (%)", ylim=(baseline - 27, min(baseline + 15, 100)))
axes[1, 3].legend(*axes[0, 3].get_legend_handles_labels(), loc="center")
axes[1, 3].axis("off")
caption = "One setting at a time on ORL: mean and standard deviation over the splits. A collapse leaves the panel."
lab.figure(fig, caption, orl, save="sensitivity")

# %%
by_value = moved[moved.classifier == "NN"].groupby(["method", "setting", "value"], sort=False).score.mean()
ends = by_value.groupby(["method", "setting"], sort=False).agg(["min", "max"]) - baseline
lab.table(ends.set_axis(["worst setting", "best setting"], axis=1), "Points above PCA, with NN.", orl, digits=1)
lab.say(
    f"Against PCA, the worst setting loses {-ends['min'].min():.1f} points. The best gains {ends['max'].max():.1f}, "
    "and that one was picked on the test images."
)

# %% [markdown]
# ## Cost
#
# For $N$ images the paper counts $O(N)$ operations for PCA and the maps, $O(N^2)$ for LLE and $O(N^3)$ for Isomap.
# Notebooks make poor stopwatches, so we read what `make bench` measured on growing parts of PIE. On logarithmic
# axes, the slope is the exponent.

# %%
growth = pd.read_csv(BENCHMARKS / "growth.csv")
growth = growth[growth.method.isin(["PCA", "KPCA", "LPP", "LLE", "ISOMAP", "CCA", "SOM", "ViSOM"])]
timings = f"timings on PIE; {growth.hardware.iloc[0]}"
fig, ax = plt.subplots(figsize=(6.5, 4))
cost = {}
for method, rows in growth.groupby("method", sort=False):
    ax.loglog(rows.n_samples, rows.seconds, "o-", color=COLOURS[method], label=method)
    slope = np.polyfit(np.log(rows.n_samples[-3:]), np.log(rows.seconds[-3:]), 1)[0]
    cost[method] = {"exponent": slope, "seconds on all of PIE": rows.seconds.iloc[-1]}
ax.set(xlabel="training images N", ylabel="time to fit and map them (s)")
ax.set_xticks(rows.n_samples, map(str, rows.n_samples))
ax.xaxis.set_minor_locator(NullLocator())
fig.legend(loc="outside right center")
lab.figure(fig, "Measured growth with the number of images.", timings)
cost = pd.DataFrame(cost).T
lab.table(cost, "The slope over the three largest sizes, and the time at the largest.", timings)

# %%
seconds = cost["seconds on all of PIE"]
lab.say(
    f"On all of PIE, LLE takes {seconds.LLE / seconds.PCA:.1f} times as long as PCA, Isomap "
    f"{seconds.ISOMAP / seconds.PCA:.1f} times, and the SOM {seconds.SOM / seconds.PCA:.1f} times. "
    f"ViSOM takes {seconds.ViSOM / seconds.SOM:.1f} times as long as the SOM.",
    sources=timings,
)

# %% [markdown]
# Isomap's exponent here falls short of the paper's 3 for a reason: at the paper's radius nearly every pair is joined,
# and our Isomap searches for paths only between the others. The maps take a fixed number of steps, so only passing
# the blocks through them grows with $N$.
#
# ## Things to try
#
# - Set `train_size = 3`. Do the paper's settings stay near the best?
# - Change `seed`. Does the best setting stay where it was? If not, what does "optimal" mean in the paper?
