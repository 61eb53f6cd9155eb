"""Where a yes or no turns on whether one thing is there, the guessing model is shown that thing alone.

That is for the detector's classes and for what is worn on a head, to which its view of the whole picture adds nothing.
For other classes the whole picture tells it more than the crop of a patch.
"""

from scenelogic.errors import ModelError
from scenelogic.grammar.graph import Node
from scenelogic.guessing.case import Case
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.perception.chances import Fact
from scenelogic.stages.trace import Trace
from scenelogic.worlds.confidence import DETECTION, PRESENCE
from scenelogic.worlds.weighing import weigh

# Each crop costs as much as a first guess on a photograph.
_MOST_CROPS = 3


def with_closer_looks(case: Case) -> Trace | None:
    """The attempt, weighed again with new scores for the facts that it turns on. None if it turns on no such fact."""
    trace, seen = case.attempt, set[int | None]()
    while len(seen) < _MOST_CROPS and (doubt := _doubted_thing(trace)) and doubt[0].subject not in seen:
        seen.add(doubt[0].subject)
        try:
            trace = _looked_at(trace, *doubt, case)
        except ModelError:
            # The guess on the whole picture says why the model is missing.
            return None
    return trace if seen and trace.belief and trace.belief.answers else None


def _doubted_thing(trace: Trace) -> tuple[Fact, float] | None:
    belief = trace.belief
    if not (belief and belief.doubt and belief.clues and trace.chances and trace.graph):
        return None
    if any(clues.kind not in (DETECTION, PRESENCE) for clues in belief.clues.values()):
        return None
    if any(map(_counts, trace.graph.nodes)):
        return None
    from scenelogic.perception.regions.worn import worn_kind

    fact, chances = belief.doubt[0], trace.chances
    # One crop says nothing of the other heads that share its chance.
    if fact.kind != "name" or fact.subject in chances.follows.values():
        return None
    name = lexicon().noun(fact.label)
    return belief.doubt if name in (chances.detected or ()) or worn_kind(name) else None


def _counts(node: Node) -> bool:
    """A second box on one thing shows that thing too, so a crop would only confirm it."""
    return bool(node.count or node.set_query or (node.quantifier and node.quantifier.number))


def _looked_at(trace: Trace, fact: Fact, score: float, case: Case) -> Trace:
    from scenelogic.perception.regions.boxes import edges_of
    from scenelogic.perception.regions.crops import probability_on_crop
    from scenelogic.perception.regions.view import view_of

    chances = trace.chances
    assert chances and trace.image and fact.subject is not None
    box, size = chances.scene.objects[fact.subject].box, chances.scene.size
    assert box and size
    score = probability_on_crop(view_of(trace.image), edges_of(box, size), fact.label, score)
    (weighed,) = weigh([trace.having(chances=chances.rescored(fact, score))], case.evidence, case.aim)
    if weighed.error:
        raise weighed.error
    return weighed
