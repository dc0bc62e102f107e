import numpy as np
import pandas as pd
import pytest
from scipy import stats

from subspace_lab.experiments import corrected_t_test, holm, paired_differences


def test_the_corrected_test_is_the_paired_one_with_a_wider_error():
    d = np.random.RandomState(0).normal(1, 1, 10)
    plain, corrected = corrected_t_test(d, 0), corrected_t_test(d, 0.3)
    reference = stats.ttest_1samp(d, 0)
    assert plain[1:] == pytest.approx((*reference.confidence_interval(), reference.pvalue))
    assert (corrected.high - corrected.low) / (plain.high - plain.low) == pytest.approx(2)
    assert corrected_t_test(np.zeros(5), 0.3).p_value == 1


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03, 0.6]), [0.09, np.nan, 0.04, 0.09, 0.6])


def scores_of(**methods):
    rows = [(method, i, score) for method, scores in methods.items() for i, score in enumerate(scores)]
    return pd.DataFrame(rows, columns=["method", "split", "score"])


def test_differences_are_paired_by_split_and_adjusted_within_each_group():
    random = np.random.RandomState(0)
    drawn = {size: {method: random.randint(70, 90, 8) for method in "abc"} for size in (3, None)}
    scores = pd.concat([scores_of(**methods).assign(size=size) for size, methods in drawn.items()])
    shuffled = scores.sample(frac=1, random_state=0)
    tests = paired_differences(shuffled, "a", lambda row: 3.0 if row["size"] == 3 else 0.0, within=["size"])
    assert len(tests) == 4
    for test in tests.itertuples():
        size = 3 if test.size == 3 else None
        reference = stats.ttest_rel(drawn[size][test.method], drawn[size]["a"])
        wider = np.sqrt(1 + 8 * 3) if size else 1  # (1/8 + 3) over 1/8, for the variance
        assert test.paired == pytest.approx(reference.pvalue)
        assert test.p_value == pytest.approx(2 * stats.t.sf(abs(reference.statistic) / wider, 7))
    for _, group in tests.groupby("size", dropna=False):
        assert group.holm.min() == pytest.approx(min(1, 2 * group.p_value.min()))


def test_only_the_splits_that_both_methods_have_count():
    tests = paired_differences(scores_of(a=[80, 82, 84, 0], b=[81, 84, 87]), {"a": "a", "b": "a"}, 0.5)
    assert tests.iloc[0, 1:5].tolist() == pytest.approx(corrected_t_test([1, 2, 3], 0.5))


def test_the_same_difference_on_every_split_is_certain_only_if_scores_are_continuous():
    scores = scores_of(a=[90] * 4, b=[92] * 4)
    assert paired_differences(scores, "a", 0.5).p_value[0] < 1e-9
    assert paired_differences(scores, "a", 0.5, step=2).p_value[0] > 0.05
