"""A pair of classes to be explained, on the diagnosis's basis."""

from collections.abc import Sequence

from ..base.notices import Notice
from ..data.dataset import Dataset
from ..explain.class_pair import ClassPair
from ..measures.profile import Settings
from .study import Study


def class_pair(
    study: Study, data: Dataset, names: tuple[str, str], settings: Settings, doubts: Sequence[Notice]
) -> ClassPair:
    """`data` is the study's, perhaps with all its columns kept."""
    encoded, limits = data.measured(settings.categories), (settings.scale, settings.seed, settings.max_rows)
    leaks = () if study.basis.keeps_leaks else study.basis.leaks
    return ClassPair(encoded, names, *limits, study.metric, leaks, tuple(doubts))
