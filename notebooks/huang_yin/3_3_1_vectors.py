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
#   graph; we show both below.
# - The soft k-NN classifier has no formula in the paper. Ours was picked among six because it fits ORL.
# - "LDA" is Fisher's directions at unit length followed by the nearest neighbour, and the SVM is linear.
#
# The methods themselves are explained in [section 2](2_methods.ipynb), and the data in [3.1](3_1_data.ipynb).

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier

from subspace_lab import LPP, NearestNeighbor, SoftKNN
from subspace_lab.experiments import evaluate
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
    Width,
    pick,
    require,
)
from subspace_lab.papers import agreement_plot, huang_yin, p_against_best
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.huang_yin import TABLE1
from subspace_lab.report import COLOURS, NAMES, by_method, gain_over
from subspace_lab.report.plots import panels, plain
from subspace_lab.report.tables import listed, titled

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and CCA's order of updates.
profile: Profile = "paper"  # quick uses 3 random splits on ORL and 1 on PIE, not 10.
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
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_3_1_vectors", profile, out_dir)
warnings.filterwarnings("ignore", ".*neighbours together|.*other warnings")  # LPP keeps fewer directions; see below

# %% [markdown]
# ## The classifiers
#
# The nearest neighbour (NN) adds up squared differences, so one badly matched component can outweigh all the
# others. In the soft k-NN classifier each component has a vote of limited weight. As we read it, a test image
# $\mathbf{y}$ goes to the training image $\mathbf{y}_i$ that minimises
#
# $$\sum_{k=1}^{d} \log\bigl(1 + |y_k - y_{ik}|\bigr).$$
#
# A case small enough to check by hand: A agrees with the query except for one wild component, and B is a little off
# everywhere.

# %%
known = np.array([[0, 0, 0, 9], [2, 2, 2, 2]])  # A and B
query = np.zeros((1, 4))

squares = np.sum((query - known) ** 2, axis=1)  # 81 and 16
votes = np.sum(np.log(1 + np.abs(query - known)), axis=1)  # log 10 and log 81

assert NearestNeighbor().fit(known, [0, 1]).predict(query) == squares.argmin() == 1
assert SoftKNN().fit(known, [0, 1]).predict(query) == votes.argmin() == 0

# %% [markdown]
# NN picks B and the soft vote picks A. (Tan et al., whom the paper cites, vote with blocks of the image. Their
# formula as we recall it divides by each voter's best distance, which for a single component is nearly always
# close to zero; that is why we do not use it.) The other two classifiers learn from the labels which directions
# matter.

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


# %%
def methods(settings):
    reducers = huang_yin.vector_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["LPP, no labels"] = LPP(settings.n_components, n_neighbors=2)
    return reducers


sets = lab.use(huang_yin.load_faces(datasets, data, ar_path))
chosen = dict(n_components=n_components, sigma=sigma, n_neighbors=n_neighbors, radius=radius, n_epochs=n_epochs)
cases = huang_yin.vector_cases(sets, train_sizes, seed, profile, n_splits, **chosen)
scores = TABLE1.run(cases, methods, huang_yin.vector_classifiers(), transductive)

# %% [markdown]
# ## Table 1
#
# The layout is the paper's. In each row the best method is bold, and the others carry the p-value of a test against
# it. The test is the paper's too, as far as its numbers reveal it: one-sided and unpaired.

# %%
table1 = lab.score_table(TABLE1, scores)
tests = p_against_best(scores, within=TABLE1.row)
caption = "Table 1. Correct classification (%): mean ± standard deviation over the splits (p-value)."
lab.show_scores(TABLE1, table1, caption, tests)

# %% [markdown]
# Our spreads are standard deviations. The paper's carry that name, but behave like mean absolute deviations, which
# are smaller and so make its p-values smaller. The [second look](../beyond/second_look.ipynb) shows this, and
# repeats the tests properly.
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
# ### Why do cells miss?
#
# Three suspects can be tested on ORL, where splits are cheap. The first is luck: ten random splits leave the mean
# uncertain by up to a point, and since all cells of a training size share their splits, they are lucky or unlucky
# together. So we draw forty. The second is that the authors may have fitted the reductions on all images, which is
# the easy way with LLE and Isomap. The third is our soft vote; on small numbers $\log(1 + x) \approx x$, so if their
# features were scaled down, it became the city-block distance.


# %%
def suspects(settings):
    return {name: huang_yin.vector_methods(settings)[name] for name in ("PCA", "LLE", "ISOMAP")}


with lab.optional():
    keys = ["train_per_subject", "classifier", "method"]
    found = comparable(table1, dataset="orl", method=["PCA", "LLE", "ISOMAP"], classifier=["NN", "soft kNN"])
    require(found.classifier.nunique() == 2, "the paper's NN and soft k-NN")
    [orl] = [faces for faces in sets if faces.name == "orl"]
    sizes = [found.train_per_subject.min(), found.train_per_subject.max()]
    more = huang_yin.cases(huang_yin.shrunk(orl), sizes, pick(profile, paper=40, quick=4), seed)
    votes = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(), "city block": KNeighborsClassifier(1, p=1)}
    on_training = evaluate(more, suspects, votes).groupby(keys).score.mean()
    on_all = evaluate(more, suspects, votes, transductive=True).groupby(keys).score.mean()

    found = found[found.train_per_subject.isin(sizes)].sort_values("train_per_subject", kind="stable")
    found = found.set_index(keys)[["published", "ours"]]
    found["more splits"] = on_training
    found["and all images"] = on_all
    found["more splits, city block"] = on_training.loc[:, ["city block"]].rename({"city block": "soft kNN"})
    lab.table(titled(found), "ORL (%), with one suspect changed after another.", orl)
    gaps = gain_over(found, "published").mean()
    city_block = (found["more splits, city block"] - found["more splits"]).mean()
    lab.say(
        f"In these cells we lie on average {gaps['ours']:+.1f} points from the paper. More splits make that "
        f"{gaps['more splits']:+.1f}, and fitting on all images as well {gaps['and all images']:+.1f}. The city-block "
        f"vote moves the soft k-NN cells by {city_block:+.1f}."
    )

# %% [markdown]
# These are measurements of what *could* explain a miss; what the authors did remains unknown. We keep the table as
# it is, because a test image that helped to shape the reduction is no longer a fair test. For a miss with CCA or
# the SVM the cause is unknown: the paper gives neither CCA's weighting function and its way to place new points, nor
# the SVM's kernel and cost. On Yale, note that one test image is worth 0.6 points.
#
# ## Two columns that are not what they seem
#
# ### LPP with and without labels
#
# Section 2.4 builds LPP's graph from neighbourhoods. Here is that reading, for several sizes of neighbourhood,
# beside the same-person graph of our table. PIE is left out to save time.


# %%
def graphs(settings):
    d = settings.n_components
    by_neighbours = {f"{k} neighbours": LPP(d, k, weight="cosine") for k in (2, 5, 10, 20)}
    return by_neighbours | {"same person": huang_yin.vector_methods(settings)["LPP"]}


with lab.optional():
    small = [case for case in cases if case.dataset.name != "pie" and len(case.splits[0].train) > 20]
    by_graph = by_method(evaluate(small, graphs), ["dataset", "train_per_subject"])
    printed = table1.query("method == 'LPP' and classifier == 'NN' and verdict != 'not comparable'")
    by_graph = by_graph.reset_index().merge(printed[["dataset", "train_per_subject", "published"]], "left")
    lab.table(
        titled(by_graph.set_index(["dataset", "train_per_subject"])), "LPP with NN (%), by the graph it is given."
    )

# %% [markdown]
# Compare the last two columns with the rest. That the authors used labels is an inference from these numbers, not
# something they say. With labels LPP also keeps fewer directions than the others, one less than the number of
# people.
#
# ### Isomap with everything joined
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
# ## What the table shows
#
# Subtracting PCA's score in each row leaves what the paper is about: the gain from being more elaborate.

# %%
fig, axes = panels(len(sets), sharex=True, sharey=True)
for ax, faces in zip(axes, sets):
    ax.axvline(0, color=COLOURS["PCA"], linewidth=1)
    for place, (method, values) in enumerate(gain.loc[faces.name].items()):
        ax.scatter(values, place + np.linspace(-0.2, 0.2, len(values)), 18, COLOURS[method], alpha=0.8, linewidths=0)
    ax.set(title=plain(faces.title), xlabel="gain over PCA (points)")
axes[0].set_yticks(range(gain.shape[1]), map(plain, gain.columns))
axes[0].invert_yaxis()
lab.figure(fig, "One dot for each row of Table 1. Dots to the right of the line beat PCA.", sets)

# %%
wins = tests[tests.best].groupby("dataset", sort=False).method.value_counts()
leaders = {name: wins[name].idxmax() for name in wins.index.unique("dataset")}
if len(leaders) > 1:
    each = [
        f"{method} on {NAMES.get(name, 'your data')} ({wins[name, method]} of {wins[name].sum()})"
        for name, method in leaders.items()
    ]
    evidence = f"The most rows are won by {', '.join(each)}."
    lab.claim("No single method is best on every data set.", len(set(leaders.values())) > 1, evidence)
behind = tests[(tests.dataset != "pie") & ~tests.best & (tests.method != "LPP")].dropna(subset="p_value")
if len(behind):
    lab.claim(
        "Apart from LPP and PIE, most differences from the best method are not significant.",
        np.mean(behind.p_value < 0.01) < 0.5,
        f"{np.sum(behind.p_value < 0.01)} of {len(behind)} reach the paper's threshold of p < 0.01.",
    )
mean_gain = gain.mean().round(9)
lab.claim(
    "PCA does about as well as the nonlinear methods (we ask that none gains over 1 point on average).",
    mean_gain.max() <= 1,
    f"Averaged over all rows, the gains over PCA are {listed(mean_gain)}.",
)

# %% [markdown]
# ## Things to try
#
# Set `datasets = ["orl"]` first, and each of these takes seconds.
#
# - `radius = 9` makes Isomap's graph local. Does real nonlinearity help it?
# - `n_components = 5` leaves little room. Do the nonlinear methods pull ahead when it is scarce?
# - `transductive = True` shows the reductions the test images, without labels. Which method gains most?
