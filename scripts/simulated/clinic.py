"""The clinic's side of the files, written from docs/maintainer/formats.md without the product's sealing."""

import gzip
import hashlib
import hmac
import json
import os
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cache

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from simulated.histories import PATIENT, plan_for

PASSPHRASE = "acorn lantern mosaic pebble trombone walnut"


@cache
def root_key(passphrase, salt):
    return hashlib.pbkdf2_hmac("sha256", passphrase.encode(), bytes.fromhex(salt), 600_000)


def derived(passphrase, salt, identifier, purpose):
    extracted = hmac.digest(bytes.fromhex(identifier), root_key(passphrase, salt), "sha256")
    return hmac.digest(extracted, f"edge-coach/1/{purpose}\x01".encode(), "sha256")


def check_number(passphrase):
    return f"{int.from_bytes(derived(passphrase, '00' * 16, '00' * 16, 'sheet')[:4]) % 10**6:06}"


@dataclass(frozen=True)
class Clinic:
    """One patient, as the clinic's page knows them."""

    patient: str = PATIENT
    serial: str = "1a" * 8
    passphrase: str = PASSPHRASE
    salt: str = "5e" * 16
    set_up_at: str | None = None
    earlier: tuple["Clinic", ...] = ()  # the enrolments whose exports a replacement is to restore

    @property
    def enrolment(self):
        serial = self.serial[:16]
        return serial + self._derived(f"patient/{self.patient}", serial)[:8].hex()

    def key(self, purpose):
        return self._derived(purpose, self.enrolment)

    def _derived(self, purpose, salt):
        return derived(self.passphrase, self.salt, salt, purpose)

    def save_setup(self, path, revision=1, **changes):
        plan = plan_for(self.patient, revision).model_dump(mode="json") | changes
        earlier = {each.enrolment: each._keys()["keys"] for each in self.earlier}
        return self._save(path, "setup", **self._keys(), earlier_keys=earlier, plan=plan)

    def save_keys(self, path):
        return self._save(path, "keys", **self._keys())

    def save_plan(self, path, revision, /, **changes):
        plan = plan_for(self.patient, revision).model_dump(mode="json") | changes
        return self._save(path, "plan", sealed=self._seal(plan, "plan"))

    def save_receipt(self, path, export, *, by_name=False):
        """Saves a receipt that counts each session's repetitions and corrections, or else names them."""
        tables = (self.open(export) if by_name else self._outline(export))["tables"]
        rows = [row for table, rows in tables.items() if table != "health" for row in rows]
        marks = [row["id"] + ("/open" if row.get("ended") is False else "") for row in rows]
        receipt = {"patient": self.patient, "results": marks}
        if not by_name:
            receipt["counts"] = {
                "repetitions": {row["id"]: row["summary"]["done"] for row in tables["sessions"]},
                "corrections": {row["id"]: row["totals"]["corrections"] for row in tables["sessions"]},
            }
        return self._save(path, "receipt", sealed=self._seal(receipt, "receipt"))

    def open(self, export, section="results"):
        """Gives an export's `digest`, its `traces`, or its `results` with all the other tables."""
        text = export.read_text("utf-8")
        in_page = re.findall(r'type="text/plain" id="sealed-\w+">([^<]*)<', text)
        first, *lines = in_page or text.splitlines()
        head = json.loads(first)
        if section == "digest":
            return self._unseal(head, section, head["digest"])
        if head["version"] == 1:
            return self._unseal(head, section, lines[["results", "traces"].index(section)])
        results, details = self._outline(export), {"repetitions": [], "corrections": [], "traces": []}
        for number, (part, line) in enumerate(zip(results["parts"], lines[1:], strict=True)):
            details[part["table"]] += self._unseal(head, f"part/{number}", line)
        traces = {"traces": details.pop("traces")}
        return results | {"tables": traces if section == "traces" else results["tables"] | details}

    def _outline(self, export):
        with export.open() as file:
            return self._unseal(json.loads(file.readline()), "results", file.readline())

    def _unseal(self, head, name, text):
        assert b64decode(head["check"]) == hmac.digest(self.key("check"), b"edge-coach/1/check", "sha256")
        sealed, label = b64decode(text), f"edge-coach/1/export/{head['id']}/{name}"
        packed = AESGCM(self.key("export")).decrypt(sealed[:12], sealed[12:], label.encode())
        return json.loads(gzip.decompress(packed))

    def _keys(self):
        keys = {each: b64encode(self.key(each)).decode() for each in ("export", "plan", "receipt", "check")}
        return {"salt": self.salt, "patient": self.patient, "keys": keys, "set_up_at": self.set_up_at}

    def _seal(self, value, purpose):
        nonce, packed = os.urandom(12), gzip.compress(json.dumps(value, separators=(",", ":")).encode())
        secret = AESGCM(self.key(purpose)).encrypt(nonce, packed, f"edge-coach/1/{purpose}".encode())
        return b64encode(nonce + secret).decode()

    def _save(self, path, kind, **fields):
        labels = {"format": f"edge-coach-{kind}", "version": 1, "enrolment": self.enrolment}
        path.write_text(json.dumps(labels | fields, indent=1))
        return path


CLINIC = Clinic()
OTHER = Clinic("Q-200", "2b" * 8)
