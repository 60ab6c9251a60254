"""Draws the sprites, tiles and backdrops of roms/glimmerwood. Needs Pillow."""

import math
import random
from collections.abc import Callable

from PIL import Image, ImageDraw

from kit import ROMS, blank, from_text, glow, mix, rgb, save

GAME = ROMS / "glimmerwood"
INKS = {
    "k": 0x1A1330, "r": 0xD8434E, "R": 0x9A2A4A, "h": 0xF2766A, "f": 0xFFD9B0, "y": 0xFFE98A, "o": 0xF5A23B,
    "b": 0x5A3A3C, "B": 0x8A5A44, "t": 0xC08A58, "v": 0x7B52C4, "V": 0x4B3288, "l": 0xB79CF2, "w": 0xFFFFFF,
    "g": 0x3E9E6C, "G": 0x27645A, "m": 0x8FDC7E, "s": 0x6F7196, "S": 0x474669, "c": 0x6FE3E1,
}  # fmt: skip
SOIL = [0x2C2140, 0x3A2A48, 0x4A3552]
GRASS = [0x8FDC7E, 0x58BC72, 0x3E9E6C, 0x27645A]
DUSK = [0x17143A, 0x1F1A4A, 0x2B215C, 0x3D2A6E, 0x57337A, 0x7A3E80, 0xA34C80, 0xCC6478, 0xEB8A70]
STORM = [0x12122A, 0x181A36, 0x1F2442, 0x283050, 0x323E5E, 0x3E4E6C, 0x4C607A]

# The cave's rock is the wood's earth in other colours. It is paler, since only torches light it.
ROCK = dict(zip(SOIL + GRASS, [0x4B4468, 0x5E5880, 0x766E98, 0xD0C8E8, 0xA8A0CC, 0x8A82B0, 0x5E5880]))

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
BAT = """
.k............k. ................ ................
kvk..k....k..kvk .....k....k..... .....k....k.....
kvvk.kVkkVk.kvvk .....kVkkVk..... .....kVkkVk.....
kvlvkkVVVVkkvlvk ..kkkkVVVVkkkk.. .....kVVVVk.....
kvvlvkyVVykvlvvk .kvllkyVVykllvk. ...kkkyVVykkk...
.kvvvkVVVVkvvvk. kvvvvkVVVVkvvvvk ..kvlkVVVVklvk..
..kkvkVwwVkvkk.. kvkkvkVwwVkvkkvk .kvlvkVwwVkvlvk.
....kkkVVkkk.... .k..kkkVVkkk..k. .kvvkkkVVkkkvvk.
.......kk....... .......kk....... .kvk...kk...kvk.
................ ................ ..k..........k..
"""
# At rest, and pressed.
PUFFBALL = """
.....kkkkkk..... ................
...kkhhhhrrkk... ................
..khwwhrrrwrrk.. ................
.khhwwrrrrrrrRk. ................
.khrrrrrwwrrRRk. ....kkkkkkkk....
.kRrwrrrwwrRRRk. .kkkhwwhrrwrkkk.
..kkRRRRRRRRkk.. khhrrrrrwwrrrRRk
....kkfffBkk.... kRRRRRRRRRRRRRRk
.....kfffBk..... .kkkkffffBBkkkk.
....kffffBBk.... ...kfffffBBBk...
"""
# Unlit, and three frames of flame.
TORCH = """
........ ...o.... ....o... ........
........ ...oo... ...oo... ..o.....
........ ..ooo.o. .o.ooo.. ..oo.o..
........ .ooyoo.. ..oyyoo. ..oyoo..
........ .oyyyoo. .ooyyyo. .oyyyoo.
...kk... .oywyyo. .oyywyo. .oywwyo.
..kSSk.. ..ywwy.. ..ywwy.. ..ywwy..
kssssssk kssssssk kssssssk kssssssk
.kSSSSk. .kSSSSk. .kSSSSk. .kSSSSk.
..ktBk.. ..ktBk.. ..ktBk.. ..ktBk..
..ktBk.. ..ktBk.. ..ktBk.. ..ktBk..
..kBbk.. ..kBbk.. ..kBbk.. ..kBbk..
..kBbk.. ..kBbk.. ..kBbk.. ..kBbk..
..kBbk.. ..kBbk.. ..kBbk.. ..kBbk..
..kBbk.. ..kBbk.. ..kBbk.. ..kBbk..
.kSSSSk. .kSSSSk. .kSSSSk. .kSSSSk.
"""
# Stalactites, and crystals.
CAVE_PROPS = """
SsssSSssssSSSsSS ................
.SsS.SsssS..SsS. ................
.SsS.SssS...SsS. ................
..s..SssS....s.. ................
..s...ssS....s.. ........w.......
......ssS....... .......wcG......
......sS........ .......wcG......
......sS........ ...w...ccG......
......s......... ..wcG..ccG......
......s......... ..ccG.wccGG..w..
................ ..ccGGcccGG.wcG.
................ ...ccGcccGGwccG.
................ ...ccGccGGGccG..
................ ....cGccGGGcGG..
................ ..SSGGcGGGSGGS..
................ .SSSSSSSSSSSSSS.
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


def cave_tiles() -> Image.Image:
    sheet = tiles()
    for x in range(128):
        for y in range(16):
            red, green, blue, alpha = sheet.getpixel((x, y))
            color = red << 16 | green << 8 | blue
            sheet.putpixel((x, y), rgb(ROCK.get(color, color), alpha))
    sheet.paste(from_text(CAVE_PROPS, INKS), (96, 16))
    return sheet


def cave_wall() -> Image.Image:
    """Boulders, which repeat both ways."""
    picture, pick = blank(128, 128), random.Random(5)
    middles = [(x + pick.randrange(28), y + pick.randrange(18)) for x in range(0, 128, 32) for y in range(0, 126, 21)]
    for x in range(128):
        for y in range(128):
            offsets = [((x - a + 64) % 128 - 64, (y - b + 64) % 128 - 64, a + b) for a, b in middles]
            (near, below, seed), (next_near, _, _) = sorted((math.hypot(a, 1.4 * b), b, c) for a, b, c in offsets)[:2]
            gap, face = next_near - near, (0x3C3458, 0x40385E, 0x383052)[seed % 3]
            picture.putpixel((x, y), rgb(0x282040 if gap < 1.5 else 0x4C446C if gap < 4 and below < 0 else face))
    return picture


def gradient(bands: list[int]) -> Image.Image:
    picture = blank(320, 240)
    for y in range(240):
        for x in range(320):
            dither = (0, 0.5, 0.75, 0.25)[y % 2 * 2 + x % 2]
            band = min(len(bands) - 1, int((y / 190) ** 1.4 * (len(bands) - 1) + dither * 0.7))
            picture.putpixel((x, y), rgb(bands[band]))
    return picture


def clouds() -> Image.Image:
    picture, pick = blank(320, 96), random.Random(8)
    pen = ImageDraw.Draw(picture)
    for bottom, color in [(70, 0x2A3050), (48, 0x20243E), (26, 0x17182E)]:
        puffs = [
            (x + pick.randrange(16), bottom + pick.randrange(-12, 12), pick.randrange(18, 32))
            for x in range(0, 320, 32)
        ]
        for shade, lift in [(mix(color, 0x6F7196, 0.25), 0), (color, 2)]:
            for x, y, size in puffs:
                for middle in (x - 320, x, x + 320):
                    pen.ellipse((middle - size, y - size - lift, middle + size, y - lift), rgb(shade))
        pen.rectangle((0, 0, 320, bottom - 22), rgb(color))
    return picture


def peaks() -> Image.Image:
    picture = blank(320, 160)
    for x in range(320):
        offsets = [((x - at + 160) % 320 - 160, high) for at, high in [(30, 22), (118, 48), (200, 8), (270, 56)]]
        top, side = min(
            (high + abs(offset) * 0.9 + 2 * math.sin(x * math.tau / 16), offset) for offset, high in offsets
        )
        for y in range(round(top), 160):
            is_lit, is_snow = side < 5 * math.sin(y / 5), y < 44 + 5 * math.sin(x * math.tau / 10)
            picture.putpixel((x, y), rgb((0x2A3252, 0x343E60, 0x56628A, 0x7C8AAC)[is_lit + 2 * is_snow]))
    return picture


def arch() -> Image.Image:
    picture = blank(28, 32)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, 27, 50), 13, rgb(0xA8A0CC), rgb(INKS["k"]))
    for x1, y1, x2, y2 in [(0, 16, 27, 16), (0, 24, 27, 24), (3, 5, 9, 10), (24, 5, 18, 10), (13, 0, 13, 6)]:
        pen.line((x1, y1, x2, y2), rgb(0x5E5880))
    pen.rounded_rectangle((5, 5, 22, 50), 9, rgb(0x0C0818))
    return picture


def sky() -> Image.Image:
    picture, pick = gradient(DUSK), random.Random(3)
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
                pen.polygon(
                    [(middle, top), (middle - half, top + tall / 3), (middle + half, top + tall / 3)], rgb(color)
                )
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
    drawn = {
        "wick": WICK,
        "beetle": BEETLE,
        "bat": BAT,
        "firefly": FIREFLY,
        "heart": HEART,
        "puffball": PUFFBALL,
        "torch": TORCH,
    }
    sprites = {"glow": glow(56, 0xFFB648, 0.6), "beacon": beacon(), "log": log(), "arch": arch()}
    for name, picture in (sprites | {name: from_text(art, INKS) for name, art in drawn.items()}).items():
        save(picture, GAME / f"sprites/{name}.png")
    wood = {
        "tiles": tiles(),
        "sky": sky(),
        "far": forest(1, 0x4A3070, 78, 30, 34),
        "near": forest(4, 0x2A2152, 112, 74, 13),
    }
    ridge = {"storm": gradient(STORM), "clouds": clouds(), "peaks": peaks(), "firs": forest(7, 0x1B2038, 120, 56, 15)}
    for name, picture in (wood | ridge | {"cave/rock": cave_tiles(), "cave/wall": cave_wall()}).items():
        save(picture, GAME / f"levels/{name}.png")


if __name__ == "__main__":
    main()
