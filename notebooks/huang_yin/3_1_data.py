# %% [markdown]
# # Huang & Yin 3.1: the faces
#
# The paper tests its methods on five collections of faces. Before any method sees them, it is worth knowing what
# varies in each, because that decides what a projection has to keep and what it has to throw away.
#
# **Where our copies depart from the paper's**
#
# - AR may not be passed on. It appears only if you set `ar_path` to your own licensed copy.
# - Our PIE images went through JPEG compression.
# - The single person is 32 × 32 pixels, not 64 × 64.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from sklearn.metrics import pairwise_distances

from subspace_lab import NearestNeighbor, nonlinearity_rate
from subspace_lab.data import load, make_heads
from subspace_lab.experiments import leave_condition_out
from subspace_lab.notebook import DataMode, FaceSets, Folder, LabBook, Profile, Seed, check
from subspace_lab.papers import huang_yin
from subspace_lab.report import montage, show_image
from subspace_lab.report.plots import BLUE, GREY, ORANGE, legend_above, panels, plain

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces.
ar_path: Folder = ""  # Your licensed copy of AR.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_1_data", profile, out_dir)
check(Seed, seed=seed)
originals = lab.use(huang_yin.load_faces(datasets, data, ar_path, images_only=True))  # at their full size
single = lab.use(load("isomap-faces", data=data))

# %% [markdown]
# ## What varies
#
# Each row below shows **one** person. Look along it for what changes while the identity stays.

# %%
shown = [*originals, single]
heights = [faces.image_shape[0] / faces.image_shape[1] for faces in shown]
fig, axes = plt.subplots(len(shown), figsize=(9, 0.9 * sum(heights) + 0.3 * len(shown)), height_ratios=heights)
for ax, faces in zip(axes, shown):
    person = faces.images[faces.y == faces.y[0]]
    show_image(ax, montage(person[:: max(1, len(person) // 10)][:10], columns=10))
    ax.set_title(plain(faces.title), loc="left")
lab.figure(fig, "Up to ten images of the first person in each set.")

# %% [markdown]
# In ORL the head turns a little under steady light. Yale holds the head still and changes the expression or the
# lamp. PIE is cropped tightly and varies the light a great deal. The single person is a rendered model with
# exactly three degrees of freedom: two angles of the head and one of the lamp.
#
# ## From pictures to vectors
#
# The vector methods want each image as one point $\mathbf{x} \in \mathbb{R}^n$. The paper scales the pixels to
# $[0, 1]$ and shrinks the larger images first; the block methods of section 3.3.2 keep the full size.

# %%
sets = [huang_yin.shrunk(faces) for faces in originals]
rows = {
    small.title: {
        "people": len(np.unique(small.y)),
        "images": len(small.X),
        "full size": "{} × {}".format(*full.image_shape),
        "as vectors": "{} × {}".format(*small.image_shape),
        "dimensions n": small.X.shape[1],
    }
    for full, small in zip([*originals, single], [*sets, single])
}
lab.table(pd.DataFrame(rows).T.infer_objects(), "The sets as loaded. Sizes are height × width.")

# %% [markdown]
# The paper does not say how it shrinks them, but it leaves a fingerprint. Section 4 reports the share of ORL's
# variance outside the first 20, 40 and 50 principal components. Averaging pixels smooths away fine detail and
# lowers that share; picking every second pixel does not.

# %%
orl = lab.use(load("orl", data=data))
picked = orl.images[:, 1::2, 1::2].reshape(400, -1)
averaged = orl.images.reshape(400, 56, 2, 46, 2).mean(axis=(2, 4)).reshape(400, -1)
assert np.array_equal(picked, huang_yin.shrunk(orl).X)

kept = [20, 40, 50]
shares = {
    "every second pixel": nonlinearity_rate(picked, kept),
    "mean of four pixels": nonlinearity_rate(averaged, kept),
    "the paper, on the real ORL": [0.3, 0.21, 0.18],
}
frame = pd.DataFrame(shares, [f"{d} components" for d in kept]).T
lab.table(frame, "Share of ORL's variance that is left over.", orl, digits=3)

# %% [markdown]
# We chose the convention that fits, and use it for every set: nearest neighbour, no smoothing.
#
# ## Is a face close to its owner's other faces?
#
# LLE, Isomap and LPP all start from Euclidean neighbours. That helps recognition only if two images of one person
# tend to lie closer together than images of two people.

# %%
fig, axes = panels(len(sets), height=2.7)
overlap = {}
for ax, faces in zip(axes, sets):
    some = faces.subset(np.random.RandomState(seed).permutation(len(faces.X))[:1500])
    i, j = np.triu_indices(len(some.X), 1)
    distance, same = pairwise_distances(some.X)[i, j].round(5), some.y[i] == some.y[j]
    bins = np.linspace(0, np.ceil(distance.max()), 41)
    ax.hist(distance[~same], bins, density=True, color=GREY, alpha=0.6, label="two people")
    ax.hist(distance[same], bins, density=True, color=BLUE, alpha=0.6, label="one person")
    ax.set(title=plain(faces.title), xlabel="Euclidean distance", yticks=[])
    overlap[faces.title] = 100 * np.mean(distance[same] > np.median(distance[~same]))
axes[0].set_ylabel("density of pairs")
legend_above(fig)
lab.figure(fig, "Distances between pairs of images, among at most 1500 per set.", sets)
caption = "Pairs of one person that lie further apart than the median pair of two people. Chance is 50%."
lab.table(pd.DataFrame(overlap, ["share (%)"]), caption, sets, digits=1)

# %% [markdown]
# Where the two histograms lie on top of each other, distance mostly measures something other than identity, such
# as the light. A set like that can still be recognised well, but only through its very nearest neighbours, and so
# only if it is densely sampled.
#
# A distance of zero deserves a second look: it means that a set holds the same image twice.

# %%
copies = {faces.title: len(faces.X) - len({row.tobytes() for row in faces.X}) for faces in originals}
lab.table(pd.DataFrame(copies, ["repeated images"]), "Images that equal an earlier one in every pixel.", originals)

# %% [markdown]
# When one twin is tested while the other is in training, every method gets that answer for free. The paper does not
# mention twins, so we keep them for its tables and remove them in the
# [second look](../beyond/second_look.ipynb).
#
# ## Four ways to split
#
# | Set | Training | Testing | Runs |
# |---|---|---|---|
# | ORL | 3, 4, 5 or 6 random images per person | the rest | 10 each; we draw 30 |
# | Yale | ten conditions | the eleventh | 11 |
# | AR | three expressions | the fourth | 4 |
# | PIE | 100 random images per person | the other 70 | 10 |
#
# Every method gets the same splits. The picture shows them for one person.

# %%
fig, axes = panels(len(sets), height=2.7)
for ax, faces in zip(axes, sets):
    [splits] = huang_yin.protocols(faces, [min(5, np.sum(faces.y == faces.y[0]) // 2)], 10, seed).values()
    person = np.flatnonzero(faces.y == faces.y[0])
    tested = [np.isin(person, split.test) for split in splits]
    ax.imshow(
        tested,
        cmap=ListedColormap(["#DCE9F2", ORANGE]),
        aspect="auto",
        interpolation="none",
    )
    ax.set(title=plain(faces.title), xlabel="image of the first person")
axes[0].set_ylabel("split")
lab.figure(fig, "Training images are pale blue and test images orange.", sets)

# %% [markdown]
# The two kinds of split mean different things. Random splits are repeats of one experiment, so their spread is
# noise. Yale's splits are eleven *different* experiments, and their spread mostly says that some conditions are
# harder than others. The nearest neighbour on raw pixels shows which.

# %%
yale = huang_yin.shrunk(lab.use(load("yale", data=data)))
accuracy = {}
for split in leave_condition_out(yale.factors["condition"]):
    classifier = NearestNeighbor().fit(yale.X[split.train], yale.y[split.train])
    accuracy[yale.factors["condition"][split.test[0]]] = 100 * classifier.score(yale.X[split.test], yale.y[split.test])
accuracy = pd.Series(accuracy).sort_values(kind="stable")

fig, ax = plt.subplots(figsize=(6, 3))
ax.bar_label(ax.barh(accuracy.index, accuracy, color=GREY), fmt="%.0f", padding=3)
ax.set(xlabel="accuracy without any reduction (%)", ylabel="condition left out")
lab.figure(fig, "Yale, one condition at a time.", yale)
errors = 100 - accuracy
lab.say(
    f"The three hardest conditions ({', '.join(accuracy.index[:3])}) make {errors.iloc[:3].sum() / errors.sum():.0%} "
    "of the errors. Remember this when Table 1 shows large spreads for Yale."
)

# %% [markdown]
# ## When the real faces cannot be had
#
# With no data and no network, the notebooks run on heads that the library draws from an identity, a pose, a lamp
# and an expression. Everything made from them is labelled as a stand-in, and none of it is compared with the paper.

# %%
heads = make_heads(n_people=3, n_images=10, seed=seed, pose=0.5, light=1.0)
fig, ax = plt.subplots(figsize=(8, 3))
show_image(ax, montage(heads.images, columns=10))
lab.figure(fig, "Three rendered people.", heads)

# %% [markdown]
# ## Things to try
#
# - Change `seed`. Which of the split pictures change, and which cannot?
# - Put the path of a folder of your own faces, one subfolder per person, into `datasets`. How far do its two
#   histograms overlap?
# - Set `data = "standin"`. In what ways are the rendered heads easier or harder than the real ones?
