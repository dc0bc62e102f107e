"""nbgrader's settings for this course. Run nbgrader in this folder, which may be moved or renamed."""

from pathlib import Path

from nbgrader import preprocessors

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "oldcourse"
c.CourseDirectory.root = str(here)
c.CourseDirectory.db_url = f"sqlite:///{here / 'gradebook.db'}"

# Seconds for one cell. A cell that takes longer is interrupted and earns nothing; the next cells still run.
c.Execute.timeout = 60


def unmark_copies(notebook, resources):
    """Turn a cell that was duplicated, or pasted from another assignment, into a plain one.

    nbgrader takes such a cell's id away and then rejects what is left. For a duplicate, that ends the whole batch.
    """
    for cell in notebook.cells:
        if "grade_id" not in cell.metadata.get("nbgrader", {}):
            cell.metadata.pop("nbgrader", None)
    return notebook, resources


c.Autograde.sanitize_preprocessors = [
    preprocessors.ClearOutput,
    preprocessors.DeduplicateIds,
    preprocessors.OverwriteKernelspec,
    preprocessors.OverwriteCells,
    unmark_copies,
    preprocessors.CheckCellMetadata,
]
