"""A researcher's own methods: found from `NAME=SOURCE:OBJECT`, and checked before any work starts."""

import ast
import re
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import ParameterGrid

from subspace_lab.errors import UsageError, unknown


class OwnMethod(NamedTuple):
    """An unfitted transformer, and the values to try for some of its parameters."""

    estimator: BaseEstimator
    grid: dict[str, list[Any]]


def own_method(name: str, given: Any) -> OwnMethod:
    """From an estimator, its class, or a pair of one of those and a grid."""
    estimator, grid = given if isinstance(given, tuple) and len(given) == 2 else (given, {})
    if not hasattr(estimator, "get_params"):
        raise UsageError(
            f"{name} is no estimator: {estimator!r} has no get_params. Give a scikit-learn transformer, its class, or "
            "a pair (estimator, grid). A class of your own should inherit from TransformerMixin and BaseEstimator."
        )
    try:
        estimator = clone(estimator() if isinstance(estimator, type) else estimator)
    except Exception as error:  # whatever its __init__ raises
        raise UsageError(f"{name} cannot be set up: {type(error).__name__}: {error}") from None
    _check_interface(name, estimator)
    return OwnMethod(estimator, _checked_grid(name, estimator, grid))


def _check_interface(name: str, estimator: BaseEstimator) -> None:
    reasons = {
        "fit": "It is fitted on the training samples by fit(X, y).",
        "transform": "It must map test samples that it was not fitted on, which fit_transform alone cannot do.",
        "fit_transform": "Let its class inherit from sklearn.base.TransformerMixin, before BaseEstimator.",
    }
    for needed, reason in reasons.items():
        if not hasattr(estimator, needed):
            raise UsageError(f"{name} has no {needed} method. {reason}")


def _checked_grid(name: str, estimator: BaseEstimator, grid: Any) -> dict[str, list[Any]]:
    try:
        [values] = ParameterGrid(grid).param_grid
    except (TypeError, ValueError) as error:
        raise UsageError(f'The grid of {name} should read {{"parameter": [values]}}: {error}') from None
    for parameter in values:
        if parameter not in estimator.get_params():
            raise unknown(f"parameter of {name} called", parameter, list(estimator.get_params()))
    return {parameter: list(options) for parameter, options in values.items()}


def _is_beside(file: Path, module: str, folder: Path) -> bool:
    return file.parent == folder or file.is_relative_to(folder / module.partition(".")[0])


def _from_file(path: Path) -> ModuleType:
    """A new import of the file as it is now. Files beside it can be imported from it."""
    name = f"own_{path.stem}"
    spec = util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = util.module_from_spec(spec)
    before = set(sys.modules)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # a .pyc could be stale after a quick edit
    finally:
        sys.path.remove(str(path.parent))
    for new in [name, *(set(sys.modules) - before)]:  # workers have no such files, so the code travels with the task
        file = getattr(sys.modules[new], "__file__", None)
        if file and _is_beside(Path(file), new, path.parent):
            cloudpickle.register_pickle_by_value(sys.modules[new])
    return module


def _imported(name: str, source: str) -> ModuleType:
    path = Path(source).expanduser()
    if not source.endswith(".py") and Path(f"{source}.py").is_file():
        path = Path(f"{source}.py")
    if path.suffix == ".py" and not path.is_file():
        raise UsageError(f"{name}: there is no file {source}.")
    try:
        return _from_file(path.resolve()) if path.suffix == ".py" else import_module(source)
    except (Exception, SystemExit) as error:  # whatever the user's code raises
        raise UsageError(f"{name}: {source} cannot be imported: {type(error).__name__}: {error}") from None


def _parts(text: str) -> tuple[str, str, str, dict[str, Any]]:
    """NAME, SOURCE and OBJECT, and the settings in any brackets behind that."""
    expected = f"The method {text!r} should read NAME=SOURCE:OBJECT, such as mine=my_file.py:MyReducer"
    found = re.fullmatch(r"\s*([^=]*[^=\s])\s*=\s*(.+?):(\w+)(\(.*\))?\s*", text)
    if not found:
        raise UsageError(f"{expected}.")
    name, source, attribute, brackets = found.groups("()")
    try:
        call = ast.parse(attribute + brackets, mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise SyntaxError
        return name, source, attribute, {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError):
        raise UsageError(f"{expected}, or with plain values by name: MyReducer(alpha=0.1, kind='heat').") from None


def with_settings(text: str, settings: Mapping[str, Any]) -> str:
    """The text for the same method with some more of its parameters set."""
    name, source, attribute, given = _parts(text)
    arguments = ", ".join(f"{parameter}={value!r}" for parameter, value in (given | dict(settings)).items())
    return f"{name}={source}:{attribute}({arguments})"


def load_methods(texts: Sequence[str], taken: Sequence[str] = ()) -> Mapping[str, OwnMethod]:
    """The methods that texts like "mine=my_file.py:MyReducer" name. SOURCE is a .py file or a module.

    A setting in brackets, as in "MyReducer(alpha=0.1)", becomes that parameter's only value in the grid.
    """
    found: dict[str, OwnMethod] = {}
    modules: dict[str, ModuleType] = {}
    for text in texts:
        name, source, attribute, settings = _parts(text)
        if name in found or name in taken:
            raise UsageError(f"There is already a method called {name}. Give yours another name.")
        if source not in modules:
            modules[source] = _imported(name, source)
        if not hasattr(modules[source], attribute):
            public = [word for word in dir(modules[source]) if not word.startswith("_")]
            raise unknown(f"object in {source} called", attribute, public)
        estimator, grid = own_method(name, getattr(modules[source], attribute))
        fixed = {parameter: [value] for parameter, value in settings.items()}
        found[name] = own_method(name, (estimator, grid | fixed))
    return found
