"""Solve programs: alone or sharing, in this process or under the time limit."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import TYPE_CHECKING

from scenelogic.errors import RuleError, TimedOut
from scenelogic.reasoner.atoms import read_atoms
from scenelogic.reasoner.outcome import Outcome, read_outcomes, read_shared_outcomes
from scenelogic.reasoner.program import Program
from scenelogic.reasoner.rule_set import RuleSet
from scenelogic.reasoner.solver import solve, solve_for_disagreement, solve_for_optimum

if TYPE_CHECKING:
    from scenelogic.reasoner.worker import Worker

_SAFE_WORK = 2_000_000
# Lifting the rules takes as long as this many programs, so the first ones do without.
_PLAIN_PROGRAMS = 12
# clingo never frees its symbols, so later programs go to a worker, which is replaced now and then.
_OWN_PROGRAMS = 2_000
_FACTS_PER_PROGRAM = 12_000
_seen = count()


@cache
def _worker() -> "Worker":
    from scenelogic.reasoner.worker import Worker

    return Worker()


def stop_solver() -> None:
    """End the solver's process, if there is one. The next program that needs it starts another."""
    _worker().close()


def outcomes(program: Program, timeout: float) -> list[Outcome]:
    """One outcome for each question."""
    (found,) = solve_all([program], timeout)
    if isinstance(found, RuleError):
        raise found
    return found


def solve_all(programs: Sequence[Program], timeout: float) -> list[list[Outcome] | RuleError]:
    """Each program's outcomes, or why it has none: the same as if it were solved alone."""
    seen = max((next(_seen) for _ in programs), default=0)
    found: dict[int, list[Outcome] | RuleError] = {}
    pending = list(_packs(programs, share=seen >= _PLAIN_PROGRAMS))
    while pending:
        pack, share = pending.pop()
        members = [programs[index] for index in pack]
        # Only what is sure to end soon runs in this process.
        here = (
            len(pack) == 1
            and seen < _OWN_PROGRAMS
            and not members[0].facts.rules.files
            and members[0].work <= _SAFE_WORK
        )
        try:
            solved = _solve_shared(members, here, timeout) if share else [_solve_plain(members[0], here, timeout)]
        except RuleError as error:
            if len(pack) == 1:
                found[pack[0]] = error
            else:
                pending += [([index], True) for index in pack]
        else:
            found.update(zip(pack, solved, strict=False))
            pending += [([index], False) for index in pack[len(solved) :]]
    return [found[index] for index in range(len(programs))]


def _packs(programs: Sequence[Program], share: bool) -> Iterator[tuple[list[int], bool]]:
    """The indices of programs to solve together, and whether to lift their rules."""
    if not share:
        yield from (([index], False) for index in range(len(programs)))
        return
    from scenelogic.reasoner.sharing import can_share

    packs: dict[object, tuple[list[int], int]] = {}
    for index, program in enumerate(programs):
        if not (shares := can_share(program)) or program.work > _SAFE_WORK:
            yield [index], shares
            continue
        # Following doubt doubles the work, so those that need it keep apart.
        key = (program.facts.rules, "doubt" in program.topics)
        pack, size = packs.pop(key, ([], 0))
        pack.append(index)
        size += len(program.question) + len(program.facts.facts)
        if size < _FACTS_PER_PROGRAM:
            packs[key] = pack, size
        else:
            yield pack, True
    yield from ((pack, True) for pack, _ in packs.values())


def _solve_shared(programs: list[Program], here: bool, timeout: float) -> list[list[Outcome]]:
    """Nothing unless there is exactly one model, which shows that each scene has exactly one."""
    from scenelogic.reasoner.sharing import join

    texts = join(programs)
    models = solve(*texts) if here else _solve_guarded(solve, texts, programs[0].facts.rules, timeout)
    return read_shared_outcomes(models[0], [program.questions for program in programs]) if len(models) == 1 else []


def _solve_plain(program: Program, here: bool, timeout: float) -> list[Outcome]:
    text, rules = program.text(), program.facts.rules
    models = solve(text) if here else _solve_guarded(solve_for_disagreement, [text], rules, timeout)
    if not models:
        raise RuleError(_contradiction(text, rules, timeout))
    first, *others = (read_outcomes(model, program.questions) for model in models)
    for other in others:
        for outcome, rival in zip(first, other, strict=True):
            if len(first) == 1 or (outcome.results, outcome.problems) != (rival.results, rival.problems):
                outcome.offered = sorted({*outcome.offered, *rival.offered, *outcome.results, *rival.results})
                outcome.results, outcome.problems = [], [("ambiguous", ("models",))]
    return first


def optimum(program: str, rules: RuleSet, timeout: float) -> str | None:
    """The text of a best model, if there is one."""
    return next(iter(_solve_guarded(solve_for_optimum, [program], rules, timeout)), None)


def _solve_guarded(
    function: Callable[..., list[str]], texts: Sequence[str], rules: RuleSet, timeout: float
) -> list[str]:
    from scenelogic.reasoner.worker import Overrun

    try:
        return _worker().solve(function, texts, timeout)
    except Overrun as overrun:
        error = TimedOut if overrun.expired else RuleError
        if rules.files:
            hint = "Look for a rule that derives ever new terms, or raise --timeout."
            raise error(f"{', '.join(map(str, rules.files))}: solving was stopped at {overrun}. {hint}") from None
        raise error(f"Solving was stopped at {overrun}. Ask about fewer objects, or raise --timeout.") from None


def _contradiction(program: str, rules: RuleSet, timeout: float) -> str:
    lines = [rules.constraints.get(line, line) for line in program.split("\n")]
    lines.append("#minimize { 1@1000000,Rule : violated(Rule) }. #show violated/1.\n")
    if model := optimum("\n".join(lines), rules, timeout):
        broken = sorted(atom[1] for atom in read_atoms(model) if atom[0] == "violated")
        return f"{', '.join(rules.places[number] for number in broken)}: the scene breaks this constraint."
    files = ", ".join(map(str, rules.files))
    return f"{files}: these rules have no model on this scene. Look for a rule that denies its own head."
