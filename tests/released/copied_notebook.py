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
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier
from subspace_lab.notebook.faces import Settings, load_faces, protocols

from subspace_lab import LLE, LPP, CurvilinearCA, FisherNN, Isomap, LinearSVM, NearestNeighbor, SoftKNN
from subspace_lab.experiments import p_against_best, run, trials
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
from subspace_lab.report import COLOURS, NAMES, agreement_plot, misses, paper_layout
from subspace_lab.report.plots import panels, plain

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and CCA's order of updates.
profile: Profile = "paper"  # quick uses 3 random splits on ORL and 1 on PIE, not 10.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces.
ar_path: Folder = ""  # Your licensed copy of AR.
n_splits: Splits = None  # Random splits per cell; none leaves it to the profile.
train_sizes: Several[Count] = [3, 4, 5, 6]  # Training images per person, on ORL and your own faces.
n_components: Mapped[Count] = {"orl": 50, "yale": 50, "ar": 140, "pie": 100}  # Dimensions kept.
sigma: Mapped[Positive] = {"orl": 15, "yale": 30, "ar": 10, "pie": 20}  # Width of KPCA's Gaussian kernel.
n_neighbors: Mapped[Count] = {"orl": 24, "yale": 36, "ar": 36, "pie": 84}  # LLE's K.
radius: Mapped[Positive] = {"orl": 17, "yale": 30, "ar": 20, "pie": 25}  # Isomap's ε.
n_epochs: Mapped[Count] = {"orl": 30, "yale": 70, "ar": 10, "pie": 20}  # CCA's passes over the data.
transductive: bool = False  # Let the unsupervised reductions see the test images too.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = Lab("huang_yin/3_3_1_vectors", globals())
sets = load_faces(lab, datasets)
warnings.filterwarnings(
    "ignore", ".*neighbours together|.*other warnings"
)  # LPP keeps fewer directions, as explained below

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
classifiers = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(), "LDA": FisherNN(), "SVM": LinearSVM(C=100)}

# %% [markdown]
# ## The experiment
#
# These are the six reductions. The paper tuned one setting for each of four of them, per data set; its values are
# the defaults in the parameters cell.


# %%
def reducers(s):
    d = s.n_components
    return {
        "PCA": PCA(d, svd_solver="arpack"),
        "KPCA": KernelPCA(d, kernel="rbf", gamma=1 / (2 * s.sigma**2), eigen_solver="arpack"),
        "LPP": LPP(d, weight="cosine", supervised=True),
        "LLE": LLE(d, s.n_neighbors),
        "ISOMAP": Isomap(d, radius=s.radius),
        "CCA": CurvilinearCA(d, s.n_epochs, random_state=seed),
    }


given = dict(n_components=n_components, sigma=sigma, n_neighbors=n_neighbors, radius=radius, n_epochs=n_epochs)
tuned = {"KPCA": ["sigma"], "LLE": ["n_neighbors"], "ISOMAP": ["radius"], "CCA": ["n_epochs"]}

# %% [markdown]
# One task fits one reduction on one split and scores all four classifiers on it. `run` spreads the tasks over the
# processor's cores and caches each result, so the first run takes a few minutes and the next a few seconds. A cell
# whose settings you change is marked, and is no longer held against the paper.

# %%
tasks, cases = [], []
for faces in sets:
    repeats = lab.n_splits(paper=10, quick=1 if faces.name == "pie" else 3)
    for size, splits in protocols(faces, train_sizes, repeats, seed).items():
        s = Settings(faces, len(splits[0].train), **given)
        tags = dict(dataset=faces.name, train_per_subject=size, data=faces.origin)
        cases.append((faces, splits, s, tags))
        for method, reducer in reducers(s).items():
            same = s.as_published("n_components", *tuned.get(method, [])) and not transductive
            tasks += trials(
                faces.X, faces.y, splits, {method: reducer}, classifiers,
                transductive=transductive, as_published=same, **tags,
            )  # fmt: skip
scores = run(tasks)

# %% [markdown]
# ## Table 1
#
# The layout is the paper's. In each row the best method is bold, and the others carry the p-value of a test against
# it. The test is the paper's too, as far as its numbers reveal it: one-sided and unpaired.

# %%
row = ["dataset", "classifier", "train_per_subject"]
table1 = lab.score_table("table1", scores)
tests = p_against_best(scores, within=row)
caption = "Table 1. Correct classification (%): mean ± standard deviation over the splits (p-value)."
lab.table(paper_layout("huang_yin/table1", table1, tests), caption, values=tests)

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
lab.compare("table1", table1)

# %%
fig, ax = plt.subplots(figsize=(5.6, 5.4))
agreement_plot(ax, table1)
lab.figure(fig, "Every comparable cell of Table 1. Perfect agreement is the diagonal.", save="table1_agreement")

# %%
missed = misses("huang_yin/table1", table1)
if len(missed):
    lab.table(missed, "The cells that miss by more than 3 points.")

# %% [markdown]
# ### Why do cells miss?
#
# Three suspects can be tested on ORL, where splits are cheap. The first is luck: ten random splits leave the mean
# uncertain by up to a point, and since all cells of a training size share their splits, they are lucky or unlucky
# together. So we draw forty. The second is that the authors may have fitted the reductions on all images, which is
# the easy way with LLE and Isomap. The third is our soft vote; on small numbers $\log(1 + x) \approx x$, so if their
# features were scaled down, it became the city-block distance.

# %%
orl_cases = [case for case in cases if case[0].name == "orl"]
tasks = []
for faces, _, s, tags in orl_cases[:1] + orl_cases[1:][-1:]:
    [more] = protocols(faces, [tags["train_per_subject"]], lab.pick(40, 4), seed).values()
    three = {method: reducers(s)[method] for method in ("PCA", "LLE", "ISOMAP")}
    votes = {"NN": NearestNeighbor(), "soft kNN": SoftKNN(), "city block": KNeighborsClassifier(1, p=1)}
    tasks += trials(faces.X, faces.y, more, three, votes, variant="more splits", **tags)
    tasks += trials(faces.X, faces.y, more, three, votes, transductive=True, variant="and all images", **tags)
if tasks:
    keys = ["train_per_subject", "classifier", "method"]
    suspects = run(tasks).pivot_table("score", keys, "variant", sort=False)
    block = suspects.xs("city block", level="classifier", drop_level=False).rename({"city block": "soft kNN"})
    found = table1.query("dataset == 'orl'").set_index(keys)[["published", "ours"]].join(suspects, how="inner")
    found["more splits, city block"] = block["more splits"]
    found = found.sort_index(level=0, sort_remaining=False).rename_axis(["training images", "classifier", "method"])
    lab.table(found, "ORL (%), with one suspect changed after another.", orl_cases[0][0])
    gaps = found.drop(columns="published").sub(found.published, axis=0).mean()
    lab.say(
        f"In these cells we lie on average {gaps['ours']:+.1f} points from the paper. More splits make that "
        f"{gaps['more splits']:+.1f}, and fitting on all images as well {gaps['and all images']:+.1f}. The city-block "
        f"vote moves the soft k-NN cells by {(found['more splits, city block'] - found['more splits']).mean():+.1f}."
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
tasks = []
for faces, splits, s, tags in cases:
    if faces.name != "pie":
        sizes = [k for k in (2, 5, 10, 20) if k < len(splits[0].train)]
        graphs = {f"{k} neighbours": LPP(s.n_components, k, weight="cosine") for k in sizes}
        tasks += trials(faces.X, faces.y, splits, graphs | {"same person": reducers(s)["LPP"]}, **tags)
if tasks:
    graphs = run(tasks).astype({"train_per_subject": "Int64"})
    graphs = graphs.groupby(["dataset", "train_per_subject", "method"], sort=False, dropna=False).score.mean()
    printed = table1.query("method == 'LPP' and classifier == 'NN' and verdict != 'not comparable'")
    graphs = (
        graphs.unstack(sort=False).reset_index().merge(printed[["dataset", "train_per_subject", "published"]], "left")
    )
    graphs = graphs.replace({"dataset": NAMES}).set_index(["dataset", "train_per_subject"])
    lab.table(graphs.rename_axis(["data set", "training images"]), "LPP with NN (%), by the graph it is given.")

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
means = table1.dropna(subset="ours").pivot(index=row, columns="method", values="ours")
joined = {}
for faces, _, s, _ in cases:
    distances = pairwise_distances(faces.X[:: len(faces.X) // 2000 + 1])
    joined[faces.title] = {
        "radius ε": s.radius,
        "pairs within ε (%)": 100 * np.mean(distances[np.triu_indices(len(distances), 1)] <= s.radius),
        "largest gap from PCA (points)": (means.ISOMAP - means.PCA)[faces.name].abs().max(),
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
gain = means.drop(columns="PCA").sub(means.PCA, axis=0)[list(reducers(s))[1:]]
fig, axes = panels(len(sets), sharex=True, sharey=True)
for ax, faces in zip(axes, sets):
    ax.axvline(0, color=COLOURS["PCA"], linewidth=1)
    for place, (method, values) in enumerate(gain.loc[faces.name].items()):
        ax.scatter(values, place + np.linspace(-0.2, 0.2, len(values)), 18, COLOURS[method], alpha=0.8, linewidths=0)
    ax.set(title=plain(faces.title), xlabel="gain over PCA (points)")
axes[0].set_yticks(range(gain.shape[1]), gain.columns)
axes[0].invert_yaxis()
lab.figure(fig, "One dot for each row of Table 1. Dots to the right of the line beat PCA.")

# %%
wins = tests[tests.best].groupby("dataset", sort=False).method.value_counts()
leaders = {name: wins[name].idxmax() for name in wins.index.unique("dataset")}
if len(leaders) > 1:
    each = [
        f"{m} on {NAMES.get(name, 'your data')} ({wins[name, m]} of {wins[name].sum()})" for name, m in leaders.items()
    ]
    evidence = f"The most rows are won by {', '.join(each)}."
    lab.claim("No single method is best on every data set.", len(set(leaders.values())) > 1, evidence)
small = tests[(tests.dataset != "pie") & ~tests.best & (tests.method != "LPP")].dropna(subset="p_value")
if len(small):
    lab.claim(
        "Apart from LPP and PIE, most differences from the best method are not significant.",
        np.mean(small.p_value < 0.01) < 0.5,
        f"{np.sum(small.p_value < 0.01)} of {len(small)} reach the paper's threshold of p < 0.01.",
    )
best_mean = gain.mean().round(9)
lab.claim(
    "PCA does about as well as the nonlinear methods (we ask that none gains over 1 point on average).",
    best_mean.max() <= 1,
    f"Averaged over all rows, the gains over PCA are {', '.join(f'{m} {g:+.2f}' for m, g in best_mean.items())}.",
)

# %% [markdown]
# ## Things to try
#
# Set `datasets = ["orl"]` first, and each of these takes seconds.
#
# - `radius = 9` makes Isomap's graph local. Does real nonlinearity help it?
# - `n_components = 5` leaves little room. Do the nonlinear methods pull ahead when it is scarce?
# - `transductive = True` shows the reductions the test images, without labels. Which method gains most?
