"""What a Raspberry Pi's kernel says of its supply, heat, clocks and Wi-Fi. None is what it does not say."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

HOT_C = 80.0  # where the firmware starts to throttle
COOLED_C = 75.0


@dataclass(frozen=True)
class Board:
    """A Raspberry Pi, as its kernel's files describe it."""

    root: Path = Path("/")

    @property
    def under_voltage(self) -> bool | None:
        alarm = self._number("sys/class/hwmon/*/in0_lcrit_alarm")
        return None if alarm is None else bool(alarm)

    @property
    def temperature_c(self) -> float | None:
        millidegrees = self._number("sys/class/thermal/thermal_zone0/temp")
        return None if millidegrees is None else millidegrees / 1000

    @property
    def battery_clock_s(self) -> int | None:
        return self._number("sys/class/rtc/rtc*/since_epoch")

    @property
    def has_network_time(self) -> bool:
        return (self.root / "run/systemd/timesync/synchronized").exists()

    @property
    def wifi_joined(self) -> bool | None:
        """Whether Wi-Fi is up, or None where the installer has named no network."""
        if not (self.root / "var/lib/edge-coach-system/wpa_supplicant.conf").exists():
            return None
        return any(path.read_text().strip() == "up" for path in self.root.glob("sys/class/net/wl*/operstate"))

    @property
    def date_request(self) -> Path:
        return self.root / "run/edge-coach/date-request"

    @property
    def date_set_by_hand(self) -> Path:
        """The file that marks a date set by the installer.

        It lies in memory, so it is gone with the power, as the date is.
        """
        return self.root / "run/edge-coach/date-set"

    def _number(self, pattern: str) -> int | None:
        """Reads the largest number in the matching files.

        A Pi 5 with a clock module also has its own clock, unset.
        """
        numbers = []
        for path in self.root.glob(pattern):
            with suppress(OSError, ValueError):
                numbers.append(int(path.read_text()))
        return max(numbers, default=None)
