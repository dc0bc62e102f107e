"""An executed notebook as one page for a reader: the answer first, no code, and nothing fetched from a network."""

from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

_TEMPLATE = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}<style>main { max-width: 62em; margin: auto }</style>{% endblock %}
"""


def write_report(source: Path, target: Path) -> str:
    """Returns the sentence that the cell tagged "answer" shows. Cells tagged "notebook-only" are left out."""
    notebook = nbformat.read(source, 4)
    cells = [cell for cell in notebook.cells if "notebook-only" not in cell.metadata.get("tags", [])]
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    [shown] = [cell.outputs[0].data["text/markdown"] for cell in cells if "answer" in cell.metadata.get("tags", [])]
    title, _, cells[0].source = cells[0].source.partition("\n")
    notebook.cells = [nbformat.v4.new_markdown_cell(f"{title}\n\n{shown}", id="answer"), *cells]
    notebook.metadata.title = title.lstrip("# ")
    exporter = HTMLExporter(raw_template=_TEMPLATE, exclude_input=True, exclude_output_prompt=True)
    target.write_text(exporter.from_notebook_node(notebook)[0], encoding="utf-8")
    return shown.strip("*> ")
