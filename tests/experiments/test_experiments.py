import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from subspace_lab import LLE, LPP, CurvilinearCA, LinearSVM, SoftKNN
from subspace_lab.data import make_heads
from subspace_lab.experiments import (
    Task,
    corrected_t_test,
    fingerprint,
    holm,
    leave_condition_out,
    one_label_splits,
    p_against_best,
    paper_p_value,
    random_splits,
    run,
    trials,
)
from subspace_lab.experiments.fingerprint import Fingerprints


@pytest.fixture(scope="module")
def faces():
    return make_heads(8, 8, (20, 16))


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path / "cache"))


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


def test_scores_equal_scikit_learns_cross_validation(faces):
    splits = random_splits(faces.y, 2, 3)
    ours = run(trials(faces.X, faces.y, splits, {"PCA": PCA(9, svd_solver="full")}, dimensions=[4, 9]))
    for d, rows in ours.groupby("dimensions"):
        pipeline = make_pipeline(PCA(d, svd_solver="full"), KNeighborsClassifier(1))
        expected = cross_val_score(pipeline, faces.X, faces.y, cv=[(s.train, s.test) for s in splits])
        np.testing.assert_allclose(rows.score, 100 * expected)


def test_one_worker_and_two_give_the_same_table(faces, tmp_path, monkeypatch):
    reducers = {"CCA": CurvilinearCA(5, 3), "LLE": LLE(5, 9), "PCA": PCA(5, svd_solver="randomized")}
    tasks = trials(faces.X, faces.y, random_splits(faces.y, 3, 3), reducers, {"soft": SoftKNN(), "SVM": LinearSVM()})
    alone = run(tasks)
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path / "other"))
    monkeypatch.setenv("SUBSPACE_LAB_JOBS", "2")
    pd.testing.assert_frame_equal(run(tasks[::-1]).sort_values(["method", "split"], ignore_index=True), alone)


class Spy(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        self.best_params_ = {"rows": len(X), "labels": int(np.sum(y >= 0))}
        return self

    def transform(self, X):
        return X


def test_a_reducer_sees_test_rows_only_when_transductive_and_never_their_labels(faces):
    splits = random_splits(faces.y, 3, 1)
    seen = [run(trials(faces.X, faces.y, splits, {"spy": Spy()}, transductive=t)).iloc[0] for t in (False, True)]
    assert [(row.best_rows, row.best_labels) for row in seen] == [(24, 24), (64, 24)]
    [task] = trials(faces.X, faces.y, splits, {"LPP": LPP(supervised=True)}, transductive=True)
    assert task.args[-1] is False


def test_an_impossible_size_is_refused_before_any_work(faces):
    with pytest.raises(ValueError, match="LLE on orl: n_neighbors=84 .*n_samples=24"):
        trials(faces.X, faces.y, random_splits(faces.y, 3, 1), {"LLE": LLE(2, 84)}, dataset="orl")


def logged(path, i):
    with open(path, "a") as log:
        log.write(str(i))
    if i == 2 and not path.endswith("mended"):
        raise ValueError("broken")
    warnings.warn("take care", stacklevel=1)
    return {"i": np.int64(i)}


def test_a_failed_run_resumes_and_repeats_its_warnings(tmp_path):
    tasks = [Task(logged, (str(tmp_path / "log"), i), {"split": i}) for i in range(4)]
    with pytest.raises(ValueError, match="broken"):
        run(tasks)
    with pytest.warns(UserWarning, match="3 of 4 tasks: take care"):
        rows = run(tasks, keep_going=True)
    assert rows.error.notna().tolist() == [False, False, True, False]
    assert (tmp_path / "log").read_text() == "012" + "23"


@pytest.mark.filterwarnings("ignore:A task")
def test_a_damaged_cache_entry_is_computed_again(tmp_path):
    tasks = [Task(logged, (str(tmp_path / "log"), 1))]
    run(tasks)
    [entry] = (tmp_path / "cache/results").iterdir()
    entry.write_text('{"rows": [')
    assert run(tasks).i.tolist() == [1]


NOTEBOOK = """
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
GAIN = 2
unrelated = 1
def helper(X):
    return np.tanh(X) * GAIN
class Mine(TransformerMixin, BaseEstimator):
    def __init__(self, k=1):
        self.k = k
    def fit(self, X, y=None):
        super().get_params()
        return self
    def transform(self, X):
        return [helper(row) for row in X]
thing = Mine(k=3)
"""


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("k=3", "k=4", True), ("tanh", "sinh", True), ("GAIN = 2", "GAIN = 3", True), ("in X]", "in X[:5]]", True),
        ("unrelated = 1", "unrelated = 2", False), ("def helper", "\n# a remark\ndef helper", False),
    ],
)  # fmt: skip
def test_the_key_follows_the_code_of_an_estimator_from_a_notebook(old, new, changes):
    def key(source, file):
        exec(compile(source, file, "exec"), scope := {"__name__": "__main__"})
        return Fingerprints()(scope["thing"])

    assert (key(NOTEBOOK, "one.py") != key(NOTEBOOK.replace(old, new), "two.py")) == changes


def test_the_key_follows_the_data_and_the_library(faces, monkeypatch):
    before, other = Fingerprints()(faces.X), faces.X.copy()
    assert Fingerprints()(other) == before
    other[3, 7] += 1e-9
    assert Fingerprints()(other) != before
    monkeypatch.setattr(fingerprint, "library_digest", lambda: "edited")
    assert Fingerprints()(faces.X) != before


def test_the_papers_test_recovers_a_printed_p_value():
    assert paper_p_value(88.36 - 87.07, 2.33, 2.50, 10) == pytest.approx(0.12, abs=0.005)


def test_p_values_are_taken_against_each_groups_best():
    scores = pd.DataFrame({"size": [None] * 6, "method": list("aaabbb"), "score": [1.0, 2, 3, 4, 5, 6]})
    tests = p_against_best(scores, ["size"])
    assert tests.best.tolist() == [False, True]
    assert tests.p_value[0] == pytest.approx(stats.t.sf(3 / np.sqrt(2 / 3), 5)) and np.isnan(tests.p_value[1])


def test_the_corrected_test_is_the_paired_one_with_a_wider_error():
    d = np.random.RandomState(0).normal(1, 1, 10)
    plain, corrected = corrected_t_test(d, 0), corrected_t_test(d, 0.3)
    reference = stats.ttest_1samp(d, 0)
    assert plain[1:] == pytest.approx((*reference.confidence_interval(), reference.pvalue))
    assert (corrected.high - corrected.low) / (plain.high - plain.low) == pytest.approx(2)
    assert corrected_t_test(np.zeros(5), 0.3).p_value == 1


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03, 0.6]), [0.09, np.nan, 0.04, 0.09, 0.6])
