"""What an address asks to see, checked and looked up."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import Any

import pandas as pd

from ...core.base.errors import InputError
from ...core.base.options import CATEGORY_CODINGS, EFFORTS, REGRESSION, SCALES, STANDARD
from ...core.base.params import Params
from ...core.base.threads import thread_budget
from ...core.batch.saved import SavedResults
from ...core.diagnosis.assessment import Assessment
from ...core.diagnosis.basis import Basis
from ...core.diagnosis.measurement import Measurement
from ...core.diagnosis.results import Results
from ...core.engine.metrics import TITLES
from ...core.measures.profile import Settings
from ...core.measures.summary import Pairs
from ...core.reference.placing import Own, atlas
from .address import OF_FILE, OF_READING
from .job import Job, Source, Urgency
from .looks import listing, turns_in
from .queue import EVICTED, Queue
from .store import GONE, Upload, example_upload
from .tasks import assessing_job, follow_up_upload, guessed_basis, measure_upload, open_results

DEFAULT_EXAMPLE = example_upload("iris")
Measured = Measurement | SavedResults
MOST_UPLOADS = 12
MAX_SEED = 2**32 - 1
NO_ROWS = "A table of results has measures but no rows. Drop a data set to use this page."


def prepare_opening(queue: Queue, is_expected: bool) -> None:
    """Assesses the opening example, unless that is stored. If a visit `is_expected`, the rest starts."""
    view = View(queue, {})
    with thread_budget(1):
        queue.run_here(view.assessing)
    if is_expected:
        queue.start(queue.offer(view.completing), Job.run)


class View:
    """`upload` is the data set in focus. Until it `is_ready`, asking for its results is an error."""

    def __init__(self, queue: Queue, address: Any) -> None:
        address = address if isinstance(address, dict) else {}
        params = address.get("params")
        self.queue, self.store = queue, queue.store
        self.path = "/" + str(address.get("path", "")).strip("/")
        self.params = Params(params if isinstance(params, dict) else {})

        # A control acts on the upload that it was drawn for, never on one that has taken its place.
        if "upload" in address and not self.store.find(str(address["upload"])):
            raise InputError(GONE)

        tokens = self.params.words("data")
        found = [self.store.find(token) for token in tokens[-MOST_UPLOADS:]]
        self.lost = found.count(None)
        self.left_out = len(tokens) - len(found)
        self.uploads = list({upload.token: upload for upload in found if upload}.values()) or [
            DEFAULT_EXAMPLE
        ]
        by_token = {upload.token: upload for upload in self.uploads}
        names = dict.fromkeys(tokens) | {token: upload.name for token, upload in by_token.items()}
        self.turns = turns_in(self.params, names)
        asked = self.params.choice("focus", [*tokens, *by_token], (tokens or list(by_token))[-1])
        self.upload = by_token.get(asked, self.uploads[-1])
        # The address's pair, test set and costs then belong to an upload that is gone.
        self.is_substitute = asked not in by_token
        for name in self.leaving_file if self.is_substitute else ():
            self.params.values.pop(name, None)

        tests = list(map(self.store.find, self.params.words("test")[:1]))
        self.test = next(iter(tests), None)
        self.lost_test = tests == [None]
        self.metric = self.params.choice("metric", TITLES, "") or None
        self.effort = self.params.choice("effort", EFFORTS, STANDARD)

        self.scaling = self.params.choice("scale", SCALES, "none")
        # Saved results cannot be measured again, so the map takes their scale.
        if self.upload.holds_results and (results := queue.result(self.measuring(self.upload))):
            self.scaling = results.pairs.scale if results.pairs.scale in SCALES else self.scaling
        self.categories = self.params.choice("categories", CATEGORY_CODINGS, "codes")
        self.measures = self.params.choice("measures", ("paper", "all"), "paper")
        self.seed = self.params.number("seed", 0, MAX_SEED, 0)
        self.max_rows = None if self.params.flag("exact") else self.store.config.sample_rows

    @cached_property
    def is_regression(self) -> bool:
        """Of the focused data set, once it is measured."""
        jobs = (self.measuring(self.upload, settle) for settle in (False, True))
        found = next(filter(None, map(self.queue.result, jobs)), None)
        return found is not None and found.pairs.scale == REGRESSION

    @property
    def scale(self) -> str:
        """Names the map. Regressions have one of their own, whatever the `scaling`."""
        return REGRESSION if self.is_regression else self.scaling

    def measuring(self, upload: Upload, settle: bool = True) -> Job:
        """With `settle`, without the columns that an ended assessment has set aside."""
        if upload.holds_results:
            return Job(open_results, upload, urgency=Urgency.PAGE)
        arguments = asdict(self.settings) | {"is_settled": settle and bool(self.guessed_basis(upload))}
        urgency = Urgency.ORDINARY if self.max_rows is None else Urgency.PAGE
        return Job(measure_upload, upload, arguments, urgency=urgency)

    def guessed_basis(self, upload: Upload) -> Basis | None:
        return guessed_basis(Source(self.store, upload), self.seed)

    @property
    def assessing(self) -> Job:
        return assessing_job(self.upload, self.seed, self.metric, self.test, self.effort)

    def changed(self, **params: Any) -> "View":
        return View(self.queue, {"params": self.params.values | params})

    @cached_property
    def with_other_metric(self) -> "View | None":
        """A view that has its assessment, and differs only in the score that leads."""
        views = (self.changed(metric=metric) for metric in (None, *TITLES))
        return next(
            (view for view in views if view.assessing.result_key in self.store and view.assessment), None
        )

    @cached_property
    def provisional(self) -> "View | None":
        """Until there is an assessment, the view at the highest lesser effort that has one."""
        lesser = EFFORTS[: EFFORTS.index(self.effort)] if self.has_rows and self.assessment is None else ()
        views = (self.changed(effort=effort) for effort in reversed(lesser))
        return next((view for view in views if view.assessment), None)

    @property
    def completing(self) -> Job:
        return self.job(follow_up_upload, seed=self.seed, metric=self.metric, effort=self.effort)

    @cached_property
    def assessment(self) -> Assessment | None:
        """Of the focused data set, once that job has ended. A request never fits a model."""
        found: Assessment | None = None if self.upload.holds_results else self.queue.result(self.assessing)
        return found

    @property
    def assessed(self) -> Assessment:
        """For a page that the shell draws only once there is an assessment."""
        if self.assessment is None:
            raise InputError(f"{EVICTED} Reload the page to compute it again.")
        return self.assessment

    @cached_property
    def results(self) -> Results:
        follow_up = self.queue.result(self.completing) if self.assessment else None
        return Results(self.measurement, self.assessment, follow_up)

    @property
    def is_settled(self) -> bool:
        """Whether the assessment has ended, and the measures are on its basis."""
        return self.assessment is not None and self.measuring(self.upload).result_key in self.store

    @property
    def settings(self) -> Settings:
        return Settings.of(self.measures, self.scaling, self.seed, self.categories, self.max_rows)

    def job(self, task: Callable[..., Any], **arguments: Any) -> Job:
        """A job on the focused data set."""
        return Job(task, self.upload, arguments)

    @cached_property
    def measured(self) -> dict[str, Measured]:
        return {upload.token: found for upload in self.uploads if (found := self._result(upload))}

    @cached_property
    def shown(self) -> dict[str, Measured]:
        """The data sets that have a place on this map, by token."""
        return {token: found for token, found in self.measured.items() if found.pairs.scale == self.scale}

    @property
    def is_ready(self) -> bool:
        return self.upload.token in self.shown

    @property
    def found(self) -> Measured:
        if not self.is_ready:
            raise InputError(f"{EVICTED} Reload the page to measure it again.")
        return self.shown[self.upload.token]

    @property
    def has_rows(self) -> bool:
        return isinstance(self.found, Measurement)

    @property
    def measurement(self) -> Measurement:
        if not isinstance(self.found, Measurement):
            raise InputError(NO_ROWS)
        return self.found

    @property
    def pairs(self) -> Pairs:
        return self.found.pairs

    @cached_property
    def pair_position(self) -> int:
        """Unless the address names one, the pair that the models confuse most; until then, the hardest."""
        usual = self.pairs.position(self.assessment.pair if self.assessment else None)
        return self.params.number("pair", 0, len(self.pairs) - 1, usual)

    @property
    def pair(self) -> "pd.Series[Any]":
        """The focused pair's row of the focused data set's table."""
        return self.pairs.table.iloc[self.pair_position]

    @property
    def sample_remark(self) -> str:
        """For the title of anything that shows the focused pair's values."""
        return (
            f" (samples of {self.max_rows:,} rows)" if self.has_rows and self.measurement.is_sampled else ""
        )

    def atlas(self, collection: str = "paper") -> pd.DataFrame:
        """The reference problems and those of every data set shown."""
        own = [
            Own(self.name_of(upload), self.shown[upload.token].pairs.table, upload.key, self.place_of(upload))
            for upload in self.uploads
            if upload.token in self.shown
        ]
        focus = (self.place_of(self.upload), self.pair_position)
        return atlas(self.scale, own, focus, collection, self.measures)

    def place_of(self, upload: Upload) -> int:
        """Decides its symbol, so it does not depend on which of the others are measured yet."""
        return self.turns[upload.token].place if upload.token in self.turns else 0

    def name_of(self, upload: Upload) -> str:
        """Numbered if a legend could not tell it from an earlier one."""
        number = self.turns[upload.token].number if upload.token in self.turns else 1
        return f"{upload.name} ({number})" if number > 1 else upload.name

    def data_with(self, upload: Upload, instead_of: Upload | None = None) -> dict[str, Any]:
        """The address's parameters that show an upload, last or in another's place, and focus it."""
        asked = self.uploads if "data" in self.params else []
        listed = [upload if each == instead_of else each for each in asked]
        kept = {each.token: self.turns[each.token] for each in asked}
        if instead_of and instead_of in asked and upload not in asked:
            turn = kept[instead_of.token]
            kept[upload.token] = turn if upload.name == instead_of.name else turn._replace(number=1)
        focus = upload.token if upload in listed[:-1] else None
        return self.turning_to(upload) | listing([*listed, upload], kept) | {"focus": focus}

    def turning_to(self, upload: Upload) -> dict[str, Any]:
        """The address's parameters that focus an upload, and drop what does not hold for it."""
        dropped: dict[str, None] = {"pair": None}
        if upload.file != self.upload.file or self.is_substitute:
            dropped = self.leaving_file
        elif upload != self.upload:
            dropped |= dict.fromkeys(OF_READING.get(self.path, ()))
        return {**dropped, "focus": upload.token}

    @property
    def leaving_file(self) -> dict[str, None]:
        """The address's parameters that drop whatever belongs to the focused file."""
        return dict.fromkeys((*OF_FILE, *OF_READING.get(self.path, ())))

    def focus_on(self, problem: "pd.Series[Any]") -> dict[str, Any]:
        """The address's parameters that focus one of the user's problems in the atlas."""
        owner = next(upload for upload in self.uploads if self.place_of(upload) == problem["owner"])
        return self.turning_to(owner) | {"pair": int(problem["pair"])}

    def _result(self, upload: Upload) -> Any:
        job = self.measuring(upload)
        result = self.queue.run_here(job) if upload == DEFAULT_EXAMPLE else self.queue.result(job)
        # Until the second measuring has ended, the first keeps the page from going blank.
        return self.queue.result(self.measuring(upload, False)) if result is None else result
