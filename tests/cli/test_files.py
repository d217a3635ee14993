"""What the command does to files that are there already, and to its standard output."""

import json
import os
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest

from command import COMMAND, DROP, ON_WINE, PROGRAM, CommandTest, posix_only

WRITERS = ("--csv", "--gltf", "--save", "--record")
RUN = ("run", DROP, "--ticks", 3)


class Files(CommandTest):
    def written(self, option):
        self.zoetrope(*RUN, option, "plain")
        return (self.folder / "plain").read_bytes()

    def test_a_name_may_have_any_letters(self):
        scene = self.folder / "sc\u00e8ne \u4e16\U0001f30d.json"
        scene.write_bytes(DROP.read_bytes())
        for option in WRITERS:
            name = f"\u0436 {option[2:]} \U0001f30d"
            self.zoetrope("run", scene.name, "--ticks", 3, option, name)
            self.assertEqual((self.folder / name).read_bytes(), self.written(option))
        self.zoetrope("replay", name)
        self.assert_refused("\u4e16.json", "run", "\u4e16.json", "--ticks", 1)

    def test_standard_output_gets_the_same_bytes_by_any_name(self):
        names = ["-", "out"] + ([] if ON_WINE else ["/dev/stdout", "/dev/fd/1"])
        for option in ("--csv", "--gltf"):
            expected = self.written(option)
            for name in names:
                with open(self.folder / "out", "wb") as out:
                    self.zoetrope(*RUN, option, name, stdout=out)
                self.assertEqual((self.folder / "out").read_bytes(), expected, name)
        self.assertNotIn(b"\r", self.written("--csv"))

    @posix_only
    def test_a_log_is_added_to(self):
        for stream in ("stdout", "stderr"):
            (self.folder / "log").write_bytes(b"before\n")
            with open(self.folder / "log", "ab") as log:
                self.zoetrope(*RUN, "--csv", "/dev/" + stream, **{stream: log})
            self.assertEqual(
                (self.folder / "log").read_bytes(), b"before\n" + self.written("--csv")
            )

    @posix_only
    def test_a_pipe_gets_the_file_and_no_summary(self):
        for option in WRITERS:
            piped = self.zoetrope(*RUN, option, "/dev/stdout", encoding=None).stdout
            self.assertEqual(piped, self.written(option))
        for option in WRITERS[1:]:
            for other in (["--json"], ["--csv", "-"]):
                self.assert_refused("standard output", *RUN, option, "/dev/stdout", *other)
        both = self.zoetrope(*RUN, "--csv", "/dev/stdout", "--json", encoding=None).stdout
        self.assertTrue(both.startswith(self.written("--csv") + b'{"bodies": 4'))
        self.zoetrope(*RUN, "--csv", os.devnull, "--json", stdout=subprocess.DEVNULL)

    @posix_only
    def test_a_descriptor_is_written_through(self):
        for option in WRITERS:
            with tempfile.NamedTemporaryFile() as file:
                self.zoetrope(*RUN, option, f"/dev/fd/{file.fileno()}", pass_fds=[file.fileno()])
                self.assertEqual(file.read(), self.written(option))

    def test_a_read_only_file_is_refused_before_the_run(self):
        old = self.folder / "old"
        old.write_text("old")
        old.chmod(0o444)
        for option in WRITERS:
            self.assert_refused("denied", "run", DROP, "--ticks", 10**12, option, "old")
        self.assertEqual((os.listdir(self.folder), old.read_text()), (["old"], "old"))

    @posix_only
    def test_a_link_and_the_permissions_are_kept(self):
        old = self.folder / "old"
        (self.folder / "link").symlink_to("old")
        for option in WRITERS:
            old.write_text("old")
            old.chmod(0o640)
            self.zoetrope(*RUN, option, "link")
            self.assertEqual(old.read_bytes(), self.written(option))
            self.assertEqual(old.stat().st_mode & 0o777, 0o640)

    def test_two_spellings_of_a_new_file_are_refused(self):
        (self.folder / "sub").mkdir()
        names = ["./x", "sub/../x"]
        if not ON_WINE:
            (self.folder / "link").symlink_to("x")
            names += ["link", self.folder / "x"]
        for name in names:
            self.assert_refused("named twice", *RUN, "--csv", "x", "--gltf", name)
        self.zoetrope(*RUN, "--csv", "x", "--gltf", "sub/x")

    def test_a_model_of_the_scene_is_not_overwritten(self):
        buffer = struct.pack("<9f", 0, 0, 0, 0, 0, 1, 1, 0, 0)
        model = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "level.bin", "byteLength": 36}],
        }
        files = {"level.gltf": json.dumps(model).encode(), "level.bin": buffer}
        for name, data in files.items():
            (self.folder / name).write_bytes(data)
        floor = {"motion": "static", "shape": {"type": "mesh", "file": "level.gltf"}}
        run = ("run", self.write_scene(bodies=[floor]).name, "--ticks", 1)
        for name, data in files.items():
            for option in (*WRITERS, "--points"):
                message = self.zoetrope(*run, option, "./" + name, status=2).stderr
                if "need assimp" in message:
                    self.skipTest("this build reads no models")
                self.assertIn("would be overwritten", message)
                self.assertEqual((self.folder / name).read_bytes(), data)

    @posix_only
    def test_a_file_that_cannot_be_replaced_is_written_in_place(self):
        expected = {option: self.written(option) for option in ("--csv", "--gltf")}
        # Only root can make a file of another user's, and root itself may replace any.
        is_root = os.geteuid() == 0
        shutil.copy(PROGRAM, self.folder / "program")
        shutil.copy(DROP, self.folder / "drop.json")
        old = self.folder / "old"
        old.touch()
        old.chmod(0o666)
        self.addCleanup(self.folder.chmod, 0o700)
        for mode in [0o555] + [0o1777] * is_root:
            self.folder.chmod(mode)
            for option, data in expected.items():
                old.write_text("old" * 10**4)
                words = ["./program", "run", "drop.json", "--ticks", "3", option, "old"]
                user = 65534 if is_root else None
                subprocess.run(
                    words, cwd=self.folder, user=user, stdout=subprocess.DEVNULL, check=True
                )
                self.assertEqual(old.read_bytes(), data)
                self.assertEqual(list(self.folder.glob("*.tmp")), [])

    def test_a_run_that_fails_leaves_the_old_files(self):
        (self.folder / "old").write_text("old")
        for option in ("--csv", "--gltf"):
            self.assert_refused("no/such", *RUN, option, "old", "--record", "no/such")
            self.assertEqual(os.listdir(self.folder), ["old"])
            self.assertEqual((self.folder / "old").read_text(), "old")

    def test_an_interrupt_leaves_the_old_files_and_a_recording_that_plays(self):
        names = ["csv", "gltf", "save"]
        words = ["run", DROP, "--ticks", 10**12, "--every", 10**6, "--record", "record"]
        for name in names:
            (self.folder / name).write_text("old")
            words += ["--" + name, name]
        for ending in [signal.SIGINT] + ([] if ON_WINE else [signal.SIGTERM, signal.SIGHUP]):
            with subprocess.Popen(
                [*COMMAND, *map(str, words)],
                cwd=self.folder,
                preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
            ) as run:
                while run.poll() is None and not (self.folder / "record").exists():
                    time.sleep(0.001)
                run.send_signal(ending)
            # Wine keeps the low byte of STATUS_CONTROL_C_EXIT.
            self.assertEqual(run.returncode, 0x3A if ON_WINE else -ending)
            self.assertEqual(sorted(os.listdir(self.folder)), sorted(names + ["record"]))
            self.assertEqual({(self.folder / name).read_text() for name in names}, {"old"})
            self.assertTrue(self.report("replay", "record")["cut_off"])
            (self.folder / "record").unlink()


if __name__ == "__main__":
    unittest.main()
