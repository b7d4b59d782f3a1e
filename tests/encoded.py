from separatrix.core.data.dataset import Dataset


def encode(X, y, categories="codes"):
    return Dataset.of(X, y).encoded(categories)
