import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "separatrix.core.diagnosis.embedding.user_cache_path", lambda name: tmp_path / "cache"
    )
