"""Download SmolVLM and export it to int8 ONNX, once, so that later guesses need no torch."""

from pathlib import Path
from typing import Any

from scenelogic.perception.export import export_from_hub, export_int8, export_words

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SIDE = 512


def export_guesser(folder: Path) -> None:
    """Write the networks for pixels and text, the word vectors and the tokenizer."""
    export_from_hub(SMOLVLM, "0.5 GB", "A model's guess", "Idefics3ForConditionalGeneration", _export, folder)


def _export(model: Any, folder: Path) -> None:
    _export_vision(model.model, folder)
    _export_text(model, folder)


def _export_vision(model: Any, folder: Path) -> None:
    import torch

    vision = model.vision_model

    def states(pixels: torch.Tensor) -> Any:
        patches = vision.embeddings.patch_embedding(pixels.float().permute(2, 0, 1)[None] / 127.5 - 1)
        placed = patches.flatten(2).transpose(1, 2) + vision.embeddings.position_embedding.weight
        return model.connector(vision.post_layernorm(vision.encoder(placed).last_hidden_state))[0]

    owner = torch.nn.ModuleList([vision, model.connector])
    export_int8(owner, states, torch.zeros(SIDE, SIDE, 3, dtype=torch.uint8), folder / "pixels.onnx")
    del model.vision_model


def _export_text(model: Any, folder: Path) -> None:
    """An answer is a few tokens, so the whole prompt is read again for each, and there is no state to keep."""
    import torch

    text = model.model.text_model

    def following(vectors: torch.Tensor) -> Any:
        states, places = vectors[None], torch.arange(vectors.shape[0])
        mask = -1e9 * (places[None] > places[:, None]).float()[None, None]
        rotation = text.rotary_emb(states, places[None])
        for layer in text.layers:
            states = layer(states, attention_mask=mask, position_embeddings=rotation)
        return model.lm_head(text.norm(states[:, -1:]))[0, 0]

    table = text.embed_tokens.weight.detach()
    export_words(table, folder)
    text.embed_tokens = None
    export_int8(torch.nn.ModuleList([text, model.lm_head]), following, table[:8], folder / "text.onnx", {0: "tokens"})
