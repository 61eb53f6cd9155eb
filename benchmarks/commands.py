"""Time each command cold, in a process of its own, and its function warm, on a small and a large input.

python benchmarks/commands.py DATA
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from scale import POLICY, large_scene
from synthetic_coco import write_synthetic
from timing import command

import scenelogic

EXAMPLES = Path(__file__).parent.parent / "examples"
Case = tuple[str, list, Callable[[], object]]


def about_a_scene(source: Path, question: str, description: str, other: str, folder: Path) -> Iterator[Case]:
    def look():
        return scenelogic.inspect(source, question)

    yield "ask", ["ask", source, question], lambda: scenelogic.ask(source, question)
    yield (
        "ask --full --guess",
        ["ask", source, question, "--full", "--guess"],
        lambda: scenelogic.ask(source, question, full=True, guess=True),
    )
    yield "ask --why", ["ask", source, question, "--why"], lambda: look().why()
    yield "ask --why-not", ["ask", source, question, "--why-not", other], lambda: look().why_not(other)
    yield "ask --html", ["ask", source, question, "--html", folder / "page.html"], lambda: look().html()
    yield "locate", ["locate", source, description], lambda: scenelogic.locate(source, description)
    yield "program", ["program", source, question], lambda: scenelogic.program(source, question)
    yield "perceive", ["perceive", source], lambda: scenelogic.perceive(source)
    yield "vocabulary", ["vocabulary", source], lambda: scenelogic.vocabulary(source)


def about_a_collection(source: Path, count: int, policy: Path, folder: Path) -> Iterator[Case]:
    question, jobs = "How many people are left of a car?", folder / f"{count}.jsonl"
    lines = (json.dumps({"source": str(source), "scene": n + 1, "question": question}) for n in range(count))
    jobs.write_text("\n".join(lines))
    yield "ask --scene", ["ask", source, question, "--scene", 1], lambda: scenelogic.ask(source, question, scene=1)
    yield "batch", ["batch", jobs], lambda: list(scenelogic.batch(jobs))
    yield "ask --all", ["ask", source, question, "--all"], lambda: list(scenelogic.ask_all(source, question))
    yield "find", ["find", source, "a person near a car"], lambda: list(scenelogic.find(source, "a person near a car"))
    yield "check", ["check", source, "--rules", policy], lambda: list(scenelogic.check(source, rules=policy))


def about_words(question: str, rules: Path, dump: Path, store: Path) -> Iterator[Case]:
    yield "parse", ["parse", question], lambda: scenelogic.parse(question)
    yield "rules check", ["rules", "check", rules], lambda: scenelogic.check_rules(rules=rules)
    yield (
        "knowledge import",
        ["knowledge", "import", dump, "--knowledge", store],
        lambda: scenelogic.import_knowledge(dump, knowledge=store),
    )
    triple = ("dog", "IsA", "?")
    yield (
        "knowledge query",
        ["knowledge", "query", *triple, "--knowledge", store],
        lambda: scenelogic.query_knowledge(*triple, knowledge=store),
    )


def cases(data: Path, folder: Path) -> Iterator[tuple[Case, Case]]:
    (folder / "scene.json").write_text(json.dumps(large_scene("boxes", 300)))
    (folder / "policy.lp").write_text(POLICY)
    (folder / "dogs.lp").write_text(POLICY.replace("knife", "dog"))
    rules = (f'class(O,"kind {n}") :- class(O,"cube"), not attribute(O,"color","red").' for n in range(1_000))
    (folder / "many.lp").write_text("\n".join(rules))
    write_synthetic(data / "coco/instances_val2017.json", 5_000, folder / "coco.json")
    long = "How many small red cubes are left of the metal sphere that is behind the large green rubber cylinder?"
    yield from zip(
        about_a_scene(EXAMPLES / "kitchen.json", "How many apples are red?", "the red apple", "2", folder),
        about_a_scene(folder / "scene.json", "Is there a person on a bicycle?", "people on a bicycle", "no", folder),
        strict=True,
    )
    yield from zip(
        about_a_collection(EXAMPLES / "streets.json", 5, folder / "dogs.lp", folder),
        about_a_collection(folder / "coco.json", 5_000, folder / "policy.lp", folder),
        strict=True,
    )
    yield from zip(
        about_words(
            "Is there a dog?", folder / "policy.lp", data / "conceptnet/sample_assertions.csv", folder / "a.db"
        ),
        about_words(long, folder / "many.lp", data / "conceptnet/english_assertions.csv.gz", folder / "b.db"),
        strict=True,
    )


def warm(call: Callable[[], object]) -> float:
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times[1:])


def main(data: Path, folder: Path) -> None:
    start = min(command("--version").seconds for _ in range(5))
    print(f"--version takes {start:.2f} s, which is 1x.\n")
    print("| Command | Small, cold | Small, warm | Large, cold | Large, warm |\n|---|---|---|---|---|")
    for pair in cases(data.resolve(), folder):
        cells = []
        for _, arguments, call in pair:
            cold = min(command(*arguments).seconds for _ in range(2))
            cells += [f"{cold:.2f} s, {cold / start:.1f}x", f"{1000 * warm(call):,.{1}f} ms"]
        print(f"| `{pair[0][0]}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
