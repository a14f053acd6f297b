"""Moves the secrets out of the installer's file, even one with mistakes, and leaves stars in their place."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edge_coach.appliance.durable import put
from edge_coach.appliance.provision.lines import Line
from edge_coach.appliance.provision.settings import SECRETS, Mistakes, likely_name_of, value_of
from edge_coach.errors import CoachError

FILE_NAME = "secrets-1.json"  # another format takes another number
STAR = "*"
ADDRESSES = ("fhir_url", "fhir_token_url")  # a FHIR secret, or a token got with it, goes to these


class SecretStore:
    def __init__(self, system: Path) -> None:
        self._path = system / FILE_NAME
        self._secrets: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError):
            self._secrets = json.loads(self._path.read_bytes())

    def collect(self, lines: Sequence[Line]) -> None:
        """Moves the secrets from the installer's file into the store.

        They are saved before they are overwritten, so a power cut loses none.
        """
        readable = [(name, line) for name, line in _secret_lines(lines) if line.value.strip(STAR)]
        new = {(name, line.value) for name, line in readable if not self._stands_for(name, line.value)}
        for name, secret in new:
            self._secrets[name] = secret
        for name, secret in new:  # of two that differ, neither is believed
            if self._secrets.get(name) != secret:
                self._secrets.pop(name, None)
        self._save()
        for _, line in readable:
            line.overwrite("", STAR)

    def revealed(self, lines: Sequence[Line]) -> list[Line]:
        """Returns the lines with the stored secrets in place of their stars."""
        names = {line: name for name, line in _secret_lines(lines)}
        if unknown := [(name, line) for line, name in names.items() if name not in self._secrets]:
            raise Mistakes(*(_unknown(name, line) for name, line in unknown))
        return [replace(line, value=self._secrets[names[line]]) if line in names else line for line in lines]

    def keep_only(self, lines: Sequence[Line]) -> None:
        """Forgets the secrets that these lines no longer name."""
        self._secrets = {name: self._secrets[name] for name, _ in _secret_lines(lines)}
        self._save()

    def _stands_for(self, name: str, typed: str) -> bool:
        """Whether `typed` is the stored secret. A power cut may have left only part of it as stars."""
        kept = self._secrets.get(name, "")
        return len(typed) == len(kept) and all(a in (STAR, b) for a, b in zip(typed, kept, strict=True))

    def _save(self) -> None:
        put(self._path, json.dumps(self._secrets, sort_keys=True).encode() if self._secrets else None)


def _secret_lines(lines: Sequence[Line]) -> list[tuple[str, Line]]:
    """Returns each line that holds a secret, even if misspelt, with its name in the store.

    A FHIR secret is named with its addresses, so that it never goes to others.
    """
    given = [(likely_name_of(line), line) for line in lines if line.value]
    addresses = sorted({value_of(line) for name, line in given if name in ADDRESSES})
    return [
        (" ".join([name, *addresses]) if name.startswith("fhir") else name, line)
        for name, line in given
        if name in SECRETS
    ]


def _unknown(name: str, line: Line) -> CoachError:
    setting, *addresses = name.split(" ")
    cause = f"this device has no {setting}{' for this server' if addresses else ''}"
    return CoachError(line.place, cause, "Type it again in place of the stars, on one line only")
