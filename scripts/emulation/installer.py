"""Checks of the installer's first start, in the order of the guide. Each says what it saw."""

import re
import time

import numpy as np
from simulated.clinic import CLINIC

from emulation.guest import expect, wait_for
from emulation.home import AS_COACH, SETTINGS_FILE, PatientGuest

SETTINGS = {"time_zone": "Europe/Lisbon", "wifi_name": "Home", "wifi_password": "not-on-the-card"}
TOKEN = "not-in-the-report"
REPORT_FILE = "self-test.txt"
PARTS = {"camera", "pose", "power", "heat", "display", "speaker", "clock", "face", "balance", "server"}
MIN_LOUDNESS = 1_000  # of 32,767
# A server inside the guest, which is no FHIR server, and a speaker that starts muted.
PREPARE = f"""
systemd-run -u server -p StandardError=journal python3 -m http.server -b 127.0.0.1 -d /run/stick 8080
echo '{{url: "http://127.0.0.1:8080", token: {TOKEN}}}' | {AS_COACH} tee /var/lib/edge-coach/sync.yaml
timeout 120 sh -c "until amixer -q -c 0 sset 'Audio Output Volume Control' 0% mute; do sleep 2; done"
"""


def self_test(home: PatientGuest) -> str:
    """Presses nothing, as if the buttons were dead, and reads the report from the card."""
    home.switch_on()
    home.await_words("For the installer", "installer")
    with home.speaker() as heard:
        home.sh(PREPARE)
        home.await_words("Not ready", "self-test")  # there is no camera yet
    asked = home.sh("journalctl -u server; systemctl stop server; rm /var/lib/edge-coach/sync.yaml")
    expect("GET /metadata" in asked, "the self-test never reached the server")
    loudness = np.abs(np.fromfile(heard, np.int16)[100:].astype(int)).max(initial=0)
    expect(loudness > MIN_LOUDNESS, "the greeting was not heard from the USB speaker")
    report = home.card.read(REPORT_FILE)
    (home.out / REPORT_FILE).write_text(report)
    statuses = {part: status for status, part in re.findall(r"(?m)^(\w+) +(\w+) ", report)}
    expect(statuses.keys() >= PARTS, f"the report lacks {PARTS - statuses.keys()}")
    expect((statuses["power"], statuses["face"]) == ("unknown", "ok"), "power or face is misjudged")
    for private in (CLINIC.patient, TOKEN, SETTINGS["wifi_password"]):
        expect(private not in report, f"the report holds {private}")
    return f"ran unasked, unmuted a USB speaker, reached a server, and saved {REPORT_FILE}"


def date(home: PatientGuest) -> str:
    home.press("esc")
    home.await_words("For the installer", "installer")
    home.press()
    home.await_words("Is this right", "date")
    home.press()
    home.await_words("The battery clock keeps it", "date-set")
    home.press()
    return "set with the buttons, and written to the battery clock"


def provisioning(home: PatientGuest) -> str:
    home.await_words("For the installer", "installer")
    home.type_slowly("esc", "ret")
    home.await_phrase("enrolled")
    expect(home.sh("realpath /etc/localtime").endswith(SETTINGS["time_zone"]), "the time zone is not set")
    expect("psk=" in home.sh("cat /var/lib/edge-coach-system/wpa_supplicant.conf"), "Wi-Fi is not set")
    expect(SETTINGS["wifi_password"] not in home.card.read(SETTINGS_FILE), "the password is still there")
    expect("setup.json" not in home.card.names(), "the patient's keys are still on the boot partition")
    home.check_results()
    return f"zone, Wi-Fi, enrolment, {len(home.results)} repetitions restored"


def battery_clock(home: PatientGuest) -> str:
    def is_right(command: str) -> bool:
        return abs(int(home.sh(command)) - time.time()) < 3_600

    expect("Finished" in home.sh("journalctl -u edge-coach-clocks@rtc0"), "udev did not have the clock read")
    home.sh("rm /run/edge-coach/date-set; date -s 2026-01-01; systemctl start edge-coach-clocks@rtc0")
    expect(is_right("date +%s"), "the date was not taken from the battery clock")
    network_time = "/run/systemd/timesync/synchronized"
    home.sh(f"hwclock --set --date 2026-01-01 --noadjfile --utc; touch {network_time}")
    wait_for(
        "the network's time on the battery clock", lambda: is_right("cat /sys/class/rtc/rtc0/since_epoch")
    )
    home.sh(f"rm {network_time}")
    return "gives its date to the system, and takes the network's"


CHECKS = (self_test, date, provisioning, battery_clock)
