# %% [markdown]
# # Qiao, Zhang & Chen 5: what holds
#
# The paper concludes that a neighbourhood graph is no free improvement to LDA: simpler regularisers do as well or
# better, and locality is best kept for data with few degrees of freedom. Here is each of its conclusions beside our
# evidence.
#
# This notebook runs no experiment. It reads the tables that the others saved, and computes every verdict from them.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from subspace_lab.notebook import DataMode, Folder, LabBook, NonNegative, Profile, Seed, check, in_part
from subspace_lab.papers import agreement_plot, agreement_summary, scorecard
from subspace_lab.papers.summary import tally
from subspace_lab.report import NAMES, by_method
from subspace_lab.report.tables import listed

# %% tags=["parameters"]
seed: Seed = 0  # Has no effect here: nothing is drawn at random.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Has no effect here: each table says what data it came from.
results_dir: Folder = ""  # The figures folder of a run; empty means the reference results.
margin: NonNegative = 1.0  # Points by which a method must lead before we say that it beats another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/5_conclusions", profile, out_dir, results_dir)
check(NonNegative, margin=margin)


def means(name):
    """Our mean scores in Table 2 or 4, with a row per data set and a column per method."""
    return by_method(lab.result(name), "dataset", "ours")


# %% [markdown]
# ## Do the numbers come back?
#
# A cell **matches** within 1 point, or within the range by which two means over random partitions differ by chance.
# It is **close** within 3 points. Table 4 repeats Table 2's LapLDA column, so those six cells count twice.

# %%
card = scorecard(lab.results_dir).query("table.str.startswith('qiao/')")
lab.credit(card)
lab.table(tally(card).rename(lambda name: name.replace("qiao/table", "Table ")), "The published results, by verdict.")
note = " Some rest on fewer partitions than the paper's." if card.provisional.any() else ""
lab.say(agreement_summary(card) + note)

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4.7))
agreement_plot(left, card[card.table != "qiao/table3"])
agreement_plot(right, card[card.table == "qiao/table3"], what="error (%)")
left.set_title("Tables 2 and 4")
right.set_title("Table 3")
lab.figure(fig, "Ours against the paper's. Perfect agreement is the diagonal.", save="agreement")

# %% [markdown]
# [Section 3.2](3_2_supervised.ipynb) tests the likely causes of gaps on 20 Newsgroups, and
# [3.3](3_3_semi_supervised.ipynb) those in Table 3. A few conventions that the paper leaves open were chosen because
# they fit, and each notebook says which.
#
# ## Simple methods are enough

# %%
with lab.optional():
    table2 = means("qiao/table2")
    lead = table2[["LapLDA", "LapLDAcv"]].max(axis=1) - table2.RDA
    lab.claim(
        "LapLDA generally improves on LDA.",
        np.mean(table2.LapLDA > table2.GPDA) > 0.5,
        f"LapLDA minus LDA (the GPDA column), in points: {listed(table2.LapLDA - table2.GPDA)}.",
    )
    lab.claim(
        "LapLDA does not generally beat RDA.",
        np.mean(lead > margin) <= 0.5,
        f"The better of LapLDA and LapLDAcv minus RDA: {listed(lead)}.",
    )

# %%
with lab.optional():
    error = by_method(lab.result("qiao/table3_dimensions"), "unlabelled_per_subject", "error")
    lead = error[["SDA", "compact SDA"]].min(axis=1) - error.GPDA
    lab.claim(
        "With one label per person, GPDA tends to beat SDA.",
        np.mean(lead > margin) > 0.5,
        "The error of the better form of SDA minus GPDA's, with dimensions picked on the test set: "
        f"{', '.join(f'{gap:+.1f} with {count}' for count, gap in lead.items())} unlabelled images per person.",
    )

# %% [markdown]
# ## Why the graph fails
#
# The paper argues these three points without an experiment. The evidence is from
# [our own](4_1_why_locality_fails.ipynb).

# %%
with lab.optional():
    sheets = lab.result("qiao/dimension").set_index("dimension")
    gain = sheets.LapLDA - sheets.RDA
    lab.claim(
        "Locality pays when the data have few degrees of freedom, and not when they have many.",
        gain.iloc[0] > margin and gain.iloc[-1] < gain.iloc[0] / 2,
        f"On made-up sheets, LapLDA gains {gain.iloc[0]:+.1f} points over RDA at dimension {gain.index[0]} and "
        f"{gain.iloc[-1]:+.1f} at dimension {gain.index[-1]}. That shows a mechanism, and not that it is the one at "
        "work in the real sets.",
        "made-up sheets",
    )

# %%
with lab.optional():
    wrong = lab.result("qiao/wrong_edges").wrong
    error = lab.result("qiao/deleted_edges").set_index(["deleted", "share"]).error
    before, after, control = error["wrong edges", 0], error["wrong edges", 100], error["edges at random", 100]
    lab.claim(
        "Nearest neighbours join different classes, and that does harm.",
        after < min(before, control) - margin,
        f"From {wrong.min():.0f}% to {wrong.max():.0f}% of the edges are wrong. On the faces, deleting them takes "
        f"compact SDA's error from {before:.1f}% to {after:.1f}%; deleting as many at random gives {control:.1f}%.",
    )

# %%
with lab.optional():
    span = lab.result("qiao/sensitivity").groupby("dataset", sort=False).score.agg(np.ptp)
    lab.claim(
        "The result depends much on k and σ (we ask for over 3 points from best to worst, on most sets).",
        np.mean(span > 3) > 0.5,
        f"With α held still, the ranges are: {listed(span, '.1f')}.",
    )

# %% [markdown]
# ## What helps

# %%
with lab.optional():
    table4 = means("qiao/table4")
    gain = table4["class-specific LapLDA"] - table4.LapLDA
    wide = gain[gain.index.isin(["usps", "20newsgroups"])]
    lab.claim(
        "Labels mend the graph, above all in many dimensions (we ask for the margin on USPS and 20 Newsgroups).",
        in_part(wide > margin, gain.max() > margin),
        f"Class-specific minus plain LapLDA: {listed(gain)}.",
    )
with lab.optional():
    pruned = lab.result("qiao/figure3b")
    best = pruned.loc[pruned.error.idxmin()]
    lab.claim(
        "Knowledge about lighting improves SDA.",
        best.error < best.original - margin,
        f"Pruning takes SDA's error from {best.original:.1f}% to {best.error:.1f}%. The number of components "
        f"discarded, {best.discarded}, was picked on the test set.",
    )

# %%
with lab.optional():
    graphs = lab.result("qiao/graphs")
    error = graphs.groupby("graph", sort=False)["error of Eq. 8 (%)"].mean()
    each = [f"{value:.1f}% with the {name}" for name, value in error.items()]
    lab.claim(
        "Graphs that do not rest on nearest neighbours do better.",
        error.drop("k-NN graph").max() < error["k-NN graph"] - margin,
        f"Compact SDA's error is {', '.join(each)}. GPDA, with no graph at all, has {graphs.gpda_error.mean():.1f}%.",
    )

# %% [markdown]
# ## What the paper does not say
#
# - **Table 2 has no global regulariser in it.** With every sample labelled, GPDA [is plain LDA](2_methods.ipynb). So
#   that table cannot weigh local against global information; only Table 3 does.
# - **Its two blank cells are cheap**, since one decomposition per graph serves every $\alpha$.
# - **It has no baseline without a reduction.** The table below adds one.

# %%
with lab.optional():
    table2 = means("qiao/table2")
    projections = table2.drop(columns="1-NN")
    summary = pd.DataFrame({"best projection": projections.idxmax(axis=1), "its accuracy": projections.max(axis=1)})
    summary = summary.assign(**{"no reduction": table2["1-NN"], "gain": projections.max(axis=1) - table2["1-NN"]})
    lab.table(summary.rename(NAMES).rename_axis(None), "Accuracy (%) of the nearest neighbour.")
    lab.say(f"A projection gains more than the margin on {np.sum(summary.gain > margin)} of {len(summary)} sets.")

# %% [markdown]
# All of these verdicts compare means. The [second look](../beyond/second_look.ipynb) tests the differences, and
# repeats Table 3 without looking at the test set.
#
# ## Things to try
#
# - Set `margin = 3.0`. Which conclusions rest on small differences?
# - Run `subspace-lab run qiao -p seed=1`, which ends with this notebook on its own results. Does any verdict change?
