"""CLEVR from English and pixels on the dev images, clean and degraded, with and without repairs.

python benchmarks/renders.py DATA
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image

import scenelogic
from scenelogic.datasets.clevr import read_clevr_questions
from scenelogic.datasets.questions import BenchmarkQuestion


def score(name: str, questions: list[BenchmarkQuestion], scenes: dict[str, scenelogic.Scene]) -> None:
    results = list(scenelogic.batch([scenelogic.Job(scenes[q.image], q.text) for q in questions], guess=True))
    right = [result.answer == question.answer for question, result in zip(questions, results, strict=True)]
    answered = [ok for ok, result in zip(right, results, strict=True) if result.status == "answered"]
    repaired = [ok for ok, result in zip(right, results, strict=True) if result.repairs]
    print(
        f"{name}: {sum(right) / len(right):.1%} of {len(right)} right; {len(answered) / len(right):.1%} answered, "
        f"{sum(answered) / len(answered):.1%} of those right; {len(repaired)} repaired, {sum(repaired)} rightly"
    )


def main(data: Path) -> None:
    questions = list(read_clevr_questions(data / "clevr/questions_on_images.json", programs=False))
    questions = [question for question in questions if "_val_" in question.image or int(question.scene) % 3 == 1]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("clean", "degraded"):
            scenes = {}
            for image in {question.image for question in questions}:
                path = data / "clevr/images" / image
                if name == "degraded":
                    Image.open(path).convert("RGB").resize((160, 107)).save(
                        path := Path(folder, image), "JPEG", quality=30
                    )
                scenes[image] = scenelogic.perceive(path, perception="clevr" if name == "degraded" else None)
            score(f"{name}, with repairs", questions, scenes)
            # Without scores and alternatives, there is nothing to repair.
            for image, scene in scenes.items():
                scenes[image] = replace(
                    scene, objects=tuple(replace(o, score=None, alternatives=()) for o in scene.objects)
                )
            score(f"{name}, without", questions, scenes)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
