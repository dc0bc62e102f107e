"""The object through which a notebook shows and saves its results."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from subspace_lab import kinds
from subspace_lab.errors import NotRun, require, unknown
from subspace_lab.experiments.records import RECORD
from subspace_lab.experiments.rules import MARGIN
from subspace_lab.notebook import display, doubts
from subspace_lab.notebook.catalogue import ours
from subspace_lab.notebook.doubts import Doubt
from subspace_lab.notebook.outputs import Outputs, Sources
from subspace_lab.papers import CLAIMS, JUDGED, TABLES, agreement_summary, layout, printed_for
from subspace_lab.papers.claims import CHANGED, COLUMNS, FEW_SPLITS, NOT_RUN, STANDIN, judged
from subspace_lab.papers.experiment import Experiment
from subspace_lab.places import FIGURES
from subspace_lab.report.plots import use_style
from subspace_lab.report.tables import grid, read_table, titled, with_interval, write_table


def _own_folder(name: str) -> str:
    """For one of our notebooks that JupyterLab opened under another name than its own, that name: it is a copy."""
    opened_as = Path(os.environ.get("JPY_SESSION_NAME", ""))
    is_copy = opened_as.suffix in (".ipynb", ".py") and opened_as.stem != PurePosixPath(name).name
    return opened_as.stem if is_copy and name in ours() else ""


def _measured(experiment: Experiment, scores: pd.DataFrame, joint: str) -> str:
    spread = f": mean {joint} standard deviation" if scores.split.nunique() > 1 else ""
    return f"{experiment.measure.capitalize()}{spread}."


class LabBook(Outputs):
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
        Where `result` reads other notebooks' tables. By default, or if empty, the reference results. Without it, claims
        are judged from this notebook's own experiments alone.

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
        self,
        name: str,
        profile: str = "paper",
        out_dir: str | Path = "runs/figures",
        results_dir: str | Path | None = None,
    ) -> None:
        self.name = name
        root = Path(kinds.checked(str, "out_dir", out_dir)).expanduser() / _own_folder(name)
        super().__init__(root, name.rpartition("/")[0])
        self.results_dir = Path(kinds.checked(kinds.Folder, "results_dir", results_dir or "") or FIGURES).expanduser()
        self._judges_others = results_dir is not None
        self._doubts: dict[object, list[Doubt]] = {}  # by their source, so that a rerun cell replaces its own
        self._scores: dict[str, pd.DataFrame] = {}  # behind each of the papers' tables
        self._records: dict[str, tuple[pd.DataFrame, list[Doubt]]] = {}  # those that this notebook made
        use_style()
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
        if kinds.pick(profile, paper=False, quick=True):
            display.show_text("**Quick profile:** splits and grids may be fewer and smaller, with the same algorithms.")

    # What the results rest on

    def runs_with(self, **values: Any) -> None:
        """Name those of these parameters that are not the reference run's."""
        defaults, values = ours()[self.name].defaults if self.name in ours() else {}, kinds.plain(values)
        changed = [name for name, value in values.items() if value != defaults.get(name, value)]
        changes = [f"{name} = {values[name]!r}, not {defaults[name]!r}" for name in changed]
        self._doubts[tuple(values)] = [Doubt(CHANGED, change) for change in changes]
        if changes:
            display.show_plain(f"Changed: {'; '.join(changes)}.")

    def repeats(self, n_splits: int | None, profile: str, paper: int, quick: int) -> int:
        """`n_splits` if it is set, or else the profile's number. With fewer than `paper`, claims get no verdict."""
        count = kinds.repeats(n_splits, profile, paper, quick)
        self._doubts[paper, quick] = [Doubt(FEW_SPLITS, f"{count}, not {paper}")] if count < paper else []
        return count

    @property
    def no_verdict(self) -> str:
        """Why all that was loaded or computed so far allows no verdict on a paper. Empty if it does allow one."""
        if self._describe(None).is_standin:
            return STANDIN
        return ", ".join(sorted({doubt.reason for doubt in self._all_doubts()}))

    def _all_doubts(self) -> list[Doubt]:
        return list(dict.fromkeys(doubt for found in self._doubts.values() for doubt in found))

    # Tables on disk

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For steps that a rerun may leave without input. They end there with a note, and the notebook goes on."""
        try:
            yield
        except NotRun as missing:
            display.show_text(f"**Not run:** {missing}.")

    def result(self, name: str) -> pd.DataFrame:
        """A table that another notebook saved, such as "qiao/table2", with any doubts under which it did."""
        path = self.results_dir / f"{name}.csv"
        require(path.is_file(), f"`{name}.csv`")
        table = read_table(path)
        self.credit(TABLES[name].named(table) if name in TABLES else table)
        self._doubts[path] = doubts.read(self.results_dir, name)
        return table

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Write `name`.csv."""
        path = self._path(f"{name}.csv")
        write_table(table, path)
        doubts.write(self._all_doubts(), path)

    def record(self, rows: pd.DataFrame, name: str, keys: Sequence[str] = ()) -> None:
        """Keep which samples each method got right, for the claims. The file ends in `_samples.csv.gz`."""
        columns = list(dict.fromkeys(["dataset", "data", *keys, "split", "method", *RECORD]))
        path = self._path(f"{name}_samples.csv.gz")
        write_table(rows[columns].sort_values(["dataset", "split"], kind="stable"), path)  # alike rows pack well
        doubts.write(self._all_doubts(), path)
        self._records[f"{self._folder}/{name}"] = read_table(path), self._all_doubts()

    def samples(self, name: str) -> pd.DataFrame:
        """What this or another notebook has kept by `record`, such as "qiao/table2"."""
        return self._record(name)[0]

    def _record(self, name: str) -> tuple[pd.DataFrame, list[Doubt]]:
        if name in self._records:
            return self._records[name]
        require(self._judges_others, "the experiment above")
        path = self.results_dir / f"{name}_samples.csv.gz"
        require(path.is_file(), f"`{name}_samples.csv.gz`, which these results lack")
        rows = read_table(path)
        self.credit(rows)
        return rows, doubts.read(self.results_dir, f"{name}_samples")

    # The papers' tables

    def score_table(self, experiment: Experiment, scores: pd.DataFrame) -> pd.DataFrame:
        """Hold the scores against the published table. Returns the cells, and saves them with the scores and gains.

        The file of a table that is not the paper's whole experiment also has a `caption`, which says how it differs.
        """
        name, table, file = experiment.table, experiment.cells(scores), experiment.file
        self._scores[name], self._doubts[name] = scores, doubts.of_table(experiment, table)
        is_other = self._doubts[name] or layout.changes_in(scores)
        self.save(table.assign(caption=self._caption(experiment, "")) if is_other else table, file)
        self.save(experiment.splits(scores), f"{file}_splits")
        if "right" in scores:
            self.record(scores, file, experiment.row)
            if len(found := experiment.gains(scores)):
                self.save(found, f"{file}_gains")
        return table

    def as_run(self, experiment: Experiment, scores: pd.DataFrame) -> pd.DataFrame:
        """The cells of the table as its authors probably ran it. They are saved beside ours, and no claim uses them."""
        table = experiment.cells(scores[scores.method.isin(experiment.printed.method)])
        self.save(table, f"{experiment.file}_as_run")
        return table

    def _caption(self, experiment: Experiment, start: str) -> str:
        """One that stands alone: with the data, the splits, and every departure from the paper."""
        scores = self._scores[experiment.table]
        start = start or _measured(experiment, scores, "and")
        return f"{start} {self._describe(scores).words} {layout.described(experiment, scores)}"

    def with_changes(self, experiment: Experiment, cells: pd.DataFrame) -> pd.DataFrame:
        """A table of text, with a note for each setting that is not the paper's and each method that failed."""
        if (scores := self._scores.get(experiment.table)) is not None:
            notes = [f"Changed: {change}." for change in layout.changes_in(scores)] + scores.attrs.get("failures", [])
            cells.attrs["notes"] = cells.attrs.get("notes", []) + notes
        return cells

    def export_scores(self, experiment: Experiment, cells: pd.DataFrame, caption: str, suffix: str = "") -> None:
        """Write a table of text as LaTeX, if that was asked for. The full caption takes the place of its notes."""
        cells = cells.copy()
        cells.attrs["notes"] = []
        self._export_table(cells, self._caption(experiment, caption), experiment.file + suffix)

    def show_scores(self, experiment: Experiment, table: pd.DataFrame, tests: pd.DataFrame | None = None) -> None:
        """Show the cells in the paper's layout. Our baselines are left out, unless they were asked for.

        `tests` adds p-values and marks each row's best. The published values show on screen, but not in an export.
        """
        table = table[table.method.isin(self._scores[experiment.table].attrs["shown"])]
        caption = _measured(experiment, self._scores[experiment.table], "±")
        caption += "" if tests is None else " The best of a row is bold."
        cells = self.with_changes(experiment, layout.paper_layout(experiment, table, tests, stacked=True))
        keys, values = experiment.keys, table.dropna(subset="ours", ignore_index=True)
        if tests is not None:
            values = values.merge(tests[[*keys, "p_value", "best"]].astype(table.dtypes[keys].to_dict()), "left")
        self.table(cells, f"Table {experiment.table[-1]}. {caption}", table, values=values)
        if tests is not None and tests.p_value.notna().any():
            caption += " In brackets is the p-value of a one-sided, unpaired t-test against it."
        self.export_scores(experiment, layout.paper_layout(experiment, table, tests, stacked=False), caption)

    def show_gains(self, experiment: Experiment, scores: pd.DataFrame) -> None:
        """Show the experiment's `gains`, if it has any."""
        if (found := experiment.gains(scores)).empty:
            return

        def text(cell: pd.Series) -> str:
            return f"{cell.ours:.1f}: {with_interval(cell.effect, cell.low, cell.high)}"

        cells = grid(found, experiment.row, "method", text)
        caption = f"Each cell reads score (%): gain in accuracy over {found.against.iloc[0]} (95% interval)."
        self.table(cells, f"Not in the paper. {caption}", scores, values=found)
        self.export_scores(experiment, cells, caption, "_gains")

    def compare(
        self, experiment: Experiment, table: pd.DataFrame, column: str = "method", sources: Sources = None
    ) -> None:
        """Show the cells of the paper's methods beside the published values, and sum them up."""
        table = table[table.method.isin(experiment.printed.method)]
        if not table.verdict.isin(JUDGED).any():
            return display.show_text(agreement_summary(table))
        caption = f"Table {experiment.table[-1]} against the paper. {layout.LEGEND}"
        if experiment.provisional(table).any():
            caption += " A * marks a provisional verdict, from fewer splits than the paper's."
        cells = self.with_changes(experiment, layout.against_published(experiment, table, column))
        values = table.dropna(subset="ours", ignore_index=True)
        self.table(cells, caption, table if sources is None else sources, values=values)
        display.show_text(agreement_summary(table))

    def show_misses(self, experiment: Experiment, table: pd.DataFrame, as_run: pd.DataFrame | None = None) -> None:
        """Show the cells that differ from the paper, if any do, and whether `as_run` they come clearly nearer."""
        if len(missed := table[table.verdict == "differs"]):
            cells = missed.set_index(experiment.keys)[["published", "ours"]].eval("gap = ours - published")
            cells["why"] = "unexplained"
            if as_run is not None:
                other = missed[experiment.keys].merge(as_run, "left")
                is_nearer = (other.ours - other.published).abs() < cells.gap.abs().array - 1
                fits = is_nearer & (other.verdict != "differs")
                cells.insert(3, "as run", other.ours.array)
                cells["why"] = fits.map({True: "fits as run", False: "unexplained"}).array
            self.table(
                titled(cells), "The cells that miss by more than 3 points.", experiment.named(missed), values=cells
            )

    # The claims

    def verdicts(self, names: Iterable[str], margin: float = MARGIN) -> pd.DataFrame:
        """A row for each of these `CLAIMS`, judged from this notebook's records or else those in `results_dir`."""
        margin, rows = kinds.checked(kinds.NonNegative, "claim_margin", margin), []
        for name in names:
            if name not in CLAIMS:
                raise unknown("claim", name, list(CLAIMS))
            claim = CLAIMS[name]
            try:
                tables, known = zip(*map(self._record, claim.records))
                reasons = [doubt.reason for doubt in sum(known, [])]
                found = judged(claim, pd.concat(tables, ignore_index=True), margin, reasons, printed_for(claim))
            except NotRun as missing:
                found = {"verdict": NOT_RUN, "reason": str(missing), "exceptions": "", "data": "missing"}
            rows.append({"name": name, "claim": claim.text, "margin": margin} | vars(claim) | found)
        return pd.DataFrame(rows, columns=COLUMNS)

    def judge(self, *names: str, margin: float = MARGIN, tolerance: float = 0) -> None:
        """Show the verdicts on some of the `CLAIMS`, each in a few sentences."""
        for row in self.verdicts(names, margin).itertuples():
            display.show_text(layout.verdict_in_words(row), tolerance)

    def show_verdicts(self, found: pd.DataFrame, caption: str, export: str = "") -> None:
        """Show rows of `verdicts` as a table."""
        values = found.set_index("claim")[layout.SHOWN]
        self.table(layout.verdicts_as_table(found), caption, values=values, export=export)
