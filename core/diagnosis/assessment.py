"""The diagnosis's main answer: the headline, the scores, whether to trust them, and why."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..base.notices import Notice
from ..base.wording import counted, listed, quoted
from ..data.dataset import Dataset
from ..engine.metrics import METRICS
from .cases import FEWEST_CLASS_ROWS, Cases
from .findings import TRUST_CODES, Finding
from .reasons import PAGE, Reasons, confusion
from .scores import in_words, shown, suitable_metric, value_of
from .second_set import Tested, tested
from .study import RoleColumns, Scored, Study
from .trust import leaving_out, trust_findings
from .wide_reasons import reasons_for

# The balanced error as a share of guessing's, which a rare class does not sway.
LEVELS = ((0.12, "Easy"), (0.35, "Moderate"), (0.65, "Hard"), (np.inf, "Very hard"))
CHANCE, TOO_FEW, DOUBT = "No better than chance", "Too few rows to judge", ", but check for a leak"
# The AUC must pass guessing's by this many half-widths of its interval, about 2.1 standard errors.
_BEYOND_CHANCE = 1.3


@dataclass(frozen=True, eq=False)
class Assessment:
    """It holds no rows. `metric` is the one to lead with, and `method` says how the scores were made.

    `shuffled` has the scores of shuffled rows, where subjects or time made another split necessary.
    """

    headline: str
    metric: str
    scores: pd.DataFrame
    method: str
    roles: RoleColumns
    notices: list[Notice]
    shuffled: pd.DataFrame | None = None
    reasons: Reasons | None = None
    confusion: pd.DataFrame | None = None
    importance: "pd.Series[float] | None" = None
    test: Tested | None = None
    embeddings: tuple[str, ...] = ()

    @property
    def is_judged(self) -> bool:
        return self.reasons is not None

    @property
    def doubts(self) -> list[Finding]:
        """The findings on whether the score can be trusted, most serious first."""
        found = [each for each in self.notices if isinstance(each, Finding) and each.code in TRUST_CODES]
        return sorted(found, key=lambda each: (each.severity != "warning", TRUST_CODES.index(each.code)))

    @property
    def outlook(self) -> str:
        """The leading score in a sentence."""
        if not self.is_judged:
            return self.method
        low, high, guess = (
            shown(self.metric, value_of(self.scores, self.metric, at)) for at in ("low", "high", "guess")
        )
        where = " on new subjects" * bool(self.roles.group) + " in the future" * bool(self.roles.time)
        return (
            f"Expect {in_words(self.metric, self.scores)}{where} (90% interval: {low} to {high}), "
            f"where guessing gives {guess}."
        )


def assess(study: Study, test: Dataset | None, metric: str | None) -> Assessment:
    if not study.can_judge:
        scores = pd.DataFrame(np.nan, list(METRICS), ["value", "low", "high", "guess"])
        why = f"A score needs two classes of at least {FEWEST_CLASS_ROWS} rows each."
        notice = Notice("too-few-rows", "warning", why, "Collect more rows, or merge small classes.", PAGE)
        return Assessment(TOO_FEW, metric or "error", scores, why, study.given, [notice])
    roles, final = study.roles, study.final
    data, metric = study.with_roles(roles), metric or suitable_metric(final.cases)
    leaks = tuple(leak.column for leak in study.leaks)
    # A leak works under any split, so it would hide what the split costs.
    losses = {role: study.loss(roles, role, leaks) for role, column in roles._asdict().items() if column}
    level = _level(final.scores)
    study.progress("Looking for the reasons", 0.95)
    second = tested(data, test, final.held.blend, metric, study.seed) if test else None
    notices: list[Notice] = [*trust_findings(study, losses, metric), *(second.notices if second else [])]
    return Assessment(
        level + DOUBT * bool(leaks),
        metric,
        final.scores,
        _method(final, roles) + _about_text(data),
        roles,
        [*notices, *_limits(final.cases, len(data.encoded().labels))],
        next((study.loss(roles, role).shuffled for role in losses), None),
        _reasons(study, data, leaks),
        confusion(final.held),
        final.cases.by_column(final.held.importance),
        second,
        data.embeddings,
    )


def _reasons(study: Study, data: Dataset, leaks: tuple[str, ...]) -> Reasons:
    """With a leak in, the only reason would be the leak."""
    without = leaks if len(leaks) < len(study.final.cases.columns) else ()
    scored = study.run(study.roles, without=without)
    found = reasons_for(data, scored.cases, scored.held, _level(scored.scores) == CHANCE, study.seed)
    if not without:
        return found
    said = [replace(each, message=f"{each.message} {leaving_out(without)}") for each in found.findings]
    return replace(found, findings=said)


def _level(scores: pd.DataFrame) -> str:
    auc, low = value_of(scores, "auc"), value_of(scores, "auc", "low")
    if not auc - 0.5 > _BEYOND_CHANCE * (auc - low):
        return CHANCE
    share = value_of(scores, "balanced_error") / value_of(scores, "balanced_error", "guess")
    return next(level for bound, level in LEVELS if share < bound)


def _method(final: Scored, roles: RoleColumns) -> str:
    ways = [f"keeping the rows of each {quoted(roles.group)} together"] if roles.group else []
    ways += [f"testing the later half by {quoted(roles.time)} on what came before"] if roles.time else []
    ways += ["keeping exact copies together"] if final.cases.copies is not None and not roles.group else []
    return (
        f"The scores are those of a blend of {len(final.held.blend)} small models, cross-validated on "
        f"{len(final.cases):,} rows{''.join(f', {way}' for way in ways)}."
    )


def _about_text(data: Dataset) -> str:
    if not data.texts:
        return ""
    by = f"the vectors of {listed(data.embeddings)}" if data.embeddings else "its words and characters"
    return f" They know the text in {listed(map(quoted, data.texts))} by {by}."


def _limits(cases: Cases, rows: int) -> list[Notice]:
    notices = []
    if len(cases) < rows:
        message = f"The scores are of a seeded sample of {len(cases):,} of the {rows:,} rows."
        advice = "All the rows may do better; the learning curve says by how much."
        notices.append(Notice("scores-sampled", "info", message, advice, PAGE))
    if gappy := [name for name, gaps in zip(cases.names, cases.gaps.T, strict=True) if gaps.any()]:
        message = f"Cells are missing in {listed(map(quoted, gappy))}, and the models are told which."
        advice = "A missing number takes the training rows' median, and a missing category is one of its own."
        notices.append(Notice("cells-missing", "info", message, advice, PAGE, columns=gappy))
    if small := [name for label, name in enumerate(cases.classes) if label not in cases.judged]:
        message = (
            f"{counted(len(small), 'class has', 'classes have')} fewer than {FEWEST_CLASS_ROWS} rows "
            f"({listed(map(quoted, small))}). Those rows count in the error, but not in the other scores "
            "or the headline."
        )
        notices.append(Notice("classes-not-judged", "warning", message, "Collect more, or merge them.", PAGE))
    return notices
