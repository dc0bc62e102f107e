import io
import os
import subprocess
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout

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
        patch.setenv("HF_HUB_OFFLINE", "1")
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


@pytest.fixture(scope="session")
def extra():
    """Skips a test unless an extra is installed. In CI its absence is a failure."""
    from subspace_lab.methods.base import lacking

    def need(name):
        assert not (os.environ.get("CI") and lacking(name))
        if lacking(name):
            pytest.skip(lacking(name))

    return need


@pytest.fixture(scope="session")
def tiny_network(extra, tmp_path_factory):
    """The folder of a small DINOv2 with random weights."""
    extra("pretrained")
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("network")
    torch.manual_seed(0)
    sizes = dict(hidden_size=24, num_hidden_layers=1, num_attention_heads=2, image_size=28, patch_size=7)
    transformers.Dinov2Model(transformers.Dinov2Config(**sizes, initializer_range=0.5)).save_pretrained(folder)
    transformers.BitImageProcessorPil(size={"shortest_edge": 28}, crop_size=28).save_pretrained(folder)
    return folder


@pytest.fixture
def command(tmp_path):
    """Runs `subspace-lab ...` in a scratch folder."""

    def run(*arguments, **environment):
        line = [sys.executable, "-m", "subspace_lab.cli", *map(str, arguments)]
        env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
        return subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)

    return run


@pytest.fixture
def called(tmp_path):
    """Like `command`, but in this process, which saves seconds of imports. Its notebooks still get kernels."""
    from subspace_lab.cli.app import main

    def run(*arguments, **environment):
        line, printed, errors = ["subspace-lab", *map(str, arguments)], io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(printed), redirect_stderr(errors):
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", line)
            for name, value in environment.items():
                patch.setenv(name, str(value))
            with pytest.raises(SystemExit) as end:
                main()
        return subprocess.CompletedProcess(line, end.value.code, printed.getvalue(), errors.getvalue())

    return run


@pytest.fixture
def shown(monkeypatch):
    """The outputs that a `LabBook` shows, as a growing list of their contents by type."""
    from subspace_lab.notebook import display

    bundles = []
    monkeypatch.setattr(display, "display", lambda bundle, **_: bundles.append(bundle))
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)  # which a LabBook replaces
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return bundles


class Kernel:
    """One of our notebooks in this process, whose cells can be run in any order."""

    def __init__(self, name, out_dir):
        from subspace_lab.notebook.catalogue import ours, read_cells

        self.cells = [cell.source for cell in read_cells(ours()[name].path) if cell.cell_type == "code"]
        self.parameters = ours()[name].cell
        self.variables, self.out_dir = {"__name__": "__main__"}, out_dir

    def run(self, *parts, until=None, **values):
        """The cells that hold these `parts`, or all up to one. The `values` are typed into the parameters cell."""
        with warnings.catch_warnings():
            for cell in self.cells:
                if cell == self.parameters:
                    exec(cell, self.variables)
                    self.variables |= {"out_dir": str(self.out_dir), **values}
                elif not parts or any(part in cell for part in parts):
                    exec(cell, self.variables)
                if until and until in cell:
                    break
        return self.variables


@pytest.fixture
def kernel(tmp_path, shown):
    return lambda name: Kernel(name, tmp_path)
