"""A comparison's figures. Each is narrow enough for a phone or a journal's column, and only classes have colours."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from subspace_lab.comparison.candidates import SIMPLE
from subspace_lab.comparison.result import Comparison
from subspace_lab.comparison.views import best_simple, ranked, score_heading
from subspace_lab.data import Dataset
from subspace_lab.methods import nonlinearity_rate
from subspace_lab.methods.base import Array
from subspace_lab.report.plots import BLACK, CYCLE, GREY, montage, panel_grid, plain, show_image

WIDTH = 4.4  # inches
MARKERS = "os^DvPX<>*"


def largest_classes(dataset: Dataset) -> Array:
    """The ten that figures show."""
    counts = np.bincount(dataset.y[dataset.y != -1])
    return np.sort(np.argsort(-counts, kind="stable")[: len(MARKERS)])


def _short(name: str) -> str:
    """Keeps both ends, since long names often differ only at one."""
    return plain(name if len(name) <= 20 else f"{name[:10]}…{name[-9:]}")


def contact_sheet(dataset: Dataset, per_class: int = 8) -> Figure:
    assert dataset.images is not None
    shown, (height, width) = largest_classes(dataset), dataset.images.shape[1:]
    row_height = np.clip(0.45 * height / width, 0.3, 0.8)
    figure, axes = plt.subplots(len(shown), figsize=(WIDTH, len(shown) * row_height + 0.2))
    for ax, c in zip(axes, shown):
        show_image(ax, montage(dataset.images[dataset.y == c][:per_class], per_class, gap=1 + width // 30))
        ax.set_ylabel(_short(dataset.class_names[c]), rotation=0, ha="right", va="center")
    return figure


def nonlinearity(dataset: Dataset) -> Figure:
    X = dataset.X
    d = np.arange(1, min(200, *X.shape) + 1)
    figure, ax = plt.subplots(figsize=(WIDTH, 2.6))
    ax.plot(d, nonlinearity_rate(X, d), color=BLACK, marker="o" if len(d) < 30 else "", label="as given")
    if dataset.images is None:
        standardised = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        ax.plot(d, nonlinearity_rate(standardised, d), color=GREY, linestyle="--", label="columns standardised")
        ax.legend()
    ax.set(xlabel="principal components kept, d", ylabel="share of variance left over", xlim=0, ylim=(0, 1))
    ax.locator_params("x", integer=True)
    ax.grid()
    return figure


def maps(dataset: Dataset, rows: Array, points_by_method: Mapping[str, Array | None]) -> Figure:
    """From `Contest.maps`. A class has a shape as well as a colour."""
    shown, y = largest_classes(dataset), dataset.y[rows]
    jitter = np.random.RandomState(0).rand(len(rows))  # for maps that have one dimension only
    figure, axes = panel_grid(len(points_by_method), 2.2, 2.2, columns=2)
    figure.set_size_inches(WIDTH, figure.get_figheight() + 0.7)
    for ax, (name, points) in zip(axes, points_by_method.items()):
        ax.set(title=_short(name), xticks=[], yticks=[])
        if points is None:
            ax.text(0.5, 0.5, "could not be drawn", ha="center", transform=ax.transAxes)
            continue
        ax.set(xlabel="coordinate 1", ylabel="coordinate 2" if points.shape[1] > 1 else "random spread")
        across, up = points[:, 0], points[:, 1] if points.shape[1] > 1 else jitter
        others = ~np.isin(y, shown)
        ax.scatter(across[others], up[others], 8, "#DDDDDD", linewidths=0)
        for c, colour, marker in zip(shown, CYCLE, MARKERS):
            ax.scatter(across[y == c], up[y == c], 28, colour, marker=marker, edgecolors="white", linewidths=0.3)
    names = [_short(dataset.class_names[c]) for c in shown]
    marks = [plt.Line2D([], [], color=c, marker=m, linestyle="", markersize=7) for c, m in zip(CYCLE, MARKERS)]
    columns = int(np.clip(48 // (max(map(len, names)) + 6), 1, 5))
    figure.legend(marks[: len(names)], names, loc="outside upper center", title="class", ncols=columns)
    return figure


def scores_and_gains(result: Comparison) -> Figure:
    """Every split's score, and the gain over the best simple method. A star marks the method to use."""
    table = ranked(result)
    places = np.arange(len(table)) + np.where(table.index.isin(SIMPLE), 0, 0.8)  # a gap below the simple methods
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 1.2 + 0.24 * len(table)), sharey=True)
    right.axvline(0, color=GREY, linewidth=1)
    right.axvline(result.margin, color=GREY, linewidth=1, linestyle=":")
    for place, (name, row) in zip(places, table.iterrows()):
        scores = result.scores.score[result.scores.method == name]
        left.scatter(scores, np.full(len(scores), place), 12, GREY, alpha=0.5, linewidths=0)
        left.plot(row["mean"], place, "|", color=BLACK, markersize=10, markeredgewidth=1.8)
        right.plot([row.lead_low, row.lead_high], [place, place], color=BLACK, linewidth=1.2)
        lead = 0 if name == best_simple(result) else row.lead
        marker, size = ("*", 12) if name == result.recommended else ("o", 4)
        right.plot(lead, place, marker, color=BLACK, markersize=size)
    left.set(xlabel=plain(score_heading(result)), yticks=places, yticklabels=[_short(name) for name in table.index])
    for label, name in zip(left.get_yticklabels(), table.index):
        label.set_fontweight("bold" if name == result.recommended else "normal")
    left.invert_yaxis()
    right.set(xlabel="gain (points)")
    for ax in (left, right):
        ax.grid(axis="y")
    return figure
