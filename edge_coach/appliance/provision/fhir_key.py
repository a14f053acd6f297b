"""Makes or takes in the key for SMART Backend Services, and leaves only its public half on the card.

It does so even if the file has other mistakes, since a clinic may want the key before it gives a client's id.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from edge_coach.appliance.durable import put
from edge_coach.appliance.provision.lines import Line
from edge_coach.appliance.provision.settings import KEY_FILE, OWN_KEY, PUBLIC_FILE, file_on, name_of, value_of
from edge_coach.clinic.usb.files import shred, start_of
from edge_coach.errors import CoachError

STORED_PREFIX = "fhir-key-"


def take_key(lines: Sequence[Line], boot: Path, system: Path) -> Path | None:
    """Stores the key that the lines ask for, if they do, and returns its file."""
    given = {name_of(line): line for line in lines if value_of(line)}
    own, brought = given.get(OWN_KEY), given.get(KEY_FILE)
    if own and brought:
        raise CoachError(own.place, f"{OWN_KEY} and {KEY_FILE} are both given", "Keep one of the two")
    if not (line := own or brought):
        return None
    from edge_coach.clinic.sync.keys import load_key  # slow to import, and most devices have no key

    host = _host(given["fhir_url"]) if "fhir_url" in given else None
    key_id = value_of(given["fhir_key_id"]) if "fhir_key_id" in given else None
    try:
        if own:
            stored = _make(value_of(own).upper(), host, system)
        else:
            stored = _move(file_on(boot, line), host, system, key_id)
        public = load_key(stored, key_id).public_key_set()
    except CoachError as error:
        cause = f"{name_of(line)} cannot be used: {error.cause}"
        raise CoachError(line.place, cause, error.remedy) from error
    put(boot / PUBLIC_FILE, public.encode())
    return stored


def forget_other_keys(key: Path | None, boot: Path, system: Path) -> None:
    for other in set(system.glob(f"{STORED_PREFIX}*")) - {key}:
        if not key:
            put(boot / PUBLIC_FILE, None)
        put(other, None)


def _make(algorithm: str, host: str | None, system: Path) -> Path:
    from edge_coach.clinic.sync.keys import ALGORITHMS, new_key_file

    if algorithm not in ALGORITHMS:
        raise CoachError(OWN_KEY, "that is no kind of key", f"Write {' or '.join(ALGORITHMS)}, or nothing")
    if not host:
        raise CoachError(OWN_KEY, "a key is made for one server", "Write fhir_url too, from https://")
    if not (stored := _place(system, host, algorithm)).exists():
        put(stored, new_key_file(algorithm))
    return stored


def _move(path: Path, host: str | None, system: Path, key_id: str | None) -> Path:
    from edge_coach.clinic.sync.keys import load_key

    stored = _place(system, host, path.name.casefold())
    on_card = os.path.isfile(path)  # noqa: PTH113 (Path's raises on a long name, such as a pasted key)
    if on_card and (start_of(path) or not stored.exists()):  # a power cut may have left it as zeros
        load_key(path, key_id)  # so that no other file is taken for a key, and shredded
        put(stored, path.read_bytes())
    if not stored.exists():
        cause = "it names no file on this card, and this device has no such key for this server"
        raise CoachError(path, cause, "Copy the key beside this file, and write its name with its ending")
    if on_card:
        shred(path)
    return stored


def _place(system: Path, host: str | None, origin: str) -> Path:
    """A key is filed under its server's name, so that no edit of the card sends its tokens to another."""
    return system / f"{STORED_PREFIX}{sha256(repr((host, origin)).encode()).hexdigest()[:16]}"


def _host(url: Line) -> str | None:
    with suppress(ValueError):
        return urlsplit(value_of(url)).hostname
    return None
