"""A still weak arm, while a carer or the good arm keeps moving, through real pose networks."""

from itertools import islice

import numpy as np
import pytest
from simulated.course.cameras import KeypointCamera

from edge_coach.app.playback import GAME_CLIP
from edge_coach.body import Frame
from edge_coach.coaching.challenge import won
from edge_coach.coaching.events import RepetitionMade
from edge_coach.coaching.history import History
from edge_coach.coaching.visit import Visit
from edge_coach.devices.video import Video
from edge_coach.exercises import game_names
from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import PoseModel, Side
from tests.games.player import WORDS, Play, plan_of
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


@pytest.mark.parametrize("model", PoseModel)
def test_the_good_arm_wins_nothing(model, request):
    """MoveNet's resting wrist follows a hand that passes near it, which may count as a helped effort."""
    if model is PoseModel.MOVENET:
        request.getfixturevalue("reference")  # PyPI does not have this model
    tracker, events = open_tracker(model, coral=False), []
    plans = [plan_of(game, side="left") for game in game_names()]
    visits = [Visit(plan, History(), WORDS, non_interactive=True) for plan in plans]
    for frame in islice(Video(GAME_CLIP), 0, None, 6):
        pose = tracker.track(frame)
        steps = [visit.step(frame.time_s, frame, pose) for visit in visits]
        events += [event for step in steps for event in step.events]
    assert all(step.scene.body.game.field.piece for step in steps)
    assert not any(won(event.repetition) for event in events if isinstance(event, RepetitionMade))


def test_the_same_movement_counts_when_it_is_the_patient_who_makes_it():
    assert len(play("gather", TwoPeople(carer_x=330, patient_x=None)).repetitions) >= 2
