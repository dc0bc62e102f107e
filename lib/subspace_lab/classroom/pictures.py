"""Figures in the project's style. The plotting libraries load on first use, so that checks never wait for them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from subspace_lab.data import Dataset


def new_figure(layout: str, width: float, height: float, **options: Any) -> tuple["Figure", dict[str, Any]]:
    """A figure and its axes by letter.

    Parameters
    ----------
    layout : str
        "AB;CC" puts A and B above C.
    width, height : float
        In inches.
    **options : object
        As for `Figure.subplot_mosaic`.

    Returns
    -------
    figure : Figure
    axes : dict of str to Axes

    Examples
    --------
    >>> from subspace_lab.classroom import new_figure
    >>> figure, axes = new_figure("AB;CC", 6, 4)
    >>> list(axes)
    ['A', 'B', 'C']
    """
    from matplotlib.figure import Figure

    from subspace_lab.report.plots import use_style

    use_style()
    figure = Figure(figsize=(width, height))  # not through pyplot, which would show the half of one that fails
    return figure, figure.subplot_mosaic(layout, **options)


def show(figure: "Figure", caption: str, source: "Dataset | str") -> None:
    """Show a figure, with its source written under it.

    Parameters
    ----------
    figure : Figure
        From `new_figure`.
    caption : str
        What to see in it.
    source : Dataset or str
        A data set, which is flagged if it is a stand-in, or a description.

    Examples
    --------
    >>> from subspace_lab.classroom import new_figure, show
    >>> figure, axes = new_figure("A", 2, 1)
    >>> show(figure, "Empty axes.", "none")  # doctest: +ELLIPSIS
    {...Empty axes. Data: none...}
    """
    from subspace_lab.notebook.display import show_figure

    if isinstance(source, str):
        words, standin = f"Data: {source}.", False
    elif source.origin == "standin":
        words, standin = f"STAND-IN FACES, not the paper's: {source.title}.", True
    else:
        words, standin = f"Faces: {source.title} ({source.credit}).", False
    show_figure(figure, caption, words, standin, None, 0)
