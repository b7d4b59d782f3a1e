import hashlib
import os
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from separatrix.cli import main
from separatrix.core.batch import local
from separatrix.core.batch.resumable import Journal, journal_path
from separatrix.core.batch.saved import read_results


class Watch:
    """Notes the files that get measured, and presses Ctrl-C at the one called `stop_at`."""

    def __init__(self, work_on):
        self.work_on, self.names, self.stop_at, self.on_disk = work_on, [], None, None

    def __call__(self, name, *rest):
        if Path(name).stem == self.stop_at:
            self.stop_at, self.on_disk = None, next(Path().glob("out.*")).read_bytes()
            raise KeyboardInterrupt
        self.names.append(Path(name).stem)
        return self.work_on(name, *rest)


@pytest.fixture
def watch(monkeypatch):
    monkeypatch.setattr(local, "work_on", Watch(local.work_on))
    return local.work_on


@pytest.mark.parametrize(("name", "form"), [("out.csv", "csv"), ("out.json", "json"), ("out.txt", "table")])
@pytest.mark.parametrize("torn", [0, 25])
@pytest.mark.slow
def test_an_interrupted_run_ends_as_a_whole_one_would(run, data, watch, name, form, torn):
    data(3)
    whole = run("data", "--format", form).stdout
    watch.names, watch.stop_at = [], "set2"
    stopped = run("data", "--output", name)
    assert (stopped.exit_code, "The same command resumes" in stopped.stderr) == (130, True)
    assert b"set1.csv" in watch.on_disk
    # What a kill would have left: no closing, and perhaps half a line.
    Path(name).write_bytes(watch.on_disk[: len(watch.on_disk) - torn])
    assert run("data", "--output", name).exit_code == 0
    assert watch.names == ["set0", "set1", "set2"]
    assert Path(name).read_text("utf-8") == whole


def test_ctrl_c_leaves_json_whole(run, data, watch):
    data(3)
    watch.stop_at = "set2"
    run("data", "--output", "out.json")
    assert len(read_results(Path("out.json").read_bytes()).pairs) == 6


def test_changed_and_failed_files_are_measured_again_and_others_kept(run, data, watch):
    folder = data(4)
    mended = (folder / "set1.csv").read_text("utf-8")
    (folder / "set1.csv").write_text("", "utf-8")
    assert run("data", "--output", "out.csv").exit_code == 1
    data(1, seed=1)
    (folder / "set1.csv").write_text(mended, "utf-8")
    fresh = run("data", "--format", "csv").stdout
    (folder / "set3.csv").unlink()
    watch.names = []
    assert run("data", "--output", "out.csv").exit_code == 0
    assert watch.names == ["set0", "set1"]
    assert sorted(Path("out.csv").read_text("utf-8").splitlines()) == sorted(fresh.splitlines())


def test_the_same_files_under_other_names_are_not_repeated(run, data, watch, monkeypatch):
    folder = data(2)
    run("data", "--output", "data/out.csv")
    before = (folder / "out.csv").read_text("utf-8")
    monkeypatch.chdir(folder.rename(folder.with_name("moved")))
    assert run("out.csv", "set0.csv", "set1.csv", "--output", "out.csv").exit_code == 0
    assert (Path("out.csv").read_text("utf-8"), watch.names) == (before, ["set0", "set1"])


@pytest.mark.parametrize(
    ("words", "damage", "cause"),
    [
        (["--seed", "1", "--ignore", "u"], None, "other settings (seed, ignore)"),
        (["--format", "json"], None, "other settings (format)"),
        ([], lambda out: out.write_text(out.read_text("utf-8") + "my note\n", "utf-8"), "edited or replaced"),
        ([], lambda out: out.write_text("my thesis", "utf-8"), "edited or replaced"),
        ([], lambda out: journal_path(out).unlink(), "not from a run that can be resumed"),
    ],
)
def test_an_output_that_is_not_this_runs_is_left_alone(run, data, words, damage, cause):
    data(1)
    out = Path("out.csv")
    run("data", "--output", "out.csv")
    if damage:
        damage(out)
    before = out.read_bytes()
    refused = run("data", "--output", "out.csv", *words)
    assert (refused.exit_code, out.read_bytes()) == (1, before)
    assert cause in refused.stderr
    assert run("data", "--output", "out.csv", "--overwrite", *words).exit_code == 0
    assert len(read_results(out.read_bytes()).pairs) == 3


def test_an_unknown_unfinished_line_is_shown_before_it_goes(run, data):
    data(1)
    run("data", "--output", "out.csv")
    whole = Path("out.csv").read_text("utf-8")
    Path("out.csv").write_text(whole + "data/set9.csv,a,", "utf-8")
    assert "data/set9.csv,a" in run("data", "--output", "out.csv").stderr
    assert Path("out.csv").read_text("utf-8") == whole


def test_a_failed_overwrite_keeps_the_old_results(run, data):
    data(1)
    run("data", "--output", "out.csv")
    before = Path("out.csv").read_text("utf-8")
    assert run("absent.csv", "--output", "out.csv", "--overwrite").exit_code == 1
    assert Path("out.csv").read_text("utf-8") == before


@pytest.mark.parametrize("command", ["measure", "diagnose"])
@pytest.mark.parametrize("way", ["folder", "link", "hard link", "linked input", "stale journal"])
def test_an_output_that_is_an_input_is_refused(run, data, symlink, command, way):
    file, output = data(2) / "set1.csv", Path("out.csv")
    before = file.read_bytes()
    if way == "link":
        symlink(output, file)
    elif way == "hard link":
        output.hardlink_to(file)
    elif way == "linked input":
        symlink(file, file.rename(output).resolve())
    else:
        output = file
    if way == "stale journal":
        file.unlink()
        assert run("data", "--output", str(file)).exit_code == 0
        file.write_bytes(before)
    result = CliRunner().invoke(main, [command, "data", "--output", str(output), "--overwrite"])
    assert (result.exit_code, file.read_bytes()) == (1, before)
    assert "The output is one of the files" in result.stderr


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.txt"])
def test_a_runs_own_output_among_its_inputs_is_resumed_and_overwritten(run, data, watch, name):
    data(1)
    for words in ([], [], ["--overwrite", "--seed", "1"]):
        assert run("data", "--output", f"data/{name}", *words).exit_code == 0
    assert watch.names == ["set0", "set0"]


def test_after_an_upgrade_no_row_is_mixed_in_and_none_is_lost(run, data, watch, monkeypatch):
    output, taken = data(3) / "out.csv", Path("data/out.release-0.0.1.csv")
    with monkeypatch.context() as earlier:
        earlier.setattr("separatrix.core.batch.resumable.VERSION", "0.0.1")
        run("data", "--output", "data/out.csv")
    before, watch.names = output.read_bytes(), []
    taken.write_bytes(b"kept before")
    Path("data/set2.csv").unlink()
    assert (run("absent.csv", "--output", "data/out.csv").exit_code, output.read_bytes()) == (1, before)
    assert [run("data", "--output", "data/out.csv").exit_code for _ in range(2)] == [0, 0]
    assert (watch.names, b"set2" in output.read_bytes()) == (["absent", "set0", "set1"], False)
    assert (taken.read_bytes(), Path("data/out.release-0.0.1-2.csv").read_bytes()) == (b"kept before", before)


@pytest.mark.parametrize("command", ["measure", "diagnose", "report", "compare"])
def test_ctrl_c_gives_one_status_in_every_command(data, tmp_path, monkeypatch, command):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    file = data(1) / "set0.csv"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("separatrix.cli.options.Choices", interrupt)
    result = CliRunner().invoke(main, [command, str(file)])
    assert (result.exit_code, result.stderr) == (130, "Interrupted.\n")


def test_deleting_the_output_starts_afresh(run, data, watch):
    data(1)
    run("data", "--output", "out.csv")
    Path("out.csv").unlink()
    assert run("data", "--output", "out.csv", "--seed", "1").exit_code == 0
    assert watch.names == ["set0", "set0"]


def test_two_runs_cannot_share_an_output(run, data):
    data(1)
    with closing(Journal(journal_path(Path("out.csv")))):
        assert "Another run" in run("data", "--output", "out.csv").stderr


def test_a_result_is_kept_only_for_the_bytes_that_gave_it(run, data, monkeypatch):
    """The file is another one just while it is measured."""
    file, work_on = data(1) / "set0.csv", local.work_on
    original = file.read_text("utf-8")

    def meddle(*arguments):
        data(1, seed=1)
        result = work_on(*arguments)
        file.write_text(original, "utf-8")
        return result

    with monkeypatch.context() as patch:
        patch.setattr(local, "work_on", meddle)
        run("data", "--output", "out.csv")
    run("data", "--output", "out.csv")
    assert Path("out.csv").read_text("utf-8") == run("data", "--format", "csv").stdout


@pytest.mark.parametrize("command", ["measure", "diagnose", "report"])
@pytest.mark.slow
def test_an_output_that_is_a_link_stays_one(command, tmp_path, symlink):
    file, link, target = (tmp_path / name for name in ("tiny.csv", "link", "target"))
    file.write_text("x,label\n1,a\n2,b\n3,a\n5,b\n", "utf-8")
    symlink(link, target)
    for _ in ("before the target exists", "and after"):
        assert CliRunner().invoke(main, [command, str(file), "--output", str(link)]).exit_code == 0
        assert (link.is_symlink(), "tiny.csv" in target.read_text(encoding="utf-8")) == (True, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/fd")
def test_a_report_from_a_pipe_has_the_checksum_of_what_came_through():
    content = b"x,label\n1,a\n2,b\n3,a\n5,b\n"
    source, sink = os.pipe()
    os.write(sink, content)
    os.close(sink)
    with os.fdopen(source):
        result = CliRunner().invoke(main, ["report", f"/dev/fd/{source}", "--output", "-"])
    assert hashlib.sha256(content).hexdigest() in result.stdout
