"""What a Raspberry Pi's kernel says of its supply, heat, clocks and radios. None is what it does not say."""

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
    def battery_clocks(self) -> list[Path]:
        return sorted(self.root.glob("dev/rtc[0-9]"))

    @property
    def battery_clocks_s(self) -> dict[Path, int]:
        """The time on each battery clock that has one. A Pi 5 with a clock module also has its own."""
        readings_s = self._numbers("sys/class/rtc/rtc*/since_epoch")
        return {self.root / "dev" / path.parent.name: read_s for path, read_s in readings_s.items()}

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
    def has_bluetooth(self) -> bool:
        return any(self.root.glob("sys/class/bluetooth/hci*"))

    @property
    def release(self) -> str | None:
        """The release of the image that is running, or None on any other system."""
        path = self.root / "etc/edge-coach/release"
        return path.read_text().strip() if path.exists() else None

    @property
    def runtime_folder(self) -> Path:
        return self.root / "run/edge-coach"

    @property
    def date_request(self) -> Path:
        return self.runtime_folder / "date-request"

    @property
    def date_set_by_hand(self) -> Path:
        """The file that marks a date set by the installer.

        It lies in memory, so it is gone with the power, as the date is.
        """
        return self.runtime_folder / "date-set"

    def _number(self, pattern: str) -> int | None:
        return max(self._numbers(pattern).values(), default=None)

    def _numbers(self, pattern: str) -> dict[Path, int]:
        numbers = {}
        for path in self.root.glob(pattern):
            with suppress(OSError, ValueError):
                numbers[path] = int(path.read_text())
        return numbers
