# %% [markdown]
# # Start here: do elaborate projections beat simple ones?
#
# To recognise a face or a digit, one usually first reduces it to a few dozen numbers. The simple ways are linear:
# PCA, or a regularised discriminant analysis. A large literature offers methods that follow curved manifolds or keep
# neighbours together. Two papers asked whether those are really better, and both answered: **mostly not**.
#
# - **Huang & Yin**, *On Nonlinear Dimensionality Reduction for Face Recognition*, Image and Vision Computing, 2012,
#   [doi:10.1016/j.imavis.2012.03.004](https://doi.org/10.1016/j.imavis.2012.03.004): eleven methods, four
#   classifiers, four sets of faces.
# - **Qiao, Zhang & Chen**, *An empirical study of two typical locality preserving linear discriminant analysis
#   methods*: LapLDA and SDA against two simpler rivals.
#
# These notebooks recompute every figure and table of both, one section at a time, and set each published number
# beside ours.

# %%
import matplotlib.pyplot as plt

from subspace_lab.notebook import DataMode, Folder, LabBook, NonNegative, Profile, Seed, require
from subspace_lab.papers import agreement_summary, scorecard
from subspace_lab.papers.claims import CLAIMS
from subspace_lab.papers.contrasts import between_seeds, centred, contrast_bars, contrast_plot, on_differences
from subspace_lab.papers.summary import PAPERS, TITLES, tally
from subspace_lab.places import FIGURES
from subspace_lab.report.tables import read_table

# %% tags=["parameters"]
seed: Seed = 0  # Not used here: this notebook only reads tables.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Not used here: the tables say which data they came from.
results_dir: Folder = ""  # Where the other notebooks' tables are read; by default the reference results.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("start_here", profile, out_dir, results_dir)
card = scorecard(lab.results_dir)
lab.credit(card)
lab.save(card, "scorecard")

# %% [markdown]
# ## Do the numbers come back?

# %%
lab.table(tally(card).rename(TITLES), "The scorecard, cell by cell. Gaps are in percentage points.", export="scorecard")
early = f" {card.provisional.sum()} verdicts are provisional, from fewer splits." if card.provisional.any() else ""
lab.say(
    f"The papers print {len(card)} scores, and {(card.dataset != 'ar').sum()} of them need no licensed data. "
    f"{agreement_summary(card)}{early}"
)

# %% [markdown]
# A score **matches** within 1 point, or within what two sets of random splits differ by chance. It is **close** within
# 3 points, and otherwise it **differs**. No cell was tuned, but the papers leave much open, and we chose several
# [readings](beyond/readings.ipynb) because they fit. The AR faces may not be passed on, so their scores are not run
# unless you supply a copy.
#
# ## Do the differences between methods?
#
# Those counts flatter us. Most of a score is how hard its row is, and the papers are about which method does better
# *within* a row. So we take each row's mean away, and ask how well our differences foretell the printed ones.
#
# Two yardsticks say what that is worth. The **blind guess** is that all methods do alike. And since the papers' splits
# are lost, the best to hope for is how well we foretell [a second seed of our own](beyond/second_seed.ipynb).

# %%
seeds = lab.results_dir / "beyond/second_seed.csv"
if not seeds.is_file():  # a plain run leaves that notebook out
    seeds = FIGURES / "beyond/second_seed.csv"
    lab.say("The two seeds are those of the reference run.", sources="")
agreement = on_differences(card).join(between_seeds(read_table(seeds)).add_prefix("seeds_").drop(columns="seeds_rows"))
lab.save(agreement.reset_index(), "scorecard_differences")

fig, axes = plt.subplots(2, 2, figsize=(9, 8), height_ratios=[1.45, 1])
cells = centred(card)
for ax, (paper, title) in zip(axes[0], PAPERS.items()):
    contrast_plot(ax, cells[cells.table.str.startswith(paper)], title)
contrast_bars(*axes[1], agreement)
caption = "Above, each point is a published score, less its row's mean: perfect agreement is the diagonal."
lab.figure(fig, f"{caption} Below, that agreement beside its two yardsticks.", save="scorecard")

# %%
with lab.optional():
    require(len(agreement), "cells that were computed on the papers' data and with their settings")
    headings = {
        "error": "our error (points)",
        "blind_error": "blind guess",
        "error_ratio": "ratio",
        "seeds_error_ratio": "ratio between seeds",
        "same_winner": "same winner (%)",
        "blind_winner": "by luck",
        "seeds_same_winner": "between seeds",
    }
    shown = agreement[list(headings)].rename(index=TITLES, columns=headings).rename_axis(None)
    lab.table(shown, "The scorecard on the differences between methods.", export="scorecard_differences")

# %% [markdown]
# Qiao's Table 3 comes back as well as it could, and Table 2 largely. Table 4 does not: its whole message is a gain on
# two sets that we do not find, so there we do worse than the blind guess.
#
# For Huang & Yin the large differences come back, and the many small ones only in part. We seldom name the same winner.
# In the ORL rows of Table 1 our CCA always comes first, while the paper often has LLE or Isomap, whose embeddings
# [seem to have seen the test images](beyond/readings.ipynb). Two seeds of ours agree far better, so what is left is not
# luck: our methods still differ from the authors'.
#
# ## Do the conclusions?
#
# Each claim that one method beats another, or does not, is judged once, by [one rule](../docs/claims.md), from the 95%
# interval of the gain. *Inconclusive* means that these data cannot tell, and never that there is no difference.

# %%
verdicts = lab.verdicts(CLAIMS, claim_margin)
lab.save(verdicts, "claims")
by_the_papers = verdicts[verdicts.made_by != "us"]
for paper, title in PAPERS.items():
    caption = f"{title}. The gain is the first-named side's, in points of accuracy, in the deciding comparison."
    lab.show_verdicts(by_the_papers[by_the_papers.paper == paper], caption, export=f"claims_{paper}")

# %% [markdown]
# We add baselines that the papers lack, and the [second look](beyond/second_look.ipynb) runs their contests again
# without the flaws. The last ten claims are about [today's methods](beyond/today.ipynb), which a plain run leaves out.

# %%
lab.show_verdicts(verdicts[verdicts.made_by == "us"], "Our own claims.", export="claims_ours")

# %%
earlier = lab.results_dir / "beyond/second_look.csv"
if earlier.is_file() and (verdicts.verdict == "not run").all():  # results of release 0.1
    stored = lab.result("beyond/second_look").set_index("conclusion")[["effect", "low", "high", "verdict"]]
    lab.table(stored, "The verdicts stored with these results, by a rule that is no longer used.", digits=1)

# %% [markdown]
# ## Where everything is
#
# | Huang & Yin | What is there |
# |---|---|
# | [1 Introduction](huang_yin/1_introduction.ipynb) | The Swiss roll, and three ways to spoil it |
# | [2 Methods](huang_yin/2_methods.ipynb) | Eqs. 1 to 13: PCA and its variants, LLE, LPP, Isomap, CCA |
# | [2 Methods: maps](huang_yin/2_methods_maps.ipynb) | Eqs. 14 to 16: SOM, ViSOM, growing ViSOM |
# | [3.1 Data](huang_yin/3_1_data.ipynb) | The faces and the splits |
# | [3.2 Maps](huang_yin/3_2_maps.ipynb) | **Figures 1, 2, 3 and 4** |
# | [3.3.1 Vectors](huang_yin/3_3_1_vectors.ipynb) | **Table 1** |
# | [3.3.2 Blocks](huang_yin/3_3_2_blocks.ipynb) | **Figure 5, Table 2**, Eq. 17 |
# | [3.3.3 Discussion](huang_yin/3_3_3_discussion.ipynb) | Vectors against blocks, settings, cost |
# | [4 Nonlinearity](huang_yin/4_nonlinearity.ipynb) | **Figures 6 and 7**, Eq. 18 |
# | [5 Conclusions](huang_yin/5_conclusions.ipynb) | Each conclusion, with a verdict |
#
# | Qiao, Zhang & Chen | What is there |
# |---|---|
# | [1 Introduction](qiao/1_introduction.ipynb) | LDA's two problems |
# | [2 Methods](qiao/2_methods.ipynb) | Eqs. 1 to 7: RDA, LapLDA, SDA, GPDA |
# | [3.1 Data](qiao/3_1_data.ipynb) | **Table 1, Figure 1** |
# | [3.2 Supervised](qiao/3_2_supervised.ipynb) | **Figure 2, Table 2** |
# | [3.3 Semi-supervised](qiao/3_3_semi_supervised.ipynb) | **Table 3**, Eqs. 8 and 9 |
# | [4.1 Why locality fails](qiao/4_1_why_locality_fails.ipynb) | **The first Figure 3** |
# | [4.2 Remedies](qiao/4_2_remedies.ipynb) | **Table 4, the second Figure 3** |
# | [5 Conclusions](qiao/5_conclusions.ipynb) | Each conclusion, with a verdict |
#
# | Beyond the papers | What is there |
# |---|---|
# | [Other readings](beyond/readings.ipynb) | Why cells miss, and which agreement is no confirmation |
# | [A second look](beyond/second_look.ipynb) | The printed statistics, and the contests without their flaws |
# | [And today?](beyond/today.ipynb) | UMAP, t-SNE, NCA and a pretrained network |
# | [A second seed](beyond/second_seed.ipynb) | How much of all this is luck |
#
# Every notebook runs on its own. Change a value in its parameters cell and choose *Run All*; results that are still
# valid come from a cache. To ask the papers' question of [your own data](beyond/your_data.ipynb), run
# `subspace-lab compare PATH`.
