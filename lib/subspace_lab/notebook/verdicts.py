"""The verdict on a claim that has several parts."""

from typing import Any


def in_part(parts: Any, enough: bool) -> bool | str:
    """What to pass to `LabBook.claim` as `holds`.

    Parameters
    ----------
    parts : ndarray or Series of bool
        Whether each part of the claim holds.
    enough : bool
        Whether so many do that it holds in part.

    Returns
    -------
    bool or str

    Examples
    --------
    >>> import numpy as np
    >>> from subspace_lab.notebook import in_part
    >>> ahead = np.array([True, False])
    >>> in_part(ahead, enough=ahead.any())
    'Holds in part'
    """
    if parts.all():
        return True
    return "Holds in part" if enough else False
