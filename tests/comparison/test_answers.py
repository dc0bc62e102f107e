"""`compare` finds what is there, and no more."""

import numpy as np
import pandas as pd
import pytest
from benchmarks.answers import simulate
from shapes import QUICK, blobs, shells
from sklearn.metrics import f1_score, make_scorer
from sklearn.preprocessing import FunctionTransformer

from subspace_lab import compare
from subspace_lab.comparison import views
from subspace_lab.comparison.answers import answer_from
from subspace_lab.comparison.metrics import Metric


@pytest.mark.parametrize("counts", [(12, 12), (95, 5)])
def test_separable_classes_are_a_signal_however_few_or_unequal(counts):
    X, y = blobs(*counts)
    X[:, -1] = 7
    result = compare(X, y, only=["PCA", "ISOMAP"], n_splits=5)
    assert result.recommended == "PCA" and result.table["mean"]["PCA"] == 100
    assert ("balanced accuracy 100.0%" in result.answer) == (counts == (95, 5))


def test_62_samples_in_unequal_classes_are_enough_for_83_against_65_percent():
    X, y = blobs(40, 22, n_features=40, apart=2.1)
    result = compare(X, y, only=["RDA"])
    assert 75 < result.table["mean"]["RDA"] < 86 and result.recommended == "RDA"
    gain = result.table.loc["RDA"]
    assert gain.over_chance_low > 0.3 * gain.over_chance  # it would outlast the widening for all twenty methods


def test_naming_the_largest_class_is_no_signal():
    X, y = blobs(90, 10, apart=0)
    result = compare(X, y, only=["linear classifier"], n_splits=3)
    assert result.table["mean"]["linear classifier"] > 88 and result.recall.loc["linear classifier", 1] < 10
    assert (result.outcome, result.recommended, result.model) == ("no signal", None, None)
    assert "balanced (%)" in views.main_table(result) and list(views.recall_table(result).samples) == [90, 10]


def test_yes_when_the_data_need_a_nonlinear_method():
    result = compare(*shells(80), only=["PCA", "KPCA"], n_splits=5)
    assert (result.outcome, result.recommended) == ("better", "KPCA") and result.answer.startswith("Yes: use KPCA")
    means = result.scores.groupby("method").score.mean()
    assert result.table.lead["KPCA"] == pytest.approx(means["KPCA"] - means["PCA"])


@pytest.mark.parametrize(("n", "outcome"), [(12, "cannot tell"), (150, "not better")])
def test_a_tie_is_a_no_only_with_enough_samples(n, outcome):
    result = compare(*blobs(n, n), methods={"same": FunctionTransformer()}, only=["no reduction"], n_splits=3)
    assert (result.outcome, result.recommended) == (outcome, "no reduction")


@pytest.mark.parametrize(
    ("low", "high", "margin", "outcome", "recommended"),
    [
        (0.5, 2.5, 2, "better", "LLE"),
        (-0.5, 2.5, 2, "cannot tell", "RDA"),
        (-0.5, 2.5, 3, "not better", "RDA"),
        (0.5, 1.5, 2, "not better", "RDA"),  # clear, but too small to be worth it
    ],
)
def test_the_answer_follows_from_the_interval_and_the_margin(low, high, margin, outcome, recommended):
    table = pd.DataFrame({"mean": [70, 80, 81], "lead": [-10, np.nan, 1]}, ["PCA", "RDA", "LLE"])
    table = table.assign(lead_low=low, lead_high=high, beats_simple=[False, False, low > 0])
    answer = answer_from(table.assign(over_chance=20, over_chance_low=9, beats_chance=True, verdict=""), margin)
    assert answer[:2] == (outcome, recommended) and f"+1.0 ({low:+} to {high:+})" in answer.sentence


@pytest.mark.parametrize(("over_chance", "recommended"), [(18, "RDA"), (1, "LLE")])
def test_a_simple_method_is_passed_over_only_if_it_misses_most_of_the_signal(over_chance, recommended):
    table = pd.DataFrame({"mean": [80, 81], "over_chance": [over_chance, 20]}, ["RDA", "LLE"])
    table = table.assign(over_chance_low=table.over_chance - 19, beats_chance=[False, True], verdict="")
    answer = answer_from(table.assign(lead=1, lead_low=-5, lead_high=7, beats_simple=False), 2)
    assert answer[:2] == ("cannot tell", recommended)
    assert ("No simple method is recommended" in answer.sentence) == (recommended == "LLE")


def test_noise_is_rarely_taken_for_a_signal():
    """`make bench ARGS="--only answers"` has more runs, more kinds of noise, and all methods."""
    found = simulate("noise, 60 samples", 20, only=["no reduction", "PCA"], n_splits=3)
    assert found["signal"] <= 10


def test_a_planted_gain_of_ten_points_is_found():
    found = simulate("planted gain, 600 samples", 5, only=["shrinkage LDA"], n_splits=4)
    assert found["winner"] >= 80 and 8 < found["gain"] < 12


def test_the_metric_chooses_the_settings_and_gives_the_score():
    X, y = blobs(90, 15, apart=1.3)
    options = {"only": ["linear classifier"], "n_splits": 3}
    plain, balanced = (compare(X, y, scoring=name, **options) for name in ("accuracy", "balanced_accuracy"))
    assert np.allclose(balanced.scores.score, balanced.scores.balanced_accuracy)
    assert balanced.recall.iloc[0, 1] > plain.recall.iloc[0, 1] + 10


def test_a_scorer_sees_the_users_labels():
    X, y = blobs(12, 12)
    scorer = make_scorer(f1_score, pos_label="ill")
    assert compare(X, np.array(["well", "ill"])[y], scoring=scorer, **QUICK).table["mean"].tolist() == [100, 100]


def test_the_jackknife_gives_accuracy_its_own_parts():
    truth, predicted = np.random.RandomState(0).randint(0, 3, (2, 50))
    parts = Metric("f1_micro", np.arange(3)).by_prediction(truth, predicted)  # which is the accuracy
    assert parts == pytest.approx(100 * (truth == predicted))
