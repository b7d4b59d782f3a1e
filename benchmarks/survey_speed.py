"""The survey's 22 measures against problexity's, each tool in a fresh process on one thread.

    python benchmarks/survey_speed.py [--rows 4000] [--features 20] [--peers PYTHON]

PYTHON is an interpreter that has the packages of speed_peers.txt. A missed target exits with 1.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from speed_data import gaussians

TARGET = 10
PEERS = Path(__file__).parents[1] / ".venv-peers" / "bin" / "python"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def with_separatrix(X, y):
    import separatrix

    return separatrix.measure(X, y, "survey").pairs.filter(like="survey_").iloc[0].tolist()


def with_problexity(X, y):
    import problexity

    return problexity.ComplexityCalculator().fit(X, y.astype(int)).complexity


TOOLS = {"separatrix": with_separatrix, "problexity": with_problexity}


def processor_seconds(tool, rows, features):
    """A small problem first pays for imports and compiling."""
    TOOLS[tool](*gaussians(300, features))
    X, y = gaussians(rows, features)
    start = time.process_time()
    values = TOOLS[tool](X, y)
    assert len(values) == 22
    return time.process_time() - start


def in_process(python, tool, rows, features):
    command = [python, __file__, "--only", tool, "--rows", str(rows), "--features", str(features)]
    return float(subprocess.check_output(command, env=os.environ | ONE_THREAD))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=4000)
    parser.add_argument("--features", type=int, default=20)
    parser.add_argument("--peers", type=Path, default=PEERS)
    parser.add_argument("--only", choices=TOOLS, help="print this tool's seconds alone")
    asked = parser.parse_args()
    if asked.only:
        print(processor_seconds(asked.only, asked.rows, asked.features))
        return 0
    if not asked.peers.exists():
        parser.error("problexity needs an environment of its own: run `make bench` once, or give --peers")
    ours = in_process(sys.executable, "separatrix", asked.rows, asked.features)
    theirs = in_process(asked.peers, "problexity", asked.rows, asked.features)
    print("| Data | Separatrix | problexity | Ratio | Target |\n|---|---|---|---|---|")
    size = f"{asked.rows:,} × {asked.features}"
    print(f"| {size} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.1f} | {TARGET} |")
    return int(theirs / ours < TARGET)


if __name__ == "__main__":
    sys.exit(main())
