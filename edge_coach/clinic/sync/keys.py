"""The private key with which a device signs in to SMART Backend Services, and its public half."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import webencodings
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from joserfc import jwk, jwt
from joserfc.errors import JoseError

from edge_coach.errors import CoachError, unreadable

ALGORITHMS = ("RS384", "ES384")
MAX_BYTES = 64_000
RSA_BITS = 2048  # the least that RFC 7518 allows


@dataclass(frozen=True)
class SigningKey:
    key: jwk.RSAKey | jwk.ECKey = field(repr=False)
    algorithm: str
    id: str

    def sign(self, claims: dict[str, Any]) -> str:
        header = {"alg": self.algorithm, "kid": self.id, "typ": "JWT"}
        return jwt.encode(header, claims, self.key, [self.algorithm])

    def public_key_set(self) -> str:
        """The JWK Set that the server registers. It holds no secret."""
        public = self.key.as_dict(private=False, kid=self.id, alg=self.algorithm, use="sig")
        return json.dumps({"keys": [public]}, indent=2) + "\n"


def new_key_file(algorithm: str) -> bytes:
    """Makes a private key for RS384 or ES384, as PEM."""
    key = jwk.RSAKey.generate_key(RSA_BITS) if algorithm == "RS384" else jwk.ECKey.generate_key("P-384")
    return key.as_pem(private=True)


def load_key(path: Path, key_id: str | None = None) -> SigningKey:
    """Reads a private key from PEM, a JWK or a JWK Set.

    Its id is `key_id`, or else the JWK's own, or else its thumbprint (RFC 7638).
    """
    try:
        with path.open("rb") as file:
            text = webencodings.decode(file.read(MAX_BYTES), "utf-8")[0].strip()
    except OSError as error:
        raise unreadable(path, error) from error
    try:
        private, own_id = _from_jwk(json.loads(text), key_id) if text.startswith("{") else _from_pem(text)
    except (ValueError, TypeError, LookupError, RecursionError, JoseError, UnsupportedAlgorithm):
        remedy = "Give one private key as PEM or JWK, without a passphrase"
        raise CoachError(path, "no private key can be read from it", remedy) from None
    key: jwk.RSAKey | jwk.ECKey
    if isinstance(private, rsa.RSAPrivateKey) and private.key_size >= RSA_BITS:
        key, algorithm = jwk.RSAKey.import_key(private), "RS384"
    elif isinstance(private, ec.EllipticCurvePrivateKey) and isinstance(private.curve, ec.SECP384R1):
        key, algorithm = jwk.ECKey.import_key(private), "ES384"
    else:
        remedy = f"Use an RSA key of at least {RSA_BITS} bits, or an EC key on the curve P-384"
        raise CoachError(path, "its key can sign neither RS384 nor ES384", remedy)
    return SigningKey(key, algorithm, key_id or own_id or key.thumbprint())


def _from_pem(text: str) -> tuple[object, None]:
    return load_pem_private_key(text.encode(), password=None), None


def _from_jwk(document: dict[str, Any], key_id: str | None) -> tuple[object, str | None]:
    """Takes a set's one private key, or of several the one with that id."""
    private = [jwk.import_key(dict(each)) for each in document.get("keys", [document]) if "d" in each]
    (key,) = [each for each in private if each.kid == key_id] or private
    return key.raw_value, key.kid
