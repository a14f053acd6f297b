"""Asks the TV over HDMI-CEC to switch on and show this input, and watches whether it does."""

import re
import subprocess
from pathlib import Path

from edge_coach.coaching.signals import Notice
from edge_coach.devices.worker import Worker

POLL_S = 10.0
STEP_S = 0.25
COMMAND_LIMIT_S = 10.0
ADDRESS = r"([0-9a-f](?:\.[0-9a-f]){3})"
UNPLUGGED = "f.f.f.f"


class Cec:
    """The `cec-ctl` command of v4l-utils. Each call takes up to a few seconds."""

    def __init__(self, device: Path) -> None:
        self._device = device

    def ask_for_picture(self) -> None:
        if address := self._own_address():
            self._run("--to", "0", "--image-view-on")
            self._run("--active-source", f"phys-addr={address}")

    def shows_this_input(self) -> bool | None:
        """Whether the TV is on and shows this input.

        None for one that does not answer: many have no CEC, and that is no fault.
        """
        address = self._own_address()
        power = re.search(r"pwr-state: ([\w-]+)", self._run("--to", "0", "--give-device-power-status"))
        if address is None or power is None:
            return None
        if power[1] not in ("on", "to-on"):
            return False
        other_source = re.search(f"phys-addr: {ADDRESS}", self._run("--request-active-source"))
        return other_source is None or other_source[1] == address

    def _own_address(self) -> str | None:
        pattern = rf"Physical Address\s*: {ADDRESS}"
        report = self._run()
        if "Playback Device" not in report:
            report = self._run("--playback", "--osd-name", "Edge Coach")
        found = re.search(pattern, report)
        return found[1] if found and found[1] != UNPLUGGED else None

    def _run(self, *arguments: str) -> str:
        command = ["cec-ctl", "--device", str(self._device), *arguments]
        try:
            return subprocess.run(command, capture_output=True, text=True, timeout=COMMAND_LIMIT_S).stdout
        except (OSError, subprocess.TimeoutExpired):
            return ""


class Tv:
    """Keeps the TV on this input during a visit.

    While the coach sleeps it sends nothing, so it never disturbs someone who is watching the TV.
    """

    def __init__(self, cec: Cec) -> None:
        self.fault: Notice | None = None
        self._cec = cec
        self._awake = False
        self._asked = False
        self._worker = Worker("tv", self._work)
        self._worker.start()

    def follow(self, *, awake: bool, pressed: bool) -> None:
        """Asks for the picture on waking, and at each press for as long as the TV does not show it."""
        was_awake = self._awake
        self._awake = awake
        if awake and (not was_awake or (pressed and self.fault)):
            self._asked = True

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.running:
            if self._asked:
                self._asked = False
                self._cec.ask_for_picture()
            self.fault = Notice.TV_OFF if self._awake and self._cec.shows_this_input() is False else None
            for _ in range(round(POLL_S / STEP_S)):
                if not self._asked:
                    self._worker.sleep(STEP_S)
