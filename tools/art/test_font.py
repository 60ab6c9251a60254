"""Makes tests/fonts/kerned.otf: three square letters, kerned only in GPOS. Needs fonttools."""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

NAMES = [".notdef", "A", "B", "V"]


def main() -> None:
    pen = T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    for corner in [(500, 0), (500, 500), (0, 500)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(NAMES)
    font.setupCharacterMap({ord(name): name for name in NAMES[1:]})
    font.setupCFF("Kerned", {}, {name: pen.getCharString() for name in NAMES}, {})
    font.setupHorizontalMetrics({name: (1000, 0) for name in NAMES})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.addOpenTypeFeatures("feature kern { pos A V -300; pos V A -100; pos [A B] [B] -200; } kern;")
    font.save(Path(__file__).resolve().parents[2] / "tests/fonts/kerned.otf")


if __name__ == "__main__":
    main()
