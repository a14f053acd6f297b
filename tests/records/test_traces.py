import numpy as np
from simulated.stick_figure import perform, reach_to

from edge_coach.records.traces import MAX_SAMPLES, pack, unpack
from edge_coach.terms import Pattern
from tests.records.story import assessed


def test_a_trace_comes_back_to_the_pixel_ten_times_a_second():
    poses = perform(reach_to(1), rate_hz=10, noise_px=1)
    trace = unpack(pack(assessed(poses)))
    assert np.allclose(trace.times_s, [time_s for time_s, _ in poses])
    assert np.allclose(trace.points_px, [pose.points for _, pose in poses], atol=0.5)


def test_unseen_joints_and_unjudged_labels_stay_unknown():
    poses = perform([(0.3, 0)], rate_hz=10)
    poses[0][1].points[3] = np.nan
    poses[1] = (0.1, None)
    trace = unpack(pack(assessed(poses, dict(zip(Pattern, (True, False, None, False), strict=True)))))
    assert np.isnan(trace.points_px).sum(axis=(1, 2)).tolist() == [2, 26, 0]
    assert np.array_equal(trace.labels[0], [1, 0, np.nan, 0], equal_nan=True)


def test_a_very_long_repetition_is_thinned_not_cut():
    trace = unpack(pack(assessed(perform(reach_to(1, out_s=57.5)))))
    assert len(trace.times_s) == MAX_SAMPLES
    assert trace.times_s[-1] > 59
