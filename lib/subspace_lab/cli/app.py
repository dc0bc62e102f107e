"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from subspace_lab.cli.compare import compare
from subspace_lab.cli.course import course
from subspace_lab.cli.options import Assignments, Jobs, Out, Profile, Scheduler

app = typer.Typer(
    help="Two papers on subspace methods, recomputed in notebooks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _wrapped(text: str, indent: str = "    ") -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


@app.command("list")
def list_notebooks(notebook: Annotated[str | None, typer.Argument(metavar="[NOTEBOOK]")] = None) -> None:
    """Show the notebooks, or one notebook's parameters."""
    from subspace_lab.notebook.parameters import all_notebooks, parameters_of, select, title_of

    names = select([notebook]) if notebook else all_notebooks()
    for name in sorted(names, key=lambda name: (name != "start_here", name.startswith("beyond"), name)):
        print(f"{name:30}{title_of(name)}")
    if notebook and len(names) == 1:
        for parameter in parameters_of(names[0]).values():
            print(f"\n{parameter.name} = {parameter.default!r}\n{_wrapped(f'{parameter.meaning} [{parameter.kind}]')}")


@app.command()
def run(
    notebooks: Annotated[list[str] | None, typer.Argument(metavar="[NOTEBOOK]...", help="Names or folders.")] = None,
    profile: Profile = "quick",
    data: Annotated[
        str,
        typer.Option(metavar="auto|real|standin", help="auto uses a stand-in only if the real set cannot be had."),
    ] = "auto",
    assignments: Assignments = None,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Execute notebooks: by default both papers, the second look and start_here."""
    from subspace_lab.cli import runs

    steps = runs.plan(notebooks or [], assignments or [], profile=profile, data=data)
    environment = runs.Workers(jobs, scheduler).environment()
    runs.check_data(steps)
    folder = runs.new_folder(out, steps)
    record = runs.carry_out(steps, folder, environment)
    _stop_unless_finished(record, folder)
    _print_scorecard(record, folder)
    print(f"\nFinished. Results are in {folder}: tables and figures under figures/, notebooks under notebooks/.")


def _stop_unless_finished(record: dict[str, Any], folder: Path) -> None:
    if record["status"] != "finished":
        print(f"\nError: {record['error']}" if "error" in record else "\nInterrupted.", file=sys.stderr)
        print(f"The run in {folder} is not complete. Run it again to resume from the cache.", file=sys.stderr)
        raise typer.Exit(1 if "error" in record else 130)


def _print_scorecard(record: dict[str, Any], folder: Path) -> None:
    from subspace_lab.report.scorecard import scorecard, tally

    card = scorecard(folder / "figures")
    print(f"\nScorecard\n{tally(card).to_string(na_rep='-', float_format='{:.2f}'.format)}")
    if card.provisional.any():
        print(f"{card.provisional.sum()} verdicts are provisional: --profile paper uses the papers' splits.")
    if standins := [name for name, used in record["data"].items() if used["origin"] == "standin"]:
        print(
            f"\nSTAND-IN DATA was used for {', '.join(standins)}, and gets no verdicts. For the real data, run "
            "`subspace-lab data --fetch` with a network, or set SUBSPACE_LAB_DATA to a folder that holds the files."
        )


@app.command("data")
def show_data(
    fetch: Annotated[bool, typer.Option("--fetch", help="Download what is missing.")] = False,
) -> None:
    """Show each data set: whether it is here, its source, terms and credit."""
    from subspace_lab.data import fetch as files
    from subspace_lab.data.catalogue import CATALOGUE
    from subspace_lab.places import cache_folder, data_folder

    print(f"Data folder: {data_folder() or 'none (set SUBSPACE_LAB_DATA)'}\nDownloads:   {cache_folder() / 'data'}")
    failed = False
    for name, entry in CATALOGUE.items():
        try:
            present = all(map(files.fetch if fetch else files.local_copy, entry.sources))
            state = "present" if present else "missing"
        except files.Unavailable as error:
            state, failed = f"missing\n{_wrapped(str(error))}", True
        print(
            f"\n{name}: {state if entry.sources else 'never downloaded; name your licensed copy with -p ar_path=DIR'}"
        )
        for source in entry.sources:
            print(f"    Source: {source.addresses()[0]}")
        print(f"    Terms:  {entry.terms}\n    Credit: {entry.credit}")
    raise typer.Exit(int(failed))


app.command()(compare)
app.command()(course)


def main() -> None:
    try:
        app()
    except ValueError as error:
        from subspace_lab.data import DataError
        from subspace_lab.notebook.parameters import UsageError

        if not isinstance(error, UsageError | DataError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
