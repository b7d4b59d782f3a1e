"""The findings on whether the score can be trusted, each with its evidence and a click to overrule it."""

from typing import Any

from dash import ALL, Dash, Input, State, ctx, html

from ....core.diagnosis.findings import Finding
from ....core.reading.choices import Choices, with_choice
from ...report.parts import period_cells, picture
from ...server.address import ADDRESS, link, manual_link
from ...server.queue import Queue
from ...server.view import View
from ...widgets.bars import bars
from ...widgets.frame import card
from ...widgets.tables import plain_table
from ...widgets.workspace import revise


def layout(view: View) -> html.Section | None:
    assessment = view.assessed
    parts: list[Any] = list(map(_finding, assessment.doubts))
    if (cells := period_cells(assessment)) is not None:
        table = plain_table(list(cells), cells.to_numpy().tolist(), "numbers tight unbroken")
        parts.append(html.Details([html.Summary("The scores period by period"), table], id="periods"))
    if assessment.checked:
        parts.append(html.P(assessment.checked, id="checked"))
    return card("Can the score be trusted?", None, *parts, className="doubts") if parts else None


def register(app: Dash, queue: Queue) -> None:
    @app.callback(
        Input({"finding": ALL, "action": ALL}, "n_clicks"), State(ADDRESS, "data"), prevent_initial_call=True
    )
    def act(clicks: list[int | None], address: Any) -> None:
        view = View(queue, address)
        if not (any(clicks) and view.assessment):
            return
        for finding in view.assessment.doubts:
            action = dict(enumerate(finding.actions)).get(ctx.triggered_id["action"])
            if action and finding.code == ctx.triggered_id["finding"]:
                revise(view, changed(view.upload.choices, action.arguments))


def changed(choices: Choices, change: dict[str, Any]) -> Choices:
    """A list of columns is added to those that were chosen before."""
    for name, value in change.items():
        together = [*getattr(choices, name), *value] if isinstance(value, list) else value
        choices = with_choice(choices, name, together, None)
    return choices


def _finding(finding: Finding) -> html.Article:
    words = [
        html.H3(finding.title),
        html.P(finding.message),
        html.P(finding.advice, className="muted"),
        html.Div([*_actions(finding), manual_link("More", finding.anchor)], className="row"),
    ]
    evidence = bars(picture(finding.evidence)) if finding.evidence else None
    return html.Article(
        [html.Div(words), evidence],
        id=f"finding-{finding.code}",
        className=f"finding callout {finding.severity}",
    )


def _actions(finding: Finding) -> list[Any]:
    """The test set is named by the address, and all else by the upload's choices."""
    return [
        link(action.words, className="button", **action.arguments)
        if "test" in action.arguments
        else html.Button(action.words, id={"finding": finding.code, "action": at})
        for at, action in enumerate(finding.actions)
    ]
