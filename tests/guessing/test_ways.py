"""A guess can be looked into like any answer."""

from scenelogic import Attribute, Scene, SceneObject, ask, inspect
from scenelogic.grammar.parser import parse_tokens
from tests.conftest import KITCHEN

CUPS = Scene(
    "cups",
    (
        SceneObject("small", "cup", (Attribute("red"),), box=(0, 0, 10, 10)),
        SceneObject("large", "cup", (Attribute("blue"),), box=(50, 0, 40, 40)),
        SceneObject("fruit", "banana", box=(100, 0, 10, 10)),
    ),
)


def test_a_guess_has_the_objects_of_the_reading_that_won():
    look = inspect(CUPS, graph="( cup <F> color )", guess=True)
    assert (look.result.answer, [found.id for found in look.result.objects]) == ("blue", ["large"])
    assert look.why_lines()[0].startswith("blue: guessed from the most plausible reading")
    assert '    attribute(1,"color","blue")  [scene]' in look.why_lines() and "red" not in "".join(look.why_lines())


def test_a_guess_shows_the_relaxed_question_and_not_the_failed_one():
    look = inspect(CUPS, graph="( cup <p> green <rp> left ( banana <the> ) <F> name )", guess=True)
    assert {found.id for found in look.result.objects} == {"large", "fruit"}
    assert "green" not in "".join(look.why_lines()) and 'property("green")' not in look.program()


def test_a_guess_from_what_is_usual_names_the_prior():
    look = inspect(CUPS, graph="( banana <F> color )", guess=True)
    assert look.result.answer == "yellow" and any(
        'usual("banana","color","yellow"' in line for line in look.why_lines()
    )


def test_a_guess_without_evidence_says_so():
    look = inspect(KITCHEN, graph="( blicket <N> number )", guess=True)
    assert (look.result.objects, look.why_lines()) == ((), ["2: guessed without evidence, from what is usual"])
    assert "without evidence" in look.html()


def test_a_guess_on_labels_is_less_sure_than_an_answer_and_least_so_without_evidence():
    graphs = ("( banana <F> name )", "( cup <F> color )", "( blicket <N> number )")
    derived, plausible, usual = (inspect(CUPS, graph=graph, guess=True).result.confidence for graph in graphs)
    assert 1 == derived > plausible > usual > 0


def test_a_loose_reading_as_two_questions_is_passed_over(monkeypatch):
    readings = ["( cat <F> color <also_node> ( cup <F> color ) )", "( cat <F> color )"]
    monkeypatch.setattr("scenelogic.mapper.mapping.Mapper.candidates", lambda *_: list(map(parse_tokens, readings)))
    result = ask(KITCHEN, "What color would the cat like to be, and why?", guess=True)
    assert (result.status, result.answer) == ("guessed", ask(KITCHEN, graph=readings[1]).answer)
