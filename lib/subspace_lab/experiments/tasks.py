"""Runs tasks in parallel and keeps each one's result, so that a stopped run resumes."""

import json
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from subspace_lab.experiments.fingerprint import Fingerprints, library_digest
from subspace_lab.experiments.workers import workers
from subspace_lab.places import cache_folder


@dataclass(frozen=True)
class Task:
    """The call `function(*args)`, which returns a dict of plain values, or a list of them: rows of results.

    `tags` become further columns of those rows, and are no part of the cache key. Pass large arrays in `args`.
    """

    function: Callable[..., Any]
    args: tuple[Any, ...]
    tags: dict[str, Any] = field(default_factory=dict)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _perform(
    key: str, library: str, name: str, keep_going: bool, function: Callable[..., Any], *args: Any
) -> tuple[str, str, bool]:
    """The key, the result as JSON, and whether the task succeeded."""
    if library != library_digest():
        raise ValueError(
            "A worker has another version of subspace-lab or its numerical packages. Restart or reinstall it."
        )
    try:
        # One thread each: the workers do not fight, and sums come out the same for any number of them.
        with _thread_pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            rows = function(*args)
    except Exception as error:
        if keep_going:
            return key, json.dumps({"rows": [{"error": str(error) or repr(error)}], "warnings": []}), False
        error.add_note(f"This happened in the task: {name}")
        raise
    result = {
        "rows": [rows] if isinstance(rows, dict) else rows,
        "warnings": sorted({str(w.message) for w in caught}),
    }
    return key, json.dumps(result, default=lambda value: value.tolist()), True


def _stored(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _store(path: Path, text: str) -> None:
    """Write whole or not at all, also when several runs share the cache."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        (draft := Path(folder) / path.name).write_text(text, encoding="utf-8")
        draft.replace(path)


def run(tasks: Iterable[Task], *, keep_going: bool = False) -> pd.DataFrame:
    """All tasks' rows, in the tasks' order. Warnings from the tasks are repeated here, also from the cache.

    With `keep_going`, a task that fails gives one row with its message in the column `error`, and is not cached.
    """
    tasks, fingerprint = list(tasks), Fingerprints()
    keys = [fingerprint(task.function, task.args) for task in tasks]
    folder = cache_folder() / "results"
    folder.mkdir(parents=True, exist_ok=True)
    results = {key: _stored(folder / f"{key}.json") for key in keys}
    pending = {key: task for key, task in zip(keys, tasks) if results[key] is None}

    if pending:
        # First splits first, so that a setting that cannot work shows itself early.
        order = sorted(pending.items(), key=lambda item: item[1].tags.get("split", 0))
        large = {
            id(a): a for task in pending.values() for a in task.args if isinstance(a, np.ndarray) and a.nbytes > 2**16
        }
        calls = (
            joblib.delayed(_perform)(key, library_digest(), _name(task.tags), keep_going, task.function, *task.args)
            for key, task in order
        )
        with workers(list(large.values()), len(pending)) as pool:
            finished = tqdm(pool(calls), "Computing", len(pending), leave=False, ncols=80, mininterval=1, unit="task")
            for key, text, succeeded in finished:
                results[key] = json.loads(text)
                if succeeded:
                    _store(folder / f"{key}.json", text)

    raised = Counter(
        (task.tags.get("method", "A task"), message)
        for key, task in zip(keys, tasks)
        for message in results[key]["warnings"]
    )
    for (who, message), count in raised.most_common(5):
        warnings.warn(f"{who}, in {count} of {len(tasks)} tasks: {message}", stacklevel=2)
    if len(raised) > 5:
        warnings.warn(f"The tasks raised {len(raised) - 5} other warnings.", stacklevel=2)
    return pd.DataFrame([{**task.tags, **row} for key, task in zip(keys, tasks) for row in results[key]["rows"]])


def _name(tags: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in tags.items())
