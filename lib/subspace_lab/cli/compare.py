"""`subspace-lab compare`: runs the notebook beyond/your_data on the user's files, and leaves a report."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from subspace_lab.cli.options import Assignments, Export, Jobs, Methods, Out, Profile, Scheduler

NOTEBOOK = "beyond/your_data"


def _option(metavar: str, words: str) -> Any:
    return typer.Option(metavar=metavar, help=words, show_default=False)


def compare(
    path: Annotated[
        str,
        typer.Argument(
            metavar="[PATH]",
            help="A folder of images, a table (text, workbook, Parquet, ARFF, LIBSVM), or a .mat or .npz file.",
        ),
    ] = "",
    label: Annotated[
        str,
        _option("COLUMN", "The column or array of the classes. By default the one that plainly is, usually the last."),
    ] = "",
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
    methods: Methods = None,
    only: Annotated[
        str, _option("A,B", "Run only these of the built-in methods, which may be UMAP, t-SNE or NCA.")
    ] = "",
    groups: Annotated[
        str, _option("COLUMN", "Keep each group, such as a patient, on one side of every split. Or a level of folders.")
    ] = "",
    test: Annotated[str, _option("PATH", "Test on these samples, instead of on random splits.")] = "",
    metric: Annotated[str, _option("NAME", "A scikit-learn scorer, such as balanced_accuracy.")] = "accuracy",
    export: Export = None,
    embed: Annotated[
        str, _option("MODEL", "First replace the images by a pretrained network's features: a name or a folder.")
    ] = "",
) -> None:
    """Is anything more elaborate than PCA or RDA worth it on your data? With no PATH, on scikit-learn's digits."""
    from subspace_lab.cli import plans
    from subspace_lab.cli.report import write_report
    from subspace_lab.cli.runs import carried_out

    flags = {
        "path": path,
        "label": label,
        "size": size,
        "subsample": subsample,
        "drop_small": drop_small,
        "merge_case": merge_case,
        "ignore": ignore or [],
        "keep": keep or [],
        "missing": missing,
        "header": header,
        "separator": separator,
        "decimal": decimal,
        "encoding": encoding,
        "sheet": sheet,
        "features": features,
        "samples": samples,
        "methods": methods or [],
        "only": [name.strip() for name in only.split(",") if name.strip()],
        "groups": groups,
        "test": test,
        "metric": metric,
        "embed": embed,
    }
    [step] = plans.plan([NOTEBOOK], assignments or [], profile=profile)
    for name, value in flags.items():
        parameter = step.notebook.parameters[name]
        if value != parameter.default:
            step.values.setdefault(name, parameter.check(value))
    environment = plans.export_environment(export) | plans.worker_environment(jobs, scheduler)
    _check_and_show(step.parameters)
    with carried_out([step], out, environment) as done:
        _flatten(done.folder)
        report = done.folder / "report.html"
        answer = write_report(done.folder / "your_data.ipynb", report)
    print(f"\n{answer}")
    print(f"\nThe report is {report}, with comparison.csv, the figures and the notebook beside it.")


def _check_and_show(parameters: dict[str, Any]) -> None:
    """Read the data and set the comparison up now, so that bad input is refused before anything is written."""
    from subspace_lab.comparison.candidates import too_large
    from subspace_lab.comparison.contest import set_up
    from subspace_lab.comparison.samples import network_for, read, reading_options, with_test_set
    from subspace_lab.experiments.own import load_methods

    own = load_methods(parameters["methods"])
    dataset = read(parameters["path"], reading_options(parameters), parameters["drop_small"], parameters["data"])
    if parameters["test"]:
        dataset = with_test_set(dataset, parameters["test"], parameters["drop_small"])
    same = {name: parameters[name] for name in ("seed", "profile", "n_splits", "include_slow")}
    contest = set_up(dataset, own, only=parameters["only"] or None, scoring=parameters["metric"], **same)
    (n, width), classes = dataset.X.shape, len(dataset.class_names)
    lines = [f"Read {n:,} samples of {width:,} values in {classes:,} classes.", *dataset.notes]
    lines += contest.protocol.remarks
    if parameters["embed"]:
        network = network_for(dataset, parameters["embed"])
        lines.append(f"The network is {network.model}, revision {network.revision_}.")
    if left_out := [name for name in too_large(dataset) if name in contest.skipped]:
        lines.append(f"Left out, since they need N × N matrices that would not fit in memory: {', '.join(left_out)}.")
    if n > 3000:
        lines.append("Time grows at least with the square of the samples: --subsample 2000 gives an answer sooner.")
    print("\n  ".join(lines), file=sys.stderr)


def _flatten(folder: Path) -> None:
    """One notebook needs no subfolders."""
    for kind in ("figures", "notebooks"):
        for file in (folder / kind / "beyond").iterdir():
            file.replace(folder / file.name)
        (folder / kind / "beyond").rmdir()
        (folder / kind).rmdir()
