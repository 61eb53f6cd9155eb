"""Check that a graph says all that its question does, and nothing else."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.outline import Action, action_tokens, read_outline
from scenelogic.mapper.scope import misplaced_words
from scenelogic.mapper.tables import pattern_table, read_table
from scenelogic.mapper.words import numeral

# The tokens that some word of the question must call for.
_NEED_A_CUE = frozenset(
    (
        *("<not>", "<except>", "<or_node>", "<mutual>", "<same>", "<twin>", "<odd>", "no", "only", "half", "but"),
        *("<plus_node>", "<minus_node>", "<lower_number_node>", "<higher_number_node>", "<same_number_node>"),
        *("<plus>", "<minus>", "<times>", "<over>", "sum", "mean", "percent", "1", "2", "3", "4"),
    )
)
_NEED_A_CUE_AS_LABELS = (("<F>", "price"), ("<p>", "hiding"))
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_NEGATIONS = ("not", "no", "non", "without", "never", "neither")
_NEGATORS = ("<not>", "no", "not", "different", "<odd>", "<minus_node>", "at", "<except>")


@cache
def cue_words() -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = {}
    for words, tokens in read_table(__package__, "cues.txt"):
        for word in words.split():
            table[word] = table.get(word, frozenset()) | frozenset(tokens.split())
    return table


def misread_words(words: Sequence[str], actions: Sequence[Action]) -> list[str]:
    """The words and phrases of the question that the graph drops, weakens or puts in the wrong place."""
    found = (*_unmet_demands(words, actions), *dropped_words(words, actions))
    return list(dict.fromkeys(found or misplaced_words(words, read_outline(actions))))


def _unmet_demands(words: Sequence[str], actions: Sequence[Action]) -> Iterator[str]:
    rows = list(pattern_table("demands.txt").rows(words))
    if not rows:
        return
    text = " ".join(word if word.endswith(_ORDINAL_ENDINGS) else numeral(word) or word for word in words)
    tokens = action_tokens(words, actions)
    for pattern, demand in rows:
        met: Counter[str] = Counter()
        for match in pattern.finditer(text):
            wanted = re.sub(r"\\(\d)", lambda group: re.escape(match[int(group[1])]), demand)  # noqa: B023
            met[wanted] += 1
            if len(re.findall(wanted, tokens)) < met[wanted]:
                yield match[0].strip(" ,;")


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
    dropped = [word for word in left if present.isdisjoint(cues.get(word, ())) and numeral(word) not in present]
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


def invented_tokens(words: Sequence[str], actions: Sequence[Action]) -> list[Action]:
    """The graph's negations, numbers and other logic that no word of the question calls for."""
    cues = cue_words()
    needy: list[Action] = [action for action in actions if action in _NEED_A_CUE]
    needy += (action for before, action in pairwise(actions) if (before, action) in _NEED_A_CUE_AS_LABELS)
    return [
        token for token in needy if not any(token in cues.get(word, ()) or token == numeral(word) for word in words)
    ]
