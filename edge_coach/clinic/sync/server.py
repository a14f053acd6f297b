"""The connection to the FHIR server: verified TLS, signing in, and no redirects."""

import ssl
from typing import Annotated, Any
from urllib.parse import quote_plus

import httpx
from pydantic import BaseModel, Field, ValidationError

from edge_coach import __version__
from edge_coach.clinic.sync.reading import Json
from edge_coach.clinic.sync.replies import Reply, UnavailableError, check_reply
from edge_coach.clinic.sync.settings import BEARER_TOKEN, SyncSettings
from edge_coach.errors import CoachError

FHIR_JSON = "application/fhir+json"
TIMEOUT = httpx.Timeout(60, connect=15)  # seconds of silence
MAX_REPLY_BYTES = 20_000_000  # a server may echo all that it was sent
MAX_CAUSE_CHARACTERS = 300


class Grant(BaseModel):
    access_token: Annotated[str, Field(pattern=f"^{BEARER_TOKEN.pattern}$")]


class Server:
    def __init__(self, settings: SyncSettings) -> None:
        self._settings = settings
        self._token = settings.token.get_secret_value() if settings.token else ""
        self._secret = settings.client_secret.get_secret_value() if settings.client_secret else ""
        self._client = httpx.Client(
            verify=_trust(settings),
            timeout=TIMEOUT,
            headers={"User-Agent": f"edge-coach/{__version__}"},
            follow_redirects=False,
            trust_env=False,  # a proxy would carry loopback's plain http off the machine
        )

    def send(self, bundle: Json) -> None:
        """Returns once the server has it all. Raises `RejectedError` or `UnavailableError` otherwise."""
        if self._secret and not self._token:
            self._sign_in()
        reply = self._post_bundle(bundle)
        if self._secret and reply.status == httpx.codes.UNAUTHORIZED:  # the token has expired
            self._sign_in()
            reply = self._post_bundle(bundle)
        check_reply(reply, len(bundle["entry"]))

    def loggable(self, error: Exception) -> str:
        """An error as one short line without secrets, fit for a log whatever the server put in it."""
        words = str(error)
        for secret in filter(None, (self._token, self._secret)):
            words = words.replace(secret, "[secret]")
        return "".join(letter if letter.isprintable() else " " for letter in words[:MAX_CAUSE_CHARACTERS])

    def close(self) -> None:
        self._client.close()

    def _post_bundle(self, bundle: Json) -> Reply:
        headers = {"Content-Type": FHIR_JSON, "Accept": FHIR_JSON, "Prefer": "return=minimal"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        return self._post(self._settings.base, json=bundle, headers=headers)

    def _sign_in(self) -> None:
        """Gets a token (RFC 6749, 4.4). By 2.3.1, the name and secret are form-encoded inside Basic."""
        settings = self._settings
        form = {"grant_type": "client_credentials"} | ({"scope": settings.scope} if settings.scope else {})
        client = quote_plus(settings.client_id or ""), quote_plus(self._secret)
        reply = self._post(str(settings.token_url), data=form, auth=client)
        try:
            self._token = Grant.model_validate_json(reply.body).access_token
        except ValidationError:
            cause = f"signing in was answered {reply.status} with no token. Check token_url and the client"
            raise UnavailableError(cause, reply.retry_after_s) from None

    def _post(self, url: str, **request: Any) -> Reply:
        body = bytearray()
        try:
            with self._client.stream("POST", url, **request) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise UnavailableError("the reply is too large to be a FHIR server's. Check url")
        except httpx.HTTPError as error:
            cause = f"the connection to {httpx.URL(url).host} failed ({str(error) or type(error).__name__})"
            raise UnavailableError(cause) from None
        return Reply(response.status_code, response.headers, bytes(body))


def _trust(settings: SyncSettings) -> ssl.SSLContext:
    """Trusts the clinic's authority and the public ones, since its sign-in service may be a public one."""
    context = httpx.create_ssl_context(trust_env=False)
    if settings.ca_file:
        try:
            context.load_verify_locations(settings.ca_file)
        except OSError as error:
            remedy = "Save the authority's certificate there as PEM (Base-64 X.509)"
            cause = f"no certificate can be read from it ({error.strerror})"
            raise CoachError(settings.ca_file, cause, remedy) from error
    return context
