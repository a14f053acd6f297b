"""Encrypts and authenticates compressed JSON, in the forms that a browser has built in."""

import gzip
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from io import BytesIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from edge_coach.clinic.usb.keys import LABEL

NONCE_BYTES = 12
MAX_OPENED_BYTES = 1_000_000_000


class BrokenSealError(ValueError):
    pass


def seal(content: bytes, key: bytes, label: str) -> bytes:
    """Encrypts packed JSON. It opens only under the same label, so it cannot pass for something else."""
    nonce = os.urandom(NONCE_BYTES)
    return b64encode(nonce + AESGCM(key).encrypt(nonce, content, f"{LABEL}/{label}".encode()))


def unseal(sealed: str | bytes, key: bytes, label: str, max_bytes: int = MAX_OPENED_BYTES) -> Iterator[bytes]:
    """Yields what was sealed line by line, once all of it is known to be authentic."""
    return unpacked_lines(decrypt(sealed, key, label), max_bytes)


def decrypt(sealed: str | bytes, key: bytes, label: str) -> bytes:
    try:
        whole = memoryview(b64decode(sealed, validate=True))
        return AESGCM(key).decrypt(whole[:NONCE_BYTES], whole[NONCE_BYTES:], f"{LABEL}/{label}".encode())
    except (InvalidTag, ValueError) as error:
        raise BrokenSealError(label) from error


def unpacked_lines(content: bytes, max_bytes: int) -> Iterator[bytes]:
    try:
        lines = gzip.GzipFile(fileobj=BytesIO(content))
        while line := lines.readline(max_bytes + 1):
            if (max_bytes := max_bytes - len(line)) < 0:
                raise BrokenSealError("it unpacks to too much")
            yield line
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BrokenSealError("it cannot be unpacked") from error
