"""No snippet of the manual goes unchecked. snippets.py has the rules; ZOETROPE is the command."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from snippets import ROOT, all_snippets, read, snippets_of

PROGRAM = os.environ.get("ZOETROPE")
NARROWEST = os.environ.get("ZOETROPE_NARROWEST", "scalar")
COMMAND = re.compile(r"^ *(?:\S*/)?zoetrope (.*)", re.MULTILINE)


def written_in(language):
    return [snippet for snippet in all_snippets() if snippet.language == language]


def for_this_build(script):
    return script.replace("--simd scalar", f"--simd {NARROWEST}")


class Pages(unittest.TestCase):
    def test_every_block_is_of_a_kind_that_is_checked(self):
        known = ("c", "json", "python", "sh", "text")
        self.assertEqual([str(s) for s in all_snippets() if s.language not in known], [])

    def test_a_test_includes_the_c_of_every_page(self):
        tests = "".join(map(read, ROOT.glob("tests/**/*.c")))
        left_out = [str(s) for s in written_in("c") if f'#include "{s.page.stem}.inc"' not in tests]
        self.assertEqual(left_out, [], "quote these from an example, or include them in a test")

    def test_the_scripts_that_are_named_exist(self):
        for snippet in written_in("sh"):
            for script in re.findall(r"^ *((?!build)[\w.]+/\S+)", snippet.text, re.MULTILINE):
                self.assertTrue(os.access(ROOT / script, os.X_OK), f"{snippet}: {script}")

    def test_a_quotation_counts_only_while_it_is_true(self):
        quoted = "desc.shape = sphere;\n/* ... */\nzoe_spawn(edits, &desc, &ball);\n"
        stale = quoted.replace("&ball", "&bell")
        with tempfile.NamedTemporaryFile("w") as page:
            print(f"```c\n{quoted}```\n\n```c\n{stale}```", file=page, flush=True)
            self.assertEqual([(s.line, s.text) for s in snippets_of(Path(page.name))], [(8, stale)])


@unittest.skipUnless(PROGRAM, "this build has no command")
class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "examples").symlink_to(ROOT / "examples")
        (self.folder / "build").mkdir()

    def run_commands(self, script):
        for words in COMMAND.findall(for_this_build(script).replace("\\\n", " ")):
            subprocess.run(["sh", "-c", f'"$ZOETROPE" {words}'], cwd=self.folder, check=True)

    def test_the_scenes_run(self):
        for snippet in written_in("json"):
            with self.subTest(str(snippet)):
                (self.folder / "scene.json").write_text(snippet.text, encoding="utf-8")
                self.run_commands("zoetrope run scene.json --ticks 90")

    def test_the_commands_succeed(self):
        for snippet in written_in("sh"):
            with self.subTest(str(snippet)):
                self.run_commands(snippet.text)
        self.assertTrue((self.folder / "wall.glb").exists())

    def test_the_man_pages_example_succeeds(self):
        example = read(ROOT / "src/cli/zoetrope.1").split("EXAMPLES\n.nf\n")[1].split(".fi\n")[0]
        script = re.sub(r"^zoetrope ", '"$ZOETROPE" ', example.replace("\\-", "-"), flags=re.M)
        subprocess.run(["sh", "-ec", for_this_build(script)], cwd=self.folder, check=True)
        self.assertTrue((self.folder / "drop.glb").exists())


if __name__ == "__main__":
    unittest.main()
