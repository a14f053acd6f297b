import cv2
import numpy as np
import pytest

from edge_coach.body import HIPS, SHOULDERS, Joint
from edge_coach.pose.crop import Crop
from edge_coach.pose.likeness import Person
from edge_coach.pose.network import RawPose

BLACK, RED, SKIN = (15, 15, 15), (30, 30, 200), (170, 195, 235)


def person(top, wrist):
    """Someone with bare forearms, who fills the picture with their top."""
    points = np.zeros((len(Joint), 2))
    points[SHOULDERS] = (140, 50), (60, 50)
    points[HIPS] = (130, 170), (70, 170)
    points[[Joint.LEFT_ELBOW, Joint.LEFT_WRIST]] = (150, 120), (150, 180)
    points[[Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST]] = (60, 120), wrist
    image = np.full((200, 200, 3), top, np.uint8)
    cv2.line(image, (60, 120), wrist, SKIN, 22)
    return Person.seen_in(image, RawPose(points, np.ones(len(Joint)), None, Crop(100, 100, 200)))


@pytest.mark.parametrize("wrist", [(105, 60), (125, 85)])
def test_a_bare_forearm_across_a_dark_top_is_the_same_person(wrist):
    assert person(BLACK, wrist).continues(person(BLACK, (50, 180)))
    assert not person(RED, wrist).continues(person(BLACK, (50, 180)))
