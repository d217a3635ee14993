import json
import os
import subprocess

import numpy as np
import pytest
from support import ROOT

import zoetrope as zoe

SCENES = sorted(ROOT.glob("examples/scenes/*.json"))


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.stem)
def test_a_scene_ends_as_it_does_in_the_command(path):
    *_, last = zoe.Scene.load(path).play(30)
    command = [os.environ["ZOETROPE_COMMAND"], "run", path, "--ticks", "30"]
    assert f"{last.hash:016x}" in subprocess.check_output(command, text=True)


def test_a_scene_is_made_from_text_bytes_or_a_dict():
    text = (ROOT / "examples/scenes/lift.json").read_text()
    scenes = [zoe.Scene(s) for s in (text, text.encode("utf-16"), json.loads(text))]
    assert len({scene.world for scene in scenes}) == 1
    scene = scenes[0]
    world = scene.world
    for tick in range(scene.script_length):
        world = world.advance(scene.edits(tick))
    assert tick > 0 and world == list(scene.play(scene.script_length))[-1]


def test_bodies_are_found_by_name():
    ball = {"shape": {"type": "sphere", "radius": np.float32(1)}, "position": np.arange(3)}
    scene = zoe.Scene({"zoetrope_scene": 1, "bodies": [ball, ball | {"name": "é"}]})
    assert (scene["é"], scene.name(1), scene.name(0)) == (1, "é", None)
    assert "é" in scene and "e" not in scene
    assert scene.world.state(1).position == (0, 1, 2)
    with pytest.raises(zoe.NotFoundError, match="named 'e'"):
        scene["e"]


def test_a_model_is_named_by_a_path_and_listed(tmp_path):
    path = tmp_path / "é.obj"
    path.write_text("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n")
    floor = {"motion": "static", "shape": {"type": "mesh", "file": path}}
    assert zoe.Scene({"zoetrope_scene": 1}).model_files == []
    assert zoe.Scene({"zoetrope_scene": 1, "bodies": [floor]}).model_files == [str(path)]


def test_a_bad_scene_names_the_cause():
    with pytest.raises(zoe.Error, match="bodys"):
        zoe.Scene({"zoetrope_scene": 1, "bodys": []})
    with pytest.raises(OSError, match="absent.json"):
        zoe.Scene.load("absent.json")
