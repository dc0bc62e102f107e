import numpy as np
import pytest

from subspace_lab.data import make_heads
from subspace_lab.experiments import leave_condition_out, one_label_splits, random_splits
from subspace_lab.experiments.splits import grouped_splits, originals


@pytest.fixture(scope="module")
def faces():
    return make_heads(8, 8, (20, 16))


def test_random_splits_are_balanced_disjoint_and_a_prefix_of_longer_runs(faces):
    few, many = random_splits(faces.y, 3, 2, seed=5), random_splits(faces.y, 3, 6, seed=5)
    for split in many:
        assert set(np.bincount(faces.y[split.train])[1:]) == {3}
        assert sorted([*split.train, *split.test]) == list(range(64))
    assert [s.train.tolist() for s in few] == [s.train.tolist() for s in many[:2]]
    assert len({s.train.tobytes() for s in many + random_splits(faces.y, 3, 2, seed=6)}) == 8


def test_proportional_splits_reach_their_totals():
    y = np.repeat([0, 1, 2], [500, 333, 167])
    [split] = random_splits(y, 100, 1, n_test=301, proportional=True)
    assert np.bincount(y[split.train]).tolist() == [50, 33, 17]
    assert len(split.test) == 301 and not set(split.test) & set(split.train)


def test_a_class_too_small_to_split_is_named():
    with pytest.raises(ValueError, match="n_train=3 .* 3 samples in class 'b'.* 1 to 2"):
        random_splits(np.array(list("aaaaabbb")), 3, 1)


def test_each_condition_is_left_out_once():
    assert [s.test.tolist() for s in leave_condition_out(np.array(list("abab")))] == [[0, 2], [1, 3]]


def test_more_unlabelled_images_change_neither_labels_nor_test_set(faces):
    [few], [many] = (one_label_splits(faces.y, n, 1, pool=6) for n in (1, 5))
    assert (few.train.tolist(), few.test.tolist()) == (many.train.tolist(), many.test.tolist())
    assert set(few.unlabelled) < set(many.unlabelled)
    assert sorted([*many.train, *many.unlabelled, *many.test]) == list(range(64))


def test_copies_stay_on_one_side_and_every_class_on_both():
    rows = np.r_[:30, :30:2, 3, 3]
    X, y = np.random.RandomState(0).rand(30, 4)[rows], np.repeat([0, 1, 2], [3, 7, 20])[rows]
    for split in grouped_splits(y, originals(X), np.arange(len(y)), 1 / 3, 10, 0):
        [fold] = grouped_splits(y, originals(X), split.train, 1 / 4, 1, 0)
        assert sorted([*split.train, *split.test]) == list(range(len(y)))
        for part in (split, fold):
            assert not set(rows[part.train]) & set(rows[part.test])
            assert set(y[part.train]) == set(y[part.test]) == {0, 1, 2}
