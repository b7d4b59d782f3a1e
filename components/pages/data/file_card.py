"""How the bytes become a table: sheet, header, separator, decimal mark and encoding."""

from typing import Any

from dash import html

from ....core.base.wording import counted
from ....core.reading.choices import DECIMAL_MARKS, SEPARATORS, Choices
from ....core.reading.inspection import Inspection
from ...widgets.frame import card
from .controls import GUESS, choice_dropdown, choice_number, drawn_value

RESET = "data-reset"
HELP = (
    "The format is told from the file's content. Each change reads the file again, and Back undoes it. "
    "Changing the sheet, header, separator or encoding also returns the roles to their guesses."
)
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}
_CONTROLS = {
    "workbook": ("sheet", "header", "skip", "decimal"),
    "ARFF": ("encoding",),
    "LIBSVM": (),
    "Parquet": ("decimal",),
}
_TEXT_CONTROLS = ("header", "separator", "decimal", "skip", "encoding")


def layout(choices: Choices, found: Inspection) -> Any:
    controls = [_control(name, choices, found) for name in _CONTROLS.get(found.format, _TEXT_CONTROLS)]
    facts = f"Read as {found.format}: {counted(found.rows, 'row')}, {counted(len(found.columns), 'column')}."
    reset = html.Button("Guess everything again", id=RESET, className="quiet", hidden=choices == Choices())
    return card(
        "File",
        HELP,
        html.Div(controls, className="controls"),
        html.P(facts, className="muted small") if found.columns else None,
        tools=[reset],
    )


def _control(name: str, choices: Choices, found: Inspection) -> Any:
    value = drawn_value(name, choices, found)
    if name == "skip":
        return choice_number(name, "Lines to skip", value, min=0, step=1, placeholder="Guess")
    menus: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in found.sheets}),
        "header": ("Header", {True: "Yes", False: "No"}),
        "separator": ("Separator", {word: word.capitalize() for word in SEPARATORS}),
        "decimal": ("Decimal mark", {word: word.capitalize() for word in DECIMAL_MARKS}),
        "encoding": ("Encoding", ENCODINGS),
    }
    title, options = menus[name]
    is_open = value == GUESS or choices.to_dict()[name] is not None
    return choice_dropdown(name, title, ({GUESS: "Guess"} if is_open else {}) | options, value)
