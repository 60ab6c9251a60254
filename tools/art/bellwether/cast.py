"""The ram, his foes, and what he collects. Each faces +z."""

import numpy as np

from .palette import BARK, BLUE, CREAM, GOLD, INK, LEAF, RED, ROSE, WHITE, blend, ease, shares
from .scene import Joints, Scene
from .shapes import Mesh, Vector, ball, lathe, tube

SIDES = [(1, "left"), (-1, "right")]
FACE, HORN = 0xE8B088, 0xF0B848

Pose = dict[str, Vector]


def eye(at: Vector, size: float, joint: str) -> list[Mesh]:
    white = ball(at, np.array([0.8, 1.15, 0.6]) * size, WHITE)
    pupil = ball(np.add(at, (0, 0, 0.38 * size)), np.array([0.42, 0.66, 0.34]) * size, INK, sides=6)
    return [white.on(joint), pupil.on(joint)]


def limb(joints: Joints, upper: str, lower: str, end: Vector, radius: float, color: int) -> Mesh:
    """It bends smoothly at the joint between."""
    top, middle = np.array(joints[upper][1]), np.array(joints[lower][1])
    mesh = tube([top, (top + 2 * middle) / 3, middle, (2 * middle + end) / 3, end], radius, color)
    share = ease(0.06, -0.06, mesh.points[:, 1] - middle[1])
    return mesh.but(weights={upper: 1 - share, lower: share})


def ram_joints() -> Joints:
    joints: Joints = {
        "hips": (None, (0, 0.66, 0)),
        "chest": ("hips", (0, 0.8, 0)),
        "head": ("chest", (0, 1.1, 0)),
        "scarf": ("chest", (0, 1.08, -0.24)),
    }
    for side, name in SIDES:
        joints[f"{name}_thigh"] = ("hips", (0.16 * side, 0.54, 0))
        joints[f"{name}_shin"] = (f"{name}_thigh", (0.16 * side, 0.3, 0))
        joints[f"{name}_arm"] = ("chest", (0.3 * side, 0.98, 0))
        joints[f"{name}_forearm"] = (f"{name}_arm", (0.42 * side, 0.8, 0))
        joints[f"{name}_ear"] = ("head", (0.24 * side, 1.3, 0))
    return joints


def ram_body(joints: Joints) -> list[Mesh]:
    fleece = ball((0, 0.78, 0), (0.38, 0.37, 0.35), CREAM, "wool", 14, 0.1)
    share = ease(0.6, 0.95, fleece.points[:, 1])
    around = [(0.25 * np.sin(turn), 1.08 - 0.03 * np.cos(turn), 0.25 * np.cos(turn)) for turn in np.linspace(0, 2 * np.pi, 11)]
    meshes = [
        fleece.but(weights={"hips": 1 - share, "chest": share}),
        ball((0, 0.6, -0.36), 0.12, CREAM, "wool", 6).on("hips"),
        tube(around, 0.075, RED, sides=5).on("chest"),
        *(tube([(0, 1.08, -0.24), (x, 1.06, -0.45), (2 * x, 1.02, -0.74)], [0.04, 0.09, 0], RED, sides=4).on("scarf") for x in (-0.07, 0.08)),
        ball((0, 0.97, 0.33), 0.075, GOLD, sides=6).on("chest"),
        ball((0, 1.36, 0.05), (0.29, 0.27, 0.28), FACE, sides=10).on("head"),
        ball((0, 1.26, 0.26), (0.19, 0.13, 0.16), 0xF8D8B8).on("head"),
        ball((0, 1.31, 0.405), (0.06, 0.04, 0.035), 0x904850, sides=6).on("head"),
        ball((0, 1.48, -0.05), (0.3, 0.25, 0.3), CREAM, "wool", 10, 0.14).on("head"),
        ball((0, 1.64, 0.13), (0.16, 0.11, 0.14), CREAM, "wool", 6).on("head"),
    ]
    for side, name in SIDES:
        curl = np.linspace(0, 1, 11)
        turns, reach = 0.6 - curl * 5.6, 0.2 - 0.09 * curl
        horn = np.c_[side * (0.17 + 0.27 * curl**0.7), 1.44 + reach * np.cos(turns), -0.03 + reach * np.sin(turns)]
        ridges = blend(HORN, BARK, np.arange(11)[:, None] % 2 * 0.35)
        meshes += [
            *eye((0.115 * side, 1.43, 0.27), 0.095, "head"),
            tube(horn, 0.105 * (1 - curl**2.5), ridges).on("head"),
            ball((0.36 * side, 1.26, 0.02), (0.14, 0.05, 0.075), FACE, sides=6).on(f"{name}_ear"),
            limb(joints, f"{name}_thigh", f"{name}_shin", (0.16 * side, 0.1, 0), 0.065, FACE),
            lathe([(0.09, 0.08), (0.12, 0.25), (0, 0.25)], 6, BLUE).put((0.16 * side, 0, 0)).on(f"{name}_shin"),
            ball((0.16 * side, 0.09, 0.07), (0.125, 0.1, 0.2), BLUE).on(f"{name}_shin"),
            limb(joints, f"{name}_arm", f"{name}_forearm", (0.48 * side, 0.62, 0), 0.055, FACE),
            ball((0.49 * side, 0.58, 0), 0.095, 0x785060, sides=6).on(f"{name}_forearm"),
        ]
    return meshes


def limbs(thighs: Vector, shins: Vector, arms: Vector, spread: float, elbows: float, ears: float) -> Pose:
    """The first three are the swings of the left and the right. Positive is backwards."""
    pose: Pose = {}
    for (side, name), thigh, shin, arm in zip(SIDES, thighs, shins, arms):
        pose |= {f"{name}_thigh": (thigh, 0, 0), f"{name}_shin": (shin, 0, 0), f"{name}_arm": (arm, 0, side * spread)}
        pose |= {f"{name}_forearm": (elbows, 0, 0), f"{name}_ear": (0, 0, side * ears)}
    return pose


def wave(share: float, times: float = 1, phase: float = 0) -> float:
    return np.sin(2 * np.pi * (share * times + phase))


def idle(share: float) -> Pose:
    breath = wave(share, 2)
    trunk = {"lift": (0, 0.012 * breath, 0), "head": (0.04 * breath, 0.35 * wave(share), 0), "scarf": (-0.7, 0.2 * breath, 0)}
    return trunk | limbs((0, 0), (0, 0), (0, 0), 0.06 * breath, -0.3, -0.2 + 0.1 * breath)


def run(share: float) -> Pose:
    swing, lift, bounce = wave(share), wave(share, 1, 0.25), wave(share, 2, -0.2)
    trunk = {"lift": (0, 0.03 + 0.05 * bounce, 0), "hips": (0.25, -0.15 * swing, 0), "chest": (0, 0.35 * swing, 0)}
    trunk |= {"head": (-0.2, -0.2 * swing, 0), "scarf": (0.1 - 0.3 * bounce, 0.3 * lift, 0)}
    legs = [(-0.3 + 0.95 * swing, -0.3 - 0.95 * swing), (0.75 - 0.7 * lift, 0.75 + 0.7 * lift)]
    return trunk | limbs(*legs, (-1.0 * swing, 1.0 * swing), 0.15, -1.1, -0.4 * bounce)


def jump(share: float) -> Pose:
    trunk = {"head": (-0.25, 0, 0), "scarf": (-0.8 + 0.2 * wave(share), 0, 0)}
    return trunk | limbs((-1.3, 0.4), (1.4, 0.3), (0.7, -2.6), 0.2, -0.4, -0.6)


def fall(share: float) -> Pose:
    flap = wave(share)
    trunk = {"hips": (0.1, 0, 0), "head": (0.2, 0, 0), "scarf": (0.9 + 0.2 * flap, 0, 0)}
    return trunk | limbs((-0.5 + 0.2 * flap, -0.3 - 0.2 * flap), (0.6, 0.6), (0, 0), 1.3 + 0.25 * flap, -0.2, 0.7)


def flip(share: float) -> Pose:
    return {"hips": (2 * np.pi * share, 0, 0), "head": (0.5, 0, 0)} | limbs((-1.6, -1.6), (1.9, 1.9), (-0.9, -0.9), 0, -1.2, 0.4)


def hurt(share: float) -> Pose:
    trunk = {"hips": (-0.7, 0, 0), "head": (0.3, 0.4 * wave(share), 0)}
    return trunk | limbs((-0.9, -0.5), (0.2, 0.4), (-1.2, -1.2), 0.7, 0, 0.8)


def cheer(share: float) -> Pose:
    hop = abs(wave(share, 0.5))
    trunk = {"lift": (0, 0.4 * hop, 0), "head": (-0.25, 0, 0), "scarf": (-0.4 - 0.6 * wave(share), 0, 0)}
    return trunk | limbs((-0.5 * hop, 0.2 * hop), (hop, hop), (0, 0), 1.4 + 0.7 * hop, -0.2, 0.5 - hop)


def ram(scene: Scene) -> None:
    lengths = {idle: 3, run: 0.46, jump: 0.3, fall: 0.3, flip: 0.4, hurt: 0.25, cheer: 0.5}
    joints = ram_joints()
    scene.figure(joints, ram_body(joints), {motion.__name__: (seconds, motion) for motion, seconds in lengths.items()})


def crab(scene: Scene) -> None:
    joints: Joints = {"shell": (None, (0, 0.45, 0))}
    shell = ball((0, 0.48, 0), (0.62, 0.32, 0.48), RED, sides=10)
    meshes = [shell.but(colors=blend(CREAM, RED, ease(0.3, 0.48, shell.points[:, 1]))).on("shell")]
    for side, name in SIDES:
        claw = f"{name}_claw"
        joints[claw] = ("shell", (0.45 * side, 0.45, 0.2))
        meshes += [
            tube([(0.16 * side, 0.65, 0.25), (0.2 * side, 0.92, 0.3)], 0.04, RED, sides=4).on("shell"),
            *eye((0.2 * side, 0.98, 0.3), 0.14, "shell"),
            tube([joints[claw][1], (0.78 * side, 0.52, 0.36), (0.72 * side, 0.66, 0.5)], 0.07, RED, sides=4).on(claw),
            tube([(0.72 * side, 0.6, 0.42), (0.76 * side, 0.85, 0.56), (0.6 * side, 1.08, 0.72)], [0.06, 0.2, 0], 0xFF7848).on(claw),
            tube([(0.72 * side, 0.64, 0.46), (0.6 * side, 0.68, 0.7), (0.52 * side, 0.84, 0.84)], [0.05, 0.11, 0], 0xFF7848).on(claw),
        ]
        for number, z in enumerate((0.1, -0.1, -0.3)):
            leg = f"{name}_leg_{number}"
            joints[leg] = ("shell", (0.4 * side, 0.4, z))
            meshes.append(tube([joints[leg][1], (0.8 * side, 0.42, 1.5 * z), (0.92 * side, 0, 1.8 * z)], [0.06, 0.07, 0], RED, sides=4).on(leg))

    def scuttle(share: float) -> Pose:
        legs = [name for name in joints if "leg" in name]
        pose: Pose = {leg: (0, 0.4 * wave(share, 1, index / 2), 0.2 * wave(share, 1, index / 2 + 0.25)) for index, leg in enumerate(legs)}
        return pose | {"shell": (0, 0, 0.07 * wave(share))} | {f"{name}_claw": (0.3 * side * wave(share), 0, 0) for side, name in SIDES}

    scene.figure(joints, meshes, {"scuttle": (0.4, scuttle)})


def wasp(scene: Scene) -> None:
    joints: Joints = {"body": (None, (0, 0.01, 0)), "tail": ("body", (0, 0, -0.1))}
    stripes = np.array([shares(color) for color in (INK, GOLD, GOLD, INK, INK, GOLD, GOLD, INK, INK)])[:, None]
    profile = [(0, -0.95), (0.1, -0.66), (0.25, -0.54), (0.26, -0.52), (0.32, -0.4), (0.32, -0.38), (0.29, -0.22), (0.28, -0.2), (0.1, 0)]
    meshes = [lathe(profile, 8, stripes).put(pitch=1.15).on("tail"), ball((0, 0.06, 0.18), 0.27, GOLD).on("body")]
    for side, name in SIDES:
        joints[f"{name}_wing"] = ("body", (0.08 * side, 0.24, 0))
        meshes += [*eye((0.11 * side, 0.12, 0.38), 0.12, "body"), ball((0.42 * side, 0.26, -0.1), (0.38, 0.02, 0.17), 0xD8F4FF, sides=6).on(f"{name}_wing")]

    def fly(share: float) -> Pose:
        return {"tail": (0.1 * wave(share), 0, 0)} | {f"{name}_wing": (0, 0, side * (0.5 + 0.5 * wave(share, 3))) for side, name in SIDES}

    scene.figure(joints, meshes, {"fly": (0.4, fly)})


def bell() -> list[Mesh]:
    """It hangs from the origin, and is 1 high."""
    profile = [(0, -0.6), (0.44, -0.9), (0.52, -0.88), (0.5, -0.8), (0.37, -0.66), (0.32, -0.36), (0.22, -0.17), (0, -0.12)]
    shine = blend(GOLD, CREAM, np.arange(13) % 4 // 3 * 0.6)
    bow = [ball((0.16 * side, -0.07, 0), (0.17, 0.1, 0.07), ROSE, sides=6) for side, _ in SIDES]
    return [lathe(profile, 12, shine), ball((0, -0.9, 0), 0.12, BARK, sides=6), *bow]


def clover() -> list[Mesh]:
    leaf = ball((0, 0.21, 0), (0.2, 0.21, 0.06), LEAF, sides=6)
    leaf = leaf.but(colors=blend(CREAM, 0xF0F020, ease(0, 0.3, leaf.points[:, 1])))
    return [*(leaf.put(roll=turn) for turn in (0, 2.1, -2.1)), tube([(0, 0, 0), (0.08, -0.42, 0)], 0.035, LEAF, sides=3)]


def models() -> dict[str, bytes]:
    scenes = {name: Scene() for name in ("ram", "crab", "wasp", "bell", "clover")}
    for figure in (ram, crab, wasp):
        figure(scenes[figure.__name__])
    for thing in (bell, clover):
        scenes[thing.__name__].node(thing.__name__, thing())
    return {name: scene.file() for name, scene in scenes.items()}
