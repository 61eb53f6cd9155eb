"""Download SigLIP 2 and export it to int8 ONNX, once, so that later runs need no torch."""

from pathlib import Path
from typing import Any

from scenelogic.perception.export import export_from_hub, export_int8, export_words

REPOSITORY = "google/siglip2-base-patch16-224"
SIDE, PROMPT_TOKENS = 224, 64


def export_encoder(folder: Path) -> None:
    """Write the networks for patches, pooling and text, the word vectors and the tokenizer."""
    purpose = "Seeing more than a detector's classes in a photograph"
    export_from_hub(REPOSITORY, "1.5 GB", purpose, "SiglipModel", _export, folder)


def _export(model: Any, folder: Path) -> None:
    _export_vision(model.vision_model, folder)
    _export_text(model.text_model, folder)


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
    import torch

    def prompt(vectors: torch.Tensor) -> torch.Tensor:
        states = text.encoder(text.embeddings(inputs_embeds=vectors[None])).last_hidden_state
        return torch.nn.functional.normalize(text.head(text.final_layer_norm(states)[:, -1]), dim=1)[0]

    table = text.embeddings.token_embedding.weight.detach()
    export_words(table, folder)
    text.embeddings.token_embedding = None
    export_int8(text, prompt, table[:PROMPT_TOKENS], folder / "text.onnx")
