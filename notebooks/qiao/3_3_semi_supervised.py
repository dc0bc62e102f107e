# %% [markdown]
# # Qiao, Zhang & Chen 3.3: one labelled face per person (Eqs. 8 and 9, Table 3)
#
# You have one labelled photograph of each of 68 people, and many unlabelled ones. Can those help you to recognise new
# photographs? SDA uses them to build a graph of neighbours. The paper finds that **GPDA, which has no graph, does at
# least as well, and far better when the unlabelled images are few**.

# %% [markdown] tags=["reference"]
# *In the reference run:* We find the same, but explain it differently. Most of GPDA's lead comes from *whitening*,
# which scales down the few strong directions in which the light varies. Whitening alone, with no unlabelled image,
# beats the whole table.

# %% [markdown]
# You need [SDA and GPDA](2_methods.ipynb) and [the faces](3_1_data.ipynb). Scores here are **errors**, so lower is
# better. [Two of our choices](../../docs/departures.md), unit-length images and a PCA step on all training images, were
# made because they fit Table 3.

# %% tags=["hide-input"]
import warnings

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from scipy import linalg
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from subspace_lab.data import load
from subspace_lab.experiments import at_best_dimension, error_curves
from subspace_lab.methods import GPDA, SDA, CompactSDA, knn_graph
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Names,
    NonNegative,
    Profile,
    Seed,
    Several,
    Splits,
    Whole,
    check,
    checked,
    require,
)
from subspace_lab.papers import JUDGED, OUR_BASELINES, comparable, qiao
from subspace_lab.papers.qiao import TABLE3
from subspace_lab.report import (
    BLACK,
    COLOURS,
    GREEN,
    GREY,
    MARKERS,
    ORANGE,
    SKY,
    by_method,
    legend_above,
    literal,
    panel_grid,
    plot_mean,
    show_mistakes,
    titled,
    with_spread,
)

# %% tags=["parameters"]
# Fixes the random partitions.
seed: Seed = 0
# quick uses 2 partitions, not 30.
profile: Profile = "paper"
# auto falls back on labelled stand-ins where the real data cannot be had.
data: DataMode = "auto"
# Names, or paths to your own data. Table 3 is made from the first.
datasets: Several[str] = ["pie-frontal"]
# Random partitions per cell; none leaves it to the profile.
n_splits: Splits = None
# Unlabelled images per person, at most 29.
unlabelled: Several[Whole] = [1, 4, 9, 19, 29]
# SDA's weight on the graph.
alpha: NonNegative = 0.1
# SDA's weight on the length of a direction.
beta: NonNegative = 0.01
# k of the cosine graph.
n_neighbors: Count = 2
# Scale every image to unit length.
unit_length: bool = True
# Further methods, each as "NAME=SOURCE:OBJECT".
own_methods: list[str] = []
# The table's columns, from all the library's methods; empty means the usual ones.
only: Names = []
# The method that gains are measured against; empty means GPDA.
baseline: str = ""
# Points that a method may gain and still count as not beating another.
claim_margin: NonNegative = 2.0
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% tags=["hide-input"]
lab = LabBook("qiao/3_3_semi_supervised", profile, out_dir)
check(Seed, seed=seed)
# With one label per class, scikit-learn suspects a regression problem.
warnings.filterwarnings("ignore", "The number of unique classes")


def show(**arrays):
    for name, array in arrays.items():
        rounded = np.round(array, 2) + 0.0  # adding 0 turns -0 into 0
        text = np.array2string(rounded, prefix=f"{name} = ", suppress_small=True)
        print(name, "=", text)


# %% [markdown]
# ## With one label per class, LDA has nothing to say
#
# Take a toy case of three people, each under seven lights and with one label. An "image" has two features that vary:
# the direction of the light, and a trait that tells the people apart. A third is large and constant, like the average
# face. It makes the *cosine* between images, by which SDA picks neighbours, rank them much as distance does.


# %%
def three_people(lights):
    """Rows of (light, trait, constant), their labels, and whom they show."""
    X = np.array([[light, trait, 100] for trait in (-2.5, 0, 2.5) for light in lights])
    person = np.repeat([0, 1, 2], len(lights))
    has_label = X[:, 0] == np.array([-3, 3, -3])[person]
    noise = np.random.RandomState(seed).normal(0, 0.1, (len(X), 2))
    X[~has_label, :2] += noise[~has_label]
    return X, np.where(has_label, person, -1), person


X, y, person = three_people([-3, -2, -1, 0, 1, 2, 3])
labelled = X[y >= 0, :2] - X[y >= 0, :2].mean(axis=0)
St = labelled.T @ labelled
Sb = sum(np.outer(mean, mean) for mean in labelled)  # each row is its class's mean
show(labelled=labelled, St=St, Sb=Sb, eigenvalues=linalg.eigvalsh(Sb, St))

# %% [markdown]
# A class with one sample has no spread, so $S_b = S_t$ and Fisher's quotient is 1 in every direction. Only the
# unlabelled images can tell the trait from the light.
#
# ## Compact SDA (Eq. 8)
#
# Put $S_b = S_t$ into SDA's eigenproblem, leave out the ridge, and collect the terms with $S_t$:
#
# $$S_t \mathbf{w} = \lambda (S_t + \alpha X^\top L X) \mathbf{w}
# \quad\Longleftrightarrow\quad
# S_t \mathbf{w} = \frac{\alpha\lambda}{1 - \lambda}\, X^\top L X \mathbf{w}.$$
#
# The fraction grows with $\lambda$, so the same eigenvectors come in the same order whatever $\alpha$ is. The paper
# calls what remains *compact SDA*:
#
# $$W^{\text{SDA}} = \arg\max_W \frac{\operatorname{tr}(W^\top S_t W)}{\operatorname{tr}(W^\top X^\top L X W)} \tag{8}$$
#
# In words: **spread the labelled images out, and keep the graph's edges short.** The edges stand in for the
# within-class scatter that we cannot measure. We join each image to its two nearest, with the cosine as the weight.

# %%
S = knn_graph(X, 2, "cosine").toarray()
L = np.diag(S.sum(axis=1)) - S
centred = X[:, :2] - X[:, :2].mean(axis=0)
R = centred.T @ L @ centred

values, W = linalg.eigh(St, R)  # Eq. 8; the largest eigenvalue comes last
show(R=R, eigenvalues=values[::-1], w=np.abs(W[:, -1]) / linalg.norm(W[:, -1]))

compact = CompactSDA(n_neighbors=2).fit(X, y)
show(library_eigenvalues=compact.eigenvalues_, w=np.abs(compact.components_[0, :2]))

# %% [markdown]
# The edges run from one light to the next, so $R = X^\top L X$ is large for the light and small for the trait. The
# first direction is therefore the trait, and `CompactSDA` agrees. (We print its entries without their signs.)
#
# ### Where it fails
#
# Now keep only the two outermost lights, so that each person has one unlabelled image.

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.3), sharey=True)
for ax, lights in zip(axes, [range(-3, 4), [-3, 3]]):
    P, labels, owner = three_people(lights)
    fitted = CompactSDA(n_neighbors=2).fit(P, labels)
    P = P[:, :2]
    for i, (colour, marker) in enumerate([(SKY, "o"), (ORANGE, "^"), (GREEN, "s")]):
        ax.scatter(*P[owner == i].T, 25, colour, marker=marker, label=f"person {i}")
    ax.scatter(*P[labels >= 0].T, 150, "none", edgecolors=BLACK, label="labelled")
    edges = np.argwhere(np.triu(fitted.graph_.toarray()))
    ax.add_collection(LineCollection(P[edges], colors=GREY, zorder=0, label="edge"))
    ax.axline((0, 0), fitted.components_[0, :2], color=BLACK, label="direction")
    ax.set(title=f"{len(lights) - 1} unlabelled per person", xlabel="light")
    ax.set(xlim=(-4, 4), ylim=(-3.3, 3.3), aspect="equal")
axes[0].set_ylabel("trait")
legend_above(fig)
caption = "Three people, with the graph and compact SDA's first direction."
lab.figure(fig, caption, "a toy case")

# %% [markdown]
# On the right an image's nearest neighbours are other people under the same light, so the method discards the trait and
# keeps the light. **Expect compact SDA to fail when a change of light moves an image further than a change of person,
# and no images lie in between.**
#
# ## GPDA with one label per class (Eq. 9)
#
# The same step removes $\alpha$ from GPDA. With $S_b = S_t$ its eigenproblem is
#
# $$(S_t + \alpha X^\top X) \mathbf{w} = \lambda S_t \mathbf{w}
# \quad\Longleftrightarrow\quad
# X^\top X \mathbf{w} = \frac{\lambda - 1}{\alpha}\, S_t \mathbf{w},$$
#
# $$W^{\text{GPDA}} = \arg\max_W \frac{\operatorname{tr}(W^\top X^\top X W)}{\operatorname{tr}(W^\top S_t W)}. \tag{9}$$

# %%
values, W = linalg.eigh(centred.T @ centred, St)  # Eq. 9
show(A=centred.T @ centred, eigenvalues=values[::-1])
show(w=np.abs(W[:, -1]) / linalg.norm(W[:, -1]))
for a in (0.1, 10):
    print(f"GPDA with α = {a}:", end=" ")
    show(w=np.abs(GPDA(alpha=a).fit(X, y).components_[0, :2]))

# %% [markdown]
# `GPDA` finds the trait for either $\alpha$, but by luck. With seven images per label, typical labelled images would
# make the quotient 7 in every direction. It is lower for the light only because our three labels sit at extreme lights.
# So Eq. 9 ranks directions by accidents of which images got a label. Yet in the paper this method wins.
#
# ## One partition by hand
#
# We take the first partition with four unlabelled images per person. Each method is fitted on the labelled and
# unlabelled images together, and the nearest-neighbour classifier on the labelled ones alone. Compact SDA and GPDA
# start with a PCA step, to one component fewer than there are labels. SDA's defaults are the paper's: $\alpha = 0.1$,
# $\beta = 0.01$ and $k = 2$.

# %%
chosen = dict(alpha=alpha, beta=beta, n_neighbors=n_neighbors, unit_length=unit_length)
faces = lab.use(qiao.load_sets(datasets, data))[0]
[example] = qiao.one_label_cases([faces], [4], 1, seed, **chosen)
X, y, split = example.dataset.X, example.dataset.y, example.splits[0]  # X is scaled

X_seen = np.vstack([X[split.train], X[split.unlabelled]])
y_seen = np.concatenate([y[split.train], np.full(len(split.unlabelled), -1)])
reducers = {
    "SDA": SDA(alpha=alpha, beta=beta, n_neighbors=n_neighbors),
    "compact SDA": CompactSDA(n_neighbors=n_neighbors),
    "GPDA": GPDA(),
}
projected = {"no reduction": X}
for name, reducer in reducers.items():
    projected[name] = reducer.fit(X_seen, y_seen).transform(X)

nearest = {}  # for each test image, the row of the nearest labelled one
for name, Z in projected.items():
    classifier = KNeighborsClassifier(1).fit(Z[split.train], y[split.train])
    nearest[name] = split.train[classifier.kneighbors(Z[split.test])[1][:, 0]]
    print(f"{name:<13}{np.mean(y[nearest[name]] != y[split.test]):.1%} wrong")

# %% [markdown] tags=["reference"]
# *In the reference run:* On the raw pixels nearly three test images in four go to the wrong person. Both forms of SDA
# help a little, and GPDA almost halves the error.

# %% [markdown]
# SDA's mistakes show what it has failed to remove.

# %% tags=["hide-input"]
with lab.optional():
    require(faces.images is not None, "a set of images as the first of the data sets")
    taken = nearest["SDA"]
    images = faces.images[split.test], faces.images[taken]
    fig = show_mistakes(*images, y[split.test], y[taken], most=7)
    caption = "Some of SDA's mistakes, each over the labelled image that lay nearest."
    lab.figure(fig, f"{caption} The numbers name the people.", faces)

# %% [markdown] tags=["reference"]
# *In the reference run:* An image lit from one side tends to be taken for a stranger lit from that side. SDA is still
# largely recognising the light.

# %% [markdown]
# ## The whole experiment
#
# The paper has 30 partitions and five numbers of unlabelled images. Each fit is scored in its first 1, 2, ... 67
# directions, and we read the paper as reporting the best of those **on the test set**. We do the same, which flatters
# every cell; the [second look](../beyond/second_look.ipynb) uses validation images instead.
#
# By default we add three baselines that see no unlabelled image: no reduction, a random projection, and *whitened PCA*.
# That is PCA of the labelled images, with each coordinate divided by its standard deviation.


# %% tags=["experiment"]
def methods(settings):
    reducers = qiao.one_label_methods(settings)  # the three that we fitted by hand
    # To add a method, give it a line like the next.
    # Unless it needs labels for all, it also sees the unlabelled images, as -1.
    # reducers["GPDA, other reading"] = GPDA(pca_rows="labelled")
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
repeats = lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2)
chosen = dict(alpha=alpha, beta=beta, n_neighbors=n_neighbors, unit_length=unit_length)
cases = qiao.one_label_cases(sets, unlabelled, repeats, seed, **chosen)
curves = TABLE3.run(cases, methods, own=own_methods, only=only, baseline=baseline)

faces, cell = sets[0], ["method", "unlabelled_per_subject"]
best = at_best_dimension(curves, ["dataset", *cell])
best = best.assign(best_dimension_picked_on="test set")
scores = best[best.dataset == faces.name]
table3 = lab.score_table(TABLE3, scores)
print(f"Methods: {scores.method.nunique()}. Partitions for each cell: {repeats}.")

# %% [markdown]
# ## Table 3: error with one label per person

# %% tags=["hide-input"]
cells = scores.groupby(["dataset", "data", *cell], sort=False).agg(
    error=("score", "mean"), sd=("score", "std"), dimensions=("dimensions", "first")
)
cells = cells.reset_index()
lab.save(cells.assign(dimension_picked_on="test set"), "table3_dimensions")

text = [
    f"{with_spread(row.error, row.sd, digits=1)} ({row.dimensions})"
    for row in cells.itertuples()
]
layout = cells.assign(text=text).set_index(cell).text.unstack(sort=False)
layout = layout.rename(columns="{} unlabelled".format)
layout = layout.rename({name: f"{name} (ours)" for name in OUR_BASELINES})
spread = "mean ± standard deviation" if repeats > 1 else "one partition"
caption = f"Error (%): {spread} (best dimension, picked on the test set)."
lab.export_scores(TABLE3, layout, caption)
lab.table(lab.with_changes(TABLE3, layout), f"Table 3. {caption}", faces, values=cells)
lab.compare(TABLE3, table3, column="unlabelled_per_subject", sources=faces)

# %% [markdown]
# [The audit](../beyond/the_audit.ipynb) discusses the gaps to the paper. The pattern is easier to see as a picture.

# %% tags=["hide-input"]
judged = table3[table3.verdict.isin(JUDGED)]
fig, axes = panel_grid(len(sets), width=7.2, height=3.7, columns=1)
for ax, dataset in zip(axes, sets):
    own = best[best.dataset == dataset.name]
    for method, rows in own.groupby("method", sort=False):
        plot_mean(ax, rows, "unlabelled_per_subject", label=method)
    ax.set(title=literal(dataset.title), xticks=rows.unlabelled_per_subject.unique())
    ax.set(xlabel="unlabelled samples per class", ylabel="error (%)")
for method, rows in judged.groupby("method", sort=False):
    places = rows.unlabelled_per_subject, rows.published
    style = dict(marker=MARKERS[method], edgecolors=COLOURS[method])
    axes[0].scatter(*places, 55, "none", label=f"{method}, published", **style)
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside right upper")
caption = f"Error against the number of unlabelled images: {spread}."
lab.figure(fig, caption, sets, save="table3_curves")

# %% [markdown] tags=["reference"]
# *In the reference run:* With one unlabelled image per person, SDA is hardly better than the raw pixels. More images
# fill the gaps between the lights, as in the toy case, but compact SDA needs all 29 to reach GPDA. Whitened PCA, which
# uses none, lies below them all.

# %% [markdown]
# We judge the paper's claims by [one rule](../../docs/claims.md), where a *gain* is a fall in the error. An average
# could hide a tie, so we judge few and many unlabelled images apart.

# %%
lab.judge("gpda_and_sda", "gpda_with_many", "compact_sda", margin=claim_margin)
lab.judge("sda_needs_images", "gpda_is_stable", margin=claim_margin)

# %% [markdown] tags=["reference"]
# *In the reference run:* All hold, except that with 29 unlabelled images compact SDA draws level with GPDA, as it does
# in the paper.

# %% [markdown]
# ### How many directions?
#
# Each cell of the table is the lowest point of a curve. Here are the curves for its first and last columns.

# %% tags=["hide-input"]
counts = scores.unlabelled_per_subject
extremes = sorted({counts.min(), counts.max()})
fig, axes = panel_grid(len(extremes), width=3.6, height=3.2, sharey=True)
for ax, count in zip(axes, extremes):
    shown = curves[curves.dataset == faces.name]
    shown = shown[shown.unlabelled_per_subject == count]
    shown = shown[~shown.method.isin(["no reduction", "random projection"])]
    for method, rows in shown.groupby("method", sort=False):
        lowest = cells.set_index(cell).dimensions[method, count]
        style = dict(markevery=np.unique(rows.dimensions) == lowest, markersize=7)
        plot_mean(ax, rows, "dimensions", label=method, **style)
    ax.set(title=f"{count} unlabelled per class", xlabel="directions kept")
axes[0].set_ylabel("error (%)")
legend_above(fig, columns=4)
caption = f"Test error against dimension: {spread}."
lab.figure(fig, f"{caption} The marks are the table's cells.", faces)

# %% [markdown] tags=["reference"]
# *In the reference run:* With a good graph, on the right, SDA puts its useful directions first. GPDA's first ten are
# nearly worthless, and it wins only once most are in. So its merit cannot lie in how it ranks them.

# %% [markdown]
# ## Is GPDA's lead just whitening?
#
# The paper takes GPDA's lead as a victory of global over local structure. How then does whitened PCA fare, which sees
# no unlabelled image at all?

# %%
lab.show_gains(TABLE3, scores)
lab.judge("whitening", margin=claim_margin)

# %% [markdown]
# Why might whitening help? Each coordinate adds to a squared distance in proportion to its variance. In the paper's
# images the strongest directions are [mostly light](4_2_remedies.ipynb), so the light decides who is nearest. Whitening
# gives each coordinate an equal say.
#
# GPDA does much the same. Let the principal components have the variances $v_1, v_2, \ldots$, and write a direction as
# $w_j = u_j / \sqrt{v_j}$ with $\lVert \mathbf{u} \rVert = 1$. Once it is scaled to unit length, the variance along it
# is
#
# $$\frac{\sum_j v_j w_j^2}{\sum_j w_j^2} = \frac{1}{\sum_j u_j^2 / v_j}.$$
#
# If Eq. 9 chooses $\mathbf{u}$ by accident, its weight is spread over all components, and the sum is about the same for
# every direction. Eigenvectors of Eq. 9 also give uncorrelated coordinates, and uncorrelated coordinates of equal
# variance are whitened. We check this on our partition.

# %%
d = projected["GPDA"].shape[1]
coordinates = {
    "PCA": PCA(d, svd_solver="full").fit_transform(X_seen),
    "SDA": reducers["SDA"].transform(X_seen),
    "GPDA": reducers["GPDA"].transform(X_seen),
}
for name, Z in coordinates.items():
    shares = np.sort(Z.var(axis=0)) / Z.var(axis=0).sum()
    print(f"{name:<5}{shares[-3:].sum():.0%} of the variance in 3 of {d} coordinates")

# %% [markdown] tags=["reference"]
# *In the reference run:* In PCA three coordinates hold two thirds of the variance, and SDA changes that little. GPDA's
# 7% is close to the 4.5% that equal shares would give.

# %% [markdown]
# If GPDA only evens out the variances, then plain PCA should fail, whitened PCA of the *same* training images should
# equal GPDA, and whitening SDA's output should close SDA's gap.


# %%
def with_and_without_whitening(settings):
    papers, d = qiao.one_label_methods(settings), qiao.n_directions(cases[0])
    whiten = PCA(whiten=True, svd_solver="full")
    return {
        "PCA": PCA(d, svd_solver="arpack"),
        "PCA, whitened": PCA(d, whiten=True, svd_solver="arpack"),
        "GPDA": papers["GPDA"],
        "SDA": papers["SDA"],
        "SDA, whitened": make_pipeline(papers["SDA"], whiten),
    }


on_faces = [case for case in cases if case.dataset.name == faces.name]
ends = [on_faces[0], on_faces[-1]] if len(on_faces) > 1 else on_faces
parts = at_best_dimension(error_curves(ends, with_and_without_whitening), cell)
lab.record(parts, "whitening", ["unlabelled_per_subject"])

error = by_method(parts, "unlabelled_per_subject")
caption = "Error (%), each at its best dimension on the test set."
lab.table(titled(error), caption, faces, digits=1)
lab.judge("only_whitening", margin=claim_margin)

# %% [markdown] tags=["reference"]
# *In the reference run:* Plain PCA is no better than the pixels, and whitened it comes within four points of GPDA. That
# gap is real, so GPDA is not *only* whitening. Still, with one unlabelled image, whitening SDA's output closes nearly
# the whole gap to GPDA. With 29 it adds nothing to SDA, but whitened PCA has over half of GPDA's lead. Table 3 thus
# shows that the strong directions must be scaled down, and says little about global against local structure.

# %% [markdown]
# ## Two checks: JPEG, and fewer people
#
# Our images went through JPEG compression. Ten of the 68 people also exist as lossless images, so we run the same
# partitions on both copies.

# %% tags=["hide-input"]
lossless = lab.use(load("pie-lossless-10", data=data))
everyone = lab.use(load(qiao.FACES, data=data))
compressed = everyone.subset(np.isin(everyone.y, lossless.y))

most = [max(checked(Several[Whole], "unlabelled", unlabelled))]
pair = qiao.one_label_cases([compressed, lossless], most, repeats, seed, **chosen)
pair = [pair[0].tagged(copy="JPEG"), pair[1].tagged(copy="lossless")]
copies = error_curves(pair, qiao.one_label_methods)
copies = at_best_dimension(copies, ["copy", "method"])
copies = copies.pivot(index=["method", "split"], columns="copy", values="score")
copies["cost of JPEG"] = copies.JPEG - copies.lossless

jpeg = copies.groupby("method").mean()
jpeg["its standard error"] = copies["cost of JPEG"].groupby("method").sem()
caption = f"Error (%) among ten people, with {most[0]} unlabelled per person."
lab.table(jpeg.loc[["SDA", "compact SDA", "GPDA"]], caption, [compressed, lossless])

with lab.optional():
    column = comparable(table3, unlabelled_per_subject=most)
    gaps = [f"{r.method} {r.ours - r.published:+.1f}" for r in column.itertuples()]
    lab.say(f"In that column of Table 3, ours minus the paper's is: {', '.join(gaps)}.")

# %% [markdown] tags=["reference"]
# *In the reference run:* Compression costs a point or two. The surprise is that **with ten people GPDA errs more than
# with 68, and the order of the methods is reversed**.

# %% [markdown]
# Are these ten people unusual? We try six groups of ten. Another suspect is the PCA step, which keeps only nine
# components for ten labels, so we add whitened PCA with nine and with twenty.


# %% tags=["hide-input"]
def with_whitened_pca(settings):
    reducers = qiao.one_label_methods(settings)
    for d in (9, min(20, 10 * most[0] + 9)):  # N images span N - 1 directions
        reducers[f"whitened PCA, {d}"] = PCA(d, whiten=True, svd_solver="full")
    return reducers


groups = []
for number, people in enumerate(np.split(np.unique(everyone.y)[:60], 6), 1):
    some = everyone.subset(np.isin(everyone.y, people))
    [case] = qiao.one_label_cases([some], most, min(repeats, 5), seed, **chosen)
    groups.append(case.tagged(group=number))
in_groups = error_curves(groups, with_whitened_pca)
by_group = by_method(at_best_dimension(in_groups, ["group", "method"]), "group")
by_group.loc["mean"] = by_group.mean()
caption = "Error (%) in six groups of ten people, on at most five partitions each."
lab.table(by_group, caption, everyone, digits=1)

# %% [markdown] tags=["reference"]
# *In the reference run:* GPDA is behind compact SDA in every group. It scores about as whitened PCA does with nine
# components. With twenty, whitened PCA beats all three methods. So nine components seem too few for whitening, and
# Table 3's ranking does not carry over to ten people.

# %% [markdown]
# ## Things to try
#
# Set `n_splits = 3` and `unlabelled = [1, 29]` first. The answers are for the real data, with all else at its default.
#
# **1. Set `n_neighbors = 10`.** Does a denser graph help when there are 29 unlabelled images per person?
#
# <details><summary>Answer</summary>
#
# No. SDA's error goes from 43% to 71%, and compact SDA's from 33% to 57%. Only a person's most similar lights are
# nearer than the strangers, so the further edges join different people.
#
# </details>
#
# **2. Uncomment the other reading of GPDA,** which takes its principal components from the labelled images alone. How
# much does it gain from 28 more unlabelled images?
#
# <details><summary>Answer</summary>
#
# Nothing: its error is 30.8% with one and 31.8% with 29, and whitened PCA has 30.8%. In the span of the labelled
# images, GPDA is all but the same as whitening them.
#
# </details>
#
# **3. Set `unit_length = False`.** Is scaling the images a detail?
#
# <details><summary>Answer</summary>
#
# No, overall brightness is one more way in which the light varies. The raw pixels go from 73% to 83% wrong, and GPDA
# with 29 unlabelled images from 32% to 40%.
#
# </details>
#
# ## References
#
# Compact SDA and GPDA are the paper's own. SDA, this task and its settings come from [8] in
# [section 2](2_methods.ipynb).
