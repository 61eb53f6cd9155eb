"""Make a COCO instances file of any size by resampling a real one.

    python benchmarks/synthetic_coco.py instances_val2017.json 118000 large.json

Each image is a seeded draw of a real image, with its masks and with its boxes moved by a few pixels. As in the official
files, the annotations are not in the order of their images.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import msgspec


def write_synthetic(source: Path, count: int, target: Path, seed: int = 0) -> None:
    real, generator = msgspec.json.decode(source.read_bytes()), random.Random(seed)
    by_image = defaultdict(list)
    for annotation in real["annotations"]:
        by_image[annotation["image_id"]].append(annotation)
    drawn = list(enumerate(generator.choices(real["images"], k=count), 1))
    images = [image | {"id": number, "file_name": f"{number:012}.jpg"} for number, image in drawn]
    pairs = [(number, annotation) for number, image in drawn for annotation in by_image[image["id"]]]
    generator.shuffle(pairs)
    head = {key: real[key] for key in ("info", "licenses") if key in real} | {"images": images}
    with target.open("wb") as file:
        file.write(msgspec.json.encode(head)[:-1] + b',"annotations":[')
        for index, (number, annotation) in enumerate(pairs):
            box = [round(max(value + generator.uniform(-3, 3), 1), 2) for value in annotation["bbox"]]
            moved = annotation | {"id": index + 1, "image_id": number, "bbox": box}
            file.write(b"," * bool(index) + msgspec.json.encode(moved))
        file.write(b'],"categories":' + msgspec.json.encode(real["categories"]) + b"}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("target", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    write_synthetic(**vars(parser.parse_args()))
