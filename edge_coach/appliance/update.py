"""Updates from a stick. RAUC checks the owner's signature and writes the root that is not running."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edge_coach.atomic import atomic_file
from edge_coach.coaching.messages import Message, News

MAX_BUNDLES = 20
REFUSALS = {  # by what RAUC says
    "signature verification failed": "it is damaged, or not signed with this device's owner's key",
    "Compatible mismatch": "it is for the other kind of image, with or without a Coral",
}
DAMAGED = "it is damaged, or the stick came out. Copy it again"

Report = Callable[[Message], None]


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Updater:
    etc: Path = Path("/etc")
    system: Path = Path("/var/lib/edge-coach-system")

    @property
    def running(self) -> str:
        return (self.etc / "edge-coach/release").read_text().strip()

    def install_newest(self, stick: Path, report: Report) -> None:
        """Installs the newest bundle on the stick.

        Says nothing of a release that is running or has failed here: one stick visits many homes.
        """
        releases = {}
        try:
            for bundle in sorted(stick.glob("[!.]*.[rR][aA][uU][cC][bB]"))[-MAX_BUNDLES:]:
                releases[self._release_of(bundle)] = bundle
            newest = max(releases, key=_built, default=self.running)
            if _built(newest) > _built(self.running) and newest != self._noted("failed"):
                bundle = releases[newest]
                report(Message(News.UPDATE_INSTALLING, News.STICK_LEAVE_IN, stay_s=3600, busy=True))
                _rauc("install", bundle)
                with atomic_file(self.system / "update-installed") as note:
                    note.write_text(newest)
        except RefusedError as refusal:
            report(Message(News.UPDATE_REFUSED, News.UPDATE_NOTHING_LOST, f"{bundle.name}: {refusal}."))

    def conclude(self, report: Report) -> None:
        """Reports whether an installed update passed its trial.

        It runs at the boot after the installation.
        """
        installed, note = self._noted("installed"), self.system / "update-installed"
        if installed == self.running:
            report(Message(News.UPDATE_DONE, note=f"Release {installed}"))
            note.unlink()
        elif installed:
            report(Message(News.UPDATE_UNDONE, News.UPDATE_NOTHING_LOST, f"Release {installed} failed."))
            note.replace(self.system / "update-failed")

    def _noted(self, outcome: str) -> str | None:
        note = self.system / f"update-{outcome}"
        return note.read_text() if note.exists() else None

    def _release_of(self, bundle: Path) -> str:
        if not (self.etc / "rauc/owner.pem").exists():
            raise RefusedError("this card was built with updates off. Flash a new one")
        report = _rauc("info", f"--conf={self.etc}/rauc/system.conf", "--output-format=json", bundle)
        return str(json.loads(report)["version"])


def _built(release: str) -> str:
    """Returns when a release, VERSION-DATE.TIME, was built."""
    return release.rpartition("-")[2]


def _rauc(*arguments: str | Path) -> str:
    done = subprocess.run(["rauc", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = done.stdout + done.stderr
        raise RefusedError(next((cause for words, cause in REFUSALS.items() if words in said), DAMAGED))
    return done.stdout
