"""What a reader waits for, in the first release and in the last commit, each installed in a clone of its own."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.commands import environment, watched
from subspace_lab.places import ROOT

COMMITS = {"released": "4eaf36f", "now": "HEAD"}


def _installed(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard", commit], cwd=folder, check=True)
    subprocess.run(["make", "--silent", ".venv/dev"], cwd=folder, check=True)
    return folder


def _waits(clone: Path) -> Iterator[tuple[str, dict[str, float]]]:
    full, quick = clone.with_name("full"), clone.with_name("quick")  # two caches
    papers = ["make", "reproduce", "PROFILE=paper", "ARGS=huang_yin qiao --data real"]
    yield "both papers", watched(papers, clone, full)
    line = [clone / ".venv/bin/python", Path(__file__).with_name("live_kernel.py")]
    printed = subprocess.check_output(line, cwd=clone, env=environment(full), text=True)
    for work, seconds in zip(["live, one method", "live, all methods"], printed.split(), strict=True):
        yield work, {"seconds": float(seconds)}
    for work in ("make reproduce", "make reproduce again"):
        yield work, watched(["make", "reproduce", "ARGS=--data real"], clone, quick)
    yield "make test", watched(["make", "test"], clone, quick)


def measure() -> Iterator[dict[str, Any]]:
    for version, commit in COMMITS.items():
        with TemporaryDirectory() as folder:
            for work, measured in _waits(_installed(commit, Path(folder, "clone"))):
                yield {"version": version, "work": work, **measured}
