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
# - Block PCA is one PCA per image, as the paper words it, with a fixed rule for the signs.
# - 2DPCA reduces the height. (The paper's "92 × 5 = 410" should read 460, and suggests this.)
# - In the soft k-NN classifier each block has one vote; for 2DPCA, each column of the image.
# - The growing map is rebuilt from a description: see [the maps](2_methods_maps.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from subspace_lab import NearestNeighbor, SoftKNN
from subspace_lab.experiments import evaluate
from subspace_lab.methods.blocks import sample_blocks
from subspace_lab.notebook import (
    Count,
    DataMode,
    FaceSets,
    Folder,
    LabBook,
    Mapped,
    Positive,
    Profile,
    Seed,
    Several,
    Splits,
    pick,
)
from subspace_lab.papers import agreement_plot, huang_yin, p_against_best
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.huang_yin import TABLE2
from subspace_lab.report import COLOURS, NAMES, by_method, gain_over, show_image

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and the order in which the maps see the blocks.
profile: Profile = "paper"  # quick uses 2 random splits on ORL and 1 on PIE, not 10.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces.
ar_path: Folder = ""  # Your licensed copy of AR.
n_splits: Splits = None  # Random splits per cell; none leaves it to the profile.
train_sizes: Several[Count] = [3, 4, 5, 6]  # Training images per person, on ORL and your own faces.
block_size: Mapped[Count] = 5  # Side of a block in pixels, at least 2. Neighbouring blocks share one line of pixels.
n_rows: Mapped[Count] = {"orl": 5, "yale": 7, "ar": 13, "pie": 15}  # Rows that 2DPCA keeps.
map_size: Mapped[Count] = {"orl": 30, "yale": 13, "ar": 18, "pie": 15}  # Nodes along a side of each map.
visom_resolution: Mapped[Positive] = {"orl": 0.35, "yale": 0.9, "ar": 0.5, "pie": 0.18}  # ViSOM's λ.
gvisom_resolution: Mapped[Positive] = {"orl": 0.48, "yale": 0.65, "ar": 0.56, "pie": 0.4}  # gViSOM's λ.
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

# %% [markdown]
# The splits are those of Table 1.


# %%
def methods(settings):
    reducers = huang_yin.block_methods(settings)
    # To add a method, give it a line like the next. Ours for images get images, and any other transformer gets rows.
    # reducers["PCA"] = PCA(50)
    return reducers


sets = lab.use(huang_yin.load_faces(datasets, data, ar_path, images_only=True))
sizes = dict(block_size=block_size, n_rows=n_rows, map_size=map_size)
resolutions = dict(visom_resolution=visom_resolution, gvisom_resolution=gvisom_resolution)
cases = huang_yin.block_cases(sets, train_sizes, seed, profile, n_splits, **sizes, **resolutions)
scores = TABLE2.run(cases, methods, huang_yin.block_classifiers)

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
table2 = lab.score_table(TABLE2, scores)
tests = p_against_best(scores, within=TABLE2.row)
caption = "Table 2. Correct classification (%): mean ± standard deviation over the splits (p-value against the best)."
lab.show_scores(TABLE2, table2, caption, tests)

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
# ## Looking into the misses
#
# The choices listed at the top are the first suspects. We try the other reading of each, on every data set alike:
# one basis for all images in block PCA, the width in 2DPCA, positions between the nodes (Eq. 16) for ViSOM, and a
# second form of the soft vote. That form is Tan et al.'s as we recall it: each voter gives training image $i$ the
# confidence $\log(1 + d_{best}) / \log(1 + d_i)$, and the largest total wins.


# %%
class ConfidenceVote(ClassifierMixin, BaseEstimator):
    def __init__(self, group_size=2):
        self.group_size = group_size

    def fit(self, X, y):
        self.voters_, self.y_ = X.reshape(len(X), -1, self.group_size).T.copy(), y
        return self

    def predict(self, X):
        totals = []
        for x in X.reshape(len(X), -1, self.group_size):
            logs = np.log1p(np.sqrt(np.sum((self.voters_ - x.T[..., None]) ** 2, axis=0))) + 1e-6
            totals.append(np.sum(logs.min(axis=1, keepdims=True) / logs, axis=0))
        return self.y_[np.argmax(totals, axis=1)]


def transposed(images):
    return images.transpose(0, 2, 1)


def our_readings(settings):
    ours = huang_yin.block_methods(settings)
    return {
        "2DPCA, height (ours)": ours["2DPCA"],
        "BPCA, per image (ours)": ours["BPCA"],
        "ViSOM, nodes (ours)": ours["ViSOM"],
    }


def other_readings(settings):
    ours = huang_yin.block_methods(settings)
    return {
        "2DPCA, width": make_pipeline(FunctionTransformer(transposed), ours["2DPCA"]),
        "BPCA, one basis": ours["BPCA"].set_params(shared=True),
        "ViSOM, between nodes": ours["ViSOM"].set_params(estimator__interpolate=True),
    }


def our_votes(reducer):
    return {"NN": NearestNeighbor(), "soft kNN": SoftKNN(huang_yin.voter_size(reducer))}


def all_votes(reducer):
    return our_votes(reducer) | {"other vote": ConfidenceVote(huang_yin.voter_size(reducer))}


# %% [markdown]
# To keep this cheap it uses one training size on ORL, at most two random splits, and at most 300 test images of
# each. So read it for the *changes* between a choice and its alternative, not for the level.

# %%
last_of_each = {case.dataset.name: case for case in cases}.values()
cheap = [huang_yin.cheaper(case, n_splits=pick(profile, paper=2, quick=1), n_test=300) for case in last_of_each]
tried = pd.concat([evaluate(cheap, our_readings, all_votes), evaluate(cheap, other_readings, our_votes)])
tried["reducer"] = tried.method.str.partition(",")[0]
variants = by_method(
    tried.replace({"dataset": NAMES}).sort_values("reducer", kind="stable"), ["dataset", "classifier"]
).T
lab.table(variants.rename_axis(None), "Accuracy (%) under each reading.", sets, digits=1)

reducer_of = tried.groupby("method").reducer.first()[variants.index]
moves = variants.groupby(reducer_of).max() - variants.groupby(reducer_of).min()
lab.say(f"One change of reading in the reducer moves a cell by up to {moves.max(axis=None):.1f} points.")

# %% [markdown]
# Yale's splits are fixed and were all used, so there the readings can be held against the paper itself.

# %%
with lab.optional():
    judged = comparable(table2, dataset="yale", classifier=["NN", "soft kNN"])
    printed = by_method(judged, "classifier", "published")
    gaps = {
        name: variants["Yale"].loc[name] - printed[reducer]
        for name, reducer in reducer_of.items()
        if reducer in printed
    }
    gaps = pd.DataFrame(gaps).T[printed.index]
    lab.table(gaps, "Yale: each reading minus the published value (points).", judged)

# %% [markdown]
# Where a miss is no larger than such a move, the paper's description is too short to pin the cell down. Which
# reading the authors used stays unknown, and we do not switch readings cell by cell to get closer.
#
# ## What the table shows

# %%
means = by_method(table2, TABLE2.row, "ours").round(9)
maps_lead = means[["SOM", "ViSOM", "gViSOM"]].max(axis=1) - means[["2DPCA", "BPCA"]].max(axis=1)
lab.claim(
    "The maps beat the PCA variants in most cases.",
    np.mean(maps_lead > 0) > 0.5,
    f"The best map leads the better PCA variant in {np.sum(maps_lead > 0)} of {len(means)} rows, and the median "
    f"difference is {maps_lead.median():+.2f} points.",
)
metric_lead = means[["ViSOM", "gViSOM"]].mean(axis=1) - means.SOM
lab.claim(
    "Keeping distances (ViSOM, gViSOM) improves on the plain SOM.",
    np.mean(metric_lead > 0) > 0.5,
    f"Their mean is above the SOM in {np.sum(metric_lead > 0)} of {len(means)} rows, and the median difference is "
    f"{metric_lead.median():+.2f} points.",
)
if "pie" in means.index:
    lead = -gain_over(means.loc["pie"], "2DPCA").max(axis=1)
    evidence = f"It leads the next method by {lead.min():.1f} to {lead.max():.1f} points, depending on the classifier."
    lab.claim("On PIE, 2DPCA is best.", lead.min() > 0, evidence)

# %% [markdown]
# ## Things to try
#
# - `visom_resolution = 0.1` on ORL puts more of ViSOM's nodes to work. Watch Figure 5; does the accuracy follow?
# - `block_size = 13` keeps a ninth of the dimensions. How much accuracy goes with them?
# - `map_size = 3` leaves nine kinds of block. Why is the soft vote still so good?
