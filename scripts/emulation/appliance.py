"""Checks of a first day: the system, the camera, crashes and a stick. Each says what it saw."""

from simulated.clinic import CLINIC

from emulation.guest import expect, wait_for
from emulation.home import PatientGuest
from emulation.media import CARD_BYTES

# On a busy machine, one step with an emulated pose model takes longer than the usual 15 s.
SLOW_THE_WATCHDOG = "NOTIFY_SOCKET=/run/systemd/notify systemd-notify --no-block WATCHDOG_USEC=120000000"
FAULTS = {  # each command prints nothing on a sound system
    "an open port": "cd /proc/net; tail -qn +2 tcp tcp6 udp udp6 | sed '/:.... 06 /d'; cd /",  # 06 is closed
    "a password": "sed '/^[^:]*:[!*]/d' /etc/shadow",
    "a failed unit": "systemctl --failed --no-legend",
    "a bad udev rule": "journalctl -u systemd-udevd | sed '/edge-coach.rules/!d'",
    "console text": "tr -d ' ' </dev/vcs1",
}


def welcome(home: PatientGuest) -> str:
    home.start_coach()
    home.await_phrase("welcome")
    return "read from the framebuffer"


def system(home: PatientGuest) -> str:
    home.start_coach()
    expect(home.sh("findmnt -no FSTYPE /") == "squashfs", "the root can be written")
    data_bytes = int(home.sh("findmnt -bno SIZE /var/lib"))
    expect(data_bytes > 0.7 * CARD_BYTES, "the data partition has not grown")
    for fault, command in FAULTS.items():
        expect(not (found := home.sh(command)), f"there is {fault}: {found}")
    expect(home.sh(f"stat -c %U /proc/{_coach_pid(home)}") == "coach", "the coach is privileged")
    return f"read-only root, {data_bytes / 1e9:.1f} GB for data, and none of these: {', '.join(FAULTS)}"


def killed_coach(home: PatientGuest) -> str:
    return _recovers(home, "KILL", "status=9/KILL")


def hung_coach(home: PatientGuest) -> str:
    return _recovers(home, "STOP", "Watchdog timeout")


def export(home: PatientGuest) -> str:
    home.start_coach()
    stick = home.insert_new_stick()
    home.await_phrase("stick_copied")
    expect("/run/stick" not in home.sh("cat /proc/mounts"), "the stick is still mounted")
    home.pull_stick()
    (name,) = stick.names()
    exported = {row["id"] for row in CLINIC.open(stick.fetch(name))["tables"]["repetitions"]}
    expect(exported == home.results, "the export is not what was saved")
    home.press()
    return f"{len(exported)} repetitions opened with the passphrase"


def camera(home: PatientGuest) -> str:
    """Checks that the coach finds a filmed patient.

    Only a patient whom the pose model has found is asked to rest their hand, in the long words or the short.
    """
    home.start_coach()
    home.sh(f"{SLOW_THE_WATCHDOG} --pid={_coach_pid(home)}")
    with home.patient_in_view():
        home.await_phrase("rest_your_hand", pressing=True)
    return "the coach found the patient in V4L2 frames, and began to calibrate"


def _recovers(home: PatientGuest, signal: str, logged: str) -> str:
    home.start_coach()
    before = _coach_pid(home)
    home.sh(f"kill -{signal} {before}; dd if=/dev/zero of=/dev/fb0 || true")
    wait_for("a new coach", lambda: _coach_pid(home) not in (before, "0"))
    home.await_coach()
    expect(logged in home.sh("journalctl -u edge-coach"), f"systemd did not say '{logged}'")
    wait_for("a picture", lambda: home.read_screen(f"after-{signal.lower()}"))
    home.check_results()
    return f"restarted after '{logged}'"


def _coach_pid(home: PatientGuest) -> str:
    return home.sh("systemctl show --value -p MainPID edge-coach")
