"""The report of what the dashboard shows."""

from ...core.jobs.view import View
from .document import Contents, render


def report_of(view: View) -> str:
    upload = view.current.upload
    checksum = None if upload.is_example else upload.content
    return render(Contents(upload.name, checksum, upload.choices, view.current.measured, view.pair_position))
