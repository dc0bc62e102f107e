"""Tables, figures and text as notebook outputs that also carry their numbers, for checking a rerun against."""

import html
import io
import textwrap
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

from subspace_lab.report.plots import RED, plain
from subspace_lab.report.tables import Strong

VALUES = "application/vnd.subspace-lab.values+json"


def _publish(bundle: dict[str, Any], values: Any, tolerance: float, **metadata: Any) -> None:
    flat = np.asarray(values, dtype=float).ravel()
    numbers = [float(f"{value:.12g}") if np.isfinite(value) else None for value in flat]
    display(
        {**bundle, VALUES: {"values": " ".join(map(str, numbers)), "tolerance": tolerance}},
        raw=True,
        metadata=metadata,
    )


def show_text(markdown: str, tolerance: float = 0) -> None:
    _publish({"text/markdown": markdown, "text/plain": markdown}, [], tolerance)


def show_plain(text: str, tolerance: float = 0) -> None:
    """A paragraph in which nothing is markup, so it may hold users' text."""
    page = f'<p class="tex2jax_ignore mathjax_ignore">{html.escape(text)}</p>'
    _publish({"text/html": page, "text/plain": text}, [], tolerance)


def _text(value: Any, digits: int) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{round(float(value), digits) + 0:.{digits}f}"  # adding 0 turns -0.0 into 0.0
    return str(value)


def _tag(name: str, text: str, side: str) -> str:
    inner = f"<b>{html.escape(text)}</b>" if isinstance(text, Strong) else html.escape(text)
    wrap = "" if name == "th" or len(text) > 30 else ";white-space:nowrap"
    return f'<{name} style="text-align:{side}{wrap}">{inner}</{name}>'


def _side(column: list[str]) -> str:
    """Words stand left, and numbers right."""
    return "left" if any(text[:1].isalpha() and text != "not run" for text in column) else "right"


def _row_labels(index: pd.Index, digits: int) -> Iterator[list[str]]:
    """Each row's keys, blank as far as they repeat the row above."""
    above: tuple[Any, ...] = ()
    for key in index:
        keys = key if isinstance(key, tuple) else (key,)
        yield ["" if keys[: i + 1] == above[: i + 1] else _text(keys[i], digits) for i in range(index.nlevels)]
        above = keys


def show_table(frame: pd.DataFrame, caption: str, values: pd.DataFrame | None, digits: int, tolerance: float) -> None:
    """Every row of `frame`, with all text escaped. `values` holds the numbers behind cells that are text."""
    has_labels = any(frame.index.names) or not isinstance(frame.index, pd.RangeIndex)
    corner = [str(name or "") for name in frame.index.names] if has_labels else []
    columns = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    rows = [[_text(value, digits) for value in row] for row in frame.itertuples(index=False)]
    sides = [_side([row[j] for row in rows]) for j in range(len(columns))]
    notes = frame.attrs.get("notes", [])

    def line(labels: list[str], kind: str, cells: list[str]) -> str:
        tags = [_tag("th", label, "left") for label in labels if has_labels]
        tags += [_tag(kind, cell, side) for cell, side in zip(cells, sides)]
        return f"<tr>{''.join(tags)}</tr>"

    body = [line(labels, "td", row) for labels, row in zip(_row_labels(frame.index, digits), rows)]
    width = len(corner) + len(columns)
    body += [f'<tr><td colspan="{width}" style="text-align:left">{html.escape(note)}</td></tr>' for note in notes]
    page = (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(caption)}</p><div style="overflow-x:auto">'
        f'<table class="dataframe"><thead>{line(corner, "th", columns)}</thead><tbody>{"".join(body)}</tbody></table>'
        "</div></div>"
    )
    text = pd.DataFrame(rows, frame.index, columns).to_string(index=has_labels) if rows else "(no rows)"
    numbers = (frame if values is None else values).select_dtypes("number").to_numpy(float, na_value=np.nan)
    _publish({"text/html": page, "text/plain": "\n".join([caption, text, *notes])}, numbers, tolerance)


def _digest(values: Any) -> list[float]:
    """A short series whole; of a long one, figures that do not change when its sign does."""
    array: np.ndarray = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan).ravel()
    array = array[np.isfinite(array)]
    return array.tolist() if len(array) <= 64 else [len(array), np.abs(array).mean(), array.std()]


def plotted_values(figure: Figure) -> list[float]:
    """What the figure's lines, points, bands, bars and images show."""
    series: list[Any] = []
    for ax in figure.axes:
        for line in ax.lines:
            series += list(np.asarray(line.get_xydata()).T)
        for collection in ax.collections:
            if isinstance(collection, PathCollection):
                series += list(np.asarray(collection.get_offsets()).T)
            elif collection.get_array() is not None:
                series.append(collection.get_array())
            elif paths := collection.get_paths():
                series += list(np.concatenate([path.vertices for path in paths]).T)
        series += [
            [*bar.get_xy(), bar.get_width(), bar.get_height()] for bar in ax.patches if isinstance(bar, Rectangle)
        ]
        series += [image.get_array() for image in ax.images]
    return [value for values in series for value in _digest(values)]


def show_figure(figure: Figure, caption: str, source: str, standin: bool, path: Path | None, tolerance: float) -> None:
    """Write the data's source under the figure, save it for print if there is a path, and show it."""
    footer = textwrap.fill(plain(source), int(figure.get_figwidth() * 17))
    figure.text(
        0.005,
        -0.012,
        footer,
        va="top",
        size=7.5,
        color=RED if standin else "#666666",
        weight="bold" if standin else None,
    )
    options: dict[str, Any] = {"format": "png", "bbox_inches": "tight", "metadata": {"Software": None}}
    if path:
        figure.savefig(path, dpi=200, **options)
    picture = io.BytesIO()
    figure.savefig(picture, dpi=130, **options)
    with Image.open(picture) as image:
        width = round(image.width * 0.75)
        if picture.getbuffer().nbytes > 200_000:  # photographs; 256 colours keep the notebook small
            reduced = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
            picture = io.BytesIO()
            reduced.save(picture, "png")
    bundle = {"image/png": b64encode(picture.getvalue()).decode(), "text/plain": f"{caption} {source}"}
    _publish(bundle, plotted_values(figure), tolerance, **{"image/png": {"width": width, "alt": caption}})
    show_plain(caption, tolerance)
    plt.close(figure)
