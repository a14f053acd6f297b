"""Real bundles and signatures. Only RAUC's writing of the root, which needs the appliance, is left out."""

import os
import shutil
from types import SimpleNamespace

import pytest
from image.bundle import make_bundle
from image.root import CERTIFICATE, RAUC_CONFIG, RELEASE
from image.shell import CONFIGS, run

from edge_coach.appliance.update import Updater
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from tests.image.tools import need

OLD, RUNNING, NEW, NEWER = (f"0.{n}-2027010{n}.120000" for n in (1, 2, 3, 4))


def new_key(folder):
    key, certificate = folder / "owner.key", folder / "owner.pem"
    kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    run("openssl", "req", "-x509", *kind, "-subj", "/CN=Owner", "-keyout", key, "-out", certificate)
    return key, certificate


def write_root(root, release, certificate, kind="cpu"):
    for path in (RELEASE, RAUC_CONFIG):
        (root / path).parent.mkdir(parents=True)
    (root / RELEASE).write_text(f"{release}\n")
    (root / "filling").write_bytes(os.urandom(20_000))  # RAUC signs nothing under two blocks
    config = (CONFIGS / "root" / RAUC_CONFIG).read_text()
    (root / RAUC_CONFIG).write_text(config.replace("=edge-coach", f"=edge-coach-{kind}"))
    if certificate:
        shutil.copy(certificate, root / CERTIFICATE)
    return root


@pytest.fixture
def device(tmp_path, monkeypatch):
    need("rauc", "mksquashfs", "openssl")
    owner, stick, log = new_key(tmp_path), tmp_path / "stick", tmp_path / "installed"
    root = write_root(tmp_path / "device", RUNNING, owner[1])
    stick.mkdir()
    log.touch()
    (tmp_path / "rauc").write_text(
        f'#!/bin/sh\n[ "$1" = install ] || exec {shutil.which("rauc")} "$@"\nbasename "$2" >>{log}'
    )
    (tmp_path / "rauc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    updater = Updater(root / "etc", tmp_path)

    def offer(release, name="update.raucb", signer=owner, carrying=owner[1], kind="cpu"):
        squashed = tmp_path / f"{release}.squashfs"
        run("mksquashfs", write_root(tmp_path / release, release, carrying, kind), squashed)
        make_bundle(squashed, *signer, stick / name)
        return stick / name

    def messages_from(step, *arguments):
        told = []
        step(*arguments, told.append)
        return told

    return SimpleNamespace(
        root=root,
        owner=owner,
        offer=offer,
        take_stick=lambda: messages_from(updater.install_newest, stick),
        conclude=lambda: messages_from(updater.conclude),
        installed=lambda: log.read_text().splitlines(),
    )


def phrases(messages):
    return [message.phrase for message in messages]


def test_the_newest_release_is_installed_whatever_the_files_are_called(device):
    device.offer(NEWER, "A (1).RAUCB")
    device.offer(NEW, "b.raucb").with_name("._b.raucb").write_text("a Mac's leavings")
    assert phrases(device.take_stick()) == [News.UPDATE_INSTALLING]
    assert device.installed() == ["A (1).RAUCB"]


@pytest.mark.parametrize("release", [OLD, RUNNING])
def test_a_release_that_is_not_newer_is_passed_over_in_silence(device, release):
    device.offer(release)
    assert device.take_stick() == device.installed() == []


def test_another_owners_update_is_refused(device, tmp_path_factory):
    device.offer(NEW, signer=new_key(tmp_path_factory.mktemp("stranger")))
    (message,) = device.take_stick()
    assert message.phrase is News.UPDATE_REFUSED
    assert "update.raucb" in message.note and "not signed" in message.note
    assert device.installed() == []


@pytest.mark.parametrize("kept_bytes", [0, 10_000, -1])
def test_a_half_copied_update_is_refused(device, kept_bytes):
    bundle = device.offer(NEW)
    bundle.write_bytes(bundle.read_bytes()[:kept_bytes])
    assert phrases(device.take_stick()) == [News.UPDATE_REFUSED]
    assert device.installed() == []


def test_a_stick_may_carry_an_update_for_each_kind_of_image(device):
    device.offer(NEWER, "coral.raucb", kind="coral")
    assert "other kind" in device.take_stick()[0].note
    device.offer(NEW, "cpu.raucb")
    assert phrases(device.take_stick()) == [News.UPDATE_INSTALLING]
    (device.root / RELEASE).write_text(NEW)
    assert device.take_stick() == [] and device.installed() == ["cpu.raucb"]


def test_a_damaged_update_is_told_of_but_does_not_keep_out_a_whole_one(device):
    device.offer(RUNNING, "running.raucb").with_name("half.raucb").write_bytes(b"hsqs")
    assert "half.raucb" in device.take_stick()[0].note
    device.offer(NEW)
    assert phrases(device.take_stick()) == [News.UPDATE_INSTALLING]
    assert device.installed() == ["update.raucb"]


def test_signing_with_a_wrong_file_names_it(device, tmp_path, tmp_path_factory):
    key, certificate = device.owner
    stranger, _ = new_key(tmp_path_factory.mktemp("stranger"))
    mistakes = {
        "no private key": (certificate, certificate),
        "no certificate": (key, key),
        "no such file": (tmp_path / "lost.key", certificate),
        "not the key of owner.pem": (stranger, certificate),
    }
    for number, (cause, signer) in enumerate(mistakes.items()):
        with pytest.raises(CoachError, match=cause):
            device.offer(f"{NEW}{number}", signer=signer)
    with pytest.raises(CoachError, match="no built root"):
        make_bundle(key, key, certificate, tmp_path / "update.raucb")


def test_without_a_certificate_updates_are_off(device):
    device.offer(NEW)
    (device.root / CERTIFICATE).unlink()
    assert "updates off" in device.take_stick()[0].note
    assert device.installed() == []


def test_an_update_that_would_switch_updates_off_is_not_made(device):
    with pytest.raises(CoachError, match="--certificate"):
        device.offer(NEW, carrying=None)


def test_only_the_appliance_takes_an_update(tmp_path):
    with pytest.raises(CoachError, match="does not run the appliance"):
        Updater(tmp_path, tmp_path).install_newest(tmp_path, print)


def test_success_is_told_once(device):
    device.offer(NEW)
    device.take_stick()
    (device.root / RELEASE).write_text(NEW)
    assert phrases(device.conclude() + device.conclude()) == [News.UPDATE_DONE]


def test_a_release_that_was_rolled_back_is_not_tried_again_but_its_successor_is(device):
    device.offer(NEW)
    device.take_stick()
    assert phrases(device.conclude() + device.take_stick()) == [News.UPDATE_UNDONE]
    device.offer(NEWER, "mended.raucb")
    device.take_stick()
    assert device.installed() == ["update.raucb", "mended.raucb"]
