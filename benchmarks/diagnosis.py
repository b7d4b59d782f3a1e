"""How right and how quick the diagnosis is on a folder of everyday tables.

FOLDER holds field.csv, which gives each table's label, subjects, leaks and reachable scores, and the tables
in field/. The part `labels` needs cleanlab: pip install -r benchmarks/diagnosis_peers.txt.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import diagnosis_race
import diagnosis_regression
import numpy as np
import own_model
import pandas as pd
import planted_leaks
import planted_shifts
import planted_ties
from sklearn.metrics import average_precision_score

import separatrix
from separatrix.core.diagnosis.study import Study

LARGE = """
import sys, time, numpy as np, pandas as pd, separatrix
separatrix.measure(np.random.default_rng(0).random((500, 20)), np.arange(500) % 2)
start = time.perf_counter()
if sys.argv[2] == "diagnose":
    separatrix.diagnose(sys.argv[1]).profile
else:
    data = separatrix.read(sys.argv[1])
    separatrix.measure(data.X, data.y, max_rows=50_000)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(time.perf_counter() - start, peak.split()[1])
"""


def tables(folder):
    for line in pd.read_csv(folder / "field.csv").fillna("").itertuples():
        yield line, folder / "field" / f"{line.name}.csv"


def without_traps(line, path):
    return separatrix.read(path, line.label, line.leaks.split(), group=line.group or False, time=False)


def scores(folder):
    """The miss from the listed scores, without the leaks and with the subjects named."""
    lines = []
    for line, path in tables(folder):
        found = separatrix.diagnose(without_traps(line, path)).scores
        lines.append({"table": line.name})
        for metric in ("error", "auc"):
            value, low, high, _ = found.loc[metric]
            listed = getattr(line, metric)
            # The listed scores have four digits.
            lines[-1] |= {
                f"{metric} miss": abs(value - listed),
                f"{metric} covered": low - 5e-5 <= listed <= high + 5e-5,
            }
    return pd.DataFrame(lines).set_index("table"), "mean"


def traps(folder):
    """The listed subjects and leaks, given only the label, in shuffled rows with the subjects renamed."""
    lines = []
    for line, path in tables(folder):
        if not (line.group or line.leaks):
            continue
        table = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"]).sample(frac=1, random_state=0)
        found = separatrix.diagnose(
            table.rename(columns={line.group: "v7"}), label=line.label, effort="quick"
        )
        raised = {each.code: each.columns for each in found.assessment.doubts if each.severity == "warning"}
        lines.append(
            {
                "table": line.name,
                "subjects found": raised.get("repeated-subjects") == ["v7"]
                if line.auc_shuffled - line.auc > 0.05
                else None,
                "leaks named": set(raised.get("possible-leak", [])) == set(line.leaks.split())
                if line.leaks
                else None,
            }
        )
        if raised:
            print(line.name, raised, file=sys.stderr)
    return pd.DataFrame(lines).set_index("table").astype(float), ["sum", "count"]


def sound_tables(folder):
    for line, path in tables(folder):
        if not (line.group or line.leaks):
            yield line, pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])


def warned(study):
    codes = [each.code for each in study.doubts if each.severity == "warning"]
    if codes:
        print(study.given.summary, codes, file=sys.stderr, flush=True)
    return bool(codes)


def checks(folder):
    """What the checks add to the default diagnosis, in cross-validations of default boosting, and alarms."""
    lines = {}
    for line, path in tables(folder):
        study = Study(data := separatrix.read(path, line.label))
        _ = study.runs.best(study.runs.given).scores
        theirs = diagnosis_race.timed(diagnosis_race.boosting, data.X, data.y)[1]
        is_warned, ours = diagnosis_race.timed(warned, study)
        is_sound = not (line.group or line.leaks)
        lines[line.name] = {"cost": ours / theirs, "false alarm": is_warned if is_sound else None}
        print(line.name, lines[line.name], file=sys.stderr, flush=True)
    return pd.DataFrame(lines).T.astype(float), ["median", "max", "sum", "count"]


def by_class(folder):
    """Warnings about the sound tables when they are sorted by their class."""
    lines = {}
    for line, table in sound_tables(folder):
        data = separatrix.read(table.sort_values(line.label, kind="stable", ignore_index=True), line.label)
        lines[line.name] = {"false alarm": warned(Study(data, effort="quick"))}
    return pd.DataFrame(lines).T.astype(float), ["sum", "count"]


def leaks(folder):
    """Whether each planted leak is named, and whether an honest column raises an alarm."""
    lines = {line.name: planted_leaks.caught(table, line.label) for line, table in sound_tables(folder)}
    return pd.DataFrame(lines).T.astype(float), ["sum", "count"]


def gate(folder):
    """Warnings about a random fifth of each sound table as the test set, as it is and with each fault."""
    lines = {line.name: planted_shifts.caught(table, line.label) for line, table in sound_tables(folder)}
    return pd.DataFrame(lines).T.astype(float), ["sum", "count"]


def curve(folder):
    """The forecast from a random half of each table of 400 rows or more, against the whole table's error."""
    lines = []
    for line, path in tables(folder):
        if line.rows < 400:
            continue
        data = without_traps(line, path)
        units = pd.factorize(data.beside[line.group])[0] if line.group else np.arange(len(data.y))
        in_half = (np.random.default_rng(0).permutation(units.max() + 1) % 2 == 0)[units]
        truth = separatrix.diagnose(data).scores["value"]["error"]
        for rows in (in_half, ~in_half):
            now, ahead = (each for _, each in separatrix.diagnose(data.take(rows)).curve().tail(2).iterrows())
            lines.append(
                {
                    "table": line.name,
                    "forecast miss": abs(ahead["error"] - truth),
                    "no change miss": abs(now["error"] - truth),
                    "forecast bias": ahead["error"] - truth,
                    "no change bias": now["error"] - truth,
                    "covered": ahead["low"] <= truth <= ahead["high"],
                }
            )
    return pd.DataFrame(lines).groupby("table", sort=False).mean(), "mean"


def labels(folder):
    """Average precision in finding 5% of labels that were flipped at random."""
    from cleanlab.rank import get_label_quality_scores

    lines = []
    for line, path in tables(folder):
        data = without_traps(line, path)
        rng, (y, classes) = np.random.default_rng(0), pd.factorize(data.y)
        flipped = rng.permutation(len(y)) < 0.05 * len(y)
        y[flipped] = (y[flipped] + rng.integers(1, len(classes), flipped.sum())) % len(classes)
        # Both sides split by row, as cleanlab does.
        ours = (
            separatrix.diagnose(data.X, y, groups=False, time=False)
            .suspects()["doubt"]
            .sort_index()
            .fillna(0)
        )
        theirs = -get_label_quality_scores(y, diagnosis_race.boosting(data.X, y))
        precisions = [average_precision_score(flipped, doubt) for doubt in (ours, theirs)]
        in_top = [flipped[np.argsort(-np.asarray(doubt))[: flipped.sum()]].sum() for doubt in (ours, theirs)]
        lines.append([line.name, *precisions, precisions[0] - precisions[1], *in_top])
    columns = ["table", "ours", "cleanlab", "lead", "ours in top", "cleanlab in top"]
    return pd.DataFrame(lines, columns=columns).set_index("table"), "mean"


def large(folder):
    """A file of a million rows × 20, against reading it and measuring the same sample of 50,000 rows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000_000, 20)).round(4)
    table = pd.DataFrame(X).add_prefix("x").assign(label=X[:, 0] + X[:, 1] ** 2 + rng.normal(size=len(X)) > 1)
    lines = {}
    with tempfile.TemporaryDirectory() as scratch:
        table.to_csv(path := Path(scratch, "large.csv"), index=False)
        for work in ("measure", "diagnose"):
            taken, kilobytes = subprocess.check_output([sys.executable, "-c", LARGE, path, work]).split()
            lines[work] = {"seconds": float(taken), "GB": int(kilobytes) * 1024 / 1e9}
    return pd.DataFrame(lines).T, None


PARTS = {
    part.__name__: part
    for part in (
        scores,
        traps,
        by_class,
        checks,
        leaks,
        planted_ties.ties,
        gate,
        curve,
        labels,
        large,
        *diagnosis_race.PARTS,
    )
}
PARTS |= {part.__name__: part for part in diagnosis_regression.PARTS}
PARTS |= own_model.parts(lambda folder: ((line, without_traps(line, path)) for line, path in tables(folder)))

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.only:
        table, summary = PARTS[name](arguments.folder)
        print(f"\n{PARTS[name].__doc__}\n{table.round(4).to_string()}", flush=True)
        if summary:
            print(table.agg(summary).round(4).to_string(), flush=True)
