"""Relations: one canonical form for each, and what each implies."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from scenelogic.knowledge import forms, wordnet
from scenelogic.knowledge.tables import Table, key_of, keys_of

COMPARISONS = ("same", "different")

Implication = tuple[str, bool]
"""A relation, and whether its subject and object swap places."""


class Relations:
    """The relations of a vocabulary. Its methods take normalised text."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        roles = tables["relation roles"]
        self._fillers = frozenset(roles["filler"])
        self._intransitive = frozenset(roles["intransitive verb"])
        self._transitive = frozenset(roles["transitive verb"])
        self._verbs = self._intransitive | self._transitive
        self._not_placing = frozenset(roles["not placing"])
        self._placing = frozenset(tables["relations"]["spatial"])
        self._after_verb = key_of(tables["spelling after a verb"])
        self._verb_synonyms = key_of(tables["verb synonyms"])

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """Each listed wording's canonical relation."""
        return key_of(self._tables["relation synonyms"])

    @cached_property
    def known(self) -> frozenset[str]:
        """The canonical relations of the vocabulary."""
        phrases = [f"{verb} {rest}" for verb, rests in self._tables["verb phrases"].items() for rest in rests]
        return frozenset({*key_of(self._tables["relations"]), *phrases, *self._passives, *self._passives.values()})

    @cached_property
    def words(self) -> frozenset[str]:
        """The single words that relations are made of."""
        return self._verbs.union(" ".join((*self.known, *self.synonyms)).split())

    @cached_property
    def _passives(self) -> dict[str, str]:
        return {forms.present_participle(verb): f"{forms.past_participle(verb)} by" for verb in self._transitive}

    @cached_property
    def _by_core(self) -> dict[str, str]:
        listed = {relation: relation for relation in sorted(self.known)} | self.synonyms
        return {self.core(wording): relation for wording, relation in listed.items()}

    @cached_property
    def _listed_implications(self) -> dict[str, list[Implication]]:
        implied = {
            relation: [(broader, False) for broader in broaders]
            for relation, broaders in keys_of(self._tables["narrower relations"]).items()
        }
        for relation, broaders in keys_of(self._tables["one-way converses"]).items():
            implied.setdefault(relation, []).extend((broader, True) for broader in broaders)
        converses = [
            *((relation, other) for relation, others in self._tables["converses"].items() for other in others),
            *((relation, relation) for relation in self._tables["relation roles"]["symmetric"]),
            *self._passives.items(),
        ]
        for relation, converse in converses:
            implied.setdefault(relation, []).append((converse, True))
            implied.setdefault(converse, []).append((relation, True))
        return implied

    def core(self, text: str) -> str:
        """Drop the words that a phrase may come with or without: "to the left of" gives "left"."""
        words = [word for word in text.split() if word not in self._fillers]
        if len(words) > 2 and words[0] == "to" and words[-1] == "of":
            del words[0]
        if len(words) > 1 and words[-1] in ("of", "than"):
            del words[-1]
        return " ".join(words) or text

    def inflected(self, text: str) -> str:
        """The core of a phrase, with its verb in the form that relations use."""
        core = self.core(text)
        first, _, rest = core.partition(" ")
        if core in self._by_core or first in self._placing or first in COMPARISONS:
            return core
        verb = self._infinitive(first)
        if verb is not None:
            is_passive = bool(rest) and verb not in self._intransitive and self._is_participle(first, verb)
            first = first if is_passive else forms.present_participle(verb)
        return f"{self._verb_synonyms.get(first, first)} {rest}".rstrip()

    def canonical(self, text: str) -> str:
        """The one form that all wordings of a relation share."""
        phrase = self.inflected(text)
        if phrase in self._by_core:
            return self._by_core[phrase]
        verb, _, rest = phrase.partition(" ")
        place = self._by_core.get(self.core(rest))
        if place in self._placing and not (rest == "by" and self._active(verb)):
            phrase = f"{verb} {self._after_verb.get(place, place)}"
            return self._by_core.get(self.core(phrase), phrase)
        return phrase

    def implications(self, relation: str) -> Iterator[Implication]:
        """What a canonical relation implies in one step."""
        yield from self._listed_implications.get(relation, ())
        verb, _, rest = relation.partition(" ")
        if not rest or relation in self._placing:
            return
        if verb in COMPARISONS:
            yield relation, True
        elif rest == "by" and (active := self._active(verb)):
            yield active, True
        elif self._is_participle(verb, self._infinitive(verb) or "") or verb.endswith("ing"):
            place = self._by_core.get(self.core(rest), "")
            if place in self._placing and self._not_placing.isdisjoint((verb, relation)):
                yield place, False

    def _infinitive(self, word: str) -> str | None:
        guesses = forms.infinitives(word)
        for guess in guesses:
            if guess in self._verbs:
                return guess
        entry = wordnet.entry(word)
        # "Lower" and "better" are verbs too, but a comparative is likelier.
        if wordnet.MODIFIER in entry.flags and not word.endswith(("ed", "ing")) and not entry.infinitive:
            return None
        return next(
            (guess for guess in guesses if wordnet.VERB in wordnet.entry(guess).flags), entry.infinitive or None
        )

    def _active(self, word: str) -> str | None:
        """The -ing form of the verb whose passive this word makes, if it makes one."""
        verb = self._infinitive(word)
        if verb is None or verb in self._intransitive or not self._is_participle(word, verb):
            return None
        active = forms.present_participle(verb)
        return None if self._verb_synonyms.get(active) == word else active

    @staticmethod
    def _is_participle(word: str, verb: str) -> bool:
        return word != verb and (word == forms.past_participle(verb) or word.endswith(("ed", "en")))
