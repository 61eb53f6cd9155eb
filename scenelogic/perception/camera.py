"""Boxes for CLEVR scenes, which record none: recover the camera, then project each solid through it."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

# The official camera: a 35 mm lens on a 32 mm sensor, always aimed at the origin from somewhere near this place.
FOCAL_LENGTH = 35 / 32
HOME = (7.48, -6.51, 5.34)


def project(points: Points, camera: Points, size: tuple[int, int]) -> Points:
    """Each point's pixel column, pixel row and depth, as in a scene's `pixel_coords`.

    >>> project(np.zeros((1, 3)), np.array([3.0, 0.0, 4.0]), (480, 320)).round().tolist()
    [[240.0, 160.0, 5.0]]
    """
    forward = -camera / np.linalg.norm(camera)
    right = np.cross(forward, (0, 0, 1))
    right = right / np.linalg.norm(right)
    seen = (points - camera) @ np.stack([right, np.cross(forward, right), forward]).T
    pixels = np.array(size) / 2 + FOCAL_LENGTH * size[0] * seen[:, :2] / seen[:, 2:]
    return np.hstack([pixels, seen[:, 2:]])


def locate_camera(centres: Points, pixel_coords: Points, size: tuple[int, int]) -> Points:
    """Where the camera stood, by Gauss-Newton steps. Depths are exact but pixels rounded, so depths weigh more."""

    def errors(camera: Points) -> Points:
        return ((project(centres, camera, size) - pixel_coords) * (1, 1, 100)).ravel()

    camera = np.array(HOME)
    for _ in range(4):
        error = errors(camera)
        slopes = np.stack([errors(camera + nudge) - error for nudge in np.eye(3) * 1e-4], axis=1) / 1e-4
        camera = camera - np.linalg.lstsq(slopes, error, rcond=None)[0]
    return camera


def outline(shape: str, centre: Points, rotation: float) -> Points:
    """Points on the surface of a solid that rests on the ground. An unknown shape is taken to be round."""
    # The official generator applies its `rotation` in radians, although the values run to 360.
    turns = rotation + np.linspace(0, 2 * np.pi, 24, endpoint=False)
    if shape == "cube":
        # The corners are bevelled, so they stop short of the square root of two.
        turns, rings = turns[3::6], [(1.36, -1.0), (1.36, 1.0)]
    elif shape == "cylinder":
        rings = [(1.0, -1.0), (1.0, 1.0)]
    else:
        rings = [(np.cos(tilt), np.sin(tilt)) for tilt in np.linspace(-1.5, 1.5, 13)]
    unit = [np.stack([r * np.cos(turns), r * np.sin(turns), np.full_like(turns, z)], axis=1) for r, z in rings]
    return np.asarray(centre + centre[2] * np.vstack(unit))
