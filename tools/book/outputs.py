"""Stored outputs as the book shows them: described pictures, sliders that fit a phone, and tables with their CSV."""

import hashlib
import io
from base64 import b64decode
from html import escape

import pandas as pd
from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from nbformat.v4 import new_output
from PIL import Image

from subspace_lab.notebook.display import VALUES
from subspace_lab.notebook.explorable import SLIDER, Explorable
from subspace_lab.report.tables import write_table
from tools.book.places import FILES, from_page, made


class PageOutputs:
    """Converts the outputs of one page, and writes the files that they refer to."""

    def __init__(self, page: str) -> None:
        self.page, self.n_tables = page, 0

    def of_cell(self, outputs: list[NotebookNode]) -> list[NotebookNode]:
        shown, caption = [], None
        for output in outputs:
            data = output.get("data", {})
            data.pop(VALUES, None)  # there for `make check`, with nothing to show
            if caption and data.get("text/plain") == caption:  # it is under its picture already
                continue
            caption, html = None, ""
            if SLIDER in data:
                explorable = Explorable.read(data)
                caption, html = explorable.caption, self._slider(explorable)
            elif "image/png" in data:
                about = output.metadata.get("image/png", {})
                caption = about.get("alt", "")
                html = _figure(self._picture(data["image/png"], caption, about.get("width")), caption)
            elif "<table" in data.get("text/html", ""):
                html = self._with_csv(data["text/html"])
            shown.append(new_output("display_data", {"text/html": html}) if html else output)
        return shown

    def _picture(self, png: str, alt: str, width: int | None) -> str:
        """It links to its own file, which a phone can enlarge. Its size is given, so that the page does not jump."""
        content = b64decode(png)
        file = f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.png"
        made(FILES / file).write_bytes(content)
        with Image.open(io.BytesIO(content)) as image:
            width = width or image.width
            height = round(width * image.height / image.width)
        address = from_page(self.page, file)
        return (
            f'<a class="picture" href="{address}">'
            f'<img src="{address}" alt="{escape(alt)}" width="{width}" height="{height}"></a>'
        )

    def _slider(self, explorable: Explorable) -> str:
        """site.js makes it move. Without scripts, the first frame shows alone."""
        label, values, start = escape(explorable.label), explorable.values, explorable.start
        frames = [
            f'<div data-value="{escape(value)}"{"" if i == start else " hidden"}>'
            f"{self._picture(explorable.frames[i], explorable.alt(i), explorable.width)}</div>"
            for i, value in enumerate(values)
        ]
        control = (
            f"<label><span>Drag to change {label}: <output>{escape(values[start])}</output></span>"
            f'<input type="range" min="0" max="{len(values) - 1}" value="{start}" autocomplete="off" '
            f'aria-label="{label}"></label>'
        )
        return _figure(f'<div class="slider">{control}{"".join(frames)}</div>', explorable.caption)

    def _with_csv(self, html: str) -> str:
        self.n_tables += 1
        file = f"tables/{self.page.removeprefix('notebooks/')}-{self.n_tables}.csv"
        write_table(as_frame(html), made(FILES / file))
        return f'{html}<p class="csv"><a href="{from_page(self.page, file)}" download>This table as CSV</a></p>'


def _figure(content: str, caption: str) -> str:
    return f'<figure class="result">{content}<figcaption>{escape(caption)}</figcaption></figure>'


def as_frame(html: str) -> pd.DataFrame:
    """The text of a table's cells. A table that was split to fit the page is put together again."""
    parts: dict[str, pd.DataFrame] = {}
    for table in BeautifulSoup(html, "html.parser").find_all("table"):
        header, *rows = [[cell.get_text(" ", strip=True) for cell in row(["th", "td"])] for row in table("tr")]
        frame, title = pd.DataFrame(rows, columns=header), _title(table)
        if title.endswith("(continued)"):
            last, n_labels = list(parts)[-1], len(table.tbody.tr("th"))
            parts[last] = pd.concat([parts[last], frame.iloc[:, n_labels:]], axis=1)
        else:
            parts[title] = frame
    if list(parts) == [""]:
        return parts[""]
    return pd.concat(parts, names=["part"]).reset_index(level="part").fillna("")


def _title(table: Tag) -> str:
    """The bold line above one of several tables."""
    above = table.parent.find_previous_sibling()
    return above.b.get_text() if above and above.name == "p" and above.b else ""
