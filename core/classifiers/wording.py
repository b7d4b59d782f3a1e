"""The rule's result in plain words, the same in the library, the terminal and the app."""

import math
from collections.abc import Collection, Mapping

import pandas as pd

from ..base.wording import listed
from ..engine.metrics import HIGHER_IS_BETTER, METRICS, TITLES
from ..engine.names import MAJORITY
from ..engine.scores import in_a_sentence, shown
from .costs import CostChoice
from .outcomes import CHOSEN, FAILED, OUTSIDE_BAND, OVER_LIMIT, SLOWER, TIED, models_with

# From here, three digits round up to the next unit.
_NEARLY_ONE = 0.9995
# Beyond these, a cost is easier to read with an exponent.
_MOST_DECIMALS, _HUGE = 6, 1e9


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= _NEARLY_ONE * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def with_se(cost: float, se: float) -> str:
    """Both to the second digit of the standard error."""
    decimals = max(0, 1 - math.floor(math.log10(se))) if se > 0 else math.inf
    if decimals > _MOST_DECIMALS or cost >= _HUGE:
        return f"{cost:.3g} ± {se:.2g}"
    return f"{cost:,.{decimals}f} ± {se:,.{decimals}f}"


def file_size(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} B"
    return f"{size / 1e6:,.1f} MB" if size >= _NEARLY_ONE * 1e6 else f"{size / 1e3:.3g} kB"


def metric_table(table: pd.DataFrame, guess: Mapping[str, float], leading: str) -> pd.DataFrame:
    """The four scores of the guess and of each other model that finished, as text, by the leading one."""
    ran = table[table["model"] != MAJORITY].dropna(subset="cost")
    ran = ran.sort_values(leading, ascending=not HIGHER_IS_BETTER[leading], kind="stable")
    lines = pd.concat([pd.DataFrame([{"model": "Without features", **guess}]), ran], ignore_index=True)
    metrics = dict.fromkeys([leading, *METRICS])
    texts = {TITLES[metric]: [shown(metric, value) for value in lines[metric]] for metric in metrics}
    return pd.DataFrame({"Model": lines["model"], **texts})


def described(
    costs: CostChoice, classes: Collection[str], split: str, seed: int, timing: str
) -> dict[str, str]:
    """The settings of a comparison, for a reader."""
    return {
        "Classes": " vs ".join(classes) if len(classes) == 2 else f"all {len(classes)} classes",
        "Cross-validation": f"{split}, seed {seed}",
        "Costs": f"{costs.preset}, edited" if costs.edits else costs.preset,
        "Response time": "per row of a batch" if timing == "batch" else "for a single row",
    }


def leading_score(table: pd.DataFrame, guess: Mapping[str, float], metric: str) -> str:
    """Where the plain error would mislead, the score of the chosen model that does not."""
    chosen = table[(table["outcome"] == CHOSEN) & (table["model"] != MAJORITY)]
    if metric == "error" or chosen.empty:
        return ""
    model, value = chosen.iloc[0][["model", metric]]
    reached, guessed = shown(metric, value), shown(metric, guess[metric])
    return f"The {in_a_sentence(metric)} of {model} is {reached}, where guessing gives {guessed}."


def summary_of(table: pd.DataFrame, t: float, max_cost: float | None, majority_beaten: bool) -> str:
    ran = table[table["outcome"] != FAILED]
    if ran.empty:
        return "Every model failed, so there is nothing to choose from."
    best = ran.sort_values(["cost", "se"]).iloc[0]
    if best["outcome"] == OVER_LIMIT:
        sentences = [
            f"No model meets the cost limit of {max_cost:g}: the lowest cost is {best['cost']:.3g} "
            f"({best['model']}). Raise the limit, or find better features or more rows."
        ]
    else:
        chosen = ran[ran["outcome"] == CHOSEN].iloc[0]
        sentences = [_choice(ran, chosen, best, t), _ties(ran), _wins(ran)]
    if not majority_beaten:
        sentences.insert(0, f"No model beats the majority guess by more than {_margin(t)}.")
    return " ".join(filter(None, sentences))


def steps_of(table: pd.DataFrame, t: float, max_cost: float | None) -> list[tuple[str, str]]:
    """What each of the three steps asks, and who fell at it."""

    def fallen(outcome: str, otherwise: str = "Nobody is out.") -> str:
        names = models_with(table, outcome, by="cost")
        return f"Out: {', '.join(names)}." if names else otherwise

    limit = "No cost limit" if max_cost is None else f"Cost at most {max_cost:g}", fallen(OVER_LIMIT)
    band, fastest = f"Within {_margin(t)} of the lowest cost", "The fastest of the rest"
    chosen, ties = models_with(table, CHOSEN), models_with(table, TIED)
    if not chosen:
        return [limit, (band, "Nobody is left."), (fastest, "Nobody is left.")]
    winner = f"{chosen[0]}, tied with {listed(ties)}" if ties else chosen[0]
    return [limit, (band, fallen(OUTSIDE_BAND)), (fastest, f"{winner}. {fallen(SLOWER, '')}".strip())]


def _margin(t: float) -> str:
    return f"{t:.3g} standard error{'' if t == 1 else 's'}"


def _choice(ran: pd.DataFrame, chosen: pd.Series, best: pd.Series, t: float) -> str:
    name = "the majority guess" if chosen["model"] == MAJORITY else chosen["model"]
    said = f"Choose {name}: its cost of {with_se(chosen['cost'], chosen['se'])}"
    if chosen["cost"] == best["cost"]:
        alone = (~ran["outcome"].isin([OUTSIDE_BAND, OVER_LIMIT])).sum() == 1
        rivals = "no other model passes the first two steps" if alone else "none that comes close is faster"
        return f"{said} is the lowest, and {rivals}."
    said += f" is within {_margin(t)} of the lowest ({best['model']}, {best['cost']:.3g})"
    if best["outcome"] != SLOWER or not chosen["time"]:
        return f"{said}."
    ratio = best["time"] / chosen["time"]
    return f"{said}, and it is {ratio:,.{1 if ratio < 10 else 0}f} times as fast."


def _ties(ran: pd.DataFrame) -> str:
    ties = models_with(ran, TIED)
    return f"It is a near-tie with {listed(ties)}: take whichever suits you." if ties else ""


def _wins(ran: pd.DataFrame) -> str:
    if "wins" not in ran or not ran.loc[ran["outcome"] != CHOSEN, "wins"].any():
        return ""
    winners = ran[ran["wins"] > 0].sort_values("wins", ascending=False, kind="stable")
    shares = (f"{name} ({wins:.0%})" for name, wins in zip(winners["model"], winners["wins"], strict=True))
    return f"The pick varies: taken one by one, the repeats choose {listed(shares)}."
