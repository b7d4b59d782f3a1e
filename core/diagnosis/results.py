"""All that is known of a data set, for a page or a report. The later parts may still be missing."""

from dataclasses import dataclass

from ..base.notices import Notice, merged
from .assessment import Assessment
from .findings import Finding
from .follow_up import FollowUp
from .measurement import Measurement


@dataclass(frozen=True, eq=False)
class Results:
    measurement: Measurement
    assessment: Assessment | None = None
    follow_up: FollowUp | None = None

    @property
    def notices(self) -> list[Notice]:
        """Those that no finding shows, warnings first."""
        said = merged(self.measurement.notices, self.assessment.findings if self.assessment else ())
        return [notice for notice in said if not isinstance(notice, Finding)]
