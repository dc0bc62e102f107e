"""What `compare` takes, what it refuses, and the model that it gives back."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from shapes import blobs, pictures, save
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from subspace_lab import compare
from subspace_lab.comparison.contest import Contest
from subspace_lab.comparison.samples import read
from subspace_lab.data import DataError
from subspace_lab.errors import UsageError
from subspace_lab.places import ROOT

RDA_ONLY = {"only": ["RDA"], "n_splits": 3}
X, Y = blobs(9, 9, 9)


@pytest.mark.filterwarnings("ignore:-1 is taken for a class")
@pytest.mark.parametrize(
    "labels",
    [["s3", "s10", "s7"], [-1, 5, 30], ["-1", "0", "1"], [0.5, 1.5, 2.0], list(pd.date_range("2020", periods=3))],
    ids=["text", "numbers", "numbers as text", "fractions", "dates"],
)
def test_the_model_predicts_the_users_own_labels(labels):
    result = compare(X, [labels[c] for c in Y], **RDA_ONLY)
    assert result.model.predict(blobs(1, 1, 1, seed=1)[0]).tolist() == labels
    assert set(result.recall.columns) == set(labels)


def test_a_data_frames_columns_are_found_by_name():
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = pickle.loads(pickle.dumps(compare(frame, pd.Series(Y == 0, dtype="category"), **RDA_ONLY).model))
    assert model.predict(frame.iloc[:, ::-1].assign(note="text")).tolist() == list(Y == 0)
    with pytest.raises(UsageError, match="'d'"):
        model.predict(frame.rename(columns={"d": "e"}))


def test_images_may_come_as_a_stack_or_as_rows_but_not_turned_or_rescaled():
    model, (new, truth) = compare(*pictures(27), **RDA_ONLY).model, pictures(9, seed=1)
    assert model.score(new, truth) == model.score(new.reshape(9, -1), truth) == 1
    with pytest.raises(UsageError, match="6 x 4"):
        model.predict(new.transpose(0, 2, 1))
    with pytest.warns(UserWarning, match="another scale"):
        model.predict(new / 255)


def test_unlabelled_samples_are_never_tested_or_predicted_as_a_class():
    labels = [None if i % 9 == 0 else "abc"[c] for i, c in enumerate(Y)]
    result = compare(X, labels, only=["RDA", "GPDA"], n_splits=3)
    assert result.table["mean"].notna().all() and "".join(result.model.predict(X[::9])) == "abc"
    assert all(row % 9 for split in result.contest.protocol.splits for row in split.test)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"y": Y[1:]}, "one value for each of 27"),
        ({"y": X[:, 0]}, "measurements"),
        ({"y": ["a", 1, 2] * 9}, "mixes text and numbers"),
        ({"y": [*Y[:-1], 3]}, "too few to split"),
        ({"X": np.where(X > 13, np.nan, X)}, "NaN"),
        ({"X": pd.DataFrame(X).assign(name="x")}, "'name'"),
        ({"X": pd.DataFrame(X), "y": pd.Series(Y)[::-1]}, "another order"),
        ({"only": ["PAC"]}, "PCA"),
        ({"only": ["2DPCA"]}, "needs images"),
        ({"scoring": "acuracy"}, "accuracy"),
        ({"scoring": "roc_auc_ovr"}, "no probabilities"),
        ({"groups": Y}, "at least 3 groups"),
        ({"cv": [(range(20), range(15, 27))]}, "both training and test"),
        ({"cv": 3, "n_splits": 3}, "cannot be set together"),
        ({"cv": [(range(0, 27, 2), range(1, 27, 2))], "groups": np.arange(27) // 3}, "these groups"),
        ({"methods": {"mine": len}}, "mine is no estimator"),
        ({"methods": {"mine": TSNE()}}, "mine has no transform"),
        ({"methods": {"mine": (PCA(), {"size": [1]})}}, "size"),
        ({"methods": {"PCA": PCA()}}, "another name"),
    ],
)
def test_bad_input_is_refused_before_any_work(monkeypatch, given, message):
    monkeypatch.delattr(Contest, "predictions")
    with pytest.raises(UsageError, match=message):
        compare(**{"X": X, "y": Y} | given)


@pytest.mark.filterwarnings("ignore::subspace_lab.data.files.reading.ReadingWarning")
def test_copies_do_not_count_towards_a_class_nor_pass_as_unlabelled(tmp_path):
    path = save(tmp_path / "a.csv", X[[0, 1, 2, 3, 3, 3, 4, 5, 6, 0, 8]], [*"aaabbbccc", "", ""])
    with pytest.raises(DataError, match="'b'"):
        read(path, {})
    dataset = read(path, {}, drop_small=True)
    assert (dataset.class_names, dataset.y.tolist()) == (("a", "c"), [0, 0, 0, 1, 1, 1, -1])


def test_the_manuals_example_runs_and_it_explains_every_column():
    page = (ROOT / "docs/your-data.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example := {})
    result = example["result"]
    assert result.model.score(example["X"], example["y"]) > 0.95
    assert [column for column in result.table if f"`{column}`" not in page] == []
