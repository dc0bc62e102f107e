# %% [markdown]
# # A second look: do the conclusions survive?
#
# The other notebooks ask whether the papers' numbers come back. This one asks whether the *answers* do, when the
# question is put as a careful referee would put it today. It has three parts: what the printed tables really
# contain, the same comparisons with a sound test, and the contest run again with its flaws removed.
#
# Verdicts here are on **measurements**. Where we go on to guess what the authors did, we call it an **inference**.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.base import clone
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import StratifiedKFold

from subspace_lab import GPDA, LLE, LPP, CurvilinearCA, Isomap
from subspace_lab.data import load
from subspace_lab.experiments import Split, evaluate, paired_differences
from subspace_lab.experiments.cases import per_method
from subspace_lab.experiments.conclusions import beats, does_not_beat
from subspace_lab.experiments.curves import error_curve
from subspace_lab.experiments.evaluation import count_right, reduce_split
from subspace_lab.methods.eigen import span
from subspace_lab.notebook import DataMode, Folder, LabBook, Profile, Seed, Splits, require
from subspace_lab.papers import huang_yin, printed_statistics, qiao
from subspace_lab.papers.agreement import comparable
from subspace_lab.papers.printed_statistics import ROW, YALE_STEP
from subspace_lab.places import BENCHMARKS
from subspace_lab.report import NAMES, by_method
from subspace_lab.report.plots import BLUE, GREY, ORANGE, forest, legend_above, panels
from subspace_lab.report.tables import titled, with_interval

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits.
profile: Profile = "paper"  # quick uses 2 random splits, not 10, and leaves out the new runs on PIE.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_splits: Splits = None  # Random splits of the new experiments; none leaves it to the profile.
results_dir: Folder = ""  # Where the papers' tables are read; by default the reference results.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("beyond/second_look", profile, out_dir, results_dir)
PRINTED = "the papers' printed tables"
repeats = lab.repeats(n_splits, profile, paper=10, quick=2)
orl, yale, pie = lab.use([huang_yin.shrunk(load(name, data=data)) for name in ("orl", "yale", "pie")])
# The grids below go to extremes.
warnings.filterwarnings("ignore", ".*(keeping those|connected components|is arbitrary|other warnings)")

# %% [markdown]
# ## 1. What the printed tables contain
#
# ### The "standard deviations" are mean absolute deviations
#
# Yale allows a test that needs no rerun. Each of its 11 runs scores a whole number of 15 faces, so a mean absolute
# deviation of the runs must be a multiple of $\frac{100}{15} \cdot \frac{2}{11^2} \approx 0.11$. A standard deviation,
# being a square root, has no reason to be one, and would pass by luck once in eleven times.

# %%
printed = printed_statistics.printed_cells()
fitting = printed_statistics.fits_yale_deviation(printed.query("dataset == 'yale'").plus_minus)
lab.finding(
    "Huang & Yin's spreads on Yale are mean absolute deviations.",
    fitting.mean() > 0.9,
    f"{fitting.sum()} of {len(fitting)} are such a multiple to the printed digit; "
    f"luck would give {len(fitting) * 0.01 / YALE_STEP:.0f}.",
)

# %% [markdown]
# Our own splits show the same from the other side.

# %%
with lab.optional():
    cells = comparable(lab.result("huang_yin/table1"), dataset="yale")[["dataset", "classifier", "method"]]
    runs = lab.result("huang_yin/table1_splits").merge(cells)
    ours = runs.groupby(["classifier", "method"]).score.agg(sd="std", mad=printed_statistics.mean_absolute_deviation)
    ours = ours.join(printed.query("dataset == 'yale' and table == 1").set_index(["classifier", "method"]).plus_minus)
    fig, ax = plt.subplots(figsize=(5.2, 3.8))
    ax.axline((15, 15), slope=1, color=GREY, linewidth=1, label="equal to the printed spread")
    ax.scatter(ours.plus_minus, ours.sd, 22, ORANGE, marker="s", label="our standard deviation")
    ax.scatter(ours.plus_minus, ours.mad, 22, BLUE, label="our mean absolute deviation")
    ax.set(xlabel="printed spread (points)", ylabel="our spread (points)")
    legend_above(fig, columns=2)
    lab.figure(fig, "The Yale cells of Table 1.", runs)

# %% [markdown]
# ### The p-values are one-sided, unpaired, and built on those spreads
#
# If so, each can be recomputed from the printed cells alone, by
# $t = (m_{best} - m) \big/ \sqrt{(s_{best}^2 + s^2) / n}$ with $2n - 1$ degrees of freedom.

# %%
tests = printed_statistics.recomputed_p_values()
first = tests[tests.table == 1]
evidence = f"{first.found.sum()} of Table 1's {len(first)} come back within 15%."
lab.finding("The p-values come from that formula.", first.found.mean() > 0.9, evidence)
odd = first[~first.found].set_index([*ROW, "method"])[["p_value", "recomputed"]].rename(columns={"p_value": "printed"})
lab.table(titled(odd.map("{:.2g}".format)), "The rest of Table 1.", PRINTED, values=odd)

AR = "table == 2 and dataset == 'ar' and classifier != 'SVM'"
with_four, with_ten = tests.query(AR).found, printed_statistics.recomputed_p_values(n_runs=10).query(AR).found
lab.say(
    f"In Table 2, {with_four.sum()} of the {len(with_four)} p-values for AR with NN and soft k-NN come back with "
    f"its four runs, and {with_ten.sum()} with n = 10."
)

# %% [markdown]
# *Inference:* where the two columns are a factor of ten or more apart, the printed value is a slip of the pen; and
# those AR rows were tested as if they had ORL's ten runs.
#
# ### LPP uses labels, Isomap is all but PCA, and Yale has twins

# %%
graphs = {f"k = {k}": LPP(50, k, weight="cosine") for k in (2, 5, 10, 20, 40)}
graphs["same person"] = LPP(50, weight="cosine", supervised=True)
lpp = by_method(evaluate(huang_yin.cases(orl, [3, 6], repeats, seed), graphs), "train_per_subject")
target = printed.query("dataset == 'orl' and classifier == 'NN' and method == 'LPP'").set_index("train_per_subject")
gaps = lpp.sub(target["mean"], axis=0).dropna().abs().mean()
lab.claim(
    "The printed LPP column fits a graph built from labels, and no graph built from neighbours.",
    gaps["same person"] <= 3 < gaps.drop("same person").min(),
    f"On ORL with 3 and 6 training images, the same-person graph lands {gaps['same person']:.1f} points from the "
    f"paper. The best of five neighbourhood sizes lands {gaps.drop('same person').min():.1f} points away.",
    orl,
)

# %%
joined = {}
for faces in (orl, yale, pie):
    within = np.sum(pairwise_distances(faces.X) <= huang_yin.paper_settings(faces.name).radius) - len(faces.X)
    joined[faces.title] = within / (len(faces.X) * (len(faces.X) - 1))
evidence = f"The radii join {', '.join(f'{share:.2%} of all pairs on {name}' for name, share in joined.items())}."
lab.finding("Table 1's Isomap has next to no neighbourhood.", min(joined.values()) > 0.98, evidence, [orl, yale, pie])

firsts = np.unique(yale.X, axis=0, return_index=True)[1]
twins = len(yale.X) - len(firsts)
evidence = f"It holds {twins} pairs, so {2 * twins} of its {len(yale.X)} test images have their twin in training."
lab.finding("Yale contains identical images.", twins > 0, evidence, yale)
yale_once = yale.subset(np.sort(firsts))

# %% [markdown]
# *Inference:* the authors ran LPP with labels, in a study of unsupervised methods. Part 3 takes all three flaws out.
#
# ### In the second paper: GPDA is LDA, no reduction does well, and the blank cells are cheap

# %%
waveform = lab.use(load("waveform", data=data))
X, y = waveform.X[:300], waveform.y[:300]
lda = LinearDiscriminantAnalysis(solver="eigen").fit(X, y).scalings_[:, :2]
angle = max(linalg.subspace_angles(GPDA(alpha=a).fit(X, y).components_.T, lda).max() for a in (0.01, 1, 100))
evidence = f"For α from 0.01 to 100, its plane on Waveform lies {np.degrees(angle):.4f}° from scikit-learn's LDA."
lab.finding("With every sample labelled, GPDA is plain LDA.", angle < 1e-6, evidence, waveform)

with lab.optional():
    row = lab.result("qiao/table2").query("dataset == 'usps'").dropna(subset="ours")
    require(len(row), "Table 2's row for USPS")
    usps = row.set_index("method").ours
    evidence = f"1-NN on the pixels scores {usps['1-NN']:.2f}, and the best reduction {usps.drop('1-NN').max():.2f}."
    claim = "On USPS, the raw pixels do as well as any reduction (we allow a point)."
    lab.claim(claim, usps["1-NN"] >= usps.max() - 1, evidence, row)

search = pd.read_csv(BENCHMARKS / "ratios.csv").set_index("work").loc["LapLDAcv on USPS"]
lab.finding(
    "The cells that the paper leaves blank as too costly are cheap (we ask for under five minutes).",
    30 * search.ours_seconds < 300,
    f"One partition of USPS takes {search.ours_seconds:.1f} s, {search.speedup:.0f} times less than a grid search.",
)

# %% [markdown]
# ## 2. The same scores, tested properly
#
# Three things are wrong with the printed test, and they pull in different directions.
#
# - The methods share their splits, so the test should be **paired**. That makes it sharper.
# - The splits share their samples, so they are not independent. The **corrected resampled t-test** allows for that
#   by taking the variance of the mean difference as $s^2 (1/n + n_{test}/n_{train})$, not $s^2 / n$.
# - Each row makes several comparisons. **Holm's correction** keeps the chance of any false alarm in a row at 5%.
#
# We also fix the rival beforehand, rather than testing against whichever method came out on top, and test both sides.
# (The correction is a rule of thumb, and a strict one where the test set is far larger than the training set, as in
# the second paper. For Yale's fixed conditions, the interval says what to expect of *another condition*.)
#
# How much does each repair matter? We count the comparisons with PCA in our Table 1 that each test calls significant.


# %%
def on_faces(table):
    """Every split's score in one of Huang & Yin's tables, for the paper's own data sets."""
    return lab.result(f"huang_yin/{table}_splits").query("dataset in ['orl', 'yale', 'ar', 'pie']")


def by_row(scores, rival):
    return paired_differences(scores, rival, huang_yin.split_ratio, within=ROW)


with lab.optional():
    scores = on_faces("table1")
    vectors, as_printed = by_row(scores, "PCA"), printed_statistics.p_against_baseline(scores, "PCA")
    require(vectors.p_value.notna().all(), "at least two splits in every row of Table 1")
    ladder = {
        "the paper's: one-sided, mean absolute deviations": as_printed.mad,
        "with standard deviations": as_printed.sd,
        "paired and two-sided": vectors.paired,
        "corrected for shared samples": vectors.p_value,
        "with Holm's correction": vectors.holm,
    }
    counts = pd.DataFrame({"significant at 5%": {name: np.sum(p < 0.05) for name, p in ladder.items()}})
    lab.table(counts, f"Of {len(vectors)} comparisons with PCA. Each line adds one repair.", scores)

# %%
with lab.optional():
    scores = on_faces("table1")
    typical = by_row(scores[scores.train_per_subject.fillna(5) == 5], "PCA")
    n_sets, n_classifiers = typical.dataset.nunique(), typical.classifier.nunique()
    fig, axes = plt.subplots(n_sets, n_classifiers, figsize=(11, 1.9 * n_sets + 0.3), sharex="row", sharey=True)
    for ax, ((name, classifier), rows) in zip(fig.axes, typical.groupby(["dataset", "classifier"], sort=False)):
        forest(ax, rows, f"{NAMES[name]}, {classifier}")
    fig.supxlabel("gain over PCA (points)", size=10)
    caption = "Table 1 as effects with 95% intervals; ORL with 5 training images. Filled: significant after Holm."
    lab.figure(fig, caption, scores)

# %% [markdown]
# Now every conclusion of both papers that rests on a table. Our rule: one that says *A beats B* **holds** if A is
# significantly better in most comparisons, **turns over** if B is so more often than A, and otherwise **weakens**. One
# that says *A does not beat B* holds if A is never significantly better, turns over if it mostly is, and otherwise
# weakens. The block methods are judged apart on PIE, whose tiny images the paper itself treats as an exception.

# %%
summary = {}


def judge(rule, conclusion, tests):
    summary[conclusion] = rule(conclusion, tests)


with lab.optional():
    for name, rows in by_row(on_faces("table1"), "PCA").query("method != 'LPP'").groupby("dataset", sort=False):
        judge(does_not_beat, f"Nonlinear methods do not beat PCA: {NAMES[name]}", rows)

# %%
MAPS, LARGER, PIE = ["SOM", "ViSOM", "gViSOM"], "dataset != 'pie'", "dataset == 'pie'"
with lab.optional():
    blocks = on_faces("table2")
    over_2dpca = by_row(blocks[blocks.method.isin([*MAPS, "2DPCA"])], "2DPCA")
    over_som = by_row(blocks[blocks.method.isin(MAPS)], "SOM")
    for rule, conclusion, tests in [
        (beats, "The maps beat 2DPCA: larger images", over_2dpca.query(LARGER)),
        (does_not_beat, "The maps do not beat 2DPCA: PIE", over_2dpca.query(PIE)),
        (beats, "ViSOM and gViSOM beat the SOM: larger images", over_som.query(LARGER)),
        (beats, "ViSOM and gViSOM beat the SOM: PIE", over_som.query(PIE)),
    ]:
        if len(tests):
            judge(rule, conclusion, tests)

    families = pd.concat([on_faces("table1").assign(method="vectors"), blocks.assign(method="blocks")])
    families = families.groupby([*ROW, "method", "split"], dropna=False).score.mean().reset_index()
    judge(beats, "Blocks beat vectors: larger images", by_row(families.query(LARGER), "vectors"))


# %%
def by_set(table, methods, rival):
    scores = lab.result(f"qiao/{table}_splits")
    scores = scores[scores.dataset.isin(list(qiao.PAPER)) & scores.method.isin([*methods, rival])]
    return paired_differences(scores, rival, qiao.split_ratio, within=["dataset"])


with lab.optional():
    local = by_set("table2", ["LapLDA", "LapLDAcv"], "RDA")
    judge(does_not_beat, "LapLDA does not beat RDA", local)
    specific = by_set("table4", ["class-specific LapLDA"], "LapLDA")
    judge(beats, "A class-specific graph improves LapLDA", specific)

    fig, axes = panels(2, width=4.4, height=2.6, sharey=True)
    forest(axes[0], local.query("method == 'LapLDAcv'"), "LapLDAcv minus RDA", by="dataset")
    forest(axes[1], specific, "class-specific minus plain LapLDA", by="dataset")
    fig.supxlabel("difference in accuracy (points)", size=10)
    caption = "Tables 2 and 4 of the second paper as effects with 95% intervals. Filled: significant after Holm."
    lab.figure(fig, caption, lab.result("qiao/table2_splits"))


# %%
def gpda_against(rival, scores):
    pair = scores[scores.method.isin(["GPDA", rival])]
    return paired_differences(pair, rival, qiao.split_ratio, within=["unlabelled_per_subject"])


with lab.optional():
    errors = lab.result("qiao/table3_splits")
    for rival in ("SDA", "compact SDA"):
        judge(beats, f"GPDA beats {rival}", gpda_against(rival, errors.assign(score=100 - errors.score)))

# %% [markdown]
# ## 3. The contest again, without its flaws
#
# ### Faces
#
# No method sees a label. Isomap gets a graph that is really local. Yale loses its twins. And each method picks its
# dimension and its setting by five-fold cross-validation *inside* the training set. For comparison we also let it
# pick on the test set, and let it see the test images while fitting. The classifier is the nearest neighbour.

# %%
DIMENSIONS, NEIGHBOURS = [10, 20, 40, 80], [5, 10, 20, 40]


def candidates(method, X):
    """Pairs of an estimator and the dimensions that one fit of it serves."""
    d, width = DIMENSIONS[-1], np.median(pairwise_distances(X))
    ordered = {
        "PCA": [PCA(d, svd_solver="full")],
        "KPCA": [
            KernelPCA(d, kernel="rbf", gamma=0.5 / (c * width) ** 2, eigen_solver="dense") for c in (0.5, 1, 2, 4)
        ],
        "LPP": [LPP(d, k, weight="cosine") for k in NEIGHBOURS],
        "LLE": [LLE(d, k) for k in NEIGHBOURS],
        "ISOMAP": [Isomap(d, k) for k in NEIGHBOURS[:3]],
    }
    if method == "CCA":
        return [(CurvilinearCA(d, 30, random_state=seed), [d]) for d in DIMENSIONS]
    return [(estimator, DIMENSIONS) for estimator in ordered[method]]


def accuracies(options, X, y, split, with_test=False):
    found = []
    for estimator, dimensions in options:
        known, unseen = reduce_split(X, y, split, estimator, transductive=with_test)
        found += [count_right(known[:, :d], unseen[:, :d], y, split) for d in dimensions]
    return 100 * np.array(found) / len(split.test)


def fair_trial(X, y, split, method):
    X = (X - X.mean(axis=0)) @ span(X - X.mean(axis=0))  # only a rotation, for speed: no distance changes
    options, train = candidates(method, X[split.train]), split.train
    folds = [Split(train[fitted], train[held]) for fitted, held in StratifiedKFold(5).split(train, y[train])]
    choice = np.mean([accuracies(options, X, y, fold) for fold in folds], axis=0).round(9).argmax()
    tested, seeing = accuracies(options, X, y, split), accuracies(options, X, y, split, with_test=True)
    return {"score": tested[choice], "every setting": tested, "with test images": seeing[choice]}


def best_on_average(curves):
    return np.mean(list(curves), axis=0).max()


# %%
cases = huang_yin.cases(orl, [5], repeats, seed) + huang_yin.cases(yale_once, [5], repeats, seed)
fair = per_method(fair_trial, cases, {name: name for name in ("PCA", "KPCA", "LPP", "LLE", "ISOMAP", "CCA")})
cells = fair.replace({"dataset": NAMES}).groupby(["dataset", "method"], sort=False)
tempted = cells.score.mean().to_frame("fair")
tempted["gain from picking on the test set"] = cells["every setting"].agg(best_on_average) - tempted.fair
tempted["gain from fitting with the test images"] = cells["with test images"].mean() - tempted.fair
caption = (
    "Accuracy (%) in the fair contest (ORL with 5 training images, Yale without twins), and what two short cuts add."
)
lab.table(tempted.rename_axis(["data set", "method"]), caption, [orl, yale])

# %% [markdown]
# On PIE such a search is too costly, so there we only remove the labels and make the graph local: ten neighbours
# for LPP and Isomap, and otherwise the paper's settings.

# %%
contest = fair
if profile == "paper":
    [on_pie] = huang_yin.cases(pie, [huang_yin.PIE_TRAINING], repeats, seed)
    pca = huang_yin.vector_methods(on_pie.settings)["PCA"]
    local = {"PCA": pca, "LPP": LPP(100, 10, weight="cosine"), "ISOMAP": Isomap(100, 10)}
    contest = pd.concat([fair, evaluate([on_pie], local)])

effects = paired_differences(contest, "PCA", huang_yin.split_ratio, within=["dataset"])
fig, axes = panels(effects.dataset.nunique(), width=3.3, height=2.6)
for ax, (name, rows) in zip(axes, effects.groupby("dataset", sort=False)):
    forest(ax, rows, NAMES[name])
    judge(does_not_beat, f"Without the flaws, nonlinear methods do not beat PCA: {NAMES[name]}", rows)
fig.supxlabel("gain over PCA (points)", size=10)
lab.figure(
    fig,
    "No labels, local graphs, no twins: effects with 95% intervals. Filled: significant after Holm.",
    [orl, yale, pie],
)

# %% [markdown]
# ### One labelled face per person
#
# Table 3 of the second paper reports each method at the dimension that is best on the *test* set. We divide each
# person's test images into two halves, choose the dimension on one and score it on the other. (That spends labels
# which the setting does not really have; the last column needs none.)


# %%
def two_halves(X, y, split, reducer):
    known, unseen = reduce_split(X, y, split, clone(reducer))
    choosing = 100 - error_curve(known, unseen[::2], y, Split(split.train, split.test[::2]))
    scoring = 100 - error_curve(known, unseen[1::2], y, Split(split.train, split.test[1::2]))
    return {"score": scoring[choosing.argmax()], "every": scoring, "all dimensions": scoring[-1]}


frontal = lab.use(load(qiao.FACES, data=data))
held = per_method(two_halves, qiao.one_label_cases([frontal], [1, 29], repeats, seed), qiao.one_label_methods)
cells = held.groupby(["unlabelled_per_subject", "method"], sort=False)
chosen = cells.every.agg(best_on_average).to_frame("best on the test set")
chosen["chosen on validation images"] = cells.score.mean()
chosen["all dimensions"] = cells["all dimensions"].mean()
lab.table(titled(chosen), "Accuracy (%), by how the dimension is chosen.", frontal)
for count, rows in gpda_against("compact SDA", held).groupby("unlabelled_per_subject"):
    judge(beats, f"With a validated dimension, GPDA beats compact SDA: {count} unlabelled", rows)

# %% [markdown]
# ## What holds, what weakens, what turns over

# %%
verdicts = pd.DataFrame(summary.values())
if lab.no_verdict:
    verdicts["verdict"] = "no verdict"
    lab.say(f"**No verdicts:** {lab.no_verdict}.")
lab.save(verdicts, "second_look")

shown = pd.DataFrame(index=verdicts.conclusion)
shown["significantly better / worse / all"] = [f"{row.better} / {row.worse} / {row.of}" for row in summary.values()]
shown["median effect (95% interval)"] = [with_interval(row.effect, row.low, row.high) for row in summary.values()]
shown["best effect"] = [f"{row.best:+.1f}" for row in summary.values()]
shown["verdict"] = verdicts.verdict.tolist()
lab.table(shown, "The first-named method minus its rival, in points of accuracy.", values=verdicts)

# %% [markdown]
# Read "holds" for a negative claim with its interval in mind. A wide one means that the experiment could not have
# seen a modest gain, not that there is none. And "weakens" does not mean false: either these data sets are too small
# to show it, or it has exceptions. To put the same question to data of your own, see
# [your data](your_data.ipynb).
#
# ## Things to try
#
# - Set `n_splits = 30`. The corrected intervals hardly shrink. Which term of the variance stops them?
# - Add larger neighbourhoods to `NEIGHBOURS`. Isomap improves, but what is it turning into?
