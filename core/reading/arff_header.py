"""The attribute declarations of Weka's ARFF and of KEEL, which is a dialect of it."""

import re
from dataclasses import dataclass, replace

from ..base.errors import InputError
from ..base.wording import quoted
from .choices import Limits
from .table import Declared

QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_COMMA_SEPARATED = re.compile(rf"\s*+({QUOTED}(?=\s*(?:,|$))|[^,]*+)\s*+,?")
_SPACE_SEPARATED = re.compile(rf"{QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=[^\s,'\"}}])%)*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TYPE = re.compile(r"(.*?)(?:(?:^|\s)(numeric|real|integer|string|date|relational)\b|\{(.*)\})", re.I)
_KINDS: dict[str, Declared | None] = {"date": "date", "string": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: Declared | None
    categories: tuple[str, ...] = ()
    is_output: bool = False


def unquoted(token: str) -> str:
    token = token.strip()
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def split_values(text: str) -> list[str]:
    """Values with their quotes still on. Commas separate them, or spaces where there is no comma."""
    if "," not in re.sub(QUOTED, "", text):
        return _SPACE_SEPARATED.findall(text)
    return _COMMA_SEPARATED.findall(text)[:-1]


def read_attributes(header: str, limits: Limits) -> list[Attribute]:
    limits.check_columns(len(re.findall(r"(?im)^[ \t]*@attribute", header)))
    # A long list of categories may run over several lines.
    lines = "\n".join(map(without_comment, header.split("\n")))
    declarations = [" ".join(text.split("\n")).strip() for text in re.split(r"\n(?=@)", lines)]
    attributes = [_attribute(text) for text in declarations if text.lower().startswith("@attribute")]
    if not attributes:
        raise InputError("The ARFF file declares no attributes.")
    outputs = {
        unquoted(name)
        for text in declarations
        if (found := re.match(r"(?i)@outputs?\s+(.*)", text))
        for name in found[1].split(",")
    }
    return [replace(attribute, is_output=attribute.name in outputs) for attribute in attributes]


def _attribute(declaration: str) -> Attribute:
    named = _ATTRIBUTE.match(declaration)
    typed = _TYPE.match(named[2]) if named else None
    if not named or not typed:
        raise InputError(f"The ARFF declaration {quoted(declaration)} has no known type.")
    name = f"{unquoted(named[1])} {typed[1]}".strip()
    if typed[2] is None:
        return Attribute(
            name, "category", tuple(dict.fromkeys(map(unquoted, split_values(typed[3].strip()))))
        )
    if typed[2].lower() == "relational":
        raise InputError(f"The attribute {quoted(name)} is relational, and only flat tables can be read.")
    return Attribute(name, _KINDS.get(typed[2].lower(), "number"))
