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
    "noise": Example("Noise", "coin", "Random numbers with random labels: nothing to learn"),
}


@cache
def example_file(name: str) -> bytes:
    return _table(name).rename(columns={"label": EXAMPLES[name].label}).to_csv(index=False).encode()


def _table(name: str) -> pd.DataFrame:
    if name == "noise":
        values = np.random.default_rng(0).random((1000, 10)).round(4)
        return pd.DataFrame(values).add_prefix("x").assign(label=np.tile(["heads", "tails"], 500))
    loaded = getattr(datasets, f"load_{name.replace('-', '_')}")(as_frame=True)
    table: pd.DataFrame = loaded.data.assign(label=loaded.target_names[loaded.target])
    return table
