"""Whatever has happened to a file, its reader gives a result or one message, and never a traceback."""

import json
from contextlib import suppress
from importlib.resources import files
from random import Random

import numpy as np
import pytest
from simulated.card import FULL
from simulated.clinic import CLINIC, PASSPHRASE
from simulated.stick_figure import AT_REST, perform, write_keypoints

from edge_coach.analysis import analyze_table
from edge_coach.analysis.face.cohort.sheets import read_curves
from edge_coach.analysis.readers.keypoints import KeypointTable
from edge_coach.analysis.readers.openpose import OpenPoseFolder
from edge_coach.analysis.readers.poses import Reading
from edge_coach.analysis.training.labelled import read_folder
from edge_coach.appliance.provision.lines import read_lines
from edge_coach.appliance.provision.settings import Mistakes, read_settings
from edge_coach.assessment.paper.network import load_cascades
from edge_coach.balance import api as balance
from edge_coach.clinic.sync.settings import load_settings
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.files import identify
from edge_coach.clinic.usb.intake import take_setup
from edge_coach.devices.profile import load_profile
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.yaml_file import read_yaml
from tests.clinic.usb.exports import open_export
from tests.devices.test_video import write_video

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TRIES = 100
SHIPPED = files("edge_coach.firmware_configs")
SPLINTERS = [
    *(bytes([each]) for each in b"\0\t\r\n \"'#*,-.:;[]{}|\xff"),
    *b"0 -1 1e308 1e-320 nan inf null true 9999999999999999999 \xef\xbb\xbf \xc2\xb2 \\u0000 \\ud800".split(),
]
DESCRIPTION = '{"subject": "p1", "exercise": "cup", "view": "front", "side": "left", "shoulder_width_cm": 36}'
LABELS = "time_s,trunk_forward,trunk_rotation,shoulder_elevation,other\n0,0,0,0,0\n1.5,1,0,no,0\n"


def mangled(content, random):
    """A few slips, most of them near the start, where the headers are."""
    for _ in range(random.randint(1, 3)):
        start = int(len(content) * random.random() ** 2)
        end = start + random.choice([0, 0, 1, 1, 4, 30, len(content)])
        put = random.choice([b"", content[start:end] * 2, *random.sample(SPLINTERS, 4)])
        content = content[:start] + put + content[end:]
    return content


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def rows(header, table):
    return "\n".join([header, *(",".join(f"{value:.4g}" for value in row) for row in table)])


# Each writes a sound file into a folder, and gives its path and what reads it.


def plan(folder):
    text = (
        "side: left\nexercises:\n  - name: cup\n    sets: 2\n    thresholds: {forward_deg: 9.5}\npatient: P-1"
    )
    return written(folder / "plan.yaml", text), lambda path: read_yaml(path, Plan)


def profile(folder):
    return written(folder / "pi.yaml", (SHIPPED / "profiles/pi4.yaml").read_text("utf-8")), load_profile


def sync_settings(folder):
    text = "url: https://fhir.example:8443/r4\ntoken: abc.def\nca_file: clinic.pem\npatient_system: urn:a:b"
    return written(folder / "sync.yaml", text), load_settings


def installers_settings(folder):
    text = "\n".join(f"{name}: {value}" for name, value in (FULL | {"wifi_country": "GB"}).items())
    return written(folder / "edge-coach.txt", text), lambda path: read_settings(
        read_lines(path), folder, None
    )


def clinics_plan(folder):
    key = CLINIC.key("plan")
    return CLINIC.save_plan(
        folder / "plan.json", 2
    ), lambda path: (it := identify(path)) and it.unseal(CLINIC.enrolment, key)


def exported(folder):
    take_setup(folder / "data", CLINIC.save_setup(folder / "setup.json"))
    return export(folder / "data", folder), lambda path: open_export(path, PASSPHRASE)


def keypoints(folder):
    path = write_keypoints(folder / "take.csv", perform([(0.1, 0)]))
    return path, lambda path: list(KeypointTable(path, Reading(mirrored=True)))


def openpose(folder):
    frame = {"people": [{"pose_keypoints_2d": [*np.c_[AT_REST, np.ones(13)].ravel(), *[0] * 36]}] * 2}
    return written(folder / "take_0.json", json.dumps(frame)), lambda _: list(
        OpenPoseFolder(folder, Reading())
    )


def table_of_recordings(folder):
    keypoints(folder)
    text = "file,exercise,side,view,mirrored,from,to,shoulder width\ntake.csv,cup,left,front,no,0,9,36\n"
    return written(folder / "study.csv", text), lambda path: analyze_table(path, folder / "out")


def labels(folder):
    written(folder / "take.json", DESCRIPTION)
    return written(folder / "take.csv", LABELS), lambda _: read_folder(folder)


def description(folder):
    return folder / "take.json", labels(folder)[1]


def force_plate(folder):
    table = np.column_stack([np.arange(0, 12, 0.1), np.random.default_rng(0).normal(size=(120, 2))])
    text = rows("Rate: 10 Hz\nTime (s),COPx (cm),COPy (cm)", table)
    return written(folder / "sway.csv", text), balance.read_recording


def curves(folder):
    text = rows("id,grade,t0,t1,t2,t3,t4", [[number, 2, 0, 0.4, 0.9, 0.5, 0] for number in range(3)])
    return written(folder / "curves.csv", text), lambda path: read_curves(path, "smiling.symmetry")


def weights(folder):
    path = folder / "weights.npz"
    np.savez_compressed(path, version=1)
    return path, load_cascades


def mp4(folder):
    return write_video(folder / "clip.mp4", [0, 40]), lambda path: list(Video(path))


def matroska(folder):
    return write_video(folder / "clip.mkv", [0, 40]), lambda path: list(Video(path))


TYPED = [plan, profile, sync_settings, installers_settings, table_of_recordings, labels, description]
SAVED = [clinics_plan, exported, keypoints, openpose, force_plate, curves, weights, mp4, matroska]


@pytest.mark.parametrize("kind", TYPED + SAVED)
def test_a_mangled_file_gives_a_result_or_a_message(tmp_path, kind):
    path, read = kind(tmp_path)
    assert read(path) is not None
    sound, random = path.read_bytes(), Random(0)
    for _ in range(TRIES):
        path.write_bytes(mangled(sound, random))
        with suppress(CoachError, Mistakes):
            read(path)
