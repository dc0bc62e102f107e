# %% [markdown]
# # Qiao, Zhang & Chen 3.2: LapLDA against RDA (Figure 2, Table 2)
#
# LapLDA's inventors showed that it beats plain LDA. But nearly any regulariser does that when samples are few. This
# section adds the missing comparison, and finds that **LapLDA does not beat RDA, the simplest regulariser of all**.
#
# **What the paper leaves open, and what we chose**, once for all data sets:
#
# - The grid for $\alpha$ is seven powers of ten. For RDA they multiply the mean eigenvalue of $S_t$.
# - LapLDA's fixed graph has $k = 5$, and $\sigma$ is the mean distance to those neighbours.
# - LapLDAcv also searches three values of $k$ and three multiples of that distance.
#
# We fill in the two cells that the paper leaves blank, and add a column for no reduction at all. The methods are
# explained in [section 2](2_methods.ipynb), and the data in [3.1](3_1_data.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.decomposition import PCA  # noqa: F401
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from subspace_lab.experiments import evaluate
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    check,
    pick,
    require,
)
from subspace_lab.papers import agreement_plot, p_against_best, qiao
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.qiao import TABLE2
from subspace_lab.report import COLOURS, by_method, gain_over
from subspace_lab.report.plots import BLACK, BLUE, panel_grid, plain
from subspace_lab.report.tables import listed

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random partitions.
profile: Profile = "paper"  # quick uses 3 partitions, not 30.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
# Names, or paths to your own table or folder of images.
datasets: TableSets = ["usps", "20newsgroups", "waveform", "satimage", "letter", "soybean"]
n_splits: Splits = None  # Random partitions per cell; none leaves it to the profile.
n_folds: Count = 5  # Folds of the cross-validation inside each training set.
alphas: Several[Positive] = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]  # The grid for α.
n_neighbors: Count = 5  # LapLDA's fixed k.
neighbour_grid: Several[Count] = [3, 5, 10]  # LapLDAcv's grid for k.
sigma_grid: Several[Positive] = [0.5, 1.0, 2.0]  # Its grid for σ, in mean neighbour distances.
energy: Share = 0.98  # Variance kept before LapLDA and GPDA, on 20 Newsgroups and Satimage.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/3_2_supervised", profile, out_dir)

# %% [markdown]
# ## Figure 2: can $S_t$ be inverted?
#
# LapLDA and GPDA have no $\alpha I$ to protect them from small eigenvalues of $S_t$. The paper inspects the spectra,
# and on 20 Newsgroups and Satimage first keeps only the principal components that hold 98% of the variance.

# %%
check(Share, energy=energy)
sets = lab.use(qiao.load_sets(datasets, data))
fig, axes = panel_grid(len(sets), width=3.2, height=2.5)
for ax, dataset in zip(axes, sets):
    X = dataset.X[qiao.partitions(dataset, 1, seed)[0].train]
    values = linalg.svdvals(X - X.mean(axis=0)) ** 2
    shares = values[values > 1e-10 * values[0]] / values.sum()
    kept = min(np.searchsorted(np.cumsum(shares), energy) + 1, len(shares))
    marker = "o" if len(shares) < 50 else ""
    ax.plot(np.arange(1, len(shares) + 1), 100 * shares, color=BLUE, marker=marker, markersize=2.5)
    ax.axvspan(0, kept, color=BLUE, alpha=0.1, linewidth=0)
    note = f"{energy:.0%} in {kept}\nrank {len(shares)} of {X.shape[1]}"
    ax.text(0.98, 0.95, note, ha="right", va="top", transform=ax.transAxes)
    ax.set(title=plain(dataset.title), xlabel="component", ylabel="variance (%)", yscale="log", ylim=(2e-4, 100))
    ax.yaxis.set_major_formatter("{x:g}")
caption = f"Figure 2. Eigenvalues of the total scatter of one training set. The shaded ones hold {energy:.0%} of it."
lab.figure(fig, caption, sets, save="figure2")

# %% [markdown]
# The paper gives one reason for both sets, a concentrated spectrum. Look at the rank as well: with fewer training
# rows than features, as on 20 Newsgroups, $S_t$ is singular however flat its spectrum is. And if the shading covers
# nearly all of that set's components, our copy is not concentrated at all: a hint that the authors prepared it in
# another way.
#
# ## Every $\alpha$ for the price of one
#
# LapLDAcv tries 7 × 3 × 3 settings on 5 folds of 30 partitions. The authors gave up on that for the two largest
# sets. But for one graph, with $R = X^\top L X$, a single decomposition finds a basis $T$ in which
# $T^\top S_t T = I$ and $T^\top R\, T = \operatorname{diag}(r)$. Then for **every** $\alpha$
#
# $$(S_t + \alpha R)^{-1} = T \operatorname{diag}\Bigl(\frac{1}{1 + \alpha r}\Bigr) T^\top,$$
#
# and what remains is an eigenproblem only as large as the number of classes.

# %%
St, R = (M.T @ M for M in np.random.RandomState(seed).standard_normal((2, 20, 6)))  # any two scatter matrices
r, T = linalg.eigh(R, St)
for alpha in (0.01, 1, 100):
    assert np.allclose(np.linalg.inv(St + alpha * R), T / (1 + alpha * r) @ T.T)

# %% [markdown]
# `LapLDACV` and `RDACV` search in this way, and choose what scikit-learn's `GridSearchCV` would.
#
# ## The experiment
#
# Each method sees only the training rows of a partition. It picks its settings by cross-validating the nearest
# neighbour there, refits, and is scored once on the test rows. GPDA has nothing to pick: with every sample labelled
# it [is plain LDA](2_methods.ipynb) for any $\alpha$, so **the paper's GPDA column is an LDA column**.

# %%
lab.show_source(qiao.supervised_methods)

# %% [markdown]
# The first run takes a few minutes, and after that the results come from a cache. A cell whose settings you change
# is no longer held against the paper.


# %%
def methods(settings):
    reducers = qiao.supervised_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["PCA"] = PCA(10)
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
search = dict(n_folds=n_folds, alphas=alphas, neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, n_neighbors=n_neighbors, energy=energy, **search)
scores = TABLE2.run(cases, methods)

# %% [markdown]
# ## Table 2

# %%
table2 = lab.score_table(TABLE2, scores)
leaders = p_against_best(scores, within=TABLE2.row).assign(p_value=np.nan)  # this paper prints no test
caption = "Table 2. Accuracy (%): mean ± standard deviation over the partitions. 1-NN uses no reduction."
lab.show_scores(TABLE2, table2, f"{caption} The best of each row is bold.", leaders)

# %% [markdown]
# A cell **matches** the paper within 1 point, or within the 95% range by which two such means differ by chance
# (never more than 3 points). It is **close** within 3 points.

# %%
lab.compare(TABLE2, table2[table2.method != "1-NN"])

# %%
fig, ax = plt.subplots(figsize=(5, 4.8))
agreement_plot(ax, table2)
lab.figure(fig, "Every comparable cell of Table 2. Perfect agreement is the diagonal.", sets, save="table2_agreement")
lab.show_misses(TABLE2, table2)

# %% [markdown]
# ### The uncertain row: 20 Newsgroups
#
# The paper itself had to guess how this set was prepared, and we have to guess again. Two choices could matter:
# whether rare words are weighted up (tf-idf), and how much the PCA step throws away. We vary both on the first five
# partitions (one in the quick profile), with the weights learned from the training rows.


# %%
def on_counts(settings):
    return {name: qiao.supervised_methods(settings)[name] for name in ("LapLDA", "GPDA", "RDA")}


def on_tf_idf(settings):
    dense = FunctionTransformer(lambda counts: counts.toarray())
    return {name: make_pipeline(TfidfTransformer(), dense, reducer) for name, reducer in on_counts(settings).items()}


with lab.optional():
    printed = comparable(table2, dataset="20newsgroups", method=["LapLDA", "GPDA", "RDA"])
    require(len(printed) == 3, "the paper's settings")
    [news] = [case.first(pick(profile, paper=5, quick=1)) for case in cases if case.dataset.name == "20newsgroups"]
    tried = []
    for step, case in {"PCA step": news, "no PCA step": news.varied(energy=None)}.items():
        tried.append(evaluate([case], on_counts, reading=f"counts, {step}"))
        tried.append(evaluate([case], on_tf_idf, reading=f"tf-idf, {step}"))
    readings, paper = by_method(pd.concat(tried), "reading"), printed.set_index("method").published
    readings["mean gap from the paper"] = (readings - paper).abs().mean(axis=1)
    readings.loc["the paper"] = paper
    caption = "Accuracy (%) on 20 Newsgroups. The first row is Table 2's reading. RDA never has a PCA step."
    lab.table(readings, caption, news.dataset)

# %% [markdown]
# A row that lands nearer the paper shows that preparation can move the scores by that much. It does not
# show what the authors did, so Table 2 keeps the PCA step that they describe and the plain counts.
#
# ## What the table shows
#
# All methods get the same partitions, so we can subtract RDA's score partition by partition.

# %%
gain = gain_over(by_method(scores, ["dataset", "split"]), "RDA")
titles = {dataset.name: dataset.title for dataset in sets}

fig, axes = panel_grid(len(sets), width=3.2, height=2.1, sharey=True)
for ax, name in zip(axes, titles):
    ax.axvline(0, color=COLOURS["RDA"], linewidth=1.2)
    for place, (method, values) in enumerate(gain.loc[name].items()):
        ax.scatter(values, place + np.linspace(-0.25, 0.25, len(values)), 9, COLOURS[method], alpha=0.7, linewidths=0)
        ax.plot([values.mean()] * 2, [place - 0.36, place + 0.36], color=BLACK)
    ax.set(title=plain(titles[name]), xlabel="gain over RDA (points)")
axes[0].set_yticks(range(gain.shape[1]), map(plain, gain.columns))
axes[0].invert_yaxis()
caption = "One dot per partition, and a bar at the mean. Dots right of the line beat RDA. The scales differ."
lab.figure(fig, caption, sets)

# %%
means = by_method(scores, "dataset").round(9)
lab.claim(
    "LapLDA does not reach RDA on most of the sets.",
    np.mean(means.LapLDA < means.RDA) > 0.5,
    f"LapLDA minus RDA, in points: {listed(means.LapLDA - means.RDA)}.",
)
if wide := [dataset.name for dataset in sets if dataset.X.shape[1] > 100]:
    lab.claim(
        "RDA's lead is clear on high-dimensional sets (we ask for over 1 point, wherever features exceed 100).",
        np.all((means.RDA - means.LapLDA)[wide] > 1),
        f"RDA minus LapLDA: {listed((means.RDA - means.LapLDA)[wide])}.",
    )
lab.say(f"Cross-validating k and σ as well changes LapLDA's accuracy by: {listed(means.LapLDAcv - means.LapLDA)}.")

# %%
lab.claim(
    "On some sets LapLDA beats GPDA (we ask for more than 1 point).",
    np.any(means.LapLDA - means.GPDA > 1),
    f"LapLDA minus GPDA: {listed(means.LapLDA - means.GPDA)}. As GPDA is LDA here, this compares a regulariser with "
    "none, and not local with global information.",
)
if "20newsgroups" in means.index:
    lead = (means.GPDA - means.LapLDA)["20newsgroups"]
    lab.claim("On 20 Newsgroups GPDA beats LapLDA (by the same rule).", lead > 1, f"Its lead is {lead:+.2f} points.")

# %% [markdown]
# These verdicts compare means, as the paper does. The [second look](../beyond/second_look.ipynb) asks which of the
# differences survive a significance test.
#
# ### Was any reduction needed?
#
# The paper's showpiece is RDA's lead on USPS. Its table has no column for the classifier alone, so here is ours.

# %%
best = means[["LapLDA", "LapLDAcv", "GPDA", "RDA"]].max(axis=1)
lab.say(f"The best of the four projections minus no reduction at all, in points: {listed(best - means['1-NN'])}.")
usps = table2[(table2.dataset == "usps") & (table2.data == "real")]
if len(usps):
    lab.say(
        f"On USPS, 1-NN on the raw pixels scores {means['1-NN']['usps']:.2f}%. The best entry in that row of the "
        f"paper is {usps.published.max():.2f}%."
    )

# %% [markdown]
# Where that difference is not above zero, a projection makes the data smaller but no easier, and the winning
# regulariser is the one that does the least harm.
#
# ### Was the grid wide enough?
#
# A choice at either end of the grid may mean that the best $\alpha$ lies outside it.

# %%
chosen = scores[scores.method == "LapLDA"].assign(alpha=lambda rows: pd.Categorical(rows.best_alpha, np.unique(alphas)))
counts = pd.crosstab(chosen.dataset, chosen.alpha, dropna=False).loc[list(titles)]
counts = counts.rename(index=titles, columns="α = {:g}".format).rename_axis(None)
lab.table(counts, "How many partitions chose each α for LapLDA.", sets)

# %% [markdown]
# Little lies beyond the ends, though. At the small end LapLDA is already all but LDA. At the large end the graph has
# all but replaced $S_t$, unless its edges are very short. Choices scattered over the whole grid mean that
# cross-validation can hardly tell the values apart on that set.
#
# ## Things to try
#
# - Set `datasets = ["waveform"]` and `alphas = [0.000001]`. Which columns become one, and why?
# - Set `datasets = ["satimage"]` and `energy = 1.0`. Did the PCA step help or hurt LapLDA?
# - Put the path of your own table into `datasets`. Does a graph beat a ridge on your data?
