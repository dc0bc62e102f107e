"""Which of a run's notebooks may run side by side, and how they share the cores."""

import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path

from subspace_lab.notebook.catalogue import Notebook


def must_follow(notebook: Notebook, earlier: Notebook) -> bool:
    """Whether a notebook may read what an earlier one writes. Of a reader's own notebook nothing is known."""
    if notebook.is_readers or earlier.is_readers:
        return True
    if "results_dir" not in notebook.parameters:
        return False
    folder = notebook.name.rpartition("/")[0]  # start_here has none, and follows all
    return "results_dir" not in earlier.parameters or earlier.name.startswith(folder)


def side_by_side(notebooks: list[Notebook], cores: int, execute: Callable[[int, Path, threading.Event], None]) -> None:
    """Call `execute` with each notebook's place, a file that holds its share of the cores, and the signal to stop.

    Free cores go to the notebooks that can start, or else to those that are running. So a share only ever grows.
    The first error, or Ctrl-C, stops them all.
    """
    waiting, shares = list(range(len(notebooks))), dict[int, int]()
    running: dict[Future[None], int] = {}
    stop = threading.Event()

    def is_ready(place: int) -> bool:
        unfinished = [other for other in [*waiting, *shares] if other < place]
        return not any(must_follow(notebooks[place], notebooks[other]) for other in unfinished)

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cores) as threads:
        try:
            while waiting or running:
                free = cores - sum(shares.values())
                starting = list(filter(is_ready, waiting))[:free]
                for place in islice(cycle([*starting, *sorted(shares, key=shares.__getitem__)]), free):
                    shares[place] = shares.get(place, 0) + 1
                    Path(folder, "draft").write_text(str(shares[place]))
                    Path(folder, "draft").replace(Path(folder, str(place)))
                for place in starting:
                    waiting.remove(place)
                    running[threads.submit(execute, place, Path(folder, str(place)), stop)] = place
                finished = set[Future[None]]()
                while not finished:  # Windows lets Ctrl-C through only between waits
                    finished = wait(running, 1, FIRST_COMPLETED).done
                for future in finished:
                    future.result()
                    del shares[running.pop(future)]
        finally:
            stop.set()
