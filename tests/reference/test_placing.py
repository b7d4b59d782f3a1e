from math import inf, isnan, nan
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale as standardise

from separatrix import measure, reference
from separatrix.cli import main
from separatrix.core.base.options import SCALES
from separatrix.core.base.wording import listed
from separatrix.core.measures.catalogue import FINITE_F1, PAPER
from separatrix.core.reference.placing import nearest, percentiles
from separatrix.core.reference.projection import COMPONENTS, located, projection
from separatrix.core.reference.tables import stored


def one(source):
    return reference().query("source == @source").iloc[[0]]


@pytest.mark.parametrize("scale", SCALES)
def test_the_map_is_the_pca_of_the_standardised_944(scale):
    table = stored("paper", scale)
    values = standardise(table.assign(F1=table["F1"].where(table["F1"] < inf, table[FINITE_F1]))[list(PAPER)])
    pca, placed = PCA().fit(values), located("wider", scale)
    assert projection(scale).variance_shares.to_numpy() == pytest.approx(pca.explained_variance_ratio_)
    assert placed[COMPONENTS][:944].abs().to_numpy() == pytest.approx(np.abs(pca.transform(values)), abs=1e-6)
    assert not placed["beyond"][:944].any()
    assert np.isfinite(placed[COMPONENTS]).all(axis=None)
    assert (projection(scale).cosines() > 0).all()


def test_the_map_agrees_with_an_independent_implementation():
    shares = projection().variance_shares[:6].tolist()
    assert shares == pytest.approx([0.547, 0.113, 0.090, 0.085, 0.074, 0.046], abs=0.004)
    assert projection().cosines()[:2].tolist() == pytest.approx([0.99, 0.94], abs=0.015)


def test_the_manual_shows_todays_components():
    printed = CliRunner().invoke(main, ["reference", "pca"]).stdout
    assert "PC6 paper" in printed
    manual = " ".join((Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8").split())
    shares, cosines = projection().variance_shares[:6], projection().cosines()[:6]
    assert listed((f"{share:.0%}" for share in shares), 6) in manual
    assert listed((f"{cosine:.2f}" for cosine in cosines), 6) in manual


@pytest.mark.parametrize(
    ("name", "value"), [("T2", 50_000), ("F1", inf), ("L1", inf), ("N2", inf), ("N2", nan)]
)
def test_a_value_beyond_the_map_is_held_at_its_edge_and_marked(name, value):
    column = stored("paper", "none")[FINITE_F1 if name == "F1" else name]
    beyond, edge = (
        projection().project(one("pima").assign(**{name: v})).iloc[0] for v in (value, column.max())
    )
    assert (beyond["beyond"], edge["beyond"]) == (True, False)
    assert beyond[COMPONENTS].tolist() == pytest.approx(edge[COMPONENTS].tolist())


def test_an_infinite_f1_gives_way_to_the_largest_finite_ratio():
    profile = measure([[0, 0], [0, 2], [1, 3], [1, 5]], list("aabb"))
    placed = profile.pairs.join(projection().project(profile.ranked.table))
    assert (placed["F1"][0], placed["beyond"][0]) == (inf, False)
    expected = projection().project(profile.pairs.assign(F1=9 / 2))
    pd.testing.assert_frame_equal(placed[expected.columns], expected)


def test_an_absent_measure_is_marked():
    placed = projection().project(one("pima").drop(columns="N4")).iloc[0]
    assert placed["beyond"]
    assert np.isfinite(placed[COMPONENTS].astype(float)).all()


def test_percentiles_count_easier_problems_in_each_measures_direction():
    shares = percentiles({"L2": 0, "L1": 1e-300, "F1": inf, "T2": 0, "N2": nan, "rows": 3}, "none")
    assert isnan(shares.pop("N2"))
    assert shares == {"F1": 0, "L1": 447 / 944, "L2": 0, "T2": 1}


def test_the_nearest_problem_to_a_reference_problem_is_itself():
    found = nearest(one("wdbc").iloc[0].to_dict(), "none", 3)
    assert (len(found), found["name"].iloc[0], found["distance"].iloc[0]) == (3, "wdbc: B vs M", 0)
    assert found["distance"].is_monotonic_increasing
    assert (
        nearest(one("noise")[["N3", "T2"]].iloc[0].to_dict(), "none", 1)["name"].item()
        == "noise in 1 dimension"
    )
    assert nearest({"survey_N1": 0.5}).empty
