"""Checks of a first day: the system, the camera, crashes and a stick. Each says what it saw."""

from simulated.clinic import CLINIC

from emulation.guest import expect, wait_for
from emulation.home import PatientGuest
from emulation.media import CARD_BYTES, Stick

FAULTS = {  # each command prints nothing on a sound system
    "an open port": "cd /proc/net; tail -qn +2 tcp tcp6 udp udp6; cd /",
    "a password": "sed '/^[^:]*:[!*]/d' /etc/shadow",
    "a failed unit": "systemctl --failed --no-legend",
    "a bad udev rule": "journalctl -u systemd-udevd | sed '/edge-coach.rules/!d'",
    "console text": "tr -d ' ' </dev/vcs1",
}
# The kernel's test camera films whatever is played into its output.
SEAT_PATIENT = """
mkdir -p /dev/v4l/by-id && ln -s /dev/video0 /dev/v4l/by-id/test-video-index0
v4l2-ctl -d 0 -c enable_capture_scaler=0,enable_capture_cropping=0,enable_capture_composing=0,loop_video=1
v4l2-ctl -d 0 -c percentage_of_dropped_buffers=80
cp /boot/firmware/patient.yuyv /tmp
systemd-run -u patient -p StandardError=null \
    v4l2-ctl -d 1 --stream-out-mmap --stream-from=/tmp/patient.yuyv --stream-loop
"""


def welcome(home: PatientGuest) -> str:
    home.await_phrase("welcome")
    return "read from the framebuffer"


def system(home: PatientGuest) -> str:
    expect(home.sh("findmnt -no FSTYPE /") == "squashfs", "the root can be written")
    data_bytes = int(home.sh("findmnt -bno SIZE /var/lib"))
    expect(data_bytes > 0.7 * CARD_BYTES, "the data partition has not grown")
    for fault, command in FAULTS.items():
        expect(not (found := home.sh(command)), f"there is {fault}: {found}")
    expect(home.sh(f"stat -c %U /proc/{_coach_pid(home)}") == "coach", "the coach is privileged")
    return f"read-only root, {data_bytes / 1e9:.1f} GB for data, and none of these: {', '.join(FAULTS)}"


def camera(home: PatientGuest) -> str:
    """Checks that the coach finds a filmed patient.

    Only a patient whom the pose model has found is asked to rest their hand, in the long words or the short.
    """
    home.sh(SEAT_PATIENT)
    home.await_phrase("rest_your_hand", pressing=True)
    home.sh("systemctl stop patient; rm /dev/v4l/by-id/test-*")
    return "the coach found the patient in V4L2 frames, and began to calibrate"


def killed_coach(home: PatientGuest) -> str:
    return _recovers(home, "KILL", "status=9/KILL")


def hung_coach(home: PatientGuest) -> str:
    return _recovers(home, "STOP", "Watchdog timeout")


def export(home: PatientGuest) -> str:
    stick = Stick(home.scratch / "stick.img")
    home.insert(stick.path)
    home.await_phrase("stick_copied")
    expect("/run/stick" not in home.sh("cat /proc/mounts"), "the stick is still mounted")
    home.pull_stick()
    (name,) = stick.names()
    exported = {row["id"] for row in CLINIC.open(stick.fetch(name))["tables"]["repetitions"]}
    expect(exported == home.results, "the export is not what was saved")
    home.press()
    return f"{len(exported)} repetitions opened with the passphrase"


def _recovers(home: PatientGuest, signal: str, logged: str) -> str:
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


CHECKS = (welcome, system, export, killed_coach, hung_coach, camera)
