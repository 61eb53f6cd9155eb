"""Train a mapper from start to finish."""

import gzip
from pathlib import Path

import msgspec
from tqdm import tqdm

from scenelogic.errors import ModelError, needs_extra
from scenelogic.files import read_json, replacing
from scenelogic.mapper.fingerprints import fingerprint, save_seen
from scenelogic.mapper.training.corpus import real_pairs
from scenelogic.mapper.training.mixture import Recipe, sources
from scenelogic.mapper.training.outline import Pair


class Corpus(msgspec.Struct):
    """Real pairs by source. One question in 32 is kept out of training, chosen by its fingerprint."""

    training: dict[str, list[Pair]] = {}
    validation: dict[str, list[Pair]] = {}
    seen: dict[str, list[bytes]] = {}


def prepare_corpus(data: Path, cache: Path) -> Corpus:
    if cache.exists():
        return read_json(cache, Corpus, "a prepared corpus")
    corpus = Corpus()
    for source, text, pair in tqdm(real_pairs(data), desc="Aligning", unit="question", mininterval=5):
        if pair:
            mark = fingerprint(text)
            (corpus.training if mark[0] % 32 else corpus.validation).setdefault(source, []).append(pair)
            if mark[0] % 32:
                corpus.seen.setdefault(source, []).append(mark)
    with replacing(cache) as draft:
        draft.write_bytes(gzip.compress(msgspec.json.encode(corpus)))
    return corpus


def train_mapper(data: Path, out: Path, recipe: Recipe) -> None:
    """Write a model to `out`, which `--mapper` loads. Run again with the same folder, it resumes."""
    with needs_extra("train", "Training"):
        from huggingface_hub import snapshot_download

        from scenelogic.mapper.training.export import export
        from scenelogic.mapper.training.fitting import fit
        from scenelogic.mapper.training.network import ENCODER
    try:
        (work := out / "training").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ModelError(f"{out}: {error.strerror}. Choose another --out folder.") from None
    corpus = prepare_corpus(data, work / "corpus.json.gz")
    try:
        encoder = Path(snapshot_download(ENCODER, allow_patterns=["model.safetensors", "vocab.txt"]))
    except OSError:
        raise ModelError(f"{ENCODER} could not be downloaded from huggingface.co. Check the network.") from None
    network = fit(corpus.training, recipe, encoder, work / "checkpoint.safetensors")
    export(network, recipe, encoder / "vocab.txt", out)
    save_seen(out, (mark for source in sources(recipe) for mark in corpus.seen.get(source, ())))
