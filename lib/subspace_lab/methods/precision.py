"""Brings data within reach of float32, in which the self-organising maps learn."""

from dataclasses import dataclass

import numpy as np

from subspace_lab.methods.base import Array


def _some_rows(X: Array) -> Array:
    return X[:: len(X) // 1000 + 1].astype(float)


def suits_float32(X: Array) -> bool:
    """Whether seven digits keep the differences between the rows, and their squares stay well within range."""
    rows = _some_rows(X)
    spread = np.ptp(rows, axis=0).max()
    return bool(1e-9 < spread < 1e9 and np.abs(rows).max() < 100 * spread)


@dataclass(frozen=True)
class Frame:
    """The origin and the unit of length in which a map learns. By default they are the data's own."""

    origin: Array | None = None
    unit: float = 1.0

    @classmethod
    def of(cls, X: Array) -> "Frame":
        """The data's own frame if that suits float32, or else one with the rows' mean and spread."""
        if suits_float32(X):
            return cls()
        rows = _some_rows(X)
        return cls(origin=rows.mean(axis=0), unit=float(np.ptp(rows, axis=0).max()) or 1.0)

    def inward(self, points: Array) -> Array:
        return points if self.origin is None else (points - self.origin) / self.unit

    def outward(self, points: Array) -> Array:
        return points if self.origin is None else points * self.unit + self.origin
