"""Notices and errors on the page, each with a link to the control that settles it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import html

from ...core.base.errors import InputError
from ...core.base.notices import Notice
from ..server.address import link, manual_link

# The words of a link to each setting's control on the Data page.
_CONTROLS = {
    "label": "Choose the label",
    "group": "Choose the group",
    "time": "Choose the time",
    "trust": "Say that it is no leak",
    "missing": "Count it as missing",
    "classes": "Choose the classes",
    "split": "Split the label",
    "task": "Choose the task",
    "merge_labels": "Merge them or keep them apart",
    "header": "Set the header",
    "skip": "Skip lines",
    "separator": "Choose the separator",
    "decimal": "Choose the decimal mark",
    "encoding": "Choose the encoding",
    "sheet": "Choose the sheet",
}
_LIMITS = ("max_megabytes", "max_columns", "max_classes")


def notice_list(notices: Iterable[Notice], remedies: Mapping[str, Any] | None = None) -> html.Ul:
    """`remedies` has, for some of the codes, a link that takes the place of those to the settings."""
    return html.Ul(
        [_item(notice, (remedies or {}).get(notice.code)) for notice in notices], className="notices"
    )


def callout(*children: Any, warning: bool = False) -> html.P:
    return html.P(list(children), className="callout warning" if warning else "callout")


def error_words(error: InputError) -> list[Any]:
    return [str(error), " ", *_joined(_setting_links(error.settings))]


def _item(notice: Notice, remedy: Any) -> html.Li:
    words: list[Any] = [notice.message, " ", html.Span(notice.advice, className="muted"), " "]
    remedies = [remedy] if remedy else _setting_links(notice.settings, notice.columns)
    links = _joined([*map(html.Strong, remedies), manual_link("More", notice.anchor)])
    code: dict[str, Any] = {"data-code": notice.code}
    return html.Li(words + links, className=f"callout {notice.severity}", **code)


def _setting_links(settings: Sequence[str], columns: Sequence[str] = ()) -> list[html.A]:
    links = []
    for name in settings:
        if name == "scale":
            links.append(link("Standardise the features", scale="standard"))
        elif name == "categories":
            links.append(link("Code them one-hot", categories="one-hot"))
        elif name in _LIMITS:
            links.append(manual_link("The server's owner can raise the limit", "files.md#limits"))
        elif name in ("roles", "ignore"):
            lone = columns[0] if len(columns) == 1 else None
            links.append(link("Change a role", "/data", control="roles", find=lone, show=None))
        elif name in _CONTROLS:
            links.append(link(_CONTROLS[name], "/data", control=name))
    return links


def _joined(links: list[Any]) -> list[Any]:
    return [part for each in links for part in (" · ", each)][1:]
