"""The look that all figures share, and the few plots that recur."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from numpy.typing import NDArray

from subspace_lab.report.agreement import JUDGED

# Okabe and Ito's colours, then some of Paul Tol's. Methods that never meet in a figure may share one.
BLACK, ORANGE, SKY, GREEN, BLUE, RED, PINK = (
    "#222222",
    "#E69F00",
    "#56B4E9",
    "#009E73",
    "#0072B2",
    "#D55E00",
    "#CC79A7",
)
WINE, OLIVE, INDIGO, TEAL, GREY = "#882255", "#999933", "#332288", "#44AA99", "#8C8C8C"
CYCLE = [BLUE, ORANGE, GREEN, RED, SKY, PINK, BLACK, OLIVE, WINE, GREY]
COLOURS = defaultdict(lambda: GREY, {
    "PCA": BLACK, "KPCA": SKY, "LPP": ORANGE, "LLE": GREEN, "ISOMAP": BLUE, "CCA": PINK,
    "2DPCA": TEAL, "BPCA": OLIVE, "SOM": RED, "ViSOM": INDIGO, "gViSOM": WINE,
    "RDA": BLUE, "LapLDA": RED, "LapLDAcv": PINK, "class-specific LapLDA": OLIVE, "GPDA": GREEN,
    "SDA": WINE, "compact SDA": ORANGE, "pruned SDA": INDIGO, "SPP": TEAL, "GoLPP": SKY,
})  # fmt: skip
NAMES = {
    "orl": "ORL", "yale": "Yale", "ar": "AR", "pie": "PIE", "pie-frontal": "PIE frontal", "usps": "USPS",
    "20newsgroups": "20 Newsgroups", "waveform": "Waveform", "satimage": "Satimage", "letter": "Letter A to M",
    "soybean": "Soybean",
}  # fmt: skip


def use_style() -> None:
    mpl.rcParams.update({
        "figure.constrained_layout.use": True, "figure.figsize": (7, 4), "figure.facecolor": "white",
        "font.size": 9.5, "axes.titlesize": 10, "axes.spines.top": False, "axes.spines.right": False,
        "axes.edgecolor": "#555555", "axes.prop_cycle": plt.cycler(color=CYCLE), "axes.axisbelow": True,
        "grid.color": "#E6E6E6", "legend.frameon": False, "lines.linewidth": 1.6, "lines.markersize": 4,
    })  # fmt: skip


def plain(text: object) -> str:
    """A user's text for a plot, where a pair of dollar signs would start mathematics."""
    return str(text).replace("$", r"\$")


def panels(count: int, width: float = 3.1, height: float = 2.9, **options: Any) -> tuple[Figure, list[Axes]]:
    """A row of `count` axes, each `width` inches wide."""
    figure, axes = plt.subplots(1, count, figsize=(width * count + 0.5, height), squeeze=False, **options)
    return figure, list(axes[0])


def legend_above(figure: Figure, columns: int = 7) -> None:
    """One legend for all panels."""
    entries = {label: handle for ax in figure.axes for handle, label in zip(*ax.get_legend_handles_labels())}
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def montage(images: NDArray[Any], columns: int | None = None, gap: int = 2) -> NDArray[Any]:
    """Images side by side in one array, with NaN (drawn blank) between them."""
    columns = columns or len(images)
    padded = np.pad(
        np.asarray(images, float), ((0, -len(images) % columns), (0, gap), (0, gap)), constant_values=np.nan
    )
    sheet = np.vstack([np.hstack(list(row)) for row in padded.reshape(-1, columns, *padded.shape[1:])])
    return sheet[: len(sheet) - gap, : sheet.shape[1] - gap]


def show_image(ax: Axes, image: NDArray[Any], title: str = "", stretch: bool = False) -> None:
    """A grey image from black at 0 to white at 1, or with `stretch` over its own range."""
    ax.imshow(
        image,
        cmap="gray",
        vmin=None if stretch else 0,
        vmax=None if stretch else 1,
        interpolation="antialiased",
    )
    ax.set(xticks=[], yticks=[], title=title, frame_on=False)


def thumbnails(
    ax: Axes,
    points: NDArray[Any],
    images: NDArray[Any],
    size: float = 0.11,
    colours: Sequence[Any] | None = None,
) -> None:
    """Draw as many of the images at their points as fit without overlap. `size` is a share of the axes' height.

    Call it last, once the figure has all its titles and legends: it fixes the layout to measure the axes.
    """
    ax.margins(0.6 * size + 0.02)
    ax.figure.figure.draw_without_rendering()
    height = size * ax.bbox.height
    room = 1.25 * height * np.array([images.shape[2] / images.shape[1], 1])
    pixels, zoom = ax.transData.transform(points), height / images.shape[1] * 72 / ax.figure.dpi
    placed: list[int] = []
    for i in np.random.RandomState(0).permutation(len(points)):
        if not np.any(np.all(np.abs(pixels[placed] - pixels[i]) < room, axis=1)):
            placed.append(i)
            picture = OffsetImage(images[i], zoom=zoom, cmap="gray", norm=mpl.colors.Normalize(0, images.max()))
            frame = {"edgecolor": "white" if colours is None else colours[i], "linewidth": 1.6}
            ax.add_artist(AnnotationBbox(picture, points[i], pad=0.03, bboxprops=frame)).set_in_layout(False)


def plot_mean(
    ax: Axes, rows: pd.DataFrame, x: str, y: str = "score", label: str = "", spread: str = "sd", **style: Any
) -> None:
    """The mean of `y` over the splits against `x`, in the colour of the method `label`, with a band of ± one
    standard deviation (`spread="sd"`) or standard error ("sem"), or with none ("")."""
    groups = rows.groupby(x)[y]
    mean, half = groups.mean(), (groups.std() if spread == "sd" else groups.sem()).fillna(0)
    at, style = mean.index.to_numpy(float), {"color": COLOURS[label], "marker": "o", **style}
    ax.plot(at, mean.to_numpy(), label=label, **style)
    if spread:
        ax.fill_between(at, mean - half, mean + half, color=style["color"], alpha=0.12, linewidth=0)


def agreement_plot(ax: Axes, table: pd.DataFrame, by: str = "method", what: str = "accuracy (%)") -> None:
    """Ours against the published value for each cell with a verdict, over bands of 1 and 3 points."""
    cells = table[table.verdict.isin(JUDGED)]
    ax.set(xlabel=f"published {what}", ylabel=f"our {what}", aspect="equal")
    if cells.empty:
        ax.text(0.5, 0.5, "No cell is comparable with the paper", ha="center", transform=ax.transAxes)
        ax.set(xticks=[], yticks=[])
        return
    both = cells[["published", "ours"]].to_numpy(float)
    ends = np.array([both.min() - 1.5, both.max() + 1.5])
    for points, shade in ((3, "#EFEFEF"), (1, "#D8D8D8")):
        words = f"within {points} point{'s' * (points > 1)}"
        ax.fill_between(ends, ends - points, ends + points, color=shade, linewidth=0, label=words, zorder=0)
    for i, (name, group) in enumerate(cells.groupby(by, sort=False)):
        colour = COLOURS[name] if by == "method" else CYCLE[i]
        ax.scatter(
            group.published,
            group.ours,
            22,
            colour,
            marker="os^Dv<>P"[i % 8],
            linewidths=0.4,
            edgecolors="white",
            label=name,
        )
    ax.set(xlim=ends, ylim=ends)
    ax.legend(loc="upper left", handletextpad=0.4, labelspacing=0.3)
