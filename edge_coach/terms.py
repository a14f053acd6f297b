"""The choices that plans, options and records share. Free of heavy imports, so `--help` stays quick."""

from enum import StrEnum

CORAL_BACKEND = "edgetpu"


class Side(StrEnum):
    """Always the patient's own left or right."""

    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> "Side":
        return Side.RIGHT if self is Side.LEFT else Side.LEFT


class Position(StrEnum):
    """Where a person is among those in a picture, for someone who looks at that picture."""

    LEFT = "left"
    MIDDLE = "middle"
    RIGHT = "right"

    def flipped(self, mirrored: bool) -> "Position":
        opposites = {Position.LEFT: Position.RIGHT, Position.RIGHT: Position.LEFT}
        return opposites.get(self, self) if mirrored else self

    def index_among(self, people: int) -> int | None:
        """Who this is, counting from the left, or None if there are too few people to tell."""
        if people < (3 if self is Position.MIDDLE else 2):
            return None
        return {Position.LEFT: 0, Position.MIDDLE: people // 2, Position.RIGHT: people - 1}[self]


class View(StrEnum):
    """Where the camera stands. Side-on and oblique, the exercising arm is the nearer one."""

    FRONT = "front"
    SIDE = "side"
    OBLIQUE = "oblique"


class Pattern(StrEnum):
    """The kinds of compensation. `OTHER` is a sideways tilt or a backward lean."""

    TRUNK_FORWARD = "trunk_forward"
    TRUNK_ROTATION = "trunk_rotation"
    SHOULDER_ELEVATION = "shoulder_elevation"
    OTHER = "other"


class RestChange(StrEnum):
    """Why the rest posture is no longer the one that the patient began with."""

    SLOUCHED = "slouched"
    SEAT_MOVED = "seat_moved"  # or the camera


class Length(StrEnum):
    M = "m"
    CM = "cm"
    MM = "mm"
    IN = "in"


class Load(StrEnum):
    N = "n"
    KN = "kn"
    G = "g"
    KG = "kg"
    LB = "lb"


class Centre(StrEnum):
    """The centre of all the pressure on the ground, or the point halfway between the two feet's own."""

    NET = "net"
    FEET = "feet"


class Expression(StrEnum):
    """The exercises of the face check-up, in the order they are asked for."""

    RAISING = "raising"
    FROWNING = "frowning"
    CLOSING = "closing"
    SMILING = "smiling"
    BARING = "baring"
    PURSING = "pursing"
    BLOWING = "blowing"
    CLOSING_BARING = "closing_baring"
    RAISING_PURSING = "raising_pursing"


class Mixing(StrEnum):
    """How soon simulated sway forgets where it was."""

    FAST = "fast"
    SLOW = "slow"


class PoseModel(StrEnum):
    BLAZEPOSE = "blazepose"
    MOVENET = "movenet"


class Classifier(StrEnum):
    RULES = "rules"
    PAPER_RULES = "paper-rules"
    NETWORK = "network"
