# %% [markdown]
# # Huang & Yin 5: the conclusions, against our results
#
# The paper ends with three comparisons. We restate each, say beforehand what would count as support, and let the
# saved tables of the other notebooks decide. These are the paper's claims on the paper's terms; the
# [second look](../beyond/second_look.ipynb) asks whether they survive stricter ones.

# %%
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from subspace_lab import SOM, Isomap
from subspace_lab.data import make_heads
from subspace_lab.notebook import DataMode, Folder, LabBook, Profile, Seed, check, in_part, require
from subspace_lab.papers import agreement_summary
from subspace_lab.papers.huang_yin import TABLE1
from subspace_lab.report import NAMES, by_method, gain_over

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the small experiment at the end.
profile: Profile = "paper"  # This notebook is the same in both profiles.
data: DataMode = "auto"  # Not used here: the tables say which data they came from.
results_dir: Folder = ""  # Where the other notebooks' tables are read; by default the reference results.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/5_conclusions", profile, out_dir, results_dir)


def cells(name):
    """A table of scores, with one column per method."""
    return by_method(lab.result(f"huang_yin/{name}"), TABLE1.row, "ours")


# %% [markdown]
# ## Did the numbers come back?

# %%
for number in (1, 2):
    with lab.optional():
        lab.say(f"**Table {number}.** {agreement_summary(lab.result(f'huang_yin/table{number}'))}")

# %% [markdown]
# ## Linear against nonlinear
#
# The first half of this conclusion is a concession. It holds if LLE, Isomap and gViSOM beat PCA both on the
# [clean Swiss roll](1_introduction.ipynb) and on the [single person](3_2_maps.ipynb).

# %%
with lab.optional():
    roll = lab.result("huang_yin/swiss_roll").query("trouble == 'noise' and level == 0").groupby("method").score.mean()
    person = lab.result("huang_yin/maps").query("dataset == 'isomap-faces'").set_index("method")
    best_two = person[["pan", "tilt", "light"]].apply(lambda shares: shares.nlargest(2).mean(), axis=1)
    kept = pd.DataFrame({"Swiss roll": roll, "single person": best_two})
    kept = kept.reindex(["PCA", "LLE", "ISOMAP", "gViSOM"]).dropna().T
    lab.table(kept, "How much of two true coordinates a map keeps (R², as each notebook defines it).")
    lead = gain_over(kept, "PCA").to_numpy()
    claim = "Nonlinear methods learn a smooth, densely sampled manifold better than PCA."
    lab.claim(claim, lead.min() > 0, f"They lead in {np.sum(lead > 0)} of {lead.size} comparisons.")

# %% [markdown]
# The second half is the paper's main message. It would fail if some method beat PCA by more than a point, averaged
# over the classifiers, on every data set.

# %%
with lab.optional():
    gain = gain_over(cells("table1"), "PCA").groupby("dataset").mean().sort_index(axis=1)
    lab.table(gain.rename(NAMES).rename_axis(None), "Mean gain over PCA in Table 1 (points). LPP uses labels.")
    always = gain.columns[(gain > 1).all()]
    claim = "On real faces, no nonlinear method consistently outperforms PCA."
    lab.claim(claim, always.empty, f"Methods that gain over a point on every set: {', '.join(always) or 'none'}.")

# %% [markdown]
# Its explanation is that the subspaces are nearly linear. Then the nonlinear methods should have little to gain
# where the [nonlinearity rate](4_nonlinearity.ipynb) is below 0.3: we allow the best of them 3 points.

# %%
with lab.optional():
    curves = by_method(lab.result("huang_yin/figure7"), ["dataset", "dimensions", "rate"])
    best = gain_over(curves, "PCA").drop(columns="LPP").max(axis=1).rename("gain").reset_index()
    low, high = best.gain[best.rate <= 0.3], best.gain[best.rate > 0.3]
    require(len(low), "a dimension at which the rate is below 0.3")
    evidence = f"There the best method without labels gains {low.mean():.1f} points on average."
    if len(high):
        evidence += f" Above 0.3 it gains {high.mean():.1f}."
    lab.claim("Where nonlinearity is low, linear and nonlinear methods perform alike.", low.mean() <= 3, evidence)

# %% [markdown]
# ## Vectors against blocks
#
# Three parts: blocks are more accurate, metric maps more so, and the price is more dimensions. We ask for a lead on
# every data set, and say "in part" if there is one on some.


# %%
def on_every_set(claim, lead):
    lead = lead.dropna().groupby("dataset").mean()
    require(len(lead), "a data set that both tables have")
    each = ", ".join(f"{value:+.1f} on {NAMES.get(name, 'your data')}" for name, value in lead.items())
    lab.claim(claim, in_part(lead > 0, lead.max() > 0), f"The mean lead in points is {each}.")


with lab.optional():
    table1, table2 = cells("table1"), cells("table2")
    on_every_set("Block methods beat vector methods.", table2.mean(axis=1) - table1.mean(axis=1))
    on_every_set("ViSOM and gViSOM improve on the SOM.", table2[["ViSOM", "gViSOM"]].mean(axis=1) - table2.SOM)
    vectors, blocks = (lab.result(f"huang_yin/table{n}_splits").groupby("dataset").dimensions.median() for n in (1, 2))
    ratio = (blocks / vectors).dropna()
    lab.claim(
        "Block methods keep more dimensions.",
        ratio.min() > 1,
        f"They keep {ratio.min():.1f} to {ratio.max():.0f} times as many.",
    )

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
lab.finding(
    "An eigenproblem has one answer; a map's answer depends on its history.",
    moved["Isomap"] < 1e-6 < moved["SOM"],
    "Reordering changes the distances by {Isomap:.1%} under Isomap and by {SOM:.1%} under the SOM.".format(**moved),
)


# %%
def distance_to_winner(som):
    rows, columns = som.transform(X).astype(int).T
    return np.linalg.norm(X - som.weights_[rows, columns], axis=1).mean()


online = SOM(n_steps=len(X), random_state=seed)
for batch in np.split(shuffled, 30):
    online.partial_fit(batch)
errors = [distance_to_winner(online), distance_to_winner(SOM(random_state=seed).fit(X))]
lab.finding(
    "A map can learn online (we ask for an error within 10% of a map that sees all data many times).",
    errors[0] < 1.1 * errors[1],
    f"The mean distance to the winning node is {errors[0]:.2f} after one pass, against {errors[1]:.2f}.",
)

# %% [markdown]
# The paper adds that eigenproblem methods cannot learn online. That is true of the versions it uses, but not of PCA
# as such: scikit-learn's `IncrementalPCA` has a `partial_fit` too.
#
# ## Things to try
#
# - Run `subspace-lab run huang_yin -p seed=1` and open that run's copy of this notebook. Which verdicts move?
# - Each threshold above is ours. Choose your own before you look, and see which conclusions depend on it.
