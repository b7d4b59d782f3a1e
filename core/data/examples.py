"""The data sets that are a click away. They are files like any other, so they take the same path."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn import datasets


@dataclass(frozen=True)
class Example:
    title: str
    label: str
    about: str


EXAMPLES = {
    "iris": Example("Iris", "species", "Three species of iris, by the size of petals and sepals"),
    "wine": Example("Wine", "cultivar", "Three cultivars, by chemical analysis"),
    "breast-cancer": Example(
        "Breast cancer", "diagnosis", "Benign or malignant, by the shape of cell nuclei"
    ),
    "digits": Example("Digits", "digit", "Handwritten digits, as 8 × 8 pixels"),
    "clinic": Example(
        "Clinic (a trap)", "outcome", "Made-up patients with repeated visits: a score that is too good"
    ),
    "noise": Example("Noise", "coin", "Random numbers with random labels: nothing to learn"),
}


@cache
def example_file(name: str) -> bytes:
    return _table(name).rename(columns={"label": EXAMPLES[name].label}).to_csv(index=False).encode()


def clinic(visits: int = 6) -> pd.DataFrame:
    """Made up. Glucose and weight say a little of the outcome, and the rest only tells who the patient is.

    `rehab_days` is filled in afterwards, and only for patients who relapsed.
    """
    (rng, visit), patients = np.random.default_rng(2).spawn(2), 120
    relapsed = rng.permutation(patients) % 2 == 1
    # Each column's mean, its spread between patients and between visits, and how far a relapse moves it.
    columns = {
        "age": (58, 11, 0, 0),
        "height": (170, 9, 0.4, 0),
        "weight": (76, 11, 1, 7),
        "pulse": (72, 9, 2, 0),
        "glucose": (98, 11, 3, 12),
    }
    who = np.repeat(np.arange(patients), visits)
    table = pd.DataFrame({"patient": [f"P{at + 1:03}" for at in who]})
    for name, (mean, between, within, effect) in columns.items():
        usual = rng.normal(mean, between, patients) + effect * relapsed
        table[name] = (usual[who] + within * visit.normal(size=len(who))).round().astype(int)
    days = pd.Series(rng.integers(3, 30, patients), dtype="Int64").where(
        relapsed & (rng.random(patients) < 0.9)
    )
    return table.assign(rehab_days=days.array[who], label=np.where(relapsed, "relapsed", "stable")[who])


def _table(name: str) -> pd.DataFrame:
    if name == "clinic":
        return clinic()
    if name == "noise":
        values = np.random.default_rng(0).random((1000, 10)).round(4)
        return pd.DataFrame(values).add_prefix("x").assign(label=np.tile(["heads", "tails"], 500))
    loaded = getattr(datasets, f"load_{name.replace('-', '_')}")(as_frame=True)
    table: pd.DataFrame = loaded.data.assign(label=loaded.target_names[loaded.target])
    return table
