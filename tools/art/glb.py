"""Writes binary glTF."""

import json
import struct

import numpy as np

COMPONENTS = {"f": 5126, "B": 5121, "H": 5123}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Buffer:
    def __init__(self) -> None:
        self.bytes = b""
        self.views: list[dict] = []
        self.accessors: list[dict] = []

    def view(self, data: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.bytes), "byteLength": len(data)})
        self.bytes += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def add(self, rows: list[tuple] | np.ndarray, code: str = "f", **more: bool) -> int:
        """An accessor, with components of a type that `struct` would name by `code`."""
        array = np.asarray(rows).astype("<" + code)
        kind = TYPES[array.shape[1]]
        limits = {"min": array.min(0).tolist(), "max": array.max(0).tolist()} if kind in ("SCALAR", "VEC3") else {}
        accessor = {"bufferView": self.view(array.tobytes()), "componentType": COMPONENTS[code], "count": len(array)}
        self.accessors.append({**accessor, "type": kind, **limits, **more})
        return len(self.accessors) - 1

    def file(self, root: dict) -> bytes:
        own = {"accessors": self.accessors, "bufferViews": self.views, "buffers": [{"byteLength": len(self.bytes)}]}
        members = {name: member for name, member in root.items() if member}
        text = json.dumps({"asset": {"version": "2.0"}, **members, **own}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.bytes), b"BIN\0") + self.bytes
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
