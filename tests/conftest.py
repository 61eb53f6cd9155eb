import json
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
