"""Made-up tables whose difficulty, or whose trap, is known. The label is the column `class`."""

import numpy as np
import pandas as pd


def named(X, y):
    return (
        pd.DataFrame(X)
        .add_prefix("x")
        .assign(**{"class": np.array(list("abcdefghijkl"))[np.asarray(y, int)]})
    )


def clouds(gap, sizes=(200, 200), features=3, seed=0):
    """Gaussian classes, one step of `gap` apart along the diagonal of x0 and x1."""
    y = np.repeat(range(len(sizes)), sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), features))
    X[:, :2] += y[:, None] * gap / 2**0.5
    return named(X, y)


def ring(rows=400, features=2, seed=0):
    X = np.random.default_rng(seed).normal(size=(rows, features))
    return named(X, np.hypot(X[:, 0], X[:, 1]) > 1.18)


def visits(subjects=60, each=8, seed=0):
    """A subject's rows are alike and share a label that says nothing about any other subject."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(subjects), each))
    X = rng.normal(size=(subjects, 4))[who] + rng.normal(size=(len(who), 4)) / 6
    return named(X, who % 2).assign(tag=[f"k{number * 7919 % 1000}" for number in who])


def drifting(rows=600, seed=0):
    """The rule turns as time passes, and x2 tells the season."""
    rng = np.random.default_rng(seed)
    time, X = np.linspace(0, 1, rows), rng.normal(size=(rows, 3))
    X[:, 2] = time + rng.normal(size=rows) / 50
    y = X[:, 0] * np.cos(9 * time) + X[:, 1] * np.sin(9 * time) > 0
    days = pd.date_range("2020-01-01", periods=rows).strftime("%Y-%m-%d")
    return named(X, y).assign(seen=days).sample(frac=1, random_state=seed).reset_index(drop=True)


def finding(found, code):
    return next((each for each in found.findings if each.code == code), None)
