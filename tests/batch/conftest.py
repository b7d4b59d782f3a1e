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
