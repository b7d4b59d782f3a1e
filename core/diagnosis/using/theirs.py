"""The user's held-out answers beside ours, on the same rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
from sklearn.base import clone

from ...base.arrays import Bools, Floats, Singles
from ...base.errors import InputError
from ...base.wording import counted
from ...classifiers.named_classes import NamedClasses, with_named_classes
from ...classifiers.panel import learners_of, picks_columns
from ...engine.coding import Coding
from ...engine.holding_out import HeldOut, answer, assembled
from ...engine.learner import Learner, quietly_on_one_thread
from ...engine.table import Table
from ..findings import named
from ..targets.values import read_values, with_own_values
from .classes import Answers, Outputs, read_answers

if TYPE_CHECKING:
    from ..study import Study


@dataclass(frozen=True, eq=False)
class Theirs:
    """`held` and `ours` are of the same `rows`, among those that the blend tested.

    `ranking` orders the rows, and is None for bare labels. `method` says where the answers come from.
    `saw_leaks` holds for a model of theirs that was given the columns which we set aside.
    """

    held: HeldOut
    ours: HeldOut
    rows: Bools
    ranking: Singles | None
    method: str
    saw_leaks: bool = False

    @property
    def has_probabilities(self) -> bool:
        return self.ranking is self.held.predictions

    def scores(self, weights: Floats) -> dict[str, Any]:
        """As the task's, over the repeats. A score that needs a ranking is NaN without one."""
        table = self.held.table
        found = mean_scores(table, self.held.predictions, weights)
        if self.has_probabilities:
            return found
        ranked = None if self.ranking is None else mean_scores(table, self.ranking, weights)
        return found | {
            name: found[name] * np.nan if ranked is None else ranked[name]
            for name in table.task.ranked_metrics
        }


def mean_scores(table: Table, predictions: Singles, weights: Floats) -> dict[str, Any]:
    repeats = [table.task.scores(table, each, weights, None) for each in predictions]
    return {name: np.mean([each[name] for each in repeats], axis=0) for name in repeats[0]}


def theirs_of(study: "Study") -> Theirs | None:
    has_columns = bool(study.given.predictions.shape[1])
    if study.brought.model is None:
        return _from_columns(study) if has_columns else None
    if has_columns:
        raise InputError("Give a model or its predictions, not both.", "model", "predictions")
    return _from_model(study)


def _from_columns(study: "Study") -> Theirs:
    answers = _answers(study)  # before any model is fitted, so that a slip is told at once
    tested = study.blend.held
    said = answers.predictions[study.data.encoded().rows[tested.table.places]]
    rows = ~np.isnan(said[:, 0])
    ours = tested.take(rows)
    if not ours.table.task.can_judge(ours.table):
        few = counted(int(rows.sum()), "tested row has", "tested rows have")
        raise InputError(f"Only {few} a prediction. {ours.table.task.too_few}", "predictions")
    held = replace(ours, predictions=said[None, rows].astype(np.float32), folds=ours.folds[:1])
    method = f"Both are scored on the same {len(ours.table):,} rows"
    method += (
        "." if rows.all() else f"; {counted(int((~rows).sum()), 'other has', 'others have')} no prediction."
    )
    return Theirs(held, ours, rows, held.predictions if answers.can_rank else None, method)


def _answers(study: "Study") -> Answers:
    """With the outputs of our own models."""
    if not study.table.has_classes:
        return Answers(read_values(study.given), True)
    outputs = Outputs.of(study.given, study.brought.y)
    said, can_rank = read_answers(study.given, outputs)
    return Answers(said[:, np.argsort(outputs.among(study.table.classes))], can_rank)


def _from_model(study: "Study") -> Theirs:
    """On the first of its possible inputs that it can use."""
    as_known = with_named_classes if study.table.has_classes else with_own_values
    table, failures = as_known(study.table, study.data), []
    for learner, inputs, is_whole in _attempts(study, table):
        try:
            held, ranking = _held_out(study, learner, table)
        except _Failed as failure:
            failures.append(failure.__cause__)
            continue
        ours = study.blend.held
        method = f"Your model was given {inputs}, and tested on our folds of {len(ours.table):,} rows."
        saw_leaks = is_whole and bool(study.basis.leaks) and not study.basis.keeps_leaks
        if saw_leaks:
            method += f" Unlike ours, it could use {named(study.basis.leaks)}."
        return Theirs(held, ours, np.ones(len(ours.table), bool), ranking, method, saw_leaks)
    # A pipeline was built for the user's own columns, and a bare model for numbers.
    error = failures[0 if hasattr(study.brought.model, "steps") else -1]
    reason = next(iter(str(error).strip().splitlines()), "").rstrip(".:")
    raise InputError(
        f"Your model failed on our folds ({type(error).__name__}: {reason}).", "model"
    ) from error


def _attempts(study: "Study", table: Table) -> Iterator[tuple[Learner, str, bool]]:
    """Each with its inputs in words, and whether they hold the columns that our own models go without."""
    model, data = study.brought.model, study.data
    (prepared,) = learners_of({type(model).__name__: model}, data, table)
    own, names = study.brought.table(study.given), study.brought.columns(study.given)
    bare = replace(prepared, build=lambda _: clone(model, safe=False))
    is_used = np.isin(names, [*map(str, data.X.columns), *data.texts, *data.vectors])
    # A model that picks its columns by position would pick others from a narrower table.
    if not (is_used.all() or picks_columns(model)):
        used = own.loc[:, is_used] if isinstance(own, pd.DataFrame) else own[:, is_used]
        yield replace(bare, inputs=_as_they_are(used, study)), "the features as they are", False
    yield replace(bare, inputs=_as_they_are(own, study)), "your columns as they are", True
    if not picks_columns(model):
        yield prepared, "the features as numbers, with gaps filled and categories coded", False


def _as_they_are(cells: Any, study: "Study") -> type[Coding]:
    positions, rows_of = study.data.encoded().rows, getattr(cells, "iloc", cells)

    class AsTheyAre(Coding):
        takes_words = True

        def transform(self, rows: Table) -> Any:
            return rows_of[positions[rows.places]]

    return AsTheyAre


class _Failed(Exception):
    """The user's code raised the cause of this."""


def _held_out(study: "Study", learner: Learner, table: Table) -> tuple[HeldOut, Singles | None]:
    folds, ours, answers, margins, only_labels = study.blend.folds, study.blend.held, [], [], False
    with quietly_on_one_thread():
        for done, fold in enumerate(folds):
            study.progress(f"Fitting your model, fold {done + 1} of {len(folds)}", done / len(folds))
            train, test = table.take(fold.train), table.take(fold.test)
            try:
                said, fitted = answer(learner, train, test, table, study.seed)
                ranked = None
                if fitted.model is not None and table.has_classes:
                    only_labels = not hasattr(fitted.model, "predict_proba")
                    ranked = cast(NamedClasses, table.task).margins(fitted.model, fitted.inputs(test))
            except Exception as error:
                raise _Failed from error
            answers.append(said)
            margins.append(None if ranked is None else said._replace(predictions=ranked))
    order = [table.classes.index(name) for name in ours.table.classes] if table.has_classes else [0]
    held = assembled(ours.table, folds, answers)
    held = replace(held, predictions=held.predictions[..., order])
    if all(margins):
        return held, assembled(ours.table, folds, list(filter(None, margins))).predictions[..., order]
    return held, None if only_labels else held.predictions
