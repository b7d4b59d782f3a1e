"""A notice or an error names its settings, and each front end words them."""

import json
import pickle

import pytest
from click.testing import CliRunner
from reading_tables import notice, read

from separatrix import InputError
from separatrix.cli import main
from separatrix.components.widgets import notices

ONE_COLUMN = "class\na\nb\na\n"
STRAY = "x,class\n" + "".join(f"{at / 4 if at != 5 else 'oops'},{'ab'[at % 2]}\n" for at in range(30))


def test_the_library_names_arguments():
    stray = notice(read(STRAY), "stray-words")
    assert (stray.settings, stray.columns) == (("roles",), ["x"])
    assert str(stray).endswith("the role category (argument roles). [stray-words]")
    assert {stray} == {pickle.loads(pickle.dumps(stray))}


def test_an_error_keeps_its_settings_between_processes():
    with pytest.raises(InputError) as refusal:
        read(ONE_COLUMN)
    sent = pickle.loads(pickle.dumps(refusal.value))
    assert str(sent).endswith("name the separator.")
    assert sent.settings == ("separator",)


def test_the_command_names_flags(tmp_path):
    (tmp_path / "one.csv").write_text(ONE_COLUMN, "utf-8")
    (tmp_path / "stray.csv").write_text(STRAY, "utf-8")
    run = CliRunner().invoke(main, ["measure", str(tmp_path), "--format", "json", "--jobs", "1"])
    failed, measured = json.loads(run.stdout)["files"]
    assert failed["error"].endswith("name the separator (--separator).")
    assert measured["notices"][0]["advice"].endswith("(--role).")
    assert "the role category (--role). [stray-words]" in run.stderr
    assert "(--separator)." in CliRunner().invoke(main, ["compare", str(tmp_path / "one.csv")]).stderr


def test_the_page_links_to_the_control(monkeypatch):
    monkeypatch.setattr("separatrix.components.server.address.get_relative_path", str)
    assert "/data?control=roles&find=x" in str(notices.notice_list([notice(read(STRAY), "stray-words")]))
    assert "server's owner" in str(notices.error_words(InputError("Too large.", "max_megabytes")))
