"""Compiles the kernels, so that the test workers and their servers do not each do it."""

import numpy as np

import separatrix

if __name__ == "__main__":
    random = np.random.default_rng(0)
    # Small, tall and wide tables take different searches, and whole numbers bring ties.
    for rows, features, measures in [(60, 3, "all"), (6000, 2, "paper"), (2100, 60, "paper")]:
        X, y = random.normal(size=(rows, features)), np.arange(rows) % 2
        separatrix.measure(X, y, measures)
        separatrix.measure(X.round(), y, measures)
        separatrix.measure(X.round(), X[:, 0], task="regression")
