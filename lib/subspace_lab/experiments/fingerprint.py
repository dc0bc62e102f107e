"""Cache keys that change with anything that can change a result. What cannot be keyed for certain gets no key.

Code counts in one of three ways. This library counts by its files, with every file that they import. The numerical
packages count by their versions. The user's own code counts as it is in memory, with all the globals that it uses.
"""

import ast
import dis
import hashlib
import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, reduce
from importlib.metadata import PackageNotFoundError, version
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np
from scipy import special

from subspace_lab.methods.sharing import array_digest
from subspace_lab.places import LIBRARY_AT_IMPORT, PACKAGE

LIBRARY = "subspace_lab"
VERSIONED = ("numpy", "scipy", "sklearn", "pandas", "numba", "PIL")
OF_EXTRAS = {  # the further packages on which two of the library's modules stand
    f"{LIBRARY}.methods.modern": ("umap-learn", "pynndescent", "openTSNE"),
    f"{LIBRARY}.methods.pretrained": ("transformers", "torch"),
}
# Packages whose answers depend on their arguments alone, apart from the names in LOOKS_OUTSIDE.
PURE = re.compile(
    r"numpy|scipy|sklearn|pandas|builtins|abc|bisect|collections|contextlib|copy|copyreg|dataclasses|enum|functools"
    r"|heapq|itertools|math|numbers|operator|reprlib|statistics|typing|warnings"
)
LOOKS_OUTSIDE = re.compile(
    r"open|open_memmap|memmap|load|loadtxt|loadmat|loadarff|fromfile|fromregex|genfromtxt|(mm|hb_)?read"
    r"|(load|read|fetch)_\w+|fetch|DataSource|ExcelFile|HDFStore|netcdf_file|FortranFile"
    r"|input|eval|exec|globals|__import__|now|today"
)


class Uncertain(Exception):
    """Something cannot be keyed. The message goes on from "not cached, because"."""


def _digest(description: Any) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()


# Whose code is it?


class Owner(Enum):
    LIBRARY = auto()
    PURE_PACKAGE = auto()
    OTHER_PACKAGE = auto()
    USER = auto()  # a notebook, a script, a module beside it, or an editable install


def _owner(module: str) -> Owner:
    package = module.partition(".")[0]
    if package == LIBRARY:
        return Owner.LIBRARY
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    if package == "__main__" or not (package in sys.builtin_module_names or _is_installed(file)):
        return Owner.USER
    return Owner.PURE_PACKAGE if PURE.fullmatch(package.lstrip("_")) else Owner.OTHER_PACKAGE


@cache
def _is_installed(file: str) -> bool:
    """Whether a module's file is compiled, is part of Python, or was put in place by an installer."""
    path = Path(file)
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or path.suffix in (".so", ".pyd") or path.is_relative_to(Path(os.__file__).parent)


def _home(function: FunctionType) -> str:
    """The module in which a function was written. Its `__module__` may be copied from a function that it wraps."""
    return function.__globals__.get("__name__", "__main__")


# The library's files


def _module_name(path: Path) -> str:
    return ".".join([LIBRARY, *path.relative_to(PACKAGE).with_suffix("").parts]).removesuffix(".__init__")


_FILES = {_module_name(path): path for path in LIBRARY_AT_IMPORT if path.suffix == ".py"}
_edited: set[Path] = set()  # undoing an edit does not undo a reload, so a file stays in here


@cache
def _code(source: bytes) -> ast.Module:
    """A file's code, without comments, docstrings or layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return tree


@cache
def _file_digest(suffix: str, content: bytes) -> str:
    return _digest(ast.dump(_code(content)) if suffix == ".py" else content)


@cache
def _imports(module: str) -> list[tuple[str, ast.alias]]:
    """Every `from source import name` in a library file, also inside functions. `import a.b` counts as `a.b` and *."""
    package = module if _FILES[module].stem == "__init__" else module.rpartition(".")[0]
    found = []
    for node in ast.walk(_code(LIBRARY_AT_IMPORT[_FILES[module]])):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            found += [(source, alias) for alias in node.names]
        elif isinstance(node, ast.Import):
            found += [(alias.name, ast.alias("*")) for alias in node.names]
    return found


@cache
def _reached(module: str, name: str) -> frozenset[str]:
    """The library's modules on which `module.name` can depend; with the name *, anything in or below the module."""
    seen: set[tuple[str, str]] = set()
    waiting = [(module, name)]
    while waiting:
        module, name = step = waiting.pop()
        if step in seen or _owner(module) is not Owner.LIBRARY:
            continue
        seen.add(step)
        if module not in _FILES:  # a name that is forwarded
            return frozenset(_FILES)
        imports = _imports(module)
        passed_on = [(source, alias.name) for source, alias in imports if (alias.asname or alias.name) == name != "*"]
        if f"{module}.{name}" in _FILES:
            waiting += [(f"{module}.{name}", "*"), *passed_on]
        elif passed_on and _FILES[module].stem == "__init__":  # the package's other names do not matter
            waiting += passed_on
        elif any(source == "importlib" for source, _ in imports):  # it can import anything
            return frozenset(_FILES)
        else:
            waiting += [(source, alias.name) for source, alias in imports]
        if name == "*":
            waiting += [(below, "*") for below in _FILES if below.startswith(f"{module}.")]
    return frozenset(module for module, _ in seen)


def read_library() -> None:
    """Parse all the library's files now, and not when a key first needs them."""
    for module, path in _FILES.items():
        _imports(module)
        _file_digest(path.suffix, LIBRARY_AT_IMPORT[path])


@cache
def _files_of(modules: frozenset[str]) -> list[Path]:
    """The modules' files, and the tables that ship in or below their folders."""
    code = [_FILES[module] for module in sorted(modules) if module in _FILES]
    folders = {path.parent for path in code} - {PACKAGE}
    tables = [path for path in LIBRARY_AT_IMPORT if path.suffix == ".csv" and not folders.isdisjoint(path.parents)]
    return code + sorted(tables)


@cache
def _version(package: str) -> str | None:
    """Without importing it, which can take seconds."""
    try:
        return version(package)
    except PackageNotFoundError:
        return None


def library_digest(modules: frozenset[str]) -> str:
    """Of these modules of the library as this process imported them, and of the versions of what they stand on."""
    digests = []
    for path in _files_of(modules):
        digests.append(_file_digest(path.suffix, LIBRARY_AT_IMPORT[path]))
        try:
            if _file_digest(path.suffix, path.read_bytes()) != digests[-1]:
                _edited.add(path)
        except (OSError, SyntaxError):
            _edited.add(path)
        if path in _edited:
            raise Uncertain(f"the library's {path.name} was edited after it was imported (restart Python)")
    versions = [pkgutil.resolve_name(f"{package}:__version__") for package in VERSIONED]
    versions += [_version(package) for module in sorted(modules) for package in OF_EXTRAS.get(module, ())]
    return _digest([digests, versions, sys.version_info[:2]])


def _check_not_patched(module: str) -> None:
    """The file stands for the module only while nobody has assigned to its constants, functions or methods."""
    if module not in sys.modules or module not in _FILES:
        return
    members = vars(sys.modules[module])
    patched = [name for name, member in members.items() if _holds_users_code(member)]
    for statement in _code(LIBRARY_AT_IMPORT[_FILES[module]]).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if name.isupper() and _differs(members.get(name), value):
                    patched.append(name)
    if patched:
        raise Uncertain(f"{module}.{patched[0]} was changed after it was imported")


def _differs(value: Any, written: ast.expr) -> bool:
    try:
        literal = ast.literal_eval(written)
    except ValueError:
        return False
    return type(value) is not type(literal) or value != literal


def _holds_users_code(thing: Any) -> bool:
    if isinstance(thing, type) and _owner(thing.__module__) is Owner.LIBRARY:
        return any(_holds_users_code(member) for member in vars(thing).values() if isinstance(member, FunctionType))
    if not isinstance(thing, type | FunctionType):
        return False
    home = _home(thing) if isinstance(thing, FunctionType) else thing.__module__
    return home in sys.modules and _owner(home) is Owner.USER


# Data, estimators and the user's code


@dataclass(frozen=True)
class Fingerprint:
    """A key, and what a worker needs so that it runs the very code that was keyed."""

    key: str
    library_modules: frozenset[str]
    library_digest: str
    user_modules: frozenset[str]


class Fingerprints:
    """Keys of data, estimators and functions. Raises `Uncertain` for what cannot be keyed.

    An array or a file is read once per instance, so an instance must not outlive a change to either.
    """

    def __init__(self) -> None:
        self._arrays: dict[int, tuple[np.ndarray, str]] = {}
        self._libraries: dict[frozenset[str], str] = {}

    def __call__(self, *things: Any) -> Fingerprint:
        walk = _Walk(self._arrays)
        try:
            description = walk.describe(things)
        except Uncertain:
            raise
        except Exception as error:  # an object may do anything when it is asked for its state
            raise Uncertain(f"it holds something that cannot be inspected ({error})") from error
        modules = frozenset(walk.library_modules)
        if modules not in self._libraries:
            digest = library_digest(modules)
            for module in sorted(modules):
                _check_not_patched(module)
            self._libraries[modules] = digest
        library = self._libraries[modules]
        return Fingerprint(_digest([library, description]), modules, library, frozenset(walk.user_modules))


class _Walk:
    """Turns a thing into nested lists of plain values, and notes the modules that it meets on the way."""

    def __init__(self, arrays: dict[int, tuple[np.ndarray, str]]) -> None:
        self.library_modules = set(_reached(f"{LIBRARY}.experiments.tasks", "run"))
        self.user_modules: set[str] = set()
        self._arrays = arrays
        self._met: dict[int, tuple[Any, int]] = {}  # holds on to each thing, so that its id is not used again

    def describe(self, thing: Any) -> Any:
        kind = type(thing)
        if kind is str and _names_a_file(thing):
            raise Uncertain(f"it names the file {thing}, which may change")
        if thing is None or thing is ... or kind in (bool, int, float, complex, str, bytes, range):
            return thing
        if isinstance(thing, np.generic | np.dtype):
            return joblib.hash(thing)
        if kind in (np.ndarray, np.memmap) and not thing.dtype.hasobject:
            if id(thing) not in self._arrays:
                self._arrays[id(thing)] = thing, array_digest(thing)
            return ["array", self._arrays[id(thing)][1]]
        if kind in (tuple, list):
            return [kind.__name__, *map(self.describe, thing)]
        if kind in (set, frozenset):
            return [kind.__name__, *sorted(repr(self.describe(item)) for item in thing)]
        if kind in (dict, MappingProxyType):
            return ["dict", *map(self.describe, thing.items())]
        if name := self._public_name(thing):
            return ["name", name]
        if id(thing) in self._met:
            return ["again", self._met[id(thing)][1]]
        self._met[id(thing)] = thing, len(self._met)
        return ["object", kind.__name__, self.describe(self._parts(thing))]

    def _meet(self, module: str, name: str) -> Owner:
        owner = _owner(module)
        if owner is Owner.OTHER_PACKAGE:
            raise Uncertain(f"it uses {module.partition('.')[0]}, which may depend on more than its arguments")
        if owner is Owner.LIBRARY:
            if module not in _FILES and getattr(sys.modules.get(module), "__file__", None):
                raise Uncertain(f"{module} was added after the library was imported (restart Python)")
            self.library_modules |= _reached(module, name)
        if owner is Owner.USER:
            self.user_modules.add(module)
        return owner

    def _public_name(self, thing: Any) -> str | None:
        """The name of a module, class or function for which the library's files or a package's version can stand."""
        if isinstance(thing, ModuleType):
            return None if self._meet(thing.__name__, "*") is Owner.USER else thing.__name__
        if isinstance(thing, np.ufunc):
            module, name = "numpy" if hasattr(np, thing.__name__) else special.__name__, thing.__name__
        else:
            module, name = getattr(thing, "__module__", ""), getattr(thing, "__qualname__", "")
        if not module or not name or _look_up(module, name) is not thing:
            return None
        if isinstance(thing, FunctionType) and self._meet(_home(thing), name) is Owner.USER:
            return None
        if self._meet(module, name) is Owner.USER:
            return None
        _check_names([name])
        return f"{module}.{name}"

    def _parts(self, thing: Any) -> Any:
        """The plainer things that this one is made of."""
        if isinstance(thing, FunctionType):
            return self._function_parts(thing)
        if isinstance(thing, CodeType):
            return _code_parts(thing)
        if isinstance(thing, ModuleType):
            return thing.__name__, _own_members(thing)
        if isinstance(thing, type):
            self._meet(thing.__module__, thing.__qualname__)
            return thing.__qualname__, type(thing), thing.__bases__, _own_members(thing)
        if isinstance(thing, MethodType):
            return thing.__func__, thing.__self__
        if isinstance(thing, staticmethod | classmethod):
            return thing.__func__
        if isinstance(thing, property):
            return thing.fget, thing.fset, thing.fdel
        if isinstance(thing, cached_property):
            return thing.func
        self._meet(type(thing).__module__, type(thing).__qualname__)
        recipe = thing.__reduce_ex__(4)  # what pickle would store: for an estimator, also all that it has learnt
        if isinstance(recipe, str):
            raise Uncertain(f"{recipe} is compiled, or keeps results of its own")
        state = [list(part) if isinstance(part, Iterator) else part for part in recipe]
        is_users = _owner(type(thing).__module__) is Owner.USER  # its class may keep something from pickle
        return state, getattr(thing, "__dict__", None) if is_users else None

    def _function_parts(self, function: FunctionType) -> Any:
        if self._meet(_home(function), function.__qualname__) is Owner.USER:
            names = _globals_of(function.__code__)
            used = {name: function.__globals__[name] for name in names if name in function.__globals__}
        else:
            used = {"__name__": _home(function)}
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = function.__defaults__, function.__kwdefaults__
        return function.__name__, function.__code__, defaults, enclosed, used, vars(function)


def _names_a_file(text: str) -> bool:
    return bool(re.search(r"\w[./\\]\w", text)) and os.path.exists(text)


def _look_up(module: str, name: str) -> Any:
    return reduce(lambda parent, part: getattr(parent, part, None), name.split("."), sys.modules.get(module))


def _check_names(names: Iterable[str]) -> None:
    for name in names:
        if LOOKS_OUTSIDE.fullmatch(name):
            raise Uncertain(f"it uses `{name}`, and what that reads may change")


def _own_members(holder: type | ModuleType) -> dict[str, Any]:
    """A class's or a module's members, without the notes that Python keeps there, such as docstrings and lines."""
    members = {}
    for name, member in vars(holder).items():
        is_special = name.startswith("__") and name.endswith("__")
        is_method = isinstance(member, FunctionType | staticmethod | classmethod | property)
        is_note = name.startswith(("_abc_", "__annotate")) or (is_special and not is_method)
        if not is_note:
            members[name] = member
    return members


def _code_parts(code: CodeType) -> Any:
    """What a function does, without its file, line numbers or docstring."""
    steps = [
        (step.opname, code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.arg)
        for step in dis.get_instructions(code)
    ]
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    stars = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return steps, code.co_names, code.co_varnames, code.co_freevars, code.co_exceptiontable, arguments, stars


def _globals_of(code: CodeType) -> Iterator[str]:
    """The globals that the user's code reads, also in the functions inside it."""
    _check_names(code.co_names)
    for step in dis.get_instructions(code):
        if step.opname == "IMPORT_NAME":
            raise Uncertain(f"{code.co_name} imports inside a function (move the import to the top)")
        if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            raise Uncertain(f"{code.co_name} changes the global {step.argval}")
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant)
