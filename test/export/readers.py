"""Small readers of BVH and glb that share nothing with the writers. They answer with z up, in metres."""

import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation


def z_up(points):
    return points[..., [0, 2, 1]] * (1, -1, 1)


class Bvh:
    def __init__(self, path):
        header, motion = path.read_text().split("MOTION\n")
        count, step, *rows = motion.splitlines()
        self.frames, self.step = int(count.removeprefix("Frames:")), float(step.removeprefix("Frame Time:"))
        self.rows = np.array([row.split(" ") for row in rows], dtype=float)
        self._lines = [line.split() for line in header.splitlines()[1:]]

    def positions(self, rows=None):
        """By joint, and by `JOINT end` for an End Site."""
        columns = iter((self.rows if rows is None else rows).T)
        found, stack = {}, [("", Rotation.identity(), np.zeros(3))]
        for keyword, *values in self._lines:
            name, turn, at = stack[-1]
            if keyword in ("ROOT", "JOINT", "End"):
                stack.append((f"{name} end" if keyword == "End" else values[0], turn, at))
            elif keyword == "OFFSET":
                stack[-1] = name, turn, at + turn.apply(np.array(values, dtype=float))
            elif keyword == "CHANNELS":
                for channel in values[1:]:
                    amount = np.outer(next(columns), np.eye(3)["XYZ".index(channel[0])])
                    if channel.endswith("position"):
                        at = at + amount
                    else:
                        turn = turn * Rotation.from_rotvec(amount, degrees=True)
                stack[-1] = name, turn, at
            elif keyword == "}":
                found[name] = z_up(stack.pop()[2]) / 100
        return found


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self._blob = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = self.json["nodes"]
        self._parent = {child: n for n, node in enumerate(self.nodes) for child in node.get("children", [])}
        (animation,) = self.json["animations"]
        self.tracks = {}
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            self.times = self.array(sampler["input"])[:, 0]
            self.tracks[target["node"], target["path"]] = self.array(sampler["output"])

    def array(self, index):
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        kind = {5123: "<u2", 5126: "<f4"}[accessor["componentType"]]
        start = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return np.frombuffer(self._blob, kind, accessor["count"] * width, start).reshape(-1, width)

    def find(self, root, name=None):
        """A node at the root of the scene, or one below it."""
        (top,) = (n for n in self.json["scenes"][0]["nodes"] if self.nodes[n]["name"] == root)
        if not name:
            return top
        (node,) = (n for n, node in enumerate(self.nodes) if node["name"] == name and self._root(n) == top)
        return node

    def _root(self, node):
        return self._root(self._parent[node]) if node in self._parent else node

    def matrices(self, node, frames=slice(None)):
        """In the file's own axes."""

        def track(path, default):
            rest = np.tile(self.nodes[node].get(path, default), (len(self.times), 1))
            return self.tracks.get((node, path), rest)[frames].astype(float)

        turns = Rotation.from_quat(track("rotation", [0, 0, 0, 1])).as_matrix()
        local = np.tile(np.eye(4), (len(turns), 1, 1))
        local[:, :3, :3] = turns * track("scale", [1, 1, 1])[:, None]
        local[:, :3, 3] = track("translation", [0, 0, 0])
        return self.matrices(self._parent[node], frames) @ local if node in self._parent else local

    def point(self, node, offset=(0, 0, 0)):
        x, y, z = offset
        return z_up((self.matrices(node) @ (x, z, -y, 1))[:, :3])

    def vertices(self, node, frame):
        primitives = self.json["meshes"][self.nodes[node]["mesh"]]["primitives"]

        def attribute(name):
            return np.concatenate([self.array(primitive["attributes"][name]) for primitive in primitives])

        points = np.pad(attribute("POSITION"), ((0, 0), (0, 1)), constant_values=1)
        if "skin" not in self.nodes[node]:
            return z_up((points @ self.matrices(node, [frame])[0].T)[:, :3])
        skin = self.json["skins"][self.nodes[node]["skin"]]
        unbind = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        moves = np.array([self.matrices(joint, [frame])[0] for joint in skin["joints"]]) @ unbind
        return z_up(
            np.einsum("vb,vbij,vj->vi", attribute("WEIGHTS_0"), moves[attribute("JOINTS_0")], points)[:, :3]
        )
