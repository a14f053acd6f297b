"""The reach test: how far the hand gets along five lines without compensating. It is always the same."""

from collections import Counter, deque
from dataclasses import replace
from math import cos, radians, sin, tan
from statistics import fmean

from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Assessment
from edge_coach.assessment.rules import Persistence
from edge_coach.assessment.workspace import (
    TEST_BEARINGS_DEG,
    ReachResult,
    Spot,
    Workspace,
    describe_directions,
    healthy_arms,
)
from edge_coach.body import Frame
from edge_coach.coaching.activities.activity import Assignment
from edge_coach.coaching.activities.check_up import CheckUp, Findings
from edge_coach.coaching.activities.session import MAX_SILENCE_S
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.games.view import Fan, Field, GameView
from edge_coach.coaching.scenes import Scene, Score
from edge_coach.coaching.sets.seat import Seat
from edge_coach.coaching.sets.states import Action
from edge_coach.coaching.sets.triggers import WAIT_FACTORS
from edge_coach.coaching.voice import LAST_CHIME_S
from edge_coach.exercises import game_names
from edge_coach.plan.model import Prescription
from edge_coach.speech.phrases import Pace
from edge_coach.terms import Pattern

ROUNDS = 2  # the best try along each line stands
LINES = (*reversed(TEST_BEARINGS_DEG),) * ROUNDS
# A hand may be so far beside a line, whichever allows more. Any further is taken off its reach.
ASIDE_DEG = 25
ASIDE_ARMS = 0.12  # near home, a small error in its place is a wide angle
KEPT_S = 0.3  # the hand must stay so far out for this long, which no glitch does
MAX_WAIT_S = 7.0  # once the coach has spoken, for a hand that does not set off
MAX_TRY_S = 15.0
MIN_SEEN_SHARE = 0.8  # of a try; a hand that was lost for longer may have gone further
RESULT_SHOWN_S = 1.0
DECIMALS = 3
LANDSCAPE_DAY = 0  # the test always looks the same


def reach_test(dialogue: Dialogue, assignment: Assignment) -> CheckUp:
    def measure(dialogue: Dialogue, findings: Findings) -> Stage[Reason | None]:
        return ReachTest(dialogue, assignment, findings).run()

    return CheckUp(measure, dialogue, assignment)


class Try:
    """Measures one reach along a line. Only the arm's own part counts, and only while no fault shows."""

    def __init__(self, workspace: Workspace, bearing_deg: float, time_s: float, pace: Pace) -> None:
        self.workspace = workspace
        self.share = 0.0
        self.moved = False
        self.compensated = False
        self.over = False
        self._bearing_deg = bearing_deg
        self._start_s = time_s
        self._wait_factor = WAIT_FACTORS[pace]
        self._recent: deque[tuple[float, float]] = deque()
        self._seen: list[bool] = []
        self._helped = False

    @property
    def valid(self) -> bool:
        return fmean(self._seen) >= MIN_SEEN_SHARE and not self._helped

    def update(self, assessment: Assessment, *, compensating: bool, listening: bool) -> None:
        time_s, movement = assessment.time_s, assessment.movement
        spot = self.workspace.own_spot(assessment.pose) if assessment.pose else None
        self._seen.append(spot is not None)
        self._recent.append((time_s, 0.0 if spot is None or compensating else self._along(spot)))
        while len(self._recent) > 1 and time_s - self._recent[1][0] >= KEPT_S:
            self._recent.popleft()
        self.share = max(self.share, min(share for _, share in self._recent))
        self.compensated |= compensating
        self.moved |= movement.under_way
        self._helped = bool(movement.finished and movement.finished.helped)
        if listening and not self.moved:
            self._start_s = time_s
        waited = time_s - self._start_s > self._wait_factor * (
            MAX_TRY_S if movement.under_way else MAX_WAIT_S
        )
        self.over = movement.finished is not None or waited

    def _along(self, spot: Spot) -> float:
        arms, off = spot.reach * healthy_arms(spot.bearing_deg), radians(spot.bearing_deg - self._bearing_deg)
        along, aside = arms * cos(off), arms * abs(sin(off))
        strayed = max(aside - max(along * tan(radians(ASIDE_DEG)), ASIDE_ARMS), 0)
        return min(max(along - strayed, 0) / healthy_arms(self._bearing_deg), 1.0)


class ReachTest:
    def __init__(self, dialogue: Dialogue, assignment: Assignment, findings: Findings) -> None:
        self._dialogue = dialogue
        self._name = assignment.name
        self._side = assignment.side
        # The plan's own thresholds, and none that are set for one exercise.
        setup = dialogue.plan.setup(Prescription(name=game_names()[0]), assignment.side)
        self._seat = Seat(dialogue, setup, "keep_still")
        self._setup = setup
        self._rest: Rest | None = None
        self._workspace: Workspace | None = None
        self._findings = findings
        findings.update(side=assignment.side)
        self._evidence = Persistence()
        self._fault: Pattern | None = None
        self._try: Try | None = None
        self._shares: dict[str, float] = {}  # the best along each line
        self._moved: list[bool] = []  # in each try so far
        self._faulty: Counter[str] = Counter()  # tries, by line
        self._ends: list[Spot] = []  # of the lines, as shown

    def run(self) -> Stage[Reason | None]:
        dialogue = self._dialogue
        dialogue.camera_on = True
        dialogue.voice.say("reach_test_name")
        while len(self._moved) < len(LINES):
            if dialogue.stopped:
                dialogue.take_press()
                return Reason.STOPPED
            if dialogue.take_press():
                dialogue.voice.say(self._seat.advice or "reach_test_how")
            if (yield from self._seat.settle_who_exercises(self._score())):
                continue
            if dialogue.now.frame:
                self._watch(dialogue.now.frame)
            if len(self._moved) == len(TEST_BEARINGS_DEG) and not any(self._moved):
                return Reason.SKIPPED  # nothing says that the patient tried, so this is no reach of 0
            scene = self._scene(self._seat.advice or self._fault or "reach_test_how")
            if dialogue.voice.quiet_s > MAX_SILENCE_S:
                dialogue.voice.say(scene.title)
            yield scene
        if len(self._shares) < len(TEST_BEARINGS_DEG):
            dialogue.voice.say("reach_test_unseen")
            return Reason.POOR_VIEW
        yield from self._show_result()
        return None

    def _watch(self, frame: Frame) -> None:
        assessment = self._seat.assess(frame)
        if Action.SHOW_TARGET in self._seat.follow():
            self._dialogue.voice.say(f"{self._side}_arm", "comfortable_reach", "reach_test_how")
        if not (assessment and assessment.rest and self._seat.counting):
            self._try = None
            return
        if self._workspace is None or assessment.rest is not self._rest:
            self._rest = assessment.rest
            self._workspace = Workspace(self._setup, assessment.rest)
            self._try = None
            lines = (Spot(bearing_deg, 1) for bearing_deg in TEST_BEARINGS_DEG.values())
            self._ends = [self._workspace.within_bounds(end, frame.image.shape[1::-1]) for end in lines]
        self._measure(assessment, self._workspace)

    def _measure(self, assessment: Assessment, workspace: Workspace) -> None:
        voice, pace, line = self._dialogue.voice, self._dialogue.plan.pace, LINES[len(self._moved)]
        self._try = self._try or Try(workspace, TEST_BEARINGS_DEG[line], assessment.time_s, pace)
        self._evidence.update(assessment.time_s, assessment.labels)
        if self._fault is None and self._evidence.lasting:
            self._fault = self._evidence.lasting[0]
            voice.remark(self._fault)
        elif self._fault and not self._evidence.lingers(self._fault):
            self._fault = None
        self._try.update(assessment, compensating=self._fault is not None, listening=voice.busy)
        if self._try.over:
            self._keep(line, self._try)
            self._try = None

    def _keep(self, line: str, attempt: Try) -> None:
        dialogue = self._dialogue
        self._faulty[line] += attempt.compensated
        if not (attempt.compensated and self._faulty[line] == ROUNDS):  # or it has one try more
            self._moved.append(attempt.moved)
        dialogue.patient_choice.exercised |= attempt.moved
        if attempt.valid:
            self._shares[line] = max(round(attempt.share, DECIMALS), self._shares.get(line, 0))
            self._findings.update(directions=describe_directions(self._shares))
        if attempt.moved:
            dialogue.voice.chime(len(self._moved) - 1)
        else:
            dialogue.voice.remark("reach_test_how" if attempt.valid else "show_hand")

    def _show_result(self) -> Stage[None]:
        dialogue = self._dialogue
        reach = round(fmean(self._shares.values()), DECIMALS)
        self._findings.update(reach=reach)
        dialogue.reach_result = ReachResult(self._side, reach, self._shares)
        dialogue.store_activity(None)
        self._fault = None
        end_s = dialogue.now.time_s + LAST_CHIME_S
        while dialogue.now.time_s < end_s and not dialogue.press:
            yield self._scene("reach_test_how")
        yield from dialogue.inform(replace(self._scene("reach_test_done"), go="next"), RESULT_SHOWN_S)

    def _score(self) -> Score:
        return Score(self._name, len(self._moved), len(LINES), 1, 1)

    def _scene(self, title: str) -> Scene:
        dialogue, workspace, field = self._dialogue, self._workspace, None
        if self._seat.camera_fault:
            return Scene(self._seat.camera_fault, go=None, stop="stop")
        mirror = self._seat.mirror(self._score())
        if workspace and mirror.rest:
            lines, tries = TEST_BEARINGS_DEG.items(), len(self._moved)
            best = (Spot(deg, self._shares[name]) if name in self._shares else None for name, deg in lines)
            fan = Fan(
                tuple(map(workspace.place_px, self._ends)),
                tuple(spot and workspace.place_px(spot) for spot in best),
                list(TEST_BEARINGS_DEG).index(LINES[tries]) if tries < len(LINES) else None,
            )
            field = Field(tries, fan, workspace.place_px(Spot(0, 0)), spoiled=self._fault is not None)
        view = GameView(LANDSCAPE_DAY, dialogue.now.time_s, tuple(self._moved), field)
        return Scene(title, replace(mirror, fault=self._fault, game=view), go="repeat", stop="stop")
