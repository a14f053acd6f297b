"""A card's three folders, and a power cut."""

import os
import warnings
from importlib.resources import files

from edge_coach.appliance.provision.boot import provision

TEMPLATE = (files("edge_coach.firmware_configs") / "boot/edge-coach.txt").read_bytes().decode()
PASSWORD = "correct #horse: *1"
TOKEN = "eyJhbGci.c2VjcmV0.dG9rZW4"
FULL = {
    "time_zone": "Europe/London",
    "wifi_name": "Anna\u2019s #1",
    "wifi_password": PASSWORD,
    "fhir_url": "https://fhir.example/r4",
    "fhir_token": TOKEN,
}


def filled(**values):
    text = TEMPLATE
    for name, value in values.items():
        start = text.index(f"\n{name}:")
        text = f"{text[:start]}\n{name}: {value}{text[text.index(chr(13), start) :]}"
    return text


def line_of(name):
    return TEMPLATE[: TEMPLATE.index(f"\n{name}:")].count("\n") + 2


def contents(folder):
    """Returns a folder's files by name, less any drafts that a power cut left behind."""
    paths = (path for path in folder.iterdir() if not (path.name.startswith(".") or path.is_dir()))
    return {path.name: path.readlink() if path.is_symlink() else path.read_bytes() for path in paths}


class Card:
    def __init__(self, root):
        self.boot = root / "boot"
        self.data = root / "data"
        self.system = root / "system"
        self.file = self.boot / "edge-coach.txt"
        for folder in (self.boot, self.data, self.system):
            folder.mkdir(parents=True)

    def write(self, **values):
        self.file.write_bytes(filled(**values).encode())

    def edit(self, old, new):
        content = self.file.read_bytes()
        assert old.encode() in content
        self.file.write_bytes(content.replace(old.encode(), new.encode()))

    def start(self):
        return provision(self.boot, self.data, self.system)

    @property
    def in_force(self):
        found = contents(self.system) | contents(self.data)
        return {name: found.get(name) for name in ("localtime", "wpa_supplicant.conf", "sync.yaml")}


def cut_short(work, step):
    """Runs `work` in a process that dies at that sync, rename or removal.

    Returns False if it got to its end first.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return bool(status)
    steps = iter(range(step))

    def dying(call):
        return lambda *args, **options: os._exit(9) if next(steps, None) is None else call(*args, **options)

    try:
        os.fsync, os.replace, os.unlink = map(dying, (os.fsync, os.replace, os.unlink))
        work()
        os._exit(0)
    finally:
        os._exit(1)
