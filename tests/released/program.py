"""A user's program, written against release 0.1.0. It must go on giving the values that it gave then.

It uses only what that release's manual calls stable, and leaves out timings and the wording of messages.
"""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import separatrix

RESULTS = {"model": ["tree", "forest", "rule"], "cost": [0.11, 0.1, 0.3], "se": [0.01] * 3, "time": [2, 9, 1]}
# The commands whose runs are recorded, by the start of their outputs' names.
RUNS = {
    "": "measure data --jobs 1 --ignore noise",
    "summary-": "measure data --summary --jobs 1",
    "diagnosis-": "diagnose data --label kind --jobs 1",
}


def plants(rows=60, seed=0):
    """Three overlapping classes, with no repeated row."""
    kind = np.arange(rows) % 3
    values = np.random.default_rng(seed).normal(size=(rows, 3)) + np.outer(kind, [1.5, 0.7, 0])
    table = pd.DataFrame(values.round(3), columns=["height", "width", "noise"])
    return table.assign(kind=np.array(["ash", "elm", "oak"])[kind])


def numbers():
    return plants().drop(columns="kind"), plants()["kind"]


def write_files():
    plants().to_csv("plants.csv", index=False)
    pd.DataFrame(RESULTS).to_csv("results.csv", index=False)
    untidy = plants(30).assign(site=np.resize(["north", "south"], 30))
    untidy.insert(0, "id", [f"p{at}" for at in range(30)])
    untidy.loc[4, "width"] = untidy.loc[9, "kind"] = None
    untidy.to_csv("untidy.csv", index=False, sep=";", decimal=",")


def columns(table, names=None):
    return table[names.split() if names else list(table)].to_dict("list")


def codes(notices):
    return {notice.code: notice.severity for notice in notices}


def read(command):
    def facts(data):
        rows = {"y": list(data.y), "row_numbers": list(data.row_numbers), "ids": list(data.ids)}
        return rows | {"names": list(data.X), "X": columns(data.X), "notices": codes(data.notices)}

    try:
        separatrix.read("plants.csv", label="absent")
    except separatrix.InputError as error:
        refusal = isinstance(error, ValueError)
    return {
        "guessed": facts(separatrix.read("untidy.csv", "kind")),
        "chosen": facts(separatrix.read("untidy.csv", "kind", ["noise"], classes=["ash", "oak"])),
        "split": list(separatrix.read("plants.csv", "height", split="median").y),
        "refusal": refusal,
    }


def measure(command):
    X, y = numbers()
    untidy = separatrix.read("untidy.csv", "kind")
    profiles = {
        "iris": separatrix.measure(*load_iris(return_X_y=True)),
        "wine": separatrix.measure(*load_wine(return_X_y=True), scale="standard"),
        "all": separatrix.measure(X, y, "all", "range", 3),
        "sampled": separatrix.measure(X, y, ["F1", "N3"], max_rows=20),
        "sparse": separatrix.measure(sparse.csr_matrix(X), y),
        "codes": separatrix.measure(untidy.X, untidy.y),
        "one-hot": separatrix.measure(untidy.X, untidy.y, categories="one-hot"),
    }
    return {
        name: {
            "pairs": columns(profile.pairs),
            "class_counts": profile.class_counts,
            "settings": [profile.settings.scale, profile.settings.seed, list(profile.settings.measures)],
            "notices": codes(profile.notices),
        }
        for name, profile in profiles.items()
    } | {"figures": dict.fromkeys(profiles["iris"].figures(), True)}


def reference(command):
    tables = {"paper": separatrix.reference(), "wider": separatrix.reference("wider", "standard")}
    return {name: {"problems": len(table), "some": columns(table[::200])} for name, table in tables.items()}


def forecast(command):
    wine = separatrix.forecast(*load_wine(return_X_y=True))
    return {
        name: columns(table, "class_a class_b error low high")
        for name, table in {"wine": wine, "plants": separatrix.forecast(*numbers())}.items()
    }


def compare(command):
    models = {
        "bayes": GaussianNB(),
        "line": LogisticRegression(),
        "tree": DecisionTreeClassifier(random_state=0),
    }
    found = {}
    for name, costs in {"equal": None, "dear": {("ash", "elm"): 5}}.items():
        # With t = 0 the lowest cost wins, however fast the models are.
        result = separatrix.compare(*numbers(), models, costs, t=0, folds=3, repeats=2, seed=1)
        found[name] = {
            "table": columns(result.table, "model cost se accuracy balanced_accuracy"),
            "lowest": result.table.set_index("model")["cost"][result.choice],
            "confusion": result.confusion["tree"].to_numpy().tolist(),
            "band": result.band,
        }
    return found


def choose(command):
    results = [separatrix.choose(RESULTS, *rule) for rule in [(), (0,), (1.65, 0.05)]]
    return [[each.choice, each.t, each.max_cost, columns(each.table, "model outcome")] for each in results]


def explain(command):
    why = separatrix.explain(*numbers(), ("ash", "elm"), "standard")
    rows, chance = why.rows().sort_index(), why.chance()
    return {
        "hardest": list(separatrix.explain(*load_iris(return_X_y=True)).pair),
        "rows": columns(rows) | {"index": list(rows.index)},
        "features": columns(why.features()),
        "view": columns(why.view(["height", "noise"])),
        "spread": columns(why.spread(repeats=3)),
        "curve": columns(why.curve(repeats=1)),
        "chance": {"p_values": chance.p_values, "real": chance.real},
        "what_if": columns(why.what_if(within={"height": (-1, 2)}, features=["height", "width"])),
        "search": columns(why.search()),
        "subproblems": columns(why.subproblems(depth=1).drop(columns="rule")),
    }


def the_command(command):
    def table(words):
        status, printed = command(*words.split(), "--format", "csv")
        found = pd.read_csv(io.StringIO(printed))
        return {"status": status, "header": list(found), "columns": columns(found)}

    status, printed = command(
        "measure", "untidy.csv", "absent.csv", "--label=kind", "--jobs=1", "--format=json"
    )
    document = json.loads(printed)
    measured, failed = document["files"]
    ruled = table("compare results.csv --results")["columns"]
    return {
        "csv": table("measure plants.csv"),
        "scaled csv": table("measure plants.csv --scale range --max-rows 30 --measures F1,N1"),
        "json": {
            "status": status,
            "format": [document["format"], document["version"]],
            "settings": document["settings"],
            "measured": {name: measured[name] for name in ("file", "class_counts", "pairs")},
            "notices": {each["code"]: dict.fromkeys(each, True) for each in measured["notices"]},
            "failed": dict.fromkeys(failed, True),
        },
        "rule": {name: ruled[name] for name in ("model", "cost", "se", "outcome")},
        "rule as json": json.loads(command("compare", "results.csv", "--results", "--format=json")[1])[
            "choice"
        ],
        "reference": table("reference show")["header"],
        "report": [command("report", "plants.csv", "--output=r.html")[0], Path("r.html").exists()],
        "misuse": command("measure", "plants.csv", "--scale", "other")[0],
    }


PARTS = (read, measure, reference, forecast, compare, choose, explain, the_command)


def values(part, command):
    """Runs in an empty folder. `command(*words)` gives the exit status and output of `separatrix`."""
    write_files()
    return json.loads(json.dumps(part(command), default=lambda array: array.tolist()))
