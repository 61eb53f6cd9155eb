"""The Case type: a job that the rules left without an answer, and the material for guessing one."""

from functools import cached_property

from msgspec.structs import replace

from scenelogic.facts.linking import link
from scenelogic.facts.scene import SceneFacts
from scenelogic.facts.writer import Concept
from scenelogic.grammar.graph import QuestionGraph, answer_kind
from scenelogic.grammar.splitting import asks_several
from scenelogic.guessing.kinds import Kind, kind_of
from scenelogic.guessing.usual import usual_facts
from scenelogic.reasoner.outcome import Outcome
from scenelogic.reasoner.program import Program, assemble
from scenelogic.reasoner.solving import outcomes
from scenelogic.stages.belief import Clues
from scenelogic.stages.evidence import Evidence
from scenelogic.stages.reading import mapper_of
from scenelogic.stages.trace import Aim, Guess, Trace
from scenelogic.worlds.confidence import confidence_from
from scenelogic.worlds.weighing import weigh


class Case:
    """Each piece is worked out only when a way of guessing asks for it."""

    def __init__(self, attempt: Trace, evidence: Evidence, aim: Aim) -> None:
        self.attempt, self.evidence, self.aim, self.options = attempt, evidence, aim, evidence.options
        self._weighed: dict[tuple[QuestionGraph, SceneFacts], tuple[Program, Outcome]] = {}

    @cached_property
    def readings(self) -> list[QuestionGraph]:
        """The question's graph, or if it has none the mapper's likeliest of the right kind, whatever they drop."""
        if self.attempt.graph:
            return [self.attempt.graph]
        mapper, facts = mapper_of(self.options), self.attempt.facts
        question = mapper.prepare(self.attempt.job.question or "", facts)
        graphs = (link(graph, facts) for graph in mapper.candidates(question) if not asks_several(graph))
        return [graph for graph in graphs if self.kind.name in ("any", answer_kind(graph))]

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.attempt.graph, self.attempt.job.question or "")

    @cached_property
    def facts(self) -> SceneFacts:
        """The facts for the first reading. Of an image, they are those of one possible world."""
        if self.attempt.graph or not (self.readings and self.attempt.image):
            return self.attempt.facts
        return self._perceived(self.readings[0]).facts

    def _perceived(self, graph: QuestionGraph) -> Trace:
        first_look = self.evidence.load(self.evidence.open(self.attempt.job))
        blank = self.attempt.having(chances=None, belief=None, program=None, outcome=None)
        return self.evidence.gather(blank.having(graph=graph, facts=first_look))

    def believe(self, graph: QuestionGraph) -> Trace:
        """The trace of another graph on the image, with a belief if anything had to be estimated for it."""
        if graph == self.attempt.graph:
            return self.attempt
        (trace,) = weigh([self._perceived(graph)], self.evidence, self.aim)
        if trace.error:
            raise trace.error
        return trace

    @cached_property
    def uncovered(self) -> set[Concept]:
        """The words of the first reading that no source covers."""
        _, outcome = self.weigh(self.readings[0], self.facts)
        return {cause[1] for _, cause in outcome.problems if cause[0] == "uncovered"}

    def weigh(self, graph: QuestionGraph, facts: SceneFacts) -> tuple[Program, Outcome]:
        """Let guess.lp weigh the graph's readings."""
        if (graph, facts) not in self._weighed:
            program = assemble(facts, [graph], ["guess"], usual_facts(graph, facts))
            self._weighed[graph, facts] = program, outcomes(program, self.options.timeout)[0]
        return self._weighed[graph, facts]

    def without_doubt(self, graph: QuestionGraph) -> tuple[Program, Outcome]:
        """Solve with every missing fact taken as false."""
        program = assemble(self.facts, [graph])
        program = replace(program, topics=program.topics - {"doubt", "quantifier_doubt"})
        return program, outcomes(program, self.options.timeout)[0]

    def guessed(self, answer: str, means: str, way: str, **grounds: object) -> Trace:
        """A guess that is as sure as those made in this `way` were measured to be.

        `grounds` are the graph, facts, program and outcome that it rests on, where it rests on any.
        """
        on_labels = way != "usual" and self.attempt.facts_from != "pixels"
        clues = Clues("guess by the rules", {way: 1, self.kind.name: 1, "labels": on_labels})
        return self.holding(Guess(answer, means, confidence_from(clues), (answer,), {answer: clues}), **grounds)

    def holding(self, guess: Guess, **grounds: object) -> Trace:
        blank = self.attempt.having(program=None, outcome=None, belief=None, guess=guess, attempt=self.attempt)
        return blank.having(**grounds)
