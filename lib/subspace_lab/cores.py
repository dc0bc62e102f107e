"""How many processor cores may be used."""

import os
from collections.abc import Mapping
from pathlib import Path

import joblib

from subspace_lab.errors import UsageError


def n_cores(environment: Mapping[str, str] = os.environ) -> int:
    """SUBSPACE_LAB_JOBS, or all. Notebooks that run side by side find their share in a file, and it may grow."""
    if share := environment.get("SUBSPACE_LAB_SHARE"):
        return int(Path(share).read_text())
    named = environment.get("SUBSPACE_LAB_JOBS") or str(joblib.cpu_count())
    if not named.isdecimal() or int(named) < 1:
        raise UsageError(f"SUBSPACE_LAB_JOBS={named} is not possible: use a whole number of at least 1.")
    return int(named)
