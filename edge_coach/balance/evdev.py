"""The events that Linux's hid-wiimote driver makes of a Wii Balance Board."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edge_coach.devices.keyboard import EVENT

EV_SYN = 0
EV_ABS = 3
SYN_REPORT = 0
SYN_DROPPED = 3
# ABS_HAT0X, HAT0Y, HAT1X and HAT1Y: front right, back right, front left, back left.
SENSORS = (0x10, 0x11, 0x12, 0x13)
SENSORS_CM = ((21.65, 11.9), (21.65, -11.9), (-21.65, 11.9), (-21.65, -11.9))  # to the right, and forwards
UNIT_KG = 0.01


class Sample(NamedTuple):
    time_s: float
    loads_kg: tuple[float, ...]


class Decoder:
    """Turns events into samples. The kernel sends only changes, so an empty board may send nothing."""

    def __init__(self) -> None:
        self.stale = False  # events were lost, and a sensor that holds still would stay wrong
        self._values = dict.fromkeys(SENSORS, 0)
        self._skipping = False

    def restart(self, time_s: float, values: Sequence[int]) -> Sample:
        self._values = dict(zip(SENSORS, values, strict=True))
        self.stale = False
        return self._sample(time_s)

    def decode(self, events: bytes) -> Iterator[Sample]:
        for seconds, microseconds, kind, code, value in EVENT.iter_unpack(events):
            if (kind, code) == (EV_SYN, SYN_DROPPED):
                self._skipping = True
                self.stale = True
            elif kind == EV_ABS and code in self._values:
                self._values[code] = value
            elif (kind, code) == (EV_SYN, SYN_REPORT):
                if not self._skipping:
                    yield self._sample(seconds + microseconds / 1e6)
                self._skipping = False

    def _sample(self, time_s: float) -> Sample:
        return Sample(time_s, tuple(value * UNIT_KG for value in self._values.values()))
