"""--points, and soft bodies in glTF."""

import csv
import io
import struct
import unittest

from command import BALL, CommandTest
from test_gltf import GltfTest

CORNERS = [[0, 5, 0], [0, 5, 1], [1, 5, 0]]
FALLING = {"vertices": CORNERS, "triangles": [[0, 1, 2]], "name": "rag"}
HELD = {"sheet": {"width": 2, "depth": 2, "columns": 2, "rows": 2}, "pinned": [0, 1, 2, 3]}


def rows_of(text):
    return [[float(cell) for cell in row] for row in list(csv.reader(io.StringIO(text)))[1:]]


class Points(CommandTest):
    def test_vertices_are_written_at_the_ticks_of_the_csv(self):
        far = {"shape": BALL, "position": [9, 0, 0]}
        scene = self.write_scene(
            bodies=[far], soft_bodies=[HELD, FALLING], script=[{"tick": 25, "spawn": far}]
        )
        done = self.zoetrope("run", scene, "--ticks=30", "--every=20", "--points=-", "--csv=b.csv")
        self.assertEqual(done.stdout.splitlines()[0], "tick,id,vertex,x,y,z")
        rows = rows_of(done.stdout)
        listed = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2)]
        self.assertEqual([r[:3] for r in rows], [[t, *v] for t in (0, 20, 30) for v in listed])
        for tick, _, vertex, *at in (row for row in rows if row[1] == 1):
            x, y, z = CORNERS[int(vertex)]
            for got, wanted in zip(at, (x, y - 9.81 / 2 * (tick / 60) ** 2, z)):
                self.assertAlmostEqual(got, wanted, delta=0.02)
        bodies = rows_of((self.folder / "b.csv").read_text())
        self.assertEqual([row[:2] for row in bodies], [[0, 0], [20, 0], [30, 0], [30, 1]])

    def test_a_snapshot_goes_on_with_the_same_ids_and_points(self):
        script = [{"tick": 1, "despawn": "rag"}]
        scene = self.write_scene(soft_bodies=[FALLING, {**HELD, "pinned": [0]}], script=script)
        whole = self.zoetrope("run", scene, "--ticks=9", "--points=-").stdout
        self.zoetrope("run", scene, "--ticks=4", "--save=part")
        self.assertEqual(self.zoetrope("run", "part", "--ticks=5", "--points=-").stdout, whole)
        self.assertEqual({row[1] for row in rows_of(whole)}, {1})

    def test_the_file_is_checked_as_the_others_are(self):
        scene = self.write_scene(soft_bodies=[FALLING])
        self.assert_refused("named twice", "run", scene, "--ticks=1", "--points", scene)
        self.assert_refused("standard output", "run", scene, "--ticks=1", "--points=-", "--json")
        self.assert_refused("no/such", "run", scene, "--ticks=1", "--points=no/such")


class Morphs(GltfTest):
    def sample(self, node, path, tick):
        """A channel's values at its latest key that is not after the tick; None if it has none."""
        (animation,) = self.document["animations"]
        for channel in animation["channels"]:
            if channel["target"] == dict(node=node, path=path):
                sampler = animation["samplers"][channel["sampler"]]
                ticks = [round(60 * seconds) for seconds in self.floats(sampler["input"])]
                values = self.floats(sampler["output"])
                width, key = len(values) // len(ticks), sum(t <= tick for t in ticks) - 1
                return values[width * key : width * (key + 1)]

    def shown(self, tick):
        """The coordinates of the vertices that a viewer draws."""
        found = []
        for number, node in enumerate(self.document["nodes"]):
            if (self.sample(number, "scale", tick) or node["scale"])[0]:
                (primitive,) = self.document["meshes"][node["mesh"]]["primitives"]
                at = self.floats(primitive["attributes"]["POSITION"])
                weights = self.sample(number, "weights", tick) or []
                for weight, target in zip(weights, primitive.get("targets", [])):
                    at = [a + weight * b for a, b in zip(at, self.floats(target["POSITION"]))]
                found += at
        return found

    def test_the_animation_shows_the_points_of_every_tick(self):
        swinging = {**FALLING, "pinned": [0], "velocity": [0, 0, 1]}
        scene = self.write_scene(
            world={"sleep": False},
            soft_bodies=[HELD, swinging],
            script=[{"tick": 255, "despawn": "rag"}],
        )
        self.export(scene, "--ticks=260", "--every=1", "--points=points.csv")
        self.assertEqual([n["name"] for n in self.document["nodes"]], ["soft body 0", "rag", "rag"])
        rows = rows_of((self.folder / "points.csv").read_text())
        for tick in range(261):
            wanted = [part for row in rows if row[0] == tick for part in row[3:]]
            self.assertEqual(len(wanted), 21 if tick <= 255 else 12)
            for got, part in zip(self.shown(tick), wanted, strict=True):
                self.assertAlmostEqual(got, part, delta=1e-5)

    def test_a_body_at_rest_adds_no_targets_and_is_seen_from_both_sides(self):
        self.export(self.write_scene(soft_bodies=[{**FALLING, "pinned": [0, 1, 2]}]), "--ticks=999")
        (primitive,) = self.document["meshes"][0]["primitives"]
        self.assertLess(len(primitive.get("targets", [])), 60)  # By then it sleeps.
        self.assertTrue(self.document["materials"][primitive["material"]]["doubleSided"])
        words = struct.pack("<3f", *self.floats(primitive["indices"]))
        self.assertEqual(struct.unpack("<3I", words), (0, 1, 2))


if __name__ == "__main__":
    unittest.main()
