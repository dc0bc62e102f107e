"""The lasso's path by least angle regression, compiled, and followed only as far as SPP needs it."""

import numpy as np

from subspace_lab.methods.base import Array, compiled


@compiled
def lasso_within(columns: Array, b: Array, error: float) -> Array:
    """The s of least L1 norm with |As - b| = error, where A has these `columns` (as rows). Ties can lead it astray.

    Along the path the columns in use are equally aligned with the residual, and all others less. It is straight until
    another column catches up or a weight passes through 0. The caller must check where it ended.
    """
    n, most = len(columns), min(columns.shape)
    s, residual, slope = np.zeros(n), b.copy(), columns @ b
    used, rows, gram = np.empty(most, np.intp), np.empty((most, len(b))), np.empty((most, most))
    is_used, count, entering = np.zeros(n, np.bool_), 0, int(np.argmax(np.abs(slope)))
    for _ in range(8 * most):
        if entering >= 0:
            used[count], is_used[entering] = entering, True
            count += 1
            _put(columns[entering], count - 1, count, rows, gram)
        direction = np.linalg.solve(gram[:count, :count], np.sign(slope[used[:count]]))
        fit = direction @ rows[:count]
        change, level = columns @ fit, abs(slope[used[0]])

        step, entering, leaving = level, -1, -1
        for j in range(n if count < most else 0):
            for sign in (1, -1):
                gap, speed = max(level - sign * slope[j], 0.0), 1 - sign * change[j]
                if not is_used[j] and speed > 1e-10 and gap < step * speed:
                    step, entering = gap / speed, j
        for place in range(count):
            if 0 < -s[used[place]] / direction[place] < step:
                step, entering, leaving = -s[used[place]] / direction[place], -1, place
        along, square = residual @ fit, fit @ fit
        enough = (along - np.sqrt(along * along - square * (residual @ residual - error * error))) / square
        if enough <= step:  # it is NaN if this straight line never comes close enough
            step, entering, leaving = enough, -1, -1

        for place in range(count):
            s[used[place]] += step * direction[place]
        for i in range(len(b)):
            residual[i] -= step * fit[i]
        for j in range(n):
            slope[j] -= step * change[j]
        if leaving >= 0:
            s[used[leaving]], is_used[used[leaving]] = 0.0, False
            count -= 1
            used[leaving] = used[count]
            _put(columns[used[leaving]], leaving, count, rows, gram)
        elif entering < 0:
            break
    return s


@compiled
def _put(column: Array, place: int, count: int, rows: Array, gram: Array) -> None:
    """Give a column this place among the `count` in use."""
    for i in range(len(column)):
        rows[place, i] = column[i]
    for other, product in enumerate(rows[:count] @ column):
        gram[place, other] = gram[other, place] = product
