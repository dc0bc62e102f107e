# %% [markdown]
# # Huang & Yin 5: the conclusions, against our results
#
# The paper ends with three comparisons. We restate each, and let the saved results of the other notebooks decide. A
# claim that one method beats another, or does not, gets a verdict by [one rule](../../docs/claims.md). A demonstration
# is only described. These are the paper's claims on the paper's terms; the
# [second look](../beyond/second_look.ipynb) asks whether they survive stricter ones.

# %%
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from subspace_lab import SOM, Isomap
from subspace_lab.data import make_heads
from subspace_lab.notebook import DataMode, Folder, LabBook, NonNegative, Profile, Seed, check, require
from subspace_lab.papers import agreement_summary
from subspace_lab.papers.claims import HUANG_YIN

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the small experiment at the end.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Not used here: the tables say which data they came from.
results_dir: Folder = ""  # Where the other notebooks' tables are read; by default the reference results.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/5_conclusions", profile, out_dir, results_dir)

# %% [markdown]
# ## Did the numbers come back?

# %%
for number in (1, 2):
    with lab.optional():
        lab.say(f"**Table {number}.** {agreement_summary(lab.result(f'huang_yin/table{number}'))}")

# %% [markdown]
# ## Linear against nonlinear
#
# The first half of this conclusion is a concession: nonlinear methods can learn one smooth, densely sampled manifold.
# We have two demonstrations, the [clean Swiss roll](1_introduction.ipynb) and the [single person](3_2_maps.ipynb).

# %%
with lab.optional():
    roll = lab.result("huang_yin/swiss_roll").query("trouble == 'noise' and level == 0").groupby("method").score.mean()
    person = lab.result("huang_yin/maps").query("dataset == 'isomap-faces'").set_index("method")
    pose = person[["pan", "tilt"]].mean(axis=1)
    kept = pd.DataFrame({"Swiss roll": roll, "the person's pose": pose, "the person's light": person.light})
    kept = kept.reindex(["PCA", "LLE", "ISOMAP", "gViSOM"]).dropna().T
    lab.table(kept, "How much of the true coordinates a map keeps (R², as each notebook defines it).")

# %% [markdown]
# They unroll the roll and follow the pose, though two of them lose the light that PCA keeps. The second half is the
# paper's main message, that on real faces this advantage is gone. Each set of faces counts the same here. LPP is left
# out, as it is linear and ours uses labels.

# %%
lab.judge("pca_keeps_up", margin=claim_margin)

# %% [markdown]
# Its explanation is that the subspaces are nearly linear, as measured by the [nonlinearity rate](4_nonlinearity.ipynb).
# That makes two predictions: a tie where the rate is low, and a gain that grows as the rate does.

# %%
lab.judge("many_dimensions", "rate_explains", margin=claim_margin)

# %% [markdown]
# ## Vectors against blocks
#
# Three parts: blocks are more accurate, maps that keep distances more so, and the cost is more dimensions.

# %%
lab.judge("blocks", "visom_and_som", margin=claim_margin)

# %%
with lab.optional():
    vectors = lab.result("huang_yin/table1_splits").query("method == 'PCA'").groupby("dataset").dimensions.first()
    blocks = lab.result("huang_yin/table2_splits").query("method == 'SOM'").groupby("dataset").dimensions.first()
    ratio = (blocks / vectors).dropna()
    require(len(ratio), "a data set that both tables have")
    lab.say(f"The blocks keep {ratio.min():.1f} to {ratio.max():.0f} times as many dimensions as the vectors.")

# %% [markdown]
# ## Eigenproblems against adaptive networks
#
# The last conclusion is about the nature of the methods, and a small experiment shows it. We fit each twice on the
# same rendered faces, in two different orders, and compare the distances between faces on the two maps. (Turning or
# mirroring a map changes none.) Then we let the SOM learn from a stream that it sees only once.

# %%
check(Seed, seed=seed)
X = make_heads(1, 3000, (12, 12), seed=seed, pose=0.8, light=1.0).X
shuffled = X[np.random.RandomState(seed).permutation(len(X))]


def movement(estimator, first, second):
    A, B = (pdist(estimator.fit(rows).transform(X[:100])) for rows in (first, second))
    return np.linalg.norm(A - B) / np.linalg.norm(A)


estimators = {"Isomap": Isomap(2, 10), "SOM": SOM(random_state=seed)}
moved = {name: movement(estimator, X[:500], X[:500][::-1]) for name, estimator in estimators.items()}
words = "Reordering changes the distances by {Isomap:.1%} under Isomap and by {SOM:.1%} under the SOM."
lab.say(words.format(**moved), sources="rendered heads")


# %%
def distance_to_winner(som):
    rows, columns = som.transform(X).astype(int).T
    return np.linalg.norm(X - som.weights_[rows, columns], axis=1).mean()


online = SOM(n_steps=len(X), random_state=seed)
for batch in np.split(shuffled, 30):
    online.partial_fit(batch)
errors = [distance_to_winner(online), distance_to_winner(SOM(random_state=seed).fit(X))]
lab.say(
    f"The mean distance to the winning node is {errors[0]:.2f} after one pass, and {errors[1]:.2f} after many.",
    sources="rendered heads",
)

# %% [markdown]
# So an eigenproblem has one answer, while a map's answer depends on its history; and a map can learn online. The paper
# adds that eigenproblem methods cannot. That is true of the versions it uses, but not of PCA as such: scikit-learn's
# `IncrementalPCA` has a `partial_fit` too.
#
# ## All of the paper's claims

# %%
caption = "The gain is the first-named side's, in points of accuracy, in the comparison that decides the claim."
lab.show_verdicts(lab.verdicts(HUANG_YIN, claim_margin), caption)

# %% [markdown]
# ## Things to try
#
# - Run `subspace-lab run huang_yin --profile paper -p seed=1` and open that run's copy of this notebook. Which verdicts
#   move?
# - Set `claim_margin = 1.0`. For which sets can one still say that nothing beats PCA?
