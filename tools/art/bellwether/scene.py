"""Meshes, joints and clips, as a glTF file."""

import io
from collections.abc import Callable
from functools import cache

import numpy as np

from glb import Buffer

from .pictures import textures
from .shapes import Mesh, Vector

CUTOUTS = {"frond", "fringe", "flowers"}
KEYS = 12

# Each joint's parent, and where it stands at rest.
Joints = dict[str, tuple[str | None, Vector]]
# For a share of a clip: each joint's turns about x, y and z. Under "lift" is how far the first joint has moved.
Motion = Callable[[float], dict[str, Vector]]


@cache
def png(name: str) -> bytes:
    file = io.BytesIO()
    textures()[name].save(file, "png", optimize=True)
    return file.getvalue()


def quaternion(angles: Vector) -> tuple[float, ...]:
    """Anticlockwise about z, then x, then y."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.array(angles) / 2), np.sin(np.array(angles) / 2)
    return (cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz)


class Scene:
    def __init__(self, is_baked: bool = False) -> None:
        """What is baked has its light in its colours."""
        self.is_baked = is_baked
        self.buffer = Buffer()
        self.joints: list[str] = []
        self.lists: dict[str, list] = {name: [] for name in ("nodes", "meshes", "materials", "textures", "images", "skins", "animations")}

    def listed(self, name: str, item: dict) -> int:
        self.lists[name].append(item)
        return len(self.lists[name]) - 1

    def material(self, name: str) -> int:
        known = [material["name"] for material in self.lists["materials"]]
        if name in known:
            return known.index(name)
        material: dict = {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}}
        if name:
            image = {"bufferView": self.buffer.view(png("sea" if name == "shallows" else name)), "mimeType": "image/png"}
            texture = self.listed("textures", {"source": self.listed("images", image)})
            material["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
        if name in CUTOUTS:
            material |= {"alphaMode": "MASK", "doubleSided": True}
        if name == "shallows":
            material["alphaMode"] = "BLEND"
        if self.is_baked:
            material["extensions"] = {"KHR_materials_unlit": {}}
        return self.listed("materials", material)

    def primitive(self, meshes: list[Mesh]) -> dict:
        def joined(column: Callable[[Mesh], np.ndarray | float], width: int) -> np.ndarray:
            return np.concatenate([np.broadcast_to(np.reshape(column(mesh), (-1, width)), (len(mesh.points), width)) for mesh in meshes])

        add, material = self.buffer.add, meshes[0].material
        colors = np.c_[joined(lambda mesh: mesh.colors, 3).clip(0, 1) ** 2.2, joined(lambda mesh: mesh.alphas, 1)]
        # Coarse numbers pack well, and nobody could see the difference.
        attributes = {
            "POSITION": add((joined(lambda mesh: mesh.points, 3) * 256).round() / 256),
            "COLOR_0": add((colors * 255).round(), "B", normalized=True),
        }
        if material:
            attributes["TEXCOORD_0"] = add((joined(lambda mesh: mesh.uvs, 2) * 128).round() / 128)
        if not self.is_baked:
            attributes["NORMAL"] = add(joined(Mesh.normals, 3))
        if self.joints:
            weights = np.hstack([joined(lambda mesh: mesh.weights.get(joint, 0.0), 1) for joint in self.joints])
            strongest = np.argsort(-weights, kind="stable")[:, :4]
            attributes |= {"JOINTS_0": add(strongest, "B"), "WEIGHTS_0": add(np.take_along_axis(weights, strongest, 1))}
        firsts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
        indices = np.concatenate([mesh.faces + first for mesh, first in zip(meshes, firsts)]).reshape(-1, 1)
        return {"attributes": attributes, "indices": add(indices, "H"), "material": self.material(material)}

    def node(self, name: str, meshes: list[Mesh] | None = None, at: Vector = (0, 0, 0), yaw: float = 0, **properties) -> None:
        """Its name is numbered as Blender would number a copy."""
        copies = sum(node["name"].split(".")[0] == name for node in self.lists["nodes"])
        node: dict = {"name": f"{name}.{copies:03}" if copies else name}
        if any(at):
            node["translation"] = [round(float(share), 3) for share in at]
        if yaw:
            node["rotation"] = quaternion((0, yaw, 0))
        if properties:
            node["extras"] = properties
        if meshes:
            materials = sorted({mesh.material for mesh in meshes})
            primitives = [self.primitive([mesh for mesh in meshes if mesh.material == material]) for material in materials]
            node["mesh"] = self.listed("meshes", {"primitives": primitives})
        self.listed("nodes", node)

    def figure(self, joints: Joints, meshes: list[Mesh], clips: dict[str, tuple[float, Motion]]) -> None:
        """A skinned body, in a scene that has nothing else."""
        self.joints, nodes = list(joints), self.lists["nodes"]
        for name, (parent, place) in joints.items():
            self.node(name, at=np.subtract(place, joints[parent][1] if parent else 0))
            if parent:
                nodes[self.joints.index(parent)].setdefault("children", []).append(len(nodes) - 1)
        unbind = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in joints.values()]
        self.node("skin", meshes)
        nodes[-1]["skin"] = self.listed("skins", {"joints": list(range(len(joints))), "inverseBindMatrices": self.buffer.add(unbind)})
        for name, (seconds, motion) in clips.items():
            self.clip(name, seconds, [motion(key / KEYS) for key in range(KEYS + 1)])

    def clip(self, name: str, seconds: float, poses: list[dict[str, Vector]]) -> None:
        times = self.buffer.add(np.linspace(0, seconds, len(poses))[:, None])
        samplers, channels = [], []
        for track in poses[0]:
            if track == "lift":
                target = {"node": 0, "path": "translation"}
                values = [np.add(pose[track], self.lists["nodes"][0]["translation"]) for pose in poses]
            else:
                target = {"node": self.joints.index(track), "path": "rotation"}
                values = [quaternion(pose[track]) for pose in poses]
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": self.buffer.add(values)})
        self.listed("animations", {"name": name, "samplers": samplers, "channels": channels})

    def file(self) -> bytes:
        nodes = self.lists["nodes"]
        children = {child for node in nodes for child in node.get("children", [])}
        scenes = [{"nodes": [index for index in range(len(nodes)) if index not in children]}]
        return self.buffer.file({"scenes": scenes, "extensionsUsed": ["KHR_materials_unlit"] * self.is_baked, **self.lists})
