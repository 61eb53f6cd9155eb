"""A torch network to an ONNX file."""

import logging
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scenelogic.errors import ModelError, needs_extra
from scenelogic.files import replacing

if TYPE_CHECKING:
    import torch


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Keep the libraries' advice about tokens and versions from users who never called them."""
    level, placeholder = logging.root.manager.disable, logging.NullHandler()
    logging.disable(logging.WARNING)
    # Importing onnxruntime's quantiser configures the root logger, unless that has a handler.
    logging.root.addHandler(placeholder)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(placeholder)
        logging.disable(level)


def export_onnx(
    network: "torch.nn.Module",
    pixels: "torch.Tensor",
    path: Path,
    outputs: Sequence[str],
    free_axes: Mapping[int, str] | None = None,
) -> None:
    """Trace `network` on the example `pixels`, whose `free_axes` may later have any length."""
    import torch

    # The tracing exporter takes seconds and needs no further package, but warns at every branch.
    with warnings.catch_warnings(action="ignore"), torch.no_grad(), replacing(path) as draft:
        torch.onnx.export(
            network.eval(),
            (pixels,),
            str(draft),
            input_names=["pixels"],
            output_names=list(outputs),
            dynamic_axes={"pixels": dict(free_axes or {})},
            opset_version=17,
            dynamo=False,
        )


def export_from_hub(
    repository: str, size: str, purpose: str, architecture: str, write: Callable[[Any, Path], None], folder: Path
) -> None:
    """Download a model of this class of transformers, let `write` export it, and put its tokenizer beside that."""
    with needs_extra("photo", purpose), quiet_libraries():
        import onnx_ir  # noqa: F401  The quantiser needs it, and failing now spares the download.
        import torch
        import transformers
        from huggingface_hub import snapshot_download

        print(f"Fetching {repository} ({size}) and exporting it to {folder}. This happens once.", file=sys.stderr)
        try:
            source = snapshot_download(repository, allow_patterns=["config.json", "tokenizer.json", "*.safetensors"])
            model = getattr(transformers, architecture).from_pretrained(
                source, dtype=torch.float32, attn_implementation="eager", use_safetensors=True
            )
        except Exception as error:  # The Hub client lets the errors of its HTTP library through.
            raise ModelError(
                f"Cannot download {repository} from huggingface.co, and it is not cached. Connect to the network "
                f"and run this again, or copy the folder {folder.name} from a machine that has it to {folder.parent}."
            ) from error
        try:
            write(model, folder)
            with replacing(folder / "tokenizer.json") as draft:
                shutil.copyfile(Path(source, "tokenizer.json"), draft)
        except OSError as error:
            raise ModelError(
                f"Cannot write to {folder}: {error.strerror}. Set SCENELOGIC_CACHE to a folder with 1 GB free."
            ) from error


def export_words(table: "torch.Tensor", folder: Path) -> None:
    """Word vectors are much of a text model's weights. Kept apart, only the rows in use are ever read."""
    import numpy as np

    with replacing(folder / "words.npy") as draft, draft.open("wb") as file:
        np.save(file, table.half().numpy())


def export_int8(owner: Any, function: Any, example: Any, path: Path, free_axes: dict[int, str] | None = None) -> None:
    """Trace `function`, whose weights are those of the module `owner`, with its matrix products in int8."""
    import onnx
    import torch
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    module = torch.nn.Sequential(owner)
    module.forward = function
    with torch.no_grad(), replacing(path) as draft:
        axes = {"input": free_axes or {}}
        torch.onnx.export(
            module.eval(),
            (example,),
            str(draft),
            input_names=["input"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        # A few huge activations ruin one scale per tensor (cosine 0.67 to the exact patches); blocks give 0.99.
        quantiser = MatMulNBitsQuantizer(onnx.load(draft, format="protobuf"), 8, 256, True, accuracy_level=4)
        quantiser.process()
        draft.write_bytes(quantiser.model.model.SerializeToString())
