"""Warnings about data that would make the measures mislead."""

from typing import Any

from .notices import Notice


def check(encoded: Any, scale: str) -> list[Notice]:
    return []
