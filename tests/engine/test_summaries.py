import numpy as np
import pandas as pd

from separatrix.core.measures.summary import Pairs


def test_summaries_say_how_they_were_made_and_skip_undefined_values():
    pairs = pd.DataFrame(
        {"rows": [10, 30, 60], "L2": [0.4, 0.2, 0.2], "N3": [0.1, 0.3, 0.2], "N1": [0.9, 0.1, 0.3]}
    ).assign(N2=[np.nan, 1, 4])
    assert Pairs(pairs, "none").order == [2, 1, 0]
    assert Pairs(pairs, "none").summaries(["N2"])["N2"].to_dict() == {
        "Mean": 2.5,
        "Mean weighted by rows": 3,
        "Hardest pair": 4,
    }
