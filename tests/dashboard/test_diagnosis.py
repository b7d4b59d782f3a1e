"""The Overview's side of the diagnosis, below the browser."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from made_up_text import sentences
from plotly.io.json import to_json_plotly
from reports import Document
from tab import parts

import separatrix
from separatrix.app import create_app
from separatrix.components.figures.theme import own_look
from separatrix.components.pages.overview import page as overview
from separatrix.components.pages.overview.doubts import changed
from separatrix.components.pages.overview.downloads import is_pending, report_of
from separatrix.components.pages.overview.verdict import assessing_next
from separatrix.components.pages.why.page import TAB_OF_VIEW
from separatrix.components.server.config import Config
from separatrix.components.server.job import Job, Source
from separatrix.components.server.queue import Queue
from separatrix.components.server.store import Store
from separatrix.components.server.tasks import label_candidates, ranking_job
from separatrix.components.server.view import View, prepare_opening
from separatrix.core.data.examples import example_file
from separatrix.core.engine import catalogue
from separatrix.core.engine import race as racing
from separatrix.core.engine.catalogue import CONTENDERS
from separatrix.core.engine.scores import shown
from separatrix.core.reading.choices import Choices
from separatrix.core.reference.placing import nearest


@pytest.fixture
def queue(tmp_path, two_folds):
    queue = Queue(Store(Config(cache_dir=tmp_path)))
    create_app(queue)  # Links need its prefix.
    return queue


def add(queue, content, name="table.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    return queue.store.add(name, io.BytesIO(content), len(content))


def after(queue, *jobs, **params):
    """The view once measuring and these further jobs have run."""
    view = View(queue, {"params": params})
    queue.run_here(view.measuring(view.upload))
    for job in jobs:
        queue.run_here(getattr(View(queue, {"params": params}), job))
    queue.run_here(view.measuring(view.upload))  # again, if the assessment set columns aside
    return View(queue, {"params": params})


def drawn(view):
    """The text within each part of the Overview that has an id."""
    texts = {}

    def words(part):
        if isinstance(part, list):
            return "".join(map(words, part))
        if not isinstance(part, dict):
            return str(part or "")
        texts[str(part["props"].get("id"))] = text = words(part["props"].get("children"))
        return text

    texts["page"] = words(json.loads(to_json_plotly(overview.layout(view))))
    return texts


def blobs(seed, shift=0):
    rng, is_b = np.random.default_rng(seed), np.arange(50) % 2
    return pd.DataFrame(
        {"x": rng.normal(is_b), "drift": rng.normal(shift, size=50), "class": np.where(is_b, "b", "a")}
    )


@pytest.mark.slow
@pytest.mark.parametrize(("example", "group"), [("wine", False), ("clinic", "patient")])
def test_page_report_and_library_agree(queue, tmp_path, monkeypatch, example, group):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(example_file(example))
    view = after(queue, "assessing", "completing", data=add(queue, example_file(example)).token)
    found = separatrix.diagnose("table.csv")
    found.save("saved.html")
    assert found.assessment.basis.group == group

    page, reports = drawn(view), [report_of(view), (tmp_path / "saved.html").read_text(encoding="utf-8")]
    metric = found.assessment.metric
    for texts in (page, *(Document(report).texts for report in reports)):
        assert texts["verdict"] == found.headline
        assert f"of {shown(metric, found.scores['value'][metric])} " in texts["outlook"]
        assert all(each.message in texts[f"finding-{each.code}"] for each in found.assessment.doubts)
    for finding in (*found.assessment.doubts, *found.assessment.reasons.findings):
        for text in (page["page"], Document(reports[0]).texts["report"]):
            assert (text.count(finding.message), text.count(finding.advice)) == (1, 1)
    assert "seem to be of one subject" not in page["page"]
    assert "From the measures alone, with no model" not in page["page"]
    pd.testing.assert_frame_equal(view.pairs.table[found.profile.pairs.columns], found.profile.pairs)
    assert view.pair["features"] == (5 if group else 13)
    pd.testing.assert_frame_equal(view.results.follow_up.curve, found.curve())
    pd.testing.assert_frame_equal(queue.result(ranking_job(view.upload, 0)).table, found.suspects())
    if group:
        python, names = Document(reports[0]).texts["python"], {}
        assert "groups='patient'" in python
        exec(python, names)
        pd.testing.assert_frame_equal(names["found"].scores, found.scores)


@pytest.mark.slow
def test_every_page_opens_on_the_pair_that_the_models_confuse(queue, tmp_path):
    # No plane parts a from b, and the loud column misleads their neighbours: the measures' hardest pair.
    rng, y = np.random.default_rng(0), np.repeat(list("abcd"), 60)
    quiet = rng.normal(size=240) + np.repeat([-30, 30, 0, 0, 60, 60, 60, 60], 30)
    loud = 1e5 * (rng.normal(size=240) + np.repeat([0, 0, 30, 31.5], 60))
    table = pd.DataFrame({"quiet": quiet, "loud": loud, "class": y})
    view, found = after(queue, "assessing", data=add(queue, table).token), separatrix.diagnose(table)
    assert view.pairs.classes(view.pairs.hardest) == ("a", "b")
    assert found.pair == view.pairs.classes(view.pair_position) == ("c", "d")
    assert separatrix.explain(table[["quiet", "loud"]], y).pair == found.pair
    found.save(tmp_path / "report.html")
    assert Document((tmp_path / "report.html").read_text("utf-8")).texts["subject"].startswith("c vs d")


@pytest.mark.slow
def test_drawing_the_page_fits_no_model(queue, monkeypatch):
    monkeypatch.setattr("separatrix.core.diagnosis.study.Study.__init__", None)
    view = after(queue, data=add(queue, blobs(0)).token)
    texts = drawn(view)
    assert "verdict" not in texts
    assert "N1" in texts["measure-N1"]
    assert "holds only the measures" in report_of(view)


@pytest.mark.slow
def test_a_test_set_is_secret_keyed_by_content_and_takes_its_results_with_it(queue):
    train, test = add(queue, blobs(0)), add(queue, blobs(1, shift=5), "later.csv")
    view = after(queue, "assessing", data=train.token, test=test.token)
    assert "'drift' has a median" in drawn(view)["finding-shift"]
    report = report_of(view)
    assert "--test later.csv" in report
    assert test.token not in report

    def job_with(table):
        return View(queue, {"params": {"data": train.token, "test": add(queue, table).token}}).assessing

    assert queue.result(job_with(blobs(1, shift=5))).outlook == view.assessment.outlook
    assert job_with(blobs(1, shift=5)).ticket != view.assessing.ticket
    assert queue.result(job_with(blobs(2))) is None
    assert view.data_with(add(queue, blobs(3)))["test"] is None
    assert "test" not in view.data_with(queue.store.revise(train, Choices(trust=("drift",))))

    queue.store.delete(test)
    assert view.assessing.result_key not in queue.store
    assert queue.result(view.measuring(train)) is not None
    assert not any(b"later.csv" in file.read_bytes() for file in queue.store.folder.rglob("*.val"))


@pytest.mark.slow
def test_a_close_up_draws_an_upload_as_the_map_does(queue):
    rng, y = np.random.default_rng(0), np.repeat(list("ab"), 60)
    table = pd.DataFrame({"quiet": rng.normal(3 * (y == "b")), "other": rng.normal(2 * (y == "b"))})
    upload = add(queue, table.assign(loud=1e5 * rng.normal(size=120), label=y))
    view = after(queue, "assessing", data=f"iris,{upload.token}")
    plots = {str(each.get("id")): each for each in parts(json.loads(to_json_plotly(overview.layout(view))))}
    given, second = plots["prepared"]["figure"]["data"][-2]["marker"], own_look(1)
    assert (given["color"], given["symbol"]) == (second.colour, second.symbol)


@pytest.mark.slow
def test_no_report_lacks_a_diagnosis_that_is_under_way_again(queue, monkeypatch):
    monkeypatch.setattr("separatrix.components.server.queue.run_job", lambda *given: given[-1].wait(60))
    view = after(queue, data=add(queue, blobs(0)).token)
    queue.start(ticket := queue.offer(assessing_next(view)), Job.run)
    queue.cancel(ticket)
    assert not is_pending(view)
    queue.start(ticket, Job.run, again=True)
    assert is_pending(view)
    with pytest.raises(separatrix.InputError, match="still under way"):
        report_of(view)
    queue.close()


@pytest.mark.slow
def test_sentences_get_a_way_to_embeddings_and_the_nearest_problems_by_their_components(queue):
    view = after(queue, "assessing", "completing", data=add(queue, sentences(60)).token)
    page = drawn(view)
    assert "Would embeddings do better?" in page["overview-verdict"]
    closest = nearest(view.pair.to_dict())["name"].iloc[0]
    for text in (page["overview-similar"], Document(report_of(view)).texts["similar"]):
        assert closest in text
        assert "a few principal components" in text
        assert "Problems like yours" not in text


@pytest.mark.slow
def test_the_quick_answer_comes_first_and_the_jobs_share_one_race(queue, monkeypatch):
    races, race = [], racing.race
    monkeypatch.setattr(catalogue, "CONTENDERS", CONTENDERS)
    monkeypatch.setattr(racing, "race", lambda *given: races.append(given) or race(*given))
    X = np.random.default_rng(0).normal(size=(300, 4))
    table = pd.DataFrame(X).add_prefix("x").assign(label=X[:, :2].sum(axis=1) * X[:, 2:].sum(axis=1) > 0)
    token = add(queue, table).token
    quick = after(queue, "assessing", data=token, effort="quick").assessment
    first = drawn(after(queue, data=token))
    assert quick.outlook in first["page"]
    assert "first answer" in first["still-looking"]
    assert "verdict" not in first

    view = after(queue, "assessing", "completing", data=token)
    assert view.assessment.outlook != quick.outlook
    assert "still-looking" not in drawn(view)
    assert "Look harder" in drawn(view)["page"]
    assert after(queue, data=token, effort="thorough").provisional.effort == "standard"
    by_auc = after(queue, "assessing", data=token, metric="auc").assessment
    assert sum(len(blend.table.columns) == 4 for blend, *_ in races) == 1
    pd.testing.assert_frame_equal(by_auc.scores, separatrix.diagnose(table).scores)
    assert "--effort quick" in report_of(after(queue, data=token, effort="quick"))


def test_the_labels_are_offered_also_where_the_guess_cannot_be_measured(queue):
    table = blobs(0).rename(columns={"class": "colour"}).assign(town=["p", "q", "r", "s", "t"] * 10)
    upload = queue.store.revise(add(queue, table), Choices(classes=("nothing",)))
    with pytest.raises(separatrix.InputError, match="no class"):
        after(queue, data=upload.token)
    assert set(label_candidates(Source(queue.store, upload))) == {"colour", "town"}


def test_an_overruling_adds_to_the_earlier_choices():
    before = Choices(trust=("a",), roles={"who": "group"})
    assert changed(before, {"trust": ["b"], "group": False}) == Choices(trust=("a", "b"), group=False)


def test_every_released_tab_of_why_has_its_address():
    assert set(TAB_OF_VIEW) >= {"rows", "features", "sure", "chance", "what-if", "search", "subproblems"}


@pytest.mark.slow
def test_the_opening_example_is_diagnosed_before_the_first_visit(queue):
    prepare_opening(queue, is_expected=True)
    view = View(queue, {})
    assert drawn(view)["verdict"] == "Easy"
    queue.wait(view.completing.ticket, 120)
    assert "More rows" in drawn(View(queue, {}))["overview-next"]
