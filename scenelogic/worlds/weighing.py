"""The stage for questions on scored facts: solve their possible worlds, and settle on a belief."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from scenelogic.errors import RuleError, ScenelogicError
from scenelogic.reasoner.solving import solve_all
from scenelogic.stages.belief import World
from scenelogic.stages.evidence import Evidence
from scenelogic.stages.solving import program_for
from scenelogic.stages.trace import Aim, Trace
from scenelogic.worlds.witnesses import find_witnesses


def weigh(traces: Sequence[Trace], evidence: Evidence, aim: Aim) -> list[Trace]:
    """Give each trace that has chances its belief, and the facts and outcome of the world that stands for it."""
    return [_weighed(trace, evidence, aim) if trace.chances and not trace.error else trace for trace in traces]


def _weighed(trace: Trace, evidence: Evidence, aim: Aim) -> Trace:
    # Questions on labels do without NumPy.
    from scenelogic.worlds.tally import believe

    try:
        worlds = solve_worlds(trace, evidence, aim)
    except ScenelogicError as error:
        return trace.having(error=error)
    belief, shown = believe(trace, worlds, aim, evidence.options.min_confidence)
    # What a full answer says of a failure is derived in that one world, by the next stage.
    outcome = None if aim.full and aim.purpose == "answer" else shown.outcome
    return trace.having(belief=belief, facts=shown.facts, program=shown.program, outcome=outcome)


def solve_worlds(trace: Trace, evidence: Evidence, aim: Aim) -> list[World]:
    """The likeliest world comes first. Another in which the user's rules have no model is impossible, and left out."""
    from scenelogic.worlds.drawing import draw_worlds

    chances, graph, rules = trace.chances, trace.graph, trace.facts.rules
    assert chances and graph
    # To a search, a scene that breaks a premise is simply no match.
    witnesses = find_witnesses(graph, chances, rules.words) if aim.purpose in ("answer", "locate") else []
    weights = draw_worlds(chances, witnesses)
    facts = [evidence.facts_in(chances.world(choices), trace) for choices in weights]
    programs = [program_for(some, [graph], replace(aim, full=False), ["vote"]) for some in facts]
    solved = partial(solve_all, timeout=evidence.options.timeout, shared=aim.shared, as_one=True)
    # Faulty rules would fail in every world, so they are tried on one.
    found = solved(programs[:1]) if rules.files else []
    if not (found and isinstance(found[0], RuleError)):
        found += solved(programs[len(found) :])
    worlds: list[World] = []
    for choices, some, program, outcomes in zip(weights, facts, programs, found, strict=False):
        if not isinstance(outcomes, RuleError):
            worlds.append(World(choices, weights[choices], some, program, outcomes[0]))
        elif not worlds:
            raise outcomes
    return worlds
