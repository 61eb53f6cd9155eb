"""The training loop: resumable, and on a GPU where there is one."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import accumulate, islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from scenelogic.errors import ModelError
from scenelogic.files import replacing
from scenelogic.mapper.automaton import MAX_DEPTH
from scenelogic.mapper.decoding import SMOOTHING
from scenelogic.mapper.pieces import Pieces
from scenelogic.mapper.training.mixture import Recipe, mixture
from scenelogic.mapper.training.network import Network
from scenelogic.mapper.training.outline import Pair, decoder_tokens

_RATES = {"encoder": 2e-4, "fresh": 1e-3}
_WARM_UP = 0.04
_BUCKETS = 4
_SAVE_SECONDS = 300
_PAD = -1


def tensors(pairs: Sequence[Pair], pieces: Pieces) -> list[Tensor]:
    """Pieces, word starts, previous actions, depths and target actions, padded."""
    index = {token: number for number, token in enumerate(decoder_tokens())}
    rows = []
    for pair in pairs:
        targets = [len(index) + action if isinstance(action, int) else index[action] for action in pair.actions]
        depths = accumulate(((action == "(") - (action == ")") for action in pair.actions[:-1]), initial=0)
        rows.append((*pieces.encode(pair.words), [0, *targets[:-1]], [min(d, MAX_DEPTH) for d in depths], targets))
    padded = []
    for column, fill in zip(zip(*rows, strict=True), (0, 0, 0, 0, _PAD), strict=True):
        # Multiples of 8 suit a GPU's matrix units.
        array = np.full((len(column), -(-max(map(len, column)) // 8) * 8), fill)
        for row, values in enumerate(column):
            array[row, : len(values)] = values
        padded.append(torch.from_numpy(array))
    return padded


class _Batches(torch.utils.data.IterableDataset):
    def __init__(self, corpus: dict[str, list[Pair]], recipe: Recipe, vocabulary: Path, step: int, size: int) -> None:
        self.corpus, self.recipe, self.vocabulary, self.step, self.size = corpus, recipe, vocabulary, step, size

    def __iter__(self) -> Iterator[list[Tensor]]:
        worker = torch.utils.data.get_worker_info()
        random = Random(f"{self.recipe.seed} {self.step} {worker and worker.id}")
        pairs, pieces, size = mixture(self.corpus, self.recipe, random), Pieces(self.vocabulary), self.size
        # Questions of like length share a batch, to spare padding.
        while pool := sorted(islice(pairs, _BUCKETS * size), key=lambda pair: len(pair.words) + random.gauss(0, 3)):
            for start in random.sample(range(0, len(pool), size), _BUCKETS):
                yield tensors(pool[start : start + size], pieces)


def fit(corpus: dict[str, list[Pair]], recipe: Recipe, encoder: Path, checkpoint: Path) -> Network:
    """Fine-tune the pretrained encoder in the folder `encoder`, going on from `checkpoint` if it exists."""
    torch.manual_seed(recipe.seed)
    on_gpu = torch.cuda.is_available()
    device = "cuda" if on_gpu else "cpu"
    network = Network(len(decoder_tokens()))
    network.encoder.load_pretrained(load_file(encoder / "model.safetensors"))
    network.to(device)
    # The word pieces stay as pretrained, so that words that training never saw still mean what they meant.
    network.encoder.pieces.requires_grad_(False)
    groups: dict[str, list[Tensor]] = {"encoder": [], "fresh": []}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups["encoder" if name.startswith("encoder") and "memory" not in name else "fresh"].append(parameter)
    optimiser = torch.optim.AdamW([{"params": group} for group in groups.values()], betas=(0.9, 0.98), fused=True)
    step, seconds = _resume(checkpoint, network, optimiser, recipe) if checkpoint.exists() else (0, 0.0)

    workers = max(0, (os.cpu_count() or 1) - 1) if on_gpu else 0
    batches = _Batches(corpus, recipe, encoder / "vocab.txt", step, recipe.batch or (1024 if on_gpu else 32))
    loader = torch.utils.data.DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=on_gpu)
    started, saved = time.monotonic() - seconds, time.monotonic()
    with tqdm(total=recipe.steps, initial=step, desc="Training", unit="step", mininterval=5) as bar:
        for batch in loader:
            seconds = time.monotonic() - started
            progress = max(step / recipe.steps, seconds / 60 / recipe.minutes if recipe.minutes else 0)
            if progress >= 1:
                break
            for group, rate in zip(optimiser.param_groups, _RATES.values(), strict=True):
                group["lr"] = rate * min((progress + 1e-4) / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            *inputs, targets = (tensor.to(device, non_blocking=True) for tensor in batch)
            with torch.autocast(device, torch.bfloat16, enabled=on_gpu):
                scores = network(*inputs)
            chosen = scores.gather(-1, targets.clamp(min=0)[:, :, None])[:, :, 0]
            smoothed = (1 - SMOOTHING) * chosen + SMOOTHING * scores[:, :, : network.fixed].mean(-1)
            # Per question, not per action: a short question's few choices matter as much as a long one's many.
            loss = -(smoothed * (targets != _PAD)).sum() / len(targets)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*groups["encoder"], *groups["fresh"]], 1.0)
            optimiser.step()
            step += 1
            bar.update()
            if step % 100 == 0:
                bar.set_postfix(loss=f"{-(chosen * (targets != _PAD)).sum().item() / len(targets):.3f}", refresh=False)
            if time.monotonic() - saved > _SAVE_SECONDS:
                _save(checkpoint, network, optimiser, recipe, step, seconds)
                saved = time.monotonic()
    _save(checkpoint, network, optimiser, recipe, step, seconds)
    network.cpu().eval()
    return network


def _save(
    path: Path, network: Network, optimiser: torch.optim.Optimizer, recipe: Recipe, step: int, seconds: float
) -> None:
    state = {
        f"{number}/{name}": value
        for number, moments in optimiser.state_dict()["state"].items()
        for name, value in moments.items()
    }
    progress = json.dumps({"version": 1, "recipe": asdict(recipe), "step": step, "seconds": seconds})
    with replacing(path) as draft:
        save_file(network.state_dict() | state, draft, {"progress": progress})


def _resume(path: Path, network: Network, optimiser: torch.optim.Optimizer, recipe: Recipe) -> tuple[int, float]:
    with safe_open(path, "pt") as file:
        progress = json.loads(file.metadata()["progress"])
    if any(progress["recipe"][key] != getattr(recipe, key) for key in ("vocabulary", "questions", "seed")):
        raise ModelError(f"{path} was trained with other options: {progress['recipe']}. Choose another --out folder.")
    saved = load_file(path)
    network.load_state_dict({name: value for name, value in saved.items() if "/" not in name})
    state: dict[int, dict[str, Tensor]] = {}
    for key, value in saved.items():
        if "/" in key:
            state.setdefault(int(key.partition("/")[0]), {})[key.partition("/")[2]] = value
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return progress["step"], progress["seconds"]
