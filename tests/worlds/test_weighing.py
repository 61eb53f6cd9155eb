"""Reasoning with scored facts, without any model: an answer's probability is checked against all the worlds."""

import random
from collections import Counter
from itertools import product
from math import prod

import pytest

from scenelogic import Engine, Job, Scene, SceneObject
from scenelogic.explain.results import explain
from scenelogic.perception.chances import Chance, Chances, Fact
from scenelogic.scenes.scene import Coverage
from scenelogic.stages.belief import Candidate, Clues
from scenelogic.stages.parts import join_parts
from scenelogic.stages.trace import Aim
from scenelogic.worlds.confidence import calibrated
from scenelogic.worlds.drawing import draw_worlds
from scenelogic.worlds.weighing import weigh
from scenelogic.worlds.witnesses import find_witnesses


def named(index, **scores):
    return Chance.of((Fact("name", index, name), score) for name, score in scores.items())


def colored(index, **scores):
    return Chance.of((Fact("value", index, value, "color"), score) for value, score in scores.items())


def on(subject, object_, score):
    return Chance.of([(Fact("relation", subject, "on", None, object_), score)])


def chances_of(names, *chances):
    """The candidates stand in a row, and are all of one size."""
    objects = tuple(SceneObject(str(n), name, box=(20 * n, 0, 10, 10)) for n, name in enumerate(names))
    coverage = Coverage(("cat", "dog", "cup", "table"), ("on",))
    return Chances(Scene("row", objects, size=(200, 100), coverage=coverage), chances)


def trace_of(chances, graph=None, purpose="answer", **options):
    engine, aim = Engine(single=True, **options), Aim(purpose)
    trace = engine.trace_one(Job(chances.scene, graph=graph), aim).having(chances=chances)
    return explain(weigh([trace], engine.evidence, aim)[0], aim)


def all_worlds(chances):
    for choices in product(*(range(len(chance.odds)) for chance in chances.chances)):
        if weight := prod(chance.odds[choice] for chance, choice in zip(chances.chances, choices, strict=True)):
            yield chances.world(choices), weight


def brute_force(chances, graph):
    """The weight of each answer or status, from asking every world as a scene."""
    scenes = Counter()
    for scene, weight in all_worlds(chances):
        scenes[scene] += weight
    results = Engine(single=True, min_score=0).answer([Job(scene, graph=graph) for scene in scenes])
    weights = Counter()
    for result, weight in zip(results, scenes.values(), strict=True):
        weights[result.answer or result.status] += weight
    return weights


def test_an_answer_is_as_sure_as_its_worlds():
    result = trace_of(chances_of(["cat"], colored(0, red=0.9, blue=0.1)), "( cat <F> color )").result
    assert (result.status, result.answer, result.confidence) == ("answered", "red", 0.9)


def test_an_uncertain_answer_names_the_likeliest_and_the_doubtful_fact():
    chances = chances_of(["cat", "cup"], colored(0, red=0.62, orange=0.38), named(1, cup=0.5))
    result = trace_of(chances, "( cat <F> color )").result
    assert (result.status, result.answer, result.confidence, result.values) == ("uncertain", None, None, ())
    assert [(item.answer, item.confidence) for item in result.likeliest] == [("red", 0.62), ("orange", 0.38)]
    assert "It turns on whether cat #0 is red (62%)." in result.explanation
    assert trace_of(chances, "( cat <F> color )", min_confidence=0.6).result.answer == "red"


@pytest.mark.parametrize("bias", [9, -9])
def test_clues_alone_make_no_answer_sure(bias, monkeypatch):
    monkeypatch.setattr("scenelogic.worlds.confidence.weights", lambda: {"yes or no": {"yes": bias}})
    candidates = [Candidate(answer, (answer,), share, share, None) for answer, share in (("yes", 0.6), ("no", 0.4))]
    best, _ = calibrated(candidates, {"yes": Clues("yes or no", {"yes": 1})}, kept=1, is_binary=True)
    assert (best.answer, best.confidence) == ("yes" if bias > 0 else "no", 0.75)


def test_a_name_with_better_clues_overtakes_one_with_a_larger_share(monkeypatch):
    monkeypatch.setattr("scenelogic.worlds.confidence.weights", lambda: {"name": {"echo": -2}})
    candidates = [Candidate(answer, (answer,), share, share, None) for answer, share in (("cup", 0.6), ("jar", 0.4))]
    clues = {"cup": Clues("name", {"echo": 1}), "jar": Clues("name", {"echo": 0})}
    ranked = calibrated(candidates, clues, kept=1, is_binary=False)
    assert [(item.answer, round(item.confidence, 2)) for item in ranked] == [("jar", 0.5), ("cup", 0.12)]


def test_where_names_the_one_holder_that_tells_most_in_each_world():
    boxes = {"cup": (0, 0, 10, 10), "table": (0, 10, 50, 20), "floor": (0, 30, 200, 70), "kitchen": (0, 0, 200, 100)}
    objects = tuple(SceneObject(str(n), name, box=box, score=1) for n, (name, box) in enumerate(boxes.items()))
    scene = Scene(
        "room", objects, size=(200, 100), coverage=Coverage(tuple(boxes), ("on", "in"), proposes_holders=True)
    )
    in_kitchen = Chance.of([(Fact("relation", 0, "in", None, 3), 1)])
    chances = Chances(scene, [on(0, 1, 0.7), on(0, 2, 0.9), in_kitchen])
    likeliest = trace_of(chances, "( cup <F> location )").result.likeliest
    assert [(item.answer, item.confidence) for item in likeliest] == [("table", 0.7), ("kitchen", 0.3)]


def test_a_weak_candidate_keeps_no_from_being_answered():
    result = trace_of(chances_of(["dog"], named(0, dog=0.3)), "( dog )").result
    assert (result.status, result.likeliest[0].answer) == ("uncertain", "no")


def test_an_uncertain_count_says_how_many_are_sure():
    chances = chances_of(["cup"] * 4, *(named(n, cup=score) for n, score in enumerate((0.99, 0.99, 0.5, 0.4))))
    assert "There are at least 2." in trace_of(chances, "( cup <N> number )").result.explanation


def test_a_missed_object_speaks_against_every_count():
    chances = chances_of(["cup"], Chance.of([(Fact("missed", None, "cup"), 0.3)]))
    result = trace_of(chances, "( cup <N> number )").result
    assert result.likeliest[0].confidence == 0.7 and "one more cup was missed (30%)" in result.explanation
    assert trace_of(chances, "( cup )").result.confidence == 1


def test_a_premise_is_evidence_and_a_very_unlikely_one_is_false():
    def ask(score):
        chances = chances_of(["cat"], named(0, cat=1 - score, dog=score), colored(0, red=1))
        return trace_of(chances, "( dog <F> color )").result

    assert [ask(score).status for score in (0.5, 0.2, 0.05)] == ["answered", "uncertain", "false_premise"]
    assert ask(0.5).confidence == 0.9


def test_two_sure_objects_that_disagree_are_ambiguous():
    chances = chances_of(["cat", "cat"], colored(0, red=0.95, blue=0.05), colored(1, blue=0.95, red=0.05))
    assert trace_of(chances, "( cat <F> color )").result.status == "ambiguous"


def test_a_word_that_nothing_covers_is_still_unknown():
    assert trace_of(chances_of(["cat"], named(0, cat=0.6)), "( blicket )").result.status == "unknown_concept"


def test_the_trace_shows_the_likeliest_world_that_gives_the_answer():
    chances = chances_of(["cat"], named(0, cat=0.55, dog=0.45), colored(0, red=1))
    trace = trace_of(chances, "( dog <F> color )")
    assert trace.result.answer == "red" and 'score(name(0,"dog"),45).' in trace.program.text()


def test_a_policy_gets_probabilities_with_no_change_to_its_rules(write):
    rules = write(
        "policy.lp", 'violation("a cat on a table",O) :- class(O,"cat"), relation(O,"on",T), class(T,"table").'
    )
    belief = trace_of(
        chances_of(["cat", "table"], named(0, cat=0.8), on(0, 1, 0.5)), None, "policy", rules=rules
    ).belief
    assert belief.is_uncertain and belief.confidence_of("clean") == pytest.approx(0.6)
    assert {(message, item.id): p for (_, message, item), p in belief.violations.items()} == {
        ("a cat on a table", "0"): pytest.approx(0.4)
    }


def test_a_world_that_breaks_a_constraint_is_impossible(write):
    rules = write("never.lp", ':- class(O,"dog").')
    chances = chances_of(["cat"], named(0, cat=0.6, dog=0.4))
    assert trace_of(chances, "( cat )", rules=rules).result.confidence == 1


@pytest.mark.parametrize(("cat", "red", "status"), [(0.4, 0.4, "uncertain"), (0.05, 1, "false_premise")])
def test_a_long_description_is_not_false_because_its_doubts_multiply(cat, red, status):
    plain = chances_of(["cat", "table"], named(0, cat=cat), named(1, table=0.9), colored(0, red=red), on(0, 1, 0.4))
    photograph = Chances(plain.scene, plain.chances, detected=frozenset({"cat", "table"}))
    trace = trace_of(photograph, "( cat <the> <p> red <rp> on ( table <the> ) <is> <p> left )")
    assert trace.belief.premises < 0.1 and trace.result.status == status


def test_a_search_counts_a_broken_premise_as_no_match():
    chances = chances_of(["cat"], named(0, cat=0.5), colored(0, red=0.8, blue=0.2))
    belief = trace_of(chances, "( cat <the> <is> <p> red )", "search").belief
    assert belief.confidence_of("match") == pytest.approx(0.4)


GRAPHS = [
    "( cat <p> red )",
    "( cat <N> number )",
    "( cat <rp> on ( table ) )",
    "( cat <not> <rp> on ( table ) <N> number )",
    "( table <the> <is> <rd> on ( dog <p> blue ) )",
    "( table <the> <rd> on ( dog ) <is> <p> red )",
    "( table <the> <rp> right ( cat <p> red ) <F> color )",
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("graph", GRAPHS)
def test_drawn_worlds_agree_with_brute_force(graph, seed, monkeypatch):
    dice = random.Random(f"{graph} {seed}").uniform
    chances = [named(n, cat=dice(0.1, 0.7), dog=dice(0.02, 0.25)) for n in (0, 1)]
    chances += [colored(n, red=(red := dice(0.1, 0.9)), blue=1 - red) for n in (0, 1, 2)]
    chances += [on(0, 2, dice(0.05, 0.9)), on(1, 2, dice(0.05, 0.9)), named(2, table=dice(0.3, 1))]
    chances = chances_of(["cat", "cat", "table"], *chances)
    exact = brute_force(chances, graph)
    kept = 1 - exact.pop("false_premise", 0)
    for most, tolerance in ((1000, 1e-6), (64, 0.15)):
        monkeypatch.setattr("scenelogic.worlds.drawing.MOST_WORLDS", most)
        belief = trace_of(chances, graph).belief
        assert belief.premises == pytest.approx(kept, abs=tolerance)
        shares = {candidate.answer: candidate.share for candidate in belief.answers}
        for answer, weight in exact.items():
            assert shares.get(answer, 0) == pytest.approx(weight / kept, abs=tolerance)


def test_a_rare_premise_is_found_among_very_many_worlds():
    rare = [named(0, cat=0.97, dog=0.03), colored(0, red=0.95, blue=0.05), on(0, 1, 0.02), colored(1, green=1)]
    chances = chances_of(["cat", "table", *["cup"] * 8], *rare, *(named(n, cup=0.5) for n in range(2, 10)))
    trace = trace_of(chances, "( table <the> <rd> on ( dog <p> blue ) <F> color )")
    assert trace.result.status == "false_premise" and trace.belief.answers[0].answer == "green"
    assert trace.belief.premises == pytest.approx(0.03 * 0.05 * 0.02, rel=0.2)
    witnesses = find_witnesses(trace.graph, chances, trace.facts.rules.words)
    assert draw_worlds(chances, witnesses) == draw_worlds(chances, witnesses)


@pytest.mark.parametrize(("guess", "status"), [(False, "uncertain"), (True, "guessed")])
def test_two_answers_must_be_sure_enough_together(guess, status):
    chances = chances_of(["cat", "cup"], colored(0, red=0.85, blue=0.15), colored(1, red=0.15, blue=0.85))
    parts = [trace_of(chances, f"( {name} <F> color )") for name in ("cat", "cup")]
    (trace,) = join_parts(parts[:1], [parts], parts, Aim(guess=guess), 0.8)
    assert (trace.result.status, trace.result.answer) == (status, "red; blue" if guess else None)
    assert join_parts(parts[:1], [parts], parts, Aim(guess=guess), 0.7)[0].result.status == "answered"
