"""Aiming the camera at whoever sits in the patient's chair, and finding out whether it is a mirror."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from edge_coach.app.tracker_loader import TrackerLoader, load_tracker
from edge_coach.appliance.installer.console import Console, Installation, open_console
from edge_coach.appliance.installer.pages import CameraView, Page, Words
from edge_coach.assessment.setup import Setup
from edge_coach.body import HIPS, SHOULDERS, Pose
from edge_coach.coaching.sets.positioning import NOBODY, misplacement, refinement
from edge_coach.coaching.signals import Button
from edge_coach.devices.light_meter import DARK_LEVEL, brightness
from edge_coach.devices.profile import save_mirrored
from edge_coach.exercises import load_exercise
from edge_coach.screens.theme import TICK
from edge_coach.terms import Side, View

HAND_UP_S = 1.5
WELL_AIMED = "*Well aimed.* Mark the places of chair and camera."
SIDEWAYS = "Turn the camera until you are in the *middle*."
ADVICE = {
    NOBODY: "Sit in the *patient's chair*, facing the camera.",
    "move_into_box": "Aim it so that it sees your *head* and both *shoulders*.",
    "move_back": "*Tilt* the camera, or move the chair *back*.",
    "move_closer": "Bring the chair *closer*.",
    "move_left": SIDEWAYS,
    "move_right": SIDEWAYS,
    "sit_front": "Sit *square* to the camera.",
}


def aim_camera(device: Installation) -> None:
    # A failing Coral would end this process.
    loader = TrackerLoader(partial(load_tracker, device.profile, coral=False))
    loader.open()
    with closing(loader), open_console(device) as console:
        console.hardware.camera.switch(True)
        setup = Setup(load_exercise("cup"), Side.RIGHT, View.FRONT)
        page = partial(Page, "Aim the camera", go="Next", stop="Back")
        if _aim(console, _camera_views(console, loader), page, setup) is Button.STOP:
            return
        raised = _raised_hand(console, _camera_views(console, loader))
        console.hardware.camera.switch(False)
        if raised:
            _confirm_mirroring(console, device, flipped=raised is Side.LEFT)


def _camera_views(console: Console, loader: TrackerLoader) -> Iterator[CameraView]:
    """Yields the latest picture and who is in it. It has advice only if nobody could be seen."""
    view = waiting = CameraView(None, None, "Starting the camera.", good=False)
    while True:
        if console.hardware.camera.fault:
            view = replace(waiting, advice="There is *no picture*. Plug in the USB camera.")
        elif (frame := console.frame) and (tracker := loader.tracker):
            dark = "It is too *dark*. Switch on a lamp." if brightness(frame.image) < DARK_LEVEL else ""
            view = CameraView(frame, tracker.track(frame), dark, good=False)
        elif frame:
            view = replace(waiting, frame=frame)
        yield view


def _aim(
    console: Console, views: Iterator[CameraView], page: Callable[[CameraView], Page], setup: Setup
) -> Button:
    presses = (console.step(page(_advised(view, setup))) for view in views)
    return next(filter(None, presses))


def _advised(view: CameraView, setup: Setup) -> CameraView:
    if view.advice or view.frame is None:
        return view
    pose, size_px = view.pose, (view.frame.image.shape[1], view.frame.image.shape[0])
    if fault := misplacement(pose, size_px, setup) or (pose and refinement(pose, size_px, setup)):
        return replace(view, advice=ADVICE[fault])
    if pose and np.isnan(pose.points[HIPS]).any():
        return replace(view, advice="*Good.* It is better still if it sees your *hips*.", good=True)
    return replace(view, advice=WELL_AIMED, good=True)


def _raised_hand(console: Console, views: Iterator[CameraView]) -> Side | None:
    """Returns the hand that seems to be raised, once it has stayed up. None if the installer skips this."""
    raised, since_s = None, console.time_s
    while raised is None or console.time_s - since_s < HAND_UP_S:
        view = next(views)
        if (now := raised_side(view.pose)) is not raised:
            raised, since_s = now, console.time_s
        advice = (
            "*Keep it there.*" if raised else "Face the camera. Raise your *right* hand beside your head."
        )
        asking = replace(view, advice=view.advice or advice, good=raised is not None)
        if console.step(Page("Is the camera a mirror?", asking, go=None, stop="Skip")):
            return None
    return raised


def raised_side(pose: Pose | None) -> Side | None:
    """Returns the side of the one raised hand.

    It counts only on its own side of the picture, as it is for someone who faces the camera.
    """
    if pose is None:
        return None
    middle_x, shoulders_y = pose.points[SHOULDERS].mean(axis=0)
    up = [side for side in Side if pose.point(side, "wrist")[1] < shoulders_y]
    if len(up) != 1:
        return None
    return up[0] if (pose.point(up[0], "wrist")[0] < middle_x) == (up[0] is Side.RIGHT) else None


def _confirm_mirroring(console: Console, device: Installation, *, flipped: bool) -> None:
    if not flipped:
        console.ask(Page("Left and right are correct", Words(TICK, ("The coach saw your right hand.",))))
        return
    texts = ("The coach saw a left hand. If it was your right, the picture must be turned round.",)
    if console.ask(Page("Was that your right hand?", Words("360", texts, warning=True), "Yes", "No")):
        save_mirrored(device.data, not device.installed.camera.mirrored)
        console.ask(Page("Left and right are mended", Words(TICK, ("This is kept for every patient.",))))
