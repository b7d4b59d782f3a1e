"""What a column's name says about its role."""

import re
from functools import lru_cache

ROW_NAMES = "(row names)"

LABEL = frozenset(
    "class classes label labels target targets classlabel classification klasse classe clase etiqueta".split()
)
OUTCOME = frozenset(
    """
    y outcome output response diagnosis diagnose prognosis species variety cultivar survived survival churn
    churned exited attrition default defaulted fraud fraudulent spam malignant disease stroke diabetes death
    died approved purchased clicked converted subscribed satisfaction quality potability decision sentiment
    admit admitted bankrupt readmitted truth
    """.split()
)
GROUPING = frozenset(
    "type category status result grade group kind genre risk condition activity rating cluster digit".split()
)
TRAIT = frozenset("sex gender year month day weekday age fold split set batch".split())
_ID = frozenset("id ids uuid guid identifier pk".split())
_ROW_NAMES = re.compile(r"unnamed 0( \d)?|rownames?|row (names?|number|num|no)|index|idx|1")
_COUNTER = frozenset("no nr num number code key index row serial sno record case obs x name".split())
_DATE = frozenset("date datetime timestamp datum fecha dob birthday when day created updated".split())


@lru_cache(maxsize=1024)
def words(name: str) -> tuple[str, ...]:
    """
    >>> words("PassengerId"), words("is_fraud?")
    (('passenger', 'id'), ('is', 'fraud'))
    """
    return tuple(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def says_id(name: str) -> bool:
    parts = words(name)
    return bool(parts) and (parts[0] in _ID or parts[-1] in _ID)


def says_row_names(name: str) -> bool:
    return name != "1" and bool(_ROW_NAMES.fullmatch(" ".join(words(name))))


def hints_at_id(name: str) -> bool:
    parts = words(name)
    return name.endswith("#") or (bool(parts) and (parts[-1] in _COUNTER or parts[-1].endswith("id")))


def says_date(name: str) -> bool:
    return not _DATE.isdisjoint(words(name))


def names_a_role(cell: str) -> bool:
    """Whether a cell is far likelier to be a column's name than a value."""
    return cell.lower() in LABEL | _ID | {"name", "sample", "species", "diagnosis", "outcome"}
