"""Solve programs under the time limit, alone or many in one."""

from collections.abc import Iterator, Sequence

from scenelogic.errors import RuleError, TimedOut
from scenelogic.facts.rule_set import RuleSet
from scenelogic.grammar.atoms import read_atoms
from scenelogic.options import Options
from scenelogic.reasoner.outcome import DISAGREEMENT, Outcome, read_outcomes, read_shared_outcomes
from scenelogic.reasoner.program import Program
from scenelogic.reasoner.rule_errors import unless_faulty
from scenelogic.reasoner.sharing import can_share, join, join_specialised, question_key
from scenelogic.reasoner.solver_process import SOLVER, OutOfMemory, OutOfTime, Stopped

_FACTS_PER_PROGRAM = 12_000
# Lifting more of a user's rules than this costs more than it saves on one program.
_LINES_WORTH_LIFTING = 60


def outcomes(program: Program, timeout: float) -> list[Outcome]:
    """One outcome for each question."""
    (found,) = solve_all([program], timeout)
    if isinstance(found, RuleError):
        raise found
    return found


def solve_all(
    programs: Sequence[Program], timeout: float, shared: bool = True, repeated: bool = False, *, as_one: bool = False
) -> list[list[Outcome] | RuleError]:
    """Each program's outcomes, or why it has none.

    If `shared`, scenes share a program that has only the rules which can fire. If not, each is solved as it would be
    printed, which is slower and gives the same outcomes. If the question is `repeated` on hundreds of scenes, in this
    call or later ones, its rules are specialised first. If the programs count `as_one` question, the first to run out
    of time raises, so that the others do not each wait as long.
    """
    found: dict[int, list[Outcome] | RuleError] = {}
    # Where each scene covers other words, each would need rules of its own.
    repeated = repeated and all(program.facts.classes_of_source.is_listed for program in programs)
    packs = list(_packs(programs, repeated)) if shared else []
    while packs:
        pack = packs.pop()
        try:
            if solved := _solve_shared([programs[index] for index in pack], timeout, repeated):
                found.update(zip(pack, solved, strict=True))
        except RuleError as error:
            if as_one and isinstance(error, TimedOut):
                raise
            if len(pack) == 1:
                found[pack[0]] = error
            else:
                packs += [[index] for index in pack]
    for index, program in enumerate(programs):
        if index not in found:
            try:
                found[index] = _solve_plain(program, timeout)
            except RuleError as error:
                if as_one and isinstance(error, TimedOut):
                    raise
                found[index] = error
    return [unless_faulty(found[index], program.facts.rules) for index, program in enumerate(programs)]


def _packs(programs: Sequence[Program], repeated: bool) -> Iterator[list[int]]:
    """The indices of the programs to solve together. Those that cannot share are left out."""
    if len(programs) == 1 and not repeated and len(programs[0].facts.rules.lines) > _LINES_WORTH_LIFTING:
        return
    packs: dict[object, tuple[list[int], int]] = {}
    for index, program in enumerate(programs):
        if not can_share(program):
            continue
        # Following doubt doubles the work, so those that need it keep apart.
        key = (program.facts.rules, (program.topics, question_key(program)) if repeated else "doubt" in program.topics)
        pack, size = packs.pop(key, ([], 0))
        pack.append(index)
        size += len(program.question) + len(program.facts.facts)
        if size < _FACTS_PER_PROGRAM:
            packs[key] = pack, size
        else:
            yield pack
    yield from (pack for pack, _ in packs.values())


def _solve_shared(programs: list[Program], timeout: float, repeated: bool) -> list[list[Outcome]] | None:
    """Solve the scenes in one program. Return None if it has no unique model; they must then be solved singly."""
    texts = join_specialised(programs, _fixed_atoms) if repeated else None
    models = _call("solve", texts or join(programs), programs[0].facts.rules, timeout)
    if len(models) != 1:
        return None
    if len(programs) == 1:
        return [read_outcomes(models[0], programs[0].questions)]
    return read_shared_outcomes(models[0], [program.questions for program in programs])


def _fixed_atoms(program: str) -> str | None:
    """For the rules that depend on a question alone, which are few and end."""
    return next(iter(_call("solve", [program], None, Options.timeout)), None)


def _solve_plain(program: Program, timeout: float) -> list[Outcome]:
    text, rules = program.text(), program.facts.rules
    models = _call("solve_for_disagreement", [text], rules, timeout)
    if not models:
        raise RuleError(_contradiction(text, rules, timeout))
    first, *others = (read_outcomes(model, program.questions) for model in models)
    for other in others:
        for outcome, rival in zip(first, other, strict=True):
            if len(first) == 1 or (outcome.results, outcome.problems) != (rival.results, rival.problems):
                outcome.offered = sorted({*outcome.offered, *rival.offered, *outcome.results, *rival.results})
                outcome.results, outcome.problems = [], [DISAGREEMENT]
    return first


def optimum(program: str, rules: RuleSet, timeout: float) -> str | None:
    """The text of a best model, if there is one."""
    return next(iter(_call("solve_for_optimum", [program], rules, timeout)), None)


def _call(function: str, texts: Sequence[str], rules: RuleSet | None, timeout: float) -> list[str]:
    try:
        return SOLVER.solve(function, texts, timeout)
    except (OutOfTime, OutOfMemory) as stop:
        error, longer = (TimedOut, ", or raise --timeout") if isinstance(stop, OutOfTime) else (RuleError, "")
        if rules and rules.files:
            hint = f"Look for a rule that derives ever new terms{longer}."
            raise error(f"{', '.join(map(str, rules.files))}: solving was stopped {stop}. {hint}") from None
        raise error(f"Solving was stopped {stop}. Ask about fewer objects{longer}.") from None
    except Stopped as stop:
        raise RuleError(f"Solving was stopped {stop}.") from None


def _contradiction(program: str, rules: RuleSet, timeout: float) -> str:
    lines = [rules.constraints.get(line, line) for line in program.split("\n")]
    lines.append("#minimize { 1@1000000,Rule : violated(Rule) }. #show violated/1.\n")
    if model := optimum("\n".join(lines), rules, timeout):
        broken = sorted(atom[1] for atom in read_atoms(model) if atom[0] == "violated")
        return f"{', '.join(rules.places[number] for number in broken)}: the scene breaks this constraint."
    files = ", ".join(map(str, rules.files))
    return f"{files}: these rules have no model on this scene. Look for a rule that denies its own head."
