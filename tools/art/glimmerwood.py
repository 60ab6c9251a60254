"""Draws the sprites, tiles and backdrops of roms/glimmerwood, and makes its sounds. Needs Pillow."""

import math
import random
from collections.abc import Callable

from PIL import Image, ImageDraw

from kit import ROMS, blank, from_text, glow, note, rgb, save, save_sound, tune

GAME = ROMS / "glimmerwood"
INKS = {
    "k": 0x1A1330, "r": 0xD8434E, "R": 0x9A2A4A, "h": 0xF2766A, "f": 0xFFD9B0, "y": 0xFFE98A, "o": 0xF5A23B,
    "b": 0x5A3A3C, "B": 0x8A5A44, "t": 0xC08A58, "v": 0x7B52C4, "V": 0x4B3288, "l": 0xB79CF2, "w": 0xFFFFFF,
    "g": 0x3E9E6C, "G": 0x27645A, "m": 0x8FDC7E, "s": 0x6F7196, "S": 0x474669, "c": 0x6FE3E1,
}  # fmt: skip
SOIL = [0x2C2140, 0x3A2A48, 0x4A3552]
GRASS = [0x8FDC7E, 0x58BC72, 0x3E9E6C, 0x27645A]

# Standing, breathing, four steps, and jumping.
WICK = """
......kkk....... ................ ......kkk....... ................ ......kkk....... ................ ....kkkkk.......
....kkhhrkk..... ......kkk....... ....kkhhrkk..... ....kkkkk....... ....kkhhrkk..... ....kkkkk....... ..kkhhhhrkk.....
...khhrrrrrk.... ....kkhhrkk..... ..kkhhrrrrrk.... ..kkhhhhrkk..... ..kkhhrrrrrk.... ..kkhhhhrkk..... .khrrrrrrrrk....
..khrrrRRRRrk... ...khhrrrrrk.... .khrrrrRRRRrk... .khrrrrrrrrk.... .khrrrrRRRRrk... .khrrrrrrrrk.... ..kkrrrRRRRrk...
..krrrRffffRk... ..khrrrRRRRrk... ..kkrrRffffRk... ..kkrrrRRRRrk... ..kkrrRffffRk... ..kkrrrRRRRrk... ...krrRfkffkk.k.
..krrRffkffkk... ..krrrRffffRk... ...krRffkffkk... ...krrRffffRk... ...krRffkffkk... ...krrRffffRk... ...krRffkffkkkok
..kRrRffkffkk... ..krrRffkffkk... ...kRRffkffkk... ...krRffkffkk... ...kRRffkffkk... ...krRffkffkk... ...kRRffffffkyyk
...kRRRffffk.k.. ..kRrRffkffkk... ...kRRRffffk.k.. ...kRRffkffkk... ...kRRRffffk.k.. ...kRRffkffkk... .kkkRRRffffkkyyk
...krrRRRRk.kok. ...kRRRffffk.k.. ..kkrrRRRRk.kok. ...kRRRffffk.k.. ..kkrrRRRRk.kok. ...kRRRffffk.k.. khrrrrRRRRrffkk.
..khrrrrrrfkyyk. ..khrrRRRRkkkok. .khrrrrrrrfkyyk. .kkkrrRRRRkkkok. .khrrrrrrrfkyyk. .kkkrrRRRRkkkok. .kRrrrrrrrkkk...
..krrrrrrrkkyyk. ..krrrrrrrfkyyk. kRrrrrrrrrkkyyk. khrrrrrrrrfkyyk. kRrrrrrrrrkkyyk. khrrrrrrrrfkyyk. ..kRRrrrRRk.....
..kRrrrrRRk.kk.. ..kRrrrrrRkkyyk. .kRRrrrrRRk.kk.. .kRRrrrrrRkkyyk. .kRRrrrrRRk.kk.. .kRRrrrrrRkkyyk. ...kkRRRRBk.....
..kRRRRRRRk..... ..kRRRRRRRk.kk.. ..kkRRRRRRk..... ..kkRRRRRRk.kk.. ..kkRRRRRRk..... ..kkRRRRRRk.kk.. ...kbkkkkBBk....
...kbkkkBk...... ...kbkkkBk...... ..kbkkkkkBk..... ....kbBBkk...... ..kBkkkkkbk..... ....kBbbkk...... ..kbbk...kk.....
...kbk.kBk...... ...kbk.kBk...... .kbbk...kBBk.... ....kkBk........ .kBBk...kbbk.... ....kkbk........ ...kk...........
...kbbkkBBk..... ...kbbkkBBk..... ..kk.....kk..... .....kBBk....... ..kk.....kk..... .....kbbk....... ................
"""
# Two steps, and squashed.
BEETLE = """
.....kkkk.....k. .....kkkk....... ................
...kkllvvkk..kwk ...kkllvvkk...k. ................
..kllvvvvvVk.kwk ..kllvvvvvVk.kwk ................
.klvvcvvvvVkkwk. .klvvcvvvvVkkwk. ................
.kvvvvvvcVkSSSk. .kvvvvvvcVkSSSk. ................
kvvcvvvvvVkSySSk kvvcvvvvvVkSySSk ....kkkkkkk.....
kVvvvvVVVVkSSSSk kVvvvvVVVVkSSSSk ..kkllvvcvvkkk..
.kVVVVVVVkkkkkk. .kVVVVVVVkkkkkk. .klvcvvvvvVkSSk.
..kskkskksk..... ..kkskkskksk.... kVVVVVVVVVVkSSSk
.ksk.ksk.ksk.... ...ksk.ksksk.... .kkkkkkkkkkkkkk.
"""
FIREFLY = """
.w...w.. ........
wcw.wcw. ........
.wckcw.. wwckcww.
..kkk... .wkkkw..
..oyo... ..oyo...
..yyy... ..ywy...
...y.... ...y....
........ ........
"""
HEART = """
.kk.kk.. .kk.kk..
khrkrrk. kSSkSSk.
krrrrRk. kSSSSSk.
krrrRRk. kSSSSSk.
.krRRk.. .kSSSk..
..kRk... ..kSk...
...k.... ...k....
"""
# A plank, thorns, tufts, two frames of glowing mushrooms, and a stone.
PROPS = """
tttttttttttttttB ................ ................ ................ ................ ................
BBBtBBBBBBtBBBBb ................ ................ ................ ................ ................
BBBBBBbBBBBBBBBb ................ ................ ................ ................ ................
bbbbbbbbbbbbbbbk ................ ................ ................ ................ ................
..kbk......kbk.. ................ ................ ................ ................ ................
...k........k... ................ ................ ................ ................ ................
................ ..w.......w..... ................ ................ ................ ................
................ ..l...w...l...w. ................ ....cccc........ ....cwwc........ ................
................ .kl...l..kl...l. ................ ...cwcccc....... ...cwwwcc....... ................
................ .kvk.klk.kvk.klk ..........y..... ..ccccccGG...... ..ccwccccG...... ................
................ .kvk.kvk.kvk.kvk ..m......yoy.... ..GGGGGGGG.cc... ..GGGGGGGG.wc... ......ssss......
................ kvVk.kvVkvVk.kvV ..m..m....y..... .....ww...cwcc.. .....ww...cwwc.. ....ssssssS.....
................ kvVVkvvVkvVVkvvV m.g..g....g..m.. .....wl...GGGG.. .....wl...GGGG.. ...mssssssSS....
................ vvVVkvVVvvVVkvVV g.g.mg..m.g..g.. .....wl....wl... .....wl....wl... ...gmssssSSS.ss.
................ vVVVVVVkVVVVVVVk .gg.gg..g.g.gg.. .....wl....wl... .....wl....wl... ..GggsssSSSSsSSS
................ kVVkkVVVVkkVVVkk .GgggG..GgGgG... ....GwlG..GwlG.. ....GwlG..GwlG.. ..GGSSSSSSSSSSSS
"""


def earth(seed: int, surface: Callable[[int], int | None]) -> Image.Image:
    """One tile of soil. `surface` gives the row where a column's grass begins, or None for no grass."""
    tile, pick = blank(16, 16), random.Random(seed)
    pebbles = [(pick.randrange(14), pick.randrange(14)) for _ in range(3)]
    for x in range(16):
        top, fringe = surface(x), 4 + (x * 7 + seed) % 5 // 2
        for y in range(max(top or 0, 0), 16):
            depth = 99 if top is None else y - top
            color = SOIL[2 if any(0 <= x - a < 3 and 0 <= y - b < 2 for a, b in pebbles) else 1]
            if depth < fringe:
                color = GRASS[0 if depth == 0 else 1 if depth < 3 else 2 if depth < fringe - 1 else 3]
            elif depth < fringe + 2 or pick.random() < 0.06:
                color = SOIL[0]
            tile.putpixel((x, y), rgb(color))
    return tile


def edged(tile: Image.Image, grassy: bool) -> Image.Image:
    """Gives a tile a left edge. The map flips it for the right."""
    for y in range(16):
        tile.putpixel((0, y), rgb(GRASS[2] if grassy and y < 7 else 0x1A1330))
        tile.putpixel((1, y), rgb(GRASS[1] if grassy and y < 6 else SOIL[2 if y % 5 else 0]))
    if grassy:
        tile.putpixel((0, 0), (0, 0, 0, 0))
    return tile


def tiles() -> Image.Image:
    sheet = blank(128, 32)
    ground = [
        earth(1, lambda x: 0), earth(2, lambda x: 0), edged(earth(3, lambda x: 0), True),
        earth(4, lambda x: None), earth(5, lambda x: None), edged(earth(6, lambda x: None), False),
        earth(7, lambda x: 15 - x), earth(8, lambda x: -1 - x),
    ]  # fmt: skip
    for index, tile in enumerate(ground):
        sheet.paste(tile, (index * 16, 0))
    sheet.paste(from_text(PROPS, INKS), (0, 16))
    return sheet


def sky() -> Image.Image:
    bands = [0x17143A, 0x1F1A4A, 0x2B215C, 0x3D2A6E, 0x57337A, 0x7A3E80, 0xA34C80, 0xCC6478, 0xEB8A70]
    picture, pick = blank(320, 240), random.Random(3)
    for y in range(240):
        for x in range(320):
            dither = (0, 0.5, 0.75, 0.25)[y % 2 * 2 + x % 2]
            band = min(len(bands) - 1, int((y / 190) ** 1.4 * (len(bands) - 1) + dither * 0.7))
            picture.putpixel((x, y), rgb(bands[band]))
    for _ in range(70):
        picture.putpixel((pick.randrange(320), int(pick.random() ** 1.6 * 120)), rgb(pick.choice([0xFFFFFF, 0x8F8AD0])))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((236, 34, 270, 68), rgb(0xFFF1CF))
    for x, y, size in [(244, 42, 7), (256, 54, 8), (246, 57, 4), (259, 41, 3)]:
        pen.ellipse((x, y, x + size, y + size), rgb(0xEBD5BC))
    return picture


def forest(seed: int, color: int, ground: int, height: int, count: int) -> Image.Image:
    """A ridge of firs, which repeats across."""
    picture, pick = blank(320, 160), random.Random(seed)
    pen = ImageDraw.Draw(picture)

    def ridge(x: float) -> float:
        return ground + 9 * math.sin(math.tau * x / 320 + seed) + 4 * math.sin(math.tau * x / 80)

    for x in range(320):
        pen.line((x, ridge(x), x, 160), rgb(color))
    for index in range(count):
        x, tall = round((index + pick.random()) * 320 / count), height * pick.uniform(0.6, 1)
        for middle in (x - 320, x, x + 320):
            for tier in range(5):
                top, half = ridge(x) - tall * (1 - tier / 5.5), tall * (0.09 + 0.04 * tier)
                pen.polygon([(middle, top), (middle - half, top + tall / 3), (middle + half, top + tall / 3)], rgb(color))
    return picture


def beacon() -> Image.Image:
    """Unlit, and two frames of flame."""
    sheet = blank(48, 40)
    for frame in range(3):
        pen, x = ImageDraw.Draw(sheet), frame * 16
        pen.rectangle((x + 6, 16, x + 9, 39), rgb(INKS["S"]), rgb(INKS["k"]))
        pen.rectangle((x + 3, 36, x + 12, 39), rgb(INKS["s"]), rgb(INKS["k"]))
        pen.rectangle((x + 3, 5, x + 12, 16), rgb(INKS["o" if frame else "V"]), rgb(INKS["k"]))
        pen.polygon([(x + 7, 0), (x + 8, 0), (x + 14, 5), (x + 1, 5)], rgb(INKS["s"]), rgb(INKS["k"]))
        if frame:
            pen.ellipse((x + 5, 6 + frame, x + 10, 15), rgb(INKS["y"]))
            pen.ellipse((x + 7, 10 + frame, x + 8, 14), rgb(INKS["w"]))
    return sheet


def log() -> Image.Image:
    picture = blank(48, 10)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, 47, 9), 3, rgb(INKS["B"]), rgb(INKS["k"]))
    pen.line((3, 0, 44, 0), rgb(INKS["m"]))
    pen.line((2, 1, 45, 1), rgb(INKS["g"]))
    for x in range(4, 42, 9):
        pen.line((x, 4 + x % 2 * 2, x + 5, 4 + x % 2 * 2), rgb(INKS["b"]))
    return picture


def main() -> None:
    for name, art in [("wick", WICK), ("beetle", BEETLE), ("firefly", FIREFLY), ("heart", HEART)]:
        save(from_text(art, INKS), GAME / f"sprites/{name}.png")
    for name, picture in [("glow", glow(56, 0xFFB648, 0.6)), ("beacon", beacon()), ("log", log())]:
        save(picture, GAME / f"sprites/{name}.png")
    backdrops = {"sky": sky(), "far": forest(1, 0x4A3070, 78, 30, 34), "near": forest(4, 0x2A2152, 112, 74, 13)}
    for name, picture in {"tiles": tiles(), **backdrops}.items():
        save(picture, GAME / f"levels/{name}.png")
    sounds = {
        "jump": note(-9, 5, 0.13, "reed"),
        "firefly": tune([15, 22], 0.05, 0.22),
        "stomp": note(-12, -30, 0.16, "thud"),
        "hurt": note(-2, -22, 0.32, "reed"),
        "win": tune([3, 7, 10, 15, 10, 15], 0.12, 0.7),
        "lose": tune([-2, -5, -9, -14], 0.2, 0.6, "reed"),
    }
    for name, samples in sounds.items():
        save_sound(samples, GAME / f"sounds/{name}.wav")


if __name__ == "__main__":
    main()
