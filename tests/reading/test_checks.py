import ast
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from encoded import encode

import separatrix
from separatrix.core.data.checks import check

ROOT = Path(__file__).resolve().parents[2]


def noise(rows=1200, features=3):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, features))).add_prefix("x")


def halves(rows=1200):
    return np.arange(rows) % 2


def messages(X, y, scale="none"):
    return {each.code: each.message for each in check(encode(X, y), scale)}


def test_ordinary_data_gets_no_warning():
    assert messages(noise(), halves()) == {}


def test_small_and_imbalanced_classes():
    found = messages(noise(100), ["big"] * 94 + ["few"] * 6)
    assert "'few' (6 rows)" in found["small-class"]
    assert "scores 94%" in found["imbalance"]
    assert messages(noise(100), ["big"] * 70 + ["few"] * 30) == {}


@pytest.mark.parametrize(("features", "words"), [(39, "any labelling"), (38, "most"), (20, "most"), (19, "")])
def test_few_rows_follow_covers_count(features, words):
    found = messages(noise(40, features), halves(40)).get("few-rows", "")
    assert words in found
    assert bool(found) == bool(words)


def test_a_leak_is_a_feature_that_separates_every_row():
    X, y = noise().assign(leak=halves() + noise()["x0"] / 100), halves()
    assert "'leak'" in messages(X, y)["possible-leak"]
    X.loc[1, "leak"] = 0  # A row that the screening sample leaves out.
    assert "possible-leak" not in messages(X, y)


def test_a_category_can_leak_in_any_order():
    X = noise().assign(ward=np.resize(list("abcd"), 1200))
    assert "'ward'" in messages(X, halves())["possible-leak"]


def test_repeats_are_counted_as_pandas_counts_them():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.integers(3, size=(300, 5)) * random.choice([1.0, -1.0], (300, 5))), halves(300)
    table = (X + 0.0).assign(y=y)
    clashes = (table.groupby(list(X))["y"].transform("nunique") > 1).sum()
    found = messages(X, y)
    assert found["duplicate-rows"].startswith(f"{table.duplicated().sum()} rows")
    assert found["conflicting-labels"].startswith(f"{clashes} rows")


def test_scaling_ends_a_features_dominance():
    X = noise() * [1, 20, 1]
    assert "'x1'" in messages(X, halves())["dominant-feature"]
    assert messages(X, halves(), "standard") == {}


def test_reading_gives_the_warnings_about_the_data_too():
    data = separatrix.read(noise().assign(leak=halves(), label=halves()))
    assert [each.anchor for each in data.notices] == ["notices.md#possible-leak"]


def test_a_trusted_column_is_not_called_a_leak():
    data = separatrix.read(noise().assign(leak=halves(), label=halves()), trust=["leak"])
    assert "possible-leak" not in {each.code for each in (*data.notices, *separatrix.measure(data).notices)}


MAKERS = ("Notice", "Finding", "_reason")


def module_of(path):
    return import_module(".".join(["separatrix", *path.relative_to(ROOT).with_suffix("").parts]))


def anchors_in(path):
    """(page, code) of each Notice; for a variable code, the module's hyphenated words."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys]
    keys += [item for node in nodes if isinstance(node, ast.Tuple) for item in node.elts]
    for call in nodes:
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in MAKERS and call.args:
            named = [
                *call.args[4:5] * (call.func.id != "_reason"),
                *(k.value for k in call.keywords if k.arg == "page"),
            ]
            page = (
                named[0]
                if named
                else ast.Name("PAGE")
                if call.func.id == "_reason"
                else ast.Constant("notices")
            )
            if getattr(page, "id", "") == "page":  # A maker's own argument, which its calls give.
                continue
            page = page.value if isinstance(page, ast.Constant) else vars(module_of(path))[page.id]
            is_literal = isinstance(call.args[0], ast.Constant)
            for code in call.args[:1] if is_literal else keys:
                if is_literal or re.fullmatch(r"[a-z]+(-[a-z\d]+)+", str(getattr(code, "value", ""))):
                    yield page, code.value


def headings(page):
    return set(re.findall(r"(?m)^#{2,4} `?([a-z\d-]+)`?$", (ROOT / "docs" / f"{page}.md").read_text("utf-8")))


def test_the_manual_explains_every_code_and_no_other():
    anchors = {anchor for path in (ROOT / "core").rglob("*.py") for anchor in anchors_in(path)}
    assert {code for page, code in anchors if page == "notices"} == headings("notices")
    index = set(re.findall(r"\((\w+)\.md#([\w-]+)\)", (ROOT / "docs" / "notices.md").read_text("utf-8")))
    elsewhere = {(page, code) for page, code in anchors if page != "notices"}
    assert elsewhere <= index
    assert {(page, code) for page, code in elsewhere if code not in headings(page)} == set()
