"""Jobs on their way through the pipeline, and solving them together."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scenelogic.errors import RuleError, ScenelogicError
from scenelogic.explain.causes import conclude
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.job import Job
from scenelogic.reasoner.outcome import Outcome
from scenelogic.reasoner.program import Program, assemble
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.reasoner.solving import solve_all
from scenelogic.result import Result

if TYPE_CHECKING:
    from scenelogic.mapper.mapping import Question

_QUESTIONS_PER_PROGRAM = 24


@dataclass(slots=True)
class Task:
    """A job on its way. It has ended once it has a result or an error."""

    job: Job
    facts: SceneFacts
    question: "Question | None" = None
    graph: QuestionGraph | None = None
    refusal: str = ""
    end: Result | ScenelogicError | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def refused(self) -> Result:
        """The result of a question that has no graph."""
        return Result("not_understood", None, None, (), self.refusal)


def solve_tasks(tasks: list[Task], full: bool, timeout: float) -> None:
    """Give each task its end. Tasks on one scene share a program."""
    by_scene: dict[SceneFacts, list[Task]] = {}
    for task in tasks:
        by_scene.setdefault(task.facts, []).append(task)
    # failure.lp explains one question at a time.
    size = 1 if full else _QUESTIONS_PER_PROGRAM
    groups = [some[start : start + size] for some in by_scene.values() for start in range(0, len(some), size)]
    while groups:
        solved = zip(groups, solve_all([_program(group, full) for group in groups], timeout), strict=True)
        groups = []
        for group, found in solved:
            # Without rules to blame, one question ran over the limit, and the others deserve their answers. Two
            # models show that some questions are ambiguous, not that the others are not.
            if len(group) > 1 and (
                not group[0].facts.rules.files
                if isinstance(found, RuleError)
                else any(("ambiguous", ("models",)) in outcome.problems for outcome in found)
            ):
                groups += [[task] for task in group]
                continue
            for index, task in enumerate(group):
                task.end = found if isinstance(found, RuleError) else _conclude(task, found[index], full)


def _program(tasks: list[Task], full: bool) -> Program:
    facts, graphs = tasks[0].facts, [task.graph for task in tasks if task.graph]
    if not full:
        return assemble(facts, graphs)
    from scenelogic.explain.sentence import failure_inputs

    return assemble(facts, graphs, ["failure"], *failure_inputs(facts, graphs))


def _conclude(task: Task, outcome: Outcome, full: bool) -> Result:
    assert task.graph
    result = conclude(outcome, task.graph, task.facts.scene)
    if not full:
        return result
    from scenelogic.explain.sentence import elaborate

    return elaborate(result, outcome, task.graph, task.facts.scene)
