"""The paper's rules (Table 5).

A condition is written as its margin: above zero it holds, and NaN is unknown.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import yaml

from edge_coach.assessment.paper.kinematics import Variables, kinematic_variables, normalise
from edge_coach.assessment.posture import Labels
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import Floats, Pose
from edge_coach.terms import Pattern, View

THRESHOLDS_FILE = "paper_thresholds.yaml"


class PaperThresholds(NamedTuple):
    """The rules' limits, each in the unit of the variable that it bounds, which depends on the view."""

    forward: float
    rotation: float
    elevation: float
    tilt: float


class PaperRules:
    def __init__(self, setup: Setup) -> None:
        self._side = setup.side
        self._view = setup.view
        self._thresholds = shipped_thresholds()[setup.view]

    def judge(self, pose: Pose, rest: Rest) -> Labels:
        variables = kinematic_variables(normalise(pose, rest, self._side, self._view))
        margins = rule_margins(variables, self._view, self._thresholds)
        return {
            pattern: None if np.isnan(margin) else bool(margin > 0) for pattern, margin in margins.items()
        }


@cache
def shipped_thresholds() -> dict[View, PaperThresholds]:
    stored = yaml.safe_load(files("edge_coach.models").joinpath(THRESHOLDS_FILE).read_bytes())["views"]
    return {view: PaperThresholds(**stored[view]) for view in View}


def rule_margins(seen: Variables, view: View, limit: PaperThresholds) -> dict[Pattern, Floats]:
    return _from_the_front(seen, limit) if view is View.FRONT else _from_beside(seen, view, limit)


def _from_the_front(seen: Variables, limit: PaperThresholds) -> dict[Pattern, Floats]:
    own_moved, far_moved = seen.own_shoulder_deg - limit.elevation, seen.far_shoulder_deg - limit.elevation
    lead_deg = seen.own_shoulder_deg - seen.far_shoulder_deg  # within `limit.rotation` counts as none
    return {
        Pattern.TRUNK_FORWARD: seen.head_growth - limit.forward,
        Pattern.TRUNK_ROTATION: _both(_both(own_moved, far_moved), lead_deg + limit.rotation),
        Pattern.SHOULDER_ELEVATION: _both(own_moved, _either(-far_moved, lead_deg - limit.rotation)),
        Pattern.OTHER: _either(-seen.head_growth - limit.forward, seen.spine_deg - limit.tilt),
    }


def _from_beside(seen: Variables, view: View, limit: PaperThresholds) -> dict[Pattern, Floats]:
    leaning = seen.spine_deg - limit.forward
    turn = seen.shoulder_dx if view is View.SIDE else np.abs(seen.chest_growth)
    return {
        Pattern.TRUNK_FORWARD: _both(leaning, seen.neck_dx),
        Pattern.TRUNK_ROTATION: turn - limit.rotation,
        Pattern.SHOULDER_ELEVATION: seen.shoulder_dy - limit.elevation,
        Pattern.OTHER: _either(_both(leaning, -seen.neck_dx), np.abs(seen.head_growth) - limit.tilt),
    }


def _both(a: Floats, b: Floats) -> Floats:
    return np.minimum(a, b)


def _either(a: Floats, b: Floats) -> Floats:
    """The margin of "a or b". One that holds is enough, even if the other is unknown."""
    return np.where((a > 0) | (b > 0), 1.0, np.maximum(a, b))
