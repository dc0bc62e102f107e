"""An executed notebook as one page for a reader: the answer first, no code, and nothing fetched from a network."""

import html
import re
from pathlib import Path

import nbformat
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

from subspace_lab.notebook.catalogue import is_tagged

# Cells wrap, whatever the notebook asks for, so that no table is cut off on a phone or on paper.
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; margin: 0 auto; padding: 0 12px 3em; max-width: 50em }
h1 { font-size: 1.6em; line-height: 1.2 }
h2 { font-size: 1.25em; margin-top: 1.8em; break-after: avoid }
p, h1 { overflow-wrap: anywhere }
header { background: #f3f3f3; border-left: 4px solid #222; padding: 1px 1em }
header p:nth-child(2) { font-weight: bold }
table { border-collapse: collapse; font-size: 14px; margin-bottom: 1.5em }
th, td { padding: 3px 8px; border-bottom: 1px solid #ddd; vertical-align: top; white-space: normal !important }
.long { overflow-wrap: anywhere; min-width: 6em }
.anchor-link { display: none }
tbody th { font-weight: normal }
tr, img, pre { break-inside: avoid }
img { display: block; max-width: 100%; margin: 1em 0 0 }
pre { background: #f3f3f3; padding: 1em; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
@media (max-width: 600px) { table { font-size: 12px } th, td { padding: 3px 4px } }
@media print { body { font-size: 11pt; max-width: none } table { font-size: 9pt } }
"""


def _breakable(page: str) -> str:
    """Lets a cell with a long name break anywhere. It would otherwise push its table off the page."""
    return re.sub(r"<(t[hd])( [^>]*>(?:<b>)?[^<]*?[^\s<]{16})", r'<\1 class="long"\2', page)


def _output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return f"<pre>{html.escape(output.text)}</pre>" if output.name == "stdout" else ""
    if "image/png" in output.data:
        shown = output.metadata["image/png"]
        source = f"data:image/png;base64,{output.data['image/png']}"
        return f'<img src="{source}" alt="{html.escape(shown["alt"])}" width="{round(1.2 * shown["width"])}">'
    if "text/html" in output.data:
        return _breakable(output.data["text/html"])
    return markdown2html(output.data.get("text/markdown", ""))


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return markdown2html(cell.source)
    return "\n".join(map(_output, cell.get("outputs", [])))


def write_report(source: Path, target: Path) -> str:
    """Returns the answer: the second paragraph of the cell tagged "answer", which moves to the top of the page.

    Cells tagged "notebook-only" are left out.
    """
    cells = [cell for cell in nbformat.read(source, 4).cells if not is_tagged(cell, "notebook-only")]
    [answer] = [cell for cell in cells if is_tagged(cell, "answer")]
    heading, _, cells[0].source = cells[0].source.partition("\n")
    title = html.escape(heading.lstrip("# "))
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>",
        f"<main>\n<h1>{title}</h1>\n<header>{_cell(answer)}</header>",
        *(_cell(cell) for cell in cells if cell is not answer),
        "</main>\n</html>\n",
    ]
    target.write_text("\n".join(lines), encoding="utf-8")
    return answer.outputs[1].data["text/plain"]
