"""The targets for text: `python benchmarks/text.py FILE [--embedding MODEL]`, with the Banking77 test set.

Times are processor seconds on one thread. The exit status is 1 if a target is missed.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import separatrix
from separatrix.core.base.threads import thread_budget

MANY = 100_000


def timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def error_of(found):
    return found.scores.loc["error", "value"]


def plain_error(texts, y):
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10, max_iter=1000))
    return 1 - cross_val_score(model, texts, y, cv=StratifiedKFold(5, shuffle=True, random_state=0)).mean()


def gigabytes_for_many(texts, y):
    """Each text is one of the file's, with two of its words and a made-up one added."""
    rng, words = np.random.default_rng(0), np.array(" ".join(texts).split())
    rows, added = rng.integers(len(texts), size=MANY), rng.choice(words, (MANY, 2))
    many = [f"{texts[row]} {a} {b} {rng.integers(16**4):x}" for row, (a, b) in zip(rows, added, strict=True)]
    with thread_budget(1):
        separatrix.diagnose(many, y[rows]).suspects()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def figures(file, model, with_memory):
    data = separatrix.read(file)
    texts, y = data.text(data.texts[0]), data.y.to_numpy(dtype=str)
    separatrix.diagnose(texts[:120], y[:120])  # loads the libraries
    plain, plain_seconds = timed(lambda: plain_error(texts, y))
    found, seconds = timed(lambda: separatrix.diagnose(data))
    print(f"TF-IDF with logistic regression: error {plain:.3f} in {plain_seconds:.1f} s")
    yield "Error by words", error_of(found), 0.19
    yield f"Time of that diagnosis ({seconds:.1f} s), as a ratio", seconds / plain_seconds, 5
    yield f"Error with {model}", error_of(separatrix.diagnose(data, embedding=model)), 0.11
    if with_memory:
        with ProcessPoolExecutor(1, get_context("spawn")) as alone:
            peak = alone.submit(gigabytes_for_many, texts, y).result()
        yield f"Peak gigabytes for the diagnosis and suspects of {MANY:,} texts", peak, 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--embedding", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--no-memory", action="store_true", help="skip the run of 100,000 texts")
    given, missed = parser.parse_args(), False
    with thread_budget(1):
        for name, value, most in figures(given.file, given.embedding, not given.no_memory):
            print(f"{name}: {value:.3f} (at most {most}){', MISSED' * bool(value > most)}", flush=True)
            missed |= bool(value > most)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
