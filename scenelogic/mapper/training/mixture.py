"""The endless, seeded mixture of real, swapped and generated pairs that the mapper is trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from scenelogic.mapper.training.generator import generate
from scenelogic.mapper.training.held_out import held_out_structure
from scenelogic.mapper.training.outline import Pair
from scenelogic.mapper.training.variation import add_slip, swap_words
from scenelogic.mapper.training.word_classes import WordClasses

_SHARES = {"generated": 44, "clevr": 20, "gqa": 10, "humans": 9, "vqa": 10, "written": 7}


@dataclass(frozen=True)
class Recipe:
    """What to train on, and for how long. Training ends after `steps` or `minutes`, whichever comes first."""

    vocabulary: str = "vg"
    questions: str = "enhanced"
    steps: int = 15_000
    # By default 1,024 on a GPU and 32 on a CPU.
    batch: int | None = None
    minutes: float | None = None
    seed: int = 0


def sources(recipe: Recipe) -> list[str]:
    """The real questions that a variant may learn from."""
    if recipe.questions == "basic":
        return ["clevr"]
    return ["clevr", "humans", "gqa", "vqa", "written"] if recipe.vocabulary == "vg" else ["clevr", "humans"]


def mixture(corpus: dict[str, list[Pair]], recipe: Recipe, random: Random) -> Iterator[Pair]:
    names = ["generated", *(name for name in sources(recipe) if corpus.get(name))]
    weights = [_SHARES[name] for name in names]
    while True:
        (name,) = random.choices(names, weights)
        if name == "generated":
            pair = generate(random, recipe.vocabulary, recipe.questions)
        else:
            pair = random.choice(corpus[name])
            if recipe.vocabulary != "none" and random.random() < 0.5:
                blocks = name == "humans" and random.random() < 0.6
                invented = random.choice((0, 0, 0.2, 0.6)) * (recipe.vocabulary == "vg")
                pair = swap_words(
                    pair, WordClasses(random, recipe.vocabulary, blocks, invented), random.choice((0.3, 0.6, 1))
                )
        if not held_out_structure(pair):
            yield add_slip(pair, random) if random.random() < 0.05 else pair
