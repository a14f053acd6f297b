"""What a server's reply means: taken, refused, or try again later."""

from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Annotated, Literal

from httpx import Headers, codes
from pydantic import BaseModel, Field, ValidationError

# These blame the content. Any other failure is the server's or the settings', and would befall any result.
REJECTIONS = {
    codes.BAD_REQUEST,
    codes.PRECONDITION_FAILED,  # the identifier matches several resources
    codes.REQUEST_ENTITY_TOO_LARGE,
    codes.UNPROCESSABLE_ENTITY,
}


class RejectedError(Exception):
    pass


class UnavailableError(Exception):
    def __init__(self, cause: str, retry_after_s: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_s = retry_after_s


class Details(BaseModel):
    text: str = ""


class Issue(BaseModel):
    details: Details = Details()
    diagnostics: str = ""


class OperationOutcome(BaseModel):
    issue: list[Issue] = []


class EntryResponse(BaseModel):
    status: Annotated[str, Field(pattern=r"^[0-9]{3}")]
    outcome: OperationOutcome = OperationOutcome()


class Entry(BaseModel):
    response: EntryResponse


class TransactionResponse(BaseModel):
    type: Literal["transaction-response"]
    entry: list[Entry]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Headers
    body: bytes

    @property
    def retry_after_s(self) -> float:
        """The wait that the server asks for. A date is read against its own clock, as ours may be wrong."""
        asked = self.headers.get("Retry-After", "")
        if asked.isdecimal():
            return float(asked)
        with suppress(ValueError, TypeError, KeyError, OverflowError):
            return (
                parsedate_to_datetime(asked) - parsedate_to_datetime(self.headers["Date"])
            ).total_seconds()
        return 0


def check_reply(reply: Reply, entries: int) -> None:
    """Raises unless every entry succeeded. The status is not enough: a Wi-Fi sign-in page answers 200 too."""
    if not codes.is_success(reply.status):
        raise _failure(reply.status, _parsed_outcome(reply.body), reply)
    try:
        response = TransactionResponse.model_validate_json(reply.body)
    except ValidationError:
        raise UnavailableError("the reply is not a FHIR server's. Check url") from None
    for entry in response.entry:  # some servers treat a transaction as a batch, and fail only a part
        if not entry.response.status.startswith("2"):
            raise _failure(int(entry.response.status[:3]), entry.response.outcome, reply)
    if len(response.entry) != entries:
        raise UnavailableError("the server's reply leaves out some of what was sent")


def _parsed_outcome(body: bytes) -> OperationOutcome:
    try:
        return OperationOutcome.model_validate_json(body)
    except ValidationError:
        return OperationOutcome()


def _failure(status: int, outcome: OperationOutcome, reply: Reply) -> Exception:
    said = "; ".join(filter(None, (issue.details.text or issue.diagnostics for issue in outcome.issue)))
    cause = f"the server answered {status}" + (f" ({said})" if said else "")
    if status in REJECTIONS:
        return RejectedError(cause)
    if codes.is_redirect(status):
        cause += ", a redirect, which is never followed. Check url"
    return UnavailableError(cause, reply.retry_after_s)
