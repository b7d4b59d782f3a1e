"""The answer in plain words, and the notices that no finding covers."""

from typing import Any

from dash import html

from ....core.base.notices import Notice
from ....core.base.options import QUICK, THOROUGH
from ....core.base.wording import counted, duration, pair_name, short
from ....core.diagnosis.assessment import Assessment
from ....core.diagnosis.findings import Finding
from ....core.diagnosis.using.headroom import Headroom
from ...report.parts import asks_for_label, ladder_picture, next_steps
from ...server.address import link
from ...server.job import Job
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.frame import card
from ...widgets.job_panel import JobPanel
from ...widgets.notices import notice_list

ASSESSING, LOOKING = JobPanel("assessing"), JobPanel("looking")
STILL_LOOKING = "This is a first answer. Stronger models are being tried, and the score may improve."
WAITING = "Models are being cross-validated, and checked for subjects, time order and leaks."


def is_judged(view: View) -> bool:
    return view.assessment is not None and view.assessment.is_judged


def layout(view: View) -> list[Any]:
    subject = html.Div(_subject(view), id="subject", className="muted")
    if not view.has_rows:
        summary = html.P(f"{view.found.summary}, drawn as they were measured.")
        return [subject, html.H1("Your collection"), summary, _warnings_below(view)]
    if first := view.provisional:
        keep = link("Keep the first answer", effort=first.effort)
        return [
            subject,
            html.H1(first.assessed.headline, id="first-verdict"),
            html.P(first.assessed.outlook, className="lead"),
            html.P(STILL_LOOKING, id="still-looking", className="muted while-running"),
            LOOKING.layout(view.queue.offer(view.assessing), keep),
            *_evidence(first.assessed),
        ]
    if (assessment := view.assessment) is None:
        remedies = [link("Go on without the test set", test=None)] if view.assessing.test else []
        panel = ASSESSING.layout(view.queue.offer(assessing_next(view)), *remedies)
        return [
            subject,
            html.H1("What can be reached?"),
            html.P(WAITING, className="muted while-running"),
            panel,
        ]
    onward = [link("Which classifier is enough?", "/compare"), link("Why is it so?", "/why")]
    if view.is_regression:
        onward = [link("Where does the model fail?", "/model"), link("Which targets look wrong?", "/why")]
    elif view.measurement.texts and assessment.is_judged:
        other_ways = "embeddings" if view.store.config.sentence_models else "other representations"
        onward.append(link(f"Would {other_ways} do better?", "/why", tab="representations"))
    if assessment.is_judged and view.effort != THOROUGH:
        onward.append(link("Look harder", label="Look harder: try more models, for minutes", effort=THOROUGH))
    return [
        subject,
        html.H1(assessment.headline, id="verdict"),
        html.P(assessment.outlook, id="outlook", className="lead"),
        *_evidence(assessment),
        html.Div([*onward, _warnings_below(view)], className="row"),
    ]


def assessing_next(view: View) -> Job:
    """The quick assessment, unless there is an answer already, perhaps with another leading score."""
    return (
        view.assessing if view.provisional or view.with_other_metric else view.changed(effort=QUICK).assessing
    )


def _evidence(assessment: Assessment) -> list[Any]:
    answers = _titles("Trust", assessment.doubts) if assessment.doubts or assessment.checked else []
    answers += _titles("Why", assessment.reasons.findings) if assessment.reasons else []
    if step := next_steps(assessment, None).get("effort"):
        answers += [html.Dt("Next"), html.Dd(step[1])]
    return [
        bars(ladder_picture(assessment.ladder)) if assessment.ladder else None,
        _headroom(assessment.headroom) if assessment.headroom else None,
        html.Dl(answers, className="leading"),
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
    return [notice for notice in view.results.notices if not asks_for_label(notice)]


def _titles(question: str, findings: list[Finding]) -> list[Any]:
    """The findings themselves stand further down."""
    links = [html.A(each.title, href=f"#finding-{each.code}", className=each.severity) for each in findings]
    return [html.Dt(question), html.Dd(links or html.A("No trap was found", href="#checked"))]


def _warnings_below(view: View) -> html.A | None:
    if not (count := sum(notice.severity == "warning" for notice in _notices(view))):
        return None
    return html.A(f"⚠ {counted(count, 'warning')} below", href="#notices", className="warning-count")
