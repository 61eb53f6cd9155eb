"""Train CE-GAT with early stopping, so that a run can be stopped at any time and resumed."""

import copy
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, Literal

from scenelogic.baseline.settings import GEOMETRY, Design, Schedule, TrainingData
from scenelogic.errors import ModelError, ScenelogicError, needs_extra

with needs_extra("train", "Training CE-GAT"):
    import msgspec
    import numpy as np
    import torch
    from numpy.typing import NDArray
    from tqdm import tqdm

    from scenelogic.baseline import checkpoint
    from scenelogic.baseline.batches import Batcher
    from scenelogic.baseline.checkpoint import Description, Progress, Record, load_weights, weights_of
    from scenelogic.baseline.decoder import MAX_WORDS
    from scenelogic.baseline.preparation import Prepared, prepare
    from scenelogic.baseline.storage import Arrays, read_tensors, write_tensors

STATE, CORPUS, SUMMARY = "training.safetensors", "corpus.safetensors", "training.json"
_MAX_HELD_OUT = 4000
# The weights that are checked and kept are a running mean, which takes the noise out of early stopping.
_AVERAGE_EVERY, _AVERAGE_SHARE = 10, 0.03
_MAX_GRADIENT = 5.0


def train(data: TrainingData, out: Path, design: Design, schedule: Schedule) -> Record:
    """Write a checkpoint folder from official files. Called again, it goes on from its last check."""
    if design.width % design.heads:
        raise ScenelogicError(f"The width, {design.width}, must be a multiple of the number of heads, {design.heads}.")
    if not schedule.learning_rate > 0:
        raise ScenelogicError("The learning rate must be a positive number, such as 0.001.")
    return fit(prepare(data, out / CORPUS, nouns=design.variant.edits), out, design, schedule)


def fit(prepared: Prepared, out: Path, design: Design, schedule: Schedule) -> Record:
    """`train`, on a corpus that several runs can share."""
    run = _Run(prepared, out, design, schedule)
    progress = run.record.progress
    epoch = math.ceil(len(run.training) / schedule.batch)
    last, interval = min(schedule.epochs * epoch, schedule.steps or math.inf), min(schedule.check_every, epoch)
    batches = run.batches(*divmod(progress.step, epoch))
    with tqdm(desc="Training", total=last, initial=progress.step, unit=" steps", mininterval=5) as bar:
        while not (ended_by := _ending(progress, last, schedule.patience)):
            started = time.process_time()
            for questions in islice(batches, int(min(interval, last - progress.step))):
                run.step(questions)
                bar.update()
            progress.checks.append((progress.step, run.accuracy()))
            progress.seconds += time.process_time() - started
            progress.ended_by = _ending(progress, last, schedule.patience)
            run.save()
            bar.set_postfix_str(f"held out {progress.checks[-1][1]:.1f}%, best {progress.best[1]:.1f}%")
    progress.ended_by = ended_by
    return run.record


def _ending(progress: Progress, last: float, patience: int) -> Literal["patience", "limit"] | None:
    if progress.checks and progress.best not in progress.checks[-patience:]:
        return "patience"
    return "limit" if progress.step >= last else None


class _Run:
    def __init__(self, prepared: Prepared, out: Path, design: Design, schedule: Schedule) -> None:
        corpus, self.out = prepared.corpus, out
        device = "cuda" if torch.cuda.is_available() else "cpu"
        vectors = prepared.vectors.whitened(design.width)
        self.batcher = Batcher(corpus, design, vectors, device)
        self.training, held_out = np.flatnonzero(~prepared.held_out), np.flatnonzero(prepared.held_out)
        if not len(self.training) or not len(held_out):
            # Too few scenes to spare any: stopping follows the training questions.
            self.training = held_out = np.arange(len(corpus))
        self.held_out = held_out[:_MAX_HELD_OUT]
        self.answers = np.union1d([0], corpus.tables["answer"])
        description = Description(
            design,
            prepared.visual,
            (corpus.tables["node_looks"].shape[1], corpus.tables["edge_looks"].shape[1]),
            [corpus.phrases[index] for index in self.answers],
            prepared.given,
            len(corpus) - prepared.given,
        )
        self.record = Record(description, schedule, Progress())
        torch.manual_seed(schedule.seed)
        self.network = description.network(vectors).to(device)
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        self.parameters = list(self.network.parameters())
        self.optimiser = torch.optim.Adam(self.parameters, schedule.learning_rate, fused=True)
        if (out / STATE).exists():
            self._resume(prepared.vectors.table)
            return
        checkpoint.write_vectors(out, prepared.vectors)
        if prepared.visual != GEOMETRY:
            from scenelogic.baseline.backbone import Backbone

            backbone = Backbone(prepared.visual, prepared.backbone_weights)
            write_tensors(out / checkpoint.BACKBONE, prepared.visual, weights_of(backbone.network))

    def batches(self, first_epoch: int, done: int) -> Iterator[NDArray[Any]]:
        schedule = self.record.schedule
        for epoch in count(first_epoch):
            groups = self.batcher.groups(self.training, schedule.batch, np.random.default_rng([schedule.seed, epoch]))
            yield from islice(groups, done if epoch == first_epoch else 0, None)

    def _targets(self, questions: NDArray[Any]) -> torch.Tensor:
        corpus = self.batcher.corpus
        words = corpus.padded("answer", questions, corpus.lengths("answer", questions).max() + 1)
        return self.batcher.tensor(self.answers.searchsorted(words))

    def step(self, questions: NDArray[Any]) -> None:
        loss = self.network.decoder.loss(self.network(self.batcher(questions)), self._targets(questions))
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, _MAX_GRADIENT, foreach=True)
        self.optimiser.step()
        progress = self.record.progress
        progress.step += 1
        if progress.step % _AVERAGE_EVERY == 0 or progress.step < 10 * _AVERAGE_EVERY:
            share = min(1.0, max(_AVERAGE_SHARE, 10 * _AVERAGE_EVERY / progress.step))
            with torch.no_grad():
                for mean, value in zip(self.average.parameters(), self.parameters, strict=True):
                    mean.lerp_(value, share)

    def accuracy(self) -> float:
        right = 0
        for questions in self.batcher.groups(self.held_out, 128, np.random.default_rng(0)):
            written, _ = self.average.decoder.write(self.average(self.batcher(questions)))
            targets = self._targets(questions)[:, :MAX_WORDS]
            right += int((written[:, : targets.shape[1]] == targets).all(1).sum())
        return 100 * right / len(self.held_out)

    def save(self) -> None:
        progress = self.record.progress
        if progress.best == progress.checks[-1]:
            write_tensors(self.out / checkpoint.MODEL, self.record, weights_of(self.average))
        parts = {"network": weights_of(self.network), "average": weights_of(self.average)}
        for number, moments in self.optimiser.state_dict()["state"].items():
            parts[str(number)] = {name: value.cpu().numpy() for name, value in moments.items()}
        arrays = {f"{part}/{name}": value for part, values in parts.items() for name, value in values.items()}
        write_tensors(self.out / STATE, self.record, arrays)
        (self.out / SUMMARY).write_bytes(msgspec.json.encode(self.record) + b"\n")

    def _resume(self, vectors: NDArray[Any]) -> None:
        saved, arrays = read_tensors(self.out / STATE, Record)
        old, new = saved.schedule, self.record.schedule
        # The limits may be raised, to train on.
        same_schedule = new == replace(old, epochs=new.epochs, steps=new.steps, patience=new.patience)
        same_vectors = np.array_equal(checkpoint.read_vectors(self.out).table, vectors)
        if not (same_schedule and same_vectors and saved.description == self.record.description):
            raise ModelError(
                f"{self.out} was trained on other data or with other options. Choose another --out folder."
            )
        parts: dict[str, Arrays] = {}
        for key, value in arrays.items():
            parts.setdefault(key.partition("/")[0], {})[key.partition("/")[2]] = value
        load_weights(self.network, parts.pop("network"), self.out)
        load_weights(self.average, parts.pop("average"), self.out)
        state = {int(key): {name: torch.from_numpy(each) for name, each in part.items()} for key, part in parts.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        self.record = replace(self.record, progress=saved.progress)
