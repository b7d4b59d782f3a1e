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
from .findings import Finding, named
from .reasons import CLASS_ROWS, CLEAR, LOW, Reasons, most_confused, pair_errors, rare, reason, reasons
from .telling_words import telling_words, words_of

_MOST = 0.9  # of what the models gain over guessing


def reasons_for(data: Dataset, blend: Blend, is_chance: bool) -> Reasons:
    """Of the numbers and categories, where those alone give nearly the score; else of text and vectors."""
    table, labels = blend.table, most_confused(blend.held)
    if not table.wide:
        return reasons(data.encoded(), blend, labels, is_chance)
    plain, words = table.plain, telling_words(data, table)
    alone = blend_of(plain, blend.seed) if plain.names and not is_chance else None
    if alone and _gain(alone) >= _MOST * _gain(blend):
        found = reasons(data.encoded(), alone, labels, is_chance)
    else:
        found = _of_wide(data, blend, labels, is_chance)
    return replace(found, findings=[*found.findings, *_words(data, words, found.pair)], words=words)


def _gain(blend: Blend) -> float:
    return value_of(blend.scores, "balanced_error", "guess") - value_of(blend.scores, "balanced_error")


def _of_wide(data: Dataset, blend: Blend, labels: tuple[int, int], is_chance: bool) -> Reasons:
    table = blend.table.only(blend.table.wide)
    a, b = sorted(table.classes[label] for label in labels)
    both = table.take(np.isin(table.labels, labels))
    pair = both.take(stratified(both.labels, 0, min(both.counts[list(labels)].min(), CLASS_ROWS)))
    columns = [*data.texts, *data.own_vectors]
    kind = "vectors" if not table.sparse else "words" if table.texts else "columns"
    by = f"by the {kind} of {named(columns)}"
    near = f"{percent(_nearest_error(pair))} of their rows lie nearest to the other class (N3)"
    classes, fitted, of_many = (
        f"{quoted(a)} and {quoted(b)}",
        pair_errors(blend, labels),
        len(table.judged) > 2,
    )
    found = []
    if is_chance:
        message = f"No model tells the classes apart {by}. Of {classes}, {near}; random labels give 50%."
        advice = "Check that this is the right label, and try another representation."
        return Reasons((a, b), [reason("no-signal", "The classes are mixed together", message, advice, [])])
    # Beside other columns, it may be those that the trees gain from.
    is_alone = len(blend.table.columns) == len(table.columns)
    if is_alone and fitted.straight - fitted.blend >= max(CLEAR, len(pair) ** -0.5):
        message = (
            f"The boundary between {classes} is curved: a linear model mistakes {percent(fitted.straight)} "
            f"of their rows, and the blend with trees {percent(fitted.blend)}."
        )
        advice = "Use trees, boosting or neighbours rather than a linear model."
        found.append(reason("curved-boundary", "The boundary is curved", message, advice, columns))
    if fitted.blend >= LOW:
        subject = f"The classes confused most are {classes}. They" if of_many else f"The classes {classes}"
        message = f"{subject} overlap {by}: {near}, and the models mistake {percent(fitted.blend)}."
        advice = (
            "Read the suspect rows, and compare the representations: another may part the classes better."
        )
        found.append(reason("overlap", "The classes overlap", message, advice, columns))
    if not found:
        subject = f"Even the closest classes, {classes}," if of_many else f"The classes {classes}"
        message = f"{subject} lie apart {by}: the models mistake {percent(fitted.blend)}, and {near}."
        advice = "A linear model should be enough."
        found.append(reason("classes-apart", "The classes lie apart", message, advice, columns))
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


def _words(data: Dataset, words: pd.DataFrame, pair: tuple[str, str]) -> list[Finding]:
    """The pair's words, or else those of the first classes that have any."""
    labels = [label for label in pair if words_of(words, label)] or words["class"].unique()[:2].tolist()
    if not labels:
        return []
    said = [f"{quoted(label)} is marked by {named(words_of(words, label)[:3])}" for label in labels]
    message = f"In {named(data.texts)}, {', while '.join(said)}."
    advice = "Check that these words are the subject itself, and not a template or a note added afterwards."
    found = reason("telling-words", "Some words tell the classes apart", message, advice, list(data.texts))
    return [replace(found, page="text")]
