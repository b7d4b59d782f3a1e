"""A file's measures laid out for a person at a terminal."""

import sys
import textwrap
from dataclasses import dataclass

import pandas as pd

from ..core.base.notices import Notice
from ..core.base.options import REGRESSION
from ..core.base.wording import counted, listed, percent
from ..core.batch.measuring import pairs_of
from ..core.batch.results import Result
from ..core.measures.catalogue import CATALOGUE
from ..core.measures.profile import Settings
from ..core.measures.summary import HARDEST_RULE, RANKING, STATISTICS, Pairs
from ..core.reference.placing import percentiles
from .terminal import GAP, paragraph, shortened, table_text

_LONGEST_CLASS = 16
_LEGEND = "Hard: the harder end. %ile: the percentage of the 944 reference problems that are easier"


@dataclass(frozen=True)
class PairsView:
    settings: Settings

    def text(self, result: Result, width: int) -> str:
        scale = f"; scale {self.settings.scale}" if self.settings.scale != "none" else ""
        heading = paragraph(f"{result.file}: {self.line(result)}{scale}", width)
        is_regression = result.found["task"] == REGRESSION
        return "\n".join(
            [heading, *(_target(result, width) if is_regression else self._parts(result, width))]
        )

    def line(self, result: Result) -> str:
        return str(result.found["summary"])

    def notices(self, result: Result, beside_text: bool) -> list[Notice]:
        return result.notices

    def _parts(self, result: Result, width: int) -> list[str]:
        pairs = pairs_of(result)
        return (_one_pair if len(pairs) == 1 else _many_pairs)(pairs, self.settings, width)


class SummaryView(PairsView):
    def _parts(self, result: Result, width: int) -> list[str]:
        row, names = result.found["values"], self.settings.measures
        sizes = (
            f"{row['classes']:,} classes, with {percent(row['smallest_share'])} to "
            f"{percent(row['largest_share'])} of the rows each. {counted(row['pairs'], 'pair')}, "
            f"{row['separable_pairs']:,} of them linearly separable."
        )
        values = pd.DataFrame({name: [row[f"{name}_{way}"] for way in STATISTICS] for name in names})
        odd = [
            f"{name} is {way} for {counted(count, 'pair')}"
            for name in names
            for way in ("infinite", "undefined")
            if (count := row.get(f"{name}_{way}"))
        ]
        notes = "Over the pairs of classes. Hard: the harder end."
        notes += f" A finite value stands in where {listed(odd)}." if odd else ""
        table = _by_measure(values.set_axis([way.title() for way in STATISTICS]), self.settings, width, False)
        return [paragraph(sizes, width), table, paragraph(notes, width)]


def _target(result: Result, width: int) -> list[str]:
    row = result.found.get("values") or pairs_of(result).iloc[0].to_dict()
    values = pd.DataFrame({name: [value] for name, value in row.items() if name in CATALOGUE}, ["Value"])
    table = _by_measure(values, Settings(tuple(values.columns), REGRESSION), width)
    return [table, paragraph(f"{_LEGEND.replace('944 reference', 'reference regression')}.", width)]


def _one_pair(pairs: pd.DataFrame, settings: Settings, width: int) -> list[str]:
    pair = pairs.iloc[0]
    values = pairs[list(settings.measures)].set_axis(["Value"])
    return [
        paragraph(f"{_described(pair)}.", width),
        _by_measure(values, settings, width),
        paragraph(f"{_LEGEND}.", width),
    ]


def _many_pairs(pairs: pd.DataFrame, settings: Settings, width: int) -> list[str]:
    """The summary comes last, where it stays on the screen."""
    names = {
        side: [shortened(name, _LONGEST_CLASS) for name in pairs[side]] for side in ("class_a", "class_b")
    }
    each_pair = pairs.assign(**names).drop(columns="features")
    ranked = Pairs(pairs, settings.scale)
    summary = ranked.summaries(settings.measures).set_axis(["Mean", "Weighted", "Hardest"])
    notes = f"Mean: over the {len(pairs):,} pairs. Weighted: the mean weighted by rows."
    if set(RANKING).isdisjoint(settings.measures):
        summary = summary.drop(index="Hardest")
    else:
        hardest = _described(pairs.iloc[ranked.hardest])
        notes += f" Hardest: {hardest}; {HARDEST_RULE}."
    return [
        table_text(each_pair, width, keys=2),
        _by_measure(summary, settings, width),
        paragraph(f"{notes} {_LEGEND} than the {summary.index[-1]} value.", width),
    ]


def _by_measure(values: pd.DataFrame, settings: Settings, width: int, ranked: bool = True) -> str:
    """A line for each measure, and if `ranked` the percentile of the last row of `values`."""
    entries = [CATALOGUE[name] for name in settings.measures]
    table = pd.DataFrame(
        {
            "": [entry.name for entry in entries],
            "Measure": [entry.title for entry in entries],
            "Hard": [entry.harder.removesuffix("er") for entry in entries],
            **{str(title): row.to_numpy() for title, row in values.iterrows()},
        }
    )
    if ranked:
        shares = percentiles({name: values[name].iloc[-1] for name in settings.measures}, settings.scale)
        table["%ile"] = (100 * pd.Series([shares[entry.name] for entry in entries])).round().astype("Int64")
    others = table_text(table.drop(columns="Measure"), sys.maxsize).index("\n") + len(GAP)
    titles = [textwrap.shorten(entry.title, max(width - others, 10), placeholder="…") for entry in entries]
    return table_text(table.assign(Measure=titles), width)


def _described(pair: "pd.Series[str]") -> str:
    separable = "linearly separable" if pair["separable"] else "not linearly separable"
    return f"{pair['class_a']} vs {pair['class_b']} ({pair['rows']:,} rows, {separable})"
