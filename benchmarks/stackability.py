"""The supplement's stackability experiment, with nothing but a rule file.

    python benchmarks/stackability.py DATA

CLEVR dev questions about size or material are reworded to ask about stackability, and asked of each scene on which they
are well posed. The true answers come from running their programs, below, which shares nothing with the rules.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import scenelogic

RULES = Path(__file__).parent.parent / "examples" / "rules" / "stackability.lp"
COUNT = 10_000
WORDINGS = {
    "material": {"metallic|metal|shiny": "stackable", "rubber|matte": "nonstackable", "material": "stackability"},
    "size": {"large|big": "stackable", "small|tiny": "nonstackable", "size": "stackability"},
}
VALUES = {"metal": "stackable", "large": "stackable", "rubber": "nonstackable", "small": "nonstackable"}
IDIOMS = {
    r"made of the same (?=material)": "of the same ",
    r"(?i)^(?:what (?:material )?is (.*) made of|how big is (.*))\?$": r"What is the {0} of \1\2?",
    r"(?:what (?:material )?is it made of|how big is it)": "what is its {0}",
    r"is made of what": "has what",
}


def reword(question: dict[str, Any], type_: str) -> tuple[str, list[dict[str, Any]]] | None:
    if not any(step["function"].endswith(type_) for step in question["program"]):
        return None
    text = question["question"]
    for idiom, plain in IDIOMS.items():
        if question["program"][-1]["function"] == f"query_{type_}" or (type_ == "material" and "same" in idiom):
            text = re.sub(idiom, plain.format(type_), text)
    for words, new in WORDINGS[type_].items():
        text = re.sub(rf"\b({words})\b", new, text)
    program = [
        step
        | {
            "function": step["function"].replace(type_, "stackability"),
            "value_inputs": [VALUES[v] for v in step["value_inputs"]],
        }
        if step["function"].endswith(type_)
        else step
        for step in question["program"]
    ]
    return text, program


def run(program: list[dict[str, Any]], scene: dict[str, Any]) -> str | None:
    """The answer, or None if some "the" does not fit exactly one object."""
    objects = [
        o | {"stackability": "nonstackable" if o["shape"] == "sphere" else "stackable"} for o in scene["objects"]
    ]
    results: list[Any] = []
    for step in program:
        first, second, *_ = [*(results[index] for index in step["inputs"]), None, None]
        action, _, type_ = step["function"].partition("_")
        value = next(iter(step["value_inputs"]), None)
        if action == "unique" and len(first) != 1:
            return None
        results.append(_step(action, type_, value, first, second, objects, scene))
    return {True: "yes", False: "no"}[results[-1]] if isinstance(results[-1], bool) else str(results[-1])


def _step(
    action: str, type_: str, value: Any, first: Any, second: Any, objects: list[Any], scene: dict[str, Any]
) -> Any:
    everything = range(len(objects))
    return {
        "scene": lambda: set(everything),
        "filter": lambda: {index for index in first if objects[index][type_] == value},
        "unique": lambda: min(first),
        "relate": lambda: set(scene["relationships"][value][first]),
        "same": lambda: {index for index in everything if objects[index][type_] == objects[first][type_]} - {first},
        "union": lambda: first | second,
        "intersect": lambda: first & second,
        "count": lambda: len(first),
        "exist": lambda: bool(first),
        "query": lambda: objects[first][type_],
        "equal": lambda: first == second,
        "less": lambda: first < second,
        "greater": lambda: first > second,
    }[action]()


def cases(data: Path, scenes: list[dict[str, Any]]) -> Iterator[tuple[str, str, dict[str, Any], str]]:
    """Endless questions in CLEVR's mix of types, each with its type, a scene and the answer."""
    random = Random(0)
    questions = json.loads((data / "clevr/questions_dev.json").read_text())["questions"]
    reworded = [new for question in questions for type_ in WORDINGS if (new := reword(question, type_))]
    while True:
        text, program = random.choice(reworded)
        for scene in random.sample(scenes, min(100, len(scenes))):
            if (answer := run(program, scene)) is not None:
                yield text, program[-1]["function"].partition("_")[0], scene, answer
                break


def score(name: str, asked: list[tuple[str, scenelogic.Job, str]], rules: Path) -> None:
    asked.sort(key=lambda case: (str(case[1].source), str(case[1].scene)))
    total, right = Counter[str](), Counter[str]()
    for (type_, _, answer), result in zip(
        asked, scenelogic.batch([job for _, job, _ in asked], rules=rules), strict=True
    ):
        total.update(("all", type_))
        right.update(("all", type_) * (result.answer == answer))
    print(f"{name}:", ", ".join(f"{type_} {right[type_] / total[type_]:.2%}" for type_ in sorted(total)))


def main(data: Path) -> None:
    source = data / "clevr/CLEVR_val_scenes.json"
    scenes = json.loads(source.read_text())["scenes"]
    drawn = list(zip(range(COUNT), cases(data, scenes), strict=False))
    for stem in ("stack", "zorv"):
        with tempfile.TemporaryDirectory() as folder:
            rules = Path(folder, "rules.lp")
            rules.write_text(RULES.read_text().replace("stack", stem))
            asked = [
                (
                    type_,
                    scenelogic.Job(source, text.replace("stack", stem), scene["image_index"]),
                    answer.replace("stack", stem),
                )
                for _, (text, type_, scene, answer) in drawn
            ]
            score(f"true scenes, '{stem}able'", asked, rules)

    scenes += [
        s
        for s in json.loads((data / "clevr/CLEVR_train_scenes.json").read_text())["scenes"]
        if s["image_index"] % 3 == 1
    ]
    images = data / "clevr/images"
    drawn = list(
        zip(range(COUNT), cases(data, [s for s in scenes if (images / s["image_filename"]).exists()]), strict=False)
    )
    score(
        "pixels",
        [(type_, scenelogic.Job(images / s["image_filename"], text), a) for _, (text, type_, s, a) in drawn],
        RULES,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
