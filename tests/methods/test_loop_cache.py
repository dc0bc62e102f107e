import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from subspace_lab.methods.base import compiled


def double(x):
    return 2 * x


@pytest.fixture
def cache(tmp_path, monkeypatch):
    numba.config.reload_config()  # or the first compilation would, and undo the next line
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def comes_from_the_cache():
    loop = compiled(double)
    assert loop(21) == 42
    return bool(loop.stats.cache_hits)


def overwrite_the_middle(content):
    middle = len(content) // 2
    return content[:middle] + bytes(byte ^ 1 for byte in content[middle : middle + 8]) + content[middle + 8 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"], ids=["index", "code"])
@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda content: content[:-40], overwrite_the_middle], ids=["empty", "cut", "changed"]
)
def test_a_damaged_file_is_rebuilt(cache, suffix, damage):
    assert not comes_from_the_cache()
    [file] = cache.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert not comes_from_the_cache()
    assert comes_from_the_cache()


def test_a_cache_that_goes_away_during_a_run_does_no_harm(cache):
    loop = compiled(double)
    cache.rename(cache.with_name("elsewhere"))
    cache.touch()
    assert loop(21) == 42


def test_without_a_home_there_is_no_cache(cache, monkeypatch):
    def no_home(path):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(Path, "expanduser", no_home)
    assert not comes_from_the_cache()
    assert not comes_from_the_cache()


def test_with_nowhere_to_write_the_package_imports_and_runs(tmp_path):
    (tmp_path / "file").touch()
    places = ["SUBSPACE_LAB_CACHE", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"]
    environment = os.environ | dict.fromkeys(places, str(tmp_path / "file" / "folder"))
    program = (
        "from subspace_lab.methods.curvilinear_loops import _weight;print(_weight(0.0, 2.0), _weight.stats.cache_path)"
    )
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["1.0", "None"], "")
