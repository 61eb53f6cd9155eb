"""Train the network for renders from images and scenes in the official CLEVR layout."""

import hashlib
import math
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec
from tqdm import tqdm

from scenelogic.errors import ModelError, ScenelogicError, needs_extra
from scenelogic.files import replacing
from scenelogic.perception.export import export_onnx
from scenelogic.perception.renders import OUTPUTS, TYPES
from scenelogic.perception.training_set import TrainingSet, read_training_set

with needs_extra("train", "Training the network for renders"):
    import onnx  # noqa: F401  The export needs it, and that is too late to find it missing.
    import safetensors.torch
    import torch

    from scenelogic.perception.network import RenderNetwork, ShippedNetwork
    from scenelogic.perception.objective import loss, vary

LEARNING_RATE, WEIGHT_DECAY, WARM_UP_SHARE = 3e-3, 0.1, 0.03
SECONDS_BETWEEN_CHECKPOINTS = 30


def train(
    images: Sequence[Path],
    scenes: Sequence[Path],
    out: Path,
    *,
    steps: int = 11_000,
    seed: int = 0,
    batch_size: int = 64,
) -> None:
    """Write a folder that `perceive` takes as its `model`. Called again after a stop, it goes on where it left off.

    `images` are files or folders, and `scenes` are CLEVR scene files. Images without a scene are left out; an image
    that is given twice is drawn twice as often. All are held in memory, at 0.46 MB each. A GPU is used if there is one.
    """
    if steps < 1 or batch_size < 1 or not 0 <= seed < 2**31:
        raise ScenelogicError("The steps and the batch size must be at least 1, and the seed from 0 to 2147483647.")
    data = read_training_set(images, scenes)
    torch.manual_seed(seed)
    network = RenderNetwork([len(data.labels.values[kind]) for kind in TYPES])
    try:
        out.mkdir(parents=True, exist_ok=True)
        _fit(network, data, out / "checkpoint.safetensors", steps, seed, batch_size)
        shipped = ShippedNetwork(network.cpu().to(memory_format=torch.contiguous_format))
        export_onnx(shipped, torch.from_numpy(data.pixels[0]), out / "network.onnx", OUTPUTS)
        (out / "labels.json").write_bytes(msgspec.json.format(msgspec.json.encode(data.labels)) + b"\n")
    except OSError as error:
        raise ModelError(f"Cannot write to {out}: {error.strerror}. Choose another folder.") from error


def _fit(network: RenderNetwork, data: TrainingSet, checkpoint: Path, steps: int, seed: int, batch_size: int) -> None:
    on_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if on_gpu else "cpu")
    torch.backends.cudnn.benchmark = True
    network.to(device, memory_format=torch.channels_last).train()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=on_gpu)
    run = hashlib.sha256(repr((steps, seed, batch_size, data.labels)).encode() + data.values.tobytes()).hexdigest()
    done = _restore(checkpoint, run, network, optimizer) if checkpoint.exists() else 0

    # The images stay on the GPU if they fit, which spares a copy at every step.
    home = device if on_gpu and data.pixels.nbytes < torch.cuda.mem_get_info()[0] / 2 else torch.device("cpu")
    columns = [torch.from_numpy(array).to(home) for array in (data.pixels, data.real, data.geometry, data.values)]
    saved = time.monotonic()
    progress = tqdm(range(done, steps), "Training", total=steps, initial=done, mininterval=5)
    for step in progress:
        # Seeding each step lets a resumed run draw what an unbroken one would have.
        torch.manual_seed(seed * 1_000_003 + step)
        rows = torch.randint(len(data.pixels), (batch_size,), device=home)
        pixels, real, geometry, values = (column[rows].to(device) for column in columns)
        batch = vary(pixels, real, geometry, values, network.size)
        with torch.autocast(device.type, torch.bfloat16, enabled=on_gpu and torch.cuda.is_bf16_supported()):
            outputs = network(batch.images)
        error = loss(outputs, batch, network.cells)
        optimizer.zero_grad()
        error.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.param_groups[0]["lr"] = _learning_rate((step + 0.5) / steps)
        optimizer.step()
        if step % 50 == 0:
            progress.set_postfix(loss=f"{error.item():.3f}", refresh=False)
        if step + 1 == steps or time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
            _save(checkpoint, run, step + 1, network, optimizer)
            saved = time.monotonic()


def _learning_rate(progress: float) -> float:
    return LEARNING_RATE * min(progress / WARM_UP_SHARE, (1 + math.cos(math.pi * progress)) / 2)


def _save(path: Path, run: str, done: int, network: RenderNetwork, optimizer: torch.optim.Optimizer) -> None:
    tensors = dict(network.state_dict())
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(packed, {"run": run, "done": str(done)}))


def _restore(path: Path, run: str, network: RenderNetwork, optimizer: torch.optim.Optimizer) -> int:
    """Load the weights and the optimizer's moments, and give the number of steps that are done."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            notes, tensors = file.metadata() or {}, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except safetensors.SafetensorError as error:
        raise ModelError(f"{path} is damaged. Delete it to train from the start.") from error
    if notes.get("run") != run:
        raise ModelError(f"{path} is from a run with other data or settings. Delete it, or choose another folder.")
    network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
    state, parameters = optimizer.state_dict(), list(network.parameters())
    for key, tensor in tensors.items():
        index, name = key.split("/")
        # The fused optimizer needs each moment laid out in memory like its parameter.
        moment = torch.empty_like(parameters[int(index)]).copy_(tensor) if tensor.dim() else tensor
        state["state"].setdefault(int(index), {})[name] = moment
    optimizer.load_state_dict(state)
    return int(notes["done"])
