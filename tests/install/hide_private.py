"""Usage: hide_private.py DUMP.abi

Prints the dump with every struct opaque that no public header defines. abidw's own rules for that
depend on which source file first names a function, and can drop its parameters.
"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

headers = "".join(path.read_text() for path in Path("include/zoetrope").glob("*.h"))
public = set(re.findall(r"struct (\w+) \{", headers))
dump = ElementTree.parse(sys.argv[1])
for struct in dump.iter("class-decl"):
    if struct.get("name") not in public:
        struct[:] = []
        struct.attrib.pop("size-in-bits", None)
        struct.set("is-declaration-only", "yes")
dump.write(sys.stdout, encoding="unicode")
