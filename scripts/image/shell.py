"""Runs the build's tools, some of them on arm64 programs."""

import platform
import shutil
import subprocess
from pathlib import Path

from edge_coach.errors import CoachError

CHECKOUT = Path(__file__).resolve().parents[2]
CONFIGS = CHECKOUT / "firmware_configs"
RECIPE = CONFIGS / "image"
# LZO is the quick compression that both kernels can read.
SQUASH = ("-comp", "lzo", "-Xcompression-level", "1", "-noappend", "-no-xattrs", "-quiet")

# Waits to be given its user ids. Its table of interpreters is its own, so the host's is left alone.
IN_NAMESPACE = 'echo; read -r _; exec sh -ec "$0" - "$@"'
WITH_QEMU = """
mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
exec "$@" >&2
"""
IN_ROOT = 'mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"; exec chroot "$@"'


def require(packages: dict[str, str]) -> None:
    """Raises unless each program is installed. It takes the Debian package of each."""
    if missing := sorted({package for program, package in packages.items() if not shutil.which(program)}):
        raise CoachError("This machine", "it lacks some tools", f"Run `apt-get install {' '.join(missing)}`")


def run(*command: object, **options) -> str:
    """Runs a command and returns what it printed. Its stderr is shown only if it fails."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise _failure(command, f"it failed, saying:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout


def run_arm64(*command: object) -> None:
    """Runs a command that starts arm64 programs."""
    if platform.machine() == "aarch64":
        run(*command)
        return
    unshare = ["unshare", "--user", "--mount", "sh", "-c", IN_NAMESPACE, WITH_QEMU, *map(str, command)]
    with subprocess.Popen(unshare, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        if child.stdout.readline():
            for ids in ("uid_map", "gid_map"):
                Path(f"/proc/{child.pid}/{ids}").write_text("0 0 65536")
        child.communicate("\n")
    if child.returncode:
        raise _failure(command, "it failed, as told above (emulating arm64 needs Linux 6.7 or newer)")


def run_inside(root: Path, *command: object, user: str = "root") -> None:
    """Runs a command in the image's root.

    The host's /dev and /proc are mounted where only this command sees them.
    """
    run_arm64("unshare", "--mount", "sh", "-ec", IN_ROOT, root, f"--userspec={user}", root, *command)


def listed(path: Path) -> list[str]:
    """Returns the lines of a file, less its comments."""
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def _failure(command: tuple[object, ...], cause: str) -> CoachError:
    return CoachError(str(command[0]), cause.strip(), "Mend that and run this again")
