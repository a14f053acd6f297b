"""The connection to the FHIR server: verified TLS, a deadline on each request, and no redirects."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx
from pydantic_core import to_json

from edge_coach.clinic.sync import replies, resources
from edge_coach.clinic.sync.capabilities import Method, choose_method
from edge_coach.clinic.sync.reading import Json
from edge_coach.clinic.sync.replies import RejectedError, UnavailableError
from edge_coach.clinic.sync.resources import ResultResources
from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.clinic.sync.sign_in import SignIn
from edge_coach.clinic.sync.sources import Result
from edge_coach.errors import CoachError
from edge_coach.network import Client, NetworkError, Reply, open_client

FHIR_JSON = "application/fhir+json"
REQUEST_LIMIT_S = 60
CHECK_LIMIT_S = 15  # for each request of the self-test, at which somebody is waiting
CONNECT_LIMIT_S = 15
MAX_REPLY_BYTES = 20_000_000  # a server may echo all that it was sent
MAX_CAUSE_CHARACTERS = 300


class Server:
    """Its requests raise `RejectedError` for a result that is refused, and `UnavailableError` otherwise."""

    def __init__(self, settings: SyncSettings, client: Client) -> None:
        self._base = settings.base
        self._client = client
        self._sign_in = SignIn(settings, self._request)
        self._references: dict[str, str] = {}  # of the Patients and Devices met so far, by their query

    @cached_property
    def method(self) -> Method:
        return choose_method(self._call("GET", "/metadata"))

    def send(self, results: Mapping[Result, ResultResources]) -> Iterator[list[Result]]:
        """Yields the results as the server confirms them. Sending one again adds nothing."""
        if self.method is Method.CREATES:
            for result, parts in results.items():
                self._create(parts.linked(self._reference(parts.patient), self._reference(parts.device)))
                yield [result]
        else:
            self._transact(resources.transaction(results.values()))
            yield list(results)

    def search(self, resource: Json) -> Reply:
        return self._call("GET", f"/{resources.query_for(resource)}")

    def loggable(self, error: object) -> str:
        """An error as one short line without secrets, fit for a log whatever the server put in it."""
        words = str(error)
        for secret in self._sign_in.secrets:
            words = words.replace(secret, "[secret]")
        return "".join(letter if letter.isprintable() else " " for letter in words[:MAX_CAUSE_CHARACTERS])

    def _transact(self, bundle: Json) -> None:
        reply = self._call("POST", "", bundle, Prefer="return=minimal")
        try:
            replies.check_transaction(reply, len(bundle["entry"]))
        except RejectedError as error:
            if self.method is Method.UNREAD:  # it may be refusing transactions, and not these results
                raise UnavailableError(str(error)) from error
            raise

    def _reference(self, resource: Json) -> str:
        query = resources.query_for(resource)
        if query not in self._references:
            self._references[query] = f"{resource['resourceType']}/{self._create(resource)}"
        return self._references[query]

    def _create(self, resource: Json) -> str:
        """Creates a resource unless the server has its identifier, and returns the server's id for it."""
        headers = {"If-None-Exist": resources.search_for(resource), "Prefer": "return=representation"}
        reply = self._call("POST", f"/{resource['resourceType']}", resource, **headers)
        # R4 does not require a reply to name the resource that was there already.
        return replies.created_id(reply, resource) or replies.found_id(self.search(resource), resource)

    def _call(self, method: str, path: str, body: Json | None = None, **headers: str) -> Reply:
        """Makes a signed-in request, and after a 401 makes it once more with a new token."""
        headers |= {"Accept": FHIR_JSON} | ({"Content-Type": FHIR_JSON} if body else {})
        content = to_json(body) if body else None

        def call() -> Reply:
            bearer = {"Authorization": f"Bearer {self._sign_in.token}"} if self._sign_in.token else {}
            return self._request(method, self._base + path, content=content, headers=headers | bearer)

        if self._sign_in.token or not self._sign_in.renewable:
            reply = call()
            if reply.status != httpx.codes.UNAUTHORIZED or not self._sign_in.renewable:
                return reply
        self._sign_in.renew()
        return call()

    def _request(self, method: str, url: str, **options: Any) -> Reply:
        try:
            return self._client.request(method, url, **options)
        except NetworkError as error:
            dated = "has expired" in str(error) or "not yet valid" in str(error)
            remedy = "Check this device's date, and then the server's certificate" if dated else ""
            cause = f"the connection to {urlsplit(url).hostname} failed ({error})"
            raise UnavailableError(cause, remedy) from None


@contextmanager
def open_server(settings: SyncSettings, limit_s: float | None = None) -> Iterator[Server]:
    with open_client(
        limit_s or REQUEST_LIMIT_S,
        MAX_REPLY_BYTES,
        verify=_trust(settings),
        timeout=httpx.Timeout(None, connect=CONNECT_LIMIT_S),
        follow_redirects=False,
        trust_env=False,  # a proxy would carry loopback's plain http off the machine
    ) as client:
        yield Server(settings, client)


def check_server(settings: SyncSettings) -> str:
    """Signs in, reads the CapabilityStatement and searches, and says what it found. It creates nothing.

    Raises `CoachError` if results could not be sent.
    """
    with open_server(settings, CHECK_LIMIT_S) as server:
        try:
            method = server.method
            # Most servers show that statement to anyone, so only this tries the token.
            replies.search_matches(server.search(resources.device("self-test")), "Device")
        except RejectedError as error:
            remedy = "Ask the clinic whether it can search by identifier"
            raise CoachError(settings.url.host, server.loggable(error), remedy) from None
        except UnavailableError as error:
            remedy = error.remedy or "Check the network and the server's address, and try again"
            raise CoachError(settings.url.host, server.loggable(error.cause), remedy) from None
    return f"{settings.url.host} lets this device in, and {method}"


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
