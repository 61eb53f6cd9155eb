"""Words whose plainest rule would give an answer that nobody means."""

import pytest

from scenelogic import Attribute, Relation, Scene, SceneObject, ask
from tests.conftest import KITCHEN


def made_of(*materials):
    return Scene(
        "s", tuple(SceneObject(f"o{n}", "scarf", (Attribute(m, "material"),)) for n, m in enumerate(materials))
    )


@pytest.mark.parametrize(
    ("materials", "same"), [(("silk", "wool"), False), (("silk", "cloth"), True), (("silk", "silk"), True)]
)
def test_two_kinds_of_one_material_differ(materials, same):
    scene = made_of(*materials)
    assert ask(scene, graph="( scarf <the> <is_plural> true <N> same material )").answer == ("yes" if same else "no")
    assert ask(scene, graph="( scarf <rp> same material ( scarf ) )").answer == ("yes" if same else "no")
    assert ask(scene, graph="( scarf <rp> different material ( scarf ) )").answer == ("no" if same else "yes")


@pytest.mark.parametrize("start", [0, 380, 780])
def test_the_middle_of_a_row_is_the_same_anywhere_in_the_picture(start):
    jars = (
        SceneObject(own, "jar", (Attribute(own),), box=(start + 80 * n, 300, 50, 50))
        for n, own in enumerate(("red", "green", "blue"))
    )
    assert ask(Scene("s", tuple(jars), size=(1000, 700)), graph="( jar <p> middle <F> color )").answer == "green"


@pytest.mark.parametrize("article", ["<the>", ""])
def test_a_board_is_not_between_the_things_on_it(article):
    boxes = {
        "vase": (30, 90, 50, 90),
        "clock": (140, 90, 50, 90),
        "lamp": (250, 90, 50, 90),
        "board": (0, 180, 330, 20),
    }
    scene = Scene("s", tuple(SceneObject(name, name, box=box) for name, box in boxes.items()), size=(400, 300))
    graph = f"( object <list> <F> name <rp> between ( vase {article} ) <rp> between ( lamp {article} ) )"
    assert ask(scene, graph=graph).answer == "clock"


@pytest.mark.parametrize("guess", [False, True])
def test_another_word_for_between_on_an_end_gives_no_answer(guess):
    graph = "( table <rd> in between ( mug ) )"
    assert ask(KITCHEN, graph=graph, guess=guess).status == ("guessed" if guess else "unknown_concept")


def cups(*described):
    objects = (
        SceneObject(str(n), "cup", tuple(map(Attribute, values.split())), box=box)
        for n, (values, box) in enumerate(described)
    )
    return Scene("s", tuple(objects), size=(100, 100))


LEFT, RIGHT = (0, 0, 10, 10), (80, 0, 10, 10)


@pytest.mark.parametrize(
    ("scene", "place", "expected"),
    [
        (cups(("red", LEFT)), "back", "unknown_concept"),
        (cups(("red", LEFT), ("blue", RIGHT)), "back", "unknown_concept"),
        (cups(("red back", LEFT), ("blue front", RIGHT)), "back", "red"),
        (cups(("red", None), ("blue", None)), "left", "unknown_concept"),
        (cups(("red left", None), ("blue right", None)), "left", "red"),
    ],
)
def test_a_place_that_geometry_cannot_tell_is_no_false_premise(scene, place, expected):
    result = ask(scene, graph=f"( cup <the> <p> {place} <F> color )")
    assert (result.answer or result.status) == expected


def test_of_two_things_at_the_sides_neither_is_in_the_middle():
    result = ask(cups(("red", LEFT), ("blue", RIGHT)), "What color is the cup in the middle?")
    assert result.status == "false_premise"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is in the woman's hand?", "cup"),
        ("Is the cup in her hands?", "yes"),
        ("Is there a pen in the woman's hand?", "no"),
        ("Who has a cup in their hand?", "woman"),
    ],
)
def test_what_is_in_a_hand_is_held(question, expected):
    objects = tuple(SceneObject(name, name) for name in ("woman", "cup", "pen"))
    assert ask(Scene("s", objects, (Relation(0, "holding", 1),)), question).answer == expected


def test_a_source_that_has_hands_says_itself_what_is_in_them():
    objects = tuple(SceneObject(name, name) for name in ("woman", "hand", "pen"))
    scene = Scene("s", objects, (Relation(1, "of", 0), Relation(2, "in", 1)))
    assert ask(scene, "What is in the woman's hand?").answer == "pen"
