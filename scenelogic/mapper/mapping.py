"""The mapper: English questions to question graphs, or to the reason why not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from scenelogic.errors import GraphError
from scenelogic.facts.linking import link
from scenelogic.facts.rule_set import RuleSet
from scenelogic.facts.scene import SceneFacts, scene_facts
from scenelogic.grammar.graph import SCENE_CLASS, QuestionGraph, answer_kind
from scenelogic.grammar.parser import parse_tokens
from scenelogic.grammar.printer import meaning
from scenelogic.job import MAX_WORDS
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.mapper.absences import with_absence_on_noun
from scenelogic.mapper.answer_forms import with_answer_forms
from scenelogic.mapper.automaton import REFUSE
from scenelogic.mapper.coverage import cue_words, invented_tokens, misread_words
from scenelogic.mapper.decoding import Decoder, Hypothesis
from scenelogic.mapper.gist import gist
from scenelogic.mapper.outline import Action, action_tokens
from scenelogic.mapper.predicates import with_predicate_on_subject
from scenelogic.mapper.pronouns import with_adjective_on_pronoun
from scenelogic.mapper.rewording import replaced, separate_questions
from scenelogic.mapper.source_wording import words_for_source
from scenelogic.mapper.spelling import correct
from scenelogic.mapper.stand_ins import with_stand_ins
from scenelogic.mapper.tables import read_table, word_kinds
from scenelogic.scenes.scene import Scene

SHIPPED = Path(__file__).parent / "model"
BEAM = 4
# The least probability at which a reading is trusted; docs/mapper.md says how it was chosen.
CONFIDENCE = 0.9
_ARE_THERE = ("are", "there")


@dataclass(frozen=True, slots=True)
class Question:
    """A question's words as the model reads them, what each stands for, and each typo with its correction."""

    words: tuple[str, ...]
    terms: tuple[str, ...]
    corrections: tuple[tuple[str, str], ...] = ()

    def parts(self) -> list["Question"]:
        """The questions that stand side by side in this one; usually just one."""
        parts, start = [], 0
        for words in separate_questions(list(self.words)):
            while list(self.words[start : start + len(words)]) != words:
                start += 1
            parts.append(Question(tuple(words), self.terms[start : start + len(words)]))
            start += len(words)
        return parts


@dataclass(frozen=True, slots=True)
class Mapping:
    """A graph in the question's own words, or else why there is none."""

    graph: QuestionGraph | None
    refusal: str = ""
    tokens: str = ""


@lru_cache(maxsize=4)
def load_mapper(folder: Path | None = None) -> "Mapper":
    return Mapper(folder or SHIPPED)


class Mapper:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._decoder = Decoder(folder)

    def prepare(self, text: str, facts: SceneFacts | None = None) -> Question:
        """Split the question and mend its typos. Words that the scene or the rules use stay as they are."""
        known = facts or _no_scene()
        written = words_for_source(text, known)

        def is_known(word: str) -> bool:
            return self._decoder.pieces.knows(word) or known.uses(word)

        words = [correct(word, is_known, known.names) for word in written]
        pairs = list(with_stand_ins(words, known))
        corrections = tuple((old, new) for old, new in zip(written, words, strict=True) if old != new)
        return Question(tuple(read for read, _ in pairs), tuple(term for _, term in pairs), corrections)

    def map(self, questions: Sequence[Question]) -> list[Mapping]:
        parts = {question: question.parts() for question in questions}
        mappings = self._map_each([part for own in parts.values() for part in own])
        # The model knows questions better than bare phrases.
        phrases = [part for part, mapping in mappings.items() if not mapping.graph and _is_phrase(part)]
        asked = [Question((*_ARE_THERE, *phrase.words), (*_ARE_THERE, *phrase.terms)) for phrase in phrases]
        retried = self._map_each(asked)
        for phrase, question in zip(phrases, asked, strict=True):
            if retried[question].graph:
                mappings[phrase] = retried[question]
        return [_joined([mappings[part] for part in parts[question]]) for question in questions]

    def _map_each(self, questions: Sequence[Question]) -> dict[Question, Mapping]:
        mappings = dict.fromkeys(questions, Mapping(None, "It has no words to go by."))
        pending = [question for question in mappings if 0 < len(question.words) <= 2 * MAX_WORDS]
        # Greedy search settles most questions. The beam is for those that it leaves in doubt.
        for width in (1, BEAM):
            beams, doubtful = self._decoder.decode([question.words for question in pending], width), []
            for question, beam in zip(pending, beams, strict=True):
                mappings[question] = _judge(question, beam)
                if not mappings[question].graph and not (beam and beam[0].log_probability > math.log(CONFIDENCE)):
                    doubtful.append(question)
            pending = doubtful
        return mappings

    def candidates(self, question: Question) -> list[QuestionGraph]:
        """The likeliest graphs, whatever they drop: material for a guess. They ask for the right kind of answer."""
        if not 0 < len(question.words) <= 2 * MAX_WORDS:
            return []
        question = _loosened(question)
        plainest = _plainest(question.words)
        if plainest and plainest.nodes[0].label == SCENE_CLASS and plainest.nodes[0].query:
            return [plainest]
        (hypotheses,) = self._decoder.decode([question.words], BEAM, may_refuse=False)
        # A reading that takes the opening "can" or "why" for a label, or adds logic of its own, has lost its way.
        sane = [hypothesis for hypothesis in hypotheses if not (plainest and 0 in hypothesis.actions)]
        if plainest:
            sane = [hypothesis for hypothesis in sane if not invented_tokens(question.words, hypothesis.actions)]
        graphs = [graph for hypothesis in sane if (graph := _parsed(question.terms, hypothesis.actions).graph)]
        if not plainest:
            return graphs
        return [graph for graph in graphs if answer_kind(graph) in (answer_kind(plainest), "option")] or [plainest]


def plain_meaning(graph: QuestionGraph) -> str:
    """A text that two graphs share when they say the same in everyday words."""
    return meaning(link(graph, _no_scene()))


@cache
def _no_scene() -> SceneFacts:
    return scene_facts(Scene("", ()), RuleSet((), lexicon()))


def _loosened(question: Question) -> Question:
    """The question in words that say nearly the same, and that a graph can express."""
    words = replaced(" ".join(question.words), "loosenings.txt", question.words).split() or question.words
    terms = dict(zip(question.words, question.terms, strict=True))
    return Question(tuple(words), tuple(terms.get(word, word) for word in words))


def _plainest(words: Sequence[str]) -> QuestionGraph | None:
    openings = {words[0], "_".join(words[:2])}
    rows = read_table(__package__, "openers.txt")
    return next((parse_tokens(tokens) for openers, tokens in rows if not openings.isdisjoint(openers.split())), None)


def _is_phrase(question: Question) -> bool:
    """Whether it only describes something, as "two dogs on a sofa" does."""
    kinds = word_kinds()
    return bool(question.words) and all(
        kinds[kind].isdisjoint(question.words) for kind in ("asking", "auxiliary", "command")
    )


def _parsed(terms: Sequence[str], actions: Sequence[Action]) -> Mapping:
    tokens = action_tokens(terms, actions)
    try:
        return Mapping(parse_tokens(tokens), tokens=tokens)
    except GraphError:
        return Mapping(None)


def _joined(mappings: list[Mapping]) -> Mapping:
    """Several questions as one, which is read only if each of them is."""
    first, *others = mappings
    if refused := [mapping for mapping in mappings if not mapping.graph]:
        return refused[0]
    if not others:
        return first
    rest = [token for other in others for token in ("<also_node>", other.tokens)]
    joined = _parsed((), [first.tokens.removesuffix(" )"), *rest, ")"])
    return joined if joined.graph else Mapping(None, "These are too many questions at once. Ask them one by one.")


def _judge(question: Question, hypotheses: list[Hypothesis]) -> Mapping:
    """Accept the best graph that keeps every word, if the model is sure enough of it."""
    words, terms = question.words, question.terms
    # Hypotheses that differ only in wording support one another.
    support: dict[str, tuple[Mapping, float]] = {}
    # A hypothesis that fails the checks gives way to the next, which shares in its probability.
    failed = 0.0
    # The words that each graph so far has copied. To leave out "his" of "his head" is no rival reading, but a lapse.
    kept: list[set[Action]] = []
    for hypothesis in hypotheses:
        if hypothesis.actions[0] == REFUSE:
            continue
        mapping = Mapping(None)
        actions = with_adjective_on_pronoun(words, with_predicate_on_subject(words, hypothesis.actions))
        if len(hypotheses) > 1:
            actions = with_absence_on_noun(words, actions)
        if not (misread_words(words, actions) or invented_tokens(words, actions)):
            mapping = _parsed(terms, with_answer_forms(words, actions))
        key = gist(link(mapping.graph, _no_scene())) if mapping.graph and len(hypotheses) > 1 else ""
        copied: set[Action] = {action for action in actions if isinstance(action, int)}
        if mapping.graph and (key in support or not any(copied < more for more in kept)):
            kept.append(copied)
            mapping, probability = support.get(key, (mapping, 0))
            support[key] = mapping, probability + math.exp(hypothesis.log_probability)
        else:
            failed += math.exp(hypothesis.log_probability)
    for mapping, probability in support.values():
        if probability >= CONFIDENCE * max(0.5, 1 - failed):
            return mapping

    strange = [word for word in words if word not in cue_words() and not lexicon().is_word(word)]
    first = hypotheses[0].actions if hypotheses else ()
    if first and first[0] == REFUSE:
        obstacles = [*(terms[action] for action in first if isinstance(action, int)), *strange]
        return Mapping(None, f"A question graph cannot express {_quoted(obstacles)}.")
    if first and (misread := misread_words(words, first)):
        written = dict(zip(words, terms, strict=True))
        return Mapping(
            None, f"The closest reading would drop or misplace {_quoted([written.get(w, w) for w in misread])}."
        )
    unknown = f" Unknown words: {_quoted(strange)}." if strange else ""
    return Mapping(None, f"No reading of '{' '.join(terms)}' is likely enough. Try simpler wording.{unknown}")


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"'{word}'" for word in list(dict.fromkeys(words))[:10])
