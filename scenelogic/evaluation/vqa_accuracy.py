"""VQA's soft accuracy, with the official scorer's treatment of answers."""

import re
from collections.abc import Sequence
from importlib.resources import files

from scenelogic.knowledge.tables import key_of, parse_tables

FULL_AGREEMENT = 3
_TABLES = parse_tables(files(__package__).joinpath("data", "vqa_answers.txt").read_text("utf-8"))
_ARTICLES = frozenset(_TABLES["words"]["article"])
_SPELLINGS = key_of(_TABLES["numbers"]) | {
    word[: mark.start()] + word[mark.end() :]: word
    for word in _TABLES["words"]["contraction"]
    for mark in re.finditer("'", word)
}
_MARKS = re.compile(r"""[][;/"{}()=+\\_<>@`,?!-]""")


def standard_form(answer: str) -> str:
    """The form in which answers are compared.

    >>> [standard_form(answer) for answer in ("The two T-shirts.", "1,000", "2.5", "dont know")]
    ['2 t shirts', '1000', '2.5', "don't know"]
    """
    has_thousands = re.search(r"\d,\d", answer)

    def without(mark: re.Match[str]) -> str:
        return "" if has_thousands or f" {mark[0]}" in answer or f"{mark[0]} " in answer else " "

    words = re.sub(r"\.(?!\d)", "", _MARKS.sub(without, answer)).lower().split()
    return " ".join(_SPELLINGS.get(word, word) for word in words if word not in _ARTICLES)


def soft_accuracy(prediction: str, human_answers: Sequence[str]) -> float:
    """A third of a point for each person who agrees, up to 1, averaged over the ways to leave one person out.

    >>> round(soft_accuracy("2", ["two", "2", *["3"] * 8]), 2)
    0.6
    """
    answers = [re.sub("[\n\t]", " ", answer).strip() for answer in (prediction, *human_answers)]
    # Officially, a unanimous answer must be matched to the letter.
    if len(set(answers[1:])) > 1:
        answers = list(map(standard_form, answers))
    agrees = [answer == answers[0] for answer in answers[1:]]
    return sum(min(sum(agrees) - left_out, FULL_AGREEMENT) for left_out in agrees) / (FULL_AGREEMENT * len(agrees))
