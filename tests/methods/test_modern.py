"""UMAP, t-SNE and NCA: what our classes add to the libraries that do the work."""

import numpy as np
import pytest
from sklearn.datasets import load_wine, make_blobs
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.preprocessing import scale

from subspace_lab import NearestNeighbor, compare
from subspace_lab.errors import UsageError
from subspace_lab.methods import base
from subspace_lab.methods.modern import NCA, TSNE, UMAP

WINE, KINDS = load_wine(return_X_y=True)
WINE = scale(WINE)


@pytest.mark.parametrize("reducer", [UMAP(2, 5, random_state=0), TSNE(2, 5, random_state=0)], ids=["UMAP", "t-SNE"])
def test_new_samples_land_among_their_own_and_labels_play_no_part(reducer, extra):
    """Many clusters of unequal size give a lopsided map, on which openTSNE's silent shift would move them all."""
    extra("modern")
    X, y = make_blobs([80] + [12] * 15, 10, cluster_std=0.3, random_state=0)
    known = reducer.fit_transform(X[::2], y[::2])
    assert NearestNeighbor().fit(known, y[::2]).score(reducer.transform(X[1::2]), y[1::2]) > 0.9
    np.testing.assert_allclose(reducer.fit_transform(X[::2]), known, atol=1e-6)


def test_placing_new_samples_does_not_move_the_map(extra):
    extra("modern")
    tsne = TSNE(perplexity=10, random_state=0).fit(WINE[::2])
    tsne.transform(WINE[1::2])
    np.testing.assert_allclose(np.array(tsne._map), tsne.embedding_, atol=1e-9)


def test_nca_is_scikit_learns_in_units_of_the_nearest_neighbours_distance():
    distances = np.sort(np.linalg.norm(WINE[:, None] - WINE, axis=2))[:, 1]
    theirs = NeighborhoodComponentsAnalysis(2, init="pca").fit_transform(WINE / distances.mean(), KINDS)
    for X in (WINE, 1000 * WINE + 7):
        np.testing.assert_allclose(np.abs(NCA(2).fit_transform(X, KINDS)), np.abs(theirs), atol=0.01 * theirs.std())


@pytest.mark.filterwarnings("ignore:.*is not cached")
def test_without_the_extra_the_message_names_it_and_nca_still_runs(monkeypatch):
    monkeypatch.setattr(base, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"t-SNE needs the `modern` extra: pip install '.\[modern\]'"):
        TSNE().fit(WINE)
    with pytest.raises(UsageError, match="UMAP needs the `modern` extra"):
        compare(WINE, KINDS, only=["umap"])
    table = compare(WINE, KINDS, only=["NCA"], n_splits=2).table
    assert table.baseline["NCA"] == "RDA" and table["mean"]["NCA"] > 90


def test_compare_runs_them_if_they_are_named(extra):
    extra("modern")
    table = compare(WINE[::2], KINDS[::2], only=["UMAP", "t-sne"], n_splits=2).table
    assert (table["mean"][["UMAP", "t-SNE"]] > 80).all() and table.baseline["UMAP"] == "PCA"
