"""Train a property classifier from a folder of crops for each value."""

from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from scenelogic.errors import ScenelogicError, SourceError
from scenelogic.files import content_hash, replacing
from scenelogic.perception.arrays import Floats, stored
from scenelogic.perception.classifier import Classifier, crop_features
from scenelogic.perception.images import read_picture
from scenelogic.perception.networks.catalogue import SIGLIP
from scenelogic.perception.regions.calibration import softmax
from scenelogic.perception.regions.encoder import NAME

_LEAST_CROPS, _FOLDS = 3, 3
_STEPS, _RATE, _MOMENTUM, _DECAY = 400, 0.5, 0.9, 1e-3


def train_classifier(crops: Path, type_: str, out: Path) -> float:
    """Write the classifier to `out`, and return its accuracy on held-out crops. Each subfolder is named for a value."""
    if out.suffix != ".json" or not type_.strip():
        raise ScenelogicError("Give a --type such as 'stackability', and an --out that ends in .json.")
    files = _crops_by_value(crops)
    paths = [path for listed in files.values() for path in listed]
    features = np.stack([_features(path) for path in tqdm(paths, unit="crop", disable=None, leave=False)])
    targets = np.repeat(np.arange(len(files)), [len(listed) for listed in files.values()])
    rows, folds = np.column_stack([features, np.ones(len(paths))]), np.arange(len(paths)) % _FOLDS
    right = 0
    for held in (folds == fold for fold in range(_FOLDS)):
        right += int(((rows[held] @ _fit(features[~held], targets[~held]).T).argmax(axis=1) == targets[held]).sum())
    classifier = Classifier(NAME, type_.strip(), list(files), _fit(features, targets).astype(float).round(4).tolist())
    try:
        with replacing(out) as draft:
            draft.write_bytes(msgspec.json.encode(classifier))
    except OSError as error:
        raise ScenelogicError(f"Cannot write {out}: {error.strerror}.") from error
    return right / len(paths)


def _crops_by_value(crops: Path) -> dict[str, list[Path]]:
    folders = sorted(folder for folder in crops.glob("[!.]*") if folder.is_dir())
    files = {folder.name: sorted(path for path in folder.glob("[!.]*") if path.is_file()) for folder in folders}
    if len(files) < 2 or min(map(len, files.values())) < _LEAST_CROPS:
        raise SourceError(
            f"{crops} needs a folder for each of at least two values, such as {crops / 'ripe'} and {crops / 'unripe'}, "
            f"with at least {_LEAST_CROPS} images in each."
        )
    return files


def _features(path: Path) -> Floats:
    return stored(SIGLIP, (content_hash(path), "crop"), lambda: crop_features(read_picture(path).pixels))


def _fit(features: Floats, targets: NDArray[np.int64]) -> Floats:
    """Gradient descent on centred features of unit spread, with every value weighing the same however few its crops."""
    mean = features.mean(axis=0)
    spread = max(float(np.linalg.norm(features - mean, axis=1).mean()), 1e-3)
    rows = np.column_stack([(features - mean) / spread, np.ones(len(features))])
    counts = np.bincount(targets)
    truth, importance = np.eye(len(counts))[targets], 1 / (counts[targets] * len(counts))
    weights, velocity = np.zeros((2, len(counts), rows.shape[1]))
    for _ in range(_STEPS):
        errors = (softmax(rows @ weights.T) - truth) * importance[:, None]
        velocity = _MOMENTUM * velocity - _RATE * (errors.T @ rows + _DECAY * weights)
        weights = weights + velocity
    scaled = weights[:, :-1] / spread
    return np.column_stack([scaled, weights[:, -1] - scaled @ mean]).astype(np.float32)
