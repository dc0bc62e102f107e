import os
import subprocess
import sys

import matplotlib
import pytest

matplotlib.use("agg")
NOBODY = "http://127.0.0.1:9"  # a loopback port where nothing listens


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """No test reaches past loopback, or touches the user's results."""
    from subspace_lab.places import cache_folder, data_folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "compiled"))
        patch.setenv("SUBSPACE_LAB_DATA", str(data_folder() or cache_folder() / "data"))
        patch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SUBSPACE_LAB_MIRROR", NOBODY)
        patch.setenv("SUBSPACE_LAB_JOBS", "1")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        patch.delenv("SUBSPACE_LAB_SCHEDULER", raising=False)
        yield


@pytest.fixture(scope="session")
def real(offline):
    """Loads a real data set, or skips the test. In CI its absence is a failure."""
    from subspace_lab.data import load
    from subspace_lab.data.fetch import Unavailable

    def load_or_skip(name):
        try:
            return load(name, data="real")
        except Unavailable:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"needs the real {name} data: run `subspace-lab data --fetch`")

    return load_or_skip


@pytest.fixture
def command(tmp_path):
    """Runs `subspace-lab ...` in a scratch folder."""

    def run(*arguments, **environment):
        line = [sys.executable, "-m", "subspace_lab.cli", *map(str, arguments)]
        env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
        return subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)

    return run
