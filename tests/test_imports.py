"""Imports are declared, and light entry points stay light. import-linter checks the layers."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def plain(name):
    return name.lower().replace("_", "-")


@pytest.mark.slow
def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = [
        line
        for group in (project["dependencies"], *project["optional-dependencies"].values())
        for line in group
    ]
    declared = {plain(re.match(r"[\w-]+", line)[0]) for line in lines}
    files = [
        *ROOT.glob("*.py"),
        *(file for name in ("cli", "components", "core") for file in (ROOT / name).rglob("*.py")),
    ]
    modules = {module for file in files for module in imported_by(file)} - {
        "separatrix",
        *sys.stdlib_module_names,
    }
    providers = packages_distributions()
    assert "numpy" in modules
    assert {
        module for module in modules if declared.isdisjoint(map(plain, providers.get(module, [module])))
    } == set()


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
