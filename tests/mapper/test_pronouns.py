import pytest

from scenelogic import ask
from scenelogic.mapper.outline import action_tokens
from scenelogic.mapper.pronouns import with_adjective_on_pronoun
from tests.conftest import KITCHEN


@pytest.mark.parametrize(
    ("ending", "moves"), [("something red", True), ("something standing", False), ("gloves red", False)]
)
def test_only_an_adjective_after_a_pronoun_moves(ending, moves):
    words = f"is the man holding {ending}".split()
    actions = ("(", 2, "<the>", "<rp>", 3, "(", 4, ")", "<is>", "<p>", 5, ")")
    expected = "( man <the> <is> <rp> holding ( something <p> red ) )" if moves else action_tokens(words, actions)
    assert action_tokens(words, with_adjective_on_pronoun(words, actions)) == expected


@pytest.mark.parametrize("joint", ["", "that is "])
def test_the_use_is_that_of_the_thing_worn(joint):
    result = ask(KITCHEN, f"Is the woman wearing something {joint}used for cooking?")
    assert result.graph.endswith("<is> <rp> wearing 2 <NewNode> 2 object <p> used for cooking")


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("Is the cat under something wooden?", "<is> <rp> below 2 <NewNode> 2 object <p> wood"),
        ("Is anyone wearing something white?", "<rp> wearing 2 <NewNode> 2 object <p> white"),
    ],
)
def test_a_closing_adjective_describes_the_pronoun(question, ending):
    assert ask(KITCHEN, question).graph.endswith(ending)
