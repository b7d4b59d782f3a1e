"""The one object that answers for a data set in the library and the command."""

from typing import Any

import pandas as pd

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.notices import Notice
from ..base.progress import Progress, within
from ..data.dataset import Dataset
from ..engine.race import check_effort
from ..engine.scores import check_metric
from ..measures.profile import Profile, Settings
from .assessment import Assessment, assess
from .curve import learning_curve
from .embedding import Models, embedded, model_list, on_disk
from .follow_up import follow_up_of, like_it
from .measurement import Measurement, measurement_of
from .representations import embedded_line, own_lines, table_of
from .results import Results
from .study import Study
from .suspects import suspect_rows
from .using.deciding import decisions_of
from .using.handing_over import predictions_of, splits_of
from .using.model import Blended, model_of
from .using.segments import segments_of


class Diagnosis:
    """What score can be reached, whether it can be trusted, why, and what to do next.

    Each answer is computed when it is first asked for. `models` are the sentence models of the study's data.
    """

    def __init__(self, study: Study, settings: Settings, models: Models = None) -> None:
        self._study, self._settings, self._models = study, settings, model_list(models)

    def __repr__(self) -> str:
        return f"<Diagnosis: {self.headline}. {self.assessment.outlook}>"

    @property
    def headline(self) -> str:
        """How hard the problem is, in a few words."""
        return self.assessment.headline

    @property
    def scores(self) -> pd.DataFrame:
        """One line for each score, with its 90% interval and the score of guessing."""
        return self.assessment.scores.copy()

    @property
    def test_scores(self) -> pd.DataFrame | None:
        """As `scores`, on the test rows. None without labelled test rows."""
        test = self.assessment.test
        return None if test is None or test.scores is None else test.scores.copy()

    @property
    def headroom(self) -> pd.DataFrame | None:
        """As `scores`, by how much ours is better than `yours`: above 0 there is room. None without a model.

        `.attrs["advice"]` says in a sentence what follows.
        """
        if (found := self.assessment.headroom) is None:
            return None
        gains = found.gains.copy()
        gains.attrs = {"advice": found.sentence, "method": found.method}
        return gains

    @property
    def findings(self) -> list[Notice]:
        """Most serious first: doubts about the score, warnings, the reasons, then notes."""
        return self.assessment.findings

    @property
    def pair(self) -> tuple[str, str] | None:
        """The two classes that the models confuse most. Every page opens on them. None in a regression."""
        return self.assessment.pair

    @property
    def profile(self) -> Profile:
        """The measures of the columns that the scores rest on."""
        return self._measurement.profile

    @property
    def data(self) -> Dataset:
        """The data set, with the subjects, the time and any suspected leak beside its features."""
        return self._study.data

    def ladder(self) -> pd.DataFrame:
        """The errors of guessing, one column, a plane, boosting and the best found, and the floor's range."""
        if self.assessment.ladder is None:
            raise InputError(self.assessment.method)
        return self.assessment.ladder.table()

    def reliance(self) -> pd.DataFrame:
        """The leading score without each of the few columns, or groups of them, that matter most."""
        table = self._judged.reliance
        return table.assign(columns=table["columns"].map(list))

    def curve(self) -> pd.DataFrame:
        """The error on tables of growing size. The last line extends it, roughly, to twice the rows."""
        return self._curve.copy()

    def suspects(self) -> pd.DataFrame:
        """Every row, indexed by its position in X, with the likeliest wrong labels first."""
        return self._suspects.copy()

    def segments(self) -> pd.DataFrame:
        """Plain rules under which your model, or else ours, does worse than elsewhere; the worst first."""
        return self._segments.copy()

    def thresholds(self, costs: Any = None, positive: object = None) -> pd.DataFrame:
        """For two classes: what flagging the `positive` one from each probability on would give.

        `costs` are as for `compare`. The probabilities are yours, or else ours.
        """
        return decisions_of(self._judged, positive).thresholds(costs)

    def predictions(self) -> pd.DataFrame:
        """Our held-out probabilities or values for each row of X; NaN where no model could test the row."""
        return predictions_of(self._judged)

    def splits(self) -> list[tuple[Ints, Ints]]:
        """Our folds as (train, test) positions in X, which is what scikit-learn's `cv=` takes."""
        return splits_of(self._judged)

    def model(self) -> Blended:
        """Our blend as a fitted scikit-learn estimator, which takes a table like the one that was given."""
        return model_of(self._judged, self._models)

    def representations(self, embedding: Models = None) -> pd.DataFrame:
        """One line for each way to turn the data into numbers: scores, seconds, measures, place on the map.

        `embedding` adds a line for each sentence model that it names. `.attrs["method"]` states the method.
        """
        self.data.require_classes("Comparing representations")
        models = dict.fromkeys([*self._models, *model_list(embedding)])
        embeddings = [embedded_line(self._judged, model, on_disk) for model in models]
        lines, method = own_lines(self._judged)
        table = table_of([*lines, *embeddings], self._settings.scale)
        table.attrs["method"] = method
        return table

    def similar(self) -> pd.DataFrame:
        """The reference data sets that are most like this one, nearest first, and what was reached there."""
        return like_it(self._judged)[0]

    def first_to_try(self) -> str:
        """The classifier of Compare's panel that the measures expect to make the fewest mistakes."""
        return like_it(self._judged)[1]

    @lazy
    def assessment(self) -> Assessment:
        return assess(self._study)

    @lazy
    def _measurement(self) -> Measurement:
        return measurement_of(self._study.data, self._settings, self._study.progress)

    @lazy
    def _curve(self) -> pd.DataFrame:
        return learning_curve(self._judged)

    @lazy
    def _suspects(self) -> pd.DataFrame:
        return suspect_rows(self._judged)

    @lazy
    def _segments(self) -> pd.DataFrame:
        return segments_of(self._judged)

    @property
    def _judged(self) -> Study:
        if not self.assessment.is_judged:
            raise InputError(self.assessment.method)
        return self._study


def embedded_study(
    data: Dataset,
    test: Dataset | None,
    models: Models,
    seed: int,
    progress: Progress,
    metric: str | None,
    effort: str,
) -> Study:
    """With the vectors of the sentence models in place of the words."""
    check_metric(metric, data.task)
    check_effort(effort)
    data = embedded(data, model_list(models), on_disk, progress)
    test = embedded(test, model_list(models), on_disk, progress) if test and test.texts else test
    return Study(data, seed, progress, test, metric, effort=effort)


def results_of(found: Diagnosis, progress: Progress) -> Results:
    """All that a report shows."""
    study, usual = found._study, found._study.progress
    try:
        study.progress = within(progress, 0, 0.4)
        assessment = found.assessment
        study.progress = within(progress, 0.4, 0.6)
        measurement = found._measurement
        if not assessment.is_judged:
            return Results(measurement, assessment)
        study.progress = within(progress, 0.6, 0.75)
        curve = found._curve
        study.progress = within(progress, 0.75, 1)
        return Results(measurement, assessment, follow_up_of(study, curve, found._suspects))
    finally:
        study.progress = usual
