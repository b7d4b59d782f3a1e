"""Numbers that carry a unit, a currency or a duration, and the one scale of their column."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..cells.table import Floats, Mask, matches
from .column import ParsedColumn


@dataclass(frozen=True)
class Unit:
    """Units of one `kind` convert by their `size`. A word that is in no table below has no kind."""

    name: str
    kind: str = ""
    size: float = 1
    # A sign such as $ or % makes its cell a number in any column.
    is_sign: bool = False


_DAY = 86_400
_SIZES: dict[str, dict[str, float]] = {
    "mass": {"mg": 1e-3, "g gram": 1, "kg kilogram": 1000, "lb pound": 453.59237, "oz": 28.349523125},
    "length": {"mm": 1, "cm": 10, "m metre meter": 1000, "km": 1e6}
    | {"in inch inche": 25.4, "ft feet": 304.8, "mi mile": 1_609_344},
    "volume": {"ml cc": 1, "cl": 10, "dl": 100, "l L litre liter": 1000},
    "time": {"ms": 1e-3, "s sec second": 1, "min minute": 60, "h hr hour": 3600, "days day": _DAY}
    | {"weeks week wk": 7 * _DAY, "months month mo": 365.25 / 12 * _DAY, "years year yr": 365.25 * _DAY},
}
# These convert into nothing: a gigabyte, for one, has 1,000 or 1,024 megabytes.
_LONE = "KB MB GB TB Hz kHz MHz GHz kW kWh mAh hp bhp rpm mph km/h kcal bpm mmHg px sqft m2 °C °F °"
_CURRENCIES = (
    "USD EUR GBP JPY INR KRW CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH TRY BRL MXN ARS CLP "
    "COP ZAR NGN KES EGP AED SAR ILS PKR BDT IDR MYR SGD HKD TWD THB VND PHP Rs kr zł Kč 円 元 원"
)
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_KNOWN = {
    name if len(name) == 1 else name.lower(): unit
    for names, unit in (
        *((names, Unit(names.split()[0], kind, n)) for kind in _SIZES for names, n in _SIZES[kind].items()),
        *((name, Unit(name, name)) for name in _LONE.split()),
        *((code, Unit(code, f"money {code}")) for code in _CURRENCIES.split()),
        *((sign, Unit(sign, f"money {code}", is_sign=True)) for sign, code in _SIGNS.items()),
        ("%", Unit("%", "%", is_sign=True)),
    )
    for name in names.split()
}
BARE = Unit("")
# 05:12:03 is a time of day, unless other cells of its column count days.
_CLOCK = Unit("clock", "time", _DAY)
_QUANTITY = (
    rf"^(?P<open>[-+( ]*)(?P<before>[A-Z]{{0,2}}\p{{Sc}}|(?:{_CURRENCIES.replace(' ', '|')})\.?)? *"
    r"(?P<number>[-+(]? *(?:[.,]?\d(?:[\d.,'’ ]*\d)?[.,]?(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?))[-)]?)"
    r"(?P<after> *[%°/\p{Sc}\pL][\pL\p{Sc}°/.]*[23]?(?: [\p{Ll}.]+)?)?(?P<close>[-)]?)$"
)
_TIME = r"\d+:\d\d:\d\d(?:\.\d+)?"
_PART = r"\d+ ?(?:days?|h|hours?|hr|m|min|minutes?|s|sec|seconds?)"
_DURATIONS = {
    rf"^{_TIME}$": _CLOCK,
    rf"^{_PART}(?:,? ?{_PART})+$": _KNOWN["h"],
    rf"^-?\d+ days?,? \+?{_TIME}$": _KNOWN["days"],
}
# Up to this share of a column, cells that fit nothing are slips.
_SLIPS = 0.1
# So few different cells, such as the pack sizes 500 ml and 1 kg, serve well as categories.
_FEW_CATEGORIES = 20


def split_units(cells: pa.Array) -> tuple[pa.Array, Floats, NDArray[np.int32], list[Unit]]:
    """Each cell's number as text, or its value if it is a duration, and its unit as a code into the list."""
    parts = pc.extract_regex(cells, _QUANTITY)
    opening, before, number, after, closing = (part.fill_null("") for part in parts.flatten())
    written = pc.binary_join_element_wise(before, after, "|").dictionary_encode()
    found = [_unit(*each.split("|")) for each in written.dictionary.to_pylist()]
    code_of = {unit: at for at, unit in enumerate(dict.fromkeys([BARE, *_DURATIONS.values(), *found]))}
    codes = np.array([code_of[unit] for unit in found], np.int32)[written.indices]
    is_code = np.array([unit is None for unit in found])[written.indices]
    durations = np.full(len(cells), np.nan)
    for pattern, unit in _DURATIONS.items():
        if (rows := matches(cells, pattern)).any():
            lengths = pd.to_timedelta(cells.filter(rows).to_pylist(), errors="coerce")
            durations[rows], codes[rows] = lengths / pd.Timedelta(seconds=unit.size), code_of[unit]
    numbers = pc.if_else(is_code, "", pc.binary_join_element_wise(opening, number, closing, ""))
    return numbers, durations, codes, [unit or BARE for unit in code_of]


def _unit(before: str, after: str) -> Unit | None:
    """None for letters that touch the number and are no known unit, as in the codes 12A and 3rd."""
    name = f"{before} {after.strip()}".strip().removesuffix(".")
    if not name:
        return BARE
    key = name if len(name) == 1 else name.lower()
    singular = key.removesuffix("s") if len(key) > 2 else key
    if known := _KNOWN.get(key) or _KNOWN.get(singular):
        return known
    if not after or unicodedata.category(name[-1]) == "Sc":
        return Unit(name, f"money {name}", is_sign=True)
    return Unit(singular) if before or after.startswith(" ") else None


def in_one_unit(column: ParsedColumn, codes: NDArray[np.integer], units: list[Unit]) -> ParsedColumn:
    """The column in its commonest unit; with `unit_mix` if its numbers do not lie on one scale."""
    has_number = ~np.isnan(column.numbers)
    present, codes = np.unique(np.where(has_number, codes, 0), return_inverse=True)
    units, counts = [units[code] for code in present], np.bincount(codes)
    if _KNOWN["h"] in units:
        units = [_KNOWN["min"] if unit == _KNOWN["m"] else unit for unit in units]
    uses = {unit: count for unit, count in zip(units, counts, strict=True) if unit not in (BARE, _CLOCK)}
    main = max(uses, key=lambda unit: (uses[unit], unit.name), default=BARE)
    # Zero is the same in any unit, and an amount without a currency has that of the others.
    is_bare = np.array([unit == BARE for unit in units])[codes]
    fits = np.array([_converts(unit, main) for unit in units])[codes]
    fits |= is_bare & ((column.numbers == 0) | main.kind.startswith("money"))
    is_spelt = np.array([unit != BARE and not unit.is_sign for unit in units])[codes]
    misfits = has_number & ~fits
    if is_spelt.any() and _are_words(column, main, is_spelt, misfits):
        words = _with_words(column, is_spelt)
        return in_one_unit(words, codes, units) if any(unit.is_sign for unit in units) else words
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


def in_unit(column: ParsedColumn, name: str) -> ParsedColumn | None:
    """The column in the unit of another file's, or None if it does not convert."""
    own, wanted = (_unit("", f" {each}") or BARE for each in (column.unit, name))
    if own.kind.startswith("money") != wanted.kind.startswith("money") or not (own.name and wanted.name):
        return None if "%" in (own.name, wanted.name) or (own.name and wanted.name) else column
    if not _converts(own, wanted):
        return None
    return replace(column, numbers=column.numbers * (own.size / wanted.size), unit=name)


def _converts(unit: Unit, other: Unit) -> bool:
    return unit == other or (unit.kind == other.kind != "")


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
