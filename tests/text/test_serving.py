import io

import numpy as np
import pytest
from made_up_text import sentences
from tiny_model import tiny_model

from separatrix import diagnose, read
from separatrix.components.pages.why.representations import represent
from separatrix.components.server.config import USUAL_EMBEDDING, Config
from separatrix.components.server.job import Source
from separatrix.components.server.store import Store
from separatrix.components.server.subsets import as_upload
from separatrix.core.base.progress import silent
from separatrix.core.diagnosis.sentence_model import has_extra


@pytest.mark.parametrize(
    ("settings", "offered"),
    [
        ({}, (USUAL_EMBEDDING,)),
        ({"host": "0.0.0.0"}, ()),
        ({"allow_host": ("class.example.org",)}, ()),
        ({"prefix": "/separatrix/"}, ()),
        ({"embedding": ("none",)}, ()),
        ({"host": "0.0.0.0", "embedding": ("a/b",)}, ("a/b",)),
    ],
)
def test_a_shared_server_offers_only_what_its_owner_names(settings, offered):
    assert Config(**settings).sentence_models == offered


@pytest.mark.skipif(not has_extra(), reason="the extra text is not installed")
def test_vectors_are_kept_with_the_upload_and_go_with_it(tmp_path):
    store, content = Store(Config(cache_dir=tmp_path / "server")), sentences(40).to_csv(index=False).encode()
    upload = store.add("notes.csv", io.BytesIO(content), len(content))
    lines, _ = represent(Source(store, upload), silent, 0, tiny_model(tmp_path / "tiny"))
    assert lines[0]["representation"] == "tiny"
    assert any(key.startswith("vectors:") for key in store.cache)
    store.delete(upload)
    assert (list(store.cache), (tmp_path / "cache").exists()) == ([], False)


@pytest.mark.slow
def test_the_report_shows_the_words_and_the_suspects_text_as_text(tmp_path):
    table = sentences()
    table.loc[7] = [table["note"][7] + " <b>bold</b>", "animals"]
    diagnose(table).save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert table["note"][7].replace("<", "&lt;").replace(">", "&gt;") in page
    assert "horse" in page.partition("The telling words")[2].partition("</section>")[0]


def test_a_subproblem_keeps_its_text_and_vectors(tmp_path):
    store, data = (
        Store(Config(cache_dir=tmp_path)),
        read(sentences(40).assign(image=list(np.eye(40))), "label"),
    )
    part = Source(store, as_upload(store, data.take(np.arange(6)), "notes: first")).dataset()
    assert part.text("note").tolist() == data.text("note")[:6].tolist()
    np.testing.assert_array_equal(part.vectors["image"], np.eye(40)[:6])
