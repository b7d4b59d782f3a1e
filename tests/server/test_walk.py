"""Random visits. After each step, what is shown and downloaded is what the library gives for what was asked.

`Meant` is what the visitor believes to have chosen. It follows the gestures alone, and never reads the page.
"""

import hashlib
import io
import random
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from reports import Document
from tab import parts, table_in, words

import separatrix
from separatrix.components.server.job import Job
from separatrix.core.base.wording import number
from separatrix.core.classifiers.wording import with_se
from separatrix.core.measures.catalogue import PAPER

SEED, ROUNDS = 0, 2
# A walk that met none of these would pass without showing anything.
MUST_MEET = {
    "unmeasured",
    "cancelled",
    "a brush stood",
    "no brush stood",
    "edited costs stood",
    "equal costs stood",
}


@dataclass(frozen=True)
class File:
    """One upload, read one way. All have three classes, so one's positions would be valid in any other."""

    number: int
    label: str = "kind"
    ignore: tuple = ()

    @property
    def name(self):
        return f"file{self.number}.csv"

    @property
    def content(self):
        """Every third upload has the same bytes."""
        rng, rows = np.random.default_rng(self.number % 3), 24 + 3 * (self.number % 3)
        table = pd.DataFrame(rng.normal(size=(rows, 3)).round(2) * [1, 3, 9], columns=["u", "v", "w"])
        labels = {name: rng.permutation(np.resize(list(of), rows)) for name, of in LABELS.items()}
        return table.assign(**labels).to_csv(index=False).encode()

    @property
    def data(self):
        return read(self.content, self.label, self.ignore)


# Both labels have the same classes and counts, so only its name tells which one the costs were for.
LABELS = {"site": "abc", "kind": "abc"}
PAIRS = list(combinations("abc", 2))


@cache
def read(content, label, ignore):
    return separatrix.read(io.BytesIO(content), label, ignore)


@cache
def measured(data, scale, seed):
    return separatrix.measure(data, scale=scale, seed=seed).pairs


@dataclass(frozen=True)
class Meant:
    files: tuple = ()
    focus: File | None = None
    path: str = "/"
    scale: str = "none"
    seed: int = 0
    pair: int | None = None
    costs: tuple = ()  # the label that they are for, then ((true, predicted), cost) for each
    t: float | None = None
    is_planned: bool = False
    is_compared: bool = False
    brush: tuple | None = None  # the pair, and the file's row numbers

    def turned_to(self, file, files):
        anew = Meant(files, file, self.path, self.scale, self.seed)
        is_same = file and self.focus and file.number == self.focus.number
        return replace(self, files=files, focus=file, pair=None, brush=None) if is_same else anew

    @property
    def edits(self):
        return dict(self.costs[1:]) if self.costs and self.costs[0] == self.focus.label else {}


class Walk:
    def __init__(self, tab, panel, seed):
        self.tab, self.panel, self.random = tab, panel, random.Random(seed)
        self.history, self.deleted, self.uploads, self.seen = [Meant()], set(), 0, Counter()
        self.compare = cache(self.compare)

    @property
    def meant(self):
        return self.history[-1]

    def note(self, meant=None, **changes):
        """Adds a step to the history, if the gesture added one to the tab's."""
        self.history[len(self.tab.history) - 1 :] = [replace(meant or self.meant, **changes)]

    def open(self, path):
        if self.meant.path != path:
            self.tab.go(path)
            self.note(path=path, brush=None)
        self.tab.settle()
        if path == "/compare":
            self.note(is_compared=True)

    def run(self, rounds):
        """Each round makes every gesture in a random order, so that a short walk misses none."""
        gestures = [self.upload, self.roles, self.scale, self.seed, self.pair, self.focus, self.cancel]
        gestures += [self.costs, self.brush, self.back, self.delete, self.reload, self.overview]
        gestures += [self.costs, self.brush, self.back, self.focus]
        for _ in range(rounds):
            for gesture in self.random.sample(gestures, len(gestures)):
                if self.meant.focus is None:  # Only the opening example is left.
                    self.upload()
                gesture()
                if self.meant.focus:
                    self.check()

    def upload(self):
        file, self.uploads = File(self.uploads), self.uploads + 1
        self.tab.upload(file.name, file.content)
        self.note(self.meant.turned_to(file, (*self.meant.files, file)))

    def cancel(self):
        self.upload()
        self.seed()
        if ticket := self.tab.waiting().get("measuring"):
            self.tab.queue.start(ticket, Job.run)
            self.tab.click("measuring-cancel")
            self.tab.reload()
            assert self.tab.queue.status(ticket).message == "Cancelled."
            self.seen["cancelled"] += 1

    def roles(self):
        self.open("/data")
        old = self.meant.focus
        if not old.ignore and self.random.random() < 0.5:
            new = replace(old, ignore=("w",))
            self.tab.set({"type": "data-role", "name": 2}, "value", "ignore")
        else:
            new = replace(old, label="site" if old.label == "kind" else "kind")
            self.tab.set({"type": "data-choice", "name": "label"}, "value", new.label)
        self.note(self.meant.turned_to(new, (*(each for each in self.meant.files if each != old), new)))

    def scale(self):
        self.change(scale=self.random.choice(["none", "standard"]))

    def seed(self):
        self.change(seed=self.random.randrange(2))

    def pair(self):
        self.change(pair=self.random.randrange(3))

    def change(self, **setting):
        self.tab.go(**setting)
        self.note(**setting)

    def focus(self):
        file = self.random.choice(self.meant.files)
        self.tab.follow(file.name, "data-sets")
        is_own = file == self.meant.focus
        self.note(replace(self.meant, pair=None) if is_own else self.meant.turned_to(file, self.meant.files))

    def costs(self):
        if not self.meant.is_planned:
            self.tab.go("/compare", folds=2, repeats=1)
            self.note(path="/compare", brush=None, is_planned=True)
        self.open("/compare")
        (true, predicted), cost = self.random.sample(range(3), 2), self.random.randint(2, 9)
        self.tab.edit_cost(true, predicted, str(cost))
        self.tab.set_rule(t=str(t := self.random.choice([0.5, 3, 6])))
        edits = self.meant.edits | {("abc"[true], "abc"[predicted]): cost}
        self.note(costs=(self.meant.focus.label, *edits.items()), t=t)

    def brush(self):
        self.open("/why")
        traces = self.tab["why-rows"]["figure"]["data"]
        points = self.random.sample([point for trace in traces for point in trace["customdata"]], 6)
        self.tab.brush([point[0] for point in points])
        pair = PAIRS.index(tuple(trace["name"] for trace in traces))
        self.tab.reload()  # A browser lights the rows itself; here the server has to.
        self.note(pair=pair, brush=(pair, {int(point[1].removeprefix("Row ")) for point in points}))

    def delete(self):
        [tokens] = (
            at["data-delete"] for at in parts(self.tab["data-sets"]["children"]) if "data-delete" in at
        )
        gone = self.meant.focus
        self.tab.set("delete-upload", "data", {"tokens": tokens})
        self.deleted.add(gone.number)
        self.note(self.without_deleted(self.meant))

    def back(self):
        if len(self.history) > 1:
            self.tab.back()
            self.history.pop()
            was = self.meant
            self.note(self.without_deleted(was))
            if was.files != self.meant.files:
                assert "expired or was deleted" in self.tab.text()
                self.seen["back to a deleted file"] += 1

    def overview(self):
        self.open("/")

    def reload(self):
        self.tab.reload()

    def without_deleted(self, meant):
        files = tuple(each for each in meant.files if each.number not in self.deleted)
        if meant.focus in files:
            return replace(meant, files=files)
        return meant.turned_to(files[-1] if files else None, files)

    def compare(self, data, edits, t, seed):
        return separatrix.compare(data, None, self.panel, dict(edits), t=t, folds=2, repeats=1, seed=seed)

    def check(self):
        """The page as the gesture left it, then once its jobs are done, and then the downloads."""
        tab, meant = self.tab, self.meant
        [chip] = (at for at in parts(tab["data-sets"]["children"]) if at.get("className") == "chip current")
        assert meant.focus.name in words(chip)
        if not tab.text("reading") and meant.path != "/data":
            assert tab.text().endswith(f"The results for {meant.focus.name} appear here once it is measured.")
            assert not {"overview-file", "compare-table", "why-table"} & tab.props.keys()
            self.seen["unmeasured"] += 1
        if meant.path == "/compare" and not meant.is_planned:
            self.change_plan()
        self.open(meant.path)
        assert "not understood" not in tab.text()
        assert tab.text("reading").startswith(meant.focus.data.summary)
        if meant.path == "/compare":
            self.check_comparison(tab.text("compare-verdict"), table_in(tab["compare-table"]["children"]))
            shown = [[row[f"c{at}"] for at in range(3)] for row in tab["compare-matrix"]["rowData"]]
            assert shown == self.matrix()
            # The page has now written the costs that it shows, so those for another label are gone.
            self.note(costs=meant.costs if meant.edits else ())
        elif meant.path == "/why":
            self.check_rows()
        elif meant.path == "/":
            self.check_overview()
        self.check_downloads()

    def change_plan(self):
        self.tab.go(folds=2, repeats=1)
        self.note(is_planned=True)

    def matrix(self):
        return [[str(self.meant.edits.get((a, b), int(a != b))) for b in "abc"] for a in "abc"]

    def check_comparison(self, said, cells):
        meant = self.meant
        expected = self.compare(meant.focus.data, tuple(meant.edits.items()), meant.t, meant.seed)
        assert f"Within {expected.t:.3g} standard error" in said
        for line in expected.table.itertuples():
            assert with_se(line.cost, line.se) in "".join(map("".join, cells))

    def check_rows(self):
        tab, meant, data = self.tab, self.meant, self.meant.focus.data
        traces = tab["why-rows"]["figure"]["data"]
        pair = PAIRS.index(tuple(trace["name"] for trace in traces))
        assert meant.pair in (None, pair)
        brushed = meant.brush[1] if meant.brush and meant.brush[0] == pair else None
        lit = [trace["customdata"][at][1] for trace in traces for at in trace["selectedpoints"] or []]
        assert set(lit) == {f"Row {row}" for row in brushed or ()}
        tab.click("why-export")
        saved = pd.read_csv(io.StringIO(tab["why-download"]["data"]["content"]))
        labels = dict(zip(data.row_numbers, data.y, strict=True))
        assert dict(saved[["row", "label"]].to_numpy()) == {row: labels[row] for row in brushed or labels}
        self.seen["a brush stood" if brushed else "no brush stood"] += 1

    def check_overview(self):
        tab, meant = self.tab, self.meant
        expected, pair = measured(meant.focus.data, meant.scale, meant.seed), tab["pair-picker"]["value"]
        assert meant.pair in (None, pair)
        shown = [words(tab[f"measure-{name}"]["children"][1]) for name in PAPER]
        assert shown == [number(expected[name][pair]) for name in PAPER]

    def check_downloads(self):
        """Of the address that the link to the Overview has, which saves drawing that page at every step."""
        tab, meant = self.tab, self.meant
        expected = measured(meant.focus.data, meant.scale, meant.seed)
        saved = pd.read_csv(io.StringIO(tab.download("csv")))
        assert set(saved["file"]) == {meant.focus.name}
        np.testing.assert_allclose(saved[list(PAPER)], expected[list(PAPER)])

        if (text := tab.download("html")) is None:
            assert meant.is_compared
            assert "no result with these settings" in tab.text("message")
            tab.go("/compare")
            tab.settle()
            tab.back()
            text = tab.download("html")
            self.seen["a comparison was out of date"] += 1
        report = Document(text).texts
        assert hashlib.sha256(meant.focus.content).hexdigest() in report["settings"]
        pair = PAIRS.index(tuple(report["subject"][:6].split(" vs ")))
        assert meant.pair in (None, pair)
        assert all(number(expected[name][pair]) in report[f"measure-{name}"] for name in PAPER)
        assert ("comparison" in report) == meant.is_compared
        if meant.is_compared:
            self.check_comparison(report["comparison"], report["comparison"])
            lines = "".join(name + "".join(row) for name, row in zip("abc", self.matrix(), strict=True))
            assert "".join(report["costs"].split()).endswith(lines)
            self.seen["edited costs stood" if meant.edits else "equal costs stood"] += 1


@pytest.mark.slow
def test_whatever_is_shown_or_downloaded_belongs_to_what_is_named(tab, panel, monkeypatch):
    # Drawing the reference problems would take most of the time, and no gesture changes them.
    monkeypatch.setattr("separatrix.components.report.document.profile_figures", lambda *_: {"map": {}})
    walk = Walk(tab, panel, SEED)
    walk.run(ROUNDS)
    assert set(walk.seen) >= MUST_MEET
