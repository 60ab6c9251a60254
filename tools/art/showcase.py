"""Makes the art, map, models and music of roms/showcase, partly from Glimmerwood's. Needs Pillow."""

import math
import random

from PIL import Image, ImageDraw

import glimmerwood as wood
import keeper
import march
from kit import ROMS, blank, from_text, glow, lathe, mix, outlined, rgb, save, save_model, save_text, side_by_side

GAME = ROMS / "showcase"
CAVE = """
####################
#..................#
#..................#
#...###......#.....#
#...#........#.....#
#............###...#
#.......##.........#
#..................#
#..##..........#...#
#..##....#.........#
#........#...###...#
#..................#
#..................#
####################
####################
"""


def doubled(picture: Image.Image) -> Image.Image:
    return picture.resize((picture.width * 2, picture.height * 2), Image.Resampling.NEAREST)


def bricks(shades: list[int], mortar: int) -> Image.Image:
    tile, pick = blank(16, 16), random.Random(2)
    pen = ImageDraw.Draw(tile)
    pen.rectangle((0, 0, 15, 15), rgb(mortar))
    for row in range(4):
        for left in range(-4 * (row % 2), 16, 8):
            pen.rectangle((left, row * 4, left + 6, row * 4 + 2), rgb(shades[(row + left // 8) % 2]))
            pen.line((left, row * 4, left + pick.randrange(3, 7), row * 4), rgb(shades[2]))
    return doubled(tile)


def crate() -> Image.Image:
    picture = blank(32, 32)
    pen = ImageDraw.Draw(picture)
    for plank in range(4):
        pen.rectangle((0, plank * 8, 31, plank * 8 + 8), rgb([0xC08A58, 0xB07A4C][plank % 2]), rgb(0x8A5A44))
    pen.line((2, 2, 29, 29), rgb(0x5A3A3C), 7)
    pen.line((2, 2, 29, 29), rgb(0xD9A56B), 4)
    pen.rectangle((0, 0, 31, 31), None, rgb(0x5A3A3C), 5)
    pen.rectangle((1, 1, 30, 30), None, rgb(0xD9A56B), 3)
    return picture


def grass() -> Image.Image:
    picture, pick = blank(32, 32), random.Random(5)
    for y in range(32):
        for x in range(32):
            picture.putpixel((x, y), rgb(wood.GRASS[1 + (x // 16 + y // 16) % 2 - (pick.random() < 0.08)]))
    return picture


def water() -> Image.Image:
    picture = blank(32, 32)
    for y in range(32):
        for x in range(32):
            crest = math.sin(math.tau * y / 16 + 1.5 * math.sin(math.tau * x / 32))
            picture.putpixel((x, y), rgb(0xBFE8F5 if crest > 0.9 else 0x4A9AD8 if crest > 0 else 0x3A7BC8))
    return picture


def panel() -> Image.Image:
    picture = blank(12, 12)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, 11, 11), 2, rgb(0x2B215C), rgb(0xF5A23B))
    pen.rectangle((2, 2, 9, 9), None, rgb(0x57337A))
    pen.point([(2, 2), (9, 2), (2, 9), (9, 9)], rgb(0xFFE98A))
    return doubled(picture)


def torus(rings: int = 20, sides: int = 10) -> str:
    lines = []
    for ring in range(rings):
        for side in range(sides):
            around, through = math.tau * ring / rings, math.tau * side / sides
            normal = (math.cos(through) * math.cos(around), math.sin(through), -math.cos(through) * math.sin(around))
            center = (math.cos(around), 0, -math.sin(around))
            lines.append("v " + " ".join(f"{c + 0.35 * n:.3f}" for c, n in zip(center, normal)))
            lines.append("vn " + " ".join(f"{n:.3f}" for n in normal))
    for ring in range(rings):
        for side in range(sides):
            corners = [(ring + a) % rings * sides + (side + b) % sides + 1 for a, b in [(0, 0), (1, 0), (1, 1), (0, 1)]]
            lines.append("f " + " ".join(f"{corner}//{corner}" for corner in corners))
    return "\n".join(lines) + "\n"


def cube() -> str:
    points = [f"v {x} {y} {z}" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    faces = [(1, 2, 4, 3), (6, 5, 7, 8), (1, 5, 6, 2), (4, 8, 7, 3), (5, 1, 3, 7), (2, 6, 8, 4)]
    faces = ["f " + " ".join(f"{point}/{uv}" for uv, point in enumerate(face, 1)) for face in faces]
    return "\n".join(["mtllib crate.mtl", *points, "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1", "usemtl planks", *faces, ""])


def cave() -> str:
    rows = CAVE.split()
    cells = ",\n".join(",".join("2" if cell == "#" else "1" for cell in row) for row in rows)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="20" height="15" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="bricks" tilewidth="32" tileheight="32" tilecount="2" columns="2">
  <image source="bricks.png" width="64" height="32"/>
  <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 </tileset>
 <layer id="1" name="walls" width="20" height="15"><data encoding="csv">
{cells}
</data></layer>
</map>
"""


DIGITS = """
.###. ..#.. ####. ####. #..#. ##### .###. ##### .###. .###.
#...# .##.. ....# ....# #..#. #.... #.... ....# #...# #...#
#...# ..#.. .###. .###. ##### ####. ####. ...#. .###. .####
#...# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....#
.###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.
"""


def gold_digits() -> Image.Image:
    shapes, cells = from_text(DIGITS, {"#": 0xFFFFFF}), []
    for digit in range(10):
        shape, cell = shapes.crop((digit * 5, 0, digit * 5 + 5, 5)).resize((20, 30), Image.Resampling.NEAREST), blank(22, 32)
        for y in range(30):
            cell.paste(rgb(mix(0xFFF4B0, 0xE07020, y / 29)), (1, y + 1), shape.crop((0, y, 20, y + 1)))
        cells.append(outlined(cell, 0x5A2A3C))
    return side_by_side(cells)


def meadow() -> Image.Image:
    """Grass, a wall and a bog."""
    return side_by_side([grass(), bricks([0xA8644A, 0x94543F, 0xD08C5E], 0x3A2A38), water().crop((0, 0, 32, 32))])


def coin() -> Image.Image:
    picture = blank(12, 12)
    ImageDraw.Draw(picture).ellipse((0, 0, 11, 11), rgb(0xFFCC48), rgb(0xB86A28))
    ImageDraw.Draw(picture).line((5, 3, 5, 8), rgb(0xFFF4B0), 2)
    return picture


def main() -> None:
    backdrop = wood.sky()
    backdrop.alpha_composite(wood.forest(1, 0x4A3070, 78, 30, 34), (0, 80))
    backdrop.alpha_composite(wood.forest(4, 0x2A2152, 112, 74, 13), (0, 80))
    sprites = {"wick": doubled(from_text(wood.WICK, wood.INKS)), "wood": doubled(backdrop), "panel": panel()}
    for name, picture in {**sprites, "glow": glow(32, 0xFFFFFF, 1), "crate": crate(), "grass": grass(), "water": water()}.items():
        save(picture, GAME / f"sprites/{name}.png")
    for name, picture in {"sprites/meadow": meadow(), "sprites/coin": coin(), "fonts/gold": gold_digits()}.items():
        save(picture, GAME / f"{name}.png")
    (GAME / "music").mkdir(exist_ok=True)
    (GAME / "music/march.mod").write_bytes(march.module())
    sheet = blank(64, 32)
    sheet.paste(bricks([0x8F8AA8, 0x85809E, 0x9B96B4], 0x6F6A8C))
    sheet.paste(bricks([0xA8644A, 0x94543F, 0xD08C5E], 0x3A2A38), (32, 0))
    save(sheet, GAME / "levels/bricks.png")
    save_text(cave(), GAME / "levels/cave.tmx")
    save(crate(), GAME / "models/crate.png")
    save_text("newmtl planks\nmap_Kd crate.png\n", GAME / "models/crate.mtl")
    save_text(cube(), GAME / "models/crate.obj")
    save_text(torus(), GAME / "models/ring.obj")
    fir = lathe([(0.2, 0), (0.2, 0.7), (1.2, 0.6), (0.4, 1.9), (0.85, 1.8), (0, 3.4)], 7)
    save_model(fir, [0x8A5A44] * 7 + [0x27645A] * 7 + [0x3E9E6C] * 21, GAME / "models/fir.obj")
    torch = lathe([(0, -0.2), (0.04, -0.2), (0.06, 0.4), (0.14, 0.5), (0, 0.85)], 6)
    save_model(torch, [0x8A5A44] * 12 + [0xF5A23B] * 6 + [0xFFE98A] * 6, GAME / "models/torch.obj")
    (GAME / "models/keeper.glb").write_bytes(keeper.glb())


if __name__ == "__main__":
    main()
