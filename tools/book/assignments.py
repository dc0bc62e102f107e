"""The students' versions of the assignments, just as `subspace-lab course` makes them."""

import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat

from tools.book import downloads, notebooks


def stage() -> str:
    """Returns the list of their pages."""
    pages = []
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch) / "course"
        command = [sys.executable, "-m", "subspace_lab.cli", "course", course]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for path in sorted(course.glob("release/*/*.ipynb")):
            page = f"notebooks/assignments/{path.stem}"
            opening = f"<code>jupyter lab {path.name}</code> ({downloads.setting_up(page)})"
            notebooks.write_page(nbformat.read(path, 4), path, page, downloads.offer(page, {"Open": opening}))
            pages.append(page)
    return "\n".join(["```{toctree}", ":maxdepth: 1", "", *pages, "```"])
