"""Check that a graph accounts for every word of its question."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from scenelogic.knowledge.lexicon import lexicon, number
from scenelogic.mapper.tables import read_table

Action = str | int
"""A fixed token, or the position of the word that is copied."""

_NEED_A_CUE = ("<not>", "<plus_node>", "<minus_node>", "<lower_number_node>", "<higher_number_node>")
_NEGATIONS = ("not", "no", "non", "without", "never", "neither")
_NEGATORS = ("<not>", "no", "not", "different", "<odd>", "<minus_node>", "at")


@cache
def cue_words() -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = {}
    for words, tokens in read_table(__package__, "cues.txt"):
        for word in words.split():
            table[word] = table.get(word, frozenset()) | frozenset(tokens.split())
    return table


def dropped_words(words: Sequence[str], actions: Sequence[Action]) -> list[str]:
    """The words that are neither copied nor stood for by a token.

    >>> dropped_words("how many red cubes are not big".split(), ["(", 3, "<p>", 6, "<N>", "number", ")"])
    ['red', 'not']
    """
    copied = {action for action in actions if isinstance(action, int)}
    known = lexicon()
    present = {"*", *(f"~{word}" for word in words), *(action for action in actions if isinstance(action, str))}
    present.update(label for index in copied for label in (known.value(words[index]), known.relation(words[index])))
    cues = cue_words()
    # A word that stands twice must be copied twice, from either place.
    left = list((Counter(words) - Counter(words[action] for action in actions if isinstance(action, int))).elements())
    dropped = [word for word in left if present.isdisjoint(cues.get(word, ())) and str(number(word)) not in present]
    negations = [word for word in left if word in _NEGATIONS]
    if len(negations) > sum(action in _NEGATORS for action in actions):
        dropped += negations
    # "Color" is filler in "red in color", but not in "the same size and color".
    for index, word in enumerate(words):
        listed = any(
            words[i] in (",", "and") and j in copied and known.values(words[j])
            for i, j in _neighbours(index, len(words))
        )
        if listed and word in left and known.values(word):
            dropped.append(word)
    return list(dict.fromkeys(dropped))


def _neighbours(index: int, length: int) -> list[tuple[int, int]]:
    return [(index + side, index + 2 * side) for side in (-1, 1) if 0 <= index + 2 * side < length]


def is_invented(words: Sequence[str], actions: Sequence[Action]) -> bool:
    """Whether the graph has a negation or an arithmetic that no word of the question calls for."""
    cues = cue_words()
    return any(action in _NEED_A_CUE and not any(action in cues.get(word, ()) for word in words) for action in actions)
