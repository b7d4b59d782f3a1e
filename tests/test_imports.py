"""The light entry points stay light. The layers are checked by import-linter, in `make lint`."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import separatrix; [getattr(separatrix, name) for name in separatrix.__all__]", {"dash", "plotly"}),
        ("from separatrix.cli import main; main(['--help'], standalone_mode=False)", {"numpy", "pandas"}),
    ],
)
@pytest.mark.slow
def test_an_entry_point_loads_no_more_than_it_needs(code, absent):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout
    assert "separatrix" in loaded.split()
    assert absent.isdisjoint(loaded.split())
