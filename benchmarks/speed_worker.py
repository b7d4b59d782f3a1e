"""What the speed benchmark runs in a process of its own. Prints one number.

speed_worker.py problexity|pymfe FILE.npz     seconds for the peer's twelve on every problem in the file
speed_worker.py memory ROWS FEATURES          the peak bytes of a whole process that measures such data
"""

import re
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from speed_data import gaussians

TWELVE = ("f1", "f2", "f3", "l1", "l2", "l3", "n1", "n2", "n3", "n4", "t1", "t2")


def with_problexity(X, y):
    import problexity

    return [getattr(problexity, name)(X, y) for name in TWELVE]


def with_pymfe(X, y):
    from pymfe.mfe import MFE

    return (
        MFE(groups=["complexity"], features=TWELVE, summary=["mean"], random_state=0).fit(X, y).extract()[1]
    )


def peer_seconds(peer, file):
    warnings.simplefilter("ignore")
    saved = np.load(file)
    problems = [(saved[f"X{at}"], saved[f"y{at}"].astype(int)) for at in range(len(saved) // 2)]
    X, y = gaussians(200, 5)
    peer(X, y.astype(int))
    start = time.perf_counter()
    values = [peer(X, y) for X, y in problems]
    seconds = time.perf_counter() - start
    if np.isfinite(values).sum(axis=1).min() < len(TWELVE) - 1:
        sys.exit("The peer did not compute its measures, so its time means nothing.")
    return seconds


def peak_bytes(rows, features):
    import resource

    import separatrix

    separatrix.measure(*gaussians(rows, features))
    if sys.platform == "linux":  # where ru_maxrss would carry over the parent's peak
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    if task == "memory":
        print(peak_bytes(*map(int, arguments)))
    else:
        print(peer_seconds({"problexity": with_problexity, "pymfe": with_pymfe}[task], *arguments))
