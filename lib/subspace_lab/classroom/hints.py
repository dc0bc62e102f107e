"""Runs a check, so that whatever goes wrong reaches the student as a sentence to act on."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

_failed: set[str] = set()  # the answers whose latest check failed


class NotPassed(AssertionError):
    """A failed check. It is an error, since that is what makes nbgrader withhold the marks."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"Not passed. {self}"]


def _sentence(error: Exception, check: Callable[[], None], name: str) -> str:
    in_answers = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is check.__globals__ and frame.f_code.co_qualname.partition(".")[0] != check.__name__
    ]
    problem = f"{type(error).__name__}: {error}"
    if not in_answers:
        if isinstance(error, AssertionError):
            return str(error)
        return (
            f"The check could not call `{name}` or use its result ({problem}). "
            "Keep the `def` line as it was handed out, and return what the docstring describes."
        )
    [place] = traceback.StackSummary.extract(iter(in_answers[-1:]))
    if isinstance(error, NotImplementedError):
        return f"`{place.name}` is not written yet. Replace `raise NotImplementedError()` with your code, and run it."
    if isinstance(error, NameError):
        advice = "Check the spelling. If another cell defines that name, it must stand above this one, and be run."
    else:
        advice = "Print the shapes and values that this line works on, and compare them with the docstring's."
    return f"`{place.name}` stopped at its cell's line {place.lineno}:\n    {place.line}\n{problem}\n{advice}"


def run_check(check: Callable[[], None], name: str) -> None:
    """Run the check of one answer, and print "Passed." or fail with advice in place of a traceback.

    `check` takes no arguments, asserts with messages, and is defined in the same notebook as the student's function,
    which is called `name`.
    """
    answer = check.__globals__.get(name)
    _failed.add(name)
    if not callable(answer):
        raise NotPassed(f"There is no function `{name}`. Keep that name, mend any error in its cell, and run the cell.")
    try:
        with redirect_stderr(sys.stdout):
            check()
    except Exception as error:
        called = answer.__code__.co_names if hasattr(answer, "__code__") else ()
        causes = [other for other in called if other in _failed and other != name]
        first = [f"Your answer calls `{other}`, which has not passed its check. Mend that first." for other in causes]
        raise NotPassed("\n".join([*first, _sentence(error, check, name)])) from None
    _failed.remove(name)
    print("Passed.")


def run_stored_check(file: str, index: int, variables: dict[str, Any]) -> None:
    """Run the check in a graded cell's metadata. What the answer prints is dropped, as it may show hidden inputs."""
    folder = variables["_dh"][0]  # where IPython started, whatever the student's code has changed since
    code = json.loads(Path(folder, file).read_bytes())["cells"][index]["metadata"]["stored_check"]
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        exec(compile(code, "<check>", "exec"), variables)
    print("Passed.")
