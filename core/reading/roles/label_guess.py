"""Guess which column holds the classes, from its name, its place and its values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isnan

import pyarrow.compute as pc

from .. import names
from ..columns.column import ParsedColumn
from ..spellings import BLANK
from .guess import FEATURES, Guess

MOST_CANDIDATES = 8
# Whole numbers with more values are counts or measurements, and most labels have far fewer.
_MOST_CODES, _FEW_CLASSES = 30, 10
_CLEAR_LEAD = 1.0
_BY_NAME = "its name suggests a label"
_TELLING_WORDS = ((names.LABEL | names.OUTCOME - {"y"}, 2.2), (names.EVENT, 1.8), (names.GROUPING, 0.8))
Evidence = list[tuple[float, str]]


@dataclass(frozen=True)
class LabelGuess:
    name: str
    reason: str
    # The plausible columns, best first, where neither a name nor the format marks the label.
    candidates: tuple[str, ...] = ()
    # Columns that are nearly as likely.
    rivals: tuple[str, ...] = ()
    by_convention: bool = False


def guess_label(
    columns: list[ParsedColumn],
    guesses: dict[str, Guess],
    is_refused: Callable[[ParsedColumn], bool],
    *,
    is_arff: bool,
) -> LabelGuess:
    if declared := [column.name for column in columns if column.raw.declared == "label"]:
        return _among(declared[-1], "the file declares it the output", declared[:-1])
    if is_arff and _follows_weka(columns, guesses):
        last = columns[-1]
        is_named = not names.LABEL.isdisjoint(names.words(last.name))
        # In a file of many labels, the ones before the last look just like it.
        twins = [c.name for c in columns[-4:-1] if not is_named and c.raw.categories == last.raw.categories]
        return replace(_among(last.name, "ARFF puts the class last", twins), by_convention=not is_named)
    likely = [c for c in columns if guesses[c.name].role in FEATURES and _is_class_like(c, guesses[c.name])]
    evidence, named = _evidence(columns, guesses, likely)
    scores = {name: sum(points for points, _ in found) for name, found in evidence.items() if found}
    best = max(reversed(scores), key=scores.__getitem__, default=columns[-1].name)
    rivals = tuple(name for name in scores if name != best and scores[name] > scores[best] - _CLEAR_LEAD)
    if best in named and names.marks_label(best) and not rivals:
        return LabelGuess(best, _BY_NAME)
    ranked = _by_plausibility(likely, scores)
    column = next(column for column in columns if column.name == best)
    if ranked and best not in named and column not in likely and is_refused(column):
        best, rivals = ranked[0], ()
    # A last column of measurements may still be the label, as the target of a regression.
    final = [each for each in columns if guesses[each.name].role in FEATURES][-1:]
    passed_over = [c.name for c in final if c not in likely and c.name != best]
    reasons = [_BY_NAME] if best in named else [reason for points, reason in evidence[best] if points > 0]
    candidates = (*list(dict.fromkeys([best, *ranked]))[: MOST_CANDIDATES - len(passed_over)], *passed_over)
    unexplained = "it has few values" if best in ranked else "it comes last"
    return LabelGuess(best, " and ".join(reasons) or unexplained, candidates, rivals)


def guess_quantity(columns: list[ParsedColumn], guesses: dict[str, Guess]) -> LabelGuess:
    """The label when it is a target or is to be split, and so must be numeric."""
    numeric = [column for column in columns if guesses[column.name].role == "number"] or columns
    named = [c for c in numeric if c.raw.declared == "label" or c.name.lower() in names.LABEL | names.OUTCOME]
    if named:
        return LabelGuess(named[-1].name, _BY_NAME)
    candidates = tuple(column.name for column in numeric[::-1][:MOST_CANDIDATES])
    return LabelGuess(candidates[0], "it is the last column of numbers", candidates)


def _among(name: str, reason: str, rivals: list[str]) -> LabelGuess:
    return LabelGuess(name, reason, (name, *rivals)[:MOST_CANDIDATES] if rivals else (), tuple(rivals))


def _by_plausibility(likely: list[ParsedColumn], scores: dict[str, float]) -> list[str]:
    """Two values or a few words are likelier classes than counts are, above all in the first such column."""

    def is_typical(column: ParsedColumn) -> bool:
        is_worded = bool(column.word_count or column.raw.categories)
        return column.distinct_count <= (_FEW_CLASSES if is_worded else 2)

    first = next(filter(is_typical, likely), None)

    def plausibility(column: ParsedColumn) -> float:
        return scores[column.name] + 2 * is_typical(column) + (column is first) + (column.distinct_count == 2)

    return [column.name for column in sorted(likely, key=plausibility, reverse=True)]


def _follows_weka(columns: list[ParsedColumn], guesses: dict[str, Guess]) -> bool:
    is_elsewhere = any(column.name.lower() in names.LABEL for column in columns[:-1])
    return guesses[columns[-1].name].role == "category" and not is_elsewhere


def _evidence(
    columns: list[ParsedColumn], guesses: dict[str, Guess], class_like: list[ParsedColumn]
) -> tuple[dict[str, Evidence], set[str]]:
    """What speaks for each column, and the columns whose name does."""
    usable = [column for column in columns if guesses[column.name].role in FEATURES]
    likely = set(class_like)
    found = {column.name: _by_name(column, guesses[column.name], column in likely) for column in columns}
    named = {name for name, clues in found.items() if clues and clues[0][0] > 0}
    for column in class_like:
        found[column.name].append((0, ""))
    worded = [column for column in class_like if guesses[column.name].role == "category"]
    if len(worded) == 1:
        found[worded[0].name].append((1.75, "it is the only column of categories"))
    elif len(class_like) == 1:
        found[class_like[0].name].append((1, "no other column has so few values"))
    if usable and usable[0] in likely:
        found[usable[0].name].append((0.5, "it comes first"))
    if usable:
        found[usable[-1].name].append((_for_coming_last(usable[-1], likely), "it comes last"))
    # These are chosen only so that the error can say what is wrong with them.
    if guesses[columns[-1].name].role in ("constant", "text", "names", "id"):
        found[columns[-1].name].append((0.45, "it comes last"))
    return found, named


def _is_class_like(column: ParsedColumn, guess: Guess) -> bool:
    if guess.role == "category":
        # Counted as written, since - or None would be missing among numbers but can be a class.
        return column.distinct_count > 1 or len(set(pc.unique(column.text).to_pylist()) - {None, *BLANK}) > 1
    if len({value for value in column.numbers[: 2 * _MOST_CODES].tolist() if not isnan(value)}) > _MOST_CODES:
        return False
    count = len(column.distinct_numbers)
    if not column.is_whole:
        return count == 2 < column.number_count / 2
    return 2 <= count <= min(_MOST_CODES, max(3, column.number_count / 2))


def _for_coming_last(column: ParsedColumn, likely: set[ParsedColumn]) -> float:
    if column not in likely:
        return 0.6 if column.is_whole and 5 * column.distinct_count <= column.filled_count else 0.4
    if column.word_count or column.raw.categories or column.distinct_count == 2:
        return 2.5
    return 2.3 if column.distinct_count <= _FEW_CLASSES else 1.2


def _by_name(column: ParsedColumn, guess: Guess, is_class_like: bool) -> Evidence:
    words = names.words(column.name)
    whole = "".join(words)
    if whole in names.LABEL and guess.role != "empty":
        return [(4.4 if whole.startswith("class") else 5, _BY_NAME)]
    if whole in names.OUTCOME and (is_class_like or guess.role == "constant"):
        return [(4.5, _BY_NAME)]
    if not is_class_like:
        return []
    for vocabulary, points in _TELLING_WORDS:
        if not vocabulary.isdisjoint(words):
            return [(points, _BY_NAME)]
    return [(-1.5, "")] if whole in names.TRAIT else []
