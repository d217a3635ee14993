import csv
import os
import pty
import resource
import select
import subprocess
import unittest

from command import BALL, DROP, LIFT, NARROWEST, PROGRAM, SAMPLES, CommandTest, posix_only


class Results(CommandTest):
    def rows(self, *words):
        return list(csv.DictReader(self.zoetrope("run", *words, "--csv", "-").stdout.splitlines()))

    @posix_only
    def test_a_long_scene_comes_whole_through_a_pipe(self):
        text = " " * 300_000 + DROP.read_text()
        piped = self.report("run", "/dev/stdin", "--ticks", 1, input=text)
        self.assertEqual(piped["hash"], self.report("run", DROP, "--ticks", 1)["hash"])

    def test_a_dropped_ball_falls_half_g_t_squared(self):
        scene = self.write_scene(bodies=[{"shape": BALL, "position": [0.1, 10, 0]}])
        first, last = self.rows(scene, "--ticks", 60, "--every", 60)
        self.assertEqual(",".join(first), "tick,id,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz")
        self.assertEqual((first["tick"], float(first["x"]), float(first["y"])), ("0", 0.1, 10))
        self.assertAlmostEqual(float(last["y"]), 10 - 9.81 / 2, delta=0.01)

    def test_every_writes_the_first_each_kth_and_the_last_tick(self):
        for words, ticks in ((["--every=10"], [0, 10, 20, 25]), ([], [25])):
            rows = self.rows(DROP, "--ticks", 25, *words)
            self.assertEqual([int(row["tick"]) for row in rows if row["id"] == "0"], ticks)

    def test_rows_follow_spawns_and_despawns(self):
        self.assertEqual([row["id"] for row in self.rows(LIFT, "--ticks", 281)], ["0", "2", "3"])

    def test_the_report_describes_the_run(self):
        report = self.report("run", DROP, "--ticks", 5, "--threads", 1, "--simd", NARROWEST)
        expected = {"bodies": 4, "ticks": 5, "threads": 1, "simd": NARROWEST, "awake": 3}
        self.assertEqual({key: report[key] for key in expected}, expected)
        self.assertRegex(report["hash"], "^[0-9a-f]{16}$")
        self.assertTrue(0 < report["worst_tick_seconds"] <= report["seconds"])
        self.assertIn("find_pairs", report["phase_seconds"])

    def test_no_engine_option_changes_a_sample(self):
        for scene in SAMPLES.glob("*.json"):
            choices = (["--threads", 1], ["--simd", NARROWEST], ["--pairs", "all"])
            hashes = {self.report("run", scene, "--ticks", 90, *c)["hash"] for c in choices}
            self.assertEqual(len(hashes), 1, scene)

    def test_threads_are_those_that_ran(self):
        bodies = [{"shape": BALL, "position": [1.9 * i, 0, 0]} for i in range(3000)]
        words = ("run", self.write_scene(bodies=bodies), "--ticks", 2, "--threads", 1000)
        self.assertLessEqual(self.report(*words)["threads"], os.cpu_count())
        limited = {**os.environ, "OMP_THREAD_LIMIT": "1"}
        self.assertEqual(self.report(*words, env=limited)["threads"], 1)

    @posix_only
    def test_a_terminal_gets_a_progress_bar(self):
        terminal, child = pty.openpty()
        with subprocess.Popen(
            [PROGRAM, "run", DROP, "--ticks", str(10**12)], stderr=child
        ) as run:
            ready = select.select([terminal], [], [], 60)[0]
            run.kill()
        self.assertTrue(ready)
        self.assertIn(b"] tick ", os.read(terminal, 200))


class Refusals(CommandTest):
    def test_help_and_version_are_not_errors(self):
        self.assertIn("--ticks N", self.zoetrope("run", "--help").stdout)
        self.assertRegex(self.zoetrope("--version").stdout, r"^zoetrope \d+\.\d+\.\d+")

    def test_bad_usage_names_its_cause(self):
        self.assert_refused("no command")
        self.assert_refused('unknown command "walk"', "walk")
        self.assert_refused("a file is missing", "run", "--ticks", 1)
        for message, *words in (
            ("--ticks N",),
            ("needs a value", "--ticks"),
            ("whole number", "--ticks", -1),
            ("whole number", "--ticks", 1, "--threads", 0),
            ("auto|scalar", "--ticks", 1, "--simd", "mmx"),
            ("no option --tick", "--tick", 1),
            ("--every goes with", "--ticks", 1, "--every", 1),
            ("standard output", "--ticks", 1, "--json", "--csv", "-"),
        ):
            self.assert_refused(message, "run", DROP, *words)

    def test_a_bad_scene_is_named_with_the_place(self):
        scene = self.write_scene(bodies=[{"shape": {"type": "sphere", "radius": -1}}])
        self.assert_refused(f"{scene}: bodies[0].shape.radius: ", "run", scene, "--ticks", 1)

    def test_the_scene_is_never_overwritten(self):
        scene = self.write_scene()
        self.assert_refused("overwritten", "run", scene, "--ticks", 1, "--csv", scene.name)

    @posix_only
    def test_a_full_disk_is_an_error_and_leaves_no_short_file(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        words = ("run", DROP, "--ticks", 99, "--every", 1, "--csv", "out.csv", "--threads", 1)
        # ThreadSanitizer maps a temporary file if it can, and crashes if that was cut short.
        env = {**os.environ, "TMPDIR": str(self.folder / "absent")}
        self.assert_refused("cannot write out.csv", *words, preexec_fn=limit_files, env=env)
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_closed_pipe_is_an_error(self):
        reading, writing = os.pipe()
        os.close(reading)
        for words in (["--json"], ["--csv", "-"]):
            self.assert_refused("cannot write", "run", DROP, "--ticks", 1, *words, stdout=writing)


if __name__ == "__main__":
    unittest.main()
