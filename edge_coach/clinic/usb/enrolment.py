"""Whose device this is, and the keys that it holds for them."""

from pathlib import Path

from pydantic import AwareDatetime, Field, ValidationError

from edge_coach.atomic import atomic_file
from edge_coach.clinic.usb.keys import Identifier, Keys, Stored
from edge_coach.errors import CoachError
from edge_coach.plan.fields import PatientCode

FILE_NAME = "enrolment.json"


class Enrolment(Stored):
    version: int = 1
    salt: Identifier
    enrolment: Identifier
    patient: PatientCode
    keys: Keys
    set_up_at: AwareDatetime | None = None  # it tells a replacement from the old device
    earlier_keys: dict[Identifier, Keys] = Field(default_factory=dict)  # of the exports to restore
    before_new_keys: tuple[Identifier, ...] = ()  # its earlier enrolments, whose keys it has given up

    @property
    def earlier_enrolments(self) -> tuple[str, ...]:
        """Those that are known to be the same patient's."""
        return *self.earlier_keys, *self.before_new_keys


def is_enrolled(data: Path) -> bool:
    return (data / FILE_NAME).exists()


def load_enrolment(data: Path) -> Enrolment:
    path = data / FILE_NAME
    try:
        return Enrolment.model_validate_json(path.read_bytes())
    except FileNotFoundError as error:
        remedy = "Save a set-up file from the clinic's page, and take it in with `edge-coach enrol`"
        raise CoachError(data, "no patient is enrolled here", remedy) from error
    except OSError as error:
        raise CoachError(path, f"it cannot be read ({error.strerror})", "Check its permissions") from error
    except ValidationError as error:
        raise CoachError(path, "it is damaged", "Give the device new keys from the clinic's page") from error


def save_enrolment(data: Path, enrolment: Enrolment) -> None:
    with atomic_file(data / FILE_NAME) as draft:
        draft.touch(mode=0o600)
        draft.write_text(enrolment.model_dump_json(include=set(Enrolment.model_fields)), encoding="utf-8")
