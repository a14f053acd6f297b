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

    For a few dozen cases, RandomForestClassifier spends most of its time setting up its trees.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    rng, values = np.random.RandomState(seed), _bounded(cases)
    grower = DecisionTreeClassifier(max_features="sqrt", random_state=rng)
    roots, nodes = [0], []
    with config_context(skip_parameter_validation=True):
        for drawn in rng.randint(len(cases), size=(trees, len(cases))):
            tree = grower.fit(values[drawn], labels[drawn], check_input=False).tree_
            own, leaf = np.arange(tree.node_count), tree.children_left < 0
            lows, highs = (
                roots[-1] + np.where(leaf, own, each) for each in (tree.children_left, tree.children_right)
            )
            votes = grower.classes_[tree.value[:, 0].argmax(axis=1)]
            nodes.append((np.maximum(tree.feature, 0), tree.threshold, lows, highs, votes))
            roots.append(roots[-1] + tree.node_count)
    columns = (np.concatenate(column).tolist() for column in zip(*nodes, strict=True))
    return Forest.model_validate(dict(zip(Forest.model_fields, [roots[:-1], *columns], strict=True)))


def _bounded(cases: Floats) -> Floats:
    return (
        np.nan_to_num(cases, nan=MAX_FEATURE_VALUE)
        .clip(-MAX_FEATURE_VALUE, MAX_FEATURE_VALUE)
        .astype(np.float32)
    )
