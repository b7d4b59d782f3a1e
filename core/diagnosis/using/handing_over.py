"""Our held-out predictions and our folds, by the rows of the user's X."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base.arrays import Ints
from ...engine.blend import FittedBlend
from ...engine.table import make_table
from .classes import Outputs

if TYPE_CHECKING:
    from ..study import Study


def predictions_of(study: "Study") -> pd.DataFrame:
    """From the first round of folds. A row that no model could predict unseen holds NaN."""
    data, blend, positions = study.data, study.blend, study.data.encoded().rows
    table, held = blend.table, blend.held
    said = np.full((len(data.y), held.predictions.shape[-1]), np.nan)
    said[positions[held.table.places]] = held.predictions[0]
    # Where the folds leave rows untested, as in time, the same may hold for rows outside the sample.
    if len(held.table) == len(table) < len(positions):
        study.progress("Predicting the rows outside the sample", 0.5)
        everyone = make_table(data, study.seed, sample=False)
        sampled = np.argsort(everyone.places)[table.places]
        unseen = everyone.take(~np.isin(everyone.units, everyone.units[sampled]))
        if len(unseen):
            fitted = FittedBlend(blend.weights, everyone.take(sampled), study.seed)
            said[positions[unseen.places]] = fitted.predict(unseen)
    if not table.has_classes:
        return pd.DataFrame(table.task.in_units(said), study.brought.index(data), ["predicted"])
    outputs = Outputs.of(data, study.brought.y)
    return pd.DataFrame(said[:, outputs.among(table.classes)], study.brought.index(data), outputs.values)


def predictions_as_in_file(study: "Study") -> pd.DataFrame:
    """With the file's row numbers and ids, the label, and the likeliest class or the value."""
    data, said = study.data, predictions_of(study).reset_index(drop=True)
    known = {
        "row": data.row_numbers,
        "id": None if data.ids is None else data.ids.array,
        "label": data.y.array,
    }
    lines = pd.DataFrame({name: cells for name, cells in known.items() if cells is not None})
    if not study.table.has_classes:
        return lines.join(said)
    lines["predicted"] = said.dropna().idxmax(axis=1).astype(object)
    return lines.join(said.round(6).add_prefix("probability_"))


def splits_of(study: "Study") -> list[tuple[Ints, Ints]]:
    """The first round of folds, so that no row is tested twice."""
    positions = study.data.encoded().rows[study.blend.table.places]
    first = [fold for fold in study.blend.folds if fold.repeat == 0]
    return [(np.sort(positions[fold.train]), np.sort(positions[fold.test])) for fold in first]
