"""The object through which a notebook loads its data, and shows and saves its results."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from subspace_lab.data import Dataset, load
from subspace_lab.data.catalogue import CATALOGUE
from subspace_lab.notebook.parameters import parameters_of, source_of
from subspace_lab.places import FIGURES
from subspace_lab.report import display, layout
from subspace_lab.report.agreement import KEYS, provisional, read_table, score_table
from subspace_lab.report.plots import use_style

T = TypeVar("T")
# The data behind an output: data sets, rows of results, a description of made-up data, or None for all so far
Sources: TypeAlias = Dataset | Sequence[Dataset] | pd.DataFrame | str | None


class Lab:
    """Checks the parameters of the notebook `name` in its `globals()`, and then serves it.

    Whatever it shows names its data, and says so if that is a stand-in. `tolerance` is how far the numbers of an
    output may move on another machine before the check of stored outputs fails.
    """

    def __init__(self, name: str, variables: dict[str, Any]) -> None:
        for parameter in (parameters_of(name) if source_of(name).is_file() else {}).values():
            if parameter.name in variables:
                variables[parameter.name] = parameter.check(variables[parameter.name])
        self.seed: int = variables.get("seed", 0)
        self.quick = variables.get("profile") == "quick"
        self.ar_path: str = variables.get("ar_path", "")
        self.out_dir = Path(variables.get("out_dir", "runs/figures")).expanduser()
        self.results_dir = Path(variables.get("results_dir") or FIGURES).expanduser()
        self._mode, self._n_splits = variables.get("data", "auto"), variables.get("n_splits")
        self._folder = name.rpartition("/")[0]
        self._credits: dict[str, tuple[str, bool]] = {}
        self.on_standins = False  # whether any data or table loaded so far is, or comes from, a stand-in
        use_style()
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
        if self.quick:
            self.say("**Quick profile:** fewer random splits and smaller grids, with the same algorithms.")

    def pick(self, paper: T, quick: T) -> T:
        return quick if self.quick else paper

    def n_splits(self, paper: int, quick: int) -> int:
        """The parameter `n_splits` if it was set, or else the profile's number."""
        return self._n_splits or self.pick(paper, quick)

    def load(self, name: str, **options: Any) -> Dataset:
        return self.use(load(name, data=self._mode, ar_path=self.ar_path, **options))

    def use(self, dataset: Dataset) -> Dataset:
        """Take note of a data set, for the captions and for the run's record."""
        self._credits[dataset.name] = _credit(dataset)
        self.on_standins |= dataset.origin == "standin"
        self.out_dir.mkdir(parents=True, exist_ok=True)
        path = self.out_dir / "data.json"
        record = json.loads(path.read_bytes()) if path.is_file() else {}
        record[dataset.name] = {"origin": dataset.origin, "sha256": dataset.checksums}
        path.write_text(json.dumps(record, indent=1), encoding="utf-8")
        return dataset

    def ran(self, *names: str) -> bool:
        """Whether `results_dir` holds all these tables, such as "qiao/table2". If not, says so."""
        if missing := [name for name in names if not (self.results_dir / f"{name}.csv").is_file()]:
            self.say(f"**Not run:** this needs {', '.join(f'`{name}.csv`' for name in missing)}.")
        return not missing

    def result(self, name: str) -> pd.DataFrame:
        """A table that another notebook saved."""
        table = read_table(self.results_dir / f"{name}.csv")
        self.credit(table)
        return table

    def credit(self, table: pd.DataFrame) -> None:
        """Take note of the data behind a table of results, from its columns `dataset` and `data`."""
        credits = _credits_of_rows(table)
        self._credits |= credits
        self.on_standins |= any(standin for _, standin in credits.values())

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Write `name`.csv. Text that a spreadsheet would take for a formula gets an apostrophe in front."""
        safe = table.map(lambda v: f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@\t\r")) else v)
        safe = safe.astype(table.select_dtypes("Int64").dtypes.to_dict())
        safe.to_csv(self._path(f"{name}.csv"), index=False, float_format="%.8g", lineterminator="\n")

    def score_table(self, name: str, scores: pd.DataFrame) -> pd.DataFrame:
        """Compare with the published table `name`, such as "table1"; save the verdicts and every split's score."""
        full = f"{self._folder}/{name}"
        table = score_table(full, scores)
        kept = [
            *KEYS[full],
            "split",
            "score",
            "data",
            *(c for c in scores if c == "dimensions" or c.startswith("best_")),
        ]
        splits = scores[kept].astype(table.dtypes[KEYS[full]].to_dict()).replace({"data": {"user": "real"}})
        self.save(table, name)
        self.save(splits, f"{name}_splits")
        return table

    def compare(self, name: str, table: pd.DataFrame, column: str = "method", tolerance: float = 0) -> None:
        """Show a table from `score_table` beside the published values, and sum it up."""
        full = f"{self._folder}/{name}"
        early = " A * marks a provisional verdict, from fewer splits than the paper's." * bool(
            provisional(full, table).any()
        )
        caption = f"Table {name[-1]} against the paper. {layout.LEGEND}{early}"
        self.table(layout.against_published(full, table, column), caption, values=table, tolerance=tolerance)
        self.say(layout.agreement_summary(table), tolerance)

    def say(self, markdown: str, tolerance: float = 0) -> None:
        """A computed sentence. It is Markdown, so users' text belongs in a table."""
        display.show_text(markdown, tolerance)

    def claim(
        self, claim: str, holds: bool | str, evidence: str, sources: Sources = None, tolerance: float = 0
    ) -> None:
        """Show a verdict on a claim: true, false, or a word of your own. A stand-in gives none."""
        word = holds if isinstance(holds, str) else "Holds" if holds else "Does not hold"
        if self._describe(sources)[1]:
            word = "No verdict (stand-in data)"
        self.say(f"> *{claim}*\n>\n> **{word}.** {evidence}", tolerance)

    def table(
        self, frame: pd.DataFrame, caption: str, sources: Sources = None, *,
        values: pd.DataFrame | None = None, digits: int = 2, tolerance: float = 0,
    ) -> None:  # fmt: skip
        """Show a table. If its cells are text, `values` holds the numbers behind them."""
        source, standin = self._describe(sources)
        display.show_table(frame, f"{source} {caption}" if standin else caption, values, digits, tolerance)

    def figure(
        self, figure: Figure, caption: str, sources: Sources = None, *, save: str = "", tolerance: float = 0
    ) -> None:
        """Show a figure with its data's credit, and save it as `save`.png if that is given."""
        source, standin = self._describe(sources)
        display.show_figure(figure, caption, source, standin, self._path(f"{save}.png") if save else None, tolerance)

    def _path(self, file: str) -> Path:
        (self.out_dir / self._folder).mkdir(parents=True, exist_ok=True)
        return self.out_dir / self._folder / file

    def _describe(self, sources: Sources) -> tuple[str, bool]:
        if isinstance(sources, str):
            return f"Data: {sources}.", False
        if sources is None or isinstance(sources, pd.DataFrame):
            credits = dict((self._credits if sources is None else _credits_of_rows(sources)).values())
        else:
            credits = dict(map(_credit, [sources] if isinstance(sources, Dataset) else sources))
        names, standin = "; ".join(credits) or "made up for this notebook", any(credits.values())
        return f"STAND-IN DATA, not the paper's: {names}." if standin else f"Data: {names}.", standin


def _credit(dataset: Dataset) -> tuple[str, bool]:
    standin = dataset.origin == "standin"
    return f"{dataset.title} ({dataset.credit})" if dataset.credit and not standin else dataset.title, standin


def _credits_of_rows(table: pd.DataFrame) -> dict[str, tuple[str, bool]]:
    if "data" not in table:
        return {}
    credits, named = {}, table.assign(dataset=table.get("dataset", "pie-frontal"))
    for name, origin in named.query("data != 'missing'")[["dataset", "data"]].drop_duplicates().to_numpy():
        entry = CATALOGUE.get(name)
        words = f"{entry.title} ({entry.credit})" if entry else "your own data"
        credits[name] = (f"{entry.title if entry else name} stand-in", True) if origin == "standin" else (words, False)
    return credits
