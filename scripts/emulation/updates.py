"""Checks of updates from a stick. After each, the right version runs and every result is there."""

from dataclasses import dataclass
from pathlib import Path

from image.bundle import make_bundle
from image.root import RELEASE
from image.shell import SQUASH, run

from emulation.guest import expect, wait_for
from emulation.home import Home

SETTINGS = {"time_zone": "Europe/Lisbon"}
GOOD = "9.0-29990101.000000"
BAD = "9.1-29990102.000000"
# The worst kind: it leaves records that no older version opens, and only then fails.
BROKEN_COACH = """#!/usr/bin/python3
import sqlite3, sys
folder = sys.argv[sys.argv.index("--data") + 1] if "--data" in sys.argv else "/var/lib/edge-coach"
sqlite3.connect(f"{folder}/records.sqlite").execute("PRAGMA user_version = 99")
sys.exit("This version is broken")
"""


@dataclass(frozen=True)
class Bundles:
    corrupt: Path
    good: Path
    bad: Path


def make_bundles(root: Path, key: Path, certificate: Path, folder: Path) -> Bundles:
    bundles = Bundles(*(folder / f"{name}.raucb" for name in ("corrupt", "good", "bad")))
    tree, squashed = folder / "root", folder / "root.squashfs"
    run("unsquashfs", "-d", tree, root)
    (tree / RELEASE).write_text(GOOD)
    run("mksquashfs", tree, squashed, *SQUASH)
    make_bundle(squashed, key, certificate, bundles.good)
    content = bytearray(bundles.good.read_bytes())
    content[len(content) // 8] ^= 1
    bundles.corrupt.write_bytes(content)
    (tree / RELEASE).write_text(BAD)
    (tree / "usr/local/bin/edge-coach").write_text(BROKEN_COACH)
    run("mksquashfs", tree, squashed, *SQUASH)
    make_bundle(squashed, key, certificate, bundles.bad)
    return bundles


def corrupt_update(home: Home, bundles: Bundles) -> str:
    release, slot = _running(home)
    home.insert_new_stick(bundles.corrupt)
    read_and_dismiss(home, "update_refused")
    return f"refused; {runs(home, release, slot)}"


def interrupted_update(home: Home, bundles: Bundles) -> str:
    release, slot = _running(home)
    before = _sectors_written(home)
    home.insert_new_stick(bundles.good)
    wait_for("the other root to be written", lambda: _sectors_written(home) > before + 20_000, every_s=0.5)
    home.cut_power()
    home.pull_stick()
    home.switch_on()
    return runs(home, release, slot)


def good_update(home: Home, bundles: Bundles) -> str:
    _running(home)
    home.insert_new_stick(bundles.good)
    home.follow_reboot()
    running = runs(home, GOOD, "B")
    read_and_dismiss(home, "update_done")
    return running


def bad_update(home: Home, bundles: Bundles) -> str:
    release, slot = _running(home)
    home.insert_new_stick(bundles.bad)
    home.follow_reboot()
    expect(home.release == BAD, "the bad version was never tried")
    home.follow_reboot()
    running = runs(home, release, slot)
    read_and_dismiss(home, "update_undone")
    return f"{running}, and did not try again"


def _running(home: Home) -> tuple[str, str]:
    """Starts the coach, and returns its release and slot."""
    home.start_coach()
    return home.release, home.sh("cat /run/slot").removeprefix("SLOT=")


def read_and_dismiss(home: Home, phrase: str) -> None:
    home.await_phrase(phrase)
    home.press()  # only once: a press before the stick's news comes would begin a visit
    home.await_phrase("stick_copied")
    home.pull_stick()
    home.press()


def runs(home: Home, release: str, slot: str) -> str:
    home.await_coach()
    expect(home.release == release, f"it does not run {release}")
    choice = home.sh("cat /run/slot; /usr/lib/edge-coach/boot-slot get-primary").split()
    expect(choice == [f"SLOT={slot}", slot], f"the slots running and next are {choice}")
    home.check_results()
    return f"runs {release} from slot {slot} with every result"


def _sectors_written(home: Home) -> int:
    return int(home.sh("cat /sys/class/block/vda3/stat").split()[6])
