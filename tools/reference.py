"""`make refresh` and `make check`: rewrite the committed results, or hold them to a fresh run."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from subspace_lab.cli import runs
from subspace_lab.cli.execution import NotebookFailed, build, execute, tidy
from subspace_lab.notebook.parameters import UsageError, all_notebooks, select, source_of
from subspace_lab.places import FIGURES, NOTEBOOKS
from tools.outputs import folder_differences

REFERENCE = {"profile": "paper", "data": "real"}


def pair_problems(source: Path) -> list[str]:
    """What is wrong with the .ipynb beside a source: missing, drifted, or with a cell that never ran."""
    path = source.with_suffix(".ipynb")
    if not path.is_file():
        return [f"{path.name} is missing"]
    stored = nbformat.read(path, 4)
    content = [[(c.cell_type, c.source, c.metadata) for c in nb.cells] for nb in (stored, build(source))]
    if content[0] != content[1]:
        return [f"{path.name} has drifted from {source.name}"]
    unrun = [c for c in stored.cells if c.cell_type == "code" and c.execution_count is None]
    return [f"{path.name} has an unexecuted cell"] if unrun and source.parent.name != "assignments" else []


def _write_pair(notebook: nbformat.NotebookNode, source: Path) -> None:
    nbformat.write(tidy(notebook), source.with_suffix(".ipynb"))
    source.touch()  # jupytext refuses to open a pair whose .ipynb is the newer file


def refresh(wanted: list[str]) -> None:
    names = [name for name in wanted if name != "assignments"]
    if not wanted or "assignments" in wanted:
        for source in sorted(NOTEBOOKS.glob("assignments/*.py")):
            _write_pair(build(source), source)  # masters store no outputs
    for name in (select(names) if names else []) if wanted else all_notebooks():
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as scratch:
            out, executed = Path(scratch, "figures"), Path(scratch, "executed.ipynb")
            execute(source_of(name), executed, {**REFERENCE, "out_dir": str(out)})
            notebook = nbformat.read(executed, 4)
            notebook.cells = [c for c in notebook.cells if "injected-parameters" not in c.metadata.get("tags", [])]
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            _write_pair(notebook, source_of(name))
            if out.is_dir():
                shutil.copytree(out, FIGURES, ignore=shutil.ignore_patterns("*.json"), dirs_exist_ok=True)
        print(f"{name}: refreshed in {time.monotonic() - start:.0f} s", flush=True)


def check() -> None:
    sources = [*map(source_of, all_notebooks()), *NOTEBOOKS.glob("assignments/*.py")]
    _fail_on([problem for source in sources for problem in pair_problems(source)])
    steps = runs.plan(all_notebooks(), [], **REFERENCE)
    runs.check_data(steps)
    folder = runs.new_folder(None)
    record = runs.carry_out(steps, folder, {})
    print(f"Executed into {folder}. Seconds: {record['seconds']}", flush=True)
    if record["status"] != "finished":
        sys.exit(record.get("error", "Interrupted."))
    _fail_on(folder_differences(FIGURES, folder / "figures"))
    stored = [str(source_of(name).with_suffix(".ipynb")) for name in all_notebooks()]
    nbval = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", *stored]
    sys.exit(subprocess.run(nbval, env={**os.environ, "TQDM_DISABLE": "1"}).returncode)


def _fail_on(problems: list[str]) -> None:
    if problems:
        sys.exit("\n".join([*problems, "If the change is meant, run `make refresh`."]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["refresh", "check"])
    parser.add_argument("only", nargs="*", help="for refresh: notebooks or folders")
    arguments = parser.parse_args()
    try:
        refresh(arguments.only) if arguments.action == "refresh" else check()
    except (UsageError, NotebookFailed) as error:
        sys.exit(f"Error: {error}")
