"""Shows and speaks what is no part of the visit: notices of faults, and other commands' messages."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from enum import StrEnum
from math import inf

from edge_coach.coaching.scenes import Backdrop, Note, Scene, Step
from edge_coach.coaching.signals import Light, Notice
from edge_coach.coaching.voice import Voice
from edge_coach.speech.phrases import Phrasebook

REPEAT_S = 30.0
PASSING_S = 15.0
SALVAGING = Scene("repairing_records", go=None, stop=None)
# The patient can do without a remedy for these, so they leave the screen once told.
PASSING = frozenset(
    {
        Notice.DATABASE_DAMAGED,
        Notice.PLAN_REFUSED,
        Notice.CORAL_LOST,
        Notice.CLOCK_UNSET,
        Notice.SPEAKER_MISSING,
    }
)


class NoticeAnnouncer:
    """Chooses which notice to show, and when to speak it without nagging."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        self._spoken_at_s = dict.fromkeys(Notice, -inf)
        self._told: set[Notice] = set()

    def announce(self, time_s: float, notices: Set[Notice], *, pressed: bool) -> Notice | None:
        """Speaks the next notice if the voice is free, and gives the one to show."""
        self._told &= notices
        if not notices:
            return None
        if pressed:  # someone is there, and cannot read this one
            self._told.discard(Notice.TV_OFF)
        present = [notice for notice in Notice if notice in notices]
        age_s = {notice: time_s - self._spoken_at_s[notice] for notice in present}
        due = [notice for notice in present if notice not in self._told and age_s[notice] >= REPEAT_S]
        if due and not self._voice.busy:
            self._voice.say(due[0])
            self._told.add(due[0])
            self._spoken_at_s[due[0]] = time_s
            return due[0]
        if self._voice.busy and self._voice.latest in present:
            return Notice(self._voice.latest)
        lasting = (each for each in present if each not in PASSING or each in due or age_s[each] < PASSING_S)
        return next(lasting, None)


class News(StrEnum):
    """What another command can tell the patient. Each is a phrase."""

    STICK_COPYING = "stick_copying"
    STICK_LEAVE_IN = "stick_leave_in"
    STICK_COPIED = "stick_copied"
    STICK_TAKE_OUT = "stick_take_out"
    STICK_HELD = "stick_held"
    STICK_FULL = "stick_full"
    STICK_READ_ONLY = "stick_read_only"
    STICK_FAILED = "stick_failed"
    STICK_PULLED = "stick_pulled"
    STICK_AGAIN = "stick_again"
    STICK_NO_PATIENT = "stick_no_patient"
    ENROLLED = "enrolled"
    RESULTS_RESTORED = "results_restored"
    RESULTS_MISSING = "results_missing"
    KEYS_REPLACED = "keys_replaced"
    SETUP_REFUSED = "setup_refused"
    FILE_LEFT = "file_left"
    PLAN_TAKEN = "plan_taken"
    ITS_NUMBER = "its_number"
    PLAN_KEPT = "plan_kept"
    PLAN_NOT_NEWER = "plan_not_newer"
    FILE_CHANGED = "file_changed"
    FILE_MISTAKE = "file_mistake"
    TOO_MANY_FILES = "too_many_files"
    RECEIPT_TAKEN = "receipt_taken"
    RECEIPT_WHOLE = "receipt_whole"
    RECEIPT_PARTIAL = "receipt_partial"
    RECEIPT_REFUSED = "receipt_refused"
    SETTINGS_KEPT = "settings_kept"
    UPDATE_INSTALLING = "update_installing"
    UPDATE_DONE = "update_done"
    UPDATE_REFUSED = "update_refused"
    UPDATE_UNDONE = "update_undone"
    UPDATE_NOTHING_LOST = "update_nothing_lost"


BAD_NEWS = frozenset(  # shown in the colour of a notice
    {News.STICK_FULL, News.STICK_READ_ONLY, News.STICK_FAILED, News.STICK_PULLED, News.STICK_NO_PATIENT}
    | {News.SETUP_REFUSED, News.FILE_LEFT, News.PLAN_KEPT, News.RECEIPT_REFUSED, News.SETTINGS_KEPT}
    | {News.RESULTS_MISSING, News.UPDATE_REFUSED, News.UPDATE_UNDONE}
)


@dataclass(frozen=True)
class Message:
    phrase: News
    detail: News | None = None
    note: str = ""  # any text, such as a file's name and its mistake; spoken only if it is a number
    stay_s: float = 120.0  # once spoken, unless a button is pressed
    busy: bool = False  # the work goes on, so no button is offered


Mail = Mapping[str, Sequence[Message]]  # by topic


class MessageQueue:
    """Takes the messages in turn. News on a topic replaces whatever was still to be told of it."""

    def __init__(self) -> None:
        self._queue: list[tuple[str, Message]] = []
        self._shown: tuple[str, Message] | None = None

    @property
    def waiting(self) -> bool:
        return bool(self._queue)

    def speak_from(self, phrasebook: Phrasebook) -> None:
        """Sets the phrasebook. A new plan may change the pace or the language."""
        self._voice = Voice(phrasebook.durations_s)
        self._sayable = phrasebook.durations_s

    def receive(self, mail: Mail) -> None:
        self._queue = [entry for entry in self._queue if entry[0] not in mail]
        self._queue += [(topic, message) for topic, messages in mail.items() for message in messages]

    def step(self, time_s: float, *, pressed: bool) -> Step:
        """Shows and speaks the first waiting message. The step is `over` when the last one is."""
        self._voice.set_time(time_s)
        message, fresh = self._queue[0][1], self._queue[0] is not self._shown
        done = not fresh and (pressed or self._voice.quiet_s > message.stay_s)
        if fresh or done:
            self._voice.hush()
        if fresh:
            self._shown = self._queue[0]
            self._voice.say(*self._spoken(message))
        if done:
            self._queue.pop(0)
        body = Note(message.note) if message.note else Backdrop.PICTURE
        scene = Scene(message.phrase, body, message.detail, go=None if message.busy else "ok", stop=None)
        light = Light.ACTIVE if message.busy else Light.WAITING
        speak, _ = self._voice.take_turn()
        return Step(scene, speak, fresh or done, (), camera_wanted=False, light=light, over=not self._queue)

    def as_banner(self, step: Step) -> Step:
        """Shows a waiting message as a banner on the visit's step, unless a fault is there already."""
        if not self._queue or step.scene.notice:
            return step
        return replace(step, scene=replace(step.scene, notice=self._queue[-1][1].phrase))

    def _spoken(self, message: Message) -> list[str]:
        """Lists a message's phrases. A number that the coach cannot count to is said digit by digit."""
        number = message.note if message.note.isascii() and message.note.isdigit() else ""
        numerals = [number] if number in self._sayable else list(number)
        return [message.phrase, *filter(None, [message.detail]), *numerals]
