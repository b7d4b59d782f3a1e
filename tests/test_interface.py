"""What programs may rely on. A release may add to these lists, and must never take from them."""

import inspect
import re
from pathlib import Path

import click
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

import separatrix
from separatrix.app import PAGES
from separatrix.cli import main
from separatrix.components.server.address import WORKSPACE

REQUIRED = inspect.Parameter.empty
DATA = {"X": REQUIRED, "y": None}
READING = (
    "roles classes split header skip separator decimal encoding sheet max_megabytes max_columns max_classes"
)
# The positional arguments in order, with their defaults; then those given by keyword.
FUNCTIONS = {
    "read": ({"file": REQUIRED, "label": None, "ignore": ()}, READING),
    "diagnose": ({"data": REQUIRED, "y": None, "groups": None, "time": None}, "test metric seed progress"),
    "measure": (
        DATA | {"measures": "paper", "scale": "none", "seed": 0},
        "categories max_rows task progress",
    ),
    "reference": ({"collection": "paper", "scale": "none"}, "measures"),
    "forecast": (DATA | {"y": REQUIRED}, ""),
    "compare": (
        DATA | {"models": None, "costs": None, "max_cost": None, "t": None},
        "folds repeats timing time_budget seed progress",
    ),
    "choose": ({"table": REQUIRED, "t": 1.65, "max_cost": None}, ""),
    "explain": (DATA | {"pair": None, "scale": "none", "seed": 0}, "categories max_rows"),
}
LIMITS = "max-megabytes max-columns max-classes"
READING_FLAGS = (
    f"label ignore role classes split header no-header skip separator decimal encoding sheet {LIMITS}"
)
MEASURING_FLAGS = f"scale categories seed max-rows output {READING_FLAGS}"
COMMANDS = {
    "serve": "host port no-browser allow-host prefix cache-dir keep-hours cache-megabytes workers queue-size "
    f"job-minutes job-megabytes sample-rows {LIMITS}",
    "diagnose": "test metric strict curve suspects seed format output overwrite jobs scheduler group "
    f"no-group time no-time trust missing {READING_FLAGS}",
    "measure": f"measures summary format overwrite jobs scheduler {MEASURING_FLAGS}",
    "compare": "results t max-cost costs cost model timing folds repeats time-budget seed format "
    f"{READING_FLAGS}",
    "report": f"pair compare {MEASURING_FLAGS}",
    "reference show": "collection scale measures format",
    "reference pca": "scale",
    "reference build": "uci wider regression output only",
    "reference panel": "uci wider output jobs",
    "reference forecast": "output",
}
DIAGNOSIS = (
    "headline scores findings profile curve suspects representations similar first_to_try save pair data "
    "test_scores ladder reliance headroom segments thresholds predictions splits model"
)
PAIR_COLUMNS = "class_a class_b rows features separable F1 F2 F3 L1 L2 L3 N1 N2 N3 N4 T1 T2"


def lacking(thing, names):
    return [name for name in names.split() if not hasattr(thing, name)]


def test_the_public_names():
    assert set(separatrix.__all__) == {*FUNCTIONS, "InputError"}
    assert issubclass(separatrix.InputError, ValueError)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_keeps_its_arguments(name):
    positional, by_keyword = FUNCTIONS[name]
    parameters = inspect.signature(getattr(separatrix, name)).parameters
    leading = [(each.name, each.default) for each in parameters.values() if each.kind < each.KEYWORD_ONLY]
    assert leading == list(positional.items())
    assert set(by_keyword.split()) <= set(parameters)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_its_flags(name):
    command = main
    for word in name.split():
        command = command.get_command(click.Context(command), word)
    flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    assert {f"--{flag}" for flag in COMMANDS[name].split()} <= flags


def test_the_results_keep_their_attributes_and_columns():
    data = separatrix.read(load_iris(as_frame=True).frame)
    assert lacking(data, "X y notices summary row_numbers ids") == []
    profile = separatrix.measure(data.X, data.y)
    assert lacking(profile, "pairs notices settings class_counts figures summary") == []
    assert lacking(profile.notices[0], "code severity message advice anchor") == []
    assert list(profile.pairs) == PAIR_COLUMNS.split()
    assert list(separatrix.reference()) == ["source", "kind", *PAIR_COLUMNS.split()]
    assert list(separatrix.forecast(data.X, data.y))[:5] == ["class_a", "class_b", "error", "low", "high"]
    comparison = separatrix.compare(data.X, data.y, [GaussianNB()], repeats=1)
    assert lacking(comparison, "table choice ties t max_cost band summary confusion notices snippet") == []
    assert separatrix.choose(comparison.table).choice == comparison.choice == "GaussianNB"
    methods = "pair notices rows features view spread curve chance what_if search subproblems"
    assert lacking(separatrix.explain(data.X, data.y), methods) == []


def test_a_diagnosis_has_every_attribute_that_the_manual_lists_and_little_else(two_folds):
    found = separatrix.diagnose(*load_iris(return_X_y=True))
    manual = (Path(__file__).parents[1] / "docs" / "library.md").read_text("utf-8")
    listed = set(re.findall(r"(?m)^- `\.(\w+)", manual))
    assert listed == set(DIAGNOSIS.split())
    assert {name for name in dir(found) if not name.startswith("_")} == listed | {"assessment"}
    assert lacking(found.findings[0], "code severity message advice columns anchor") == []


def test_the_pages_keep_their_addresses():
    assert {"/", "/explore", "/compare", "/why", "/data", "/learn"} <= {page.path for page in PAGES}
    assert {"data", "focus", "pair", "scale", "categories", "seed", "exact", "measures"} <= set(WORKSPACE)
