# %% [markdown]
# # Huang & Yin 3.3.2: faces as blocks (Figure 5, Table 2)
#
# Section 3.3.1 treated a face as one long vector. Here it stays a picture: it is cut into small blocks, each block
# is reduced to two numbers, and those numbers make two small *feature faces*. The paper finds that **the
# self-organising maps mostly beat the PCA variants, ViSOM and gViSOM most of all, though often by little; and that
# on PIE, 2DPCA is clearly best**.
#
# **What the paper leaves open, and what we chose**, once for all data sets:
#
# - A map learns from the blocks of each split's training images only, for 30,000 steps. A block's features are the
#   row and column of its winning node.
# - Block PCA is one PCA per image, as the paper words it, with a fixed rule for the signs. The blocks are projected
#   without subtracting their mean, because that fits.
# - 2DPCA reduces the width, as Eq. 4 says.
# - On a map, each block votes in the soft k-NN classifier with Tan et al.'s confidence, as we recall it. On real values
#   the vote is the city-block distance, as in Table 1. Both were chosen because they fit.
# - The growing map is rebuilt from a description: see [the maps](2_methods_maps.ipynb).
#
# [Other readings](../beyond/readings.ipynb) shows what the rivals of each choice give.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from subspace_lab.experiments import gains
from subspace_lab.methods.blocks import sample_blocks
from subspace_lab.notebook import (
    Count,
    DataMode,
    FaceSets,
    Folder,
    LabBook,
    Mapped,
    NonNegative,
    Positive,
    Profile,
    Seed,
    Several,
    Splits,
)
from subspace_lab.papers import agreement_plot, huang_yin, p_against_best
from subspace_lab.papers.huang_yin import TABLE2
from subspace_lab.report import COLOURS, show_image
from subspace_lab.report.plots import gain_panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and the order in which the maps see the blocks.
profile: Profile = "paper"  # quick uses 2 random splits on ORL and 1 on PIE, not 30 and 10.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces.
ar_path: Folder = ""  # Your licensed copy of AR.
n_splits: Splits = None  # Random splits per cell; none leaves it to the profile.
train_sizes: Several[Count] = [3, 4, 5, 6]  # Training images per person, on ORL and your own faces.
block_size: Mapped[Count] = 5  # Side of a block in pixels, at least 2. Neighbouring blocks share one line of pixels.
n_rows: Mapped[Count] = {"orl": 5, "yale": 7, "ar": 13, "pie": 15}  # Numbers that 2DPCA keeps of each row.
map_size: Mapped[Count] = {"orl": 30, "yale": 13, "ar": 18, "pie": 15}  # Nodes along a side of each map.
visom_resolution: Mapped[Positive] = {"orl": 0.35, "yale": 0.9, "ar": 0.5, "pie": 0.18}  # ViSOM's λ.
gvisom_resolution: Mapped[Positive] = {"orl": 0.48, "yale": 0.65, "ar": 0.56, "pie": 0.4}  # gViSOM's λ.
own_methods: list[str] = []  # Further methods, each as "NAME=SOURCE:OBJECT".
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_3_2_blocks", profile, out_dir)

# %% [markdown]
# ## Cutting a face into blocks
#
# A window of $S \times S$ pixels moves over the image in steps of $S - 1$. With two numbers per block, an image of
# $N_{row} \times N_{col}$ pixels keeps
#
# $$RD_{blk} = \left\lceil \frac{N_{row}}{S - 1} \right\rceil
# \times \left\lceil \frac{N_{col}}{S - 1} \right\rceil \times 2 \tag{17}$$
#
# dimensions. For the count to come out, the last row and column of pixels have to be repeated.

# %%
S = 5
for (N_row, N_col), printed in {(112, 92): 1288, (243, 320): 9760, (165, 120): 2520, (32, 32): 128}.items():
    RD = np.ceil(N_row / (S - 1)) * np.ceil(N_col / (S - 1)) * 2
    _, down, across, _ = sample_blocks(np.zeros((1, N_row, N_col)), S).shape
    assert RD == down * across * 2 == printed

# %% [markdown]
# Those are the paper's numbers for ORL, Yale, AR and PIE.
#
# ## The experiment
#
# Here are the five reducers and the three classifiers. There is no LDA classifier, because the features outnumber the
# images.

# %%
lab.show_source(huang_yin.block_methods)
lab.show_source(huang_yin.block_classifiers)
lab.show_source(huang_yin.soft_vote)

# %% [markdown]
# In the vote on a map, block $b$ of a test image lies $d_{bi}$ nodes from the same block of training image $i$. It
# gives that image the confidence $\log(1 + \min_j d_{bj}) / \log(1 + d_{bi})$, which is 1 for the nearest, and the
# largest total wins. The splits are those of Table 1.


# %% tags=["experiment"]
def methods(settings):
    reducers = huang_yin.block_methods(settings)
    # To add a method, give it a line like the next. Ours for images get images, and any other transformer gets rows.
    # reducers["PCA"] = PCA(50)
    return reducers


sets = lab.use(huang_yin.load_faces(datasets, data, ar_path, images_only=True))
sizes = dict(block_size=block_size, n_rows=n_rows, map_size=map_size)
resolutions = dict(visom_resolution=visom_resolution, gvisom_resolution=gvisom_resolution)
cases = huang_yin.block_cases(sets, train_sizes, seed, profile, n_splits, **sizes, **resolutions)
scores = TABLE2.run(cases, methods, huang_yin.block_classifiers, own=own_methods)
table2 = lab.score_table(TABLE2, scores)

# %% [markdown]
# ## Figure 5: what the reducers make of a face
#
# We train on one split and pass a test image through. Below its two feature faces is the trained map, drawn over
# the blocks that it learned from, in the plane of their first two principal components.

# %%
faces, split, settings = cases[0].dataset, cases[0].splits[0], cases[0].settings
training, face = faces.images[split.train], faces.images[split.test[:1]]
fitted = {name: reducer.fit(training) for name, reducer in huang_yin.block_methods(settings).items() if name != "2DPCA"}

blocks = sample_blocks(training, settings.block_size).reshape(-1, settings.block_size**2)
blocks = blocks[:: len(blocks) // 4000 + 1]
plane = PCA(2, svd_solver="full").fit(blocks)
grid_shape = sample_blocks(face, settings.block_size).shape[1:3]

# %%
fig, axes = plt.subplot_mosaic(
    [["face", *(f"{name} {k}" for name in fitted for k in (0, 1))], [".", *np.repeat(list(fitted), 2)]],
    figsize=(11.5, 4.6),
    height_ratios=[1, 1.7],
)
show_image(axes["face"], face[0], "original")
for name, reducer in fitted.items():
    features = reducer.transform(face).reshape(*grid_shape, 2)
    for k in (0, 1):
        show_image(axes[f"{name} {k}"], features[..., k], f"{name}, axis {k + 1}", stretch=True)
    ax = axes[name]
    ax.scatter(*plane.transform(blocks).T, 2, "#BBBBBB", linewidths=0)
    if name != "BPCA":
        nodes = (reducer.estimator_.weights_ - plane.mean_) @ plane.components_.T
        for line in [*nodes, *nodes.transpose(1, 0, 2)]:
            ax.plot(*line.T, color=COLOURS[name], linewidth=0.5)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(xlabel="first component", title="the blocks" if name == "BPCA" else "{} × {} nodes".format(*nodes.shape))
axes["BPCA"].set_ylabel("second component")
lab.figure(
    fig, "Figure 5. Feature faces (top) and the trained maps (bottom). Note the axes' scales.", faces, save="figure5"
)

# %% [markdown]
# A block's first component is its brightness, so one feature face tends to be a small copy of the image, while the
# other responds to edges. The SOM folds its square into the long, thin cloud of blocks, which mixes the two.
# ViSOM must keep its nodes $\lambda$ apart, so a map that is larger than the data leaves most of
# them idle; the growing map adds only the nodes it needs. The table puts numbers to this.

# %%
rows = {}
for name in ("SOM", "ViSOM", "gViSOM"):
    trained = fitted[name].estimator_
    steps = [np.diff(trained.weights_, axis=axis) for axis in (0, 1)]
    gaps = np.concatenate([np.linalg.norm(step, axis=2).ravel() for step in steps])
    rows[name] = {
        "nodes": trained.weights_[..., 0].size,
        "nodes that win a block": len(np.unique(trained.transform(blocks), axis=0)),
        "λ": getattr(trained, "resolution_", np.nan),
        "mean gap between neighbours": gaps.mean(),
        "its SD": gaps.std(),
    }
lab.table(pd.DataFrame.from_dict(rows, "index"), f"The maps of Figure 5, on {len(blocks)} blocks.", faces, digits=3)

# %% [markdown]
# ## Table 2

# %%
tests = p_against_best(scores, within=TABLE2.row)
caption = "Table 2. Correct classification (%): mean ± standard deviation over the splits (p-value against the best)."
lab.show_scores(TABLE2, table2, caption, tests)
lab.show_gains(TABLE2, scores)

# %% [markdown]
# ## Against the published table
#
# The rule for a match, and the test behind the p-values, are as in [Table 1](3_3_1_vectors.ipynb).

# %%
lab.compare(TABLE2, table2)
fig, ax = plt.subplots(figsize=(5.6, 5.4))
agreement_plot(ax, table2)
lab.figure(fig, "Every comparable cell of Table 2. Perfect agreement is the diagonal.", sets, save="table2_agreement")

# %%
lab.show_misses(TABLE2, table2)

# %% [markdown]
# No reading of the vote on a map fits every set, and the paper's description is too short to settle it.
# [Other readings](../beyond/readings.ipynb) compares three.
#
# ## What the table shows
#
# The best of three maps would beat the better of two PCAs by luck alone, more often than not. So each map is held
# against each PCA, and a claim about the maps has to hold for all three.

# %%
with lab.optional():
    caption = "Mean gains over the rows, with 95% intervals; hollow where those include 0."
    lab.figure(gain_panels(gains(scores, "2DPCA"), "2DPCA"), caption, sets, save="table2_gains")

# %%
lab.judge("maps_and_2dpca", "maps_and_bpca", "gvisom_on_orl", "visom_and_som", margin=claim_margin)

# %% [markdown]
# On ORL and Yale the differences are of a point or two, and these sets are too small to show most of them. That is no
# evidence of a tie: the intervals leave room for a gain as well. PIE has many more images, and there the order is
# plain. The exceptions named with soft k-NN and with the SVM rest on cells that miss the paper, so they may be ours and
# not the methods'.

# %%
lab.judge("2dpca_on_pie", "maps_on_pie", margin=claim_margin)

# %% [markdown]
# ## Things to try
#
# - `visom_resolution = 0.1` on ORL puts more of ViSOM's nodes to work. Watch Figure 5; does the accuracy follow?
# - `block_size = 13` keeps a ninth of the dimensions. How much accuracy goes with them?
# - `map_size = 3` leaves nine kinds of block. Why is the soft vote still so good?
