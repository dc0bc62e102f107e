# %% [markdown]
# # Qiao, Zhang & Chen 3.1: the data (Table 1, Figure 1)
#
# The paper meets each method on its own ground. LapLDA was introduced on six benchmark tables, and SDA on faces with
# one label per person, so those are the data here too.
#
# **What the paper leaves open, and what we chose**
#
# - Five of the six sets are larger than Table 1 says, and which rows were used is unknown. Each of our partitions
#   draws afresh from the whole set.
# - We draw equally many rows from each class. The exceptions are Satimage, which keeps its natural proportions
#   because that fits Table 2, and Soybean, where all the remaining rows are tested.
# - 20 Newsgroups is word counts, with each row scaled to unit length because that fits Table 2. That the authors
#   used this very file is inferred.
# - Our PIE images went through JPEG compression, and one person has 40 of them and not 43.

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from subspace_lab import PrunedPCA
from subspace_lab.data import load
from subspace_lab.errors import UsageError
from subspace_lab.notebook import Count, DataMode, LabBook, Profile, Seed, TableSets, check
from subspace_lab.papers import qiao
from subspace_lab.report import montage, show_image
from subspace_lab.report.plots import BLUE, CYCLE, ORANGE, SKY, panel_grid, plain

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random partitions.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
# Names, or paths to your own table or folder of images.
datasets: TableSets = ["usps", "20newsgroups", "waveform", "satimage", "letter", "soybean"]
person: Count = 1  # Whose faces Figure 1 shows, from 1 to 68.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/3_1_data", profile, out_dir)

# %% [markdown]
# ## Six tables
#
# | Set | A row is | Its features are | Its class is |
# |---|---|---|---|
# | USPS | a handwritten digit | 16 × 16 grey values | the digit |
# | 20 Newsgroups | a posting | counts of words | one of four groups |
# | Waveform | a simulated signal | 21 noisy readings, and 19 of pure noise | which two of three waves were mixed |
# | Satimage | a patch of land | 3 × 3 pixels in four bands | the kind of soil or crop |
# | Letter | a distorted printed capital | moments and edge counts | the letter, A to M |
# | Soybean | a sick plant | coded symptoms | the disease |
#
# We count Table 1 from the first partition of the data as loaded.

# %%
sets = lab.use(qiao.load_sets(datasets, data))
table1 = qiao.table1(sets, seed)
lab.save(table1, "table1")

text = table1[["train", "test", "samples", "features", "classes"]].astype(str)
for size in text:
    printed = table1[f"published_{size}"]
    differs = (table1.verdict == "differs") & (table1[size] != printed)
    text.loc[differs, size] += " (paper: " + printed[differs].astype(str) + ")"
text["rows to draw from"], text["against the paper"] = table1.available, table1.verdict
caption = "Table 1. The sets and their partitions."
lab.table(text.set_axis([dataset.title for dataset in sets]), caption, sets, values=table1)

# %% [markdown]
# The sizes of the partitions are taken from the paper, so they only show that the files are large enough. The real
# checks are the features, the classes, and Soybean's number of complete rows. The paper's last row is named
# "Cowboon" and has 25 features. Its Table 2 calls the same set Soybean, whose files have 35, so we take both for
# misprints.
#
# What matters most later is how many training rows there are for each feature. LDA is in trouble when that number is
# near or below 1.

# %%
fig, axes = panel_grid(len(sets), width=3.2, height=2.9)
for ax, dataset in zip(axes, sets):
    some = dataset.subset(qiao.partitions(dataset, 1, seed)[0].train)
    points = PrunedPCA(min(2, some.X.shape[1])).fit_transform(some.X)
    colours = np.array(CYCLE)[np.unique(some.y, return_inverse=True)[1] % len(CYCLE)]
    ax.scatter(points[:, 0], points[:, -1], 7, colours, linewidths=0, alpha=0.8)
    ax.set(title=f"{plain(dataset.title)}\n{len(some.X) / some.X.shape[1]:.2f} training rows per feature")
    ax.set(xlabel="component 1", ylabel="component 2", xticks=[], yticks=[])
caption = "One training set of each, on its first two principal components. Colours are classes; some repeat."
lab.figure(fig, caption, sets)

# %% [markdown]
# ## Faces under a moving lamp
#
# The second experiment uses the frontal pose of CMU PIE, cropped to 32 × 32 pixels.

# %%
check(Count, person=person)
pie = lab.use(load(qiao.FACES, data=data))
people = np.unique(pie.y)
if person > len(people):
    raise UsageError(f"person={person} is not possible: there are {len(people)} people.")
own = np.flatnonzero(pie.y == people[person - 1])

fig, ax = plt.subplots(figsize=(8.5, 3.3))
show_image(ax, montage(pie.images[own], columns=11))
lab.figure(fig, f"Figure 1. All {len(own)} frontal images of person {person}.", pie, save="figure1")

# %% [markdown]
# The head hardly moves, and the light changes a great deal. To see what that does to distances, split the variance
# of the images into the part that lies between people and the rest. We do it also with each image scaled to unit
# length, which removes its overall brightness. All our experiments on PIE use that form.


# %%
def between_people(faces):
    means = np.array([faces.X[faces.y == p].mean(axis=0) for p in people])[np.searchsorted(people, faces.y)]
    return means.var(axis=0).sum() / faces.X.var(axis=0).sum()


lab.say(
    f"There are {len(pie.X)} images of {len(people)} people. Differences between people make up "
    f"{between_people(pie):.0%} of the variance of the pixels, and "
    f"{between_people(qiao.unit_rows(pie)):.0%} after scaling."
)

# %% [markdown]
# ## One label per person
#
# Each person's images are shuffled. The first keeps its label, the next 29 may be shown without labels, and the rest
# are the test set. With fewer unlabelled images, the test set stays the same, so the columns of Table 3 can be
# compared partition by partition.

# %%
splits = {count: split for count, [split] in qiao.one_label(pie, qiao.UNLABELLED, 1, seed).items()}
roles = np.zeros((len(splits), len(pie.y)))
for role, split in zip(roles, splits.values()):
    role[split.train], role[split.unlabelled], role[split.test] = 1, 2, 3
shades = {"unused": "#F2F2F2", "labelled": BLUE, "unlabelled": SKY, "test": ORANGE}

fig, ax = plt.subplots(figsize=(8.5, 2.1))
ax.pcolormesh(roles[:, own], cmap=ListedColormap(list(shades.values())), vmin=0, vmax=3, edgecolors="white")
ax.set_yticks(np.arange(len(splits)) + 0.5, list(splits))
ax.set(xlabel=f"image of person {person}", ylabel="unlabelled images", frame_on=False)
fig.legend(handles=[Patch(color=c, label=role) for role, c in shades.items()], loc="outside upper right", ncols=4)
lab.figure(fig, "The role of each image in the first partition.", pie)

# %% [markdown]
# Both experiments repeat their random partition 30 times, and classify by the nearest labelled neighbour after the
# projection.
#
# ## Things to try
#
# - Change `person`. Is the lamp in the same place in everybody's first image?
# - Add the path of your own table to `datasets`. It trains on half of its smallest class, up to 50 rows per class.
#   How many rows per feature does that leave?
# - Set `data = "standin"` to see what the notebooks run on when the real files cannot be had.
