# %% [markdown]
# # Huang & Yin 4: how nonlinear are faces? (Figures 6 and 7)
#
# Why does PCA keep up? The paper's answer is that **at the dimensions used for recognition, faces are nearly
# linear**. It measures this by the share of variance that PCA leaves out, calls a value above 0.3 highly nonlinear,
# and links it to accuracy: all methods do badly where the rate is high, and about equally well where it is low.
#
# We follow it throughout, and add a test of the threshold on data whose shape we know. The paper mentions such a
# test without describing it.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import make_s_curve, make_swiss_roll

from subspace_lab import nonlinearity_rate
from subspace_lab.notebook import (
    Count,
    DataMode,
    FaceSets,
    Folder,
    LabBook,
    NonNegative,
    Profile,
    Seed,
    Several,
    Splits,
    check,
    pick,
    require,
)
from subspace_lab.papers import huang_yin
from subspace_lab.report import NAMES, by_method, gain_over, plot_mean
from subspace_lab.report.plots import CYCLE, GREY, legend_above, panels, plain
from subspace_lab.report.tables import titled

# %% tags=["parameters"]
seed: Seed = 0  # Fixes the random splits and the made-up points.
profile: Profile = "paper"  # quick uses 2 random splits, not 10, and every third dimension.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
datasets: FaceSets = ["orl", "yale", "ar", "pie"]  # Names, or paths to your own faces. Figure 7 leaves out PIE.
ar_path: Folder = ""  # Your licensed copy of AR.
n_splits: Splits = None  # Random splits; none leaves it to the profile.
train_size: Count = 5  # Training images per person, on ORL and your own faces.
dimensions: Several[Count] = [5, 10, 15, 20, 30, 40, 50, 80, 110, 140]  # The horizontal axis of Figure 7.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/4_nonlinearity", profile, out_dir)
warnings.filterwarnings("ignore", ".*(keeping those|is arbitrary|other warnings)")  # of LPP; see Figure 7

# %% [markdown]
# ## The nonlinearity rate
#
# With $\lambda_1 \ge \lambda_2 \ge \dots$ the eigenvalues of the scatter matrix,
#
# $$NLR(d) = 1 - \frac{\sum_{k \le d} \lambda_k}{\sum_k \lambda_k}. \tag{18}$$
#
# Four corners of a 4 × 2 rectangle have scatter 16 along it and 4 across, so one dimension leaves a fifth.

# %%
X = np.array([[2, 1], [2, -1], [-2, 1], [-2, -1]])
lam = np.linalg.eigvalsh(X.T @ X)[::-1]
assert np.isclose(1 - lam[:1].sum() / lam.sum(), 0.2) and np.isclose(nonlinearity_rate(X, 1), 0.2)

# %% [markdown]
# ## Figure 6

# %%
sets = lab.use([huang_yin.shrunk(faces) for faces in huang_yin.load_faces(datasets, data, ar_path)])
d = np.arange(1, 201)
rates = pd.DataFrame({faces.name: nonlinearity_rate(faces.X, d) for faces in sets}, index=d)
printed = huang_yin.quoted_rates(sets)
lab.save(printed, "nlr")

# %%
fig, ax = plt.subplots(figsize=(6.5, 3.8))
for faces, colour in zip(sets, CYCLE):
    ax.plot(rates.loc[5:200, faces.name], color=colour, label=plain(faces.title))
marks = printed[printed.data == "real"]
if len(marks):
    ax.scatter(marks.dimensions, marks.published, 36, "none", edgecolors="black", zorder=3, label="published")
ax.axhline(0.3, color=GREY, linestyle="--", linewidth=1, label="the paper's threshold")
ax.set(xlabel="dimensions kept", ylabel="nonlinearity rate", xlim=(0, 200), ylim=(0, None))
ax.legend()
lab.figure(fig, "Figure 6. The share of variance outside the leading principal components.", save="figure6")
shown = printed.replace({"dataset": NAMES}).set_index(["dataset", "dimensions"]).drop(columns="data")
lab.table(
    shown.rename_axis(["data set", "dimensions"]),
    "The rates that the paper's text quotes. A match is within 0.01.",
    digits=3,
)

# %% [markdown]
# ## Figure 7
#
# Now accuracy against dimension, with the settings of Table 1. Five of the methods order their coordinates, so one
# fit serves every dimension. CCA's coordinates have no order, and it is fitted anew for each.

# %%
check(Count, train_size=train_size)
check(Several[Count], dimensions=dimensions)
lab.runs_with(datasets=datasets, train_size=train_size, dimensions=dimensions)
repeats, cases = lab.repeats(n_splits, profile, paper=10, quick=2), []
tested = [huang_yin.shrunk(faces) for faces in huang_yin.load_faces(datasets, data, ar_path) if faces.name != "pie"]
for faces in lab.use(tested):
    cases += huang_yin.cases(faces, [train_size], repeats, seed)

with lab.optional():
    scores = huang_yin.scores_by_dimension(cases, sorted(dimensions)[:: pick(profile, paper=1, quick=3)])
    fig, axes = panels(len(tested), width=4.6, height=4.2)
    for ax, faces in zip(axes, tested):
        own = scores[scores.dataset == faces.name]
        for method, rows in own.groupby("method", sort=False):
            plot_mean(ax, rows, "dimensions", label=method, spread="sem" if method == "PCA" else "", markersize=3)
        nonlinear_up_to = np.sum(nonlinearity_rate(faces.X, d) > 0.3)
        ax.axvspan(0, max(1, nonlinear_up_to) + 0.5, color="#FBF1DC", zorder=0, label="rate above 0.3")
        curves = by_method(own, "dimensions")
        lowest, highest = curves.drop(columns="LPP").min(axis=None), curves.max(axis=None)
        ax.set(title=plain(faces.title), xlabel="dimensions kept", ylabel="accuracy with NN (%)")
        ax.set(xlim=(0, None), ylim=(lowest - 4, min(highest + 6, 100)))
    legend_above(fig)
    caption = "Figure 7. Means over the splits, with PCA's standard error. LPP uses labels, and may start lower."
    lab.figure(fig, caption, tested, save="figure7")

# %% [markdown]
# LPP's curve is a case apart. With labels it has one direction fewer than there are people, and is flat from there on.
# And where it can pull each person's training images onto one point, all those directions have the same eigenvalue.
# Their order is then arbitrary, and the first few are no better than any others.
#
# The paper reads two things off this figure: every method needs room, and given room PCA keeps up.

# %%
with lab.optional():
    require(tested, "faces other than PIE")
    means = scores.groupby(["dataset", "data", "dimensions", "method"], sort=False).score.mean().reset_index()
    lab.save(means.merge(scores[["dataset", "dimensions", "rate"]].drop_duplicates()), "figure7")
    lab.record(scores, "figure7", ["dimensions", "rate"])
    lab.judge("few_dimensions", "many_dimensions", margin=claim_margin)

# %% [markdown]
# It then offers the low rate as the *reason* why PCA keeps up. A tie where the rate is low does not show that, since
# there might be a tie everywhere. If the rate is the reason, some nonlinear method must pull ahead as the rate rises.
# So we take each one's gain over PCA where the rate is above 0.3, and subtract its gain where the rate is below.

# %%
with lab.optional():
    require(tested, "faces other than PIE")
    without_labels = scores[scores.method != "LPP"]
    sides = without_labels.assign(rate=np.where(without_labels.rate > 0.3, "above 0.3", "up to 0.3"))
    gain = gain_over(by_method(sides, ["dataset", "rate"]), "PCA")
    lab.table(titled(gain), "Mean gain over PCA (points), by the nonlinearity rate.", tested, digits=1)
    lab.judge("rate_explains", margin=claim_margin)

# %% [markdown]
# ## Does the rate measure nonlinearity?
#
# Take surfaces that really have two dimensions, and ask for the rate at $d = 2$. If the threshold works, the curved
# ones lie above 0.3 and the flat ones below.

# %%
check(Seed, seed=seed)
random = np.random.RandomState(seed)
flat = np.pad(random.uniform(-1, 1, (2000, 2)), ((0, 0), (0, 48)))
ball = random.standard_normal((2000, 3))
shapes = {
    "plane": (False, flat),
    "plane with noise in 50 dimensions": (False, flat + random.normal(0, 0.1, flat.shape)),
    "sphere": (True, ball / np.linalg.norm(ball, axis=1, keepdims=True)),
    "Swiss roll": (True, make_swiss_roll(2000, random_state=seed)[0]),
    "narrow Swiss roll": (True, make_swiss_roll(2000, random_state=seed)[0] * [1, 0.3, 1]),
    "S-shaped sheet": (True, make_s_curve(2000, random_state=seed)[0]),
}
test = pd.DataFrame(
    [(curved, float(nonlinearity_rate(X, 2))) for curved, X in shapes.values()], shapes, ["curved", "rate"]
)
test["threshold is right"] = (test.rate > 0.3) == test.curved
lab.table(
    test.replace({True: "yes", False: "no"}).assign(rate=test.rate), "The rate in two dimensions.", "generated points"
)
n_right = test["threshold is right"].sum()
lab.say(f"The threshold sorts {n_right} of these {len(test)} shapes correctly.", sources="generated points")

# %% [markdown]
# The rate says how much a linear projection *loses*. It cannot say whether what is lost is curvature, which a
# nonlinear method might recover, or noise, which none can. So the paper's argument works in one direction: where the
# rate is low, PCA has kept nearly all distances and leaves little to gain. A high rate promises nothing.
#
# ## Things to try
#
# - Set `dimensions = [2, 3, 4, 5, 7, 10]`. Is there a range where a nonlinear method clearly beats PCA?
# - Set `train_size = 2`. Do the neighbourhood methods suffer more than PCA?
