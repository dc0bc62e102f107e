"""The data sets and partitions of Qiao, Zhang & Chen, and the set-up that its notebooks share."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from subspace_lab import GPDA, SDA, CompactSDA, LapLDACV
from subspace_lab.data import DataError, Dataset, load
from subspace_lab.experiments import run, trials
from subspace_lab.methods.graphs import knn_graph
from subspace_lab.notebook import qiao

standin = cache(lambda name: load(name, data="standin"))


@pytest.fixture(params=["real", "standin"])
def either(request, real):
    return real if request.param == "real" else standin


def own(sizes, n_features=12):
    random, y = np.random.RandomState(0), np.repeat(np.arange(len(sizes)), sizes)
    X = random.standard_normal((len(sizes), n_features))[y] + random.standard_normal((len(y), n_features))
    return Dataset("own", "own", X, y, "user")


@pytest.mark.parametrize("name", qiao.PAPER)
def test_partitions_have_the_sizes_of_table_1(either, name):
    dataset, paper = either(name), qiao.PAPER[name]
    first, second = qiao.partitions(dataset, 2, seed=0)
    assert (len(first.train), len(first.test)) == (paper["train"], paper["test"])
    assert len(np.union1d(first.train, first.test)) == paper["samples"]
    assert not np.array_equal(first.train, second.train)
    assert dataset.X.shape[1] == (35 if name == "soybean" else paper["features"])  # the paper's 25 is a misprint
    assert np.isfinite(dataset.X).all()

    drawn, sizes = (np.unique(y, return_counts=True)[1] for y in (dataset.y[first.train], dataset.y))
    shares = sizes / sizes.sum() if name == "satimage" else 1 / paper["classes"]
    assert len(drawn) == paper["classes"]
    assert np.abs(drawn - shares * paper["train"]).max() < 1


def test_postings_have_unit_length(either):
    np.testing.assert_allclose(np.linalg.norm(either("20newsgroups").X, axis=1), 1)


def test_frontal_pie_has_43_images_of_all_but_one_person(real):
    pie = real("pie-frontal")
    people, sizes = np.unique(pie.y, return_counts=True)
    assert pie.images.shape == (2921, 32, 32)
    assert dict(zip(people[sizes != 43], sizes[sizes != 43])) == {38: 40}


def test_the_lossless_images_are_the_same_pictures_the_same_way_up(real):
    lossless, pie = real("pie-lossless-10"), real("pie-frontal")
    compressed = pie.subset(pie.y <= 10)
    assert np.array_equal(compressed.y, lossless.y)
    assert 0 < np.abs(compressed.X - lossless.X).mean(axis=1).max() < 0.03


def test_more_unlabelled_images_change_neither_the_labels_nor_the_test_set(either):
    pie = either("pie-frontal")
    splits = qiao.one_label(pie, [4, 29], 1, seed=0)
    [few], [many] = splits[4], splits[29]
    assert np.array_equal(pie.y[few.train], np.unique(pie.y))
    assert (len(few.unlabelled), len(many.unlabelled)) == (4 * 68, 29 * 68)
    assert np.array_equal(few.train, many.train) and np.array_equal(few.test, many.test)
    assert np.isin(few.unlabelled, many.unlabelled).all()
    assert sorted([*qiao.training_rows(many), *many.test]) == list(range(len(pie.X)))


@pytest.mark.parametrize("sizes", [(4, 4), (5, 30, 9), (3000, 2500)])
def test_the_users_own_table_gets_possible_partitions(sizes):
    dataset = own(sizes)
    folds, ks = qiao.possible(dataset, 5, [3, 5, 10])
    scores = run(trials(dataset.X, dataset.y, qiao.partitions(dataset, 1, 0), {"m": LapLDACV([1.0], ks, cv=folds)}))
    errors = run(qiao.error_tasks(dataset, qiao.one_label(dataset, [1, 29], 1, 0), {"GPDA": GPDA()}))
    assert scores.score.between(0, 100).all() and errors.score.between(0, 100).all()


def test_unlabelled_rows_are_dropped_and_tiny_classes_refused():
    lab, dataset = SimpleNamespace(load=lambda dataset: dataset), own((6, 6))
    dataset.y[0] = -1
    assert len(qiao.load_sets(lab, [dataset])[0].X) == 11
    with pytest.raises(DataError, match="smallest with 2 samples"):
        qiao.load_sets(lab, [own((2, 9))])


def test_errors_by_dimension_are_those_of_the_general_experiment():
    dataset = own([12] * 6)
    [[split]] = qiao.one_label(dataset, [5], 1, 0).values()
    errors = pd.DataFrame(qiao.errors_by_dimension(dataset.X, dataset.y, split, SDA()))
    scores = run(trials(dataset.X, dataset.y, [split], {"SDA": SDA()}, dimensions=range(1, 6)))
    np.testing.assert_allclose(errors.score, 100 - scores.score)


def test_equation_8_on_the_cosine_graph_is_compact_sda():
    dataset = own([20] * 8)
    [[split]] = qiao.one_label(dataset, [5], 1, 0).values()
    graph = knn_graph(dataset.X[qiao.training_rows(split)], 2, "cosine")
    expected = qiao.errors_by_dimension(dataset.X, dataset.y, split, CompactSDA())[-1]["score"]
    assert qiao.errors_by_graph(dataset.X, dataset.y, split, {"cosine": graph}) == {"cosine": expected}


def test_the_best_dimension_is_one_for_all_splits_and_reached_by_all():
    rows = [(0, 1, 10), (0, 2, 20), (0, 3, 0), (1, 1, 50), (1, 2, 30)]
    curves = pd.DataFrame(rows, columns=["split", "dimensions", "score"]).assign(method="m")
    assert qiao.at_best_dimension(curves, ["method"]).score.tolist() == [20, 30]
