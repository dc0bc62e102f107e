"""Notebooks side by side."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from subspace_lab.cli.schedule import must_follow, side_by_side
from subspace_lab.notebook.catalogue import Notebook, ours

PATIENCE = 180  # seconds after which a wait counts as endless
TWO = ["run", "qiao/1_introduction", "qiao/3_1_data", "--data", "standin"]


def notebook(name, cell="seed = 0", is_readers=False):
    return Notebook(name, Path(name), name, cell, "", is_readers)


def eventually(condition):
    end = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < end:
        time.sleep(0.01)
    return condition()


def test_a_notebook_that_reads_results_waits_for_those_that_write_them():
    def follows(later, earlier):
        return must_follow(ours()[later], ours()[earlier])

    assert follows("qiao/5_conclusions", "qiao/3_2_supervised") and follows("start_here", "qiao/5_conclusions")
    assert not follows("qiao/3_2_supervised", "huang_yin/3_3_1_vectors")
    for name, each in ours().items():  # the parameter is the only way to other notebooks' tables
        assert "results_dir" in each.parameters or "results_dir" not in each.path.read_text(encoding="utf-8"), name


def test_independent_notebooks_meet_and_the_last_one_inherits_the_cores():
    both, seen = threading.Barrier(2, timeout=PATIENCE), []

    def execute(place, share, stop):
        if place < 2:
            seen.append((place, share.read_text()))
            both.wait()
        if place == 1:
            assert eventually(lambda: share.read_text() == "2")
        seen.append((place, "done" if place < 2 else share.read_text()))

    side_by_side([notebook("a"), notebook("b"), notebook("c", "results_dir = ''")], 2, execute)
    assert sorted(seen[:2]) == [(0, "1"), (1, "1")] and seen[2:] == [(0, "done"), (1, "done"), (2, "2")]


@pytest.mark.parametrize(("cores", "is_readers"), [(1, False), (3, True)])
def test_one_core_or_readers_notebooks_mean_one_at_a_time(cores, is_readers):
    seen = []
    notebooks = [notebook(name, is_readers=is_readers) for name in "abc"]
    side_by_side(notebooks, cores, lambda place, share, stop: seen.append((place, int(share.read_text()))))
    assert seen == [(0, cores), (1, cores), (2, cores)]


def test_a_failure_stops_the_one_beside_it_and_starts_no_other():
    stopped = {}

    def execute(place, share, stop):
        if place == 0:
            raise KeyError("faces")
        stopped[place] = stop.wait(PATIENCE)

    with pytest.raises(KeyError, match="faces"):
        side_by_side([notebook(name) for name in "abc"], 2, execute)
    assert stopped == {1: True}


def test_a_run_is_the_same_on_one_core_and_on_several(command, tmp_path):
    files, records = [], []
    for jobs in "13":
        done = command(*TWO, "--jobs", jobs, "--out", jobs, SUBSPACE_LAB_CACHE=tmp_path / f"cache{jobs}")
        assert done.returncode == 0, done.stderr
        files.append({path.name: path.read_bytes() for path in (tmp_path / jobs).glob("figures/*/*")})
        records.append(json.loads((tmp_path / jobs / "run.json").read_text()))
    assert files[0] == files[1] and "table1.csv" in files[0]
    assert records[0]["data"] == records[1]["data"] and list(records[1]["seconds"]) == TWO[1:3]


def n_kernels(run):
    """Each leads a session of its own."""
    with suppress(ProcessLookupError):
        return sum(os.getsid(process.pid) == process.pid for process in run.children(recursive=True))


@pytest.mark.skipif(sys.platform != "linux", reason="kernels are copies only on Linux")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_kernel_outlives_a_run_that_is_stopped(tmp_path, stop):
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from subspace_lab.cli.app import main; main()"
    )
    line = [sys.executable, "-c", code, "run", "huang_yin/3_3_1_vectors", "huang_yin/3_3_2_blocks", "--jobs", "2"]
    line += ["--profile", "paper", "--data", "standin", "--out", "out"]
    with psutil.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        started = eventually(lambda: n_kernels(run) == 2)
        if stop == signal.SIGINT:
            os.killpg(run.pid, stop)  # as a terminal does
        else:
            run.kill()
        errors = run.communicate(timeout=PATIENCE)[1]  # which ends when the last process has let go of the pipe
    assert started
    status = json.loads((tmp_path / "out/run.json").read_text())["status"]
    if stop == signal.SIGINT:
        assert (run.returncode, status) == (130, "interrupted") and "Traceback" not in errors, errors
    else:
        assert status == "unfinished"
    assert not list(tmp_path.glob("out/notebooks/*/*.ipynb"))
