"""The public `measure`, whose profile shows itself in a notebook. The core knows nothing of plots."""

from collections.abc import Callable
from functools import wraps
from html import escape
from typing import TYPE_CHECKING, ParamSpec

from ...core.measures import profile as plain
from ...core.measures.catalogue import FINITE_F1
from ...core.measures.summary import hardness_order

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Arguments = ParamSpec("Arguments")
STRIP_HEIGHT, PLOT_HEIGHT = 56, 460


class Profile(plain.Profile):
    """The measures of a data set: `pairs` has one row for each pair of classes."""

    def figures(self, pair: tuple[object, object] | None = None) -> dict[str, "Figure"]:
        """Plotly figures by name, with `pair` marked; by default the hardest.

        "profile" is always there, "map" and "errors" need the paper's twelve, and "classes" three classes.
        """
        from plotly.graph_objects import Figure

        from ...core.explain.subject import named_pair
        from .figures import profile_figures

        focus = hardness_order(self.pairs)[0]
        if pair is not None:
            listed = self.pairs[["class_a", "class_b"]].to_numpy().tolist()
            focus = listed.index(list(named_pair(list(self.class_counts), pair)))
        pairs, measures = self.pairs.assign(**{FINITE_F1: self._finite_f1}), self.settings.measures
        figures = profile_figures("Your data", pairs, self.settings.scale, focus, measures)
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


def _displayable(compute: Callable[Arguments, plain.Profile]) -> Callable[Arguments, Profile]:
    @wraps(compute, assigned=("__name__", "__qualname__", "__doc__"))
    def displayable(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Profile:
        return Profile(**vars(compute(*args, **kwargs)))

    return displayable


measure = _displayable(plain.measure)
