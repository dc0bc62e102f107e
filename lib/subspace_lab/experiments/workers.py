"""Where tasks run: processes on this machine (SUBSPACE_LAB_JOBS) or a dask cluster (SUBSPACE_LAB_SCHEDULER)."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib

from subspace_lab.methods.base import Array, check_count


def connect(address: str) -> Any:
    """A client of the dask scheduler at `address`, or within seconds an error that says what is wrong."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ValueError("A scheduler needs the `cluster` extra: pip install '.[cluster]' in the checkout.") from error
    try:
        client = Client(address, timeout=4)
    except (OSError, ValueError) as error:
        raise ValueError(f"No dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    try:
        client.wait_for_workers(1, timeout=10)
    except TimeoutError as error:
        client.close()
        raise ValueError(
            f"The scheduler at {address} has no workers. Start some with `dask worker {address}`."
        ) from error
    return client


@contextmanager
def workers(shared: list[Array], n_tasks: int) -> Iterator[joblib.Parallel]:
    """A pool whose results arrive as they finish. The `shared` arrays reach each worker once, not with each task."""
    options: dict[str, Any] = {"return_as": "generator_unordered", "batch_size": 1}
    if address := os.environ.get("SUBSPACE_LAB_SCHEDULER"):
        with connect(address), joblib.parallel_config(backend="dask", scatter=shared):
            yield joblib.Parallel(n_jobs=-1, **options)
        return
    named = os.environ.get("SUBSPACE_LAB_JOBS") or str(joblib.cpu_count())
    check_count("SUBSPACE_LAB_JOBS", int(named) if named.isdigit() else named)
    with joblib.parallel_config(backend="loky", inner_max_num_threads=1):
        yield joblib.Parallel(n_jobs=int(named) if n_tasks > 1 else 1, mmap_mode="c", **options)
