"""How well the explanations do on cases whose answer is known: python benchmarks/explain_quality.py FOLDER

FOLDER holds colon.csv and GAMETES_2way.tsv.gz.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score

import separatrix
from separatrix.core.data.problem import Problem, problem_from
from separatrix.core.data.roles import Roles
from separatrix.core.engine.chance import SIGNIFICANT
from separatrix.core.explain.chance import SHUFFLES, shuffled_labels, significance, statistics
from separatrix.core.geometry.geometry import Geometry

FLIP_SEEDS, NOISE_SETS, WALKS, SEARCH_SEEDS = 30, 1_000, 400, 5


def wrong_labels() -> None:
    X, y = load_breast_cancer(return_X_y=True)
    scores = []
    for seed in range(FLIP_SEEDS):
        flipped = np.random.default_rng(seed).permutation(len(y)) < round(0.05 * len(y))
        rows = separatrix.explain(X, y ^ flipped, seed=seed).rows()
        scores.append(roc_auc_score(flipped[rows.index], rows["hardness"]))
    print(f"wdbc, 5% flipped, {FLIP_SEEDS} seeds: mean AUC {np.mean(scores):.3f}, least {min(scores):.3f}")


def false_alarms() -> None:
    rng = np.random.default_rng(0)
    kinds = {"uniform": lambda: rng.random((60, 4)), "three-valued": lambda: rng.integers(0, 3, (60, 2))}
    for kind, draw in kinds.items():
        problems = (problem_from(draw(), np.arange(60) < 25) for _ in range(NOISE_SETS))
        print(f"{NOISE_SETS:,} sets of {kind} noise: {rejected(problems)}")


def random_walks() -> None:
    rng = np.random.default_rng(0)

    def walk(noise: float, effect: float) -> Problem:
        walks = rng.normal(size=(300, 4)).cumsum(axis=0)
        walks /= walks.std(axis=0)
        level = walks[:, 0] + rng.normal(0, noise, 300)
        in_b = level > np.median(level)
        problem = problem_from(walks[:, 1:] + effect * in_b[:, None], in_b)
        return replace(problem, roles=Roles(time=problem.rows.astype(float)))

    for noise, effect in ((0, 0), (0.7, 0), (0, 1)):
        found = rejected(walk(noise, effect) for _ in range(WALKS))
        print(f"{WALKS} random walks, noise {noise} in the label, effect {effect}: {found}")


def rejected(problems: Iterable[Problem]) -> str:
    found = pd.DataFrame(
        significance(statistics(Geometry(p), shuffled_labels(p, SHUFFLES))) for p in problems
    )
    return ", ".join(f"{name} {share:.1%}" for name, share in (found < SIGNIFICANT).mean().items())


def twin(folder: Path) -> None:
    data = separatrix.read(folder / "colon.csv")
    chance = separatrix.explain(data.X, data.y).chance()
    print(f"colon: separable {chance.real['separable']}, twin {chance.twin['separable']}, {chance.p_values}")


def search(folder: Path) -> None:
    data = separatrix.read(folder / "GAMETES_2way.tsv.gz")
    for seed in range(SEARCH_SEEDS):
        found = separatrix.explain(data.X, data.y, seed=seed).search()
        chosen = found[found["chosen"]].iloc[0]
        errors = f"{chosen['held_out_error']:.1%} against {found['held_out_error'].iloc[-1]:.1%} with all"
        print(f"GAMETES, seed {seed}: {sorted(chosen['features'])}, held-out error {errors}")


if __name__ == "__main__":
    wrong_labels()
    false_alarms()
    random_walks()
    twin(Path(sys.argv[1]))
    search(Path(sys.argv[1]))
