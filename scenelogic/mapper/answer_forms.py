"""Say whether a list, a "which" or a difference is asked for. The question's words settle that, not the model."""

from collections.abc import Sequence

from scenelogic.grammar.graph import ANY_CLASS, COLORS
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.outline import Action, Field, Outline, label_text, read_outline
from scenelogic.mapper.tables import word_kinds


def with_answer_forms(words: Sequence[str], actions: Sequence[Action]) -> Sequence[Action]:
    """The actions, with <list> or <which> on each head that calls for one, and no sign on a "difference"."""
    if "difference" in words:
        actions = ["<difference_node>" if action == "<minus_node>" else action for action in actions]
    if "<F>" not in actions:
        return actions
    outline = read_outline(actions)
    heads = [outline]
    heads += (
        item.child for node in outline.nodes() for item in node.fields if item.child and item.tokens == ["<also_node>"]
    )
    openings = [place for place, word in enumerate(words) if word in word_kinds()["asking"]]
    # Each question's words begin at its "what" or "which", if each has one.
    starts = [0, *openings[1:]] if len(openings) == len(heads) else [0] * len(heads)
    for head, start, stop in zip(heads, starts, [*starts[1:], 0], strict=True):
        question = words[start : stop or None]
        if form := _form(head, question, words):
            head.fields.insert(0, Field([form]))
        _keep_plural_of_color(head, question, words)
    return list(outline.actions())


def _asks_colors(label: str, question: Sequence[str]) -> bool:
    return lexicon().property_type(label) == "color" and not word_kinds()["several colors"].isdisjoint(question)


def _keep_plural_of_color(head: Outline, question: Sequence[str], words: Sequence[str]) -> None:
    """The "color" of the flags is a list too, so only the word itself can say that each may have several."""
    for item in head.fields:
        if item.tokens == ["<F>"] and _asks_colors(label_text(item.label, words), question):
            item.label = [COLORS]


def _is_adjacent(question: Sequence[str]) -> bool:
    """Whether it asks what is "directly left of" something, which is not all that is left of it."""
    kinds = word_kinds()
    starts = (place for place, word in enumerate(question) if word in kinds["adjacency"])
    return any(not kinds["direction"].isdisjoint(question[start : start + 4]) for start in starts)


def _form(head: Outline, question: Sequence[str], words: Sequence[str]) -> str | None:
    kinds, known = word_kinds(), lexicon()
    asked = [label_text(item.label, words) for item in head.fields if item.tokens == ["<F>"]]
    if not asked or head.has("<minus_node>", "<difference_node>"):
        return None
    noun = label_text(head.label, words)
    selects = head.has("<rank>", "<odd>")
    opening = next((place for place, word in enumerate(question) if word in kinds["asking"]), 0)
    if asked == ["name"] and question[opening] == "which" and kinds["kind"].isdisjoint(question[opening:][:2]):
        # "Which things are red?" wants their names.
        return None if known.is_plural(noun) and known.noun(noun) == ANY_CLASS else "<which>"
    if selects or head.has("<twin>") or _is_adjacent(question):
        return None
    if _asks_colors(asked[0], question):
        return "<list>"
    is_bare = asked == ["name"] and isinstance(head.label[0], str) and noun != "place"
    is_pointed_at = len(head.fields) == 1 and question[-1] in kinds["pointing"]
    before = question[: head.label[0]] if isinstance(head.label[0], int) else question
    if (is_bare and not is_pointed_at) or not (known.is_plural(noun) or kinds["listing"].isdisjoint(before)):
        return "<list>"
    return None
