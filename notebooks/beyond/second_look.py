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
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import StratifiedKFold

from subspace_lab import GPDA, LLE, LPP, SDA, CompactSDA, CurvilinearCA, Isomap, NearestNeighbor
from subspace_lab.experiments import Split, Task, corrected_t_test, holm, paper_p_value, run, trials
from subspace_lab.methods.eigen import span
from subspace_lab.notebook import DataMode, Folder, Lab, Profile, Seed, Splits, qiao
from subspace_lab.notebook.faces import Settings, load_faces, protocols, vector_methods
from subspace_lab.places import BENCHMARKS
from subspace_lab.report import COLOURS, NAMES, published
from subspace_lab.report.plots import BLUE, GREY, ORANGE, legend_above, panels

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits.
profile: Profile = "paper"  # quick uses 2 random splits, not 10, and leaves out the new runs on PIE.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_splits: Splits = None  # Random splits of the new experiments; none leaves it to the profile.
results_dir: Folder = ""  # Where the papers' tables are read; by default the reference results.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = Lab("beyond/second_look", globals())
PRINTED = "the papers' printed tables"
ROW = ["dataset", "classifier", "train_per_subject"]
repeats = lab.n_splits(paper=10, quick=2)
orl, yale = load_faces(lab, ["orl", "yale"])
warnings.filterwarnings("ignore", ".*(keeping those|connected components|other warnings)")  # the grids go to extremes

# %% [markdown]
# ## 1. What the printed tables contain
#
# ### The "standard deviations" are mean absolute deviations
#
# Yale allows a test that needs no rerun. Each of its 11 runs scores a whole number of 15 faces, so a mean absolute
# deviation of the runs must be a multiple of $\frac{100}{15} \cdot \frac{2}{11^2} \approx 0.11$. A standard deviation,
# being a square root, has no reason to be one, and would pass by luck once in eleven times.

# %%
printed = pd.concat([published(f"huang_yin/table{n}").assign(table=n) for n in (1, 2)], ignore_index=True)
step = 100 / 15 * 2 / 11**2
spreads = printed.query("dataset == 'yale'").plus_minus
on_lattice = np.abs(spreads - step * np.round(spreads / step)) <= 0.00501
lab.claim(
    "Huang & Yin's spreads on Yale are mean absolute deviations.",
    on_lattice.mean() > 0.9,
    f"{on_lattice.sum()} of {len(spreads)} are such a multiple to the printed digit; "
    f"luck would give {len(spreads) * 0.01 / step:.0f}.",
    PRINTED,
)

# %% [markdown]
# Our own splits show the same from the other side.

# %%
if lab.ran("huang_yin/table1_splits"):
    runs = lab.result("huang_yin/table1_splits").query("dataset == 'yale'")
    ours = runs.groupby(["classifier", "method"]).score.agg(
        sd="std", mad=lambda scores: (scores - scores.mean()).abs().mean()
    )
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
best = printed[printed.p_value.isna()][["table", *ROW, "mean", "plus_minus"]]
tests = printed.dropna(subset="p_value").merge(best, on=["table", *ROW], suffixes=("", "_best"))


def recovered(tests, n):
    p = paper_p_value(tests.mean_best - tests["mean"], tests.plus_minus, tests.plus_minus_best, n)
    return p, np.where(tests.p_value == 0, p < 1e-15, np.abs(p - tests.p_value) <= 0.15 * tests.p_value)


tests["recomputed"], tests["found"] = recovered(tests, tests.dataset.map({"orl": 10, "yale": 11, "ar": 4, "pie": 10}))
first = tests[tests.table == 1]
evidence = f"{first.found.sum()} of Table 1's {len(first)} come back within 15%."
lab.claim("The p-values come from that formula.", first.found.mean() > 0.9, evidence, PRINTED)
odd = first[~first.found].replace({"dataset": NAMES}).set_index([*ROW, "method"])[["p_value", "recomputed"]]
odd = odd.rename_axis(["data set", "classifier", "training images", "method"]).rename(columns={"p_value": "printed"})
lab.table(odd.map("{:.2g}".format), "The rest of Table 1.", PRINTED, values=odd)

ar = tests.query("table == 2 and dataset == 'ar' and classifier != 'SVM'")
lab.say(
    f"In Table 2, {recovered(ar, 4)[1].sum()} of the {len(ar)} p-values for AR with NN and soft k-NN come back with "
    f"its four runs, and {recovered(ar, 10)[1].sum()} with n = 10."
)

# %% [markdown]
# *Inference:* where the two columns are a factor of ten or more apart, the printed value is a slip of the pen; and
# those AR rows were tested as if they had ORL's ten runs.
#
# ### LPP uses labels, Isomap is all but PCA, and Yale has twins

# %%
tasks = []
graphs = {f"k = {k}": LPP(50, k, weight="cosine") for k in (2, 5, 10, 20, 40)}
graphs["same person"] = LPP(50, weight="cosine", supervised=True)
for size, splits in protocols(orl, [3, 6], repeats, seed).items():
    tasks += trials(orl.X, orl.y, splits, graphs, train_per_subject=size)
lpp = run(tasks).pivot_table("score", "train_per_subject", "method", sort=False)
target = printed.query("dataset == 'orl' and classifier == 'NN' and method == 'LPP'").set_index("train_per_subject")[
    "mean"
]
gaps = lpp.sub(target, axis=0).dropna().abs().mean()
lab.claim(
    "The printed LPP column fits a graph built from labels, and no graph built from neighbours.",
    gaps["same person"] <= 3 < gaps.drop("same person").min(),
    f"On ORL with 3 and 6 training images, the same-person graph lands {gaps['same person']:.1f} points from the "
    f"paper. The best of five neighbourhood sizes lands {gaps.drop('same person').min():.1f} points away.",
    orl,
)

# %%
[pie] = load_faces(lab, ["pie"])
joined = {}
for faces in (orl, yale, pie):
    within = np.sum(pairwise_distances(faces.X) <= Settings(faces, len(faces.X)).radius) - len(faces.X)
    joined[faces.title] = within / (len(faces.X) * (len(faces.X) - 1))
evidence = f"The radii join {', '.join(f'{share:.2%} of all pairs on {name}' for name, share in joined.items())}."
lab.claim("Table 1's Isomap has next to no neighbourhood.", min(joined.values()) > 0.98, evidence, [orl, yale, pie])

firsts = np.unique(yale.X, axis=0, return_index=True)[1]
twins = len(yale.X) - len(firsts)
evidence = f"It holds {twins} pairs, so {2 * twins} of its {len(yale.X)} test images have their twin in training."
lab.claim("Yale contains identical images.", twins > 0, evidence, yale)
yale_once = yale.subset(np.sort(firsts))

# %% [markdown]
# *Inference:* the authors ran LPP with labels, in a study of unsupervised methods. Part 3 takes all three flaws out.
#
# ### In the second paper: GPDA is LDA, no reduction does well, and the blank cells are cheap

# %%
waveform = lab.load("waveform")
X, y = waveform.X[:300], waveform.y[:300]
lda = LinearDiscriminantAnalysis(solver="eigen").fit(X, y).scalings_[:, :2]
angle = max(linalg.subspace_angles(GPDA(alpha=a).fit(X, y).components_.T, lda).max() for a in (0.01, 1, 100))
evidence = f"For α from 0.01 to 100, its plane on Waveform lies {np.degrees(angle):.4f}° from scikit-learn's LDA."
lab.claim("With every sample labelled, GPDA is plain LDA.", angle < 1e-6, evidence, waveform)

if lab.ran("qiao/table2"):
    row = lab.result("qiao/table2").query("dataset == 'usps'")
    if len(usps := row.set_index("method").ours.dropna()):
        evidence = (
            f"1-NN on the pixels scores {usps['1-NN']:.2f}, and the best reduction {usps.drop('1-NN').max():.2f}."
        )
        claim = "On USPS, the raw pixels do as well as any reduction (we allow a point)."
        lab.claim(claim, usps["1-NN"] >= usps.max() - 1, evidence, row)

search = pd.read_csv(BENCHMARKS / "ratios.csv").set_index("work").loc["LapLDAcv on USPS"]
lab.claim(
    "The cells that the paper leaves blank as too costly are cheap (we ask for under five minutes).",
    30 * search.ours_seconds < 300,
    f"One partition of USPS takes {search.ours_seconds:.1f} s, {search.speedup:.0f} times less than a grid search.",
    "the committed benchmark",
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


# %%
def against(scores, baseline, within, ratio):
    """Each method's paired difference from the baseline, with its interval and Holm's p-value within each group."""
    rows = []
    for key, group in scores.groupby(within, sort=False, dropna=False):
        tags, wide = dict(zip(within, key)), group.pivot(index="split", columns="method", values="score")
        for method in group.method.unique():
            if method != baseline:
                d = (wide[method] - wide[baseline]).round(4)
                test = corrected_t_test(d, ratio(**tags))._asdict()
                rows.append({**tags, "method": method, **test, "paired": corrected_t_test(d, 0).p_value})
    rows = pd.DataFrame(rows)
    return rows.assign(holm=rows.groupby(within, dropna=False).p_value.transform(holm))


def face_ratio(dataset, train_per_subject=5, **_):
    return {"yale": 1 / 10, "ar": 1 / 3, "pie": 70 / 100}.get(dataset) or (10 - train_per_subject) / train_per_subject


def forest(ax, rows, title, by="method"):
    for place, row in enumerate(rows.itertuples()):
        ax.plot([row.low, row.high], [place, place], color=COLOURS[row.method])
        fill = COLOURS[row.method] if row.holm < 0.05 else "white"
        ax.plot(row.difference, place, "o", color=COLOURS[row.method], markerfacecolor=fill, markersize=6)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(range(len(rows)), rows[by])
    ax.set(title=title, ylim=(len(rows) - 0.4, -0.6))


def outcome(rows):
    better, worse = (np.sum((rows.holm < 0.05) & (sign * rows.difference > 0)) for sign in (1, -1))
    return better, worse, len(rows)


# %% [markdown]
# How much does each repair matter? We count the comparisons with PCA in our Table 1 that each test calls significant.

# %%
FACES = "dataset in ['orl', 'yale', 'ar', 'pie']"
if lab.ran("huang_yin/table1_splits") and len(scores := lab.result("huang_yin/table1_splits").query(FACES)):
    vectors = against(scores, "PCA", ROW, face_ratio)
    cells = scores.groupby([*ROW, "method"], dropna=False).score
    cells = cells.agg(mean="mean", sd="std", n="size", mad=lambda s: (s - s.mean()).abs().mean()).reset_index()
    pairs = cells.query("method != 'PCA'").merge(cells.query("method == 'PCA'"), on=ROW, suffixes=("", "0"))
    gap = pairs["mean"] - pairs.mean0
    ladder = {
        "the paper's: one-sided, mean absolute deviations": paper_p_value(gap, pairs.mad, pairs.mad0, pairs.n),
        "with standard deviations": paper_p_value(gap, pairs.sd, pairs.sd0, pairs.n),
        "paired and two-sided": vectors.paired,
        "corrected for shared samples": vectors.p_value,
        "with Holm's correction": vectors.holm,
    }
    counts = pd.DataFrame({"significant at 5%": {name: np.sum(p < 0.05) for name, p in ladder.items()}})
    lab.table(counts, f"Of {len(vectors)} comparisons with PCA. Each line adds one repair.", scores)

    typical = vectors[vectors.train_per_subject.fillna(5) == 5]
    if len(typical):
        names, classifiers = typical.dataset.unique(), typical.classifier.unique()
        fig, axes = plt.subplots(
            len(names), 4, figsize=(11, 1.9 * len(names) + 0.3), sharex="row", sharey=True, squeeze=False
        )
        for ax, ((name, classifier), rows) in zip(axes.flat, typical.groupby(["dataset", "classifier"], sort=False)):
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
summary = []


def judge(conclusion, rows, beats=True):
    better, worse, n = outcome(rows)
    if beats:
        word = "holds" if better > n / 2 else "turns over" if worse > better else "weakens"
    else:
        word = "holds" if better == 0 else "turns over" if better > n / 2 else "weakens"
    word = "too few splits" if rows.holm.isna().any() else word
    middle = rows.sort_values("difference", kind="stable").iloc[(n - 1) // 2]
    effect = dict(effect=middle.difference, low=middle.low, high=middle.high, best=rows.difference.max())
    summary.append(dict(conclusion=conclusion, better=better, worse=worse, of=n, **effect, verdict=word))


# %%
MAPS = ["SOM", "ViSOM", "gViSOM"]
if lab.ran("huang_yin/table1_splits", "huang_yin/table2_splits") and len(scores):
    unsupervised = vectors[vectors.method != "LPP"]
    for name, rows in unsupervised.groupby("dataset", sort=False):
        judge(f"Nonlinear methods do not beat PCA: {NAMES[name]}", rows, beats=False)
    blocks = lab.result("huang_yin/table2_splits").query(FACES)
    both = pd.concat([scores.assign(method="vectors"), blocks.assign(method="blocks")]).query("classifier != 'LDA'")
    both = both.groupby([*ROW, "method", "split"], dropna=False).score.mean().reset_index()
    both = both[both.groupby([*ROW, "split"], dropna=False).score.transform("size") == 2]
    for conclusion, rival, rows in [
        ("The maps beat 2DPCA: larger images", "2DPCA", blocks.query("method != 'BPCA' and dataset != 'pie'")),
        ("The maps do not beat 2DPCA: PIE", "2DPCA", blocks.query("method != 'BPCA' and dataset == 'pie'")),
        ("ViSOM and gViSOM beat the SOM: larger images", "SOM", blocks.query("method in @MAPS and dataset != 'pie'")),
        ("ViSOM and gViSOM beat the SOM: PIE", "SOM", blocks.query("method in @MAPS and dataset == 'pie'")),
        ("Blocks beat vectors: larger images", "vectors", both.query("dataset != 'pie'")),
    ]:
        if len(rows):
            judge(conclusion, against(rows, rival, ROW, face_ratio), beats="do not" not in conclusion)

# %%
sizes = published("qiao/table1").set_index("dataset")


def table_ratio(dataset):
    return sizes.test[dataset] / sizes.train[dataset]


def one_label_ratio(**_):
    return 13 / 30  # test images to the training pool


if lab.ran("qiao/table2_splits", "qiao/table3_splits", "qiao/table4_splits"):
    table2, table4 = (lab.result(f"qiao/table{n}_splits").query("dataset in @sizes.index") for n in (2, 4))
    errors = lab.result("qiao/table3_splits").assign(score=lambda rows: 100 - rows.score)
    if len(table2) and len(table4):
        local = against(table2.query("method in ['LapLDA', 'LapLDAcv', 'RDA']"), "RDA", ["dataset"], table_ratio)
        specific = against(table4, "LapLDA", ["dataset"], table_ratio)
        judge("LapLDA does not beat RDA", local, beats=False)
        judge("A class-specific graph improves LapLDA", specific)
        fig, axes = panels(2, width=4.4, height=2.6, sharey=True)
        forest(
            axes[0], local.query("method == 'LapLDAcv'").replace({"dataset": NAMES}), "LapLDAcv minus RDA", "dataset"
        )
        forest(axes[1], specific.replace({"dataset": NAMES}), "class-specific minus plain LapLDA", "dataset")
        fig.supxlabel("difference in accuracy (points)", size=10)
        caption = "Tables 2 and 4 of the second paper as effects with 95% intervals. Filled: significant after Holm."
        lab.figure(fig, caption, table2)
    for rival in ("SDA", "compact SDA"):
        pair = errors[errors.method.isin(["GPDA", rival])]
        judge(f"GPDA beats {rival}", against(pair, rival, ["unlabelled_per_subject"], one_label_ratio))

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


def accuracies(options, X, y, train, test, with_test=False):
    found = []
    for estimator, dimensions in options:
        Y = estimator.fit_transform(X[np.r_[train, test] if with_test else train])
        known, unseen = Y[: len(train)], Y[len(train) :] if with_test else estimator.transform(X[test])
        found += [NearestNeighbor().fit(known[:, :d], y[train]).score(unseen[:, :d], y[test]) for d in dimensions]
    return 100 * np.array(found)


def fair_trial(X, y, split, method):
    X = (X - X.mean(axis=0)) @ span(X - X.mean(axis=0))  # only a rotation, for speed: no distance changes
    options, train = candidates(method, X[split.train]), split.train
    folds = StratifiedKFold(5).split(train, y[train])
    choice = np.mean([accuracies(options, X, y, train[a], train[b]) for a, b in folds], axis=0).round(9).argmax()
    tested, seeing = (accuracies(options, X, y, train, split.test, with_test) for with_test in (False, True))
    return {"score": tested[choice], "every setting": tested, "with test images": seeing[choice]}


# %%
fair = run(
    Task(fair_trial, (faces.X, faces.y, split, method), dict(dataset=faces.name, method=method, split=i))
    for faces in (orl, yale_once)
    for i, split in enumerate(*protocols(faces, [5], repeats, seed).values())
    for method in ("PCA", "KPCA", "LPP", "LLE", "ISOMAP", "CCA")
)
cells = fair.replace({"dataset": NAMES}).groupby(["dataset", "method"], sort=False)
tempted = pd.DataFrame({
    "fair": cells.score.mean(),
    "gain from picking on the test set": cells["every setting"].agg(lambda rows: np.mean(list(rows), axis=0).max()),
    "gain from fitting with the test images": cells["with test images"].mean(),
})  # fmt: skip
tempted.iloc[:, 1:] = tempted.iloc[:, 1:].sub(tempted.fair, axis=0)
caption = (
    "Accuracy (%) in the fair contest (ORL with 5 training images, Yale without twins), and what two short cuts add."
)
lab.table(tempted.rename_axis(["data set", "method"]), caption, [orl, yale])

# %% [markdown]
# On PIE such a search is too costly, so there we only remove the labels and make the graph local: ten neighbours
# for LPP and Isomap, and otherwise the paper's settings.

# %%
if not lab.quick:
    [splits] = protocols(pie, [], repeats, seed).values()
    paper = vector_methods(Settings(pie, len(splits[0].train)), seed)
    local = {"PCA": paper["PCA"], "LPP": LPP(100, 10, weight="cosine"), "ISOMAP": Isomap(100, 10)}
    fair = pd.concat([fair, run(trials(pie.X, pie.y, splits, local, dataset="pie"))])

effects = against(fair, "PCA", ["dataset"], face_ratio)
fig, axes = panels(effects.dataset.nunique(), width=3.3, height=2.6)
for ax, (name, rows) in zip(axes, effects.groupby("dataset", sort=False)):
    forest(ax, rows, NAMES[name])
    judge(f"Without the flaws, nonlinear methods do not beat PCA: {NAMES[name]}", rows, beats=False)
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
    half = np.arange(len(split.test)) % 2 == 0
    rows = qiao.training_rows(split)
    reducer.fit(X[rows], np.where(np.isin(rows, split.train), y[rows], -1))
    known = reducer.transform(X[split.train])
    choosing, scoring = (
        100 - qiao.error_curve(known, reducer.transform(X[test]), y, Split(split.train, test))
        for test in (split.test[half], split.test[~half])
    )
    return {"score": scoring[choosing.argmax()], "every": scoring, "all dimensions": scoring[-1]}


frontal = qiao.unit_rows(lab.load("pie-frontal"))
held = run(
    Task(two_halves, (frontal.X, frontal.y, split, reducer), dict(unlabelled=count, method=method, split=i))
    for count, splits in qiao.one_label(frontal, [1, 29], repeats, seed).items()
    for i, split in enumerate(splits)
    for method, reducer in {"SDA": SDA(), "compact SDA": CompactSDA(), "GPDA": GPDA()}.items()
)
cells = held.groupby(["unlabelled", "method"], sort=False)
chosen = pd.DataFrame({
    "best on the test set": cells.every.agg(lambda rows: np.mean(list(rows), axis=0).max()),
    "chosen on validation images": cells.score.mean(),
    "all dimensions": cells["all dimensions"].mean(),
})  # fmt: skip
lab.table(chosen.rename_axis(["unlabelled images", "method"]), "Accuracy (%), by how the dimension is chosen.", frontal)
for count, rows in held.query("method != 'SDA'").groupby("unlabelled"):
    rows = against(rows, "compact SDA", ["unlabelled"], one_label_ratio)
    judge(f"With a validated dimension, GPDA beats compact SDA: {count} unlabelled", rows)

# %% [markdown]
# ## What holds, what weakens, what turns over

# %%
verdicts = pd.DataFrame(summary)
if lab.on_standins:
    verdicts["verdict"] = "no verdict"
lab.save(verdicts, "second_look")
shown = pd.DataFrame({
    "significantly better / worse / all": verdicts.apply("{0.better} / {0.worse} / {0.of}".format, axis=1),
    "median effect (95% interval)": verdicts.apply("{0.effect:+.1f} ({0.low:+.1f} to {0.high:+.1f})".format, axis=1),
    "best effect": verdicts.best.map("{:+.1f}".format),
    "verdict": verdicts.verdict,
}).set_index(verdicts.conclusion)  # fmt: skip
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
