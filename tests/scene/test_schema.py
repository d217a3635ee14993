"""The loader against the JSON Schema, key by key. VERDICTS names the program of verdicts.c."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft201909Validator as Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "src/scene/scene.schema.json").read_text(encoding="utf-8"))
EVERY_KEY = (ROOT / "tests/scene/every_key.json").read_text()
WHOLE = Validator(SCHEMA)
GONE = object()


def load(scenes, **environment):
    done = subprocess.run(
        os.environ["VERDICTS"],
        input="".join(json.dumps(scene) + "\n" for scene in scenes),
        env={**os.environ, "LC_ALL": "C", **environment},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return done.stdout.splitlines()


def verdicts(changes):
    """What the loader says of each (path, value)."""
    scenes = [changed(json.loads(EVERY_KEY), path, value) for path, value in changes]
    return zip(changes, load(scenes))


def changed(tree, path, value):
    parent = tree
    for step in path[:-1]:
        parent = parent[step]
    if value is GONE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return tree


def allows(schema, value):
    return WHOLE.evolve(schema=schema).is_valid(value)


def resolved(schema):
    while "$ref" in schema:
        schema = SCHEMA["$defs"][schema["$ref"].split("/")[-1]]
    return schema


def branches(schema):
    schema = resolved(schema)
    return [schema] if "type" in schema else [*map(resolved, schema.get("anyOf", [schema]))]


def walk(value, schema, path=()):
    """Each value, with its path, its schema, and the branch of that schema which fits it."""
    branch = next(one for one in branches(schema) if allows(one, value))
    yield path, value, schema, branch
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, branch["items"], (*path, index))
    if isinstance(value, dict):
        for key, member in value.items():
            inner = branch.get("properties", {}).get(key, branch["additionalProperties"])
            yield from walk(member, inner, (*path, key))


def objects_in(schema):
    if isinstance(schema, dict) and "properties" in schema:
        yield schema
    if isinstance(schema, (dict, list)):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from objects_in(inner)


def place(path):
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:]


def choices(message):
    return set(message.partition("the choices are ")[2].split(", "))


VALUES = list(walk(json.loads(EVERY_KEY), SCHEMA))
OBJECTS = {path: (value, branch) for path, value, _, branch in VALUES if "properties" in branch}
NUMBERS = [path for path, value, _, _ in VALUES if type(value) in (int, float)]


class Schema(unittest.TestCase):
    def test_it_is_a_schema_that_allows_the_samples(self):
        Validator.check_schema(SCHEMA)
        for sample in (ROOT / "examples/scenes").glob("*.json"):
            text = re.sub(r"(?m)(^|\s)//.*", "", sample.read_text(encoding="utf-8"))
            WHOLE.validate(json.loads(text))

    def test_the_loader_takes_a_scene_with_every_key_of_the_schema(self):
        self.assertRegex(load([json.loads(EVERY_KEY)])[0], "^ok ")
        for schema in objects_in(SCHEMA):
            used = {key for value, branch in OBJECTS.values() if branch is schema for key in value}
            # Model files are optional, and have tests of their own.
            self.assertEqual(used, set(schema["properties"]) - {"file"})

    def test_both_know_the_same_keys_in_every_object(self):
        for (path, _), message in verdicts([((*path, "q" * 20), 0) for path in OBJECTS]):
            self.assertEqual(choices(message), set(OBJECTS[path[:-1]][1]["properties"]), path)

    def test_both_know_the_same_words(self):
        words = {path: set(branch["enum"]) for path, _, _, branch in VALUES if "enum" in branch}
        for path, _, schema, branch in VALUES:
            if "type" in branch.get("properties", {}):
                kinds = [one["properties"] for one in branches(schema) if "properties" in one]
                words[(*path, "type")] = {kind["type"]["const"] for kind in kinds}
        for (path, _), message in verdicts([(path, "q" * 20) for path in words]):
            self.assertEqual(choices(message), words[path], path)

    def test_both_require_the_same_keys(self):
        changes = [((*path, key), GONE) for path, (value, _) in OBJECTS.items() for key in value]
        for (path, _), message in verdicts(changes):
            value, schema = OBJECTS[path[:-1]]
            rest = {key: member for key, member in value.items() if key != path[-1]}
            self.assertNotIn("unknown key", message)
            if allows(schema, rest):
                self.assertNotIn("is missing", message, path)
            else:
                self.assertNotRegex(message, "^ok ", path)

    def test_both_refuse_keys_that_do_not_go_together(self):
        ball = {"shape": {"type": "sphere", "radius": 1}}
        heavy = {"mass": 1, "density": 1}
        entries = [{}, {"body": 0}, {"despawn": 0, "spawn": ball}, {"despawn": 0, "body": 0}]
        meshes = [{"type": "mesh", "file": "a.obj", key: []} for key in ("vertices", "triangles")]
        sections = [{"bodies": [ball], "script": [{"tick": 0, **entry}]} for entry in entries]
        sections += [{"bodies": [{"motion": "static", "shape": mesh}]} for mesh in meshes]
        sections += [{"bodies": [ball | heavy]}]
        sections += [{"soft_bodies": [{"ball": {"radius": 1, "divisions": 2}, **heavy}]}]
        scenes = [{"zoetrope_scene": 1, **section} for section in sections]
        for scene, message in zip(scenes, load(scenes)):
            self.assertFalse(WHOLE.is_valid(scene), scene)
            self.assertNotRegex(message, "^ok ", scene)

    def test_both_take_the_same_kinds_of_value(self):
        schemas = {path: schema for path, _, schema, _ in VALUES if path}
        changes = [(path, other) for path in schemas for other in (None, True, 0.5, "q", [], {})]
        for (path, other), message in verdicts(changes):
            if allows(schemas[path], other):
                self.assertNotRegex(message, re.escape(place(path)) + ": expected (an? |true)")
            else:
                self.assertNotRegex(message, "^ok ", (path, other))


class Refusals(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        numbers = (-1e30, -1, 0, 1e-30, 1e30)
        cls.said = list(verdicts([(path, number) for path in NUMBERS for number in numbers]))

    def test_they_hold_no_name_that_is_not_a_key(self):
        keys = {key for schema in objects_in(SCHEMA) for key in schema["properties"]}
        for _, message in self.said:
            cause = message.rpartition(": ")[2]
            self.assertLessEqual(set(re.findall(r"\w+_\w+", cause)), keys, message)

    def test_a_number_out_of_range_is_placed_exactly_and_with_its_true_range(self):
        ends = []
        for (path, number), message in self.said:
            found = re.search(r"between (\S+) and (\S+), got (\S+)$", message)
            if found and abs(float(found[3]) - number) <= 1e-6 * abs(number):
                self.assertEqual(message.partition(": ")[0], place(path), message)
                low, high = float(found[1]), float(found[2])
                # Just inside, since a message rounds them.
                ends += [(path, low + 1e-5 * abs(low) + 1e-37), (path, high - 1e-5 * abs(high))]
        self.assertGreater(len(ends), 500)
        for (path, number), message in verdicts(sorted(set(ends), key=str)):
            self.assertNotRegex(message, re.escape(place(path)) + r": (\w+ )?must be between")


class Locale(unittest.TestCase):
    def test_the_hosts_decimal_mark_changes_nothing_and_is_left_alone(self):
        bad = changed(json.loads(EVERY_KEY), ("bodies", 0, "restitution"), 1.5)
        scenes = [json.loads(EVERY_KEY), bad]
        # This one's mark takes two bytes.
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "source")
            source.write_text(
                'LC_NUMERIC\ndecimal_point "<U066B>"\nthousands_sep ""\n'
                "grouping -1\nEND LC_NUMERIC\n"
            )
            subprocess.run(["localedef", "--quiet", "-cf", "UTF-8", "-i", source, folder + "/odd"])
            said = load(scenes, LOCPATH=folder, LC_ALL="", LANG="C", LC_NUMERIC="odd")
        self.assertEqual(said, [*load(scenes)[:2], "0\u066b5"])
        self.assertIn("got 1.5", said[1])


if __name__ == "__main__":
    unittest.main()
