"""Run a benchmark's questions through the engine, and score the results."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import tee
from pathlib import Path

from tqdm import tqdm

from scenelogic.datasets.clevr import read_clevr_questions
from scenelogic.datasets.gqa import read_gqa_questions
from scenelogic.datasets.questions import BenchmarkQuestion
from scenelogic.datasets.vqa import annotations_beside, read_vqa_questions
from scenelogic.errors import ScenelogicError, SourceError
from scenelogic.grammar.printer import print_tokens
from scenelogic.knowledge.forms import normalise
from scenelogic.mapper.fingerprints import fingerprint, load_seen
from scenelogic.pipeline import Engine, Job
from scenelogic.result import Result
from scenelogic.runner.batch import run_jobs
from scenelogic.sources import scene_file

READERS = {"clevr": read_clevr_questions, "gqa": read_gqa_questions}


@dataclass(frozen=True, slots=True)
class Report:
    """Shares are percentages, or None where there is nothing to divide by. Accuracy counts guesses."""

    questions: int
    accuracy: float | None
    answered: float | None
    answered_accuracy: float | None
    # How many questions the mapper was trained on, word for word, and the accuracy on the others.
    seen: int
    unseen_accuracy: float | None
    accuracy_by_type: dict[str, float | None]
    statuses: dict[str, int]
    # Questions left out for want of a scene, an image, an answer or a program.
    skipped: int
    seconds: float

    def table(self) -> str:
        """The report in Markdown."""

        def percent(share: float | None) -> str:
            return "n/a" if share is None else f"{share:.1f}%"

        rows = {
            "Questions": f"{self.questions:,}" + f" ({self.skipped:,} more skipped)" * bool(self.skipped),
            "Accuracy, with guesses": percent(self.accuracy),
            "Share answered": percent(self.answered),
            "Of the answered, right": percent(self.answered_accuracy),
            "Seen by the mapper in training": f"{self.seen:,}",
            "Accuracy on the rest": percent(self.unseen_accuracy),
            **{f"Accuracy: {type_}": percent(share) for type_, share in self.accuracy_by_type.items()},
            "Errors": f"{self.statuses.get('error', 0):,}",
            "Time": f"{self.seconds:.1f} s",
        }
        return "\n".join(
            ["| Measure | Value |", "|---|---|", *(f"| {name} | {value} |" for name, value in rows.items())]
        )


@dataclass(slots=True)
class Benchmark:
    """A question file, and the scene file or the image folder that its questions are about."""

    name: str
    questions: Path
    scenes: Path | None = None
    images: Path | None = None
    gold_programs: bool = False
    # VQA keeps its answers in a file of their own.
    annotations: Path | None = None
    skipped: int = field(default=0, init=False)

    def results(self, engine: Engine) -> Iterator[tuple[BenchmarkQuestion, Result]]:
        first, second = tee(self._jobs())
        results = run_jobs(engine, (job for _, job in second), guess=True, full=False)
        return zip((question for question, _ in first), results, strict=True)

    def _questions(self) -> Iterator[BenchmarkQuestion]:
        if self.name == "vqa":
            return read_vqa_questions(
                self.questions, self.annotations or annotations_beside(self.questions), self.images
            )
        return READERS[self.name](self.questions, self.gold_programs)

    def _jobs(self) -> Iterator[tuple[BenchmarkQuestion, Job]]:
        if self.scenes is None and self.images is None:
            raise ScenelogicError(
                "Give either --scenes, to answer from annotations, or --images, to answer from pixels."
            )
        file = self.scenes and scene_file(self.scenes)
        if self.scenes and not file:
            raise SourceError(f"{self.scenes} is not a scene file.")
        self.skipped = 0
        for question in self._questions():
            text = None if self.gold_programs else question.text
            graph = print_tokens(question.graph) if question.graph else None
            if file:
                # An image's name tells CLEVR's splits apart, where their indices would collide.
                scene = question.image if file.aliases and question.image else question.scene
                present = Path(scene).stem in file.aliases or scene in file.records
                job = Job(file.path, text, scene, graph)
            else:
                job = Job(path := Path(self.images or "", question.image), text, None, graph)
                present = path.is_file()
            if present and question.answer is not None and (graph or not self.gold_programs):
                yield question, job
            else:
                self.skipped += 1


def is_right(question: BenchmarkQuestion, result: Result) -> bool:
    """Exact match, as the benchmarks score."""
    return result.answer is not None and normalise(result.answer) == normalise(question.answer or "")


def evaluate(benchmark: Benchmark, engine: Engine) -> Report:
    started = time.perf_counter()
    seen = frozenset() if benchmark.gold_programs else load_seen(engine.mapper().folder)
    total: Counter[str] = Counter()
    right: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    for question, result in tqdm(benchmark.results(engine), unit="question", disable=None, leave=False):
        groups = [
            "all",
            f"type {question.type}",
            "seen" if fingerprint(question.text) in seen else "unseen",
            result.status,
        ]
        total.update(groups)
        right.update(groups * is_right(question, result))
        statuses[result.status] += 1
    if not total:
        raise SourceError(f"{benchmark.questions}: none of its questions has an answer and a scene or image here.")

    def share(part: int, whole: int) -> float | None:
        return round(100 * part / whole, 2) if whole else None

    return Report(
        total["all"],
        share(right["all"], total["all"]),
        share(total["answered"], total["all"]),
        share(right["answered"], total["answered"]),
        total["seen"],
        share(right["unseen"], total["unseen"]),
        {key.removeprefix("type "): share(right[key], total[key]) for key in sorted(total) if key.startswith("type ")},
        dict(statuses),
        benchmark.skipped,
        round(time.perf_counter() - started, 2),
    )
