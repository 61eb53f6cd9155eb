"""What follows where the rules give no answer: a repair of uncertain facts, then a guess."""

from dataclasses import replace
from typing import TYPE_CHECKING

from scenelogic.errors import ScenelogicError
from scenelogic.explain.reading import read_back
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.reasoner.linking import link
from scenelogic.reasoner.repair import repair
from scenelogic.result import Result
from scenelogic.tasks import Task, solve_tasks

if TYPE_CHECKING:
    from scenelogic.pipeline import Engine
    from scenelogic.reasoner.guessing import Guess


def finish(engine: "Engine", task: Task, guess: bool, full: bool) -> Result | ScenelogicError:
    """The task's last word: repaired or guessed if need be, and with its notes."""
    try:
        repair_task(engine, task, guess, full)
    except ScenelogicError as error:
        return error
    result = task.end or task.refused
    if isinstance(result, ScenelogicError):
        return result
    if task.notes:
        result = replace(result, explanation=" ".join([result.explanation, *task.notes]))
    if full and not result.full_answer:
        result = replace(result, full_answer=result.explanation)
    if not guess or result.answer is not None:
        return result
    try:
        return _guess(engine, task, result)
    except ScenelogicError as error:
        return error


def repair_task(engine: "Engine", task: Task, guess: bool, full: bool) -> None:
    """Answer on the likeliest scene that keeps the question's premises. On a photograph, that is a guess."""
    failed, is_render = task.end, task.facts.scene.domain == "clevr"
    if not (task.graph and isinstance(failed, Result) and failed.status in ("false_premise", "ambiguous")):
        return
    photographed = guess and not is_render and engine.image(task.job) is not None
    if (guess or is_render) and (edited := repair(task.graph, task.facts, engine.timeout, photographed=photographed)):
        task.facts = engine.facts_of(edited.scene)
        solve_tasks([task], full, engine.timeout)
        if isinstance(task.end, Result) and task.end.answer:
            explanation = f"{task.end.explanation} Repaired to keep the premises: {'; '.join(edited.changes)}."
            task.end = replace(task.end, explanation=explanation, repairs=edited.changes)
            if not is_render:
                explanation += f" Without the repair, the status is {failed.status}. {failed.explanation}"
                task.end = replace(task.end, status="guessed", explanation=explanation)


def _guess(engine: "Engine", task: Task, result: Result) -> Result:
    from scenelogic.reasoner.guessing import Guess, guess

    graphs = [task.graph] if task.graph else []
    if not graphs and task.question:
        graphs = [link(graph, task.facts) for graph in engine.mapper().candidates(task.question)]
    if image := engine.image(task.job):
        from scenelogic.perception.guesser import chosen_guess

        question = task.job.question or (read_back(task.graph) if task.graph else "")
        found = chosen_guess(engine.guess_model, image, question, lambda: _is_for_model(task, graphs))
        if isinstance(found, tuple):
            return _guessed(result, Guess(found[1], f"by the model {found[0]}"), "")
        if found:
            result = replace(result, explanation=f"{result.explanation} A model would guess better. {found}")
    if graphs:
        task.facts = engine.load(task.job)
        engine.gather(task, graphs[0], guessing=True)
    best = guess(graphs, task.facts, engine.timeout)
    reading = f" The nearest reading: {read_back(graphs[0])}" if graphs and not task.graph else ""
    return _guessed(result, best, reading)


def _is_for_model(task: Task, graphs: list[QuestionGraph]) -> bool:
    if not task.job.question or task.facts.scene.domain == "clevr":
        return False
    from scenelogic.perception.reach import is_for_model

    return not graphs or is_for_model(graphs[0], task.facts, understood=bool(task.graph))


def _guessed(result: Result, best: "Guess", reading: str) -> Result:
    explanation = f"Guessed {best.means}, since the status is {result.status}. {result.explanation}{reading}"
    full_answer = result.full_answer and f"My guess is: {best.answer}. {result.full_answer}"
    return replace(result, status="guessed", answer=best.answer, explanation=explanation, full_answer=full_answer)
