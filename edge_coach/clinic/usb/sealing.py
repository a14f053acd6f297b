"""Compresses, encrypts and authenticates JSON, in the forms that a browser has built in."""

import gzip
import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from io import BytesIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from edge_coach.clinic.report.page import packed
from edge_coach.clinic.usb.keys import LABEL

NONCE_BYTES = 12
MAX_OPENED_BYTES = 1_000_000_000  # ten times ten years of daily use


class BrokenSealError(ValueError):
    pass


def seal(pieces: Iterable[bytes], key: bytes, label: str) -> str:
    """Compresses and encrypts. It opens only under the same label, so it cannot pass for something else."""
    nonce = os.urandom(NONCE_BYTES)
    return b64encode(nonce + AESGCM(key).encrypt(nonce, packed(pieces), f"{LABEL}/{label}".encode())).decode()


def unseal(sealed: str | bytes, key: bytes, label: str, max_bytes: int = MAX_OPENED_BYTES) -> Iterator[bytes]:
    """Yields what was sealed line by line, once all of it is known to be authentic."""
    try:
        lines = gzip.GzipFile(fileobj=BytesIO(_decrypted(sealed, key, label)))
        while line := lines.readline(max_bytes + 1):
            if (max_bytes := max_bytes - len(line)) < 0:
                raise ValueError("it unpacks to too much")
            yield line
    except (InvalidTag, ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BrokenSealError(label) from error


def _decrypted(sealed: str | bytes, key: bytes, label: str) -> bytes:
    whole = memoryview(b64decode(sealed, validate=True))
    return AESGCM(key).decrypt(whole[:NONCE_BYTES], whole[NONCE_BYTES:], f"{LABEL}/{label}".encode())
