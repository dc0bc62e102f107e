"""Where the notebooks, reference results, data and cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = _PACKAGE.parent.name != "lib"
ROOT = _PACKAGE / "bundled" if _INSTALLED else _PACKAGE.parents[1]
NOTEBOOKS = ROOT / "notebooks"
FIGURES = ROOT / "figures"
BENCHMARKS = ROOT / "benchmarks"


def cache_folder() -> Path:
    """Downloads, compiled loops and the results of single splits."""
    return Path(os.environ.get("SUBSPACE_LAB_CACHE") or user_cache_path("subspace-lab")).expanduser()


def data_folder() -> Path | None:
    """The folder that is searched before anything is downloaded. It is only ever read."""
    if named := os.environ.get("SUBSPACE_LAB_DATA"):
        return Path(named).expanduser()
    beside = ROOT.parent / "shared" / "data"
    return beside if not _INSTALLED and beside.is_dir() else None
