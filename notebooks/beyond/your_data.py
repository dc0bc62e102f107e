# %% [markdown]
# # Is anything more elaborate than PCA or RDA worth it on your data?
#
# Huang & Yin found that nonlinear projections rarely beat **PCA**, the projection on the directions of largest
# variance. Qiao, Zhang & Chen found the same of locality-preserving methods and **RDA**, the regularised projection
# that best separates the classes. Their data are not yours, so this notebook asks the question again.
#
# Each method reduces the samples to a few numbers, and a test sample then gets the class of the nearest training
# sample. Unlike the papers, we let every method choose its settings without seeing the test samples, and we allow
# for the luck that comes with trying many methods.

# %% [markdown] tags=["notebook-only"]
# Set `path` below, or run `subspace-lab compare PATH`, which executes this notebook and adds a report to hand on.
# With no path it runs on scikit-learn's digits. `docs/your-data.md` describes the files that can be read.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from subspace_lab import nonlinearity_rate
from subspace_lab.comparison import candidates
from subspace_lab.comparison.contest import set_up
from subspace_lab.comparison.recipe import source_code
from subspace_lab.comparison.samples import read, reading_options, shuffled
from subspace_lab.comparison.verdicts import answer, compare_scores
from subspace_lab.experiments import corrected_t_test, holm
from subspace_lab.notebook import Count, DataMode, LabBook, Profile, Seed, Splits, Whole, check
from subspace_lab.report import COLOURS, montage, show_image
from subspace_lab.report.plots import CYCLE, plain
from subspace_lab.report.tables import format_p

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the splits, the subsample and the methods that use chance.
profile: Profile = "paper"  # quick uses fewer splits and smaller grids.
data: DataMode = "auto"  # Matters only if path is the name of one of the papers' sets.
path: str = ""  # A folder of images, a table, or a .mat or .npz file; empty for the digits.
label: str = ""  # The column or array of the classes; by default the one that plainly is, usually the last.
size: str = ""  # Height x width, such as 64x48, to which a folder's images are resized.
subsample: Count | None = None  # Use this many random samples, with the classes in proportion.
drop_small: bool = False  # Leave out classes with fewer than three different samples.
merge_case: bool = False  # Take Cat and cat for one class.
ignore: list[str] = []  # Columns to leave out.
keep: list[str] = []  # Columns to use although they look like row numbers.
missing: str = ""  # drop-rows or drop-columns; by default a missing value is refused.
header: Whole | None = None  # The row of the column names, or 0 for none. This and the next six are detected.
separator: str = ""  # The character between cells.
decimal: str = ""  # The decimal mark.
encoding: str = ""  # Of a text file, such as cp1252.
sheet: str = ""  # The sheet of a workbook.
features: str = ""  # The array of the samples in a .mat or .npz file.
samples: str = ""  # rows or columns: how a square array holds the samples.
n_splits: Splits = None  # Random splits; none leaves it to the profile.
include_slow: bool = False  # Run SPP and GoLPP however many samples there are.
shuffle_labels: bool = False  # Deal the labels out at random, to see what no effect looks like.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("beyond/your_data", profile, out_dir)
check(bool, drop_small=drop_small, include_slow=include_slow, shuffle_labels=shuffle_labels)
columns = dict(label=label, ignore=ignore, keep=keep, missing=missing, merge_case=merge_case)
layout = dict(header=header, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet)
arrays = dict(features=features, samples=samples, size=size, subsample=subsample, seed=seed)
options = reading_options(columns | layout | arrays)
dataset = lab.use(read(path, options, drop_small, data))
if shuffle_labels:
    dataset = shuffled(dataset, seed)
    lab.say("**The labels were shuffled**, so every method should score near chance.")
contest = set_up(dataset, seed, profile, n_splits)
X, y, images, first = dataset.X, dataset.y, dataset.images, contest.groups
labelled = np.flatnonzero(y != -1)

# %% [markdown]
# ## What was read
#
# Check this first: a wrong class column or a stray identifier spoils all that follows. A sample that occurs twice
# would be recognised for free if one copy were tested against the other, so copies stay on one side of every split.

# %%
counts = np.bincount(y[labelled])
facts = {
    "labelled samples": len(labelled),
    "unlabelled samples": len(X) - len(labelled),
    "values per sample": X.shape[1] if images is None else "{} × {} pixels".format(*dataset.image_shape),
    "classes": len(counts),
    "samples per class": f"{counts.min()} to {counts.max()}",
    "copies of an earlier sample": np.sum(first != np.arange(len(X))),
    "copies with another class": np.sum(y != y[first]),
}
lab.table(pd.DataFrame({dataset.title: facts}, dtype=str), "The data as they enter the comparison.")
if dataset.notes:
    lab.table(pd.DataFrame({"note": dataset.notes}), "How the files were read, and what was left out.")

# %%
shown = np.sort(np.argsort(-counts, kind="stable")[:10])  # the classes that get a colour
names = [name if len(name) <= 24 else name[:23] + "…" for name in dataset.class_names]
which = "each class" if len(counts) == len(shown) else "the ten largest classes"
sizes = pd.DataFrame([counts[shown]], ["samples"], [dataset.class_names[c] for c in shown])
lab.table(sizes, f"Samples in {which}.")
if images is not None:
    height, width = dataset.image_shape
    fig, axes = plt.subplots(len(shown), figsize=(7.5, len(shown) * np.clip(0.45 * height / width, 0.3, 0.8) + 0.2))
    for ax, c in zip(axes, shown):
        show_image(ax, montage(images[y == c][:15], columns=min(15, counts.max()), gap=1 + width // 30))
        ax.set_ylabel(plain(names[c]), rotation=0, ha="right", va="center")
    lab.figure(fig, f"The first images of {which}, as the methods see them.", save="contact_sheet")

# %% [markdown]
# ## How far from flat?
#
# Huang & Yin's *nonlinearity rate* is the share of the variance that the first *d* principal components leave over.
# If it falls quickly, the samples lie near a flat subspace, and a curved one has little to add. A slow fall may mean
# curvature, but noise looks the same, so only the comparison below can tell.

# %%
d = np.arange(1, min(200, *X.shape) + 1)
fig, ax = plt.subplots(figsize=(6, 3))
ax.plot(d, nonlinearity_rate(X, d), color=COLOURS["PCA"], marker="o" if len(d) < 30 else "", label="as given")
if images is None:
    standardised = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    ax.plot(d, nonlinearity_rate(standardised, d), color=CYCLE[1], linestyle="--", label="columns standardised")
    ax.legend()
ax.set(xlabel="principal components kept, d", ylabel="share of variance left over", xlim=0, ylim=(0, 1))
ax.locator_params("x", integer=True)
ax.grid()
lab.figure(fig, "The nonlinearity rate.", save="nonlinearity")

# %% [markdown]
# ## The splits
#
# Each split tests on a random third of every class, and all methods get the same splits. To choose its settings, a
# method divides the *training* samples again and validates on a quarter of them. Few samples give noisy scores, so
# with few we repeat both kinds of split more often.

# %%
splits = contest.splits
for split, inner in zip(splits, contest.folds):
    assert not set(first[split.train]) & set(first[split.test])  # no copy crosses over
    assert all({*fold.train, *fold.test} == set(split.train) for fold in inner)  # no choice sees a test sample
lab.say(f"Splits: {len(splits)}. The first has {len(splits[0].train)} training and {len(splits[0].test)} test samples.")

# %% [markdown]
# ## The methods
#
# Every method chooses its dimension, and its neighbourhood, kernel width or penalty if it has one. For a table it
# also chooses whether to standardise the columns; pixels already share one unit. The search changes one setting at a
# time. Methods that **use no labels** are held against PCA. Those with a linear map and a graph start from principal
# components, as is usual: otherwise they fit noise.
#
# Among the settings, `k` is the number of neighbours, `front` the number of those principal components, and `d` a
# dimension. A higher `sharpness` narrows KPCA's kernel, and `alpha` and `beta` weigh penalties.
#
# The self-organising maps place a sample on a 10 × 10 grid. On images of at least 16 pixels a side they map each
# small block instead, as in Huang & Yin's Table 2, and are joined by the two kinds of PCA for images.
#
# Methods that **use the labels** are held against RDA. Two of them, SDA and GPDA, also learn from unlabelled samples.

# %%
unsupervised, supervised = candidates.unsupervised(contest.room), candidates.supervised(contest.room)
baselines = dict.fromkeys(unsupervised, "PCA") | dict.fromkeys(supervised, "RDA")
skipped = candidates.left_out(dataset, contest.room, include_slow)
methods = {name: method for name, method in (unsupervised | supervised).items() if name not in skipped}

# %% [markdown]
# ## A first look, in two dimensions
#
# Each map is fitted on training samples, with the first value of each setting, and shows *test* samples. That
# matters most for the maps that use labels, which can separate their own training samples even in pure noise. Two
# dimensions are usually too few to classify in, so take the maps as pictures and not as a ranking.

# %%
drawn = ["PCA", "KPCA", "LLE", "ISOMAP", "CCA", "LPP", "RDA", "LapLDA"]
some, maps = contest.maps({name: methods[name] for name in drawn})
colour = dict(zip(shown, CYCLE))
jitter = np.random.RandomState(seed).rand(len(some))  # for maps that have one dimension only

fig, axes = plt.subplots(2, 4, figsize=(10, 5.4))
for ax, (name, points) in zip(axes.flat, maps.items()):
    ax.set(title=name, xticks=[], yticks=[])
    if points is None:
        ax.text(0.5, 0.5, "could not be drawn", ha="center", transform=ax.transAxes)
        continue
    ax.set(xlabel="coordinate 1", ylabel="coordinate 2" if points.shape[1] > 1 else "random spread")
    heights = points[:, 1] if points.shape[1] > 1 else jitter
    ax.scatter(points[:, 0], heights, 9, [colour.get(c, "#DDDDDD") for c in y[some]], linewidths=0)
marks = [plt.Line2D([], [], color=colour[c], marker="o", linestyle="") for c in shown]
fig.legend(marks, [plain(names[c]) for c in shown], loc="outside right center", title="class")
lab.figure(fig, f"Test samples of the first split, with a colour for {which}.", save="maps")

# %% [markdown]
# ## The comparison
#
# On each split, a method chooses its settings, is fitted again on all training samples, and is scored once. A method
# that fails is reported, and the others carry on.

# %%
scores = contest.scores(methods)
lab.save(scores, "comparison_splits")

# %% [markdown]
# Is a difference more than luck? The splits share samples, so they are not independent experiments, and an ordinary
# t-test would find differences that are not there. Nadeau and Bengio's *corrected resampled t-test* widens the
# variance of the mean difference over *n* splits from s²/*n* to s² (1/*n* + test size / training size). *Holm's
# correction* then allows for the number of methods: of *m* p-values it multiplies the smallest by *m*, the next by
# *m* − 1, and so on. We call a difference clear if the result is below 0.05. (If all splits happen to give the same
# difference, we let it vary by one test sample, so that s is not zero.)

# %%
chance = 100 * np.sum((counts / counts.sum()) ** 2)  # how often two random samples share their class
table = compare_scores(scores, baselines, splits, chance)

by_split = scores.reindex(columns=["split", "method", "score"]).pivot(index="split", columns="method", values="score")
test_to_train = np.mean([len(split.test) / len(split.train) for split in splits])
for name, row in table.dropna(subset="p_value").iterrows():  # the table holds just what the text describes
    gains = by_split[name] - by_split[row.baseline]
    assert gains.std() < 1e-6 or np.isclose(row.p_before_holm, corrected_t_test(gains, test_to_train).p_value)
assert np.allclose(table.p_value, holm(table.p_before_holm), equal_nan=True)

not_run = pd.DataFrame({"verdict": "not run", "note": skipped}).rename_axis("method")
everything = pd.concat([table.astype({"beats_chance": object, "beats_simple": object}), not_run])
lab.save(everything.reset_index(), "comparison")

# %%
view = table[["mean", "sd", "baseline", "difference", "p_value", "verdict", "dimensions", "settings"]]
view = view.assign(p_value=view.p_value.map(format_p, na_action="ignore"))
caption = (
    f"Test samples classified correctly (%), where chance is {chance:.1f} and always naming the largest class gets "
    f"{100 * counts.max() / counts.sum():.1f}. The dimensions are the median choice, and the settings the commonest."
)
lab.table(view.rename(columns={"p_value": "p (Holm)"}), caption, values=table[["mean", "sd"]], digits=1)
if len(remarks := everything.dropna(subset="note")):
    lab.table(remarks[["verdict", "note"]], "Methods that were not run, failed, or gave a warning.")

# %%
done = table.dropna(subset="mean").sort_values(["baseline", "mean"], ascending=[True, False], kind="stable")
places = np.arange(len(done)) + np.where(done.baseline == "RDA", 0.8, 0)  # a gap between the two families
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 1 + 0.27 * len(done)), sharey=True)
right.axvline(0, color="#555555", linewidth=1)
for place, (name, row) in zip(places, done.iterrows()):
    colour = COLOURS[name.removeprefix("supervised ")]
    left.scatter(by_split[name], np.full(len(splits), place), 14, colour, alpha=0.45, linewidths=0)
    left.plot(row["mean"], place, "|", color=colour, markersize=12, markeredgewidth=2)
    right.plot([row.low, row.high], [place, place], color=colour)
    fill = colour if row.verdict in ("better", "worse") else "white"
    right.plot(row.difference, place, "o", color=colour, markersize=6, markerfacecolor=fill)
left.set(xlabel="correct (%): each split, and the mean", yticks=places, yticklabels=done.index)
left.invert_yaxis()
right.set(xlabel="gain over PCA (top) or RDA (bottom), in points")
left.grid(axis="x")
caption = "Right: each 95% interval holds for its method alone. A filled dot is still clear after Holm's correction."
lab.figure(fig, caption, save="comparison")

# %% [markdown]
# ## The answer
#
# A method is worth it if it clearly beats chance and its baseline, and is also clearly ahead of the best of the three
# simple choices: PCA, RDA and no reduction at all.

# %% tags=["answer"]
sentence, recommended = answer(table, chance)
lab.say(f"> **{sentence}**")

# %% [markdown]
# "No clear difference" does not mean "equal": the intervals above show how large a gain could still be hiding. The
# answer is about these samples and the nearest-neighbour classifier. If your samples come in related groups, such as
# frames of one video, random splits flatter every method.

# %%
if recommended and not shuffle_labels:
    settings = contest.final_settings(methods[recommended])
    lab.say("This rebuilds the recommended pipeline, with its settings chosen once more on all labelled samples:")
    print(source_code(methods[recommended], dataset, settings, path, options))

# %% [markdown] tags=["notebook-only"]
# ## Things to try
#
# - `shuffle_labels = True` destroys all that there is to learn. How far apart do the best and the worst method still
#   lie, and what does the test make of it?
# - `n_splits = 30` narrows the intervals less than you might hope. Which term of the corrected variance stays?
# - Change `seed`. Does the order of the methods change? Does the answer?
