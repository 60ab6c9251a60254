"""Textures that tile, the sky, and the pictures on the screen. Most textures are pale, and take their vertices' colours."""

import numpy as np
from PIL import Image, ImageDraw

from kit import glow, outlined, rgb, side_by_side

from .palette import CREAM, GOLD, HAZE, INK, LEAF, LUSH, MEADOW, RED, ROSE, WHITE, ZENITH, blend, ease

SIDE = 128
ACROSS, DOWN = np.meshgrid(np.arange(SIDE) / SIDE, np.arange(SIDE) / SIDE)


def noise(seed: int, wide: float, high: float, shape: tuple[int, int] = (SIDE, SIDE)) -> np.ndarray:
    """About so many blotches wide and high, and mostly within 1 of 0."""
    down, across = np.meshgrid(*(np.fft.fftfreq(side) * side for side in shape), indexing="ij")
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=shape))
    field = np.fft.ifft2(spectrum * np.exp(-((across / wide) ** 2) - (down / high) ** 2)).real
    return (field - field.mean()) / field.std() / 2


def cells(seed: int, wide: int, high: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each texel: how far it is from its cell's edge, a random number of that cell, and how far below its middle."""
    rng = np.random.default_rng(seed)
    middles = np.argwhere(np.ones((wide, high))) + rng.uniform(0.1, 0.9, (wide * high, 2))
    x = (ACROSS[..., None] * wide - middles[:, 0] + wide / 2) % wide - wide / 2
    y = (DOWN[..., None] * high - middles[:, 1] + high / 2) % high - high / 2
    distances = np.hypot(x, y)
    nearest, ranked = distances.argmin(-1), np.sort(distances)
    below = np.take_along_axis(y, nearest[..., None], -1)[..., 0]
    return ranked[..., 1] - ranked[..., 0], rng.uniform(-1, 1, wide * high)[nearest], below


def picture(colors: np.ndarray) -> Image.Image:
    return Image.fromarray((np.clip(colors, 0, 1) * 255).round().astype(np.uint8))


def pale(brightness: np.ndarray) -> Image.Image:
    """Its darks lean to violet. It has few shades, which keeps its file small."""
    steps = np.clip(brightness, 0.05, 1) * 40 // 1 / 40
    return picture(steps[..., None] ** np.array([1.0, 1.08, 0.86]))


def courses(seed: int, wide: int, high: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each texel of a bond of blocks: its x and y within its block, and a random number of that block."""
    row = (DOWN * high).astype(int)
    along = ACROSS * wide + row % 2 / 2
    return along % 1, DOWN * high % 1, np.random.default_rng(seed).uniform(-1, 1, (high, wide))[row, along.astype(int) % wide]


def turf() -> Image.Image:
    edge, own, below = cells(1, 14, 14)
    return pale(0.9 + 0.05 * noise(2, 5, 5) + 0.06 * noise(3, 44, 26) + 0.025 * own - 0.07 * below * ease(0, 0.3, edge))


def rock() -> Image.Image:
    edge, own, below = cells(4, 3, 6)
    return pale((0.86 + 0.09 * own - 0.22 * below + 0.07 * noise(5, 9, 30)) * (0.6 + 0.4 * ease(0, 0.13, edge)))


def bricks() -> Image.Image:
    x, y, own = courses(6, 3, 6)
    inside = ease(0.01, 0.06, np.minimum(x, 1 - x)) * ease(0.02, 0.12, np.minimum(y, 1 - y))
    return pale((0.97 + 0.07 * own - 0.14 * y + 0.06 * noise(7, 24, 24)) * (0.62 + 0.38 * inside))


def planks() -> Image.Image:
    x, y, own = courses(8, 1, 5)
    inside = ease(0.01, 0.11, np.minimum(y, 1 - y)) * ease(0, 0.015, np.minimum(x, 1 - x))
    return pale((0.9 + 0.07 * own + 0.11 * noise(9, 3, 44)) * (0.5 + 0.5 * inside))


def shingles() -> Image.Image:
    x, y, own = courses(10, 5, 6)
    rim = np.hypot(2 * x - 1, np.maximum(y - 0.4, 0) / 0.6)
    return pale((0.66 + 0.36 * ease(0, 0.6, y) + 0.06 * own) * (1 - 0.4 * ease(0.82, 1.05, rim)))


def tufts(seed: int, count: int, depth: float) -> Image.Image:
    edge, own, below = cells(seed, count, count)
    return pale(1 - depth * (0.5 + 0.2 * own + 0.8 * below - 0.5 * ease(0, 0.35, edge)))


def water() -> Image.Image:
    ripples = ease(0.16, 0.0, np.abs(noise(13, 4, 6))) * ease(-0.5, 0.6, noise(14, 3, 3))
    return picture(blend(0xB8D4F0, WHITE, np.clip(ripples + 0.14 + 0.16 * noise(15, 5, 8), 0, 1) * 16 // 1 / 16))


def drawn(width: int, height: int, paint) -> Image.Image:
    """Painted on a square of 100 by 100, whatever its size, with hard edges."""
    canvas = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(canvas)

    def polygon(points: list[tuple[float, float]], color: int) -> None:
        pen.polygon([(x * width / 100, y * height / 100) for x, y in points], rgb(color))

    paint(polygon)
    return canvas


def oval(x: float, y: float, wide: float, high: float) -> list[tuple[float, float]]:
    return [(x + wide * np.cos(turn), y + high * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 24)]


def frond(polygon) -> None:
    for y in range(100, 6, -7):
        reach = 48 * np.sin(np.pi * (0.12 + 0.8 * y / 100)) ** 0.6
        for side, color in [(-1, LEAF), (1, LUSH)]:
            polygon([(50, y), (50 + side * reach * 0.8, y - 6), (50 + side * reach, y - 15), (50, y - 10)], color)
    polygon([(46, 100), (54, 100), (50, 0)], MEADOW)


def fringe(polygon) -> None:
    polygon([(0, 0), (100, 0), (100, 45), (0, 45)], 0xE8E8E8)
    for x, length in zip(range(0, 101, 20), [52, 36, 48, 30, 44, 52]):
        polygon(oval(x, 44, 13, length), 0xA8B0B8)
        polygon(oval(x, 34, 12, length), 0xE8E8E8)


def flowers(polygon) -> None:
    for x, lean, color in zip(range(14, 90, 9), [-12, -3, -8, 4, -2, 6, 1, 9, 12], [LUSH, LEAF, MEADOW] * 3):
        polygon([(x - 6, 100), (x + 6, 100), (x + lean, 42 + abs(lean) * 2)], color)
    for x, y, color in [(22, 36, WHITE), (52, 17, ROSE), (79, 40, WHITE)]:
        polygon([(x - 2, y), (x + 2, y), (x / 2 + 27, 100), (x / 2 + 23, 100)], LUSH)
        for turn in np.arange(5) * 2 * np.pi / 5:
            polygon(oval(x + 9 * np.sin(turn), y - 9 * np.cos(turn), 6, 6), color)
        polygon(oval(x, y, 5, 5), GOLD)


def textures() -> dict[str, Image.Image]:
    return {
        "turf": turf(),
        "rock": rock(),
        "bricks": bricks(),
        "planks": planks(),
        "shingles": shingles(),
        "leaves": tufts(11, 9, 0.5),
        "wool": tufts(12, 7, 0.16),
        "plaster": pale(0.95 + 0.05 * noise(16, 14, 14)),
        "sea": water(),
        "frond": drawn(64, 128, frond),
        "fringe": drawn(128, 32, fringe),
        "flowers": drawn(64, 64, flowers),
    }


def sky() -> Image.Image:
    shape = (512, 1024)
    rise = np.linspace(1, -1, shape[0])[:, None] * np.ones(shape)
    colors = blend(blend(HAZE, 0x70BCFF, ease(0, 0.16, rise)), ZENITH, ease(0.08, 0.5, rise))
    billows = noise(20, 9, 20, shape) + 0.4 * noise(21, 34, 40, shape) + 0.16 * noise(22, 90, 80, shape)
    density = billows - 0.25 - 2.2 * ease(0.1, 0.7, rise)
    lit = blend(0xB4C8F4, WHITE, ease(-0.2, 0.12, density - np.roll(density, 3, 0)))
    cover = ease(0, 0.22, density) * ease(0.005, 0.07, rise)
    return picture(blend(colors, lit, cover) * 63 // 1 / 63)


def heart(color: int, shine: int) -> Image.Image:
    def paint(polygon) -> None:
        turns = np.linspace(0, 2 * np.pi, 40)
        y = 13 * np.cos(turns) - 5 * np.cos(2 * turns) - 2 * np.cos(3 * turns) - np.cos(4 * turns)
        polygon(list(zip(48 + 42 * np.sin(turns) ** 3, 42 - 2.8 * y)), color)
        polygon(oval(28, 28, 9, 7), shine)

    return outlined(drawn(32, 32, paint), INK)


def bell(color: int, shade: int, shine: int) -> Image.Image:
    def paint(polygon) -> None:
        polygon(oval(48, 82, 10, 10), shade)
        polygon(oval(48, 14, 8, 8), shade)
        polygon(oval(48, 44, 26, 27), color)
        polygon([(22, 44), (74, 44), (78, 64), (88, 78), (8, 78), (18, 64)], color)
        polygon([(14, 70), (82, 70), (88, 78), (8, 78)], shade)
        polygon(oval(36, 40, 4, 12), shine)

    return outlined(drawn(32, 32, paint), INK)


def clover(polygon) -> None:
    polygon([(46, 50), (53, 50), (64, 92), (55, 92)], LUSH)
    for x, y in [(48, 25), (27, 53), (69, 53)]:
        polygon(oval(x, y, 20, 19), 0xE0E820)
        polygon(oval(x - 4, y - 5, 8, 7), CREAM)


def sprites() -> dict[str, Image.Image]:
    return {
        "sky": sky(),
        "glow": glow(32, WHITE, 1),
        "heart": side_by_side([heart(RED, CREAM), heart(0x584C80, 0x7C70A8)]),
        "bell": side_by_side([bell(GOLD, 0xD88820, CREAM), bell(0x584C80, 0x483C68, 0x7C70A8)]),
        "clover": outlined(drawn(32, 32, clover), INK),
    }
