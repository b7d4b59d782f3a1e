"""Imports run one way, and the light entry points stay light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
ABOVE_PAGES = ("separatrix.app", "separatrix.cli")
FORBIDDEN = {
    "core": ("dash", "plotly", "flask", "click", "separatrix.components", *ABOVE_PAGES),
    "components": ABOVE_PAGES,
    "components/figures": ("dash", "separatrix.components.widgets", "separatrix.components.pages"),
    "components/widgets": ("separatrix.components.pages",),
    "components/report": ("dash", "separatrix.components.pages"),
}


def imports_in(folder):
    for file in (ROOT / folder).rglob("*.py"):
        package = ".".join(["separatrix", *file.relative_to(ROOT).parent.parts])
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((file.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((file.name, f"{module}.{alias.name}") for alias in node.names)


def crossings(folder, forbidden):
    imports = list(imports_in(folder))
    assert imports
    return [
        (file, name) for file, name in imports if f"{name}.".startswith(tuple(f"{f}." for f in forbidden))
    ]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_no_layer_imports_one_above_it(folder):
    assert crossings(folder, FORBIDDEN[folder]) == []


def test_no_page_imports_another():
    pages = [file.parent.name for file in (ROOT / "components" / "pages").glob("*/page.py")]
    assert len(pages) > 1
    for page in pages:
        others = [f"separatrix.components.pages.{other}" for other in pages if other != page]
        assert crossings(f"components/pages/{page}", others) == []


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import separatrix; [getattr(separatrix, name) for name in separatrix.__all__]", {"dash", "plotly"}),
        ("from separatrix.cli import main; main(['--help'], standalone_mode=False)", {"numpy", "pandas"}),
    ],
)
def test_an_entry_point_loads_no_more_than_it_needs(code, absent):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "separatrix" in loaded.split()
    assert absent.isdisjoint(loaded.split())
