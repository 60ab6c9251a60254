"""Bakes the sun, its shadows and the open sky into the colours of vertices."""

import numpy as np

from .palette import SKYLIGHT, SUN, SUNLIGHT
from .scene import CUTOUTS
from .shapes import Mesh, unit

CELL = 0.4
LOW, HIGH = np.array([-84, -4, -64]), np.array([64, 36, 64])


class Daylight:
    """Knows which cells of space have something in them."""

    def __init__(self, meshes: list[Mesh]) -> None:
        self.filled = np.zeros(((HIGH - LOW) / CELL).astype(int), bool)
        corners = np.concatenate([mesh.points[mesh.faces] for mesh in meshes if mesh.material not in ("flowers", "fringe")])
        steps = 9
        for first in range(steps + 1):
            for second in range(steps + 1 - first):
                weights = np.array([first, second, steps - first - second]) / steps
                self.filled[self.cells(weights @ corners)] = True
        # Whatever lies outside has been put in the outermost cells.
        self.filled[[0, -1]] = self.filled[:, [0, -1]] = self.filled[:, :, [0, -1]] = False

    def cells(self, points: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple(np.clip(((points - LOW) / CELL).astype(int), 0, np.array(self.filled.shape) - 1).T)

    def is_clear(self, starts: np.ndarray, ways: np.ndarray, reach: float) -> np.ndarray:
        return ~np.any([self.filled[self.cells(starts + ways * distance)] for distance in np.arange(0.3, reach, 0.3)], 0)

    def lit(self, meshes: list[Mesh], has_shadows: bool = True) -> list[Mesh]:
        points = np.concatenate([mesh.points for mesh in meshes])
        # Leaves let the light through, and so are lit as the ground is.
        normals = np.concatenate([mesh.points * 0 + (0, 1, 0) if mesh.material in CUTOUTS else mesh.normals() for mesh in meshes])
        sunny = open_sky = np.ones(len(points))
        if has_shadows:
            rng, starts = np.random.default_rng(1), points + normals * 1.5 * CELL
            sunny = np.mean([self.is_clear(starts, SUN + blur, 30) for blur in rng.normal(0, 0.05, (6, 3))], 0)
            open_sky = np.mean([self.is_clear(starts, unit(normals * 1.3 + way), 3) for way in unit(rng.normal(size=(20, 3)))], 0)
        facing = np.clip(normals @ SUN * 0.95 + 0.2, 0, 1)
        light = SKYLIGHT * (0.66 + 0.36 * open_sky + 0.04 * normals[:, 1])[:, None] + SUNLIGHT * (sunny * facing)[:, None]
        parts = np.split(light, np.cumsum([len(mesh.points) for mesh in meshes]))
        return [mesh.but(colors=mesh.colors * part) for mesh, part in zip(meshes, parts)]
