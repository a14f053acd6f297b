"""One emulated machine with a TV, a keyboard, a camera and USB sockets, and no network."""

import json
import re
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Self

from emulation.media import Card

TOOLS = {
    "mcopy": "mtools",
    "qemu-system-aarch64": "qemu-system-arm",
    "sfdisk": "fdisk",
    "tesseract": "tesseract-ocr",
    "zstd": "zstd",
}
TIMEOUT_S = 600  # emulation is slow, and slower on a busy machine
# The image has no login and no test mode. Its kernel is told to add a shell, a camera and mock pins.
PROBES = "systemd.debug_shell=ttyAMA0 systemd.setenv=GPIOZERO_PIN_FACTORY=mock"
JOURNAL = "systemd.journald.forward_to_console=1"  # so that it outlives a reboot or a hang
CAMERA = "modules_load=vivid vivid.node_types=0x101 vivid.input_types=2 vivid.output_types=0"
PLAIN_SHELL = b"stty -echo -onlcr; echo 'ready'; PS1= PS2= SYSTEMD_PAGER= TERM=dumb exec dash -i\n"
MACHINE = """-M virt -cpu cortex-a72 -smp 1 -m 2048 -nic none -nodefaults -display none -no-reboot -qmp stdio
    -device bochs-display,romfile=,xres=1280,yres=720 -device i6300esb -device virtio-rng-pci
    -device qemu-xhci -device usb-kbd -device pci-serial,chardev=log"""


class CheckError(Exception):
    pass


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckError(otherwise)


def wait_for(what: str, check: Callable[[], object], every_s: float = 2) -> object:
    deadline_s = time.monotonic() + TIMEOUT_S
    while not (found := check()):
        expect(time.monotonic() < deadline_s, f"waited {TIMEOUT_S} s for {what}")
        time.sleep(every_s)
    return found


class Guest:
    def __init__(self, card: Card, out: Path) -> None:
        self.card = card
        self.out = out
        self._stick: Path | None = None
        self._qemu: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut_power()

    @property
    def is_on(self) -> bool:
        return self._qemu is not None

    def switch_on(self) -> None:
        """Boots as the firmware would, with the boot partition's kernel, initramfs and command line."""
        line = re.sub(r"console=\w+", "console=ttyS0", self.card.read("cmdline.txt").strip())
        self._shell, far_end = socket.socketpair()
        self._shell.settimeout(TIMEOUT_S)
        self._greeted = False
        with far_end:
            command = [
                *("qemu-system-aarch64", *MACHINE.split(), "-append", f"{line} {PROBES} {JOURNAL} {CAMERA}"),
                *("-kernel", self.card.fetch("kernel8.img"), "-initrd", self.card.fetch("initramfs.img")),
                *("-audiodev", f"wav,id=room,path={self.out / 'speaker.wav'}"),
                *("-drive", f"file={self.card.path},format=raw,if=virtio,discard=unmap"),
                *("-chardev", f"socket,id=shell,fd={far_end.fileno()}", "-serial", "chardev:shell"),
                *("-chardev", f"file,id=log,append=on,path={self.out / 'journal.txt'}"),
            ]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._qemu = subprocess.Popen(command, text=True, pass_fds=[far_end.fileno()], **pipes)
        self._ask("qmp_capabilities")
        if self._stick:
            self.insert(self._stick)

    def cut_power(self) -> None:
        if self._qemu:
            self._qemu.kill()
            self._qemu.communicate()
            self._shell.close()
        self._qemu = None

    def read_until_cut(self, after_s: float) -> str:
        """Cuts the power that much later, and gives all that the shell printed up to then."""
        threading.Timer(after_s, self._qemu.kill).start()
        output = b"".join(iter(lambda: self._shell.recv(65536), b""))
        self.cut_power()
        return output.decode()

    def follow_reboot(self) -> None:
        wait_for("a reboot", lambda: self._qemu.poll() is not None)
        self.cut_power()
        self.switch_on()

    def insert(self, stick: Path) -> None:
        self._stick = stick
        node = f"stick{time.monotonic_ns()}"
        self._ask("blockdev-add", driver="file", filename=str(stick), locking="off", **{"node-name": node})
        self._ask("device_add", driver="usb-storage", id="stick", drive=node, removable=True)

    def pull_stick(self) -> None:
        if self._stick and self.is_on:
            self._ask("device_del", id="stick")
        self._stick = None

    @contextmanager
    def speaker(self) -> Iterator[Path]:
        """Plugs in a USB speaker for a while, since emulating one is slow. Yields the file of its sound."""
        self._ask("device_add", driver="usb-audio", id="speaker", audiodev="room", buffer=200_000)
        yield self.out / "speaker.wav"
        self._ask("device_del", id="speaker")

    def press(self, key: str = "ret") -> None:
        self._ask("send-key", keys=[{"type": "qcode", "data": key}])

    def photograph(self, name: str) -> bytes:
        """Keeps a picture of the TV, and returns it as PNG."""
        picture = self.out / f"{name}.png"
        self._ask("screendump", filename=str(picture), format="png")
        return picture.read_bytes()

    def read_screen(self, name: str) -> str:
        """Keeps a picture of the TV, and gives the letters on it."""
        return _read(self.photograph(name))

    def sh(self, command: str) -> str:
        """Runs a command as root in the guest, and returns its output."""
        self.begin(f"{{ {command}\n}} </dev/null 2>&1; printf '\\n[exit %s]\\n' $?")
        output, status = self.read_until(r"(?s)\A(.*)\n\[exit (\d+)\]\n").groups()
        expect(status == "0", f"`{command}` failed: {output}")
        return output.strip()

    def begin(self, command: str) -> None:
        if not self._greeted:
            self._greeted = True
            self.read_until(r"# $")
            self._shell.sendall(PLAIN_SHELL)
            self.read_until(r"ready\n")
        self._shell.sendall(f"{command}\n".encode())

    def read_until(self, pattern: str) -> re.Match[str]:
        output = b""
        while not (found := re.search(pattern, output.decode(errors="replace"))):
            more = self._shell.recv(65536)
            expect(more, "the machine stopped")
            output += more
        return found

    def _ask(self, command: str, **arguments: object) -> None:
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qemu.stdin, flush=True)
        for reply in map(json.loads, self._qemu.stdout):
            expect("error" not in reply, f"QEMU said {reply}")
            if "return" in reply:
                return
        raise CheckError("the machine stopped")


@cache
def _read(png: bytes) -> str:
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", "-", "-", "--psm", "11"]
    return letters(subprocess.run(command, input=png, capture_output=True, check=True).stdout.decode())


def letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())
