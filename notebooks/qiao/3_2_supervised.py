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
# We fill in the two cells that the paper leaves blank, and add three baselines. The methods are
# explained in [section 2](2_methods.ipynb), and the data in [3.1](3_1_data.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.decomposition import PCA  # noqa: F401

from subspace_lab.experiments import gains
from subspace_lab.notebook import (
    Count,
    DataMode,
    LabBook,
    NonNegative,
    Positive,
    Profile,
    Seed,
    Several,
    Share,
    Splits,
    TableSets,
    check,
)
from subspace_lab.papers import agreement_plot, p_against_best, qiao
from subspace_lab.papers.agreement import OUR_BASELINES
from subspace_lab.papers.qiao import TABLE2
from subspace_lab.report.plots import BLUE, gain_panels, panel_grid, plain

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
own_methods: list[str] = []  # Further methods, each as "NAME=SOURCE:OBJECT".
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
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
    ax.set_xlim(0, X.shape[1] + 1)
    note = f"{energy:.0%} in {kept}\nrank {len(shares)} of {X.shape[1]}"
    ax.text(0.98, 0.95, note, ha="right", va="top", transform=ax.transAxes)
    ax.set(title=plain(dataset.title), xlabel="component", ylabel="variance (%)", yscale="log", ylim=(2e-4, 100))
    ax.yaxis.set_major_formatter("{x:g}")
caption = f"Figure 2. Eigenvalues of the total scatter of one training set. The shaded ones hold {energy:.0%} of it."
lab.figure(fig, f"{caption} Those past the rank are zero.", sets, save="figure2")

# %% [markdown]
# Each axis runs over all features, as in the paper. On both sets that it names, a small share of the components holds
# nearly all of the variance, but for different reasons. Satimage's features are strongly correlated. 20 Newsgroups has
# far fewer training rows than features, so most eigenvalues are exactly zero and $S_t$ is singular, however evenly the
# variance is spread over the others.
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


# %% tags=["experiment"]
def methods(settings):
    reducers = qiao.supervised_methods(settings)
    # To add a method, give it a line like the next. Any scikit-learn transformer will do.
    # reducers["PCA"] = PCA(10)
    return reducers


sets = lab.use(qiao.load_sets(datasets, data))
search = dict(n_folds=n_folds, alphas=alphas, neighbour_grid=neighbour_grid, sigma_grid=sigma_grid)
cases = qiao.supervised_cases(sets, seed, profile, n_splits, n_neighbors=n_neighbors, energy=energy, **search)
scores = TABLE2.run(cases, methods, own=own_methods)
table2 = lab.score_table(TABLE2, scores)

# %% [markdown]
# ## Table 2

# %%
leaders = p_against_best(scores[~scores.method.isin(OUR_BASELINES)], within=TABLE2.row)
leaders = leaders.assign(p_value=np.nan)  # this paper prints no test
caption = "Table 2. Accuracy (%): mean ± standard deviation over the partitions. 1-NN uses no reduction."
lab.show_scores(TABLE2, table2, f"{caption} The best of each row is bold.", leaders)

# %% [markdown]
# A cell **matches** the paper within 1 point, or within the 95% range by which two such means differ by chance
# (never more than 3 points). It is **close** within 3 points.

# %%
lab.compare(TABLE2, table2)

# %%
fig, ax = plt.subplots(figsize=(5, 4.8))
agreement_plot(ax, table2)
lab.figure(fig, "Every comparable cell of Table 2. Perfect agreement is the diagonal.", sets, save="table2_agreement")
lab.show_misses(TABLE2, table2)

# %% [markdown]
# The least certain row is 20 Newsgroups. The paper itself had to guess how this set was prepared, and we have to guess
# again; [other readings](../beyond/readings.ipynb) tries four ways.
#
# ## What the table shows
#
# All methods get the same partitions, so we can subtract RDA's score sample by sample. The interval allows for the luck
# of the samples and of the partitions; [the rule](../../docs/claims.md) says how.

# %%
with lab.optional():
    gain = gains(scores[scores.method != "random projection"], "RDA")
    caption = "Gains with 95% intervals, hollow where those include 0. The scales differ."
    lab.figure(gain_panels(gain, "RDA"), caption, sets, save="table2_gains")

# %%
lab.judge("rda_on_wide", "rda_on_most", "rda_keeps_up", margin=claim_margin)

# %% [markdown]
# RDA's lead is plain where there are hundreds of features. Elsewhere the two lie within about a point of each other,
# too near to say which is ahead. That is enough for the paper's message: the graph buys nothing that a ridge does not.

# %%
lab.judge("laplda_on_some", "gpda_on_news", margin=claim_margin)

# %% [markdown]
# As GPDA is LDA here, these two compare a regulariser with none, and not local with global information.
#
# ### Was any reduction needed?
#
# The paper's showpiece is RDA's lead on USPS, but its table has no baseline. We add the classifier alone (1-NN), a
# random projection to as many directions as the discriminants keep, and PCA with every component scaled to unit
# variance (*whitened*). None of the three learns its directions from labels.

# %%
lab.show_source(qiao.supervised_baselines)
lab.show_gains(TABLE2, scores)
lab.judge("no_reduction", margin=claim_margin)

# %% [markdown]
# Where 1-NN is not behind, a projection makes the data smaller but no easier, and the winning regulariser is the one
# that does the least harm. The labels are not idle, though: as many random directions do far worse.
#
# ### Was the grid wide enough?
#
# A choice at either end of the grid may mean that the best $\alpha$ lies outside it.

# %%
titles = {dataset.name: dataset.title for dataset in sets}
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
