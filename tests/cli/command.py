"""What the tests of the command share. ZOETROPE names the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["ZOETROPE"]
ON_WINE = PROGRAM.endswith(".exe")
COMMAND = ["wine", PROGRAM] if ON_WINE else [PROGRAM]
NARROWEST = os.environ.get("ZOETROPE_NARROWEST", "scalar")
ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "examples" / "scenes"
DROP = SAMPLES / "drop.json"
LIFT = SAMPLES / "lift.json"
BALL = {"type": "sphere", "radius": 1}

posix_only = unittest.skipIf(ON_WINE, "Windows has no such thing")


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def zoetrope(self, *words, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        options.setdefault("encoding", "utf-8")
        done = subprocess.run([*COMMAND, *map(str, words)], cwd=self.folder, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *words, **options):
        return json.loads(self.zoetrope(*words, "--json", **options).stdout)

    def assert_refused(self, message, *words, **options):
        self.assertIn(message, self.zoetrope(*words, status=2, **options).stderr)

    def write_scene(self, **sections):
        path = self.folder / "scene.json"
        path.write_text(json.dumps({"zoetrope_scene": 1, **sections}))
        return path
