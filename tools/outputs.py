"""Compares stored results with fresh ones: words exactly, and numbers up to rounding."""

import gzip
import re
from pathlib import Path
from typing import Any

import numpy as np

from subspace_lab.notebook.display import VALUES

RELATIVE, ABSOLUTE = 1e-5, 1e-7
NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def _last_digit(number: str) -> float:
    """One unit in the last printed place, by which a value on a rounding boundary may move. Counts may not."""
    digits, _, exponent = number.partition("e")
    return 1.001 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2])) if "." in digits else 0


def text_difference(stored: str, fresh: str, tolerance: float = 0, rounded: bool = True) -> str | None:
    old, new = NUMBER.split(stored), NUMBER.split(fresh)
    for i, (a, b) in enumerate(zip(old, new)):
        if i % 2:
            slack = tolerance + ABSOLUTE + (max(_last_digit(a), _last_digit(b)) if rounded else 0)
            same = np.isclose(float(a), float(b), RELATIVE, slack)
        else:
            same = a.split() == b.split()
        if not same:
            return f"stored {a!r}, now {b!r}, after {''.join(old[:i])[-80:]!r}"
    return None if len(old) == len(new) else f"stored {len(old) // 2} numbers, now {len(new) // 2}"


def _bundles(outputs: list[Any]) -> list[dict[str, Any]]:
    """Each output's content by type. Progress and warnings go to stderr, which is never stored."""
    return [out.get("data") or {"text/plain": out.get("text", "")} for out in outputs if out.get("name") != "stderr"]


def differences(stored: list[Any], fresh: list[Any]) -> list[str]:
    """What differs between two lists of cell outputs. A picture is compared through the values it carries."""
    old, new = _bundles(stored), _bundles(fresh)
    if [sorted(bundle) for bundle in old] != [sorted(bundle) for bundle in new]:
        return [f"stored outputs {[sorted(b) for b in old]}, now {[sorted(b) for b in new]}"]
    found = []
    for a, b in zip(old, new):
        tolerance = b.get(VALUES, {}).get("tolerance", 0)
        if VALUES in a:
            found.append(text_difference(a[VALUES]["values"], b[VALUES]["values"], tolerance, rounded=False))
        elif "image/png" in a:
            found.append("a picture that carries no values: show it with LabBook.figure")
        found += [text_difference(a[kind], b[kind], tolerance) for kind in a if kind.startswith("text/")]
    return [difference for difference in found if difference]


def _files(root: Path) -> set[Path]:
    return {path.relative_to(root) for path in root.rglob("*") if path.suffix in (".csv", ".gz", ".png")}


def _lines(records: Path) -> list[bytes]:
    return gzip.decompress(records.read_bytes()).splitlines()


def folder_differences(stored: Path, fresh: Path, quick: Path | None = None) -> list[str]:
    """Files that only one folder has, and tables whose contents differ.

    The files in `quick` come from fewer splits. Each must be committed, and its records must be among those committed.
    """
    old, new, partial = _files(stored), _files(fresh), _files(quick) if quick else set()
    found = [f"{name} is committed, but no notebook produces it" for name in sorted(old - new - partial)]
    found += [f"{name} is produced, but not committed" for name in sorted((new | partial) - old)]
    for name in sorted(old & new):
        if name.suffix == ".csv":
            texts = ((root / name).read_text(encoding="utf-8") for root in (stored, fresh))
            if difference := text_difference(*texts, rounded=False):
                found.append(f"{name}: {difference}")
        elif name.suffix == ".gz" and _lines(stored / name) != _lines(fresh / name):
            found.append(f"{name}: the records differ")
    for name in sorted(old & partial):
        if quick and name.suffix == ".gz" and not set(_lines(quick / name)) <= set(_lines(stored / name)):
            found.append(f"{name}: the records of the first splits differ")
    return found
