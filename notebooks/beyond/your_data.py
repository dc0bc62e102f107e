# %% [markdown]
# # Is anything more elaborate than PCA or RDA worth it on your data?
#
# Huang & Yin found that nonlinear projections rarely beat **principal component analysis (PCA)**, the projection on
# the directions of largest variance. Qiao, Zhang & Chen found the same of locality-preserving methods and
# **regularised discriminant analysis (RDA)**, the projection that best separates the classes. Here their question is
# put to other data.
#
# Most methods reduce the samples to a few numbers, and a test sample then gets the class of the nearest training
# sample. Unlike the papers, we let every method choose its settings without seeing the test samples, and we allow
# for the luck that comes with trying many methods.

# %% [markdown] tags=["notebook-only"]
# Set `path` below, or run `subspace-lab compare PATH`, which executes this notebook and adds a report to hand on.
# With no path it runs on scikit-learn's digits. `docs/your-data.md` describes the files that can be read.

# %% tags=["hide-input"]
import pandas as pd

from subspace_lab import compare
from subspace_lab.comparison import figures, views
from subspace_lab.comparison.contest import has_unequal_classes
from subspace_lab.comparison.recipe import python_for
from subspace_lab.comparison.samples import (
    read,
    reading_options,
    shuffled,
    with_test_set,
)
from subspace_lab.experiments.own import load_methods
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    NonNegative,
    Profile,
    Seed,
    Splits,
    Whole,
    check,
)
from subspace_lab.notebook.display import show_plain

# %% tags=["parameters"]
# Fixes the splits, the subsample and the methods that use chance.
seed: Seed = 0
# quick uses fewer splits and smaller grids.
profile: Profile = "paper"
# Matters only if path is the name of one of the papers' sets.
data: DataMode = "auto"
# A folder of images, a table, or a .mat or .npz file; empty for the digits.
path: str = ""
# The column or array of the classes; by default the one that plainly is.
label: str = ""
# Height x width, such as 64x48, to which a folder's images are resized.
size: str = ""
# Use this many random samples, with the classes in proportion.
subsample: Count | None = None
# Leave out classes with fewer than three different samples.
drop_small: bool = False
# Take Cat and cat for one class.
merge_case: bool = False
# Columns to leave out.
ignore: list[str] = []
# Columns to use although they look like row numbers.
keep: list[str] = []
# drop-rows or drop-columns; by default a missing value is refused.
missing: str = ""
# The row of the column names, or 0 for none. This and the next six are detected.
header: Whole | None = None
# The character between cells.
separator: str = ""
# The decimal mark.
decimal: str = ""
# Of a text file, such as cp1252.
encoding: str = ""
# The sheet of a workbook.
sheet: str = ""
# The array of the samples in a .mat or .npz file.
features: str = ""
# rows or columns: how a square array holds the samples.
samples: str = ""
# Random splits; none leaves it to the profile.
n_splits: Splits = None
# Run SPP and GoLPP however many samples there are.
include_slow: bool = False
# Deal the labels out at random, to see what no effect looks like.
shuffle_labels: bool = False
# Your own, each as NAME=SOURCE:OBJECT.
methods: list[str] = []
# The built-in methods to run; empty for all but UMAP, t-SNE and NCA.
only: list[str] = []
# A pretrained network, by name or folder, whose features replace the images.
embed: str = ""
# The column, array or level of folders whose groups stay on one side of every split.
groups: str = ""
# The path of a fixed test set, in place of random splits.
test: str = ""
# A scikit-learn scorer, such as balanced_accuracy.
metric: str = "accuracy"
# A gain of fewer points is not worth an elaborate method.
margin: NonNegative = 2.0
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% tags=["notebook-only"]
lab = LabBook("beyond/your_data", profile, out_dir)
check(bool, drop_small=drop_small, shuffle_labels=shuffle_labels)
check(list[str], methods=methods, only=only)
columns = dict(label=label, ignore=ignore, keep=keep, missing=missing, groups=groups)
layout = dict(header=header, separator=separator, decimal=decimal, encoding=encoding)
arrays = dict(sheet=sheet, features=features, samples=samples, size=size)
selection = dict(merge_case=merge_case, subsample=subsample, seed=seed)
options = reading_options(columns | layout | arrays | selection)

dataset = read(path, options, drop_small, data)
if test:
    dataset = with_test_set(dataset, test, drop_small)
if shuffle_labels:
    dataset = shuffled(dataset, seed)
dataset = lab.use(dataset)

# %% [markdown] tags=["notebook-only"]
# One call does the whole comparison. It also takes plain arrays or data frames, as `compare(X, y)`. The sections below
# say what it did.

# %%
result = compare(
    dataset,
    methods=load_methods(methods),
    only=only or None,
    scoring=metric,
    seed=seed,
    profile=profile,
    n_splits=n_splits,
    margin=margin,
    include_slow=include_slow,
    embed=embed or None,
)
table, protocol = result.table, result.contest.protocol
compared = lab.use(result.contest.dataset)  # the features, if there is a network
lab.save(table.reset_index(), "comparison")
lab.save(result.scores, "comparison_splits")
recall = result.recall.rename_axis(columns="class").stack().rename("recall")
lab.save(recall.reset_index(), "comparison_recall")

# %% tags=["answer"]
show_plain(views.what_was_read(dataset))
show_plain(result.answer)
if embed:
    show_plain(compared.notes[-1])
show_plain(views.how_to_read(result))
for remark in protocol.remarks:
    show_plain(remark)
if shuffle_labels:
    lab.say("**The labels were shuffled**, so every method should score near chance.")

# %% [markdown]
# ## The comparison
#
# The **simple** methods are PCA, whitened PCA, RDA, two linear classifiers, and no reduction at all. Every other
# method is **elaborate**, and is held against the best of the simple ones. There are three possible answers:
#
# - *Yes*: an elaborate method's interval lies above zero.
# - *No*: the intervals of all elaborate methods lie below a small margin.
# - *These data cannot tell*: neither holds. That does not mean that the methods are equal.
#
# Before any of these, some method must predict the classes clearly better than chance. The next section spells out
# every method's name. Here CCA is curvilinear component analysis, and not canonical correlation.

# %% tags=["hide-input"]
caption = (
    "Mean scores on test samples. The gain is over the best simple method, in points, "
    "with 95% intervals that hold for all elaborate methods at once. "
    f"The margin is {margin:g} points."
)
if has_unequal_classes(dataset):
    caption += " The balanced accuracy is the mean over the classes, so a small class"
    caption += " counts as much as a large one."
scored = table["mean"].notna().any()
if scored:
    lab.table(
        views.main_table(result),
        caption,
        values=table[["mean", "lead"]],
        export="comparison",
    )
    caption = (
        "Left: each method's score on every split (dots) and its mean (bar), with the "
        "simple methods at the top. Right: its gain over the best simple method, with "
        "the 95% interval. The dotted line is the margin."
    )
    if result.recommended:
        caption += f" The star marks the method to use, {result.recommended}."
    lab.figure(figures.scores_and_gains(result), caption, save="comparison")

# %% [markdown]
# Read the intervals, not the order of the means. With this many methods one of them will lead by luck. The right-hand
# panel asks two things of each: does its interval clear zero, and does it reach the margin?

# %% tags=["hide-input"]
if scored and has_unequal_classes(dataset):
    caption = "The recall of each class: the share (%) of its test samples recognised."
    lab.table(views.recall_table(result), caption, digits=1, export="comparison_recall")
if len(remarks := table.dropna(subset="note")):
    caption = "Methods that were not run, failed, or gave a warning."
    lab.table(remarks[["verdict", "note"]], caption)

# %% [markdown]
# ## The methods
#
# Every method chooses its dimension, and its neighbourhood, kernel width or penalty if it has one. It also chooses
# whether to standardise a table's columns, and whether to scale long rows to unit length. The search changes one
# setting at a time.
#
# `k` is the number of neighbours, `d` a dimension, and `front` the number of principal components that a linear map
# with a graph starts from. A higher `sharpness` narrows a kernel, and `cosine` compares directions instead of
# distances. `alpha` is the estimator's parameter of that name, which weighs the penalty on a graph. `ridge` is a
# penalty in multiples of the mean eigenvalue of the data's scatter matrix, so that one value suits any units.

# %% tags=["hide-input"]
if scored:
    caption = "The dimensions are the median choice over the splits, and the other"
    caption += " settings the commonest."
    lab.table(views.settings_table(result), caption, export="comparison_settings")

# %% [markdown]
# The papers ask something narrower than we do: does a method that uses no labels beat plain PCA, and does one that
# uses them beat RDA?

# %% tags=["hide-input"]
if table.difference.notna().any():
    caption = "Points gained over each method's baseline, with 95% intervals that hold"
    caption += " for all rows at once."
    gains = table[["difference", "joint_low", "joint_high"]]
    lab.table(
        views.baseline_table(result),
        caption,
        values=gains,
        export="comparison_baselines",
    )

# %% [markdown]
# ## What was read
#
# A wrong class column or a stray identifier spoils all of the above, so check this.

# %% tags=["hide-input"]
lab.table(views.facts(dataset), "The data as they enter the comparison.")
if dataset.notes:
    caption = "How the files were read, and what was left out."
    lab.table(pd.DataFrame({"note": dataset.notes}), caption)

which = "each class" if len(dataset.class_names) <= 10 else "the ten largest classes"
if dataset.images is not None:
    caption = f"The first images of {which}, a row for each, as the methods see them."
    lab.figure(figures.contact_sheet(dataset), caption, save="contact_sheet")

# %% [markdown]
# ## The splits and the intervals
#
# All methods get the same splits. Unless a test set was given, each split tests on a random third of the samples.
# Copies of a sample stay on one side, and so does a group, if groups were named. Related samples that were not named
# as a group, such as frames of one video, flatter every method. To choose its settings, a method divides the
# *training* samples again.

# %% tags=["hide-input"]
splits = protocol.splits
for split, folds in zip(splits, protocol.folds):  # no choice sees a test sample
    assert all({*fold.train, *fold.test} == set(split.train) for fold in folds)
lab.say(
    f"Splits: {len(splits)}, in the {profile} profile. The first has "
    f"{len(splits[0].train):,} training and {len(splits[0].test):,} test samples."
)

# %% [markdown]
# A gain would come out otherwise with other samples, and with other splits of these samples. So its variance is taken
# as var(*d*) / *N* + *s*² / *J*, where *d* is a sample's mean gain over the splits that test it, *N* the number of
# samples, and *s*² the variance of the *J* splits' gains. Groups take the samples' place if there are any. Bonferroni's
# rule widens the intervals for the number of methods.
#
# The same interval decides whether there is any signal. There the gain is the accuracy that a method would lose if its
# predictions were dealt out to the test samples at random. Always naming the largest class gains nothing.

# %% [markdown]
# ## How far from flat?
#
# Huang & Yin's *nonlinearity rate* is the share of the variance that the first *d* principal components leave over.
# If it falls quickly, the samples lie near a flat subspace, and a curved one has little to add. A slow fall may mean
# curvature, but noise looks the same, so only the comparison can tell.

# %% tags=["hide-input"]
caption = "The nonlinearity rate: the variance left over, by the components kept."
lab.figure(figures.nonlinearity(compared), caption, save="nonlinearity")

# %% [markdown]
# ## A look in two dimensions
#
# Each embedding is fitted on training samples, with the first value of each setting, and shows *test* samples. That
# matters most for those that use labels, which can separate their own training samples even in pure noise. Two
# dimensions are usually too few to classify in, so take these as pictures and not as a ranking.

# %% tags=["hide-input"]
wanted = ["PCA", "RDA", "KPCA", "ISOMAP", "LLE", "LPP"]
if drawn := [name for name in wanted if name in result.contest.methods]:
    caption = (
        f"Test samples of the first split as {', '.join(drawn)} place them, with a "
        f"colour and a shape for {which}."
    )
    lab.figure(figures.maps(dataset, *result.contest.maps(drawn)), caption, save="maps")

# %% tags=["hide-input"]
if result.recommended and not shuffle_labels:
    lab.say(
        "## Use it\n\nThis Python needs the package `subspace-lab`. It rebuilds the "
        "recommended pipeline, with its settings chosen once more on all samples but a "
        "fixed test set, and predicts the classes of new samples."
    )
    print(
        python_for(
            result, path, options, drop_small=drop_small, test=test, methods=methods
        )
    )

# %% [markdown] tags=["notebook-only"]
# ## Things to try
#
# Set `profile = "quick"` and `only = ["no reduction", "PCA", "RDA", "KPCA", "LPP"]` first. Our answers are for the
# digits.
#
# **1. Set `shuffle_labels = True`,** which destroys all that there is to learn. Is there still a best method?
#
# <details><summary>Answer</summary>
#
# Of course: PCA leads with 11.1%, and no reduction comes last with 9.9%. A ranking always has a top. But the answer
# reads "No signal was found", since PCA's gain over chance has an interval from −1.6 to +3.7.
#
# </details>
#
# **2. Set `margin = 0.2`.** No score changes. Does the answer?
#
# <details><summary>Answer</summary>
#
# It goes from "No" to "These data cannot tell". KPCA's interval reaches +0.5, so a gain of 0.2 points is not ruled out.
# Decide what gain would be worth having *before* you look.
#
# </details>
