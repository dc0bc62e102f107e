"""`make book`: the committed notebooks and docs as one static site, with warnings as errors."""

import shutil
import sys

import nbformat
from sphinx.cmd.build import build_main

from subspace_lab.notebook.catalogue import ours
from subspace_lab.notebook.display import VALUES
from subspace_lab.places import ROOT

SOURCE, SITE = ROOT / "build/book-source", ROOT / "build/book"
PARTS = {
    "": ["notebooks/start_here"],
    "Huang & Yin": ["notebooks/huang_yin/*"],
    "Qiao, Zhang & Chen": ["notebooks/qiao/*"],
    "Beyond the papers": ["notebooks/beyond/*"],
    "Manual": ["docs/rerunning", "docs/your-data", "docs/teaching", "docs/*"],
}


def stage() -> None:
    """Copy the pages in the repository's own layout, so that the same links work on both."""
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    for folder in ("docs", "figures"):
        shutil.copytree(ROOT / folder, SOURCE / folder, ignore=shutil.ignore_patterns(".*"))
    for name, entry in ours().items():
        path, notebook = SOURCE / f"notebooks/{name}.ipynb", nbformat.read(entry.path.with_suffix(".ipynb"), 4)
        path.parent.mkdir(parents=True, exist_ok=True)
        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            output.get("data", {}).pop(VALUES, None)  # there for `make check`, with nothing to show
        nbformat.write(notebook, path)
    contents = ""
    for caption, pages in PARTS.items():
        options = [":hidden:", ":glob:", *([f":caption: {caption}"] if caption else [])]
        contents += "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])
    (SOURCE / "index.md").write_text((ROOT / "README.md").read_text(encoding="utf-8") + contents, encoding="utf-8")


if __name__ == "__main__":
    stage()
    status = build_main(
        ["-q", "-W", "--keep-going", "-c", str(ROOT / "tools/site"), str(SOURCE), str(SITE), *sys.argv[1:]]
    )
    print(f"The site is in {SITE}." if status == 0 else "The site has errors.")
    sys.exit(status)
