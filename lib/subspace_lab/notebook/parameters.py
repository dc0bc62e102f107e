"""Finds the notebooks, reads their parameters cells, and checks values against them."""

import ast
import builtins
import re
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pydantic
import yaml

from subspace_lab.errors import UsageError, unknown
from subspace_lab.notebook import kinds
from subspace_lab.places import NOTEBOOKS


def _describe(annotation: Any) -> str:
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        limits = [limit for extra in args[1:] for limit in getattr(extra, "metadata", [])]
        signs = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}
        bounds = [
            f"{sign} {getattr(limit, key)}" for limit in limits for key, sign in signs.items() if hasattr(limit, key)
        ]
        if names := getattr(getattr(args[-1], "func", None), "args", None):
            return f"{', '.join(names[0])} or a path"
        return " ".join([_describe(args[0]), " and ".join(bounds)]).strip()
    if origin is typing.Literal:
        return " | ".join(args)
    if origin in (list, dict):
        return f"list of {_describe(args[0])}" if origin is list else "{data set: value}"
    words = {int: "whole number", float: "number", bool: "true | false", str: "text", type(None): "none"}
    return ", or ".join(map(_describe, args)) if args else words[annotation]


@dataclass(frozen=True)
class Parameter:
    """A line `name: Type = default` of a parameters cell. Its meaning is the comment beside or above it."""

    name: str
    annotation: Any
    default: Any
    meaning: str

    @property
    def kind(self) -> str:
        return _describe(self.annotation)

    def check(self, value: Any, strict: bool = True) -> Any:
        try:
            return pydantic.TypeAdapter(self.annotation).validate_python(value, strict=strict)
        except pydantic.ValidationError as error:
            reasons = [f" ({e['ctx']['error']})" for e in error.errors() if e["type"] == "value_error"]
            raise UsageError(
                f"{self.name}={value!r} is not possible{''.join(reasons[:1])}. Expected: {self.kind}."
            ) from None

    def parse(self, text: str) -> Any:
        """A value as typed on a command line: 3, 1e-3, false, none, [3,5], 3,5 or {orl: 10}."""
        if self.kind == "text":
            return self.check(text)
        if self.kind.startswith("list") and not text.lstrip().startswith("[") and text.lower() not in ("none", "null"):
            return self.check(
                [text] if Path(text).exists() else [part.strip() for part in text.split(",")], strict=False
            )
        if text.lstrip().startswith("{"):
            text = re.sub(r"[:=]\s*(?=[^,:=]*[,}])", ": ", text)  # YAML needs the space in {orl:10}
        try:
            value = yaml.load(text, yaml.BaseLoader)  # everything stays text until the type says otherwise
        except yaml.YAMLError:
            value = text
        return self.check(None if text.lower() in ("none", "null") else value, strict=False)


def source_of(name: str) -> Path:
    return NOTEBOOKS / f"{name}.py"


def title_of(name: str) -> str:
    heading = re.search(r"^# # (.+)", source_of(name).read_text(encoding="utf-8"), re.MULTILINE)
    return heading[1] if heading else ""


def parameters_of(name: str) -> dict[str, Parameter]:
    text = source_of(name).read_text(encoding="utf-8")
    cell = re.search(r'^# %%[^\n]*"parameters"[^\n]*\n(.*?)(?=^# %%|\Z)', text, re.MULTILINE | re.DOTALL)
    source = cell[1] if cell else ""
    lines, found = source.splitlines(), {}
    for node in ast.parse(source).body:
        if not (isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value):
            raise UsageError(f"In {name}, `{ast.unparse(node)}` should read `name: Type = literal`.")
        above = lines[node.lineno - 2] if node.lineno > 1 and lines[node.lineno - 2].startswith("# ") else ""
        meaning = lines[node.lineno - 1].partition("  # ")[2] or above[2:]
        annotation = eval(ast.unparse(node.annotation), {**vars(builtins), **vars(kinds)})
        found[node.target.id] = Parameter(node.target.id, annotation, ast.literal_eval(node.value), meaning)
    return found


def all_notebooks() -> list[str]:
    """In reading order, except that those which read other notebooks' tables come last."""
    paths = [path for pattern in ("*.py", "*/*.py") for path in NOTEBOOKS.glob(pattern)]
    names = [path.relative_to(NOTEBOOKS).with_suffix("").as_posix() for path in paths]
    names = [name for name in names if not name.startswith(("assignments/", "."))]
    place = {"beyond": 1, "start_here": 2}
    return sorted(
        names,
        key=lambda name: (place.get(name.partition("/")[0], 0), "results_dir" in parameters_of(name), name),
    )


def select(wanted: list[str]) -> list[str]:
    """Notebooks by name or folder. With none: both papers, the second look and start_here."""
    names, chosen = all_notebooks(), set()
    if not wanted:
        return [name for name in names if name != "beyond/your_data"]
    for typed in wanted:
        item = re.sub(r"^(\./)?notebooks/|(\.py|\.ipynb|/)$", "", typed.replace("\\", "/"))
        if not (found := [name for name in names if item in (name, name.partition("/")[0])]):
            raise unknown("notebook", typed, names)
        chosen.update(found)
    return [name for name in names if name in chosen]
