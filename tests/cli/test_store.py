import unittest

from command import BALL, DROP, LIFT, NARROWEST, ROOT, CommandTest

DATA = ROOT / "tests" / "data"


class Snapshots(CommandTest):
    def test_a_saved_run_goes_on_bit_for_bit(self):
        whole = self.report("run", DROP, "--ticks", 120, "--save", "whole")
        self.zoetrope("run", DROP, "--ticks", 50, "--save", "parts")
        parts = self.report("run", "parts", "--ticks", 70, "--save", "parts", "--csv", "out.csv")
        self.assertEqual((parts["hash"], parts["ticks"]), (whole["hash"], 70))
        self.assertIn("\n120,0,", (self.folder / "out.csv").read_text())
        self.assertIn("the same", self.zoetrope("diff", "whole", "parts").stdout)

    def test_diff_names_the_body_the_field_and_both_values(self):
        for name, y in (("a", 1.5), ("b", 2.5)):
            bodies = [{"shape": BALL}, {"shape": BALL, "position": [9, y, 0]}]
            self.zoetrope("run", self.write_scene(bodies=bodies), "--ticks", 0, "--save", name)
        text = self.zoetrope("diff", "a", "b", status=1).stdout
        self.assertRegex(text, r"^body 1: \S*\.y is 1\.5 in the first and 2\.5 in the second\n$")
        (found,) = self.report("diff", "a", "b", status=1)["differences"]
        self.assertEqual((found["id"], found["a"], found["b"]), ("1", "1.5", "2.5"))

    def test_leaving_a_script_behind_is_said(self):
        self.assertIn("script", self.zoetrope("run", LIFT, "--ticks", 280, "--save", "a").stderr)
        self.assertEqual("", self.zoetrope("run", LIFT, "--ticks", 281, "--save", "a").stderr)

    def test_a_bad_path_is_refused_before_the_run(self):
        for option in ("--save", "--record", "--csv", "--gltf"):
            self.assert_refused("no/such", "run", DROP, "--ticks", 10**12, option, "no/such")

    def test_files_of_the_wrong_kind_are_named(self):
        self.zoetrope("run", DROP, "--ticks", 1, "--save", "saved", "--record", "recorded")
        self.assert_refused("zoetrope replay", "run", "recorded", "--ticks", 1)
        self.assert_refused("saved", "replay", "saved")
        self.assert_refused("drop.json", "diff", "saved", DROP)
        for packet, kind in (("packet-1.delta", "a delta"), ("packet-1.edits", "an edit list")):
            self.assert_refused(kind, "diff", "saved", DATA / packet)
            self.assert_refused(kind, "run", DATA / packet, "--ticks", 1)
            self.assert_refused(kind, "replay", DATA / packet)

    def test_diff_needs_no_shapes(self):
        bare = DATA / "format-2-bare.snapshot"
        self.assert_refused("left out", "run", bare, "--ticks", 1)
        full = DATA / "format-2-full.snapshot"
        self.assertIn("the same", self.zoetrope("diff", bare, full).stdout)


class Replays(CommandTest):
    def setUp(self):
        super().setUp()
        self.recorded = self.report("run", LIFT, "--ticks", 300, "--record", "lift")
        self.path = self.folder / "lift"

    def test_a_script_replays_to_the_same_hash_on_another_engine(self):
        played = self.report("replay", "lift", "--threads", 3, "--simd", NARROWEST)
        self.assertEqual((played["hash"], played["ticks"]), (self.recorded["hash"], 300))
        self.assertTrue(played["comparable"] and not played["diverged"] and not played["cut_off"])

    def test_a_cut_off_recording_plays_and_says_so(self):
        self.path.write_bytes(self.path.read_bytes()[:-500])
        self.assertIn("cut off", self.zoetrope("replay", "lift").stderr)
        self.assertTrue(0 < self.report("replay", "lift")["ticks"] < 300)

    def test_a_recording_spliced_from_two_runs_diverges_at_the_first_tick(self):
        recordings = []
        for x, ticks in ((1, 0), (1, 9), (2, 9)):
            scene = self.write_scene(bodies=[{"shape": BALL, "position": [x, 0, 0]}])
            self.zoetrope("run", scene, "--ticks", ticks, "--record", "lift")
            recordings.append(self.path.read_bytes())
        empty, first, second = recordings
        steps = next(i for i, (a, b) in enumerate(zip(empty, first)) if a != b)
        self.path.write_bytes(first[:steps] + second[steps:])
        self.assertIn("diverges at tick 1", self.zoetrope("replay", "lift", status=1).stderr)
        self.assertEqual(self.report("replay", "lift", status=1)["diverged_tick"], 1)


if __name__ == "__main__":
    unittest.main()
