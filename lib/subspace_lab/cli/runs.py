"""A run: the check of its request, its folder, and its record in run.json."""

import json
import platform
import shutil
import sys
import time
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from subspace_lab.notebook.parameters import UsageError, parameters_of, select, source_of, unknown

FORMAT = 1
PACKAGES = ("subspace-lab", "numpy", "scipy", "scikit-learn", "numba", "pandas", "papermill")
SET_BY_THE_RUN = {"out_dir": "--out"}


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    scheduler: str | None = None

    def environment(self) -> dict[str, str]:
        """For the notebooks' kernels. Fails now if the scheduler cannot be used."""
        if self.scheduler:
            from subspace_lab.experiments.workers import connect

            try:
                connect(self.scheduler).close()
            except ValueError as error:
                raise UsageError(str(error)) from None
        return {f"SUBSPACE_LAB_{name.upper()}": str(value) for name, value in asdict(self).items() if value}


def plan(wanted: list[str], assignments: list[str], **common: str) -> dict[str, dict[str, Any]]:
    """Each selected notebook with its checked parameters, from texts like "n_splits=3"."""
    declared = {name: parameters_of(name) for name in select(wanted)}
    typed = dict(common)
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UsageError(f"-p {assignment!r} should read NAME=VALUE.")
        key = key.strip()
        if key in SET_BY_THE_RUN:
            raise UsageError(f"{key} is set by the run: use {SET_BY_THE_RUN[key]}.")
        if not any(key in parameters for parameters in declared.values()):
            choices = sorted({name for parameters in declared.values() for name in parameters} - set(SET_BY_THE_RUN))
            raise unknown("parameter", key, choices)
        typed[key] = text.strip()
    steps = {}
    for name, parameters in declared.items():
        try:
            steps[name] = {key: parameters[key].parse(text) for key, text in typed.items() if key in parameters}
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
    return steps


def check_data(steps: dict[str, dict[str, Any]]) -> None:
    """With `--data real`, find out now whether the files that the notebooks name can be had."""
    if not any(values.get("data") == "real" for values in steps.values()):
        return
    from subspace_lab.data.catalogue import CATALOGUE
    from subspace_lab.data.fetch import Unavailable, fetch

    names = set()
    for notebook, values in steps.items():
        if declared := parameters_of(notebook).get("datasets"):
            names.update(values.get("datasets", declared.default))
    try:
        for source in {source for name in sorted(names & set(CATALOGUE)) for source in CATALOGUE[name].sources}:
            fetch(source)
    except Unavailable as error:
        raise UsageError(str(error)) from None


def new_folder(out: Path | None, request: Any = None) -> Path:
    """`out`, or a new folder under runs/. A folder in use is refused, unless it holds the same request unfinished."""
    try:
        if out is None:
            stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
            out = next(path for n in count(1) if not (path := Path("runs", stamp + f"_{n}" * (n > 1))).exists())
        elif out.exists() and any(out.iterdir()):
            earlier = json.loads((out / "run.json").read_bytes()) if (out / "run.json").is_file() else {}
            if earlier.get("status", "finished") == "finished" or earlier.get("parameters") != request:
                raise UsageError(f"{out} is not empty, and nothing in it will be overwritten. Choose another --out.")
        out.mkdir(parents=True, exist_ok=True)
    except (OSError, json.JSONDecodeError) as error:
        raise UsageError(f"{out} cannot be used for the results: {error}") from None
    return out.resolve()


def carry_out(steps: dict[str, dict[str, Any]], folder: Path, environment: dict[str, str]) -> dict[str, Any]:
    """Execute the notebooks in order. run.json reads "finished" only once all have reached their end."""
    from subspace_lab.cli.execution import NotebookFailed, execute

    figures = folder / "figures"
    figures.mkdir(exist_ok=True)
    record: dict[str, Any] = {
        "format": FORMAT,
        "status": "unfinished",
        "parameters": steps,
        "defaults": {name: {p.name: p.default for p in parameters_of(name).values()} for name in steps},
        "versions": {"python": platform.python_version(), **{name: version(name) for name in PACKAGES}},
        "data": {},
        "seconds": {},
    }

    def write() -> None:
        if (used := figures / "data.json").is_file():
            record["data"] |= json.loads(used.read_bytes())
            used.unlink()
        (folder / "run.json.part").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
        shutil.move(folder / "run.json.part", folder / "run.json")

    try:
        for i, (name, values) in enumerate(steps.items(), 1):
            write()
            print(f"[{i}/{len(steps)}] {name}", file=sys.stderr, flush=True)
            places = {key: str(figures) for key in ("out_dir", "results_dir") if key in parameters_of(name)}
            target, start = folder / "notebooks" / f"{name}.ipynb", time.monotonic()
            target.with_suffix(".failed.ipynb").unlink(missing_ok=True)
            execute(source_of(name), target, places | values, environment)
            record["seconds"][name] = round(time.monotonic() - start, 1)
        record["status"] = "finished"
    except NotebookFailed as error:
        record |= {"status": "failed", "error": f"{name}: {error}"}
    except KeyboardInterrupt:
        record["status"] = "interrupted"
    finally:
        write()
    return record
