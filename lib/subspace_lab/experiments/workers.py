"""Tasks in processes on this machine (SUBSPACE_LAB_JOBS), and the packing of users' code for any worker."""

import multiprocessing
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cloudpickle
import joblib
import numpy as np
from joblib.externals.loky import process_executor

from subspace_lab.cores import n_cores
from subspace_lab.experiments.fingerprint import Uncertain
from subspace_lab.methods.base import Array

_generation = 0  # joblib keeps its processes for as long as their initializer's arguments stay the same


def on_this_machine(
    function: Callable[..., Any], calls: Sequence[tuple[Any, ...]], large: list[Array], fresh: bool = False
) -> Iterator[Any]:
    """`function(*call)` for each call, as they finish. The `large` arrays reach each worker once, not with each call.

    The same processes serve one batch after another, unless `fresh` asks for new ones. With one core, this one works.
    """
    global _generation
    _generation += fresh
    options: dict[str, Any] = {"return_as": "generator_unordered", "batch_size": 1, "mmap_mode": "c"}
    if not _room_on_disk(large):
        options["max_nbytes"] = None  # the arrays travel with each task, instead of through files
    waiting = deque(calls)

    def while_there_are(cores: int) -> Iterator[Any]:
        while waiting and n_cores() == cores:
            yield joblib.delayed(function)(*waiting.popleft())

    while waiting:
        cores = n_cores()
        with joblib.parallel_config(
            backend="loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(), _generation)
        ):
            yield from joblib.Parallel(cores if len(waiting) > 1 else 1, **options)(while_there_are(cores))


def _room_on_disk(arrays: list[Array]) -> bool:
    try:
        return shutil.disk_usage(tempfile.gettempdir()).free > 2 * sum(array.nbytes for array in arrays)
    except OSError:
        return False


def _end_with(parent_id: int, generation: int) -> None:
    """In a new worker: watch the parent, which cannot tell anyone when it is killed."""

    # loky replaces a worker that has grown by 300 MB. PyTorch or UMAP alone is more, and takes long to load again.
    process_executor._MAX_MEMORY_LEAK_SIZE = 10**9

    def watch() -> None:
        if sys.platform == "win32" and (parent := multiprocessing.parent_process()):
            parent.join()
        else:
            while os.getppid() == parent_id:  # an orphan gets another parent
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Parcel:
    """A thing that travels with the user's code inside it, as `pickled`."""

    content: Any
    pickled: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.pickled,)


class Packer:
    """Sends the user's modules along as they are in memory, like code from a notebook.

    A worker would otherwise import those modules itself, and might find an older or a newer file, or none.
    """

    def __init__(self) -> None:
        self._parcels: dict[tuple[int, frozenset[str]], Parcel] = {}  # tasks share most of their parts

    def __call__(self, things: tuple[Any, ...], user_modules: frozenset[str]) -> tuple[Any, ...]:
        modules = frozenset(name for name in user_modules if name in sys.modules and name != "__main__")
        if not modules:
            return things
        return tuple(thing if _is_numbers(thing) else self._parcel(thing, modules) for thing in things)

    def _parcel(self, thing: Any, modules: frozenset[str]) -> Parcel:
        if (id(thing), modules) not in self._parcels:
            self._parcels[id(thing), modules] = Parcel(thing, _pickle_with(thing, modules))
        return self._parcels[id(thing), modules]


def _pickle_with(thing: Any, modules: frozenset[str]) -> bytes:
    added = [sys.modules[name] for name in modules - cloudpickle.list_registry_pickle_by_value()]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(thing)
    except (pickle.PicklingError, TypeError) as error:
        raise Uncertain(f"its code cannot be sent to the workers as it is in memory ({error})") from error
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def _is_numbers(thing: Any) -> bool:
    return isinstance(thing, np.ndarray) and not thing.dtype.hasobject
