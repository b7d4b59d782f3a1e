"""Which files a run works on."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

# Formats are told from the content, so a folder's files are left out only if they plainly are no table.
_NOT_DATA_SUFFIXES = (
    ".md", ".rst", ".names", ".pdf", ".doc", ".docx", ".html", ".tex", ".bib", ".log", ".py", ".ipynb", ".r",
    ".sh", ".toml", ".yml", ".yaml", ".png", ".jpg", ".jpeg", ".svg",
)  # fmt: skip
_NOT_DATA_NAMES = frozenset(("readme", "license", "licence", "copying", "citation", "makefile", "thumbs"))


def find_inputs(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files given and those below the folders given, each once; and those left out as no data."""
    files: dict[str, Path] = {}
    skipped: list[Path] = []
    for path in paths:
        for found in _below(path) if os.path.isdir(path) else [path]:  # noqa: PTH112 (never raises)
            if found != path and _is_not_data(found):
                skipped.append(found)
            else:
                files.setdefault(os.path.realpath(found), found)
    return list(files.values()), skipped


def _below(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed is passed on, to get its error row. Hidden entries are not data."""
    unreadable: list[OSError] = []
    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        seen.add(os.path.realpath(parent))
        below = (name for name in folders if os.path.realpath(Path(parent, name)) not in seen)
        folders[:] = sorted(name for name in below if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
    yield from (Path(error.filename) for error in unreadable)


def _is_not_data(path: Path) -> bool:
    by_name = path.stem.lower() in _NOT_DATA_NAMES and path.suffix.lower() in ("", ".txt", ".cff", ".db")
    return by_name or path.suffix.lower() in _NOT_DATA_SUFFIXES


def shown(path: Path) -> str:
    """The path as text that can be written anywhere, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
