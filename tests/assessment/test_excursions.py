import numpy as np

from edge_coach.assessment.excursions import OpenExcursion
from edge_coach.assessment.hand import Hand


def test_a_hand_that_was_at_the_top_before_it_set_off_still_has_a_way_out():
    path = [(0.0, 0), (0.1, 10), (3.0, 0), (3.3, 10)]
    hands = [Hand(time_s, np.zeros((2, 2)), [out_px], [np.nan]) for time_s, out_px in path]
    excursion = OpenExcursion(hands[0], hands[-1], 5, from_rest=True).measured(hands)
    assert excursion.outward_s[0] <= excursion.start_s == 3.0 < excursion.outward_s[1]
