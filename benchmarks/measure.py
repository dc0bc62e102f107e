"""The stopwatch that the benchmarks share."""

import platform
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from subspace_lab.methods.base import Array


def hardware(cores: int = 1) -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.is_file() else ""
    model = re.search(r"model name\s*: (.*)", text)
    name = (model[1] if model else platform.machine()) + (" with AVX-512" if "avx512f" in text else "")
    return f"{name}, {'one thread' if cores == 1 else f'{cores} cores'}"


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least processor time of several calls, which other programs disturb less than the clock; and the result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def reduce(estimator: Any, train: Array, test: Array) -> tuple[Array, Array]:
    return estimator.fit_transform(train), estimator.transform(test)
