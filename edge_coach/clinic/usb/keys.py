"""One enrolment's keys, and how they come from the clinic's passphrase."""

import re
import unicodedata
from base64 import b64encode
from functools import lru_cache
from typing import Annotated, Self

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

PBKDF2_ROUNDS = 600_000
KEY_BYTES = 32
SERIAL_DIGITS = 16
LABEL = "edge-coach/1"

Identifier = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Key = Annotated[
    bytes,
    Field(min_length=KEY_BYTES, max_length=KEY_BYTES, repr=False),
    PlainSerializer(lambda key: b64encode(key).decode()),  # pydantic's own is the URL alphabet
]


class Stored(BaseModel):
    """JSON with its bytes in Base64. An error in it never quotes a value, which could be a key."""

    model_config = ConfigDict(frozen=True, val_json_bytes="base64", hide_input_in_errors=True)


class Keys(Stored):
    export: Key
    plan: Key
    receipt: Key
    check: Key

    @classmethod
    def derive(cls, passphrase: str, salt: str, enrolment: str) -> Self:
        root = _root_key(normalised(passphrase), salt)
        return cls(**{purpose: _key_for(purpose, root, enrolment) for purpose in cls.model_fields})

    @property
    def check_value(self) -> bytes:
        """A code that shows a passphrase to be right before anything is opened with it."""
        code = HMAC(self.check, SHA256())
        code.update(f"{LABEL}/check".encode())
        return code.finalize()


def is_enrolment_of(patient: str | None, passphrase: str, salt: str, enrolment: str) -> bool:
    """Whether an enrolment was made for that patient. Its second half needs the root key to compute."""
    serial, mark = enrolment[:SERIAL_DIGITS], enrolment[SERIAL_DIGITS:]
    root = _root_key(normalised(passphrase), salt)
    return _key_for(f"patient/{patient}", root, serial).hex().startswith(mark)


def normalised(passphrase: str) -> str:
    """A passphrase's words alone, so that it may be typed as printed: numbered, in capitals, line by line."""
    return " ".join(re.findall("[a-z]+", unicodedata.normalize("NFKC", passphrase).lower()))


@lru_cache(maxsize=8)
def _root_key(words: str, salt: str) -> bytes:
    return PBKDF2HMAC(SHA256(), KEY_BYTES, bytes.fromhex(salt), PBKDF2_ROUNDS).derive(words.encode())


def _key_for(purpose: str, root: bytes, enrolment: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, bytes.fromhex(enrolment), f"{LABEL}/{purpose}".encode()).derive(root)
