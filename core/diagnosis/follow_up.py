"""What to do next, which takes longer than the assessment: more rows, labels to check, problems like it."""

from dataclasses import dataclass

import pandas as pd

from ..classifiers.picking import first_to_try
from ..reference.similar import most_like
from . import signature
from .study import Study
from .suspects import as_in_file
from .using.usage import Usage, usage_of

SHORTLISTED = 15


@dataclass(frozen=True, eq=False)
class FollowUp:
    """It holds only the `shortlist` of suspects. No reference data set is `similar` to a table with text."""

    curve: pd.DataFrame
    likely_wrong: int
    shortlist: pd.DataFrame
    similar: pd.DataFrame | None
    first_to_try: str | None
    usage: Usage
    reliance: pd.DataFrame


def follow_up_of(study: Study, curve: pd.DataFrame, suspects: pd.DataFrame) -> FollowUp:
    similar, first = like_it(study) if signature.applies_to(study.table) else (None, None)
    shortlist = as_in_file(suspects, suspects.head(SHORTLISTED))
    likely_wrong = int(suspects["likely_wrong"].sum())
    return FollowUp(curve, likely_wrong, shortlist, similar, first, usage_of(study), study.reliance)


def like_it(study: Study) -> tuple[pd.DataFrame, str]:
    """The nearest reference data sets, and the classifier of Compare's panel that suits such data best."""
    study.given.require_classes("Finding similar data sets and their classifiers")
    seeded = study if study.seed == signature.SEED else Study(study.data, signature.SEED, basis=study.basis)
    found, counts = signature.signature(seeded.data, seeded.table), study.data.encoded().class_counts.values()
    return most_like(found), first_to_try(found, 1 - max(counts) / sum(counts))
