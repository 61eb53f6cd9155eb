import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from scenelogic import Attribute, Coverage, Scene, SceneObject
from scenelogic.cli import cli

ROOT = Path(__file__).parent.parent
KITCHEN = ROOT / "examples" / "kitchen.json"


def blocks(*descriptions):
    """A CLEVR scene from phrases such as "large red metal cube", in a row from front left to back right."""
    objects = []
    for index, description in enumerate(descriptions):
        size, color, material, shape = description.split()
        values = {"size": size, "color": color, "material": material, "shape": shape}
        place = 200 * index - 100 * (len(descriptions) - 1)
        attributes = tuple(Attribute(value, type_) for type_, value in values.items())
        objects.append(
            SceneObject(str(index), shape, attributes, position=(place, place, 70 if size == "large" else 35))
        )
    return Scene("blocks", tuple(objects), coverage=Coverage("all", ()), domain="clevr")


@pytest.fixture
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is not beside the checkout")
    return folder


@pytest.fixture
def run():
    """Run the command line in this process. An exception other than an exit fails the test."""
    return lambda *arguments, **options: CliRunner().invoke(
        cli, list(map(str, arguments)), catch_exceptions=False, **options
    )


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


@pytest.fixture(autouse=True)
def no_knowledge_store(monkeypatch, tmp_path):
    """Keep the developer's own commonsense store out of the tests."""
    monkeypatch.setenv("SCENELOGIC_KNOWLEDGE", str(tmp_path / "absent.sqlite"))


def coco(images, categories=("person", "bicycle", "car", "dog")):
    """An instances file's content, from a list for each image of (name, box) or (name, box, "crowd")."""
    found = [(number, item) for number, items in enumerate(images, 1) for item in items]
    return {
        "images": [{"id": n, "file_name": f"{n}.jpg", "width": 640, "height": 480} for n in range(1, len(images) + 1)],
        "annotations": [
            {"id": index, "image_id": n, "category_id": categories.index(name), "bbox": box, "iscrowd": len(crowd)}
            for index, (n, (name, box, *crowd)) in enumerate(found, 1)
        ],
        "categories": [{"id": index, "name": name} for index, name in enumerate(categories)],
    }


def dogs(count):
    """An instances file's content in which every third image has a dog."""
    return coco(
        [[("person", [5, 5, 50, 99]), ("car" if n % 3 else "dog", [99, 5, 50, 50])] for n in range(1, count + 1)]
    )


@pytest.fixture
def start():
    """Start the command line in a process group of its own, as a terminal does."""
    started = []

    def start_command(*arguments, **options):
        command = [sys.executable, "-m", "scenelogic", *map(str, arguments)]
        # A shell's background job, which the tests may be, ignores Ctrl-C, and its children would too.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        started.append(
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
            )
        )
        return started[-1]

    yield start_command
    for process in started:
        with suppress(ProcessLookupError), process:
            os.killpg(process.pid, signal.SIGKILL)
