"""What surrounds the pages, and draws the one that the address names."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from dash import Dash, Input, Output, State, dcc, get_asset_url, html, no_update

from ..server.address import ADDRESS, MESSAGE, NAVIGATE, VISIT, link, manual_link
from ..server.looks import pinned
from ..server.queue import Queue
from ..server.view import MOST_UPLOADS, NO_ROWS, View
from ..widgets import pair_picker, workspace
from ..widgets.notices import callout
from ..widgets.workspace import MEASURING
from .page import Page

# Threads that draw at once share one core and all finish last, so a crowd is served in turn.
_drawing = threading.Lock()


def layout(queue: Queue) -> html.Div:
    brand = link([html.Img(src=get_asset_url("logo.svg"), alt=""), "Separatrix"], "/", className="brand")
    bar = [
        workspace.intake(queue.store.config.limits),
        html.Div(id="data-sets", className="data-sets"),
        MEASURING.layout(None, link("Change how the file is read", "/data")),
    ]
    body = [
        html.P(id=MESSAGE, className="callout warning", role="alert"),
        html.P(id=workspace.DELETED, className="callout", role="status"),
        workspace.upload_progress(),
        html.Div(bar, id="workspace", className="workspace away"),
        html.Main(id="page", className="stack"),
    ]
    return html.Div(
        [
            html.Header(html.Div([brand, html.Nav(id="navigation")]), className="masthead"),
            html.Div(body, className="shell"),
            *(dcc.Store(id=name) for name in (VISIT, ADDRESS, NAVIGATE, workspace.DELETE)),
        ]
    )


def register(app: Dash, queue: Queue, pages: Sequence[Page]) -> None:
    MEASURING.register(app, queue)
    workspace.register(app, queue)
    pair_picker.register(app)
    # Runs as the page loads, and whenever a data set's measuring has ended or starts again.
    app.clientside_callback("() => separatrix.refresh()", Input(MEASURING.changed, "data"))
    app.clientside_callback("to => separatrix.go(to)", Input(NAVIGATE, "data"), prevent_initial_call=True)

    @app.callback(
        Output("navigation", "children"),
        Output("workspace", "className"),
        Output(workspace.EXAMPLE_LINKS, "children"),
        Output("data-sets", "children"),
        Output(MEASURING.request, "data"),
        Output("page", "children"),
        Output(ADDRESS, "data"),
        Input(VISIT, "data"),
        State(MEASURING.request, "data"),
        prevent_initial_call=True,
    )
    def draw(visit: Any, requested: Any) -> tuple[Any, ...]:
        view = View(queue, visit)
        page = _page_at(view.path, pages)
        offered = [each for each in pages if not (each.needs_classes and view.is_regression)]
        navigation = _navigation(offered, page or pages[0])
        if page and page.needs == "nothing":
            return navigation, "workspace away", [], [], None, _body(view, page), visit
        ticket = _ticket_to_follow(view, page or pages[0])
        size = "workspace" if page in (None, pages[0]) else "workspace compact"
        bar = (size, workspace.example_links(view), workspace.data_sets(view))
        address = visit | {"upload": view.upload.token}
        mend = pinned(view.turns) | (view.turning_to(view.upload) if view.is_substitute else {})
        address |= {"mend": mend} if mend else {}
        body = _body(view, page or pages[0], page is None)
        return navigation, *bar, no_update if ticket == requested else ticket, body, address


def _page_at(path: str, pages: Sequence[Page]) -> Page | None:
    return next((page for page in pages if page.path == "/" + path.split("/")[1]), None)


def _navigation(pages: Sequence[Page], current: Page) -> list[Any]:
    links = [link(page.title, page.path, className="current" if page is current else "") for page in pages]
    return [*links, manual_link("Manual", "README.md")]


def _ticket_to_follow(view: View, page: Page) -> str | None:
    """The first job that the page waits for; failing that the one that stopped, if it needs explaining."""
    jobs = [view.measuring(upload) for upload in (view.upload, *view.uploads)]
    jobs = [job for job in jobs if job.result_key not in view.store or job.upload.token not in view.shown]
    # Explore can be drawn before the assessment, but opens on its pair. The Overview follows that job itself.
    opens_on_pair = page.needs == "pairs" and page.path != "/" and view.is_ready and len(view.pairs) > 1
    if (
        view.is_ready
        and view.has_rows
        and view.assessment is None
        and (page.needs == "rows" or opens_on_pair)
    ):
        jobs.insert(0, view.assessing)
    tickets = [view.queue.offer(job) for job in jobs]
    pending = [ticket for ticket in tickets if view.queue.status(ticket).state not in ("done", "stopped")]
    # A job that ended since the view looked is followed too, which draws the page again.
    focused = [ticket for ticket, job in zip(tickets, jobs, strict=True) if job.upload == view.upload]
    return next(iter(pending or focused), None)


def _body(view: View, page: Page, is_unknown: bool = False) -> list[Any]:
    content = _content(view, page)
    remarks = _remarks(view, page) + (["There is no page at this address."] if is_unknown else [])
    return [callout(" ".join(remarks), warning=True) if remarks else None, *_listed(content)]


def _content(view: View, page: Page) -> Any:
    # Results of another file, or of other settings, would be taken for this one's.
    if page.needs in ("pairs", "rows") and not view.is_ready:
        return callout(f"The results for {view.name_of(view.upload)} appear here once it is measured.")
    if page.needs == "rows" and not view.has_rows:
        return callout(NO_ROWS)
    if page.needs_classes and view.is_regression:
        return callout(f"{page.title} is only for classes, and {view.name_of(view.upload)} is a regression.")
    if page.needs == "rows" and not view.is_settled:
        return callout("This page appears once the data is checked for subjects, time order and leaks.")
    with _drawing if page.needs == "pairs" else nullcontext():
        return page.layout(view)


def _listed(content: Any) -> list[Any]:
    return content if isinstance(content, list) else [content]


def _remarks(view: View, page: Page) -> list[str]:
    """After the page is drawn, since that is when its own parameters are checked."""
    remarks = []
    if view.lost and page.needs != "nothing":
        remarks.append("An upload in this address has expired or was deleted; drop the file again.")
    if view.lost_test and page.needs != "nothing":
        remarks.append("The test set in this address has expired or was deleted; add it again.")
    if view.left_out:
        remarks.append(f"Only the last {MOST_UPLOADS} data sets are shown.")
    if view.params.rejected:
        names = ", ".join(sorted(view.params.rejected))
        remarks.append(f"Part of the address was not understood ({names}), so the default is shown.")
    return remarks
