"""Reads the declarations of the public headers, with their comments. Run, it lists the headers."""

import re
from pathlib import Path
from typing import Iterator, NamedTuple

PUBLIC = sorted((Path(__file__).resolve().parents[2] / "include" / "zoetrope").glob("*.h"))

COMMENT = r"/\*(?:(?!\*/).)*\*/"
ABOVE = r"(?:/\*\*(?!<)(?P<above>(?:(?!\*/).)*)\*/\s*)?"
BESIDE = r"(?: */\*\*<(?P<beside>.*?)\*/)?"
DECLARATOR = re.compile(r"(?P<type>.*?[ *])(?P<names>\w+(?:\[\w+\])?(?:, \w+)*)", re.S)


class Member(NamedTuple):
    """A field, a parameter, an enumerator or a constant."""

    name: str
    type: str
    comment: str = ""
    is_array: bool = False


class Declaration(NamedTuple):
    """A struct, an enum or a function."""

    name: str
    comment: str
    members: list[Member]
    result: str = ""


def comment_of(found: re.Match[str]) -> str:
    text = found["above"] or found.groupdict().get("beside") or ""
    return " ".join(re.sub(r"\n *\*", " ", text).split())


def declared(declaration: str, comment: str = "") -> Iterator[Member]:
    found = DECLARATOR.fullmatch(declaration.strip())
    if not found:
        raise ValueError(f"cannot read the declaration {declaration!r}")
    for name in found["names"].split(", "):
        yield Member(name.partition("[")[0], found["type"].strip(), comment, "[" in name)


def typedefs(text: str, kind: str) -> Iterator[re.Match[str]]:
    return re.finditer(
        ABOVE + rf"^typedef {kind} (?P<name>\w+) {{(?P<body>.*?)^}}", text, re.S | re.M
    )


def structs(text: str) -> Iterator[Declaration]:
    for found in typedefs(text, "struct"):
        # The other members of a union are padding, or old names.
        body = re.sub(r"union \{\n([^\n]*\n).*?\};", r"\1", found["body"], flags=re.S)
        fields = re.finditer(ABOVE + r"(?P<code>\w[^;/]*);" + BESIDE, body, re.S)
        members = [each for f in fields for each in declared(f["code"], comment_of(f))]
        yield Declaration(found["name"], comment_of(found), members)


def enums(text: str) -> Iterator[Declaration]:
    for found in typedefs(text, "enum"):
        values = re.finditer(ABOVE + r"(?P<name>ZOE_\w+) = \w+,?" + BESIDE, found["body"], re.S)
        members = [Member(value["name"], "int", comment_of(value)) for value in values]
        yield Declaration(found["name"], comment_of(found), members)


def functions(text: str) -> Iterator[Declaration]:
    pattern = r"^(?:ZOE_API )?(?P<result>\w[\w ]*[ *])(?P<name>zoe_\w+)\((?P<list>[^)]*)\);"
    for found in re.finditer(ABOVE + pattern, text, re.S | re.M):
        parameters = [] if found["list"] == "void" else found["list"].split(",")
        members = [each for parameter in parameters for each in declared(parameter)]
        yield Declaration(found["name"], comment_of(found), members, found["result"].strip())


def constants(text: str) -> list[Member]:
    """The macros that are numbers, as `double` or `uint64_t`."""
    pattern = ABOVE + r"^#define (?P<name>ZOE_\w+) (?P<value>[^\n{\\]+)$"
    macros = {found["name"]: found for found in re.finditer(pattern, text, re.S | re.M)}

    def is_real(name: str) -> bool:
        value = macros[name]["value"]
        others = re.findall(r"ZOE_\w+", value)
        return bool(re.search(r"\b\d+[.e]", value)) or any(map(is_real, others))

    return [
        Member(name, "double" if is_real(name) else "uint64_t", comment_of(found))
        for name, found in macros.items()
        if found["above"]
    ]


def without_preprocessor(text: str) -> str:
    text = re.sub(COMMENT, "", text, flags=re.S)
    text = re.sub(r"^#ifdef __cplusplus.*?^#endif", "", text, flags=re.S | re.M)
    return re.sub(r"^ *#(?:.*\\\n)*.*|\bZOE_API\b", "", text, flags=re.M)


def read(*paths: Path) -> str:
    """The text of headers, each after those that it includes, and each once."""
    texts: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r"^#include <zoetrope/(.+)>", text, re.M):
            add(PUBLIC[0].with_name(name))
        texts.setdefault(path, text)

    for path in paths:
        add(path)
    return "".join(texts.values())


if __name__ == "__main__":
    print(*PUBLIC, sep="\n")
