"""What passes between the visit and the devices, besides pictures and speech."""

from enum import StrEnum


class Button(StrEnum):
    GO = "go"  # yes, all is well, or go on
    STOP = "stop"  # no, stop or back: it never leads into exercise


class Light(StrEnum):
    ASLEEP = "asleep"
    WAITING = "waiting"  # for a press
    ACTIVE = "active"
    FAULT = "fault"


class Notice(StrEnum):
    """A fault to tell the patient of for as long as it lasts, the most pressing first. Each is a phrase."""

    BUTTONS_DEAD = "buttons_dead"
    MODEL_MISSING = "model_missing"
    CAMERA_MISSING = "camera_missing"
    CAMERA_STALLED = "camera_stalled"
    TV_OFF = "tv_off"
    DISK_FULL = "disk_full"
    DISK_READ_ONLY = "disk_read_only"
    TOO_HOT = "too_hot"
    UNDER_VOLTAGE = "under_voltage"
    DARK_ROOM = "dark_room"
    SPEAKER_MISSING = "speaker_missing"
    DATABASE_DAMAGED = "database_damaged"
    PLAN_REFUSED = "plan_refused"
    CORAL_LOST = "coral_lost"
    CLOCK_UNSET = "clock_unset"


NOTICES = frozenset(Notice)
BLIND = (Notice.MODEL_MISSING, Notice.CAMERA_MISSING, Notice.CAMERA_STALLED)
NOT_SAVING = frozenset({Notice.DISK_FULL, Notice.DISK_READ_ONLY})
