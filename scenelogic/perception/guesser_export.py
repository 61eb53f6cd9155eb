"""Download SmolVLM and export it to int8 ONNX, once, so that later guesses need no torch."""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

from scenelogic.errors import ModelError, needs_extra
from scenelogic.files import replacing
from scenelogic.perception.export import export_int8, quiet_libraries

SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
SIDE = 512


def export_guesser(folder: Path) -> None:
    """Write the networks for pixels and text, the word vectors and the tokenizer."""
    with needs_extra("photo", "A model's guess"), quiet_libraries():
        import onnx_ir  # noqa: F401  The quantiser needs it, and failing now spares the download.
        import torch
        import transformers
        from huggingface_hub import snapshot_download

        print(f"Fetching {SMOLVLM} (0.5 GB) and exporting it to {folder}. This happens once.", file=sys.stderr)
        transformers.logging.disable_progress_bar()
        try:
            source = snapshot_download(SMOLVLM, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"])
            model = transformers.Idefics3ForConditionalGeneration.from_pretrained(
                source, dtype=torch.float32, attn_implementation="eager", use_safetensors=True
            )
        except Exception as error:  # The Hub client lets the errors of its HTTP library through.
            raise ModelError(
                f"Cannot download {SMOLVLM} from huggingface.co, and it is not cached. Connect to the network and "
                f"run this again, or copy the folder {folder.name} from a machine that has it to {folder.parent}."
            ) from error
        finally:
            transformers.logging.enable_progress_bar()
        try:
            _export_vision(model.model, folder)
            _export_text(model, folder)
            with replacing(folder / "tokenizer.json") as draft:
                shutil.copyfile(Path(source, "tokenizer.json"), draft)
        except OSError as error:
            raise ModelError(
                f"Cannot write to {folder}: {error.strerror}. Set SCENELOGIC_CACHE to a folder with 1 GB free."
            ) from error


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
    with replacing(folder / "words.npy") as draft, draft.open("wb") as file:
        np.save(file, table.half().numpy())
    text.embed_tokens = None
    export_int8(torch.nn.ModuleList([text, model.lm_head]), following, table[:8], folder / "text.onnx", {0: "tokens"})
