import doctest
import re
import runpy
from importlib import import_module
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from separatrix.cli import main
from separatrix.cli.serve import command as serve
from separatrix.core.diagnosis import runs
from separatrix.core.engine.race import kept_race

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


def test_the_library_page_has_todays_docstrings():
    script = runpy.run_path(str(ROOT / "docs" / "write_library.py"))
    assert script["PAGE"].read_text("utf-8") == script["current_page"](), "Run `make manual`."


def words_and_numbers(text):
    number = r"\d+(?:\.\d+)?"
    return re.sub(number, "#", text).split(), list(map(float, re.findall(number, text)))


@pytest.mark.slow
def test_the_tutorial_prints_what_it_quotes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # The steps diagnose one table, so they can share one race, as the dashboard's jobs do.
    races = {}

    def keeper(key, run):
        return races[key] if key in races else races.setdefault(key, run())

    monkeypatch.setattr(runs, "kept_race", lambda *given: kept_race(*given[:-1], keeper))
    page, names = (ROOT / "docs" / "tutorial.md").read_text("utf-8"), {}
    for code, quoted in re.findall(r"(?s)```python\n(.*?)```(?:\s*```text\n(.*?)```)?", page):
        exec(code, names)
        words, numbers = words_and_numbers(quoted)
        # Other versions of the libraries get a few rows more or fewer wrong.
        assert words_and_numbers(capsys.readouterr().out) == (
            words,
            pytest.approx(numbers, rel=0.4, abs=0.01),
        )
    assert "Easy" in (tmp_path / "report.html").read_text("utf-8")


def test_the_recipes_use_flags_that_exist():
    page = (ROOT / "docs" / "how-to.md").read_text("utf-8").replace("\n    --", " --")
    recipes = re.findall(r"(?m)^ *separatrix (\w+) (.*)", page)
    assert len(recipes) > 5
    for name, line in recipes:
        command = main.get_command(click.Context(main), name)
        assert set(re.findall(r"--[\w-]+", line)) <= {flag for each in command.params for flag in each.opts}


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_are_true(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert (failed, attempted > 0) == (0, True)
