"""The face check-up at home. It tells the patient nothing of what it finds, and never that all is well."""

from collections.abc import Callable
from math import inf

from edge_coach.coaching.activities.check_up import EndedEarlyError, Findings
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.scenes import LiveView, Scene, Urgency
from edge_coach.coaching.signals import Button
from edge_coach.errors import CoachError
from edge_coach.face.framing import LOOK_EVERY_S, lighting_flaw, placing_flaw
from edge_coach.face.landmarks import FaceFinder
from edge_coach.face.live_view import FaceMirror
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.points import ACTIONS, LIDS_DOWN, PRACTICE
from edge_coach.face.take import Take
from edge_coach.face.verdicts import columns_of, of_takes
from edge_coach.terms import Expression

SHORT_EXPRESSIONS = (Expression.RAISING, Expression.CLOSING, Expression.SMILING)
MAX_MISSES = 2  # a face that cannot move should not be asked again and again
MAX_WAIT_S = 90.0  # for getting a good view
SURE_S = 0.7  # a view must be good, or flawed in one way, for so long before it is acted on
REMIND_S = 8.0
REST_S = 0.8
HOLD_S = 2.5  # from the end of its words
RELEASE_S = 1.0  # likewise
NOTE_S = 1.0


def check_face(
    open_finder: Callable[[], FaceFinder], dialogue: Dialogue, findings: Findings
) -> Stage[Reason | None]:
    reason = None
    try:
        yield from FaceCheckUp(dialogue, open_finder).run(findings)
    except EndedEarlyError as ended:
        reason = ended.reason
    dialogue.store_activity(reason)
    dialogue.camera_on = False
    dialogue.voice.hush()
    if reason is not Reason.STOPPED:
        title = "face_cannot_measure" if reason else "face_finished"
        yield from dialogue.inform(Scene(title, detail="face_no_verdict", go="ok", stop=None), NOTE_S)
    yield from dialogue.ask(
        Scene("face_new_signs", detail="face_then_call", go="ok", stop=None, urgency=Urgency.SERIOUS)
    )
    return reason


def _needs_another(expression: Expression, takes: list[Measurement]) -> bool:
    """Whether the exercise is yet to be measured, or one take alone names a weak side."""
    measured = [take for take in takes if not take.not_measured]
    if expression in PRACTICE or len(takes) - len(measured) >= MAX_MISSES:
        return False
    return not measured or (len(measured) == 1 and measured[0].weak_side is not None)


class FaceCheckUp:
    def __init__(self, dialogue: Dialogue, open_finder: Callable[[], FaceFinder]) -> None:
        self._dialogue = dialogue
        self._open_finder = open_finder
        self._finder: FaceFinder | None = None
        self._mirror = FaceMirror()

    def run(self, findings: Findings) -> Stage[None]:
        dialogue = self._dialogue
        if not (yield from dialogue.ask(Scene("face_sit_close", detail="face_how", go="start", stop="stop"))):
            raise EndedEarlyError(Reason.STOPPED)
        dialogue.camera_on = True
        measurements: dict[Expression, Measurement] = {}
        for expression in SHORT_EXPRESSIONS if dialogue.plan.face.short else Expression:
            takes: list[Measurement] = []
            while not takes or _needs_another(expression, takes):
                if takes:
                    flaw = takes[-1].not_measured
                    dialogue.voice.say(*([f"face_{flaw}"] if flaw else []), "face_again")
                takes.append((yield from self._exercise(expression)))
                measurements[expression] = of_takes(takes)
                findings.update(columns_of(measurements))

    def _exercise(self, expression: Expression) -> Stage[Measurement]:
        take = yield from self._get_ready(expression)
        release = "face_open_eyes" if LIDS_DOWN in ACTIONS[expression] else "face_release"
        steps = [
            ("face_relax", None, REST_S),
            (f"face_{expression}", expression, HOLD_S),
            (release, None, RELEASE_S),
        ]
        for phrase, shown, length_s in steps:
            yield from self._record(take, phrase, shown, length_s)
        return take.measurement()

    def _get_ready(self, expression: Expression) -> Stage[Take]:
        """Says what is wrong with the view until nothing is, and then takes the picture at rest."""
        dialogue, voice = self._dialogue, self._dialogue.voice
        give_up_s, looked_s = dialogue.now.time_s + MAX_WAIT_S, -inf
        seen, seen_since_s, said = "", inf, ""
        while dialogue.now.time_s < give_up_s:
            yield from self._show(said or "face_relax", None)
            frame = dialogue.now.frame
            if frame is None or frame.time_s < looked_s + LOOK_EVERY_S:
                continue
            looked_s, face = frame.time_s, self._face_finder().find(frame.image)
            self._mirror.aim_at(face)
            flaw = (
                placing_flaw(frame.image, face) or lighting_flaw(frame.image, face) if face else Flaw.NO_FACE
            )
            if (advice := f"face_{flaw or 'relax'}") != seen:
                seen, seen_since_s = advice, looked_s
            if voice.busy or looked_s < seen_since_s + SURE_S:
                continue
            if advice != said or voice.quiet_s > REMIND_S:
                voice.say(said := advice)
            elif face and not flaw:
                return Take(expression, frame, face, self._face_finder())
        raise EndedEarlyError(Reason.POOR_VIEW)

    def _record(self, take: Take, phrase: str, shown: Expression | None, length_s: float) -> Stage[None]:
        voice, since_s = self._dialogue.voice, self._dialogue.now.time_s
        if voice.latest != phrase:
            voice.say(phrase)
        while min(voice.quiet_s, self._dialogue.now.time_s - since_s) < length_s:
            yield from self._show(phrase, shown)
            if frame := self._dialogue.now.frame:
                take.add(frame)

    def _show(self, phrase: str, shown: Expression | None) -> Stage[None]:
        """Shows the teacher and the mirror for one step. A press of go says the phrase again."""
        dialogue = self._dialogue
        yield Scene(
            phrase, LiveView(self._mirror.picture(shown, dialogue.now.frame)), go="repeat", stop="stop"
        )
        press = dialogue.take_press()
        if press is Button.STOP:
            raise EndedEarlyError(Reason.STOPPED)
        if press:
            dialogue.voice.say(phrase)

    def _face_finder(self) -> FaceFinder:
        """Opens the finder at the first frame, by when the pose network has chosen the one runtime."""
        try:
            self._finder = self._finder or self._open_finder()
        except CoachError:  # its models are missing
            raise EndedEarlyError(Reason.SKIPPED) from None
        return self._finder
