"""The data sets behind the reference problems."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.wording import listed
from ..data.dataset import Dataset
from ..reading.choices import Choices, Limits
from ..reading.reader import read_dataset
from ..reference.layout import EVERYDAY, NOISE
from ..reference.tables import catalogue

PAPER_SETS = (
    "abalone", "car", "german", "kr-vs-kp", "letter", "lrs", "nursery", "pima", "segmentation", "splice",
    "tic-tac-toe", "vehicle", "wdbc", "yeast",
)  # fmt: skip
NOISE_FEATURES = range(1, 101)
NOISE_ROWS_PER_CLASS = 1000
SEED = 0
ROWS_PER_CLASS = 10

_LRS_SPECTRUM_COLUMNS = 93
_LABELS = {"lrs": "LRS-class"}
_IGNORED = {"splice": ("Instance_name",)}


@dataclass(frozen=True, eq=False)
class ReferenceSource:
    """One data set. The noise sets share one name, and differ in the names of their classes."""

    name: str
    X: pd.DataFrame
    y: "pd.Series[str]"
    collection: str
    subjects: "pd.Series[Any] | None" = None

    @property
    def data(self) -> Dataset:
        """With its roles settled, so that nothing is left to detect."""
        return Dataset.of(self.X, self.y, False if self.subjects is None else self.subjects, False)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs of classes that are reference problems."""
        return self.pairs_with(1 if self.collection == "paper" else ROWS_PER_CLASS)

    def pairs_with(self, rows_per_class: int) -> list[tuple[str, str]]:
        counts = self.y.value_counts()
        return list(combinations(sorted(counts.index[counts >= rows_per_class]), 2))


def source_files(
    uci: Path | None, wider: Path | None = None, everyday: Path | None = None
) -> dict[Path, str]:
    """Each input file with its collection. Whatever is missing is refused before any work starts."""
    paper = [uci / f"{name}.arff" for name in PAPER_SETS] if uci else []
    if missing := [path.name for path in paper if not path.is_file()]:
        raise InputError(f"The folder of the paper's data sets lacks {', '.join(missing)}.")
    others = sorted(wider.glob("*.arff")) if wider else []
    if wider and not others:
        raise InputError("The folder of the wider data sets holds no .arff file.")
    if taken := [path.name for path in others if path.stem in (*PAPER_SETS, NOISE)]:
        raise InputError(f"The wider data set {taken[0]} has the name of one in the paper's collection.")
    names = [name for name, collection in catalogue()["collection"].items() if collection == EVERYDAY]
    tables = [everyday / f"{name}.csv" for name in names] if everyday else []
    if missing := [path.name for path in tables if not path.is_file()]:
        raise InputError(f"The folder of the everyday tables lacks {listed(missing)}.")
    return dict.fromkeys(paper, "paper") | dict.fromkeys(others, "wider") | dict.fromkeys(tables, EVERYDAY)


def read_source(path: Path, collection: str) -> ReferenceSource:
    name = path.stem
    if collection == EVERYDAY:
        label, subjects, leaks = (str(catalogue().at[name, role]) for role in ("label", "subjects", "leaks"))
        data = read_dataset(path, Choices(label, tuple(leaks.split()), group=subjects or False), Limits())
        return ReferenceSource(name, data.X, data.y, collection, data.beside[subjects] if subjects else None)
    choices = Choices(label=_LABELS.get(name, "last"), ignore=_IGNORED.get(name, ()), guess_roles=False)
    data = read_dataset(path, choices, Limits())
    if name == "lrs":
        tens_digit = (data.y.astype(int) // 10).astype(str)
        return ReferenceSource(name, data.X.iloc[:, -_LRS_SPECTRUM_COLUMNS:], tens_digit, collection)
    return ReferenceSource(name, data.X, data.y, collection)


def noise_source(features: int) -> ReferenceSource:
    """Uniform points with labels that say nothing. With 7 features the classes are d7-a and d7-b."""
    points = np.random.default_rng([SEED, features]).random((2 * NOISE_ROWS_PER_CLASS, features))
    labels = np.repeat([f"d{features}-a", f"d{features}-b"], NOISE_ROWS_PER_CLASS)
    return ReferenceSource(NOISE, pd.DataFrame(points).add_prefix("x"), pd.Series(labels), "paper")


def load_sources(
    uci: Path | None, wider: Path | None = None, everyday: Path | None = None
) -> Iterator[ReferenceSource]:
    """The files of the folders that are given, then the noise sets."""
    for path, collection in source_files(uci, wider, everyday).items():
        yield read_source(path, collection)
    yield from map(noise_source, NOISE_FEATURES)
