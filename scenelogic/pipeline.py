"""The one path of a question: map it, perceive what it needs, solve, explain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from scenelogic.errors import RuleError, ScenelogicError
from scenelogic.explain.reading import read_back
from scenelogic.fallbacks import finish, repair_task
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
from scenelogic.reasoner.program import assemble
from scenelogic.reasoner.repair import possible_repairs
from scenelogic.reasoner.rule_set import RuleFile, RuleSet
from scenelogic.reasoner.scene_facts import SceneFacts, scene_facts
from scenelogic.reasoner.solving import solve_all
from scenelogic.result import Reading, Result
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.labelling import Labelling
from scenelogic.scenes.scene import Scene
from scenelogic.sources import entry_image, entry_of, look_closer, read_entry
from scenelogic.tasks import Task, solve_tasks

if TYPE_CHECKING:
    from scenelogic.mapper.mapping import Mapper

TIMEOUT = 10.0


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
            "rules": self.rule_files,
            "mapper": mapper,
            "perception": perception,
            "timeout": timeout,
            "knowledge": knowledge,
            "detector": detector,
            "detector_score": detector_score,
            "estimators": estimators,
            "images": images,
            "guess_model": guess_model,
            "labels": labels,
            "min_score": min_score,
            "missing_labels": missing_labels,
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
        self.guess_model = str(guess_model) if guess_model else None
        self._knowledge = Path(knowledge) if knowledge else None
        self.timeout = timeout
        self.rule_set = lru_cache(maxsize=None)(
            lambda domain: with_concepts(self._load_rules(domain), self.senses.estimators)
        )
        self.facts_of = lru_cache(maxsize=64)(lambda scene: scene_facts(scene, self.rule_set(scene.domain)))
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
            return self.facts_of(source)
        assert isinstance(source, Entry)
        return self.facts_of(read_entry(source, self.senses))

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
                task = Task(job, self.load(job), graph=graph or QuestionGraph(()))
                self._link(task)
                ends.append(task)
            except ScenelogicError as error:
                ends.append(error)
        tasks = {index: end for index, end in enumerate(ends) if isinstance(end, Task)}
        programs = [
            assemble(task.facts, [task.graph]) if graph and task.graph else assemble(task.facts, [], ["policy"])
            for task in tasks.values()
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
            solve_tasks([task], False, self.timeout)
            repair_task(self, task, guess=False, full=False)
        return (task.graph, task.facts) if task.graph else task.refused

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
        started: list[Task | ScenelogicError] = []
        loaded: dict[object, tuple[Any, SceneFacts]] = {}
        for job in jobs:
            try:
                started.append(self._begin(job, loaded))
            except ScenelogicError as error:
                started.append(error)
        tasks = [task for task in started if isinstance(task, Task)]
        # Only a few photographs stay in memory, so each one's questions are taken together.
        tasks.sort(key=lambda task: task.facts.scene.id)
        self._map(tasks, keep_errors=True)
        solve_tasks([task for task in tasks if task.graph and not task.end], full, self.timeout)
        ends = {id(task): finish(self, task, guess, full) for task in tasks}
        return [ends[id(task)] if isinstance(task, Task) else task for task in started]

    def _begin(self, job: Job, loaded: dict[object, tuple[Any, SceneFacts]]) -> Task:
        check_job(job)
        graph = None if job.graph is None else parse_tokens(job.graph)
        key = (id(job.source) if isinstance(job.source, Scene | Entry) else job.source, job.scene)
        if key not in loaded:
            resolved = self.resolve(job)
            loaded[key] = resolved.source, self.load(resolved)
        source, facts = loaded[key]
        return Task(job if source is job.source else Job(source, job.question, None, job.graph), facts, graph=graph)

    def _map(self, tasks: list[Task], keep_errors: bool = False) -> None:
        """Give each task its graph, and the facts that the graph needs."""
        self._read([task for task in tasks if not task.graph])
        for task in tasks:
            try:
                self._link(task)
            except ScenelogicError as error:
                if not keep_errors:
                    raise
                task.end = error

    def _read(self, tasks: list[Task]) -> None:
        if tasks:
            mapper = self.mapper()
            questions = [mapper.prepare(task.job.question or "", task.facts) for task in tasks]
            for task, question, mapping in zip(tasks, questions, mapper.map(questions), strict=True):
                task.question, task.graph, task.refusal = question, mapping.graph, mapping.refusal
                task.notes = [f"'{typo}' was read as '{word}'." for typo, word in question.corrections]

    def _link(self, task: Task) -> None:
        if task.graph:
            task.graph = link(task.graph, task.facts)
            self.gather(task, task.graph)

    def _perceive_for(
        self, job: Job, graph: QuestionGraph | None, facts: SceneFacts, guessing: bool = False
    ) -> SceneFacts:
        """Of an image, estimate only what the question and the rules read."""
        if not isinstance(job.source, Entry):
            return facts
        scene = look_closer(job.source, facts, graph, self.senses, guessing)
        return facts if scene is facts.scene else self.facts_of(scene)

    def gather(self, task: Task, graph: QuestionGraph, guessing: bool = False) -> None:
        """Add to the task's facts what a graph in canonical words needs, from the image and from commonsense."""
        facts = task.facts = self._perceive_for(task.job, graph, task.facts, guessing)
        labels = [c.label for node in graph.nodes for c in node.conditions if c.kind == "property"]
        labels += [label for kind, label in facts.rules.depends if kind == "property"]
        if uses := [label for label in dict.fromkeys(labels) if is_use(label) and not facts.knows("property", label)]:
            from scenelogic.knowledge.store import store_path

            if (store := store_path(self._knowledge)).exists() or self._knowledge:
                task.facts = self.facts_of(with_uses(facts.scene, uses, facts.rules.words, store))
            else:
                task.notes.append("Uses come from a commonsense store. Make one with: scenelogic knowledge import DUMP")
