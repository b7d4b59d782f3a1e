"""Importing this measures a small example, so that processes forked afterwards have the kernels loaded."""

from ...core.base.threads import thread_budget
from ...core.data.examples import example_file
from ...core.diagnosis.diagnosis import Diagnosis
from ...core.measures.profile import Settings
from ...core.reading.choices import Choices, Limits
from ...core.reading.reader import read_dataset

with thread_budget(1):
    _ = Diagnosis(read_dataset(example_file("iris"), Choices(), Limits()), Settings()).profile
