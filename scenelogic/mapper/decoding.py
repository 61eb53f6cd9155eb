"""Run the exported model: a beam search over actions, constrained by the grammar."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from scenelogic.errors import ModelError
from scenelogic.knowledge.lexicon import number
from scenelogic.mapper.automaton import Automaton, State
from scenelogic.mapper.coverage import Action
from scenelogic.mapper.pieces import Pieces

FORMAT_VERSION = 1
_BATCH = 32
_MOST_THREADS = 4
_HOPELESS = -14.0
# Training keeps this much probability from every action, which must not count against a long question.
SMOOTHING = 0.001


@dataclass(frozen=True, slots=True)
class Hypothesis:
    actions: tuple[Action, ...]
    log_probability: float


class Decoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The files are optimised when they are exported.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        try:
            self.config = json.loads((folder / "mapper.json").read_text("utf-8"))
            if self.config["version"] != FORMAT_VERSION:
                raise ValueError(f"its format version is {self.config['version']}, not {FORMAT_VERSION}")
            self.tokens: list[str] = self.config["tokens"]
            self.pieces = Pieces(folder / "vocab.txt")
            self._encoder = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
            # This level widens the decoder's int8 weights once.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
            self._decoder = onnxruntime.InferenceSession(folder / "decoder.onnx", options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime and tokenizers raise bare Exceptions
            cause = " ".join(str(error).split())
            raise ModelError(
                f"{folder} holds no usable mapper ({cause}). Make one with: scenelogic train mapper"
            ) from None
        self._automaton = Automaton(self.tokens)

    def decode(
        self, questions: Sequence[Sequence[str]], width: int = 1, may_refuse: bool = True
    ) -> list[list[Hypothesis]]:
        """Up to `width` complete hypotheses for each question, best first."""
        order = sorted(range(len(questions)), key=lambda index: len(questions[index]))
        found: list[list[Hypothesis]] = [[] for _ in questions]
        batches = [[questions[i] for i in order[start : start + _BATCH]] for start in range(0, len(order), _BATCH)]
        # onnxruntime releases the GIL. Its matrices here are too small to share between threads, but batches are not.
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            searched = (pool.map if len(batches) > 1 else map)(
                lambda batch: self._search(batch, width, may_refuse), batches
            )
            for index, beam in zip(order, chain.from_iterable(searched), strict=True):
                found[index] = sorted(beam, key=lambda hypothesis: -hypothesis.log_probability)[:width]
        return found

    def _encode(self, questions: list[Sequence[str]]) -> tuple[Any, Any, Any]:
        """Each question alone: int8 scales are shared within a run, so a batch would let one question sway another."""
        longest = max(map(len, questions))
        memory = None
        # 0 pads, 1 is a word and 2 a number.
        kinds = np.zeros((len(questions), longest), np.int8)
        for row, words in enumerate(questions):
            ids, starts = self.pieces.encode(words)
            (encoded,) = self._encoder.run(None, {"pieces": np.array([ids]), "starts": np.array([starts])})
            if memory is None:
                memory = np.zeros((len(questions), longest, encoded.shape[-1]), np.float32)
            memory[row, : len(words)] = encoded[0]
            kinds[row, : len(words)] = [1 + (number(word) is not None) for word in words]
        return memory, kinds, np.where(kinds, 0, -1e4).astype(np.float32)

    def _search(self, questions: list[Sequence[str]], width: int, may_refuse: bool) -> list[list[Hypothesis]]:
        automaton, fixed = self._automaton, len(self.tokens)
        memory, kinds, padding = self._encode(questions)
        layers, heads, size = self.config["layers"], self.config["heads"], self.config["size"]
        # The encoder packs each word's input vector, pointer key, and every layer's attention key and value.
        inputs, pointer_keys = memory[:, :, :size], np.ascontiguousarray(memory[:, :, size : 2 * size])
        split = memory[:, :, 2 * size :].reshape(len(questions), -1, 2 * layers, heads, size // heads)
        fixed_feed = {"pointer_keys": pointer_keys, "padding": padding}
        fixed_feed |= {
            f"memory{i}": np.ascontiguousarray(split[:, :, i].transpose(0, 2, 1, 3)) for i in range(2 * layers)
        }
        past = [np.zeros((len(questions), heads, 0, size // heads), np.float32)] * (2 * layers)

        spellings = np.array([[*words, *[""] * (kinds.shape[1] - len(words))] for words in questions])
        repeats = spellings[:, :, None] == spellings[:, None, :]

        start = automaton.start if may_refuse else automaton.graph_start
        # Each row of the batch is a question's index, a state, the actions so far and their score.
        rows: list[tuple[int, State, tuple[int, ...], float]] = [(q, start, (), 0.0) for q in range(len(questions))]
        found: list[list[Hypothesis]] = [[] for _ in questions]
        while rows:
            owners = np.array([row[0] for row in rows])
            last = np.array([row[2][-1] if row[2] else 0 for row in rows])
            copied = last >= fixed
            feed = {
                "token": np.minimum(last, fixed),
                "depth": np.array([row[1].depth for row in rows]),
                "word": inputs[owners, np.where(copied, last - fixed, 0)] * copied[:, None],
                **{f"past{i}": cache for i, cache in enumerate(past)},
            }
            scores, *past = self._decoder.run(None, feed | fixed_feed)
            allowed = np.stack([row[1].allowed for row in rows])
            kind = kinds[owners]
            copyable = np.where(kind == 2, allowed[:, -1:], allowed[:, -2:-1]) & (kind > 0)
            scores = np.where(np.concatenate([allowed[:, :fixed], copyable], 1), scores, -np.inf)
            _pool_repeats(scores[:, fixed:], repeats[owners])
            if not may_refuse and not rows[0][2]:
                scores -= scores.max(1, keepdims=True)
            best = scores.argmax(1)[:, None] if width == 1 else np.argsort(-scores, 1)[:, :width]

            beams: dict[int, list[tuple[float, int, int]]] = {}
            for index, (choices, values) in enumerate(
                zip(best.tolist(), np.take_along_axis(scores, best, 1).tolist(), strict=True)
            ):
                question, _, _, score = rows[index]
                beams.setdefault(question, []).extend(
                    (score + v, index, c) for c, v in zip(choices, values, strict=True)
                )
            extended, parents = [], []
            for question, beam in beams.items():
                for score, index, action in sorted(beam, reverse=True)[: width - len(found[question])]:
                    if score < _HOPELESS:
                        break
                    _, state, actions, _ = rows[index]
                    following = automaton.step(
                        state, action if action < fixed else fixed - 1 + int(kinds[question, action - fixed])
                    )
                    actions = (*actions, action)
                    if following is automaton.finished:
                        named = tuple(self.tokens[a] if a < fixed else a - fixed for a in actions)
                        found[question].append(Hypothesis(named, score + SMOOTHING * len(named)))
                    elif following and len(actions) < 30 + 4 * len(questions[question]):
                        extended.append((question, following, actions, score))
                        parents.append(index)
            if parents != list(range(len(rows))):
                past = [cache[parents] for cache in past]
                fixed_feed = {name: array[parents] for name, array in fixed_feed.items()}
            rows = extended
        return found


def _pool_repeats(scores: Any, repeats: Any) -> None:
    """Copying either "cube" of a question writes the same graph, so the likelier one takes the chance of both."""
    chances = np.exp(scores)[:, None, :] * repeats
    leads = chances.argmax(2) == np.arange(scores.shape[1])
    with np.errstate(divide="ignore"):
        scores[:] = np.log(chances.sum(2) * leads)
