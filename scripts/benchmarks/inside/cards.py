"""What it costs to draw a new screen."""

import runpy
import time
from dataclasses import replace

import cv2
import numpy as np
from environment import ROOT

from edge_coach.body import Frame
from edge_coach.coaching.games.view import GameView
from edge_coach.coaching.scenes import Mirror, Scene, Score
from edge_coach.coaching.sets.states import State
from edge_coach.screens.painter import Painter
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.terms import Side


def drawing_ms():
    """Returns each card's CPU time when it first appears, and for a frame in which it stays."""
    painter = _painter()
    cards = runpy.run_path(str(ROOT / "scripts/render-screens"))["CARDS"]
    return {name: (_cpu_ms(painter, scene), _cpu_ms(painter, scene)) for name, scene in cards.items()}


def game_start_ms():
    """Returns the CPU time of painting a game ahead behind a card, and then of its first frame."""
    painter, card = _painter(), Scene("gather_name")
    mirror = Mirror(State.OUT, Side.LEFT, Score("gather", 0, 30, 1, 3), None, None, (), None)
    first = Scene("rest_your_hand", replace(mirror, game=GameView(1, 0.0, ())), go="repeat", stop="stop")
    painter.draw(card)
    painter.expect_game("gather", 1)
    return _cpu_ms(painter, card), _cpu_ms(painter, first, Frame(np.zeros((480, 640, 3), np.uint8), 0.0))


def _painter():
    cv2.setNumThreads(1)
    return Painter(load_phrasebook("en"))


def _cpu_ms(painter, scene, frame=None):
    began_s = time.process_time()
    painter.draw(scene, frame)
    return 1000 * (time.process_time() - began_s)
