"""The papers' data sets, their stand-ins, and users' own files."""

from subspace_lab.data.dataset import DataError, Dataset
from subspace_lab.data.loading import load, make_heads

__all__ = ["DataError", "Dataset", "load", "make_heads"]
