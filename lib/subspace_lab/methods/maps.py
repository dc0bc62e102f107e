"""Self-organising maps: SOM, ViSOM and growing ViSOM (Huang & Yin, Eqs. 14 to 16). `map_loops.py` has their steps."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Ge, Gt, Le, Len
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from subspace_lab.errors import UsageError
from subspace_lab.kinds import Grid, Positive
from subspace_lab.methods import base, map_loops
from subspace_lab.methods.base import Array, check_count, validated
from subspace_lab.methods.eigen import span
from subspace_lab.methods.graphs import neighbours

FLOATS = [np.float64, np.float32]  # input of either type is taken as it is
LAST_RADIUS = 1.5
REFRESH = 0.15  # the share of ViSOM's steps whose input is a node's own weight, which keeps unused nodes in line
Shape = Annotated[Grid[Annotated[int, Ge(1), Le(1000)]], Len(2, 2)]
Steps = Annotated[int, Ge(1), Le(10**18)]
Rate = Annotated[float, Gt(0), Le(1e30)]


def _some_rows(X: Array) -> Array:
    return X[:: len(X) // 1000 + 1].astype(float)


def suits_float32(X: Array) -> bool:
    """Whether seven digits keep the differences between the rows, and their squares stay well within range."""
    spread = np.ptp(_some_rows(X), axis=0).max()
    return bool(1e-9 < spread < 1e9 and np.abs(_some_rows(X)).max() < 100 * spread)


class _Frame:
    """The origin and unit in which a map learns: the data's own if they suit float32, or else their mean and spread."""

    def __init__(self, X: Array) -> None:
        self.origin = None if suits_float32(X) else _some_rows(X).mean(axis=0)
        self.unit = 1.0 if self.origin is None else float(np.ptp(_some_rows(X), axis=0).max()) or 1.0

    def inward(self, points: Array) -> Array:
        return points if self.origin is None else (points - self.origin) / self.unit

    def outward(self, points: Array) -> Array:
        return points if self.origin is None else points * self.unit + self.origin


def _plane(X: Array) -> tuple[Array, Array, Array]:
    """The mean of X, its first two principal axes as rows, and the SD along them."""
    mean = X.mean(axis=0, dtype=float)
    centred = X - mean
    found = span(centred, most=2) if centred.any() else np.empty((len(mean), 0))
    axes = np.linalg.qr(np.column_stack([found, np.eye(len(mean), 2)]))[0][:, :2].T  # completes flat data's plane
    axes[: found.shape[1]] = found.T
    axes = np.pad(axes, ((0, 2 - len(axes)), (0, 0)))
    return mean, axes, (centred @ axes.T).std(axis=0)


def local_offsets(weights: Array, X: Array, nodes: Array) -> Array:
    """Eq. 16: how far each sample lies from its winner, along each grid axis, towards the better neighbour."""
    offsets, residuals = np.zeros(nodes.shape), X - weights[tuple(nodes.T)]
    for axis, side in enumerate(weights.shape[:2]):
        shares = []
        for step in (1, -1):
            edges = weights.take(np.clip(np.arange(side) + step, 0, side - 1), axis) - weights
            edges = edges / (np.sum(edges**2, axis=2, keepdims=True) + 1e-300)
            shares.append(np.maximum(np.einsum("ij,ij->i", residuals, edges[tuple(nodes.T)]), 0))
        offsets[:, axis] = np.where(shares[0] >= shares[1], shares[0], -shares[1])
    return offsets


class _Map(base.Reducer):
    """What the three maps share. Each lays its nodes out by `_place`, and moves them by `_steps`."""

    shape: Any
    n_steps: int
    random_state: Any
    learning_rate: float
    interpolate: bool
    _place: Any
    _steps: Any

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_count("n_steps", self.n_steps, base.MOST_STEPS)
        rows = self._begin(X)
        order = self._random.randint(len(rows), size=self.n_steps)
        self._place(rows if len(rows) <= 5000 else rows[self._random.choice(len(rows), 5000)])
        self._learn(rows, order)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from each row once, in order. The first batch places the nodes; the schedule carries on."""
        if hasattr(self, "weights_"):
            rows = self._in_frame(validated(self, X, dtype=FLOATS, reset=False))
        else:
            rows = self._begin(X)
            self._place(rows)
        self._learn(rows, np.arange(len(rows)))
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = self._new_rows(X)
        found = map_loops.winners(self._columns(), self._in_frame(X))
        nodes = np.column_stack(np.divmod(found, self.weights_.shape[1]))
        coordinates = nodes.astype(float)
        if self.interpolate:
            for rows in gen_batches(len(X), 2**14):
                coordinates[rows] += local_offsets(self.weights_, X[rows], nodes[rows])
        return coordinates

    def _begin(self, X: ArrayLike) -> Array:
        """Start anew. Returns the rows in the frame."""
        rows = validated(self, X, dtype=FLOATS)
        self._random = base.random_generator(self.random_state)
        self.n_steps_seen_ = 0
        self._frame = _Frame(rows)  # the private methods take rows in it; `weights_` and λ are in the data's units
        return self._in_frame(rows)

    def _in_frame(self, X: Array) -> Array:
        """The rows as the loops want them."""
        return np.require(self._frame.inward(X), np.float32, ["C_CONTIGUOUS", "WRITEABLE"])

    def _lay_out(self, shape: Shape, centre: Array, steps: Array) -> None:
        """Put the nodes on a flat lattice about `centre`, with steps[0] between rows and steps[1] between columns."""
        offsets = np.moveaxis(np.indices(shape), 0, -1) - (np.array(shape) - 1) / 2
        self.weights_ = self._frame.outward(centre + offsets @ steps)

    def _columns(self) -> Array:
        """The weights as the loops want them. Rounding to float32 also sheds the last digits of the PCA."""
        nodes = self._frame.inward(self.weights_).reshape(-1, self.n_features_in_)
        return np.ascontiguousarray(nodes.T, dtype=np.float32)

    def _first_radius(self) -> float:
        return max(max(self.shape) / 2, LAST_RADIUS)

    def _learn(self, X: Array, order: Array) -> None:
        done = np.minimum((self.n_steps_seen_ + np.arange(len(order))) / self.n_steps, 1)
        rates = self.learning_rate * min(1, 0.01 / self.learning_rate) ** done
        radii = self._first_radius() * (LAST_RADIUS / self._first_radius()) ** done
        W = self._columns()
        with np.errstate(all="ignore"):  # without numba, a map that diverges would warn before the error below
            self._steps(W, X, order, rates.astype(np.float32).astype(float), radii.astype(np.float32).astype(float))
        if not np.isfinite(W).all():
            raise UsageError(f"The map diverged: learning_rate={self.learning_rate} overshoots. Use at most 1.")
        self.weights_ = self._frame.outward(W.T.reshape(self.weights_.shape).astype(float))
        self.n_steps_seen_ += len(order)
        self.n_components_ = 2


@dataclass(eq=False, repr=False)
class SOM(_Map):
    """Kohonen's self-organising map. A sample's coordinates are the row and column of its nearest node.

    Each step presents a sample x, finds its nearest node u, and moves every node l by Huang & Yin's Eq. 14:
    Δw_l = α η (x - w_l), with η = exp(-‖u - l‖² / 2σ²). The nodes start on the principal plane. Over the steps, σ falls
    geometrically from half the longer side to 1.5.

    Parameters
    ----------
    shape : (int, int), default=(10, 10)
        The rows and columns of the grid.
    n_steps : int, default=30000
        The number of random samples that `fit` presents, and the length of the schedule in `partial_fit`.
    random_state : int, default=None
        Fixes the order in which the samples are drawn.
    learning_rate : float, default=0.5
        The first α. It falls geometrically to 0.01.
    interpolate : bool, default=False
        Whether to place samples between the nodes, by the local linear projection of Eq. 16.

    Attributes
    ----------
    weights_ : ndarray of shape (rows, columns, n_features)
        Each node's place in the input space.
    n_steps_seen_ : int
        The number of samples presented so far.

    Examples
    --------
    A chain of five nodes keeps the order of points on a line.

    >>> import numpy as np
    >>> from subspace_lab import SOM
    >>> line = np.linspace(0, 1, 100)[:, None]
    >>> SOM((5, 1), n_steps=2000, random_state=0).fit(line).transform([[0], [0.5], [1]])
    array([[0., 0.],
           [2., 0.],
           [4., 0.]])
    """

    shape: Shape = (10, 10)
    n_steps: Steps = 30_000
    random_state: Any = None
    learning_rate: Rate = 0.5
    interpolate: bool = False

    def _place(self, X: Array) -> None:
        mean, axes, sd = _plane(X)
        self._lay_out(self.shape, mean, axes * (4 * sd / self.shape)[:, None])

    def _steps(self, W: Array, X: Array, order: Array, rates: Array, radii: Array) -> None:
        map_loops.train_som(W, self.weights_.shape[1], X, order, rates, radii)


class _EvenMap(_Map):
    """A map that learns by Eq. 15, and so keeps its nodes λ apart."""

    resolution: float | None
    _reach = np.inf

    @property
    def _spacing(self) -> float:
        """λ in the frame's units."""
        return float(self.resolution_) / self._frame.unit

    def _set_resolution(self, sd: float, side: int) -> None:
        if self.resolution is None:
            spacing = float(np.float32(4 * sd / side)) if sd > 0 else 1.0
            self.resolution_ = spacing * self._frame.unit
            return
        self.resolution_ = self.resolution
        if not 1e-15 < self._spacing < 1e15:  # its square must fit in float32
            raise UsageError(f"resolution={self.resolution!r} is out of all proportion to these distances.")

    def _steps(self, W: Array, X: Array, order: Array, rates: Array, radii: Array) -> None:
        # Steps on the nodes' own weights are extra, so that every sample is still seen.
        refreshed = self._random.random_sample(len(order)) < REFRESH / (1 - REFRESH)
        repeats = np.where(refreshed, 2, 1)
        order, rates, radii = np.repeat(order, repeats), np.repeat(rates, repeats), np.repeat(radii, repeats)
        extra = np.cumsum(repeats)[refreshed] - 1
        order[extra] = -1 - self._random.randint(W.shape[1], size=len(extra))
        gain = map_loops.train_visom(W, self.weights_.shape[1], X, order, rates, radii, self._spacing, self._reach)
        if gain > 0:
            raise UsageError(
                f"The map diverged: a step had α η β = {gain:.1f}, and above 2 each correction overshoots more than "
                f"the last. resolution={self.resolution_:g} is too small for these distances, or "
                f"learning_rate={self.learning_rate:g} too large."
            )


@dataclass(eq=False, repr=False)
class ViSOM(_EvenMap):
    """A self-organising map whose neighbouring nodes stay λ apart, so that distances on it can be read.

    Its step is Huang & Yin's Eq. 15, Δw_l = α η [(x - w_u) + β (w_u - w_l)], which as printed lacks the outer bracket.
    Here β = ρ / (λ d) - 1, for nodes u and l that are ρ apart in the data and d on the grid. Coordinates are in grid
    steps: multiply by λ for the data's units. The schedule and the other attributes are those of `SOM`.

    Parameters
    ----------
    shape : (int, int), default=(10, 10)
        The rows and columns of the grid.
    resolution : float, default=None
        The distance λ between neighbouring nodes, in the data's units. By default it lets the map span four SDs of the
        first principal component.
    n_steps, random_state, learning_rate, interpolate : optional
        As in `SOM`, but α starts at 0.1, and samples are placed between the nodes.

    Attributes
    ----------
    resolution_ : float
        The λ that was used.

    Examples
    --------
    Two points that are 5 apart in the data are 5 apart on the map.

    >>> import numpy as np
    >>> from subspace_lab import ViSOM
    >>> square = np.random.RandomState(0).uniform(0, 10, (500, 2))
    >>> visom = ViSOM((20, 20), resolution=0.5, random_state=0).fit(square)
    >>> a, b = visom.transform([[3, 3], [6, 7]]) * visom.resolution_
    >>> np.linalg.norm(a - b).round().item()
    5.0
    """

    shape: Shape = (10, 10)
    resolution: Positive | None = None
    n_steps: Steps = 30_000
    random_state: Any = None
    learning_rate: Rate = 0.1
    interpolate: bool = True

    def _place(self, X: Array) -> None:
        mean, axes, sd = _plane(X)
        self._set_resolution(sd[0], max(self.shape))
        self._lay_out(self.shape, mean, self._spacing * axes)


@dataclass(eq=False, repr=False)
class GrowingViSOM(_EvenMap):
    """A ViSOM that starts as 5 x 5 nodes on the data and spreads along it.

    It learns only from samples within reach of their winner: two node spacings, plus the samples' typical distance to
    their nearest ones. It grows by extrapolating a row or column on the side with most such samples beyond the border.
    Huang & Yin's section 2.8 leaves these details to another paper; they are our reading.

    Parameters
    ----------
    max_shape : (int, int), default=(10, 10)
        The most rows and columns that the grid may reach.
    resolution, n_steps, random_state, learning_rate, interpolate : optional
        As in `ViSOM`, whose attributes it also has.
    grow_every : int, default=1000
        The number of steps between two chances to grow.

    Examples
    --------
    On a square of side 20, a map with nodes 1 apart grows as far as it may.

    >>> import numpy as np
    >>> from subspace_lab import GrowingViSOM
    >>> square = np.random.RandomState(0).uniform(0, 20, (500, 2))
    >>> GrowingViSOM((8, 12), resolution=1.0, random_state=0).fit(square).weights_.shape
    (8, 12, 2)
    """

    max_shape: Shape = (10, 10)
    resolution: Positive | None = None
    n_steps: Steps = 30_000
    random_state: Any = None
    learning_rate: Rate = 0.1
    interpolate: bool = True
    grow_every: Steps = 1000

    def _first_radius(self) -> float:
        return 2.5

    def _place(self, X: Array) -> None:
        X = X[:: len(X) // 2000 + 1].astype(float)
        mean, _, sd = _plane(X)
        self._set_resolution(sd[0], max(self.max_shape))
        gap = 0.0
        if len(X) > 1:
            _, to_neighbours = neighbours(X, min(5, len(X) - 1))
            gap = np.median(to_neighbours.max(axis=1))
        self._reach = float(np.float32(2 * self._spacing + gap))
        nearest, _ = neighbours(X, 1, mean[None])
        seed = X[nearest.item()]  # the mean itself may lie off a curved manifold
        distances = np.linalg.norm(X - seed, axis=1)
        ten_nearest = np.sort(distances)[:10]
        centre, axes, _ = _plane(X[distances <= max(self._reach, ten_nearest.max())])
        rows, cols = np.minimum(self.max_shape, 5)
        self._lay_out((rows, cols), centre, self._spacing * axes)
        self._recent = np.empty((0, X.shape[1]), dtype=np.float32)

    def _learn(self, X: Array, order: Array) -> None:
        due = self.grow_every - self.n_steps_seen_ % self.grow_every
        for part in np.split(order, range(due, len(order), self.grow_every)):
            super()._learn(X, part)
            self._recent = np.concatenate([self._recent, X[part]])
            if self.n_steps_seen_ % self.grow_every == 0:
                self._grow(self._recent)
                self._recent = self._recent[:0].copy()

    def _grow(self, X: Array) -> None:
        W = self._frame.inward(self.weights_)
        nodes = np.divmod(map_loops.winners(self._columns(), X), W.shape[1])
        offset = X - W[nodes]
        near = np.linalg.norm(offset, axis=1) <= self._reach
        most = 0
        for axis, end in ((0, 0), (0, -1), (1, 0), (1, -1)):
            if W.shape[axis] >= self.max_shape[axis]:
                continue
            border = W.take(end, axis)
            outward = border - W.take(1 if end == 0 else -2, axis)
            step = outward[nodes[1 - axis]]
            beyond = np.sum(offset * step, axis=1) > np.sum(step**2, axis=1) / 2
            count = np.sum(near & beyond & (nodes[axis] == end % W.shape[axis]))
            if count > most:
                most = count
                place = 0 if end == 0 else W.shape[axis]
                self.weights_ = self._frame.outward(np.insert(W, place, border + outward, axis))
