import json
import struct
import unittest

from command import BALL, LIFT, CommandTest


class GltfTest(CommandTest):
    def export(self, scene, *words):
        self.zoetrope("run", scene, "--gltf", "out.glb", *words)
        data = (self.folder / "out.glb").read_bytes()
        magic, version, size, length = struct.unpack_from("<4sIII", data)
        self.assertEqual((magic, version, size), (b"glTF", 2, len(data)))
        self.document = json.loads(data[20 : 20 + length])
        self.buffer = data[28 + length :]

    def floats(self, accessor):
        view = self.document["bufferViews"][self.document["accessors"][accessor]["bufferView"]]
        return struct.unpack_from(f"<{view['byteLength'] // 4}f", self.buffer, view["byteOffset"])


class Animation(GltfTest):
    def keys(self, name, path):
        """The tick and the vector of each key of a node's channel."""
        node = [node["name"] for node in self.document["nodes"]].index(name)
        (animation,) = self.document["animations"]
        (channel,) = (c for c in animation["channels"] if c["target"] == dict(node=node, path=path))
        sampler = animation["samplers"][channel["sampler"]]
        times, values = self.floats(sampler["input"]), self.floats(sampler["output"])
        return [(round(60 * t), values[3 * i : 3 * i + 3]) for i, t in enumerate(times)]

    def test_a_falling_ball_is_keyed_on_its_parabola(self):
        name = 'a "ball"\n\\'
        self.export(
            self.write_scene(bodies=[{"shape": BALL, "name": name}]), "--ticks=60", "--every=20"
        )
        keys = self.keys(name, "translation")
        self.assertEqual([tick for tick, _ in keys], [0, 20, 40, 60])
        for tick, (_, y, _) in keys:
            self.assertAlmostEqual(y, -9.81 / 2 * (tick / 60) ** 2, delta=0.01)

    def test_a_rest_is_two_keys_and_an_absent_body_has_no_size(self):
        self.export(LIFT, "--ticks", 300)
        self.assertEqual([tick for tick, _ in self.keys("lift", "translation")[:3]], [0, 30, 31])
        self.assertEqual(self.keys("lift", "scale"), [(0, (1, 1, 1)), (281, (0, 0, 0))])
        self.assertEqual(self.keys("ball", "scale"), [(0, (0, 0, 0)), (161, (1, 1, 1))])

    def test_each_material_is_a_primitive_and_holes_and_scales_are_drawn(self):
        field = {
            "type": "heightfield",
            "heights": [[None, 0, 0, 0, 0], [0, 0, 0, 0, 1]],
            "spacing": [1, 1],
            "materials": [{}, {}, {}],
            "cell_materials": [[1, 2, 0, 2]],
            "scale": [2, 3, 4],
        }
        self.export(self.write_scene(bodies=[{"motion": "static", "shape": field}]), "--ticks", 1)
        (mesh,) = self.document["meshes"]
        drawn = {}
        for primitive in mesh["primitives"]:
            vertices = self.document["accessors"][primitive["attributes"]["POSITION"]]
            name = self.document["materials"][primitive["material"]]["name"]
            drawn[name] = (vertices["count"], vertices["min"], vertices["max"])
        self.assertEqual(
            drawn, {"static": (6, [4, 0, 0], [6, 0, 4]), "static 2": (12, [2, 0, 0], [8, 3, 4])}
        )

    def test_an_empty_world_has_no_empty_lists(self):
        self.export(self.write_scene(), "--ticks", 1)
        self.assertEqual(set(self.document), {"asset", "scene", "scenes"})


if __name__ == "__main__":
    unittest.main()
