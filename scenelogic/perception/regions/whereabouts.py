"""What a region of a photograph may be on or in: another region, or the place that the picture shows."""

from scenelogic.grammar.graph import ANY_CLASS
from scenelogic.perception.regions.calibration import FAINT
from scenelogic.perception.regions.proposals import Survey
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.relations import relation_probabilities
from scenelogic.perception.regions.words import lineage, tables

# A chair says more than the room does, and the room says more than its floor. People name each so much less often.
_PLACE, _VAGUE = 0.6, 0.5
_LEAST_PRESENCE = 0.4
# The score of a holder that was not found, so that a faint one is not made sure by having no rival.
_UNSEEN = 0.2


def whereabouts(survey: Survey, region: Region) -> dict[tuple[Region, str], float]:
    """For each holder and the relation to it, the probability that it is the one by which the region is placed."""
    lists = tables()["places"]
    holders = [
        other
        for other in (*survey.listed, *survey.search(ANY_CLASS))
        if other is not region
        and survey.presence(other) >= _LEAST_PRESENCE
        and set(lists["never"]).isdisjoint(lineage(other.label))
    ]
    pairs = [(region, holder) for holder in holders]
    by_relation = {name: relation_probabilities(pairs, name) for name in tables()["relations"]["locating"]}
    (whole,) = survey.search(lists["whole"][0])
    odds = {(whole, "in"): _PLACE * whole.labels[whole.label]}
    for number, holder in enumerate(holders):
        score, name = max((scores[number], name) for name, scores in by_relation.items())
        is_vague = not set(lists["vague"]).isdisjoint(lineage(holder.label))
        if score >= FAINT:
            odds[holder, name] = score * survey.presence(holder) * (_VAGUE if is_vague else 1)
    total = sum(share**2 for share in (*odds.values(), _UNSEEN))
    return {holder: share**2 / total for holder, share in odds.items()}
