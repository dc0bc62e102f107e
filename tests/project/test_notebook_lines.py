"""The notebooks' code fits the width that notebooks/ruff.toml sets. Ruff cannot tell code from prose there."""

import tomllib

import pytest

from subspace_lab.notebook.catalogue import read_cells
from subspace_lab.places import NOTEBOOKS

WIDTH = tomllib.loads((NOTEBOOKS / "ruff.toml").read_text(encoding="utf-8"))["line-length"]
SOURCES = sorted([*NOTEBOOKS.glob("*.py"), *NOTEBOOKS.glob("[!.]*/*.py")])


def long_lines(source):
    lines = [line for cell in read_cells(source) if cell.cell_type == "code" for line in cell.source.splitlines()]
    return [line for line in lines if len(line) > WIDTH]


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.relative_to(NOTEBOOKS).as_posix())
def test_every_line_of_code_fits(source):
    assert long_lines(source) == []


def test_comments_count_but_prose_does_not(tmp_path):
    fits, too_long = "# ".ljust(WIDTH, "a"), "# ".ljust(WIDTH + 1, "b")
    source = tmp_path / "notebook.py"
    source.write_text(f"# %% [markdown]\n{too_long * 2}\n\n# %%\nx = 1\n{fits}\n{too_long}\n", encoding="utf-8")
    assert long_lines(source) == [too_long]
