"""Split a question into the words that the model reads and points at.

>>> split_words("What's the man's hat made of, in this picture?")
['what', 'is', 'the', 'man', "'s", 'hat', 'made', 'of']
"""

import re
import unicodedata
from functools import cache

from scenelogic.errors import ScenelogicError
from scenelogic.mapper.tables import read_table

MAX_WORDS = 200
_MAX_CHARACTERS = 50 * MAX_WORDS
_QUOTES = str.maketrans({"\u2019": "'", "\u2018": "'", "`": "'", "\u201c": " ", "\u201d": " ", '"': " ", "_": " "})
# Brackets and the like become commas; every other symbol stays, so that it cannot be dropped unnoticed.
_WORD = re.compile(r"\d+\.\d+|\w+(?:[-']\w+)*|(?<=s)'|[^\w\s']")
_PAUSES = dict.fromkeys("?.!;:", ";") | dict.fromkeys(",()[]{}-/\u2013\u2014", ",")
_FILLER = re.compile(
    r"\b(?:true or false|yes or no)\b|\bor not$|"
    r"\b(?:in|within) (?:this|the|that) (?:picture|photo|photograph|image|scene|pic)\b(?! (?:frame|album|'s|of|on)\b)"
)


@cache
def _rewrites() -> dict[str, list[str]]:
    return {word: right.split() for left, right in read_table(__package__, "rewrites.txt") for word in left.split()}


def check_question(question: str) -> None:
    if not any(map(str.isalnum, question[:_MAX_CHARACTERS])) and len(question) <= _MAX_CHARACTERS:
        raise ScenelogicError('The question is empty. Ask one in English, such as "How many cubes are there?"')
    if len(question) > _MAX_CHARACTERS or len(question.split()) > MAX_WORDS:
        raise ScenelogicError(f"The question is longer than the limit of {MAX_WORDS} words. Ask a shorter one.")


def split_words(question: str) -> list[str]:
    """Lower-case words, with contractions written out and without filler or closing punctuation."""
    text = unicodedata.normalize("NFKC", question.encode(errors="replace").decode()).lower().translate(_QUOTES)
    words: list[str] = []
    for word in _WORD.findall(text):
        if word in _rewrites():
            # "Isn't the cube red?" asks whether it is red.
            words += [part for part in _rewrites()[word] if words or part != "not"]
        elif word == "'" or word.endswith("'s"):
            words += [word[:-2], "'s"]
        elif word.startswith("non-"):
            words += ["non", word[4:]]
        else:
            words.append(_PAUSES.get(word, word))
    return _FILLER.sub("", " ".join(words).strip(" ,;")).strip(" ,;").split()
