"""A data set's texts as the vectors of sentence models, which are computed once and kept."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

import numpy as np
from diskcache import Cache
from platformdirs import user_cache_path

from ..base.arrays import Singles
from ..base.errors import InputError
from ..base.progress import Progress, within
from ..data.dataset import Dataset, embedded_name
from .sentence_model import SentenceModel, title_of

Models = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None
_CACHE_BYTES = 1_000_000_000


class Embedded(NamedTuple):
    """`seconds` is how long the vectors took when they were computed."""

    vectors: Singles
    seconds: float


# Gives what is stored under the key, or else computes and stores it.
Keeper = Callable[[str, Callable[[], Embedded]], Embedded]


def on_disk(key: str, compute: Callable[[], Embedded]) -> Embedded:
    """In the user's cache folder. One that cannot be written only means computing them again."""
    folder = user_cache_path("separatrix") / "vectors"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        cache = Cache(folder, size_limit=_CACHE_BYTES)
    except OSError:
        return compute()
    with cache:
        if (found := cache.get(key)) is None:
            cache[key] = found = tuple(compute())
    return Embedded(*found)


def model_list(models: Models) -> tuple[str, ...]:
    several = [] if models is None else [models] if isinstance(models, str | os.PathLike) else models
    several = list(several) if isinstance(several, Iterable) else [several]
    if not all(isinstance(each, str | os.PathLike) and str(each) for each in several):
        raise InputError(
            "An embedding is named by its model on the Hugging Face hub, or by a folder.", "embedding"
        )
    found = tuple(dict.fromkeys(os.fspath(each) for each in several))
    if len(set(map(title_of, found))) < len(found):
        raise InputError("Two of the models' folders have the same name; rename one.", "embedding")
    return found


def embeddings_of(data: Dataset, model: str, keeper: Keeper, progress: Progress) -> dict[str, Embedded]:
    """By the name that each text's vectors have in a data set."""
    if not data.texts:
        raise InputError("There is no text to embed; give a column the role text.", "embedding", "roles")
    loaded, found = SentenceModel(model, progress), {}
    shares = np.linspace(0, 1, len(data.texts) + 1)
    for at, name in enumerate(data.texts):
        # Sorted and distinct, so that the rows' order has no say in the last digits.
        texts, places = np.unique(data.text(name), return_inverse=True)
        kept = _kept(loaded, texts.tolist(), keeper, within(progress, shares[at], shares[at + 1]))
        found[embedded_name(name, loaded.title)] = Embedded(kept.vectors[places], kept.seconds)
    return found


def embedded(data: Dataset, models: Iterable[str], keeper: Keeper, progress: Progress) -> Dataset:
    """With the models' vectors in place of the texts' words."""
    if not (new := [model for model in models if title_of(model) not in data.embeddings]):
        return data
    vectors = dict(data.vectors)
    for model in new:
        vectors |= {name: each.vectors for name, each in embeddings_of(data, model, keeper, progress).items()}
    return replace(data, vectors=vectors, embeddings=(*data.embeddings, *map(title_of, new)))


def _kept(model: SentenceModel, texts: list[str], keeper: Keeper, progress: Progress) -> Embedded:
    def compute() -> Embedded:
        started = perf_counter()
        return Embedded(model.vectors(texts, progress), perf_counter() - started)

    return keeper(hashlib.sha256(json.dumps([model.identity, texts]).encode()).hexdigest(), compute)
