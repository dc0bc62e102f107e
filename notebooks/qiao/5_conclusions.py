# %% [markdown]
# # Qiao, Zhang & Chen 5: what holds
#
# The paper concludes that a neighbourhood graph is no free improvement to LDA: simpler regularisers do as well or
# better, and locality is best kept for data with few degrees of freedom. Here is each of its conclusions beside our
# evidence.
#
# This notebook runs no experiment. It reads what the others saved, and judges each claim from that by
# [one rule](../../docs/claims.md). A demonstration is only described.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from subspace_lab.notebook import DataMode, Folder, LabBook, NonNegative, Profile, Seed, check
from subspace_lab.papers import agreement_plot, agreement_summary, scorecard
from subspace_lab.papers.agreement import OUR_BASELINES
from subspace_lab.papers.claims import QIAO
from subspace_lab.papers.summary import tally
from subspace_lab.report import NAMES, by_method
from subspace_lab.report.tables import listed

# %% tags=["parameters"]
seed: Seed = 0  # Has no effect here: nothing is drawn at random.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Has no effect here: each table says what data it came from.
results_dir: Folder = ""  # The figures folder of a run; empty means the reference results.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
margin: NonNegative = 1.0  # Points by which a projection must lead no reduction to be counted, in the last part.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("qiao/5_conclusions", profile, out_dir, results_dir)
check(NonNegative, margin=margin)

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
# [Other readings](../beyond/readings.ipynb) tests the likely causes of the gaps. A few conventions that the paper
# leaves open were chosen because they fit, and it says which.
#
# ## Simple methods are enough

# %%
lab.judge("rda_keeps_up", "gpda_and_sda", margin=claim_margin)

# %% [markdown]
# ## Why the graph fails
#
# The paper argues three points without an experiment, so the evidence is from [our own](4_1_why_locality_fails.ipynb).
# The first is that locality pays only when the data have few degrees of freedom.

# %%
with lab.optional():
    sheets = lab.result("qiao/dimension").set_index("dimension")
    gain = sheets.LapLDA - sheets.RDA
    lab.say(
        f"On made-up sheets, LapLDA gains {gain.iloc[0]:+.1f} points over RDA at dimension {gain.index[0]} and "
        f"{gain.iloc[-1]:+.1f} at dimension {gain.index[-1]}.",
        sources="made-up sheets",
    )

# %% [markdown]
# That gain needs class means that mislead, which we built in; without them the two methods tie at every dimension. The
# second point is that nearest neighbours are often of different classes, and that this does harm.

# %%
with lab.optional():
    wrong = lab.result("qiao/wrong_edges").wrong
    lab.say(f"From {wrong.min():.0f}% to {wrong.max():.0f}% of the edges join two classes, depending on the set.")
lab.judge("wrong_edges", margin=claim_margin)

# %% [markdown]
# The third is that the result depends much on $k$ and $\sigma$.

# %%
with lab.optional():
    span = lab.result("qiao/sensitivity").groupby("dataset", sort=False).score.agg(np.ptp)
    lab.say(f"With α held still, these points lie between the best graph and the worst: {listed(span, '.1f')}.")

# %% [markdown]
# ## What helps

# %%
lab.judge("class_specific", "pruning", "sparse_graph", margin=claim_margin)

# %% [markdown]
# ## What the paper does not say
#
# - **Table 2 has no global regulariser in it.** With every sample labelled, GPDA [is plain LDA](2_methods.ipynb). So
#   that table cannot weigh local against global information.
# - **Its two blank cells are cheap**, since one decomposition per graph serves every $\alpha$.
# - **Table 3 is beaten by whitening**, and GPDA's lead in it is [mostly whitening](3_3_semi_supervised.ipynb), though
#   not all.
# - **It has no baseline without a reduction.** The table below adds one.

# %%
lab.judge("whitening", "only_whitening", "no_reduction", margin=claim_margin)

# %%
with lab.optional():
    table2 = by_method(lab.result("qiao/table2"), "dataset", "ours")
    projections = table2.drop(columns=["1-NN", *OUR_BASELINES], errors="ignore")
    summary = pd.DataFrame({"best projection": projections.idxmax(axis=1), "its accuracy": projections.max(axis=1)})
    summary = summary.assign(**{"no reduction": table2["1-NN"], "gain": projections.max(axis=1) - table2["1-NN"]})
    lab.table(summary.rename(NAMES).rename_axis(None), "Accuracy (%) of the nearest neighbour.")
    lab.say(f"The gain is above {margin:g} on {np.sum(summary.gain > margin)} of {len(summary)} sets.")

# %% [markdown]
# ## All of the paper's claims

# %%
caption = "The gain is the first-named side's, in points of accuracy, in the comparison that decides the claim."
lab.show_verdicts(lab.verdicts(QIAO, claim_margin), caption)

# %% [markdown]
# Table 3 picks each dimension on the test set. The [second look](../beyond/second_look.ipynb) repeats it without that.
#
# ## Things to try
#
# - Set `claim_margin = 0.0`. Which claims that one method does not beat another still stand?
# - Run `subspace-lab run qiao --profile paper -p seed=1`, which ends with this notebook on its own results. Does any
#   verdict change?
