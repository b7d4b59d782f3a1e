"""What the linked views show, from the address or from their controls."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ....core.base.params import Params
from ....core.classifiers.competence import colouring, colourings, panel_models
from ....core.measures.catalogue import PAPER, resolve
from ....core.reference.projection import COMPONENTS
from ...figures.points import Colouring
from ...server.queue import Queue
from ...server.view import View
from ...widgets.controls import measure_options

COLLECTIONS = {"paper": "The paper's", "wider": "Wider"}
OPENING_MEASURES = ("F1", "L2", "N1", "T1")
# Each map's two parameters, and what they are by default.
MAPS = {
    "pair": {"x": "N3", "y": "L2"},
    "second": {"x2": "F1", "y2": "T1"},
    "pca": {"px": "PC1", "py": "PC2"},
    "pca2": {"px2": "PC3", "py2": "PC4"},
}


@dataclass(frozen=True)
class Exploration:
    view: View
    params: Params

    @classmethod
    def at(cls, queue: Queue, address: Any) -> "Exploration":
        view = View(queue, address)
        return cls(view, view.params)

    @property
    def collection(self) -> str:
        return self.view.params.choice("collection", COLLECTIONS, "paper")

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.view.atlas(self.collection)

    @property
    def available(self) -> tuple[str, ...]:
        return resolve(self.view.measures)

    @property
    def log(self) -> bool:
        return self.params.choice("log", ("0", "1"), "1") == "1"

    @property
    def measures(self) -> list[str]:
        """Two at least, and no more than the browser draws in a second or two."""
        chosen = self.params.several("m", self.available, OPENING_MEASURES)
        return list(dict.fromkeys([*chosen, *OPENING_MEASURES]))[: min(max(len(chosen), 2), len(PAPER))]

    @property
    def axis_options(self) -> dict[str, str]:
        return measure_options(self.available) | dict(zip(COMPONENTS, COMPONENTS, strict=True))

    def axes(self, map_name: str) -> list[str]:
        return [
            self.params.choice(key, self.axis_options, default) for key, default in MAPS[map_name].items()
        ]

    @property
    def colour_options(self) -> dict[str, str]:
        return {"kind": "Kind", "source": "Source", **colourings(), **measure_options(self.available)}

    @property
    def colour(self) -> str:
        return self.params.choice("colour", self.colour_options, "kind")

    @property
    def colouring(self) -> Colouring | None:
        if self.colour not in colourings():
            return None if self.colour == "kind" else Colouring(self.colour, self.table[self.colour])
        found = colouring(self.table, self.colour, *self.models)
        if found.palette == "binary":
            words = {1.0: f"{self.models[0]}: {found.high_label}", 0.0: found.low_label}
            return Colouring(found.title, found.values.map(words))
        return Colouring(found.title, found.values, diverging=found.palette == "diverging")

    @property
    def models(self) -> tuple[str, str]:
        known = panel_models()
        return self.params.choice("model", known, known[2]), self.params.choice("rival", known, known[4])
