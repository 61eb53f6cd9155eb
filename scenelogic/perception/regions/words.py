"""Which words the encoder may be asked about, and in what prompts. The lists are in data/words.txt."""

import re
from functools import cache, lru_cache
from pathlib import Path

from scenelogic.knowledge import forms, wordnet
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.knowledge.tables import Table, parse_tables

DATA = Path(__file__).parent / "data"
PERSON = "person"


@cache
def tables() -> dict[str, Table]:
    return parse_tables((DATA / "words.txt").read_text("utf-8"))


def prompts(kind: str, *words: str) -> list[str]:
    """
    >>> prompts("class", "owl")
    ['a photo of an owl.']
    """
    templates = tables()["prompts"].get(kind) or tables()["prompts"]["value"]
    return [re.sub(r"\ba (?=[aeio])", "an ", template.format(*words)) for template in templates]


@lru_cache(maxsize=4096)
def lineage(name: str) -> tuple[str, ...]:
    return (name, *lexicon().ancestors(name))


@lru_cache(maxsize=4096)
def is_visual_class(name: str) -> bool:
    """
    >>> [is_visual_class(name) for name in ("helmet", "accordion", "blicket", "owner", "idea")]
    [True, True, False, False, False]
    """
    words = lexicon()
    is_compound = bool(words.parents(name)) and all(map(words.is_word, name.split()))
    return name not in tables()["not visual"]["class"] and (words.is_class(name) or is_compound)


def visual_values(type_: str) -> list[str]:
    """
    >>> visual_values("tone"), visual_values("weight")
    (['light', 'dark'], [])
    """
    hidden = tables()["not visual"]
    return [] if type_ in hidden["type"] else [v for v in lexicon().values(type_) if v not in hidden["value"]]


def visual_types(value: str) -> list[str]:
    return [type_ for type_ in lexicon().types(value) if value in visual_values(type_)]


def is_action(relation: str) -> bool:
    """Whether the relation starts with a verb of English for something that can be seen.

    >>> is_action("riding"), is_action("behind"), is_action("blicking"), is_action("owning")
    (True, False, False, False)
    """
    verb = relation.partition(" ")[0]
    if not verb.endswith("ing") or verb in tables()["not visual"]["relation"]:
        return False
    return any(wordnet.VERB in wordnet.entry(base).flags for base in forms.infinitives(verb))


def is_new_activity(value: str) -> bool:
    """
    >>> is_new_activity("juggling"), is_new_activity("sitting")
    (True, False)
    """
    return is_action(value) and not lexicon().types(value)
