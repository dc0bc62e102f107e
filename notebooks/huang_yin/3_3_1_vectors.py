# %% [markdown]
# # Huang & Yin 3.3.1: six reductions, four classifiers (Table 1)
#
# This is the paper's central experiment. Each face is reduced to a few dozen numbers by PCA or by one of five more
# elaborate methods, and then recognised by one of four classifiers. The paper finds that **no method is best
# throughout, that most differences are not significant, and that PCA keeps up with the rest**.
#
# **What the paper leaves open, and what we chose**, once for all data sets:
#
# - Reductions are fitted on the training images only, and then map the test images.
# - LPP's graph joins all images of one person. The paper calls its methods unsupervised, but its numbers fit this
#   graph.
# - The soft k-NN classifier has no formula in the paper. We use the city-block distance, because it fits.
# - CCA's output is turned by a random rotation, since its cost prefers none.
# - "LDA" is Fisher's directions at unit length followed by the nearest neighbour, and the SVM is linear.
#
# [Other readings](../beyond/readings.ipynb) shows what the rivals of each choice give. The methods themselves are
# explained in [section 2](2_methods.ipynb), and the data in [3.1](3_1_data.ipynb).

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances

from subspace_lab import LPP, NearestNeighbor, SoftKNN  # noqa: F401
from subspace_lab.experiments import gains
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
    Width,
)
from subspace_lab.papers import agreement_plot, huang_yin, p_against_best
from subspace_lab.papers.agreement import OUR_BASELINES
from subspace_lab.papers.huang_yin import TABLE1
from subspace_lab.report import NAMES, by_method, gain_over
from subspace_lab.report.plots import gain_panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and CCA's order of updates.
profile: Profile = "paper"  # quick uses 3 random splits on ORL and 1 on PIE, not 30 and 10.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces.
ar_path: Folder = ""  # Your licensed copy of AR.
n_splits: Splits = None  # Random splits per cell; none leaves it to the profile.
train_sizes: Several[Count] = [3, 4, 5, 6]  # Training images per person, on ORL and your own faces.
n_components: Mapped[Count] = {"orl": 50, "yale": 50, "ar": 140, "pie": 100}  # Dimensions kept.
sigma: Mapped[Width] = {"orl": 15, "yale": 30, "ar": 10, "pie": 20}  # Width of KPCA's Gaussian kernel.
n_neighbors: Mapped[Count] = {"orl": 24, "yale": 36, "ar": 36, "pie": 84}  # LLE's K.
radius: Mapped[Positive] = {"orl": 17, "yale": 30, "ar": 20, "pie": 25}  # Isomap's ε.
n_epochs: Mapped[Count] = {"orl": 30, "yale": 70, "ar": 10, "pie": 20}  # CCA's passes over the data.
transductive: bool = False  # Let the unsupervised reductions see the test images too.
own_methods: list[str] = []  # Further methods, each as "NAME=SOURCE:OBJECT".
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_3_1_vectors", profile, out_dir)
warnings.filterwarnings("ignore", ".*neighbours together|.*other warnings")  # with labels, LPP has few directions

# %% [markdown]
# ## The classifiers
#
# The nearest neighbour (NN) adds up squared differences, so one badly matched component can outweigh all the
# others. In the soft k-NN classifier each component has a vote of its own. As we read it, a test image
# $\mathbf{y}$ goes to the training image $\mathbf{y}_i$ at the least city-block distance,
#
# $$\sum_{k=1}^{d} |y_k - y_{ik}|.$$
#
# A case small enough to check by hand: A agrees with the query except for one wild component, and B is a little off
# everywhere.

# %%
known, names = np.array([[0, 0, 0, 7], [2, 2, 2, 2]]), ["A", "B"]
query = np.zeros((1, 4))

squares, sizes = np.sum((query - known) ** 2, axis=1), np.sum(np.abs(query - known), axis=1)
toy = pd.DataFrame([squares, sizes], ["NN", "soft k-NN"], names)
toy["picks"] = [rule.fit(known, names).predict(query)[0] for rule in (NearestNeighbor(), SoftKNN(vote="city-block"))]
lab.table(toy, "How far A and B are from the query for each classifier.", "a toy case", digits=0)

# %% [markdown]
# The wild component costs A the nearest neighbour's choice, but not the vote. Unlike NN, the vote depends on the axes:
# turn them, and it changes. The other two classifiers learn from the labels which directions matter.

# %%
lab.show_source(huang_yin.vector_classifiers)

# %% [markdown]
# ## The experiment
#
# These are the six reductions. The paper tuned one setting for each of four of them, per data set; its values are
# the defaults in the parameters cell.

# %%
lab.show_source(huang_yin.vector_methods)

# %% [markdown]
# A *case* is a data set with its splits and settings. Each reduction is fitted once per split, and scored with all
# four classifiers. The work is spread over the processor's cores and cached, so the first run takes a few minutes and
# the next a few seconds. A cell whose settings you change is marked, and is no longer held against the paper.
#
# On ORL we draw 30 splits where the paper has 10, so that a gap between us is its luck and not ours as well.


# %% tags=["experiment"]
def methods(settings):
    reducers = huang_yin.vector_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["LPP, no labels"] = LPP(settings.n_components, n_neighbors=2)
    return reducers


sets = lab.use(huang_yin.load_faces(datasets, data, ar_path))
chosen = dict(n_components=n_components, sigma=sigma, n_neighbors=n_neighbors, radius=radius, n_epochs=n_epochs)
cases = huang_yin.vector_cases(sets, train_sizes, seed, profile, n_splits, **chosen)
scores = TABLE1.run(cases, methods, huang_yin.vector_classifiers(), transductive, own_methods)
table1 = lab.score_table(TABLE1, scores)

# %% [markdown]
# ## Table 1
#
# The layout is the paper's. In each row the best method is bold, and the others carry the p-value of a test against
# it. The test is the paper's too, as far as its numbers reveal it: one-sided and unpaired.

# %%
tests = p_against_best(scores[~scores.method.isin(OUR_BASELINES)], within=TABLE1.row)
caption = "Table 1. Correct classification (%): mean ± standard deviation over the splits (p-value)."
lab.show_scores(TABLE1, table1, caption, tests)

# %% [markdown]
# Our spreads are standard deviations. The paper's carry that name, but behave like mean absolute deviations, which
# are smaller and so make its p-values smaller. The [second look](../beyond/second_look.ipynb) shows this. None of our
# verdicts rests on these p-values.
#
# ## Against the published table
#
# The rule was fixed in advance. A cell **matches** within 1 point or, with random splits, within the 95% range by
# which two such means differ by chance (never more than 3 points). It is **close** within 3 points.

# %%
lab.compare(TABLE1, table1)

# %%
fig, ax = plt.subplots(figsize=(5.6, 5.4))
agreement_plot(ax, table1)
lab.figure(fig, "Every comparable cell of Table 1. Perfect agreement is the diagonal.", sets, save="table1_agreement")

# %%
lab.show_misses(TABLE1, table1)

# %% [markdown]
# The misses gather in LLE's column on ORL, where we score lower. Those cells come back if the embedding is fitted on
# the test images too, as [other readings](../beyond/readings.ipynb) shows. We keep the table as it is, because a test
# image that helped to shape the reduction is no longer a fair test.
#
# ## Isomap with everything joined
#
# Isomap differs from PCA only through the pairs that are *not* joined by an edge, whose distance it measures along
# the graph. How many are there at the paper's radii?

# %%
gain = gain_over(by_method(table1, TABLE1.row, "ours"), "PCA")
joined = {}
for case in cases:
    faces, epsilon = case.dataset, case.settings.radius
    distances = pairwise_distances(faces.X[:: len(faces.X) // 2000 + 1])
    joined[faces.title] = {
        "radius ε": epsilon,
        "pairs within ε (%)": 100 * np.mean(distances[np.triu_indices(len(distances), 1)] <= epsilon),
        "largest gap from PCA (points)": gain.ISOMAP[faces.name].abs().max(),
    }
lab.table(pd.DataFrame(joined).T, "How local Isomap's graph is, among at most 2000 images per set.")

# %% [markdown]
# With all pairs joined, Isomap is classical scaling of Euclidean distances, and that is PCA. So the closer the
# middle column is to 100, the less this column of Table 1 says about nonlinearity.
#
# ## Three baselines that the paper lacks
#
# Is any reduction needed, does it matter which directions are kept, and does their scale matter? We add the raw
# pixels, a random projection of the same size, and PCA with every component scaled to unit variance (*whitened*).

# %%
lab.show_source(huang_yin.vector_baselines)
lab.show_gains(TABLE1, scores)

# %% [markdown]
# With the nearest neighbour the raw pixels do at least as well as PCA, so PCA saves room and adds no accuracy.
# Whitening hurts on ORL and helps on PIE. There the leading components are changes of light, and whitening takes away
# their weight: it gains about as much as the best of the elaborate methods.
#
# ## What the table shows
#
# Subtracting PCA's score, sample by sample, leaves what the paper is about: the gain from being more elaborate. Its
# interval allows for the luck of the images and of the splits; [the rule](../../docs/claims.md) says how.

# %%
with lab.optional():
    caption = "Mean gains over the rows, with 95% intervals; hollow where those include 0. LPP uses labels."
    lab.figure(gain_panels(gains(scores, "PCA"), "PCA"), caption, sets, save="table1_gains")

# %%
wins = tests[tests.best].replace({"dataset": NAMES})
lab.table(pd.crosstab(wins.dataset, wins.method).rename_axis(None), "How many rows of Table 1 each method wins.", sets)

# %% [markdown]
# As in the paper, no method wins on every set. But on ORL our CCA leads in every row, by about a point, where the
# paper's winners change from row to row. Its ten splits leave more to luck than our thirty, and its LLE and Isomap seem
# to have seen the test images. Here are its claims about each set. A gain below the margin does not count as beating.

# %%
lab.judge("pca_on_orl", "lpp_on_orl", "pca_on_yale", margin=claim_margin)

# %% [markdown]
# The paper reads Yale's large p-values as a tie. But eleven conditions, two of which are far harder than the rest,
# cannot tell a tie from a gain of several points.

# %%
lab.judge("pie_with_nn", "pie_with_svm", "pie_with_soft_vote", margin=claim_margin)

# %% [markdown]
# ## Things to try
#
# Set `datasets = ["orl"]` first, and each of these takes seconds.
#
# - `radius = 9` makes Isomap's graph local. Does real nonlinearity help it?
# - `n_components = 5` leaves little room. Do the nonlinear methods pull ahead when it is scarce?
# - `transductive = True` shows the reductions the test images, without labels. Which method gains most?
