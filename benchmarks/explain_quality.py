"""How well the explanations do on cases whose answer is known: python benchmarks/explain_quality.py FOLDER

FOLDER holds colon.csv and GAMETES_2way.tsv.gz.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score

import separatrix
from separatrix.core.data.problem import problem_from
from separatrix.core.explain.chance import SHUFFLES, SIGNIFICANT, shuffled_labels, significance, statistics
from separatrix.core.geometry.geometry import Geometry

FLIP_SEEDS, NOISE_SETS, SEARCH_SEEDS = 30, 1_000, 5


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
        found = [significance(statistics(Geometry(p), shuffled_labels(p, SHUFFLES)))[0] for p in problems]
        print(f"{NOISE_SETS:,} sets of {kind} noise: {np.mean(np.less(found, SIGNIFICANT)):.1%} below 0.05")


def twin(folder: Path) -> None:
    data = separatrix.read(folder / "colon.csv")
    chance = separatrix.explain(data.X, data.y).chance()
    print(f"colon: separable {chance.real['separable']}, twin {chance.twin['separable']}, p {chance.p_value}")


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
    twin(Path(sys.argv[1]))
    search(Path(sys.argv[1]))
