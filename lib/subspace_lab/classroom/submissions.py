"""Steps that nbgrader takes on a submission before it runs it. Each course's nbgrader_config.py names them."""

from pathlib import Path
from typing import Any, TypeAlias

import nbformat
from nbformat import NotebookNode

Resources: TypeAlias = dict[str, Any]  # nbgrader's record of whose notebook this is
MISSING = "This cell was missing from the submission. If there is an answer, it is in another cell above."


def _grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def restore_cells(notebook: NotebookNode, resources: Resources, course: Path) -> tuple[NotebookNode, Resources]:
    """Put the course's parameters first, and put back what was deleted: imports at the top, marked cells at the end.

    At the end a check finds its function wherever the student wrote it. nbgrader's own `add_missing_cells` restores no
    imports, and gives up on a notebook that lacks both a check and the answer's cell before it.
    """
    names = resources["nbgrader"]
    source = nbformat.read(course / "source" / names["assignment"] / f"{names['notebook']}.ipynb", 4)
    present = {_grade_id(cell) for cell in notebook.cells}
    top = [cell for cell in source.cells if "parameters" in cell.metadata.get("tags", [])]
    end = []
    for cell in source.cells:
        if _grade_id(cell) is None or _grade_id(cell) in present:
            continue
        marking = cell.metadata.nbgrader
        if marking.grade and marking.solution:  # the source holds the marking guide
            cell.source = f"# {MISSING}" if cell.cell_type == "code" else MISSING
        if marking.grade:
            end.append(cell)
        elif not marking.solution:
            top.append(cell)
    for number, cell in enumerate(top + end):
        cell.id = f"restored-{number}"
    notebook.cells = [*top, *notebook.cells, *end]
    return notebook, resources


def unmark_copies(notebook: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
    """Turn a cell that was duplicated, or pasted from another assignment, into a plain one.

    nbgrader takes such a cell's id away and then rejects what is left. For a duplicate, that ends the whole batch.
    """
    for cell in notebook.cells:
        if "grade_id" not in cell.metadata.get("nbgrader", {}):
            cell.metadata.pop("nbgrader", None)
    return notebook, resources


def forget_earlier_marks(notebook: NotebookNode, resources: Resources, course: Path) -> tuple[NotebookNode, Resources]:
    """Drop an earlier version's automatic marks and feedback page, which would outlive one that crashes the kernel."""
    from nbgrader.api import Gradebook

    names = resources["nbgrader"]
    with Gradebook(names["db_url"]) as gradebook:
        work = gradebook.find_submission_notebook(names["notebook"], names["assignment"], names["student"])
        for grade in work.grades:
            grade.auto_score = None
        gradebook.db.commit()
    (course / "feedback" / names["student"] / names["assignment"] / f"{names['notebook']}.html").unlink(missing_ok=True)
    return notebook, resources
