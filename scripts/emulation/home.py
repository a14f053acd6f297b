"""A card as an installer prepares it, and what the people at its TV can do."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

import cv2
from image.root import RELEASE
from image.stages import emptied
from simulated.clinic import CLINIC
from simulated.histories import write_history

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.appliance.installer.menu import FINISH, TASKS
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_setup
from edge_coach.devices.video import Video
from edge_coach.records.rows import RepetitionRow
from edge_coach.speech.phrases import Pace, load_phrasebook
from emulation.guest import Guest, expect, letters, wait_for
from emulation.media import Card, Stick

SETTINGS_FILE = "edge-coach.txt"
CAMERA_SIZE_PX = (720, 576)
PHRASES = load_phrasebook("en", Pace.NORMAL)
AS_COACH = "setpriv --reuid=coach --regid=coach --clear-groups"
MENU_TITLE = "For the installer"
PRESS_AGAIN_S = 20.0
# The kernel's test camera films whatever is played into its output.
PLUG_IN_CAMERA = """
mkdir -p /dev/v4l/by-id && ln -sf /dev/video0 /dev/v4l/by-id/test-video-index0
v4l2-ctl -d 0 -c enable_capture_scaler=0,enable_capture_cropping=0,enable_capture_composing=0,loop_video=1
v4l2-ctl -d 0 -c percentage_of_dropped_buffers=80
"""
SEAT_PATIENT = """
cp /boot/firmware/patient.yuyv /tmp
systemd-run -u patient -p StandardError=null \
    v4l2-ctl -d 1 --stream-out-mmap --stream-from=/tmp/patient.yuyv --stream-loop
"""
LIST_REPETITIONS = """
import json, sqlite3
records = sqlite3.connect('file:/var/lib/edge-coach/records.sqlite?mode=ro', uri=True)
assert records.execute('PRAGMA integrity_check').fetchone() == ('ok',)
print(json.dumps([each for (each,) in records.execute('SELECT id FROM repetitions')]))
"""


class Home(Guest):
    """A guest with a newly flashed card, whose settings are filled in."""

    def __init__(self, image: Path, out: Path, scratch: Path, **settings: str) -> None:
        super().__init__(Card(scratch / "card.img"), out)
        self.scratch = scratch
        self.card.flash(image)
        self.edit_settings(installer_screen="no", **settings)
        self.results: set[str] = set()
        self.offered: int | None = None  # the tile that the installer's menu offers, while it is open

    @property
    def release(self) -> str:
        return self.sh(f"cat /{RELEASE}")

    def switch_on(self) -> None:
        self.offered = None
        super().switch_on()

    def open_menu(self) -> None:
        """Gets to the installer's menu, if need be by asking for it on the card and starting again."""
        if not self.is_on or self.offered is None:
            self.cut_power()
            self.edit_settings(installer_screen="yes")
            self.switch_on()
            self.offered = 0
        self.await_words(MENU_TITLE, "installer")

    def choose(self, task_name: str) -> None:
        """Moves along the installer's menu with the red button, and takes a task with the green."""
        self.open_menu()
        chosen = [task.name for task in TASKS].index(task_name)
        for _ in range((chosen - self.offered) % len(TASKS)):
            self.press_and_wait("esc")
        self.press()
        self.offered = None if task_name == FINISH.name else min(chosen + 1, TASKS.index(FINISH))

    def start_coach(self) -> None:
        """Gets to the coach, from the installer's menu or from off."""
        if not self.is_on:
            self.switch_on()
        elif self.offered is not None:
            self.choose(FINISH.name)
        self.await_coach()

    def await_coach(self) -> None:
        self.sh(
            "systemctl is-system-running --wait; until systemctl -q is-active edge-coach; do sleep 3; done"
        )

    def await_words(self, words: str, name: str, *, pressing: bool = False) -> None:
        """Waits for words on the TV. `pressing` answers each other screen with the green button."""
        answered, answered_s = None, -inf

        def shown() -> bool:
            nonlocal answered, answered_s
            if letters(words) in (screen := self.read_screen(name)):
                return True
            if pressing and (screen != answered or time.monotonic() > answered_s + PRESS_AGAIN_S):
                self.press()
                answered, answered_s = screen, time.monotonic()
            return False

        wait_for(f"'{words}' on the TV", shown, every_s=3)

    def await_phrase(self, phrase: str, *, pressing: bool = False) -> None:
        self.await_words(PHRASES.text(phrase), phrase, pressing=pressing)

    def press_and_wait(self, key: str) -> None:
        """Presses a key on a still screen, and waits until that has changed."""
        before = self.photograph("pressed")
        self.press(key)
        wait_for("the screen to change", lambda: self.photograph("pressed") != before, every_s=1)

    def insert_new_stick(self, *files: Path) -> Stick:
        self.insert((stick := Stick(self.scratch / "stick.img", *files)).path)
        return stick

    def check_results(self) -> None:
        stored = json.loads(self.sh(f'{AS_COACH} python3 -c "{LIST_REPETITIONS}"'))
        lost = self.results - set(stored)
        expect(not lost, f"{len(lost)} saved repetitions are lost")
        expect("damaged" not in self.sh("ls /var/lib/edge-coach"), "the database had to be salvaged")

    def edit_settings(self, **settings: str) -> None:
        """Fills in the installer's file, and saves it as Notepad does. The power must be off."""
        path = self.card.fetch(SETTINGS_FILE)
        text = path.read_text("utf-8-sig")
        for name, value in settings.items():
            text = re.sub(rf"(?m)^{name}:.*", f"{name}: {value}", text)
        path.write_text(text, "utf-8-sig", newline="\r\n")
        self.card.put(path)


class PatientGuest(Home):
    """A home with an enrolled patient, who brings a week of results so that there is something to lose."""

    def __init__(self, image: Path, out: Path, scratch: Path, **settings: str) -> None:
        super().__init__(image, out, scratch, **settings)
        earlier, clinic = emptied(scratch / "earlier"), emptied(scratch / "desk")
        take_setup(earlier, CLINIC.save_setup(clinic / "setup.json"))
        self.results = {row.id for row in write_history(earlier, 7) if isinstance(row, RepetitionRow)}
        self.card.put(CLINIC.save_setup(clinic / "setup.json"), export(earlier, clinic))
        self.card.put(self._picture_of_patient(), Path(__file__).with_name("fhir_stub.py"))

    def plug_in_camera(self) -> None:
        self.sh(PLUG_IN_CAMERA)

    @contextmanager
    def patient_in_view(self) -> Iterator[None]:
        self.sh(PLUG_IN_CAMERA + SEAT_PATIENT)
        yield
        self.sh("systemctl stop patient")

    def _picture_of_patient(self) -> Path:
        picture = cv2.resize(next(iter(Video(DEMO_CLIP))).image, CAMERA_SIZE_PX)
        cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUYV).tofile(self.scratch / "patient.yuyv")
        return self.scratch / "patient.yuyv"
