"""What the art generators share: pictures from text, glows and models."""

import math
from pathlib import Path

from PIL import Image

ROMS = Path(__file__).resolve().parents[2] / "roms"

Color = tuple[int, int, int, int]


def rgb(value: int, alpha: int = 255) -> Color:
    return (value >> 16, value >> 8 & 255, value & 255, alpha)


def blank(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width, height))


def from_text(art: str, inks: dict[str, int]) -> Image.Image:
    """A sheet of frames that stand side by side, with a space between them. A dot is clear."""
    rows = [row.replace(" ", "") for row in art.strip().splitlines()]
    assert len({len(row) for row in rows}) == 1, [len(row) for row in rows]
    picture = blank(len(rows[0]), len(rows))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                picture.putpixel((x, y), rgb(inks[letter]))
    return picture


def glow(size: int, color: int, strength: float) -> Image.Image:
    picture = blank(size, size)
    for y in range(size):
        for x in range(size):
            fade = max(0.0, 1 - math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) / (size / 2))
            picture.putpixel((x, y), rgb(color, round(255 * strength * fade**2)))
    return picture


def save(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, optimize=True)


Point = tuple[float, float, float]


def save_model(faces: list[list[Point]], colors: list[int], path: Path) -> None:
    """A flat-shaded OBJ with a colour for each face. Faces go anticlockwise."""
    lines = []
    for face, color in zip(faces, colors, strict=True):
        shares = " ".join(f"{channel / 255:.3f}" for channel in rgb(color)[:3])
        lines += [f"v {x:.3f} {y:.3f} {z:.3f} {shares}" for x, y, z in face]
        lines.append("f " + " ".join(str(index) for index in range(-len(face), 0)))
    save_text("\n".join(lines) + "\n", path)


def lathe(profile: list[tuple[float, float]], sides: int) -> list[list[Point]]:
    """Turns a list of radii and heights, from the bottom up, about the y axis."""

    def point(ring: int, side: int) -> Point:
        radius, height = profile[ring]
        return (radius * math.cos(math.tau * side / sides), height, -radius * math.sin(math.tau * side / sides))

    steps = [(0, 0), (0, 1), (1, 1), (1, 0)]
    quads = [[point(ring + a, side + b) for a, b in steps] for ring in range(len(profile) - 1) for side in range(sides)]
    return [list(dict.fromkeys(quad)) for quad in quads]


def save_text(text: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def mix(a: int, b: int, share: float) -> int:
    return sum(round((a >> at & 255) * (1 - share) + (b >> at & 255) * share) << at for at in (16, 8, 0))


def side_by_side(frames: list[Image.Image]) -> Image.Image:
    sheet = blank(frames[0].width * len(frames), frames[0].height)
    for index, frame in enumerate(frames):
        sheet.paste(frame, (index * frame.width, 0))
    return sheet


def outlined(picture: Image.Image, color: int) -> Image.Image:
    """Draws a line round the art, in the clear pixels beside it."""
    result, shape = blank(*picture.size), picture.getchannel("A").point(lambda alpha: 255 * (alpha > 200))
    for offset in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
        result.paste(rgb(color), offset, shape)
    result.alpha_composite(picture)
    return result
