"""Importing this measures a small example, so that processes forked afterwards have the kernels loaded."""

from ...core.base.progress import silent
from ...core.base.threads import thread_budget
from ...core.data.examples import example_file
from ...core.diagnosis.diagnosis import measure_dataset
from ...core.reading.choices import Choices, Limits
from ...core.reading.reader import read_dataset

with thread_budget(1):
    measure_dataset(read_dataset(example_file("iris"), Choices(), Limits()), silent)
