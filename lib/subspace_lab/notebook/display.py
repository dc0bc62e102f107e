"""Tables, figures and text as notebook outputs that also carry their numbers, for checking a rerun against."""

import html
import io
from base64 import b64encode
from collections.abc import Sequence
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

from subspace_lab.report.export import PNG, save_for_print, write_credit
from subspace_lab.report.tables import Strong, as_text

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


def _tag(name: str, text: str, side: str) -> str:
    inner = f"<b>{html.escape(text)}</b>" if isinstance(text, Strong) else html.escape(text)
    wrap = "" if name == "th" or len(text) > 30 else ";white-space:nowrap"
    return f'<{name} style="text-align:{side}{wrap}">{inner}</{name}>'


def show_table(frame: pd.DataFrame, caption: str, values: pd.DataFrame | None, digits: int, tolerance: float) -> None:
    """Every row of `frame`, with all text escaped. `values` holds the numbers behind cells that are text."""
    table, notes = as_text(frame, digits), frame.attrs.get("notes", [])

    def line(cells: list[str], n_headings: int) -> str:
        tags = [_tag("th" if j < n_headings else "td", cell, table.sides[j]) for j, cell in enumerate(cells)]
        return f"<tr>{''.join(tags)}</tr>"

    width = len(table.header)
    body = [line(row, table.n_labels) for row in table.rows]
    body += [f'<tr><td colspan="{width}" style="text-align:left">{html.escape(note)}</td></tr>' for note in notes]
    page = (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(caption)}</p><div style="overflow-x:auto">'
        f'<table class="dataframe"><thead>{line(table.header, width)}</thead><tbody>{"".join(body)}</tbody></table>'
        "</div></div>"
    )
    text = pd.DataFrame(table.rows, columns=table.header).to_string(index=False) if table.rows else "(no rows)"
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


def show_figure(
    figure: Figure,
    caption: str,
    source: str,
    standin: bool,
    path: Path | None,
    tolerance: float,
    for_print: Sequence[Path] = (),
) -> None:
    """Write the data's source under the figure, save it if there is a path, and show it."""
    write_credit(figure, source, standin)
    if path:
        figure.savefig(path, dpi=200, **PNG)
    picture = io.BytesIO()
    figure.savefig(picture, dpi=130, **PNG)
    with Image.open(picture) as image:
        width = round(image.width * 0.75)
        if picture.getbuffer().nbytes > 200_000:  # photographs; 256 colours keep the notebook small
            reduced = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
            picture = io.BytesIO()
            reduced.save(picture, "png")
    bundle = {"image/png": b64encode(picture.getvalue()).decode(), "text/plain": f"{caption} {source}"}
    _publish(bundle, plotted_values(figure), tolerance, **{"image/png": {"width": width, "alt": caption}})
    show_plain(caption, tolerance)
    if for_print:
        save_for_print(figure, for_print)
    plt.close(figure)
