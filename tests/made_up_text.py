"""Short texts whose class shows in a few of their words."""

import numpy as np
import pandas as pd

FILLER = [
    "the",
    "a",
    "my",
    "your",
    "this",
    "that",
    "we",
    "you",
    "please",
    "today",
    "again",
    "really",
    "still",
    "just",
    "about",
    "with",
    "from",
    "very",
    "some",
    "now",
]
TOPICS = {
    "animals": ["cat", "dog", "horse", "sheep", "goat", "mouse"],
    "weather": ["rain", "snow", "wind", "storm", "cloud", "frost"],
    "food": ["bread", "cheese", "apple", "soup", "rice", "pasta"],
}


def sentences(rows=120, classes=2, seed=0, told=1.0):
    """A share `told` of the texts name their topic twice, and the rest are filler alone."""
    rng = np.random.default_rng(seed)
    labels = [list(TOPICS)[at % classes] for at in range(rows)]
    texts = []
    for label in labels:
        words = [*rng.choice(FILLER, 7), *rng.choice(TOPICS[label] if rng.random() < told else FILLER, 2)]
        texts.append(" ".join(rng.permutation(words)))
    return pd.DataFrame({"note": texts, "label": labels})


def codes(found):
    return {each.code: each for each in found}
