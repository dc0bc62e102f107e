"""Cache keys that change with anything that can change a result, and with nothing else."""

import ast
import dataclasses
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np
from sklearn.base import BaseEstimator

_PACKAGE = Path(__file__).parents[1]


@cache
def _source_digest(path: Path) -> str:
    """Of a file's code, without comments, docstrings or layout."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()


@cache
def library_digest() -> str:
    """Of methods/, experiments/ and the versions of the numerical packages."""
    sources = [
        _source_digest(path) for part in ("methods", "experiments") for path in sorted((_PACKAGE / part).glob("*.py"))
    ]
    return joblib.hash([sources, [version(name) for name in ("numpy", "scipy", "scikit-learn", "numba")]])


library_digest()  # now, while the files on disk are still the code that was imported


def _settled(module_name: str | None) -> str | None:
    """What pins down a module of this library or of an installed package; None for the user's own code."""
    file = getattr(sys.modules.get(module_name or ""), "__file__", None)
    if module_name in sys.builtin_module_names or module_name == "numpy":
        return ""
    if not file or module_name == "__main__":
        return None
    if Path(file).is_relative_to(_PACKAGE):
        return _source_digest(Path(file))
    if "site-packages" in Path(file).parts or Path(file).is_relative_to(sysconfig.get_path("stdlib")):
        return str(getattr(sys.modules[str(module_name).partition(".")[0]], "__version__", ""))
    return None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


class Fingerprints:
    """Digests of data, estimators and functions. Code from a notebook counts with all the globals it uses.

    An array is read once per instance, so an instance must not outlive a change to the data.
    """

    def __init__(self) -> None:
        self._arrays: dict[int, tuple[np.ndarray, str]] = {}

    def __call__(self, *things: Any) -> str:
        return hashlib.sha256(repr([library_digest(), self._describe(things, ())]).encode()).hexdigest()

    def _describe(self, thing: Any, within: tuple[int, ...]) -> Any:
        if id(thing) in within:
            return "itself"
        inner = partial(self._describe, within=(*within, id(thing)))
        if isinstance(thing, np.generic):
            return inner(thing.item())
        if thing is None or isinstance(thing, str | bytes | int | float):
            return thing
        if isinstance(thing, np.ndarray):
            if id(thing) not in self._arrays:
                self._arrays[id(thing)] = thing, joblib.hash(thing, coerce_mmap=True)
            return self._arrays[id(thing)][1]
        if isinstance(thing, list | tuple | range):
            return [inner(item) for item in thing]
        if isinstance(thing, set | frozenset):
            return sorted(repr(inner(item)) for item in thing)
        if isinstance(thing, dict):
            return [(inner(key), inner(value)) for key, value in thing.items()]
        return inner(self._parts(thing))

    def _parts(self, thing: Any) -> Any:
        """The plainer things that this one is made of."""
        if isinstance(thing, BaseEstimator):
            return type(thing), thing.get_params(deep=False)
        if isinstance(thing, ModuleType):
            settled, file = _settled(thing.__name__), getattr(thing, "__file__", None)
            return thing.__name__, Path(file).read_bytes() if settled is None and file else settled
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
        if isinstance(thing, type | FunctionType) and (settled := _settled(thing.__module__)) is not None:
            if "<locals>" not in thing.__qualname__ or isinstance(thing, type):
                return thing.__module__, thing.__qualname__, settled
            return thing.__code__, [cell.cell_contents for cell in thing.__closure__ or ()], settled
        if isinstance(thing, FunctionType):
            used = {name: thing.__globals__[name] for name in _names(thing.__code__) if name in thing.__globals__}
            enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
            return thing.__code__, thing.__defaults__, thing.__kwdefaults__, enclosed, used
        if isinstance(thing, type):
            own = {
                name: member
                for name, member in vars(thing).items()
                if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_", "_sklearn_", "set_"))
            }
            return thing.__qualname__, thing.__bases__, own
        if isinstance(thing, partial):
            return thing.func, thing.args, thing.keywords
        if isinstance(thing, MethodType):
            return thing.__func__, thing.__self__
        if isinstance(thing, property):
            return thing.fget
        if hasattr(thing, "__wrapped__"):  # static and class methods, cached and compiled functions
            return thing.__wrapped__
        if dataclasses.is_dataclass(thing) or (_settled(type(thing).__module__) is None and hasattr(thing, "__dict__")):
            return type(thing), vars(thing)
        return joblib.hash(thing, coerce_mmap=True)
