"""Meshes, and the few ways in which all of them are made. y is up, and faces go anticlockwise."""

from dataclasses import dataclass, field, replace

import numpy as np

from .palette import shares

Vector = tuple[float, float, float] | np.ndarray
Paint = int | np.ndarray


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> np.ndarray:
    """Anticlockwise about z, then x, then y."""
    (cy, cp, cr), (sy, sp, sr) = np.cos([yaw, pitch, roll]), np.sin([yaw, pitch, roll])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return about_y @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]]) @ np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass
class Mesh:
    points: np.ndarray
    faces: np.ndarray
    uvs: np.ndarray
    colors: np.ndarray
    material: str
    alphas: np.ndarray | float = 1.0
    # In a level: "" for terrain, "-seen", or "thin" for what the camera goes through.
    role: str = ""
    # How far its surface may move when it is simplified. The usual is under a pixel, where that is drawn.
    tolerance: float = 0.06
    # Whether its border must meet that of another mesh, as the ground's does.
    has_neighbours: bool = False
    # In a skin: each joint's weight at each point.
    weights: dict[str, np.ndarray | float] = field(default_factory=dict)

    def put(self, at: Vector = (0, 0, 0), scale: Vector | float = 1, **angles: float) -> "Mesh":
        return replace(self, points=(self.points * scale) @ rotation(**angles).T + at)

    def but(self, **changes) -> "Mesh":
        return replace(self, **changes)

    def on(self, joint: str) -> "Mesh":
        return replace(self, weights={joint: 1.0})

    def only(self, kept: np.ndarray) -> "Mesh":
        """Some of its faces."""
        used, faces = np.unique(self.faces[kept], return_inverse=True)
        alphas = np.broadcast_to(self.alphas, len(self.points))[used]
        return self.but(points=self.points[used], faces=faces.reshape(-1, 3), uvs=self.uvs[used], colors=self.colors[used], alphas=alphas)

    def face_normals(self) -> np.ndarray:
        """Each is twice its face's area long."""
        a, b, c = self.points[self.faces].transpose(1, 0, 2)
        return np.cross(b - a, c - a)

    def normals(self) -> np.ndarray:
        """Smooth, and so across a seam too."""
        places, place_of = np.unique(self.points.round(4) + 0.0, axis=0, return_inverse=True)
        sums = np.zeros_like(places)
        np.add.at(sums, place_of.ravel()[self.faces], self.face_normals()[:, None])
        return unit(sums + (0, 1e-9, 0))[place_of.ravel()]


def put(meshes: list[Mesh], at: Vector = (0, 0, 0), scale: Vector | float = 1, **angles: float) -> list[Mesh]:
    return [mesh.put(at, scale, **angles) for mesh in meshes]


def as_role(role: str, meshes: list[Mesh]) -> list[Mesh]:
    return [mesh.but(role=role) for mesh in meshes]


def sheet(grid: np.ndarray, paint: Paint, material: str = "", tile: float | None = 3) -> Mesh:
    """Rows of points that go right, from the bottom row up. Its texture is `tile` wide, or else fits it once."""
    grid = np.asarray(grid, float)
    rows, columns, _ = grid.shape
    u = np.r_[0, np.linalg.norm(np.diff(grid, axis=1), axis=2).max(0).cumsum()]
    v = np.r_[0, np.linalg.norm(np.diff(grid, axis=0), axis=2).mean(1).cumsum()]
    if tile is None:
        u, v = u / u[-1], v / v[-1]
    else:
        is_closed = np.allclose(grid[:, 0], grid[:, -1])
        u, v = u / u[-1] * max(1, round(u[-1] / tile)) if is_closed else u / tile, v / tile
    firsts = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    faces = (firsts + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)
    colors = np.broadcast_to(shares(paint) if isinstance(paint, int) else paint, grid.shape).reshape(-1, 3)
    mesh = Mesh(grid.reshape(-1, 3), faces, np.stack(np.meshgrid(u, 1 - v), -1).reshape(-1, 2), colors, material)
    return mesh.but(faces=faces[np.linalg.norm(mesh.face_normals(), axis=1) > 1e-9])


def lathe(profile: list[tuple[float, float]], sides: int, paint: Paint, material: str = "", tile: float = 3) -> Mesh:
    """Turns radii and heights, from the bottom up, about y."""
    turns = np.linspace(0, 2 * np.pi, sides + 1)
    return sheet([[(radius * np.sin(turn), y, radius * np.cos(turn)) for turn in turns] for radius, y in profile], paint, material, tile)


def ball(at: Vector, radius: Vector | float, paint: Paint, material: str = "", sides: int = 8, lumps: float = 0) -> Mesh:
    profile = [(np.sin(turn), -np.cos(turn)) for turn in np.linspace(0, np.pi, sides * 2 // 3 + 1)]
    mesh = lathe(profile, sides, paint, material)
    x, y, z = mesh.points.T
    swell = 1 + lumps * np.sin(5 * x + at[0]) * np.sin(5 * y + 1 + at[1]) * np.cos(5 * z + at[2])
    return mesh.but(points=mesh.points * swell[:, None]).put(at, radius)


def tube(path: list[Vector], radii: list[float] | float, paint: Paint, material: str = "", sides: int = 6) -> Mesh:
    points = np.array(path, float)
    turns = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    across, rings = np.array([0.8, 0.1, 0.6]), []
    for point, along, radius in zip(points, unit(np.gradient(points, axis=0)), np.broadcast_to(radii, len(points))):
        # Each ring is the last one, tilted, so that the tube does not twist.
        across = unit(across - along * (across @ along))
        rings.append(point + radius * (across * np.cos(turns) + np.cross(along, across) * np.sin(turns)))
    return sheet(rings, paint, material, 1.5)


def quad(corner: Vector, right: Vector, up: Vector, paint: Paint, material: str = "", tile: float | None = 3) -> Mesh:
    """A large one has more points, to hold the light."""
    across, down = (np.linspace(0, 1, 2 + int(np.linalg.norm(side) / 1.7)) for side in (right, up))
    return sheet(corner + across[None, :, None] * right + down[:, None, None] * up, paint, material, tile)


def box(foot: Vector, size: Vector, paint: Paint, material: str = "", tile: float = 3) -> list[Mesh]:
    """It stands on `foot`."""
    x, y, z = np.diag(np.array(size, float))
    low = foot - x / 2 - z / 2
    faces = [(z, x, y), (x + z, -z, y), (x, -x, y), (0, z, y), (y + z, x, -z), (0, x, z)]
    return [quad(low + corner, right, up, paint, material, tile) for corner, right, up in faces]
