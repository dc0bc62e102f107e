"""Three methods that the papers do not try. Other libraries do the work; these classes make them fit our trials."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Le
from numpy.typing import ArrayLike
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from subspace_lab.kinds import Count, Positive, check
from subspace_lab.methods import base
from subspace_lab.methods.base import Array, check_count, check_installed
from subspace_lab.methods.compiling import compiling_into_cache
from subspace_lab.methods.eigen import available, principal_axes
from subspace_lab.methods.graphs import neighbours
from subspace_lab.methods.labels import Supervised

__all__ = ["NCA", "TSNE", "UMAP"]


@dataclass(eq=False, repr=False)
class UMAP(base.Embedding):
    """Uniform manifold approximation and projection, by umap-learn. It never sees the labels.

    McInnes, Healy and Melville, 2018. It needs the extra `modern`. The result differs between processors, and a new
    sample's place depends a little on the others that are mapped with it.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates. They have no order.
    n_neighbors : int, default=15
        The size of each sample's neighbourhood, itself included.
    random_state : int, optional
        Fixes the start and the order of the updates.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab.methods.modern import UMAP
    >>> X = load_iris().data
    >>> UMAP(random_state=0).fit(X[::2]).transform(X[1::2]).shape
    (75, 2)
    """

    n_components: Count = 2
    n_neighbors: Count = 15
    random_state: Any = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_installed("modern", "UMAP")
        with compiling_into_cache():
            import umap

        X = base.validated(self, X, ensure_min_samples=2)
        check_count("n_components", self.n_components, len(X) - 2, f"n_samples={len(X)}")
        check_count("n_neighbors", self.n_neighbors, len(X) - 1, f"n_samples={len(X)}", least=2)
        settings = {"compatibility_layout": True, "random_state": self.random_state, "n_jobs": 1}  # as published
        self._umap = umap.UMAP(self.n_neighbors, self.n_components, **settings).fit(X)
        self.embedding_ = self._umap.embedding_.astype(float)
        self.n_components_ = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Array:
        rows = self._new_rows(X)
        return self._umap.transform(rows).astype(float)


@dataclass(eq=False, repr=False)
class TSNE(base.Embedding):
    """t-distributed stochastic neighbour embedding, by openTSNE, which can place new samples on a finished map.

    Van der Maaten and Hinton, 2008. It needs the extra `modern`, and the result differs between processors.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates, at most 3: the cost of the Barnes-Hut tree doubles with each.
    perplexity : float, default=30
        About how many neighbours each sample attends to. At most a third of the other samples.
    random_state : int, optional
        Fixes the start.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from subspace_lab.methods.modern import TSNE
    >>> X = load_iris().data
    >>> TSNE(perplexity=10, random_state=0).fit(X[::2]).transform(X[1::2]).shape
    (75, 2)
    """

    n_components: Count = 2
    perplexity: Positive = 30
    random_state: Any = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_installed("modern", "t-SNE")
        import openTSNE

        X = base.validated(self, X, ensure_min_samples=2)
        check_count("n_components", self.n_components, min(3, *X.shape), "t-SNE on these data")
        check(Annotated[float, Le((len(X) - 1) / 3)], perplexity=self.perplexity)
        settings = {"neighbors": "exact", "negative_gradient_method": "bh", "random_state": self.random_state}
        self._map = openTSNE.TSNE(self.n_components, self.perplexity, **settings).fit(X)
        # Before it places new samples, openTSNE shifts its map like this. Coordinates taken earlier would not fit them.
        self._map -= (self._map.max(axis=0) + self._map.min(axis=0)) / 2
        self.embedding_ = np.array(self._map)
        self.n_components_ = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Array:
        rows, others = self._new_rows(X), len(self.embedding_) - 1
        return np.array(self._map.transform(rows, perplexity=min(5, others / 3), k=min(25, others)))


@dataclass(eq=False, repr=False)
class NCA(Supervised):
    """Neighbourhood components analysis: the linear map under which a random near neighbour most often has the class.

    Goldberger, Roweis, Hinton and Salakhutdinov, 2005. scikit-learn finds it. We start it in at most 100 principal
    components, and on a scale that suits the data: where neighbours lie many units apart its softmax saturates, and it
    stops at once. So an offset or a common scale does not change the result. `components_` keep their learnt lengths.

    Parameters
    ----------
    n_components : int, default=2
        The number of directions. They have no order.
    width : float, default=1.0
        The softmax's first width, in mean distances to the nearest neighbour.
    start : {"pca", "lda"}, default="pca"
        The first map. "lda" sets its own scale, and becomes "pca" if there are too few classes.

    Examples
    --------
    The class is in the second feature, although the first varies more.

    >>> import numpy as np
    >>> from subspace_lab.methods.modern import NCA
    >>> y = np.arange(60) % 2
    >>> X = np.random.RandomState(0).standard_normal((60, 2)) * [3, 0.2] + np.outer(y, [0, 2])
    >>> int(np.abs(NCA(1, start="lda").fit(X, y).components_).argmax())
    1
    """

    n_components: Count = 2
    width: Positive = 1.0
    start: Literal["pca", "lda"] = "pca"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, codes = self._rows_and_codes(X, y)
        X, codes = X[codes != -1], codes[codes != -1]
        base.check_below_samples("n_components", self.n_components, len(X))
        base.check_square_fits(len(X), "NCA")
        self.mean_ = X.mean(axis=0)
        axes = principal_axes(X - self.mean_)[1][:, : max(100, self.n_components)]
        d = available(self.n_components, axes.shape[1], "directions with any variance")
        Z = (X - self.mean_) @ axes
        unit = self.width * (neighbours(Z, 1)[1].mean() or Z.std())  # 0 if every sample has a copy
        first = "lda" if self.start == "lda" and d <= codes.max() else np.eye(d, Z.shape[1])
        nca = NeighborhoodComponentsAnalysis(d, init=first).fit(Z / unit, codes)
        self._keep(axes @ nca.components_.T / unit)
        return self
