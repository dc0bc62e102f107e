"""The one rule by which projections read labels: -1 marks an unlabelled row, unless the labels are just -1 and 1."""

import warnings

import numpy as np

from subspace_lab.errors import UsageError
from subspace_lab.methods.base import Array


def _is_number(labels: Array, number: int) -> Array:
    """Where a label is this number, also as text: NumPy turns the list ["a", -1] into ["a", "-1"]."""
    spellings = [f"{number}", f"{number:+}", f"{number:.1f}"]
    return np.isin(labels.astype(str), spellings)


def class_codes(labels: Array, semi_supervised: bool) -> tuple[Array, Array]:
    """The sorted classes, and each row's place among them, or -1 if it is unlabelled.

    Unlabelled rows bring a warning unless the method is `semi_supervised`, since -1 may have been meant as a class.
    """
    unlabelled, ones = _is_number(labels, -1), _is_number(labels, 1)
    if ones.any() and np.all(unlabelled | ones):
        unlabelled[:] = False
    if unlabelled.all():
        raise UsageError("Every label is -1, which means unlabelled, so y has no class.")
    if unlabelled.any() and not semi_supervised:
        warnings.warn(
            f"{unlabelled.sum()} of {len(labels)} rows have the label -1 and are set aside as unlabelled. "
            "If -1 is a class, give it another name.",
            stacklevel=4,
        )
    codes = np.full(len(labels), -1)
    classes, codes[~unlabelled] = np.unique(labels[~unlabelled], return_inverse=True)
    return classes, codes
