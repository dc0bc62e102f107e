import numpy as np
import pytest

from subspace_lab.methods import LLE, LPP, RDA, CurvilinearCA, Isomap, sharing


@pytest.fixture(autouse=True)
def even_small_arrays(monkeypatch):
    monkeypatch.setattr(sharing, "FEWEST_ENTRIES", 0)
    monkeypatch.setattr(sharing, "_kept", {})


@pytest.fixture
def doubled():
    def function(X):
        function.calls += 1
        return 2 * X

    function.calls = 0
    return sharing.shared(function), function


def test_equal_input_is_computed_once_and_only_while_sharing(doubled):
    shared, plain = doubled
    with sharing.sharing():
        first, second = shared(np.ones(4)), shared(np.ones(4))
    assert plain.calls == 1 and second is first and not first.flags.writeable
    shared(np.ones(4))
    assert plain.calls == 2


def test_input_that_differs_in_any_way_gets_its_own_result(doubled):
    X = np.arange(4.0).reshape(2, 2)
    with sharing.sharing():
        for other in (X, X.T, X.ravel(), X.view(np.int64), X[::-1]):
            assert np.array_equal(doubled[0](other), 2 * other)
        X[1, 1] = 9
        assert doubled[0](X)[1, 1] == 18


def test_the_result_that_was_used_longest_ago_makes_room(doubled, monkeypatch):
    monkeypatch.setattr(sharing, "MOST_BYTES", 2 * 8)
    with sharing.sharing():
        for value in (1.0, 2.0, 1.0, 3.0):
            doubled[0](np.array([value]))
    assert [result.item() for result in sharing._kept.values()] == [2, 6]


def test_methods_give_the_same_bits_whatever_ran_before_them():
    X, y = np.random.RandomState(0).standard_normal((90, 8)), np.arange(60) % 3
    methods = [LLE(3, 9), Isomap(3, 9), CurvilinearCA(3, n_epochs=2, random_state=0), LPP(3), RDA()]
    alone = [method.fit(X[:60], y).transform(X[60:]) for method in methods]
    with sharing.sharing():
        for method, expected in zip(2 * methods, 2 * alone):
            assert np.array_equal(method.fit(X[:60], y).transform(X[60:]), expected)
    assert len(sharing._kept) >= 3
