import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from separatrix import InputError, measure, reference
from separatrix.cli import main
from separatrix.components.figures.histograms import histograms_figure
from separatrix.components.figures.matrix import matrix_figure
from separatrix.core.base.files import checksum
from separatrix.core.building import regression
from separatrix.core.measures.catalogue import CATALOGUE, REGRESSION_MEASURES
from separatrix.core.reference.placing import Own, atlas, nearest, percentiles
from separatrix.core.reference.projection import COMPONENTS
from separatrix.core.reference.tables import FOLDER, read_table

TWELVE = list(REGRESSION_MEASURES)


def command(*words):
    return CliRunner().invoke(main, ["reference", *map(str, words)], catch_exceptions=False)


def test_the_collection_is_whole_and_credited():
    table = reference("regression")
    assert list(table) == ["source", "kind", "target", "rows", "features", *TWELVE]
    assert table["kind"].value_counts().to_dict() == {"other": 178, "linear": 87, "noise": 73}
    for name in TWELVE:
        assert table[name].between(CATALOGUE[name].low, CATALOGUE[name].high).all(), name
    credits = reference("regression", by="source").set_index("source")["credit"]
    assert set(credits[credits != ""].index) == set(table["source"])
    assert command("show", "--collection", "regression").stdout.split()[-4:] == ["all", "87", "73", "178"]
    assert "diamond" in command("show", "--collection", "regression", "--by", "source").stdout
    for wrong in ({"scale": "standard"}, {"measures": "N1"}):
        with pytest.raises(InputError):
            reference("regression", **wrong)


def test_the_record_names_the_table_and_its_inputs(shared):
    record = json.loads((FOLDER / "measures.json").read_text("utf-8"))["regression.csv"]
    files = regression.regression_files([shared / "field", shared / "work"])
    assert record["sha256"] == checksum(FOLDER / "regression.csv")
    assert record["inputs"] == {file.name: checksum(file) for file in files}


@pytest.mark.parametrize("name", ["field/birthwt", "field/crabs", "field/ChickWeight", "work/concrete"])
def test_the_collection_is_what_the_code_computes(shared, name):
    source, columns = name.split("/")[1], regression.read_columns(shared / f"{name}.csv")
    rows = [
        regression.problem_row(source, columns, *each) for each in regression.problems_of(source, columns)
    ]
    shipped = reference("regression").query("source == @source").reset_index(drop=True)
    pd.testing.assert_frame_equal(
        pd.DataFrame(rows).sort_values(["kind", "target"], ignore_index=True), shipped
    )


def test_the_map_is_the_collections_own_components_with_harder_to_the_right():
    table = atlas("regression")
    expected = PCA().fit_transform(scale(table[TWELVE]))
    assert table[COMPONENTS].abs().to_numpy() == pytest.approx(np.abs(expected), abs=1e-6)
    assert table.groupby("kind")["PC1"].median().sort_values().index.tolist() == ["linear", "other", "noise"]
    assert table["name"].is_unique
    assert table["credit"].notna().all()
    assert not table["beyond"].any()


def test_a_users_problem_is_placed_among_its_kind():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(500, 4)), rng.random(500)
    easy, hard = (measure(X, y, task="regression").ranked for y in (X[:, 0] + noise / 9, noise))
    for ranked, kind, share in ((easy, "linear", 0), (hard, "noise", 1)):
        row = ranked.table.iloc[ranked.hardest]
        assert percentiles(row, ranked.scale)["regression_L2"] == pytest.approx(share, abs=0.15)
        assert kind in set(nearest(row, ranked.scale, 3)["kind"])
    table = atlas(easy.scale, [Own("mine", easy.table)], (0, 0))
    assert table.loc[table["focused"], "name"].tolist() == ["mine: y"]
    for draw in (matrix_figure, histograms_figure):
        names = [trace["name"] for trace in draw(table, TWELVE[:3])["data"][:4]]
        assert names == ["Nearly linear", "Other real", "Noise", "mine"]


def test_an_interrupted_build_resumes(tmp_path, monkeypatch):
    facts = pd.DataFrame({"label": "b", "subjects": "", "leaks": "a leak"}, index=["tiny"])
    monkeypatch.setattr(regression, "regression_catalogue", lambda: facts)
    out = tmp_path / "out"
    assert "lack tiny.csv" in command("build", "--regression", tmp_path, "--output", out).stderr
    a, b = np.random.default_rng(0).random((2, 40))
    pd.DataFrame({"a": a, "b": b, "a leak": b, "c": (3 * a).round()}).to_csv(
        tmp_path / "tiny.csv", index=False
    )
    measured, problem_row = [], regression.problem_row

    def interrupted_once(*problem):
        measured.append(problem[2:])
        if len(measured) == 2:
            raise InputError("Stopped.")
        return problem_row(*problem)

    monkeypatch.setattr(regression, "problem_row", interrupted_once)
    statuses = [command("build", "--regression", tmp_path, "--output", out).exit_code for _ in range(2)]
    assert (statuses, measured) == ([1, 0], [("b", False), ("a", False), ("a", False), ("b", True)])
    assert sorted(path.name for path in out.iterdir()) == ["measures.json", "regression.csv"]
    built = read_table(out / "regression.csv")[["kind", "target", "features"]].to_numpy().tolist()
    assert built == [["linear", "a", 2], ["noise", "b", 2], ["other", "b", 2]]
