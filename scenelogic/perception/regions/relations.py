"""The probability of a relation: the pair network's, and for a new verb also the encoder's look at the pair."""

from collections.abc import Sequence

import numpy as np

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.boxes import union
from scenelogic.perception.regions.calibration import SCALE, sigmoid
from scenelogic.perception.regions.pairs import ANY_RELATION, pair_geometry, pair_network
from scenelogic.perception.regions.properties import probability_of_value
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.vocabulary import prompt_vector, vocabulary
from scenelogic.perception.regions.words import PERSON, is_action, lineage, tables

Pair = tuple[Region, Region]

# Only the likeliest pairs get a close-up.
_MOST_CLOSE_UPS, _LEAST_LOGIT = 2, -1.5
_TOUCHING = "touching"
# The best of many logits overstates by about this.
_BEST_OF_MANY = 1.0


def _output(relation: str) -> tuple[str, bool] | None:
    """The network's nearest output, and whether subject and object swap for it."""
    implied = [(relation, False), *lexicon().implied_relations(relation)]
    nearest = next((item for item in implied if item[0] in pair_network().relations.keys() - {ANY_RELATION}), None)
    return nearest or ((ANY_RELATION, False) if is_action(relation) else None)


def is_estimated(relation: str) -> bool:
    return _output(relation) is not None


def needs_close_up(relation: str) -> bool:
    """Boxes settle where a thing is, as in "sitting on", but not what it does, as in "feeding"."""
    lists = tables()["relations"]
    implied = {relation, *(name for name, flipped in lexicon().implied_relations(relation) if not flipped)}
    return is_action(relation) and implied.isdisjoint([*lists["geometric"], *lists["evident"]])


def pair_logits(pairs: Sequence[Pair], relation: str) -> Floats:
    """From boxes and classes alone."""
    words, network = vocabulary(), pair_network()
    output, flipped = _output(relation) or (ANY_RELATION, False)

    regions = {end for pair in pairs for end in pair}
    projected = {label: words.vector(label) @ network.projection for label in {region.label for region in regions}}
    vectors = {region: np.append(projected[region.label], region.cells is not None) for region in regions}

    def logits(swapped: bool, outputs: Sequence[str] = (output,)) -> Floats:
        ends = [[pair[end != swapped] for pair in pairs] for end in (False, True)]
        geometry = pair_geometry(*(floats([region.edges for region in end]) for end in ends))
        found = network.logits(geometry, *(floats([vectors[region] for region in end]) for end in ends))
        return floats(found[:, [network.relations[name] for name in outputs]].max(axis=1))

    if output == _TOUCHING:
        # Annotators hardly ever write "touching". They say how.
        kinds = tables()["relations"][_TOUCHING]
        return floats(np.maximum(logits(False, kinds), logits(True, kinds)) - _BEST_OF_MANY)
    if output == ANY_RELATION or (output, True) in lexicon().implied_relations(output):
        return logits(flipped)
    # Two things are not each in front of the other, so what speaks for one way round speaks against the other.
    return floats(logits(flipped) - logits(not flipped).clip(0))


def action_evidence(pair: Pair, relation: str, logit: float) -> Floats:
    """The features of an action: how much better its prompt fits a close-up of the pair than one without a verb."""
    subject, object_ = pair
    close_up = subject.view.close_up(union(subject.edges, object_.edges))
    phrases = (relation, *tables()["relations"]["neutral"])
    own, *neutral = (SCALE * close_up @ prompt_vector("relation", subject.label, p, object_.label) for p in phrases)
    is_known = relation in pair_network().relations
    return floats([logit * is_known, own - np.mean(neutral), is_known, not is_known])


def relation_probabilities(pairs: Sequence[Pair], relation: str) -> list[float]:
    scores = _estimated(pairs, relation) if pairs else []
    if relation in tables()["relations"]["wearing"]:
        # What was looked for on one person's head is that person's, if it is there. What is on no head is nobody's.
        scores = [float(o.wearer is s) if o.is_examined else score for (s, o), score in zip(pairs, scores, strict=True)]
    return scores


def _estimated(pairs: Sequence[Pair], relation: str) -> list[float]:
    logits = pair_logits(pairs, relation)
    # For a verb that the network knows, a close-up of the pair gains nothing that is worth its time.
    if needs_close_up(relation) and relation not in pair_network().relations:
        return list(map(sigmoid, _looked_at(pairs, relation, logits)))
    pose = relation.partition(" ")[0]
    probabilities = list(map(sigmoid, logits))
    for index, (subject, _) in enumerate(pairs):
        # A cup "sits" on a table in any pose, but a man who sits on a bench does not stand on it.
        if pose in lexicon().values("pose") and PERSON in lineage(subject.label):
            probabilities[index] = min(probabilities[index], probability_of_value(subject, pose) or 0.0)
    return probabilities


def _looked_at(pairs: Sequence[Pair], relation: str, logits: Floats) -> Floats:
    # What gets no close-up is at best in doubt.
    judged = np.minimum(logits, 0)
    for index in np.argsort(-logits, kind="stable")[:_MOST_CLOSE_UPS]:
        if logits[index] >= _LEAST_LOGIT:
            fit = action_evidence(pairs[index], relation, logits[index]) @ pairs[index][0].view.weights.action
            # A new verb must fit, and so must the plainer relation that stood in for it.
            judged[index] = min(fit, logits[index])
    return judged
