"""VQA's question and annotation files, of either version."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from scenelogic.datasets.questions import UNTYPED, BenchmarkQuestion
from scenelogic.datasets.records import listed_records, top_value
from scenelogic.datasets.scratch import scratch_database

_QUESTIONS = "a VQA question file"


class _Question(msgspec.Struct):
    question_id: int
    image_id: int
    question: str


class _Answer(msgspec.Struct):
    answer: str


class _Annotation(msgspec.Struct):
    question_id: int
    multiple_choice_answer: str
    answer_type: str = UNTYPED
    answers: list[_Answer] = []


def annotations_beside(questions: Path) -> Path:
    """Where the official layout keeps the answers to a question file.

    >>> annotations_beside(Path("v2_OpenEnded_mscoco_val2014_questions.json")).name
    'v2_mscoco_val2014_annotations.json'
    """
    return questions.parent / questions.name.replace("OpenEnded_", "").replace("questions", "annotations")


def read_vqa_questions(path: Path, annotations: Path | None, images: Path | None) -> Iterator[BenchmarkQuestion]:
    """Each question's answer is its commonest one. Images may have COCO's names of 2014 or of 2017."""
    # The test-dev questions are about the test images.
    split = str(top_value(path, "data_subtype", _QUESTIONS)).replace("-dev", "")
    with scratch_database("CREATE TABLE notes (id TEXT PRIMARY KEY, record BLOB)") as database:
        if annotations:
            notes = listed_records(annotations, "annotations", _Annotation, "a VQA annotation file")
            rows = ((str(note.question_id), msgspec.msgpack.encode(note)) for note in notes)
            database.executemany("REPLACE INTO notes VALUES (?, ?)", rows)
        for item in listed_records(path, "questions", _Question, _QUESTIONS):
            row = database.execute("SELECT record FROM notes WHERE id = ?", [str(item.question_id)]).fetchone()
            note = msgspec.msgpack.decode(row[0], type=_Annotation) if row else None
            name = f"{item.image_id:012}.jpg"
            older = f"COCO_{split}_{name}"
            yield BenchmarkQuestion(
                str(item.question_id),
                str(item.image_id),
                older if images and (images / older).is_file() else name,
                item.question,
                note.multiple_choice_answer if note else None,
                note.answer_type if note else UNTYPED,
                human_answers=tuple(person.answer for person in note.answers) if note else (),
            )
