"""The showcase's keeper of the wood: a small glTF with a skin, a rigid hat, and two animations."""

import math

from glb import Buffer
from kit import Point, lathe, rgb

# Each joint's parent, and where it stands at rest.
JOINTS: dict[str, tuple[str | None, Point]] = {
    "hips": (None, (0, 0.6, 0)),
    "chest": ("hips", (0, 1.2, 0)),
    "left_leg": ("hips", (0.2, 0.6, 0)),
    "right_leg": ("hips", (-0.2, 0.6, 0)),
    "left_arm": ("chest", (0.42, 1.25, 0)),
    "right_arm": ("chest", (-0.42, 1.25, 0)),
    "hand": ("right_arm", (-0.42, 0.7, 0.08)),
}
NUMBERS = {name: number for number, name in enumerate(JOINTS)}
HAT_PLACE = (0, 0.68, 0)

# For each joint: an axis, the angle that it swings about, and how far it swings.
Swings = dict[str, tuple[Point, float, float]]
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
CLIPS: dict[str, tuple[float, Swings]] = {
    "walk": (0.8, {"left_leg": (X, 0, 0.7), "right_leg": (X, 0, -0.7), "left_arm": (X, 0, -0.6), "right_arm": (X, -0.7, 0.2), "chest": (Y, 0, 0.15)}),
    "wave": (0.6, {"left_arm": (Z, 2.4, 0.4), "chest": (Z, 0.12, 0.08)}),
}
KEYS = 8

# A position, a colour, and the joint that moves it.
Corner = tuple[Point, int, str]


def ball(radius: float) -> list[tuple[float, float]]:
    return [(radius * math.sin(math.pi * step / 5), -radius * math.cos(math.pi * step / 5)) for step in range(6)]


def turned(profile: list[tuple[float, float]], place: Point, color: int, joint: str) -> list[Corner]:
    """Three corners for each triangle. What is above the waist follows the chest, so the coat bends."""
    corners = []
    for face in lathe([(round(radius, 6), height) for radius, height in profile], 8):
        for fan in range(1, len(face) - 1):
            for point in (face[0], face[fan], face[fan + 1]):
                x, y, z = (own + shift for own, shift in zip(point, place))
                corners.append(((x, y, z), color, "chest" if joint == "hips" and y > 1 else joint))
    return corners


def body() -> list[Corner]:
    corners = turned([(0, 0.45), (0.48, 0.45), (0.4, 0.9), (0.32, 1.3), (0, 1.42)], (0, 0, 0), 0xD8543F, "hips")
    corners += turned(ball(0.36), (0, 1.68, 0), 0xF5CFA0, "chest")
    for side, name in [(1, "left"), (-1, "right")]:
        corners += turned(ball(0.05), (0.13 * side, 1.7, 0.31), 0x2B215C, "chest")
        corners += turned([(0, -0.6), (0.16, -0.6), (0.11, -0.4), (0.13, 0)], JOINTS[f"{name}_leg"][1], 0x5A3A3C, f"{name}_leg")
        corners += turned([(0, -0.5), (0.12, -0.48), (0.1, 0), (0, 0.08)], JOINTS[f"{name}_arm"][1], 0xB8402F, f"{name}_arm")
        corners += turned(ball(0.1), (0.42 * side, 0.7, 0), 0xF5CFA0, f"{name}_arm")
    return corners


def mesh(buffer: Buffer, corners: list[Corner], is_skinned: bool) -> dict:
    linear = [tuple((channel / 255) ** 2.2 for channel in rgb(color)[:3]) for _, color, _ in corners]
    attributes = {"POSITION": buffer.add([point for point, _, _ in corners]), "COLOR_0": buffer.add(linear)}
    if is_skinned:
        attributes["JOINTS_0"] = buffer.add([(NUMBERS[joint], 0, 0, 0) for _, _, joint in corners], "B")
        attributes["WEIGHTS_0"] = buffer.add([(1, 0, 0, 0)] * len(corners))
    return {"primitives": [{"attributes": attributes}]}


def clip(buffer: Buffer, name: str, seconds: float, swings: Swings) -> dict:
    times = buffer.add([(seconds * key / KEYS,) for key in range(KEYS + 1)])
    samplers = []
    for axis, middle, swing in swings.values():
        halves = [(middle + swing * math.sin(math.tau * key / KEYS)) / 2 for key in range(KEYS + 1)]
        turns = [(*(share * math.sin(half) for share in axis), math.cos(half)) for half in halves]
        samplers.append({"input": times, "output": buffer.add(turns)})
    channels = [{"sampler": index, "target": {"node": NUMBERS[joint], "path": "rotation"}} for index, joint in enumerate(swings)]
    return {"name": name, "samplers": samplers, "channels": channels}


def nodes() -> list[dict]:
    listed: list[dict] = []
    for name, (parent, place) in JOINTS.items():
        origin = JOINTS[parent][1] if parent else (0, 0, 0)
        listed.append({"name": name, "translation": [round(own - other, 6) for own, other in zip(place, origin)]})
        if parent:
            listed[NUMBERS[parent]].setdefault("children", []).append(NUMBERS[name])
    listed[NUMBERS["chest"]]["children"].append(len(listed))
    return [*listed, {"name": "hat", "mesh": 1, "translation": HAT_PLACE}, {"name": "body", "mesh": 0, "skin": 0}]


def glb() -> bytes:
    buffer, tree = Buffer(), nodes()
    hat = turned([(0, 0), (0.55, 0), (0.28, 0.1), (0, 0.75)], (0, 0, 0), 0x57337A, "chest")
    unbind = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in JOINTS.values()]
    root = {
        "scenes": [{"nodes": [0, len(tree) - 1]}],
        "nodes": tree,
        "meshes": [mesh(buffer, body(), True), mesh(buffer, hat, False)],
        "skins": [{"joints": [*NUMBERS.values()], "inverseBindMatrices": buffer.add(unbind)}],
        "animations": [clip(buffer, name, *motion) for name, motion in CLIPS.items()],
    }
    return buffer.file(root)
