"""The network for renders: each cell of a grid says whether an object's centre is near, and describes that object."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from scenelogic.perception.renders import HEIGHT, WIDTH

STRIDE = 8


def cell_centres() -> Tensor:
    """The pixel column and row of each cell, in reading order."""
    rows, columns = (torch.arange(side // STRIDE) for side in (HEIGHT, WIDTH))
    return (torch.cartesian_prod(rows, columns).flip(1) + 0.5) * STRIDE


def convolution(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(convolution(channels, channels), convolution(channels, channels)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.branch(features))


class RenderNetwork(nn.Module):
    """A small residual encoder and a top-down decoder. `counts` is the number of values of each attribute type."""

    def __init__(self, counts: Sequence[int]) -> None:
        super().__init__()
        self.counts = list(counts)
        self.fine = nn.Sequential(
            convolution(3, 16, 2), convolution(16, 32, 2), Residual(32), convolution(32, 64, 2), Residual(64)
        )
        self.middle = nn.Sequential(convolution(64, 128, 2), Residual(128), Residual(128))
        self.coarse = nn.Sequential(convolution(128, 160, 2), Residual(160))
        # Ground positions depend on where a cell is, and on the camera, which only the whole image reveals.
        self.place = nn.Linear(2, 64)
        self.context = nn.Sequential(nn.Linear(160, 160), nn.ReLU(), nn.Linear(160, 160))
        self.from_coarse = convolution(160, 128, side=1)
        self.from_middle = nn.Sequential(convolution(128, 128), convolution(128, 64, side=1))
        self.decoder = nn.Sequential(convolution(128, 96), convolution(96, 96))
        self.head = nn.Linear(96, 7 + sum(counts))
        nn.init.constant_(self.head.bias[:1], -4.0)
        self.register_buffer("cells", cell_centres(), persistent=False)
        self.register_buffer("size", torch.tensor([WIDTH, HEIGHT]), persistent=False)

    def forward(self, images: Tensor) -> list[Tensor]:
        """From RGB between 0 and 1 to each cell's presence logit, box edges in pixels, ground position and logits."""
        offsets = 2 * self.cells / self.size - 1
        fine = self.fine((images - 0.45) * 4)
        fine = fine + self.place(offsets).T.reshape(1, -1, HEIGHT // STRIDE, WIDTH // STRIDE).to(fine.dtype)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.context(coarse.mean((2, 3)))[..., None, None]
        middle = middle + nn.functional.interpolate(self.from_coarse(coarse), scale_factor=2)
        features = self.decoder(
            torch.cat([fine, nn.functional.interpolate(self.from_middle(middle), scale_factor=2)], 1)
        )
        # Half precision is too coarse for positions.
        with torch.autocast(images.device.type, enabled=False):
            outputs = self.head(features.flatten(2).transpose(1, 2).float())
        presence, edges, ground, *attributes = outputs.split([1, 4, 2, *self.counts], dim=2)
        rough_ground = torch.stack([4 * offsets[:, 0], -5 * offsets[:, 1]], dim=1)
        return [presence[..., 0], self.cells.repeat(1, 2) + 32 * edges, rough_ground + ground, *attributes]


class ShippedNetwork(nn.Module):
    """What is exported: one image as bytes in, probabilities and edges as shares of the image out."""

    def __init__(self, network: RenderNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> list[Tensor]:
        presence, edges, ground, *attributes = (row[0] for row in self.network(pixels.permute(2, 0, 1)[None] / 255))
        shares = edges / self.network.size.repeat(2)
        return [presence.sigmoid(), shares, ground, *(logits.softmax(dim=1) for logits in attributes)]
