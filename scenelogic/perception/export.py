"""A torch network to an ONNX file."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
