"""A user's program, written against release 0.2.0. It must go on finding the names and types recorded.

Scores improve from release to release, so it notes a table's columns and their kinds, and no model's values.
"""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from released.program import columns, numbers, plants

import separatrix

FINDING = "code severity message advice anchor"


def kinds(table, names=None):
    """Of each column: b for a truth value, i for a whole number, f for a fraction and O for any other."""
    return {name: table[name].dtype.kind for name in (names.split() if names else table)}


def scores(found):
    return {name: kinds(found.scores.loc[[name]]) for name in found.scores.index}


def types(thing, names):
    return {name: type(getattr(thing, name)).__name__ for name in names.split()}


def warned(found, code):
    [finding] = (each for each in found.findings if each.code == code)
    return {"severity": finding.severity, "columns": list(finding.columns), "types": types(finding, FINDING)}


def has(found, code):
    return code in [each.code for each in found.findings]


def visits():
    """Thirty people with five visits each, whose label says nothing about them."""
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.normal(size=(30, 4)), columns=list("uvwx"))
    table = (people.loc[people.index.repeat(5)] + random.normal(0, 0.02, (150, 4))).round(3)
    return table.assign(
        person=[f"p{at}" for at in table.index], state=np.array(["ill", "well"])[table.index % 2]
    )


def answers(command):
    found = separatrix.diagnose("plants.csv", label="kind", seed=1)
    curve, suspects, lines = found.curve(), found.suspects(), found.representations()
    found.save("report.html")
    return {
        "types": types(found, "headline scores findings"),
        "scores": scores(found),
        "guess": found.scores.loc["error", "guess"],
        "profile": columns(found.profile.pairs),
        "curve": kinds(curve, "rows error low high measured"),
        "forecast": [curve["rows"].iloc[-1], curve["measured"].iloc[-1]],
        "suspects": kinds(suspects, "label suggested doubt likely_wrong row friend enemy boundary"),
        "suspects' index": sorted(suspects.index),
        "representations": {name: kinds(lines.loc[[name]]) for name in ("as given", "standardised")},
        "method": type(lines.attrs["method"]).__name__,
        "similar": [len(found.similar()), kinds(found.similar())],
        "first_to_try": type(found.first_to_try()).__name__,
        "report": Path("report.html").read_text("utf-8").lower().startswith("<!doctype html>"),
    }


def ways_in(command):
    X, y = numbers()
    days = pd.date_range("2024-01-01", periods=len(y))
    texts = [f"the {kind} by gate {at} grows well this year" for at, kind in enumerate(y)]
    ways = {
        "frame": separatrix.diagnose(plants(), label="kind", metric="balanced_error"),
        "read": separatrix.diagnose(separatrix.read("untidy.csv", "kind")),
        "arrays": separatrix.diagnose(X.to_numpy(), y.to_numpy(), groups=np.arange(len(y)) // 2),
        "time": separatrix.diagnose(X, y, time=days),
        "test": separatrix.diagnose(X, y, test=(X + 0.01, y)),
        "texts": separatrix.diagnose(texts, y),
    }
    return {name: scores(found) for name, found in ways.items()}


def doubts(command):
    leaky = plants(300).query("kind != 'oak'")
    leaky = leaky.assign(felled=(leaky["kind"] == "ash") * 10 + leaky["noise"].to_numpy()[::-1] / 10)
    train, test = plants(150), pd.concat([plants(150).head(20), plants(60, seed=1)])
    shared = separatrix.diagnose(train, label="kind", test=test)
    moved = separatrix.diagnose(train, label="kind", test=plants(150, seed=1).eval("noise = noise + 5"))
    return {
        "subjects": warned(separatrix.diagnose(visits(), label="state"), "repeated-subjects"),
        "no subjects": has(separatrix.diagnose(visits(), label="state", group=False), "repeated-subjects"),
        "leak": warned(separatrix.diagnose(leaky, label="kind"), "possible-leak"),
        "trusted": has(separatrix.diagnose(leaky, label="kind", trust=["felled"]), "possible-leak"),
        "shared": [len(each.rows) for each in shared.findings if each.code == "shared-rows"],
        "shift": warned(moved, "shift"),
    }


def summaries(command):
    status, printed = command("measure", "plants.csv", "--summary", "--format=csv")
    return {
        "library": columns(separatrix.measure(separatrix.read("plants.csv")).summary),
        "command": [status, columns(pd.read_csv(io.StringIO(printed)))],
        "sources": kinds(separatrix.reference(by="source")),
    }


def shape(value):
    """JSON with each value replaced by the name of its type, and each list by its first item."""
    if isinstance(value, dict):
        return {name: shape(each) for name, each in value.items() if each is not None}
    return list(map(shape, value[:1])) if isinstance(value, list) else type(value).__name__


def diagnose_command(command):
    visits().to_csv("visits.csv", index=False)
    plants(30, seed=1).to_csv("later.csv", index=False)
    words = ("diagnose", "plants.csv", "--label=kind", "--test=later.csv", "--curve", "--representations")
    status, printed = command(*words, "--format=json", "--suspects=suspects.csv")
    document = json.loads(printed)
    row = pd.read_csv(io.StringIO(command(*words, "--format=csv")[1]))
    doubted, printed = command("diagnose", "visits.csv", "--label=state", "--strict", "--format=json")
    [visited] = json.loads(printed)["files"]
    [subjects] = (each for each in visited["findings"] if each["code"] == "repeated-subjects")
    return {
        "status": [status, doubted],
        "format": [document["format"], document["version"]],
        "settings": list(map(document["settings"].get, ["seed", "metric", "curve", "embedding"])),
        "json": shape(document["files"][0] | {"findings": [subjects], "shuffled": visited["shuffled"]}),
        "roles": visited["roles"],
        "csv": dict.fromkeys(row, True),
        "facts": columns(row, "separatrix_format format_version file metric rows features classes label"),
        "suspects": kinds(pd.read_csv("suspects.csv")),
    }


PARTS = (answers, ways_in, doubts, summaries, diagnose_command)
