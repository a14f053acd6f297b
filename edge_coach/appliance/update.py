"""Updates from a stick. RAUC checks the owner's signature and writes the root that is not running."""

import json
import subprocess
from collections.abc import Callable
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

from edge_coach.atomic import atomic_file
from edge_coach.coaching.messages import Message, News
from edge_coach.errors import CoachError

MAX_BUNDLES = 20
OTHER_KIND = "it is for the other kind of image, with or without a Coral"
UNSIGNED = "it is damaged, or not signed with this device's owner's key"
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
        try:
            return (self.etc / "edge-coach/release").read_text().strip()
        except FileNotFoundError as error:
            remedy = "Plug the stick into the appliance, or update this computer's copy with pip"
            raise CoachError("This computer", "it does not run the appliance's image", remedy) from error

    def install_newest(self, stick: Path, report: Report) -> None:
        """Installs the newest of the stick's bundles that are for this device.

        One stick visits many homes. So it says nothing of a release that is running or has failed here,
        nor of one for the other kind of image, if there is also one for this kind.
        """
        releases, refusals = self._read_bundles(stick)
        newest = max(releases, key=_built, default=self.running)
        if _built(newest) > _built(self.running) and newest != self._noted("failed"):
            report(Message(News.UPDATE_INSTALLING, News.STICK_LEAVE_IN, stay_s=3600, busy=True))
            try:
                _rauc("install", releases[newest])
            except RefusedError as refusal:
                report(_refusal(releases[newest], str(refusal)))
                return
            with atomic_file(self.system / "update-installed") as note:
                note.write_text(newest)
        elif refusals:
            report(_refusal(*refusals[-1]))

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

    def _read_bundles(self, stick: Path) -> tuple[dict[str, Path], list[tuple[Path, str]]]:
        """Returns the usable bundles by release, and the others with their causes."""
        releases, refusals = {}, []
        for bundle in sorted(stick.glob("[!.]*.[rR][aA][uU][cC][bB]"))[-MAX_BUNDLES:]:
            try:
                releases[self._release_of(bundle)] = bundle
            except RefusedError as refusal:
                refusals.append((bundle, str(refusal)))
        return releases, [(path, cause) for path, cause in refusals if cause != OTHER_KIND or not releases]

    def _noted(self, outcome: str) -> str | None:
        note = self.system / f"update-{outcome}"
        return note.read_text() if note.exists() else None

    def _release_of(self, bundle: Path) -> str:
        if not (self.etc / "rauc/owner.pem").exists():
            raise RefusedError("this card was built with updates off. Flash a new one")
        config, settings = self.etc / "rauc/system.conf", ConfigParser()
        settings.read(config)
        manifest = json.loads(_rauc("info", f"--conf={config}", "--output-format=json", bundle))
        if manifest["compatible"] != settings["system"]["compatible"]:
            raise RefusedError(OTHER_KIND)
        return str(manifest["version"])


def _refusal(bundle: Path, cause: str) -> Message:
    return Message(News.UPDATE_REFUSED, News.UPDATE_NOTHING_LOST, f"{bundle.name}: {cause}.")


def _built(release: str) -> str:
    """Returns when a release, VERSION-DATE.TIME, was built."""
    return release.rpartition("-")[2]


def _rauc(*arguments: str | Path) -> str:
    done = subprocess.run(["rauc", *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        unsigned = "signature verification failed" in done.stdout + done.stderr
        raise RefusedError(UNSIGNED if unsigned else DAMAGED)
    return done.stdout
