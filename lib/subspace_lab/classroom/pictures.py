"""Figures in the project's style. The plotting libraries load on first use, so that checks never wait for them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from subspace_lab.data import Dataset


def new_figure(layout: str, width: float, height: float, **options: Any) -> tuple["Figure", dict[str, Any]]:
    """A figure and its axes by letter: "AB;CC" puts A and B above C. The options go to `subplot_mosaic`."""
    from matplotlib.figure import Figure

    from subspace_lab.report.plots import use_style

    use_style()
    figure = Figure(figsize=(width, height))  # not through pyplot, which would show the half of one that fails
    return figure, figure.subplot_mosaic(layout, **options)


def show(figure: "Figure", caption: str, source: "Dataset | str") -> None:
    """Show a figure above its source: a data set, which is flagged if it is a stand-in, or a description."""
    from subspace_lab.report.display import show_figure

    if isinstance(source, str):
        words, standin = f"Data: {source}.", False
    elif standin := source.origin == "standin":
        words = f"STAND-IN FACES, not the paper's: {source.title}."
    else:
        words = f"Faces: {source.title} ({source.credit})."
    show_figure(figure, caption, words, standin, None, 0)
