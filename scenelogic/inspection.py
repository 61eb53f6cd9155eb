"""Look into an answer: its derivation, the change that would give another, a picture and a page."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.errors import NotUnderstood
from scenelogic.explain.derivation import Step, derive
from scenelogic.files import write_whole
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.printer import print_tokens
from scenelogic.job import FilePath, Job
from scenelogic.pipeline import Engine
from scenelogic.reasoner.counterfactual import why_not
from scenelogic.reasoner.editing import Edited
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.result import Result

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Inspection:
    """A job's result, and ways to look into it. Get one from `scenelogic.inspect`."""

    engine: Engine
    job: Job
    result: Result

    @cached_property
    def _understood(self) -> tuple[QuestionGraph, SceneFacts] | None:
        understood = self.engine.understand(self.job)
        return None if isinstance(understood, Result) else understood

    def why(self) -> tuple[Step, ...]:
        """For each bound object, the facts and rules that it rests on."""
        return derive(*self._understood, self.engine.timeout) if self._understood else ()

    def why_lines(self) -> list[str]:
        return [line for step in self.why() for line in step.lines()]

    def why_not(self, answer: str) -> Edited | None:
        """The smallest change to the scene that would give this answer, or None if there is none."""
        if not self._understood:
            raise NotUnderstood(self.result.explanation)
        graph, facts = self._understood
        edited = why_not(graph, facts, answer, self.engine.timeout)
        # Rules with several models may give the answer in one of them only.
        if edited and facts.rules.files and not self.engine.ask(Job(edited.scene, graph=print_tokens(graph))).answer:
            return None
        return edited

    def program(self) -> str:
        """The program that ran; empty if the question was not understood."""
        program = self.engine.program(self.job)
        return program if isinstance(program, str) else ""

    def picture(self) -> "Image":
        """Each node's objects, marked on the image or on a plan of the scene."""
        from scenelogic.explain.picture import draw

        facts = self._understood[1] if self._understood else self.engine.perceive(self.job.source, self.job.scene)
        return draw(self.result.objects, facts.scene, self.engine.image(self.job))

    def html(self) -> str:
        """One self-contained page with the picture, the question graph, the derivation and the program."""
        from scenelogic.explain.page import page

        question = self.job.question or self.job.graph or ""
        return page(question, self.result, self.picture(), "\n".join(self.why_lines()), self.program())

    def save_picture(self, path: FilePath) -> None:
        from scenelogic.explain.picture import encode

        write_whole(Path(path), encode(self.picture(), Path(path)), self._inputs())

    def save_html(self, path: FilePath) -> None:
        write_whole(Path(path), self.html().encode(errors="replace"), self._inputs())

    def _inputs(self) -> list[Path]:
        source = self.job.source
        paths = [*self.engine.rule_set("everyday").files, *([Path(source)] if isinstance(source, str | Path) else [])]
        image = self._understood and self.engine.image(self.job)
        return [*paths, image] if image else paths


def locate(engine: Engine, job: Job) -> Result:
    """The objects that a description refers to. The answer lists their ids."""
    from scenelogic.grammar.referring import as_description

    understood = engine.understand(job)
    if isinstance(understood, Result):
        return understood
    graph, head = as_description(understood[0])
    result = engine.ask(replace(job, question=None, graph=print_tokens(graph)))
    objects = tuple(binding for binding in result.objects if binding.node == head.index)
    found = result.explanation.partition("? ")[2]
    if result.status != "answered":
        return replace(result, objects=(), explanation=found)
    if not objects:
        return replace(result, status="false_premise", answer=None, explanation=found)
    if head.definite and not head.plural and len(objects) > 1:
        return replace(result, status="ambiguous", answer=None, objects=objects, explanation=f"Several fit. {found}")
    return replace(result, answer=", ".join(binding.id for binding in objects), objects=objects, explanation=found)
