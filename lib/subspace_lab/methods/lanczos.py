"""The top of a large symmetric spectrum, by block Lanczos iteration.

ARPACK multiplies one vector at a time, and so mostly waits for the matrix to arrive from memory. A block of vectors
needs more products in all, but one pass through the matrix serves them together.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from subspace_lab.methods.base import Array

BLOCK = 24
TOLERANCE = 1e-10  # the most that |A v - λ v| may be, as a share of λ
ROUNDING = 1e-14  # or else, as a share of the largest λ


def _orthonormal(rows: Array) -> Array:
    return linalg.qr(rows.T, mode="economic", check_finite=False)[0].T


def lanczos(product: Callable[[Array], Array], n: int, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues and their vectors (as columns) of a symmetric map on n numbers.

    `product` applies it to each of some rows. The basis grows by what is new in the products of its last block, and
    the answer is that of the map within the basis.
    """
    basis = block = _orthonormal(np.random.RandomState(0).standard_normal((min(BLOCK, n), n)))
    within, next_check = np.empty((0, 0)), 4 * count
    while True:
        image = product(block)
        coordinates = image @ basis.T
        new = image - coordinates @ basis
        within = np.vstack([np.pad(within, ((0, 0), (0, len(block)))), coordinates])  # its lower triangle counts
        if len(basis) >= min(next_check, n):
            values, U = linalg.eigh(within, driver="evd")
            largest, values, U = np.abs(values).max(), values[::-1][:count], U[:, ::-1][:, :count]
            residuals = np.linalg.norm(U[-len(block) :].T @ new, axis=1)
            if len(basis) == n or np.all(residuals <= TOLERANCE * np.abs(values) + ROUNDING * largest):
                return values, basis.T @ np.ascontiguousarray(U)
            next_check = int(1.1 * len(basis))
        block = _orthonormal(new[: n - len(basis)])
        for _ in range(2):  # where nothing was new, that has made directions out of rounding errors
            overlap = block @ basis.T
            block = _orthonormal(block - overlap @ basis)
            if np.linalg.norm(overlap) < 0.1:  # little was taken away, so no digits were lost
                break
        basis = np.vstack([basis, block])
