"""Puts the parts of the loop together."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from edge_coach.app.hardware import Hardware
from edge_coach.app.health import HealthLog, SystemMonitor
from edge_coach.app.loop import Loop, Parts
from edge_coach.app.tracker_loader import CoralCrashLog, TrackerLoader, load_tracker
from edge_coach.atomic import uninterrupted
from edge_coach.balance.boards import open_board
from edge_coach.balance.check_up import check_balance
from edge_coach.clinic.sync.urgent import request_sync_if_urgent
from edge_coach.coaching.activities.activity import Activities
from edge_coach.coaching.activities.check_up import CheckUp
from edge_coach.devices.board import Board
from edge_coach.devices.mailbox import Mailbox, runtime_folder
from edge_coach.devices.profile import Profile
from edge_coach.errors import CoachError
from edge_coach.face.check_up import check_face
from edge_coach.face.landmarks import FaceFinder
from edge_coach.plan.store import PlanStore
from edge_coach.pose.runtime import coral_attached
from edge_coach.records.recorder import Recorder


@contextmanager
def open_loop(
    profile: Profile, hardware: Hardware, folder: Path, *, non_interactive: bool = False
) -> Iterator[Loop]:
    """Yields a loop with all its parts.

    A block that ends without an error ends the visit. After an error it stays open, to be resumed.
    """
    with (
        closing(SystemMonitor(Board() if profile.appliance else None)) as monitor,
        _open_recorder(folder, monitor) as recorder,
        HealthLog(recorder) as health,
        closing(Mailbox(folder)) as mailbox,
    ):
        crash_log = CoralCrashLog(runtime_folder(folder) / "coral.json", monitor.boot_id)
        attached = profile.pose.coral and coral_attached()
        coral = attached and crash_log.begin()  # if that fails, restarts lead to the CPU
        tolerate_missing = profile.appliance and not (coral or non_interactive)
        loader = TrackerLoader(partial(load_tracker, profile, coral=coral), tolerate_missing=tolerate_missing)
        expects_coral = attached or (profile.pose.coral and profile.appliance)
        parts = Parts(
            hardware,
            loader,
            PlanStore(folder),
            recorder,
            monitor,
            health,
            mailbox,
            expects_coral,
            _check_ups(profile),
            needs_patient=profile.appliance,
        )
        loop = Loop(parts, non_interactive=non_interactive)
        if recorder.writer.refusal and not profile.appliance:
            raise recorder.writer.refusal
        with closing(loader):
            yield loop
            loop.finish()
        crash_log.end()
    if refusal := hardware.refusal or loader.refusal or recorder.writer.refusal:
        raise refusal  # an update on trial must not pass for a good one
    if recorder.writer.holds_results:
        lost = f"{count} of the repetitions" if (count := recorder.writer.unsaved) else "the visit"
        cause = f"its disk is full or read-only, so {lost} could not be saved"
        raise CoachError(folder, cause, "Run `edge-coach doctor` before the next visit")


@contextmanager
def _open_recorder(folder: Path, monitor: SystemMonitor) -> Iterator[Recorder]:
    """Opens a recorder whose thread ends with the block, whenever a signal comes.

    A thread left running would make files in a draft folder while that is being removed.
    """
    with ExitStack() as stack:
        with uninterrupted():
            recorder = Recorder(folder, monitor.stamp, partial(request_sync_if_urgent, folder))
            stack.callback(uninterrupted()(recorder.close))
        yield recorder


def _check_ups(profile: Profile) -> Activities:
    """Returns the check-ups by their names in the plan.

    Each opens its own devices, and only while it runs.
    """
    return {
        "balance": partial(CheckUp, partial(check_balance, partial(open_board, profile.balance_board))),
        "face": partial(CheckUp, partial(check_face, partial(FaceFinder, fetch=False))),
    }
