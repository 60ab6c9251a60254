"""Draws the sprites and builds the models of roms/sunspear. Needs Pillow."""

import math
import random

from PIL import Image, ImageDraw

from kit import ROMS, blank, glow, lathe, mix, outlined, rgb, save, save_model, side_by_side

GAME = ROMS / "sunspear"
INK, WHITE, STEEL, IRON = 0x0C0A20, 0xEEF4FF, 0x9AA4C8, 0x4A4870
CYAN, GOLD, ROSE, WINE, AMBER = 0x40D8F0, 0xFFC840, 0xFF4890, 0xA82858, 0xFF8830

# A colour, and the corners of the right half of a plate, from the middle of the picture.
Plate = tuple[int, list[tuple[float, float]]]


def craft(width: int, height: int, plates: list[Plate]) -> Image.Image:
    """Mirrors each plate, and lights it from the upper left."""
    picture = blank(width, height)
    for color, corners in plates:
        plate = blank(width, height)
        for side, shade in [(-1, color), (1, mix(color, INK, 0.22))]:
            points = [(width // 2 + side * x, height // 2 + y) for x, y in corners]
            ImageDraw.Draw(plate).polygon(points, rgb(shade))
        for offset, edge in [((0, 1), mix(color, INK, 0.7)), ((0, -1), mix(color, WHITE, 0.5))]:
            picture.paste(rgb(edge), offset, plate)
        picture.alpha_composite(plate)
    return outlined(picture, INK)


def disc(color: int, radius: float, sides: int = 16, y: float = 0) -> Plate:
    turns = [math.pi * step / (sides // 2) for step in range(sides // 2 + 1)]
    return color, [(radius * math.sin(turn), y - radius * math.cos(turn)) for turn in turns]


def ship(trim: int) -> Image.Image:
    return craft(41, 45, [
        (IRON, [(3, 8), (8, 8), (8, 18), (4, 18)]),
        (STEEL, [(14, -7), (16, -7), (17, 12), (13, 12)]),
        (WHITE, [(3, -6), (18, 8), (18, 14), (3, 10)]),
        (trim, [(10, 2), (18, 9), (18, 13), (10, 9)]),
        (WHITE, [(0, -20), (3, -13), (5, 0), (5, 11), (0, 15)]),
        (trim, [(0, -9), (2, -6), (2, 1), (0, 3)]),
    ])  # fmt: skip


def dart() -> Image.Image:
    return craft(33, 33, [
        (WINE, [(2, -6), (14, -13), (13, 0), (8, 9), (2, 4)]),
        (ROSE, [(9, -9), (13, -12), (12, 0), (9, 6)]),
        (STEEL, [(0, -10), (4, -7), (4, 4), (0, 14)]),
        disc(GOLD, 2.5, 8, 1),
    ])  # fmt: skip


def gunship() -> Image.Image:
    return craft(73, 57, [
        (IRON, [(0, -14), (28, -18), (28, 4), (0, 8)]),
        (STEEL, [(24, 8), (28, 8), (28, 24), (24, 24)]),
        (WINE, [(21, -22), (28, -25), (34, -14), (33, 10), (26, 16), (20, 9)]),
        (ROSE, [(25, -17), (29, -17), (29, 5), (25, 5)]),
        (STEEL, [(0, -22), (10, -20), (15, -6), (12, 12), (5, 23), (0, 23)]),
        (WINE, [(0, -16), (6, -15), (9, -4), (6, 11), (0, 15)]),
        disc(GOLD, 5, 12, 1),
    ])  # fmt: skip


def rosette(size: int, petals: int, petal: list[Plate], middle: list[Plate]) -> Image.Image:
    picture, one = blank(size, size), craft(size, size, petal)
    for index in range(petals):
        picture.alpha_composite(one.rotate(360 * index / petals))
    picture.alpha_composite(craft(size, size, middle))
    return picture


def spinner() -> Image.Image:
    petal = [(AMBER, [(0, -24), (6, -17), (4, -6), (0, -6)])]
    return rosette(53, 6, petal, [disc(STEEL, 12), disc(IRON, 8), disc(GOLD, 4)])


def core() -> Image.Image:
    petal = [(IRON, [(0, -60), (11, -54), (15, -30), (0, -30)]), (WINE, [(0, -54), (6, -50), (8, -36), (0, -36)])]
    rings = [
        disc(STEEL, 40, 24),
        disc(IRON, 33, 24),
        disc(WINE, 26, 24),
        disc(ROSE, 19, 24),
        disc(GOLD, 11),
        disc(WHITE, 5),
    ]
    return rosette(129, 8, petal, rings)


def blades() -> Image.Image:
    half = [
        (IRON, [(0, -8), (120, -5), (120, 5), (0, 8)]),
        (STEEL, [(64, -10), (132, -10), (150, 0), (132, 10), (64, 10), (74, 0)]),
        (ROSE, [(84, -2), (130, -3), (138, 0), (130, 3), (84, 2)]),
    ]
    return craft(305, 25, half)


def orb(size: int, color: int) -> Image.Image:
    """A dark rim keeps a bullet clear against explosions."""
    large = blank(size * 4, size * 4)
    for inset, shade in [(0, mix(color, INK, 0.75)), (0.12, color), (0.28, WHITE)]:
        ImageDraw.Draw(large).ellipse([size * 4 * at for at in (inset, inset, 1 - inset, 1 - inset)], rgb(shade))
    return large.resize((size, size), Image.Resampling.BOX)


def shot(color: int) -> Image.Image:
    picture = glow(32, color, 1).resize((12, 32))
    picture.alpha_composite(glow(32, WHITE, 1).resize((5, 24)), (3, 2))
    return picture


def sea() -> Image.Image:
    picture, pick = blank(128, 128), random.Random(2)
    waves = [(pick.randint(-4, 4), pick.randint(2, 9), pick.uniform(0, math.tau)) for _ in range(9)]
    shades = [0x0E2444, 0x102A4C, 0x133254, 0x173C5E, 0x20506E]
    for x in range(128):
        for y in range(128):
            swell = sum(math.sin((a * x + b * y) * math.tau / 128 + phase) for a, b, phase in waves)
            picture.putpixel((x, y), rgb(shades[sum(swell > level for level in (-2, 0, 2, 3.8))]))
    return picture


def island() -> None:
    profile = [(2.7, 0.0), (2.4, 0.05), (2.1, 0.25), (1.6, 1.1), (0.9, 1.3), (0.0, 1.6)]
    shores = [0x2A6880, 0x70607C, 0x453C68, 0x2C5C64, 0x306C68]

    def roughen(x: float, y: float, z: float) -> tuple[float, float, float]:
        turn = math.atan2(z, x)
        reach = 1 + 0.16 * math.sin(3 * turn) + 0.1 * math.sin(5 * turn + 3 * y)
        return x * reach, y * (1 + 0.2 * math.sin(2 * x + z)), z * reach

    faces = [[roughen(*corner) for corner in face] for face in lathe(profile, 11)]
    save_model(faces, [color for color in shores for _ in range(11)], GAME / "models/island.obj")


def spire() -> None:
    profile = [(0.7, 0), (0.42, 1), (0.3, 3.4), (0.55, 3.6), (0.55, 3.85), (0.2, 4.1), (0, 5.4)]
    bands = [0x4C4878, 0x625C90, 0x4C4878, 0xB0586C, 0x625C90, 0x8078A8]
    save_model(lathe(profile, 6), [color for color in bands for _ in range(6)], GAME / "models/spire.obj")


def main() -> None:
    sprites = {
        "ship": side_by_side([ship(CYAN), ship(GOLD)]),
        "shot": side_by_side([shot(CYAN), shot(GOLD)]),
        "bullet": side_by_side([orb(11, ROSE), orb(11, AMBER), orb(11, 0xA070FF)]),
        "dart": dart(),
        "gunship": gunship(),
        "spinner": spinner(),
        "core": core(),
        "blades": blades(),
        "star": craft(23, 23, [(0x50F0A0, [(0, -10), (3, -3), (10, 0), (3, 3), (0, 10)]), disc(WHITE, 2.5, 8)]),
        "flare": glow(64, WHITE, 1),
        "sea": sea(),
    }
    for name, picture in sprites.items():
        save(picture, GAME / f"sprites/{name}.png")
    island()
    spire()


if __name__ == "__main__":
    main()
