"""The supplement's stackability experiment with a classifier trained on crops, on the questions of stackability.py.

    python benchmarks/stackability_trained.py DATA

Training renders whose index is 1 modulo 3 are asked about, and the others give the crops.
"""

import json
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from stackability import cases

import scenelogic
from scenelogic.perception.classifier_training import train_classifier
from scenelogic.perception.images import read_picture
from scenelogic.perception.regions.boxes import crop, edges_of
from scenelogic.scenes.reader import read_scene_file

COUNT = 1000
VALUES = {"cube": "stackable", "cylinder": "stackable", "sphere": "nonstackable"}


def write_crops(scene: scenelogic.Scene, image: Path, folder: Path) -> None:
    picture = read_picture(image)
    for item in scene.objects:
        if item.extent:
            (folder / VALUES[item.name]).mkdir(parents=True, exist_ok=True)
            region = crop(picture.pixels, edges_of(item.extent, picture.size))
            region.save(folder / VALUES[item.name] / f"{scene.id}-{item.id}.png")


def main(data: Path) -> None:
    source, images = data / "clevr/CLEVR_train_scenes.json", data / "clevr/images"
    scenes = [
        scene for scene in json.loads(source.read_text())["scenes"] if (images / scene["image_filename"]).exists()
    ]
    asked = list(islice(cases(data, [scene for scene in scenes if scene["image_index"] % 3 == 1]), COUNT))
    asked.sort(key=lambda case: case[2]["image_index"])
    total, right, file = Counter[str](), Counter[str](), read_scene_file(source)
    with tempfile.TemporaryDirectory() as folder:
        crops, classifier = Path(folder, "crops"), Path(folder, "stackability.json")
        for scene in scenes:
            if scene["image_index"] % 3 != 1:
                write_crops(file.scene(scene["image_index"]), images / scene["image_filename"], crops)
        accuracy = train_classifier(crops, "stackability", classifier)
        print(f"classifier: {accuracy:.2%} on held-out crops, of {len(list(crops.glob('*/*')))}")
        jobs = [scenelogic.Job(images / scene["image_filename"], text) for text, _, scene, _ in asked]
        for (_, type_, _, answer), result in zip(asked, scenelogic.batch(jobs, estimators=[classifier]), strict=True):
            total.update(("all", type_))
            right.update(("all", type_) * (result.answer == answer))
            right["without an answer"] += result.answer is None
    print("pixels:", ", ".join(f"{type_} {right[type_] / total[type_]:.2%}" for type_ in sorted(total)))
    print(f"without an answer: {right['without an answer']} of {COUNT}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
