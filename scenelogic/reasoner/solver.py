"""Run clingo on a program's text, and read its shown atoms as plain tuples."""

import re
from typing import Any

import clingo

from scenelogic.grammar.terms import quote

Atom = tuple[Any, ...]
"""A name and its arguments, each an int, a str or an Atom: ("result", 0, "red")."""

_TOKEN = re.compile(r'"((?:\\.|[^"\\])*)"|(-?\d+)|([\w\']+|(?=\())(\(?)|\)|%.*')
_ESCAPE = re.compile(r"\\(.)")
_QUIET = ["--warn=none"]


def solve(program: str) -> list[str]:
    """The one model of the engine's own rules."""
    return _models(program, _QUIET, 1)


def solve_for_disagreement(program: str) -> list[str]:
    """Two optimal models that differ in their results, or one if all agree, or none."""
    projection = "#project result/2. #project problem/3."
    return _models(program + projection, [*_QUIET, "--project=project", "--opt-mode=optN", "--models=2"], 2)


def solve_for_best(program: str) -> str:
    """The cheapest model of a program that has one, or the cheapest found in a fixed amount of search."""
    control = clingo.Control([*_QUIET, "--solve-limit=20000"])
    control.add(program)
    control.ground()
    found: list[str] = []
    control.solve(on_model=lambda model: found.append(str(model)))
    return found[-1]


def solve_for_optimum(program: str) -> list[str]:
    """One optimal model, or none."""
    return _models(program, [*_QUIET, "--opt-mode=optN", "--opt-strategy=usc", "--models=1"], 1)


def _models(program: str, options: list[str], most: int) -> list[str]:
    control = clingo.Control(options)
    control.add(program)
    control.ground()
    found: list[str] = []

    def keep(model: clingo.Model) -> None:
        if model.optimality_proven or not model.cost:
            found.append(str(model))

    control.solve(on_model=keep)
    return found[:most]


def read_atoms(model: str) -> list[Atom]:
    """Reading the model's text once is several times faster than visiting its symbols.

    >>> read_atoms('result(0,"red") problem(1,ambiguous,too_many(2))')
    [('result', 0, 'red'), ('problem', 1, ('ambiguous',), ('too_many', 2))]
    """
    stack: list[list[Any]] = [[]]
    for match in _TOKEN.finditer(model):
        text, number, name, opens = match.groups()
        if text is not None:
            stack[-1].append(_ESCAPE.sub(lambda m: "\n" if m[1] == "n" else m[1], text) if "\\" in text else text)
        elif number:
            stack[-1].append(int(number))
        elif opens:
            stack.append([name])
        elif name:
            stack[-1].append((name,))
        elif match[0] == ")":
            closed = tuple(stack.pop())
            stack[-1].append(closed)
    return stack[0]


def term_text(term: Atom | str | int) -> str:
    """The reverse of `read_atoms`, for one term."""
    if isinstance(term, tuple):
        return f"{term[0]}({','.join(map(term_text, term[1:]))})" if term[1:] else str(term[0])
    return quote(term) if isinstance(term, str) else str(term)
