"""How changing one choice bears on the others."""

from dataclasses import replace
from typing import Any

from .choices import Choices

# These decide what the columns are, so whatever was said about the old columns lapses.
_LAYOUT = ("header", "skip", "separator", "encoding", "sheet")
LABEL, VERBATIM_LABEL = "label", "verbatim"


def with_choice(choices: Choices, name: str, value: Any, label: str | None) -> Choices:
    """`label` is the column that serves as the label now. `name` and `value` are not trusted."""
    if name == "label" and isinstance(value, str):
        return with_role(choices, value, LABEL, label)
    kept = choices.to_dict()
    if name in _LAYOUT:
        kept = {key: kept[key] for key in (*_LAYOUT, "decimal")}
    elif name in ("classes", "split"):
        kept |= {"label": label, "classes": []}
    return Choices.from_dict(kept | {name: value})


def with_role(choices: Choices, column: str, role: str, label: str | None) -> Choices:
    others = {name: chosen for name, chosen in choices.roles.items() if name != column}
    changed = replace(choices, ignore=tuple(name for name in choices.ignore if name != column))
    if (role in (LABEL, VERBATIM_LABEL)) != (column == label) or role == VERBATIM_LABEL:
        changed = replace(changed, classes=(), split=None)
    if role in (LABEL, VERBATIM_LABEL):
        roles = others if role == LABEL else others | {column: "category"}
        return replace(changed, label=column, roles=roles)
    # Naming the label keeps it from being guessed anew among the changed columns.
    return replace(changed, label=None if column == label else label, roles=others | {column: role})
