"""Builds a notebook from its source and executes it with papermill, in this interpreter."""

import json
import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from nbformat import NotebookNode

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_OWN_KERNEL = "subspace-lab-runner"


class NotebookFailed(Exception):
    """A notebook that did not reach its end."""


def build(source: Path) -> NotebookNode:
    """The notebook of a percent script, with nothing in it that changes from one build to the next."""
    return tidy(jupytext.reads(source.read_text(encoding="utf-8"), "py:percent"))


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Fix the cell ids and counts, and drop timings, progress bars and the machine's details."""
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    )
    notebook.nbformat_minor, count = 5, 0
    for i, cell in enumerate(notebook.cells):
        cell.id = f"cell-{i}"
        cell.metadata = nbformat.from_dict({k: v for k, v in cell.metadata.items() if k in ("tags", "nbgrader") and v})
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr" or _without_progress(out)]
            if cell.execution_count is not None:
                count += 1
                for numbered in [cell, *(out for out in cell.outputs if "execution_count" in out)]:
                    numbered.execution_count = count
    return notebook


def _without_progress(stream: NotebookNode) -> str:
    stream.text = re.sub(r"\r(Computing[^\r\n]*| *)", "", stream.text)
    return stream.text.strip()


class _Terminal:
    """Passes the kernel's warnings on, and its progress: as a bar in a terminal, or else as a line now and then."""

    _warned: set[str] = set()  # shared by a run's notebooks, which meet the same missing data again and again

    def __init__(self) -> None:
        self._last = time.monotonic()

    def _once(self, warning: re.Match[str]) -> str:
        again = warning[0] in self._warned
        self._warned.add(warning[0])
        return "" if again else warning[0]

    def write(self, text: str) -> None:
        text = re.sub(r"Warning: .*\n", self._once, text)
        done = re.findall(r"\rComputing[^\r]*?(\d+)/(\d+) \[", text)
        if done and not sys.stderr.isatty() and time.monotonic() > self._last + 15:
            self._last = time.monotonic()
            sys.stderr.write("  {} of {} tasks done\n".format(*done[-1]))
        sys.stderr.write(
            text if sys.stderr.isatty() else _without_progress(NotebookNode(text=text)) + "\n" * ("\n" in text)
        )

    def flush(self) -> None:
        sys.stderr.flush()


@contextmanager
def _own_kernel(environment: dict[str, str]) -> Iterator[Path]:
    """A kernel of this very interpreter, so that no kernel the user has installed can take its place."""
    before = os.environ.get("JUPYTER_PATH")
    with tempfile.TemporaryDirectory() as folder:
        (spec := Path(folder) / "kernels" / _OWN_KERNEL).mkdir(parents=True)
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
        (spec / "kernel.json").write_text(json.dumps({**KERNEL, "argv": argv, "env": environment}))
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield Path(folder)
        finally:
            os.environ.pop("JUPYTER_PATH")
            os.environ.update({"JUPYTER_PATH": before} if before else {})


def execute(source: Path, target: Path, parameters: dict[str, Any], environment: dict[str, str] | None = None) -> None:
    """Write the executed notebook to `target`. One that fails is kept beside it, as NAME.failed.ipynb."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    notebook = build(source)
    # After Ctrl-C papermill returns as if all were done, so a last cell has to prove that it was reached.
    notebook.cells.append(nbformat.v4.new_code_cell("print('reached')"))
    target.parent.mkdir(parents=True, exist_ok=True)
    with _own_kernel(environment or {}) as scratch:
        nbformat.write(notebook, scratch / "in.ipynb")
        failure: BaseException = KeyboardInterrupt()
        try:
            papermill.execute_notebook(
                scratch / "in.ipynb", scratch / "out.ipynb", parameters, kernel_name=_OWN_KERNEL,
                progress_bar=False, request_save_on_cell_execute=False, stderr_file=_Terminal(),
            )  # fmt: skip
        except papermill.PapermillExecutionError as error:
            if error.ename != "KeyboardInterrupt":
                last = re.sub(r"\x1b\[[\d;]*m", "", error.traceback[-1])
                failure = NotebookFailed(
                    f"{error.evalue or error.ename}{''.join(re.findall(r'.This happened in the task.*', last, re.S))}"
                )
        except RuntimeError as error:
            failure = NotebookFailed(f"the kernel was stopped, by a signal or for lack of memory ({error})")
        notebook = nbformat.read(scratch / "out.ipynb", 4)
    reached = notebook.cells.pop().outputs
    nbformat.write(tidy(notebook), target if reached else target.with_suffix(".failed.ipynb"))
    if not reached:
        raise failure
