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

from subspace_lab import SOM, BlockMap, BlockPCA, GrowingViSOM, LinearSVM, NearestNeighbor, SoftKNN, TwoDPCA, ViSOM
from subspace_lab.experiments import Split, p_against_best, run, trials
from subspace_lab.methods.blocks import sample_blocks
from subspace_lab.notebook import (
    Count,
    DataMode,
    FaceSets,
    Folder,
    Lab,
    Mapped,
    Positive,
    Profile,
    Seed,
    Several,
    Splits,
)
from subspace_lab.notebook.faces import Settings, load_faces, protocols
from subspace_lab.report import COLOURS, NAMES, agreement_plot, misses, paper_layout, show_image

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
lab = Lab("huang_yin/3_3_2_blocks", globals())
sets = load_faces(lab, datasets, full_size=True)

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
# Those are the paper's numbers for ORL, Yale, AR and PIE. Here are the five reducers, with the settings that each
# depends on.


# %%
def reducers(s):
    shape = (s.map_size, s.map_size)
    return {
        "2DPCA": TwoDPCA(s.n_rows),
        "BPCA": BlockPCA(s.block_size, n_components=2),
        "SOM": BlockMap(SOM(shape, random_state=seed), s.block_size),
        "ViSOM": BlockMap(ViSOM(shape, s.visom_resolution, random_state=seed, interpolate=False), s.block_size),
        "gViSOM": BlockMap(
            GrowingViSOM(shape, s.gvisom_resolution, random_state=seed, interpolate=False), s.block_size
        ),
    }


depends_on = {
    "2DPCA": ["n_rows"],
    "BPCA": ["block_size"],
    "SOM": ["block_size", "map_size"],
    "ViSOM": ["block_size", "map_size", "visom_resolution"],
    "gViSOM": ["block_size", "map_size", "gvisom_resolution"],
}
given = {name: globals()[name] for names in depends_on.values() for name in names}

cases = []
for faces in sets:
    repeats = lab.n_splits(paper=10, quick=1 if faces.name == "pie" else 2)
    for size, splits in protocols(faces, train_sizes, repeats, seed).items():
        tags = dict(dataset=faces.name, train_per_subject=size, data=faces.origin)
        cases.append((faces, splits, Settings(faces, len(splits[0].train), **given), tags))

# %% [markdown]
# ## Figure 5: what the reducers make of a face
#
# We train on one split and pass a test image through. Below its two feature faces is the trained map, drawn over
# the blocks that it learned from, in the plane of their first two principal components.

# %%
faces, splits, s, _ = cases[0]
training, face = faces.images[splits[0].train], faces.images[splits[0].test[:1]]
fitted = {name: reducer.fit(training) for name, reducer in reducers(s).items() if name != "2DPCA"}

blocks = sample_blocks(training, s.block_size).reshape(-1, s.block_size**2)
blocks = blocks[:: len(blocks) // 4000 + 1]
plane = PCA(2, svd_solver="full").fit(blocks)
grid_shape = sample_blocks(face, s.block_size).shape[1:3]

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
    gaps = np.concatenate([np.linalg.norm(np.diff(trained.weights_, axis=a), axis=2).ravel() for a in (0, 1)])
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
#
# The splits are those of Table 1. There is no LDA classifier here, because the features outnumber the images.

# %%
tasks = []
for faces, splits, s, tags in cases:
    for method, reducer in reducers(s).items():
        voter = s.n_rows if method == "2DPCA" else 2
        classifiers = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(group_size=voter), "SVM": LinearSVM(C=100)}
        same = s.as_published(*depends_on[method])
        tasks += trials(faces.images, faces.y, splits, {method: reducer}, classifiers, as_published=same, **tags)
scores = run(tasks)

row = ["dataset", "classifier", "train_per_subject"]
table2 = lab.score_table("table2", scores)
tests = p_against_best(scores, within=row)
caption = "Table 2. Correct classification (%): mean ± standard deviation over the splits (p-value against the best)."
lab.table(paper_layout("huang_yin/table2", table2, tests), caption, values=tests)

# %% [markdown]
# ## Against the published table
#
# The rule for a match, and the test behind the p-values, are as in [Table 1](3_3_1_vectors.ipynb).

# %%
lab.compare("table2", table2)
fig, ax = plt.subplots(figsize=(5.6, 5.4))
agreement_plot(ax, table2)
lab.figure(fig, "Every comparable cell of Table 2. Perfect agreement is the diagonal.", save="table2_agreement")

# %%
missed = misses("huang_yin/table2", table2)
if len(missed):
    lab.table(missed, "The cells that miss by more than 3 points.")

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


# %% [markdown]
# To keep this cheap it uses one training size on ORL, at most two random splits, and at most 300 test images of
# each. So read it for the *changes* between a choice and its alternative, not for the level.

# %%
tasks = []
for faces, splits, s, tags in {case[0].name: case for case in cases}.values():
    few = splits if faces.name in ("yale", "ar") else splits[: lab.pick(2, 1)]
    few = [Split(split.train, split.test[:: len(split.test) // 301 + 1]) for split in few]
    chosen = reducers(s)
    readings = {
        "2DPCA, height (ours)": chosen["2DPCA"],
        "2DPCA, width": make_pipeline(FunctionTransformer(transposed), TwoDPCA(s.n_rows)),
        "BPCA, per image (ours)": chosen["BPCA"],
        "BPCA, one basis": BlockPCA(s.block_size, shared=True),
        "ViSOM, nodes (ours)": chosen["ViSOM"],
        "ViSOM, between nodes": reducers(s)["ViSOM"].set_params(estimator__interpolate=True),
    }
    for name, reducer in readings.items():
        voter = s.n_rows if name.startswith("2DPCA") else 2
        votes = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(voter)}
        if name.endswith("(ours)"):
            votes["other vote"] = ConfidenceVote(voter)
        tasks += trials(faces.images, faces.y, few, {name: reducer}, votes, **tags)
variants = run(tasks).replace({"dataset": NAMES})
variants = variants.pivot_table("score", "method", ["dataset", "classifier"], sort=False)
variants = variants[[(name, vote) for name in variants.columns.unique(0) for vote in variants.columns.unique(1)]]
lab.table(variants.rename_axis(None), "Accuracy (%) under each reading.", digits=1)
moves = variants.groupby(lambda name: name.split(",")[0]).apply(lambda rows: rows.max() - rows.min())
lab.say(f"One change of reading in the reducer moves a cell by up to {moves.max(axis=None):.1f} points.")

# %% [markdown]
# Yale's splits are fixed and were all used, so there the readings can be held against the paper itself.

# %%
judged = table2.query("dataset == 'yale' and verdict in ['match', 'close', 'differs']")
if len(judged) == 15:
    printed = judged.pivot(index="method", columns="classifier", values="published")
    gaps = variants["Yale"][["NN", "soft kNN"]].apply(lambda row: row - printed.loc[row.name.split(",")[0]], axis=1)
    lab.table(gaps[["NN", "soft kNN"]].rename_axis(None), "Yale: each reading minus the published value (points).")

# %% [markdown]
# Where a miss is no larger than such a move, the paper's description is too short to pin the cell down. Which
# reading the authors used stays unknown, and we do not switch readings cell by cell to get closer.
#
# ## What the table shows

# %%
means = table2.dropna(subset="ours").pivot(index=row, columns="method", values="ours").round(9)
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
if "pie" in datasets:
    lead = means.loc["pie", "2DPCA"] - means.loc["pie"].drop(columns="2DPCA").max(axis=1)
    evidence = f"It leads the next method by {lead.min():.1f} to {lead.max():.1f} points, depending on the classifier."
    lab.claim("On PIE, 2DPCA is best.", lead.min() > 0, evidence)

# %% [markdown]
# ## Things to try
#
# - `visom_resolution = 0.1` on ORL puts more of ViSOM's nodes to work. Watch Figure 5; does the accuracy follow?
# - `block_size = 13` keeps a ninth of the dimensions. How much accuracy goes with them?
# - `map_size = 3` leaves nine kinds of block. Why is the soft vote still so good?
