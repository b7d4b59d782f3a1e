"""A background job on the page: its step, progress, Cancel, and why it stopped."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from ..server.job import Job
from ..server.queue import Queue

# The server holds each poll until the job ends or a moment has passed, so this only spaces the requests.
POLL_MS = 10


class JobPanel:
    """Put a ticket from `Queue.offer` in the `request` store to run that job.

    `finished` gets the ticket when the result is there; `changed` is set however the job ends, and when
    Run again has started it anew.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.request = f"{name}-request"
        self.finished = f"{name}-finished"
        self.changed = f"{name}-changed"

    def layout(self, ticket: str | None = None, *remedies: Any) -> html.Div:
        """`remedies` are shown beside Run again when the job has stopped."""
        name = self.name
        return html.Div(
            [
                html.Span(id=f"{name}-text", className="job-text", role="status"),
                html.Progress(id=f"{name}-bar", max=1),
                html.Button("Cancel", id=f"{name}-cancel", className="job-cancel"),
                html.Span(
                    [html.Button("Run again", id=f"{name}-again"), *remedies], className="job-remedies"
                ),
                dcc.Store(id=self.request, data=ticket),
                *(
                    dcc.Store(id=f"{name}-{part}")
                    for part in ("launch", "progress", "outcome", "changed", "finished")
                ),
            ],
            id=f"{name}-job",
            className="job job-done",
        )

    def register(self, app: Dash, queue: Queue) -> None:
        name, ticket = self.name, Input(self.request, "data")
        app.clientside_callback(
            "ticket => separatrix.launchJob(ticket)",
            Output(f"{name}-launch", "data"),
            ticket,
            Input(f"{name}-again", "n_clicks"),
        )
        # The app's QueuedManager exchanges the launch's ticket for the job that it stands for.
        app.callback(
            Output(f"{name}-outcome", "data"),
            Input(f"{name}-launch", "data"),
            background=True,
            progress=[Output(f"{name}-progress", "data")],
            interval=POLL_MS,
            prevent_initial_call=True,
        )(Job.run)
        # From the progress alone: Dash holds back any callback that takes the outcome until the job ends.
        app.clientside_callback(
            f"(progress, ticket) => separatrix.showJob('{name}', ticket, progress)",
            Output(f"{name}-job", "className"),
            Output(f"{name}-text", "children"),
            Output(f"{name}-bar", "value"),
            Input(f"{name}-progress", "data"),
            ticket,
        )
        app.clientside_callback(
            f"""(outcome, ticket) => {{
                if (!outcome || outcome.ticket !== ticket) return;
                separatrix.set("{self.changed}", {{data: outcome}});
                if (outcome.state === "done") separatrix.set("{self.finished}", {{data: ticket}});
            }}""",
            Input(f"{name}-outcome", "data"),
            State(self.request, "data"),
            prevent_initial_call=True,
        )
        app.clientside_callback(
            f"(progress, launch, told) => separatrix.tellRestart('{self.changed}', progress, launch, told)",
            Input(f"{name}-progress", "data"),
            State(f"{name}-launch", "data"),
            State(self.changed, "data"),
            prevent_initial_call=True,
        )

        @app.callback(
            Input(f"{name}-cancel", "n_clicks"), State(self.request, "data"), prevent_initial_call=True
        )
        def cancel(clicks: int | None, requested: Any) -> None:
            if clicks:
                queue.cancel(str(requested))
