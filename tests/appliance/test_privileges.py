"""Provisioning runs as root, and becomes the data folder's owner to touch it."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from simulated.card import FULL, Card
from simulated.clinic import CLINIC, OTHER, Clinic

from edge_coach.clinic.usb.export import export
from tests.appliance.patient import enrol

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

OWNER = 900
# In a new interpreter, which has imported and cached nothing.
LIST_READS_BY_THE_OWNER = """
import os, sys
from edge_coach.cli import main

def report(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and os.geteuid() and str(arguments[0]).startswith("/"):
        print(arguments[0], file=sys.stderr)

sys.addaudithook(report)
main()
"""


@pytest.fixture
def card():
    with TemporaryDirectory() as root:  # pytest's own folders are closed to the owner
        Path(root).chmod(0o755)
        card = Card(Path(root))
        card.boot.chmod(0o700)
        os.chown(card.data, OWNER, OWNER)
        yield card


def test_root_writes_the_data_folder_as_its_owner(card):
    card.write(**FULL, camera_mirrored="no")
    CLINIC.save_setup(card.boot / "setup.json")
    assert card.start() == ["P-017 is enrolled"]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in card.data.iterdir()} == {(OWNER, OWNER)}
    assert {path.lstat().st_uid for path in card.system.iterdir()} == {os.geteuid()} == {0}


def test_the_owner_reads_nothing_of_an_installation_that_may_be_private(card, tmp_path):
    def start():
        folders = [f"--{name}={getattr(card, name)}" for name in ("boot", "data", "system")]
        command = [sys.executable, "-c", LIST_READS_BY_THE_OWNER, "provision", *folders]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert {path for path in done.stderr.splitlines() if not path.startswith(str(card.data))} == set()
        return done.stdout

    card.write(**FULL, camera_mirrored="no")
    (card.data / "wiping").touch()
    assert start() == ""

    enrol(replaced := Card(tmp_path))
    CLINIC.save_setup(card.boot / "setup.json")
    CLINIC.save_receipt(card.boot / "receipt.json", export(replaced.data, card.boot))
    CLINIC.save_plan(card.boot / "plan.json", 9)
    assert "with the earlier results" in start()

    card.write(time_zone="Nowhere")
    CLINIC.save_plan(card.boot / "plan.json", 10, language="none")
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        path = OTHER.save_setup(card.boot / "setup.json")
        path.write_text(path.read_text(), encoding)
        assert "belongs to P-017" in start()

    path.unlink()
    Clinic(serial="3c" * 8, salt="77" * 16).save_keys(card.boot / "new-keys.json")
    start()
    assert not (card.boot / "new-keys.json").exists()
