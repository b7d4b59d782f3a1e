"""The ways people write 'missing', and the ways one name is written twice."""

import unicodedata

BLANK = frozenset({"", "?"})
# Only programs write these, so they name no class.
MISSING_LABEL = BLANK | {
    *("nan", "<na>", "<null>", "(null)", "nat", "\\n", "#n/a", "#na", "#nv", "#value!", "#div/0!"),
    *("#ref!", "#num!", "#name?", "#null!"),
}
MISSING_CATEGORY = MISSING_LABEL | {"na", "n/a", "n.a.", "null"}
# Among numbers these mean missing; among categories they may be one.
MAYBE_MISSING = frozenset({"none", "nil", "missing", "-", "--", "---", "–", "—", ".", "..", "??"})
MISSING_NUMBER = MISSING_CATEGORY | MAYBE_MISSING | {"unknown", "undefined", "n.a", "n.d.", "nd", "*", "-nan"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u200e\u200f"))


def tidy(text: str) -> str:
    """The text with accents composed, invisible marks removed and spaces made plain."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """A name without its letter case, character width, spacing and final full stop."""
    folded = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return folded.removesuffix(".") or folded
