"""One profile in the formats that the command writes."""

from ..profile import Profile
from .formats import csv_format, json_format
from .results import Result


def profile_csv(file: str, profile: Profile) -> str:
    """What `separatrix measure --format csv` writes for this file."""
    return csv_format(profile.settings).text([Result.of(file, profile)])


def profile_json(file: str, profile: Profile, summary: str = "") -> str:
    """What `separatrix measure --format json` writes for this file."""
    return json_format(profile.settings).text([Result.of(file, profile, summary)])
