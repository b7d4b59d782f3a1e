"""A pipeline as a few lines of Python that rebuild it."""

import inspect
import sys
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype, is_string_dtype
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline, make_union

from ..data.dataset import Dataset
from ..data.encoding import as_labels, as_table
from ..engine.learner import Fitted, Learner
from ..engine.table import Table
from ..engine.whole_coding import Unscaled, crowded_columns
from ..reading.arrays import is_texts
from ..reading.choices import SINGLE_ROLES, Choices
from .costs import CostMatrix, is_uniform
from .split import Split

_LINE = 80


@dataclass(frozen=True)
class Recipe:
    """`columns` are those that the model was given, and `by_name` says whether its steps name any."""

    imports: tuple[str, ...]
    expression: str
    gives_probabilities: bool
    columns: tuple[str, ...]
    by_name: bool
    texts: tuple[str, ...]
    vectors: tuple[str, ...]


class Given(NamedTuple):
    """What the caller holds: what `read` gave, a list of texts, or a table that has every column."""

    form: Literal["data", "list", "table"] = "data"
    beside: tuple[str, ...] = ()  # the columns of `data.beside`
    unused: tuple[str, ...] = ()  # the columns of X that are no features
    frame: str = "X"  # code for X as a DataFrame with the names that we know its columns by
    loading: str = ""  # code that reads X and y, where a model cannot take them as they are

    @classmethod
    def of(cls, X: Any, unused: Collection[str]) -> "Given":
        if isinstance(X, Dataset):
            return cls(beside=tuple(X.beside.columns))
        if is_texts(X):
            return cls("list")
        if not hasattr(X, "columns"):
            return cls("table", frame="pd.DataFrame(X).add_prefix('x')")
        frame = "X" if isinstance(X, pd.DataFrame) else "X.to_pandas()"
        if not all(isinstance(name, str) for name in X.columns):
            frame += ".rename(columns=str)"
        return cls("table", (), tuple(name for name in map(str, X.columns) if name in unused), frame)

    def read_as(self, data: Dataset, split: Split) -> "Given":
        """The caller's table once the reader has made `data` of it."""
        label = str(data.y.name)
        table = f"{self.frame}.assign(**{{{label!r}: np.ravel(y)}})"
        # The costs are in the order of the caller's own numbers, which as text would sort otherwise.
        y = "pd.Series(np.ravel(y)).dropna()" if is_numeric_dtype(data.y) else "data.y"
        remark = "# The cells and labels are read as they were for the comparison.\n"
        loading = remark + loading_code(table, Choices(label=label), split, y)
        return Given(beside=tuple(split.columns), loading=loading)


def is_changed_by_reading(X: Any, y: Any, data: Dataset, split: Split) -> bool:
    """Whether a model would find other values in X and y than `data` gave it, as with `78 kg`."""
    own = as_table(X).rename(columns=str)
    if own.columns.has_duplicates or not {*map(str, data.X), *split.columns} <= {*own}:
        return True
    if split.time in own and is_string_dtype(own[split.time].dropna()):
        return True
    labels = as_labels(y, len(own))
    return _values(labels)[1:] != _values(data.y)[1:] or any(
        _values(own[str(name)]) != _values(cells) for name, cells in data.X.items()
    )


def _values(cells: "pd.Series[Any]") -> tuple[bool, int, int]:
    return cells.dtype.kind in "fiu", cells.count(), cells.nunique()


def recipe_of(learner: Learner, fitted: Fitted, table: Table, texts: pd.DataFrame) -> Recipe:
    """The settings are the fitted model's. Where no fold had two classes to learn, the model was a guess."""
    model, writer = DummyClassifier() if fitted.model is None else fitted.model, _Writer()
    steps = learner.inputs.steps(table, texts) if issubclass(learner.inputs, Unscaled) else []
    expression = writer.code(make_pipeline(*steps, model) if steps else model)
    imports = (f"from {module} import {', '.join(sorted(names))}" for module, names in writer.imports.items())
    by_name = bool(table.wide or crowded_columns(table))
    columns, is_probable = tuple(table.columns), hasattr(model, "predict_proba")
    return Recipe(tuple(imports), expression, is_probable, columns, by_name, table.texts, table.vectors)


def loading_code(source: str, choices: Choices, split: Split, y: str = "data.y") -> str:
    """Code that reads `source`, itself code, into X and y as it was read for the comparison."""
    defaults = Choices().to_dict()
    roles = {role: getattr(split, role) for role in SINGLE_ROLES if getattr(split, role) in split.columns}
    changed = [
        f"{name}={value!r}"
        for name, value in (choices.to_dict() | roles).items()
        if value != defaults.get(name) and name != "guess_roles"
    ]
    return f"data = {_bracketed('separatrix.read(', [source, *changed], ')')}\nX, y = data.X, {y}"


def snippet_of(recipe: Recipe, costs: CostMatrix, split: Split, leaks: Collection[str], given: Given) -> str:
    """`costs` is in the order of the model's classes_."""
    loading = given.loading
    leaks = [column for column in leaks if column not in recipe.columns]
    unwanted = dict.fromkeys([*split.columns, *leaks, *given.unused])
    dropped = [column for column in unwanted if column not in given.beside]
    features = _gathered(recipe, dropped, given) if dropped or recipe.by_name else "X"
    libraries = {"pd.": "import pandas as pd", "np.": "import numpy as np"}
    needed = {
        *split.imports(),
        *recipe.imports,
        *(libraries[n] for n in libraries if n in features + loading),
    }
    imports = sorted(needed, key=lambda line: (line.startswith("from"), line))
    lines = ["import separatrix", *imports, ""] if loading or split.needs_diagnosis else [*imports, ""]
    lines += [loading] if loading else []
    if leaks:
        lines += [f"# Left out, since they may leak the label: {leaks!r}"]
    table = "X" if features == "X" else "features"
    if features != "X":
        lines += [f"features = {features}"]
    validation = split.code(table, given.frame, given.beside, "data" if given.form == "data" else "X, y")
    lines += [f"model = {recipe.expression}", *validation, f"model.fit({table}, y)"]
    if is_uniform(costs) or not recipe.gives_probabilities:
        lines += [f"predictions = model.predict({table})"]
    else:
        rows = ["[" + ", ".join(f"{cost:.10g}" for cost in row) + "]" for row in costs]
        lines += [
            "# Rows are true classes and columns predicted ones, in the order of model.classes_.",
            f"costs = {_bracketed('[', rows, ']')}",
            f"predictions = model.classes_[(model.predict_proba({table}) @ costs).argmin(axis=1)]",
        ]
    return "\n".join(lines) + "\n"


def _gathered(recipe: Recipe, dropped: list[str], given: Given) -> str:
    """Code for one table of the features, the texts and the vectors' numbers."""
    if given.form == "list":
        return f"pd.DataFrame({{{recipe.texts[0]!r}: list(X)}}).fillna('')"
    own, texts, vector = given.frame, "data.beside", "data.vectors[{!r}]"
    if given.form == "table":
        texts, vector = own, own + "[{!r}].tolist()"
        dropped = list(dict.fromkeys([*dropped, *recipe.texts, *recipe.vectors]))
    parts = [f"{own}.drop(columns={dropped!r})" if dropped else own]
    if recipe.texts:
        parts += [f"{texts}[{list(recipe.texts)!r}].astype(object).fillna('')"]
    parts += [f"pd.DataFrame({vector.format(n)}, X.index).add_prefix({n + ' '!r})" for n in recipe.vectors]
    if len(parts) == 1:
        return parts[0]
    return _bracketed("pd.concat(", [_bracketed("[", parts, "]"), "axis=1"], ")")


class _Writer:
    """Like repr, but never abbreviates, and notes what has to be imported."""

    def __init__(self) -> None:
        self.imports: dict[str, set[str]] = {}

    def code(self, value: Any) -> str:
        if isinstance(value, np.ndarray | np.generic):
            return self.code(value.tolist())
        if inspect.isclass(value) or inspect.isroutine(value) or isinstance(value, np.ufunc):
            return self._name(value)
        if isinstance(value, list):
            return _bracketed("[", [self.code(item) for item in value], "]")
        if isinstance(value, tuple):
            return _bracketed("(", [self.code(item) for item in value], ",)" if len(value) == 1 else ")")
        if isinstance(value, dict):
            return _bracketed("{", [f"{key!r}: {self.code(item)}" for key, item in value.items()], "}")
        if isinstance(value, float) and not np.isfinite(value):
            return f"float('{value}')"
        built = hasattr(value, "fit") or type(value).__module__.startswith("sklearn.")
        return self._estimator(value) if built else repr(value)

    def _estimator(self, estimator: Any) -> str:
        settings = _changed_settings(estimator)
        maker, parts = type(estimator), []
        if maker is Pipeline and estimator.steps == make_pipeline(*dict(estimator.steps).values()).steps:
            maker, parts = make_pipeline, [step for _, step in settings.pop("steps")]
        elif maker is FeatureUnion and list(settings) == ["transformer_list"]:
            members = [member for _, member in estimator.transformer_list]
            if estimator.transformer_list == make_union(*members).transformer_list:
                maker, parts, settings = make_union, members, {}
        elif maker is ColumnTransformer:
            pairs = [entry[1:] for entry in estimator.transformers]
            if estimator.transformers == make_column_transformer(*pairs).transformers:
                maker, parts = make_column_transformer, [entry[1:] for entry in settings.pop("transformers")]
        arguments = [*map(self.code, parts), *(f"{key}={self.code(item)}" for key, item in settings.items())]
        return _bracketed(f"{self._name(maker)}(", arguments, ")")

    def _name(self, thing: Any) -> str:
        """Imported from the shortest module that offers it. The user's own classes are theirs to supply."""
        name = str(thing.__name__)
        path = (getattr(thing, "__module__", None) or "numpy").split(".")
        homes = (".".join(path[:end]) for end in range(1, len(path) + 1))
        home = next((home for home in homes if getattr(sys.modules.get(home), name, None) is thing), None)
        if home not in (None, "__main__", "builtins"):
            self.imports.setdefault(str(home), set()).add(name)
        return name


def _changed_settings(estimator: Any) -> dict[str, Any]:
    parameters = inspect.signature(type(estimator)).parameters
    return {
        name: getattr(estimator, name)
        for name, parameter in parameters.items()
        if hasattr(estimator, name) and repr(getattr(estimator, name)) != repr(parameter.default)
    }


def _bracketed(opening: str, parts: list[str], closing: str) -> str:
    line = f"{opening}{', '.join(parts)}{closing}"
    if len(line) <= _LINE and "\n" not in line:
        return line
    body = "".join(f"    {part},\n".replace("\n", "\n    ", part.count("\n")) for part in parts)
    return f"{opening}\n{body}{closing[-1]}"
