"""A torch network to an ONNX file."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scenelogic.perception.cache import replacing

if TYPE_CHECKING:
    import torch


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
