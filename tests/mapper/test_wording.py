"""Everyday wording, from the question to its answer or its graph."""

from pathlib import Path

import pytest

from scenelogic import ask
from scenelogic.grammar.parser import parse_tokens
from scenelogic.grammar.printer import print_tokens
from scenelogic.mapper.mapping import load_mapper, plain_meaning

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen.json"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is there anything under the table besides the cat?", "no"),
        ("Is there anything on the table besides the mug?", "yes"),
        ("Are all but one of the apples red?", "yes"),
        ("Is there a single apple?", "no"),
        ("Are there a couple of apples?", "yes"),
        ("Count the apples and subtract 2.", "0"),
        ("The mug is red, isn't it?", "yes"),
        ("Are there no dogs or cats?", "no"),
        ("Is there a woman and no dog, horse or cow?", "yes"),
        ("Are there between 2 and 4 apples?", "yes"),
        ("Are at least half of the apples green?", "yes"),
        ("Are there twice as many apples as mugs?", "yes"),
        ("If I add three apples, how many apples will there be?", "5"),
        ("Are the mug and the bowl on the same table?", "yes"),
        ("Is the cat sleeping under the table?", "yes"),
        ("How many apples are in the room?", "2"),
        ("What is on the table?", "mug, glass and bowl"),
        ("Which apple is closest to the glass?", "green apple"),
        ("Is the table wider than 300 pixels?", "yes"),
        ("What is the difference between the number of mugs and the number of apples?", "1"),
        ("Which apple is further right, the red one or the green one?", "green apple"),
        ("If I put another apple in the bowl, how many apples are in the bowl?", "3"),
        ("Under what is the cat sleeping?", "table"),
        ("Is the table free of cats?", "yes"),
    ],
)
def test_answers_in_the_kitchen(question, answer):
    result = ask(KITCHEN, question)
    assert (result.status, result.answer) == ("answered", answer)


@pytest.mark.parametrize(
    ("question", "graph"),
    [
        ("images without trams or taxis", "( object <q> no <nodes> ( trams ) <nodes> ( taxis ) )"),
        ("Are the canoes touching each other?", "( canoes <the> <is> <mutual> touching )"),
        ("What is the mean weight of the pumpkins?", "( pumpkins <N> mean weight )"),
        ("kettles that cost less than 19.99", "( kettles <cmp> cost fewer than 19.99 )"),
        ("The second one of the cube(s) from left", "( cubes <the> <rank> leftmost <nth> 2 )"),
        ("Is anything in the sink made of glass?", "( object <rp> in ( sink <the> ) <p> glass )"),
        ("Are any bowls on the tray made of wood?", "( bowls <rp> on ( tray <the> ) <p> wood )"),
        ("Is there a bowl on the tray made of wood?", "( bowl <rp> on ( tray <the> <p> wood ) )"),
        (
            "How many things are green or yellow?",
            "( object <nodes> ( things <p> green ) <nodes> ( things <p> yellow ) <N> number )",
        ),
        ("Was the picture taken in a park or on a beach?", "( object <option> <c> park <option> <c> beach )"),
        ("hardhats without people", "( hardhats <not> <rp> with ( people ) )"),
        ("What color is the frame?", "( frame <F> color )"),
        ("two goats with an IoU above 0.4", "( goats <cmp> iou more than 0.4 ( goats ) )"),
        ("goats smaller than 24x16 px", "( goats <cmp> smaller than 24 x16 )"),
        ("a goat within 9 px of the left edge", "( goat <cmp> left edge at most 9 px )"),
        ("a goat cut off at the top", "( goat <rp> touching ( border <the> <p> top ) )"),
        ("two or more kinds of tools", "( tools <q> at least 2 <N> distinct name )"),
        ("What is the closet made of?", "( closet <F> material )"),
        ("What is the avg price of the pails?", "( buckets <N> mean price )"),
        ("a tram cut off by the border", "( tram <p> cut off )"),
        # The questions that the UnCoRd supplement prints.
        ("Where is the green frog?", "( frog <p> green <F> location )"),
        (
            "Does the flag have the same value as the violet standing thing?",
            "( flag <the> <is> <rp> same value ( thing <the> <p> violet <p> standing ) )",
        ),
        (
            "What number of objects are matte cylinders that are on the left side of the red matte object or cylinders "
            "in front of the block?",
            "( objects <nodes> ( cylinders <p> matte <rp> left ( object <the> <p> red <p> matte ) ) "
            "<nodes> ( cylinders <rp> front ( block <the> ) ) <N> number )",
        ),
        (
            "What color is the metallic thing behind the small yellow rubber thing on the right side of the cylinder "
            "that is behind the metal cylinder?",
            "( thing <p> metallic <rp> behind ( thing <the> <p> small <p> yellow <p> rubber <rp> right "
            "( cylinder <the> <rp> behind ( cylinder <the> <p> metal ) ) ) <F> color )",
        ),
        (
            "What brand is the full handbag on the tall brown wooden chair close to the boy that is looking at the "
            "stuffed toy?",
            "( handbag <p> full <rp> on ( chair <the> <p> tall <p> brown <p> wooden <rp> close to "
            "( boy <the> <rp> looking at ( toy <the> <p> stuffed ) ) ) <F> brand )",
        ),
        (
            "What number of other objects are there of the same stackability as the blue metallic object?",
            "( objects <rp> same stackability ( object <the> <p> blue <p> metallic ) <N> number )",
        ),
        (
            "There is a green thing that is on the left side of the block that is in front of the blue thing; "
            "what stackability is it?",
            "( thing <p> green <rp> left ( block <the> <rp> front ( thing <the> <p> blue ) ) <F> stackability )",
        ),
        (
            "Are there any large gray spheres left of the nonstackable object that is on the right side of the small "
            "stackable thing in front of the brown stackable object?",
            "( spheres <p> large <p> gray <rp> left ( object <the> <p> nonstackable <rp> right ( thing <the> <p> small "
            "<p> stackable <rp> front ( object <the> <p> brown <p> stackable ) ) ) )",
        ),
        ("Is there a stackable object?", "( object <p> stackable )"),
        ("Are any tiny green metal things visible?", "( things <p> tiny <p> green <p> metal )"),
        ("Is the man looking at a cat?", "( man <the> <is> <rp> looking at ( cat ) )"),
    ],
)
def test_readings(question, graph):
    mapper = load_mapper()
    (mapping,) = mapper.map([mapper.prepare(question)])
    assert mapping.graph, mapping.refusal
    assert plain_meaning(mapping.graph) == plain_meaning(parse_tokens(graph))


@pytest.mark.parametrize(
    ("question", "token"),
    [
        ("How many wheels does the red truck have?", "distinct"),
        ("What is the difference between the number of goats and the number of hens?", "<minus_node>"),
        ("Do the buns cost more than 5 altogether?", "<cmp>"),
        ("Are there red and blue buckets?", "<p> red <p> blue"),
        ("If a third goat came, how many goats would there be?", "<plus> 3"),
        ("What is directly left of the bucket?", "<list>"),
        ("Is the pail a different color than all the other objects?", "<q> all"),
    ],
)
def test_a_near_construct_does_not_stand_in(question, token):
    mapper = load_mapper()
    (mapping,) = mapper.map([mapper.prepare(question)])
    assert not mapping.graph or token not in print_tokens(mapping.graph)
