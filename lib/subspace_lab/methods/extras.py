"""The packages that only an extra installs."""

from importlib.util import find_spec

from subspace_lab.errors import UsageError

EXTRAS = {"modern": ("umap", "openTSNE"), "pretrained": ("transformers", "torch")}


def lacking(extra: str) -> str:
    """What to do to get an extra. Empty if it is installed."""
    if all(find_spec(package) for package in EXTRAS[extra]):
        return ""
    return f"needs the `{extra}` extra: pip install '.[{extra}]' in the checkout"


def check_installed(extra: str, who: str) -> None:
    if advice := lacking(extra):
        raise UsageError(f"{who} {advice}.")
