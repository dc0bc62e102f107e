# %% [markdown]
# # The atlas: when does a nonlinear reduction pay?
#
# The two papers answer their question on faces and a few tables. Does the answer hold for your kind of data, and at
# your size? Here one protocol meets up to 55 public data sets: faces, objects, text, speech, spectra, genes, time
# series and plain tables. You should know [LLE and Isomap](../huang_yin/2_methods_manifolds.ipynb),
# [RDA and LapLDA](../qiao/2_methods.ipynb) and [the rule for claims](../../docs/claims.md).

# %% [markdown] tags=["reference"]
# *In the reference run:* **For a picture, often. For classifying, seldom.** In two dimensions ISOMAP gains 4.6 points
# of accuracy over PCA (95% interval 1.8 to 7.4). With the dimension tuned its gain is -5.3 (-6.8 to -3.8), and none of
# the nonlinear or graph-based reductions gains as much as a point on average. What does help is to use the labels, or a
# better classifier.

# %% tags=["hide-input"]
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from subspace_lab.data import PUBLIC_SETS
from subspace_lab.experiments import foretold, judge, over_families, pooled
from subspace_lab.methods import neighbours, nonlinearity_rate
from subspace_lab.notebook import (
    FIGURES,
    DataMode,
    LabBook,
    Names,
    Profile,
    Seed,
    check,
    checked,
    pick,
    require,
)
from subspace_lab.papers import atlas, atlas_trial, qiao
from subspace_lab.report import (
    BLACK,
    COLOURS,
    GREY,
    MARKERS,
    legend_above,
    literal,
    panels,
    read_table,
    with_interval,
)

# %% tags=["parameters"]
# Fixes the random splits.
seed: Seed = 0
# quick uses 2 splits of six small sets.
profile: Profile = "paper"
# auto leaves out sets that cannot be had, real stops, standin shows stored results.
data: DataMode = "auto"
# Names from the atlas; none leaves it to the profile.
datasets: Names = []
# Your own methods, each as NAME=SOURCE:OBJECT.
own_methods: list[str] = []
# The methods to run beside your own; none for the usual ones.
only: Names = []
# The method that gains are measured against; by default PCA.
baseline: str = ""
# Where tables and figures are written.
out_dir: str = "runs/figures"

# %% [markdown]
# ## The plan
#
# The protocol and the eight claims below were fixed before the full run, after pilots on some of these sets.
#
# - **Splits.** A third of a set is held out, and up to 500 of those samples are tested. Copies, one speaker's
#   recordings and neighbouring views of an object stay on one side, where the files tell them. Methods train on 100,
#   400 and up to 2,000 samples, as the set allows; with over 3,000 features, on at most 400. There are three splits, or
#   two above 500 samples.
# - **Scales.** Genes and columns in mixed units are standardised by the training samples. Word counts get unit length.
# - **Methods.** Each reduces to 2, 3, 5, 10, 20 and 50 dimensions, or as many as the set has, and the nearest neighbour
#   classifies. For each dimension, the settings are chosen on a quarter of the *training* samples. *Tuned* means that
#   the dimension is chosen there too. RDA and LapLDA use the labels, and keep one dimension fewer than there are
#   classes.
# - **Failures.** A method that fails on a split scores as if it named the largest class.
# - **Pooling.** Sets from one source form a *family*, and count once. A pooled gain is the mean over the families,
#   with Student's 95% interval. Unless a size is named, each set enters at its largest.
#
# These are the methods and their grids:

# %% tags=["hide-input"]
lab = LabBook("beyond/atlas", profile, out_dir)
check(Seed, seed=seed)
check(DataMode, data=data)
datasets = checked(Names, "datasets", datasets)
lab.runs_with(datasets=datasets)
lab.show_source(atlas_trial.candidates)

# %%
few = ["sonar", "ionosphere", "arrowhead", "sorlie", "ecg200", "lightning7"]
names = datasets or pick(profile, paper=list(PUBLIC_SETS.index), quick=few)
methods, against = atlas.columns(own_methods, only, baseline)
sets, missing = atlas.available(names, data)

if sets:
    n_splits = lab.repeats(None, profile, paper=3, quick=2)
    cases = [case for one in sets for case in atlas.cases_of(one, n_splits, seed)]
    rows = atlas.scores(cases, methods)
    cells = atlas.cells(rows, against)
else:
    cells, against = read_table(FIGURES / "beyond/atlas.csv"), "PCA"

most = cells.groupby("dataset").n_train.max()
largest = cells[cells.n_train == cells.dataset.map(most)]
gains = pooled(largest, against)

# %% tags=["hide-input"]
if sets:
    lab.use(sets)
    lab.save(cells, "atlas")
    lab.save(gains, "atlas_gains")
    kept = rows[rows.n_train == rows.dataset.map(most)]
    kept = kept[kept.dimensions.isin(["2", "tuned"])]
    lab.record(kept, "atlas", ["n_train", "dimensions"])
if missing or not sets:
    note = f"Left out, since they cannot be had: {', '.join(missing)}."
    if not sets:
        note = "Nothing was computed, since no real data set was loaded. The notebook"
        note += " shows the stored results, without any method or setting of yours."
    lab.say(f"**{note}**")
    warnings.warn(note, stacklevel=1)  # which the command prints

n_sets, n_families = cells.dataset.nunique(), cells.family.nunique()
source = f"{n_sets} public sets, credited in the project's docs/data.md"
lab.say(
    f"Data sets: {n_sets}. Families: {n_families}. "
    f"Failed trials: {cells.failures.sum():,} of {cells.n_splits.sum():,}."
)
if sets and cells.failures.any():
    failed = rows[rows.error != ""].groupby(["method", "dimensions"], sort=False)
    failures = failed.error.agg(["size", "first"])
    lab.table(failures.set_axis(["failures", "first cause"], axis=1), "What failed.")

# %% [markdown]
# Every question below is a difference between two columns of one table of accuracies.


# %%
def lead(first, second, dimensions="tuned", among=largest):
    """One method's gain over another on each set."""
    chosen = among[among.dimensions == dimensions]
    scores = chosen.pivot(index=["family", "dataset"], columns="method", values="ours")
    require({first, second} <= set(scores), "other methods or larger data sets")
    return scores[first] - scores[second]


def claim(text, kind, leads):
    """Judge a claim about every one of some gains. The least favourable decides."""
    *gain, verdict = judge(kind, [over_families(one) for one in leads])
    if sets and (missing or lab.no_verdict):
        verdict = "no verdict, since this is not the whole atlas"
    lab.say(f"**{text}** Deciding gain {with_interval(*gain)} points: {verdict}.")


MANIFOLD = ["LLE", "ISOMAP"]
ELABORATE = ["KPCA", *MANIFOLD, "LPP"]

# %% [markdown]
# ## 1. At which dimension does a manifold method stop beating PCA?
#
# In two dimensions PCA must discard most of a curved cloud, while a manifold method can unroll it. With more dimensions
# PCA tends to the original distances. A manifold method need not: it keeps the errors of its graph.

# %% tags=["hide-input"]
STEPS = [*map(str, atlas_trial.DIMENSIONS), "tuned"]


def draw_curve(ax, method, estimates, shift, joined):
    """Pooled means with their intervals. A line joins the first few."""
    places = np.arange(len(estimates)) + shift
    means = np.array([one.effect for one in estimates])
    halves = [one.interval()[1] - one.effect for one in estimates]
    style = {"color": COLOURS[method], "label": literal(method)}
    ax.errorbar(places, means, halves, fmt=MARKERS[method], elinewidth=1, **style)
    ax.plot(places[:joined], means[:joined], color=COLOURS[method])


with lab.optional():
    with_steps = largest.method[largest.dimensions == "2"].unique()
    curves = [name for name in with_steps if name != against]
    require(curves and against in with_steps, "two methods with a dimension to set")
    fig, (left, right) = panels(2, width=3.9, height=3.7)
    for place, method in enumerate(curves):
        estimates = [over_families(lead(method, against, d)) for d in STEPS]
        draw_curve(left, method, estimates, 0.09 * (place - len(curves) / 2), -1)
    means = largest.groupby(["method", "dimensions", "family"]).ours.mean()
    for method in with_steps:
        curve = means[method].groupby("dimensions").mean()[STEPS].to_numpy()
        label = literal(method) if method == against else None
        look = dict(color=COLOURS[method], marker=MARKERS[method])
        right.plot(curve[:-1], label=label, **look)
        right.plot(len(curve) - 1, curve[-1], **look)
    left.axhline(0, color=BLACK, linewidth=0.8)
    left.set(ylabel=f"gain over {literal(against)} (points)")
    right.set(ylabel="mean accuracy (%)")
    for ax in (left, right):
        ax.set_xticks(range(len(STEPS)), STEPS)
        ax.set_xlabel("dimensions kept")
        ax.grid(axis="y")
    legend_above(fig)
    caption = "Left: pooled gains, with 95% intervals. Right: the accuracies."
    lab.figure(fig, caption, source, save="atlas_answer")

# %%
with lab.optional():
    leads = [lead(name, "PCA", "2") for name in MANIFOLD]
    claim("In two dimensions, LLE and ISOMAP each beat PCA.", "beats", leads)
    leads = [lead(name, "PCA") for name in ELABORATE]
    claim("Tuned, none of KPCA, LLE, ISOMAP and LPP beats PCA.", "does not beat", leads)

# %% [markdown] tags=["reference"]
# *In the reference run:* The curves cross between three and five dimensions, and at ten both LLE and ISOMAP are clearly
# behind. So tuning does not cause their loss. It does cause most of LPP's: with a fixed dimension LPP stays near PCA.
# In two dimensions each manifold method's own interval lies above 0, but LLE's only just, and not once it is widened
# for two comparisons. That leaves the first claim inconclusive. The right panel shows how little that gain is worth for
# classifying: ISOMAP reaches 65% in two dimensions, and PCA 80% in ten.

# %% [markdown]
# A mean can hide the set that is like yours. So here is every set's own gain. Look along a row for a kind of data, and
# down a column for a method.


# %% tags=["hide-input"]
def heat_map(ax, rows, order):
    def table(values):
        wide = rows.pivot(index="dataset", columns="method", values=values)
        return wide.loc[order, rows.method.unique()].to_numpy(float)

    effect, failures = table("effect"), table("failures")
    is_clear = (table("low") > 0) | (table("high") < 0)
    image = ax.imshow(effect, cmap="RdBu", vmin=-25, vmax=25, aspect="auto")
    for (i, j), value in np.ndenumerate(effect):
        text = f"{round(value)}{'×' if failures[i, j] else ''}"
        colour = "white" if abs(value) > 15 else BLACK
        weight = "bold" if is_clear[i, j] else "normal"
        ax.text(j, i, text, ha="center", va="center", size=7, c=colour, weight=weight)
    labels = [literal(name) for name in rows.method.unique()]
    ax.set_xticks(range(len(labels)), labels, rotation=90)
    ax.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    ax.set_frame_on(False)
    return image


with lab.optional():
    shown = largest[largest.dimensions.isin(["2", "tuned"])].dropna(subset="effect")
    require(len(shown), "two methods")
    order = shown.drop_duplicates("dataset").sort_values(["kind", "dataset"])
    svms_last = shown.method.str.endswith("SVM").argsort(kind="stable")
    parts = shown.iloc[svms_last].groupby("dimensions")
    fig, axes = plt.subplots(
        ncols=len(parts),
        figsize=(7.6, 2.6 + 0.165 * n_sets),
        width_ratios=parts.method.nunique(),
        sharey=True,
        squeeze=False,
    )
    for ax, (dimensions, part) in zip(axes[0], parts):
        image = heat_map(ax, part, order.dataset)
        ax.set_xlabel("two dimensions" if dimensions == "2" else "tuned", weight="bold")
        ax.xaxis.set_label_position("top")
        starts = np.flatnonzero(~order.kind.duplicated())
        for start in starts[1:]:
            ax.axhline(start - 0.5, color=BLACK, linewidth=0.6)
    for start in starts:
        place = len(part.method.unique()) - 0.3, start
        ax.text(*place, order.kind.iloc[start], va="center", size=8, style="italic")
    labels = [f"{row.dataset} ({row.n_train})" for row in order.itertuples()]
    axes[0, 0].set_yticks(range(n_sets), labels)
    fig.align_xlabels()
    label = f"gain over {literal(against)} (points)"
    style = {"location": "bottom", "shrink": 0.6, "aspect": 40, "pad": 0.01}
    fig.colorbar(image, ax=axes, label=label, extend="both", **style)
    caption = "Each set, with its training samples in brackets. A gain is bold if its"
    caption += " own 95% interval leaves out 0. A × would mark a failure."
    lab.figure(fig, caption, source, save="atlas_sets")

# %% [markdown] tags=["reference"]
# *In the reference run:* In two dimensions the manifold methods win by up to 40 points on letters, digits and spoken
# letters, but LLE also loses some 20 on three sets. Tuned, ISOMAP wins clearly on none. LLE does on four, and RDA gains
# more on each of those. RDA is strong on text, genes and faces, and weak on several outlines and time series.

# %% [markdown]
# The same columns, pooled. A method's *rank* is its mean place among those of its block, where 1 is best. It has *won*
# or *lost* on a set whose own interval leaves out 0; chance alone may do that on one set in twenty.

# %% tags=["hide-input"]
ranked = gains[gains.dimensions.isin(["2", "tuned"])]
ranked = ranked.sort_values(["dimensions", "rank"]).set_index(["dimensions", "method"])
ends = ranked[["effect", "low", "high"]]
table = pd.DataFrame({"gain": [with_interval(*row) for row in ends.to_numpy()]})
table = table.set_axis(ranked.index).join(ranked["rank"])
table[["won", "lost"]] = ranked[["won", "lost"]].map(lambda text: len(text.split()))
caption = f"Pooled gain over {against} in points, with its 95% interval."
numbers = ends.join(table.drop(columns="gain"))
lab.table(table, caption, source, values=numbers, digits=1, export="atlas_gains")

mine = ranked[ranked.index.isin([name for name in methods if methods[name]], "method")]
if len(mine):
    lab.table(mine[["won"]], "The sets on which your methods win.", source)

# %% [markdown]
# ## 2. Do more samples rescue them?
#
# A graph follows a manifold only if the samples lie densely on it. So perhaps the manifold methods only lack samples.
# We follow the sets that reach 2,000 training samples, so that every size is measured on the same sets.

# %%
large = cells[cells.dataset.isin(cells.dataset[cells.n_train == 2000])]
at = {size: large[large.n_train == size] for size in atlas.SIZES}

with lab.optional():
    many = [lead(name, "PCA", among=at[2000]) for name in MANIFOLD]
    scarce = [lead(name, "PCA", among=at[100]) for name in MANIFOLD]
    claim(
        "With 2,000 samples, neither LLE nor ISOMAP beats PCA.", "does not beat", many
    )
    growth = [after - before for after, before in zip(many, scarce)]
    claim("Each stands better against PCA with 2,000 than with 100.", "beats", growth)

# %% tags=["hide-input"]
with lab.optional():
    found = {
        (d, name): [over_families(lead(name, "PCA", d, part)) for part in at.values()]
        for d in ("2", "tuned")
        for name in ELABORATE
    }
    fig, axes = panels(2, width=3.4, height=3, sharey=True)
    for ax, (d, title) in zip(axes, {"2": "two dimensions", "tuned": "tuned"}.items()):
        for place, name in enumerate(ELABORATE):
            draw_curve(ax, name, found[d, name], 0.06 * (place - 1.5), len(at))
        ax.axhline(0, color=BLACK, linewidth=0.8)
        ax.set_xticks(range(len(at)), [f"{size:,}" for size in at])
        ax.set(title=title, xlabel="training samples")
    axes[0].set_ylabel("gain over PCA (points)")
    legend_above(fig)
    caption = f"Pooled over {large.family.nunique()} families, with 95% intervals."
    credit = f"{large.dataset.nunique()} of {source}"
    lab.figure(fig, caption, credit, save="atlas_sizes")

# %% [markdown] tags=["reference"]
# *In the reference run:* Not for classifying. With twenty times the samples, both still trail the tuned PCA on average.
# In two dimensions their mean lead does grow, but eight families are too few to be sure of that.

# %% [markdown]
# ## 3. Is nonlinearity better spent in the classifier?
#
# The nearest neighbour is itself nonlinear, so it may leave a reduction nothing to do. For a clean test, start from a
# pipeline that is linear throughout, PCA and a linear support vector machine (SVM). Then make one half of it nonlinear:
# either the reduction, or the classifier, with a Gaussian (RBF) kernel.

# %%
nonlinear = [f"{name} + linear SVM" for name in ("KPCA", *MANIFOLD)]
with lab.optional():
    leads = [lead("PCA + RBF SVM", name) for name in nonlinear]
    claim("A nonlinear classifier beats each nonlinear reduction.", "beats", leads)


# %% tags=["hide-input"]
def draw_leads(leads, second):
    """Each set's gain as a small dot, above the pooled gain with its interval."""
    estimates = {name: over_families(values) for name, values in leads.items()}
    ends = [(name, one.effect, *one.interval()) for name, one in estimates.items()]
    fig, ax = plt.subplots(figsize=(7, 0.9 + 0.5 * len(leads)))
    for place, (name, effect, low, high) in enumerate(ends):
        heights = np.full(len(leads[name]), place - 0.22)
        ax.scatter(leads[name], heights, 9, GREY, alpha=0.6, linewidths=0)
        method = name.replace(",", " ").split()[0]  # the reduction gives the look
        ax.plot([low, high], [place, place], color=COLOURS[method])
        ax.plot(effect, place, MARKERS[method], color=COLOURS[method], markersize=6)
    ax.axvline(0, color=BLACK, linewidth=0.8)
    labels = [f"{name}\n{with_interval(*gain)}" for name, *gain in ends]
    ax.set_yticks(range(len(ends)), labels)
    ax.set(xlabel=f"gain over {second} (points)", ylim=(len(ends) - 0.5, -0.6))
    return fig


DOTS = "Grey dots: each set. Below them: the pooled gain, with its 95% interval."
with lab.optional():
    linear = "PCA + linear SVM"
    leads = {name: lead(name, linear) for name in ["PCA + RBF SVM", *nonlinear]}
    lab.figure(draw_leads(leads, linear), DOTS, source, save="atlas_classifier")

# %% [markdown] tags=["reference"]
# *In the reference run:* It is the *kind* of nonlinearity that matters, more than its place. A Gaussian kernel gains
# about 1.4 points in either half, and the two pipelines lie within about a point of each other, so the claim is
# inconclusive. That is natural: a linear SVM on all of KPCA's components is an RBF SVM. The graph-based reductions do
# worse than both.

# %% [markdown]
# ## 4. Does LapLDA beat RDA on other data?
#
# Qiao, Zhang & Chen found on six sets that a graph is no better a penalty than a plain ridge. We leave out the families
# of those six. LapLDA might lose merely because it has no ridge, which hurts most on *wide* data, with more
# features than training samples. So we also look at wide and tall sets apart.

# %%
with lab.optional():
    laplda = lead("LapLDA", "RDA").drop(list(qiao.PAPER), errors="ignore")
    require(len(laplda), "other data sets than Qiao's")
    claim("On other data, LapLDA does not beat RDA.", "does not beat", [laplda])

    wide = most.index[PUBLIC_SETS.features[most.index] > most]
    shape = np.where(laplda.index.isin(wide, "dataset"), "wide sets", "tall sets")
    leads = {f"LapLDA, {name}": values for name, values in laplda.groupby(shape)}
    credit = f"{len(laplda)} of {source}"
    lab.figure(draw_leads(leads, "RDA"), DOTS, credit, save="atlas_laplda")

# %% [markdown] tags=["reference"]
# *In the reference run:* Their result holds, and LapLDA is even behind, on tall sets too. The missing ridge may still
# play a part, since some tall sets have nearly as many features as samples.

# %% [markdown]
# ## 5. Can the gain be predicted?
#
# Say that a manifold method *pays* on a set if LLE and ISOMAP gain over 2 points on PCA, on average. Five indicators
# are cheap to compute from the training samples: Huang & Yin's [nonlinearity rate](../huang_yin/4_nonlinearity.ipynb)
# in two dimensions, the samples per class, the share of a 5-NN graph's edges that join classes, the number of classes,
# and the features per sample. The rule is the best single threshold on one of them. Each family is predicted by a rule
# that was fitted on the others. To be of use it must beat always answering "no", and always answering "yes".


# %%
def signs_of(case):
    split, (_, standardise) = case.splits[0], case.settings
    X, y, split = atlas_trial.prepared(
        case.dataset.X, case.dataset.y, split, standardise
    )
    X, y = X[split.train], y[split.train]
    nearest, _ = neighbours(X, 5)
    return {
        "dataset": case.dataset.name,
        "nonlinearity rate": float(nonlinearity_rate(X, 2)),
        "samples per class": len(y) / len(set(y)),
        "share of edges between classes": np.mean(y[nearest] != y[:, None]),
        "number of classes": len(set(y)),
        "features per sample": X.shape[1] / len(y),
    }


if sets:
    last = {case.dataset.name: case for case in cases}  # each set's largest
    signs = pd.DataFrame(map(signs_of, last.values()))
    lab.save(signs, "atlas_signs")
else:
    signs = read_table(FIGURES / "beyond/atlas_signs.csv")

# %%
rules = {}
with lab.optional():
    for d, title in {"2": "In two dimensions", "tuned": "Tuned"}.items():
        pays = (lead("LLE", "PCA", d) + lead("ISOMAP", "PCA", d)) / 2 > 2
        words, answers = foretold(signs.set_index("dataset"), pays)
        right, no, yes = 100 * (answers == pays), 100 * ~pays, 100 * pays
        claim(f'{title}, a rule is right more often than "no".', "beats", [right - no])
        over_yes = over_families(right - yes)
        rules[title] = {
            "rule, fitted on all": words,
            "rule right (%)": over_families(right).effect,
            '"no" right (%)': over_families(no).effect,
            'gain over "yes"': over_yes.effect,
            **dict(zip(["95% interval from", "to"], over_yes.interval())),
        }
    table = pd.DataFrame.from_dict(rules, orient="index")
    lab.table(table, "Predictions for unseen families.", source, digits=0)

# %% [markdown] tags=["reference"]
# *In the reference run:* No rule is shown to work. In two dimensions the best one is plausible, that a graph helps if
# few of its edges join classes. It is right on 63% of unseen families, but the interval allows that it is no better
# than a constant answer. With the dimension tuned, "no" is right on 94%, and the rule only fits the rare exceptions.

# %% [markdown]
# ## What to take away

# %% [markdown] tags=["reference"]
# *In the reference run:* Four rules of thumb follow.
#
# 1. **For a picture, try ISOMAP and LLE beside PCA.** In two dimensions they gain 4.6 (1.8 to 7.4) and 3.8 (0.1 to 7.5)
#    points, with large differences between sets.
# 2. **For classifying, give PCA ten dimensions or more.** At ten, LLE's gain over PCA is -2.8 points (-4.6 to -0.9),
#    and ISOMAP's is -3.9 (-5.1 to -2.8).
# 3. **Change the classifier before the reduction.** After PCA, an RBF SVM gains 4.6 points (3.2 to 5.9) over the
#    nearest neighbour. It has the best mean rank, and loses clearly on no set.
# 4. **With labels, try RDA, and skip the graph.** RDA gains 3.3 points (0.5 to 6.0) over PCA. Outside Qiao's sets,
#    LapLDA's gain over RDA is -3.9 (-5.8 to -2.0).

# %% [markdown]
# The intervals speak for published sets like these, which are no random sample of all data. Many are small, and a few
# hide groups that their files do not name, such as Isolet's speakers. Waveform is simulated. Nothing here tests more
# than 2,000 samples, more than 50 dimensions, or any aim but classifying.
#
# ## Things to try
#
# **1. Enter your own method.** It gets the same splits, dimensions and tuning, a column in the heat map, and a rank.
#
# ```sh
# subspace-lab run beyond/atlas --profile paper --only PCA,RDA --method mine=my_file.py:MyReducer
# ```
#
# The atlas sets its `n_components`. To let it keep its own number, as LDA must, write `MyReducer(n_components=None)`
# in quotes.
#
# **2. Set `baseline = "no reduction"`.** Does any reduction without labels improve on leaving the data alone?
#
# <details><summary>Answer</summary>
#
# On all sets with the default seed, none does clearly: PCA gains 0.1 points (-1.2 to 1.5). On average, such a reduction
# buys a smaller representation, and little or no accuracy.
#
# </details>
#
# [The data](../../docs/data.md#the-atlas) lists the sets' sources and terms.
