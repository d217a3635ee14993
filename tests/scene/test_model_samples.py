"""The files of Debian's assimp-testmodels. VERDICTS names the program of verdicts.c."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

MODELS = Path("/usr/share/assimp/models")
SKIPPED = 77

# A part of a path, and a part of its refusal. Every other file must load as a mesh.
CAUSES = {
    "OBJ/number_formats": "where a number should be",
    "OBJ/point_cloud": "no triangles",
    "OBJ/testline": "no triangles",
    "OBJ/testpoints": "no triangles",
    "PLY/issue623": "less than its header lists",
    "PLY/points": "no triangles",
    "PLY/pond.0": "less than its header lists",
    "glTF/BoxTextured-glTF-Binary": "GLB of version 1",
    "glTF2/BoxWithInfinites": "must be finite",
    "glTF2/IncorrectVertexArrays": "lacks a corner",
    "glTF2/IndexOutOfRange/All": "has no faces",
    "glTF2/IndexOutOfRange/Index": "a vertex that is not there",
    "glTF2/MissingBin": "BoxTextured0.bin: cannot open it",
    "glTF2/RecursiveNodes": "do not form a tree",
    "glTF2/SchemaFailures": "was not of type",
    "glTF2/TestNoRootNode/NoScene": "No scene",
    "glTF2/TestNoRootNode/SceneWithoutNodes": "no triangles",
    "glTF2/issue_3269": "Invalid attribute",
    "glTF2/wrongTypes": "was not of type",
    **{f"Mesh_PrimitiveMode_{mode:02}": "no triangles" for mode in (0, 1, 2, 3, 7, 8, 9, 10)},
    "invalid/empty": "the file is empty",
    "invalid/malformed.obj": "Invalid face index",
    "invalid/malformed2.obj": "face 1 has 0 vertices",
}


class Samples(unittest.TestCase):
    def test_each_loads_or_is_refused_with_its_cause(self):
        endings = (".obj", ".stl", ".ply", ".gltf", ".glb")
        paths = sorted(str(path) for path in MODELS.rglob("*") if path.suffix.lower() in endings)
        scenes = [
            {"zoetrope_scene": 1, "shapes": {"model": {"type": "mesh", "file": path}}}
            for path in paths
        ]
        said = subprocess.check_output(
            os.environ["VERDICTS"],
            input="".join(json.dumps(scene) + "\n" for scene in scenes),
            env={**os.environ, "LC_ALL": "C"},
            encoding="utf-8",
        ).splitlines()[:-1]
        self.assertEqual(len(said), len(paths))
        self.assertGreater(len(paths), 90)
        for path, message in zip(paths, said):
            with self.subTest(path):
                cause = next((CAUSES[part] for part in CAUSES if part in path), "^ok ")
                self.assertRegex(message, cause)


if __name__ == "__main__":
    if not MODELS.is_dir():
        sys.exit(SKIPPED)
    unittest.main()
