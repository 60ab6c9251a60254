"""Renders the sprites and tiles of roms/saltlight. Needs Pillow and NumPy."""

import math
import random

import numpy as np
from PIL import Image, ImageDraw

from kit import ROMS, blank, from_text, mix, rgb, save, side_by_side
from solids import INK, Paint, Solid, ball, box, cone, courses, gable, mottled, render, speckle

GAME = ROMS / "saltlight"
SKIN, CREAM, RED, YELLOW, TEAL, NAVY = 0xFFC89C, 0xFFF4DC, 0xE0584C, 0xFFCC48, 0x38A8A0, 0x3C5090
WOOD, TIMBER, LAMP, CRYSTAL = 0xC08C58, 0x7C5040, 0xFFE890, 0x80F0F0
LEAVES = mottled((3, 3, 2), 0x58A858, 0x58A858, 0x74BC5C, 0x48945C)
BRICKS = courses(7, 12, 0x787088, 0xBCB4B8, 0xACA4B0, 0xC8C0BC)
ROCK = mottled((7, 7, 5), 0x7870A0, 0x8880AC, 0x6C6494)
SAND = 0xECD49C

ITEMS = """
................ .......kk....... ................ .....kkkkkk..... ................ .......gg.......
.kkkkkkkkkkkkkk. ......kwwk...... .....kkkkkk..... ...kkyyyyyykk... ..kkkk.......... ......ggkgg.....
.kwwwwwwwwwwwwk. ......kttk...... ...kkcpccpcpkk.. ..kyykkkkkkyyk.. .kyyyyk......... .....kkgkk......
.kc.c.c.c.c.c.k. .....kkcckk..... ..kpcpcpcpcpcpk. .kyykcciiiikyyk. kyykkyyk........ ....krrkrrk.....
..kc.c.c.c.c.ck. ....kcyyyyyk.... .kcpcpcpcpcpcpck .kykcciiiiiikyk. kyk..kykkkkkkkk. ...krcrrkrrk....
..k.c.c.c.c.c.k. ...kcyyyyyyok... .kccpcpcpcpcpcck .kykciiiiiiikyk. kyk..kyyyyyyyyyk ...krrrrkrrkk...
..kc.c.c.c.c.k.. ...kcyyyyyyok... .kpccpcpccpcccpk .kykiiiiiiiikyk. kyykkyyooooooook ..kkkrrkkkkrrk..
...kc.c.c.c.ck.. ...kyyyyyyyok... ..kpccpcpcpccpk. .kykiiiiiiibkyk. .koooookkkokkok. .krrkkkrrrkrrk..
...k.c.c.c.c.k.. ...kyyyyyyook... ...kpcpcpcpcpk.. .kokiiiiiibbkok. ..kkkkk..kokkok. .krcrkrcrrrkk...
..krk.c.c.ckrk.. ...kyyyyyoook... ....kppcpcppk... .kookiiibbbkook. ..........k..k.. .krrrkrrrrrk....
..krrkkkkkkrrk.. ...kooooooook... ...kkkppppkkk... ..kookkkkkkook.. ................ ..kkk.krrrk.....
...kk......kk... ....kkkkkkkk.... ...kpppppppppk.. ...kkooooookk... ................ .......kkk......
................ ................ ....kkkkkkkkk... .....kkkkkk..... ................ ................
"""
HEARTS = """
.kk.kk.. .kk.kk..
kprkrrk. knnknnk.
krrrrrk. knnnnnk.
krrrrrk. knnnnnk.
.krrrk.. .knnnk..
..krk... ..knk...
...k.... ...k....
"""
INKS = {
    "k": INK, "w": WOOD, "t": TIMBER, "c": CREAM, "r": RED, "y": YELLOW, "o": 0xD08830, "p": 0xF0A0B8, "i": CRYSTAL,
    "b": TEAL, "g": 0x58A858, "n": 0x504868,
}  # fmt: skip


def ground(top: Paint, side: Paint) -> Image.Image:
    def paint(points: np.ndarray) -> np.ndarray:
        upper, lower = (each(points) if callable(each) else each for each in (top, side))
        return np.where(points[2] > -3, upper, lower)

    return render([box((0, 0, -8), (16.3, 16.3, 8), paint)], (64, 48), 32, outline=False)


def paving(size: int, joint: int, *colors: int) -> Paint:
    def paint(points: np.ndarray) -> np.ndarray:
        is_joint = ((points[0] + 16) % size < 1) | ((points[1] + 16) % size < 1)
        return np.where(is_joint, joint, speckle(points - 0.3, (size, size, 99), list(colors)))

    return paint


def grounds() -> Image.Image:
    earth, grass = mottled((5, 5, 3), 0xA87858, 0x946850, 0xB88860), [0x84BC60] * 14 + [0x98CC68, 0x74AC5C] * 2

    def planks(points: np.ndarray) -> np.ndarray:
        return np.where((points[0] + 16) % 8 < 1, TIMBER, speckle(points, (8, 99, 99), [WOOD, 0xCC9860, 0xB48050]))

    return side_by_side([
        ground(mottled((2, 2, 99), *grass), earth),
        ground(mottled((1.7, 1.7, 99), *grass * 2, CREAM, YELLOW), earth),
        ground(mottled((1.5, 1.5, 99), *[SAND] * 12, 0xDCC088, 0xF8E4B0), 0xD8B880),
        ground(paving(8, 0x9C9088, 0xD0C4B0, 0xC0B4A4, 0xD8CCB4), earth),
        render([box((0, 0, -2), (16.3, 16.3, 2), planks), box((13, 13, -9), (2, 2, 7), TIMBER)], (64, 48), 32, outline=False),
        ground(paving(16, 0x686088, 0x9890B4, 0x9088AC, 0x8C84A8), ROCK),
    ])  # fmt: skip


def tree() -> list[Solid]:
    clumps = [(0, 0, 58, 15), (9, -5, 46, 11), (-6, 9, 46, 11), (7, 7, 44, 10), (1, -1, 74, 10)]
    return [cone((0, 0, 0), 44, 5, 3, mottled((2, 2, 9), TIMBER, 0x906048))] + [
        ball((x, y, z), r, LEAVES) for x, y, z, r in clumps
    ]


def props() -> Image.Image:
    needles = mottled((2, 2, 3), 0x388870, 0x409474, 0x307868)
    staves = courses(11, 4, TIMBER, WOOD, 0xB48050)
    shapes = [
        tree(),
        [cone((0, 0, 0), 20, 4, 3, TIMBER)]
        + [cone((0, 0, 14 + 19 * tier), 34, 20 - 4.5 * tier, 0, needles) for tier in range(3)],
        [ball((0, 0, 8), 11, LEAVES), ball((-5, 7, 5), 8, LEAVES), ball((7, -4, 5), 8, LEAVES)],
        [ball((0, 0, 5), 13, mottled((6, 6, 4), 0xACA4B0, 0xBCB4B8)), ball((10, 7, 2), 6, 0xACA4B0)],
        [box((0, 0, 20), (16, 16, 20), BRICKS)],
        [
            box((0, 0, 3), (11, 11, 3), 0xBCB4B8),
            cone((0, 0, 0), 58, 8, 7, courses(19, 99, 0x9088A0, CREAM)),
            box((0, 0, 60), (10, 10, 3), 0xC8C0BC),
        ],
        [
            box((3, -7, 9.5), (9, 8, 9.5), courses(5, 99, TIMBER, WOOD, 0xCC9860)),
            cone((-2, 9, 0), 17, 6.5, 6.5, staves),
        ],
        [box((0, 0, 24), (16, 16, 24), ROCK), ball((0, 0, 46), 14, ROCK, 0.6)],
        [cone((0, 0, 0), 44, 13, 1, ROCK), cone((8, 6, 0), 20, 7, 0, ROCK)],
        [cone((0, 0, 0), 46, 2.5, 1.5, NAVY), box((0, 0, 50), (3, 3, 4), LAMP, True), cone((0, 0, 54), 6, 7, 0, NAVY)],
    ]
    return side_by_side([render(solids, (64, 112), 16) for solids in shapes])


def cottage(roof: int) -> Image.Image:
    shingles = courses(5, 9, mix(roof, INK, 0.3), roof, mix(roof, CREAM, 0.12))
    beams = [box((x, y, 22), (2, 2, 22), TIMBER) for x, y in [(27, 27), (-27, 27), (27, -27)]]
    return render(beams + [
        box((0, 0, 22), (28, 28, 22), CREAM), box((0, 0, 3), (29, 29, 4), BRICKS), gable((0, 0, 42), 28, 28, 31, CREAM),
        *(box((0, side * (3 + 3.6 * step), 73 - 4 * step), (32, 2.6, 2.6), shingles) for side in (-1, 1) for step in range(9)),
        box((-10, 29, 15), (7, 1, 15), courses(99, 4, INK, TIMBER)), box((13, 28, 25), (6, 1, 7), TIMBER),
        box((13, 29, 25), (4.5, 1, 5.5), LAMP, True), box((28, 0, 27), (1, 8, 7), TIMBER), box((29, 0, 27), (1, 6.5, 5.5), LAMP, True),
        box((-14, 10, 70), (4, 4, 14), BRICKS),
    ], (144, 144), 36)  # fmt: skip


def lighthouse(is_lit: bool) -> Image.Image:
    def stripes(points: np.ndarray) -> np.ndarray:
        return np.where(points[2] // 28 % 2 == 1, RED, CREAM)

    bars = [box((10 * math.cos(turn), 10 * math.sin(turn), 156), (0.8, 0.8, 12), NAVY) for turn in (-0.3, 0.8, 1.9)]
    return render(bars + [
        cone((0, 0, 0), 10, 31, 30, BRICKS), cone((0, 0, 0), 140, 26, 15, stripes), cone((0, 0, 139), 6, 17, 21, NAVY),
        cone((0, 0, 144), 24, 10, 10, LAMP if is_lit else 0x506888, is_lit), cone((0, 0, 167), 18, 16, 0, RED),
        box((0, 25, 22), (6, 2, 14), TIMBER), box((0, 20, 72), (2.5, 1.5, 5), NAVY), box((17, 0, 100), (1.5, 2.5, 5), NAVY),
    ], (112, 224), 32)  # fmt: skip


def gateway(has_bars: bool) -> Image.Image:
    bars = [box((x, 0, 22), (1, 1, 22), YELLOW) for x in (-8, -3, 3, 8)] + [box((0, 0, 22), (12, 1, 1.5), YELLOW)]
    frame = [box((x, 0, 24), (3, 5, 24), BRICKS) for x in (-14, 14)] + [box((0, 0, 49), (18, 6, 5), BRICKS)]
    return render(frame + [box((0, -4, 22), (12, 1, 22), 0x140E24, True)] + bars * has_bars, (64, 88), 16)


def person(coat: int, extras: list[Solid], facing: float, stride: float = 0) -> Image.Image:
    """It faces along x before it is turned."""
    bob = abs(stride)
    limbs = [ball((3.5 * stride * side, 2.4 * side, 2), 2.4, TIMBER) for side in (-1, 1)]
    limbs += [ball((-3 * stride * side, 6 * side, 12 + bob), 1.8, SKIN) for side in (-1, 1)]
    eyes = [ball((5.3, 2.2 * side, 27), 0.95, INK, 1.8, True) for side in (-1, 1)]
    body = [cone((0, 0, 4 + bob), 17, 6.5, 3, coat), ball((0, 0, 26), 6, SKIN)]
    return render(limbs + eyes + body + extras, (40, 56), 8, facing)


def hero() -> Image.Image:
    """Four steps for each of five headings, from down to up. The game flips them for the left."""
    hood = [ball((-2, 0, 27.5), 6.6, YELLOW), cone((0, 0, 18), 3, 5, 4.5, RED), box((-5, 0, 13), (2, 3, 3.5), TIMBER)]
    return side_by_side(
        [person(YELLOW, hood, math.pi / 4 * (1 - turn), stride) for turn in range(5) for stride in (0, 1, 0, -1)]
    )


def islanders() -> Image.Image:
    beard = ball((3.5, 0, 21), 4, CREAM)
    return side_by_side([
        person(NAVY, [beard, cone((-1, 0, 31), 5, 5.5, 6.5, NAVY), ball((4, 0, 34), 1.2, YELLOW)], 1.1),
        person(TEAL, [ball((-2, 0, 27), 6.2, RED), cone((-3, 0, 33), 7, 9, 1, SAND)], 0.6),
        person(0x8868B0, [beard, cone((-2, 0, 31), 14, 7, 0, 0x8868B0), cone((3, -8, 0), 34, 1, 1, WOOD)], 0.9),
    ])  # fmt: skip


def crab(step: int) -> Image.Image:
    parts = [ball((0, 0, 6), 8, RED, 0.6)]
    for side in (-1, 1):
        parts += [ball((7, 8 * side, 8 + 2 * step * side), 3.6, 0xF08060), ball((4, 2.6 * side, 13), 1.9, CREAM)]
        parts += [ball((5.4, 2.8 * side, 13.6), 0.9, INK, glows=True)]
        parts += [ball((x + step * side, 9 * side, 2), 1.6, 0xB84044) for x in (-5, -1)]
    return render(parts, (48, 36), 12, math.pi / 4)


def water(deep: int, light: int) -> Image.Image:
    picture, pick = Image.new("RGBA", (192, 96), rgb(deep)), random.Random(4)
    for index in range(46):
        x, y, length = pick.randrange(192), pick.randrange(95), pick.randrange(6, 22)
        for left in (x, x - 192):
            line = [(left, y + 1), (left + 2, y), (left + length, y), (left + length + 2, y + 1)]
            ImageDraw.Draw(picture).line(line, rgb(mix(deep, light, 0.25 if index % 5 else 0.7)))
    return picture


def panel() -> Image.Image:
    picture = blank(24, 24)
    for inset, color in [(0, INK), (1, WOOD), (3, TIMBER), (4, 0x302848)]:
        ImageDraw.Draw(picture).rounded_rectangle((inset, inset, 23 - inset, 23 - inset), 6 - inset, rgb(color))
    return picture


def enlarged(art: str, times: int) -> Image.Image:
    picture = from_text(art, INKS)
    return picture.resize((picture.width * times, picture.height * times), Image.Resampling.NEAREST)


def main() -> None:
    shadow = blank(26, 12)
    ImageDraw.Draw(shadow).ellipse((0, 0, 25, 11), rgb(INK, 80))
    shards = [
        cone((0, 0, 0), 30, 5, 0, CRYSTAL),
        cone((5, -3, 0), 18, 4, 0, TEAL),
        cone((-2, 6, 0), 15, 4, 0, 0xC0FFFF),
    ]
    sprites = {
        "hero": hero(),
        "islander": islanders(),
        "crab": side_by_side([crab(-1), crab(1)]),
        "cottage": side_by_side([cottage(RED), cottage(TEAL)]),
        "lighthouse": side_by_side([lighthouse(False), lighthouse(True)]),
        "gate": side_by_side([gateway(True), gateway(False)]),
        "crystal": render(shards, (32, 44), 8),
        "item": enlarged(ITEMS, 2),
        "heart": enlarged(HEARTS, 3),
        "shadow": shadow,
        "panel": panel(),
    }
    for name, picture in sprites.items():
        save(picture, GAME / f"sprites/{name}.png")
    tiles = {"ground": grounds(), "props": props(), "sea": water(0x3890B0, 0xD0F8F0), "pool": water(0x28306C, 0x80C0F0)}
    for name, picture in tiles.items():
        save(picture, GAME / f"levels/isle/{name}.png")


if __name__ == "__main__":
    main()
