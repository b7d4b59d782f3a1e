"""Numbers that carry a unit, a currency or a duration, and the one scale of their column."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .. import names
from ..cells.table import Floats, Mask, as_mask, matches
from .column import ParsedColumn


@dataclass(frozen=True)
class Unit:
    """Units of one `kind` convert by their `size`. A word that is in no table below has no kind."""

    name: str
    kind: str = ""
    size: float = 1
    # A sign such as $ or % makes its cell a number in any column.
    is_sign: bool = False
    # Letters that touch their number may also make a code, as in 12A, 4K and 3rd; so may the B of 12 B.
    may_be_code: bool = False


_DAY = 86_400
_SIZES: dict[str, dict[str, float]] = {
    "mass": {"mg": 1e-3, "g gram": 1, "kg kilogram": 1000, "lb pound": 453.59237, "oz": 28.349523125},
    "length": {"mm": 1, "cm": 10, "m metre meter": 1000, "km": 1e6}
    | {"in inch inche": 25.4, "ft feet": 304.8, "mi mile": 1_609_344},
    "volume": {"ml cc": 1, "cl": 10, "dl": 100, "l L litre liter": 1000},
    "time": {"ms": 1e-3, "s sec second": 1, "min minute": 60, "h hr hour": 3600, "days day": _DAY}
    | {"weeks week wk": 7 * _DAY, "months month mo mon": 365.25 / 12 * _DAY, "years year yr": 365.25 * _DAY},
    "ones": {"ones": 1, "k K thousand": 1e3, "lakh lac": 1e5, "M mn million": 1e6, "crore cr": 1e7}
    | {"B bn billion": 1e9},
}
# These convert into nothing: a gigabyte, for one, has 1,000 or 1,024 megabytes.
_LONE = "KB MB GB TB Hz kHz MHz GHz kW kWh mAh hp bhp rpm mph km/h kcal bpm mmHg px sqft m2 °C °F °"
_CURRENCIES = (
    "USD EUR GBP JPY INR KRW CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH TRY BRL MXN ARS CLP "
    "COP ZAR NGN KES EGP AED SAR ILS PKR BDT IDR MYR SGD HKD TWD THB VND PHP Rs Rp Fr kr zł Kč 円 元 원"
)
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_KNOWN = {
    name if len(name) == 1 else name.lower(): unit
    for forms, unit in (
        *((forms, Unit(forms.split()[0], kind, n)) for kind in _SIZES for forms, n in _SIZES[kind].items()),
        *((name, Unit(name, name)) for name in _LONE.split()),
        *((code, Unit(code, f"money {code}")) for code in _CURRENCIES.split()),
        *((sign, Unit(sign, f"money {code}", is_sign=True)) for sign, code in _SIGNS.items()),
        ("%", Unit("%", "%", is_sign=True)),
    )
    for name in forms.split()
}
BARE = Unit("")
# 05:12:03 is a time of day, unless other cells of its column count days.
_CLOCK = Unit("clock", "time", _DAY)
# 3:45 is minutes and seconds only in a column of durations.
_SHORT_CLOCK = Unit("short clock", "time", _DAY, may_be_code=True)
_LETTERS_OF_TIME = {"d": "days", "w": "weeks", "y": "years"}
_QUANTITY = (
    rf"^(?P<open>[-+( ]*)(?P<before>[A-Z]{{0,2}}\p{{Sc}}|(?:{_CURRENCIES.replace(' ', '|')})\.?)? *"
    r"(?P<number>[-+(]? *(?:[.,]?\d(?:[\d.,'’ ]*\d)?[.,]?(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?))[-)]?)"
    r"(?P<after> *[%°/\p{Sc}\pL][\pL\p{Sc}°/.]*[23]?(?: [\p{Ll}.]+)?)?(?P<close>[-)]?)$"
)
_AMOUNT = r"\d+(?:\.\d+)?"


def _in_parts(**spellings: str) -> str:
    """A pattern for 2h 30m or PT2H30M, with a group for each unit."""
    parts = (
        rf"(?:(?P<{name}>{_AMOUNT}) ?(?:{forms})\.?,? ?(?:and )?)?t?" for name, forms in spellings.items()
    )
    return rf"(?i)^(?:pt?)?{''.join(parts)}$"


_LONG_PARTS = {"weeks": "weeks?|wks?|w", "days": "days?|d"}
# Each pattern's groups are named after their units. Beside years an m is a month, and otherwise a minute.
_DURATIONS = {
    _in_parts(years="years?|yrs?|y", months="months?|mon?s?|m", **_LONG_PARTS): _KNOWN["years"],
    _in_parts(**_LONG_PARTS, h="hours?|hrs?|h", min="minutes?|mins?|m", s="seconds?|secs?|s"): _KNOWN["h"],
    rf"^(?P<days>-?\d+) days?,? \+?(?P<h>\d+):(?P<min>\d\d):(?P<s>{_AMOUNT})$": _KNOWN["days"],
    rf"^(?P<h>\d+):(?P<min>[0-5]\d):(?P<s>{_AMOUNT})$": _CLOCK,
    r"^(?P<min>\d+):(?P<s>[0-5]\d(?:\.\d+)?)$": _SHORT_CLOCK,
}
# A lone amount is a quantity like any other, and P5M is as likely a code as five months.
_MAY_BE_A_DURATION = r"^(?:PT\d|P?-?[\d.]+(?::| ?\pL[^\d]*\d))"
# Up to this share of a column, cells that fit nothing are slips.
_SLIPS = 0.1
# So few different cells, such as the pack sizes 500 ml and 1 kg, serve well as categories.
_FEW_CATEGORIES = 20
_LATEST_TIME_OF_DAY = 1.25  # in days


def split_units(cells: pa.Array) -> tuple[pa.Array, Floats, NDArray[np.int32], list[Unit]]:
    """Each cell's number as text, or its value if it is a duration, and its unit as a code into the list."""
    parts = pc.extract_regex(cells, _QUANTITY)
    opening, before, number, after, closing = (part.fill_null("") for part in parts.flatten())
    written = pc.binary_join_element_wise(before, after, "|").dictionary_encode()
    found = [_unit(*each.split("|")) for each in written.dictionary.to_pylist()]
    code_of = {unit: at for at, unit in enumerate(dict.fromkeys([BARE, *_DURATIONS.values(), *found]))}
    codes = np.array([code_of[unit] for unit in found], np.int32)[written.indices]
    durations, hopeful = np.full(len(cells), np.nan), np.flatnonzero(matches(cells, _MAY_BE_A_DURATION))
    for pattern, unit in _DURATIONS.items():
        amounts = pc.extract_regex(cells.take(hopeful), pattern)
        rows, amounts = hopeful[as_mask(amounts.is_valid())], amounts.drop_null()
        seconds = sum(
            _KNOWN[part.name].size
            * np.asarray(pc.utf8_lpad(amounts.field(part.name), 1, "0").cast(pa.float64()))
            for part in amounts.type
        )
        durations[rows], codes[rows] = seconds / unit.size, code_of[unit]
    return pc.binary_join_element_wise(opening, number, closing, ""), durations, codes, list(code_of)


def _unit(before: str, after: str) -> Unit:
    name = f"{before} {after.strip()}".strip().removesuffix(".")
    if not name:
        return BARE
    touches = not before and not after.startswith(" ")
    if known := _known(name):
        return replace(known, may_be_code=known.kind == "ones" and (touches or len(name) == 1))
    if name in _LETTERS_OF_TIME:
        return replace(_KNOWN[_LETTERS_OF_TIME[name]], may_be_code=True)
    if not after or unicodedata.category(name[-1]) == "Sc":
        return Unit(name, f"money {name}", is_sign=True)
    currency, _, rest = name.partition(" ")
    multiple = _known("M" if rest == "m" else rest)
    if multiple and multiple.kind == "ones" and (money := _unit("", f" {currency}")).kind.startswith("money"):
        return replace(money, name=f"{money.name} {multiple.name}", size=multiple.size)
    return Unit(_keys(name)[-1], may_be_code=touches)


def _keys(name: str) -> tuple[str, str]:
    """The name as the table spells it, and its singular."""
    key = name if len(name) == 1 else name.lower()
    return key, key.removesuffix("s") if len(key) > 2 else key


def _known(name: str) -> Unit | None:
    return next((_KNOWN[key] for key in _keys(name) if key in _KNOWN), None)


def in_one_unit(
    column: ParsedColumn, codes: NDArray[np.integer], units: list[Unit], known: str = ""
) -> ParsedColumn:
    """The column in its commonest unit; with `unit_mix` if its numbers do not lie on one scale.

    `known` is the unit that a training set has shown, which a few rows could not.
    """
    has_number = ~np.isnan(column.numbers)
    present, codes = np.unique(np.where(has_number, codes, codes[has_number.argmax()]), return_inverse=True)
    units = [units[code] for code in present]
    if {*units} <= {_CLOCK, _SHORT_CLOCK} and (known or _are_durations(column)):
        return replace(column, numbers=column.numbers * _DAY / _KNOWN["min"].size, unit="min")
    if meant := next((m for unit, m in (("h", "min"), ("years", "months")) if _KNOWN[unit] in units), None):
        units = [_KNOWN[meant] if unit == _KNOWN["m"] else unit for unit in units]
    main = _main(units, np.bincount(codes[has_number], minlength=len(units)))
    # Zero is the same in any unit, an amount without a currency has that of the others, and 950 leads to 1k.
    is_bare = np.array([unit == BARE for unit in units])[codes]
    fits = np.array([_converts(unit, main) for unit in units])[codes]
    takes_bare = main.kind.startswith("money") or (main.name == "ones" and "k" in (u.name for u in units))
    fits |= is_bare & ((column.numbers == 0) | takes_bare)
    is_spelt = np.array([unit != BARE and not unit.is_sign for unit in units])[codes] & has_number
    may_be_code = np.array([unit.may_be_code for unit in units])[codes] & has_number
    misfits = has_number & ~fits
    is_known = bool(known) and _converts(main, _unit("", f" {known}"))
    is_varied = is_known or len(column.distinct_numbers) > _FEW_CATEGORIES
    if may_be_code.any() and (misfits.any() or not is_varied or _SHORT_CLOCK in units):
        return _without(column, may_be_code, codes, units, known)
    if (
        is_spelt.any()
        and not (is_known and not misfits.any())
        and _are_words(column, main, is_spelt, misfits)
    ):
        return _without(column, is_spelt, codes, units, known)
    factors = np.array([unit.size / main.size if _converts(unit, main) else 1 for unit in units])
    divisors = np.array([100 if unit.name == "%" else 1 for unit in units])
    others = sorted({unit.name for unit in units if unit.size != main.size and _converts(unit, main)})
    numbers = column.numbers * factors[codes] / divisors[codes]
    column = replace(column, numbers=numbers, unit=main.name, converted=tuple(others))
    if not misfits.any():
        return column
    if not main.kind and misfits.sum() <= _SLIPS * column.filled_count:
        return _with_words(column, misfits)
    return replace(column, unit_mix=(int((fits & ~is_bare).argmax()), int(misfits.argmax())))


def _are_durations(clocks: ParsedColumn) -> bool:
    """Rather than times of day, which end soon after midnight even in a timetable."""
    return names.says_duration(clocks.name) or clocks.distinct_numbers[-1] > _LATEST_TIME_OF_DAY


def _main(units: list[Unit], counts: NDArray[np.integer]) -> Unit:
    """The commonest. Where thousands and millions mix, it is the plain amount."""
    uses = [(count, unit) for unit, count in zip(units, counts, strict=True) if unit not in (BARE, _CLOCK)]
    main = max(uses, key=lambda use: (use[0], use[1].name), default=(0, BARE))[1]
    if main.kind.startswith(("money", "ones")) and len({unit.size for unit in units}) > 1:
        return Unit(main.kind.removeprefix("money "), main.kind, is_sign=main.is_sign)
    return main


def _without(
    column: ParsedColumn, words: Mask, codes: NDArray[np.integer], units: list[Unit], known: str
) -> ParsedColumn:
    column = _with_words(column, words)
    return in_one_unit(column, codes, units, known) if column.number_count else column


def in_unit(column: ParsedColumn, name: str) -> ParsedColumn | None:
    """The column in the unit of another file's, or None if it does not convert."""
    own, wanted = (_unit("", f" {each}") for each in (column.unit, name))
    if own.kind.startswith("money") != wanted.kind.startswith("money") or not (own.name and wanted.name):
        return None if "%" in (own.name, wanted.name) or (own.name and wanted.name) else column
    if not _converts(own, wanted):
        return None
    return replace(column, numbers=column.numbers * (own.size / wanted.size), unit=name)


def _converts(unit: Unit, other: Unit) -> bool:
    return unit.name == other.name or (unit.kind == other.kind != "")


def _are_words(column: ParsedColumn, main: Unit, is_spelt: Mask, misfits: Mask) -> bool:
    """Whether the cells with letters are better taken for words, as in addresses, classes and remarks."""
    slips = _SLIPS * column.filled_count
    if main == BARE or is_spelt.sum() <= slips or column.word_count > slips:
        return True
    if not misfits.any() and not column.word_count:
        return not main.kind and len(column.distinct_numbers) == 1
    if pc.count_distinct(column.text).as_py() <= min(_FEW_CATEGORIES, column.filled_count / 2):
        return True
    return not main.kind and misfits.sum() > slips and column.is_whole


def _with_words(column: ParsedColumn, rows: Mask) -> ParsedColumn:
    return replace(column, numbers=np.where(rows, np.nan, column.numbers), is_word=column.is_word | rows)
