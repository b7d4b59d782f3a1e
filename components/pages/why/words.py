"""The words tab: what each class says more often than the others."""

from typing import Any

from dash import html

from ....core.base.wording import percent, short
from ...server.view import View
from ...widgets.frame import card
from ...widgets.notices import callout
from ...widgets.tables import plain_table
from .common import pair_of

HELP = (
    "Words and pairs of words that a class's texts hold more often than luck would explain, surest first. "
    "Beside each stands the share of the class's texts that hold it; point at it for the share of the other "
    "texts. The focused pair's classes come first."
)


def layout(view: View) -> list[Any]:
    words = view.assessed.reasons.words if view.assessed.reasons else None
    if words is None or words.empty:
        return [callout("No word is more common in one class than luck would explain.")]
    pair, by_class = pair_of(view), dict(list(words.groupby("class")))
    rows = [
        (
            html.Strong(short(label)) if label in pair else short(label),
            html.Div(list(map(_word, by_class[label].to_dict("records"))), className="why-words")
            if label in by_class
            else html.Span("No word stands out.", className="muted"),
        )
        for label in sorted(view.measurement.profile.class_counts, key=lambda label: label not in pair)
    ]
    return [card("Telling words", HELP, plain_table(("Class", "Words"), rows, className="tight"))]


def _word(line: dict[Any, Any]) -> html.Span:
    share = html.Span(percent(line["share"]), className="muted")
    return html.Span(
        [short(line["word"]), " ", share], title=f"In {percent(line['elsewhere'])} of the other texts"
    )
