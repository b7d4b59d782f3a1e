"""The reasons where there is text or a vector: in its words or as a whole, since its columns mean nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances

from ..base.threads import serial_blas
from ..base.wording import percent, quoted
from ..data.dataset import Dataset
from ..data.problem import stratified
from ..engine.blend import Blend, blend_of
from ..engine.scores import value_of
from ..engine.table import Table
from ..engine.word_coding import Weighed
from .causes import Confused, bend_of, causes, reason
from .findings import Finding, named
from .floor import Floor
from .reasons import CLASS_ROWS, NO_PATTERN, Reasons, most_confused, rare, reasons
from .targets.reasons import target_reasons
from .telling_words import telling_words, words_of

_MOST = 0.9  # of what the models gain over guessing
_OPEN = ("overlap", "reason-unclear")  # Another representation is as good as new columns.


def reasons_for(data: Dataset, floor: Floor) -> Reasons:
    """Of the numbers and categories, where those alone give nearly the score; else of text and vectors."""
    blend, is_chance = floor.blend, floor.trend is None
    if not blend.table.has_classes:
        return target_reasons(blend, is_chance)
    table, labels = blend.table, most_confused(blend.held)
    if not table.wide:
        return reasons(data.encoded(), floor, labels)
    plain, words = table.plain, telling_words(data, table)
    alone = blend_of(plain, blend.seed) if plain.names and not is_chance else None
    if alone and _gain(alone) >= _MOST * _gain(blend):
        found = reasons(data.encoded(), floor, labels, alone)
    else:
        found = _of_wide(data, floor, labels)
    return replace(found, findings=[*found.findings, *_words(data, words, found.pair)], words=words)


def _gain(blend: Blend) -> float:
    return value_of(blend.scores, "balanced_error", "guess") - value_of(blend.scores, "balanced_error")


def _of_wide(data: Dataset, floor: Floor, labels: tuple[int, int]) -> Reasons:
    blend, table = floor.blend, floor.blend.table.only(floor.blend.table.wide)
    a, b = sorted(table.classes[label] for label in labels)
    columns = [*data.texts, *data.own_vectors]
    kind = "vectors" if not table.sparse else "words" if table.texts else "columns"
    where = f"in the {kind} of {named(columns)}"
    if floor.trend is None:
        both = table.take(np.isin(table.labels, labels))
        pair = both.take(stratified(both.labels, 0, min(both.counts[list(labels)].min(), CLASS_ROWS)))
        message = (
            f"Our models found nothing {where} that tells the classes apart. Of {quoted(a)} and {quoted(b)}, "
            f"{percent(_nearest_error(pair))} of rows lie nearest to the other class (N3), where random "
            "labels give 50%."
        )
        advice = "Check that this is the right label, and try another representation."
        return Reasons((a, b), [reason("no-signal", NO_PATTERN, message, advice, [])])
    # Beside other columns, it may be those that the trees gain from.
    bend = bend_of(blend, labels) if len(blend.table.columns) == len(table.columns) else None
    found = causes(floor, Confused(labels, where, columns), bend)
    advice = "Read the suspect rows, and compare the representations: another may part the classes better."
    found = [replace(each, advice=advice) if each.code in _OPEN else each for each in found]
    return Reasons((a, b), [*found, *rare(data.encoded())])


def _nearest_error(pair: Table) -> float:
    """In all the dimensions. Rows that are equally near share the vote, and a row's own unit has none."""
    with serial_blas:
        parts = [pair.only([name]).values for name in pair.vectors]
        parts += [Weighed.of(pair)(pair).astype(float)] if pair.sparse else []
        squares = [pairwise_distances(part) ** 2 for part in parts]
    lengths = sum(each / (each.mean() or 1) for each in squares)
    lengths = np.where(pair.units[:, None] == pair.units, np.inf, lengths)
    nearest = lengths <= lengths.min(axis=1, keepdims=True) + 1e-6
    return float(((nearest & (pair.labels[:, None] != pair.labels)).sum(axis=1) / nearest.sum(axis=1)).mean())


def _words(data: Dataset, words: pd.DataFrame, pair: tuple[str, str] | None) -> list[Finding]:
    """The pair's words, or else those of the first classes that have any."""
    labels = [label for label in pair or () if words_of(words, label)] or words["class"].unique()[:2].tolist()
    if not labels:
        return []
    said = [f"{quoted(label)} is marked by {named(words_of(words, label)[:3])}" for label in labels]
    message = f"In {named(data.texts)}, {', while '.join(said)}."
    advice = "Check that these words are the subject itself, and not a template or a note added afterwards."
    found = reason("telling-words", "Some words tell the classes apart", message, advice, list(data.texts))
    return [replace(found, page="text")]
