"""What the installer is shown. It is English text, and is not spoken."""

from dataclasses import dataclass

from edge_coach.appliance.doctor.finding import Finding
from edge_coach.body import Frame, Pose


@dataclass(frozen=True)
class Words:
    icon: str
    paragraphs: tuple[str, ...]
    warning: bool = False


@dataclass(frozen=True)
class Tiles:
    tiles: tuple[tuple[str, str], ...]  # an icon and a name
    chosen: int


@dataclass(frozen=True)
class Dials:
    values: tuple[str, ...]
    chosen: int


@dataclass(frozen=True)
class Checklist:
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class Sight:
    frame: Frame | None
    pose: Pose | None
    advice: str
    good: bool


@dataclass(frozen=True)
class Page:
    title: str
    body: Words | Tiles | Dials | Checklist | Sight
    go: str | None = "OK"  # what each button does now
    stop: str | None = None
