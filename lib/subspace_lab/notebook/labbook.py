"""The object through which a notebook shows and saves its results."""

import inspect
import json
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from subspace_lab import kinds
from subspace_lab.data import Dataset
from subspace_lab.errors import NotRun, require
from subspace_lab.notebook import credits, display, doubts
from subspace_lab.notebook.catalogue import DATA_USED, ours
from subspace_lab.notebook.credits import Credit
from subspace_lab.notebook.doubts import CHANGED, FEW_SPLITS, STANDIN, Doubt
from subspace_lab.papers import against_published, agreement_summary, layout, misses, paper_layout, score_table
from subspace_lab.papers.agreement import provisional, split_table
from subspace_lab.papers.experiment import Experiment
from subspace_lab.places import FIGURES
from subspace_lab.report.export import latex
from subspace_lab.report.plots import use_style
from subspace_lab.report.tables import read_table, write_table

Sets = TypeVar("Sets", Dataset, list[Dataset])
# The data behind an output: data sets, rows of results, a description of made-up data, or None for all so far
Sources: TypeAlias = Dataset | Sequence[Dataset] | pd.DataFrame | str | None


def _own_folder(name: str) -> str:
    """For one of our notebooks that JupyterLab opened under another name than its own, that name: it is a copy."""
    opened_as = Path(os.environ.get("JPY_SESSION_NAME", ""))
    is_copy = opened_as.suffix in (".ipynb", ".py") and opened_as.stem != PurePosixPath(name).name
    return opened_as.stem if is_copy and name in ours() else ""


class LabBook:
    """Shows and saves one notebook's results.

    Whatever it shows names its data, and says so if that is a stand-in. It gives no verdict on a claim from
    stand-ins, changed settings or too few splits. Where a method takes a `tolerance`, that is how far the numbers of
    the output may move on another machine before the check of stored outputs fails.

    Parameters
    ----------
    name : str
        The notebook's, such as "qiao/3_2_supervised". Files go to that folder of `out_dir`.
    profile : {"paper", "quick"}, default="paper"
        The quick profile is announced.
    out_dir : path, default="runs/figures"
        Where to write. In JupyterLab, a copy of one of our notebooks gets a folder of its own name in there.
    results_dir : path, optional
        Where `result` reads other notebooks' tables. By default the reference results.

    Examples
    --------
    >>> import pandas as pd
    >>> from subspace_lab.notebook import LabBook
    >>> lab = LabBook("mine", out_dir=".", results_dir=".")
    >>> lab.save(pd.DataFrame({"method": ["PCA"], "score": [87.5]}), "scores")
    >>> lab.result("scores")
      method  score
    0    PCA   87.5
    """

    def __init__(
        self, name: str, profile: str = "paper", out_dir: str | Path = "runs/figures", results_dir: str | Path = ""
    ) -> None:
        self.name = name
        self.out_dir = Path(kinds.checked(str, "out_dir", out_dir)).expanduser() / _own_folder(name)
        self.results_dir = Path(kinds.checked(kinds.Folder, "results_dir", results_dir) or FIGURES).expanduser()
        self._folder = name.rpartition("/")[0]
        self._credits: dict[str, Credit] = {}
        self._doubts: dict[object, list[Doubt]] = {}  # by their source, so that a rerun cell replaces its own
        self._changes: dict[str, list[str]] = {}  # by table
        use_style()
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
        if kinds.pick(profile, paper=False, quick=True):
            self.say("**Quick profile:** fewer random splits and smaller grids, with the same algorithms.")

    # What the results rest on

    def use(self, sets: Sets) -> Sets:
        """Take note of a data set or a list of them, for the captions and for the run's record."""
        self.out_dir.mkdir(parents=True, exist_ok=True)
        path = self.out_dir / DATA_USED
        record = json.loads(path.read_bytes()) if path.is_file() else {}
        for dataset in [sets] if isinstance(sets, Dataset) else sets:
            self._credits[dataset.name] = credits.of_dataset(dataset)
            record[dataset.name] = {"origin": dataset.origin, "sha256": dataset.checksums}
        draft = path.with_suffix(f".{os.getpid()}.part")  # other open notebooks share the file
        draft.write_text(json.dumps(record, indent=1), encoding="utf-8")
        draft.replace(path)
        return sets

    def credit(self, table: pd.DataFrame) -> None:
        """Take note of the data behind a table of results, from its columns `dataset` and `data`."""
        self._credits |= credits.of_rows(table)

    def runs_with(self, **values: Any) -> None:
        """Name those of these parameters that are not the reference run's."""
        found = doubts.of_values(values, ours()[self.name].defaults if self.name in ours() else {})
        self._doubts[tuple(values)] = found
        if found:
            changed = "; ".join(doubt.detail for doubt in found)
            display.show_plain(f"Changed: {changed}. The text describes the defaults.")

    def repeats(self, n_splits: int | None, profile: str, paper: int, quick: int) -> int:
        """`n_splits` if it is set, or else the profile's number. With fewer than `paper`, claims get no verdict."""
        count = kinds.repeats(n_splits, profile, paper, quick)
        self._doubts[paper, quick] = [Doubt(FEW_SPLITS, f"{count}, not {paper}")] if count < paper else []
        return count

    @property
    def no_verdict(self) -> str:
        """Why all that was loaded or computed so far allows no verdict on a paper. Empty if it does allow one."""
        return self._withheld(None)

    def _all_doubts(self) -> list[Doubt]:
        return list(dict.fromkeys(doubt for found in self._doubts.values() for doubt in found))

    def _withheld(self, sources: Sources) -> str:
        if self._describe(sources).is_standin:
            return STANDIN
        return ", ".join(sorted({doubt.reason for doubt in self._all_doubts()}))

    # Tables on disk

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For steps that a rerun may leave without input. They end there with a note, and the notebook goes on."""
        try:
            yield
        except NotRun as missing:
            self.say(f"**Not run:** {missing}.")

    def result(self, name: str) -> pd.DataFrame:
        """A table that another notebook saved, such as "qiao/table2", with any doubts under which it did."""
        path = self.results_dir / f"{name}.csv"
        require(path.is_file(), f"`{name}.csv`")
        table = read_table(path)
        self.credit(table)
        self._doubts[path] = doubts.read(self.results_dir, name)
        return table

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Write `name`.csv."""
        path = self._path(f"{name}.csv")
        write_table(table, path)
        doubts.write(self._all_doubts(), path)

    def _path(self, file: str) -> Path:
        (self.out_dir / self._folder).mkdir(parents=True, exist_ok=True)
        return self.out_dir / self._folder / file

    # The papers' tables

    def score_table(self, experiment: Experiment, scores: pd.DataFrame) -> pd.DataFrame:
        """Hold the scores against the published table. Saves and returns the cells, and saves every split's score."""
        name = experiment.table
        table, file = score_table(name, scores), name.rpartition("/")[2]
        self._changes[name] = doubts.changes_in(scores)
        self._doubts[name] = [Doubt(CHANGED, change) for change in self._changes[name]] + doubts.of_table(name, table)
        self.save(table, file)
        self.save(split_table(name, scores), f"{file}_splits")
        return table

    def with_changes(self, experiment: Experiment, cells: pd.DataFrame) -> pd.DataFrame:
        """A table of text, with a note for each setting behind it that is not the paper's."""
        changes = [f"Changed: {change}." for change in self._changes.get(experiment.table, [])]
        cells.attrs["notes"] = cells.attrs.get("notes", []) + changes
        return cells

    def show_scores(
        self, experiment: Experiment, table: pd.DataFrame, caption: str, tests: pd.DataFrame | None = None
    ) -> None:
        """Show the cells in the paper's layout. `tests` is as in `paper_layout`."""
        cells = self.with_changes(experiment, paper_layout(experiment.table, table, tests))
        self.table(cells, caption, table, values=table if tests is None else tests)

    def compare(
        self,
        experiment: Experiment,
        table: pd.DataFrame,
        column: str = "method",
        sources: Sources = None,
        tolerance: float = 0,
    ) -> None:
        """Show the cells beside the published values, and sum them up."""
        name = experiment.table
        caption = f"Table {name[-1]} against the paper. {layout.LEGEND}"
        if provisional(name, table).any():
            caption += " A * marks a provisional verdict, from fewer splits than the paper's."
        cells = self.with_changes(experiment, against_published(name, table, column))
        self.table(cells, caption, table if sources is None else sources, values=table, tolerance=tolerance)
        self.say(agreement_summary(table), tolerance)

    def show_misses(self, experiment: Experiment, table: pd.DataFrame) -> None:
        """Show the cells that differ from the paper, if any do."""
        if len(missed := misses(experiment.table, table)):
            self.table(missed, "The cells that miss by more than 3 points.", table[table.verdict == "differs"])

    # Outputs

    def say(self, markdown: str, tolerance: float = 0) -> None:
        """A computed sentence. It is Markdown, so users' text belongs in a table."""
        display.show_text(markdown, tolerance)

    def show_source(self, function: Callable[..., Any]) -> None:
        """Show how the library defines a function."""
        self.say(f"```python\n{inspect.getsource(function)}```")

    def claim(
        self, claim: str, holds: bool | str, evidence: str, sources: Sources = None, tolerance: float = 0
    ) -> None:
        """Show the verdict on a claim, which is true, false or a word of your own, unless it has to be withheld."""
        self._show_verdict(claim, holds, evidence, self._withheld(sources), tolerance)

    def finding(self, claim: str, holds: bool | str, evidence: str, sources: Sources = "") -> None:
        """As `claim`, for evidence that no setting or split can change. Only stand-ins as its `sources` count."""
        self._show_verdict(claim, holds, evidence, STANDIN if self._describe(sources).is_standin else "", 0)

    def _show_verdict(self, claim: str, holds: bool | str, evidence: str, withheld: str, tolerance: float) -> None:
        if withheld:
            holds = f"No verdict ({withheld})"
        elif not isinstance(holds, str):
            holds = "Holds" if holds else "Does not hold"
        self.say(f"> *{claim}*\n>\n> **{holds}.** {evidence}", tolerance)

    def table(
        self,
        frame: pd.DataFrame,
        caption: str,
        sources: Sources = None,
        *,
        values: pd.DataFrame | None = None,
        digits: int = 2,
        tolerance: float = 0,
        export: str = "",
    ) -> None:
        """Show a table. If its cells are text, `values` holds the numbers behind them. It exports as `export`.tex."""
        source = self._describe(sources)
        caption = f"{source.words} {caption}" if source.is_standin else caption
        display.show_table(frame, caption, values, digits, tolerance)
        for path in self._exports(export, ["tex"]):
            path.write_text(latex(frame, caption, digits), encoding="utf-8")

    def figure(
        self, figure: Figure, caption: str, sources: Sources = None, *, save: str = "", tolerance: float = 0
    ) -> None:
        """Show a figure with its data's credit, and save it as `save`.png if that is given."""
        source, path = self._describe(sources), self._path(f"{save}.png") if save else None
        for_print = self._exports(save, ["pdf", "svg"])
        display.show_figure(figure, caption, source.words, source.is_standin, path, tolerance, for_print)

    def _exports(self, name: str, formats: list[str]) -> list[Path]:
        """The files to write in those of the formats that `--export` asked for."""
        asked = os.environ.get("SUBSPACE_LAB_EXPORT", "").split(",")
        return [self._path(f"{name}.{suffix}") for suffix in formats if name and suffix in asked]

    def _describe(self, sources: Sources) -> Credit:
        if sources is None:
            return credits.sentence(self._credits.values())
        if isinstance(sources, str):
            return Credit(f"Data: {sources}.", False)
        if isinstance(sources, pd.DataFrame):
            return credits.sentence(credits.of_rows(sources).values())
        return credits.sentence(map(credits.of_dataset, [sources] if isinstance(sources, Dataset) else sources))
