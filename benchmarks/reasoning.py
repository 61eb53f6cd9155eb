"""Reasoning on CLEVR scenes: one question at a time against a batch, English to answer, and --why-not.

python benchmarks/reasoning.py DATA
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median

import scenelogic
from scenelogic import Engine, Job
from scenelogic.datasets.clevr import read_clevr_questions
from scenelogic.grammar.printer import print_tokens
from scenelogic.inspection import Inspection


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main(data: Path) -> None:
    scenes = data / "clevr/CLEVR_val_scenes.json"
    questions = list(read_clevr_questions(data / "clevr/questions_dev.json"))
    graphs = [Job(scenes, scene=q.scene, graph=print_tokens(q.graph)) for q in questions if q.graph]
    english = [Job(scenes, q.text, q.scene) for q in questions]
    engine = Engine()
    engine.ask(english[0])

    singly = seconds(lambda: [engine.ask(job) for job in graphs])
    for name, taken in (
        ("graphs, one at a time", singly),
        ("graphs, in a batch", seconds(lambda: list(scenelogic.batch(graphs)))),
        ("English, in a batch", seconds(lambda: list(scenelogic.batch(english)))),
    ):
        print(f"{name}: {1000 * taken / len(graphs):.2f} ms a question, {singly / taken:.2f}x")

    # Each question is asked for the answer of another question that ends the same way.
    random, times, found = Random(0), [], 0
    for question, job in random.sample(list(zip(questions, graphs, strict=True)), 200):
        head = question.graph and question.graph.nodes[0]
        alike = (
            q
            for q in questions
            if q.type == question.type and q.graph and head and q.graph.nodes[0].query == head.query
        )
        wanted = random.choice([q.answer for q in alike if q.answer and q.answer != question.answer])
        inspection = Inspection(engine, job, engine.ask(job))
        started = time.perf_counter()
        edited = inspection.why_not(wanted)
        times.append(time.perf_counter() - started)
        found += bool(edited and scenelogic.ask(edited.scene, graph=job.graph).answer == wanted)
    middle = median(times)
    print(f"--why-not: median {1000 * middle:.0f} ms, {middle / singly * len(graphs):.0f}x one ask")
    print(f"--why-not: slowest {max(times):.2f} s")
    print(f"--why-not: asking again gives the wanted answer in {found} of {len(times)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
