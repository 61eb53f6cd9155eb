"""A source's scene, from its labels or from its pixels."""

from collections.abc import Sequence
from dataclasses import replace

from scenelogic.facts.scene import SceneFacts
from scenelogic.grammar.graph import SCENE_CLASS, QuestionGraph
from scenelogic.options import Options
from scenelogic.perception.chances import Chances
from scenelogic.perception.estimator import Estimator
from scenelogic.perception.perceiver import is_plainly_photograph, perceive
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.scene import Coverage, Scene
from scenelogic.scenes.sources import entry_image


def needs_pixels(entry: Entry, options: Options) -> bool:
    """Labels gain attributes from their image only on request, or if a program gave it with them."""
    is_given = isinstance(entry.record, Scene) and entry.image is not None
    return entry.reader is None or is_given or bool(options.images or options.estimators)


def first_look(entry: Entry, options: Options) -> Scene:
    """The entry's labels, or of an image without any what the detector sees. `closer_look` adds to that."""
    if found := entry.read():
        return found
    image = entry.image
    assert image
    if options.detector:
        from scenelogic.perception.custom_detectors import detect_with

        return replace(detect_with(image, options), id=entry.id)
    return replace(perceive(image, model=options.perception), id=entry.id)


def without_instances(entry: Entry, graph: QuestionGraph, options: Options) -> Scene | None:
    """A first look that spares the detector, if only a photograph's setting is asked about."""
    if entry.reader or options.detector or not (entry.image and graph.nodes):
        return None
    if all(node.label == SCENE_CLASS for node in graph.nodes) and is_plainly_photograph(
        entry.image, options.perception
    ):
        return Scene(entry.id, (), coverage=Coverage(classes=(), relations=()))
    return None


def closer_look(
    entry: Entry, facts: SceneFacts, graph: QuestionGraph | None, options: Options, estimators: Sequence[Estimator]
) -> Chances | None:
    """What the question and the rules read of the entry's image. None if the first look stands, and is certain.

    Without a graph, these are the commonest attributes of every object.
    """
    scene = facts.scene
    if not needs_pixels(entry, options):
        return None
    from scenelogic.perception.on_demand import attend, is_hesitant

    if scene.domain == "clevr" and not (estimators or (entry.reader is None and is_hesitant(scene))):
        return None
    if not (image := entry_image(entry, options.images)):
        return None
    return attend(image, scene, graph, facts.rules, options, estimators, annotated=entry.reader is not None)
