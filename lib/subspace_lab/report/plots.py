"""The look that all figures share, and the few plots that recur."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from subspace_lab.errors import require
from subspace_lab.report.tables import NAMES

# Okabe and Ito's colours, then some of Paul Tol's. Methods that never meet in a figure may share one.
BLACK = "#222222"
ORANGE = "#E69F00"
SKY = "#56B4E9"
GREEN = "#009E73"
BLUE = "#0072B2"
RED = "#D55E00"
PINK = "#CC79A7"
WINE = "#882255"
OLIVE = "#999933"
INDIGO = "#332288"
TEAL = "#44AA99"
GREY = "#8C8C8C"
SILVER = "#C4C4C4"
BROWN = "#7A4A1E"
CYCLE = [BLUE, ORANGE, GREEN, RED, SKY, PINK, BLACK, OLIVE, WINE, GREY]
_LOOKS = {
    (BLACK, "o"): ["PCA"],
    (SKY, "s"): ["KPCA", "GoLPP"],
    (ORANGE, "X"): ["LPP", "compact SDA", "NCA"],
    (GREEN, "^"): ["LLE", "GPDA"],
    (BLUE, "v"): ["ISOMAP"],
    (BLUE, "p"): ["RDA"],
    (PINK, "D"): ["CCA", "LapLDAcv"],
    (TEAL, "<"): ["2DPCA", "SPP"],
    (OLIVE, ">"): ["BPCA", "class-specific LapLDA"],
    (RED, "d"): ["SOM", "LapLDA", "UMAP"],
    (INDIGO, "*"): ["ViSOM", "pruned SDA", "t-SNE"],
    (WINE, "h"): ["gViSOM", "SDA"],
    (BROWN, "P"): ["whitened PCA"],
    (SILVER, "."): ["random projection"],
}
COLOURS = defaultdict(lambda: GREY, {name: colour for (colour, _), names in _LOOKS.items() for name in names})
MARKERS = defaultdict(lambda: "o", {name: marker for (_, marker), names in _LOOKS.items() for name in names})
_STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "figure.figsize": (7, 4),
    "figure.facecolor": "white",
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": plt.cycler(color=CYCLE),
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4,
}


def use_style() -> None:
    plt.rcParams.update(_STYLE)


def literal(text: object) -> str:
    """A user's text for a plot, where a pair of dollar signs would start mathematics.

    A legend skips a label that starts with an underscore, so that gets a space of no width in front.
    """
    return re.sub("^_", "\u200b_", str(text).replace("$", r"\$"))


def is_legible(name: str, longest: int = 30) -> bool:
    """Whether a plot can show a user's text: it is short, the font has its letters, and a legend would not skip it."""
    letters = font_manager.get_font(font_manager.findfont(font_manager.FontProperties())).get_charmap()
    return len(name) <= longest and not name.startswith("_") and all(ord(letter) in letters for letter in name)


def legible(names: Iterable[str]) -> list[str]:
    """Users' names for a plot. One that it cannot show goes by its number."""
    return [literal(name) if is_legible(name) else f"no. {i + 1}" for i, name in enumerate(names)]


def panels(count: int, width: float = 3.1, height: float = 2.9, **options: Any) -> tuple[Figure, list[Axes]]:
    """A row of `count` axes, each `width` inches wide."""
    figure, axes = plt.subplots(1, count, figsize=(width * count + 0.5, height), squeeze=False, **options)
    return figure, list(axes[0])


def panel_grid(count: int, width: float, height: float, columns: int = 3, **options: Any) -> tuple[Figure, list[Axes]]:
    """`count` axes in rows of at most `columns`, each `width` by `height` inches."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure, axes = plt.subplots(rows, columns, figsize=(width * columns, height * rows), squeeze=False, **options)
    for spare in axes.flat[count:]:
        spare.remove()
    return figure, list(axes.flat[:count])


def legend_above(figure: Figure, columns: int = 7) -> None:
    """One legend for all panels."""
    entries = {label: handle for ax in figure.axes for handle, label in zip(*ax.get_legend_handles_labels())}
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def montage(images: NDArray[Any], columns: int | None = None, gap: int = 2) -> NDArray[Any]:
    """A stack of images in one array, in rows of `columns` or else of all, and `gap` pixels of NaN (blank) apart."""
    columns = columns or len(images)
    blanks = -len(images) % columns  # that fill the last row
    padded = np.pad(np.asarray(images, float), ((0, blanks), (0, gap), (0, gap)), constant_values=np.nan)
    sheet = np.vstack([np.hstack(list(row)) for row in padded.reshape(-1, columns, *padded.shape[1:])])
    return sheet[: len(sheet) - gap, : sheet.shape[1] - gap]


def show_image(ax: Axes, image: NDArray[Any], title: str = "", stretch: bool = False) -> None:
    """Draw a grey image, from black at 0 to white at 1, or with `stretch` over its own range. NaN is left blank."""
    black, white = (None, None) if stretch else (0, 1)
    ax.imshow(image, cmap="gray", vmin=black, vmax=white)
    ax.set(xticks=[], yticks=[], title=title, frame_on=False)


def plot_mean(
    ax: Axes, rows: pd.DataFrame, x: str, y: str = "score", label: str = "", spread: str = "sd", **style: Any
) -> None:
    """The mean of `y` at each `x`, in the look of the method `label`, with a band of ± "sd" or "sem", or none."""
    groups = rows.groupby(x)[y]
    mean = groups.mean()
    places = mean.index.to_numpy(float)
    style = {"color": COLOURS[label], "marker": MARKERS[label], **style}
    ax.plot(places, mean.to_numpy(), label=literal(label), **style)
    if spread:
        half = (groups.std() if spread == "sd" else groups.sem()).fillna(0)
        ax.fill_between(places, mean - half, mean + half, color=style["color"], alpha=0.12, linewidth=0)


def forest(ax: Axes, gains: pd.DataFrame, title: str, by: str = "method") -> None:
    """The rows of `gains` as marks with their intervals. A mark is filled if its interval leaves out 0."""
    for place, gain in enumerate(gains.itertuples()):
        colour = COLOURS[gain.method]
        ax.plot([gain.low, gain.high], [place, place], color=colour)
        fill = colour if gain.low > 0 or gain.high < 0 else "white"
        ax.plot(gain.effect, place, MARKERS[gain.method], color=colour, markerfacecolor=fill, markersize=6)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(range(len(gains)), [literal(NAMES.get(name, name)) for name in gains[by]])
    ax.set(title=literal(title), ylim=(len(gains) - 0.4, -0.6))


def gain_panels(gains: pd.DataFrame, baseline: str) -> Figure:
    """A `forest` of the methods for each data set."""
    require(len(gains), "scores of two methods")
    sets = gains.groupby("dataset", sort=False)
    figure, axes = panel_grid(len(sets), width=2.45, height=0.24 * gains.method.nunique() + 0.9)
    same_methods = len({tuple(rows.method) for _, rows in sets}) == 1
    for place, (ax, (name, rows)) in enumerate(zip(axes, sets)):
        forest(ax, rows, NAMES.get(name) or PurePath(name).name)
        ax.set_xlabel(f"gain over {literal(baseline)} (points)")
        starts_row = place % 3 == 0
        ax.tick_params(labelleft=starts_row or not same_methods)
    return figure
