"""Prints the seconds that Table 1 on ORL takes in a live kernel, after each of two changes to a setting.

It runs in a checkout of any release, with that checkout's Python.
"""

import time

import jupytext
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

CHANGES = ['n_neighbors["orl"] = 12', 'n_components["orl"] = 40']  # the first concerns LLE, the second every method

notebook = jupytext.read("notebooks/huang_yin/3_3_1_vectors.py")
cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
settings = next(i for i, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", []))
table = next(i for i, cell in enumerate(cells) if 'caption = "Table 1.' in cell.source)
client = NotebookClient(notebook, kernel_name="python3")


def run_to_the_table(start: int, change: str) -> float:
    began = time.perf_counter()
    typed = new_code_cell(f'datasets = ["orl"]\n{change}')
    for cell in [*cells[start : settings + 1], typed, *cells[settings + 1 : table + 1]]:
        client.execute_cell(cell, 0)
    return time.perf_counter() - began


with client.setup_kernel():
    run_to_the_table(0, "")
    print(*(run_to_the_table(settings, change) for change in CHANGES))
