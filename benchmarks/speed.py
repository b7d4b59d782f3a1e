"""Print the speed and memory figures of docs/speed.md as Markdown tables."""

import argparse
import itertools
import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
from speed_data import HARD_SHAPES, gaussians, many_classes, small_integers
from speed_timing import (
    HERE,
    best_seconds,
    blas_kernels,
    peak_bytes,
    peer_python,
    peer_seconds,
    product,
    query,
    twelve,
)

import separatrix

# Some machines set these for old builds of OpenBLAS. They keep a current one from its best kernel.
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")

# Each group yields the rows of a table.


def against_query(name, X, y, options):
    new = X + np.random.default_rng(1).normal(size=X.shape) * X.std(axis=0)
    works = lambda: twelve(X, y), lambda: query(X, new), lambda: product(X)
    ours, theirs, floor = best_seconds(*works, repeats=options.repeats, clock=time.process_time)
    size = f"{len(X):,} × {X.shape[1]}"
    return name, size, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}", f"{floor:.2f} s"


def queries(options):
    for features in (20, 100):
        yield against_query("Two Gaussians", *gaussians(20_000, features), options)


def shapes(options):
    for (name, maker), features in itertools.product(HARD_SHAPES.items(), (20, 100)):
        yield against_query(name, *maker(20_000, features), options)


def embeddings(options):
    """The shapes that text and images bring: many features, many classes, or both."""
    for features in (384, 768):
        yield against_query("Two Gaussians", *gaussians(10_000, features), options)
    if letters := read_letter(options):
        yield against_query("The UCI letter set, 325 pairs", *letters, options)
    for rows, features, classes in [(10_000, 20, 100), (3080, 384, 77)]:
        name = f"{classes} Gaussians, {classes * (classes - 1) // 2:,} pairs"
        yield against_query(name, *many_classes(rows, features, classes), options)


def read_letter(options):
    if not options.letter.is_file():
        print("The letter set is left out: name it with --letter FILE.", file=sys.stderr)
        return None
    data = separatrix.read(options.letter)
    return data.X.to_numpy(dtype=float), data.y.to_numpy(dtype=str)


def against_peer(work, peer, problems, options):
    (ours,) = best_seconds(lambda: [twelve(X, y) for X, y in problems], repeats=options.repeats)
    theirs = peer_seconds(peer, problems)
    return work, peer, f"{ours:.2f} s", f"{theirs:.0f} s", f"{theirs / ours:.0f}"


def peers(options):
    for peer in ("problexity", "pymfe"):
        yield against_peer("8,000 × 20", peer, [gaussians(8000, 20)], options)


def letter(options):
    if letters := read_letter(options):
        X, y = letters
        pairs = np.random.default_rng(0).permutation(list(itertools.combinations(np.unique(y), 2)))
        problems = [(X[np.isin(y, pair)], y[np.isin(y, pair)] == pair[1]) for pair in pairs[: options.pairs]]
        yield against_peer(f"{len(problems)} pairs of the UCI letter set", "problexity", problems, options)


def memory(options):
    for rows, features in [(100_000, 20), (200, 20_000)]:
        yield f"Peak memory, {rows:,} × {features:,}", f"{peak_bytes(rows, features) / 1e9:.2f} GB"


def growth(options):
    few, many = gaussians(20_000, 3), gaussians(200_000, 3)
    short, long = best_seconds(lambda: twelve(*few), lambda: twelve(*many), repeats=options.repeats)
    measured = f"{long / short:.1f} times as long ({short:.2f} s to {long:.2f} s)"
    yield "Ten times the rows (20,000 to 200,000), with 3 features", measured


def threads(options):
    X, y = gaussians(20_000, 20)
    values = "identical" if twelve(X, y, 1).equals(twelve(X, y, 2)) else "DIFFERENT"
    one, two = best_seconds(lambda: twelve(X, y, 1), lambda: twelve(X, y, 2), repeats=2 * options.repeats)
    measured = f"{one / two:.2f} times as fast ({one:.2f} s to {two:.2f} s), with {values} values"
    yield "Two threads instead of one, 20,000 × 20", measured


TABLES = {
    ("Data", "Size", "Twelve measures", "One query", "Ratio", "Bare product"): (queries, shapes, embeddings),
    ("Data", "Other package", "Separatrix", "The other", "Times faster"): (peers, letter),
    ("Other work", "Result"): (growth, threads, memory),
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [group.__name__ for groups in TABLES.values() for group in groups] + ["survey"]
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(names)} (default: all)")
    parser.add_argument("--repeats", type=int, default=2, help="runs of which the shortest counts")
    parser.add_argument("--letter", type=Path, default=HERE.parents[1] / "shared" / "uci" / "letter.arff")
    parser.add_argument("--pairs", type=int, default=20, help="how many of letter's 325 pairs to time")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(names):
        parser.error(f"there is no group {unknown.pop()!r}")
    options.groups = options.groups or names
    return options


def main():
    options = parse_options()
    if any(name in os.environ for name in BLAS_OVERRIDES):  # read when NumPy loads, so start anew
        environment = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
        return subprocess.call([sys.executable, *sys.argv], env=environment)
    for X, y in [small_integers(3000, 3), gaussians(3000, 200), many_classes(300, 3, 3)]:
        twelve(X, y), query(X, X)  # warms both sides
    stack = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", "scikit-learn"))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {stack}")
    print(f"BLAS kernel: {blas_kernels()}")
    for header, groups in TABLES.items():
        if chosen := [group for group in groups if group.__name__ in options.groups]:
            print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
            for cells in itertools.chain.from_iterable(group(options) for group in chosen):
                print(f"| {' | '.join(cells)} |", flush=True)
    if "survey" not in options.groups:
        return 0
    print(flush=True)
    command = [sys.executable, HERE / "survey_speed.py", "--peers", peer_python(), "--task"]
    return max(subprocess.call([*command, task]) for task in ("classification", "regression"))


if __name__ == "__main__":
    sys.exit(main())
