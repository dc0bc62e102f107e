"""`subspace-lab compare` on large tables, from the file to the report. For 2,000 x 1,000 the aim is 60 s and 1.5 GB.

No result is in the cache, but the loops are compiled, as they are after any first run.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.commands import JOBS, watched


def _compare(folder: Path, n_samples: int, n_features: int, n_classes: int = 5) -> dict[str, float]:
    X, y = make_classification(n_samples, n_features, n_informative=30, n_classes=n_classes, random_state=0)
    table = folder / f"{n_samples}.csv"
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(table, index=False, float_format="%.6g")
    measured = watched([sys.executable, "-m", "subspace_lab.cli", "compare", str(table)], folder, folder / "cache")
    return {"samples": n_samples, "features": n_features, "classes": n_classes, "jobs": JOBS, **measured}


def measure() -> Iterator[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        _compare(Path(folder), 100, 40)  # compiles the loops
        yield _compare(Path(folder), 2000, 1000)
        yield _compare(Path(folder), 20_000, 100, 10)
