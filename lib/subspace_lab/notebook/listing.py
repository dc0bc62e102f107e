"""The library's source, with its long lines broken to fit a notebook's column."""

import io
import textwrap
import tokenize
from collections import defaultdict

WIDTH = 88


def _commas(source: str) -> dict[int, list[tuple[int, int]]]:
    """By line number, the commas within brackets: how deep each lies, and the column after it."""
    commas, depth = defaultdict(list), 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.string in ("(", "[", "{"):
            depth += 1
        elif token.string in (")", "]", "}"):
            depth -= 1
        elif token.string == "," and depth:
            commas[token.end[0]].append((depth, token.end[1]))
    return commas


def _broken(line: str, commas: list[tuple[int, int]]) -> list[str]:
    """A line in pieces. Each ends at the last of the outermost commas that fit; where none does, it stays long."""
    indent = " " * (len(line) - len(line.lstrip()))
    if line.lstrip().startswith('"""'):
        return textwrap.wrap(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)
    pieces, start, margin = [], 0, ""
    while len(margin + line[start:]) > WIDTH:
        fitting = [(-depth, end) for depth, end in commas if start < end <= start + WIDTH - len(margin)]
        if not fitting:
            break
        end = max(fitting)[1]
        pieces.append(margin + line[start:end])
        start, margin = end, indent + "   "  # and the space after the comma
    return [*pieces, margin + line[start:]]


def narrowed(source: str) -> str:
    """The same code, in lines of at most `WIDTH` characters as far as commas allow."""
    commas = _commas(source)
    lines = [piece for n, line in enumerate(source.splitlines(), 1) for piece in _broken(line, commas[n])]
    return "\n".join(lines)
