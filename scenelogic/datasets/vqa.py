"""VQA's question and annotation files, of either version."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from scenelogic.datasets.questions import BenchmarkQuestion
from scenelogic.files import read_json


class _Question(msgspec.Struct):
    question_id: int
    image_id: int
    question: str


class _Questions(msgspec.Struct):
    questions: list[_Question]
    data_subtype: str = ""


class _Annotation(msgspec.Struct):
    question_id: int
    multiple_choice_answer: str
    answer_type: str = "untyped"


class _Annotations(msgspec.Struct):
    annotations: list[_Annotation]


def read_vqa_questions(path: Path, annotations: Path | None, images: Path | None) -> Iterator[BenchmarkQuestion]:
    """Each question's answer is its commonest one. Images may have COCO's names of 2014 or of 2017."""
    file = read_json(path, _Questions, "a VQA question file")
    annotations = annotations or path.with_name(path.name.replace("OpenEnded_", "").replace("questions", "annotations"))
    answers = {
        item.question_id: item for item in read_json(annotations, _Annotations, "a VQA annotation file").annotations
    }
    for item in file.questions:
        name, answer = f"{item.image_id:012}.jpg", answers.get(item.question_id)
        older = f"COCO_{file.data_subtype}_{name}"
        yield BenchmarkQuestion(
            str(item.question_id),
            str(item.image_id),
            older if images and (images / older).is_file() else name,
            item.question,
            answer.multiple_choice_answer if answer else None,
            answer.answer_type if answer else "untyped",
            None,
        )
