"""`subspace-lab compare` on a table of 2,000 x 1,000, from the file to the report. The aim is 60 s and 1.5 GB.

No result is in the cache, but the loops are compiled, as they are after any first run.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import psutil
from sklearn.datasets import make_classification

JOBS = 2


def _watched(command: psutil.Popen) -> dict[str, float]:
    """Time and resident memory, summed over the command and all that it starts, as sampled five times a second."""
    start, peak, processor_times = time.perf_counter(), 0, {}
    while command.poll() is None:
        memory = 0
        with suppress(psutil.NoSuchProcess):
            for process in [command, *command.children(recursive=True)]:
                memory += process.memory_info().rss
                processor_times[process.pid] = process.cpu_times().user + process.cpu_times().system
        peak = max(peak, memory)
        time.sleep(0.2)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, command.args)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "processor_seconds": sum(processor_times.values()), "peak_gb": peak / 1e9}


def _compare(folder: Path, n_samples: int, n_features: int) -> dict[str, float]:
    X, y = make_classification(n_samples, n_features, n_informative=30, n_classes=5, random_state=0)
    table = folder / f"{n_samples}.csv"
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(table, index=False, float_format="%.6g")
    line = [sys.executable, "-m", "subspace_lab.cli", "compare", str(table), "--jobs", str(JOBS)]
    environment = os.environ | {"SUBSPACE_LAB_CACHE": str(folder / "cache")}
    return _watched(psutil.Popen(line, cwd=folder, env=environment, stdout=subprocess.DEVNULL))


def measure() -> Iterator[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        _compare(Path(folder), 100, 40)  # compiles the loops
        yield {"samples": 2000, "features": 1000, "jobs": JOBS, **_compare(Path(folder), 2000, 1000)}
