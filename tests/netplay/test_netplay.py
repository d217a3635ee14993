"""The networked example, as its user runs it. NETPLAY is the program."""

import os
import re
import socket
import struct
import subprocess
import unittest

PROGRAM = os.environ["NETPLAY"]
# Only a test of silence may depend on the clock.
PATIENT = ("--patience", "200")
LONE_CRATE = 33
REPORT = re.compile(
    r"^(host|guest): (\d+) rollbacks .* (\d+) lost, (\d+) reordered; hash (\w+)$", re.MULTILINE
)


class Case(unittest.TestCase):
    def start(self, *words):
        process = subprocess.Popen(
            [PROGRAM, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def start_host(self, *words):
        host = self.start("host", *words)
        return host, re.fullmatch(r"host: waiting on port (\d+)\n", host.stdout.readline())[1]

    def finish(self, process, status):
        output = process.stdout.read()
        self.assertEqual(process.wait(), status, output)
        return output

    def open_socket(self):
        made = self.enterContext(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        made.bind(("127.0.0.1", 0))
        return made


class Games(Case):
    def check_game(self, output):
        offline = self.finish(self.start("offline"), 0)
        names, rollbacks, lost, reordered, hashes = zip(*REPORT.findall(output))
        self.assertEqual(sorted(names), ["guest", "host"])
        self.assertEqual(set(hashes), {offline.split()[-1]})
        # The bots swerve together 26 times, and each time one at least must guess wrong. One
        # rollback may mend two of those.
        self.assertGreaterEqual(sum(map(int, rollbacks)), 13)
        self.assertGreater(min(map(int, lost + reordered)), 0)
        self.assertGreater(int(re.search(r"snapshot of (\d+) bytes", output)[1]), 4 * 1200)

    def test_the_heroes_shove_crates_and_both_players_spawn(self):
        output = self.finish(self.start("offline"), 0)
        bodies, *shoves = re.search(r"(\d+) bodies, shoves (\d+) and (\d+)", output).groups()
        self.assertEqual(int(bodies), 1 + LONE_CRATE + 9 + 7)
        self.assertGreater(min(map(int, shoves)), 20)

    def test_one_command_plays_both_sides(self):
        self.check_game(self.finish(self.start(*PATIENT), 0))

    def test_peers_started_by_hand_outlast_heavy_loss_and_stray_datagrams(self):
        host, port = self.start_host("--seed", "7", "--loss", "60", *PATIENT)
        stranger = self.open_socket()
        for stray in (b"", b"hello", bytes(2000)):
            stranger.sendto(stray, ("127.0.0.1", int(port)))
        guest = self.start("join", port, "--seed", "8", "--loss", "40", *PATIENT)
        self.check_game(self.finish(guest, 0) + self.finish(host, 0))

    def test_both_peers_name_the_body_that_differs(self):
        # While the guest catches up, in play, and in the last tick.
        for tick in (60, 200, 359):
            output = self.finish(self.start("--desync", str(tick), *PATIENT), 2)
            named = rf"desync at tick {tick + 1}: body {LONE_CRATE}: .* is (.+) here and (.+) there"
            here, there = re.search("host: " + named, output).groups()
            self.assertNotEqual(here, there)
            self.assertEqual(re.search("guest: " + named, output).groups(), (there, here))
            self.assertNotIn("game's state", output)

    def test_a_desync_of_the_games_own_bytes_is_found(self):
        output = self.finish(self.start("--miscount", "120", *PATIENT), 2)
        found = re.findall(r"desync at tick (\d+): (\w+)", output)
        self.assertEqual(found, [("121", "byte")] * 2)


class Failures(Case):
    def test_a_host_gives_up_if_nobody_comes(self):
        host, _ = self.start_host("--patience", "1")
        self.assertIn("never answered: nothing came for 1 s", self.finish(host, 1))

    def test_a_guest_gives_up_on_a_silent_port(self):
        port = self.open_socket().getsockname()[1]
        guest = self.start("join", str(port), "--patience", "1")
        self.assertIn("never answered: nothing came for 1 s", self.finish(guest, 1))

    def test_a_host_notices_that_its_guest_has_gone(self):
        self.assertIn("has vanished", self.finish(self.start("--leave", "120", *PATIENT), 1))

    def test_a_peer_with_other_physics_is_turned_away(self):
        fake_host = self.open_socket()
        guest = self.start("join", str(fake_host.getsockname()[1]), *PATIENT)
        fake_host.settimeout(200)
        datagram, address = fake_host.recvfrom(1200)
        # Its own hello, acknowledged, with the next physics revision.
        layout = struct.Struct("<3I2I2I16sQ")
        fields = list(layout.unpack(datagram))
        fields[1] = layout.size - 12
        fields[6] += 1
        fake_host.sendto(layout.pack(*fields), address)
        self.assertIn("another physics revision", self.finish(guest, 1))

    def test_bad_arguments_are_named(self):
        for words, complaint in (
            (["join"], "join needs a whole number"),
            (["--loss", "101"], "--loss needs a whole number from 0 to 100"),
            (["host", "--seed"], "--seed needs"),
            (["--fast"], "unknown option --fast"),
        ):
            self.assertIn(complaint, self.finish(self.start(*words), 1))


if __name__ == "__main__":
    unittest.main()
