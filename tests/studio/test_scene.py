from dataclasses import replace

import numpy as np
import pytest
from studio.camera import Sensor
from studio.figure import OUTWARD
from studio.habit import Habit
from studio.scene import random_scene
from studio.shoulders import with_shoulder_rhythm
from studio.stance import Arm, Head, Stance
from studio.stances import random_stance

from edge_coach.body import HEAD, HIPS, SHOULDERS, Joint
from edge_coach.errors import CoachError
from edge_coach.terms import Side, View


@pytest.fixture(params=[(seed, side) for seed in range(2) for side in Side], ids=str)
def skeleton(request):
    """Its own spine, but upright at rest, so that the room's axes are the trunk's."""
    seed, side = request.param
    skeleton = random_scene(np.random.default_rng(seed), View.FRONT, side).skeleton
    own = skeleton.habit
    arms = {each: replace(arm, drop_cm=0) for each, arm in own.arms.items()}
    upright = Habit(
        arms, bend_shares=own.bend_shares, twist_shares=own.twist_shares, line_share=own.line_share
    )
    return replace(skeleton, habit=upright)


def angles_deg(skeleton, stance):
    """Forward, rotation and tilt, read from the joints."""
    points, side = skeleton.keypoints(stance), skeleton.side
    x, y, z = points[SHOULDERS].mean(0) - points[HIPS].mean(0)
    across = points[Joint.of(side, "shoulder")] - points[Joint.of(side.other, "shoulder")]
    return np.degrees(np.arctan2([z, across[2], -OUTWARD[side] * x], [y, abs(across[0]), y]))


@pytest.mark.parametrize(
    ("stance", "expected"),
    [
        (Stance(forward_deg=20), (19.3, 0, 0)),
        (Stance(forward_deg=-15), (-14.5, 0, 0)),
        (Stance(rotation_deg=25), (0, 25, 0)),
        (Stance(tilt_deg=15), (0, 0, 14.5)),
        (Stance(rotation_deg=-10, arm=Arm(protraction_cm=1.5)), (0.9, -10, 0)),
    ],
)
def test_the_joints_show_the_true_angles(skeleton, stance, expected):
    change = angles_deg(skeleton, stance) - angles_deg(skeleton, Stance())
    intended = np.abs(expected).argmax()
    assert change[intended] == pytest.approx(expected[intended], abs=1)
    # The spine lies behind the shoulders, so a twist also carries them a little aside.
    assert change == pytest.approx(expected, abs=2)


def test_a_shrug_lifts_one_shoulder_by_its_centimetres(skeleton):
    rise_cm = 100 * (skeleton.keypoints(Stance(arm=Arm(elevation_cm=4))) - skeleton.keypoints(Stance()))[:, 1]
    assert rise_cm[Joint.of(skeleton.side, "shoulder")] == pytest.approx(4, abs=0.01)
    assert not rise_cm[[Joint.of(skeleton.side.other, "shoulder"), *HEAD, *HIPS]].any()


@pytest.mark.parametrize(
    ("target", "least_cm", "most_cm"),
    [((0.1, -0.9, 0.2), -1, 0.3), ((0.97, 0, 0.1), 1.5, 3), ((0.2, 0.95, 0.1), 5, 8)],
)
def test_the_shoulder_rises_with_the_arm(skeleton, target, least_cm, most_cm):
    skeleton = replace(skeleton, habit=replace(skeleton.habit, rhythm=1))
    assert (
        least_cm < with_shoulder_rhythm(skeleton, Stance(arm=Arm(1, target))).posture.elevation_cm < most_cm
    )


def test_a_helping_hand_goes_to_the_exercising_forearm(skeleton):
    alone = Stance(arm=Arm(1, (-0.18, 0.14, 0.42)))
    helped = replace(alone, helping=1)
    wrists_m = [skeleton.keypoints(each)[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST]] for each in (alone, helped)]
    apart_m, together_m = (np.linalg.norm(left - right) for left, right in wrists_m)
    assert (skeleton.is_helped(alone), skeleton.is_helped(helped)) == (False, True)
    assert together_m < 0.2 < apart_m


def test_a_nod_and_a_reach_leave_the_trunk_alone(skeleton):
    moved = skeleton.keypoints(Stance(arm=Arm(1, (0.2, 0.5, 0.7)), head=Head(pitch_deg=30)))
    moved -= skeleton.keypoints(Stance())
    assert moved[SHOULDERS + HIPS] == pytest.approx(0, abs=1e-6)
    assert moved[Joint.LEFT_EYE, 1] < -0.03


def test_the_wrist_arrives_at_its_target(skeleton):
    points, side = skeleton.keypoints(Stance(arm=Arm(1, (0.3, 0.2, 0.7)))), skeleton.side
    offset = points[Joint.of(side, "wrist")] - points[Joint.of(side, "shoulder")]
    assert offset / skeleton.figure.limbs[side].length_m == pytest.approx(
        (0.3 * OUTWARD[side], 0.2, 0.7), abs=1e-4
    )


def test_no_stance_stretches_an_arm(skeleton):
    rng = np.random.default_rng(0)
    points = np.array([skeleton.keypoints(random_stance(rng)) for _ in range(100)])
    shoulders_to_wrists = points[:, Joint.LEFT_SHOULDER : Joint.LEFT_HIP]
    bones_m = np.linalg.norm(shoulders_to_wrists[:, 2:] - shoulders_to_wrists[:, :-2], axis=2)
    assert np.ptp(bones_m, axis=0).max() < 1e-4


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("view", View)
def test_the_camera_sees_the_patient_unmirrored_with_the_exercising_arm_nearer(view, side):
    scene = random_scene(np.random.default_rng(5), view, side)
    pixels, depths_m = scene.keypoints(Stance()), scene.camera.seen(scene.skeleton.keypoints(Stance()))[:, 2]
    assert ((pixels > 0) & (pixels < (640, 480)))[HEAD + SHOULDERS + HIPS].all()
    assert pixels[Joint.NOSE, 1] < pixels[Joint.LEFT_HIP, 1]
    if view is View.FRONT:
        assert pixels[Joint.LEFT_SHOULDER, 0] > pixels[Joint.RIGHT_SHOULDER, 0]
    else:
        assert depths_m[Joint.of(side, "shoulder")] < depths_m[Joint.of(side.other, "shoulder")] - 0.1


def test_the_picture_and_the_keypoints_share_one_projection():
    camera = random_scene(np.random.default_rng(1), View.OBLIQUE, Side.LEFT).camera
    point = np.array((0.3, 0.6, 0.2))
    x, y, _, w = camera.clip_matrix @ (*point, 1)
    assert (np.array((x, y)) / w + 1) / 2 * camera.size_px - 0.5 == pytest.approx(camera.project(point))


def test_the_sensor_dims_and_adds_its_noise():
    picture = Sensor(exposure=0.5, noise=4).develop(np.full((48, 64, 3), 200, "u1"), np.random.default_rng(0))
    assert (picture.mean(), picture.std()) == pytest.approx((100, 4), abs=0.2)


def test_missing_bodies_say_how_to_bake_them(bodies):
    bodies.unlink()
    with pytest.raises(CoachError, match=r"studio\.bake"):
        random_scene(np.random.default_rng(0), View.FRONT, Side.LEFT)
