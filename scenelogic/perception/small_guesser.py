"""SmolVLM in onnxruntime: a short reply to any question about a picture, and how likely other replies were."""

from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np
from PIL import Image

from scenelogic.files import ImageFile, content_hash
from scenelogic.perception.arrays import Floats, floats, stored
from scenelogic.perception.images import read_picture
from scenelogic.perception.networks.model import Model
from scenelogic.perception.networks.running import network, run, words

SIDE = 512
_BEFORE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER = "<fake_token_around_image>{}<end_of_utterance>\nAssistant:"
_ENDS = ("<end_of_utterance>", ".", ",")
# Less likely openings are left out, and a number's later digits are not looked at.
_FAINTEST, _FAINTEST_NUMBER = 1e-4, 0.02


class Reply(msgspec.Struct, frozen=True):
    """The likeliest reply, token by token, and the probability of each way to open one: a token, or a whole number."""

    text: str
    probability: float
    openings: dict[str, float]


@dataclass(frozen=True, slots=True)
class _Read:
    """The state after some tokens: each layer's keys and values, and the probability of each token to follow."""

    memory: list[Floats]
    following: Floats


def reply(model: Model, image: ImageFile, text: str, most_tokens: int) -> Reply:
    tokenizer, vectors = words(model)
    ends = set(map(tokenizer.token_to_id, _ENDS))
    prompt = vectors[_tokens(model, _AFTER.format(text))]
    states: dict[tuple[int, ...], _Read] = {
        (): _read(model, floats(prompt), _picture_memory(model, image, content_hash(image)))
    }

    def following(*tokens: int) -> Floats:
        if tokens not in states:
            states[tokens] = _read(model, floats(vectors[[tokens[-1]]]), states[tokens[:-1]].memory)
        return states[tokens].following

    tokens: list[int] = []
    probability = 1.0
    while len(tokens) < most_tokens and (token := int(following(*tokens).argmax())) not in ends:
        probability *= float(following(*tokens)[token])
        tokens.append(token)
    openings = {tokenizer.decode([n]): float(following()[n]) for n in np.flatnonzero(following() > _FAINTEST).tolist()}
    # Each digit is a token, and so is the space before the first. That much tells the numbers up to 19 apart.
    for start in (" ", " 1"):
        if (share := openings.get(start, 0)) > _FAINTEST_NUMBER:
            for digit in "0123456789":
                openings[start + digit] = share * float(following(*_tokens(model, start))[tokenizer.token_to_id(digit)])
                openings[start] -= openings[start + digit]
    return Reply(tokenizer.decode(tokens), probability, openings)


def first_token(model: Model, text: str) -> str:
    return str(words(model)[0].decode(_tokens(model, text)[:1]))


def _tokens(model: Model, text: str) -> list[int]:
    return list(words(model)[0].encode(text, add_special_tokens=False).ids)


def _read(model: Model, vectors: Floats, memory: list[Floats]) -> _Read:
    past, count = memory[0].shape[2], len(vectors)
    inputs = {
        "vectors": vectors,
        "places": floats(np.arange(past, past + count)[:, None]),
        "mask": np.triu(np.full((count, past + count), -np.inf, dtype=np.float32), past + 1),
    }
    logits, *memory = network(model, "text").run(None, inputs | {f"memory {n}": part for n, part in enumerate(memory)})
    odds = np.exp(logits[0] - logits.max())
    return _Read(memory, odds / odds.sum())


@lru_cache(maxsize=4)
def _picture_memory(model: Model, image: ImageFile, content: str) -> list[Floats]:
    """The keys and values of the picture's tokens, which every question about it starts from."""

    def encode() -> Floats:
        pixels = read_picture(image).pixels.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        return run(model, "pixels", np.asarray(pixels))

    vectors = np.vstack([words(model)[1][_tokens(model, _BEFORE)], stored(model, (content,), encode)])
    shapes = [shape for name, shape in network(model, "text").input_shapes().items() if name.startswith("memory")]
    empty = [np.zeros([0 if isinstance(length, str) else length for length in shape], np.float32) for shape in shapes]
    return _read(model, floats(vectors), empty).memory
