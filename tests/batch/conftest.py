import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from separatrix.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`separatrix measure` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, ["measure", "--jobs", "1", *words], catch_exceptions=False)


@pytest.fixture
def data(tmp_path):
    """Makes data/set0.csv and so on, each with three classes."""

    def make(count, rows=60, seed=0):
        (tmp_path / "data").mkdir(exist_ok=True)
        for at in range(count):
            points = np.random.default_rng([seed, at]).normal(size=(rows, 3)).round(4)
            table = pd.DataFrame(points, columns=["u", "v", "w"]).assign(label=np.resize(list("abc"), rows))
            table.to_csv(tmp_path / "data" / f"set{at}.csv", index=False)
        return tmp_path / "data"

    return make


@pytest.fixture
def diagnose(tmp_path, monkeypatch):
    """`separatrix diagnose`, likewise."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(
        main, ["diagnose", "--jobs", "1", *words], catch_exceptions=False
    )


@pytest.fixture
def visits(tmp_path):
    """Makes visits.csv, whose people have a label at random, and a test set of its first rows."""
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.normal(size=(24, 3)).round(2), columns=["u", "v", "w"])
    people = people.assign(person=[f"p{at}" for at in range(24)], label=["ill", "well"] * 12)
    table = people.loc[people.index.repeat(5)]
    table[["v", "w"]] += random.normal(0, 0.02, (120, 2)).round(4)
    table.to_csv(tmp_path / "visits.csv", index=False)
    table.iloc[:10].assign(w=[*table["w"].iloc[:3], *range(7)]).to_csv(tmp_path / "later.csv", index=False)
