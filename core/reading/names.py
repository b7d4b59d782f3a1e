"""What a column's name says about its role."""

import re
from functools import lru_cache

ROW_NAMES = "(row names)"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


LABEL = _set("class classes label labels target targets classlabel classification klasse classe clase")
OUTCOME = _set(
    "y outcome output response diagnosis diagnose prognosis species variety cultivar survived churn churned "
    "exited attrition fraud fraudulent spam malignant approved purchased clicked converted subscribed "
    "satisfaction potability decision sentiment admit bankrupt readmitted"
)
# The label of one study and a feature of the next.
EVENT = _set("default defaulted disease stroke diabetes cancer death died survival admitted quality truth")
GROUPING = _set("type category status result grade group kind genre risk condition activity rating cluster")
TRAIT = _set("sex gender year month day weekday age fold split set batch")
_ID = _set("id ids uuid guid identifier pk")
_ROW_NAMES = re.compile(r"unnamed 0( \d)?|rownames?|row (names?|number|num|no)|index|idx")
_COUNTER = _set("no nr num number code key index row serial sno record case obs x name")
_TEXT = _set(
    "text texts comment comments review reviews description message title headline sentence question query "
    "body content summary abstract note notes remark remarks tweet feedback utterance"
)
_NAME = _set("name names surname author address street email url path file filename code")
_FILLERS = _set("is has was true flag name")
_DATE = _set("date datetime timestamp datum fecha dob birthday when day created updated")
_DURATION = _set("duration elapsed runtime length lap laptime pace")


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
    return bool(_ROW_NAMES.fullmatch(" ".join(words(name))))


def hints_at_id(name: str) -> bool:
    parts = words(name)
    return name.endswith("#") or (bool(parts) and (parts[-1] in _COUNTER or parts[-1].endswith("id")))


def says_feature(name: str) -> bool:
    return bool(re.fullmatch(r"(?i:[xf]|feat(?:ure)?|var)[_ ]?\d+|[ax]", name))


def says_date(name: str) -> bool:
    return not _DATE.isdisjoint(words(name))


def says_duration(name: str) -> bool:
    """The last word decides, apart from "time": `lap_start` is a time of day."""
    return not _DURATION.isdisjoint([word for word in words(name) if word != "time"][-1:])


def says_text(name: str) -> bool:
    return not _TEXT.isdisjoint(words(name)[-1:])


def says_name(name: str) -> bool:
    return not _NAME.isdisjoint(words(name))


def marks_label(name: str) -> bool:
    """Whether the name leaves no doubt.

    >>> marks_label("is_fraud"), marks_label("Class label"), marks_label("social_class")
    (True, True, False)
    """
    return "".join(word for word in words(name) if word not in _FILLERS) in LABEL | OUTCOME


def names_a_role(cell: str) -> bool:
    """Whether a cell is far likelier to be a column's name than a value."""
    return cell.lower() in LABEL | _ID | {"name", "sample", "species", "diagnosis", "outcome"}
