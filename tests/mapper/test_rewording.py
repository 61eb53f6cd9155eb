import pytest

from scenelogic.facts.rule_set import RuleSet
from scenelogic.facts.scene import scene_facts
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.mapping import load_mapper
from scenelogic.mapper.rewording import reworded, separate_questions
from scenelogic.scenes.scene import Coverage, Scene


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Hi, could you please tell me where the kettle is? Thanks!", "tell me where the kettle is"),
        ("The gate is shut, isn't it?", "the gate is shut"),
        ("there are no goats, right?", "there are no goats"),
        ("Is the gate on the left, right?", "is the gate on the left , right"),
        ("The gate isn't shut, is it?", "the gate is not shut , is it"),
        ("Are there any photos that don't show a tram?", "no tram"),
        ("find all the frames with 4+ box(es)", "at least 4 boxes"),
        ("Is this an empty picture?", "no objects"),
        ("crates of >= 1,200kg", "crates of at least 1200 kg"),
        ("Was the picture taken in a barn or in a garage?", "is this a barn or a garage"),
        ("2-4 vans", "between 2 and 4 vans"),
        ("more than 5 goat bounding boxes", "more than 5 goat"),
        ("images labelled tram", "tram"),
        ("a tram and a van in the same frame", "a tram and a van"),
        ("How many annotations are there?", "how many annotations are there"),
        ("Are 3/4 of the seats taken?", "are three quarters of the seats taken"),
        ("a hundred and twenty five sheep", "125 sheep"),
        ("between twenty and thirty sheep", "between twenty and thirty sheep"),
        ("How many lamps in the room are on?", "how many lamps are on"),
        ("Is there a lamp in the room with the piano?", "is there a lamp in the room with the piano"),
        ("Wow, what is the goat eating right now?", "what is the goat eating"),
        ("Is the van on the right now?", "is the van on the right now"),
        ("Are any tins kept behind the door?", "are any tins behind the door"),
        ("What is the van parked next to?", "what is the van next to"),
        ("Is the van parked on the road?", "is the van parked on the road"),
        ("Is the shed painted green?", "is the shed green"),
        ("Who's got the rake?", "who has the rake"),
        ("Is the coat she's got on red?", "is the coat that she is wearing red"),
        ("Are the pots made of the same stuff?", "are the pots made of the same material"),
        ("What has the old man got on?", "what is the old man wearing"),
        ("Who's got a red scarf on?", "who is wearing a red scarf"),
        ("Who has the radio on?", "who has the radio on"),
        ("How many jars does the top shelf have on it?", "how many jars are on the top shelf"),
        ("Is the kite higher up than the roof?", "is the kite higher than the roof"),
        ("Does the lamp weigh double what the vase does?", "does the lamp weigh twice as much as the vase"),
        ("Which jar is closet to the lamp?", "which jar is closest to the lamp"),
        ("Is the closet to the left of the bed?", "is the closet to the left of the bed"),
        ("a picture of a dog on the wall", "a picture of a dog on the wall"),
        ("a tram together with a van", "a tram and a van"),
        ("Is the tram together with the van?", "is the tram together with the van"),
        ("a tractor with nobody around", "a tractor and no people"),
        ("a bench with nobody on it", "a bench with nobody on it"),
        ("goats < 24x16px", "goats less than 24 x16"),
        ("a 4x4 truck", "a 4x4 truck"),
        ("two goats with IoU above 0.4", "goats with an iou of above 0.4 with other goats"),
        ("two vans within 9 px of each other", "vans within 9 px from other vans"),
        ("a van that is wider than it is tall", "a van with an aspect ratio of more than 1"),
        ("a van entirely in the picture", "a van not cut off"),
        ("If the baker sold two buns, how many are left?", "if i remove two buns , how many are left"),
        ("If a third goat came, how many goats?", "if another goat came , how many goats"),
        ("Which goat is furthest from the others?", "which goat is most isolated"),
        ("Which game is being played?", "what sport is being played"),
        ("What kind of game is the tall girl playing?", "what is the sport of the tall girl"),
        ("What game is on the shelf?", "what game is on the shelf"),
        ("Was the picture taken at a harbour?", "is this at a harbour"),
        ("Was the picture taken in the spring?", "was this photo taken in the spring"),
        ("Where was this photo taken?", "where is this"),
        ("Is her scarf blue?", "is the female 's scarf blue"),
        ("Goat or sheep?", "is it goat or sheep"),
        ("goat or sheep", "goat or sheep"),
    ],
)
def test_plainer_words(text, plain):
    assert " ".join(reworded(text)) == plain


def test_a_verb_that_the_source_uses_stays():
    assert reworded("drums stored in the yard", is_own={"stored"}.__contains__) == [
        "drums",
        "stored",
        "in",
        "the",
        "yard",
    ]


def test_a_class_name_as_written_is_one_word_but_plain_words_stay_apart():
    names = ["no_helmet", "car_(automobile)"]
    assert reworded("a No_Helmet near a car_(automobile)", names) == ["a", "no-helmet", "near", "a", "car-automobile"]
    assert reworded("no_helmet labels", names) == ["no-helmets"]
    assert reworded("no helmet", names) == ["no", "helmet"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("How many jars are there? Is the door open? Who is sitting?", 3),
        ("Where is the cat and is there a dog?", 2),
        ("How many jars and how many cups are on the tray?", 1),
        ("How many jars are there and how many are full?", 1),
        ("Is the door open and is the light on?", 1),
        ("What is red and is the same size as the cube?", 1),
    ],
)
def test_only_questions_that_stand_alone_are_parted(text, count):
    assert len(separate_questions(reworded(text))) == count


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("What is on the tray?", ["<list>"]),
        ("Which jar is on the tray?", ["<which>"]),
        ("Which kind of animal is on the tray?", []),
        ("What is the largest object?", []),
        ("What colors is the flag?", ["<list>"]),
        ("What color is the flag?", []),
        ("Who is sitting, and which door is open?", ["<list>", "<which>"]),
    ],
)
def test_the_opening_words_ask_for_a_list_or_a_description(text, forms):
    mapper = load_mapper()
    (mapping,) = mapper.map([mapper.prepare(text)])
    assert mapping.graph
    assert [token for token in mapping.tokens.split() if token in ("<list>", "<which>")] == forms


@pytest.mark.parametrize(
    ("classes", "text", "plain"),
    [
        (("jar", "goat"), "images with two goat labels", "two goat"),
        (("jar", "goat"), "Is the jar label red?", "is the jar label red"),
        (("jar", "label"), "a jar label", "a jar label"),
        ("vocabulary", "a jar label", "a jar label"),
    ],
)
def test_a_label_of_a_listed_class_is_one_of_its_objects(classes, text, plain):
    facts = scene_facts(Scene("", (), coverage=Coverage(classes)), RuleSet((), lexicon()))
    assert " ".join(load_mapper().prepare(text, facts).terms) == plain


@pytest.mark.parametrize("text", ["Is the photo in the frame in color?", "Can you see outside?"])
def test_what_is_in_the_picture_is_not_taken_for_its_setting(text):
    mapper = load_mapper()
    (mapping,) = mapper.map([mapper.prepare(text)])
    assert "scene" not in mapping.tokens
