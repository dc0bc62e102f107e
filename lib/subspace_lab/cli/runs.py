"""A run: its folder, the execution of its steps, and its record in run.json."""

import hashlib
import json
import platform
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from subspace_lab.cli.execution import INPUT_ERRORS, REFUSALS, NotebookFailed, build, execute
from subspace_lab.cli.plans import Step
from subspace_lab.cli.schedule import must_follow, side_by_side
from subspace_lab.cores import n_cores
from subspace_lab.errors import UsageError
from subspace_lab.notebook.catalogue import Notebook, is_tagged, select
from subspace_lab.usage import data_used

PACKAGES = ("subspace-lab", "numpy", "scipy", "scikit-learn", "numba", "pandas", "papermill")
RECORD, DRAFT, LOCK = "run.json", "run.json.part", ".lock"
RESUME = "Run it again to resume from the cache."
# glibc then reuses freed arrays, and need not ask the system for new pages. That saves both papers 6% of their time.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": "1000000000"}


class Run:
    """Steps that write to one `folder`, and note the data that they load in `scratch`."""

    def __init__(self, steps: list[Step], folder: Path, scratch: Path) -> None:
        self.steps = {step.notebook.name: step for step in steps}
        self.folder, self.scratch = folder, scratch
        self.impossible: dict[str, str] = {}  # the points of a sweep that could not be computed at all, and why
        self.record: dict[str, Any] = {
            "format": 1,
            "status": "unfinished",
            "parameters": _request(steps),
            "defaults": {name: _strict(step.notebook.assigned) for name, step in self.steps.items()},
            "sources": {name: _source(step.notebook.path) for name, step in self.steps.items()},
            "versions": {"python": platform.python_version(), **{name: version(name) for name in PACKAGES}},
            "seconds": {},
        }

    def write_record(self, **changes: Any) -> None:
        """Whole or not at all."""
        self.record.update(changes, data=data_used(self.scratch))
        (self.folder / DRAFT).write_text(json.dumps(self.record, indent=1) + "\n", encoding="utf-8")
        (self.folder / DRAFT).replace(self.folder / RECORD)

    def out_dir(self, notebook: Notebook) -> Path:
        """A copy that runs beside its original or another copy gets a folder of its own, so no table is overwritten."""
        originals = [step.notebook.copy_of for step in self.steps.values()]
        is_shared = notebook.copy_of not in ("", notebook.name) and originals.count(notebook.copy_of) > 1
        return self.folder / "figures" / (notebook.name.replace("/", "-") if is_shared else "")

    def execute_all(self, environment: dict[str, str], cores: int) -> None:
        notebooks, numbers, seconds = [step.notebook for step in self.steps.values()], count(1), {}
        environment = environment | {"SUBSPACE_LAB_RUN": str(self.scratch)}
        if len(notebooks) > 1:  # whatever the cores, so that the results do not depend on them
            environment |= {"OMP_NUM_THREADS": "1"} | KEEP_MEMORY

        def timed(notebook: Notebook, share: int) -> float:
            start = time.monotonic()
            sys.stderr.write(f"[{next(numbers)}/{len(notebooks)}] {notebook.name}\n")
            prefix = f"{notebook.name}: " if len(notebooks) > 1 and cores > 1 else ""
            self._execute(notebook, environment | {"SUBSPACE_LAB_JOBS": str(share)}, prefix)
            return round(time.monotonic() - start, 1)

        with closing(side_by_side(notebooks, cores, timed)) as finished:
            for notebook, taken in finished:
                seconds[notebook.name] = taken
                self.write_record(seconds={name: seconds[name] for name in self.steps if name in seconds})

    def _execute(self, notebook: Notebook, environment: dict[str, str], prefix: str) -> None:
        step, built = self.steps[notebook.name], build(notebook.path)
        built.cells = step.chosen(built.cells)
        target = self.folder / "notebooks" / f"{notebook.name}.ipynb"
        target.with_suffix(".failed.ipynb").unlink(missing_ok=True)
        places = {"out_dir": self.out_dir(notebook)}
        if not notebook.assigned.get("results_dir"):  # or the reader has chosen which results to read
            places["results_dir"] = self.folder / "figures"
        values = {name: str(path) for name, path in places.items() if name in notebook.parameters} | step.values
        beside = notebook.path.parent if notebook.is_readers else None
        try:
            execute(built, target, values, environment, beside, prefix, lambda: self.is_reference(step))
        except NotebookFailed as error:
            if not step.main_table_only or error.kind not in REFUSALS:
                raise NotebookFailed(f"{notebook.name}: {error}", error.kind) from None
            self.impossible[notebook.name] = str(error)  # a sweep goes on to its other points

    def is_reference(self, step: Step) -> bool:
        """Whether it ran our code on the real data with the default parameters, as did all whose tables it may read."""
        notebook = step.notebook
        if step.changes or any(used["origin"] == "standin" for used in data_used(self.scratch).values()):
            return False
        if notebook.is_readers and _code(notebook) != _code(step.original):
            return False
        earlier = takewhile(lambda other: other != step.original, select([]))
        sources = [other.name for other in earlier if notebook.reads_results and must_follow(step.original, other)]
        return all(name in self.steps and not self.steps[name].changes for name in sources)


def _code(notebook: Notebook) -> list[str]:
    cells = build(notebook.path).cells
    return [cell.source for cell in cells if cell.cell_type == "code" and not is_tagged(cell, "parameters")]


def _strict(value: Any) -> Any:
    """With text in place of whatever JSON has no notation for, such as infinity."""
    return json.loads(json.dumps(value, default=repr), parse_constant=str)


def _request(steps: list[Step]) -> dict[str, Any]:
    return _strict({step.notebook.name: step.values for step in steps})


def _source(path: Path) -> dict[str, str]:
    return {"file": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def _new_folder() -> Path:
    stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    for number in count(1):
        folder = Path("runs", stamp if number == 1 else f"{stamp}_{number}")
        with suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    return folder


def _check_free(folder: Path, steps: list[Step]) -> None:
    """A folder in use is refused, unless it holds the same request unfinished."""
    if all(path.name in (LOCK, DRAFT) for path in folder.iterdir()):
        return
    earlier = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    if earlier.get("status", "finished") == "finished" or _strict(earlier.get("parameters")) != _request(steps):
        raise UsageError(f"{folder} is not empty, and nothing in it will be overwritten. Choose another --out.")


@contextmanager
def _claimed(out: Path | None, steps: list[Step]) -> Iterator[Path]:
    """`out`, or a new folder under runs/, for this run alone. The system frees the lock if the run is killed."""
    try:
        folder = out or _new_folder()
        folder.mkdir(parents=True, exist_ok=True)
        _check_free(folder, steps)
        held = FileLock(folder / LOCK, blocking=False).acquire()
    except Timeout:
        raise UsageError(f"Another run is writing to {out}. Wait for it, or choose another --out.") from None
    except (OSError, json.JSONDecodeError) as error:
        raise UsageError(f"{out or 'runs/'} cannot be used for the results: {error}") from None
    with held:
        _check_free(folder, steps)  # another run may have finished in between
        yield folder.resolve()
    (folder / LOCK).unlink(missing_ok=True)  # from here on the finished record keeps other runs out


def _withdraw(folder: Path) -> None:
    """Remove a run that has no results, and the folders that this leaves empty."""
    with suppress(OSError):
        for part in ("figures", "notebooks"):
            shutil.rmtree(folder / part)
        for file in (RECORD, LOCK):
            (folder / file).unlink(missing_ok=True)
        for empty in (folder, Path("runs")):
            if empty != Path.cwd():
                empty.rmdir()


def _advice(kind: str, folder: Path) -> str:
    if kind in INPUT_ERRORS:
        return "Correct that, and run again; with other parameters, choose another --out."
    if kind == "OSError":
        return f"Check that {folder} can be written and that its disk has room. {RESUME}"
    return f"The .failed.ipynb file under {folder / 'notebooks'} shows the cell that failed." if kind else RESUME


@contextmanager
def carried_out(
    steps: list[Step], out: Path | None, environment: dict[str, str], may_refuse: bool = False
) -> Iterator[Run]:
    """Execute the steps, and then the `with` block. Only after both does run.json read "finished".

    If a notebook `may_refuse` its input, and does, that is the command's own error, and no run is left behind.
    """
    cores = int(environment.get("SUBSPACE_LAB_JOBS") or n_cores())
    with _claimed(out, steps) as folder, TemporaryDirectory(prefix="subspace-lab-") as scratch:
        run = Run(steps, folder, Path(scratch))
        try:
            run.write_record()
            (folder / "figures").mkdir(exist_ok=True)
            run.execute_all(environment, cores)
            yield run
            run.write_record(status="finished")
        except KeyboardInterrupt:
            run.write_record(status="interrupted")
            print(f"\nInterrupted.\nThe run in {folder} is not complete. {RESUME}", file=sys.stderr)
            sys.exit(130)
        except (NotebookFailed, OSError) as error:
            kind = getattr(error, "kind", "OSError")
            has_results = any(path.is_file() for path in folder.glob("figures/**/*"))
            if may_refuse and kind in REFUSALS and not has_results:
                _withdraw(folder)
                raise UsageError(str(error).partition(": ")[2]) from None
            with suppress(OSError):  # on a full disk the record stays "unfinished"
                run.write_record(status="failed", error=str(error))
            print(f"\nError: {error}\nThe run in {folder} is not complete. {_advice(kind, folder)}", file=sys.stderr)
            sys.exit(1)
