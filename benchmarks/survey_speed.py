"""The survey's 22 measures, or regression's twelve, against problexity's, in fresh processes on one thread.

    python benchmarks/survey_speed.py [--task regression] [--rows N] [--features 20] [--peers PYTHON]

PYTHON is an interpreter that has the packages of speed_peers.txt. A missed target exits with 1.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from speed_data import gaussians, wavy_target

# The data, its rows by default, the number of measures, and the least ratio.
TASKS = {"classification": (gaussians, 4000, 22, 10), "regression": (wavy_target, 5000, 12, 50)}
PEERS = Path(__file__).parents[1] / ".venv-peers" / "bin" / "python"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def with_separatrix(X, y, task):
    import separatrix

    if task == "regression":
        return separatrix.measure(X, y, task=task).summary.filter(like="regression_").iloc[0].tolist()
    return separatrix.measure(X, y, "survey").pairs.filter(like="survey_").iloc[0].tolist()


def with_problexity(X, y, task):
    import problexity

    labels = y if task == "regression" else y.astype(int)
    return problexity.ComplexityCalculator(mode=task).fit(X, labels).complexity


TOOLS = {"separatrix": with_separatrix, "problexity": with_problexity}


def processor_seconds(tool, task, rows, features):
    """A small problem first pays for imports and compiling."""
    make, _, measures, _ = TASKS[task]
    TOOLS[tool](*make(300, features), task)
    X, y = make(rows, features)
    start = time.process_time()
    values = TOOLS[tool](X, y, task)
    assert len(values) == measures
    return time.process_time() - start


def in_process(python, tool, task, rows, features):
    command = [python, __file__, "--only", tool, f"--task={task}", f"--rows={rows}", f"--features={features}"]
    return float(subprocess.check_output(command, env=os.environ | ONE_THREAD))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=TASKS, default="classification")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--features", type=int, default=20)
    parser.add_argument("--peers", type=Path, default=PEERS)
    parser.add_argument("--only", choices=TOOLS, help="print this tool's seconds alone")
    asked = parser.parse_args()
    _, usual_rows, _, target = TASKS[asked.task]
    asked.rows = asked.rows or usual_rows
    if asked.only:
        print(processor_seconds(asked.only, asked.task, asked.rows, asked.features))
        return 0
    if not asked.peers.exists():
        parser.error("problexity needs an environment of its own: run `make bench` once, or give --peers")
    ours = in_process(sys.executable, "separatrix", asked.task, asked.rows, asked.features)
    theirs = in_process(asked.peers, "problexity", asked.task, asked.rows, asked.features)
    print("| Data | Separatrix | problexity | Ratio | Target |\n|---|---|---|---|---|")
    size = f"{asked.rows:,} × {asked.features}"
    print(f"| {size} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f} | {target} |")
    return int(theirs / ours < target)


if __name__ == "__main__":
    sys.exit(main())
