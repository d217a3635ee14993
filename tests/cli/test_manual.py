"""The examples in the pages about scenes, the command and linking do what they say."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from command import PROGRAM, ROOT, CommandTest


def snippets(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


class Manual(CommandTest):
    def run_shell(self, script):
        path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path}
        subprocess.run(["sh", "-ec", script], cwd=self.folder, env=environment, check=True)

    def test_the_scenes_run(self):
        for scene in snippets("scenes.md", "json"):
            (self.folder / "scene.json").write_text(scene, encoding="utf-8")
            self.assertGreater(self.report("run", "scene.json", "--ticks", 90)["bodies"], 0)

    def test_the_commands_succeed(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        self.run_shell("".join(snippets("command.md", "sh")))
        self.assertTrue((self.folder / "wall.glb").exists())

    def test_the_man_pages_example_succeeds(self):
        page = (ROOT / "src" / "cli" / "zoetrope.1").read_text()
        self.run_shell(page.split("EXAMPLES\n.nf\n")[1].split(".fi\n")[0].replace("\\-", "-"))
        self.assertTrue((self.folder / "drop.glb").exists())

    def test_the_build_files_are_those_that_ci_builds(self):
        for language, name in (("cmake", "CMakeLists.txt"), ("meson", "meson.build")):
            (snippet,) = snippets("linking.md", language)
            self.assertIn(snippet, (ROOT / "tests" / "install" / "outside" / name).read_text())


if __name__ == "__main__":
    unittest.main()
