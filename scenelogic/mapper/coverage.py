"""Check that a graph accounts for every word of its question."""

from collections.abc import Sequence
from functools import cache

from scenelogic.knowledge.lexicon import lexicon, number
from scenelogic.mapper.tables import read_table

Action = str | int
"""A fixed token, or the position of the word that is copied."""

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
    present = {"*", *(action for action in actions if isinstance(action, str))}
    present.update(label for index in copied for label in (known.value(words[index]), known.relation(words[index])))
    cues = cue_words()
    left = [word for index, word in enumerate(words) if index not in copied]
    dropped = [word for word in left if present.isdisjoint(cues.get(word, ())) and str(number(word)) not in present]
    negations = [word for word in left if word in _NEGATIONS]
    if len(negations) > sum(action in _NEGATORS for action in actions):
        dropped += negations
    return list(dict.fromkeys(dropped))
