"""The answer in plain words, and the notices that no finding covers."""

from typing import Any

from dash import html

from ....core.base.notices import Notice
from ....core.base.wording import counted, duration, pair_name, short
from ....core.diagnosis.checks import TRUST_CODES
from ....core.diagnosis.findings import Finding
from ....core.diagnosis.using.headroom import Headroom
from ...report.parts import ladder_picture, leading_findings
from ...server.address import link
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from ...widgets.notices import notice_list

ASSESSING = JobPanel("assessing")
WAITING = "Models are being cross-validated, and checked for subjects, time order and leaks."


def is_judged(view: View) -> bool:
    return view.assessment is not None and view.assessment.is_judged


def layout(view: View) -> list[Any]:
    subject = html.Div(_subject(view), id="subject", className="muted")
    if not view.has_rows:
        summary = html.P(f"{view.found.summary}, drawn as they were measured.")
        return [subject, html.H1("Your collection"), summary, _warnings_below(_notices(view))]
    if (assessment := view.assessment) is None:
        remedies = [link("Go on without the test set", test=None)] if view.assessing.test else []
        panel = ASSESSING.layout(view.queue.offer(view.assessing), *remedies)
        return [
            subject,
            html.H1("What can be reached?"),
            html.P(WAITING, className="muted while-running"),
            panel,
        ]
    leading = leading_findings(assessment)
    unseen = [each for each in (*assessment.doubts, *_notices(view)) if each not in leading]
    onward = [link("Which classifier is enough?", "/compare"), link("Why is it so?", "/why")]
    if view.measurement.texts and assessment.is_judged:
        other_ways = "embeddings" if view.store.config.sentence_models else "other representations"
        onward.append(link(f"Would {other_ways} do better?", "/why", tab="representations"))
    return [
        subject,
        html.H1(assessment.headline, id="verdict"),
        html.P(assessment.outlook, id="outlook", className="lead"),
        bars(ladder_picture(assessment.ladder)) if assessment.ladder else None,
        _headroom(assessment.headroom) if assessment.headroom else None,
        html.Ul([_leading(each, each is leading[0]) for each in leading], className="leading"),
        html.Div([*onward, _warnings_below(unseen)], className="row"),
    ]


def notices_card(view: View) -> html.Section | None:
    if not (notices := _notices(view)):
        return None
    seconds = view.measurement.exact_seconds if view.has_rows else 0
    remedies = {"sampled": link(f"Measure every row (about {duration(seconds)})", exact=1)}
    return card(html.Span("Worth knowing", id="notices"), None, notice_list(notices, remedies))


def _headroom(headroom: Headroom) -> html.P:
    return html.P([headroom.sentence, " ", link("Where does it fail?", "/model")], id="headroom")


def _subject(view: View) -> list[Any]:
    about = short(pair_name(view.pair))
    if view.has_rows and len(view.pairs) > 1:
        about = f"all {len(view.measurement.profile.class_counts):,} classes"
    if view.has_rows and (test := view.assessing.test):
        about += f" · test set {test.name}"
    return [html.Strong(view.name_of(view.upload)), f" · {about}"]


def _notices(view: View) -> list[Notice]:
    if not view.has_rows:
        return view.found.notices
    # The page asks for the label, at its top.
    asked = ("label-guessed", "warning")
    return [notice for notice in view.results.notices if (notice.code, notice.severity) != asked]


def _leading(finding: Finding, is_first: bool) -> html.Li:
    """Later reasons would name the same columns again, so they only give their advice."""
    title = html.A(finding.title, href=f"#finding-{finding.code}")
    return html.Li(
        [
            title,
            finding.message
            if is_first or finding.code in (*TRUST_CODES, "telling-words")
            else finding.advice,
        ],
        className=finding.severity,
    )


def _warnings_below(unseen: list[Notice]) -> html.A | None:
    warnings = [notice for notice in unseen if notice.severity == "warning"]
    if not warnings:
        return None
    place = f"#finding-{warnings[0].code}" if isinstance(warnings[0], Finding) else "#notices"
    return html.A(f"⚠ {counted(len(warnings), 'warning')} below", href=place, className="warning-count")
