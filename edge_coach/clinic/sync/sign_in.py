"""Gets an OAuth2 access token by client credentials: with a secret, or as a SMART Backend Service."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote_plus
from uuid import uuid4

from pydantic import BaseModel, Field

from edge_coach.clinic.sync.replies import UnavailableError, parsed, retry_after_s, server_time_s
from edge_coach.clinic.sync.settings import BEARER_TOKEN, SyncSettings, check_address
from edge_coach.network import Reply

if TYPE_CHECKING:
    from edge_coach.clinic.sync.keys import SigningKey

JWT_BEARER = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
DEFAULT_SMART_SCOPE = "system/Patient.crs system/Device.crs system/Observation.crs"  # create, read, search
ASSERTION_LIFE_S = 240  # SMART allows 300 at most, by the server's clock
MAX_CLOCK_ERROR_S = 2  # a Date header is rounded down to the second
ACCEPT_JSON = {"Accept": "application/json"}


class Grant(BaseModel):
    access_token: Annotated[str, Field(pattern=f"^{BEARER_TOKEN.pattern}$")]


class Refusal(BaseModel):
    error: str
    error_description: str | None = None


class SmartConfiguration(BaseModel):
    token_endpoint: str


class SignIn:
    """Holds the token that requests carry. It is empty before signing in, or if the server needs none."""

    def __init__(self, settings: SyncSettings, request: Callable[..., Reply]) -> None:
        self.token = settings.token.get_secret_value() if settings.token else ""
        self.renewable = bool(settings.client_id)
        self._settings = settings
        self._request = request
        self._secret = settings.client_secret.get_secret_value() if settings.client_secret else ""
        self._assertion = ""
        self._key = None
        if settings.private_key_file:
            from edge_coach.clinic.sync.keys import load_key  # slow to import, and sync starts all day

            self._key = load_key(settings.private_key_file, settings.key_id)

    @property
    def secrets(self) -> list[str]:
        return list(filter(None, (self.token, self._secret, self._assertion)))

    def renew(self) -> None:
        """Gets a new token, or raises `UnavailableError`."""
        url = str(self._settings.token_url or self._discover_token_url())
        reply = self._ask_with_key(url, self._key) if self._key else self._ask_with_secret(url)
        if not (grant := parsed(Grant, reply)):
            raise self._refused(reply)
        self.token = grant.access_token

    def _discover_token_url(self) -> str:
        url = f"{self._settings.base}/.well-known/smart-configuration"
        reply = self._request("GET", url, headers=ACCEPT_JSON)
        token_url = found.token_endpoint if (found := parsed(SmartConfiguration, reply)) else ""
        try:
            check_address("token_url", token_url)
        except ValueError:
            cause = f"the server names no https address to sign in at (it answered {reply.status})"
            raise UnavailableError(cause, "Check url, or give token_url", retry_after_s(reply)) from None
        return token_url

    def _ask_with_secret(self, url: str) -> Reply:
        """By RFC 6749, 2.3.1, the name and secret are form-encoded inside HTTP Basic."""
        client = quote_plus(self._settings.client_id or ""), quote_plus(self._secret)
        return self._ask(url, {"scope": self._settings.scope} if self._settings.scope else {}, auth=client)

    def _ask_with_key(self, url: str, key: "SigningKey") -> Reply:
        """Sends a signed assertion. If that is refused and the clocks differ, sends one by the server's."""
        reply = self._ask(url, self._signed_form(url, key, time.time()))
        server_s = server_time_s(reply)
        if not parsed(Grant, reply) and server_s and abs(server_s - time.time()) > MAX_CLOCK_ERROR_S:
            return self._ask(url, self._signed_form(url, key, server_s))
        return reply

    def _signed_form(self, url: str, key: "SigningKey", now_s: float) -> dict[str, str]:
        client = self._settings.client_id
        times = {"iat": int(now_s), "exp": int(now_s) + ASSERTION_LIFE_S}
        self._assertion = key.sign({"iss": client, "sub": client, "aud": url, "jti": str(uuid4()), **times})
        return {
            "scope": self._settings.scope or DEFAULT_SMART_SCOPE,
            "client_assertion_type": JWT_BEARER,
            "client_assertion": self._assertion,
        }

    def _ask(self, url: str, form: dict[str, str], **options: Any) -> Reply:
        form = {"grant_type": "client_credentials"} | form
        return self._request("POST", url, data=form, headers=ACCEPT_JSON, **options)

    def _refused(self, reply: Reply) -> UnavailableError:
        cause = f"signing in was answered {reply.status} with no token"
        remedy = "Check token_url and the client"
        if refusal := parsed(Refusal, reply):
            cause += f" ({': '.join(filter(None, (refusal.error, refusal.error_description)))})"
            if refusal.error == "invalid_scope":
                remedy = "Set scope to what the clinic allows this client"
            elif self._key:
                remedy = f"Check client_id, and that the clinic has registered the public key {self._key.id}"
        return UnavailableError(cause, remedy, retry_after_s(reply))
