"""Usage: trim_growth.py BASELINE.abi NOW.abi

A descriptor carries its size, so it may gain members at its end. This prints NOW without them.
abidiff's own rule for that, has_data_member_inserted_at, also hides members that have moved.
"""

import sys
from xml.etree import ElementTree

baseline, now = map(ElementTree.parse, sys.argv[1:])
old_sizes = {
    struct.get("name"): struct.get("size-in-bits")
    for struct in baseline.iter("class-decl")
    if struct.find("data-member/var-decl[@name='struct_size']") is not None
}
for struct in now.iter("class-decl"):
    old_size = old_sizes.get(struct.get("name"))
    if old_size and int(struct.get("size-in-bits", 0)) > int(old_size):
        struct.set("size-in-bits", old_size)
        for member in struct.findall("data-member"):
            if int(member.get("layout-offset-in-bits")) >= int(old_size):
                struct.remove(member)
now.write(sys.stdout, encoding="unicode")
