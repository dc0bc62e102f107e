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
    """Time and peak memory of the command and all that it starts, as sampled twice a second. It needs Linux.

    `memory_gb` counts the pages that processes share once. `summed_resident_gb` counts them for each process.
    """
    start, processor_times, proportional, resident = time.perf_counter(), {}, [], []
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            processes = [command, *command.children(recursive=True)]
            memories = [process.memory_full_info() for process in processes]
            proportional.append(sum(memory.pss for memory in memories))
            resident.append(sum(memory.rss for memory in memories))
            for process in processes:
                processor_times[process.pid] = process.cpu_times().user + process.cpu_times().system
        time.sleep(0.5)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, command.args)
    return {
        "seconds": time.perf_counter() - start,
        "processor_seconds": sum(processor_times.values()),
        "memory_gb": max(proportional) / 1e9,
        "summed_resident_gb": max(resident) / 1e9,
    }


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
