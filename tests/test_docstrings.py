"""Every public estimator and function documents its parameters, and has an example that holds."""

import doctest
import inspect
import pkgutil
import tomllib
from pathlib import Path

import pytest
from numpydoc.docscrape import NumpyDocString

from subspace_lab import methods
from subspace_lab.papers.huang_yin import TABLE1

SHOWN = tomllib.loads((Path(__file__).parent / "released/documented.toml").read_text(encoding="utf-8"))["names"]
# These take another's parameters, need a network or files, or are hooks that only nbgrader calls.
BRIEF = ("block_cases", "PretrainedFeatures", "read_new", "restore_cells", "unmark_copies", "forget_earlier_marks")
# Helpers of the notebooks and assignments, which docs/python.md does not show, need only a sentence.
BRIEF += ("ask", "close", "same_span", "run_check", "new_figure", "show", "read_claims")
BRIEF += ("check", "montage", "show_image", "thumbnails", "paper_p_value")


def public():
    """Every estimator, and the functions and classes that the docs show."""
    yield pytest.param(TABLE1.run, id="Experiment.run")
    names = [("subspace_lab", name) for name in methods.__all__]
    names += [(module, shown.partition("(")[0]) for module, some in SHOWN.items() for shown in some]
    for module, name in dict.fromkeys(names):
        thing = pkgutil.resolve_name(f"{module}:{name}")
        is_error = inspect.isclass(thing) and issubclass(thing, Exception)
        if callable(thing) and not is_error and name.isidentifier() and name not in BRIEF:
            yield pytest.param(thing, id=name)


@pytest.mark.parametrize("thing", list(public()))
def test_the_parameters_are_those_of_the_signature(thing):
    sections = NumpyDocString(inspect.cleandoc(thing.__doc__))
    documented = [name.strip(" *") for entry in sections["Parameters"] for name in entry.name.split(",")]
    assert documented == list(inspect.signature(thing).parameters)
    assert all(entry.type and entry.desc for entry in sections["Parameters"])


@pytest.mark.parametrize("thing", list(public()))
def test_the_example_holds(thing, tmp_path, monkeypatch, extra):
    monkeypatch.chdir(tmp_path)
    if "needs the extra `modern`" in thing.__doc__:
        extra("modern")
    example = doctest.DocTestParser().get_doctest(thing.__doc__, {}, thing.__name__, None, 0)
    assert any(step.want for step in example.examples), "no example that shows a result"
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0
