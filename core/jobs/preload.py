"""Importing this measures a small example, so that processes forked afterwards have the kernels loaded."""

from ..examples import example_file
from ..measured import measure_dataset
from ..progress import silent
from ..reading.choices import Choices, Limits
from ..reading.reader import read_dataset
from ..threads import thread_budget

with thread_budget(1):
    measure_dataset(read_dataset(example_file("iris"), Choices(), Limits()), silent)
