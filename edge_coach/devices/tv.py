"""Asks the TV over HDMI-CEC to switch on and show this input, and watches whether it does."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from edge_coach.coaching.signals import Notice
from edge_coach.devices.worker import Worker

POLL_S = 10.0
WAKING_POLL_S = 2.0
STEP_S = 0.25
COMMAND_LIMIT_S = 10.0
ADDRESS = r"([0-9a-f](?:\.[0-9a-f]){3})"
NO_ADDRESS = "f.f.f.f"  # the cable is out, or the TV drops its hot-plug signal in standby
UNREGISTERED = "15"  # the only sender that the kernel allows without an address
EDID_ADDRESS = re.compile(rb"\x03\x0c\x00(?!\xff\xff)")  # HDMI's vendor number, then the input's address


class Cec:
    """The `cec-ctl` command of v4l-utils. Each call takes up to a few seconds."""

    def __init__(self, device: Path, connectors: Path = Path("/sys/class/drm")) -> None:
        self._device = device
        self._connectors = connectors

    def ask_for_picture(self) -> bool:
        """Wakes the TV and asks for this input. Returns False if it must be asked again once it is awake."""
        address = self._own_address()
        if address == NO_ADDRESS:
            self._run("--from", UNREGISTERED, "--to", "0", "--image-view-on")
            return False
        if address:
            self._run("--to", "0", "--image-view-on")
            self._run("--active-source", f"phys-addr={address}")
        return True

    @property
    def has_address(self) -> bool:
        return self._own_address() not in (None, NO_ADDRESS)

    def shows_this_input(self) -> bool | None:
        """Whether the TV is on and shows this input.

        None for one that does not answer: many have no CEC, and that is no fault.
        """
        address = self._own_address()
        if address is None:
            return None
        if address == NO_ADDRESS:  # some TVs will not wake if they hear any other message first
            return None if self._screen_gives_no_address() else False
        power = re.search(r"pwr-state: ([\w-]+)", self._run("--to", "0", "--give-device-power-status"))
        if power is None:
            return None
        if power[1] not in ("on", "to-on"):
            return False
        other_source = re.search(f"phys-addr: {ADDRESS}", self._run("--request-active-source"))
        return other_source is None or other_source[1] == address

    def _own_address(self) -> str | None:
        report = self._run()
        if "Playback Device" not in report:
            report = self._run("--playback", "--osd-name", "Edge Coach")
        found = re.search(rf"Physical Address\s*: {ADDRESS}", report)
        return found[1] if found else None

    def _screen_gives_no_address(self) -> bool:
        """Whether a screen is there that has no address even when on, as a monitor with a DVI socket."""
        with suppress(OSError):
            edids = (path.read_bytes() for path in self._connectors.glob("card*-HDMI-A-*/edid"))
            return any(edid and not EDID_ADDRESS.search(edid) for edid in edids)
        return False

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
        waking = False  # the TV has been woken, and has yet to be asked for this input
        while self._worker.running:
            waking = waking and self._awake
            if self._asked or (waking and self._cec.has_address):
                self._asked = False
                waking = not self._cec.ask_for_picture()
            self.fault = Notice.TV_OFF if self._awake and self._cec.shows_this_input() is False else None
            for _ in range(round((WAKING_POLL_S if waking else POLL_S) / STEP_S)):
                if not self._asked:
                    self._worker.sleep(STEP_S)
