"""What comes back for each scene of a collection."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

from scenelogic.job import Job
from scenelogic.result import Binding, Result, json_line
from scenelogic.scenes.disk import printable
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.scene import Box


def names_of(job: Job | None) -> tuple[str, str]:
    """A scene's id, and its image's path if that is at hand, else the image's name, else the id again."""
    assert job and isinstance(job.source, Entry)
    return job.source.id, printable(job.source.name)


@dataclass(frozen=True, slots=True)
class SceneAnswer:
    scene: str
    image: str
    result: Result

    def to_json(self) -> str:
        """As `ask --json` prints it, with `scene` and `image`."""
        return self.result.to_json(scene=self.scene, image=self.image)


@dataclass(frozen=True, slots=True)
class Finding:
    """A match has its `objects`. Every outcome but "no_match" has an explanation."""

    scene: str
    image: str
    outcome: Literal["match", "no_match", "undecided", "error"]
    objects: tuple[Binding, ...] = ()
    explanation: str = ""

    def to_json(self) -> str:
        return json_line(self)


@dataclass(frozen=True, slots=True)
class Violation:
    """`id`, `name` and `box` are the object's, or None for the whole scene. `rule` is a file and a line."""

    message: str
    id: str | None
    name: str | None
    box: Box | None
    rule: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """One rule may find violations while another is undecided: the outcome is then "undecided"."""

    scene: str
    image: str
    outcome: Literal["clean", "violation", "undecided", "unreadable", "timed_out", "error"]
    violations: tuple[Violation, ...] = ()
    explanation: str = ""
    # The hashes of the models where the image was perceived, if a report is being written.
    models: dict[str, str] = field(default_factory=dict)

    def as_dict(self) -> dict[str, object]:
        return {name: value for name, value in msgspec.to_builtins(self).items() if name != "models"}

    def to_json(self) -> str:
        return json_line(self.as_dict())
