"""Results and tables on their way out of Separatrix, and back in."""

from .cells import to_csv, to_latex
from .formats import csv_format, json_format
from .profile import Profile
from .results import Result
from .saved import START_BYTES, holds_results, read_results

__all__ = [
    "START_BYTES",
    "holds_results",
    "profile_csv",
    "profile_json",
    "read_results",
    "to_csv",
    "to_latex",
]


def profile_csv(file: str, profile: Profile) -> str:
    """What `separatrix measure --format csv` writes for this file."""
    return csv_format(profile.settings).text([Result.of(file, profile)])


def profile_json(file: str, profile: Profile, summary: str = "") -> str:
    """What `separatrix measure --format json` writes for this file."""
    return json_format(profile.settings).text([Result.of(file, profile, summary)])
