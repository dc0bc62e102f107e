"""Runs tasks in parallel and keeps each one's result, so that a stopped run resumes."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from subspace_lab.errors import UsageError
from subspace_lab.experiments.cache import Result, store, stored
from subspace_lab.experiments.cluster import on_cluster
from subspace_lab.experiments.fingerprint import Fingerprint, Fingerprints, Uncertain, library_digest
from subspace_lab.experiments.workers import Packer, Parcel, on_this_machine
from subspace_lab.methods.sharing import sharing

_said_uncached: set[str] = set()


@dataclass(frozen=True)
class Task:
    """The call `function(*args)`, for `run` to make.

    Parameters
    ----------
    function : callable
        Returns a row of results, which is a dict of plain values or arrays, or a list of such rows.
    args : tuple
        Its arguments. Pass large arrays here and not as globals: they then reach each worker only once.
    tags : dict, optional
        Further columns for those rows. They are no part of the cache key.

    Examples
    --------
    >>> from subspace_lab.experiments import Task, run
    >>> def area(width, height):
    ...     return {"area": width * height}
    >>> run([Task(area, (2, 3), {"shape": "door"})])
      shape  area
    0  door     6
    """

    function: Callable[..., Any]
    args: tuple[Any, ...]
    tags: dict[str, Any] = field(default_factory=dict)


def run(tasks: Iterable[Task], *, keep_going: bool = False) -> pd.DataFrame:
    """Carry out tasks in parallel, or take their results from the cache.

    Warnings from the tasks are repeated here, also from the cache. A task whose result could depend on something that
    the cache cannot see, such as a file, is computed every time, and one warning says why.

    Parameters
    ----------
    tasks : iterable of Task
        The calls to make.
    keep_going : bool, default=False
        Whether a task that fails gives one row, with its message in the column `error`, instead of ending the run.
        A failure is never cached.

    Returns
    -------
    pandas.DataFrame
        All tasks' rows, in the tasks' order: first the tags, then the results.

    Examples
    --------
    >>> from subspace_lab.experiments import Task, run
    >>> def powers(x):
    ...     return {"square": x**2, "cube": x**3}
    >>> run(Task(powers, (x,), {"x": x}) for x in (2, 3))
       x  square  cube
    0  2       4     8
    1  3       9    27
    """
    tasks = list(tasks)
    fingerprints, pack = Fingerprints(), Packer()
    jobs: dict[str, _Job] = {}
    labels = []
    for place, task in enumerate(tasks):
        job = _prepare(task, place, fingerprints, pack)
        jobs.setdefault(job.label, job)
        labels.append(job.label)

    results = {label: result for label, job in jobs.items() if job.fingerprint and (result := stored(label))}
    pending = [job for label, job in jobs.items() if label not in results]
    for label, result, succeeded in _compute(pending, keep_going):
        results[label] = result
        if succeeded and jobs[label].fingerprint:
            store(label, result)

    in_order = [(task, results[label]) for task, label in zip(tasks, labels)]
    _repeat_warnings(in_order)
    return pd.DataFrame([{**task.tags, **row} for task, result in in_order for row in result.rows])


@dataclass(frozen=True)
class _Job:
    """A task on its way to a worker. Equal tasks have the same label: their key. One without a key has its own."""

    label: str
    task: Task
    fingerprint: Fingerprint | None
    call: tuple[Any, ...]  # the function and its arguments, as they are sent


def _prepare(task: Task, place: int, fingerprints: Fingerprints, pack: Packer) -> _Job:
    call = (task.function, *task.args)
    try:
        fingerprint = fingerprints(*call)
        return _Job(fingerprint.key, task, fingerprint, pack(call, fingerprint.user_modules))
    except Uncertain as reason:
        who = str(task.tags.get("method", getattr(task.function, "__name__", "A task")))
        if who not in _said_uncached:
            _said_uncached.add(who)
            warnings.warn(f"{who} is not cached, because {reason}.", stacklevel=3)
        return _Job(f"task {place}", task, None, call)


def _compute(jobs: list[_Job], keep_going: bool) -> Iterator[tuple[str, Result, bool]]:
    """What `_perform` gives for each job, as they finish."""
    if not jobs:
        return
    # Split by split, so that methods can share work, and a setting that cannot work shows itself early.
    jobs = sorted(jobs, key=lambda job: job.task.tags.get("split", 0))
    arrays = {id(part): part for job in jobs for part in job.call if isinstance(part, np.ndarray)}
    large = [array for array in arrays.values() if array.nbytes > 2**16]
    calls = [(job.label, job.fingerprint, _name(job.task.tags), keep_going, *job.call) for job in jobs]
    if address := os.environ.get("SUBSPACE_LAB_SCHEDULER"):
        finished = on_cluster(address, _perform, calls, large)
    else:  # workers from an earlier run may hold old copies of modules that no key has vouched for
        finished = on_this_machine(_perform, calls, large, fresh=any(job.fingerprint is None for job in jobs))
    yield from tqdm(finished, "Computing", len(jobs), leave=False, ncols=80, mininterval=1, unit="task")


def _name(tags: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in tags.items() if name != "tested")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _perform(
    label: str, fingerprint: Fingerprint | None, name: str, keep_going: bool, *call: Any
) -> tuple[str, Result, bool]:
    """In a worker: the label, the result, and whether the task succeeded."""
    function, *args = (part.content if isinstance(part, Parcel) else part for part in call)
    if fingerprint:
        _check_library(fingerprint)
        args = [_private_copy(arg, bool(fingerprint.user_modules)) for arg in args]
    try:
        # One thread each: the workers do not fight, and sums come out the same for any number of them.
        with _thread_pools().limit(limits=1), sharing(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            rows = function(*args)
    except Exception as error:
        if keep_going:
            return label, Result([{"error": str(error) or repr(error)}], []), False
        error.add_note(f"This happened in the task: {name}")
        raise
    # Through JSON, so that a result is the same whether it is new or comes from the cache.
    text = json.dumps([rows] if isinstance(rows, dict) else rows, default=lambda value: value.tolist())
    return label, Result(json.loads(text), sorted({str(warning.message) for warning in caught})), True


def _private_copy(argument: Any, for_users_code: bool) -> Any:
    """A task that changes its arguments must not change what the next task was keyed by."""
    if isinstance(argument, np.memmap):  # a worker's own copy already
        return argument
    if isinstance(argument, np.ndarray) and argument.nbytes > 10**7 and not for_users_code:
        view = argument.view()  # a copy would take longer than many a task
        view.flags.writeable = False
        return view
    try:
        return deepcopy(argument)
    except TypeError:  # it holds a module, say
        return argument


def _check_library(fingerprint: Fingerprint) -> None:
    try:
        same = library_digest(fingerprint.library_modules) == fingerprint.library_digest
    except Uncertain:
        same = False
    if not same:
        raise UsageError(
            "A worker has another version of subspace-lab or its numerical packages. Restart or reinstall it."
        )


def _repeat_warnings(results: list[tuple[Task, Result]]) -> None:
    raised = Counter(
        (task.tags.get("method", "A task"), message) for task, result in results for message in result.warnings
    )
    for (who, message), count in raised.most_common(5):
        warnings.warn(f"{who}, in {count} of {len(results)} tasks: {message}", stacklevel=3)
    if len(raised) > 5:
        warnings.warn(f"The tasks raised {len(raised) - 5} other warnings.", stacklevel=3)
