import hashlib
import re
import subprocess
import sys
from configparser import ConfigParser

import pytest
import yaml
from image import boot, root, wheels
from image.pinned import PINS, pinned_files
from image.shell import CHECKOUT, listed
from image.stages import staged
from packaging.requirements import Requirement

from edge_coach.errors import CoachError
from tests.hardware import write_files


def test_the_lock_provides_what_the_coach_requires():
    wheels.check_lock()


def test_a_lock_that_has_fallen_behind_is_refused(monkeypatch):
    older = wheels.locked() | {"pydantic": "1.10"}
    monkeypatch.setattr(wheels, "locked", lambda: older)
    with pytest.raises(CoachError, match=r"pydantic.*scripts/lock-image"):
        wheels.check_lock()


def test_every_locked_package_has_a_hash_and_none_is_for_a_desktop():
    assert all(re.fullmatch(r"\S+==\S+ --hash=sha256:[0-9a-f]{64}", line) for line in listed(wheels.LOCK))
    assert wheels.locked().keys().isdisjoint({"av", "pygame-ce", "scikit-learn", "scipy"})


@pytest.mark.parametrize(
    ("extra", "platform", "python", "names"),
    [
        ("coral", "linux", "3.11", {"numpy", "tflite-runtime"}),
        ("coral", "linux", "3.13", set()),
        ("coral", "darwin", "3.11", set()),
        ("appliance", "linux", "3.11", {"gpiozero", "lgpio", "pyaudio"}),
        ("appliance", "win32", "3.11", set()),
    ],
)
def test_an_extra_asks_only_for_what_the_platform_can_use(extra, platform, python, names):
    setup = ConfigParser()
    setup.read(CHECKOUT / "setup.cfg")
    requirements = map(Requirement, setup["options.extras_require"][extra].strip().splitlines())
    machine = {"sys_platform": platform, "python_version": python}
    assert {each.name for each in requirements if not each.marker or each.marker.evaluate(machine)} == names


def test_without_the_coral_files_the_build_names_each_and_makes_nothing(tmp_path):
    command = [sys.executable, CHECKOUT / "scripts/build-image", "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert all(
        f"{pin['site']}/{pin['file']}" in done.stderr for pin in yaml.safe_load(PINS.read_text()).values()
    )
    assert "--cpu-only" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_pinned_file_is_taken_only_with_its_hash(tmp_path):
    pins, file = tmp_path / "pins.yaml", tmp_path / "driver.deb"
    pin = {"site": "https://example.org", "file": file.name, "sha256": hashlib.sha256(b"right").hexdigest()}
    pins.write_text(yaml.safe_dump({"driver": pin}))
    file.write_bytes(b"right")
    assert pinned_files(tmp_path, pins) == {"driver": file}
    file.write_bytes(b"wrong")
    with pytest.raises(CoachError, match=r"driver\.deb: its SHA-256 is"):
        pinned_files(tmp_path, pins)


def test_the_folder_of_coral_files_need_hold_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(root, "model_path", str)
    (tmp_path / "driver.deb").touch()
    assert "movenet" in root.gather_models(tmp_path)
    (tmp_path / "pose_detection.tflite").touch()
    with pytest.raises(CoachError, match="checksum"):
        root.gather_models(tmp_path)


def test_a_stage_is_made_again_only_when_its_input_changes_or_it_failed(tmp_path):
    recipe, made = tmp_path / "recipe", []
    recipe.write_text("one")
    with pytest.raises(ZeroDivisionError):
        staged(tmp_path, "base", [recipe], lambda _: 1 / 0)
    first = staged(tmp_path, "base", [recipe], made.append)
    assert staged(tmp_path, "base", [recipe], made.append) == first
    recipe.write_text("two")
    second = staged(tmp_path, "base", [recipe], made.append)
    assert len(made) == 2
    assert list(tmp_path.glob("base-*")) == [second]


def test_a_kernel_package_without_the_pi_5s_files_makes_no_coral_card(tmp_path):
    write_files(tmp_path, dict.fromkeys(["start4.elf", "fixup4.dat", "bcm2711-rpi-4-b.dtb"], ""))
    boot.check_boot(tmp_path, coral=False)
    with pytest.raises(CoachError, match=r"no bcm2712-rpi-5-b\.dtb, overlays/"):
        boot.check_boot(tmp_path, coral=True)
