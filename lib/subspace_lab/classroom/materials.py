"""The assignments' figures and claims. Their libraries load on first use, so that checks never wait for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from subspace_lab.places import FIGURES

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from subspace_lab.data import Dataset


def new_figure(layout: str, width: float, height: float, **options: Any) -> tuple["Figure", dict[str, Any]]:
    """A figure in the project's style, sized in inches, and its axes by letter: "AB;CC" puts A and B above C.

    The `options` are those of `Figure.subplot_mosaic`.
    """
    from matplotlib.figure import Figure

    from subspace_lab.report import use_style

    use_style()
    figure = Figure(figsize=(width, height))  # not through pyplot, which would show the half of one that fails
    return figure, figure.subplot_mosaic(layout, **options)


def show(figure: "Figure", caption: str, source: "Dataset | str") -> None:
    """Show a figure, with its source under it: a description, or a data set, which is flagged if it is a stand-in."""
    from subspace_lab.notebook.outputs import Outputs

    Outputs(Path(), "").figure(figure, caption, source)


def read_claims() -> "pd.DataFrame":
    """The reference run's claims, each under its short name, with the columns that docs/claims.md describes."""
    import pandas as pd

    return pd.read_csv(FIGURES / "claims.csv", index_col="name", dtype={"section": str})
