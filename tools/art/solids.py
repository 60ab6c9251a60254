"""Renders simple solids as isometric pixel art. A cell is 32 units square, and z is up, in pixels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from kit import mix, outlined, rgb

Points = np.ndarray  # x, y and z, each an array
Distance = Callable[[Points], np.ndarray]
Paint = int | Callable[[Points], np.ndarray]
Vector = tuple[float, float, float]

SUN = np.array([-0.15, 0.6, 0.78])
SHADOW, SUNLIGHT, INK = 0x2A2450, 0xFFF0C0, 0x241C38


@dataclass
class Solid:
    distance: Distance
    paint: Paint
    glows: bool = False


def offsets(points: Points, middle: Vector) -> Points:
    return points - np.array(middle)[:, None]


def ball(middle: Vector, radius: float, paint: Paint, tall: float = 1.15, glows: bool = False) -> Solid:
    squeeze = np.array([1, 1, tall])[:, None]
    return Solid(lambda p: (np.linalg.norm(offsets(p, middle) / squeeze, axis=0) - radius) * min(tall, 1), paint, glows)


def box(middle: Vector, half: Vector, paint: Paint, glows: bool = False) -> Solid:
    return Solid(lambda p: (np.abs(offsets(p, middle)) - np.array(half)[:, None]).max(axis=0), paint, glows)


def cone(foot: Vector, height: float, lower: float, upper: float, paint: Paint, glows: bool = False) -> Solid:
    def distance(points: Points) -> np.ndarray:
        x, y, z = offsets(points, foot)
        side = (np.hypot(x, y) - lower - (upper - lower) * z / height) / np.hypot(1, (upper - lower) / height)
        return np.maximum(side, np.maximum(-z, z - height))

    return Solid(distance, paint, glows)


def gable(foot: Vector, length: float, width: float, height: float, paint: Paint) -> Solid:
    """A roof whose ridge runs along x. The length and the width are from its middle."""

    def distance(points: Points) -> np.ndarray:
        x, y, z = offsets(points, foot)
        slope = (np.abs(y) * height + (z - height) * width) / np.hypot(height, width)
        return np.maximum(slope, np.maximum(-z, np.abs(x) - length))

    return Solid(distance, paint)


def speckle(points: Points, size: Vector, colors: list[int]) -> np.ndarray:
    """Gives each block of space one of the colours, as if at random."""
    x, y, z = np.floor((points + 0.3) / np.array(size)[:, None])
    return np.array(colors)[(np.sin(x * 12.99 + y * 78.23 + z * 37.72) * 43758.5 % 1 * len(colors)).astype(int)]


def mottled(size: Vector, *colors: int) -> Paint:
    return lambda points: speckle(points, size, list(colors))


def courses(height: float, length: float, joint: int, *colors: int) -> Paint:
    """Bricks, planks or shingles."""

    def paint(points: Points) -> np.ndarray:
        x, y, z = points
        along = x + y + np.floor(z / height) * length / 2 + 0.6
        block = speckle(np.array([along - 0.3, 0 * y, z - 0.3]), (length, 1, height), list(colors))
        return np.where((z % height < 1) | (along % length < 1), joint, block)

    return paint


def shade(color: int, light: float) -> int:
    band = sum(light > level for level in (-0.25, 0.2, 0.72, 0.93))
    return [
        mix(color, SHADOW, 0.6),
        mix(color, SHADOW, 0.4),
        mix(color, SHADOW, 0.15),
        color,
        mix(color, SUNLIGHT, 0.25),
    ][band]


def render(
    solids: list[Solid], size: tuple[int, int], floor: int, facing: float = 0, outline: bool = True
) -> Image.Image:
    """The origin is in the middle, `floor` pixels above the bottom. `facing` turns it all about z."""
    across, down = (grid.ravel() + 0.5 for grid in np.meshgrid(np.arange(size[0]), np.arange(size[1])))
    across, down, top = across - size[0] / 2, down - size[1] + floor, size[1] + 40
    turn = np.array([[np.cos(facing), np.sin(facing), 0], [-np.sin(facing), np.cos(facing), 0], [0, 0, 1]])
    points = np.array([down + top + across / 2, down + top - across / 2, np.full_like(down, top)])

    def distances(at: Points) -> np.ndarray:
        return np.array([solid.distance(turn @ at) for solid in solids])

    for _ in range(90):
        points -= np.minimum(distances(points).min(axis=0), 20) / np.sqrt(3)
    near = distances(points)
    normal = np.array([distances(points + 0.05 * step[:, None]).min(axis=0) for step in np.eye(3)]) - near.min(axis=0)
    light = SUN @ normal / np.maximum(np.linalg.norm(normal, axis=0), 1e-9)
    paints = [
        solid.paint(turn @ points) if callable(solid.paint) else np.full(down.shape, solid.paint) for solid in solids
    ]
    picture = Image.new("RGBA", size)
    for pixel in np.flatnonzero(near.min(axis=0) < 0.1):
        index = near[:, pixel].argmin()
        color = int(paints[index][pixel])
        picture.putpixel(
            (pixel % size[0], pixel // size[0]), rgb(color if solids[index].glows else shade(color, light[pixel]))
        )
    return outlined(picture, INK) if outline else picture
