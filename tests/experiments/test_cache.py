"""A result comes from the cache only while it is certainly right."""

import errno
import importlib
import json
import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import joblib
import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from subspace_lab import LPP, places
from subspace_lab.errors import UsageError
from subspace_lab.experiments import Task, fingerprint, random_splits, run, tasks, trials
from subspace_lab.experiments.fingerprint import Fingerprints, Uncertain

pytestmark = pytest.mark.filterwarnings("error:.*is not cached")
X = np.random.RandomState(0).rand(30, 4)
y = np.arange(30) % 3


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """An empty cache, and a folder for the user's modules, which are forgotten afterwards."""
    monkeypatch.setenv("SUBSPACE_LAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tasks, "_said_uncached", set())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    yield
    for name in ("helper", "mine", "pkg", "pkg.util"):
        sys.modules.pop(name, None)


@pytest.fixture
def computed(monkeypatch):
    """The tags of the tasks that did not come from the cache."""
    names = []

    def delayed(perform):
        def spy(label, fingerprint, name, *rest):
            names.append(name)
            return perform(label, fingerprint, name, *rest)

        return joblib.parallel.delayed(spy)

    monkeypatch.setattr(joblib, "delayed", delayed)
    return names


def notebook(source, file="cell"):
    scope = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), scope)
    return scope


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    importlib.invalidate_caches()


def value(function, *args):
    return run([Task(function, args)]).v[0]


def key(*things):
    return Fingerprints()(*things).key


def careful(i):
    if i == 2:
        raise ValueError("broken")
    warnings.warn("take care", stacklevel=1)
    return {"i": np.int64(i)}


def echo(v):
    return {"v": v}


# Running and storing


def test_a_failed_run_resumes_and_repeats_its_warnings(computed):
    four = [Task(careful, (i,), {"split": i}) for i in range(4)]
    with pytest.raises(ValueError, match="broken"):
        run(four)
    computed.clear()
    with pytest.warns(UserWarning, match="A task, in 3 of 4 tasks: take care"):
        rows = run(four, keep_going=True)
        assert rows.error.notna().tolist() == [False, False, True, False]
        run(four, keep_going=True)
    assert computed == ["split=2", "split=3", "split=2"]


def test_a_task_that_changes_its_arguments_does_not_change_the_next():
    def spoil(numbers, i):
        numbers += 1
        return {"v": numbers[0]}

    numbers = np.zeros(3)
    assert run(Task(spoil, (numbers, i)) for i in range(3)).v.tolist() == [1, 1, 1]


DAMAGE = {
    "an empty object": lambda text: "{}",
    "no bytes": lambda text: "",
    "cut short": lambda text: text[:20],
    "a list": lambda text: "[1, 2]",
    "null": lambda text: "null",
    "the wrong shape": lambda text: json.dumps(json.loads(text) | {"rows": 3}),
    "another number": lambda text: text.replace('"v": 7', '"v": 8'),
    "a directory": None,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_computed_again_and_replaced(damage, computed):
    value(echo, 7)
    [entry] = Path("cache/results").iterdir()
    if DAMAGE[damage]:
        entry.write_text(DAMAGE[damage](entry.read_text()))
    else:
        entry.unlink()
        entry.mkdir()
    assert value(echo, 7) == value(echo, 7) == 7
    assert len(computed) == 2


@pytest.mark.parametrize("trouble", ["a file in its place", "a full disk", "no home"])
def test_with_nowhere_to_write_there_is_one_notice(trouble, monkeypatch):
    def fill(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    if trouble == "a file in its place":
        Path("cache").touch()
    elif trouble == "a full disk":
        monkeypatch.setattr(Path, "write_bytes", fill)
    else:
        pwd = pytest.importorskip("pwd")
        monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
        for name in ("HOME", "XDG_CACHE_HOME", "SUBSPACE_LAB_CACHE"):
            monkeypatch.delenv(name, raising=False)
    with pytest.warns(UserWarning, match="cannot be written") as notices:
        assert [value(echo, i) for i in range(3)] == [0, 1, 2]
    assert len(notices) == 1
    assert not list(Path().rglob("*.json*"))


# Data and estimators


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (X, X + 1e-15),
        (X, X.reshape(4, 30)),
        ([1, 2], (1, 2)),
        (1, 1.0),
        (1, True),
        (np.float32(0.5), 0.5),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (np.array(["a", 1], dtype=object), np.array(["a", 2], dtype=object)),
        (LPP(2), LPP(3)),
        (PCA(1).fit(X), PCA(1).fit(X[::2])),
        (FrozenEstimator(PCA(1).fit(X)), FrozenEstimator(PCA(1).fit(X[::2]))),
        (PCA(1).fit(X).transform, PCA(1).fit(X[::2]).transform),
        (PCA(1), PCA(1).set_output(transform="pandas")),
        (FunctionTransformer(np.sin), FunctionTransformer(np.cos)),
        (np.random.RandomState(0), np.random.RandomState(1)),
    ],
    ids=lambda thing: type(thing).__name__,
)
def test_different_arguments_have_different_keys(one, other):
    assert key(one) == key(one) != key(other)


def test_an_experiment_that_is_set_up_again_comes_from_the_cache(computed):
    def experiment():
        methods = {"LPP": LPP(2), "chain": make_pipeline(StandardScaler(), FunctionTransformer(np.tanh), PCA(2))}
        return run(trials(X.copy(), y.copy(), random_splits(y, 5, 2), methods))

    assert experiment().equals(experiment())
    assert len(computed) == 4


# Code in a notebook

NOTEBOOK = '''
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import NamedTuple
import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from subspace_lab.methods import graphs
from subspace_lab.methods.graphs import knn_graph

GAIN = 2
unrelated = 1
shape = 1
FITTED = PCA(1).fit(np.eye(3) * [1, 2, 3])

@dataclass(frozen=True)
class Setting:
    width: float = 0.5
    more: list = field(default_factory=list)

class Pair(NamedTuple):
    low: int
    high: int = 9

@wraps(knn_graph)
def disguised(X):
    return knn_graph(X, 4)

def times(factor):
    return lambda X, power=1: factor * X**power

def helper(X, depth=0):
    """Squashes."""
    return helper(X, depth - 1) if depth else np.tanh(X) * GAIN * Setting().width * Pair(0).high

STEPS = {"first": times(5), "second": partial(np.clip, a_min=-7, a_max=None), "third": expit}

class Mine(TransformerMixin, BaseEstimator):
    LIMIT = 11
    def __init__(self, k=1):
        self.k = k
    def fit(self, X, y=None):
        super().get_params()
        self.graphs_ = disguised(X), graphs.knn_graph(X, 2), X.shape
        return self
    @property
    def scale(self):
        return 13
    def transform(self, X):
        return [helper(row) for row in X], FITTED.transform(X), STEPS

thing = Mine(k=3)
'''
EDITS = [
    ("k=3", "k=4"),
    ("tanh", "sinh"),
    ("GAIN = 2", "GAIN = 3"),
    ("in X]", "in X[:5]]"),
    ("[1, 2, 3]", "[3, 2, 1]"),
    ("0.5", "0.6"),
    ("= 9", "= 8"),
    ("X, 4", "X, 5"),
    ("times(5)", "times(6)"),
    ("power=1", "power=2"),
    ("-7", "-6"),
    ("a_min=-7, a_max", "a_max=-7, a_min"),
    ("import expit", "import logit as expit"),
    ("11", "12"),
    ("13", "14"),
]
REMARKS = [
    ("unrelated = 1", "unrelated = 2"),
    ("shape = 1", "shape = 2"),
    ("def helper", "\n# a remark\ndef helper"),
    ("Squashes.", "Flattens."),
    ('"""Squashes."""', ""),
    ("    LIMIT", '    """Mine."""\n    LIMIT'),
]


@pytest.mark.parametrize(("old", "new"), EDITS + REMARKS)
def test_the_key_follows_a_notebooks_code_and_all_that_it_uses(old, new):
    assert old in NOTEBOOK
    before, after = notebook(NOTEBOOK, "one"), notebook(NOTEBOOK.replace(old, new), "two")
    assert (key(before["thing"]) != key(after["thing"])) == ((old, new) in EDITS)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("def f(): return open('n' + '.txt').readline()", "`open`"),
        ("import numpy as np\ndef f(): return np.loadtxt('n' + 'txt')", "`loadtxt`"),
        ("from pandas import read_csv as table\ndef f(): return table(name)", "`read_csv`"),
        ("from subspace_lab.data import load as get\ndef f(): return get(name)", "`load`"),
        ("def f(): return reader('n.txt')", "names the file n.txt"),
        ("from pathlib import Path\np = Path('n')\ndef f(): return p.stat()", "pathlib"),
        ("import os\ndef f(): return os.environ['N']", "uses os"),
        ("from time import time\ndef f(): return time()", "uses time"),
        ("def f():\n    import helper\n    return helper.g()", "f imports inside a function"),
        ("def f():\n    global n\n    n += 1", "changes the global n"),
        ("def f(): return globals()['n']", "`globals`"),
        ("from functools import cache\n@cache\ndef f(): return n", "keeps results of its own"),
        ("import numba\n@numba.njit\ndef f(): return n", "numba"),
        ("import numpy as np\nf = np.frompyfunc(lambda x: n, 1, 1)", "cannot be inspected"),
        ("f = (i for i in range(3))", "cannot be inspected"),
    ],
)
def test_what_can_change_unseen_gets_no_key(source, why):
    write("n.txt", "1")
    with pytest.raises(Uncertain, match=why):
        key(notebook(source)["f"])


def test_tasks_without_a_key_are_computed_each_time_apart_and_named_once():
    def number(name):
        with open(name) as file:
            return {"v": int(file.read())}

    both = [Task(number, (name,), {"method": "Reader"}) for name in "ab"]
    write("a", "1")
    write("b", "2")
    with pytest.warns(UserWarning, match="Reader is not cached, because it uses `open`") as notices:
        assert run(both).v.tolist() == [1, 2]
        write("b", "3")
        assert run(both).v.tolist() == [1, 3]
    assert len(notices) == 1 and not Path("cache").exists()


# The user's modules, which is also what an editable install amounts to


@pytest.mark.parametrize(
    "source",
    [
        "import pkg.util\ndef f(): return {'v': pkg.util.g()}",
        "from pkg import util\ndef f(): return {'v': util.g()}",
        "import mine\ndef f(): return {'v': mine.g()}",
        "from mine import f",
        "from mine import Mine\nf = Mine().f",
    ],
)
def test_the_users_modules_count_as_they_are_in_memory(source, computed):
    def reload():
        for name in ("pkg.util", "mine"):
            importlib.reload(importlib.import_module(name))

    write("pkg/__init__.py", "__version__ = '1.0'")
    write("pkg/util.py", "def g(): return 1")
    write("mine.py", "from pkg.util import g\ndef f(): return {'v': g()}\nclass Mine:\n    def f(self): return f()")
    reload()
    write("pkg/util.py", "def g(): return 2")
    assert value(notebook(source)["f"]) == 1  # edited, but not yet reloaded
    reload()
    assert value(notebook(source)["f"]) == 2
    reload()
    assert value(notebook(source)["f"]) == 2
    assert len(computed) == 2


def test_a_value_assigned_to_the_users_module_counts():
    write("mine.py", "K = 1")
    scope = notebook("import mine\ndef f(): return {'v': mine.K}")
    assert value(scope["f"]) == 1
    scope["mine"].K = 3
    assert value(scope["f"]) == 3


def test_another_installed_package_gets_no_key(monkeypatch):
    write("site-packages/mine.py", "__version__ = '1.0'\ndef f(): return 1")
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    with pytest.raises(Uncertain, match="it uses mine"):
        key(importlib.import_module("mine").f)


# The library

TOY = {
    "toy/__init__.py": "from subspace_lab.toy.plots import draw\nfrom subspace_lab.toy.sums import add",
    "toy/plots.py": "def draw(): return 1",
    "toy/sums.py": "def add():\n    'Adds.'\n    from . import deep\n    return deep.N + 1  # one more",
    "toy/deep.py": "N = 1",
    "toy/table.csv": "1",
    "wrapper.py": "from subspace_lab.toy import add\ndef task(): return {'v': add()}",
}


@pytest.fixture
def key_after(monkeypatch):
    """The digest of `wrapper.task`, in a library that was imported with the files of TOY and one edit."""

    def digest(file=None, old="", new=""):
        for name, text in TOY.items():
            path = Path("library", name).absolute()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace(old, new) if name == file else text)
            monkeypatch.setitem(places.LIBRARY_AT_IMPORT, path, path.read_bytes())
            if path.suffix == ".py":
                monkeypatch.setitem(fingerprint._FILES, fingerprint._module_name(path), path)
        forget()
        return fingerprint.library_digest(fingerprint._reached("subspace_lab.wrapper", "task"))

    def forget():
        fingerprint._reached.cache_clear()
        fingerprint._files_of.cache_clear()

    monkeypatch.setattr(fingerprint, "PACKAGE", Path("library").absolute())
    yield digest
    forget()


@pytest.mark.parametrize(
    ("file", "old", "new", "counts"),
    [
        ("wrapper.py", "add()}", "-add()}", True),
        ("toy/__init__.py", "sums import add", "plots import draw as add", True),
        ("toy/sums.py", "+ 1", "+ 2", True),
        ("toy/deep.py", "1", "2", True),
        ("toy/table.csv", "1", "2", True),
        ("toy/plots.py", "1", "2", False),
        ("toy/sums.py", "Adds.", "Sums.", False),
        ("toy/sums.py", "one more", "a remark", False),
    ],
)
def test_the_key_follows_the_library_files_that_a_task_can_reach(key_after, file, old, new, counts):
    assert (key_after() != key_after(file, old, new)) == counts


def test_a_trial_depends_on_the_methods_and_not_on_the_plots():
    [task] = trials(X, y, random_splits(y, 5, 1), {"LPP": LPP(2)})
    reached = Fingerprints()(task.function, task.args).library_modules
    assert {"subspace_lab.methods.graphs", "subspace_lab.experiments.tasks"} <= reached
    assert not [module for module in reached if module.startswith(("subspace_lab.report", "subspace_lab.cli"))]


def test_the_key_follows_the_numerical_packages(monkeypatch):
    before = key(1)
    monkeypatch.setattr("scipy.__version__", "0.1")
    assert key(1) != before


def test_a_library_edited_under_a_running_python_leaves_nothing_stale():
    shutil.copytree(places.PACKAGE, "subspace_lab", ignore=shutil.ignore_patterns("bundled"))
    write("subspace_lab/toy.py", "def task(): return {'v': 1}")
    start = "from subspace_lab.experiments import Task, run\nfrom subspace_lab import toy\n"
    edit = "open(toy.__file__, 'w').write(\"def task(): return {'v': 22}\")\n"
    show = "print(run([Task(toy.task, ())]).v[0])\n"
    reload = "import importlib; importlib.reload(toy)\n"

    def python(script):
        return subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True, check=True)

    first = python(start + show + edit + show + reload + show)
    assert first.stdout.split() == ["1", "1", "22"]
    assert "toy.py was edited after it was imported" in first.stderr
    assert python(start + show).stdout.split() == ["22"]


class Impostor(PCA):
    pass


@pytest.mark.parametrize(
    ("target", "replacement", "named"),
    [
        ("methods.locality.LPP.fit", lambda self, X, y=None: self, "LPP"),
        ("methods.graphs.knn_graph", lambda X: X, "knn_graph"),
        ("methods.base.BaseEstimator", Impostor, "BaseEstimator"),
        ("experiments.fingerprint.VERSIONED", ("numpy",), "VERSIONED"),
    ],
)
def test_a_patched_library_gets_no_key(target, replacement, named, monkeypatch):
    monkeypatch.setattr(f"subspace_lab.{target}", replacement)
    with pytest.raises(Uncertain, match=f"{named} was changed"):
        key(LPP())


def test_a_worker_with_another_library_is_refused(monkeypatch):
    keyed = Fingerprints()(echo, 1)
    monkeypatch.setattr("scipy.__version__", "0.1")
    with pytest.raises(UsageError, match="A worker has another version"):
        tasks._perform(keyed.key, keyed, "", False, echo, 1)
