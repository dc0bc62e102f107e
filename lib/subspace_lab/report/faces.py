"""Plots that show the images themselves: beside an embedding, and where a classifier goes wrong."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from subspace_lab.report.plots import literal, show_image

CLEARANCE = 4  # points between a thumbnail's edge and the middle of any dot
REACH = 2.2  # the longest line to a thumbnail's middle, in thumbnails


def _make_room(ax: Axes, points: NDArray[Any], shares: NDArray[Any]) -> None:
    """Widen the axes until these shares of their width and height are free on either side of the points."""
    for values, share, name, limits in zip(points.T, shares, ("xlim", "ylim"), (ax.get_xlim(), ax.get_ylim())):
        margin = np.ptp(values) * share / (1 - 2 * share)
        ends = [min(*limits, values.min() - margin), max(*limits, values.max() + margin)]
        ax.set(**{name: ends if limits[0] < limits[1] else ends[::-1]})


def _apart(places: NDArray[Any], others: NDArray[Any], distance: float) -> NDArray[np.bool_]:
    """Which places have none of the others within a square that reaches `distance` to each side."""
    return np.asarray(KDTree(others).query(places, p=np.inf)[0] > distance)


def _arrange(points: NDArray[Any], free: NDArray[Any]) -> dict[int, NDArray[Any]]:
    """One of the `free` places for some of the points, nearest first. A thumbnail is a square of side 1 here."""
    placed: dict[int, NDArray[Any]] = {}
    for i in np.argsort(KDTree(free).query(points)[0], kind="stable"):
        if not len(free) or np.any(np.linalg.norm(points[list(placed)] - points[i], axis=1) < 0.8):
            continue
        distances = np.linalg.norm(free - points[i], axis=1)
        place = free[distances.argmin()]
        line = np.linspace(points[i], place, 12)
        if distances.min() <= REACH and all(np.abs(line - other).max(axis=1).min() > 0.5 for other in placed.values()):
            placed[i] = place
            free = free[_apart(free, place[np.newaxis], 0.99) & _apart(free, line, 0.45)]
    return placed


def thumbnails(
    ax: Axes, points: NDArray[Any], images: NDArray[Any], size: float = 0.11, colours: Sequence[Any] | None = None
) -> None:
    """Draw images beside their points, each on a thin line to its own, so that they cover no point and no other image.

    The axes are widened to leave room around the points, and as many images are drawn as fit. Call it last, once the
    figure has all its titles and legends: it fixes the layout to measure the axes.

    The `points`, which are already plotted, have a row for each grey image. `size` is an image's height as a share of
    the axes' height, and `colours` are those of the frames.
    """
    points, shape = np.asarray(points, float), np.array([images.shape[2] / images.shape[1], 1])
    shares = (1.15 * size + 0.04) * shape * [ax.bbox.height / ax.bbox.width, 1]
    _make_room(ax, points, np.minimum(shares, 0.35))
    if layout := ax.figure.figure.get_layout_engine():
        layout.execute(ax.figure.figure)
    ax.apply_aspect()

    height, pixels_per_point = size * ax.bbox.height, ax.figure.dpi / 72
    room = height * shape + 2 * CLEARANCE * pixels_per_point  # that a thumbnail takes, and the unit from here on
    dots = ax.transData.transform(points) / room
    across, up = (np.arange(low + 0.45, high - 0.45, 0.1) for low, high in (ax.bbox.get_points() / room).T)
    free = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    free = free[_apart(free, dots, 0.5)]
    if legend := ax.get_legend():
        low, high = legend.get_window_extent().get_points() / room
        free = free[np.any((free < low - 0.5) | (free > high + 0.5), axis=1)]

    zoom, greys = height / images.shape[1] / pixels_per_point, Normalize(0, images.max())
    line = {"arrowstyle": "-", "color": "#555555", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 1}
    for i, place in _arrange(dots, free).items():
        picture = OffsetImage(images[i], zoom=zoom, cmap="gray", norm=greys)
        frame = {"edgecolor": "white" if colours is None else colours[i], "linewidth": 1.6}
        middle = tuple(ax.transData.inverted().transform(place * room))
        box = AnnotationBbox(picture, points[i], middle, pad=0.03, bboxprops=frame, arrowprops=line)
        ax.add_artist(box).set_in_layout(False)


def show_mistakes(
    test_images: ArrayLike, nearest_images: ArrayLike, true: ArrayLike, predicted: ArrayLike, most: int = 8
) -> Figure:
    """Up to `most` of the wrongly classified images, each above the training image that it was taken for."""
    tests, nearest, true, predicted = map(np.asarray, (test_images, nearest_images, true, predicted))
    if not len(tests) == len(nearest) == len(true) == len(predicted) or most < 1:
        raise ValueError("Each test image needs one nearest image, one true and one predicted class, and `most` ≥ 1.")
    wrong = np.flatnonzero(true != predicted)
    if not len(wrong):
        figure = plt.figure(figsize=(5, 0.5))
        figure.suptitle(f"All {len(tests)} test images are classified correctly", size="medium")
        return figure

    shown = wrong[np.linspace(0, len(wrong) - 1, min(most, len(wrong))).astype(int)]
    side = min(1.0, 6.4 / len(shown))  # inches
    figsize = max(4, side * len(shown) + 0.6), 2 * side * tests.shape[1] / tests.shape[2] + 0.85
    figure, axes = plt.subplots(2, len(shown), figsize=figsize, squeeze=False)
    black, white = min(tests.min(), nearest.min()), max(tests.max(), nearest.max())
    for (above, below), i in zip(axes.T, shown):
        show_image(above, tests[i], f"is {literal(true[i])}")
        show_image(below, nearest[i], f"taken for\n{literal(predicted[i])}")
    for ax in axes.flat:
        ax.images[0].set_clim(black, white)
        ax.title.set_fontsize(9)
    axes[0, 0].set_ylabel("test\nimage")
    axes[1, 0].set_ylabel("nearest in\ntraining")
    title = f"{len(wrong)} of {len(tests)} test images {'is' if len(wrong) == 1 else 'are'} classified wrongly"
    figure.suptitle(title if len(shown) == len(wrong) else f"{title}; here are {len(shown)}", size="medium")
    return figure
