import json
import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from made_up_text import sentences
from tiny_model import tiny_model

from separatrix import InputError, diagnose
from separatrix.cli.diagnose import command
from separatrix.components.server.config import USUAL_EMBEDDING
from separatrix.core.diagnosis import sentence_model
from separatrix.core.diagnosis.sentence_model import SentenceModel

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not sentence_model.has_extra(), reason="the extra text is not installed"),
    pytest.mark.usefixtures("two_folds"),
]
POOLING = "1_Pooling/config.json"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [1, 2, 1, 0]),
        ({POOLING: {"pooling_mode_cls_token": True}}, [0, 1, 0, 0]),
        ({POOLING: {"pooling_mode": "max"}}, [1, 1, 1, 0]),
        ({POOLING: {"pooling_mode_lasttoken": True}}, [0, 0, 1, 0]),
        ({"sentence_bert_config.json": {"max_seq_length": 2}}, [1, 1, 0, 0]),
    ],
)
def test_the_models_pooling_and_length_are_followed(tmp_path, settings, expected):
    model = SentenceModel(tiny_model(tmp_path / "tiny", **settings))
    found = model.vectors(["cat the dog rain", "the " * 9, ""])[0]
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), rtol=1e-6)


def test_vectors_stand_in_for_words_and_are_computed_once(tmp_path, monkeypatch):
    folder, table, steps = tiny_model(tmp_path / "tiny"), sentences(), []
    found = diagnose(
        table, embedding=folder, test=sentences(seed=1), progress=lambda *step: steps.append(step)
    )
    assert found.assessment.test.scores.loc["error", "value"] == found.scores.loc["error", "value"] == 0
    assert "the vectors of tiny." in found.assessment.method
    assert ("Embedding text 1 of 120", 0) in steps
    assert found.suspects()["text"].sort_index().tolist() == table["note"].tolist()
    monkeypatch.delattr(SentenceModel, "vectors")
    lines = diagnose(table[::-1]).representations(embedding=[folder])
    assert (list(lines.index), lines.loc["tiny", "dimensions"]) == (["words", "tiny"], 4)


def test_the_command_takes_a_model_and_prints_the_representations(tmp_path):
    sentences().to_csv(tmp_path / "notes.csv", index=False)
    words = [str(tmp_path / "notes.csv"), "--embedding", tiny_model(tmp_path / "tiny"), "--representations"]
    saved = CliRunner().invoke(command, [*words, "--format", "json"]).stdout
    lines = json.loads(saved)["files"][0]["representations"]["lines"]
    assert [line["representation"] for line in lines] == ["words", "tiny"]
    printed = CliRunner().invoke(command, [*words, "--format", "table"]).stdout
    assert {"Neighbours", "PC2", "tiny"} <= set(printed.split())


def test_each_failure_is_one_sentence(tmp_path, monkeypatch):
    def refused(model, saying, table=None):
        with pytest.raises(InputError, match=saying) as caught:
            diagnose(sentences(40) if table is None else table, embedding=model)
        assert str(tmp_path) not in str(caught.value)

    def offline(*_, **__):
        raise ConnectionError

    folder = tiny_model(tmp_path / "tiny")
    refused(folder, "no text to embed", sentences(40).assign(note=np.linspace(0, 1, 40)))
    refused(tmp_path / "absent", "in no folder")
    refused("no such/model name/at all", "neither a folder nor a model")
    refused(3, "is named by")
    (tmp_path / "tiny" / "model.onnx").write_text("damaged", "utf-8")
    refused(folder, "damaged")
    (tmp_path / "tiny" / "model.onnx").unlink()
    refused(folder, "no ONNX file")
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    refused("some/model", "offline")
    monkeypatch.setattr(sentence_model, "find_spec", lambda name: None)
    refused(folder, "need the extra text")


def test_embedding_leaves_no_telemetry_in_the_users_folders(tmp_path):
    (home := tmp_path / "home").mkdir()
    # A bare environment, so that no variable of this process or machine switches it off instead.
    environment = {
        name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ
    }
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    script = f"""
import os, sys
from {sentence_model.__name__} import SentenceModel

def before_import(event, details):
    if event == "import" and details[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
        os._exit(3)

sys.addaudithook(before_import)
SentenceModel(sys.argv[1]).vectors(["a cat"])
"""
    subprocess.run([sys.executable, "-c", script, tiny_model(tmp_path / "tiny")], env=environment, check=True)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("name", [USUAL_EMBEDDING, "some/model"])
def test_a_downloaded_model_is_used_without_asking_the_hub(tmp_path, monkeypatch, name):
    import huggingface_hub as hub

    stored, asked, download = tmp_path / f"models--{name.replace('/', '--')}", [], hub.snapshot_download
    (stored / "snapshots").mkdir(parents=True)
    (stored / "refs").mkdir()
    (stored / "refs" / "main").write_text(latest := "a" * 40, "utf-8")
    pinned = sentence_model._REVISIONS[name] if name == USUAL_EMBEDDING else None
    tiny_model(folder := stored / "snapshots" / (pinned or latest))

    def without_a_network(model, local_files_only=False, **options):
        if not local_files_only:
            asked.append((options["revision"], hub.constants.HF_HUB_DISABLE_TELEMETRY))
            raise ConnectionError
        return download(model, local_files_only=True, cache_dir=tmp_path, **options)

    monkeypatch.setattr(hub, "snapshot_download", without_a_network)
    monkeypatch.setattr(hub.constants, "HF_HUB_DISABLE_TELEMETRY", False)
    assert (SentenceModel(name).vectors(["a cat"]).shape, asked) == ((1, 4), [])
    (folder / "model.onnx").unlink()
    with pytest.raises(InputError, match="could not be downloaded"):
        SentenceModel(name)
    assert asked == [(pinned, True)]


def test_a_model_from_the_hub_knows_what_is_alike():
    try:
        model = SentenceModel("Xenova/all-MiniLM-L6-v2")
    except InputError as error:
        if "offline" not in str(error):
            raise
        pytest.skip(str(error))
    vectors = model.vectors(["A puppy is barking.", "The dog makes noise.", "Interest rates fell. " * 300])
    assert vectors.shape == (3, 384)
    assert vectors[0] @ vectors[1] > 0.3 + vectors[0] @ vectors[2]
    np.testing.assert_allclose(model.vectors(["A puppy is barking."])[0], vectors[0], atol=1e-5)
