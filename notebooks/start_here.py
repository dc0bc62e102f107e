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

from subspace_lab.notebook import DataMode, Folder, LabBook, Profile, Seed
from subspace_lab.papers import agreement_plot, agreement_summary, scorecard
from subspace_lab.papers.summary import tally

# %% tags=["parameters"]
seed: Seed = 0  # Not used here: this notebook only reads tables.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Not used here: the tables say which data they came from.
results_dir: Folder = ""  # Where the other notebooks' tables are read; by default the reference results.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("start_here", profile, out_dir, results_dir)
card = scorecard(lab.results_dir)
lab.credit(card)
lab.save(card, "scorecard")

# %% [markdown]
# ## Do the numbers come back?

# %%
PAPERS = {"huang_yin": "Huang & Yin", "qiao": "Qiao, Zhang & Chen"}
named = card.assign(paper=card.table.str.partition("/")[0], table="Table " + card.table.str[-1])
errors = card.table == "qiao/table3"
named.loc[errors, ["published", "ours"]] = 100 - card.loc[errors, ["published", "ours"]]

fig, axes = plt.subplots(1, 2, figsize=(10, 5))
for ax, (paper, title) in zip(axes, PAPERS.items()):
    agreement_plot(ax, named[named.paper == paper], by="table")
    ax.set_title(title)
caption = "Each point is one published score. Perfect agreement is the diagonal. Error rates are drawn as accuracies."
lab.figure(fig, caption, save="scorecard")

# %%
titles = {name: f"{PAPERS[name.partition('/')[0]]}, Table {name[-1]}" for name in card.table}
lab.table(tally(card).rename(titles), "The scorecard. Gaps are in percentage points.")
early = f" {card.provisional.sum()} verdicts are provisional, from fewer splits." if card.provisional.any() else ""
lab.say(
    f"The papers print {len(card)} scores, and {(card.dataset != 'ar').sum()} of them need no licensed data. "
    f"{agreement_summary(card)}{early}"
)

# %% [markdown]
# A score **matches** within 1 point, or within what two sets of random splits differ by chance. It is **close** within
# 3 points, and otherwise it **differs**; its notebook then looks for the cause. The rule was fixed beforehand, and no
# cell was tuned towards it. The AR faces may not be passed on, so their scores are not run unless you supply a copy.
#
# ## Do the conclusions?
#
# The [second look](beyond/second_look.ipynb) repeats the papers' comparisons with paired, corrected tests, and then
# runs the contest again without its flaws.

# %%
with lab.optional():
    verdicts = lab.result("beyond/second_look").set_index("conclusion")
    shown = verdicts[["effect", "verdict"]].rename(columns={"effect": "median effect (points)"})
    lab.table(shown, "The first-named method minus its rival.", digits=1)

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
# Every notebook runs on its own. Change a value in its parameters cell and choose *Run All*; results that are still
# valid come from a cache. To ask the papers' question of [your own data](beyond/your_data.ipynb), run
# `subspace-lab compare PATH`.
