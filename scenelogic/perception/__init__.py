"""Pixels to a Scene: the instances in an image, with scored facts about each.

The libraries for images and networks are imported only when a result is not in the cache.
"""

from scenelogic.perception.estimator import Estimator
from scenelogic.perception.perceiver import perceive

__all__ = ["Estimator", "perceive"]
