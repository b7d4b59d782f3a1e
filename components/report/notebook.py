"""Results that show themselves in a notebook. The core knows nothing of plots."""

import os
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.base.errors import InputError
from ...core.base.files import is_among
from ...core.classifiers.comparison import Comparison
from ...core.data.dataset import MADE_GROUPS, Dataset
from ...core.diagnosis.diagnosis import Diagnosis, results_of
from ...core.explain.explanation import Explanation
from ...core.measures.profile import Profile
from ...core.reading.choices import SINGLE_ROLES, Choices
from .recipe import BY_VALUE

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

STRIP_HEIGHT, PLOT_HEIGHT = 56, 460
SHOWN_LINES = 8


class ShownProfile(Profile):
    """The measures of a data set: `pairs` has one row for each pair of classes."""

    def figures(self, pair: tuple[object, object] | None = None) -> dict[str, "Figure"]:
        """Plotly figures by name, with `pair` marked; by default the hardest.

        "profile" is always there, "map" and "errors" need the paper's twelve, and "classes" three classes.
        """
        from plotly.graph_objects import Figure

        from .figures import profile_figures

        measures = self.settings.measures
        figures = profile_figures("Your data", self.ranked, self.ranked.position(pair), measures)
        return {
            name: Figure(figure).update_layout(
                paper_bgcolor="white",
                height=STRIP_HEIGHT * len(measures) if name == "profile" else PLOT_HEIGHT,
            )
            for name, figure in figures.items()
        }

    def _repr_html_(self) -> str:
        table = self.pairs.to_html(index=False, max_rows=60, float_format="{:.4g}".format, border=0)
        return _display(table=table, notices=self.notices)


class ShownDiagnosis(Diagnosis):
    """What score can be reached, whether it can be trusted, why, and what to do next."""

    @property
    def profile(self) -> ShownProfile:
        return ShownProfile(
            **{each.name: getattr(super(ShownDiagnosis, self).profile, each.name) for each in fields(Profile)}
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, one HTML file that opens offline. It includes the curve and the suspects."""
        from .document import Contents, write

        target, data, test = Path(path).expanduser(), self._study.given, self._study.test
        if not target.parent.is_dir():
            raise InputError("The folder for the report does not exist.")
        if is_among(target, [data.path, test.path if test else None]):
            raise InputError("The report would replace the data: choose another name.")
        results = results_of(self, self._study.progress)
        contents = Contents(
            data.name, None, _choices(data), results, results.measurement.pairs.position(self.pair)
        )
        write(replace(contents, test=test.name if test else None), target)

    def _repr_html_(self) -> str:
        return _display(assessment=self.assessment, notices=self.assessment.notices)


class ShownComparison(Comparison):
    """The classifiers' costs and times, and the one that is enough."""

    def __repr__(self) -> str:
        return f"<Comparison: {self.summary}>"

    def _repr_html_(self) -> str:
        return _display(comparison=self, notices=self.notices)


class ShownExplanation(Explanation):
    """Each method computes its answer when it is called. Rows are named by their position in X."""

    def _repr_html_(self) -> str:
        features = (
            self.features()
            .head(SHOWN_LINES)
            .reset_index()[["feature", "metric", "score", "fisher", "overlap"]]
        )
        rows = self.rows().head(SHOWN_LINES).rename_axis("position").reset_index()
        tables = {
            "The best features, each alone": features.round(3),
            "The hardest rows": rows[["position", "label", "hardness", "friend", "enemy"]].round(2),
        }
        return _display(pair=self.pair, tables=tables, notices=self.notices)


def _choices(data: Dataset) -> Choices:
    """Those that the data was read with, and what the caller said afterwards."""
    choices = Choices.from_dict(data.choices)
    roles = {
        role: getattr(data, role)
        for role in SINGLE_ROLES
        if getattr(data, role) not in (None, *MADE_GROUPS, *BY_VALUE)
    }
    label = choices.label if data.name or "label" not in data.choices else str(data.y.name)
    return replace(choices, label=label, trust=data.trusted, **roles)


def _display(**values: Any) -> str:
    from .templates import filled, shipped

    return filled(
        "notebook.html", style=shipped("assets/evidence.css", "components/report/notebook.css"), **values
    )
