"""Download SigLIP 2 and export it to int8 ONNX, once, so that later runs need no torch."""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

from scenelogic.errors import ModelError, needs_extra
from scenelogic.files import replacing
from scenelogic.perception.export import export_int8, quiet_libraries

REPOSITORY = "google/siglip2-base-patch16-224"
SIDE, PROMPT_TOKENS = 224, 64


def export_encoder(folder: Path) -> None:
    """Write the networks for patches, pooling and text, the word vectors and the tokenizer."""
    with needs_extra("photo", "Seeing more than a detector's classes in a photograph"), quiet_libraries():
        import onnx_ir  # noqa: F401  The quantiser needs it, and failing now spares the download.
        import transformers
        from huggingface_hub import snapshot_download

        print(f"Fetching {REPOSITORY} (1.5 GB) and exporting it to {folder}. This happens once.", file=sys.stderr)
        try:
            source = snapshot_download(REPOSITORY, allow_patterns=["config.json", "tokenizer.json", "*.safetensors"])
            model = transformers.SiglipModel.from_pretrained(source, attn_implementation="eager", use_safetensors=True)
        except Exception as error:  # The Hub client lets the errors of its HTTP library through.
            raise ModelError(
                f"Cannot download {REPOSITORY} from huggingface.co, and it is not cached. Connect to the network "
                f"and run this again, or copy the folder {folder.name} from a machine that has it to {folder.parent}."
            ) from error
        try:
            _export_vision(model.vision_model, folder)
            _export_text(model.text_model, folder)
            with replacing(folder / "tokenizer.json") as draft:
                shutil.copyfile(Path(source, "tokenizer.json"), draft)
        except OSError as error:
            raise ModelError(
                f"Cannot write to {folder}: {error.strerror}. Set SCENELOGIC_CACHE to a folder with 1 GB free."
            ) from error


def _export_vision(vision: Any, folder: Path) -> None:
    """The pooling head is split where it averages, so that any set of patches can be averaged in its place."""
    import torch

    head = vision.head

    def patches(pixels: torch.Tensor) -> torch.Tensor:
        scaled = pixels.float().permute(2, 0, 1)[None] / 127.5 - 1
        states = vision.post_layernorm(vision.encoder(vision.embeddings(scaled)).last_hidden_state)
        attended = head.attention(head.probe, states, states)[0]
        weight, bias = head.attention.in_proj_weight.chunk(3)[2], head.attention.in_proj_bias.chunk(3)[2]
        values = head.attention.out_proj(torch.nn.functional.linear(states, weight, bias))
        return torch.cat([attended, values], dim=1)[0]

    def pooling(means: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize((means + head.mlp(head.layernorm(means[None]))[0]), dim=1)

    export_int8(vision, patches, torch.zeros(SIDE, SIDE, 3, dtype=torch.uint8), folder / "patches.onnx")
    export_int8(head, pooling, torch.zeros(2, head.probe.shape[-1]), folder / "pooling.onnx", {0: "regions"})


def _export_text(text: Any, folder: Path) -> None:
    """The word vectors are two thirds of the weights. Kept apart, only the rows in use are ever read."""
    import torch

    def prompt(vectors: torch.Tensor) -> torch.Tensor:
        states = text.encoder(text.embeddings(inputs_embeds=vectors[None])).last_hidden_state
        return torch.nn.functional.normalize(text.head(text.final_layer_norm(states)[:, -1]), dim=1)[0]

    table = text.embeddings.token_embedding.weight.detach()
    with replacing(folder / "words.npy") as draft, draft.open("wb") as file:
        np.save(file, table.half().numpy())
    text.embeddings.token_embedding = None
    export_int8(text, prompt, table[:PROMPT_TOKENS], folder / "text.onnx")
