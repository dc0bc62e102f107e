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

from subspace_lab import NearestNeighbor, SoftKNN
from subspace_lab.experiments import run, trials
from subspace_lab.notebook import Count, DataMode, Folder, Lab, Profile, Seed, Splits
from subspace_lab.notebook.faces import PAPER, Settings, block_methods, load_faces, protocols, vector_methods
from subspace_lab.places import BENCHMARKS
from subspace_lab.report import COLOURS, NAMES, plot_mean
from subspace_lab.report.plots import GREY, legend_above, panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits.
profile: Profile = "paper"  # quick uses 1 random split, not 5.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_splits: Splits = None  # Random splits of ORL; none leaves it to the profile.
train_size: Count = 5  # Training images per person.
results_dir: Folder = ""  # Where Tables 1 and 2 are read; by default the reference results.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = Lab("huang_yin/3_3_3_discussion", globals())

# %% [markdown]
# ## Vectors against blocks
#
# Tables 1 and 2 share their splits and three classifiers. For each row we set the mean of the five block methods
# against the mean of the six vector methods. (Comparing the two winners would reward luck.)

# %%
if lab.ran("huang_yin/table1", "huang_yin/table2"):
    row = ["dataset", "classifier", "train_per_subject"]
    vectors, blocks = (
        lab.result(f"huang_yin/table{n}").groupby(row, dropna=False, sort=False).ours.mean() for n in (1, 2)
    )
    lead = (blocks - vectors).dropna().groupby(["dataset", "classifier"]).mean().unstack()
    shown = lead.rename(NAMES).rename_axis(None).reindex(columns=["NN", "soft kNN", "SVM"])
    lab.table(shown, "Blocks minus vectors (points), averaged over ORL's training sizes.")
    ahead = np.sum(lead.to_numpy() > 0)
    word = True if ahead == lead.size else "Holds in part" if ahead >= lead.size / 2 else False
    lab.claim(
        "Block methods do a little better than vector methods.", word, f"They lead in {ahead} of {lead.size} cells."
    )

# %% [markdown]
# ## What the extra dimensions buy
#
# A block method keeps fewer dimensions when its blocks are larger, and 2DPCA when it keeps fewer rows. That lets us
# put both families on one axis. `sweep` changes one setting of one method and leaves the rest as in the paper.

# %%
[small], [full] = (load_faces(lab, ["orl"], full_size) for full_size in (False, True))
[splits] = protocols(small, [train_size], lab.n_splits(paper=5, quick=1), seed).values()
n = len(splits[0].train)


def sweep(method, setting, values):
    tasks = []
    for value in values:
        s = Settings(small, n, **{setting: value})
        on_vectors = method in vector_methods(s, seed)
        reducer = (vector_methods if on_vectors else block_methods)(s, seed)[method]
        voter = 1 if on_vectors else s.n_rows if method == "2DPCA" else 2
        classifiers = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(voter)}
        X = small.X if on_vectors else full.images
        tasks += trials(X, small.y, splits, {method: reducer}, classifiers, setting=setting, value=value)
    return tasks


# %%
sizes, kept = [4, 5, 9, 13, 21], [d for d in (5, 10, 20, 50, 100, 190) if d < n]
scores = run(
    sweep("PCA", "n_components", kept)
    + sweep("2DPCA", "n_rows", [1, 2, 5, 15])
    + sweep("BPCA", "block_size", sizes)
    + sweep("gViSOM", "block_size", sizes)
)
fig, axes = panels(2, width=4.2, height=3.4, sharey=True)
for ax, (classifier, part) in zip(axes, scores.groupby("classifier")):
    for method, rows in part.groupby("method", sort=False):
        plot_mean(ax, rows, "dimensions", label=method)
    ax.set(title=classifier, xscale="log", xlabel="dimensions kept")
axes[0].set_ylabel("accuracy (%)")
legend_above(fig)
lab.figure(fig, "Accuracy against retained dimensions on ORL: mean and standard deviation over the splits.", small)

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
    "n_neighbors": ("LLE", "neighbours K", [k for k in (3, 6, 12, 24, 48, 96) if k < n]),
    "radius": ("ISOMAP", "radius ε", [8, 10, 12, 14, 17, 20]),
    "n_epochs": ("CCA", "epochs", [1, 3, 10, 30, 100]),
    "block_size": ("gViSOM", "block size (pixels)", sizes),
    "map_size": ("SOM", "nodes along a side", [3, 5, 10, 30, 50]),
    "visom_resolution": ("ViSOM", "resolution λ", [0.1, 0.2, 0.35, 0.7, 1.4]),
}
with warnings.catch_warnings(action="ignore"):  # the smallest K and ε break the graph, and that is the point
    moved = run(task for setting, (method, _, values) in knobs.items() for task in sweep(method, setting, values))
baseline = scores.query("method == 'PCA' and classifier == 'NN'").groupby("value").score.mean().loc[:50].iloc[-1]

# %%
fig, axes = plt.subplots(2, 4, figsize=(11, 5.4), sharey=True)
for ax, (setting, (method, label, values)) in zip(axes.flat, knobs.items()):
    for classifier, line in {"NN": "-", "soft kNN": ":"}.items():
        rows = moved[(moved.setting == setting) & (moved.classifier == classifier)]
        plot_mean(ax, rows, "value", label=classifier, color=COLOURS[method], linestyle=line)
    ax.axhline(baseline, color="black", linewidth=0.8, label="PCA with NN")
    ax.axvline(PAPER["orl"][setting], color=GREY, linestyle="--", linewidth=1, label="the paper's setting")
    ax.set(title=method, xlabel=label, xscale="log")
    ax.set_xticks(values, map(str, values))
    ax.xaxis.set_minor_locator(NullLocator())
for ax in axes[:, 0]:
    ax.set(ylabel="accuracy (%)", ylim=(baseline - 27, min(baseline + 15, 100)))
axes[1, 3].legend(*axes[0, 3].get_legend_handles_labels(), loc="center")
axes[1, 3].axis("off")
caption = "One setting at a time on ORL: mean and standard deviation over the splits. A collapse leaves the panel."
lab.figure(fig, caption, small, save="sensitivity")

# %%
by_value = moved[moved.classifier == "NN"].groupby(["method", "setting", "value"], sort=False).score.mean()
ends = by_value.groupby(["method", "setting"], sort=False).agg(["min", "max"]) - baseline
lab.table(ends.set_axis(["worst setting", "best setting"], axis=1), "Points above PCA, with NN.", small, digits=1)
lab.claim(
    "The nonlinear methods vary with their settings, some of them greatly.",
    np.ptp(ends, axis=1).max() > 5,
    f"Against PCA, the worst setting loses {-ends['min'].min():.1f} points and the best gains {ends['max'].max():.1f}.",
    small,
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
exponent, seconds = cost.exponent, cost["seconds on all of PIE"]
lab.claim(
    "LLE and Isomap grow faster than PCA, and cost more.",
    min(exponent.LLE, exponent.ISOMAP) > exponent.PCA and min(seconds.LLE, seconds.ISOMAP) > seconds.PCA,
    f"On all of PIE they take {seconds.LLE / seconds.PCA:.1f} and {seconds.ISOMAP / seconds.PCA:.1f} times as long.",
    timings,
)
lab.claim(
    "The SOM costs little more than PCA, and ViSOM little more than the SOM (we allow factors of 3 and 5).",
    seconds.SOM < 3 * seconds.PCA and seconds.ViSOM < 5 * seconds.SOM,
    f"The SOM takes {seconds.SOM / seconds.PCA:.1f} times as long as PCA, "
    f"and ViSOM {seconds.ViSOM / seconds.SOM:.1f} times as long as the SOM.",
    timings,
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
