"""Fit the weights that turn clues into confidence, on questions whose answers are known.

python -m scenelogic.evaluation.calibrating --gqa QUESTIONS IMAGES --jobs JOBS.jsonl --annotated QUESTIONS GRAPHS
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import click
from tqdm import tqdm

from scenelogic.engine import Engine
from scenelogic.evaluation.inputs import Benchmark
from scenelogic.evaluation.reliability import Reliability
from scenelogic.files import decoding
from scenelogic.job import Job
from scenelogic.knowledge.forms import normalise
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.guesser import NO_MODEL
from scenelogic.perception.logistic import fit_logistic, held_out
from scenelogic.scenes.labelling import NO_LABELS
from scenelogic.stages.belief import Clues
from scenelogic.stages.trace import Aim, Trace
from scenelogic.worlds.confidence import DETECTION, WEIGHTS, weights

_PENALTY = 1.0
# The jobs are in people's own words, and fewer than GQA's generated questions, so each counts this many times.
_JOB_WEIGHT = 3
# On held-out photographs the logits of answers overstate by about a tenth, and `answered` must err on the safe side.
_SHRINKAGE = 0.9
_FILE, _FOLDER = (click.Path(exists=True, dir_okay=is_folder, path_type=Path) for is_folder in (False, True))

Asked = tuple[Job, str]


class Example(NamedTuple):
    clues: Clues
    rightness: float
    image: str


def examples_of(asked: Iterable[Asked], engine: Engine, guess: bool) -> Iterator[Example]:
    """With `guess`, those of the guesses. Without, those of the possible worlds' answers."""

    def image_of(item: Asked) -> str:
        return f"{item[0].source!s} {item[0].scene}"

    for image, group in groupby(tqdm(sorted(asked, key=image_of), disable=None), key=image_of):
        jobs, answers = zip(*group, strict=True)
        for trace, expected in zip(engine.trace(jobs, Aim(guess=guess)), answers, strict=True):
            for answer, clues in _clues(trace, guess).items():
                yield Example(clues, rightness(answer, expected), image)


def rightness(answer: str, expected: str) -> float:
    """Where the annotator wrote "cows", some would count "cow" as right, and some would not.

    >>> [rightness(answer, "cows") for answer in ("Cows", "cow", "horse")]
    [1.0, 0.5, 0.0]
    """
    answer, expected = normalise(answer), normalise(expected)
    return ((answer == expected) + (lexicon().noun(answer) == lexicon().noun(expected))) / 2


def _clues(trace: Trace, guess: bool) -> dict[str, Clues]:
    if guess:
        return dict(trace.guess.clues) if trace.guess else {}
    return trace.belief.clues if trace.belief else {}


def write_weights(examples: Iterable[Example], shrinkage: float = 1.0) -> None:
    """Replace the weights of each kind that has examples, and print how they do on images that they have not seen."""
    by_kind: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        if example.clues.kind != DETECTION:
            by_kind[example.clues.kind].append(example)
    fitted = dict(weights())
    for kind, some in sorted(by_kind.items()):
        names = sorted({name for example in some for name, value in example.clues.values.items() if value})
        rows = [[example.clues.values.get(name, 0) for name in names] for example in some]
        truths, reliability = [example.rightness for example in some], Reliability()
        found = shrinkage * fit_logistic(rows, truths, _PENALTY)
        fitted[kind] = dict(zip(names, found.round(3).tolist(), strict=True))
        odds = held_out(rows, truths, _PENALTY, [example.image for example in some])
        for confidence, truth in zip(odds.tolist(), truths, strict=True):
            reliability.add(confidence, truth)
        click.echo(f"| {kind} | {len(some):,} | {len(names)} | {reliability.error():.1f} |")
    WEIGHTS.write_text(json.dumps(fitted, indent=1, sort_keys=True) + "\n", "utf-8")
    weights.cache_clear()


def _benchmark(questions: Path, scenes: Path | None, images: Path | None) -> list[Asked]:
    benchmark = Benchmark("gqa", questions, scenes, images)
    return [(benchmark.job(item), item.answer or "") for item, reason in benchmark.read(True) if not reason]


def _jobs(path: Path) -> list[Asked]:
    with decoding(str(path)):
        records = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    return [(Job(path.parent / record["source"], record["question"]), record["expected"]) for record in records]


@click.command()
@click.option("--gqa", type=(_FILE, _FOLDER), help="GQA questions, and the folder of their photographs.")
@click.option("--jobs", type=_FILE, help="Jobs on photographs, each with the answer 'expected'.")
@click.option("--annotated", type=(_FILE, _FILE), help="GQA questions and their scene graphs.")
@click.option("--guess-every", default=3, show_default=True, help="Guess only each so-manyth GQA question.")
def main(
    gqa: tuple[Path, Path] | None, jobs: Path | None, annotated: tuple[Path, Path] | None, guess_every: int
) -> None:
    """Rewrite the package's weights. The guesses are fitted second, since they read the worlds' confidence."""
    official, others = _benchmark(gqa[0], None, gqa[1]) if gqa else [], _jobs(jobs) if jobs else []
    engine = Engine(single=True, labels=NO_LABELS)
    click.echo("| Kind | Examples | Weights | Calibration error, held out |\n|---|---|---|---|")
    of_jobs = list(examples_of(others, engine, guess=False))
    write_weights([*examples_of(official, engine, guess=False), *_JOB_WEIGHT * of_jobs], _SHRINKAGE)
    guesses = list(examples_of([*official[::guess_every], *others], engine, guess=True))
    guesses += examples_of(others, Engine(single=True, labels=NO_LABELS, guess_model=NO_MODEL), guess=True)
    if annotated:
        guesses += examples_of(_benchmark(*annotated, None), Engine(single=True), guess=True)
    write_weights(guesses)


if __name__ == "__main__":
    main()
