"""A random forest as plain lists, so that loading one runs no code. scikit-learn grows its trees."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, FiniteFloat, model_validator

from edge_coach.body import Floats

Labels = NDArray[np.integer[Any]]
Index = Annotated[int, Field(ge=0, lt=2**31)]
MAX_FEATURE_VALUE = 1e9  # an estimate that failed lies beyond all others, where a split can set it apart


class Forest(BaseModel):
    """The nodes of all the trees. A leaf is its own child."""

    roots: Annotated[list[Index], Field(min_length=1)]
    features: list[Index]
    thresholds: list[FiniteFloat]
    lows: list[Index]  # the child for a value up to the threshold
    highs: list[Index]
    votes: list[Index]

    @model_validator(mode="after")
    def _every_walk_ends(self) -> Self:
        count = len(self.votes)
        if {len(self.features), len(self.thresholds), len(self.lows), len(self.highs)} != {count}:
            raise ValueError("its lists differ in length")
        children = np.array([self.lows, self.highs])
        if max(self.roots) >= count or children.max() >= count or (children < np.arange(count)).any():
            raise ValueError("its nodes are not trees")
        return self

    def shares(self, cases: Floats, classes: int) -> Floats:
        """Each class's share of the trees' votes, cases x classes."""
        features, thresholds, lows, highs = map(
            np.array, (self.features, self.thresholds, self.lows, self.highs)
        )
        values, nodes = _bounded(cases), np.tile(self.roots, (len(cases), 1))
        while True:
            low = np.take_along_axis(values, features[nodes], axis=1) <= thresholds[nodes]
            before, nodes = nodes, np.where(low, lows[nodes], highs[nodes])
            if (nodes == before).all():
                return np.asarray(np.eye(classes)[np.array(self.votes)[nodes]].mean(axis=1))


def grow_forest(cases: Floats, labels: Labels, trees: int, seed: int) -> Forest:
    """Grows Breiman's forest with R's defaults: full trees on resamples, sqrt(features) tried at a node.

    For a few dozen cases, scikit-learn's classifiers spend most of their time setting up. Its regression tree
    does not, and on a column for each class it splits alike: their squared error is the Gini impurity.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    rng, values, classes = np.random.RandomState(seed), _bounded(cases), np.eye(labels.max() + 1)[labels]
    grower = DecisionTreeRegressor(max_features="sqrt", random_state=rng)
    with config_context(skip_parameter_validation=True):
        grown = [
            grower.fit(values[drawn], classes[drawn], check_input=False).tree_
            for drawn in rng.randint(len(cases), size=(trees, len(cases)))
        ]
    features, thresholds, lows, highs, shares = (
        np.concatenate([getattr(tree, name) for tree in grown])
        for name in ("feature", "threshold", "children_left", "children_right", "value")
    )
    sizes = [tree.node_count for tree in grown]
    roots = np.cumsum(sizes) - sizes
    lows, highs = (
        np.where(each < 0, np.arange(len(each)), each + roots.repeat(sizes)) for each in (lows, highs)
    )
    return Forest(
        roots=roots.tolist(),
        features=features.clip(0).tolist(),
        thresholds=thresholds.tolist(),
        lows=lows.tolist(),
        highs=highs.tolist(),
        votes=shares[..., 0].argmax(axis=1).tolist(),
    )


def _bounded(cases: Floats) -> Floats:
    return (
        np.nan_to_num(cases, nan=MAX_FEATURE_VALUE)
        .clip(-MAX_FEATURE_VALUE, MAX_FEATURE_VALUE)
        .astype(np.float32)
    )
