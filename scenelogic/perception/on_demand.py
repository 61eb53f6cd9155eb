"""The scored facts that one question needs of an image, from only the models that this takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scenelogic.facts.rule_set import RuleSet
from scenelogic.files import ImageFile, content_hash
from scenelogic.grammar.graph import ANY_CLASS, QuestionGraph
from scenelogic.knowledge.lexicon import Lexicon, lexicon
from scenelogic.options import Options
from scenelogic.perception.chances import Chance, Chances, Fact
from scenelogic.perception.estimator import Estimator
from scenelogic.perception.glimpses import Glimpses
from scenelogic.perception.perceiver import glimpses
from scenelogic.perception.plugins import estimates_of
from scenelogic.perception.regions.request import RULES, Need, Needs, needs_of
from scenelogic.perception.regions.words import is_visual_value, tables, visual_values
from scenelogic.scenes.scene import UNTYPED, Attribute, Scene, SceneObject

if TYPE_CHECKING:
    from scenelogic.perception.images import Picture

# Each detector has its own scale. What reaches the user's --detector-score counts as the default one's at this score.
_LEAST_CUSTOM_SCORE = 0.98
# Nearly every value on a render scores far above this, and is taken as a fact.
_SURE_ON_RENDERS = 0.9


def attend(
    image: ImageFile,
    scene: Scene,
    graph: QuestionGraph | None,
    rules: RuleSet,
    options: Options,
    estimators: Sequence[Estimator],
    *,
    annotated: bool,
) -> Chances | None:
    """Without a graph, every object's commonest attributes. An `annotated` scene gains only attributes, if any."""
    needs = needs_of(graph, rules) if graph else _everything(estimators)
    wanted = [(estimator, _take(estimator, needs, rules.words)) for estimator in estimators]
    chances = Chances(scene)
    if scene.domain == "everyday" and annotated:
        chances = _with_missing_attributes(image, chances, needs, rules.words)
    elif scene.domain == "everyday":
        chances = _of_photograph(image, scene, needs, options, is_asked=graph is not None)
    elif graph and not annotated:
        chances = _of_render(scene)
    for estimator, readers in wanted:
        if readers:
            chances = _with_estimates(image, chances, estimator, readers, rules.words)
    return chances if chances.chances or chances.scene is not scene else None


def _of_photograph(image: ImageFile, scene: Scene, needs: Needs, options: Options, is_asked: bool) -> Chances:
    from scenelogic.perception.regions.estimation import estimate
    from scenelogic.perception.regions.view import view_of
    from scenelogic.perception.runtime import one_thread

    if options.detector and is_asked:
        from scenelogic.perception.custom_detectors import detect_with

        found = detect_with(image, options, [need.label for need in needs.objects.values() if need.label])
        objects = (replace(item, score=max(item.score or 1, _LEAST_CUSTOM_SCORE)) for item in found.objects)
        scene = replace(found, id=scene.id, objects=tuple(objects))
    faint = glimpses(image, options.perception) if is_asked and needs.objects and not options.detector else Glimpses()
    with one_thread():
        return estimate(view_of(image), scene, faint, needs)


def is_hesitant(scene: Scene) -> bool:
    """Whether the render network is unsure of some value, as it may be of a solid that is all but hidden."""
    return any(_is_unsure(fact) for item in scene.objects for fact in item.attributes)


def _is_unsure(fact: Attribute) -> bool:
    # An unsure shape is the sign of an unknown solid, which the scene has among its doubts.
    return fact.type != "shape" and (fact.score or 1) < _SURE_ON_RENDERS


def _of_render(scene: Scene) -> Chances:
    objects: list[SceneObject] = []
    chances: list[Chance] = []
    for index, item in enumerate(scene.objects):
        for unsure in filter(_is_unsure, item.attributes):
            chances += _scored(index, [unsure, *(other for other in item.alternatives if other.type == unsure.type)])
        objects.append(replace(item, attributes=tuple(fact for fact in item.attributes if not _is_unsure(fact))))
    return Chances(replace(scene, objects=tuple(objects)), chances) if chances else Chances(scene)


def _everything(estimators: Sequence[Estimator]) -> Needs:
    types = [*tables()["types"]["reported"], *(type_ for item in estimators for type_ in item.concepts)]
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
    return any(map(is_visual_value, need.values)) or any(map(visual_values, need.types))


def _readers(chances: Chances, needs: list[Need], words: Lexicon) -> Callable[[int], list[Need]]:
    """A function from a candidate's index to the needs whose class it may be of."""

    def readers(index: int) -> list[Need]:
        item = chances.scene.objects[index]
        names = [item.name]
        if index in chances.naming:
            names = [fact.label for fact in chances.chances[chances.naming[index]].facts]
        classes = {ANY_CLASS, *(wider for name in map(words.noun, names) for wider in (name, *words.ancestors(name)))}
        return [need for need in needs if words.noun(need.label or ANY_CLASS) in classes and (item.box or item.extent)]

    return readers


def _with_missing_attributes(image: ImageFile, chances: Chances, needs: Needs, words: Lexicon) -> Chances:
    if not (reading := list(filter(_reads_attributes, needs.objects.values()))):
        return chances
    from scenelogic.perception.regions.boxes import edges_of
    from scenelogic.perception.regions.describing import describe
    from scenelogic.perception.regions.region import Region
    from scenelogic.perception.regions.view import view_of

    scene, view, readers = chances.scene, view_of(image), _readers(chances, reading, words)
    found: list[Chance] = []
    for index, item in enumerate(scene.objects):
        if item.box:
            edges = edges_of(item.box, scene.size or view.picture.size)
            region = Region(view, lexicon().noun(item.name), edges, 1, item, prominent=True)
            own = readers(index)
            found += describe(index, item, region, own, any(need.lists_values for need in own))
    return Chances(scene, found)


def _with_estimates(
    image: ImageFile, chances: Chances, estimator: Estimator, needs: list[Need], words: Lexicon
) -> Chances:
    scene = chances.scene

    def picture() -> "Picture":
        from scenelogic.perception.images import read_picture

        found = read_picture(image)
        # Annotations may have been drawn on a copy of another size.
        return replace(found, size=scene.size or found.size)

    estimate = estimates_of(estimator, f"{content_hash(image)} {scene.size}", picture)
    readers, objects, found = _readers(chances, needs, words), list(scene.objects), list(chances.chances)
    for index, item in enumerate(scene.objects):
        if readers(index):
            types = ([fact.type] if fact.type else words.types(words.value(fact.value)) for fact in item.attributes)
            known = set().union(*types) - {UNTYPED}
            new = [fact for fact in estimate(item) if fact.type not in known]
            objects[index] = replace(item, attributes=(*item.attributes, *(a for a in new if a.score is None)))
            scored = _scored(index, [fact for fact in new if fact.score is not None])
            found += (replace(chance, is_users=True) for chance in scored)
    return chances.having(replace(scene, objects=tuple(objects)), found)


def _scored(index: int, attributes: list[Attribute]) -> Iterator[Chance]:
    """The values of one type exclude each other, unless their scores add up to more than 1."""
    by_type: dict[str | None, list[tuple[Fact, float]]] = {}
    for attribute in attributes:
        fact = Fact("value", index, attribute.value, attribute.type)
        by_type.setdefault(attribute.type, []).append((fact, attribute.score or 0.0))
    for facts in by_type.values():
        if sum(score for _, score in facts) <= 1.01:
            yield Chance.of(facts, denies=False)
        else:
            yield from (Chance.of([fact], denies=False) for fact in facts)
