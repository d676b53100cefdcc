"""Drawing cups, saucers and pegs. They are no part of the ground, so that they can be dragged."""

from collections.abc import Iterable

from sandbox.art.obstacles import (
    OBSTACLE_SHADOW_SPREAD,
    in_drawing_order,
    obstacle_image,
    obstacle_shadow,
)
from sandbox.model.table import Obstacle
from sandbox.window.layer import Sprite, picture_size
from sandbox.window.layout import Rect
from sandbox.window.table.marks import Marker


def draw_obstacles(marker: Marker, obstacles: Iterable[Obstacle], alpha: float = 1.0) -> None:
    """Faint ones, with an `alpha` below 1, cast no shadow."""
    layer = marker.layer
    for obstacle in in_drawing_order(obstacles):
        centre, size = marker.at(obstacle.centre), obstacle.diameter * marker.scale
        if alpha == 1:
            spread = OBSTACLE_SHADOW_SPREAD * size
            shadow = Sprite(obstacle_shadow, (obstacle.kind,))
            layer.picture(Rect.around(centre, spread, spread), shadow)
        body = Sprite(obstacle_image, (obstacle.kind, picture_size(size * layer.scale)))
        layer.picture(Rect.around(centre, size, size), body, alpha=alpha)
