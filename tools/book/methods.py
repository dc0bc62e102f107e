"""Each method's usual spellings, and the section that explains it."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from sphinx.environment import BuildEnvironment

from tools.book.places import DESIGN


@dataclass(frozen=True)
class Method:
    """An entry of methods.toml."""

    page: str
    spellings: list[str]
    estimator: str = ""
    heading: str = ""

    def section(self, env: BuildEnvironment) -> tuple[str, str] | None:
        """The anchor and title of the page's first section that names it, or that has the words of `heading`."""
        names = "|".join(map(re.escape, [self.heading] if self.heading else self.spellings))
        _, *sections = env.metadata[self.page].get("myst_slugs", {"": ""}).values()
        for _, anchor, title in sections:
            if re.search(rf"\b({names})\b", title, re.IGNORECASE):
                return anchor, title
        return None


@cache
def methods() -> list[Method]:
    pages = tomllib.loads((DESIGN / "methods.toml").read_text(encoding="utf-8"))
    return [Method(f"notebooks/{name}", **entry) for name, entries in pages.items() for entry in entries]
