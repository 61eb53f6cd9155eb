"""Solve a program, and sort what its model says by question."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from scenelogic.errors import RuleError
from scenelogic.grammar.facts import NODE_STRIDE
from scenelogic.reasoner.atoms import Atom, read_atoms
from scenelogic.reasoner.rule_set import RuleSet
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.reasoner.solver import solve, solve_for_disagreement, solve_for_optimum

if TYPE_CHECKING:
    from scenelogic.reasoner.worker import Worker

_STAGES = re.compile(r"\nasks\(\d+,(\d+),")
_SAFE_WORK = 2_000_000


@dataclass(slots=True)
class Outcome:
    """What the rules derived for one question."""

    results: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    # Each is a status and a cause, such as ("nothing_fits", 2).
    problems: list[tuple[str, Atom]] = field(default_factory=list)
    # Pairs of a node's index and an object's.
    bound: list[tuple[int, int]] = field(default_factory=list)
    # The other shown atoms, without their question number.
    details: list[Atom] = field(default_factory=list)


@cache
def _worker() -> "Worker":
    from scenelogic.reasoner.worker import Worker

    return Worker()


def outcomes(program: str, questions: int, facts: SceneFacts, timeout: float) -> list[Outcome]:
    """Solve in this process only what is sure to end soon; the rest runs in a worker, under the time limit."""
    rules = facts.rules
    # Each "the" that several objects fit, and each node on a cycle, can multiply the work by the number of objects.
    depth = max(map(int, _STAGES.findall(program))) + program.count(",bind(") - program.count(",bind(Node")
    if not rules.files and max(2, len(facts.scene.objects)) ** (2 + depth) <= _SAFE_WORK:
        return _sort(solve(program)[0], questions)
    models = _solve_guarded(solve_for_disagreement, program, rules, timeout)
    if not models:
        raise RuleError(_contradiction(program, rules, timeout))
    first, *others = (_sort(model, questions) for model in models)
    for other in others:
        for outcome, rival in zip(first, other, strict=True):
            if (outcome.results, outcome.problems) != (rival.results, rival.problems):
                outcome.offered = sorted({*outcome.offered, *rival.offered})
                outcome.results, outcome.problems = [], [("ambiguous", ("models",))]
    return first


def optimum(program: str, rules: RuleSet, timeout: float) -> str | None:
    """The text of a best model, if there is one."""
    return next(iter(_solve_guarded(solve_for_optimum, program, rules, timeout)), None)


def _solve_guarded(function: Callable[[str], list[str]], program: str, rules: RuleSet, timeout: float) -> list[str]:
    from scenelogic.reasoner.worker import Overrun

    try:
        return _worker().solve(function, program, timeout)
    except Overrun as overrun:
        if rules.files:
            hint = "Look for a rule that derives ever new terms, or raise --timeout."
            raise RuleError(f"{', '.join(map(str, rules.files))}: solving was stopped at {overrun}. {hint}") from None
        raise RuleError(f"Solving was stopped at {overrun}. Ask about fewer objects, or raise --timeout.") from None


def _contradiction(program: str, rules: RuleSet, timeout: float) -> str:
    lines = [rules.constraints.get(line, line) for line in program.split("\n")]
    lines.append("#minimize { 1@1000000,Rule : violated(Rule) }. #show violated/1.\n")
    if model := optimum("\n".join(lines), rules, timeout):
        broken = sorted(atom[1] for atom in read_atoms(model) if atom[0] == "violated")
        return f"{', '.join(rules.places[number] for number in broken)}: the scene breaks this constraint."
    files = ", ".join(map(str, rules.files))
    return f"{files}: these rules have no model on this scene. Look for a rule that denies its own head."


def _sort(model: str, questions: int) -> list[Outcome]:
    found = [Outcome() for _ in range(questions)]
    for name, first, *rest in read_atoms(model):
        if name == "bound":
            if isinstance(first, int) and isinstance(rest[0], int):
                found[first // NODE_STRIDE].bound.append((first % NODE_STRIDE, rest[0]))
        elif name == "result":
            found[first].results.append(str(rest[0]))
        elif name == "offered":
            found[first].offered.append(str(rest[0]))
        elif name == "guessed":
            found[first].guesses.append(str(rest[0]))
        elif name == "problem":
            found[first].problems.append((rest[0][0], rest[1]))
        elif name != "answer":
            found[first].details.append((name, *rest))
    for outcome in found:
        for items in (outcome.results, outcome.offered, outcome.guesses, outcome.bound):
            items.sort()
        outcome.problems.sort(key=str)
    return found
