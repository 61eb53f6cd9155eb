"""Words as the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers.models import WordPiece

_PIECES_PER_WORD = 6
MAX_PIECES = 512


class Pieces:
    def __init__(self, vocabulary: Path) -> None:
        self._model = WordPiece.from_file(str(vocabulary), unk_token="[UNK]")
        self._first, self._last = (self._model.token_to_id(mark) or 0 for mark in ("[CLS]", "[SEP]"))
        self._of_word = lru_cache(maxsize=65_536)(self._split)

    def _split(self, word: str) -> list[int]:
        parts = word.replace("-", " - ").replace("'", " ' ").split()
        return [token.id for part in parts for token in self._model.tokenize(part)][:_PIECES_PER_WORD]

    def knows(self, word: str) -> bool:
        """Whether the word is a piece of its own, as some 20,000 common English words are."""
        return self._model.token_to_id(word) is not None

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The pieces' ids, and where each word starts among them."""
        ids, starts = [self._first], []
        room = max(1, (MAX_PIECES - 2) // max(1, len(words)))
        for word in words:
            starts.append(len(ids))
            ids += self._of_word(word)[:room]
        return [*ids, self._last], starts
