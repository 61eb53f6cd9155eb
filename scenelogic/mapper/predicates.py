"""Keep the predicate of "Is anything on the shelf made of metal?" with its subject, and away from the place.

The model likes to attach words to the nearest noun. Where only the subject can be meant, they are moved there, and
where people could mean either, the reading is not trusted.
"""

from collections.abc import Iterator, Sequence

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.outline import Action, Field, Outline, label_text, read_outline
from scenelogic.mapper.tables import word_kinds

_LIVING = frozenset(("person", "animal"))


def with_predicate_on_subject(words: Sequence[str], actions: Sequence[Action]) -> Sequence[Action]:
    """The actions, with a closing "made of metal" moved from the place to "anything" or "any cups"."""
    subject = read_outline(actions)
    for place, item in _swallowed(words, subject):
        # "Is the cat on the chair made of wood?" and "Is anyone on the bench made of wood?" may describe the place.
        name = lexicon().noun(label_text(subject.label, words))
        is_open = not subject.has("<is>", "<the>", "<q>") and _LIVING.isdisjoint((name, *lexicon().ancestors(name)))
        if is_open and place.has("<the>") and item.tokens[-1] == "<p>":
            place.fields.remove(item)
            subject.fields.append(item)
    return tuple(subject.actions())


def misplaced_predicate(words: Sequence[str], subject: Outline) -> Iterator[str]:
    """The words that describe the place, although they may be what is asked of the subject."""
    return (words[item.start()] for _, item in _swallowed(words, subject))


def _swallowed(words: Sequence[str], subject: Outline) -> list[tuple[Outline, Field]]:
    """If a question of yes or no ends inside its subject's place: each field that follows its noun there."""
    kinds = word_kinds()
    if len(words) < 2 or words[0] not in kinds["copula"] or words[1] in kinds["empty subject"] or not subject.fields:
        return []
    edge = max(subject.fields, key=Field.start)
    if not _is_place(edge, words) or subject.has("<option>", "<F>", "<N>", "<and_node>", "<or_node>", "<also_node>"):
        return []
    # In "Is the cup on the table behind the cat on the chair?", the model has already found a subject and a claim.
    if sum(item.child is not None for item in subject.fields) > 1:
        return []
    found = []
    for place in edge.child.nodes() if edge.child else ():
        noun = place.label[-1]
        # A pronoun has its adjective after it: "under something wooden".
        if label_text(place.label, words) in kinds["indefinite"]:
            continue
        for item in place.fields:
            follows = isinstance(noun, int) and item.start() > noun
            is_attached = not kinds["attaching"].isdisjoint(words[edge.start() + 1 : item.start() + 1])
            if follows and not is_attached and _may_be_predicate(item, words):
                found.append((place, item))
    return found


def _is_place(edge: Field, words: Sequence[str]) -> bool:
    return edge.tokens[-1] == "<rp>" and not word_kinds()["placing"].isdisjoint(label_text(edge.label, words).split())


def _may_be_predicate(item: Field, words: Sequence[str]) -> bool:
    """Whether it can end "Is it...?". A side, as in "the shelf on the left", or an owner, picks out the place."""
    label = label_text(item.label, words)
    if item.tokens[-1] == "<p>":
        return label not in word_kinds()["side"]
    return item.tokens[-1] == "<cmp>" or (item.tokens[-1] == "<rp>" and label not in ("of", "'s"))
