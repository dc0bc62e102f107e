"""The `subspace-lab` command, and the papermill runner behind it."""

import sys

# nbformat imports jsonschema, which imports this if it can, and that takes over a second. It checks IRIs, and a
# notebook's schema has none. None in `sys.modules` is Python's way to say that a module is not there.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
