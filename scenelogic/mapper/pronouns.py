"""Keep "red" with the pronoun in "Is the woman wearing something red?", where the model may claim it of the woman."""

from collections.abc import Sequence

from scenelogic.mapper.outline import Action, Field, label_text, read_outline
from scenelogic.mapper.tables import word_kinds


def with_adjective_on_pronoun(words: Sequence[str], actions: Sequence[Action]) -> Sequence[Action]:
    """The actions, in which the relation to the pronoun is the claim, and what follows the pronoun describes it."""
    subject = read_outline(actions)
    match subject.fields:
        case [*before, edge, Field(["<is>"]) as claim, Field([*_, "<p>"]) as adjective]:
            fields = [*before, claim, edge]
        case [*before, edge, Field([*_, "<p>"]) as adjective]:
            fields = [*before, edge]
        case _:
            return actions
    pronoun = edge.child
    if not pronoun or pronoun.fields or label_text(pronoun.label, words) not in word_kinds()["indefinite"]:
        return actions
    # "Is the man holding something standing?" does ask about the man.
    if adjective.start() > edge.start() and not words[adjective.start()].endswith("ing"):
        subject.fields, pronoun.fields = fields, [adjective]
    return tuple(subject.actions())
