import numpy as np
import pytest
from scipy import stats

from subspace_lab.experiments import corrected_t_test, holm


def test_the_corrected_test_is_the_paired_one_with_a_wider_error():
    d = np.random.RandomState(0).normal(1, 1, 10)
    plain, corrected = corrected_t_test(d, 0), corrected_t_test(d, 0.3)
    reference = stats.ttest_1samp(d, 0)
    assert plain[1:] == pytest.approx((*reference.confidence_interval(), reference.pvalue))
    assert (corrected.high - corrected.low) / (plain.high - plain.low) == pytest.approx(2)
    assert corrected_t_test(np.zeros(5), 0.3).p_value == 1


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03, 0.6]), [0.09, np.nan, 0.04, 0.09, 0.6])
