"""Checks of what the installer does, in the order of the guide. Each says what it saw."""

import json
import re
import subprocess
import time

import numpy as np
from simulated.clinic import CLINIC, OTHER

from edge_coach.appliance.device_report import FILE_NAME as REPORT_FILE
from edge_coach.appliance.provision.settings import PUBLIC_FILE
from emulation import sync
from emulation.guest import expect, wait_for
from emulation.home import MENU_TITLE, SETTINGS_FILE, PatientGuest

WIFI = {"wifi_name": "Home", "wifi_password": "not-on-the-card"}
SETTINGS = {"time_zone": "Europe/Lisbon", **WIFI, **sync.SETTINGS}
PARTS = {"camera", "pose", "power", "heat", "display", "speaker", "clock", "face", "server"}
MIN_LOUDNESS = 1_000  # of 32,767
STICK_MOUNTED = "grep -q /run/stick /proc/mounts"
WIPE_STEPS = (("has every result", "ret"), ("Really erase", "esc"), ("is free", "ret"), (MENU_TITLE, "ret"))
MUTE_SPEAKER = """
timeout 120 sh -c "until amixer -q -c 0 sset 'Audio Output Volume Control' 0% mute; do sleep 2; done"
"""


def first_start(home: PatientGuest) -> str:
    """Starts with a key to make, and no client id yet, since the clinic gives that in return for the key."""
    home.edit_settings(fhir_client_id="")
    try:
        home.switch_on()
        home.await_words("fhir_client_id is needed", "mistake")
        home.press()
        home.await_phrase("enrolled")
    finally:
        home.cut_power()
        home.edit_settings(fhir_client_id=SETTINGS["fhir_client_id"])
    (key,) = json.loads(home.card.read(PUBLIC_FILE))["keys"]
    expect(key["alg"] == "ES384" and "d" not in key, f"{PUBLIC_FILE} is not a public key")
    return f"enrolled the patient, named the missing setting, and left {PUBLIC_FILE} on the card"


def self_test(home: PatientGuest) -> str:
    """Presses nothing, as if the buttons were dead, and reads the report from the card."""
    home.open_menu()
    with home.speaker() as heard, sync.running_server(home):
        home.sh(MUTE_SPEAKER)
        home.await_words("Not ready", "self-test")  # there is no camera yet
    home.press("esc")
    home.offered += 1
    loudness = np.abs(np.fromfile(heard, np.int16)[100:].astype(int)).max(initial=0)
    expect(loudness > MIN_LOUDNESS, "the greeting was not heard from the USB speaker")
    report = home.card.read(REPORT_FILE)
    (home.out / REPORT_FILE).write_text(report)
    statuses = {part: status for status, part in re.findall(r"(?m)^(\w+) +(\w+) ", report)}
    expect(statuses.keys() >= PARTS, f"the report lacks {PARTS - statuses.keys()}")
    for part, status in {"power": "unknown", "face": "ok", "server": "ok"}.items():
        expect(statuses[part] == status, f"{part} is {statuses[part]}")
    for private in (CLINIC.patient, SETTINGS["fhir_client_id"], SETTINGS["wifi_password"]):
        expect(private not in report, f"the report holds {private}")
    return f"ran unasked, unmuted a USB speaker, signed in to a server, and saved {REPORT_FILE}"


def date(home: PatientGuest) -> str:
    home.choose("Date")
    home.await_words("Is this right", "date")
    home.press()
    home.await_words("The battery clock keeps it", "date-set")
    home.press()
    return "set with the buttons, and written to the battery clock"


def aiming(home: PatientGuest) -> str:
    home.choose("Camera")
    home.await_words("Plug in the USB camera", "no-camera")
    with home.patient_in_view():
        home.await_words("Well aimed", "aiming")
        home.press()
        home.await_words("Is the camera a mirror", "mirror")
        home.press("esc")
        home.await_words(MENU_TITLE, "installer")
    return "asked for the camera, and then found it well aimed at the patient"


def provisioning(home: PatientGuest) -> str:
    home.start_coach()
    expect(home.sh("realpath /etc/localtime").endswith(SETTINGS["time_zone"]), "the time zone is not set")
    expect("psk=" in home.sh("cat /var/lib/edge-coach-system/wpa_supplicant.conf"), "Wi-Fi is not set")
    expect(SETTINGS["wifi_password"] not in home.card.read(SETTINGS_FILE), "the password is still there")
    expect("setup.json" not in home.card.names(), "the patient's keys are still on the boot partition")
    home.check_results()
    return f"zone, Wi-Fi, enrolment, {len(home.results)} repetitions restored"


def battery_clock(home: PatientGuest) -> str:
    def is_right(command: str) -> bool:
        return abs(int(home.sh(command)) - time.time()) < 3_600

    home.start_coach()
    expect("Finished" in home.sh("journalctl -u edge-coach-clocks@rtc0"), "udev did not have the clock read")
    home.sh("rm -f /run/edge-coach/date-set; date -s 2026-01-01; systemctl start edge-coach-clocks@rtc0")
    expect(is_right("date +%s"), "the date was not taken from the battery clock")
    network_time = "/run/systemd/timesync/synchronized"
    home.sh(f"hwclock --set --date 2026-01-01 --noadjfile --utc; touch {network_time}")
    wait_for(
        "the network's time on the battery clock", lambda: is_right("cat /sys/class/rtc/rtc0/since_epoch")
    )
    home.sh(f"rm {network_time}")
    return "gives its date to the system, and takes the network's"


def next_patient(home: PatientGuest) -> str:
    """Discharges the patient by a receipt on the card, and enrols the next from a stick."""
    home.start_coach()
    stick = home.insert_new_stick()
    home.sh(f"until {STICK_MOUNTED}; do sleep 1; done; while {STICK_MOUNTED}; do sleep 1; done")
    home.cut_power()
    home.pull_stick()
    (name,) = stick.names()
    home.card.put(CLINIC.save_receipt(home.scratch / "receipt.json", stick.fetch(name)))
    home.edit_settings(next_patient="yes")
    expect(_is_on_card(home), "the results cannot be found on the card, even before the wipe")

    home.switch_on()
    for words, key in WIPE_STEPS:
        home.await_words(words, "wipe")
        home.press(key)
    home.await_coach()
    expect(not _is_on_card(home), "a result's id is still among the card's bytes")
    home.insert_new_stick(OTHER.save_setup(home.scratch / "next.json"))
    home.await_phrase("stick_copied")
    home.pull_stick()
    expect(OTHER.patient in home.sh("cat /var/lib/edge-coach/plan.yaml"), "the next patient is not enrolled")
    expect(SETTINGS["fhir_url"] in home.sh("cat /var/lib/edge-coach/sync.yaml"), "the settings are gone")
    return "no result's id is left in the card's bytes, the settings stay, and a stick enrols another"


def _is_on_card(home: PatientGuest) -> bool:
    command = ["env", "LC_ALL=C", "grep", "--quiet", "--fixed-strings", "--file=-", home.card.path]
    return subprocess.run(command, input="\n".join(home.results), text=True).returncode != 1
