"""A comparison as the app's address asks for it, and the job that runs it."""

import hashlib
import json
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from ...core.base.notices import merged
from ...core.base.params import Params
from ...core.base.progress import Progress
from ...core.classifiers.comparison import Comparison, decide
from ...core.classifiers.costs import PRESETS, CostChoice, default_costs, usual_metric
from ...core.classifiers.scores import Scores, score
from ...core.classifiers.timing import TIMINGS
from ...core.classifiers.trials import MAX_REPEATS, TrialPlan, Trials, default_repeats, run_trials
from ...core.classifiers.wording import described
from .address import COMPARING
from .job import Job, Source
from .tasks import settled
from .view import View

MAX_FOLDS = 20
MAX_BUDGET = 86_400.0
MAX_T = 100.0
_MARK = "of-"


def compare_upload(source: Source, progress: Progress, classes: list[str], **plan: Any) -> Trials:
    progress("Reading the file", 0.0)
    study = settled(source, plan["seed"])
    data, kept = study.data, study.data.y.isin(classes).to_numpy()
    trials = run_trials(data if kept.all() else data.take(kept), TrialPlan(**plan), progress=progress)
    # The assessment may end later than this job, and the snippet must leave the leaks out even then.
    return replace(trials, notices=merged(trials.notices, study.doubts))


def rule_from(params: Params, t: str = "t", limit: str = "limit") -> tuple[float | None, float | None]:
    """t and the cost limit, each None where it is not given or has a problem."""
    return params.typed(t, "t", 0, MAX_T), params.typed(limit, "The cost limit", 0)


class Request:
    """The classes and the plan need a job. The costs, the timing and the rule only read its result."""

    def __init__(self, view: View, **controls: Any) -> None:
        """`controls` are values on the page, which are newer than the address it was drawn for."""
        self.view = view
        self.params = Params(view.params.values | controls) if controls else view.params
        self.all_counts = view.measurement.profile.class_counts
        self.scope = self.params.choice("classes", ("all", "pair"), "all")
        in_scope = (view.pair["class_a"], view.pair["class_b"]) if self.scope == "pair" else self.all_counts
        self.counts = {name: count for name, count in self.all_counts.items() if name in in_scope}
        usual = default_repeats(sum(self.counts.values()), view.measurement.is_wide)
        self.plan = TrialPlan(
            self.params.number("folds", 2, MAX_FOLDS, TrialPlan.folds),
            self.params.number("repeats", 1, MAX_REPEATS, usual),
            view.seed,
            self.params.number("budget", 1.0, MAX_BUDGET, TrialPlan.time_budget),
        )
        self.timing = self.params.choice("timing", TIMINGS, "batch")
        # Not from the diagnosis's job, so that the costs do not change when that ends.
        self.metric = view.metric or usual_metric(self.all_counts)
        self.usual_costs = default_costs(self.metric)
        self.costs, self.costs_remark = self._costs()
        # An address may also give these two under their short names.
        for name in ("t", "limit"):
            if name in self.params:
                self.params.values.setdefault(f"compare_{name}", self.params.values[name])
        self.t, self.max_cost = rule_from(self.params, "compare_t", "compare_limit")

    def _costs(self) -> tuple[CostChoice, str]:
        """With the reason, if the address's edits do not apply."""
        classes, words = list(self.all_counts), self.params.words("costs")
        marks = [word for word in words if word.startswith(_MARK)]
        if marks and marks != [self._classes_mark]:
            preset = words[0] if words[0] in PRESETS else self.usual_costs
            return CostChoice(
                classes, preset
            ), "The edited costs were for other classes, so they do not apply."
        unmarked = Params({"costs": ",".join(word for word in words if word not in marks)})
        costs = CostChoice.from_params(unmarked, classes, self.usual_costs)
        self.params.rejected |= unmarked.rejected
        if costs.edits and not costs.suits(self.counts):
            return CostChoice(classes), "No mistake between these classes cost anything, so all count alike."
        return costs, ""

    def written(self, costs: CostChoice) -> str:
        """For the address. Edits go by the classes' positions, so they carry a mark of these classes."""
        return f"{costs},{self._classes_mark}" if costs.edits else str(costs)

    @cached_property
    def _classes_mark(self) -> str:
        source = Source(self.view.store, self.view.upload)
        label = source.cached(source.key("label"), lambda: str(source.dataset().y.name))
        described = json.dumps([source.upload.content, label, self.all_counts])
        return _MARK + hashlib.sha256(described.encode()).hexdigest()[:6]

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
        """None also while t or the limit has a problem, since no choice would be the one asked for."""
        if self.scores is None or self.params.problems:
            return None
        findings = self.view.assessment.doubts if self.view.assessment else []
        return decide(self.scores, self.t, self.max_cost, self.metric, findings)

    @property
    def settings(self) -> dict[str, str]:
        """For a reader."""
        split = str(self.scores.split) if self.scores else f"{self.plan.repeats} × {self.plan.folds} folds"
        return described(self.costs, self.counts, split, self.plan.seed, self.timing)

    @property
    def address(self) -> str:
        """The page that repeats this comparison, without the tokens that would open the data."""
        given = {name: self.params.text(name) for name in COMPARING if name not in ("inspect", "compared")}
        given |= {"costs": self.written(self.costs), "seed": str(self.plan.seed)}
        given |= {"pair": str(self.view.pair_position)} if self.scope == "pair" else {}
        return f"/compare?{urlencode({name: text for name, text in given.items() if text}, safe=',')}"
