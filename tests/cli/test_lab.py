import nbformat

from subspace_lab.cli.lab import fill
from subspace_lab.notebook.catalogue import ours


def test_the_working_copy_keeps_edits_and_replaces_only_what_is_gone(tmp_path):
    assert fill(tmp_path) == len(ours()) == len([path for path in tmp_path.rglob("*") if path.is_file()])
    edited, deleted = tmp_path / "qiao/2_methods.ipynb", tmp_path / "start_here.ipynb"
    edited.write_text("mine")
    deleted.unlink()
    assert fill(tmp_path) == 1
    assert edited.read_text() == "mine"
    assert any(cell.get("outputs") for cell in nbformat.read(deleted, 4).cells)
