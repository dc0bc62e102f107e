# %% [markdown]
# # Assignment 7: test a claim of your choice
#
# Every conclusion rests on choices that could have been otherwise: the classifier, the number of dimensions, the
# lighting of the faces. You will pick one of the papers' claims, change **one** such assumption or add **one** method,
# and report what that does to the gain, with its interval.
#
# **It teaches** how to plan a small experiment before running it, how to treat a rival fairly, and how to say no more
# than the data show.
#
# **It assumes** assignment 6, and the notebook in which your claim is judged.
#
# **How it works.** Allow about four hours. There is no right result and no hidden check. All 20 marks are given by a
# person: 5 for the plan, 7 for the experiment and 8 for the report. An inconclusive result that is well reported earns
# full marks. You may use any finished method. Keep each cell under a minute, since the notebook is run again before it
# is marked.

# %% tags=["parameters"]
# The course seed: it varies the data.
seed: int = 0
# quick uses 3 random splits, not 10.
profile: str = "paper"
# real uses the ORL faces.
data: str = "standin"

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import pandas as pd
from sklearn.decomposition import PCA

from subspace_lab import LPP
from subspace_lab.classroom import new_figure, read_claims, show
from subspace_lab.data import load, make_heads
from subspace_lab.experiments import Case, evaluate, gains, random_splits

# %% [markdown]
# ## The claims
#
# These are the rows of the project's `figures/claims.csv`, judged on the real data. The gain is the first-named side's,
# in points of accuracy. Claims about one pair of methods on one kind of data make the best choices.

# %%
claims = read_claims()
for name, row in claims.iterrows():
    gain = f"{row.effect:+.1f} ({row.low:+.1f} to {row.high:+.1f})"
    print(f"{name}: {row.claim}\n    {row.verdict}, with a gain of {gain}")

# %% [markdown]
# ## A worked example
#
# We take `lpp_on_orl`, "On ORL PCA beats LPP". The assumption that we change is the number of training images: 7 of
# each person instead of 3. We expect PCA's lead to shrink, since LPP has more to estimate. The paper's smallest
# setting, 3, runs too, as the *control*, because our faces are not the paper's.
#
# A `Case` is a data set with its splits. `evaluate` fits each method on each split's training images, and scores it
# with the nearest neighbour. `gains` then gives the interval of assignment 6.

# %%
if data == "standin":
    faces = make_heads(20, 10, (28, 23), seed=seed)
else:
    faces = load("orl", data=data).resized(28, 23)
n_splits = 3 if profile == "quick" else 10

example = []
for n_train in (3, 7):
    case = Case(faces, random_splits(faces.y, n_train, n_splits, seed))
    methods = {"PCA": PCA(19, svd_solver="full"), "LPP": LPP(19, supervised=True)}
    gain = gains(evaluate([case], methods), baseline="LPP")
    example.append(gain.assign(setting=f"{n_train} training images"))
example = pd.concat(example)
print(example[["setting", "method", "effect"]].round(1).to_string(index=False))


# %% tags=["picture"]
def draw_gains(found, label, source):
    """found has a row for each setting, with its effect, low and high."""
    fig, ax = new_figure("A", 6, 1.2 + 0.4 * len(found))
    ax["A"].axvline(0, color="black", linewidth=0.8)
    ax["A"].hlines(found.setting, found.low, found.high)
    ax["A"].plot(found.effect, found.setting, "o")
    ax["A"].set(xlabel=f"{label} (points)", ylim=(len(found) - 0.5, -0.5))
    show(fig, "Gains with their 95% intervals.", source)
    for row in found.itertuples():
        print(f"{row.setting}: {row.effect:+.1f} ({row.low:+.1f} to {row.high:+.1f})")


draw_gains(example, "PCA's gain over LPP", faces)

# %% [markdown]
# On the stand-ins even the control goes against the claim: LPP is far ahead. Without a control we would have credited
# that to our change. The two intervals overlap widely, so this experiment does not show that the number of training
# images matters.
#
# Stand-in faces are drawn by a program. They can show how a method *reacts* to a change, but they cannot confirm or
# refute a claim about ORL. They do let you set things that no photographer could: see the arguments `pose`, `light` and
# `jitter` of `make_heads`.
#
# Some ideas:
#
# | Claim | Change an assumption | Or add a method |
# |---|---|---|
# | `pca_on_orl` | Keep 5 dimensions | Whitened PCA |
# | `pie_with_nn` | Turn the lighting from weak to strong | PCA without its first components |
# | `rda_keeps_up` | Give 2 training images, or 8 | Shrinkage LDA |
# | `gpda_and_sda` | Make the pose vary, and not the light | Whitening alone |
#
# The last needs unlabelled images: use `one_label_splits` from `subspace_lab.experiments` in place of `random_splits`.
#
# ## 1. Your plan (5 marks)
#
# Write this **before** you run anything, in at most 120 words. Name the claim, and the one thing that you change or
# add. Say which gain you will measure, what you expect of it and why, and what interval would show that you were wrong.

# %% [markdown] nbgrader={"grade": true, "grade_id": "plan", "locked": false, "points": 5, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - Names a claim of the table, other than the worked example's pair of claim and change, and states it correctly.
# - Changes exactly one thing, and keeps the original setting as a control.
# - Says whose gain over whom is measured, on which data, and with which classifier.
# - Gives a reason for the expectation, from how the methods work. The expectation need not come true.
# - Says beforehand what interval would count against it, with the margin if the claim is "does not beat".

# %% [markdown]
# ## 2. Your experiment (7 marks)
#
# Run the control and your change. Take all randomness from `seed`. Give all methods the same splits, at least ten, and
# the same care: if you tune one, tune the other, and on the training images only. End with a call of `draw_gains`.

# %% nbgrader={"grade": true, "grade_id": "experiment", "locked": false, "points": 7, "schema_version": 3, "solution": true}
# BEGIN SOLUTION
# Marking guide. One mark for each point.
# - The notebook runs from top to bottom, and takes all randomness from `seed`.
# - The code does what the plan says, and the control is there.
# - Nothing but the one change differs between the two.
# - The methods share their splits, and there are at least ten.
# - No test image shapes a projection or chooses a setting.
# - The rival is treated fairly: equal dimensions, and equal tuning or none.
# - The gains are shown with their intervals.
#
# A sample answer, for pie_with_nn: does whitening gain only if the light varies?
found = []
for light in (0.0, 1.3):
    heads = make_heads(20, 10, (28, 23), seed=seed, pose=0.02, light=light)
    case = Case(heads, random_splits(heads.y, 5, n_splits, seed))
    methods = {
        "PCA": PCA(30, svd_solver="full"),
        "whitened": PCA(30, whiten=True, svd_solver="full"),
    }
    gain = gains(evaluate([case], methods), baseline="PCA")
    found.append(gain.assign(setting=f"light = {light}"))
draw_gains(pd.concat(found), "whitening's gain over PCA", heads)
# END SOLUTION

# %% [markdown]
# ## 3. Your report (8 marks)
#
# In at most 250 words:
#
# 1. Give both gains with their intervals, and the verdict that the rule of assignment 6 gives each on your data. (3
#    marks)
# 2. Did the change matter? Say how sure you can be. (2 marks)
# 3. Name the dullest other explanation of your result, and how one could test it. (2 marks)
# 4. What does your experiment say about the paper's claim, and what does it not? (1 mark)

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 8, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - Both effects are given in points with their intervals, and agree with the output.
# - The verdicts follow from the intervals by the rule.
# - "Inconclusive" is not read as "no difference", nor a gain below the margin as one that matters.
# - The result is held against the plan's expectation, also where it went the other way.
# - The change is judged by how far the gains lie apart, given both intervals. That one verdict is "supported" and the
#   other is not does not show that they differ.
# - A plausible dull explanation is named, such as scores near 100%, unequal dimensions, or a poor default.
# - A control is described that would tell it from the student's own explanation.
# - The limits are stated: stand-in faces or one small set, and a setting that is not the paper's.
