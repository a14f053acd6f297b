"""What a server's reply means: taken, refused, or try again later."""

import re
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Annotated, Literal, TypeVar

from httpx import codes
from pydantic import BaseModel, FailFast, Field, ValidationError

from edge_coach.clinic.sync.reading import Json
from edge_coach.network import Reply

# These blame the content. Any other failure is the server's or the settings', and would befall any result.
REJECTIONS = {
    codes.BAD_REQUEST,
    codes.PRECONDITION_FAILED,  # the identifier matches several resources
    codes.REQUEST_ENTITY_TOO_LARGE,
    codes.UNPROCESSABLE_ENTITY,
}
RESOURCE_ID = r"[A-Za-z0-9.-]{1,64}"
MAX_JSON_VALUES = 1_000_000  # more than 20 MB of FHIR has; 20 MB of empty objects would take 4 GB

Model = TypeVar("Model", bound=BaseModel)
Item = TypeVar("Item")
Items = Annotated[list[Item], FailFast()]  # an error for each of a million would take 500 MB


class RejectedError(Exception):
    pass


class UnavailableError(Exception):
    def __init__(self, cause: str, remedy: str = "", retry_after_s: float = 0) -> None:
        super().__init__(f"{cause}. {remedy}" if remedy else cause)
        self.cause = cause
        self.remedy = remedy
        self.retry_after_s = retry_after_s


class Details(BaseModel):
    text: str = ""


class Issue(BaseModel):
    details: Details = Details()
    diagnostics: str = ""


class OperationOutcome(BaseModel):
    issue: Items[Issue] = []


class EntryResponse(BaseModel):
    status: Annotated[str, Field(pattern=r"^[0-9]{3}")]
    outcome: OperationOutcome = OperationOutcome()


class Entry(BaseModel):
    response: EntryResponse


class TransactionResponse(BaseModel):
    type: Literal["transaction-response"]
    entry: Items[Entry]


class Identifier(BaseModel):
    system: str = ""
    value: str = ""


class Resource(BaseModel):
    type: Annotated[str, Field(alias="resourceType")]
    id: Annotated[str, Field(pattern=f"^{RESOURCE_ID}$")] | None = None
    identifier: Items[Identifier] = []


class Match(BaseModel):
    resource: Resource


class SearchSet(BaseModel):
    type: Literal["searchset"]
    entry: Items[Match] = []


def parsed(model: type[Model], reply: Reply) -> Model | None:
    """The reply's body as that model, if it is one."""
    if sum(map(reply.body.count, b"{[,")) > MAX_JSON_VALUES:
        raise _not_fhir()
    try:
        return model.model_validate_json(reply.body)
    except ValidationError:
        return None


def server_time_s(reply: Reply) -> float | None:
    return _unix_s(reply.headers.get("Date", ""))


def retry_after_s(reply: Reply) -> float:
    """The wait that the server asks for. A date is read against its own clock, as ours may be wrong."""
    asked = reply.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    until_s, now_s = _unix_s(asked), server_time_s(reply)
    return until_s - now_s if until_s and now_s else 0


def check_status(reply: Reply) -> None:
    if not codes.is_success(reply.status):
        raise _failure(reply.status, parsed(OperationOutcome, reply) or OperationOutcome(), reply)


def check_transaction(reply: Reply, entries: int) -> None:
    """Raises unless every entry succeeded. The status is not enough: a Wi-Fi sign-in page answers 200 too."""
    check_status(reply)
    if not (response := parsed(TransactionResponse, reply)):
        raise _not_fhir()
    for entry in response.entry:  # some servers treat a transaction as a batch, and fail only a part
        if not entry.response.status.startswith("2"):
            raise _failure(int(entry.response.status[:3]), entry.response.outcome, reply)
    if len(response.entry) != entries:
        raise UnavailableError("the server's reply leaves out some of what was sent")


def created_id(reply: Reply, sent: Json) -> str | None:
    """The server's id for a resource that a conditional create made or found, if the reply gives it."""
    check_status(reply)
    if (held := parsed(Resource, reply)) and held.type == sent["resourceType"]:
        return _id_of(held, sent)
    location = rf"(?:^|/){sent['resourceType']}/({RESOURCE_ID})(?:/_history/[^/]+)?$"
    named = re.search(location, reply.headers.get("Location", ""))
    return named[1] if named else None


def search_matches(reply: Reply, kind: str) -> list[Resource]:
    check_status(reply)
    if not (found := parsed(SearchSet, reply)):
        raise _not_fhir()
    return [each.resource for each in found.entry if each.resource.type == kind]


def found_id(reply: Reply, sent: Json) -> str:
    """The server's id for a resource, from a search for its identifier."""
    ids = [_id_of(each, sent) for each in search_matches(reply, sent["resourceType"])]
    if len(ids) != 1 or ids[0] is None:
        raise UnavailableError(f"the server does not show the {sent['resourceType']} that it was sent")
    return ids[0]


def _id_of(held: Resource, sent: Json) -> str | None:
    """Refuses another's resource: a server that ignores a search parameter matches anything."""
    if Identifier(**sent["identifier"][0]) not in held.identifier:
        cause = f"the server answered with another {held.type} than the one that was sent"
        raise UnavailableError(cause, "Ask the clinic whether it can search by identifier")
    return held.id


def _unix_s(http_date: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return mktime_tz(parts) if (parts := parsedate_tz(http_date)) else None
    return None


def _not_fhir() -> UnavailableError:
    return UnavailableError("the reply is not a FHIR server's", "Check url")


def _failure(status: int, outcome: OperationOutcome, reply: Reply) -> Exception:
    said = "; ".join(filter(None, (issue.details.text or issue.diagnostics for issue in outcome.issue)))
    cause = f"the server answered {status}" + (f" ({said})" if said else "")
    if status in REJECTIONS:
        return RejectedError(cause)
    if codes.is_redirect(status):
        return UnavailableError(f"{cause}, a redirect, which is never followed", "Check url")
    if status in (codes.UNAUTHORIZED, codes.FORBIDDEN):
        return UnavailableError(cause, "Check the token or client, and its rights", retry_after_s(reply))
    return UnavailableError(cause, retry_after_s=retry_after_s(reply))
