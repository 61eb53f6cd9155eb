"""GQA question files, and their semantic programs as graphs."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from scenelogic.datasets.draft import Draft
from scenelogic.datasets.questions import UNTYPED, BenchmarkQuestion, converted
from scenelogic.datasets.records import keyed_records
from scenelogic.errors import SourceError
from scenelogic.grammar.graph import ANY_CLASS, SCENE_CLASS

_OBJECT_IDS = re.compile(r"\s*\((?:[\d,]+|-)\)")
_SCALES = {"larger": "largest", "bigger": "largest", "smaller": "smallest", "taller": "tallest", "shorter": "shortest"}
_SCALES |= {"longer": "widest", "higher": "topmost", "lower": "bottommost"}
_TYPES = {"hposition": "side", "vposition": "level", "type": "name", "pose": "activity", "sportActivity": "activity"}
_PLACE_TYPES = ("place", "room")


class Step(msgspec.Struct):
    operation: str
    argument: str = ""
    dependencies: list[int] = []


class _Question(msgspec.Struct):
    question: str
    imageId: str | int
    answer: str | None = None
    semantic: list[Step] = []
    types: dict[str, str | None] = {}
    isBalanced: bool = True
    groups: dict[str, str | None] = {}
    entailed: tuple[str, ...] = ()


class Choices(msgspec.Struct):
    """The answers that are in a question's scope, and those that occur with its subject somewhere in the data set."""

    valid: list[str]
    plausible: list[str]


def read_gqa_questions(path: Path, programs: bool = True) -> Iterator[BenchmarkQuestion]:
    """Stream a file, or a folder of them such as train_all_questions."""
    parts = sorted([*path.glob("*.json"), *path.glob("*.json.gz")]) if path.is_dir() else [path]
    if not parts:
        raise SourceError(f"{path} is a folder with no .json files. Name a GQA question file.")
    for part in parts:
        for question_id, item in keyed_records(part, _Question, "a GQA question file"):
            yield BenchmarkQuestion(
                question_id,
                str(item.imageId),
                f"{item.imageId}.jpg",
                item.question,
                item.answer,
                item.types.get("structural") or UNTYPED,
                *converted(partial(program_tokens, item.semantic, item.question), programs and bool(item.semantic)),
                balanced=item.isBalanced,
                detailed_type=item.types.get("detailed") or "",
                group=item.groups.get("global"),
                entailed=item.entailed,
            )


def read_gqa_choices(path: Path) -> Iterator[tuple[str, Choices]]:
    return keyed_records(path, Choices, "a GQA choices file")


def program_tokens(program: list[Step], question: str) -> str:
    """The program as a token sequence in brackets. Programs do not tell "where?" from "on what?", so the text does."""
    drafts: list[Draft] = []
    for step in program:
        argument = _OBJECT_IDS.sub("", step.argument).strip()
        try:
            inputs = [drafts[index] for index in step.dependencies]
            if step.operation == "relate" and step is program[-2] and argument[-2:] == ",o" and _asks_where(question):
                verb = argument.split(",")[1].split()[0]
                return str(
                    inputs[0].plus(*[f"<p> {verb}"] * (verb.endswith("ing") and verb in question), "<F> location")
                )
            drafts.append(_apply(step.operation, argument, inputs))
        except IndexError:
            raise ValueError(f"the program's step '{step.operation}' lacks an input") from None
    return str(drafts[-1])


def _asks_where(question: str) -> bool:
    return re.search(r"\bwhere\b", question, re.IGNORECASE) is not None


def _noun(name: str) -> Draft:
    return Draft(ANY_CLASS if name in ("_", "this", "") else name, definite=True)


def _property(argument: str) -> str:
    return f"<not> <p> {argument[4:-1]}" if argument.startswith("not(") else f"<p> {argument}"


def _apply(operation: str, argument: str, inputs: list[Draft]) -> Draft:
    action, _, type_ = operation.partition(" ")
    if action == "select":
        return _noun(argument)
    first = inputs[0]
    of_scene = first.label == SCENE_CLASS
    if action == "relate" or type_ == "rel":
        name, relation, role = argument.split(",")
        subject, other = (first, _noun(name)) if role == "o" else (_noun(name), first)
        if action == "relate":
            return _noun(name).plus(f"<{'rd' if role == 'o' else 'rp'}> {relation} {first}")
        if action == "verify":
            # The "(-)" of an absent object is gone by now, and "a" or "the" is the wording's choice.
            return subject.plus("<is>", f"<rp> {relation} {Draft(other.label, other is first, other.fields)}")
        head, *rest = relation.split("|")
        return subject.plus(f"<option> <rp> {head} {other}", *(f"<option> <rp> {option}" for option in rest))
    match action:
        case "filter":
            return first.plus(_property(argument))
        case "exist":
            return Draft(first.label, False, first.fields)
        case "query" if of_scene and argument in _PLACE_TYPES:
            return Draft(argument).plus("<F> name")
        case "query":
            return first.plus(f"<F> {_TYPES.get(argument, argument)}")
        case "verify" if of_scene and type_ in _PLACE_TYPES:
            return Draft(argument)
        case "verify":
            return first.plus("<is>", _property(argument))
        case "choose" | "common" if len(inputs) == 2:
            scale = _SCALES.get(type_, type_)
            asked = ["<N> common"] if action == "common" else [f"<rank> {scale}", "<F> name"]
            return Draft().plus(*(f"<nodes> {draft}" for draft in inputs), *asked)
        case "choose":
            by_class = type_ == "name" or (of_scene and type_ in _PLACE_TYPES)
            options = (f"<option> <{'c' if by_class else 'p'}> {option}" for option in argument.split("|"))
            return (Draft() if of_scene and by_class else first).plus(*options)
        case "same" | "different" if len(inputs) == 2:
            return first.plus("<is>", f"<rp> {action} {type_} {inputs[1]}")
        case "same" | "different":
            return first.plus(f"<N> {action} {_TYPES.get(argument, argument)}")
        case "and" | "or":
            return _join(action, first, inputs[1])
    raise ValueError(f"the program has an unknown operation '{operation}'")


def _join(connective: str, first: Draft, second: Draft) -> Draft:
    if "<is>" in first.fields:
        split = first.fields.index("<is>") + 1
        if connective == "and" and (first.label, first.fields[:split]) == (second.label, second.fields[:split]):
            return first.plus(*second.fields[split:])
    elif connective == "or":
        shared = [field for field in first.fields if field in second.fields]
        members = (Draft(draft.label, False, [f for f in draft.fields if f not in shared]) for draft in (first, second))
        return Draft().plus(*shared, *(f"<nodes> {member}" for member in members))
    return first.plus(f"<{connective}_node> {second}")
