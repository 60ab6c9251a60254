"""What stands on the island. Each stands on the origin, and faces +z."""

import numpy as np

from .palette import BARK, BLUE, CLIFF, CREAM, GOLD, INK, LEAF, LUSH, MEADOW, RED, STONE, TEAL, WHITE, WOOD, blend, ease
from .shapes import Mesh, Vector, as_role, ball, box, lathe, put, quad, sheet, tube


def crown(at: Vector, radius: float, color: int) -> Mesh:
    sides = 9 if radius > 2 else 7 if radius > 0.8 else 6
    mesh = ball(at, (radius, radius * 0.8, radius), color, "leaves", sides, 0.16)
    return mesh.but(colors=blend(color, CREAM, ease(0, 4 * radius, mesh.points[:, 1] - at[1] + radius / 2)), role="-seen", tolerance=0.3)


def tree(color: int) -> list[Mesh]:
    trunk = tube([(0, -0.5, 0), (0, 0.5, 0), (0.15, 2, 0), (0, 4, 0.1)], [0.8, 0.42, 0.34, 0.3], BARK, "rock")
    crowns = [((0, 5.4, 0), 2.1), ((1.4, 4.2, 0.5), 1.5), ((-1.2, 4.3, 0.8), 1.4), ((-0.2, 4.2, -1.4), 1.5)]
    return [trunk.but(role="thin"), *(crown(at, radius, color) for at, radius in crowns)]


def pine() -> list[Mesh]:
    tiers = [lathe([(0, y + 0.3), (radius, y), (radius * 0.5, y + 1), (0, y + 2.6)], 8, 0x30A878, "leaves", 2) for radius, y in [(2, 2), (1.6, 3.4), (1.1, 4.8)]]
    return [tube([(0, -0.5, 0), (0, 2.6, 0)], [0.45, 0.25], BARK, "rock").but(role="thin"), *as_role("-seen", tiers)]


def palm() -> list[Mesh]:
    rise = np.linspace(0, 1, 7)
    path = np.c_[1.6 * rise**2, 6.5 * rise - 0.4, 0 * rise]
    trunk = tube(path, 0.36 - 0.17 * rise, WOOD, "planks").but(role="thin", tolerance=0.12)
    frond = sheet([[(x, 2.4 * out - 3.2 * out**2 - 0.4 * abs(x), 3.6 * out) for x in (0.85, 0, -0.85)] for out in np.linspace(0, 1, 5)], WHITE, "frond", None)
    fronds = [frond.but(tolerance=0.3).put(path[-1], yaw=0.8 * number, pitch=-0.35 * (number % 2)) for number in range(8)]
    nuts = [ball(path[-1] + (x, -0.3, z), 0.24, BARK, sides=5).but(tolerance=0.3) for x, z in [(0.25, 0.15), (-0.2, 0.2)]]
    return [trunk, *as_role("-seen", fronds + nuts)]


def bush() -> list[Mesh]:
    return [crown((0, 0.35, 0), 0.9, LEAF), crown((0.8, 0.2, 0.3), 0.6, LUSH)]


def boulder() -> list[Mesh]:
    return [ball((0, 0.2, 0), (1.2, 0.9, 1), 0xD8C8C0, "rock", 7, 0.22).but(role="thin", tolerance=0.25)]


def flowers() -> list[Mesh]:
    blades = quad(np.array([-0.5, -0.05, 0]), (1, 0, 0), (0, 0.9, 0), WHITE, "flowers", None)
    # Its edges are drawn in, or the roots would show again above the petals.
    return [blades.but(uvs=blades.uvs * 0.94 + 0.03, role="-seen").put(yaw=yaw) for yaw in (0, np.pi / 2)]


def window(at: Vector, yaw: float = 0) -> list[Mesh]:
    frame = box((0, -0.1, 0), (1.15, 1.3, 0.16), BARK)
    panes = [quad(np.array([x, y, 0.1]), (0.42, 0, 0), (0, 0.5, 0), 0xA8E4FF) for x in (-0.46, 0.04) for y in (0.02, 0.6)]
    return as_role("-seen", put([frame[index] for index in (0, 1, 3, 4)] + panes, at, yaw=yaw))


def door(at: Vector, color: int) -> list[Mesh]:
    arch = [[(0.75 * np.cos(turn) * side, y, 0.12) for side in (-1, 1)] for turn, y in [(0, 0), (0, 1.6), (0.5, 1.96), (1, 2.23), (1.5, 2.35)]]
    leaf = sheet(arch, color, "planks", 1.5)
    surround = sheet(arch, STONE, "bricks").put((0, 0, -0.05), (1.3, 1.1, 1))
    return as_role("-seen", put([leaf.but(uvs=leaf.uvs[:, ::-1]), surround, ball((0.45, 1.05, 0.16), 0.08, GOLD, sides=5)], at))


def cottage(roof: int) -> list[Mesh]:
    meshes = box((0, -1, 0), (6.2, 1.8, 5.2), STONE, "bricks")[:5] + box((0, 0.8, 0), (6, 2.4, 5), CREAM, "plaster")[:4]
    meshes += box((1.8, 4, -0.9), (0.9, 2.2, 0.9), CLIFF, "bricks", 2)[:5]
    meshes += [mesh for x in (-3, 3) for z in (-2.5, 2.5) for mesh in box((x, 0.8, z), (0.3, 2.4, 0.3), BARK)[:4]]
    slope = quad(np.array([-3.6, 2.9, 3.2]), (7.2, 0, 0), (0, 2.5, -3.2), roof, "shingles")
    half = [
        slope,
        quad(np.array([3.6, 2.7, 3.2]), (-7.2, 0, 0), (0, 2.5, -3.2), BARK, "planks"),
        quad(np.array([-3.6, 2.7, 3.2]), (7.2, 0, 0), (0, 0.2, 0), BARK),
        *(tube([(x, 2.8, 3.25), (x, 5.35, 0)], 0.16, BARK, sides=4).but(role="-seen") for x in (-3.6, 3.6)),
        sheet([[(3, 3.2, 2.5), (3, 3.2, -2.5)], [(3, 5.2, 0.01), (3, 5.2, -0.01)]], WOOD, "planks"),
        *window((3, 1.3, 0), np.pi / 2),
        *window((1.5, 1.3, 2.5)),
    ]
    return meshes + half + put(half, yaw=np.pi) + door((-1.2, 0, 2.6), TEAL if roof == RED else RED)


def windmill() -> list[Mesh]:
    wall = lathe([(3 - 0.14 * y, y) for y in np.linspace(1.2, 7.5, 5)], 12, CREAM, "plaster")
    foot = lathe([(3.2, -0.5), (3, 1.2), (2.8, 1.25)], 12, STONE, "bricks")
    cap = lathe([(1.9, 7.5), (2.6, 7.3), (1.9, 8.8), (0.9, 10), (0, 10.6)], 12, RED, "shingles")
    return [wall, foot, cap, *door((0, 0, 3.1), TEAL), *window((0, 4, 2.45))]


def sails() -> list[Mesh]:
    """They turn about z."""
    sail = [tube([(0, 0, 0), (0, 5, 0)], 0.1, BARK, sides=4), *box((0.75, 1.2, 0), (1.4, 3.7, 0.06), WHITE, "planks", 4)]
    return [ball((0, 0, 0), 0.4, RED), *(mesh for turn in range(4) for mesh in put(sail, roll=turn * np.pi / 2))]


def tower(height: float) -> list[Mesh]:
    shaft = lathe([(3.7, -0.5), (3.6, 1), *((3.1, y) for y in np.linspace(1.3, height - 2, 6)), (4.8, height - 0.5), (4.8, height)], 16, STONE, "bricks")
    deck = lathe([(radius, height) for radius in (4.8, 3.2, 1.6, 0)], 16, WOOD, "planks")
    roof = lathe([(0, 6.2), (5.2, 5), (5.2, 5.3), (3.2, 6.8), (1.4, 9), (0, 12)], 16, BLUE, "shingles").put((0, height, 0))
    column = lathe([(0.5, 0), (0.5, 0.4), (0.3, 0.6), (0.3, 4.7), (0.55, 5.3)], 6, STONE, "plaster")
    columns = [column.put((4 * np.sin(turn), height, 4 * np.cos(turn))) for turn in (np.arange(6) + 0.5) * np.pi / 3]
    windows = [mesh for y, yaw in [(3, 0.9), (5.5, -0.7), (4, 2.6), (5, 4.2)] for mesh in window((3.08 * np.sin(yaw), y, 3.08 * np.cos(yaw)), yaw)]
    return [shaft, deck.but(uvs=deck.points[:, ::2] / 3), roof, ball((0, height + 12, 0), 0.4, GOLD), *columns, *windows]


def stairs(count: int, rise: float, tread: float, width: float) -> list[Mesh]:
    """They climb towards -z, between two walls, to a landing."""
    meshes = []
    for step in range(count):
        depth = tread if step < count - 1 else 5
        faces = box((0, rise * step, -tread * step - depth / 2), (width, rise, depth), STONE, "bricks")
        meshes += [faces[0].but(colors=faces[0].colors * 0.85), faces[4]]
    tops = [(0.6, 0.7), *((-tread * step, rise * step + 0.9) for step in range(0, count + 1, 3)), (-tread * count - 2, rise * count + 0.9)]
    for x in (-width / 2 - 0.3, width / 2 + 0.3):
        left, right = ([(x + side, y, z) for z, y in tops] for side in (-0.35, 0.35))
        for rows in ([left, right], [right, [(px, -1, z) for px, _, z in right]], [[(px, -1, z) for px, _, z in left], left]):
            wall = sheet(np.array(rows)[::-1], CLIFF, "bricks")
            meshes.append(wall.but(uvs=wall.points[:, [2, 1]] / 3))
        meshes += [mesh for z, y in (tops[0], tops[-1]) for mesh in box((x, y - 2, z), (1, 2.5, 1), STONE, "bricks")[:5]]
    return meshes


def walkway(path: np.ndarray, width: float, footing: float | None) -> list[Mesh]:
    """Planks along a line, with posts down to the height `footing`, or else with ropes."""
    ahead = np.gradient(path, axis=0)
    right = np.c_[-ahead[:, 2], 0 * ahead[:, 1], ahead[:, 0]] / np.hypot(ahead[:, 0], ahead[:, 2])[:, None] * width / 2
    down = np.array([0, -0.25, 0])
    edges = [path - right, path + right, path + right + down, path - right + down, path - right]
    meshes = [sheet(np.stack(pair, 1), WOOD, "planks") for pair in zip(edges, edges[1:])]
    for edge in edges[:2]:
        posts = [tube([(x, y - 0.4 if footing is None else footing, z), (x, y + 0.9, z), (x, y + 1, z)], [0.16, 0.16, 0], BARK, sides=5) for x, y, z in edge[::3]]
        meshes += as_role("thin", posts + ([tube(edge + (0, 0.8, 0), 0.06, CREAM, sides=3)] if footing is None else []))
    return meshes


def fence(posts: list[Vector]) -> list[Mesh]:
    rails = [tube(np.add(posts, (0, y, 0)), 0.07, WHITE, sides=4) for y in (0.45, 0.85)]
    return as_role("thin", rails + [tube(np.add(post, [(0, -0.3, 0), (0, 1.05, 0), (0, 1.25, 0)]), [0.12, 0.12, 0], WHITE, sides=4) for post in posts])


def crate(side: float) -> list[Mesh]:
    edges = [mesh for x in (-1, 1) for z in (-1, 1) for mesh in box((x * side * 0.46, 0, z * side * 0.46), (0.2, side + 0.02, 0.2), BARK)[:5]]
    return box((0, 0, 0), (side, side, side), WOOD, "planks", side)[:5] + as_role("-seen", edges)


def deck(width: float, depth: float) -> list[Mesh]:
    """Its top is at the origin."""
    trim = [mesh for x in (-1, 1) for mesh in box((x * width / 2, -0.5, 0), (0.3, 0.56, depth + 0.1), RED)]
    return box((0, -0.4, 0), (width, 0.4, depth), WOOD, "planks") + trim


def boat() -> list[Mesh]:
    hull = lathe([(0, -0.5), (0.8, -0.3), (1.1, 0.6), (1, 0.6), (0.8, 0.15), (0, 0.15)], 10, WOOD, "planks").put(scale=(1.1, 1, 2.6))
    rows = [[(0.5 * np.sin(np.pi * out) * (1 - up), 1.4 + 4 * up, 0.6 - 3 * out * (1 - up)) for out in np.linspace(0, 1, 4)] for up in np.linspace(0, 0.99, 6)]
    stripes = blend(WHITE, RED, np.arange(6)[:, None] % 3 // 2)
    return [hull, *as_role("-seen", [tube([(0, 0, 0.6), (0, 5.8, 0.6)], 0.09, BARK, sides=4), sheet(rows, stripes), sheet(np.array(rows)[:, ::-1], stripes)])]


def toadstool() -> list[Mesh]:
    spots = [ball((0.85 * np.sin(turn), 1.08, 0.85 * np.cos(turn)), (0.24, 0.14, 0.24), WHITE, sides=6) for turn in np.arange(5) * 1.257]
    cap = lathe([(0.3, 0.65), (1.3, 0.6), (1.25, 0.85), (0.8, 1.17), (0, 1.3)], 10, RED)
    return [lathe([(0.55, -0.3), (0.4, 0.7)], 8, CREAM), cap, *spots]


def brazier() -> list[Mesh]:
    return [lathe([(0.2, 0), (0.12, 0.4), (0.42, 0.75), (0, 0.6)], 6, INK).but(role="-seen")]


def signpost() -> list[Mesh]:
    return as_role("thin", [tube([(0, -0.3, -0.1), (0, 1.3, -0.1)], 0.09, BARK, sides=4), *box((0, 0.8, 0), (1.3, 0.8, 0.12), MEADOW, "planks", 2)])
