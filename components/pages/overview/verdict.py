"""The answer in plain words, and what might make it misleading."""

from typing import Any

from dash import html

from ....core.base.wording import duration, pair_name
from ...server.address import link
from ...server.view import View
from ...widgets.frame import card
from ...widgets.notices import notice_list
from ...widgets.pair_picker import pair_picker


def verdict_card(view: View) -> html.Section:
    subject: list[Any] = [html.Strong(view.current.upload.name), f" · {pair_name(view.pair)}"]
    if len(view.pairs) > 1 and view.pair_position == view.pairs.hardest:
        subject.append(f", the hardest of {len(view.pairs):,} pairs")
    words: list[Any] = [
        html.H1("Your collection"),
        html.P(f"{view.current.found.summary}, drawn as they were measured."),
    ]
    if view.has_rows:
        found = view.diagnosis.assessment
        onward = [link("Which classifier is enough?", "/compare"), link("Why is it so?", "/why")]
        words = [
            html.H1(found.headline, id="verdict"),
            html.P(found.outlook, className="lead"),
            html.Ul(
                [html.Li(reason.message) for reason in (found.reasons.findings if found.reasons else [])]
            ),
            html.Div(onward, className="row"),
        ]
    return html.Section(
        [html.Div(subject, id="subject", className="muted"), *words, _warning_count(view), pair_picker(view)],
        className="frame verdict",
    )


def notices_card(view: View) -> html.Section | None:
    measured = view.current.found
    if not measured.notices:
        return None
    seconds = view.diagnosis.exact_seconds if view.has_rows else 0
    remedies = {"sampled": link(f"Measure every row (about {duration(seconds)})", exact=1)}
    return card(html.Span("Worth knowing", id="notices"), None, notice_list(measured.notices, remedies))


def _warning_count(view: View) -> html.A | None:
    count = sum(notice.severity == "warning" for notice in view.current.found.notices)
    words = f"⚠ {count} warning{'s' * (count > 1)} below"
    return html.A(words, href="#notices", className="warning-count") if count else None
