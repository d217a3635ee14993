import importlib.metadata
import os
import re
import subprocess

from support import ROOT, run_python

import zoetrope as zoe


def blocks(text):
    return re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)


def test_the_readme_that_is_installed_runs_and_prints_what_it_says():
    code = "".join(blocks(importlib.metadata.metadata("zoetrope").get_payload()))
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised and run_python("-c", code).splitlines() == promised


def test_no_other_page_has_python_that_goes_unchecked():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    assert [page.name for page in pages if blocks(page.read_text())] == ["python.md"]


def test_the_version_is_the_librarys():
    assert zoe.__version__ == importlib.metadata.version("zoetrope")


def test_the_cart_poles_have_the_hashes_that_they_have_in_c():
    size = ["100", "200"]
    twin = [os.environ["ZOETROPE_CART_POLE"], *size]
    in_c = subprocess.check_output(twin, text=True).splitlines()[0]
    assert run_python(ROOT / "examples/cart_pole.py", *size).splitlines()[0] == in_c
    assert 0 < int(in_c.split()[0]) < 400, "some poles fall, and not all"


def test_the_pinned_replays_give_their_hashes():
    replays = list(ROOT.glob("tests/data/replays/*.replay"))
    assert replays
    for path in replays:
        report = zoe.Replay.verify_file(path)
        assert report.comparable and not report.diverged and report.tick == report.last_tick
