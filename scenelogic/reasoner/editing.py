"""Let the solver edit a scene: the program's side of edits.lp."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from scenelogic.explain.causes import object_name
from scenelogic.explain.reading import indefinite, relation_phrase
from scenelogic.grammar.graph import QuestionGraph
from scenelogic.grammar.terms import quote
from scenelogic.reasoner.atoms import Atom, read_atoms, term_text
from scenelogic.reasoner.program import assemble
from scenelogic.reasoner.scene_facts import SceneFacts
from scenelogic.reasoner.solving import optimum
from scenelogic.scenes.scene import Attribute, Relation, Scene, SceneObject

_EDITABLE = ("object", "name", "attribute", "position", "relation")
_MIRROR = "shape"


@dataclass(frozen=True, slots=True)
class Edited:
    """The changes in plain English, their total cost, and the scene after them."""

    changes: tuple[str, ...]
    cost: int
    scene: Scene


def mirrors_name(facts: SceneFacts) -> bool:
    """Whether each object's shape is its name, as in CLEVR."""
    return facts.scene.domain == "clevr" and _MIRROR in facts.complete_types


def cheapest_edits(
    graph: QuestionGraph, facts: SceneFacts, allowed: dict[Atom, int], goal: Iterable[str | int], timeout: float
) -> Edited | None:
    """The cheapest of the `allowed` edits after which the question has an answer: `goal`, if that is not empty."""
    words = facts.rules.words
    lines = [
        f"was({term_text(atom)})." if atom[0] in _EDITABLE else f"{term_text(atom)}."
        for atom in facts.atoms()
        if atom[0] != "spelling"
    ]
    lines += [f"may({term_text(edit)},{cost})." for edit, cost in allowed.items()]
    lines += [f"goal({term_text(value)})." for value in goal]
    lines += [f"mirrors({quote(_MIRROR)})."] * mirrors_name(facts)
    names = {edit[3] for edit in allowed if edit[0] == "set" and edit[2] == "name"}
    editable = replace(
        facts,
        facts=lines,
        respelt=False,
        classes=facts.classes.union(names, *map(words.ancestors, names)),
        stated=facts.stated | {edit[2] for edit in allowed if edit[0] == "relate"},
        value_types={edit[3]: {edit[2]} for edit in allowed if edit[0] == "set" and edit[2] != "name"}
        | facts.value_types,
    )
    model = optimum(assemble(editable, [graph], ["edits"]).text(), facts.rules, timeout)
    if model is None:
        return None
    chosen = sorted(atom[2:] for atom in read_atoms(model) if atom[0] == "edit")
    edits = [edit for edit, _ in chosen]
    return Edited(tuple(_describe(edits, facts)), sum(cost for _, cost in chosen), _apply(edits, facts))


def _apply(edits: list[Atom], facts: SceneFacts) -> Scene:
    scene, words = facts.scene, facts.rules.words
    objects = dict(enumerate(scene.objects))
    relations = list(scene.relations)
    for kind, index, *rest in edits:
        item = objects.get(index) or SceneObject(f"new{index - len(scene.objects) + 1}", "", group=False)
        if kind == "set":
            type_, value = rest
            item = replace(item, name=value) if type_ == "name" else item
            if type_ != "name" or mirrors_name(facts):
                type_ = _MIRROR if type_ == "name" else type_
                kept = (
                    a
                    for a in item.attributes
                    if type_ not in ([words.property_type(a.type)] if a.type else words.types(words.value(a.value)))
                )
                item = replace(item, attributes=(*kept, Attribute(value, type_)))
        elif kind == "move":
            item = replace(item, position=(rest[0], rest[1], rest[2]))
        elif kind == "relate":
            relations.append(Relation(index, *rest))
        elif kind == "unrelate":
            relations = [r for r in relations if (r.subject, words.relation(r.name), r.object) != (index, *rest)]
        objects[index] = item
    removed = {edit[1] for edit in edits if edit[0] == "remove"}
    new = {old: place for place, old in enumerate(sorted(objects.keys() - removed))}
    return replace(
        scene,
        objects=tuple(objects[old] for old in new),
        relations=tuple(
            replace(r, subject=new[r.subject], object=new[r.object])
            for r in relations
            if removed.isdisjoint((r.subject, r.object))
        ),
        doubts=tuple(
            replace(
                d,
                subject=new.get(d.subject) if d.subject is not None else None,
                object=new.get(d.object) if d.object is not None else None,
            )
            for d in scene.doubts
            if removed.isdisjoint((d.subject, d.object))
        ),
    )


def _describe(edits: list[Atom], facts: SceneFacts) -> Iterable[str]:
    scene = facts.scene

    def name(index: int) -> str:
        return object_name(scene, index) if index < len(scene.objects) else f"#new{index - len(scene.objects) + 1}"

    for kind, index, *rest in edits:
        if kind == "add":
            values = {edit[2]: edit[3] for edit in edits if edit[:2] == ("set", index)}
            noun = values.pop("name")
            place = "".join(f" at position {edit[2:]}" for edit in edits if edit[:2] == ("move", index))
            yield f"add {indefinite(' '.join([*values.values(), noun]))} ({name(index)}){place}"
        elif kind in ("relate", "unrelate"):
            verb = "be" if kind == "relate" else "no longer be"
            yield f"let {name(index)} {verb} {relation_phrase(rest[0])} {name(rest[1])}"
        elif kind == "remove":
            yield f"remove {name(index)}"
        elif index < len(scene.objects) and kind == "move":
            yield f"move {name(index)} from position {scene.objects[index].position} to {tuple(rest)}"
        elif index < len(scene.objects):
            yield f"make {name(index)} {indefinite(rest[1]) if rest[0] == 'name' else rest[1]}"
