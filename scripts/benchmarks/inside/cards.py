"""Every screen but the mirror."""

import runpy
import time

import cv2
from environment import ROOT

from edge_coach.plan.model import VisualSide
from edge_coach.screens.painter import Painter
from edge_coach.speech.phrases import load_phrasebook


def drawing_ms():
    """Returns each screen's CPU time when it first appears, and for a frame in which it stays."""
    cv2.setNumThreads(1)
    painter = Painter(load_phrasebook("en"), VisualSide.CENTRE)

    def cpu_ms(scene):
        began_s = time.process_time()
        painter.draw(scene)
        return 1000 * (time.process_time() - began_s)

    cards = runpy.run_path(str(ROOT / "scripts/render-screens"))["CARDS"]
    return {name: (cpu_ms(scene), cpu_ms(scene)) for name, scene in cards.items()}
