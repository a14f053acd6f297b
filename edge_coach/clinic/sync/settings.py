"""Where results go, and how the device signs in. With no settings file, nothing is sent."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, Field, HttpUrl, SecretStr, ValidationError, model_validator

from edge_coach.plan.yaml_file import Section, read_yaml

FILE_NAME = "sync.yaml"
LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}
HOST = re.compile(r"([^.]{1,63}\.)*[^.]{1,63}\.?")
BEARER_TOKEN = re.compile(r"[!-~]+")  # what a header can carry as one word


def _uri(typed: str) -> str:
    """Checks a URI and keeps it as typed, since a server compares systems letter by letter."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", typed):
        raise ValueError("Write a URI with no spaces, such as https://clinic.example/patients")
    return typed


class SyncSettings(Section):
    version: Annotated[int, Field(ge=1, le=1)] = 1  # of this format
    url: HttpUrl  # the FHIR base
    patient_system: Annotated[str, AfterValidator(_uri)] = "urn:edge-coach:patient"
    token: SecretStr | None = None
    token_url: HttpUrl | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None
    private_key_file: Path | None = None  # PEM or JWK; from the folder of the settings file
    key_id: str | None = None
    scope: str | None = None
    ca_file: Path | None = None  # PEM; likewise

    @property
    def base(self) -> str:
        return str(self.url).rstrip("/")

    # These check the whole section, since a mistake in one field is quoted back, and may hold a secret.

    @model_validator(mode="before")
    @classmethod
    def _private_addresses(cls, typed: Any) -> Any:
        for name in ("url", "token_url"):
            if isinstance(typed, dict) and typed.get(name):
                check_address(name, typed[name])
        return typed

    @model_validator(mode="after")
    def _one_way_to_sign_in(self) -> Self:
        client = (self.token_url, self.client_id, self.client_secret)
        if self.private_key_file:
            if self.token or self.client_secret:
                raise ValueError("Leave token and client_secret empty, since a key signs in without them")
            if not self.client_id:
                raise ValueError("Give the client_id under which the clinic has registered the public key")
        elif self.key_id:
            raise ValueError("Leave key_id empty, or give the private_key_file that it names")
        elif any(client) and (self.token or not all(client)):
            raise ValueError(
                "Give either token, or all of token_url, client_id and client_secret, or client_id and a key"
            )
        if self.token and not BEARER_TOKEN.fullmatch(self.token.get_secret_value()):
            raise ValueError("Write the token alone, with no spaces and without the word Bearer")
        return self


def check_address(name: str, typed: Any) -> None:
    """Raises ValueError, with the remedy, unless secrets and results may travel to this address."""
    try:
        address = HttpUrl(typed)
    except ValidationError:
        raise ValueError(f"Begin {name} with https://, then the server's name") from None
    if address.scheme != "https" and address.host not in LOOPBACK:
        raise ValueError(f"Begin {name} with https://, so that nothing travels unencrypted")
    if not HOST.fullmatch(address.host or ""):
        raise ValueError(f"Check the spelling of {name}")
    if address.username or address.password:
        raise ValueError(f"Take the name and password out of {name}, and use client_id and client_secret")
    if name == "url" and (address.query or address.fragment):
        raise ValueError("End url before its ? or #")


def load_settings(path: Path) -> SyncSettings:
    settings = read_yaml(path, SyncSettings)
    files = {name: path.parent / value for name, value in settings if isinstance(value, Path)}
    return settings.model_copy(update=files)


def settings_file(settings: SyncSettings) -> bytes:
    """The settings as YAML, with their secrets, so only its owner may read it."""
    plain = settings.model_dump(mode="json", exclude_none=True)
    secrets = {name: value.get_secret_value() for name, value in settings if isinstance(value, SecretStr)}
    return yaml.safe_dump(plain | secrets, sort_keys=False).encode()
