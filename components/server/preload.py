"""Importing this diagnoses a small table, so that this process and its forks have the code loaded."""

import gc

import numpy as np

from ...core.base.threads import thread_budget
from ...core.data.examples import example_file
from ...core.diagnosis.assessment import assess
from ...core.diagnosis.measurement import measurement_of
from ...core.diagnosis.study import Study
from ...core.measures.profile import Settings
from ...core.reading.choices import Choices, Limits
from ...core.reading.reader import read_dataset

with thread_budget(1):
    _data = read_dataset(example_file("noise"), Choices(), Limits()).take(np.arange(300))
    _ = measurement_of(_data, Settings()), assess(Study(_data))
# A fork copies each page that the collector touches, so the collector leaves all this alone.
gc.freeze()
