"""The lesson on a score that is too good. Its errors are the diagnosis's, so a job computes them."""

from typing import Any

from dash import Dash, Input, html

from ....core.base.progress import Progress
from ....core.base.wording import percent
from ....core.diagnosis.study import Study
from ....core.learn import too_good
from ...figures import journeys
from ...server.address import link
from ...server.job import Job, Source, Urgency
from ...server.queue import Queue
from ...server.store import example_upload
from ...server.view import View
from ...widgets.job_panel import JobPanel
from .live import Frame

SCORING = JobPanel("clinic")


def score_clinic(source: Source, progress: Progress) -> too_good.Errors:
    return too_good.errors_of(Study(source.dataset(), progress=progress))


JOB = Job(score_clinic, example_upload("clinic"), urgency=Urgency.ANSWER)


def register(app: Dash, queue: Queue) -> None:
    SCORING.register(app, queue)
    app.clientside_callback(
        "() => separatrix.refresh()", Input(SCORING.finished, "data"), prevent_initial_call=True
    )


def beside_the_words(view: View) -> Any:
    """The job while it runs, and then the way to the same figures on the Overview."""
    if view.queue.result(JOB) is None:
        return SCORING.layout(view.queue.offer(JOB))
    same_settings: dict[str, Any] = view.data_with(JOB.upload) | {"seed": None, "metric": None}
    return html.Div(link("See both traps found on the Overview →", "/", **same_settings), className="small")


def frame(trap: str, is_honest: bool, queue: Queue) -> Frame:
    visits = too_good.visits()
    if trap == "split":
        tested = too_good.tested_rows(is_honest)
        known = visits["patient"][tested].isin(visits["patient"][~tested]).mean()
        some = (visits["patient"] <= "P020").to_numpy()
        first = journeys.visits_figure(visits[some], tested[some])
        caption = f"{percent(known)} of the tested visits are of a patient whom the models have seen."
    else:
        filled = visits["rehab_days"].notna().groupby(visits["label"]).mean()
        first = journeys.shares_figure({str(name).capitalize(): share for name, share in filled.items()}, 1)
        caption = "Whether the cell is empty nearly gives the outcome away."
    bars, verdict = {}, "The models are being cross-validated."
    if (errors := queue.result(JOB)) is not None:
        flattered = errors.shuffled if trap == "split" else errors.with_leak
        bars = {"The models": errors.honest if is_honest else flattered, "Guessing": errors.guess}
        verdict = f"Expect {percent(errors.honest)} in use." if is_honest else "This score is too good."
    return Frame([first, journeys.shares_figure(bars, 0.5)], {"caption-0": caption, "caption-1": verdict})
