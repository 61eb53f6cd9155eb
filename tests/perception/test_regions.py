"""Questions about photographs, with the real detector and encoder. Both are installed once, into the user's cache."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import scenelogic
from scenelogic import Engine, Job, ScenelogicError, SceneObject
from scenelogic.cache import cache_folder
from scenelogic.errors import TimedOut
from scenelogic.perception.glimpses import Glimpses
from scenelogic.perception.guesser import DEFAULT_MODEL
from scenelogic.perception.networks.catalogue import DETR, SIGLIP
from scenelogic.perception.networks.running import folder_of

EXAMPLES = Path(__file__).parents[2] / "examples"
ASTRONAUT, CAT, COFFEE = (EXAMPLES / f"{name}.jpg" for name in ("astronaut", "cat", "coffee"))


@pytest.fixture(scope="module", autouse=True)
def models(tmp_path_factory):
    """The installed models. Results go to a temporary cache that links to them."""
    scenelogic.ask(CAT, graph="( cat <F> color )")
    folder, cache = cache_folder() / "models", tmp_path_factory.mktemp("cache")
    (cache / "models").symlink_to(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENELOGIC_CACHE", str(cache))
        yield folder


def answer(image, graph, **options):
    """The likeliest answer, however sure it is, or else the status."""
    result = scenelogic.ask(image, graph=graph, **options)
    return result.likeliest[0].answer if result.likeliest else result.answer or result.status


def ask_afresh(cache, *graphs, **variables):
    """Ask graphs or English about the coffee in a new process. It prints the results, and if torch was imported."""
    code = (
        "import sys, scenelogic\n"
        "for text in sys.argv[2:]:\n"
        "    asked = {'question' if '?' in text else 'graph': text}\n"
        "    print(scenelogic.ask(sys.argv[1], **asked, guess=True).to_json())\n"
        "print('torch' in sys.modules)"
    )
    environment = os.environ | {"SCENELOGIC_CACHE": str(cache)} | variables
    return subprocess.run(
        [sys.executable, "-c", code, COFFEE, *graphs], capture_output=True, text=True, env=environment
    )


def cache_with(folder, *models):
    (folder / "models").mkdir()
    for installed in map(folder_of, models):
        (folder / "models" / installed.name).symlink_to(installed.resolve())
    return folder


@pytest.mark.parametrize(
    ("image", "graph", "expected"),
    [
        (ASTRONAUT, "( flag )", "yes"),
        (ASTRONAUT, "( tree )", "no"),
        (ASTRONAUT, "( animal )", "no"),
        (ASTRONAUT, "( person <the> <F> name )", "woman"),
        (ASTRONAUT, "( man <N> number )", "0"),
        (ASTRONAUT, "( woman <the> <is> <p> smiling )", "yes"),
        (ASTRONAUT, "( flag <the> <is> <rp> left ( woman <the> ) )", "yes"),
        (ASTRONAUT, "( person <the> <is> <rp> in front of ( flag <the> ) )", "yes"),
        (ASTRONAUT, "( person <the> <is> <p> kayaking )", "no"),
        (CAT, "( cat <F> color )", "brown"),
        (CAT, "( cat <the> <is> <p> blue )", "no"),
        (CAT, "( cat <the> <is> <p> furry )", "yes"),
        (CAT, "( animal <F> name )", "cat"),
        (CAT, "( accordion )", "no"),
        (COFFEE, "( table <F> material )", "wood"),
        (COFFEE, "( cup <the> <is> <rp> on ( saucer ) )", "yes"),
        (COFFEE, "( furniture <rp> under ( cup <the> ) <F> name )", "table"),
        (COFFEE, "( scene <F> location )", "indoors"),
        (COFFEE, "( scene <is> <p> in color )", "yes"),
        (COFFEE, "( cup <the> <is> <rp> touching ( spoon <the> ) )", "yes"),
        (COFFEE, "( dining table <the> <is> <rp> on ( cup <the> ) )", "no"),
        (CAT, "( cat <the> <is> <p> soaked )", "no"),
        (CAT, "( cat <the> <is> <p> crimson )", "no"),
        (ASTRONAUT, "( person <the> <is> <p> bearded )", "no"),
    ],
)
def test_what_the_detector_alone_cannot_tell(image, graph, expected):
    assert answer(image, graph) == expected


@pytest.mark.parametrize(
    ("image", "graph"),
    [
        (CAT, "( blicket )"),
        (CAT, "( owner )"),
        (CAT, "( cat <the> <is> <p> blicky )"),
        (CAT, "( cat <the> <is> <p> heavy )"),
        (COFFEE, "( spoon <the> <is> <rp> blicking ( cup <the> ) )"),
        (CAT, "( cat <the> <is> <p> expensive )"),
        (COFFEE, "( scene <F> weather )"),
        (COFFEE, "( scene <F> season )"),
        (COFFEE, "( scene <F> sport )"),
        (COFFEE, "( cup <F> brand )"),
        (ASTRONAUT, "( person <F> color )"),
        (ASTRONAUT, "( person <F> race )"),
        (ASTRONAUT, "( person <the> <is> <rp> owning ( flag ) )"),
    ],
)
def test_what_pixels_do_not_show_is_unknown(image, graph):
    assert answer(image, graph) == "unknown_concept"


def test_a_greyscale_photograph_has_no_colours(tmp_path):
    Image.open(CAT).convert("L").save(tmp_path / "grey.png")
    assert answer(tmp_path / "grey.png", "( cat <F> color )") == "unknown_concept"
    assert answer(tmp_path / "grey.png", "( scene <is> <p> black and white )") == "yes"


def test_a_vivid_photograph_is_surely_not_black_and_white():
    result = scenelogic.ask(ASTRONAUT, "Is this a black and white photo?")
    assert (result.status, result.answer) == ("answered", "no")


def test_where_names_what_holds_the_object():
    assert answer(COFFEE, "( cup <F> location )").endswith(("saucer", "plate", "dining table"))


def test_a_holder_or_a_place_is_not_sure_for_want_of_a_rival():
    for question in ("Where is the cat?", "Where are the cats?", "What place is this?"):
        assert scenelogic.ask(CAT, question).status != "answered"


def test_the_main_colour_is_not_taken_for_all_of_them():
    for question in ("How many colors does the cat have?", "What colors is the cat?", "What colours are the cats?"):
        assert scenelogic.ask(CAT, question).status == "uncertain"
        assert scenelogic.ask(CAT, question, single=True).status != "answered"


@pytest.mark.parametrize(("word", "has_several"), [("color", False), ("colors", True)])
def test_further_colours_of_several_things_are_weighed_only_if_asked_for(word, has_several):
    result = scenelogic.ask(CAT, f"What {word} are the cats?", min_confidence=1)
    assert any(" and " in item.answer for item in result.likeliest) == has_several
    assert scenelogic.ask(CAT, graph=result.graph, min_confidence=1).likeliest == result.likeliest


def test_a_ranked_thing_has_further_colours_too():
    result = scenelogic.ask(CAT, "What colors is the largest cat?", min_confidence=1)
    assert any(" and " in item.answer for item in result.likeliest)


def test_nobody_holds_a_part_of_their_body_or_a_wall():
    result = scenelogic.ask(
        ASTRONAUT, graph="( object <rd> holding ( woman <the> ) <F> name )", single=True, guess=True
    )
    assert result.answer not in ("hair", "face", "hand", "arm", "wall")


def test_a_brand_is_not_chosen_from_a_list():
    assert answer(ASTRONAUT, "( jacket <F> brand )") in ("unknown_concept", "false_premise")
    assert answer(ASTRONAUT, "( woman <the> <is> <p> nike )") == "unknown_concept"


def test_many_doubts_do_not_add_up_to_a_sure_no_about_a_group(monkeypatch):
    people = tuple(SceneObject(str(n), "person", box=(30 * n, 10, 25, 60), score=0.999) for n in range(12))
    crowd = replace(scenelogic.perceive(CAT), objects=people)
    monkeypatch.setattr("scenelogic.perception.sources.perceive", lambda *_, **__: crowd)
    monkeypatch.setattr("scenelogic.perception.regions.describing.probability_of_value", lambda *_: 0.6)
    assert scenelogic.ask(CAT, "Are these people surfing?").status == "uncertain"


def test_a_side_of_a_ranked_object_is_weighed_in_a_crowd(monkeypatch):
    boxes = [(17 * n, 5 * n, 20 + 3 * n, 31 + 7 * n) for n in range(24)]
    crowd = tuple(
        SceneObject(str(n), ("person", "umbrella")[n % 2], box=box, score=0.99) for n, box in enumerate(boxes)
    )
    scene = replace(scenelogic.perceive(CAT), objects=crowd)
    monkeypatch.setattr("scenelogic.perception.sources.perceive", lambda *_, **__: scene)
    question = "Is the open umbrella to the right or to the left of the person on the right?"
    assert scenelogic.ask(CAT, question, guess=True, guess_model="none").answer == "left"


def test_the_worlds_of_one_question_run_out_of_time_once(monkeypatch):
    calls = []

    def endless(*_):
        calls.append(1)
        raise TimedOut("Solving was stopped.")

    monkeypatch.setattr("scenelogic.reasoner.solving._call", endless)
    with pytest.raises(TimedOut):
        scenelogic.ask(CAT, graph="( cat <F> color )")
    assert len(calls) == 1


def test_a_plain_question_is_answered_with_its_confidence():
    for image, graph in ((CAT, "( cat )"), (CAT, "( bus )"), (CAT, "( animal <F> name )")):
        result = scenelogic.ask(image, graph=graph)
        assert (result.status, result.facts_from) == ("answered", "pixels") and 0.8 <= result.confidence < 1


def test_a_premise_does_not_turn_a_sure_cat_into_a_dog():
    assert answer(CAT, "( dog <F> color )") == "false_premise"


def test_patches_give_no_sure_count():
    assert scenelogic.ask(COFFEE, graph="( saucer <N> number )").status == "uncertain"


def test_the_class_that_was_asked_about_is_no_answer():
    result = scenelogic.ask(CAT, graph="( cat <F> name )")
    assert result.status == "unknown_concept" and "No narrower name was perceived for cat #0." in result.explanation


def test_a_count_is_uncertain_where_one_more_was_all_but_detected(monkeypatch):
    faint = (SceneObject("", "cup", box=(10, 10, 60, 60), score=0.89),)
    monkeypatch.setattr("scenelogic.perception.on_demand.glimpses", lambda *_: Glimpses(faint))
    result = scenelogic.ask(COFFEE, graph="( cup <N> number )")
    assert (result.status, {item.answer for item in result.likeliest}) == ("uncertain", {"1", "2"})
    assert "There is at least 1." in result.explanation


def test_a_premise_makes_a_glimpse_an_object(monkeypatch):
    faint = (SceneObject("", "fork", box=(500, 100, 60, 200), score=0.6),)
    monkeypatch.setattr("scenelogic.perception.on_demand.glimpses", lambda *_: Glimpses(faint))
    assert answer(COFFEE, "( fork <the> <is> <rp> right ( cup <the> ) )") == "yes"


def test_what_is_worn_on_the_head_is_judged_there():
    assert answer(ASTRONAUT, "( person <the> <is> <rp> wearing ( glasses ) )") == "no"
    assert answer(ASTRONAUT, "( person <not> <rp> wearing ( hat ) )") == "yes"


def test_people_who_are_barely_glimpsed_are_not_taken_to_be_bareheaded(monkeypatch):
    faint = tuple(SceneObject("", "person", box=(40 * n, 400, 30, 90), score=0.03) for n in range(4))
    monkeypatch.setattr("scenelogic.perception.on_demand.glimpses", lambda *_: Glimpses(faint))
    monkeypatch.setattr("scenelogic.perception.regions.worn.sigmoid", lambda _: 0.99)
    result = scenelogic.ask(ASTRONAUT, graph="( person <not> <rp> wearing ( helmet ) )")
    assert (result.status, result.answer) == ("answered", "no")


def test_many_heads_that_cannot_be_made_out_prove_no_more_than_one(monkeypatch):
    specks = tuple(SceneObject(str(n), "person", box=(30 * n, 10, 6, 18), score=0.999) for n in range(8))
    crowd = replace(scenelogic.perceive(CAT), objects=specks)
    monkeypatch.setattr("scenelogic.perception.sources.perceive", lambda *_, **__: crowd)
    assert scenelogic.ask(CAT, graph="( person <not> <rp> wearing ( helmet ) )").status == "uncertain"
    assert answer(CAT, "( person <rp> wearing ( helmet ) )") == "no"


def test_what_the_detector_missed_and_the_encoder_sees_is_not_called_absent(monkeypatch):
    blind = replace(scenelogic.perceive(CAT), objects=())
    assert "cat" in blind.coverage.classes
    monkeypatch.setattr("scenelogic.perception.sources.perceive", lambda *_, **__: blind)
    monkeypatch.setattr("scenelogic.perception.on_demand.glimpses", lambda *_: Glimpses(traces=("cat", "bus")))
    assert scenelogic.ask(CAT, graph="( cat )").answer != "no"
    assert scenelogic.ask(CAT, graph="( bus )").answer == "no"


def test_a_sure_fact_of_the_users_own_adds_no_doubt(write):
    class Moods:
        def __init__(self):
            self.name, self.concepts = "moods 1", {"temper": ["grumpy", "jolly"]}

        def estimate(self, picture, instances):
            return [(scenelogic.Attribute("jolly"),) for _ in instances]

    rules = write("mine.lp", 'attribute(O,"temper","jolly") :- class(O,"cat").')
    for options in ({"estimators": [Moods()]}, {"rules": rules}):
        result = scenelogic.ask(CAT, graph="( cat <the> <is> <p> jolly )", **options)
        assert (result.status, result.answer) == ("answered", "yes") and result.confidence > 0.9
    assert scenelogic.ask(CAT, graph="( cat <the> <is> <p> grumpy )", estimators=[Moods()]).answer == "no"


def test_a_found_region_has_a_box():
    (flag,) = scenelogic.ask(ASTRONAUT, graph="( flag )").objects
    assert flag.box[0] + flag.box[2] < 256


def test_a_guess_takes_the_likeliest_referent_and_option():
    result = scenelogic.ask(COFFEE, graph="( object <the> <rd> on ( spoon <the> ) <F> name )", guess=True)
    assert result.answer in ("saucer", "plate", "table")
    result = scenelogic.ask(CAT, graph="( cat <option> <p> purple <option> <p> gray )", guess=True)
    assert (result.status, result.answer) == ("guessed", "gray")


def test_rules_get_the_concepts_that_only_they_read(write):
    rules = write("mine.lp", 'class(O,"antique") :- class(O,"table"), attribute(O,"material","wood").')
    assert answer(COFFEE, "( antique <N> number )", rules=rules) == "1"


def test_a_rule_that_defines_a_concept_replaces_the_estimator(write):
    rules = write("mine.lp", 'attribute(O,"color","green") :- class(O,"cat").')
    assert answer(CAT, "( cat <F> color )", rules=rules) == "green"


def test_perceive_reports_attributes_and_is_itself_a_source(write):
    saved = write("cat.json", scenelogic.scene_json(scenelogic.perceive(CAT)))
    assert answer(saved, "( cat <F> color )") == "brown"


def test_sure_detections_and_their_geometry_need_no_encoder(tmp_path):
    run = ask_afresh(cache_with(tmp_path, DETR), "( cup )", "( spoon <the> <is> <rp> right ( cup <the> ) )", "( bus )")
    *results, imports_torch = run.stdout.splitlines()
    assert [json.loads(line)["answer"] for line in results] == ["yes", "yes", "no"]
    assert (run.stderr, imports_torch, len(list((tmp_path / "models").iterdir()))) == ("", "False", 1)


def test_the_setting_needs_no_detector(tmp_path):
    code = "import sys, scenelogic; print(scenelogic.ask(sys.argv[1], 'Is it indoors?').answer)"
    environment = os.environ | {"SCENELOGIC_CACHE": str(cache_with(tmp_path, SIGLIP))}
    run = subprocess.run([sys.executable, "-c", code, COFFEE], capture_output=True, text=True, env=environment)
    assert (run.stdout, run.stderr, len(list((tmp_path / "models").iterdir()))) == ("yes\n", "", 1)


def test_no_result_depends_on_the_cache_or_on_earlier_questions(tmp_path):
    graphs = ("( saucer <F> color )", "( object <rd> on ( cup <the> ) <F> name )", "( tableware <p> red )")
    cache = cache_with(tmp_path, DETR, SIGLIP)
    cold, warm = ask_afresh(cache, *graphs), ask_afresh(cache, *reversed(graphs))
    assert cold.stdout.splitlines() == [*warm.stdout.splitlines()[2::-1], "False"]
    assert cold.stderr == ""


def test_annotations_keep_their_boxes_and_values_and_gain_the_rest(write, tmp_path):
    cup = {"name": "mug", "x": 170, "y": 15, "w": 240, "h": 290, "attributes": ["green"]}
    table = {"name": "table", "x": 0, "y": 0, "w": 600, "h": 400}
    graphs = write("graphs.json", {"coffee": {"width": 600, "height": 400, "objects": {"7": cup, "8": table}}})
    assert answer(graphs, "( table <F> material )") == "unknown_concept"
    assert answer(graphs, "( table <F> material )", images=EXAMPLES) == "wood"
    assert answer(graphs, "( mug <F> color )", images=EXAMPLES) == "green"
    assert answer(graphs, "( spoon )", images=EXAMPLES) == "no"
    with pytest.raises(ScenelogicError, match="has no image for scene coffee"):
        answer(graphs, "( table <F> material )", images=tmp_path)


def test_a_classifier_trained_on_crops_adds_a_property(run, tmp_path):
    crops, out = tmp_path / "crops", tmp_path / "kind.json"
    for value, source in (("purring", CAT), ("brewed", COFFEE)):
        (crops / value).mkdir(parents=True)
        for shift in (0, 30, 60):
            Image.open(source).crop((100 + shift, shift // 2, 400 + shift, 300)).save(crops / value / f"{shift}.png")
    assert "100.0%" in run("train", "property", crops, "--type", "vibe", "--out", out).stdout
    assert answer(CAT, "( cat <F> vibe )", estimators=[out]) == "purring"
    assert run("ask", COFFEE, "--graph", "( cup <p> purring )", "--estimator", out).stdout == "no\n"
    shutil.rmtree(crops / "brewed")
    assert "at least two values" in run("train", "property", crops, "--type", "vibe", "--out", out).stderr


def test_a_vision_language_model_supplies_the_guess_and_is_named():
    engine = Engine(guess_model=DEFAULT_MODEL)
    result = engine.ask(Job(COFFEE, "How many saucers are there?"), guess=True)
    assert (result.status, result.answer.isdigit()) == ("guessed", True)
    assert DEFAULT_MODEL in result.explanation
    assert engine.ask(Job(COFFEE, "Is there a cup?"), guess=True).status == "answered"
    assert engine.ask(Job(COFFEE, "How many saucers are there?")).answer is None


def test_a_guess_weighs_the_default_model_unless_told_not_to():
    default, without = (
        scenelogic.ask(COFFEE, "Is the coffee expensive?", guess=True, guess_model=n) for n in (None, "none")
    )
    assert {default.status, without.status} == {"guessed"} and {default.answer, without.answer} <= {"yes", "no"}
    assert (DEFAULT_MODEL in default.explanation, DEFAULT_MODEL in without.explanation) == (True, False)
    assert 0 < default.confidence < 1 and 0 < without.confidence < 1


@pytest.mark.parametrize(
    ("name", "box", "expected"), [("spoon", (320, 60, 110, 270), "yes"), ("bus", (0, 0, 90, 90), "no")]
)
def test_a_guess_shows_the_model_the_box_that_it_turns_on(monkeypatch, name, box, expected):
    blind = replace(scenelogic.perceive(COFFEE), objects=())
    monkeypatch.setattr("scenelogic.perception.sources.perceive", lambda *_, **__: blind)
    faint = (SceneObject("", name, box=box, score=0.5),)
    monkeypatch.setattr("scenelogic.perception.on_demand.glimpses", lambda *_: Glimpses(faint))
    monkeypatch.setattr("scenelogic.perception.regions.detections.sigmoid", lambda _: 0.5)
    assert scenelogic.ask(COFFEE, f"Is there a {name}?").status == "uncertain"
    result = scenelogic.ask(COFFEE, f"Is there a {name}?", guess=True)
    assert (result.status, result.answer) == ("guessed", expected) and result.confidence > 0.55
    assert "saw close-ups" in result.explanation


def test_a_guess_is_of_the_kind_asked_for():
    for model in (None, "none"):
        assert scenelogic.ask(
            COFFEE, "number of spoons, roughly speaking", guess=True, guess_model=model
        ).answer.isdigit()


def test_a_looser_reading_that_runs_out_of_time_leaves_the_guess_to_the_model(monkeypatch):
    def endless(*_):
        raise TimedOut("Solving was stopped.")

    monkeypatch.setattr("scenelogic.guessing.case.Case.believe", endless)
    assert DEFAULT_MODEL in scenelogic.ask(COFFEE, "What color is the expensive cup?", guess=True).explanation


def test_without_the_default_model_the_rules_guess_and_say_so(tmp_path):
    cache = cache_with(tmp_path, DETR, SIGLIP)
    run = ask_afresh(cache, "How many saucers are there?", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "hub"))
    result = json.loads(run.stdout.splitlines()[0])
    assert (result["status"], result["answer"].isdigit(), result["provisional"]) == ("guessed", True, True)
    assert "A model would guess better" in result["explanation"]


def test_odd_sizes_are_answered(tmp_path):
    for width, height in ((1, 1), (3, 400), (900, 2)):
        image = Image.new("RGB", (width, height), "red")
        ImageDraw.Draw(image).point((0, 0), "blue")
        image.save(tmp_path / "odd.png")
        assert scenelogic.ask(tmp_path / "odd.png", graph="( shirt <F> color )", guess=True).answer


def test_eval_reads_vqa_files(run, write, tmp_path):
    shutil.copy(CAT, tmp_path / "COCO_val2014_000000000009.jpg")
    asked = [{"question_id": 1, "image_id": 9, "question": "What color is the cat?"}]
    asked += [{"question_id": 2, "image_id": 10, "question": "Is there a dog?"}]
    questions = write("OpenEnded_val_questions.json", {"data_subtype": "val2014", "questions": asked})
    assert (
        "val_annotations.json: no such file"
        in run("eval", "vqa", "--questions", questions, "--images", tmp_path).stderr
    )
    write("val_annotations.json", {"annotations": [{"question_id": 1, "multiple_choice_answer": "brown"}]})
    report = json.loads(run("eval", "vqa", "--questions", questions, "--images", tmp_path, "--json").stdout)
    assert (report["questions"], report["skipped"], report["accuracy"]) == (1, 1, 100)
