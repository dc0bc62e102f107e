"""`subspace-lab compare`: runs the notebook beyond/your_data on the user's files, and leaves a report."""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from subspace_lab.cli.options import Assignments, Jobs, Out, Profile, Scheduler

NOTEBOOK = "beyond/your_data"


def _option(metavar: str, words: str) -> Any:
    return typer.Option(metavar=metavar, help=words, show_default=False)


def compare(
    path: Annotated[
        str, typer.Argument(metavar="[PATH]", help="A folder of images, or a .csv, .tsv, .xlsx, .mat or .npz file.")
    ] = "",
    label: Annotated[str, _option("COLUMN", "The column or array of the classes. By default the last column.")] = "",
    out: Out = None,
    size: Annotated[str, _option("HxW", "Resize a folder's images; or read each row of a table as an image.")] = "",
    subsample: Annotated[int | None, _option("N", "Use N random samples, with the classes in proportion.")] = None,
    drop_small: Annotated[bool, typer.Option("--drop-small", help="Leave out classes too small to split.")] = False,
    merge_case: Annotated[bool, typer.Option("--merge-case", help="Take Cat and cat for one class.")] = False,
    ignore: Annotated[list[str] | None, _option("COLUMN", "Leave this column out. Repeatable.")] = None,
    keep: Annotated[list[str] | None, _option("COLUMN", "Use it although it looks like a row number.")] = None,
    missing: Annotated[str, _option("drop-rows|drop-columns", "What to do about missing values.")] = "",
    header: Annotated[int | None, _option("ROW", "The row of the column names, or 0 for none.")] = None,
    separator: Annotated[str, _option("CHARACTER", "Between cells; also 'tab' or 'space'.")] = "",
    decimal: Annotated[str, _option(".|,", "The decimal mark.")] = "",
    encoding: Annotated[str, _option("NAME", "Of a text file, such as cp1252.")] = "",
    sheet: Annotated[str, _option("NAME", "The sheet of a workbook.")] = "",
    features: Annotated[str, _option("NAME", "The array of the samples in a .mat or .npz file.")] = "",
    samples: Annotated[str, _option("rows|columns", "How a square array holds the samples.")] = "",
    profile: Profile = "quick",
    assignments: Assignments = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Is anything more elaborate than PCA or RDA worth it on your data? With no PATH, on scikit-learn's digits."""
    given = dict(locals())
    from subspace_lab.cli import runs
    from subspace_lab.cli.app import _stop_unless_finished
    from subspace_lab.cli.report import write_report
    from subspace_lab.notebook.parameters import parameters_of

    declared = parameters_of(NOTEBOOK)
    steps = runs.plan([NOTEBOOK], assignments or [], profile=profile)
    options = {name: value for name, value in given.items() if name in declared and value is not None}
    steps[NOTEBOOK] = {k: declared[k].check(v) for k, v in options.items() if v != declared[k].default} | steps[
        NOTEBOOK
    ]
    _show_data({name: parameter.default for name, parameter in declared.items()} | steps[NOTEBOOK])
    environment = runs.Workers(jobs, scheduler).environment()
    folder = runs.new_folder(out, steps)
    _stop_unless_finished(runs.carry_out(steps, folder, environment), folder)
    _flatten(folder)
    print(f"\n{write_report(folder / 'your_data.ipynb', folder / 'report.html')}")
    print(f"\nThe report is {folder / 'report.html'}, with comparison.csv, the figures and the notebook beside it.")


def _show_data(parameters: dict[str, Any]) -> None:
    """Read the data now, so that bad input is refused before anything is written."""
    from subspace_lab.comparison import read, reading_options

    dataset = read(parameters["path"], reading_options(parameters), parameters["drop_small"], parameters["data"])
    (n, width), classes = dataset.X.shape, len(dataset.class_names)
    lines = [f"Read {n:,} samples of {width:,} values in {classes:,} classes.", *dataset.notes]
    if n > 3000:
        lines.append("Time grows at least with the square of the samples: --subsample 2000 gives an answer sooner.")
    print("\n  ".join(lines), file=sys.stderr)


def _flatten(folder: Path) -> None:
    """One notebook needs no subfolders."""
    for kind in ("figures", "notebooks"):
        for file in (inner := folder / kind / "beyond").iterdir():
            shutil.move(file, folder / file.name)
        inner.rmdir()
        inner.parent.rmdir()
