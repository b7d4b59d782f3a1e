"""The controls of the reading choices, on cards for the file, the label and the measuring."""

from collections.abc import Mapping
from typing import Any

from dash import dcc, html

from ....core.base.options import CLASSIFICATION, REGRESSION
from ....core.base.wording import counted, listed, short
from ....core.reading.choices import DECIMAL_MARKS, SEPARATORS, SINGLE_ROLES, Choices
from ....core.reading.inspection import Inspection
from ...server.address import manual_link
from ...server.view import View
from ...widgets.controls import dropdown, field, number_box, problem_line, segments
from ...widgets.frame import card
from ...widgets.workspace import SCALINGS

CHOICE, ROLE = "data-choice", "data-role"
# A dropdown's value where the choice is left to the reader.
GUESS = "(guess)"


def drawn_value(name: str, choices: Choices, found: Inspection) -> Any:
    """What the control of a choice shows. A value that differs from it is the user's change."""
    chosen = choices.to_dict()[name]
    if name == "label":
        return chosen if isinstance(chosen, str) and chosen in found.columns else found.label
    if name == "task":
        return found.task
    if name in ("skip", "classes", "trust"):
        return chosen
    if name == "missing":
        return ", ".join(chosen) or None
    if name in SINGLE_ROLES:
        holders = (column.name for column in found.columns.values() if column.role == name)
        return False if chosen is False else next(holders, GUESS)
    if name == "split":
        return None if chosen == "median" else chosen
    separator = next((word for word, sign in SEPARATORS.items() if sign == found.separator), None)
    guessed = {"header": found.header, "sheet": found.sheet, "separator": separator}.get(name)
    return next(value for value in (chosen, guessed, GUESS) if value is not None)


def marked(setting: str, control: Any) -> Any:
    """So that a notice's link can point at the control."""
    setattr(control, "data-setting", setting)
    return control


def point_at(setting: Any, drawn: Any) -> None:
    if setting and getattr(drawn, "data-setting", None) == setting:
        drawn.className += " pointed"
    elif isinstance(drawn, list):
        for each in drawn:
            point_at(setting, each)
    elif setting and hasattr(drawn, "children"):
        point_at(setting, drawn.children)


def _choice_dropdown(name: str, title: str, options: Mapping[Any, str], value: Any, **settings: Any) -> Any:
    if not isinstance(value, list) and value not in options:
        options = {**options, value: str(value)}
    return marked(name, dropdown(_choice_id(name), title, options, value, **settings))


def _choice_of_several(name: str, title: str, options: Mapping[Any, str], chosen: Any, unchosen: str) -> Any:
    settings = {"multi": True, "clearable": True, "debounce": True, "placeholder": unchosen}
    return _choice_dropdown(name, title, options, list(chosen), **settings)


def _choice_number(name: str, title: str, value: Any, **settings: Any) -> Any:
    return marked(name, number_box(_choice_id(name), title, value, debounce=True, **settings))


def _choice_id(name: str) -> Any:
    return {"type": CHOICE, "name": name}


def problem_id(name: str) -> str:
    return f"data-{name}-problem"


RESET = "data-reset"
_FILE_HELP = (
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
    "JSON": ("decimal", "encoding"),
    **dict.fromkeys(("Parquet", "Feather", "Stata", "NumPy"), ("decimal",)),
}
_TEXT_CONTROLS = ("header", "separator", "decimal", "skip", "encoding")


def file_card(choices: Choices, found: Inspection) -> Any:
    controls = [_file_control(name, choices, found) for name in _CONTROLS.get(found.format, _TEXT_CONTROLS)]
    facts = f"Read as {found.format}: {counted(found.rows, 'row')}, {counted(len(found.columns), 'column')}."
    reset = html.Button("Guess everything again", id=RESET, className="quiet", hidden=choices == Choices())
    return card(
        "File",
        _FILE_HELP,
        html.Div([*controls, problem_line(problem_id("skip"))], className="controls"),
        html.P(facts, className="muted small") if found.columns else None,
        tools=[reset],
    )


def _file_control(name: str, choices: Choices, found: Inspection) -> Any:
    value = drawn_value(name, choices, found)
    if name == "skip":
        return _choice_number(name, "Lines to skip", value, inputMode="numeric", placeholder="Guess")
    menus: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in found.sheets}),
        "header": ("Header", {True: "Yes", False: "No"}),
        "separator": ("Separator", {word: word.capitalize() for word in SEPARATORS}),
        "decimal": ("Decimal mark", {word: word.capitalize() for word in DECIMAL_MARKS}),
        "encoding": ("Encoding", ENCODINGS),
    }
    title, options = menus[name]
    is_open = value == GUESS or choices.to_dict()[name] is not None
    return _choice_dropdown(name, title, ({GUESS: "Guess"} if is_open else {}) | options, value)


TASKS = {CLASSIFICATION: "Classes", REGRESSION: "A number"}
SPLIT, UNSPLIT = "data-split", "data-unsplit"
_LABEL_HELP = (
    "The label is the column to be predicted. Every pair of the included classes is measured. "
    "A numeric label can be predicted as a number, or split in two: values up to the threshold, and "
    "values above it."
)
# The menu of a wider table lists both ends; any column can be made the label in the table below.
_LISTED_AT_EACH_END = 150
# A numeric label that is refused with so many classes has another fault than being continuous.
_FEW_CLASSES = range(2, 21)


def label_card(choices: Choices, found: Inspection) -> Any:
    if found.label is None:
        return None
    label = drawn_value("label", choices, found)
    controls = [_choice_dropdown("label", "Label", _listed(list(found.columns)), label)]
    if found.label_range or choices.task:
        controls.append(_choice_dropdown("task", "Predict", TASKS, found.task))
    if classes := {name: f"{short(name)} ({count:,})" for name, count in found.classes.items()}:
        everything = f"All {len(classes):,}"
        controls.append(
            _choice_of_several("classes", "Classes to include", classes, choices.classes, everything)
        )
    return card(
        "Label" if found.task == REGRESSION else "Label and classes",
        _LABEL_HELP,
        html.Div(controls, className="controls"),
        _split_offer(choices, found),
        _merge_offer(choices, found),
        html.P(_sizes(choices, found), id="data-sizes", className="muted small"),
    )


def _listed(names: list[str]) -> dict[Any, str]:
    return {name: short(name) for name in (*names[:_LISTED_AT_EACH_END], *names[-_LISTED_AT_EACH_END:])}


def _split_offer(choices: Choices, found: Inspection) -> Any:
    if found.label_range is None:
        return None
    low, median, high = found.label_range
    is_needed = bool(found.error) and choices.split is None and len(found.classes) not in _FEW_CLASSES
    at_median = html.Button(
        f"Split at the median, {median:g}",
        id=SPLIT,
        className="primary" if is_needed else "button",
        disabled=choices.split == "median",
    )
    value = drawn_value("split", choices, found)
    threshold = _choice_number("split", "or at a threshold", value, placeholder=f"{low:g} to {high:g}")
    undo = html.Button("Do not split", id=UNSPLIT, hidden=choices.split is None)
    return html.Div([at_median, threshold, undo, problem_line(problem_id("split"))], className="controls")


MERGE, KEEP_APART = "data-merge", "data-keep-apart"


def _merge_offer(choices: Choices, found: Inspection) -> Any:
    merges = choices.merge_labels
    if merges is None and all(notice.code != "label-spellings" for notice in found.notices):
        return None
    buttons = [
        html.Button("Merge labels that look alike", id=MERGE, disabled=merges is True),
        html.Button("Keep them apart", id=KEEP_APART, disabled=merges is False),
    ]
    return marked("merge_labels", html.Div(buttons, className="controls"))


def _sizes(choices: Choices, found: Inspection) -> str:
    included = {
        name: n for name, n in found.classes.items() if not choices.classes or name in choices.classes
    }
    if not included:
        return ""
    largest = sorted(included, key=included.__getitem__, reverse=True)
    sizes = listed(f"{short(name)} ({included[name]:,})" for name in largest)
    return f"{counted(len(included), 'class', 'classes')}: {sizes}."


SENTINELS = "data-sentinels"
_ROWS_HELP = (
    "If several rows belong to one subject, such as a patient, name the column that tells whose they are: "
    "scores are then taken on new subjects. With a time column they are taken on later rows. Detect leaves "
    "it to the diagnosis to find one. A trusted column is never called a leak. Values that mean missing "
    "apply to every column but the label."
)


def rows_card(choices: Choices, found: Inspection) -> Any:
    if found.label is None:
        return None
    others = _listed([name for name in found.columns if name != found.label])
    holders, missing = {GUESS: "Detect", False: "None"} | others, drawn_value("missing", choices, found)
    values = dcc.Input(missing, id=_choice_id("missing"), debounce=True, placeholder="Such as -999, none")
    offer = f"Count {listed(found.sentinels)} as missing"
    controls = [
        _choice_dropdown("group", "Group (subject)", holders, drawn_value("group", choices, found)),
        _choice_dropdown("time", "Time", holders, drawn_value("time", choices, found)),
        _choice_of_several("trust", "Trusted to be no leak", others, choices.trust, "No column"),
        marked("missing", field("Values that mean missing", values)),
        html.Button(offer, id=SENTINELS, className="primary", hidden=not found.sentinels),
    ]
    return card("Subjects, time, leaks and gaps", _ROWS_HELP, html.Div(controls, className="controls"))


MEASURING = ("scale", "categories")
CODINGS = {"codes": "0, 1, 2…", "one-hot": "One-hot"}
_MEASURING_HELP = (
    "Without scaling, the features with the widest spread decide the distances. Categories become whole "
    "numbers in their declared or sorted order, or one column of 0 and 1 each. The seed fixes the "
    "interpolated points and any sample."
)


def measuring_cards(view: View) -> Any:
    controls = [
        None if view.is_regression else segments("data-scale", "Scale", SCALINGS, view.scaling),
        segments("data-categories", "Categories", CODINGS, view.categories),
        number_box("data-seed", "Seed", view.seed, inputMode="numeric", debounce=True),
        problem_line(problem_id("seed")),
    ]
    limits: list[Any] = [f"{view.store.config.limits}. ", manual_link("How to raise them", "files.md#limits")]
    measuring = card("Measuring", _MEASURING_HELP, html.Div(controls, className="controls"))
    limited = card("Limits", None, html.P(limits, id="data-limits"))
    return html.Div([measuring, limited], className="columns wide-narrow")
