"""`edge-coach run`: the coach, until it is told to stop."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from edge_coach.app.data_folder import claim
from edge_coach.app.hardware import Hardware, open_camera, open_hardware
from edge_coach.app.loop import Loop
from edge_coach.app.playback import play
from edge_coach.app.wiring import open_loop
from edge_coach.atomic import catch_stop_signals
from edge_coach.clinic.usb.owner import refuse_others_plan
from edge_coach.coaching.company import CompanyCaution
from edge_coach.coaching.scenes import Mirror, Step
from edge_coach.devices.profile import Profile
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.devices.webcam import Webcam
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.plan.yaml_file import read_yaml
from edge_coach.terms import Position


def coach(
    profile: Profile,
    folder: Path,
    camera_choice: str | None,
    new_plan: Path | None,
    *,
    headless: bool,
    person: Position | None = None,
) -> None:
    """Runs visits until it is stopped. Bad arguments are refused before anything is written."""
    if person and not headless:
        raise CoachError("--person", "with a screen, the coach asks who the patient is", "Add --headless")
    plans = PlanStore(folder)
    if new_plan:
        refuse_others_plan(folder, read_yaml(new_plan, Plan).patient, new_plan)
    elif not profile.appliance and plans.path.exists():
        refuse_others_plan(folder, _plan_in_force(plans).patient, plans.path)
    with ExitStack() as stack:
        stop_signals = stack.enter_context(catch_stop_signals())  # so that the visit is stored first
        camera = stack.enter_context(closing(open_camera(profile.camera, camera_choice)))
        if headless and isinstance(camera, Webcam):
            _require_picture(camera, camera_choice or "The camera")
        hardware = Hardware(camera) if headless else open_hardware(profile, camera, stack)
        stack.enter_context(claim(folder, must_write=not profile.appliance))
        if new_plan:
            plans.take_in(new_plan)
        elif not profile.appliance:
            plans.accept_patient()
        loop = stack.enter_context(open_loop(profile, hardware, folder, non_interactive=headless))
        if person:
            _prefer(loop, person.flipped(profile.camera.mirrored))
        company = CompanyCaution(person, mirrored=profile.camera.mirrored)
        steps = play(loop, camera) if isinstance(camera, VideoCamera) else iter(loop.step, None)
        for _ in _narrated(loop, steps, company) if headless else steps:
            if stop_signals or (hardware.window and hardware.window.closed):
                break
    if company.text:
        print(company.text)


def _plan_in_force(plans: PlanStore) -> Plan:
    """The plan that a visit would follow. It raises for a mistake that no last good plan makes up for."""
    try:
        return plans.read()
    except CoachError:
        if last_good := plans.last_good():
            return last_good
        raise


def _prefer(loop: Loop, person: Position) -> None:
    loop.parts.loader.wait()
    if tracker := loop.parts.loader.tracker:
        tracker.prefer(person)


def _require_picture(camera: Webcam, name: str) -> None:
    """Waits for a first frame, or raises. With no screen, nobody would be asked to plug a camera in."""
    camera.switch(True)
    while camera.next_frame() is None:
        if camera.fault:
            raise CoachError(name, "it gives no picture", "Plug a camera in, or name a video with --camera")


def _narrated(loop: Loop, steps: Iterator[Step], company: CompanyCaution) -> Iterator[Step]:
    """Prints each step's words, and ends with the exercises, for a run with no screen or buttons."""
    for step in steps:
        if isinstance(step.scene.body, Mirror):
            company.add(loop.parts.hardware.camera.time_s, step.scene.body.pose)
        if step.speak:
            print(loop.phrasebook.text(step.speak).replace("*", ""), flush=True)
        if not step.camera_wanted:
            return
        yield step
