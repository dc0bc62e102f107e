"""The error that bad input raises, wherever in the library it is noticed."""

from collections.abc import Sequence
from difflib import get_close_matches


class UsageError(ValueError):
    """A request that cannot be carried out as it stands. The message says why."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback: the fault is in a value, and the calls would only bury it."""
        return ["\n".join([str(self), *getattr(self, "__notes__", [])])]


def unknown(kind: str, name: str, choices: Sequence[str]) -> UsageError:
    """The error for a name that is none of the `choices`, with the nearest one as a hint."""
    near = get_close_matches(name, choices, 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    return UsageError(f"There is no {kind} {name!r}.{hint} The choices are: {', '.join(choices)}.")
