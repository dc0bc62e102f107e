"""Where the book is made from, and where it goes."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DESIGN = ROOT / "tools/site"  # Sphinx's settings, the styles and scripts, and the pages that only the book has
WORK = ROOT / "build/book-work"
PAGES = WORK / "pages"  # what Sphinx reads, laid out like the repository so that the same links work in both
FILES = WORK / "files"  # what goes into the site as it is
SITE = ROOT / "build/book"
ARCHIVE = "subspace-lab.zip"


def made(path: Path) -> Path:
    """The path, once its folder exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def from_page(page: str, file: str) -> str:
    """The relative address by which a page, such as "docs/data", reaches a file of the site."""
    return "../" * page.count("/") + file
