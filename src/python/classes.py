"""Writes a typed Python class for each struct and enum of the public headers."""

import re
import textwrap
from typing import Iterator, NamedTuple

import headers
from headers import Declaration, Member

# The package fills these itself, from the arguments of its functions.
UNWRAPPED = {
    "zoe_engine_desc",
    "zoe_game_desc",
    "zoe_load_desc",
    "zoe_past_tick",
    "zoe_recorder_desc",
    "zoe_save_desc",
    "zoe_shape_desc",
}
# And these fields of structs that are otherwise records.
UNWRAPPED_FIELDS = {
    "zoe_soft_desc": "vertices vertex_count triangles triangle_count tetrahedra tetrahedron_count"
}
# The field that holds the length of an array, where there is one.
COUNTS = {"gears": "gear_count", "ignored": "ignored_count", "wheels": "wheel_count"}
# What is better than zero, in the structs that have no defaults in C.
DEFAULTS = {
    "zoe_drive": "damping_ratio=1, max_torque=lib.ZOE_UNLIMITED",
    "zoe_material": "friction=-1, restitution=-1",
    "zoe_spring": "rest=lib.ZOE_AS_PLACED",
}


class Kind(NamedTuple):
    """How a C type looks from Python."""

    codec: str
    gives: str
    takes: str


KINDS = {
    "float": Kind("f.REAL", "float", "float"),
    "double": Kind("f.REAL", "float", "float"),
    "zoe_vec3": Kind("f.VEC3", "Vec3", "Vector"),
    "zoe_position": Kind("f.POSITION", "Position", "Vector"),
    "zoe_quat": Kind("f.QUAT", "Quat", "Vector"),
    "const zoe_shape *": Kind("f.SHAPE", "Shape | None", "Shape | None"),
}
WHOLE = Kind("f.WHOLE", "int", "int")


def class_name(c_name: str) -> str:
    return c_name.removeprefix("zoe_").title().replace("_", "")


def python_name(field: str) -> str:
    return "from_" if field == "from" else field


def docstring(comment: str, indent: str = "    ") -> Iterator[str]:
    if comment:
        yield textwrap.indent(textwrap.fill(f'"""{comment} """', 92), indent)


def enum_class(enum: Declaration) -> Iterator[str]:
    combines = enum.name.endswith("_flag") or "`|`" in enum.comment
    yield f"\n\nclass {class_name(enum.name)}({'IntFlag' if combines else 'IntEnum'}):"
    yield from docstring(enum.comment)
    for value in enum.members:
        name = re.sub(r"^ZOE_(?:[A-Z]+_(?=\D))?", "", value.name)
        yield f"    {name} = lib.{value.name}"
        yield from docstring(value.comment)


class Records:
    def __init__(self, text: str) -> None:
        self.enums = {enum.name for enum in headers.enums(text)}
        self.structs = {
            struct.name: struct
            for struct in headers.structs(text)
            if struct.name not in UNWRAPPED and struct.name not in KINDS
        }

    def item_kind(self, c_type: str, comment: str = "") -> Kind:
        if c_type in KINDS:
            return KINDS[c_type]
        if c_type in self.structs:
            name = class_name(c_type)
            return Kind(f"f.Nested({name})", name, name)
        if not re.fullmatch(r"u?int\d+_t|size_t|zoe_\w+_id", c_type):
            raise ValueError(f"classes.py has no Python type for {c_type}")
        named = re.search(r"\b[Aa] (zoe_\w+)\.|\b(zoe_\w+) bits\b", comment)
        if named and (named[1] or named[2]) in self.enums:
            name = class_name(named[1] or named[2])
            return Kind(f"f.Choice(e.{name})", f"e.{name}", f"e.{name} | str")
        if re.match(r"[01]: |1 or 0|Not 0: ", comment):
            return Kind("f.TRUTH", "bool", "bool")
        return WHOLE

    def field_kind(self, field: Member, siblings: set[str]) -> Kind:
        """Its `codec` makes the whole field."""
        if field.type == "char":
            return Kind("f.Field(f.TEXT)", "str", "str")
        points = field.type.endswith("*") and field.type not in KINDS
        c_type = field.type.removeprefix("const ").removesuffix(" *") if points else field.type
        codec, gives, takes = self.item_kind(c_type, field.comment)
        if points or field.is_array:
            count = COUNTS[field.name] if points else COUNTS.get(field.name)
            return Kind(f"f.Items({codec}, {count!r})", f"tuple[{gives}, ...]", f"Many[{takes}]")
        if f"has_{field.name}" in siblings:
            return Kind(f"f.Maybe({codec})", f"{gives} | None", f"{takes} | None")
        return Kind(f"f.Field({codec})", gives, takes)

    def record_class(self, struct: Declaration) -> Iterator[str]:
        names = {field.name for field in struct.members}
        hidden = {"struct_size", "reserved", *(f"has_{name}" for name in names)}
        hidden |= set(UNWRAPPED_FIELDS.get(struct.name, "").split())
        hidden |= {count for array, count in COUNTS.items() if array in names}
        fields = [field for field in struct.members if field.name not in hidden]
        kinds = {python_name(field.name): self.field_kind(field, names) for field in fields}

        defaults = DEFAULTS.get(struct.name, "")
        yield f"\n\nclass {class_name(struct.name)}(Record, c_name={struct.name!r}, {defaults}):"
        yield from docstring(struct.comment)
        yield "    __slots__ = ()"
        for field, (name, kind) in zip(fields, kinds.items()):
            yield f"    {name}: f.Field[{kind.gives}] = {kind.codec}"
            yield from docstring(field.comment)
            yield f"    {name}.__doc__ = {field.comment!r}"
        yield "    if TYPE_CHECKING:"
        yield f"        def __init__(self,{' *,' if 'struct_size' in names else ''}"
        yield from (f"            {name}: {kind.takes} = ...," for name, kind in kinds.items())
        yield "        ) -> None: ..."

    def function(self, function: Declaration) -> Iterator[str]:
        """A wrapper for a function that takes and gives nothing but values."""
        kinds = {each.name: self.item_kind(each.type) for each in function.members}
        result = self.item_kind(function.result)
        parameters = ", ".join(f"{name}: {kind.takes}" for name, kind in kinds.items())
        arguments = ", ".join(f"{kind.codec}.to_c({name})" for name, kind in kinds.items())
        yield f"\n\ndef {function.name.removeprefix('zoe_')}({parameters}) -> {result.gives}:"
        yield from docstring(function.comment)
        yield f"    return {result.codec}.from_c(lib.{function.name}({arguments}), None)"
