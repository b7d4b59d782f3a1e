"""Results that show themselves in a notebook. The core knows nothing of plots."""

from dataclasses import fields
from html import escape
from typing import TYPE_CHECKING

from ...core.diagnosis.diagnosis import Diagnosis
from ...core.measures.profile import Profile

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

STRIP_HEIGHT, PLOT_HEIGHT = 56, 460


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
        notices = "".join(f"<li>{escape(str(notice))}</li>" for notice in self.notices)
        # These classes keep a notebook from typesetting a name with dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}<ul>{notices}</ul></div>'


class ShownDiagnosis(Diagnosis):
    """What score can be reached, whether it can be trusted, why, and what to do next."""

    @property
    def profile(self) -> ShownProfile:
        return ShownProfile(
            **{each.name: getattr(super(ShownDiagnosis, self).profile, each.name) for each in fields(Profile)}
        )
