import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from separatrix.cli.serve import command as serve

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = sorted(
    ".".join(["separatrix", *file.relative_to(ROOT).with_suffix("").parts])
    for file in (ROOT / "core").rglob("*.py")
    if ">>> " in file.read_text("utf-8")
)


def rendered(page):
    return (
        MarkdownIt("commonmark")
        .enable("table")
        .use(anchors_plugin, max_level=4)
        .render(page.read_text("utf-8"))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_page_and_a_heading(page):
    for file, anchor in re.findall(r'(?:href|src)="(?!https?:)([^"#]*)#?([^"]*)"', rendered(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or f'id="{anchor}"' in rendered(target), f"{file}#{anchor}"


def test_every_flag_of_the_server_is_documented():
    manual = (ROOT / "docs" / "server.md").read_text("utf-8")
    flags = [flag for parameter in serve.params for flag in parameter.opts if flag.startswith("--")]
    assert "--host" in flags
    assert [flag for flag in flags if f"`{flag}`" not in manual] == []


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_are_true(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert (failed, attempted > 0) == (0, True)
