"""Decides from a server's CapabilityStatement how each result can reach it exactly once."""

from enum import StrEnum
from typing import Annotated, Literal

from httpx import codes
from pydantic import BaseModel, Field

from edge_coach.clinic.sync.replies import UnavailableError, parsed
from edge_coach.network import Reply

CREATED_TYPES = ("Patient", "Device", "Observation")


class Method(StrEnum):
    """How results are sent, in the words of the self-test."""

    TRANSACTIONS = "it takes transactions"
    CREATES = "it takes conditional creates, one at a time"
    UNSTATED = "it gives no CapabilityStatement, so transactions are tried"
    UNREAD = "its CapabilityStatement cannot be had for now, so transactions are tried"


class Interaction(BaseModel):
    code: str


class ResourceSupport(BaseModel):
    type: str
    conditional_create: Annotated[bool | None, Field(alias="conditionalCreate")] = None


class Rest(BaseModel):
    mode: str = "server"
    interaction: list[Interaction] = []
    resource: list[ResourceSupport] = []


class CapabilityStatement(BaseModel):
    type: Annotated[Literal["CapabilityStatement"], Field(alias="resourceType")]
    rest: list[Rest] = []


def choose_method(metadata: Reply) -> Method:
    """Raises `UnavailableError` for a server on which a lost reply would lead to a duplicate."""
    if not (statement := parsed(CapabilityStatement, metadata)):
        passing = codes.is_server_error(metadata.status) or metadata.status == codes.TOO_MANY_REQUESTS
        return Method.UNREAD if passing and metadata.status != codes.NOT_IMPLEMENTED else Method.UNSTATED
    rest = next((each for each in statement.rest if each.mode == "server"), Rest())
    transactions = Interaction(code="transaction") in rest.interaction
    stated = {each.type: each.conditional_create for each in rest.resource}
    # A server need not mention conditional create, so one with transactions is refused only for a plain no.
    accepted = (True, None) if transactions else (True,)
    if lacking := [kind for kind in CREATED_TYPES if stated.get(kind) not in accepted]:
        cause = f"the server has no conditional create of {', '.join(lacking)}, so duplicates could arise"
        raise UnavailableError(cause, "Ask the clinic to turn that on, or use a stick")
    return Method.TRANSACTIONS if transactions else Method.CREATES
