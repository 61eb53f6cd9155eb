"""spaCy's English models, and the nouns that they find in questions."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from scenelogic.errors import ModelError, needs_extra

TAGGER = "en_core_web_sm"


def load_spacy(name: str, keep: Sequence[str] = ()) -> Any:
    """A spaCy model with only the components in `keep`."""
    with needs_extra("train", "CE-GAT"):
        import spacy
    components = {"tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"}
    try:
        return spacy.load(name, exclude=components - set(keep))
    except (OSError, ValueError, ImportError, AttributeError):
        raise ModelError(
            f"CE-GAT needs spaCy's model '{name}'. Run: python -m spacy download {name}, "
            f"or in a conda environment: conda install -c conda-forge spacy-model-{name}"
        ) from None


@cache
def _tagger() -> Any:
    return load_spacy(TAGGER, ("tok2vec", "tagger"))


def find_nouns(questions: Sequence[Sequence[str]]) -> list[list[str]]:
    """The nouns among each question's words."""
    tagger = _tagger()
    from spacy.tokens import Doc

    documents = tagger.pipe((Doc(tagger.vocab, [*words, "?"]) for words in questions), batch_size=128)
    return [list(dict.fromkeys(word.text for word in each if word.tag_.startswith("NN"))) for each in documents]
