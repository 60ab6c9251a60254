"""Draws the art of roms/starter. Needs Pillow."""

from PIL import Image

from kit import ROMS, from_text, glow, save

MOTH = """
....a......a.... ....a......a....
.....a....a..... .....a....a.....
.ww...a..a...ww. ......a..a......
wlllw..bb..wlllw ...ww..bb..ww...
wlpllwbeebwllplw ..wllwbeebwllw..
wlpplwbbbbwlpplw ..wlpwbbbbwplw..
wllllwbddbwllllw ..wlpwbddbwplw..
.wllllbbbbllllw. ..wlllbbbblllw..
..wwwlbddblwww.. ...wwlbddblww...
..wlllbbbblllw.. ...wllbbbbllw...
.wlpllwddwllplw. ...wplwddwlpw...
.wlllw.bb.wlllw. ...wlw.bb.wlw...
..www......www.. ....w......w....
"""
INKS = {"a": 0xC0CBDC, "w": 0xFFFFFF, "l": 0xB5C8F5, "p": 0x7A6BD8, "b": 0xEAD4AA, "d": 0xB88A62, "e": 0x262B44}


def main() -> None:
    game, moth = ROMS / "starter", from_text(MOTH, INKS)
    save(moth.resize((moth.width * 3, moth.height * 3), Image.Resampling.NEAREST), game / "sprites/moth.png")
    spark = glow(48, 0xFFB030, 1)
    spark.alpha_composite(glow(20, 0xFFFFE0, 1), (14, 14))
    save(spark, game / "sprites/spark.png")


if __name__ == "__main__":
    main()
