"""What an address asks to see, checked and looked up."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ...core.base.options import CATEGORY_CODINGS, SCALES
from ...core.base.params import Params
from ...core.diagnosis.diagnosis import Measured
from ...core.explain.chance import Chance
from ...core.measures.summary import hardness_order
from ...core.reference.placing import atlas
from .job import Job
from .queue import Queue
from .store import Upload, example_upload
from .tasks import measure_upload, open_results, shuffle_pair

DEFAULT_EXAMPLE = example_upload("iris")
MOST_UPLOADS = 12
MOST_CELLS_TESTED = 1_000_000


@dataclass(frozen=True, eq=False)
class Shown:
    upload: Upload
    measured: Measured


class View:
    """`upload` is the data set asked for. `current` is the one to draw: the same, once it is measured."""

    def __init__(self, queue: Queue, address: Any) -> None:
        address = address if isinstance(address, dict) else {}
        params = address.get("params")
        self.queue, self.store = queue, queue.store
        self.path = "/" + str(address.get("path", "")).strip("/")
        self.params = Params(params if isinstance(params, dict) else {})

        tokens = self.params.words("data")
        found = [self.store.find(token) for token in tokens[-MOST_UPLOADS:]]
        self.lost = found.count(None)
        self.left_out = len(tokens) - len(found)
        self.uploads = [upload for upload in found if upload] or [DEFAULT_EXAMPLE]
        by_token = {upload.token: upload for upload in self.uploads}
        self.upload = by_token[self.params.choice("focus", by_token, self.uploads[-1].token)]

        self.scale = self.params.choice("scale", SCALES, "none")
        # Saved results cannot be measured again, so the map takes their scale.
        if self.upload.holds_results and (results := queue.result(self.measuring(self.upload))):
            self.scale = results.scale
        self.categories = self.params.choice("categories", CATEGORY_CODINGS, "codes")
        self.measures = self.params.choice("measures", ("paper", "all"), "paper")
        self.seed = self.params.number("seed", 0, 2**32 - 1, 0)
        self.max_rows = None if self.params.flag("exact") else self.store.config.sample_rows

    def measuring(self, upload: Upload) -> Job:
        if upload.holds_results:
            return Job(open_results, upload)
        settings = {"scale": self.scale, "categories": self.categories, "seed": self.seed}
        return Job(measure_upload, upload, settings | {"measures": self.measures, "max_rows": self.max_rows})

    def job(self, task: Callable[..., Any], **arguments: Any) -> Job:
        """A job on the current data set."""
        return Job(task, self.current.upload, arguments)

    @cached_property
    def shown(self) -> list[Shown]:
        """The measured data sets. Until there is one, the default example stands in."""
        results = [(upload, self._result(upload)) for upload in self.uploads]
        ready = [
            Shown(upload, measured)
            for upload, measured in results
            if measured and measured.scale == self.scale
        ]
        return ready or [Shown(DEFAULT_EXAMPLE, self._result(DEFAULT_EXAMPLE))]

    @cached_property
    def current(self) -> Shown:
        return next((each for each in self.shown if each.upload == self.upload), self.shown[-1])

    @property
    def is_ready(self) -> bool:
        return self.current.upload == self.upload

    @cached_property
    def pair_position(self) -> int:
        pairs = self.current.measured.pairs
        hardest = hardness_order(pairs)[0]
        return self.params.number("pair", 0, len(pairs) - 1, hardest) if self.is_ready else hardest

    @property
    def pair(self) -> "pd.Series[Any]":
        """The focused pair's row of the current data set's table."""
        return self.current.measured.pairs.iloc[self.pair_position]

    @cached_property
    def chance(self) -> Chance | None:
        """Of the focused pair. Any but the hardest is tested while the page waits, if the data are few."""
        measured = self.current.measured
        if measured.profile is None or self.pair_position in measured.chances:
            return measured.chances.get(self.pair_position)
        if sum(measured.profile.class_counts.values()) * self.pair["features"] > MOST_CELLS_TESTED:
            return None
        classes = [self.pair["class_a"], self.pair["class_b"]]
        job = self.job(shuffle_pair, classes=classes, settings=asdict(measured.profile.settings))
        chance: Chance = self.queue.run_here(job)
        return chance

    @property
    def sample_remark(self) -> str:
        """For the title of anything that shows the focused pair's values."""
        return f" (samples of {self.max_rows:,} rows)" if self.current.measured.is_sampled else ""

    def atlas(self, collection: str = "paper") -> pd.DataFrame:
        """The reference problems and those of every data set shown."""
        own = [(each.upload.name, each.measured.pairs) for each in self.shown]
        focus = (self.shown.index(self.current), self.pair_position)
        return atlas(self.scale, own, focus, collection, self.measures)

    def data_with(self, upload: Upload, instead_of: Upload | None = None) -> dict[str, Any]:
        """The address's parameters that add an upload to those shown, and focus it."""
        asked = self.uploads if "data" in self.params else []
        tokens = [each.token for each in asked if each not in (upload, instead_of)]
        return {"data": ",".join([*tokens, upload.token]), "focus": None, "pair": None}

    def focus_on(self, problem: "pd.Series[Any]") -> dict[str, Any]:
        """The address's parameters that focus one of the user's problems in the atlas."""
        return {"focus": self.shown[problem["owner"]].upload.token, "pair": int(problem["pair"])}

    def _result(self, upload: Upload) -> Any:
        job = self.measuring(upload)
        return self.queue.run_here(job) if upload == DEFAULT_EXAMPLE else self.queue.result(job)
