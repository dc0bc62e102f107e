"""The stored results of tasks: one file for each key. An entry that is damaged in any way is a miss."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subspace_lab.places import cache_folder, keep


@dataclass(frozen=True)
class Result:
    """What one task gave, in plain values."""

    rows: list[dict[str, Any]]
    warnings: list[str]


def _path(key: str) -> Path:
    return cache_folder() / "results" / f"{key}.json"


def _checksum(key: str, result: Result) -> str:
    return hashlib.sha256(json.dumps([key, result.rows, result.warnings]).encode()).hexdigest()


def stored(key: str) -> Result | None:
    """The result under this key, if it is exactly as it was written."""
    try:
        entry = json.loads(_path(key).read_bytes())
        result = Result(entry["rows"], entry["warnings"])
        return result if entry["checksum"] == _checksum(key, result) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def store(key: str, result: Result) -> None:
    """Keep the result, if there is anywhere to keep it."""
    if os.path.isdir(_path(key)):
        shutil.rmtree(_path(key), ignore_errors=True)
    entry = {"rows": result.rows, "warnings": result.warnings, "checksum": _checksum(key, result)}
    keep(_path(key), json.dumps(entry).encode())
