"""What measure() returns, and how it behaves while it works."""

import pickle
import re
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapes
from encoded import encode
from numba.core import caching
from threadpoolctl import threadpool_info

from separatrix import measure
from separatrix.core.base.threads import alongside, in_threads, thread_budget, thread_count
from separatrix.core.data.problem import make_problem
from separatrix.core.geometry.compiled import kernel
from separatrix.core.geometry.effort import expected_seconds
from separatrix.core.measures.catalogue import CATALOGUE, PAPER


def data(*sizes, features=3):
    X = np.random.default_rng(0).normal(size=(sum(sizes), features))
    return X, np.repeat(list("abcdef")[: len(sizes)], sizes)


def test_each_pair_is_measured_and_scaled_on_its_own_rows():
    X, y = data(20, 30, 1)
    profile = pickle.loads(pickle.dumps(measure(X, y, scale="range")))
    assert list(profile.pairs) == ["class_a", "class_b", "rows", "features", "separable", *PAPER]
    assert profile.pairs.iloc[:, :3].to_numpy().tolist() == [["a", "b", 50], ["a", "c", 21], ["b", "c", 31]]
    assert profile.class_counts == {"a": 20, "b": 30, "c": 1}
    pd.testing.assert_frame_equal(profile.pairs[:1], measure(X[:50], y[:50], scale="range").pairs)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_pair_among_many_has_exactly_the_values_that_it_has_alone(scale):
    X, y = data(30, 30, 30, 45)
    X, chosen = X.round(), {"scale": scale, "max_rows": 70, "seed": 2}
    for _, row in measure(X, y, **chosen).pairs.iterrows():
        rows = np.isin(y, row[["class_a", "class_b"]].tolist())
        assert measure(X[rows], y[rows], **chosen).pairs.iloc[0].tolist() == row.tolist()


@pytest.mark.parametrize("asked", [["N3", "F1"], "n3, f1", ("N3", "F1", "N3")])
def test_chosen_measures_have_the_values_they_have_among_all(asked):
    chosen = measure(*data(20, 30), asked).pairs.iloc[:, 5:]
    pd.testing.assert_frame_equal(chosen, measure(*data(20, 30)).pairs[["N3", "F1"]])


def test_a_row_limit_samples_only_the_larger_pairs_and_says_so():
    profile = measure(*data(300, 20, 30), max_rows=100)
    assert profile.pairs["rows"].tolist() == [100, 100, 50]
    (said,) = [notice.message for notice in profile.notices if notice.code == "sampled"]
    assert "a vs b and a vs c are" in said
    assert "sampled" not in [notice.code for notice in measure(*data(50, 50), max_rows=100).notices]


@pytest.mark.parametrize(
    ("sizes", "limit", "kept"), [((750, 250), 100, 25), ((999, 1), 10, 1), ((5, 5), 2, 1)]
)
def test_a_sample_is_stratified_and_keeps_both_classes(sizes, limit, kept):
    problem = make_problem(encode(*data(*sizes)), "a", "b", max_rows=limit)
    assert (len(set(problem.rows)), problem.in_b.sum()) == (limit, kept)


def test_a_sample_follows_the_seed():
    encoded = encode(*data(100, 100))
    first, again, other = (set(make_problem(encoded, "a", "b", "none", s, 50).rows) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("sizes", [(1500, 1500), (600, 600, 5, 5)])
def test_progress_rises_to_one_in_the_callers_thread(sizes):
    seen = []
    with thread_budget(2):
        measure(*data(*sizes), progress=lambda step, done: seen.append((step, done, threading.get_ident())))
    steps, shares, threads = zip(*seen, strict=True)
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares[-2] > 0.9
    assert np.diff(shares).min() > -1e-12
    assert len(set(steps)) > 5
    assert set(threads) == {threading.get_ident()}


def test_an_interrupt_ends_the_threads_and_restores_blas():
    def interrupt(step, done):
        if "neighbours" in step and (calls.append(done) or len(calls) == 2):
            raise KeyboardInterrupt

    calls, problem = [], data(4000, 4000, features=20)
    with thread_budget(2):
        before = threading.active_count(), threadpool_info()
        with pytest.raises(KeyboardInterrupt):
            measure(*problem, progress=interrupt)
        assert (threading.active_count(), threadpool_info()) == before


def test_work_alongside_ends_when_its_caller_is_interrupted():
    begun = threading.Event()

    def patient(progress):
        for _ in range(3000):
            begun.set()
            progress("Waiting", 0)
            time.sleep(0.01)

    with thread_budget(2), suppress(KeyboardInterrupt), alongside(patient) as work:
        begun.wait()
        raise KeyboardInterrupt
    assert isinstance(work.exception(), CancelledError)


def test_threads_do_not_start_threads_of_their_own():
    with thread_budget(3):
        assert (thread_count(), list(in_threads(lambda _: thread_count(), range(4)))) == (3, [1] * 4)


@pytest.mark.parametrize(("rows", "features"), [(6000, 3), (20, 6000)])
def test_no_square_matrix_is_made(rows, features):
    problem = shapes.gaussians(np.random.default_rng(0), rows, features)
    measure(*problem)  # loading the kernels takes memory of its own
    tracemalloc.start()
    try:
        measure(*problem)
        assert tracemalloc.get_traced_memory()[1] < 6000**2
    finally:
        tracemalloc.stop()


def test_kernels_work_with_nowhere_to_keep_them(monkeypatch):
    def refuse(self):
        raise PermissionError

    def double(value):
        return 2 * value

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    compiled = kernel(double)
    assert (compiled(2), compiled.stats.cache_path) == (4, None)


@pytest.mark.slow
def test_a_kept_kernel_is_rebuilt_when_a_file_that_it_inlines_changes(tmp_path):
    head = f"from {kernel.__module__} import kernel\n"
    outer = "from inner import LEVEL, inner\n@kernel\ndef outer():\n    return inner() + LEVEL\n"
    (tmp_path / "outer.py").write_text(head + outer, "utf-8")
    script = f"""
import sys
from pathlib import Path
sys.path.insert(0, {str(tmp_path)!r})
for result, level in [(1, 10), (1, 10), (2, 10), (2, 20)]:
    inner = f"LEVEL = {{level}}\\n@kernel\\ndef inner():\\n    return {{result}}\\n"
    Path(sys.path[0], "inner.py").write_text({head!r} + inner + "#" * (result + level))
    from outer import outer
    print(outer(), len(outer.stats.cache_hits))
    del sys.modules["outer"], sys.modules["inner"]
"""
    printed = subprocess.check_output([sys.executable, "-B", "-c", script], encoding="utf-8")
    assert printed.splitlines() == ["11 0", "11 1", "12 0", "22 0"]


def test_the_kernels_import_only_numbas_public_modules():
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parents[2].glob("core/**/*.py"))
    assert set(re.findall(r"(?:from|import) (numba[\w.]*)", sources)) == {"numba", "numba.extending"}


def test_expected_time_adds_over_pairs_and_grows_with_size():
    one = expected_seconds([20_000], 20)
    assert expected_seconds([20_000] * 3, 20) == pytest.approx(3 * one)
    assert (
        expected_seconds([20_000], 3) < one < expected_seconds([20_000], 100) < expected_seconds([10**5], 100)
    )


def test_the_manual_has_each_measure_as_the_catalogue_does():
    manual = (Path(__file__).parents[2] / "docs" / "measures.md").read_text(encoding="utf-8")
    for entry in map(CATALOGUE.get, PAPER):
        assert f"| {entry.name} | {entry.title} | {entry.meaning} |" in manual
        assert entry.formula in manual
