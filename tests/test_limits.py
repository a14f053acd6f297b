"""A file far past its limit in docs/maintainer/formats.md is refused soon, and in little memory."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from simulated.clinic import CLINIC, PASSPHRASE
from simulated.histories import write_history
from simulated.stick_figure import perform, write_keypoints

from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_setup

pytestmark = pytest.mark.skipif(not shutil.which("prlimit"), reason="needs Linux's prlimit")

CAPS = ["prlimit", "--data=700000000", "--cpu=20"]
HUGE_BYTES = 3_000_000_000
ANALYZE = "--exercise cup --side left --out out"


def refusal(folder, command):
    """Its one line."""
    words = [*CAPS, sys.executable, "-m", "edge_coach", *command.split()]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        words, cwd=folder, env=environment, input=PASSPHRASE, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert not (folder / "out").exists()
    return done.stderr


def swell(path, start=""):
    """It is sparse, so it takes no room."""
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write(start)
    os.truncate(path, HUGE_BYTES)


@pytest.mark.parametrize(
    ("name", "command", "cause"),
    [
        ("plan.yaml", "run --headless --plan plan.yaml --data out", "over 64 kB"),
        ("profile.yaml", "doctor --config profile.yaml", "over 64 kB"),
        ("sync.yaml", "sync --data .", "over 64 kB"),
        ("take.csv", f"analyze take.csv {ANALYZE}", "over 100,000 characters"),
        ("take.mp4", f"analyze take.mp4 {ANALYZE}", "not a video"),
        ("frames/0.json", f"analyze frames {ANALYZE}", "too large for one frame"),
        ("people/ann.json", "evaluate people", "too large for a description"),
        ("model.json", "balance classify model.json sway.csv", "over 200 MB"),
        ("fitted.json", "face cluster curves.csv --place-in fitted.json", "over 100 MB"),
        ("ann.json", "face cluster ann.json", "over 1 MB"),
    ],
)
def test_a_huge_file_is_refused(tmp_path, name, command, cause):
    swell(tmp_path / name)
    assert cause in refusal(tmp_path, command)


def test_a_huge_file_from_the_clinic_is_refused(tmp_path):
    swell(CLINIC.save_setup(tmp_path / "setup.json"))
    assert "over 1 MB" in refusal(tmp_path, "enrol setup.json --data out")


def test_a_huge_export_is_refused(tmp_path):
    write_history(tmp_path / "data", days=1)
    take_setup(tmp_path / "data", CLINIC.save_setup(tmp_path / "setup.json"))
    swell(path := export(tmp_path / "data", tmp_path))
    assert "it is over" in refusal(tmp_path, f"open {path.name} --out out")


def test_a_deeply_nested_plan_is_refused(tmp_path):
    (tmp_path / "plan.yaml").write_text("side: " + "[" * 60_000)
    assert "nested too deeply" in refusal(tmp_path, "run --headless --plan plan.yaml --data out")


def test_too_long_a_table_of_recordings_is_refused(tmp_path):
    (tmp_path / "study.csv").write_text("file\n" + "a\n" * 10_000_000)
    assert "over 100,000 recordings" in refusal(tmp_path, f"analyze study.csv {ANALYZE}")


def test_too_many_curves_are_refused(tmp_path):
    header = ",".join(["id", *(f"t{at}" for at in range(51))])
    (tmp_path / "curves.csv").write_text("\n".join([header, *(f"p{n}{',1' * 51}" for n in range(300_000))]))
    assert "over 5,000 measurements" in refusal(tmp_path, "face cluster curves.csv --out out")


def test_weights_that_unpack_to_too_much_are_refused(tmp_path):
    write_keypoints(tmp_path / "take.csv", perform([(0.1, 0)]))
    with zipfile.ZipFile(tmp_path / "weights.npz", "w") as archive:
        archive.writestr("version.npy", b"")
        archive.filelist[0].file_size = HUGE_BYTES
    command = f"analyze take.csv {ANALYZE} --classifier network --weights weights.npz"
    assert "unpacks to more than" in refusal(tmp_path, command)
