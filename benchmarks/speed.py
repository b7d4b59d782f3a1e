"""Print the speed and memory targets with measured figures. The exit status is 1 if one is missed."""

import argparse
import itertools
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
from speed_data import HARD_SHAPES, gaussians, small_integers
from speed_timing import HERE, best_seconds, peak_bytes, peer_python, peer_seconds, query, twelve

import separatrix

# Each group yields rows of: the work, the target, what was measured, whether the target is met.


def against_query(work, maker, features, most, options):
    X, y = maker(40_000, features)
    X, y, new = X[:20_000], y[:20_000], X[20_000:]
    ours, theirs = best_seconds(lambda: twelve(X, y), lambda: query(X, new), repeats=options.repeats)
    measured = f"{ours / theirs:.2f} × ({ours:.2f} s against {theirs:.2f} s)"
    return work, f"at most {most} × one query", measured, ours <= most * theirs


def queries(options):
    yield against_query("20,000 × 20", gaussians, 20, 1.5, options)
    yield against_query("20,000 × 100", gaussians, 100, 2, options)


def shapes(options):
    for (name, maker), features in itertools.product(HARD_SHAPES.items(), (20, 100)):
        yield against_query(f"20,000 × {features}, {name}", maker, features, 3, options)


def against_peer(work, peer, problems, least, options):
    (ours,) = best_seconds(lambda: [twelve(X, y) for X, y in problems], repeats=options.repeats)
    theirs = peer_seconds(peer, problems)
    measured = f"{theirs / ours:.0f} × ({ours:.2f} s against {theirs:.0f} s)"
    return f"{work}, against {peer}", f"at least {least} × faster", measured, theirs >= least * ours


def peers(options):
    for peer in ("problexity", "pymfe"):
        yield against_peer("8,000 × 20", peer, [gaussians(8000, 20)], 100, options)


def letter(options):
    if not options.letter.is_file():
        yield "letter, against problexity", "at least 50 × faster", "not run: give --letter FILE", False
        return
    data = separatrix.read(options.letter)
    X, y = data.X.to_numpy(dtype=float), data.y.to_numpy(dtype=str)
    pairs = np.random.default_rng(0).permutation(list(itertools.combinations(np.unique(y), 2)))
    problems = [(X[np.isin(y, pair)], y[np.isin(y, pair)] == pair[1]) for pair in pairs[: options.pairs]]
    work = f"letter, {len(problems)} of {len(pairs)} pairs"
    work, target, measured, met = against_peer(work, "problexity", problems, 50, options)
    (whole,) = best_seconds(lambda: twelve(X, y), repeats=1)
    yield work, target, f"{measured}; our {len(pairs)} in one call take {whole:.1f} s", met


def memory(options):
    for rows, features in [(100_000, 20), (200, 20_000)]:
        peak = peak_bytes(rows, features)
        yield (
            f"{rows:,} × {features:,}",
            "under 1 GB for the whole process",
            f"{peak / 1e9:.2f} GB",
            peak < 1e9,
        )


def growth(options):
    few, many = gaussians(20_000, 3), gaussians(200_000, 3)
    short, long = best_seconds(lambda: twelve(*few), lambda: twelve(*many), repeats=options.repeats)
    measured = f"{long / short:.1f} × ({short:.2f} s to {long:.2f} s)"
    yield "3 features, from 20,000 to 200,000 rows", "at most 25 × the time", measured, long <= 25 * short


def threads(options):
    X, y = gaussians(20_000, 20)
    same = twelve(X, y, 1).equals(twelve(X, y, 2))
    one, two = best_seconds(lambda: twelve(X, y, 1), lambda: twelve(X, y, 2), repeats=2 * options.repeats)
    measured = (
        f"{one / two:.2f} × ({one:.2f} s to {two:.2f} s), {'identical' if same else 'DIFFERENT'} values"
    )
    target = "at least 1.6 × faster, identical values"
    yield "Two threads against one, 20,000 × 20", target, measured, same and one >= 1.6 * two


GROUPS = {group.__name__: group for group in (queries, shapes, peers, letter, memory, growth, threads)}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*GROUPS, "survey"]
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
    stack = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", "scikit-learn"))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {stack}\n")
    X, y = small_integers(2000, 3)
    twelve(X, y), twelve(*gaussians(2000, 3)), query(X, X)  # warms both sides
    print("| Work | Target | Measured | |\n|---|---|---|---|")
    missed = False
    for group in (group for name, group in GROUPS.items() if name in options.groups):
        for *cells, met in group(options):
            print(f"| {' | '.join(cells)} | {'met' if met else '**missed**'} |", flush=True)
            missed |= not met
    if "survey" in options.groups:
        print(flush=True)
        missed |= bool(subprocess.call([sys.executable, HERE / "survey_speed.py", "--peers", peer_python()]))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
