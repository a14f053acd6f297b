"""What the self-test says of each part, and of the whole."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from edge_coach.errors import CoachError

FLASH_AGAIN = "Switch off and on. If this stays, export the results and flash another card"


class CheckStatus(StrEnum):
    """The outcomes of a check, the worst first."""

    FAILED = "failed"
    WARNING = "warning"  # the coach works, but less well
    UNKNOWN = "unknown"  # this device cannot measure it, so the remedy says how to check by eye
    OK = "ok"


@dataclass(frozen=True)
class Finding:
    """What a check says of one part."""

    part: str
    status: CheckStatus
    detail: str
    remedy: str | None = None
    figures: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, part: str, error: CoachError, remedy: str | None = None) -> "Finding":
        return cls(part, CheckStatus.FAILED, f"{error.subject}: {error.cause}", remedy or error.remedy)

    def as_text(self, status: str | None = None) -> str:
        """Returns the finding as a row of a table. `status` is that column, if it is to be styled."""
        remedy = f"\n{'':<18}-> {self.remedy}" if self.remedy else ""
        return f"{status or f'{self.status:<8}'} {self.part:<8} {self.detail}{remedy}"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(CheckStatus).index(finding.status))
