"""A comparison as the app's address asks for it, and the job that runs it."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...core.base.errors import InputError
from ...core.base.params import Params
from ...core.base.progress import Progress
from ...core.classifiers.comparison import Comparison, decide, default_t
from ...core.classifiers.costs import MAX_COST, CostChoice
from ...core.classifiers.panel import default_panel
from ...core.classifiers.sample import make_sample
from ...core.classifiers.scores import Scores, score
from ...core.classifiers.selection import DEFAULT_T
from ...core.classifiers.timing import TIMINGS
from ...core.classifiers.trials import MAX_REPEATS, TrialPlan, Trials, default_repeats, run_trials
from ...core.measures.profile import Settings
from .job import Job, Source
from .tasks import with_roles
from .view import View

MAX_FOLDS = 20
MAX_BUDGET = 86_400.0
MAX_T = 100.0


def compare_upload(source: Source, progress: Progress, classes: list[str], **plan: Any) -> Trials:
    progress("Reading the file", 0.0)
    data = with_roles(source, Settings(seed=plan["seed"])).resolved
    kept = data.y.isin(classes).to_numpy()
    sample = make_sample(data if kept.all() else data.take(kept))
    return run_trials(sample, default_panel(plan["seed"], data), TrialPlan(**plan), progress=progress)


def typed_number(text: object, what: str) -> float:
    """As people type a number that cannot be negative, with a point or a comma."""
    typed = str(text).strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
        raise InputError(f"{typed} is ambiguous; write it with a decimal point or without the comma.")
    with suppress(ValueError):
        if 0 <= (value := float(typed.replace(",", "."))) <= MAX_COST:
            return value
    raise InputError(f"{what} must be a number, zero or more.")


def rule_from(params: Params) -> tuple[float | None, float | None]:
    """t and the cost limit, each None where it is not given or not understood."""
    t = params.number("t", 0.0, MAX_T, DEFAULT_T) if "t" in params else None
    try:
        return t, typed_number(params.values["limit"], "The limit") if "limit" in params else None
    except InputError:
        params.rejected.add("limit")
        return t, None


class Request:
    """The classes and the plan need a job. The costs, the timing and the rule only read its result."""

    def __init__(self, view: View, **controls: Any) -> None:
        """`controls` are values on the page, which are newer than the address it was drawn for."""
        self.view = view
        self.params = Params(view.params.values | controls) if controls else view.params
        self.all_counts = view.diagnosis.profile.class_counts
        self.scope = self.params.choice("classes", ("all", "pair"), "all")
        in_scope = (view.pair["class_a"], view.pair["class_b"]) if self.scope == "pair" else self.all_counts
        self.counts = {name: count for name, count in self.all_counts.items() if name in in_scope}
        usual = default_repeats(sum(self.counts.values()), view.diagnosis.is_wide)
        self.plan = TrialPlan(
            self.params.number("folds", 2, MAX_FOLDS, TrialPlan.folds),
            self.params.number("repeats", 1, MAX_REPEATS, usual),
            view.seed,
            self.params.number("budget", 1.0, MAX_BUDGET, TrialPlan.time_budget),
        )
        self.timing = self.params.choice("timing", TIMINGS, "batch")
        self.costs = CostChoice.from_params(self.params, list(self.all_counts))
        if self.costs.edits and not self.costs.suits(self.counts):
            self.params.rejected.add("costs")
            self.costs = CostChoice(self.costs.classes)
        self.t, self.max_cost = rule_from(self.params)

    @cached_property
    def job(self) -> Job:
        return self.view.job(compare_upload, classes=list(self.counts), **vars(self.plan))

    @cached_property
    def scores(self) -> Scores | None:
        """None until the job is done. Kept, so that moving t does not load every row's probabilities."""
        key = f"scores:{self.job.result_key}:{self.timing}:{self.costs}"
        scores: Scores | None = self.view.store.get(key)
        if scores is None and (trials := self.view.queue.result(self.job)):
            scores = score(trials, self.costs.matrix(self.counts), self.timing)
            self.view.store.keep(key, scores, self.job.upload)
        return scores

    @cached_property
    def comparison(self) -> Comparison | None:
        if self.scores is None:
            return None
        # The slider can only show the default rounded.
        t = None if self.t == round(default_t(self.scores.split.units), 2) else self.t
        return decide(self.scores, t, self.max_cost)

    @property
    def settings(self) -> dict[str, str]:
        """For a reader."""
        split = self.scores.split if self.scores else f"{self.plan.repeats} × {self.plan.folds} folds"
        return {
            "Classes": " vs ".join(self.counts)
            if len(self.counts) == 2
            else f"all {len(self.counts)} classes",
            "Cross-validation": f"{split}, seed {self.plan.seed}",
            "Costs": self.costs.preset + (", edited" if self.costs.edits else ""),
            "Response time": "per row of a batch" if self.timing == "batch" else "for a single row",
        }

    def note_as_latest(self) -> None:
        """For the report, which is asked for on another page. Examples are everyone's, so they keep none."""
        if not (upload := self.job.upload).is_example:
            latest = self.params.values | {"pair": self.view.pair_position}
            self.view.store.keep(f"latest-comparison:{upload.token}", latest, upload)


def latest_request(view: View) -> Request:
    """What the Compare page last showed for the view's data set, or else the default. Starts no job."""
    token = view.current.upload.token
    latest = view.store.get(f"latest-comparison:{token}") or view.params.values
    return Request(View(view.queue, {"params": latest | {"data": token, "focus": None}}))
