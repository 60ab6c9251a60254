"""The ground, the cliffs and the sea. The sea is at y = 0, and north is -z."""

from dataclasses import dataclass

import numpy as np

from .palette import CLIFF, DEEP, GRASS, LUSH, MEADOW, PATH, SAND, SHALLOWS, WET_SAND, WHITE, blend, ease
from .shapes import Mesh, sheet

ISLET = (-67, 14)
POND = (-13, -4)

# Below this the water hides its bed.
DEEPEST = -2.2
# Below this it is all one colour.
DARKEST = -4

PATHS = [
    [(0, 40), (0, 22)],
    [(-2, 28), (-14, 29), (-26, 22), (-42, 14)],
    [(0, 28), (11, 28)],
    [(0, 12), (1, 4), (8, 1), (15, -7), (21, -9)],
    [(1, 4), (-7, -2)],
    [(30, -10), (36, -9), (38, -17)],
    [(5, -18), (1, -13), (-6, -10)],
]


def ripple(x: np.ndarray, z: np.ndarray, size: float) -> np.ndarray:
    """Smooth, and from -1 to 1."""
    x, z = x / size, z / size
    return (np.sin(x + 1.7 * np.sin(0.7 * z)) + np.sin(1.3 * z + 2 + 1.3 * np.sin(0.9 * x))) / 2


def height(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    turn = np.arctan2(z, x)
    coast = 45 + 4 * np.sin(2 * turn + 1) + 3 * np.sin(3 * turn) + 1.5 * np.sin(7 * turn + 2)
    inland = np.maximum(coast - np.hypot(x, z), 8 + ripple(x, z, 3) - np.hypot(x - ISLET[0], z - ISLET[1]))
    knolls = (1 + ripple(x, z, 5)) * ease(7, 16, inland) * ease(18, 30, np.hypot(x, z - 26))
    return np.minimum(inland, 0) * 0.3 + 1.5 * np.sin(np.clip(inland / 10, 0, 1) * np.pi / 2) + 0.8 * knolls


def from_paths(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    point, distances = x + 1j * z, []
    for path in PATHS:
        for start, end in zip(map(lambda at: complex(*at), path), map(lambda at: complex(*at), path[1:])):
            distances.append(abs(point - start - (end - start) * np.clip(((point - start) / (end - start)).real, 0, 1)))
    return np.min(distances, 0)


def turf(grid: np.ndarray) -> Mesh:
    x, y, z = grid.transpose(2, 0, 1)
    colors = blend(blend(GRASS, LUSH, ease(0, 0.9, ripple(x, z, 3.1))), MEADOW, ease(0.1, 1, ripple(z, x, 4.3)))
    colors = blend(colors, PATH, ease(1.9, 1.1, from_paths(x, z) + 0.3 * ripple(x, z, 0.9)))
    colors = blend(colors, SAND, ease(1.2, 1.0, y + 0.12 * ripple(x, z, 1.3)))
    mesh = sheet(grid, blend(colors, WET_SAND, ease(0.3, 0, y)), "turf")
    return mesh.but(uvs=mesh.points[:, ::2] / 4, tolerance=0.25, has_neighbours=True)


def lowland(mesas: list["Mesa"]) -> Mesh:
    x, z = np.meshgrid(np.arange(-96, 72.1, 1.2), np.arange(72, -72.1, -1.2))
    mesh = turf(np.stack([x, height(x, z), z], -1))
    x, y, z = mesh.points.T
    is_seen = (y > DEEPEST) & ~np.any([mesa.inside(x, z) > 1 for mesa in mesas], 0)
    return mesh.only(is_seen[mesh.faces].any(1))


def sea_squares(x: int, z: int, side: int) -> list[tuple[int, int, int]]:
    """Cuts a square up where the water changes over it, and most finely where it is clear."""
    steps = np.arange(0, side + 1, 2)
    shallowest = height(*np.meshgrid(x + steps, z + steps)).max()
    if side == 2 or shallowest <= (DEEPEST if side == 4 else DARKEST):
        return [(x, z, side)]
    part = 8 if side == 24 else side // 2
    starts = range(0, side, part)
    return [square for u in starts for v in starts for square in sea_squares(x + u, z + v, part)]


def sea_triangles() -> np.ndarray:
    """A square beside smaller ones is a fan through their corners, so that no crack opens between them."""
    squares = [square for x in range(-288, 288, 24) for z in range(-288, 288, 24) for square in sea_squares(x, z, 24)]
    corners = {(x + u, z + v) for x, z, side in squares for u in (0, side) for v in (0, side)}
    triangles = []
    for x, z, side in squares:
        out, back = range(0, side, 2), range(side, 0, -2)
        border = [(u, side) for u in out] + [(side, v) for v in back] + [(u, 0) for u in back] + [(0, v) for v in out]
        ring = [(x + u, z + v) for u, v in border if (x + u, z + v) in corners]
        if len(ring) == 4:
            triangles += [ring[:3], [ring[0], *ring[2:]]]
        else:
            triangles += [[(x + side / 2, z + side / 2), *pair] for pair in zip(ring, ring[1:] + ring[:1])]
    return np.array(triangles, float)


def sea() -> list[Mesh]:
    """Clear water near the shore, dark water around that, and the open sea, which reaches into the fog."""
    triangles = sea_triangles()
    places, faces = np.unique(triangles.reshape(-1, 2), axis=0, return_inverse=True)
    (x, z), faces = places.T, faces.reshape(-1, 3)
    bed = height(x, z)
    colors = blend(blend(SHALLOWS, DEEP, ease(-0.6, DARKEST, bed)), WHITE, ease(-0.45, -0.05, bed))
    alphas = np.maximum(0.55 + 0.45 * ease(-0.5, DEEPEST + 0.2, bed), 0.85 * ease(-0.4, 0, bed))
    mesh = Mesh(np.c_[x, 0 * x, z], faces, places / 8, colors, "sea").but(alphas=alphas)
    is_clear, is_wet = bed[faces].max(1) > DEEPEST, bed[faces].min(1) < 0.1
    is_open = np.ptp(triangles, axis=1).max(1) == 24
    return [mesh.only(is_clear & is_wet).but(material="shallows"), mesh.only(~is_clear & ~is_open), mesh.only(is_open)]


@dataclass
class Mesa:
    x: float
    z: float
    radius: float
    foot: float
    top: float

    def rim(self, turn: np.ndarray) -> np.ndarray:
        return self.radius + min(0.5, self.radius / 14) * (np.sin(5 * turn + self.x) + 0.7 * np.sin(9 * turn + self.z))

    def inside(self, x: np.ndarray, z: np.ndarray) -> np.ndarray:
        """How far a point is within its rim."""
        return self.rim(np.arctan2(x - self.x, z - self.z)) - np.hypot(x - self.x, z - self.z)

    def height(self, x: np.ndarray, z: np.ndarray) -> np.ndarray:
        return self.top - 0.7 * ease(5, 2.5, np.hypot(x - POND[0], z - POND[1])) * (self.top < 8)

    def meshes(self, step: float = 1.25) -> list[Mesh]:
        turns = np.linspace(0, 2 * np.pi, max(12, round(2 * np.pi * self.radius / step)) + 1)

        def ring(radius: np.ndarray, y: float) -> np.ndarray:
            return np.c_[self.x + radius * np.sin(turns), y + 0 * turns, self.z + radius * np.cos(turns)]

        rim = self.rim(turns)
        top = np.array([ring(rim * share, 0) for share in np.linspace(1, 0, 2 + int(self.radius / step))])
        top[..., 1] = self.height(top[..., 0], top[..., 2])
        rings = []
        for y in np.linspace(self.foot - 1, self.top, 2 + int((self.top - self.foot) / step)):
            below = (self.top - y) / (self.top - self.foot)
            x, _, z = ring(rim, y).T
            rings.append(ring(rim + 0.9 * below**2 + ease(0, 0.3, below) * (0.35 * ripple(x + 2 * y, z - y, 0.8) - 0.3), y))
        wall = np.array(rings)
        strata = blend(CLIFF, 0xD08068, ease(-0.6, 0.9, np.sin(1.9 * wall[..., 1] + ripple(wall[..., 0], wall[..., 2], 4))))
        fringe = sheet([ring(rim + 0.22, self.top - 0.95), ring(rim + 0.25, self.top - 0.25), ring(rim, self.top)], GRASS, "fringe")
        # The picture's top and bottom must not wrap round into each other.
        fringe.uvs[:, 1] = np.repeat([0.97, 0.3, 0.06], len(turns))
        return [turf(top), sheet(wall, strata, "rock", 5).but(tolerance=0.2, has_neighbours=True), fringe.but(role="-seen")]
