"""The one path of a question: map it, perceive what it needs, solve, explain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from scenelogic.errors import RuleError, ScenelogicError
from scenelogic.explain.causes import conclude
from scenelogic.explain.reading import read_back
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.parser import parse_tokens
from scenelogic.grammar.printer import print_tokens
from scenelogic.job import FilePath, Job, check_job
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.knowledge.uses import is_use, with_uses
from scenelogic.perception import Estimator
from scenelogic.perception.plugins import load_estimators, with_concepts
from scenelogic.perception.senses import Senses
from scenelogic.reasoner.linking import link
from scenelogic.reasoner.outcome import Outcome
from scenelogic.reasoner.program import Program, assemble
from scenelogic.reasoner.repair import possible_repairs, repair
from scenelogic.reasoner.rule_set import RuleFile, RuleSet
from scenelogic.reasoner.scene_facts import SceneFacts, scene_facts
from scenelogic.reasoner.solving import solve_all
from scenelogic.result import Reading, Result
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.labelling import Labelling
from scenelogic.scenes.scene import Scene
from scenelogic.sources import entry_image, entry_of, look_closer, read_entry

if TYPE_CHECKING:
    from scenelogic.mapper.mapping import Mapper, Question
    from scenelogic.reasoner.guessing import Guess

TIMEOUT = 10.0
_QUESTIONS_PER_PROGRAM = 24


@dataclass(slots=True)
class _Task:
    """A job on its way. It has ended once it has a result or an error."""

    job: Job
    facts: SceneFacts
    question: "Question | None" = None
    graph: QuestionGraph | None = None
    refusal: str = ""
    end: Result | ScenelogicError | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Derived:
    facts: SceneFacts
    graph: QuestionGraph
    outcome: Outcome


def _read_rules(rules: list[Any]) -> list[RuleFile]:
    if all(isinstance(file, RuleFile) for file in rules):
        return rules
    from scenelogic.reasoner.rule_files import read_rule_files

    return read_rule_files(map(Path, rules))


def _program(tasks: list[_Task], full: bool) -> Program:
    facts, graphs = tasks[0].facts, [task.graph for task in tasks if task.graph]
    if not full:
        return assemble(facts, graphs)
    from scenelogic.explain.sentence import failure_inputs

    return assemble(facts, graphs, ["failure"], *failure_inputs(facts, graphs))


def _conclude(task: _Task, outcome: Outcome, full: bool) -> Result:
    assert task.graph
    result = conclude(outcome, task.graph, task.facts.scene)
    if not full:
        return result
    from scenelogic.explain.sentence import elaborate

    return elaborate(result, outcome, task.graph, task.facts.scene)


class Engine:
    """Answers questions under one set of rules and models, which stay loaded between calls.

    `rules` are .lp files or folders of them. `mapper` and `perception` are folders of retrained models. `timeout`
    limits the seconds that solving one program may take. `knowledge` is a commonsense store other than the default.
    docs/photographs.md describes `detector`, `detector_score`, `estimators`, `images` and `guess_model`, and
    docs/scenes.md `labels`, `min_score` and `missing_labels`.
    """

    def __init__(
        self,
        rules: FilePath | Iterable[FilePath] | Sequence[RuleFile] = (),
        *,
        mapper: FilePath | None = None,
        perception: FilePath | None = None,
        timeout: float = TIMEOUT,
        knowledge: FilePath | None = None,
        detector: FilePath | None = None,
        detector_score: float | None = None,
        estimators: Iterable[str | Path | Estimator] = (),
        images: FilePath | None = None,
        guess_model: FilePath | None = None,
        labels: FilePath | None = None,
        min_score: float = 0.5,
        missing_labels: Literal["undecided", "empty"] = "undecided",
    ) -> None:
        self.rule_files = _read_rules([rules] if isinstance(rules, str | PathLike) else list(rules))
        estimators = [estimators] if isinstance(estimators, str | Path) else list(estimators)
        # What another process needs to make the same engine.
        self.options: dict[str, Any] = {
            **{"rules": self.rule_files, "mapper": mapper, "perception": perception, "timeout": timeout},
            **{"knowledge": knowledge, "detector": detector, "detector_score": detector_score},
            **{"estimators": estimators, "images": images, "guess_model": guess_model},
            **{"labels": labels, "min_score": min_score, "missing_labels": missing_labels},
        }
        self._mapper_folder = Path(mapper) if mapper else None
        self.senses = Senses(
            Path(perception) if perception else None,
            str(detector) if detector else None,
            detector_score,
            load_estimators(estimators),
            Path(images) if images else None,
            Labelling(Path(labels) if labels else None, min_score, missing_labels),
        )
        self._guess_model = str(guess_model) if guess_model else None
        self._knowledge = Path(knowledge) if knowledge else None
        self.timeout = timeout
        self.rule_set = lru_cache(maxsize=None)(
            lambda domain: with_concepts(self._load_rules(domain), self.senses.estimators)
        )
        self._facts = lru_cache(maxsize=64)(lambda scene: scene_facts(scene, self.rule_set(scene.domain)))
        # Faulty rules and models fail now, not once for each job.
        self.rule_set("everyday")
        if mapper:
            self.mapper()

    def _load_rules(self, domain: str) -> RuleSet:
        if not self.rule_files:
            return RuleSet((), lexicon(domain))
        from scenelogic.reasoner.user_rules import load_rules

        return load_rules(self.rule_files, domain)

    def mapper(self) -> "Mapper":
        from scenelogic.mapper.mapping import load_mapper

        return load_mapper(self._mapper_folder)

    def perceive(self, source: FilePath | Scene | Entry, scene: str | int | None = None) -> SceneFacts:
        """The facts of a scene, with everything that can be perceived of an image."""
        job = self.resolve(Job(source, scene=scene))
        return self._perceive_for(job, None, self.load(job))

    def resolve(self, job: Job) -> Job:
        """The job with its scene's entry in the place of a path."""
        if isinstance(job.source, Scene | Entry):
            return job
        return Job(entry_of(Path(job.source), job.scene, self.senses), job.question, None, job.graph)

    def load(self, job: Job) -> SceneFacts:
        """The facts that a job starts from: annotations, or the instances in an image."""
        source = self.resolve(job).source
        if isinstance(source, Scene):
            return self._facts(source)
        assert isinstance(source, Entry)
        return self._facts(read_entry(source, self.senses))

    def image(self, job: Job) -> Path | None:
        """The file with the pixels of the job's scene, if there is one."""
        source = self.resolve(job).source
        return entry_image(source, self.senses) if isinstance(source, Entry) else None

    def parse(self, question: str) -> Reading:
        """How a question reads, apart from any scene."""
        task = self._begin(Job(Scene("", ()), question), {})
        self._map([task])
        if not task.graph:
            return Reading(None, " ".join([task.refusal, *task.notes]))
        return Reading(print_tokens(task.graph), " ".join([read_back(task.graph), *task.notes]))

    def read(self, question: str, scene: Scene) -> Reading:
        """A question's tokens in its own words, which any scene like this one can link to its labels."""
        task = self._begin(Job(scene, question), {})
        self._read([task])
        return Reading(print_tokens(task.graph) if task.graph else None, " ".join([task.refusal, *task.notes]).strip())

    def derive(self, jobs: Sequence[Job], graph: QuestionGraph | None) -> list[Derived | ScenelogicError]:
        """What the rules derive on each job's scene for this graph, or without one for the policy in the rules."""
        ends: list[Any] = []
        for job in jobs:
            try:
                task = _Task(job, self.load(job), graph=graph or QuestionGraph(()))
                self._gather(task)
                ends.append(task)
            except ScenelogicError as error:
                ends.append(error)
        tasks = {index: end for index, end in enumerate(ends) if isinstance(end, _Task)}
        programs = [
            _program([task], False) if graph else assemble(task.facts, [], ["policy"]) for task in tasks.values()
        ]
        for (index, task), found in zip(tasks.items(), solve_all(programs, self.timeout), strict=True):
            assert task.graph
            ends[index] = found if isinstance(found, RuleError) else Derived(task.facts, task.graph, found[0])
        return ends

    def ask(self, job: Job, *, guess: bool = False, full: bool = False) -> Result:
        """Answer one job. Bad input raises a ScenelogicError."""
        (end,) = self.answer([job], guess=guess, full=full)
        if isinstance(end, ScenelogicError):
            raise end
        return end

    def understand(self, job: Job) -> tuple[QuestionGraph, SceneFacts] | Result:
        """The graph and the facts that `ask` reasons on, or the result of a question that was not understood."""
        task = self._begin(job, {})
        self._map([task])
        if task.graph and any(possible_repairs(task.facts)):
            self._solve([task], full=False)
            self._repair(task, guess=False, full=False)
        return (task.graph, task.facts) if task.graph else self._refuse(task)

    def program(self, job: Job) -> str | Result:
        """The program that `ask` solves, or the result of a question that was not understood."""
        understood = self.understand(job)
        if isinstance(understood, Result):
            return understood
        graph, facts = understood
        heading = [*filter(None, [job.question]), f"Read as: {read_back(graph)}", print_tokens(graph)]
        return assemble(facts, [graph], ["display"]).text(heading)

    def answer(self, jobs: Sequence[Job], *, guess: bool = False, full: bool = False) -> list[Result | ScenelogicError]:
        """Each job's result or error, in order. Jobs on one scene share a program."""
        started: list[_Task | ScenelogicError] = []
        loaded: dict[object, tuple[Any, SceneFacts]] = {}
        for job in jobs:
            try:
                started.append(self._begin(job, loaded))
            except ScenelogicError as error:
                started.append(error)
        tasks = [task for task in started if isinstance(task, _Task)]
        # Only a few photographs stay in memory, so each one's questions are taken together.
        tasks.sort(key=lambda task: task.facts.scene.id)
        self._map(tasks, keep_errors=True)
        self._solve([task for task in tasks if task.graph and not task.end], full)
        ends = {id(task): self._finish(task, guess, full) for task in tasks}
        return [ends[id(task)] if isinstance(task, _Task) else task for task in started]

    def _begin(self, job: Job, loaded: dict[object, tuple[Any, SceneFacts]]) -> _Task:
        check_job(job)
        graph = None if job.graph is None else parse_tokens(job.graph)
        key = (id(job.source) if isinstance(job.source, Scene | Entry) else job.source, job.scene)
        if key not in loaded:
            resolved = self.resolve(job)
            loaded[key] = resolved.source, self.load(resolved)
        source, facts = loaded[key]
        return _Task(job if source is job.source else Job(source, job.question, None, job.graph), facts, graph=graph)

    def _map(self, tasks: list[_Task], keep_errors: bool = False) -> None:
        """Give each task its graph, and the facts that the graph needs."""
        self._read([task for task in tasks if not task.graph])
        for task in tasks:
            try:
                self._gather(task)
            except ScenelogicError as error:
                if not keep_errors:
                    raise
                task.end = error

    def _read(self, tasks: list[_Task]) -> None:
        if tasks:
            mapper = self.mapper()
            questions = [mapper.prepare(task.job.question or "", task.facts) for task in tasks]
            for task, question, mapping in zip(tasks, questions, mapper.map(questions), strict=True):
                task.question, task.graph, task.refusal = question, mapping.graph, mapping.refusal
                task.notes = [f"'{typo}' was read as '{word}'." for typo, word in question.corrections]

    def _gather(self, task: _Task) -> None:
        """Put the graph in canonical words, and add the facts that it needs."""
        if task.graph:
            task.graph = link(task.graph, task.facts)
            task.facts = self._perceive_for(task.job, task.graph, task.facts)
            self._consult_commonsense(task, task.graph)

    def _perceive_for(
        self, job: Job, graph: QuestionGraph | None, facts: SceneFacts, guessing: bool = False
    ) -> SceneFacts:
        """Of an image, estimate only what the question and the rules read."""
        if not isinstance(job.source, Entry):
            return facts
        scene = look_closer(job.source, facts, graph, self.senses, guessing)
        return facts if scene is facts.scene else self._facts(scene)

    def _consult_commonsense(self, task: _Task, graph: QuestionGraph) -> None:
        facts = task.facts
        labels = [c.label for node in graph.nodes for c in node.conditions if c.kind == "property"]
        labels += [label for kind, label in facts.rules.depends if kind == "property"]
        if uses := [label for label in dict.fromkeys(labels) if is_use(label) and not facts.knows("property", label)]:
            from scenelogic.knowledge.store import store_path

            if (store := store_path(self._knowledge)).exists() or self._knowledge:
                task.facts = self._facts(with_uses(facts.scene, uses, facts.rules.words, store))
            else:
                task.notes.append("Uses come from a commonsense store. Make one with: scenelogic knowledge import DUMP")

    def _solve(self, tasks: list[_Task], full: bool) -> None:
        by_scene: dict[SceneFacts, list[_Task]] = {}
        for task in tasks:
            by_scene.setdefault(task.facts, []).append(task)
        # failure.lp explains one question at a time.
        size = 1 if full else _QUESTIONS_PER_PROGRAM
        groups = [some[start : start + size] for some in by_scene.values() for start in range(0, len(some), size)]
        while groups:
            solved = zip(groups, solve_all([_program(group, full) for group in groups], self.timeout), strict=True)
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

    def _repair(self, task: _Task, guess: bool, full: bool) -> None:
        """Answer on the likeliest scene that keeps the question's premises. On a photograph, that is a guess."""
        failed, is_render = task.end, task.facts.scene.domain == "clevr"
        if not (task.graph and isinstance(failed, Result) and failed.status in ("false_premise", "ambiguous")):
            return
        photographed = guess and not is_render and self.image(task.job) is not None
        if (guess or is_render) and (edited := repair(task.graph, task.facts, self.timeout, photographed=photographed)):
            task.facts = self._facts(edited.scene)
            self._solve([task], full)
            if isinstance(task.end, Result) and task.end.answer:
                explanation = f"{task.end.explanation} Repaired to keep the premises: {'; '.join(edited.changes)}."
                task.end = replace(task.end, explanation=explanation, repairs=edited.changes)
                if not is_render:
                    explanation += f" Without the repair, the status is {failed.status}. {failed.explanation}"
                    task.end = replace(task.end, status="guessed", explanation=explanation)

    @staticmethod
    def _refuse(task: _Task) -> Result:
        return Result("not_understood", None, None, (), task.refusal)

    def _finish(self, task: _Task, guess: bool, full: bool) -> Result | ScenelogicError:
        try:
            self._repair(task, guess, full)
        except ScenelogicError as error:
            return error
        result = task.end or self._refuse(task)
        if isinstance(result, ScenelogicError):
            return result
        if task.notes:
            result = replace(result, explanation=" ".join([result.explanation, *task.notes]))
        if full and not result.full_answer:
            result = replace(result, full_answer=result.explanation)
        if not guess or result.answer is not None:
            return result
        try:
            return self._guess(task, result)
        except ScenelogicError as error:
            return error

    def _guess(self, task: _Task, result: Result) -> Result:
        from scenelogic.reasoner.guessing import Guess, guess

        graphs = [task.graph] if task.graph else []
        if not graphs and task.question:
            graphs = [link(graph, task.facts) for graph in self.mapper().candidates(task.question)]
        if image := self.image(task.job):
            from scenelogic.perception.guesser import chosen_guess

            question = task.job.question or (read_back(task.graph) if task.graph else "")
            found = chosen_guess(self._guess_model, image, question, lambda: self._is_for_model(task, graphs))
            if isinstance(found, tuple):
                return self._guessed(result, Guess(found[1], f"by the model {found[0]}"), "")
            if found:
                result = replace(result, explanation=f"{result.explanation} A model would guess better. {found}")
        if graphs:
            task.facts = self._perceive_for(task.job, graphs[0], self.load(task.job), guessing=True)
            self._consult_commonsense(task, graphs[0])
        best = guess(graphs, task.facts, self.timeout)
        reading = f" The nearest reading: {read_back(graphs[0])}" if graphs and not task.graph else ""
        return self._guessed(result, best, reading)

    @staticmethod
    def _is_for_model(task: _Task, graphs: list[QuestionGraph]) -> bool:
        if not task.job.question or task.facts.scene.domain == "clevr":
            return False
        from scenelogic.perception.reach import is_for_model

        return not graphs or is_for_model(graphs[0], task.facts, understood=bool(task.graph))

    @staticmethod
    def _guessed(result: Result, best: "Guess", reading: str) -> Result:
        explanation = f"Guessed {best.means}, since the status is {result.status}. {result.explanation}{reading}"
        full_answer = result.full_answer and f"My guess is: {best.answer}. {result.full_answer}"
        return replace(result, status="guessed", answer=best.answer, explanation=explanation, full_answer=full_answer)
