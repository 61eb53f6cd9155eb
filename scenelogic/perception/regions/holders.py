"""What a region of a photograph may be on or in: other regions, and the place that the picture shows."""

from scenelogic.grammar.graph import ANY_CLASS
from scenelogic.perception.regions.proposals import Survey
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.relations import relation_probabilities
from scenelogic.perception.regions.words import lineage, tables

# Fainter candidates and relations would only multiply the worlds.
_LEAST_PRESENCE, _LEAST_SCORE = 0.4, 0.1


def holders_of(survey: Survey, region: Region) -> dict[Region, tuple[str, float]]:
    """For each holder, the likeliest way in which it holds the region, and the probability of that."""
    lists = tables()["places"]
    others = [
        other
        for other in (*survey.listed, *survey.search(ANY_CLASS))
        if other is not region
        and survey.presence(other) >= _LEAST_PRESENCE
        and set(lists["never"]).isdisjoint(lineage(other.label))
    ]
    pairs = [(region, other) for other in others]
    by_relation = {name: relation_probabilities(pairs, name) for name in tables()["relations"]["locating"]}
    (whole,) = survey.search(lists["whole"][0])
    holders = {whole: ("in", 1.0)}
    for number, other in enumerate(others):
        score, name = max((scores[number], name) for name, scores in by_relation.items())
        if score >= _LEAST_SCORE:
            holders[other] = name, score
    return holders
