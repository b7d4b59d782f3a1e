"""Classes whose names may be spellings of one another: Y and Yes, or 1.1 and 1.10."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from ...base.notices import Notice
from ...base.wording import listed, quoted
from ..spellings import fold

_OFTEN_SHORTENED = frozenset({"yes", "no", "true", "false", "male", "female", "positive", "negative"})
_LONGEST_SHORT_FORM = 4
# Codes such as AB, AAA and VIII are built of other codes. A word is longer, and has more different letters.
_SHORTEST_WORD, _FEWEST_LETTERS = 4, 3
_NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d*)?")
_TRUTH = {"true": 1.0, "false": 0.0}
_ANSWERS = {"yes": 1.0, "no": 0.0}
# Signs such as those of A-, C++, 1_10 and 3' may tell classes apart.
_DECORATION = re.compile(r"""(?<=[^\W\d_])[-_ ]+(?=\w)|(?<=[<>=]) |^["']|(?<=\w{3})["'!]+$""")
_ACCENT = re.compile("[\u0300-\u036f]")


def loosely(name: str) -> str | float:
    """The same for any spelling of a word, and for 1, 1.0 and True."""
    folded = fold(name)
    return float(folded) if _NUMBER.fullmatch(folded) else _TRUTH.get(folded, folded)


def _gist(name: str) -> str | float:
    """Looser still, so only for asking: yes is 1, and not_spam is "not spam"."""
    bare = _DECORATION.sub("", fold(name))
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", bare)) if len(bare) >= _SHORTEST_WORD else bare
    return _ANSWERS.get(plain, loosely(plain or name))


def look_alikes(classes: Sequence[str]) -> list[list[str]]:
    """Groups of classes that may be one. Each starts with the name to keep.

    >>> look_alikes(["N", "No", "Y", "Yes"]), look_alikes(["A", "AB", "B", "O"])
    ([['No', 'N'], ['Yes', 'Y']], [])
    """
    in_full = _short_forms({fold(name) for name in classes})
    groups: dict[str | float, list[str]] = defaultdict(list)
    for name in sorted(classes, key=lambda name: fold(name) in in_full):
        groups[_gist(in_full.get(fold(name), name))].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _short_forms(names: set[str]) -> dict[str, str]:
    """Each name that starts just one word among the others, and that word."""
    started: dict[str, list[str]] = defaultdict(list)
    for word in filter(str.isalpha, names):
        is_word = len(set(word)) >= _FEWEST_LETTERS and len(word) >= _SHORTEST_WORD
        spare = 1 if word in _OFTEN_SHORTENED else 2 if is_word else len(word)
        for length in range(1, min(len(word) - spare, _LONGEST_SHORT_FORM) + 1):
            started[word[:length]].append(word)
    found = {}
    for short in names & started.keys() - _OFTEN_SHORTENED:
        words = _OFTEN_SHORTENED.intersection(started[short]) or started[short]
        if len(words) == 1:
            found[short] = next(iter(words))
    # Among many classes, one word starts another by luck, as bee does beetle.
    is_habit = 2 * len({*found, *found.values()}) >= len(names)
    return {short: word for short, word in found.items() if is_habit or word in _OFTEN_SHORTENED}


def about_look_alikes(groups: list[list[str]]) -> list[Notice]:
    if not groups:
        return []
    pairs = "; ".join(listed(map(quoted, group)) for group in groups[:4])
    message = f"Some labels count as different classes, yet may be spellings of one: {pairs}."
    advice = "Do they mean the same? Merge them if so, or keep them apart."
    return [Notice("label-spellings", "warning", message, advice, settings=("merge_labels",))]
