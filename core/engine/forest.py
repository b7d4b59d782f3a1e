"""Extra trees, grown as scikit-learn's forests grow them.

Those copy and check so much for each tree that on a small table it takes longer than the growing.
"""

from typing import Any, Self

import numpy as np
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

from ..base.arrays import Floats, Singles


class Forest:
    """Its inputs must be finite, and in single precision. The `settings` are those of each tree."""

    def __init__(self, count: int, is_numeric: bool, seed: int, **settings: Any) -> None:
        tree, seeds = ExtraTreeRegressor if is_numeric else ExtraTreeClassifier, np.random.RandomState(seed)
        # To seed one generator again is far quicker than to make one for each tree.
        self._seeds = seeds.randint(2**31 - 1, size=count).tolist()
        self._trees = [tree(random_state=seeds, **settings) for _ in range(count)]

    def fit(self, inputs: Singles, targets: Any) -> Self:
        self.classes_ = np.unique(targets)
        for tree, seed in zip(self._trees, self._seeds, strict=True):
            tree.random_state.seed(seed)
            tree.fit(inputs, targets, check_input=False)
        return self

    def predict(self, inputs: Singles) -> Floats:
        return self.predict_proba(inputs)[:, 0]

    def predict_proba(self, inputs: Singles) -> Floats:
        """The mean of the leaves, which hold the classes' shares or the mean target."""
        leaves = sum(tree.tree_.predict(inputs) for tree in self._trees)
        return np.asarray(leaves / len(self._trees)).reshape(len(inputs), -1)

    @property
    def feature_importances_(self) -> Floats:
        used = np.sum([tree.tree_.compute_feature_importances() for tree in self._trees], axis=0)
        return np.asarray(used / (used.sum() or 1))
