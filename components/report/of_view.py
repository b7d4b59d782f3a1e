"""The report of what the dashboard shows."""

from urllib.parse import urlencode

from ...core.classifiers.request import latest_request
from ...core.jobs.view import View
from .document import Compared, Contents, render

# These parameters hold the tokens of uploads, and a token opens the data to whoever has it.
_SECRET = ("data", "focus")


def report_of(view: View) -> str:
    upload, measured = view.current.upload, view.current.measured
    checksum = None if upload.is_example else upload.content
    return render(
        Contents(
            upload.name, checksum, upload.choices, measured, view.pair_position, view.chance, _compared(view)
        )
    )


def _compared(view: View) -> Compared | None:
    request = latest_request(view)
    if request.comparison is None:
        return None
    query = {name: value for name, value in request.params.values.items() if name not in _SECRET}
    return Compared(request.comparison, request.settings, f"/compare?{urlencode(query, doseq=True)}")
