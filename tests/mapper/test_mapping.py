import gzip
import json
from itertools import islice
from random import Random

import pytest

from scenelogic import parse
from scenelogic.errors import SourceError
from scenelogic.grammar.parser import parse_tokens
from scenelogic.mapper.answer_forms import with_answer_forms
from scenelogic.mapper.automaton import REFUSE
from scenelogic.mapper.coverage import dropped_words, invented_tokens
from scenelogic.mapper.mapping import SHIPPED, Question, load_mapper, plain_meaning
from scenelogic.mapper.outline import action_tokens
from scenelogic.mapper.training.corpus import labelled_pair, own_pairs, program_pair
from scenelogic.mapper.training.generator import generate
from scenelogic.mapper.training.held_out import held_out_structure
from scenelogic.mapper.training.mixture import Recipe, mixture
from scenelogic.mapper.training.pairs import decoder_tokens


def graph_of(pair):
    return parse_tokens(action_tokens(pair.words, with_answer_forms(pair.words, pair.actions)))


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 35e6


@pytest.mark.parametrize("vocabulary", ["none", "min", "extended", "vg"])
@pytest.mark.parametrize("questions", ["basic", "enhanced"])
def test_every_variant_trains_on_well_formed_pairs_without_the_held_out_structures(vocabulary, questions):
    for pair in islice(mixture({}, Recipe(vocabulary, questions), Random(0)), 300):
        assert all(action in decoder_tokens() for action in pair.actions if isinstance(action, str))
        assert pair.actions[0] == REFUSE or graph_of(pair).nodes
        assert not held_out_structure(pair)


@pytest.mark.parametrize(("invented", "keep"), [(0, held_out_structure), (0.6, lambda pair: pair.actions[0] != REFUSE)])
def test_the_model_composes_and_copies_invented_words(invented, keep):
    random = Random("test")
    pairs = list(islice(filter(keep, iter(lambda: generate(random, invented=invented), None)), 100))
    mappings = load_mapper().map([Question(pair.words, pair.words) for pair in pairs])
    right = [
        m.graph and plain_meaning(m.graph) == plain_meaning(graph_of(p)) for m, p in zip(mappings, pairs, strict=True)
    ]
    assert right.count(True) >= 94


def test_alignment_tells_like_nouns_apart():
    pair = program_pair(
        "There is a red block left of the cube; how many balls are behind it?",
        "( sphere <rp> behind ( cube <the> <p> red <rp> left ( cube <the> ) ) <N> number )",
        "clevr",
    )
    assert action_tokens(pair.words, pair.actions) == (
        "( balls <rp> behind ( block <the> <p> red <rp> left ( cube <the> ) ) <N> number )"
    )


def test_a_label_that_drops_a_word_is_not_trained_on():
    assert labelled_pair("Is the big dog asleep?", "( dog <the> <is> <p> asleep )") is None


def test_the_checks_catch_dropped_and_invented_parts():
    words = ["are", "the", "cubes", "the", "same", "size", "and", "color"]
    assert dropped_words(words, ["(", 2, "<the>", "<N>", "same", 5, ")"]) == ["color"]
    assert invented_tokens(words, ["(", 2, "<not>", "<p>", 5, ")"]) == ["<not>"]


def test_training_writes_a_model_that_loads_and_resumes(run, tmp_path):
    pytest.importorskip("torch")
    program = [{"function": "scene"}, {"function": "count", "inputs": [0]}]
    questions = {"questions": [{"question": "How many things are there?", "program": program}]}
    (tmp_path / "clevr").mkdir()
    (tmp_path / "clevr" / "questions_train.json.gz").write_bytes(gzip.compress(json.dumps(questions).encode()))
    command = ["train", "mapper", "--data", tmp_path, "--out", tmp_path / "model", "--steps", 2, "--batch", 4]
    assert run(*command).exit_code == 0
    assert parse("How many things are there?", mapper=tmp_path / "model").explanation
    assert "other options" in run(*command, "--vocabulary", "none").stderr


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("Why is this man so tired?", "name"),
        ("Will the catcher catch the ball?", None),
        ("What country is this in?", "country"),
    ],
)
def test_material_for_a_guess_asks_for_the_right_kind_of_answer(question, query):
    mapper = load_mapper()
    graph = mapper.candidates(mapper.prepare(question))[0]
    assert graph.nodes[0].query == query
    assert not {"why", "will"} & {node.label for node in graph.nodes}


def test_training_goes_on_from_a_mapper_with_the_users_wording(run, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("scenelogic.mapper.training.train.written_pairs", list)
    wording = tmp_path / "wording.txt"
    wording.write_text("# Ours\n( pallets <N> number ) : Pallets, a tally please\n")
    options = ["--wording", wording, "--out", tmp_path / "model", "--steps", 2, "--batch", 4]
    assert run("train", "mapper", "--from", "shipped", *options).exit_code == 0
    mapper = load_mapper(tmp_path / "model")
    (mapping,) = mapper.map([mapper.prepare("What color is the cube behind the ball?")])
    assert mapping.tokens == "( cube <rp> behind ( ball <the> ) <F> color )"


def test_a_restored_network_keeps_its_tokens_and_gains_new_ones():
    pytest.importorskip("torch")
    from scenelogic.mapper.training.restoring import restore

    tokens = decoder_tokens()
    plain, extended = (restore(SHIPPED, some).decoder for some in (tokens, ["<new>", *tokens]))
    assert extended.write.weight[1:][:100].equal(plain.write.weight[:100])
    assert extended.tokens.weight[-1].equal(plain.tokens.weight[-1])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("How many pallets?", "Write a graph in brackets"),
        ("( crates <N> number ) : How many pallets?", "not among the question's words"),
        ("( pallets <N> number ) : How many wet pallets?", "does not account for 'wet'"),
        ("( pallets <q> no ) : any pallets?", "calls for 'no'"),
        ("( pallets <N> : How many pallets?", "Malformed graph"),
    ],
)
def test_a_line_of_wording_that_cannot_be_learnt_is_an_error_with_its_place(tmp_path, line, cause):
    (tmp_path / "wording.txt").write_text(f"\n{line}\n")
    with pytest.raises(SourceError, match=f"wording.txt:2: .*{cause}"):
        own_pairs(tmp_path / "wording.txt")


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("How many legs does the dog have?", "<rd> have ( dog <the> ) <N> number"),
        ("Is the ball over his head?", "( head <the> <rp> of ( his <the> ) )"),
        ("What is she sitting in front of?", "<rd> sitting in front ( she <the> )"),
        ("Is this a birthday party?", "birthday"),
        ("Are the sheep chasing the dogs?", "sheep <the> <is_plural> true"),
    ],
)
def test_readings_that_differ_only_in_form_do_not_refuse_each_other(text, part):
    mapper = load_mapper()
    (mapping,) = mapper.map([mapper.prepare(text)])
    assert part in mapping.tokens
