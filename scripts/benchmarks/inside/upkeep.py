"""What the installer's commands are given."""

import os
import shutil
from pathlib import Path

from edge_coach.appliance.update import Updater

RELEASE_NAME = "0.1-20270101.000000"


def demo_clip():
    from edge_coach.app.playback import DEMO_CLIP

    return str(DEMO_CLIP)


def acknowledge_all_but_a_day(folder):
    """Fills the outbox as daily syncs would have."""
    from edge_coach.clinic.sync.outbox import Delivery, open_outbox
    from edge_coach.clinic.sync.settings import FILE_NAME, load_settings
    from edge_coach.records.database import read_records
    from edge_coach.records.rows import VisitRow

    data = Path(folder)
    with read_records(data) as database, open_outbox(data, load_settings(data / FILE_NAME)) as outbox:
        last = database.latest(VisitRow).sequence
        outbox.mark([each for each in outbox.pending(database) if each.sequence < last], Delivery(True))


def make_root(scratch, size_mb):
    """Makes a key, and a root that holds its certificate and random bytes."""
    from image.root import CERTIFICATE, RAUC_CONFIG, RELEASE
    from image.shell import CONFIGS, run

    root = Path(scratch, "root")
    for path in (RELEASE, RAUC_CONFIG):
        (root / path).parent.mkdir(parents=True)
    (root / RELEASE).write_text(RELEASE_NAME)
    shutil.copy(CONFIGS / "root" / RAUC_CONFIG, root / RAUC_CONFIG)
    files = ["-keyout", Path(scratch, "owner.key"), "-out", root / CERTIFICATE]
    run("openssl", "req", "-x509", "-newkey", "rsa:3072", "-nodes", "-subj", "/CN=Owner", *files)
    (root / "filling").write_bytes(os.urandom(size_mb * 10**6))
    run("mksquashfs", root, Path(scratch, "root.squashfs"), "-noD")


def sign_root(scratch):
    from image.bundle import make_bundle
    from image.root import CERTIFICATE

    folder = Path(scratch)
    make_bundle(
        folder / "root.squashfs", folder / "owner.key", folder / "root" / CERTIFICATE, folder / "bundle"
    )


def choose_bundle(scratch, number):
    """Checks a stick's bundles. None is newer than the device, since writing a root needs the appliance."""
    (stick := Path(scratch, f"stick-{number}")).mkdir()
    for index in range(number):
        (stick / f"{index}.raucb").hardlink_to(Path(scratch, "bundle"))
    news = []
    Updater(Path(scratch, "root/etc"), Path(scratch)).install_newest(stick, news.append)
    assert not news, news
