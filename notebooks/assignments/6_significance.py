# %% [markdown]
# # Assignment 6: is the difference real?
#
# Huang & Yin's Table 1 prints a mean, a spread and a p-value for nearly every method. You will recompute those p-values
# from the table itself, see what they rest on, and then build a comparison that you could defend.
#
# **It teaches** two measures of spread, unpaired and paired t-tests, the corrections for overlapping splits and for
# many tests, and leakage.
#
# **It assumes** a first course in statistics (the t distribution, p-values), assignment 1, and the notebooks
# `huang_yin/3_3_1_vectors` and `beyond/second_look`. For tail probabilities, use `stats.t.sf(t, degrees_of_freedom)`.
#
# **How it works.** Allow about two hours. Fill in each function, and leave its arguments unchanged. The cell below it
# gives a hint if something is wrong; for the marks, hidden checks then try other inputs. Build your answers from NumPy
# and SciPy: the finished methods of scikit-learn and `subspace_lab` draw the picture to aim for, but earn no marks.
# There are 16 marks for code and 4 for the written question. Before you hand in, restart the kernel and run all cells.

# %% tags=["parameters"]
seed: int = 0  # The course seed: it varies the data.
profile: str = "paper"  # quick uses 4 random splits, not 10.
data: str = "standin"  # real uses the ORL faces.

# %% nbgrader={"grade": false, "grade_id": "setup", "locked": true, "schema_version": 3, "solution": false}
import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist

from subspace_lab.classroom import ask, close, new_figure, show

# %% [markdown]
# ## The picture to aim for
#
# The left panel needs only the published table, in which each method is tested against the best of its row. The other
# two are a small experiment on 20 people, with 5 training and 5 test images each. A *fit* is a function that takes rows
# and their labels, and returns directions to project on.

# %% tags=["picture"]
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier

from subspace_lab.data import load, make_heads
from subspace_lab.papers import paper_p_value, published

table = published("huang_yin/table1")
table["n"] = table.dataset.map({"orl": 10, "yale": 11, "ar": 4, "pie": 10})  # runs behind each cell
row = ["dataset", "classifier", "train_per_subject"]
best = table[table.p_value.isna()].sort_values("mean").drop_duplicates(row, keep="last")
tested = table.dropna(subset="p_value").merge(best, on=row, suffixes=("", "_best"))
printed = tested[["mean_best", "mean", "plus_minus_best", "plus_minus", "n"]].to_numpy()

if data == "standin":
    faces = make_heads(20, 10, (28, 23), seed=seed)
else:
    faces = load("orl", data=data).resized(28, 23).subset(slice(200))
splitter = StratifiedShuffleSplit(4 if profile == "quick" else 10, train_size=100, random_state=seed)
splits = list(splitter.split(faces.X, faces.y))
nonsense = np.random.default_rng(seed).permutation(faces.y)  # names dealt out at random


def fit_pca(d):
    return lambda X, y: PCA(d, random_state=0).fit(X).components_.T


def fit_lda(X, y):
    axes = PCA(len(X) - 30, svd_solver="full").fit(X).components_.T
    return axes @ LinearDiscriminantAnalysis().fit(X @ axes, y).scalings_


# %% tags=["picture"]
def draw_tests(caption, p_values, score):
    """score(fit, X, y, train, test) gives an accuracy. Returns those of the two PCAs, in per cent."""
    fig, ax = new_figure("ABC", 10, 3.3, width_ratios=[1.2, 1, 1])
    ax["A"].loglog([1e-6, 1], [1e-6, 1], color="0.8", linewidth=1, zorder=0)
    ax["A"].scatter(np.maximum(tested.p_value, 1e-6), np.maximum(p_values, 1e-6), 12, alpha=0.6, linewidths=0)
    ax["A"].set(title="The published Table 1", xlabel="printed p-value", ylabel="recomputed p-value")

    def scores(fit, y):
        return 100 * np.array([score(fit, faces.X, y, *split) for split in splits])

    pair = scores(fit_pca(10), faces.y), scores(fit_pca(20), faces.y)
    ax["B"].plot(["PCA, d = 10", "PCA, d = 20"], pair, "o-", color="0.3", linewidth=0.8, alpha=0.7)
    ax["B"].set(title="One line for each split", ylabel="test accuracy (%)", xlim=(-0.4, 1.4))

    from_everything = fit_lda(faces.X, nonsense)
    for label, fit in {"training rows": fit_lda, "all rows": lambda X, y: from_everything}.items():
        ax["C"].plot([label] * len(splits), scores(fit, nonsense), "o", alpha=0.5)
    ax["C"].axhline(5, color="0.4", linestyle="--", linewidth=1)
    ax["C"].set(title="Random names", xlabel="LDA fitted on", ylabel="test accuracy (%)", xlim=(-0.5, 1.5))
    ax["C"].text(1.45, 7, "chance", color="0.4", ha="right")
    show(fig, f"{caption} P-values below one in a million are drawn at that value.", faces)
    return pair


def library_score(fit, X, y, train, test):
    projected = X @ fit(X[train], y[train])
    return KNeighborsClassifier(1).fit(projected[train], y[train]).score(projected[test], y[test])


library_p = paper_p_value(printed[:, 0] - printed[:, 1], *printed[:, 2:].T)
_ = draw_tests("The aim, drawn with the library.", library_p, library_score)

# %% [markdown]
# ## 1. Two spreads (2 marks)
#
# For scores $a_1, \dots, a_n$ with the mean $\bar{a}$, the standard deviation and the mean absolute deviation are
#
# $$s = \sqrt{\frac{1}{n - 1} \sum_i (a_i - \bar{a})^2}, \qquad m = \frac{1}{n} \sum_i \lvert a_i - \bar{a} \rvert.$$
#
# A t-test needs $s$. The other is smaller, and much smaller if a few runs are far from the rest.


# %% nbgrader={"grade": false, "grade_id": "spreads", "locked": false, "schema_version": 3, "solution": true}
def spreads(scores):
    """Return the standard deviation and the mean absolute deviation of a flat array."""
    # BEGIN SOLUTION
    return np.std(scores, ddof=1), np.mean(np.abs(scores - np.mean(scores)))
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_spreads", "locked": true, "points": 2, "schema_version": 3, "solution": false}
def check():
    s, m = ask(spreads, np.array([100.0, 100, 100, 60]))
    assert not close(s, np.sqrt(300)), "Divide by n - 1. NumPy divides by n unless you tell it otherwise."
    assert close(s, 20), "The deviations are 10, 10, 10 and -30. The standard deviation comes first."
    assert close(m, 15), "Take the mean of the absolute deviations from the mean; no median is involved."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 1])
    for n in (4, 11):
        scores = 100 - rng.exponential(10, n)
        above = np.maximum(scores - scores.mean(), 0).sum()
        assert close(ask(spreads, scores), [stats.sem(scores) * np.sqrt(n), 2 * above / n])
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# Which of the two does the paper print? It says standard deviations, and gives no single runs. But Yale has 11 runs of
# 15 test images, so every score is a multiple of $100 / 15$, and $m$ can only be a multiple of $200 / (15 \cdot 11^2)$.
# Nothing ties $s$ to those multiples. We count how many spreads lie on one, to two decimals, for made-up runs and for
# the paper.

# %% tags=["picture"]
unit = 200 / (15 * 11**2)
made_up = np.array([spreads(runs) for runs in np.random.default_rng(seed).binomial(15, 0.8, (500, 11)) * 100 / 15])
for name, values in {
    "your standard deviations": made_up[:, 0].round(2),
    "your mean absolute deviations": made_up[:, 1].round(2),
    "Table 1's spreads for Yale": table.plus_minus[table.dataset == "yale"].to_numpy(),
}.items():
    print(f"{name:>30}: {np.sum(np.abs(values - unit * np.round(values / unit)) <= 0.005)} of {len(values)}")

# %% [markdown]
# ## 2. The paper's test (3 marks)
#
# The paper does not spell out its t-test, but this one gives back nearly all of its p-values. From two means and two
# spreads, each over $n$ runs,
#
# $$t = \frac{\lvert \bar{a} - \bar{b} \rvert}{\sqrt{(s_a^2 + s_b^2) / n}},$$
#
# and $p$ is the probability above $t$ in *one* tail, with $2n - 1$ degrees of freedom. (A textbook would use $2n - 2$.)


# %% nbgrader={"grade": false, "grade_id": "unpaired_p", "locked": false, "schema_version": 3, "solution": true}
def unpaired_p(mean_a, mean_b, spread_a, spread_b, n):
    """Return the paper's p-value for one pair of cells."""
    # BEGIN SOLUTION
    return stats.t.sf(abs(mean_a - mean_b) / np.sqrt((spread_a**2 + spread_b**2) / n), 2 * n - 1)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_unpaired_p", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    p = ask(unpaired_p, 88.36, 87.07, 2.33, 2.50, 10)  # LLE and PCA in the table's first row, which prints 0.12
    assert not 0.24 < p < 0.26, "That is both tails. The paper takes one."
    assert 0.12 < p < 0.13, "t should be about 1.19. Square the spreads, divide by n, and take the upper tail."
    assert close(ask(unpaired_p, 87.07, 88.36, 2.50, 2.33, 10), p), "The order of the two methods should not matter."
    assert close(ask(unpaired_p, 5.0, 0.0, 3.0, 4.0, 2), 0.126108), "With n = 2 there are 3 degrees of freedom."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 2])
    for n, sign in [(4, 1), (11, -1), (3, 1)]:
        a, b, p = rng.uniform(1, 9), rng.uniform(1, 9), rng.uniform(0.01, 0.4)
        gap = sign * stats.t.isf(p, 2 * n - 1) * np.hypot(a, b) / np.sqrt(n)
        assert close(ask(unpaired_p, 80 + gap, 80.0, a, b, n), p)
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 3. A paired test (4 marks)
#
# Two methods that are run on the same splits rise and fall together, because some splits are easier than others. Taking
# the differences $d_i = a_i - b_i$ removes that shared luck.
#
# But splits of one data set share their images, so the differences are not independent, and the usual $s_d^2 / n$ is
# too hopeful. Nadeau and Bengio's correction adds the ratio $r$ of test to training images:
#
# $$t = \frac{\bar{d}}{s_d \sqrt{1 / n + r}},$$
#
# with $n - 1$ degrees of freedom. Return the probability in *both* tails, since we did not say beforehand which method
# would win. With $r = 0$ this is the ordinary paired test.


# %% nbgrader={"grade": false, "grade_id": "paired_p", "locked": false, "schema_version": 3, "solution": true}
def paired_p(a, b, ratio):
    """a and b hold two methods' scores on the same splits. Return the two-sided p-value."""
    # BEGIN SOLUTION
    d = a - b
    return 2 * stats.t.sf(abs(d.mean()) / (d.std(ddof=1) * np.sqrt(1 / len(d) + ratio)), len(d) - 1)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_paired_p", "locked": true, "points": 4, "schema_version": 3, "solution": false}
def check():
    a, b = np.array([71.0, 82, 93]), np.array([70.0, 80, 90])  # the differences have the mean 2 and the SD 1
    p = ask(paired_p, a, b, 0.0)
    assert p < 0.3, "The splits differ by tens, but the methods by 1, 2 and 3. Work with the differences."
    assert not close(p, 0.037090), "That is one tail. Take both."
    assert close(p, 0.074180), "t should be 2 √3, with 2 degrees of freedom. Does your SD divide by n - 1?"
    assert close(ask(paired_p, b, a, 0.0), p), "The order of the two methods should not matter."
    assert close(ask(paired_p, a, b, 2 / 3), 0.183503), "With r = 2/3, t should be 2. The ratio goes under the root."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 3])
    for n, ratio, gain in [(10, 0.0, 0.5), (6, 1.0, -2), (30, 0.25, 1)]:
        b = rng.normal(80, 6, n)
        a = b + rng.normal(gain, 1.5, n)
        t = stats.ttest_rel(a, b).statistic / np.sqrt(1 + n * ratio)
        assert close(ask(paired_p, a, b, ratio), stats.f.sf(t**2, 1, n - 1))
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 4. Many tests at once (3 marks)
#
# Among a hundred tests of methods that are all equally good, about five will pass $p < 0.05$. Holm's adjustment keeps
# the chance of even one false alarm within the level that you choose. For $m$ p-values:
#
# 1. Sort them, smallest first, and multiply them by $m, m - 1, \dots, 1$.
# 2. Raise each to the largest value so far, so that their order is kept.
# 3. Cap them at 1, and put them back in their original places.


# %% nbgrader={"grade": false, "grade_id": "holm", "locked": false, "schema_version": 3, "solution": true}
def holm(p_values):
    """Return the adjusted p-values, in the order in which they were given."""
    # BEGIN SOLUTION
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_holm", "locked": true, "points": 3, "schema_version": 3, "solution": false}
def check():
    adjusted = ask(holm, np.array([0.2, 0.01, 0.04]))
    assert not close(adjusted, [0.6, 0.03, 0.12]), "That is Bonferroni's rule. Holm's factor falls by one at each step."
    assert close(np.sort(adjusted), [0.03, 0.08, 0.2]), (
        "The smallest is multiplied by 3, the next by 2, the largest by 1."
    )
    assert close(adjusted, [0.2, 0.03, 0.08]), "Put each value back in its original place."
    assert close(ask(holm, np.array([0.03, 0.04])), [0.06, 0.06]), "A larger p-value may not end below a smaller one."
    assert close(ask(holm, np.array([0.7, 0.8])), [1, 1]), "Cap the results at 1."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    p = rng.permutation([*rng.uniform(0, 0.02, 8), 0.03, 0.03, 0.031, 0.6, 0.7])
    assert close(ask(holm, p), [min(1, max(q * np.sum(p >= q) for q in p[p <= own])) for own in p])
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## 5. Keep the test images out (4 marks)
#
# No test can rescue scores that were measured wrongly. The commonest fault is **leakage**: the reduction is fitted once
# on all images, and only the classifier is kept from the test set.
#
# Write the honest version. Get the directions from `fit(rows, labels)`, showing it nothing but the training images.
# Project on them, give each test image the label of the nearest training image, and return the share that is right.


# %% nbgrader={"grade": false, "grade_id": "held_out_accuracy", "locked": false, "schema_version": 3, "solution": true}
def held_out_accuracy(fit, X, y, train, test):
    """train and test hold row numbers, and fit returns directions (features, d). Return a number from 0 to 1."""
    # BEGIN SOLUTION
    V = fit(X[train], y[train])
    return np.mean(y[train][cdist(X[test] @ V, X[train] @ V).argmin(axis=1)] == y[test])
    # END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_held_out_accuracy", "locked": true, "points": 4, "schema_version": 3, "solution": false}
def check():
    shown = []

    def first_feature(rows, labels):  # a fit that notes what it is shown
        shown.append((np.array(rows), np.array(labels)))
        return np.eye(np.shape(rows)[1], 1)

    X, y = np.array([[0.0, 9], [2, 0], [0, 0], [0.5, 8], [2, 9], [0.9, 9]]), np.array([5, 6, 5, 5, 6, 6])
    share = ask(held_out_accuracy, first_feature, X, y, np.array([2, 4]), np.array([0, 1, 3, 5]))
    assert shown and all(len(rows) == 2 for rows, _ in shown), (
        "Call fit with the 2 training rows, and never with others."
    )
    assert not close(share, 1), "A test image must not be its own nearest neighbour."
    assert not close(share, 0.25), "Project the rows before you measure distances."
    assert close(share, 0.75), "Three of the four are right. Return a share, and compare labels, not row numbers."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for wrong in (2, 7):
        train, test, _ = np.split(rng.permutation(30), [12, 24])  # six rows have no role
        X, y, twins = rng.normal(0, 50, (30, 3)), np.arange(30) + 100, rng.integers(8, size=12)
        X[train, 0], X[test, 0] = np.arange(12), twins + rng.uniform(-0.2, 0.2, 12)
        y[test] = y[train[twins + (np.arange(12) < wrong)]]
        shown.clear()
        assert close(ask(held_out_accuracy, first_feature, X, y, train, test), 1 - wrong / 12) and shown
        for rows, labels in shown:  # centring on the training mean is fine
            ours, theirs = X[np.sort(train)], rows[np.argsort(labels)]
            assert close(np.sort(labels), np.sort(y[train])) and (
                close(theirs, ours) or close(theirs, ours - ours.mean(axis=0))
            )
    # END HIDDEN TESTS
    print("Passed.")


check()

# %% [markdown]
# ## Your picture
#
# It should match the one at the top. A dot far from the diagonal is a printed p-value that does not follow from its own
# cells by this test.

# %% tags=["picture"]
recomputed = np.array([unpaired_p(*cells) for cells in printed], dtype=float)
ten, twenty = draw_tests("The same picture from your functions.", recomputed, held_out_accuracy)

# %% [markdown]
# Now put the middle panel to four tests, and count the significant cells of Table 1 under stricter and stricter rules.
# For normally distributed scores, $s$ is about $\sqrt{\pi / 2} = 1.25$ times $m$.

# %% tags=["picture"]
(s_ten, m_ten), (s_twenty, m_twenty) = spreads(ten), spreads(twenty)
print(f"PCA with 20 dimensions against 10: {np.mean(twenty - ten):+.1f} points")
for name, p in {
    "unpaired, one tail, from m": unpaired_p(ten.mean(), twenty.mean(), m_ten, m_twenty, len(splits)),
    "unpaired, one tail, from s": unpaired_p(ten.mean(), twenty.mean(), s_ten, s_twenty, len(splits)),
    "paired, both tails": paired_p(ten, twenty, 0.0),
    "paired, both tails, corrected": paired_p(ten, twenty, 1.0),
}.items():
    print(f"{name:>32}: p = {p:.2g}")

widened = np.array([unpaired_p(*cells) for cells in printed * [1, 1, 1.25, 1.25, 1]], dtype=float)
print(f"\nOf Table 1's {len(printed)} tests, those with p < 0.05")
for name, p in {
    "as recomputed": recomputed,
    "with spreads 1.25 times as wide": widened,
    "and both tails": 2 * widened,
    "and Holm's adjustment": np.asarray(holm(2 * widened)),
}.items():
    print(f"{name:>32}: {np.sum(p < 0.05)}")

# %% [markdown]
# ## 6. Written question (4 marks)
#
# In at most 150 words:
#
# 1. What is the evidence that the printed spreads are not standard deviations, and which way would that move the
#    printed p-values? (1 mark)
# 2. The paper's main claim is that the methods hardly differ. Do stricter tests weaken that claim? Can a large p-value
#    prove it? (2 marks)
# 3. The names in the right panel are random. Where does the high accuracy come from? (1 mark)

# %% [markdown] nbgrader={"grade": true, "grade_id": "written", "locked": false, "points": 4, "schema_version": 3, "solution": true}
# **Marking guide.** One mark for each point.
#
# - Nearly all of Yale's printed spreads lie on the multiples open to a mean absolute deviation, against about one in
#   ten by chance. Those are smaller than standard deviations, so the p-values are too small. (This is an inference from
#   the numbers, not something that the authors say.)
# - No: fewer differences stay significant, which agrees with the claim. Also accept that pairing could reveal
#   differences which the unpaired test misses, and that the table does not let us check.
# - No: a large p-value may only mean few or noisy runs. It takes a narrow interval for the difference, or an
#   equivalence test.
# - LDA saw the test images with their names, and with nearly as many dimensions as images it can gather any grouping.
#   The accuracy measures memory, not recognition.
