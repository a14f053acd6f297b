"""A card as an installer prepares it, and what the people at its TV can do."""

import json
import re
import time
from pathlib import Path

import cv2
from image.root import RELEASE
from image.stages import emptied
from simulated.clinic import CLINIC
from simulated.histories import write_history

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_setup
from edge_coach.devices.video import Video
from edge_coach.records.rows import RepetitionRow
from edge_coach.speech.phrases import Pace, load_phrasebook
from emulation.guest import Guest, expect, letters, wait_for
from emulation.media import Card

SETTINGS_FILE = "edge-coach.txt"
CAMERA_SIZE_PX = (720, 576)
PHRASES = load_phrasebook("en", Pace.NORMAL)
AS_COACH = "setpriv --reuid=coach --regid=coach --clear-groups"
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
        self._edit_settings(settings)
        self.results: set[str] = set()

    @property
    def release(self) -> str:
        return self.sh(f"cat /{RELEASE}")

    def await_coach(self) -> None:
        self.sh(
            "systemctl is-system-running --wait; until systemctl -q is-active edge-coach; do sleep 3; done"
        )

    def await_words(self, words: str, name: str, *, pressing: bool = False) -> None:
        def shown() -> bool:
            if letters(words) in self.read_screen(name):
                return True
            if pressing:
                self.press()
            return False

        wait_for(f"'{words}' on the TV", shown, every_s=4)

    def await_phrase(self, phrase: str, *, pressing: bool = False) -> None:
        self.await_words(PHRASES.text(phrase), phrase, pressing=pressing)

    def type_slowly(self, *keys: str) -> None:
        for key in keys:
            self.press(key)
            time.sleep(2)

    def check_results(self) -> None:
        stored = json.loads(self.sh(f'{AS_COACH} python3 -c "{LIST_REPETITIONS}"'))
        lost = self.results - set(stored)
        expect(not lost, f"{len(lost)} saved repetitions are lost")
        expect("damaged" not in self.sh("ls /var/lib/edge-coach"), "the database had to be salvaged")

    def _edit_settings(self, settings: dict[str, str]) -> None:
        """Fills in the installer's file, and saves it as Notepad does."""
        path = self.card.fetch(SETTINGS_FILE)
        text = path.read_text()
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
        self.card.put(
            CLINIC.save_setup(clinic / "setup.json"), export(earlier, clinic), self._picture_of_patient()
        )

    def _picture_of_patient(self) -> Path:
        picture = cv2.resize(next(iter(Video(DEMO_CLIP))).image, CAMERA_SIZE_PX)
        cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUYV).tofile(self.scratch / "patient.yuyv")
        return self.scratch / "patient.yuyv"
