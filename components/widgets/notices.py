"""Notices on the page, each with its place in the manual and, where there is one, a remedy in one click."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import html

from ...core.base.notices import Notice
from ...core.base.wording import without_flags
from ..server.address import manual_link


def notice_list(notices: Iterable[Notice], remedies: Mapping[str, Any] | None = None) -> html.Ul:
    """`remedies` has a link for some of the codes."""
    return html.Ul(
        [_item(notice, (remedies or {}).get(notice.code)) for notice in notices], className="notices"
    )


def callout(*children: Any, warning: bool = False) -> html.P:
    return html.P(list(children), className="callout warning" if warning else "callout")


def _item(notice: Notice, remedy: Any) -> html.Li:
    words: list[Any] = [notice.message, " ", html.Span(without_flags(notice.advice), className="muted"), " "]
    links: list[Any] = [*([html.Strong(remedy), " · "] if remedy else []), manual_link("More", notice.anchor)]
    code: dict[str, Any] = {"data-code": notice.code}
    return html.Li(words + links, className=f"callout {notice.severity}", **code)
