"""Where everything is. An empty node is named for the kind that the game spawns there."""

from collections import defaultdict

import numpy as np

from . import land, props
from .detail import simplified
from .land import ISLET, POND, Mesa
from .light import Daylight
from .palette import BLUE, GOLD, LEAF, MEADOW, RED, ROSE, SHALLOWS, STONE, TEAL
from .scene import Scene
from .shapes import Mesh, Vector, as_role, ball, lathe, put, sheet

TERRACE, SUMMIT = Mesa(0, -8, 21, 1, 6), Mesa(-4, -16, 10, 6, 12)
MILL_HILL, STACK = Mesa(38, -10, 7.5, 0, 6), Mesa(38, -38.5, 3.8, -2, 6)
MESAS = [TERRACE, SUMMIT, MILL_HILL, STACK]
TOWER, TOWER_HEIGHT = (-6, 12, -19), 9
COTTAGES = [(13, 23, 0, RED), (-11, 23, 0.3, BLUE), (-21, 17, -0.4, RED), (23, 19, -0.7, TEAL)]
MILL = (41, 6, -9)
BRAZIERS = [(x, y, z) for x in (-2.3, 2.3) for y, z in [(2.7, 24.6), (7.4, 12.25)]]

# Nothing grows within so far of these.
CLEARINGS = [(0, 18, 6), (*POND, 6), (-6, -19, 4.5), (-6, -12, 3), (-4, -24, 2), (39, -10, 7.5), (*ISLET, 3), (38, -26, 8), (26, -9, 4), (-25, 3, 4), (7, 24, 4), (31, -20, 3)]
CLEARINGS += [(x, z, 5.5) for x, z, _, _ in COTTAGES] + [(-4 + 12.5 * np.sin(turn), -16 + 12.5 * np.cos(turn), 3.5) for turn in np.arange(-0.3, 2.2, 0.3)]

# The size of the squares into which it is cut, so that most can be left out of a view.
CHUNK = 24
# A square has all its detail while the camera is this near its middle.
NEAR = 44
# From this far away, its flowers would be specks.
FLOWERS_END = 72


def ground(x: float, z: float, above: float = 0) -> tuple[float, float, float]:
    tops = [mesa.height(x, z) for mesa in MESAS if mesa.inside(x, z) > 0]
    return (x, max([land.height(x, z), *tops]) + above, z)


def line(start: Vector, end: Vector, count: int, sag: float = 0) -> np.ndarray:
    return np.linspace(start, end, count) - np.outer(np.sin(np.linspace(0, np.pi, count)), (0, sag, 0))


def ramp() -> np.ndarray:
    """It winds round the summit's cliff."""
    turns = np.linspace(-0.2, 1.9, 22)
    return np.c_[SUMMIT.x + 12.3 * np.sin(turns), np.minimum(5.95 + 3.3 * (turns + 0.2), 12), SUMMIT.z + 12.3 * np.cos(turns)]


def buildings() -> list[Mesh]:
    meshes = put(props.tower(TOWER_HEIGHT), TOWER) + put(props.windmill(), MILL, yaw=-1) + put(props.stairs(15, 0.302, 0.65, 4), (0, 1.5, 24))
    for x, z, yaw, roof in COTTAGES:
        meshes += put(props.cottage(roof), ground(x, z), yaw=yaw)
    meshes += props.walkway(line((0, 0.9, 52), (0, 0.9, 35.6), 13), 3.4, -3) + put(props.boat(), (4, 0, 48), yaw=0.2)
    meshes += props.walkway(line((-42, 0.7, 14), (-48, 0.7, 14), 7), 3, -3)
    meshes += props.walkway(line((19.5, 6.05, -9), (32, 6.05, -10), 13, 0.8), 2.6, None)
    meshes += props.walkway(ramp(), 3.4, 5.5) + props.walkway(line((7, 12.03, -18.6), (4, 12.03, -18.2), 2), 2.4, 11)[:4]
    meshes += put(props.crate(1.4), ground(6.2, 25, -0.05), yaw=0.2) + put(props.crate(1.8), ground(8.1, 23.6, -0.05))
    meshes += put(props.crate(1.3), ground(8.1, 23.6, 1.75), yaw=0.4) + put(props.crate(1.1), (-1, 0.9, 50.6), yaw=0.3)
    for posts in ([(4, 31), (7, 31.3), (10, 31), (13, 30.4), (16, 29.2)], [(-4, 31.3), (-7, 32), (-10, 32.2), (-13, 32)], [(5, 10.5), (8, 9.6), (11, 8), (13.5, 6)]):
        meshes += props.fence([ground(x, z) for x, z in posts])
    meshes += put(props.signpost(), ground(2.6, 34))
    meshes += [mesh for at in BRAZIERS for mesh in put(props.brazier(), at)]
    return [*meshes, lathe([(1.6, -2), *((0.9, y) for y in (1, 3, 5)), (1.3, 5.5), (0, 5.5)], 8, STONE, "bricks").put((38, 0, -26))]


def plants() -> list[Mesh]:
    rng, taken, meshes = np.random.default_rng(7), list(CLEARINGS), []
    kinds = [
        (props.pine, 4, 1, (11, 13)),
        (props.palm, 22, 2.5, (0.4, 1.15)),
        (lambda: props.tree(int(rng.choice([LEAF, LEAF, MEADOW, ROSE]))), 26, 2.6, (1.4, 7)),
        (props.boulder, 22, 1.3, (-0.8, 1)),
        (props.bush, 34, 1, (1.3, 13)),
        (props.flowers, 330, 0.2, (1.3, 13)),
    ]
    for make, count, room, (lowest, highest) in kinds:
        for _ in range(20_000):
            x, y, z = ground(rng.uniform(-78, 56), rng.uniform(-50, 50))
            is_by_cliff = any(abs(mesa.inside(x, z) + 0.4) < room + 0.7 for mesa in MESAS)
            is_crowded = any(np.hypot(x - u, z - v) < room / 2 + reach for u, v, reach in taken)
            if lowest < y < highest and not is_by_cliff and not is_crowded and land.from_paths(x, z) > 1.8 + room:
                meshes += put(make(), (x, y, z), rng.uniform(0.85, 1.2), yaw=rng.uniform(0, 7))
                taken.append((x, z, room * 0.8))
                count -= 1
                if count == 0:
                    break
    return meshes


def far_islands() -> list[Mesh]:
    mesas = [Mesa(-70, -95, 16, -1, 13), Mesa(-48, -108, 8, -1, 21), Mesa(105, -55, 14, -1, 10), Mesa(95, 60, 9, -1, 15), Mesa(-75, 85, 13, -1, 8)]
    trees = [mesh for mesa in mesas for x in (-0.4, 0.3) for mesh in put(props.pine(), (mesa.x + x * mesa.radius, mesa.top, mesa.z + 4 * x), 1.5)]
    return as_role("-seen", [mesh for mesa in mesas for mesh in mesa.meshes(4)] + trees)


def add_water(scene: Scene) -> None:
    for mesh in land.sea():
        for piece in chunks([mesh], 2 * CHUNK if abs(mesh.points).max() < 200 else 1000).values():
            scene.node("sea-seen", piece, scroll=[0.0012, 0.0007])
    pond = lathe([(4.6, 5.8), (2.5, 5.8), (0, 5.8)], 12, SHALLOWS, "shallows").put((POND[0], 0, POND[1]))
    scene.node("pond-seen", [pond.but(uvs=pond.points[:, ::2] / 5, alphas=0.75)], scroll=[0.001, -0.003])
    rows = [[(x * (1 + 0.3 * drop), 11.2 - 5.5 * drop**2, 2.6 * drop - 0.5 * x * x) for x in (-1, -0.5, 0.5, 1)] for drop in np.linspace(1, 0, 7)]
    fall = sheet(rows, 0xC8FFFF, "shallows", 2).put((-10.1, 0, -8.5), yaw=-0.68)
    scene.node("waterfall-seen", [fall.but(uvs=fall.uvs * (1, 0.35), alphas=np.tile([0.5, 0.95, 0.95, 0.5], 7))], scroll=[0, -0.022])
    scene.node("spray", at=(-11.7, 5.9, -6.5))


def chunks(meshes: list[Mesh], side: float) -> dict[tuple, list[Mesh]]:
    """By role and by square."""
    groups = defaultdict(list)
    for mesh in meshes:
        middles = mesh.points[mesh.faces].mean(1)[:, ::2]
        is_small = np.ptp(middles, axis=0).max() < side / 2
        squares = np.round((middles * 0 + middles.mean(0) if is_small else middles) / side).astype(int)
        for square in np.unique(squares, axis=0):
            groups[(mesh.role, *square)].append(mesh.only((squares == square).all(1)))
    return groups


def add_land(scene: Scene, meshes: list[Mesh]) -> None:
    """Each square comes twice, about the same origin: as it is, and simpler for a camera that is far away."""
    far = defaultdict(list)
    for (role, column, row), pieces in chunks(meshes, CHUNK).items():
        middle = (column * CHUNK, 0, row * CHUNK)
        pieces = put(pieces, np.negative(middle))
        if role == "thin":
            scene.node("posts", pieces, middle, blocks_camera=False, visible_within=NEAR)
        else:
            scene.node("land" + role, pieces, middle, visible_within=NEAR)
        for piece in map(simplified, pieces):
            if len(piece.faces):
                far[middle, piece.material == "flowers"].append(piece)
    for (middle, are_flowers), pieces in far.items():
        end = {"visible_within": FLOWERS_END} if are_flowers else {}
        scene.node("distant-seen", pieces, middle, visible_beyond=NEAR, **end)


def add_machines(scene: Scene, daylight: Daylight) -> None:
    def machine(name: str, meshes: list[Mesh], at: Vector, yaw: float = 0, **properties) -> None:
        scene.node(name, daylight.lit(meshes, has_shadows=False), at, yaw, **properties)

    machine("lift", props.deck(3.2, 3.2), (-50, 0.5, 14), travel=[-8.5, 0, 0], ticks=130)
    machine("lift", props.deck(3, 3), (TOWER[0], 12.15, TOWER[2] + 6.4), travel=[0, TOWER_HEIGHT - 0.15, 0], ticks=170)
    machine("turntable", props.deck(2.8, 15) + [ball((0, 0, 0), (0.6, 0.12, 0.6), GOLD)], (38, 6, -26))
    machine("sails", props.sails(), np.add(MILL, (-2.5, 7.6, 1.6)), -1)
    for x, z in [(-25, 3), (31, -20)]:
        machine("toadstool", props.toadstool(), ground(x, z))


def add_markers(scene: Scene) -> None:
    scene.node("ram", at=(0, 0.9, 46), yaw=np.pi)
    scene.node("great_bell", at=np.add(TOWER, (0, TOWER_HEIGHT + 5.4, 0)))
    scene.node("sign", at=ground(2.6, 34, 1), text="The wind has scattered our five bells. Bring them up the tower!")
    for at in [(13, 8.4, 23), ground(ISLET[0] - 1, ISLET[1], 1.6), ground(*POND, 2.2), ground(STACK.x, STACK.z, 1.6), ground(-4, -24.3, 1.6)]:
        scene.node("bell", at=at)
    for at in BRAZIERS:
        scene.node("flame", at=np.add(at, (0, 0.8, 0)))
    for x, z in [(-17, 31), (-34, 20), (ISLET[0], ISLET[1] + 2), (22, 28), (8, 3), (-8, 3), (36, 12), (-30, -22), (12, -34)]:
        scene.node("crab", at=ground(x, z, 0.1))
    for x, z, reach in [(14, -5, 3), (35, -11, 2.5), (-4, -9, 1.8), (-32, 4, 4), (28, 6, 4)]:
        scene.node("wasp", at=ground(x, z, 1.2), reach=reach)
    trails = [line((0, 1.7, 42), (0, 2.1, 34), 4), line((0, 3, 22.5), (0, 6.8, 14.5), 4), line((22, 6.6, -9.2), (30, 6.6, -9.8), 4, 0.5), ramp()[3::3] + (0, 0.8, 0)]
    trails += [line((-25, 5, 3), (-25, 9, 3), 3), line((-51, 1.4, 14), (-57, 1.4, 14), 3), [(6.2, 3.7, 25), (8.1, 5.4, 23.6)]]
    trails += [[ground(x, z, 0.8) for x, _, z in line((u, 0, v), (s, 0, t), 4)] for u, v, s, t in [(-6, 28.3, -14, 29), (-22, 24, -36, 17), (2, 4, 13, -4), (-36, -8, -30, -26), (30, 16, 42, 4)]]
    trails += [[ground(x + 3 * np.sin(turn), z + 3 * np.cos(turn), 0.8) for turn in np.arange(6) * np.pi / 3] for x, z in [ISLET, (10, -35)]]
    for at in np.concatenate(trails):
        scene.node("clover", at=at)


def level() -> bytes:
    scene = Scene(is_baked=True)
    meshes = [land.lowland(MESAS), *(mesh for mesa in MESAS for mesh in mesa.meshes()), *buildings(), *plants(), *far_islands()]
    daylight = Daylight(meshes)
    add_land(scene, daylight.lit(meshes))
    add_water(scene)
    add_machines(scene, daylight)
    add_markers(scene)
    return scene.file()
