"""What a check says of one part."""

from dataclasses import dataclass, field
from enum import StrEnum

from edge_coach.errors import CoachError


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"  # the coach works, but less well
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    part: str
    status: Status
    detail: str
    remedy: str | None = None
    figures: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, part: str, error: CoachError) -> "Finding":
        return cls(part, Status.FAILED, f"{error.subject}: {error.cause}", error.remedy)
