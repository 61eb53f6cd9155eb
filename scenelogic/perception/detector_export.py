"""Download DETR and export it to ONNX with an int8 backbone, once, so that later runs need no torch."""

import importlib.util
import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from scenelogic.errors import ModelError, needs_extra
from scenelogic.files import replacing
from scenelogic.perception.export import export_onnx, quiet_libraries

# The checkpoint's backbone is laid out for timm, which needs torchvision. transformers has the same ResNet-50 under
# other names, so renaming the weights spares users both packages.
RENAMINGS = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    (r"downsample\.0\.", "shortcut.convolution."),
    (r"downsample\.1\.", "shortcut.normalization."),
    *((rf"\.layer{stage + 1}\.", f".encoder.stages.{stage}.layers.") for stage in range(4)),
    *((rf"\.conv{layer + 1}\.", f".layer.{layer}.convolution.") for layer in range(3)),
    *((rf"\.bn{layer + 1}\.", f".layer.{layer}.normalization.") for layer in range(3)),
)
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# The three photographs of examples/CREDITS.md in one file. They set the range of each int8 activation.
_SAMPLE = Path(__file__).parent / "data" / "ranges.jpg"


def export_detector(repository: str, path: Path) -> None:
    """Write a network from RGB bytes (height, width, 3) to each query's class probabilities and box edges."""
    with needs_extra("photo", "Finding objects in a photograph"), quiet_libraries():
        # Fail before the download, and without the seconds that these imports take.
        for package in ("torch", "transformers", "huggingface_hub", "onnx", "onnx_ir"):
            if importlib.util.find_spec(package) is None:
                raise ModuleNotFoundError(name=package)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            print(f"Fetching {repository} (170 MB) and exporting it to {path}. This happens once.", file=sys.stderr)
            config, weights = _download(repository, path)
            with tempfile.TemporaryDirectory() as scratch:
                _export(_load(config, weights), exact := Path(scratch, "exact.onnx"))
                _quantise(exact, path)
        except OSError as error:
            raise ModelError(
                f"Cannot write {path}: {error.strerror}. Set SCENELOGIC_CACHE to a folder with 200 MB free."
            ) from error


def _download(repository: str, path: Path) -> tuple[str, str]:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(repository, "config.json"), hf_hub_download(repository, "model.safetensors")
    except Exception as error:  # The Hub client lets the errors of its HTTP library through.
        raise ModelError(
            f"Cannot download {repository} from huggingface.co, and it is not cached. Connect to the network "
            f"and run this again, or copy {path.name} from a machine that has it to {path.parent}."
        ) from error


def _load(config_file: str, weights_file: str) -> Any:
    import transformers
    from safetensors.torch import load_file

    weights = {}
    for name, tensor in load_file(weights_file).items():
        for pattern, replacement in RENAMINGS:
            name = re.sub(pattern, replacement, name)
        weights[name] = tensor
    config = transformers.DetrConfig.from_json_file(config_file)
    config.backbone_config = transformers.ResNetConfig(out_features=["stage4"])
    transformers.logging.disable_progress_bar()
    detector, report = transformers.DetrForObjectDetection.from_pretrained(
        None, config=config, state_dict=weights, attn_implementation="eager", output_loading_info=True
    )
    transformers.logging.enable_progress_bar()
    if report["missing_keys"]:
        raise ModelError(
            f"transformers {transformers.__version__} does not load the detector's weights. "
            'Run: pip install "transformers==5.27.*"'
        )
    return detector


def _export(detector: Any, path: Path) -> None:
    import torch

    class Detector(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.detector = detector

        def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            scaled = (pixels.float() / 255 - torch.tensor(IMAGENET_MEAN)) / torch.tensor(IMAGENET_DEVIATION)
            found = self.detector(pixel_values=scaled.permute(2, 0, 1)[None])
            centres, sides = found.pred_boxes[0].split(2, dim=1)
            return found.logits[0].softmax(dim=1), torch.cat([centres - sides / 2, centres + sides / 2], dim=1)

    example = torch.zeros(96, 128, 3, dtype=torch.uint8)
    export_onnx(Detector(), example, path, ["probabilities", "edges"], {0: "height", 1: "width"})


def _quantise(exact: Path, path: Path) -> None:
    """The backbone is two thirds of the time, and loses nothing in int8."""
    import numpy as np
    import onnx
    import onnxruntime
    from onnxruntime.quantization import QuantType, quantize_static

    from scenelogic.perception.images import read_picture

    # This folds each normalisation into its convolution.
    options, folded = onnxruntime.SessionOptions(), exact.with_name("folded.onnx")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(folded), 4
    onnxruntime.InferenceSession(exact, options, ["CPUExecutionProvider"])
    layers = (node for node in onnx.load(folded).graph.node if node.op_type in ("Conv", "Relu", "Add", "MaxPool"))
    samples = ({"pixels": part} for part in np.split(np.asarray(read_picture(_SAMPLE).pixels), 3))
    quantize_static(
        folded,
        exact,
        SimpleNamespace(get_next=partial(next, samples, None)),
        nodes_to_quantize=[node.name for node in layers if "backbone" in node.name],
        activation_type=QuantType.QUInt8,
        per_channel=True,
        # Eight-bit weights overflow on processors without VNNI.
        reduce_range=True,
    )
    with replacing(path) as draft:
        draft.write_bytes(exact.read_bytes())
