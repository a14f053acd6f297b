"""The self-test's checks of what the face and balance check-ups need."""

import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.appliance.findings import FLASH_AGAIN, CheckStatus, Finding
from edge_coach.balance.boards import open_board
from edge_coach.devices.board import Board
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.face.landmarks import FaceFinder
from edge_coach.plan.model import Plan, default_plan
from edge_coach.plan.store import PlanStore

BOARD_DUE_S = 1.0


def check_face(folder: Path, *, appliance: bool) -> Finding:
    """Has the face models find the test patient's face. A fault is a failure only if the plan needs them."""
    status = CheckStatus.FAILED if _plan(folder).face.enabled else CheckStatus.WARNING
    try:
        finder = FaceFinder(fetch=not appliance)
    except CoachError as error:
        return replace(Finding.of("face", error, FLASH_AGAIN if appliance else None), status=status)
    image = next(iter(Video(DEMO_CLIP))).image
    height, width = image.shape[:2]
    start_s = time.perf_counter()
    face = finder.find(image[: height // 2, width // 4 : -width // 4])  # as near as in a check-up
    find_ms = round(1000 * (time.perf_counter() - start_s), 1)
    if face is None:
        remedy = FLASH_AGAIN if appliance else "Run `edge-coach models fetch`, and check the runtime"
        return Finding("face", status, "the models miss the test patient's face", remedy)
    detail = f"the models find the test patient's face in {find_ms} ms"
    return Finding("face", CheckStatus.OK, detail, None, {"find_ms": find_ms})


def check_balance(folder: Path, stream: Path | None, board: Board) -> Finding | None:
    """Listens for a balance board. Returns None if there is none and the plan needs none."""
    with closing(open_board(stream)) as balance_board:
        due_s = time.monotonic() + BOARD_DUE_S
        while time.monotonic() < due_s:
            if balance_board.read(time.monotonic()):
                return Finding("balance", CheckStatus.OK, "the board is connected, and gives its loads")
            time.sleep(BOARD_DUE_S / 20)
    if stream:
        remedy = "Save the board's events again, or take `balance_board` out of the profile"
        return Finding("balance", CheckStatus.FAILED, f"{stream} holds no loads", remedy)
    if not _plan(folder).balance.enabled:
        return None
    detail = "no board is connected" + ("" if board.has_bluetooth else ", and there is no Bluetooth")
    remedy = (
        "Check its batteries, press its front button and test again. A new one pairs in its first check-up"
        if board.has_bluetooth
        else "Switch off and on. If this stays, plug in a USB Bluetooth adapter"
    )
    return Finding("balance", CheckStatus.WARNING, detail, remedy)


def _plan(folder: Path) -> Plan:
    with suppress(CoachError):  # the plan's own check tells of it
        return PlanStore(folder).read()
    return default_plan()
