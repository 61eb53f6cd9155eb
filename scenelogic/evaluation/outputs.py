"""The files that a run writes."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scenelogic.errors import SourceError
from scenelogic.files import replacing, writing
from scenelogic.result import json_line


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse before a long run what would fail or destroy an input after it. An input may be a folder."""
    read = [path for path in inputs if os.path.exists(path)]
    taken: set[Path] = set()
    for path in outputs:
        target = Path(os.path.realpath(path))
        if target in taken:
            raise SourceError(f"{path} is given for two outputs. Choose a file for each.")
        taken.add(target)
        if os.path.exists(target):
            if any(place.samefile(other) for place in (target, target.parent) for other in read):
                raise SourceError(f"{path} is an input of this run, or in a folder of them. Choose another file.")
            if not target.is_file():
                raise SourceError(f"{path} is not a regular file. Name a file to write.")
        if not (os.path.isdir(target.parent) and os.access(target.parent, os.W_OK)):
            raise SourceError(f"{path} cannot be written: its folder is missing or read-only.")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    with writing(path), replacing(path.resolve()) as draft:
        yield draft


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def submission_lines(benchmark: str, predictions: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Question ids and answers in the format that the benchmark's own scorer takes.

    >>> "".join(submission_lines("vqa", [("7", "red"), ("8", "2")]))
    '[{"question_id": 7, "answer": "red"},{"question_id": 8, "answer": "2"}]'
    """
    if benchmark == "clevr":
        yield from (answer for _, answer in predictions)
        return
    for position, (id_, answer) in enumerate(predictions):
        gqa = benchmark == "gqa"
        record = {"questionId": id_, "prediction": answer} if gqa else {"question_id": int(id_), "answer": answer}
        yield ("," if position else "[") + json_line(record)
    yield "]"
