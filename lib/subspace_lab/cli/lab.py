"""`subspace-lab lab`: JupyterLab on a working copy of the notebooks, which belongs to the reader."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from subspace_lab.errors import UsageError


def fill(folder: Path) -> int:
    """Copy the notebooks that `folder` lacks, and return their number. A file that is there is never touched."""
    import nbformat

    from subspace_lab.cli.execution import build
    from subspace_lab.notebook.catalogue import ours

    missing = [notebook for name, notebook in ours().items() if not (folder / f"{name}.ipynb").exists()]
    for notebook in missing:
        target, with_outputs = folder / f"{notebook.name}.ipynb", notebook.path.with_suffix(".ipynb")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_suffix(".part")  # half a file would never be replaced
        if with_outputs.is_file():
            shutil.copyfile(with_outputs, draft)
        else:  # an installed package holds only the sources
            nbformat.write(build(notebook.path), draft)
        draft.replace(target)
    return len(missing)


def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Of the working copy.")] = Path("my-notebooks"),
) -> None:
    """Open your own copy of the notebooks in JupyterLab, which gets any further options."""
    from jupyterlab.labapp import LabApp

    try:
        added = fill(folder)
    except OSError as error:
        raise UsageError(f"The notebooks cannot be copied to {folder}: {error}") from None
    print(f"Your notebooks are in {folder} ({added} copied now). Delete or rename one to get a fresh copy next time.")
    start = [f"--ServerApp.root_dir={folder.resolve()}", "--LabApp.default_url=/lab/tree/start_here.ipynb"]
    LabApp.launch_instance([*start, *context.args])
