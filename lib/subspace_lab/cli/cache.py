"""The command that shows and clears the cache."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from subspace_lab.errors import UsageError

# The cache may share its folder with other things, so a file is ours only if its place and its name say so.
DRAFT = r"\.[0-9a-f]{16}\.part"
RESULT = rf"results/[0-9a-f]{{64}}\.json({DRAFT})?"
DECODED = rf"decoded/(yale|pie|pie-frontal|[a-z0-9-]+-standin)\.npz({DRAFT})?"
COMPILED_LOOP = r"compiled/methods_[0-9a-f]{40}/[^/]+\.nb[ic](\.tmp\.\w+)?"


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete all but the downloads.")] = False,
    downloads: Annotated[bool, typer.Option("--downloads", help="With --clear: delete the downloads too.")] = False,
) -> None:
    """Show where the cache is and how large, or clear it."""
    from subspace_lab.places import cache_folder

    if downloads and not clear:
        raise UsageError("--downloads goes with --clear.")
    folder = cache_folder()
    print(f"Cache: {folder}")
    if clear:
        doomed = _named(folder, "results/*", RESULT) + _named(folder, "compiled/*/*", COMPILED_LOOP)
        doomed += _named(folder, "decoded/*", DECODED)
        if downloads:
            doomed += _downloads(folder)
        amount = _amount(doomed)
        _delete(doomed)
        print(f"Deleted {amount}.")
    print(f"  Results:         {_amount(_named(folder, 'results/*', RESULT))}")
    print(f"  Compiled loops:  {_amount(_named(folder, 'compiled/*/*', COMPILED_LOOP))}")
    print(f"  Decoded images:  {_amount(_named(folder, 'decoded/*', DECODED))}")
    print(f"  Downloads:       {_amount(_downloads(folder))}")
    nearest = next(place for place in [folder, *folder.absolute().parents] if os.path.exists(place))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        print("It cannot be written, so nothing new is kept. SUBSPACE_LAB_CACHE names another folder.")


def _named(folder: Path, glob: str, pattern: str) -> list[Path]:
    found = folder.glob(glob) if os.path.isdir(folder) else []
    return [path for path in found if re.fullmatch(pattern, path.relative_to(folder).as_posix()) and path.is_file()]


def _downloads(folder: Path) -> list[Path]:
    """The verified copies, and what an interrupted download left. Another file of the same name is not ours."""
    from subspace_lab.data.fetch import SOURCES

    copies = [folder / "data" / name for name, source in SOURCES.items() if source.matches(folder / "data" / name)]
    return copies + _named(folder, "data/*", rf"data/({'|'.join(map(re.escape, SOURCES))}){DRAFT}")


def _amount(files: list[Path]) -> str:
    size = 0
    for path in files:
        with suppress(FileNotFoundError):  # a run that is under way has renamed its draft
            size += path.stat().st_size
    return f"{len(files)} {'file' if len(files) == 1 else 'files'}, {size / 1e6:.1f} MB"


def _delete(files: list[Path]) -> None:
    for path in files:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"{path} cannot be deleted: {error.strerror}.") from error
