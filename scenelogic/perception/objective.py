"""What the render network learns from: varied copies of each image, and the loss on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from scenelogic.perception.network import STRIDE
from scenelogic.perception.renders import TYPES

# A cell this near a centre must report it. Up to the second distance it may, and then it must describe it well.
AT_CENTRE, NEAR_CENTRE = 1.0 * STRIDE, 1.6 * STRIDE


@dataclass(frozen=True)
class Batch:
    """Rows of a TrainingSet, with images as RGB between 0 and 1. `colored` is false where colour was taken away."""

    images: Tensor
    real: Tensor
    geometry: Tensor
    values: Tensor
    colored: Tensor


def vary(pixels: Tensor, real: Tensor, geometry: Tensor, values: Tensor, size: Tensor) -> Batch:
    """Mirror, zoom, shift and relight each image at random, on the device that holds it."""

    def uniform(spread: float, *shape: int) -> Tensor:
        return (2 * torch.rand(len(pixels), *shape, device=pixels.device) - 1) * spread

    def chance(share: float, *shape: int) -> Tensor:
        return torch.rand(len(pixels), *shape, device=pixels.device) < share

    images = pixels.permute(0, 3, 1, 2) / 255
    # Resampling blurs, so some images move by whole pixels only and stay as sharp as they will be in use.
    zoom, mirror = 1 + uniform(0.08) * chance(0.6), torch.where(chance(0.5), -1.0, 1.0)
    scale, shift = torch.stack([zoom * mirror, zoom], dim=1), uniform(12, 2).round()
    inverse = torch.cat([torch.diag_embed(1 / scale), (-2 * shift / size / scale)[..., None]], dim=2)
    grid = functional.affine_grid(inverse, list(images.shape), align_corners=False)
    images = functional.grid_sample(images, grid, padding_mode="border", align_corners=False)
    points = (geometry[:, :, :3] - size / 2) * scale[:, None, None] + size / 2 + shift[:, None, None]
    ground = geometry[:, :, 3:] * scale.sign()[:, None, None]
    centres = torch.minimum(points[:, :, :1].clamp(min=STRIDE / 2), size - STRIDE / 2)
    geometry = torch.cat([centres, points[:, :, 1:].sort(dim=2).values, ground], dim=2)

    colored = chance(0.96)
    grey = 0.299 * images[:, :1] + 0.587 * images[:, 1:2] + 0.114 * images[:, 2:]
    images = grey + (images - grey) * (1 + uniform(0.15, 1, 1, 1))
    images = images * (1 + uniform(0.12, 1, 1, 1) + uniform(0.03, 3, 1, 1)) + uniform(0.03, 1, 1, 1)
    images = images + torch.randn_like(images) * uniform(0.02, 1, 1, 1) * chance(0.5, 1, 1, 1)
    images = torch.where(colored[:, None, None, None], images, grey).clamp(0, 1)
    return Batch(images.contiguous(memory_format=torch.channels_last), real, geometry, values, colored)


def loss(outputs: Sequence[Tensor], batch: Batch, cells: Tensor) -> Tensor:
    """How far the cells are from reporting and describing the object whose centre is nearest to each."""
    presence, edges, ground, *attributes = outputs
    distances = (cells[None, :, None] - batch.geometry[:, None, :, 0]).norm(dim=3)
    distance, nearest = distances.masked_fill(~batch.real[:, None], torch.inf).min(dim=2)
    rows = torch.arange(len(nearest), device=nearest.device)[:, None]
    geometry, values = batch.geometry[rows, nearest], batch.values[rows, nearest]
    at_centre, near = distance < AT_CENTRE, distance < NEAR_CENTRE

    missed = functional.binary_cross_entropy_with_logits(presence, at_centre.float(), reduction="none")
    total = 2 * (missed * (at_centre | ~near)).sum() / at_centre.sum()

    errors = (edges - geometry[:, :, 1:3].flatten(2)).abs().mean(dim=2) / STRIDE
    # Relations depend only on differences, so an error that all objects of an image share counts for less.
    misplaced = ground - geometry[:, :, 3]
    shared = (misplaced * near[..., None]).sum(dim=1, keepdim=True) / near.sum(dim=1)[:, None, None]
    errors = errors + (misplaced - shared).abs().sum(dim=2) + 0.2 * misplaced.abs().sum(dim=2)
    for index, (kind, logits) in enumerate(zip(TYPES, attributes, strict=True)):
        wrong = -logits.log_softmax(dim=2).gather(2, values[..., index, None])[..., 0]
        errors = errors + (wrong * batch.colored[:, None] if kind == "color" else wrong)
    return total + (errors * near).sum() / near.sum()
