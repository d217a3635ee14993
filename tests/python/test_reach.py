import re

from support import ROOT


def test_the_package_calls_every_public_function(called):
    """A new function needs a binding in src/python/zoetrope, and a test here that uses it."""
    text = "".join(header.read_text() for header in ROOT.glob("include/zoetrope/*.h"))
    public = set(re.findall(r"^ZOE_API [^(;]*?(zoe_\w+)\(", text, re.M))
    assert len(public) == len(re.findall(r"^ZOE_API ", text, re.M)) > 200
    assert sorted(public - {name.replace("zoe_each_", "zoe_") for name in called}) == []
