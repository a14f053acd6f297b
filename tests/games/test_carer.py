"""A still patient beside a carer who keeps lifting an arm, through a real pose network."""

import numpy as np
import pytest
from simulated.course.cameras import KeypointCamera

from edge_coach.body import Frame
from edge_coach.coaching.history import History
from edge_coach.exercises import game_names
from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import PoseModel, Side
from tests.games.player import Play, plan_of
from tests.two_people import drink, room


class TwoPeople(KeypointCamera):
    """The double in `room` keeps still, in the middle. The one who drinks is at their weak side."""

    def __init__(self, carer_x, patient_x):
        super().__init__(np.random.default_rng(0), Side.RIGHT, rate_hz=5)
        self._tracker = open_tracker(PoseModel.BLAZEPOSE, coral=False)
        self._places = carer_x, patient_x

    def see(self, body, stance, time_s):
        frame = Frame(room(*self._places, moment=round(10 * time_s) % len(drink())), time_s)
        return frame, self._tracker.track(frame)


def play(game, camera):
    return Play(plan_of(game), history=History(last_targets={game: 0.2}), camera=camera, max_s=62)


@pytest.mark.parametrize("game", game_names())
def test_a_moving_carer_wins_nothing(game):
    played = play(game, TwoPeople(carer_x=160, patient_x=330))
    assert len(played.mirrors) > 20 * 5 and not played.repetitions


def test_the_same_movement_counts_when_it_is_the_patient_who_makes_it():
    assert len(play("gather", TwoPeople(carer_x=330, patient_x=None)).repetitions) >= 2
