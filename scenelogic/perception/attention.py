"""Add to a scene what one question needs from its image, loading only the models that this takes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.grammar.graph import ANY_CLASS, QuestionGraph
from scenelogic.knowledge.lexicon import Lexicon, lexicon
from scenelogic.perception.cache import content_hash
from scenelogic.perception.estimator import Estimator
from scenelogic.perception.needs import RULES, Need, Needs, needs_of
from scenelogic.perception.plugins import estimates_of
from scenelogic.perception.regions.words import is_new_activity, is_visual_class, tables, visual_types, visual_values
from scenelogic.perception.senses import Senses
from scenelogic.reasoner.rule_set import RuleSet
from scenelogic.scenes.scene import Scene, SceneObject

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture


def attend(
    image: Path,
    scene: Scene,
    graph: QuestionGraph | None,
    rules: RuleSet,
    senses: Senses,
    *,
    annotated: bool,
    guessing: bool,
) -> Scene:
    """Without a graph, every object's commonest attributes. An `annotated` scene gains only attributes."""
    needs = needs_of(graph, rules) if graph else _everything(senses)
    wanted = [(estimator, _take(estimator, needs, rules.words)) for estimator in senses.estimators]
    if scene.domain == "everyday" and annotated:
        scene = _with_missing_attributes(image, scene, needs, rules.words, guessing)
    elif scene.domain == "everyday" and not _is_plain(needs, scene):
        from scenelogic.perception.regions.closer import CloserLook
        from scenelogic.perception.regions.view import view_of

        if senses.detector and graph:
            from scenelogic.perception.detectors import detect_with

            scene = detect_with(image, senses, [need.label for need in needs.objects.values() if need.label])
        scene = CloserLook(view_of(image), scene, graph or QuestionGraph(()), needs, guessing).scene()
    for estimator, readers in wanted:
        if readers:
            scene = _with_estimates(image, scene, estimator, readers, rules.words)
    return scene


def _everything(senses: Senses) -> Needs:
    types = [*tables()["types"]["reported"], *(type_ for item in senses.estimators for type_ in item.concepts)]
    return Needs({RULES: Need(None, types=types)})


def _take(estimator: Estimator, needs: Needs, words: Lexicon) -> list[Need]:
    """The needs that read a concept of the estimator. They leave those concepts to it."""
    types = set(map(words.property_type, estimator.concepts))
    values = {words.value(value) for listed in estimator.concepts.values() for value in listed}
    values.update(value for type_ in types for value in words.values(type_))
    readers = [need for need in needs.objects.values() if types & set(need.types) or values & set(need.values)]
    for need in readers:
        need.types = [type_ for type_ in need.types if type_ not in types]
        need.values = [value for value in need.values if value not in values]
    return readers


def _reads_attributes(need: Need) -> bool:
    # The location of an object is where it is, which boxes show.
    types = [type_ for type_ in need.types if type_ != "location"]
    return any(visual_types(value) or is_new_activity(value) for value in need.values) or any(map(visual_values, types))


def _is_plain(needs: Needs, scene: Scene) -> bool:
    """Whether the detector's classes and boxes are all that could be perceived of what is needed."""
    categories = set(map(lexicon().noun, scene.coverage.classes))
    for need in needs.objects.values():
        names = {need.label or ANY_CLASS, *need.classes} - categories
        if need.named or need.open or _reads_attributes(need) or any(map(is_visual_class, names)):
            return False
    reads_setting = _reads_attributes(needs.setting) or "location" in needs.setting.types
    return not reads_setting and all(name in tables()["relations"]["geometric"] for _, name, _ in needs.relations)


def _fits(scene: Scene, words: Lexicon) -> Callable[[int, Need], bool]:
    doubted = {(doubt.subject, doubt.label) for doubt in scene.doubts}

    def fits(index: int, need: Need) -> bool:
        item = scene.objects[index]
        name, label = words.noun(item.name), words.noun(need.label or ANY_CLASS)
        is_of_class = label in (ANY_CLASS, name, *words.ancestors(name)) or (index, label) in doubted
        return is_of_class and bool(item.box or item.extent)

    return fits


def _with_missing_attributes(image: Path, scene: Scene, needs: Needs, words: Lexicon, guessing: bool) -> Scene:
    if not (readers := list(filter(_reads_attributes, needs.objects.values()))):
        return scene
    from scenelogic.perception.regions.boxes import edges_of
    from scenelogic.perception.regions.describing import Reading, describe
    from scenelogic.perception.regions.region import Region
    from scenelogic.perception.regions.view import view_of

    view, fits = view_of(image), _fits(scene, words)

    def described(index: int, item: SceneObject) -> SceneObject:
        reading = Reading()
        for need in readers:
            if fits(index, need):
                reading.add(need)
        if not item.box:
            return item
        region = Region(view, lexicon().noun(item.name), edges_of(item.box, scene.size or view.picture.size), 1, item)
        return describe(item, region, reading, guessing)

    return replace(scene, objects=tuple(described(index, item) for index, item in enumerate(scene.objects)))


def _with_estimates(image: Path, scene: Scene, estimator: Estimator, readers: list[Need], words: Lexicon) -> Scene:
    def picture() -> "Picture":
        from scenelogic.perception.images import read_picture

        found = read_picture(image)
        # Annotations may have been drawn on a copy of another size.
        return replace(found, size=scene.size or found.size)

    content = f"{content_hash(image)} {scene.size}"
    estimate, fits = estimates_of(estimator, content, picture), _fits(scene, words)

    def extended(index: int, item: SceneObject) -> SceneObject:
        if not any(fits(index, need) for need in readers):
            return item
        known = {
            t for fact in item.attributes for t in ([fact.type] if fact.type else words.types(words.value(fact.value)))
        }
        new = (fact for fact in estimate(item) if fact.type not in known - {"other"})
        return replace(item, attributes=(*item.attributes, *new))

    return replace(scene, objects=tuple(extended(index, item) for index, item in enumerate(scene.objects)))
