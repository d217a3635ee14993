"""Usage: generate.py FILE

Writes one of the package's files that follow from the public headers. Its name says which.
"""

import sys
from pathlib import Path
from typing import Iterator

import cffi  # type: ignore[import]

import classes
import headers

GLUE = Path(__file__).with_name("each.h")
PUBLIC = headers.read(*headers.PUBLIC)
WITH_GLUE = headers.read(*headers.PUBLIC, GLUE)
RECORDS = classes.Records(PUBLIC)
STEP = 'extern "Python" zoe_status zoe_python_step(void *, const zoe_world *, void *, zoe_edits *);'
# cffi's wrappers ask PyErr_Occurred after converting a number. This makes one that does not fit its
# C type an ArgumentError, in every function and at no cost to a call that succeeds.
OUT_OF_RANGE = """
static PyObject *conversion_error(void) {
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_OverflowError)) {
        PyErr_Clear();
        PyObject *errors = PyImport_ImportModule("zoetrope.errors");
        PyObject *kind = errors ? PyObject_GetAttrString(errors, "ArgumentError") : NULL;
        if (kind)
            PyErr_SetString(kind, "an integer argument is negative or too large");
        Py_XDECREF(kind);
        Py_XDECREF(errors);
    }
    return PyErr_Occurred();
}
#define PyErr_Occurred conversion_error
"""


def write_extension(path: Path) -> None:
    declarations = headers.without_preprocessor(WITH_GLUE)
    for constant in headers.constants(PUBLIC):
        declarations = declarations.replace(f"[{constant.name}]", "[...]")
        declarations += f"static const {constant.type} {constant.name};\n"
    includes = [f"#include <zoetrope/{header.name}>" for header in headers.PUBLIC]
    builder = cffi.FFI()
    builder.cdef(declarations)
    builder.cdef(STEP)
    preamble = [*includes, '#include "python/each.h"', OUT_OF_RANGE]
    builder.set_source("zoetrope._native", "\n".join(preamble))
    builder.emit_c_code(str(path))


def stub() -> Iterator[str]:
    results = {"void": "None", "bool": "bool", "float": "float", "double": "float"}
    results |= {name: "int" for name in (*RECORDS.enums, "size_t", "uint32_t", "uint64_t")}
    yield "from typing import Any\n\nffi: Any\n\nclass lib:\n    zoe_python_step: Any"
    for constant in headers.constants(PUBLIC):
        yield f"    {constant.name}: {results[constant.type]}"
    for enum in headers.enums(PUBLIC):
        yield from (f"    {value.name}: int" for value in enum.members)
    for function in headers.functions(WITH_GLUE):
        parameters = ", ".join(f"__{each.name}: Any" for each in function.members)
        yield "    @staticmethod"
        yield f"    def {function.name}({parameters}) -> {results.get(function.result, 'Any')}: ..."


def constants() -> Iterator[str]:
    yield '"""The limits and the special values of the C headers."""'
    found = {each.name.removeprefix("ZOE_"): each for each in headers.constants(PUBLIC)}
    yield f"from typing import Final\nfrom ._native import lib\n__all__ = {list(found)}"
    for name, constant in found.items():
        yield f"{name}: Final = lib.{constant.name}"
        yield from classes.docstring(constant.comment, "")


def enums() -> Iterator[str]:
    yield '"""The enums of the C headers. Wherever one is asked for, its name will do."""'
    yield "from enum import IntEnum, IntFlag\nfrom ._native import lib"
    yield f"__all__ = {sorted(map(classes.class_name, RECORDS.enums))}"
    for enum in headers.enums(PUBLIC):
        yield from classes.enum_class(enum)


def records() -> Iterator[str]:
    yield '"""The structs of the C headers, as immutable values."""'
    yield "from __future__ import annotations\nfrom typing import TYPE_CHECKING"
    yield "from . import _fields as f, enums as e\nfrom ._native import lib"
    yield "from .record import Record\nfrom .vectors import Many, Position, Quat, Vec3, Vector"
    yield "if TYPE_CHECKING:\n    from .shape import Shape"
    yield f"__all__ = {sorted(map(classes.class_name, RECORDS.structs))}"
    for struct in RECORDS.structs.values():
        yield from RECORDS.record_class(struct)


def pure_functions(header: Path) -> Iterator[str]:
    text = header.read_text(encoding="utf-8")
    yield from classes.docstring(" ".join(text[2 : text.index("*/")].replace("*", "").split()), "")
    yield "from . import _fields as f\nfrom ._native import lib"
    yield "from .records import *\nfrom .vectors import Vec3, Vector"
    for function in headers.functions(text):
        yield from RECORDS.function(function)


def main(path: Path) -> None:
    if path.suffix == ".c":
        write_extension(path)
        return
    modules = {"_native": stub, "constants": constants, "enums": enums, "records": records}
    if path.stem in modules:
        lines = modules[path.stem]()
    else:
        lines = pure_functions(headers.PUBLIC[0].with_stem(path.stem))
    path.write_text("\n".join(["# Written by generate.py.", *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
