import contextlib
import os
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading_tables import WRITERS, as_libsvm, assert_holds, read, sample

from separatrix import InputError

NUMBERS = st.floats(-1e9, 1e9).map(lambda x: round(x, 5)) | st.integers(-5, 5).map(float)
WORDS = ["red", "dark blue", "a,b", "x;y", 'say "hi"', "it's", "Ünï", "日本", "=cmd", "<b>", "50% off", "{z}"]
MUTATIONS = int(os.environ.get("SEPARATRIX_MUTATIONS", "30"))
SPLINTERS = [
    b"",
    b"\n",
    b'"',
    b"'",
    b",",
    b"\t",
    b" ",
    b"\0",
    b"\xff",
    b"{",
    b"}",
    b"\\",
    b"@",
    b"?",
    b":",
    b"9" * 400,
]


@st.composite
def tables(draw, plain=False):
    rows = draw(st.integers(6, 14))

    def cells(strategy):
        return draw(st.lists(strategy, min_size=rows - 2, max_size=rows - 2))

    def words():
        some = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=3, unique=True))
        return [*some[:2], *cells(st.sampled_from(some))]

    numbers = NUMBERS if plain else NUMBERS | st.just(np.nan)
    columns = {f"v{at}": [0.25, *cells(numbers), -1.5] for at in range(draw(st.integers(1, 4)))}
    if plain:
        return pd.DataFrame(columns | {"class": np.resize(["-1", "+1", "2"], rows)})
    return pd.DataFrame(columns | {"a word": words(), "class": words()})


# What is compressed is the same text as with commas.
@pytest.mark.parametrize("name", [name for name in WRITERS if name not in ("gzip", "zip")])
@settings(max_examples=MUTATIONS // 6)
@given(frame=tables())
@pytest.mark.slow
def test_a_table_comes_back_from_every_format(name, frame):
    if name == "xlsx":
        frame = frame.replace("=cmd", "cmd")  # The writer would store it as a formula.
    data = read(WRITERS[name](frame))
    assert_holds(data, frame)
    assert list(data.X) == list(frame)[:-1]


@given(frame=tables(plain=True))
def test_a_table_comes_back_from_libsvm(frame):
    assert_holds(read(as_libsvm(frame)), frame)


def mutated(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        copied = content[chance.randrange(len(content) + 1) :][:20]
        rest = content[at + chance.choice([0, 0, 1, 1, 5, 40, len(content)]) :]
        content = content[:at] + chance.choice([*SPLINTERS, copied, chance.randbytes(1)]) + rest
    return content


@pytest.mark.parametrize("name", [*WRITERS, "libsvm"])
@pytest.mark.slow
def test_a_mutated_file_gives_a_result_or_a_clear_error(name):
    frame, chance = sample(8), random.Random(name)
    content = as_libsvm(frame.drop(columns="town")) if name == "libsvm" else WRITERS[name](frame)
    for _ in range(MUTATIONS):
        with contextlib.suppress(InputError):
            data = read(mutated(content, chance))
            assert len(data.X) == len(data.y) == len(data.row_numbers)
            assert data.y.nunique() >= 2
            assert not np.isinf(data.X.select_dtypes("number").to_numpy()).any()
