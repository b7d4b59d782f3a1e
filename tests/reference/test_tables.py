import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from encoded import encode

from separatrix import InputError, measure, read, reference
from separatrix.cli import main
from separatrix.core.base.files import checksum
from separatrix.core.base.options import SCALES
from separatrix.core.base.version import VERSION
from separatrix.core.building import sources
from separatrix.core.building.measures import problem_row
from separatrix.core.measures.catalogue import CATALOGUE, PAPER, SURVEY
from separatrix.core.reference.layout import COLLECTIONS, PARTS, RECORD, table_name
from separatrix.core.reference.tables import FOLDER, KEY, counts, read_table

PAIRS_AND_SEPARABLE = {
    "abalone": (378, 222), "car": (6, 1), "german": (1, 0), "kr-vs-kp": (1, 0), "letter": (325, 132),
    "lrs": (45, 45), "nursery": (10, 8), "pima": (1, 0), "segmentation": (21, 19), "splice": (3, 0),
    "tic-tac-toe": (1, 0), "vehicle": (6, 5), "wdbc": (1, 1), "yeast": (45, 14), "noise": (100, 0),
    "all": (944, 447),
}  # fmt: skip
FOLDERS = {"paper": "uci", "wider": "uci-wider", "everyday": "field"}
RECORDED = json.loads((FOLDER / RECORD).read_text("utf-8"))
del RECORDED["regression.csv"]  # test_regression.py checks its record
CLASS_MEASURES = {name: CATALOGUE[name] for name in PAPER + SURVEY}


def command(*words):
    return CliRunner().invoke(main, ["reference", *map(str, words)], catch_exceptions=False)


@pytest.mark.parametrize("scale", SCALES)
def test_the_papers_collection_has_447_separable_problems(scale):
    table = reference(scale=scale)
    assert list(table) == ["source", "kind", "class_a", "class_b", "rows", "features", "separable", *PAPER]
    assert {source: (pairs, n) for source, pairs, n in counts(table).to_numpy()} == PAIRS_AND_SEPARABLE
    assert table["kind"].value_counts().to_dict() == {"separable": 447, "nonseparable": 397, "noise": 100}
    assert (table["separable"] == (table["L1"] == 0)).all()
    noise = table[table["kind"] == "noise"]
    assert (noise["features"].tolist(), set(noise["rows"])) == (list(range(1, 101)), {2000})


@pytest.mark.parametrize("scale", SCALES)
def test_the_wider_collection_adds_to_the_papers_and_has_every_measure(scale):
    table = reference("wider", scale, measures="all")
    pd.testing.assert_frame_equal(table[:944], reference(scale=scale, measures="all"))
    assert (len(table), table["source"].nunique(), table.duplicated(KEY).any()) == (1337, 35, False)
    assert table["rows"][944:].min() >= 20
    for name, entry in CLASS_MEASURES.items():
        assert table[name].between(entry.low, entry.high).all(), name


def test_callers_cannot_change_the_reference():
    table = reference()
    table.loc[:, "N1"] = -1.0
    assert reference()["N1"].min() >= 0


@pytest.mark.parametrize(
    "wrong", [{"collection": "../x"}, {"scale": "survey"}, {"measures": "F9"}, {"by": "row"}]
)
def test_unknown_names_are_refused(wrong):
    with pytest.raises(InputError):
        reference(**wrong)


def test_the_record_describes_every_table():
    assert set(RECORDED) == {table_name(collection, part) for collection in COLLECTIONS for part in PARTS}
    for name, entry in RECORDED.items():
        assert (entry["sha256"], entry["seed"]) == (checksum(FOLDER / name), sources.SEED)


def test_the_record_names_the_inputs(shared):
    for name, entry in RECORDED.items():
        folder = shared / FOLDERS[name.partition("-")[0]]
        assert entry["inputs"] == {
            path.name: checksum(path) for path in folder.iterdir() if path.suffix in (".arff", ".csv")
        }


def assert_recomputed(source, collection):
    """The smallest problem and a random one of at most 2,000 rows, under every scale and for the survey."""
    encoded, sizes = encode(source.X, source.y), source.y.value_counts()
    affordable = [pair for pair in source.pairs if sizes[list(pair)].sum() <= 2000]
    chosen = {min(affordable, key=lambda pair: sizes[list(pair)].sum())}
    chosen.add(affordable[np.random.default_rng(0).integers(len(affordable))])
    for part in PARTS:
        shipped = read_table(FOLDER / table_name(collection, part)).set_index(KEY, drop=False)
        for pair in chosen:
            expected = {
                name: pytest.approx(value, rel=1e-5, abs=1e-9) if isinstance(value, float) else value
                for name, value in shipped.loc[(source.name, *pair)].items()
            }
            assert problem_row(source, encoded, pair, part) == expected


@pytest.mark.parametrize(
    "name",
    [
        *(f"uci/{name}" for name in ("abalone", "car", "letter", "lrs", "segmentation", "splice", "yeast")),
        *(f"uci-wider/{name}" for name in ("anneal", "arrhythmia", "colic", "soybean")),
    ],
)
@pytest.mark.slow
def test_the_tables_are_what_the_code_computes(shared, name):
    collection = "paper" if name.startswith("uci/") else "wider"
    assert_recomputed(sources.read_source(shared / f"{name}.arff", collection), collection)


@pytest.mark.parametrize("name", ["birthwt", "mpg", "Hawks"])
def test_the_everyday_tables_are_what_the_code_computes(shared, name):
    assert_recomputed(sources.read_source(shared / "field" / f"{name}.csv", "everyday"), "everyday")


@pytest.mark.parametrize("scale", SCALES)
def test_the_everyday_collection_stands_alone_and_has_every_measure(scale):
    table = reference("everyday", scale, measures="all")
    assert (len(table), table["source"].nunique(), table.duplicated(KEY).any()) == (177, 59, False)
    assert not set(table["source"]) & set(reference("wider")["source"])
    for name, entry in CLASS_MEASURES.items():
        assert table[name].between(entry.low, entry.high).all(), name


def test_the_noise_is_what_the_code_computes():
    assert_recomputed(sources.noise_source(3), "paper")


def test_a_user_who_measures_a_reference_file_gets_its_values(shared):
    data = read(shared / "uci" / "vehicle.arff")
    shipped = reference().query("source == 'vehicle'").drop(columns=["source", "kind"]).reset_index(drop=True)
    pd.testing.assert_frame_equal(measure(data.X, data.y).pairs, shipped)


def test_build_writes_tables_and_their_record(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "PAPER_SETS", ("tiny",))
    monkeypatch.setattr(sources, "NOISE_FEATURES", [1])
    head = "@relation r\n@attribute x numeric\n@attribute c {a,b,c}\n@data\n"
    rows = "".join(f"{x},a\n{x + 20},b\n" for x in range(10)) + "5,c\n"
    for name in ("uci/tiny.arff", "more/extra.arff"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(head + rows, "utf-8")
    out = tmp_path / "out"
    for part in ("range", "survey"):
        command(
            "build", "--uci", tmp_path / "uci", "--wider", tmp_path / "more", "--output", out, "--only", part
        )
    assert read_table(out / "paper-range.csv")["kind"].tolist() == [
        "separable",
        "nonseparable",
        "separable",
        "noise",
    ]
    wider = read_table(out / "wider-survey.csv")
    assert (list(wider), wider[KEY].to_numpy().tolist()) == ([*KEY, *SURVEY], [["extra", "a", "b"]])
    record = json.loads((out / RECORD).read_text("utf-8"))
    assert len(record) == 4
    assert record["wider-range.csv"]["inputs"] == {"extra.arff": checksum(tmp_path / "more/extra.arff")}
    assert record["wider-range.csv"]["version"] == VERSION


def test_build_refuses_a_folder_that_lacks_a_set(tmp_path):
    result = command("build", "--uci", tmp_path, "--output", tmp_path / "out")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "lacks abalone.arff" in result.stderr


def test_build_refuses_no_folder_and_one_that_lacks_an_everyday_table(tmp_path):
    assert "Name a folder" in command("build", "--output", tmp_path).stderr
    assert "lacks ad_data.csv" in command("scores", "--everyday", tmp_path, "--output", tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_show_prints_a_collection():
    assert command("show").stdout.splitlines()[-1].split() == ["all", "944", "447"]
    listed = command("show", "--collection", "wider", "--measures", "survey_N1", "--format", "csv").stdout
    assert pd.read_csv(io.StringIO(listed)).shape == (1337, 8)
