"""A file's result laid out for a person at a terminal."""

import sys
import textwrap

import pandas as pd

from ..core.batch.results import Format, Result
from ..core.measures.catalogue import CATALOGUE
from ..core.measures.profile import Settings
from ..core.measures.summary import HARDEST_RULE, RANKING, Pairs
from ..core.reference.placing import percentiles
from .terminal import GAP, printable, shortened, table_text

_LONGEST_CLASS = 16
_LEGEND = "Hard: the harder end. %ile: the percentage of the 944 reference problems that are easier"


def table_format(settings: Settings, width: int) -> Format:
    return Format("table", "", lambda result: _entry(result, settings, width), between="\n")


def _entry(result: Result, settings: Settings, width: int) -> str:
    if result.error is not None:
        return _paragraph(f"{result.file}: error: {result.error}", width)
    scale = f"; scale {settings.scale}" if settings.scale != "none" else ""
    heading = _paragraph(f"{result.file}: {result.summary}{scale}", width)
    pairs = pd.DataFrame(result.pairs)
    parts = _one_pair(pairs, settings, width) if len(pairs) == 1 else _many_pairs(pairs, settings, width)
    return "\n".join([heading, *parts])


def _one_pair(pairs: pd.DataFrame, settings: Settings, width: int) -> list[str]:
    pair = pairs.iloc[0]
    values = pairs[list(settings.measures)].set_axis(["Value"])
    return [
        _paragraph(f"{_described(pair)}.", width),
        _by_measure(values, settings, width),
        _paragraph(f"{_LEGEND}.", width),
    ]


def _many_pairs(pairs: pd.DataFrame, settings: Settings, width: int) -> list[str]:
    """The summary comes last, where it stays on the screen."""
    names = {
        side: [shortened(name, _LONGEST_CLASS) for name in pairs[side]] for side in ("class_a", "class_b")
    }
    listed = pairs.assign(**names).drop(columns="features")
    ranked = Pairs(pairs, settings.scale)
    summary = ranked.summaries(settings.measures).set_axis(["Mean", "Weighted", "Hardest"])
    notes = f"Mean: over the {len(pairs):,} pairs. Weighted: the mean weighted by rows."
    if set(RANKING).isdisjoint(settings.measures):
        summary = summary.drop(index="Hardest")
    else:
        hardest = _described(pairs.iloc[ranked.hardest])
        notes += f" Hardest: {hardest}; {HARDEST_RULE}."
    return [
        table_text(listed, width, keys=2),
        _by_measure(summary, settings, width),
        _paragraph(f"{notes} {_LEGEND} than the {summary.index[-1]} value.", width),
    ]


def _by_measure(values: pd.DataFrame, settings: Settings, width: int) -> str:
    """A line for each measure, with the percentile of the last row of `values`."""
    entries = [CATALOGUE[name] for name in settings.measures]
    shares = percentiles({name: values[name].iloc[-1] for name in settings.measures}, settings.scale)
    table = pd.DataFrame(
        {
            "": [entry.name for entry in entries],
            "Measure": [entry.title for entry in entries],
            "Hard": [entry.harder.removesuffix("er") for entry in entries],
            **{str(title): row.to_numpy() for title, row in values.iterrows()},
            "%ile": (100 * pd.Series([shares[entry.name] for entry in entries])).round().astype("Int64"),
        }
    )
    others = table_text(table.drop(columns="Measure"), sys.maxsize).index("\n") + len(GAP)
    titles = [textwrap.shorten(entry.title, max(width - others, 10), placeholder="…") for entry in entries]
    return table_text(table.assign(Measure=titles), width)


def _described(pair: "pd.Series[str]") -> str:
    separable = "linearly separable" if pair["separable"] else "not linearly separable"
    return f"{pair['class_a']} vs {pair['class_b']} ({pair['rows']:,} rows, {separable})"


def _paragraph(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, break_on_hyphens=False, break_long_words=False) + "\n"
